"""A campaign's answers as arrays, without an object for each."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotate.models import Campaign, Item, Rating
from annotate.models.words import PAIR_COLUMNS, stored_pair
from annotate.queries.units import pairs_by_unit
from relatum.judgments.kinds import Judgment, Judgments

Answers = NDArray[np.void]
"""By batch, in the order shown. A skip has no `value`, and a check no `unit`: NaN and 0."""

_COLUMNS = np.dtype(
    [
        *(("batch", "i8"), ("position", "i4"), ("role", "i1"), ("unit", "i8"), ("order", "i2")),
        *(("value", "f8"), ("seconds", "f8"), ("at", "f8")),
    ]
)
_ROLES = {role: at for at, role in enumerate(Item.Role.values)}
ROWS_A_FETCH = 10_000


def read_answers(ratings: QuerySet[Rating], *, with_times: bool = False) -> Answers:
    """`with_times` fills `at`, when each answer arrived, which doubles the work."""
    fields = ["item__batch", "item__position", "item__role", "item__unit", "item__pair_order"]
    fields += ["value", "seconds", *["created_at"] * with_times]
    stored: Any = ratings.values_list(*fields).iterator(ROWS_A_FETCH)
    rows = (
        (batch, place, _ROLES[role], unit or 0, order, value, took, at[0].timestamp() if at else 0)
        for batch, place, role, unit, order, value, took, *at in stored
    )
    answers = np.fromiter(rows, _COLUMNS)
    return answers[np.lexsort((answers["position"], answers["batch"]))]


def is_timed(campaign: Campaign) -> bool:
    return not (campaign.imported or campaign.simulated)


def all_answers(campaign: Campaign) -> Answers:
    return read_answers(Rating.objects.of(campaign), with_times=is_timed(campaign))


def reported_seconds(answers: Answers) -> list[float]:
    """By the browser's clock, for those that have a time."""
    seconds: list[float] = answers["seconds"][~np.isnan(answers["seconds"])].tolist()
    return seconds


def rated_work(answers: Answers) -> Answers:
    """Without skips, checks and repeats."""
    is_work = np.isin(answers["role"], [_ROLES[role] for role in Item.WORK])
    return answers[is_work & ~np.isnan(answers["value"])]


def by_batch(answers: Answers) -> dict[int, Answers]:
    batches, starts = np.unique(answers["batch"], return_index=True)
    return dict(zip(batches.tolist(), np.split(answers, starts[1:]), strict=False))


def pseudonyms(campaign: Campaign) -> dict[int, str]:
    """By the id of the batch."""
    return dict(campaign.batches.values_list("pk", "rater__pseudonym"))


def as_judgments(
    campaign: Campaign, answers: Answers, names: Mapping[int, str], *, sort: bool = False
) -> Judgments:
    """`names` has each batch's rater. With `sort`, the order tells nothing of when people rated."""
    stored = list(campaign.pairs.values_list("pk", *PAIR_COLUMNS))
    kind = campaign.judgment
    judged = pairs_by_unit(campaign, numbered_as=[row[0] for row in stored])
    if sort:
        first = _ranks(answers["unit"], {unit: pairs[0] for unit, pairs in judged.items()})
        who, unit = _ranks(answers["batch"], names), _ranks(answers["unit"], judged)
        answers = answers[np.lexsort((answers["order"], unit, answers["value"], who, first))]

    def rows() -> Iterator[Judgment]:
        for at in range(0, len(answers), ROWS_A_FETCH):
            some = answers[at : at + ROWS_A_FETCH][["batch", "unit", "value", "order"]]
            for batch, unit, value, order in some.tolist():
                yield names[batch], judged[unit], kind.unshuffled(value, order)

    return kind.collect([stored_pair(*row[1:]) for row in stored], rows())


def _ranks(ids: NDArray[np.int64], keys: Mapping[int, Any]) -> NDArray[np.int64]:
    """For each id, the place of its key among the sorted keys. Equal keys share theirs."""
    distinct, inverse = np.unique(ids, return_inverse=True)
    place = {key: at for at, key in enumerate(sorted(set(keys.values())))}
    return np.array([place[keys[one]] for one in distinct.tolist()], dtype=np.int64)[inverse]
