"""What this app does when a signal is sent."""

from datetime import datetime

from django.dispatch import receiver

from annotate import models
from annotate.actions import designs, states
from annotate.actions.prolific import schedule
from projects import signals
from projects.models import Project
from projects.staging import CASCADING, LargeTables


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


@receiver(signals.project_emptying)
def large_tables(project: Project, **_: object) -> LargeTables:
    return {
        10: models.Rating.objects.filter(item__batch__campaign__project=project),
        11: models.Item.objects.filter(batch__campaign__project=project),
        12: models.UnitPair.objects.filter(unit__campaign__project=project),
        13: models.Unit.objects.filter(campaign__project=project),
        14: models.CampaignPair.objects.filter(campaign__project=project),
        15: models.Pair.objects.filter(pair_set__project=project),
        16: models.Word.objects.filter(vocabulary__project=project),
        17: models.Event.objects.filter(campaign__project=project),
        CASCADING: models.Rater.objects.filter(project=project),
    }
