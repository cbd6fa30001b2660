from django.db import models
from django.urls import reverse

from annotate.models import Campaign
from evaluation.models import Attachment
from measures.models import Source
from projects.models import Job, ProjectPart, Upload

FORMAT_VERSION = 1


class Release(ProjectPart):
    """Its rows are in the database, so that a rater's withdrawal deletes them in the same step."""

    class Kind(models.TextChoices):
        ANSWERS = "answers", "Background answers"
        COMMENTS = "comments"
        FOLKSONOMY = "folksonomy", "Tag sets"
        TABLE = "table"

    kind = models.CharField(max_length=12, choices=Kind)
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="releases")
    source = models.ForeignKey(Source, models.RESTRICT, null=True, related_name="releases")
    upload = models.ForeignKey(Upload, models.CASCADE, null=True, related_name="releases")
    format_version = models.PositiveSmallIntegerField(default=FORMAT_VERSION)
    settings = models.JSONField(default=dict, help_text="Of the latest run, which may have failed.")
    made_with = models.JSONField(default=dict, help_text="The settings that gave its file.")
    made_at = models.DateTimeField(null=True, help_text="When the run that gave its file began.")
    job = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+")
    runs = models.PositiveIntegerField(default=0, help_text="How many files it has given.")
    review = models.JSONField(null=True, help_text="Each comment, with its proposed changes.")
    report = models.JSONField(
        null=True, help_text="It describes the original data, so do not share it."
    )
    ready = models.BooleanField(default=False)
    rows = models.JSONField(null=True, help_text="The released file, with any header.")
    attachment = models.OneToOneField(Attachment, models.SET_NULL, null=True, related_name="+")
    attachment_is_older = models.BooleanField(
        default=False, help_text="A public bundle still holds the file of an earlier run."
    )

    def __str__(self) -> str:
        subject = self.campaign or self.source or self.upload
        return str(subject) if self.upload_id else f"{self.get_kind_display()} of {subject}"

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.id])

    @property
    def methods(self) -> dict[str, str]:
        if self.kind == self.Kind.COMMENTS:
            return {"sanitise": "Change telling terms", "vectors": "Average term vectors in groups"}
        if self.kind == self.Kind.FOLKSONOMY:
            return {"mdav": "Microaggregation"}
        return {
            "mdav": "Microaggregation: each group gets its centroid",
            "recoding": "Recoding: rare records become their neighbours",
            "resampling": "Resampling: quick, but loses more",
            "private": "Differential privacy: only for very large k",
        }
