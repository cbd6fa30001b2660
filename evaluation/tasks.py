from django.dispatch import receiver

from annotate.models import Campaign
from annotate.signals import campaign_settled
from evaluation import actions
from measures.models import RegisteredMeasure
from measures.signals import measure_registered
from projects.jobs import job_handler
from projects.signals import sweep

job_handler(actions.SCORE_MEASURE)(actions.score_measure)


@receiver(campaign_settled)
def freeze(campaign: Campaign, **_: object) -> None:
    actions.freeze(campaign=campaign)


@receiver(measure_registered)
def score_new_measure(measure: RegisteredMeasure, **_: object) -> None:
    actions.create_missing_runs(project=measure.project)


@receiver(sweep)
def sweep_runs(**_: object) -> None:
    actions.sweep_runs()
