from collections.abc import Callable, Sequence
from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from annotate.actions import pair_sets
from annotate.forms.words import GenerateForm, PairForm
from annotate.models import Campaign, PairSet, Vocabulary
from annotate.queries.design import project_design
from annotate.queries.exports import PAIRS_FILE
from annotate.queries.pair_sets import makeup_of
from measures.queries import wordnet_source
from projects.access import fetch
from projects.downloads import download_file, table_file_format
from projects.models import Project, Role
from projects.pages import (
    Request,
    bind,
    first_error,
    listed,
    page,
    refusals_on,
    role_for,
    show_error,
)
from projects.previews import TableImport
from projects.views.parts import rename_or_delete
from relatum.errors import code_of
from relatum.files.input_file import InputFile
from relatum.files.pairs import PAIRS, read_pairs
from relatum.files.table import TableFormat
from relatum.words import WordPair

AddPairs = Callable[..., list[str]]
"""Takes `pairs`, and returns why any were left out."""
_PAIRS_A_PAGE = 200
_PAIRS = TableImport(
    PAIRS,
    read_pairs,
    title="Upload pairs",
    lead="For pairs that you chose elsewhere. Repeats, and words with themselves, are left out.",
    file_help="Two words on each row, in two cells or in one. Other columns are ignored.",
    step="pairs",
)


@never_cache
def generate_pairs(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, Role.EDITOR)
    form = bind(GenerateForm, request, vocabulary=vocabulary)
    if form.is_valid():
        with refusals_on(form):
            return redirect(pair_sets.start_generation(vocabulary=vocabulary, **form.cleaned_data))
    return page(
        request,
        "annotate/generate.html",
        vocabulary.project,
        form=form,
        vocabulary=vocabulary,
        words=vocabulary.words.count(),
        design=project_design(vocabulary.project),
        wordnet=wordnet_source(vocabulary.project),
    )


def upload_pairs(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.EDITOR)

    def create(file: InputFile, table_format: TableFormat) -> HttpResponse:
        given = read_pairs(file, table_format=table_format)
        created, notes = pair_sets.import_pair_set(project=project, name=file.stem, given=given)
        _tell(request, created.pairs.count(), notes)
        return redirect(created)

    return _PAIRS.respond(request, project, create)


def upload_more_pairs(request: Request, id: str) -> HttpResponse:
    found = fetch(PairSet, request.user, id, Role.EDITOR)
    return add_file_of_pairs(request, found, partial(pair_sets.add_pairs, pair_set=found))


def add_file_of_pairs(request: Request, to: PairSet | Campaign, add: AddPairs) -> HttpResponse:
    def perform(file: InputFile, table_format: TableFormat) -> HttpResponse:
        given = read_pairs(file, table_format=table_format)
        left_out = add(pairs=given.pairs)
        _tell(request, len(given.pairs) - len(left_out), [*given.notes, *left_out])
        return redirect(to)

    return _PAIRS.respond(request, to.project, perform)


def edit_pair_set(request: Request, id: str) -> HttpResponse:
    found = fetch(PairSet, request.user, id, Role.EDITOR)
    delete = partial(pair_sets.delete_pair_set, pair_set=found)
    return rename_or_delete(request, found, step="pairs", delete=delete)


@never_cache
def pair_set(request: Request, id: str) -> HttpResponse:
    found = fetch(PairSet, request.user, id, role_for(request))
    if request.method == "POST":
        _change(request, found)
        return redirect(request.get_full_path())
    return page(
        request,
        "annotate/pair_set.html",
        found.project,
        pair_set=found,
        shown=Paginator(found.pairs.all(), _PAIRS_A_PAGE).get_page(request.GET.get("page")),
        **vars(makeup_of(found)),
        pair_form=PairForm(),
    )


def download_pairs(request: Request, id: str, file_format: str) -> HttpResponse:
    found = fetch(PairSet, request.user, id)
    content = PAIRS_FILE.open(found, table_file_format(file_format))
    return download_file(content, name=f"{found.name} pairs", file_format=file_format)


def _change(request: Request, found: PairSet) -> None:
    if removed := request.POST.getlist("drop"):
        ids = [pk for pk in found.pairs.values_list("pk", flat=True) if str(pk) in removed]
        pair_sets.remove_pairs(pair_set=found, ids=ids)
        return
    add_typed_pair(request, partial(pair_sets.add_pairs, pair_set=found))


def add_typed_pair(request: Request, add: AddPairs) -> None:
    form = bind(PairForm, request)
    if form.is_valid():
        left_out = add(pairs=[WordPair(**form.cleaned_data)])
        _tell(request, 1 - len(left_out), left_out)
    else:
        show_error(request, first_error(form))


def _tell(request: Request, added: int, notes: Sequence[str]) -> None:
    if added:
        messages.success(
            request, f"Added {added:,} {'pair' if added == 1 else 'pairs'}.", "pairs_added"
        )
    for code in dict.fromkeys(map(code_of, notes)):
        messages.warning(request, listed([note for note in notes if code_of(note) == code]), code)
