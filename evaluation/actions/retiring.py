"""Retiring the benchmark versions that held a withdrawn rater's answers.

Set beside the reissued version, a retired one's means would give those answers away, and so would
what was worked out from them. All of that is deleted, so that no page or route can serve it.
"""

from django.db.models import Q
from django.utils import timezone

from annotate.models import Campaign
from evaluation.actions.analyses import repeat_analyses
from evaluation.actions.blending import delete_blends
from evaluation.actions.freezing import freeze_judgments
from evaluation.actions.publishing import require_owner_if_public
from evaluation.models import Benchmark, Bundle, Extension, FrozenRating, Publication
from evaluation.queries.benchmarks import frozen_judgments
from projects.locks import lock
from projects.models import User

_KEPT_IN_SUMMARY = ("pairs", "words", "ratings", "raters", "scale", "question")


def forget_rater(*, campaign: Campaign, pseudonym: str, by: User | None) -> None:
    """Retire the versions of `campaign` that hold ratings under `pseudonym`.

    The newest is reissued without them at once, since the campaign may not fill again. The caller
    holds the campaign's lock. If one is public, a member `by` who acts for them must be an owner.
    """
    rows = FrozenRating.objects.filter(pair__benchmark__campaign=campaign, rater=pseudonym)
    versions = campaign.benchmarks.order_by("version")
    holders = list(versions.filter(pk__in=rows.values("pair__benchmark")))
    if not holders:
        return
    lock(campaign.project)  # Or a measure that is being registered could add a run.
    for benchmark in holders if by else ():
        require_owner_if_public(benchmark, by, "This rater's answers are in a public benchmark")
    if holders[-1] == versions.last():
        _reissue(campaign, holders[-1], without=pseudonym)
    for benchmark in holders:
        _retire(benchmark)
    repeat_analyses(project=campaign.project, since=holders[0].created_at)


def _reissue(campaign: Campaign, latest: Benchmark, *, without: str) -> None:
    left_out = campaign.raters.filter(Q(excluded=True) | Q(pseudonym=without))
    judgments = frozen_judgments(latest, without=list(left_out.values_list("pseudonym", flat=True)))
    Benchmark.objects.filter(pk=latest.pk).update(
        retired_at=timezone.now()
    )  # It needs no new runs.
    if successor := freeze_judgments(campaign, judgments, list(latest.pairs.all())):
        Extension.objects.filter(benchmark=latest).update(benchmark=successor)


def _retire(benchmark: Benchmark) -> None:
    lock(benchmark)  # As publishing does.
    delete_blends(benchmark=benchmark)
    benchmark.runs.all().delete()
    benchmark.attachments.all().delete()
    FrozenRating.objects.filter(pair__benchmark=benchmark).delete()
    benchmark.pairs.all().delete()
    Bundle.objects.filter(benchmark=benchmark).delete()
    Publication.objects.filter(benchmark=benchmark).update(verdict=None, leaderboard=None)
    benchmark.summary = {
        name: value if name in _KEPT_IN_SUMMARY else None
        for name, value in benchmark.summary.items()
    }
    benchmark.retired_at = timezone.now()
    if benchmark.procedure:  # Its counts would tell whether that rater was flagged.
        benchmark.procedure.pop("automation", None)
    benchmark.save(update_fields=["summary", "procedure", "retired_at"])
