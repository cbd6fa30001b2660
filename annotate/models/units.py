from typing import Any

from django.db import models
from django.db.models.functions import Coalesce
from django.utils.functional import cached_property

from annotate.models.campaigns import Campaign, CampaignPair


def _literal(sql: str) -> models.Func:
    """SQLite uses an index on an expression only if the query has no parameter in it."""
    return models.Func(template=sql, output_field=models.IntegerField())


# Minus the answers that a unit lacks, so that the neediest come first.
_EXCESS = models.Case(
    models.When(retired=_literal("''"), then=models.F("taken") - models.F("target")),
    default=_literal("0"),
    output_field=models.IntegerField(),
)
# The same within a block, and mixed afresh each time that the block is given out.
_BLOCK = Coalesce("block", "id", output_field=models.IntegerField())
_MULTIPLIER = models.F("taken").bitand(_literal("1023")) * _literal("81006") + _literal("648055")
_MIXED = (_BLOCK * _MULTIPLIER).bitand(_literal("1048575"))


class UnitQuerySet(models.QuerySet["Unit"]):
    def short(self) -> "UnitQuerySet":
        return self.alias(excess=_EXCESS).filter(excess__lt=0)

    def lacking(self, answers: int) -> "UnitQuerySet":
        """Those that lack exactly so many, in the order of `neediest_first`."""
        return self.alias(excess=_EXCESS).filter(excess=-answers).order_by("round", _MIXED)

    def neediest_first(self) -> "UnitQuerySet":
        """Among equals, earlier rounds first, and then in a mixed order. An index has it."""
        return self.order_by(_EXCESS, "round", _MIXED)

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
        indexes = [
            # With the last three in it, totals need not visit the rows in this mixed order.
            models.Index(
                *("campaign", _EXCESS, "round", _MIXED, "target", "taken", "retired"),
                name="units_by_need",
            ),
            models.Index(fields=["campaign"], condition=models.Q(skips__gt=0), name="skipped"),
        ]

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
