from datetime import timedelta

from django.db import models
from django.utils import timezone

from projects.models.projects import ProjectPart

MAX_ATTEMPTS = 3
CANCELLED = "It was cancelled."
_PATIENCE = timedelta(seconds=15)


class Job(ProjectPart):
    """The truth about a piece of background work. The broker's message is only a nudge."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    ACTIVE = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=40)
    subject = models.CharField(
        max_length=64,
        blank=True,
        help_text="For work that the site starts by itself: the id of what it is about.",
    )
    is_long = models.BooleanField(default=False, help_text="If so, it has workers of its own.")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    attempts_left = models.PositiveIntegerField(default=MAX_ATTEMPTS)
    progress = models.FloatField(default=0)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    error_code = models.CharField(max_length=40, blank=True, help_text="The kind of that error.")
    queued_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True, db_index=True)

    class Meta(ProjectPart.Meta):
        constraints = [
            models.UniqueConstraint(
                "subject", "kind", condition=~models.Q(subject=""), name="one_job_for_a_subject"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} ({self.state})"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def is_cancelled(self) -> bool:
        return self.error == CANCELLED

    @property
    def lacks_worker(self) -> bool:
        """Whether it has waited a while during which no worker of its queue did anything."""
        since = timezone.now() - _PATIENCE
        if self.state != self.State.QUEUED or self.queued_at > since:
            return False
        return not Job.objects.filter(is_long=self.is_long, heartbeat_at__gte=since).exists()
