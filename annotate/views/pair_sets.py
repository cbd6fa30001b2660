from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import PurePath

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect

from annotate.actions import pair_sets
from annotate.forms.words import GenerateForm, PairFileForm, PairForm
from annotate.models import PairSet, Vocabulary
from annotate.queries.exports import pair_set_file
from measures.queries import wordnet_source
from projects.access import fetch
from projects.downloads import download, table_style
from projects.models import Project, Role
from projects.pages import Request, bind, first_error, listed, page, refusals_on, role_for
from relatum.pairs.generate import BANDS
from relatum.words import WordPair

_PAIRS_A_PAGE = 200


def generate_pairs(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, Role.EDITOR)
    form = bind(GenerateForm, request, vocabulary=vocabulary)
    if form.is_valid():
        with refusals_on(form):
            return redirect(pair_sets.start_generation(vocabulary=vocabulary, **form.cleaned_data))
    context = {"vocabulary": vocabulary, "wordnet": wordnet_source(vocabulary.project)}
    return page(request, "annotate/generate.html", vocabulary.project, form=form, **context)


def upload_pairs(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.EDITOR)
    form = bind(PairFileForm, request)
    if form.is_valid():
        with refusals_on(form):
            given, name = form.cleaned_data["file"], PurePath(str(request.FILES["file"])).stem
            created = pair_sets.create_pair_set(project=project, name=name, pairs=given.pairs)
            _tell(request, len(given.pairs), given.notes)
            return redirect(created)
    return page(request, "annotate/upload_pairs.html", project, form=form)


def pair_set(request: Request, id: str) -> HttpResponse:
    found = fetch(PairSet, request.user, id, role_for(request))
    if request.method == "POST":
        _change(request, found)
        return redirect(request.get_full_path())
    pairs = list(found.pairs.all())
    uses = Counter(word for pair in pairs for word in pair.words)
    bands = Counter(pair.band_name for pair in pairs)
    return page(
        request,
        "annotate/pair_set.html",
        found.project,
        pair_set=found,
        shown=Paginator(pairs, _PAIRS_A_PAGE).get_page(request.GET.get("page")),
        words=len(uses),
        most_uses=max(uses.values(), default=0),
        bands=[(name, bands[name]) for name in reversed(BANDS) if bands[name]],
        choosers=sorted(Counter(pair.chosen_by for pair in pairs if pair.chosen_by).items()),
        pair_form=PairForm(),
        file_form=PairFileForm(),
    )


def download_pairs(request: Request, id: str, style: str) -> HttpResponse:
    found = fetch(PairSet, request.user, id)
    content = pair_set_file(found, table_style(style))
    return download(content, name=f"{found.name} pairs", style=style)


def _change(request: Request, found: PairSet) -> None:
    if removed := request.POST.getlist("drop"):
        ids = [pair.pk for pair in found.pairs.all() if str(pair.pk) in removed]
        pair_sets.remove_pairs(pair_set=found, ids=ids)
        return
    add_posted_pairs(request, lambda pairs: pair_sets.add_pairs(pair_set=found, pairs=pairs))


def add_posted_pairs(request: Request, add: Callable[[list[WordPair]], list[str]]) -> None:
    """Pass a typed pair, or those of a file, to `add`, and tell the user what became of them."""
    form = bind(PairForm, request) if "word1" in request.POST else bind(PairFileForm, request)
    if not form.is_valid():
        messages.error(request, first_error(form))
        return
    file = form.cleaned_data.get("file")
    pairs = file.pairs if file else [WordPair(**form.cleaned_data)]
    left_out = add(pairs)
    _tell(request, len(pairs) - len(left_out), [*(file.notes if file else ()), *left_out])


def _tell(request: Request, added: int, notes: Sequence[str]) -> None:
    if added:
        messages.success(request, f"Added {added:,} {'pair' if added == 1 else 'pairs'}.")
    if notes:
        messages.warning(request, listed(notes))
