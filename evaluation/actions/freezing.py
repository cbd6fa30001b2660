"""Freezing a campaign's answers as benchmark versions.

A version is written first and given its number last, so that a large one needs no long lock.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotate.actions.states import has_ended, settle_unchanged
from annotate.actions.stopping import catch_up
from annotate.models import Campaign
from annotate.models.words import PAIR_FIELDS, PairFields
from annotate.queries.agreement import counted_judgments
from annotate.queries.procedure import campaign_procedure
from annotate.queries.stamps import campaign_stamp
from evaluation.actions.scoring import create_missing_runs
from evaluation.models import HASH_VERSION, Benchmark, BenchmarkPair
from evaluation.queries.frozen import packed
from projects import jobs
from projects.bulk import insert_rows
from projects.staging import bring_in, staged
from relatum.judgments.kinds import Judgments
from relatum.terms import as_hashed

_SCORES = ("n", "mean", "sd", "adjusted", "adjusted_se", "margin")


def freeze(*, campaign: Campaign) -> Benchmark | None:
    """Freeze the counted answers as a new version, unless there are none or they are unchanged.

    The caller holds the campaign's lock.
    """
    with new_version(campaign, *_counted(campaign)) as finish:
        return finish()


def settle_campaign(attempt: jobs.Attempt) -> None:
    """Freeze a large campaign. If it changes meanwhile, this starts over."""
    attempt.report(0, "Freezing the benchmark")
    while has_ended(campaign := Campaign.objects.get(pk=attempt.subject)):
        stamp = campaign_stamp(campaign)
        catch_up(campaign)
        with new_version(campaign, *_counted(campaign)) as finish, transaction.atomic():
            if settle_unchanged(campaign, stamp=stamp):
                with attempt.commit():
                    finish()
                return
    attempt.end()


def _counted(campaign: Campaign) -> tuple[Judgments, list[PairFields]]:
    if campaign.pilot_of_id:
        return campaign.judgment.collect([], []), []
    return counted_judgments(campaign), list(campaign.pairs.all())


def content_hash(judgments: Judgments, campaign: Campaign) -> str:
    """SHA-256 of the scale and of who gave which pair what, whatever their order."""
    pairs, rows = [[*map(as_hashed, pair)] for pair in judgments.pairs], list[list[Any]]()
    for rater, (first, *others), value in campaign.judgment.rows(judgments):
        # The order of a choice's pairs says what was chosen.
        answer = [word for at in others for word in pairs[at]] if others else [value]
        rows.append([*pairs[first], rater, *answer])
    rows.sort()
    content = [HASH_VERSION, _scale(campaign), campaign.simulated, rows]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


@contextmanager
def new_version(
    campaign: Campaign, judgments: Judgments, origins: list[PairFields]
) -> Iterator[Callable[[], Benchmark | None]]:
    """Write `judgments` as a version. `origins` are the rows of their pairs, in order.

    The block must call what this gives, under the campaign's lock. That makes it the next version
    and returns it, or returns None if there is nothing new.
    """
    digest = content_hash(judgments, campaign)
    if len(judgments) == 0 or _is_newest(campaign, digest):
        yield lambda: None
        return
    result, project = campaign.judgment.summarise(judgments), campaign.project
    rated = {at: pair for at, pair in enumerate(result.pairs) if pair.mean is not None}
    place = {at: new for new, at in enumerate(rated)}
    rows = (
        (rater, tuple(place[at] for at in pairs), value)
        for rater, pairs, value in campaign.judgment.rows(judgments)
    )
    answers = packed(rows, size=campaign.judgment.size)
    benchmark = Benchmark(
        name=campaign.name,
        version=0,
        content_hash=digest,
        simulated=campaign.simulated,
        kind=campaign.kind,
        procedure=asdict(campaign_procedure(campaign)),
        summary=result.as_json()
        | {
            "pairs": len(rated),
            "pairs_unrated": len(result.pairs) - len(rated),
            "words": len({word for at in rated for word in judgments.pairs[at]}),
            "fewest_ratings": min(pair.n for pair in rated.values()),
            "scale": _scale(campaign),
            "question": campaign.question,
        },
    )

    def finish() -> Benchmark | None:
        if _is_newest(campaign, digest):
            return None  # Another job made it meanwhile.
        bring_in(stage, project)
        benchmark.project, benchmark.campaign = project, campaign
        benchmark.version = (
            campaign.benchmarks.aggregate(last=Max("version", default=0))["last"] + 1
        )
        benchmark.created_at = timezone.now()
        benchmark.save(update_fields=["campaign", "version", "created_at"])
        create_missing_runs(project=project)
        return benchmark

    with staged(project, rows=None) as stage:
        benchmark.project, answers.benchmark = stage, benchmark
        benchmark.save(force_insert=True)
        scores = (
            (*origins[at].as_row(), *(getattr(pair, name) for name in _SCORES))
            for at, pair in rated.items()
        )
        insert_rows(BenchmarkPair, (*PAIR_FIELDS, *_SCORES), scores, benchmark=benchmark.pk)
        answers.save()
        yield finish
        if stage == project and benchmark.campaign is None:
            transaction.set_rollback(True)


def _is_newest(campaign: Campaign, digest: str) -> bool:
    latest = campaign.benchmarks.order_by("version").last()
    return latest is not None and latest.content_hash == digest


def _scale(campaign: Campaign) -> list[int]:
    return [campaign.scale_min, campaign.scale_max] if campaign.judgment.has_scale else [0, 1]
