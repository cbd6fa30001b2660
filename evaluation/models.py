from django.db import models
from django.urls import reverse

from annotate.models import Campaign
from annotate.models.words import PairFields
from measures.models import RegisteredMeasure, Source
from projects.models import Job, ProjectPart, User
from relatum.judgments.kinds import KINDS, Kind
from relatum.publishing.bundle import bundle
from relatum.publishing.bundle.dataset import LICENCES

FORMAT_VERSION = 1
HASH_VERSION = 1
"""Part of every content hash, so it rises only if what is hashed changes."""


class Benchmark(ProjectPart):
    """One version of a campaign's result, or an imported file. Its scores never change.

    A retired version has none left.
    """

    campaign = models.ForeignKey(Campaign, models.RESTRICT, null=True, related_name="benchmarks")
    name = models.CharField(max_length=100)
    version = models.PositiveIntegerField()
    format_version = models.PositiveSmallIntegerField(default=FORMAT_VERSION)
    content_hash = models.CharField(max_length=64)
    simulated = models.BooleanField()
    kind = models.CharField(max_length=12, default="rating", help_text="The kind of judgment.")
    retired_at = models.DateTimeField(
        null=True, help_text="When a rater withdrew, and its pairs and results were deleted."
    )
    summary = models.JSONField(help_text="Counts, the scale and agreement, as they stood.")
    procedure = models.JSONField(null=True, help_text="How its campaign was run, as it stood.")

    class Meta(ProjectPart.Meta):
        constraints = [models.UniqueConstraint("campaign", "version", name="one_version")]

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}" if self.campaign_id else self.name

    def get_absolute_url(self) -> str:
        return reverse("benchmark", args=[self.id])

    @property
    def judgment(self) -> Kind:
        return KINDS[self.kind]


class BenchmarkPair(PairFields):
    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="pairs")
    n = models.PositiveIntegerField(null=True)
    mean = models.FloatField()
    sd = models.FloatField(null=True)
    adjusted = models.FloatField(null=True)
    adjusted_se = models.FloatField(null=True)
    margin = models.FloatField(null=True, help_text="Half the width of the mean's 95% interval.")

    class Meta(PairFields.Meta):
        indexes = [
            models.Index(fields=["benchmark", "-mean", "id"], name="pairs_by_mean"),
            models.Index(fields=["benchmark", "chosen_by"], name="pairs_by_chooser"),
        ]


class FrozenAnswers(models.Model):
    """The answers behind a version. `evaluation.queries.frozen` has their format."""

    benchmark = models.OneToOneField(Benchmark, models.CASCADE, related_name="+")
    format_version = models.PositiveSmallIntegerField(default=FORMAT_VERSION)
    raters = models.JSONField(help_text="Their pseudonyms.")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Answers of {self.benchmark}"


class Run(ProjectPart):
    """One measure scored against one benchmark version."""

    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="runs")
    measure = models.ForeignKey(RegisteredMeasure, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    spearman = models.FloatField(null=True)
    spearman_all = models.FloatField(null=True, help_text="On all pairs, covered or not.")
    seconds = models.FloatField(null=True, help_text="How long the measure took to score them.")
    result = models.JSONField(null=True, help_text="Each correlation with its interval.")
    pairs_scored = models.PositiveIntegerField(null=True)
    scores = models.JSONField(null=True, help_text="In the benchmark's order; null if not covered.")
    provenance = models.JSONField(null=True, help_text="All that the result depends on.")
    calls_allowed = models.PositiveIntegerField(
        default=0, help_text="To a model server, as an editor confirmed them."
    )

    class Meta(ProjectPart.Meta):
        constraints = [models.UniqueConstraint("benchmark", "measure", name="one_run")]

    def __str__(self) -> str:
        return f"{self.measure} on {self.benchmark}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.id])


class Extension(models.Model):
    """Further pairs for a campaign, asked for on seeing one version's verdict."""

    benchmark = models.OneToOneField(Benchmark, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    count = models.PositiveIntegerField()
    added = models.JSONField(default=list, help_text="The ids of the campaign's new pairs.")
    state_before = models.CharField(max_length=10, blank=True, help_text="The campaign's.")

    def __str__(self) -> str:
        return f"{self.count:,} more pairs after {self.benchmark}"


class Analysis(ProjectPart):
    """The Bib100 analysis of one folksonomy, with the benchmarks as they stood."""

    source = models.ForeignKey(Source, models.RESTRICT, related_name="analyses")
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    result = models.JSONField(null=True, help_text="Tables and figures, with a format version.")

    class Meta(ProjectPart.Meta):
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"Analysis of {self.source}"

    def get_absolute_url(self) -> str:
        return reverse("analysis", args=[self.id])


class TagPrediction(models.Model):
    """How well the project's measures predict one folksonomy's hidden tags."""

    source = models.OneToOneField(Source, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    measures = models.JSONField(default=dict, help_text="The id of each tested one, by its name.")
    result = models.JSONField(null=True, help_text="With a format version.")

    def __str__(self) -> str:
        return f"Tag prediction on {self.source}"


class WordList(models.Model):
    """Every word of a vocabulary with its closest words, under one measure."""

    measure = models.OneToOneField(RegisteredMeasure, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    format_version = models.PositiveSmallIntegerField(default=FORMAT_VERSION)
    searched = models.CharField(max_length=200, help_text="Which words these are.")
    words = models.JSONField()
    count = models.PositiveSmallIntegerField(help_text="The most close words that a word gets.")
    calls_allowed = models.PositiveIntegerField(default=0)
    related = models.JSONField(null=True, help_text="Each word, with its close words and scores.")

    def __str__(self) -> str:
        return f"Closest words under {self.measure}"


class Publication(models.Model):
    """What a version's bundle and public page say of it."""

    benchmark = models.OneToOneField(Benchmark, models.CASCADE, related_name="publication")
    title = models.CharField(max_length=200)
    authors = models.TextField(max_length=2000, help_text="One per line.")
    licence = models.CharField(
        max_length=20,
        choices={key: licence.name for key, licence in LICENCES.items()},
        default="other",
        help_text="Others can reuse the data only under an open licence. CC BY is the usual one.",
    )
    description = models.TextField(max_length=5000, blank=True)
    url = models.URLField(blank=True)
    published_at = models.DateTimeField(null=True, editable=False)
    verdict = models.JSONField(
        null=True, editable=False, help_text="As it stood on publishing, with a format version."
    )
    leaderboard = models.JSONField(
        null=True, editable=False, help_text="On the shared pairs; kept as the verdict is."
    )
    methods = models.TextField(blank=True, editable=False, help_text="Kept as the verdict is.")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("public-benchmark", args=[self.benchmark_id])

    @property
    def author_names(self) -> list[str]:
        return [name.strip() for name in self.authors.splitlines() if name.strip()]


class Bundle(models.Model):
    """Kept once it is made, so that later versions of Relatum hand out the same bytes."""

    benchmark = models.OneToOneField(Benchmark, models.CASCADE, related_name="+")
    made_from = models.CharField(max_length=64, help_text="A hash of the description and the runs.")
    format_version = models.PositiveSmallIntegerField(default=bundle.FORMAT_VERSION)
    site = models.TextField(help_text="The address that the site had, which the citation may hold.")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Bundle of {self.benchmark}"


class Attachment(models.Model):
    """A further file in a version's bundle. Only a release makes one."""

    benchmark = models.ForeignKey(Benchmark, models.CASCADE, related_name="attachments")
    name = models.CharField(max_length=40)
    holds = models.TextField()
    content = models.BinaryField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("benchmark", "name", name="one_attachment")]

    def __str__(self) -> str:
        return self.name
