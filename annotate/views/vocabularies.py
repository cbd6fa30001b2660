from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib import messages
from django.core import signing
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.actions import campaigns, vocabularies
from annotate.forms.words import SuggestForm, TagSearchForm, TermSearchForm
from annotate.models import Vocabulary
from annotate.queries.design import planned_words, project_design
from annotate.queries.tags import TagList
from annotate.queries.terms import offer_for, offered
from measures.kinds import CORPUS
from measures.models import Source
from measures.queries import load_folksonomy, vocabulary_sources, wordnet_source
from projects.access import fetch
from projects.models import Project, Role
from projects.pages import Request, bind, first_error, is_htmx, listed, page, role_for, show_error
from projects.previews import TableImport
from projects.views.parts import rename_or_delete
from relatum.errors import RelatumError, quoted
from relatum.files.input_file import InputFile
from relatum.files.lists import WORDS, read_word_list, read_words, split_list
from relatum.files.table import TableFormat
from relatum.sources.corpus.terms import NO_TERMS
from relatum.terms import (
    as_stored,
    from_stored,
    labelled,
    meaning_of,
    plain,
    term_key,
    with_meaning,
)
from relatum.words import counted

_WORDS_A_PAGE = 50
_CHIPS = 500
_WORDS = TableImport(
    WORDS,
    read_word_list,
    title="Upload words",
    lead="Raters see a word's definition or context, if its row has one.",
    file_help="One word per line, or a table with the columns word and definition or context.",
    step="vocabulary",
)


@require_POST
def create_vocabulary(request: Request, id: str) -> HttpResponse:
    source, resume = fetch(Source, request.user, id, Role.EDITOR), "resume" in request.POST
    return redirect(
        vocabularies.vocabulary_to_pick(project=source.project, source=source, resume=resume)
    )


@require_POST
def choose_source(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.EDITOR)
    source = None
    if chosen := request.POST.get("source"):
        source = get_object_or_404(vocabulary_sources(project), pk=chosen.replace("\0", ""))
    return redirect(vocabularies.vocabulary_to_pick(project=project, source=source, resume=False))


def edit_vocabulary(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, Role.EDITOR)
    delete = partial(vocabularies.delete_vocabulary, vocabulary=vocabulary)
    return rename_or_delete(request, vocabulary, step="vocabulary", delete=delete)


@never_cache
def picker(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, role_for(request))
    search = (TagSearchForm if vocabulary.is_of_tags else TermSearchForm)(request.GET)
    offer = offer_for(vocabulary)
    if request.method == "POST" and is_htmx(request) and "word" in request.GET:
        change = vocabularies.add_words if "chosen" in request.POST else vocabularies.remove_words
        change(
            vocabulary=vocabulary, words=[with_meaning(request.GET["word"], request.POST.dict())]
        )
        context = _chosen(vocabulary) | {"left_out": offer.left_out()}
        return page(request, "annotate/chosen_words.html", vocabulary.project, **context)

    if request.method == "POST" and request.POST.get("do") == "pilot":
        return redirect(campaigns.create_pilot(vocabulary=vocabulary, proof_of_work=True))
    if request.method == "POST" and (branches := request.POST.getlist("branch")):
        vocabularies.set_branch(vocabulary=vocabulary, branch=branches[-1])
        return redirect(vocabulary)

    rows = offer.search(**search.criteria)
    shown = Paginator(rows, _WORDS_A_PAGE).get_page(request.GET.get("page"))
    if request.method == "POST":
        _change(request, vocabulary, offer.words(rows), offer.words(shown))
        return redirect(request.get_full_path())
    design = project_design(vocabulary.project)
    unticked = request.session.pop(f"unticked {vocabulary.id}", [])
    own: dict[str, Any]
    if isinstance(offer, TagList):
        own = {
            "has_wordnet": offer.wordnet is not None,
            "wordnet": wordnet_source(vocabulary.project),
        }
    else:
        own = {
            "outline": offer.outline(),
            "no_terms": "" if rows or offered(vocabulary) else NO_TERMS,
        }
    return page(
        request,
        "annotate/vocabulary.html",
        vocabulary.project,
        search=search,
        suggest=SuggestForm(auto_id="suggest_%s", initial=planned_words(design)),
        design=design,
        left_out=offer.left_out(),
        shown=shown,
        is_search="q" in search.criteria,
        unticked=len(unticked),
        undo=signing.dumps(unticked, salt=vocabulary.id, compress=True),
        rows=offer.describe(list(shown)),
        **_chosen(vocabulary),
        **own,
    )


def _chosen(vocabulary: Vocabulary) -> dict[str, Any]:
    words, is_corpus = vocabulary.texts, vocabulary.source and vocabulary.source.kind == CORPUS.key
    has_contexts = any("context" in meaning_of(word) for word in words)
    senses = Counter(map(plain, words))
    return {
        "vocabulary": vocabulary,
        "words": words,
        "chips": [(x, labelled(x) if senses[plain(x)] > 1 else x) for x in words[:_CHIPS]],
        "is_corpus": is_corpus,
        "has_contexts": has_contexts,
        "lacks_contexts": not all(map(meaning_of, words)),
    }


def upload_words(request: Request, id: str) -> HttpResponse:
    vocabulary = fetch(Vocabulary, request.user, id, Role.EDITOR)

    def perform(file: InputFile, table_format: TableFormat) -> HttpResponse:
        _add_listed(request, vocabulary, read_words(file, table_format=table_format))
        return redirect(vocabulary)

    return _WORDS.respond(request, vocabulary.project, perform)


def _add_listed(request: Request, vocabulary: Vocabulary, words: list[str]) -> None:
    terms, before = vocabularies.as_terms(vocabulary, words)[0], set(vocabulary.texts)
    not_tags = vocabularies.add_words(vocabulary=vocabulary, words=words)
    added = len(set(vocabulary.texts) - before)
    message = f"Added {added:,} word{pluralize(added)}."
    if known := len(terms) - added:
        message += f" {known:,} {pluralize(known, 'was,were')} already chosen."
    messages.success(request, message, "words_added")
    if not_tags:
        names = listed([quoted(word) for word in not_tags], ", ")
        messages.warning(
            request, f"Left out, as they are not among the kept tags: {names}", "not_tags"
        )


def _change(request: Request, vocabulary: Vocabulary, matches: list[str], shown: list[str]) -> None:
    match do := request.POST.get("do"):
        case "suggest":
            _suggest(request, vocabulary)
        case "paste":
            _add_listed(request, vocabulary, _pasted(vocabulary, request.POST.get("words", "")))
        case "undo":
            with suppress(signing.BadSignature):
                stored = signing.loads(request.POST.get("unticked", ""), salt=vocabulary.id)
                _add_listed(request, vocabulary, list(map(from_stored, stored)))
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
        case "show-examples" | "hide-examples":
            vocabularies.set_examples(vocabulary=vocabulary, shown=do == "show-examples")
        case "clear":
            _untick(request, vocabulary, vocabulary.texts)
        case _:
            vocabularies.add_words(vocabulary=vocabulary, words=_restored(request, vocabulary))
            dropped = _by_key(vocabulary.texts, request.POST.getlist("drop"))
            vocabularies.remove_words(vocabulary=vocabulary, words=dropped)


def _pasted(vocabulary: Vocabulary, text: str) -> list[str]:
    """Rows that were copied from a spreadsheet keep their definitions."""
    if "\t" in text.strip():
        with suppress(RelatumError):
            read = read_words(InputFile.from_bytes("list.tsv", text.encode()))
            if any(map(meaning_of, read)):
                return read
    if not vocabulary.is_of_tags:
        return split_list(text)
    find = load_folksonomy(vocabulary.source).find
    return split_list(text, is_entry=lambda line: find(line) is not None)


def _untick(request: Request, vocabulary: Vocabulary, words: list[str]) -> None:
    """The next page offers to put them back."""
    removed = vocabularies.remove_words(vocabulary=vocabulary, words=words)
    request.session[f"unticked {vocabulary.id}"] = list(map(as_stored, removed))


def _restored(request: Request, vocabulary: Vocabulary) -> list[str]:
    """One word that was left out, or all that were for one reason."""
    reason, keys = request.POST.get("restore-all"), request.POST.getlist("restore")
    groups = offer_for(vocabulary).left_out() if reason or keys else []
    words = [word for group in groups if keys or group.reason == reason for word in group.tags]
    return _by_key(words, keys) if keys else words


def _by_key(terms: Iterable[str], keys: Iterable[str]) -> list[str]:
    known = {term_key(term): term for term in terms}
    return [known.get(key, key) for key in keys]


def _suggest(request: Request, vocabulary: Vocabulary) -> None:
    form = bind(SuggestForm, request)
    if not form.is_valid():
        show_error(request, first_error(form))
        return
    added = vocabularies.suggest_words(vocabulary=vocabulary, **form.cleaned_data)
    message, is_of_tags = f"Added {counted(added, 'word')}", vocabulary.is_of_tags
    if is_short := vocabulary.words.count() < form.cleaned_data["size"]:
        lack = "The other tags are not suitable for rating" if is_of_tags else "It offers no more"
        message += f". {lack}."
    else:
        message += " that many users share." if is_of_tags else "."
    if left_out := sum(len(group.tags) for group in offer_for(vocabulary).left_out()):
        message += (
            f" {left_out:,} word{pluralize(left_out, ' is,s are')} under “Left out, and why”."
        )
    messages.success(request, message, "too_few_tags" if is_short else "words_added")
