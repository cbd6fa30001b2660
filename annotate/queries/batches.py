"""Composing a rater's batch, without storing it."""

import numpy as np
from django.db.models import F

from annotate.models import Campaign, Item, Unit
from annotate.study.shapes import words_of
from annotate.study.wording import fill
from relatum.pairs.batch import arrange, choose_work


def compose_batch(
    campaign: Campaign, rng: np.random.Generator, *, sample: bool = False
) -> list[Item]:
    """The next rater's items, or none if no unit is short. A `sample` ignores what is taken."""
    missing = F("target") if sample else F("aim") - F("taken")
    units = campaign.units.with_aim().annotate(missing=missing).filter(target__gt=0)
    units = units.exclude(retired=Unit.Retired.BY_RESEARCHER)
    if not campaign.pad_batches:
        units = units.filter(missing__gt=0)
    rows = np.array(list(units.values_list("pk", "missing", "round")), dtype=np.int64)
    ids, lacking, rounds = rows.reshape(-1, 3).T
    if not lacking.any():
        return []
    work = [
        Item(unit_id=int(ids[at]), role=Item.Role.LEASED, holds_slot=True)
        if lacking[at]
        else Item(unit_id=int(ids[at]), role=Item.Role.PADDING)
        for at in choose_work(lacking, rounds, campaign.pairs_per_rater, rng)
    ]
    items = [
        Item(unit_id=item.unit_id, role=Item.Role.REPEAT) if is_repeat else item
        for item, is_repeat in arrange(
            work, _checks(campaign, rng), repeats=campaign.repeats, rng=rng
        )
    ]
    for position, item in enumerate(items):
        item.position, item.flipped = position, bool(rng.integers(2))
        has_sides = campaign.is_comparative and item.role != Item.Role.ATTENTION
        item.swapped = has_sides and bool(rng.integers(2))
    return items


def as_shown(item: Item, campaign: Campaign) -> dict[str, object]:
    """All that a rater learns of an item. Work, padding, gold and repeats look alike."""
    if item.role == Item.Role.ATTENTION:
        answer = {"answer": (item.expected or {})["low"]}
        instruction = fill(campaign.wording["attention"], answer)
        return {"id": item.pk, "word1": "", "word2": "", "instruction": instruction}
    return {"id": item.pk} | {f"word{at}": word for at, word in enumerate(item.shown, 1)}


def _checks(campaign: Campaign, rng: np.random.Generator) -> list[Item]:
    gold = [campaign.gold[at] for at in rng.permutation(len(campaign.gold))]
    # Different answers, so that one key pressed throughout passes as few as possible.
    answers = np.resize(rng.permutation(campaign.scale), campaign.attention_checks).tolist()
    return [
        *(
            Item(role=Item.Role.GOLD, expected={"words": words_of(g), **accepted(g)})
            for g in gold[: campaign.gold_per_batch]
        ),
        *(
            Item(role=Item.Role.ATTENTION, expected={"words": [], "low": a, "high": a})
            for a in answers
        ),
    ]


def accepted(entry: dict) -> dict[str, int]:
    """The range of right answers to a gold or practice entry; in a comparison, the first pair."""
    return (
        {"low": 1, "high": 1} if "word3" in entry else {key: entry[key] for key in ("low", "high")}
    )
