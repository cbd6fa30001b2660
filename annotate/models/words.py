import json
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from measures.kinds import FOLKSONOMY
from measures.models import Source
from projects.models import Job, ProjectPart
from relatum.design.pairs import BANDS
from relatum.terms import Meaning, meaning_of, plain, with_meaning
from relatum.words import MAX_ITEM_LENGTH, WordPair

MAX_WORDS = 10_000
MAX_PAIRS = 100_000
MAX_BATCH = 10_000
PAIR_COLUMNS = ("word1", "word2", "meaning1", "meaning2")
PAIR_FIELDS = (*PAIR_COLUMNS, "chosen_by", "band")


def between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def stored_pair(
    word1: str, word2: str, meaning1: Meaning | None = None, meaning2: Meaning | None = None
) -> WordPair:
    """The pair in the `PAIR_COLUMNS` of a row."""
    return WordPair(with_meaning(word1, meaning1), with_meaning(word2, meaning2))


def pair_columns(pair: WordPair) -> dict[str, Any]:
    """The reverse of `stored_pair`."""
    values = (*map(plain, pair), *(meaning_of(word) or None for word in pair))
    return dict(zip(PAIR_COLUMNS, values, strict=True))


def _meaning() -> "models.JSONField[Any]":
    return models.JSONField(null=True, blank=True, help_text="Its definition, context or concept.")


class Vocabulary(ProjectPart):
    source = models.ForeignKey(
        Source,
        models.RESTRICT,
        null=True,
        related_name="vocabularies",
        help_text="Null for a list of one's own.",
    )
    branch = models.TextField(
        blank=True, help_text="Of a taxonomy: the concept that its words are under."
    )
    name = models.CharField(max_length=100)

    class Meta(ProjectPart.Meta):
        verbose_name_plural = "vocabularies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("vocabulary", args=[self.id])

    @property
    def is_of_tags(self) -> bool:
        return self.source is not None and self.source.kind == FOLKSONOMY.key

    @property
    def texts(self) -> list[str]:
        return sorted(word.term for word in self.words.all())


class Word(models.Model):
    vocabulary = models.ForeignKey(Vocabulary, models.CASCADE, related_name="words")
    text = models.TextField()
    meaning = _meaning()

    def __str__(self) -> str:
        return self.text

    @property
    def term(self) -> str:
        return with_meaning(self.text, self.meaning)


class PairSet(ProjectPart):
    name = models.CharField(max_length=100)
    vocabulary = models.ForeignKey(Vocabulary, models.SET_NULL, null=True, related_name="pair_sets")
    recipe = models.JSONField(
        null=True, help_text="If generated: the words, measures, count, limit of uses and seed."
    )
    job = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("pair-set", args=[self.id])


class PairFields(models.Model):
    """Two words and how they came to be a pair, copied from set to campaign to benchmark."""

    word1 = models.CharField(max_length=MAX_ITEM_LENGTH)
    word2 = models.CharField(max_length=MAX_ITEM_LENGTH)
    meaning1, meaning2 = _meaning(), _meaning()
    chosen_by = models.CharField(max_length=120, blank=True, help_text="The measure that drew it.")
    band = models.PositiveSmallIntegerField(
        null=True, help_text="Where that measure put it: 0 is unrelated, 4 is closest."
    )

    class Meta:
        abstract = True
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.word1} / {self.word2}"

    @property
    def words(self) -> WordPair:
        return stored_pair(self.word1, self.word2, self.meaning1, self.meaning2)

    @property
    def band_name(self) -> str:
        return "" if self.band is None else BANDS[self.band]

    def as_row(self) -> tuple[object, ...]:
        """Its `PAIR_FIELDS`, as the database's driver takes them."""
        meanings = (one and json.dumps(one) for one in (self.meaning1, self.meaning2))
        words = (plain(self.word1), plain(self.word2))
        return (*words, *(one or None for one in meanings), self.chosen_by, self.band)


class Pair(PairFields):
    pair_set = models.ForeignKey(PairSet, models.CASCADE, related_name="pairs")
