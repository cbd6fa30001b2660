from django.db import models

from projects.models.projects import Project


class StoredResult(models.Model):
    """Something that was computed from a project's data, and can be again. Backups leave it out."""

    key = models.CharField(primary_key=True, max_length=64, help_text="A hash of what was asked.")
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=40, db_index=True)
    arguments = models.BinaryField()
    token = models.CharField(max_length=20, help_text="New for each row, even under an old key.")
    inputs = models.CharField(max_length=64, blank=True, help_text="A hash of what it came from.")
    as_of = models.DateTimeField(null=True, help_text="When the computation started.")
    seconds = models.FloatField(default=0)
    expires_at = models.DateTimeField(db_index=True)
    value = models.BinaryField(null=True)

    def __str__(self) -> str:
        return self.name
