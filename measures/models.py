from django.db import models
from django.urls import reverse

from measures import kinds
from measures.kinds.base import SourceKind
from projects.models import Job, ProjectPart, StorageKey, Upload
from relatum.measures.registry import MEASURE_KINDS, MeasureKind, measure_kind


class Source(ProjectPart):
    """What measures are computed from. Once imported, it never changes."""

    kind = models.CharField(max_length=20, choices=kinds.choices)
    name = models.CharField(max_length=60)
    upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="+")
    names_upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="+")
    resource_uploads = models.ManyToManyField(Upload, related_name="+")
    parts = models.ManyToManyField("self", symmetrical=False, related_name="wholes")
    settings = models.JSONField(default=dict)
    job = models.OneToOneField(Job, models.RESTRICT, null=True, related_name="+")
    artefact = StorageKey(max_length=255, blank=True)
    skipped = StorageKey(max_length=255, blank=True, help_text="The file of skipped rows.")
    checksum = models.CharField(max_length=64, blank=True, help_text="Empty until it is ready.")
    report = models.JSONField(null=True)

    deleted_with_it = ("measures",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(self.definition.route, args=[self.id])

    @property
    def definition(self) -> SourceKind:
        return kinds.SOURCE_KINDS[self.kind]

    @property
    def is_ready(self) -> bool:
        return bool(self.checksum)

    @property
    def suited(self) -> list[MeasureKind]:
        fitting = [k for k in MEASURE_KINDS.values() if k.needs == self.definition.provides]
        defined = (self.report or {}).get("definitions")
        return [kind for kind in fitting if defined or kind.name != "gloss-vector"]


class RegisteredMeasure(ProjectPart):
    name = models.CharField(max_length=120)
    kind = models.CharField(max_length=40)
    source = models.ForeignKey(Source, models.RESTRICT, related_name="measures")
    counts = models.ForeignKey(
        Source, models.RESTRICT, null=True, related_name="+", help_text="For information content."
    )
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
        changed = [
            f"{option.name}={str(value).lower()}"
            for option in self.definition.options
            if (value := self.options.get(option.name, option.default)) != option.default
        ]
        return ", ".join([f"ic={self.counts}", *changed] if self.counts else changed)
