from typing import Any

from django.db import models
from django.utils.functional import cached_property

from annotate.models.campaigns import Campaign, CampaignPair


class UnitQuerySet(models.QuerySet["Unit"]):
    def short(self) -> "UnitQuerySet":
        return self.filter(taken__lt=models.F("target"), retired="")

    def with_aim(self) -> "UnitQuerySet":
        """Add `aim`: the target or, for a retired unit, what it has."""
        return self.annotate(
            aim=models.Case(models.When(retired="", then="target"), default="taken")
        )


class Unit(models.Model):
    """What needs answers: as many pairs as the kind of judgment shows at once."""

    class Retired(models.TextChoices):
        BY_RULE = "rule"
        BY_RESEARCHER = "researcher"
        BY_SKIPS = "skips"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="units")
    pairs = models.ManyToManyField(CampaignPair, through="UnitPair", related_name="units")
    round = models.PositiveIntegerField(default=0, help_text="Earlier rounds are given out first.")
    block = models.PositiveIntegerField(
        null=True, help_text="In a sparse design, the units of a block are given out together."
    )
    skips = models.PositiveIntegerField(default=0, help_text="By raters who are not excluded.")
    target = models.PositiveIntegerField()
    taken = models.PositiveIntegerField(
        default=0, help_text="Counted answers plus live leases: its items that hold a slot."
    )
    retired = models.CharField(
        max_length=10, choices=Retired, blank=True, help_text="If so, nobody further is given it."
    )

    objects = UnitQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return " / ".join(self.words)

    @cached_property
    def members(self) -> list["UnitPair"]:
        """Its pairs, in order."""
        return list(self.places.select_related("pair"))

    @property
    def words(self) -> list[str]:
        return [word for member in self.members for word in member.pair.words]


class UnitPair(models.Model):
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="places", db_index=False)
    place = models.PositiveSmallIntegerField(help_text="Among the unit's pairs, from 0.")
    pair = models.ForeignKey(CampaignPair, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["unit_id", "place"]
        constraints = [models.UniqueConstraint("unit", "place", name="one_place")]

    def __str__(self) -> str:
        return str(self.pair)


def prefetch_pairs(path: str = "") -> "models.Prefetch[Any]":
    """Fills `members` for the units at the end of `path`, such as `unit__`, in one query."""
    return models.Prefetch(f"{path}places", UnitPair.objects.select_related("pair"), "members")
