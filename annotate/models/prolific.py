"""A project's connection to Prolific, its studies there, and every order that they were sent."""

from datetime import timedelta
from decimal import Decimal

from django.db import models

from annotate.models.campaigns import Campaign
from projects.models import Job, Project, ProjectPart, PublicModel, SecretField, User

QUOTE_HOLDS = timedelta(hours=1)
"""After this, a price cannot be confirmed, and a confirmed order is no longer sent."""
_IN_WORDS = {
    "publish": ("Publish {}", "place", "places"),
    "places": ("Add {}", "place", "places"),
    "approve": ("Approve {}", "submission", "submissions"),
    "return": ("Ask {} to return the study", "person", "people"),
    "reject": ("Reject {}", "submission", "submissions"),
    "bonus": ("Pay {}", "bonus", "bonuses"),
}


def _amount(help_text: str) -> "models.DecimalField[Decimal | None, Decimal | None]":
    return models.DecimalField(max_digits=12, decimal_places=2, null=True, help_text=help_text)


class ProlificAccount(PublicModel):
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    token = SecretField(blank=True, editable=False, serialize=False)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    choices = models.JSONField(
        default=list, help_text="Its projects there: each one's id, workspace and name."
    )
    chosen = models.CharField(max_length=100, blank=True, help_text="The id of one of those.")

    def __str__(self) -> str:
        return self.place["name"] if self.place else "Prolific"

    @property
    def place(self) -> dict[str, str] | None:
        return next((one for one in self.choices if one["id"] == self.chosen), None)


class ProlificStudy(PublicModel):
    """As Prolific last described it."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="prolific_study")
    remote_id = models.CharField(max_length=100, blank=True, help_text="Empty until it is drafted.")
    workspace = models.CharField(max_length=100, blank=True)
    listing = models.JSONField(default=dict, help_text="Its title, description, time and filters.")
    status = models.CharField(max_length=40, blank=True)
    currency = models.CharField(max_length=3, blank=True)
    reward = _amount("For each person.")
    places = models.PositiveIntegerField(default=0)
    places_taken = models.PositiveIntegerField(default=0)
    published_at = models.DateTimeField(null=True)
    paused_here = models.BooleanField(default=False, help_text="So Relatum may also resume it.")
    discarded = models.BooleanField(default=False, help_text="Its draft is to be deleted.")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="+")
    due_at = models.DateTimeField(null=True, db_index=True, help_text="Of the next call.")
    read_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True, help_text="Why the last call failed.")
    error_code = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        return f"{self.campaign} on Prolific"

    @property
    def path(self) -> str:
        return f"/studies/{self.remote_id}/"

    @property
    def is_running(self) -> bool:
        """Whether its free places can still be taken, at least after a pause."""
        return self.status in ("ACTIVE", "PAUSED", "PUBLISHING", "SCHEDULED")

    @property
    def may_become_draft(self) -> bool:
        return self.status in ("PUBLISHING", "SCHEDULED")

    @property
    def is_fixed(self) -> bool:
        return bool(self.published_at) or self.orders.filter(state__in=Order.UNDER_WAY).exists()


class Submission(models.Model):
    """One person's work, as Prolific last described it."""

    AWAITING = "AWAITING REVIEW"
    AT_WORK = ("RESERVED", "ACTIVE")
    PAID = ("APPROVED", "PARTIALLY APPROVED")
    HOLDING = (*AT_WORK, AWAITING, *PAID)
    """Those that take up a place."""

    study = models.ForeignKey(ProlificStudy, models.CASCADE, related_name="submissions")
    remote_id = models.CharField(max_length=100)
    participant = models.CharField(max_length=200)
    status = models.CharField(max_length=40)
    code = models.CharField(max_length=100, blank=True, help_text="As they entered it.")
    completed_at = models.DateTimeField(null=True)
    return_requested = models.BooleanField(default=False)
    bonus_shown = _amount("The sum of its bonuses, when they were last read.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("study", "remote_id", name="one_submission")]

    def __str__(self) -> str:
        return self.remote_id

    @property
    def path(self) -> str:
        return f"/submissions/{self.remote_id}/"


class Order(ProjectPart):
    """Something to do on Prolific. It is priced, then confirmed by an owner, and then sent."""

    class Kind(models.TextChoices):
        PUBLISH = "publish", "Publish"
        PLACES = "places", "Add places"
        APPROVE = "approve", "Approve"
        RETURN = "return", "Ask to return"
        REJECT = "reject", "Reject"
        BONUS = "bonus", "Pay bonuses"

    class State(models.TextChoices):
        ASKED = "asked", "Being prepared"
        QUOTED = "quoted", "To be confirmed"
        CONFIRMED = "confirmed"
        SENDING = "sending", "Being sent"
        DONE = "done"
        FAILED = "failed"
        UNKNOWN = "unknown", "In doubt"
        DROPPED = "dropped", "Cancelled"

    UNCONFIRMED = (State.ASKED, State.QUOTED)
    UNDER_WAY = (State.CONFIRMED, State.SENDING)
    WAITING = (State.ASKED, *UNDER_WAY)

    study = models.ForeignKey(ProlificStudy, models.CASCADE, related_name="orders")
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.ASKED)
    places = models.PositiveIntegerField(default=0, help_text="How many it pays for.")
    lines = models.JSONField(
        default=list, help_text="For each submission, its id and what it gets."
    )
    details = models.JSONField(default=dict, help_text="What else its kind needs.")
    amount = _amount("What the owner confirms.")
    spent = _amount("What it came to, once that is known.")
    balance = _amount("What the workspace had available, when it was priced.")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    quoted_at = models.DateTimeField(null=True)
    confirmed_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    error_code = models.CharField(max_length=40, blank=True)

    def __str__(self) -> str:
        count = self.places or len(self.lines)
        text, one, several = _IN_WORDS[self.kind]
        return text.format(f"{count:,} {one if count == 1 else several}")

    @property
    def is_waiting(self) -> bool:
        """Whether the next step is the worker's."""
        return self.state in self.WAITING

    @property
    def lacks_funds(self) -> bool:
        return self.balance is not None and self.amount is not None and self.amount > self.balance
