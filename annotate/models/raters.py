from collections.abc import Sequence
from decimal import Decimal

from django.db import models
from django.utils import timezone

from annotate.models.campaigns import NOT_NEGATIVE, Campaign, Consent
from annotate.models.units import Unit, prefetch_pairs
from projects.models import ProjectPart
from relatum.judgments.kinds import orders
from relatum.judgments.material import in_pairs


class Rater(ProjectPart):
    class Outcome(models.TextChoices):
        COMPLETED = "completed"
        FAILED_COMPREHENSION = "failed_comprehension", "Failed comprehension"
        FAILED_ATTENTION = "failed_attention", "Failed attention"
        WITHDRAWN = "withdrawn"

    class Pay(models.TextChoices):
        APPROVED = "approved"
        DECLINED = "declined"
        RETURN = "return", "Ask to return"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="raters")
    participant = models.CharField(max_length=200, help_text="The id that the rater came with.")
    submission = models.CharField(
        max_length=200, blank=True, help_text="The recruiter's id for this piece of work."
    )
    proof_nonce = models.CharField(
        max_length=32, blank=True, db_default="", default="", help_text="Of their proof of work."
    )
    pseudonym = models.CharField(max_length=20, help_text="Random. All exports use it.")
    completion_code = models.CharField(max_length=100, blank=True, help_text="As it was issued.")
    consent = models.ForeignKey(Consent, models.RESTRICT, null=True, related_name="raters")
    consented_at = models.DateTimeField(null=True)
    tries = models.JSONField(default=list, help_text="Its answers to the comprehension check.")
    background = models.JSONField(default=list, help_text="In the order of the questions.")
    comment = models.TextField(blank=True)
    browser = models.JSONField(
        null=True,
        help_text="`automated` and `real_input`, as reported on finishing. Empty if no report "
        "came, and null if none was due.",
    )
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)
    withdrawn_at = models.DateTimeField(null=True)
    excluded = models.BooleanField(default=False)
    pay = models.CharField(max_length=10, choices=Pay, blank=True, help_text="Empty if undecided.")
    reward = models.DecimalField(
        max_digits=9,
        decimal_places=2,
        validators=NOT_NEGATIVE,
        null=True,
        help_text="As promised when they joined.",
    )
    currency = models.CharField(max_length=3, blank=True, help_text="Empty if there is no reward.")
    bonus = models.DecimalField(
        max_digits=9, decimal_places=2, validators=NOT_NEGATIVE, default=Decimal(0)
    )

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [
            models.UniqueConstraint("campaign", "participant", name="one_rater"),
            models.UniqueConstraint("campaign", "pseudonym", name="one_pseudonym"),
        ]
        indexes = [models.Index(fields=["campaign", "proof_nonce"], name="raters_by_proof")]

    def __str__(self) -> str:
        return self.pseudonym

    @property
    def bonus_due(self) -> Decimal:
        return Decimal(0) if self.pay == self.Pay.DECLINED else self.bonus

    @property
    def standing(self) -> str:
        if self.withdrawn_at and self.outcome != self.Outcome.WITHDRAWN:
            return f"{self.get_outcome_display()}, then withdrew"
        return self.get_outcome_display() if self.outcome else self.batch.get_state_display()


class Batch(models.Model):
    """A rater's work, and the lease under which its units are held."""

    class State(models.TextChoices):
        LIVE = "live", "At work"
        EXPIRED = "expired", "Left"
        FINISHED = "finished"
        STOPPED = "stopped"

    rater = models.OneToOneField(Rater, models.CASCADE, related_name="batch")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="batches")
    state = models.CharField(max_length=10, choices=State, default=State.LIVE)
    awaits_check = models.BooleanField(
        default=False, help_text="The rater has yet to pass the comprehension check."
    )
    expires_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True, help_text="When an answer was last stored.")
    changes = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Rises whenever its answers or items change."
    )

    class Meta:
        verbose_name_plural = "batches"
        indexes = [
            models.Index(
                fields=["campaign", "expires_at"],
                condition=models.Q(state="live"),
                name="live_batches",
            ),
            models.Index(fields=["campaign", "state", "changes", "answered_at"], name="by_state"),
        ]

    def __str__(self) -> str:
        return f"Batch of {self.rater}"

    @property
    def has_ended(self) -> bool:
        return self.state in (self.State.FINISHED, self.State.STOPPED)


class RaterToken(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="tokens")
    secret_hash = models.CharField(max_length=64, unique=True)
    is_first = models.BooleanField(help_text="Only the first token reads and changes answers.")
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Token for {self.batch}"


class ItemQuerySet(models.QuerySet["Item"]):
    def with_words(self) -> "ItemQuerySet":
        return self.select_related("unit").prefetch_related(prefetch_pairs("unit__"))

    def eligible(self) -> "ItemQuerySet":
        """Those that may hold a slot."""
        return self.filter(role__in=Item.WORK, batch__rater__excluded=False)


class Item(models.Model):
    """One screen of a batch."""

    class Role(models.TextChoices):
        LEASED = "leased"
        PADDING = "padding"
        REPEAT = "repeat"
        GOLD = "gold"
        ATTENTION = "attention"

    WORK = (Role.LEASED, Role.PADDING)

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()
    role = models.CharField(max_length=10, choices=Role, default=Role.LEASED)
    unit = models.ForeignKey(Unit, models.RESTRICT, null=True, related_name="items", db_index=False)
    expected = models.JSONField(
        null=True, help_text="For a check: its `words`, and the `low` and `high` accepted answer."
    )
    flipped = models.BooleanField(default=False, help_text="Each second word is shown first.")
    pair_order = models.PositiveIntegerField(
        default=0, help_text="Which of the orders its pairs are shown in; 0 is as planned."
    )
    holds_slot = models.BooleanField(
        default=False, help_text="It is part of its unit's target, as a lease or a counted answer."
    )
    lapsed = models.BooleanField(default=False, help_text="Its lease ran out before an answer.")
    replaces_skip = models.BooleanField(
        db_default=False, default=False, help_text="It was added to make up for a skip."
    )

    objects = ItemQuerySet.as_manager()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("batch", "position", name="one_position")]
        # A freed slot goes to an item without one. Those are few, however many ratings a unit has.
        # With the other two, progress is counted from the exceptions alone.
        indexes = [
            models.Index(fields=["unit", "holds_slot"], name="items_by_slot"),
            models.Index(
                fields=["batch", "role"], condition=models.Q(holds_slot=False), name="slotless"
            ),
            models.Index(fields=["batch"], condition=models.Q(lapsed=True), name="lapsed_items"),
        ]

    def __str__(self) -> str:
        return " / ".join(self.shown) or self.role

    @property
    def words(self) -> list[str]:
        return self.unit.words if self.unit else (self.expected or {})["words"]

    @property
    def shown(self) -> list[str]:
        return shuffled(self.words, flipped=self.flipped, order=self.pair_order)


def shuffled(words: Sequence[str], *, flipped: bool, order: int) -> list[str]:
    """A unit's words as an item shows them."""
    pairs, step = in_pairs(words), -1 if flipped else 1
    return [word for at in orders(len(pairs))[order] for word in pairs[at][::step]]


class RatingQuerySet(models.QuerySet["Rating"]):
    def counted(self) -> "RatingQuerySet":
        return self.filter(value__isnull=False, item__holds_slot=True)

    def of_work(self) -> "RatingQuerySet":
        """Without checks, repeats and excluded raters."""
        return self.filter(item__role__in=Item.WORK, item__batch__rater__excluded=False)

    def surplus(self) -> "RatingQuerySet":
        """Those that would count if their unit were short."""
        return self.of_work().filter(value__isnull=False, item__holds_slot=False)

    def of(self, campaign: Campaign) -> "RatingQuerySet":
        return self.filter(item__batch__campaign=campaign)


class Rating(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="rating")
    value = models.FloatField(
        null=True, help_text="It refers to the pairs as they were shown. Empty for a skip."
    )
    seconds = models.FloatField(null=True, help_text="To the first answer, by the browser's clock.")
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    objects = RatingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.item}: {'skipped' if self.value is None else self.value}"
