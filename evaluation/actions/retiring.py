"""Retiring the benchmark versions that held a withdrawn rater's answers.

Set beside the reissued version, a retired one's means would give those answers away, and so would
what was worked out from them. All of that is deleted, so that no page or route can serve it.
"""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotate.models import Campaign
from annotate.models.words import PairFields
from annotate.queries import stamps
from evaluation.actions.analyses import repeat_analyses
from evaluation.actions.blending import delete_blends
from evaluation.actions.freezing import new_version
from evaluation.actions.publishing import NOTHING_KEPT, require_owner_if_public
from evaluation.models import Benchmark, Bundle, Extension, FrozenAnswers, Publication
from evaluation.queries.benchmarks import is_small
from evaluation.queries.frozen import frozen_judgments, frozen_raters
from projects import jobs
from projects.bulk import delete_in_slices
from projects.erasing import erase_from_disk
from projects.locks import lock
from projects.models import User

REISSUE = "reissue-benchmark"
_KEPT_IN_SUMMARY = ("pairs", "words", "ratings", "raters", "scale", "question")


def forget_rater(*, campaign: Campaign, pseudonym: str, by: User | None) -> None:
    """Retire the versions of `campaign` that hold ratings under `pseudonym`.

    The newest is reissued without them, since the campaign may not fill again: at once or, if it
    is large, by a job. The caller holds the campaign's lock. If one is public, a member `by` who
    acts for them must be an owner.
    """
    versions = campaign.benchmarks.filter(retired_at=None).order_by("version")
    holders = [version for version in versions if pseudonym in frozen_raters(version)]
    if not holders:
        return
    lock(campaign.project)  # Or a measure that is being registered could add a run.
    for benchmark in holders if by else ():
        require_owner_if_public(benchmark, by, "This rater's answers are in a public benchmark")
    for benchmark in holders:
        _retire(benchmark)
    if all(map(is_small, holders)) and stamps.is_small(campaign):
        _reissue(campaign)
    else:
        jobs.ensure(project_id=campaign.project_id, kind=REISSUE, subject=campaign.id)
    repeat_analyses(project=campaign.project, since=holders[0].created_at)


def sweep_retired() -> None:
    """A retired version that still has its answers is waiting for `reissue`."""
    waiting = _unfinished().filter(project__delete_after=None)
    for project, campaign in waiting.values_list("project", "campaign"):
        jobs.ensure(project_id=project, kind=REISSUE, subject=campaign)


def reissue(attempt: jobs.Attempt) -> None:
    attempt.report(0, "Reissuing the benchmark")
    campaign, start = Campaign.objects.get(pk=attempt.subject), timezone.now()
    _reissue(campaign)
    with attempt.commit():
        repeat_analyses(project=campaign.project, since=start)
        erase_from_disk()


def _unfinished() -> QuerySet[Benchmark]:
    kept = FrozenAnswers.objects.filter(benchmark=OuterRef("pk"))
    return Benchmark.objects.filter(Exists(kept), retired_at__isnull=False)


def _reissue(campaign: Campaign) -> None:
    """Follow a newest version that is retired by another, and delete what the retired ones keep."""
    retired = _unfinished().filter(campaign=campaign).order_by("version")
    while benchmark := retired.first():
        if _is_followed_up(campaign, benchmark):
            delete_in_slices(benchmark.pairs.all())
            FrozenAnswers.objects.filter(benchmark=benchmark).delete()


def _is_followed_up(campaign: Campaign, benchmark: Benchmark) -> bool:
    """False if somebody else withdrew while its successor was being written."""
    later = campaign.benchmarks.filter(version__gt=benchmark.version)
    if later.exists():
        return True
    gone = campaign.raters.filter(withdrawn_at__isnull=False)
    withdrawn = gone.count()
    left_out = (gone | campaign.raters.filter(excluded=True)).values_list("pseudonym", flat=True)
    judgments = frozen_judgments(benchmark, without=list(left_out))
    origins: list[PairFields] = list(benchmark.pairs.all())
    with new_version(campaign, judgments, origins) as finish, transaction.atomic():
        lock(campaign)
        if gone.count() != withdrawn:
            return False
        if not later.exists() and (successor := finish()):
            Extension.objects.filter(benchmark=benchmark).update(benchmark=successor)
    return True


def _retire(benchmark: Benchmark) -> None:
    lock(benchmark)  # As publishing does.
    delete_blends(benchmark=benchmark)
    benchmark.runs.all().delete()
    benchmark.attachments.all().delete()
    Bundle.objects.filter(benchmark=benchmark).delete()
    Publication.objects.filter(benchmark=benchmark).update(**NOTHING_KEPT)
    benchmark.summary = {
        name: value if name in _KEPT_IN_SUMMARY else None
        for name, value in benchmark.summary.items()
    }
    benchmark.retired_at = timezone.now()
    if benchmark.procedure:  # Its counts would tell whether that rater was flagged.
        benchmark.procedure.pop("automation", None)
    benchmark.save(update_fields=["summary", "procedure", "retired_at"])
