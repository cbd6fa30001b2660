"""What this app does when a signal is sent."""

from datetime import datetime

from django.dispatch import receiver

from annotate.actions import designs, states
from annotate.actions.prolific import schedule
from projects import signals
from projects.models import Project


@receiver(signals.sweep)
def sweep_campaigns(now: datetime, **_: object) -> None:
    states.sweep_campaigns(now=now)


@receiver(signals.sweep)
def sweep_studies(now: datetime, **_: object) -> None:
    schedule.sweep_studies(now=now)


@receiver(signals.project_created)
def plan_project(project: Project, purpose: str | None, **_: object) -> None:
    if purpose:
        designs.choose_purpose(project=project, purpose=purpose)


@receiver(signals.project_ending)
def end_project(project: Project, **_: object) -> None:
    states.end_project(project=project)
