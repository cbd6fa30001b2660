"""Ratings that were gathered elsewhere, as a closed campaign."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone

from annotate.actions.joining import new_rater
from annotate.actions.pair_sets import store_pairs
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
from annotate.queries.material import items_of
from projects.bulk import insert_objects, insert_rows, refresh_statistics
from projects.models import Project, User
from projects.staging import bring_in, staged
from projects.waiting import finish_jobs
from relatum.arrays import Ints
from relatum.errors import InputError, RelatumError, quoted
from relatum.files.input_file import InputFile
from relatum.files.table import TableFormat
from relatum.judgments.files import choices_in, read_choices
from relatum.judgments.kinds import UNNAMED, Judgments, Kind, PlannedUnit
from relatum.judgments.ratings.kind import RATING
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.read import RATINGS, read_ratings
from relatum.words import word_fault

MAX_RATINGS = 1_000_000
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
    given: dict[str, Any] = {"name": name, "simulated": simulated, "file_name": file.name}
    campaign = store_judgments(read, project=project, by=by, **given)
    finish_jobs(subject=campaign.id)
    campaign.refresh_from_db()
    return campaign, read


def store_judgments(
    read: ReadJudgments,
    *,
    project: Project,
    file_name: str,
    name: str = "",
    simulated: bool = False,
    by: User | None = None,
    commit: Callable[[Campaign], AbstractContextManager[object]] = lambda _: transaction.atomic(),
) -> Campaign:
    """Make the closed campaign. It appears inside the block of `commit`, and is then frozen."""
    kind, judgments = read.kind, read.judgments
    uses = np.bincount(kind.as_table(judgments)[1].ravel())
    with staged(project, rows=2 * len(judgments)) as stage:
        campaign = Campaign.objects.create(
            project=stage,
            name=(name or PurePath(file_name).stem)[:100],
            state=Campaign.State.CLOSED,
            imported=True,
            simulated=simulated or read.simulated,
            ratings_per_pair=min(int(uses.max()), 10_000),
            pairs_per_rater=round(len(judgments) / len(judgments.raters)),
            kind=kind.key,
            items=items_of(judgments.pairs),
            **read.scale,
        )
        _store(campaign, judgments)
        with commit(campaign):
            bring_in(stage, project)
            campaign.project = project
            Event.objects.create(campaign=campaign, by=by, action="imported", detail=file_name)
            settle(campaign)
    return campaign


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


def _store(campaign: Campaign, judgments: Judgments) -> None:
    units, batch_of = _store_units(campaign, judgments), _store_raters(campaign, judgments.raters)
    rows, now = campaign.judgment.rows, timezone.now()
    items = ((batch_of[who], int(units[at]), at) for at, (who, _, _) in enumerate(rows(judgments)))
    insert_rows(Item, ("batch", "unit", "position"), items, holds_slot=True)
    refresh_statistics(CampaignPair, Unit, UnitPair, Rater, Batch, Item)
    stored = Item.objects.filter(batch__campaign=campaign).order_by().values_list("pk", flat=True)
    ids = np.sort(np.fromiter(stored.iterator(), np.int64))  # They rise in the order of the rows.
    answers = zip(map(int, ids), (answer for _, _, answer in rows(judgments)), strict=True)
    insert_rows(Rating, ("item", "value"), answers, created_at=now, updated_at=now)
    refresh_statistics(Rating)


def _store_units(campaign: Campaign, judgments: Judgments) -> Ints:
    """Store the pairs and units, and return the id of each row's unit."""
    pairs = (CampaignPair(**pair_columns(pair)) for pair in judgments.pairs)
    store_pairs(CampaignPair, pairs, campaign=campaign.pk)
    who, judged = campaign.judgment.as_table(judgments)
    # A rater has a unit once, so choosing among the same pairs again takes a further one.
    same = np.unique(np.column_stack([who, judged]), axis=0, return_inverse=True)[1].ravel()
    order, times = np.argsort(same, kind="stable"), np.empty_like(same)
    times[order] = np.arange(len(same)) - np.searchsorted(same[order], same[order])
    keys, unit, counts = np.unique(
        np.column_stack([judged, times]), axis=0, return_inverse=True, return_counts=True
    )
    planned = [
        PlannedUnit(tuple(key[:-1]), target=n, taken=n)
        for key, n in zip(keys.tolist(), counts.tolist(), strict=True)
    ]
    ids = create_units(campaign, planned, list(campaign.pairs.values_list("pk", flat=True)))
    return np.array(ids, dtype=np.int64)[unit.ravel()]


def _store_raters(campaign: Campaign, names: Sequence[str]) -> dict[str, int]:
    """Return the id of each one's batch."""
    raters = [
        new_rater(campaign, participant=name, outcome=Rater.Outcome.COMPLETED) for name in names
    ]
    if list(names) == [UNNAMED]:
        raters[0].pseudonym = UNNAMED  # So that they are not taken for one person.
    insert_objects(Rater, raters)
    now = timezone.now()
    finished = {"state": Batch.State.FINISHED.value, "expires_at": now, "answered_at": now}
    insert_rows(Batch, ["rater"], ([one.pk] for one in raters), campaign=campaign.pk, **finished)
    refresh_statistics(Rater, Batch)
    return dict(campaign.batches.values_list("rater__participant", "pk"))
