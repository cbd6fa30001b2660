from collections.abc import Iterable
from itertools import chain, count, islice

from django.db import transaction

from annotate.models import Vocabulary, Word
from annotate.models.words import MAX_WORDS
from annotate.queries.design import planned_words, project_design
from annotate.queries.pilots import unknown_to_raters
from annotate.queries.terms import Chosen, offered, taxonomy_of
from measures.models import Source
from measures.queries import load_folksonomy, require_present, require_ready
from projects.dependents import require_unused
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Project
from relatum.design.sources import find_branch, with_known_meaning
from relatum.design.vocabulary import BIB100_WORDS, suggest_vocabulary
from relatum.errors import RelatumError, quoted
from relatum.terms import meaning_fault, meaning_of, plain, respelt, with_meaning
from relatum.words import item_fault, normalise


@transaction.atomic
def create_vocabulary(
    *,
    source: Source | None = None,
    project: Project | None = None,
    name: str = "",
    branch: str = "",
) -> Vocabulary:
    """Without a `source`, it is the `project`'s own list. A `branch` is as for `set_branch`."""
    if source:
        if not source.definition.gives_vocabulary:
            raise Refusal("no_words", f"{source.name} has no words to offer.")
        require_ready(source)
        project = source.project
    if project is None:
        raise RelatumError("Give a source or, for a list of your own, a project.", code="no_source")
    lock(project)
    require_present(source)
    if not name:
        taken = {one.name for one in Vocabulary.objects.filter(project=project, source=source)}
        usual = f"Words from {source}" if source else "Word list"
        names = chain([usual], (f"{usual} ({number})" for number in count(2)))
        name = next(one for one in names if one not in taken)
    vocabulary = Vocabulary.objects.create(project=project, source=source, name=name)
    if branch:
        set_branch(vocabulary=vocabulary, branch=branch)
    return vocabulary


def vocabulary_to_pick(*, project: Project, source: Source | None, resume: bool) -> Vocabulary:
    """With `resume`, the source's latest that has words. Otherwise an empty one, made if needed."""
    made = Vocabulary.objects.filter(project=project, source=source)
    begun = made.exclude(words=None).first() if resume else None
    empty = made.filter(words=None).first()
    return begun or empty or create_vocabulary(source=source, project=project)


def set_branch(*, vocabulary: Vocabulary, branch: str) -> None:
    """Offer only the concepts under the one with this name or id, or all. Chosen words stay."""
    if (taxonomy := taxonomy_of(vocabulary)) is None:
        raise Refusal("not_a_taxonomy", "Only a vocabulary from a taxonomy has a branch.")
    top = find_branch(taxonomy, branch.strip())
    vocabulary.branch = "" if top == taxonomy.root else taxonomy.ids[top] or branch.strip()
    vocabulary.save(update_fields=["branch"])


@transaction.atomic
def delete_vocabulary(*, vocabulary: Vocabulary) -> None:
    """Its pair sets stay. A pilot, which may hold raters' work and pay, keeps it from going."""
    require_unused(vocabulary := lock(vocabulary))
    vocabulary.delete()


def add_words(*, vocabulary: Vocabulary, words: Iterable[str]) -> list[str]:
    """Add words or terms. A folksonomy takes only its tags, and the others are returned.

    A term with a meaning replaces the same word without one.
    """
    terms, not_tags = as_terms(vocabulary, words)
    for term in terms:
        if fault := item_fault(term) or meaning_fault(term):
            raise RelatumError(f"The word {quoted(term)} {fault}.", code="bad_word")
    with transaction.atomic():
        present = {word.term: word.pk for word in lock(vocabulary).words.all()}
        added = _new_among(terms, present, match_case=vocabulary.is_of_tags)
        defined = {_bare(vocabulary, term) for term in added if meaning_of(term)}
        bare = (term for term in present if not meaning_of(term))
        replaced = [present[term] for term in bare if _bare(vocabulary, term) in defined]
        if len(present) - len(replaced) + len(added) > MAX_WORDS:
            raise RelatumError(
                f"A vocabulary holds at most {MAX_WORDS:,} words.", code="too_many_words"
            )
        vocabulary.words.filter(pk__in=replaced).delete()
        Word.objects.bulk_create(
            Word(vocabulary=vocabulary, text=plain(term), meaning=meaning_of(term) or None)
            for term in added
        )
    return not_tags


def remove_words(*, vocabulary: Vocabulary, words: Iterable[str]) -> list[str]:
    """Return those that were in it. A word without a meaning stands for all its senses."""
    given = as_terms(vocabulary, words)[0] if vocabulary.is_of_tags else words
    named = {term if meaning_of(term) else _bare(vocabulary, term) for term in given}
    removed = [
        word
        for word in vocabulary.words.all()
        if word.term in named or _bare(vocabulary, word.text) in named
    ]
    vocabulary.words.filter(pk__in=[word.pk for word in removed]).delete()
    return sorted(word.term for word in removed)


def suggest_words(*, vocabulary: Vocabulary, follow_plan: bool = False, **wanted: int) -> int:
    """Fill the vocabulary up, keeping the words that it has. Return how many were added.

    `wanted` may hold `size` and `top`, which otherwise are Bib100's or, with `follow_plan`, the
    project's. Words that the raters of a pilot did not know are not suggested.
    """
    if vocabulary.source is None:
        raise Refusal("no_source", "A list of your own has no source to suggest words from.")
    if follow_plan:
        wanted = planned_words(project_design(vocabulary.project)) | wanted
    present = vocabulary.texts
    unknown = [found.word for found in unknown_to_raters(vocabulary.pilots.all())]
    if vocabulary.is_of_tags:
        folksonomy = load_folksonomy(vocabulary.source)
        new = suggest_vocabulary(folksonomy, keep=present, avoid=unknown, **wanted)[len(present) :]
    else:
        passed_over, top = Chosen([*present, *unknown]), offered(vocabulary)[: wanted.get("top")]
        room = max(wanted.get("size", BIB100_WORDS) - len(present), 0)
        new = list(islice((one.word for one in top if one.word not in passed_over), room))
    add_words(vocabulary=vocabulary, words=new)
    return vocabulary.words.count() - len(present)


@transaction.atomic
def set_examples(*, vocabulary: Vocabulary, shown: bool) -> int:
    """Make each word's example from its corpus its context, or undo that. Return for how many."""
    examples = {one.word: one.example for one in offered(lock(vocabulary)) if one.example}
    changed = []
    for word in vocabulary.words.all():
        context = meaning_of(with_meaning(word.text, {"context": examples.get(word.text, "")}))
        if context and word.meaning == (None if shown else context):
            word.meaning = context if shown else None
            changed.append(word)
    Word.objects.bulk_update(changed, ["meaning"], batch_size=500)
    return len(changed)


def remove_unknown_words(*, vocabulary: Vocabulary) -> int:
    """Remove the words that the raters of its pilots did not know. Return how many."""
    unknown = [found.word for found in unknown_to_raters(vocabulary.pilots.all())]
    return len(remove_words(vocabulary=vocabulary, words=unknown))


def as_terms(vocabulary: Vocabulary, words: Iterable[str]) -> tuple[list[str], list[str]]:
    """The `words` as the vocabulary would hold them, and those that are not among its tags.

    A taxonomy gives its definition to a word that has only one sense there.
    """
    if vocabulary.is_of_tags:
        folksonomy = load_folksonomy(vocabulary.source)
        rows = {word: folksonomy.find(word) for word in words}
        found = ((word, folksonomy.tags[row]) for word, row in rows.items() if row is not None)
        tags = dict.fromkeys(with_meaning(tag, meaning_of(word)) for word, tag in found)
        return list(tags), [word for word, row in rows.items() if row is None]
    terms = [respelt(word, lambda text: normalise(text, lowercase=False)) for word in words]
    if (taxonomy := taxonomy_of(vocabulary)) is not None:
        terms = [with_known_meaning(taxonomy, term, vocabulary.branch) for term in terms]
    return list(dict.fromkeys(terms)), []


def _bare(vocabulary: Vocabulary, term: str) -> str:
    """`Jazz` and `jazz` are one word, unless a folksonomy has both as tags."""
    return plain(term) if vocabulary.is_of_tags else normalise(term)


def _new_among(terms: list[str], present: Iterable[str], *, match_case: bool) -> list[str]:
    chosen, new = Chosen(present, match_case=match_case), []
    for term in sorted(terms, key=lambda term: not meaning_of(term)):
        if term not in chosen:
            chosen.add(term)
            new.append(term)
    return new
