from collections.abc import Sequence
from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from annotate import recruiters
from annotate.material import templates
from annotate.material.languages import locale_of, translate
from annotate.material.wording import direction, fill
from annotate.models.words import MAX_BATCH, PairFields, PairSet, Vocabulary, between
from annotate.recruiters import RECRUITERS
from annotate.recruiters.base import Recruiter
from projects.identifiers import random_id
from projects.models import ProjectPart
from relatum.design.stopping import MIN_RATINGS
from relatum.judgments import kinds
from relatum.judgments.material import Entry, Material, question_about

NOT_NEGATIVE = [MinValueValidator(Decimal(0))]


def _per_batch(name: str, help_text: str) -> models.PositiveSmallIntegerField:
    return models.PositiveSmallIntegerField(
        name, default=0, validators=[MaxValueValidator(50)], help_text=help_text
    )


class Campaign(ProjectPart):
    """One round of asking people. `annotate.material.shapes` describes its JSON settings."""

    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    class Question(models.TextChoices):
        RELATEDNESS = "relatedness", "Relatedness: any connection"
        SIMILARITY = "similarity", "Similarity: the same kind of thing"

    class Items(models.TextChoices):
        WORDS = "words", "Words or phrases"
        SENTENCES = "sentences", "Sentences"

    class StopRule(models.TextChoices):
        NONE = "", "When every pair has its target"
        RELIABILITY = "reliability", "As soon as the means are reliable"
        PRECISION = "precision", "Each pair as soon as its mean is precise"

    name = models.CharField(max_length=100, help_text="Raters do not see it.")
    pair_set = models.ForeignKey(PairSet, models.SET_NULL, null=True, related_name="campaigns")
    pilot_of = models.ForeignKey(
        Vocabulary,
        models.RESTRICT,
        null=True,
        editable=False,
        related_name="pilots",
        help_text="A pilot finds the words that raters do not know, and gives no benchmark.",
    )
    code = models.CharField(max_length=12, unique=True, default=random_id, editable=False)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    settled = models.BooleanField(
        default=False,
        editable=False,
        help_text="Rating has ended, and what it gave has been frozen.",
    )
    imported = models.BooleanField(default=False, editable=False)
    simulated = models.BooleanField(
        default=False, help_text="The raters are a program. Every page and export will say so."
    )

    kind = models.CharField("task", max_length=12, choices=kinds.choices, default="rating")
    question = models.CharField(max_length=12, choices=Question, default=Question.RELATEDNESS)
    items = models.CharField(
        "what is judged",
        max_length=12,
        choices=Items,
        default=Items.WORDS,
        help_text="Sentences have instructions and examples of their own.",
    )
    ratings_per_pair = models.PositiveIntegerField(
        default=26,
        validators=between(1, 10_000),
        help_text="Bib100 has 26. When comparing: the comparisons that each pair is in.",
    )
    pairs_per_rater = models.PositiveIntegerField(
        default=50, validators=between(1, MAX_BATCH), help_text="Each rater gets one batch."
    )
    lease_minutes = models.PositiveIntegerField(
        "minutes to hold a batch",
        default=30,
        validators=between(1, 1440),
        help_text="After this long without a rating, a rater's remaining pairs go to others.",
    )
    pad_batches = models.BooleanField(
        "give everyone equal work",
        default=False,
        help_text="Fills a short last batch with pairs that are marked as surplus.",
    )
    replace_skips = models.BooleanField(
        "make up for skips",
        default=False,
        help_text="A rater who skips pairs gets others at the end, up to a fifth of a batch.",
    )
    max_skips = models.PositiveIntegerField(
        "skips that retire a pair",
        default=0,
        validators=[MaxValueValidator(10_000)],
        help_text="A pair that so many raters skip is no longer given out. 0 is never.",
    )

    stop_rule = models.CharField("stop", max_length=12, choices=StopRule, blank=True)
    min_ratings = models.PositiveIntegerField(
        "fewest ratings per pair",
        default=MIN_RATINGS,
        validators=between(2, 10_000),
        help_text="The most is the campaign's ratings per pair.",
    )
    target_reliability = models.FloatField(
        "reliability to reach",
        default=0.95,
        validators=[MinValueValidator(0.5), MaxValueValidator(0.999)],
        help_text="ICC(1,k). The dashboard's forecast aims for it too.",
    )
    target_margin = models.FloatField(
        "precision to reach, in points",
        default=1.0,
        validators=[MinValueValidator(0.01), MaxValueValidator(10)],
        help_text="A mean's 95% interval reaches this far to either side.",
    )
    rule_judged = models.TextField(
        blank=True, editable=False, help_text="The state in which the rule was last judged."
    )

    scale_min = models.IntegerField("scale from", default=0, validators=between(0, 9))
    scale_max = models.IntegerField("scale to", default=10, validators=between(1, 10))
    labels = models.JSONField(default=dict, blank=True)
    language = models.CharField(
        max_length=35,
        default="en",
        validators=[RegexValidator(r"\A[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z", "Use a tag like de.")],
        help_text="A tag such as de, pt-BR or ar. It also sets the direction of writing.",
    )
    texts = models.JSONField(default=dict, blank=True)
    template_version = models.PositiveSmallIntegerField(
        default=templates.VERSION, editable=False, help_text="Of the texts that it starts from."
    )
    consent = models.TextField(
        blank=True,
        max_length=20_000,
        help_text="Left empty, none is asked for. Each change after launch is a new version.",
    )
    examples = models.JSONField(null=True, blank=True)
    practice = models.JSONField(default=list, blank=True)
    comprehension = models.JSONField(default=list, blank=True)
    background = models.JSONField(default=list, blank=True)
    written_for = models.JSONField(
        default=dict,
        editable=False,
        help_text="For each of the researcher's own texts and lists that has not been saved since "
        "the task changed, the task that it was written for.",
    )
    ask_comment = models.BooleanField("ask for a comment at the end", default=False)

    attention_checks = _per_batch("attention checks", "In each batch: “choose 3 here”.")
    failure_threshold = models.PositiveSmallIntegerField(
        "missed checks that fail a rater", default=2, validators=between(1, 50)
    )
    exclude_failed = models.BooleanField(
        "exclude those who fail",
        default=True,
        help_text="Their pairs reopen at once. You can undo it, and it does not decide their pay.",
    )
    gold = models.JSONField(default=list, blank=True)
    gold_per_batch = _per_batch("gold pairs in a batch", "Drawn from your list.")
    repeats = _per_batch("repeats", "Pairs that come again, with at least ten between.")

    recruiter = models.CharField(max_length=12, choices=recruiters.choices, default="open")
    id_parameter = models.SlugField(
        "URL parameter with the id",
        blank=True,
        db_index=False,
        help_text="Empty for the usual one.",
    )
    proof_of_work = models.BooleanField(
        "slow down scripts with a proof of work",
        default=False,
        help_text="For an open link only. Each place costs a few seconds of computing, which a "
        "browser does while the rater reads. There is no puzzle, and no third party.",
    )
    exits = models.JSONField(default=dict, blank=True)
    declined_consent = models.PositiveIntegerField(default=0, editable=False)
    turned_away = models.PositiveIntegerField(
        default=0, editable=False, help_text="How many came when there was no place for them."
    )
    reward = models.DecimalField(
        "reward for a batch",
        max_digits=9,
        decimal_places=2,
        validators=NOT_NEGATIVE,
        null=True,
        blank=True,
        help_text="A change applies to those who join after it.",
    )
    currency = models.CharField(
        max_length=3,
        default="GBP",
        validators=[RegexValidator(r"\A[A-Z]{3}\Z", "Use three capitals, such as USD.")],
    )
    minimum_hourly = models.DecimalField(
        "lowest fair pay per hour",
        max_digits=9,
        decimal_places=2,
        validators=NOT_NEGATIVE,
        default=Decimal(6),
        help_text="Prolific asks for GBP 6 or USD 8.",
    )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.id])

    @property
    def rater_path(self) -> str:
        return reverse("rate", args=[self.code])

    @property
    def status(self) -> str:
        """The state, or `full` once every pair has its ratings."""
        return "full" if self.settled and self.state != self.State.CLOSED else self.state

    @property
    def has_unnamed_raters(self) -> bool:
        """Whether it was imported from a file that does not say who gave which answer."""
        return self.imported and self.raters.filter(pseudonym=kinds.UNNAMED).exists()

    @property
    def judgment(self) -> kinds.Kind:
        return kinds.KINDS[self.kind]

    @property
    def scale(self) -> range:
        """The numbers on the rater's buttons: points or, in a choice, the pairs' places."""
        if self.judgment.has_scale:
            return range(self.scale_min, self.scale_max + 1)
        return range(1, self.judgment.size + 1)

    @property
    def answers(self) -> Sequence[int]:
        return self.judgment.answers(self.scale)

    @property
    def recruiting(self) -> Recruiter:
        return RECRUITERS[self.recruiter]

    @property
    def has_open_link(self) -> bool:
        return not (self.recruiting.is_service or self.recruiting.has_invitations)

    @property
    def needs_proof(self) -> bool:
        return self.proof_of_work and self.has_open_link

    @property
    def task(self) -> str:
        of = " of sentences" if self.items == self.Items.SENTENCES else ""
        return f"{self.question}{of} by {self.kind}"

    @property
    def lowest_hourly(self) -> Decimal:
        """The researcher's minimum or, if that is higher, the recruiter's."""
        return max(
            Decimal(self.minimum_hourly),
            self.recruiting.minimum_hourly.get(self.currency, Decimal(0)),
        )

    @property
    def advice(self) -> str:
        return self.recruiting.advice.replace("{parameter}", self.parameter)

    @property
    def parameter(self) -> str:
        return self.id_parameter or self.recruiting.parameter

    @property
    def direction(self) -> str:
        return direction(self.language)

    @property
    def default_texts(self) -> dict[str, str]:
        return self.default_texts_in(self.language)

    def default_texts_in(self, language: str) -> dict[str, str]:
        asked, version = question_about(self.items, self.question), self.template_version
        return templates.default_texts(asked, self.judgment, language, version=version)

    @property
    def wording(self) -> dict[str, str]:
        """All texts as raters see them."""
        ends = {"low": self.scale[0], "high": self.scale[-1]}
        return {key: fill(text, ends) for key, text in (self.default_texts | self.texts).items()}

    @property
    def recording_text(self) -> str:
        return translate(templates.RECORDING, self.language)

    @property
    def recording_notice(self) -> str:
        """Without a consent form, what the instructions say of recording, if raters can read it."""
        is_shown = self.template_version >= 3 and locale_of(self.language) and not self.consent
        return self.recording_text if is_shown else ""

    @property
    def records_browser(self) -> bool:
        return bool(self.recording_notice) or templates.mentions_recording(self.consent)

    @property
    def shown_examples(self) -> list[Entry]:
        return self.template.examples if self.examples is None else self.examples

    @property
    def template(self) -> Material:
        asked = question_about(self.items, self.question)
        return templates.default_material(asked, self.judgment, self.scale, self.language)


class Consent(models.Model):
    """One version of the form, as raters saw it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="consents")
    version = models.PositiveIntegerField()
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint("campaign", "version", name="one_consent")]

    def __str__(self) -> str:
        return f"Version {self.version}"


class CampaignPair(PairFields):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pairs")
    retired = models.BooleanField(default=False, help_text="The researcher stopped asking for it.")
    kept = models.BooleanField(
        default=False, help_text="The researcher wants it, despite any skips."
    )
