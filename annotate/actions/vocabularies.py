from collections.abc import Iterable
from itertools import chain, count

from django.db import transaction

from annotate.models import Vocabulary, Word
from annotate.models.words import MAX_WORDS
from annotate.queries.design import planned_words, project_design
from annotate.queries.pilots import unknown_to_raters
from measures.models import Source
from measures.queries import load_folksonomy, require_present
from projects.dependents import require_unused
from projects.locks import lock
from relatum.design.vocabulary import suggest_vocabulary
from relatum.errors import RelatumError


def create_vocabulary(*, source: Source, name: str = "") -> Vocabulary:
    load_folksonomy(source)  # Refuses any other source, and one that is not imported.
    with transaction.atomic():
        lock(source.project)
        require_present(source)
        if not name:
            taken, usual = {one.name for one in source.vocabularies.all()}, f"Words from {source}"
            names = chain([usual], (f"{usual} ({number})" for number in count(2)))
            name = next(one for one in names if one not in taken)
        return Vocabulary.objects.create(project=source.project, source=source, name=name)


def vocabulary_to_pick(*, source: Source, resume: bool) -> Vocabulary:
    """With `resume`, the source's latest that has words. Otherwise an empty one, made if needed."""
    begun = source.vocabularies.exclude(words=None).first() if resume else None
    return (
        begun or source.vocabularies.filter(words=None).first() or create_vocabulary(source=source)
    )


@transaction.atomic
def delete_vocabulary(*, vocabulary: Vocabulary) -> None:
    """Its pair sets stay. A pilot, which may hold raters' work and pay, keeps it from going."""
    require_unused(vocabulary := lock(vocabulary))
    vocabulary.delete()


def add_words(*, vocabulary: Vocabulary, words: Iterable[str]) -> list[str]:
    """Add the words that are tags of the folksonomy, and return the others."""
    tags, not_tags = as_tags(vocabulary, words)
    with transaction.atomic():
        present = set(lock(vocabulary).texts)
        if len(tags | present) > MAX_WORDS:
            raise RelatumError(
                f"A vocabulary holds at most {MAX_WORDS:,} words.", code="too_many_words"
            )
        Word.objects.bulk_create(Word(vocabulary=vocabulary, text=tag) for tag in tags - present)
    return not_tags


def remove_words(*, vocabulary: Vocabulary, words: Iterable[str]) -> list[str]:
    """Return those that were in it."""
    removed = as_tags(vocabulary, words)[0] & set(vocabulary.texts)
    vocabulary.words.filter(text__in=removed).delete()
    return sorted(removed)


def suggest_words(*, vocabulary: Vocabulary, follow_plan: bool = False, **wanted: int) -> int:
    """Fill the vocabulary up, keeping the words that it has. Return how many were added.

    `wanted` may hold `size` and `top`, which otherwise are Bib100's or, with `follow_plan`, the
    project's. Words that the raters of a pilot did not know are not suggested.
    """
    if follow_plan:
        wanted = planned_words(project_design(vocabulary.project)) | wanted
    present = vocabulary.texts
    unknown = [found.word for found in unknown_to_raters(vocabulary.pilots.all())]
    folksonomy = load_folksonomy(vocabulary.source)
    suggested = suggest_vocabulary(folksonomy, keep=present, avoid=unknown, **wanted)
    add_words(vocabulary=vocabulary, words=suggested)
    return len(suggested) - len(present)


def remove_unknown_words(*, vocabulary: Vocabulary) -> int:
    """Remove the words that the raters of its pilots did not know. Return how many."""
    unknown = [found.word for found in unknown_to_raters(vocabulary.pilots.all())]
    return vocabulary.words.filter(text__in=unknown).delete()[0]


def as_tags(vocabulary: Vocabulary, words: Iterable[str]) -> tuple[set[str], list[str]]:
    """The tags of its folksonomy that `words` stand for, and the words that stand for none."""
    folksonomy = load_folksonomy(vocabulary.source)
    rows = {word: folksonomy.find(word) for word in words}
    tags = {folksonomy.tags[row] for row in rows.values() if row is not None}
    return tags, [word for word, row in rows.items() if row is None]
