"""When the worker next talks to Prolific about a study. A study has one job at a time."""

from datetime import datetime, timedelta

from django.utils import timezone

from annotate.models import Campaign, ProlificStudy
from projects import jobs
from projects.locks import lock
from projects.sweep import isolated

SYNC_STUDY = "sync-prolific"
_AFTER_A_FAULT = timedelta(minutes=5)


def wake(campaign: Campaign) -> None:
    """Have the campaign's study, if it has one, seen to now. Call it inside a transaction."""
    if study := ProlificStudy.objects.select_for_update().filter(campaign=campaign).first():
        study.due_at = timezone.now()
        study.save(update_fields=["due_at"])
        _start(study)


def sweep_studies(*, now: datetime) -> None:
    due = ProlificStudy.objects.filter(due_at__lte=now, campaign__project__delete_after=None)
    for study in due.select_related("job"):
        if not (study.job and study.job.is_active):
            with isolated(f"the study of campaign {study.campaign_id}"):
                _start(lock(study))


def _start(study: ProlificStudy) -> None:
    if (earlier := study.job) and earlier.is_active:
        return  # The study stays due, so another job follows that one.
    study.job = jobs.enqueue(project=study.campaign.project, kind=SYNC_STUDY)
    study.due_at = timezone.now() + _AFTER_A_FAULT
    study.save(update_fields=["job", "due_at"])
    if earlier:
        earlier.delete()
