from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotate.models.campaigns import Campaign
from annotate.models.raters import Rater
from projects.models import Job, ProjectPart, PublicModel, Upload, User


class Event(models.Model):
    """An entry in a campaign's log of decisions."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events")
    rater = models.ForeignKey(Rater, models.CASCADE, null=True, related_name="events")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=20)
    detail = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.action}: {self.detail}"


class Invitee(PublicModel):
    """Someone with a personal link to a campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitees")
    name = models.CharField(max_length=200)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("campaign", "name", name="one_invitee")]

    def __str__(self) -> str:
        return self.name

    @property
    def token(self) -> str:
        """Signed, not stored, so that the links can be shown again but not read from a dump."""
        return self.id + salted_hmac("invitee", self.id, algorithm="sha256").hexdigest()[:24]


class RatingsImport(ProjectPart):
    """A file of ratings that is too large to be read while the user waits."""

    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    options = models.JSONField(help_text="The name, the scale and the table's format.")
    campaign = models.OneToOneField(Campaign, models.CASCADE, null=True, related_name="+")
    reading = models.TextField(blank=True)
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Import of {self.upload or self.campaign}"

    def get_absolute_url(self) -> str:
        return reverse("ratings-import", args=[self.id])
