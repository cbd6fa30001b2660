from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate.actions import vocabularies
from annotate.forms.words import SuggestForm, TagSearchForm
from annotate.models import Vocabulary
from annotate.queries.tags import TagList
from measures.models import Source
from measures.queries import wordnet_source
from projects.access import fetch
from projects.models import Role
from projects.pages import Request, bind, first_error, is_htmx, listed, page, role_for
from projects.previews import TableImport
from relatum.errors import quoted
from relatum.tables.files import InputFile
from relatum.tables.lists import WORDS, read_words, split_list
from relatum.tables.table import TableFormat

_TAGS_A_PAGE = 50
_WORDS = TableImport(
    WORDS,
    title="Upload words",
    lead="Those that are among the folksonomy's tags join the vocabulary.",
    file_help="One word a line, or a table with a column of words.",
    step="vocabulary",
)


@require_POST
def create_vocabulary(request: Request, id: str) -> HttpResponse:
    source = fetch(Source, request.user, id, Role.EDITOR)
    return redirect(vocabularies.create_vocabulary(source=source))


def picker(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, role_for(request))
    search, tags = TagSearchForm(request.GET), TagList(vocabulary)
    if request.method == "POST" and is_htmx(request) and "drop" not in request.POST:
        change = vocabularies.add_words if "chosen" in request.POST else vocabularies.remove_words
        change(vocabulary=vocabulary, words=[request.GET.get("word", "")])
        return page(
            request, "annotate/chosen_words.html", vocabulary.project, vocabulary=vocabulary
        )

    rows = tags.search(**search.criteria)
    shown = Paginator(rows, _TAGS_A_PAGE).get_page(request.GET.get("page"))
    if request.method == "POST":
        matches = [tags.folksonomy.tags[row] for row in rows]
        _change(request, vocabulary, matches, [tags.folksonomy.tags[row] for row in shown])
        return redirect(request.get_full_path())
    return page(
        request,
        "annotate/vocabulary.html",
        vocabulary.project,
        vocabulary=vocabulary,
        search=search,
        suggest=SuggestForm(auto_id="suggest_%s"),
        shown=shown,
        rows=tags.describe(list(shown)),
        has_wordnet=tags.wordnet is not None,
        wordnet=wordnet_source(vocabulary.project),
    )


def upload_words(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, Role.EDITOR)

    def perform(file: InputFile, table_format: TableFormat) -> HttpResponse:
        words = dict.fromkeys(read_words(file, table_format=table_format))
        _add_listed(request, vocabulary, list(words))
        return redirect(vocabulary)

    return _WORDS.respond(request, vocabulary.project, perform)


def _add_listed(request: Request, vocabulary: Vocabulary, words: list[str]) -> None:
    strangers = vocabularies.add_words(vocabulary=vocabulary, words=words)
    messages.success(request, f"{len(words) - len(strangers):,} of your words are chosen.")
    if strangers:
        names = listed([quoted(word) for word in strangers], ", ")
        messages.warning(request, f"Left out, as they are not among the kept tags: {names}")


def _change(request: Request, vocabulary: Vocabulary, matches: list[str], shown: list[str]) -> None:
    match request.POST.get("do"):
        case "suggest":
            _suggest(request, vocabulary)
        case "paste":
            _add_listed(request, vocabulary, split_list(request.POST.get("words", "")))
        case "add-shown":
            vocabularies.add_words(vocabulary=vocabulary, words=shown)
        case "add-matches":
            vocabularies.add_words(vocabulary=vocabulary, words=matches)
        case "remove-matches":
            vocabularies.remove_words(vocabulary=vocabulary, words=matches)
        case "clear":
            vocabularies.remove_words(vocabulary=vocabulary, words=vocabulary.texts)
        case _:
            vocabularies.remove_words(vocabulary=vocabulary, words=request.POST.getlist("drop"))


def _suggest(request: Request, vocabulary: Vocabulary) -> None:
    form = bind(SuggestForm, request)
    if not form.is_valid():
        messages.error(request, first_error(form))
        return
    added = vocabularies.suggest_words(vocabulary=vocabulary, **form.cleaned_data)
    if vocabulary.words.count() < form.cleaned_data["size"]:
        messages.warning(
            request,
            f"Added {added:,} words. The other tags look like junk, personal tags or variants; "
            "you can still choose them yourself.",
        )
    else:
        messages.success(request, f"Added {added:,} words that many users share.")
