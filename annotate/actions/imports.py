"""Ratings that were gathered elsewhere, as a closed campaign."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import PurePath
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotate.actions.joining import new_rater
from annotate.actions.material import items_of
from annotate.actions.states import settle
from annotate.actions.units import create_units
from annotate.models import (
    Batch,
    Campaign,
    CampaignPair,
    Event,
    Item,
    Rater,
    Rating,
    Unit,
    UnitPair,
)
from annotate.models.words import MAX_PAIRS, pair_columns
from projects.bulk import insert_rows, refresh_statistics
from projects.models import Project, User
from relatum.errors import InputError, RelatumError, quoted
from relatum.files.input_file import InputFile
from relatum.files.table import TableFormat
from relatum.judgments.files import choices_in, read_choices
from relatum.judgments.kinds import UNNAMED, Judgment, Judgments, Kind, PlannedUnit
from relatum.judgments.ratings.kind import RATING
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.read import RATINGS, read_ratings
from relatum.words import word_fault

MAX_RATINGS = 200_000
MAX_SCALE = 1_000_000


@dataclass(frozen=True)
class ReadJudgments:
    kind: Kind
    judgments: Judgments
    scale: dict[str, Any]
    """The campaign's settings for it, if the kind has one."""
    simulated: bool
    reading: str
    notes: list[str]


def read_judgments(
    file: InputFile,
    *,
    table_format: TableFormat | None = None,
    scale_min: int | None = None,
    scale_max: int | None = None,
) -> ReadJudgments:
    """Read ratings or choices that a campaign can hold. An end of the scale may be left open."""
    table = RATINGS.open(file, table_format)
    if kind := choices_in(table):
        notes = list(table.notes)
        choices, reading = read_choices(table, kind, notes)
        read = ReadJudgments(kind, choices, {}, table.simulated, reading, notes)
    else:
        ratings, scale, notes = _read_on_scale(file, table_format, scale_min, scale_max)
        read = ReadJudgments(RATING, ratings, scale, table.simulated, ratings.reading, notes)
    _check(file, read.judgments)
    return read


def import_ratings(
    *,
    project: Project,
    file: InputFile,
    name: str = "",
    scale_min: int | None = None,
    scale_max: int | None = None,
    simulated: bool = False,
    table_format: TableFormat | None = None,
    by: User | None = None,
) -> tuple[Campaign, ReadJudgments]:
    """Return the campaign, which is frozen at once, and what was read."""
    read = read_judgments(file, table_format=table_format, scale_min=scale_min, scale_max=scale_max)
    kind, judgments = read.kind, read.judgments
    rows = list(kind.rows(judgments))
    uses = Counter(pair for _, pairs, _ in rows for pair in pairs)
    with transaction.atomic():
        campaign = Campaign.objects.create(
            project=project,
            name=(name or PurePath(file.name).stem)[:100],
            state=Campaign.State.CLOSED,
            imported=True,
            simulated=simulated or read.simulated,
            ratings_per_pair=min(max(uses.values()), 10_000),
            pairs_per_rater=round(len(rows) / len(judgments.raters)),
            kind=kind.key,
            items=items_of(judgments.pairs),
            **read.scale,
        )
        _store(campaign, judgments, rows)
        Event.objects.create(campaign=campaign, by=by, action="imported", detail=file.name)
        settle(campaign)
    campaign.refresh_from_db()
    return campaign, read


def _read_on_scale(
    file: InputFile, table_format: TableFormat | None, scale_min: int | None, scale_max: int | None
) -> tuple[Ratings, dict[str, Any], list[str]]:
    low = -MAX_SCALE if scale_min is None else scale_min
    high = MAX_SCALE if scale_max is None else scale_max
    if not -MAX_SCALE <= low < high <= MAX_SCALE:
        raise RelatumError(
            f"The scale must end above where it starts, within ±{MAX_SCALE:,}.", code="bad_scale"
        )
    ends = (-math.inf if scale_min is None else low, math.inf if scale_max is None else high)
    ratings = read_ratings(file, scale=ends, table_format=table_format)
    if (largest := abs(ratings.value).max()) > MAX_SCALE:
        cause = f"a rating of {largest:g} is off any scale, which lies within ±{MAX_SCALE:,}."
        raise InputError(file.name, cause, code="off_the_scale")
    notes = list(ratings.notes)
    if scale_min is None:
        low = min(math.floor(ratings.value.min()), high - 1)
    if scale_max is None:
        high = max(math.ceil(ratings.value.max()), low + 1)
    if scale_min is None or scale_max is None:
        notes.append(f"The scale was taken to run from {low} to {high}.")
    return ratings, {"scale_min": low, "scale_max": high}, notes


def _check(file: InputFile, ratings: Judgments) -> None:
    for what, number, most in (
        ("ratings", len(ratings), MAX_RATINGS),
        ("pairs", len(ratings.pairs), MAX_PAIRS),
    ):
        if number > most:
            cause = f"it holds {number:,} {what}, and a campaign takes {most:,}."
            raise InputError(
                file.name, f"{cause} `relatum agreement` reads any size.", code="too_many_rows"
            )
    for rater in ratings.raters:
        if fault := word_fault(rater):
            raise InputError(
                file.name, f"the rater's name {quoted(rater)} {fault}.", code="bad_name"
            )


def _store(campaign: Campaign, judgments: Judgments, rows: list[Judgment]) -> None:
    now = timezone.now()
    pairs = CampaignPair.objects.bulk_create(
        CampaignPair(campaign=campaign, **pair_columns(pair)) for pair in judgments.pairs
    )
    # A rater has a unit once, so choosing among the same pairs again takes a further one.
    times = defaultdict[tuple[str, tuple[int, ...]], Iterator[int]](count)
    keys = [(judged, next(times[who, judged])) for who, judged, _ in rows]
    counts = dict(sorted(Counter(keys).items()))
    planned = [PlannedUnit(judged, target=n, taken=n) for (judged, _), n in counts.items()]
    units = create_units(campaign, planned, [pair.pk for pair in pairs])
    unit_of = {key: unit.pk for key, unit in zip(counts, units, strict=True)}
    raters = [
        new_rater(campaign, participant=name, outcome=Rater.Outcome.COMPLETED)
        for name in judgments.raters
    ]
    if list(judgments.raters) == [UNNAMED]:
        raters[0].pseudonym = UNNAMED  # So that they are not taken for one person.
    Rater.objects.bulk_create(raters)
    batches = Batch.objects.bulk_create(
        Batch(campaign=campaign, rater=rater, state=Batch.State.FINISHED, expires_at=now)
        for rater in raters
    )
    batch_of = {name: batch.pk for name, batch in zip(judgments.raters, batches, strict=True)}
    items = ((batch_of[who], unit_of[keys[at]], at) for at, (who, _, _) in enumerate(rows))
    insert_rows(Item, ("batch", "unit", "position"), items, holds_slot=True)
    refresh_statistics(CampaignPair, Unit, UnitPair, Rater, Batch, Item)
    values = (answer for _, _, answer in rows)
    stored = Item.objects.filter(batch__campaign=campaign).order_by("position")
    answers = zip(list(stored.values_list("pk", flat=True)), values, strict=True)
    insert_rows(Rating, ("item", "value"), answers, created_at=now, updated_at=now)
    refresh_statistics(Rating)
