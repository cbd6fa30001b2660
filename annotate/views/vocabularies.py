from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.actions import campaigns, vocabularies
from annotate.forms.words import SuggestForm, TagSearchForm
from annotate.models import Vocabulary
from annotate.queries.design import planned_words, project_design
from annotate.queries.tags import TagList
from measures.models import Source
from measures.queries import load_folksonomy, wordnet_source
from projects.access import fetch
from projects.models import Role
from projects.pages import Request, bind, first_error, is_htmx, listed, page, role_for, show_error
from projects.previews import TableImport
from projects.views.parts import rename_or_delete
from relatum.errors import quoted
from relatum.files.input_file import InputFile
from relatum.files.lists import WORDS, read_word_list, read_words, split_list
from relatum.files.table import TableFormat

_TAGS_A_PAGE = 50
_WORDS = TableImport(
    WORDS,
    read_word_list,
    title="Upload words",
    lead="Those that are among the folksonomy's tags join the vocabulary.",
    file_help="One word per line, or a table with a column of words.",
    step="vocabulary",
)


@require_POST
def create_vocabulary(request: Request, id: str) -> HttpResponse:
    source = fetch(Source, request.user, id, Role.EDITOR)
    return redirect(vocabularies.vocabulary_to_pick(source=source, resume="resume" in request.POST))


def edit_vocabulary(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, Role.EDITOR)
    delete = partial(vocabularies.delete_vocabulary, vocabulary=vocabulary)
    return rename_or_delete(request, vocabulary, step="vocabulary", delete=delete)


@never_cache
def picker(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, role_for(request))
    search, tags = TagSearchForm(request.GET), TagList(vocabulary)
    if request.method == "POST" and is_htmx(request) and "word" in request.GET:
        change = vocabularies.add_words if "chosen" in request.POST else vocabularies.remove_words
        change(vocabulary=vocabulary, words=[request.GET.get("word", "")])
        context = {"vocabulary": vocabulary, "left_out": tags.left_out()}
        return page(request, "annotate/chosen_words.html", vocabulary.project, **context)

    if request.method == "POST" and request.POST.get("do") == "pilot":
        return redirect(campaigns.create_pilot(vocabulary=vocabulary))

    rows = tags.search(**search.criteria)
    shown = Paginator(rows, _TAGS_A_PAGE).get_page(request.GET.get("page"))
    if request.method == "POST":
        matches = [tags.folksonomy.tags[row] for row in rows]
        _change(request, vocabulary, matches, [tags.folksonomy.tags[row] for row in shown])
        return redirect(request.get_full_path())
    design = project_design(vocabulary.project)
    return page(
        request,
        "annotate/vocabulary.html",
        vocabulary.project,
        vocabulary=vocabulary,
        search=search,
        suggest=SuggestForm(auto_id="suggest_%s", initial=planned_words(design)),
        design=design,
        left_out=tags.left_out(),
        shown=shown,
        is_search="q" in search.criteria,
        unticked=request.session.pop(f"unticked {vocabulary.id}", None),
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
    tags, before = vocabularies.as_tags(vocabulary, words)[0], set(vocabulary.texts)
    not_tags = vocabularies.add_words(vocabulary=vocabulary, words=words)
    added, known = len(tags - before), len(tags & before)
    message = f"Added {added:,} word{pluralize(added)}."
    if known:
        message += f" {known:,} {pluralize(known, 'was,were')} already chosen."
    messages.success(request, message, "words_added")
    if not_tags:
        names = listed([quoted(word) for word in not_tags], ", ")
        messages.warning(
            request, f"Left out, as they are not among the kept tags: {names}", "not_tags"
        )


def _change(request: Request, vocabulary: Vocabulary, matches: list[str], shown: list[str]) -> None:
    match request.POST.get("do"):
        case "suggest":
            _suggest(request, vocabulary)
        case "paste":
            find, pasted = load_folksonomy(vocabulary.source).find, request.POST.get("words", "")
            words = split_list(pasted, is_entry=lambda line: find(line) is not None)
            _add_listed(request, vocabulary, words)
        case "add-shown":
            vocabularies.add_words(vocabulary=vocabulary, words=shown)
        case "add-matches":
            vocabularies.add_words(vocabulary=vocabulary, words=matches)
        case "remove-shown":
            _untick(request, vocabulary, shown)
        case "remove-matches":
            _untick(request, vocabulary, matches)
        case "remove-unknown":
            removed = vocabularies.remove_unknown_words(vocabulary=vocabulary)
            messages.success(
                request, f"Removed {removed:,} word{pluralize(removed)}.", "words_removed"
            )
        case "clear":
            _untick(request, vocabulary, vocabulary.texts)
        case _:
            vocabularies.add_words(vocabulary=vocabulary, words=_restored(request, vocabulary))
            vocabularies.remove_words(vocabulary=vocabulary, words=request.POST.getlist("drop"))


def _untick(request: Request, vocabulary: Vocabulary, words: list[str]) -> None:
    """The next page offers to put them back."""
    removed = vocabularies.remove_words(vocabulary=vocabulary, words=words)
    request.session[f"unticked {vocabulary.id}"] = removed


def _restored(request: Request, vocabulary: Vocabulary) -> list[str]:
    """One tag that was left out, or all that were for one reason."""
    if reason := request.POST.get("restore-all"):
        groups = TagList(vocabulary).left_out()
        return [tag for group in groups if group.reason == reason for tag in group.tags]
    return request.POST.getlist("restore")


def _suggest(request: Request, vocabulary: Vocabulary) -> None:
    form = bind(SuggestForm, request)
    if not form.is_valid():
        show_error(request, first_error(form))
        return
    added = vocabularies.suggest_words(vocabulary=vocabulary, **form.cleaned_data)
    message = f"Added {added:,} word{pluralize(added)} that many users share."
    if is_short := vocabulary.words.count() < form.cleaned_data["size"]:
        message = (
            f"Added {added:,} word{pluralize(added)}. The other tags are not suitable for rating."
        )
    if left_out := sum(len(group.tags) for group in TagList(vocabulary).left_out()):
        message += f" {left_out:,} tag{pluralize(left_out, ' is,s are')} under “Left out, and why”."
    messages.success(request, message, "too_few_tags" if is_short else "words_added")
