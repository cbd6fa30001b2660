from django.db import models
from django.utils import timezone

from annotate.models.campaigns import Campaign, CampaignPair
from projects.models import PublicModel


class Rater(PublicModel):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="raters")
    participant = models.CharField(max_length=200, help_text="The id that the rater came with.")
    pseudonym = models.CharField(max_length=20, help_text="Random. All exports use it.")
    completion_code = models.CharField(max_length=20)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint("campaign", "participant", name="one_rater"),
            models.UniqueConstraint("campaign", "pseudonym", name="one_pseudonym"),
        ]

    def __str__(self) -> str:
        return self.pseudonym


class Batch(models.Model):
    """A rater's work, and the lease under which its pairs are held."""

    class State(models.TextChoices):
        LIVE = "live", "At work"
        EXPIRED = "expired", "Left"
        FINISHED = "finished"

    rater = models.OneToOneField(Rater, models.CASCADE, related_name="batch")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="batches")
    state = models.CharField(max_length=10, choices=State, default=State.LIVE)
    expires_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "batches"
        indexes = [
            models.Index(
                fields=["campaign", "expires_at"],
                condition=models.Q(state="live"),
                name="live_batches",
            )
        ]

    def __str__(self) -> str:
        return f"Batch of {self.rater}"


class RaterToken(models.Model):
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="tokens")
    secret_hash = models.CharField(max_length=64, unique=True)
    is_first = models.BooleanField(help_text="Only the first token reads and changes answers.")

    def __str__(self) -> str:
        return f"Token for {self.batch}"


class Item(models.Model):
    """One screen of a batch."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()
    pair = models.ForeignKey(CampaignPair, models.CASCADE, related_name="items")
    second_pair = models.ForeignKey(
        CampaignPair,
        models.CASCADE,
        null=True,
        related_name="+",
        help_text="For an item that compares two pairs.",
    )
    flipped = models.BooleanField(help_text="The second word is shown first.")
    holds_slot = models.BooleanField(
        default=True, help_text="It is part of its pair's target, as a lease or a counted rating."
    )
    lapsed = models.BooleanField(default=False, help_text="Its lease ran out before an answer.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("batch", "position", name="one_position")]

    def __str__(self) -> str:
        return " / ".join(self.shown)

    @property
    def shown(self) -> tuple[str, str]:
        first, second = self.pair.words
        return (second, first) if self.flipped else (first, second)


class RatingQuerySet(models.QuerySet["Rating"]):
    def counted(self) -> "RatingQuerySet":
        return self.filter(value__isnull=False, item__holds_slot=True)

    def surplus(self) -> "RatingQuerySet":
        return self.filter(value__isnull=False, item__holds_slot=False)

    def of(self, campaign: Campaign) -> "RatingQuerySet":
        return self.filter(item__batch__campaign=campaign)


class Rating(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="rating")
    value = models.FloatField(null=True, help_text="Empty if the rater did not know a word.")
    revision = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    objects = RatingQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.item}: {'skipped' if self.value is None else self.value}"
