"""Freezing a campaign's answers as benchmark versions. The caller holds the campaign's lock."""

import hashlib
import json
from dataclasses import asdict

from annotate.models import Campaign
from annotate.models.words import PairFields
from annotate.queries.agreement import counted_judgments
from annotate.queries.procedure import campaign_procedure
from evaluation.actions.scoring import create_missing_runs
from evaluation.models import HASH_VERSION, Benchmark, BenchmarkPair, FrozenRating
from projects.bulk import insert_rows
from relatum.judgments.kinds import Judgments, summarise
from relatum.judgments.ratings.ratings import Ratings

Row = tuple[int, str, float, int | None]
"""A pair, a pseudonym and a value; for a comparison, the pair that lost."""


def freeze(*, campaign: Campaign) -> Benchmark | None:
    """Freeze the counted answers as a new version, unless there are none or they are unchanged."""
    if campaign.pilot_of_id:
        return None
    return freeze_judgments(campaign, counted_judgments(campaign), list(campaign.pairs.all()))


def content_hash(judgments: Judgments, campaign: Campaign) -> str:
    """SHA-256 of the scale and of who gave which pair what, whatever their order."""
    pairs = judgments.pairs
    rows = sorted(
        [*pairs[pair], rater, *([value] if loser is None else pairs[loser])]
        for pair, rater, value, loser in _rows(judgments)
    )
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
    result = summarise(judgments)
    rated = {at: pair for at, pair in enumerate(result.pairs) if pair.mean is not None}
    benchmark = Benchmark.objects.create(
        project=campaign.project,
        campaign=campaign,
        name=campaign.name,
        version=latest.version + 1 if latest else 1,
        content_hash=digest,
        simulated=campaign.simulated,
        comparative=campaign.is_comparative,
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
        at: BenchmarkPair(benchmark=benchmark, **origins[at].copy_fields() | vars(pair))
        for at, pair in rated.items()
    }
    BenchmarkPair.objects.bulk_create(frozen.values())
    ids = {None: None} | {at: pair.pk for at, pair in frozen.items()}
    rows = ((ids[pair], rater, value, ids[loser]) for pair, rater, value, loser in _rows(judgments))
    insert_rows(FrozenRating, ("pair", "rater", "value", "loser"), rows)
    create_missing_runs(project=campaign.project)
    return benchmark


def _scale(campaign: Campaign) -> list[int]:
    return [0, 1] if campaign.is_comparative else [campaign.scale_min, campaign.scale_max]


def _rows(judgments: Judgments) -> list[Row]:
    names = [judgments.raters[rater] for rater in judgments.rater.tolist()]
    if isinstance(judgments, Ratings):
        columns = (judgments.pair.tolist(), names, judgments.value.tolist())
        return [(pair, name, value, None) for pair, name, value in zip(*columns, strict=True)]
    columns = (judgments.winner.tolist(), names, judgments.loser.tolist())
    return [(winner, name, 1.0, loser) for winner, name, loser in zip(*columns, strict=True)]
