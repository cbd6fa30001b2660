"""Freezing a campaign's answers as benchmark versions. The caller holds the campaign's lock."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from annotate.models import Campaign
from annotate.models.words import PairFields
from annotate.queries.agreement import counted_judgments
from annotate.queries.procedure import campaign_procedure
from evaluation.actions.scoring import create_missing_runs
from evaluation.models import HASH_VERSION, Benchmark, BenchmarkPair, FrozenRating
from projects.bulk import insert_rows
from relatum.judgments.kinds import Judgments
from relatum.terms import as_hashed


def freeze(*, campaign: Campaign) -> Benchmark | None:
    """Freeze the counted answers as a new version, unless there are none or they are unchanged."""
    if campaign.pilot_of_id:
        return None
    return freeze_judgments(campaign, counted_judgments(campaign), list(campaign.pairs.all()))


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


def freeze_judgments(
    campaign: Campaign, judgments: Judgments, origins: list[PairFields]
) -> Benchmark | None:
    """Make `judgments` the next version. `origins` are the rows of their pairs, in order."""
    digest = content_hash(judgments, campaign)
    latest = campaign.benchmarks.order_by("version").last()
    if len(judgments) == 0 or (latest and latest.content_hash == digest):
        return None
    result = campaign.judgment.summarise(judgments)
    rated = {at: pair for at, pair in enumerate(result.pairs) if pair.mean is not None}
    benchmark = Benchmark.objects.create(
        project=campaign.project,
        campaign=campaign,
        name=campaign.name,
        version=latest.version + 1 if latest else 1,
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
    frozen = {
        at: BenchmarkPair(benchmark=benchmark, **vars(pair) | origins[at].copy_fields())
        for at, pair in rated.items()
    }
    BenchmarkPair.objects.bulk_create(frozen.values())
    ids = {at: pair.pk for at, pair in frozen.items()}
    rows = (
        (ids[first], json.dumps([ids[at] for at in others]) if others else None, rater, value)
        for rater, (first, *others), value in campaign.judgment.rows(judgments)
    )
    insert_rows(FrozenRating, ("pair", "other_pairs", "rater", "value"), rows)
    create_missing_runs(project=campaign.project)
    return benchmark


def _scale(campaign: Campaign) -> list[int]:
    return [campaign.scale_min, campaign.scale_max] if campaign.judgment.has_scale else [0, 1]
