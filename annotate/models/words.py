from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from measures.models import Source
from projects.models import Job, ProjectPart
from relatum.design.pairs import BANDS
from relatum.words import MAX_WORD_LENGTH, WordPair

MAX_WORDS = 10_000
MAX_PAIRS = 10_000


def between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Vocabulary(ProjectPart):
    source = models.ForeignKey(Source, models.RESTRICT, related_name="vocabularies")
    name = models.CharField(max_length=100)

    class Meta(ProjectPart.Meta):
        verbose_name_plural = "vocabularies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("vocabulary", args=[self.id])

    @property
    def texts(self) -> list[str]:
        return sorted(word.text for word in self.words.all())


class Word(models.Model):
    vocabulary = models.ForeignKey(Vocabulary, models.CASCADE, related_name="words")
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint("vocabulary", "text", name="one_word")]

    def __str__(self) -> str:
        return self.text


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

    word1 = models.CharField(max_length=MAX_WORD_LENGTH)
    word2 = models.CharField(max_length=MAX_WORD_LENGTH)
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
        return WordPair(self.word1, self.word2)

    @property
    def band_name(self) -> str:
        return "" if self.band is None else BANDS[self.band]

    def copy_fields(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("word1", "word2", "chosen_by", "band")}


class Pair(PairFields):
    pair_set = models.ForeignKey(PairSet, models.CASCADE, related_name="pairs")
