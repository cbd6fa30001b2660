"""The sweep's own records."""

from django.db import models


class Pulse(models.Model):
    """When a sweep last ran. There is one row."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Swept at {self.at}"


class DeletedFolder(models.Model):
    """Files that are deleted, such as a project's, until the last of them is gone from storage."""

    name = models.CharField(max_length=255, primary_key=True)

    def __str__(self) -> str:
        return self.name


class Erasure(models.Model):
    """Rows were deleted, and SQLite's write-ahead file may hold them until the sweep empties it."""

    def __str__(self) -> str:
        return f"Erasure {self.pk}"
