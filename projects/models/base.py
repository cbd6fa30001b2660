from django.db import models
from django.utils import timezone

from projects.identifiers import ID_LENGTH, random_id


class PublicModel(models.Model):
    """A row that appears in URLs, under a random id that tells nothing about other rows."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH, default=random_id, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True
        ordering = ["-created_at"]


class StorageKey(models.CharField):
    """Names a file in storage. A backup takes the files that fields of this kind name."""


class SecretField(models.TextField):
    """Holds what `projects.encryption` has encrypted. A backup leaves it out."""
