from decimal import Decimal

from django.db import models

from annotate.models.words import MAX_WORDS
from projects.models import Project
from relatum.design.planning import PURPOSES, Purpose, StudyPlan, plan_study


class Design(models.Model):
    """A project's plan, from which its vocabulary, pairs and campaign start."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    purpose = models.CharField(max_length=12, choices={k: p.title for k, p in PURPOSES.items()})
    pairs = models.PositiveIntegerField()
    ratings_per_pair = models.PositiveIntegerField()
    pairs_per_rater = models.PositiveIntegerField(default=50)
    reward = models.DecimalField(max_digits=9, decimal_places=2, null=True)
    fee_percent = models.DecimalField(max_digits=5, decimal_places=2, default=Decimal(0))

    def __str__(self) -> str:
        return f"{self.pairs:,} pairs with {self.ratings_per_pair:,} ratings each"

    @property
    def usual(self) -> Purpose:
        return PURPOSES[self.purpose]

    @property
    def words(self) -> int:
        return min(self.usual.words_for(self.pairs), MAX_WORDS)

    @property
    def plan(self) -> StudyPlan:
        return plan_study(
            pairs=self.pairs,
            ratings_per_pair=self.ratings_per_pair,
            pairs_per_rater=self.pairs_per_rater,
            reward=self.reward,
            fee_percent=self.fee_percent,
        )
