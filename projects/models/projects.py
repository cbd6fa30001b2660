from typing import ClassVar

from django.core.files.storage import default_storage
from django.db import models
from django.urls import reverse

from projects.models.accounts import User
from projects.models.base import PublicModel, StorageKey
from relatum.files.input_file import InputFile


class Role(models.TextChoices):
    """Each role can do all that those before it can."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class LiveProjects(models.Manager["Project"]):
    def get_queryset(self) -> models.QuerySet["Project"]:
        return super().get_queryset().filter(delete_after=None)


class Project(PublicModel):
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True, max_length=2000)
    delete_after = models.DateTimeField(
        null=True,
        editable=False,
        db_index=True,
        help_text="If set, nobody sees it: it holds rows that are half written or half deleted.",
    )

    objects: ClassVar[LiveProjects] = LiveProjects()
    with_hidden: ClassVar[models.Manager["Project"]] = models.Manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.id])


class ProjectPart(PublicModel):
    """Something that exactly the members of one project can see."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="%(class)ss")

    deleted_with_it: ClassVar[tuple[str, ...]] = ()
    """The related names of other parts that its deletion takes along."""

    class Meta(PublicModel.Meta):
        abstract = True


class Membership(ProjectPart):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint("project", "user", name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"


class Invitation(ProjectPart):
    """A link that admits one person. It is deleted when used."""

    role = models.CharField(max_length=10, choices=Role, default=Role.EDITOR)
    secret_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    made_by = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="+", help_text="Release 0.1.0 kept no maker."
    )

    def __str__(self) -> str:
        return f"Invitation to {self.project} as {self.role}"


class Upload(ProjectPart):
    """A user's file. Its name is only ever shown; the storage key is ours."""

    name = models.CharField(max_length=255)
    key = StorageKey(max_length=255)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    expires_at = models.DateTimeField(
        null=True, db_index=True, help_text="For one that is kept only while it is previewed."
    )

    def __str__(self) -> str:
        return self.name

    @property
    def input_file(self) -> InputFile:
        key = self.key
        return InputFile(self.name, lambda: default_storage.open(key))
