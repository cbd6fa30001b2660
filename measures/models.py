from typing import Any

from django.db import models
from django.urls import reverse

from measures import kinds
from measures.kinds.base import SourceKind
from projects.models import Job, Project, ProjectPart, PublicModel, SecretField, StorageKey, Upload
from relatum.measures.registry import MEASURE_KINDS, MeasureKind, measure_kind


class Source(ProjectPart):
    """What measures are computed from. Once imported, it never changes."""

    kind = models.CharField(max_length=20, choices=kinds.choices)
    name = models.CharField(max_length=60)
    upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="+")
    names_upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="+")
    resource_uploads = models.ManyToManyField(Upload, related_name="+")
    parts = models.ManyToManyField("self", symmetrical=False, related_name="wholes")
    blended: "models.ManyToManyField[RegisteredMeasure, Any]" = models.ManyToManyField(
        "RegisteredMeasure", related_name="blends", help_text="The measures in a blend."
    )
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
    def model_labelled(self) -> bool:
        """Whether its scores are a language model's judgments."""
        return self.kind == kinds.JUDGE.provides

    @property
    def changed_options(self) -> str:
        changed = [
            f"{option.name}={str(value).lower()}"
            for option in self.definition.options
            if (value := self.options.get(option.name, option.default)) != option.default
        ]
        return ", ".join([f"ic={self.counts}", *changed] if self.counts else changed)


class OfferedModel(PublicModel):
    """A pretrained model that any editor may have this site download and run."""

    name = models.CharField(
        max_length=200,
        help_text="On the Hugging Face hub, such as Xenova/all-MiniLM-L6-v2, or a folder that "
        "every worker can read. Nothing is downloaded until an editor picks it.",
    )
    note = models.CharField(
        max_length=200, blank=True, help_text="For editors, such as “English, 90 MB”."
    )
    prefix = models.CharField(
        max_length=200,
        blank=True,
        help_text="Put before each word, such as “query:” for E5. A space follows it.",
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class ModelServer(PublicModel):
    """A server with OpenAI's interface, whose listed models any editor may call."""

    name = models.CharField(max_length=40, unique=True, help_text="What editors see.")
    address = models.CharField(
        max_length=200, help_text="Such as https://api.openai.com/v1 or http://localhost:11434/v1."
    )
    key = SecretField(blank=True, editable=False, serialize=False)
    embedding_models = models.TextField(blank=True, max_length=2000, help_text="One per line.")
    chat_models = models.TextField(
        blank=True, max_length=2000, help_text="One per line. Editors can use these as judges."
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def models_for(self, kind: str) -> list[str]:
        """The models that it offers for a `kind` of source."""
        listed = self.chat_models if kind == kinds.JUDGE.key else self.embedding_models
        return list(dict.fromkeys(filter(None, map(str.strip, listed.splitlines()))))


class Reply(models.Model):
    """What a model server answered. It outlasts its source, so adding that again is free."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64, help_text="A hash of the question and a format version.")
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("project", "key", name="one_reply")]

    def __str__(self) -> str:
        return self.key
