from django.db import models
from django.urls import reverse

from annotate.models.words import MAX_PAIRS, PairFields, PairSet, between
from projects.identifiers import random_id
from projects.models import ProjectPart

INSTRUCTIONS = (
    "You will see two words at a time. Rate how closely their meanings are related, "
    "from 0 (not at all) to 10 (the same).\n\n"
    "Any connection counts, and opposites are related too. Go with your first impression."
)


def default_examples() -> list[dict[str, str | int]]:
    return [
        {"word1": "sofa", "word2": "couch", "rating": 10},
        {"word1": "pencil", "word2": "paper", "rating": 7},
        {"word1": "pillow", "word2": "volcano", "rating": 0},
    ]


class Campaign(ProjectPart):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    name = models.CharField(max_length=100, help_text="Raters do not see it.")
    pair_set = models.ForeignKey(PairSet, models.SET_NULL, null=True, related_name="campaigns")
    code = models.CharField(max_length=12, unique=True, default=random_id, editable=False)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    ratings_per_pair = models.PositiveIntegerField(
        default=26, validators=between(1, 10_000), help_text="Bib100 has 26."
    )
    pairs_per_rater = models.PositiveIntegerField(
        default=50, validators=between(1, MAX_PAIRS), help_text="Each rater gets one batch."
    )
    lease_minutes = models.PositiveIntegerField(
        "minutes to hold a batch",
        default=30,
        validators=between(1, 1440),
        help_text="After this long without a rating, a rater's remaining pairs go to others.",
    )
    scale_min = models.IntegerField(default=0)
    scale_max = models.IntegerField(default=10)
    instructions = models.TextField(default=INSTRUCTIONS, max_length=5000)
    examples = models.JSONField(default=default_examples)
    simulated = models.BooleanField(
        default=False, help_text="The raters are a program. Every page and export will say so."
    )
    settled = models.BooleanField(
        default=False,
        editable=False,
        help_text="Rating has ended, and what it gave has been frozen.",
    )

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.id])

    @property
    def rater_path(self) -> str:
        return reverse("rate", args=[self.code])

    @property
    def scale(self) -> range:
        return range(self.scale_min, self.scale_max + 1)

    @property
    def status(self) -> str:
        """The state, or `full` once every pair has its ratings."""
        return "full" if self.settled and self.state != self.State.CLOSED else self.state


class CampaignPair(PairFields):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pairs")
    taken = models.PositiveIntegerField(
        default=0, help_text="Counted ratings plus live leases: its items that hold a slot."
    )
