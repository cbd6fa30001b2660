from django.db import models
from django.urls import reverse

from projects.models import Job, ProjectPart, Upload
from relatum.registry import MeasureKind, Needs, measure_kind


class Source(ProjectPart):
    """What measures are computed from. Once imported, it never changes."""

    class Kind(models.TextChoices):
        FOLKSONOMY = "folksonomy"
        WORDNET = "wordnet", "WordNet"

    kind = models.CharField(max_length=20, choices=Kind)
    name = models.CharField(max_length=60)
    upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="+")
    names_upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="+")
    settings = models.JSONField(default=dict)
    job = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+")
    artefact = models.CharField(max_length=255, blank=True)
    checksum = models.CharField(max_length=64, blank=True)
    report = models.JSONField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        if self.kind == self.Kind.WORDNET:
            return reverse("measures", args=[self.project_id])
        return reverse("folksonomy", args=[self.id])

    @property
    def is_ready(self) -> bool:
        return bool(self.artefact)

    @property
    def provides(self) -> Needs:
        return "folksonomy" if self.kind == self.Kind.FOLKSONOMY else "taxonomy"


class RegisteredMeasure(ProjectPart):
    name = models.CharField(max_length=120)
    kind = models.CharField(max_length=40)
    source = models.ForeignKey(Source, models.RESTRICT, related_name="measures")
    options = models.JSONField(default=dict)

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("project", "name", name="one_measure_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def definition(self) -> MeasureKind:
        return measure_kind(self.kind)

    @property
    def changed_options(self) -> str:
        return ", ".join(
            f"{option.name}={str(value).lower()}"
            for option in self.definition.options
            if (value := self.options.get(option.name, option.default)) != option.default
        )
