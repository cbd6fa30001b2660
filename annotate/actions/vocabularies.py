from collections.abc import Iterable

from django.db import transaction

from annotate.models import Vocabulary, Word
from annotate.models.words import MAX_WORDS
from measures.models import Source
from measures.queries import load_folksonomy
from projects.locks import lock
from relatum.errors import RelatumError
from relatum.folksonomy.suggest import suggest_vocabulary


def create_vocabulary(*, source: Source, name: str = "") -> Vocabulary:
    load_folksonomy(source)  # Refuses any other source, and one that is not imported.
    if not name:
        earlier = source.vocabularies.count()
        name = f"Words from {source.name}" + (f" ({earlier + 1})" if earlier else "")
    return Vocabulary.objects.create(project=source.project, source=source, name=name)


def add_words(*, vocabulary: Vocabulary, words: Iterable[str]) -> list[str]:
    """Add the words that are tags of the folksonomy, and return the others."""
    tags, strangers = _as_tags(vocabulary, words)
    with transaction.atomic():
        present = set(lock(vocabulary).texts)
        if len(tags | present) > MAX_WORDS:
            raise RelatumError(f"A vocabulary holds at most {MAX_WORDS:,} words.")
        Word.objects.bulk_create(Word(vocabulary=vocabulary, text=tag) for tag in tags - present)
    return strangers


def remove_words(*, vocabulary: Vocabulary, words: Iterable[str]) -> None:
    tags, _ = _as_tags(vocabulary, words)
    vocabulary.words.filter(text__in=tags & set(vocabulary.texts)).delete()


def suggest_words(*, vocabulary: Vocabulary, size: int = 122, top: int = 3000) -> int:
    """Fill the vocabulary up to `size` words, keeping those it has. Return how many were added."""
    present = vocabulary.texts
    folksonomy = load_folksonomy(vocabulary.source)
    suggested = suggest_vocabulary(folksonomy, size=size, top=top, keep=present)
    add_words(vocabulary=vocabulary, words=suggested)
    return len(suggested) - len(present)


def _as_tags(vocabulary: Vocabulary, words: Iterable[str]) -> tuple[set[str], list[str]]:
    folksonomy = load_folksonomy(vocabulary.source)
    rows = {word: folksonomy.find(word) for word in words}
    tags = {folksonomy.tags[row] for row in rows.values() if row is not None}
    return tags, [word for word, row in rows.items() if row is None]
