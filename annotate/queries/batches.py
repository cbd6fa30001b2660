"""Composing a rater's batch, without storing it."""

import numpy as np
from django.db.models import F, IntegerField, Q
from django.db.models.functions import Coalesce

from annotate.material.wording import fill
from annotate.models import Batch, Campaign, Item, Unit
from relatum.design.batches import arrange, choose_work, is_sparse
from relatum.judgments.kinds import orders
from relatum.judgments.material import Entry, as_entry, words_of
from relatum.terms import meanings_as_json


def compose_batch(
    campaign: Campaign, rng: np.random.Generator, *, sample: bool = False
) -> list[Item]:
    """The next rater's items, or none if no unit is short. A `sample` ignores what is taken."""
    missing = F("target") if sample else F("aim") - F("taken")
    units = campaign.units.with_aim().annotate(missing=missing).filter(target__gt=0)
    units = units.filter(retired__in=("", Unit.Retired.BY_RULE))
    units = units.annotate(together=Coalesce("block", -F("pk"), output_field=IntegerField()))
    if not campaign.pad_batches:
        units = units.filter(missing__gt=0)
    columns = ("pk", "missing", "round", "together", "taken", "skips")
    rows = np.array(list(units.values_list(*columns)), dtype=np.int64)
    ids, lacking, rounds, blocks, holders, skips = rows.reshape(-1, len(columns)).T
    if not lacking.any():
        return []
    size = campaign.pairs_per_rater
    overlap = {}
    if campaign.judgment.has_scale and is_sparse(campaign.units.count(), size):
        overlap = {"blocks": blocks, "holders": holders}
    work = [
        Item(unit_id=int(ids[at]), role=Item.Role.LEASED, holds_slot=True)
        if lacking[at]
        else Item(unit_id=int(ids[at]), role=Item.Role.PADDING)
        for at in choose_work(lacking, rounds, size, rng, skips=skips, **overlap)
    ]
    items = [
        Item(unit_id=item.unit_id, role=Item.Role.REPEAT) if is_repeat else item
        for item, is_repeat in arrange(
            work, _checks(campaign, rng), repeats=campaign.repeats, rng=rng
        )
    ]
    return _placed(campaign, items, rng)


def compose_replacements(campaign: Campaign, batch: Batch, rng: np.random.Generator) -> list[Item]:
    """Items that make up for a rater's skips: units that are short, without the skipped words."""
    had = list(batch.items.with_words().select_related("rating"))
    leased = [item for item in had if item.role == Item.Role.LEASED]
    skipped = [item for item in leased if hasattr(item, "rating") and item.rating.value is None]
    owed = min(len(skipped), -(-campaign.pairs_per_rater // 5))
    owed -= sum(item.replaces_skip for item in had)
    if owed <= 0:
        return []
    unknown, seen = {word for item in skipped for word in item.words}, {i.unit_id for i in had}
    avoided = campaign.pairs.filter(Q(word1__in=unknown) | Q(word2__in=unknown))
    short = campaign.units.short().exclude(pairs__in=avoided)
    units = [unit for unit in short if unit.pk not in seen]
    rows = np.array([(u.target - u.taken, u.round, u.skips) for u in units], dtype=np.int64)
    lacking, rounds, skips = rows.reshape(-1, 3).T
    items = [
        Item(unit=units[at], role=Item.Role.LEASED, holds_slot=True, replaces_skip=True)
        for at in choose_work(lacking, rounds, owed, rng, skips=skips)
    ]
    return _placed(campaign, items, rng, first=had[-1].position + 1)


def as_shown(item: Item, campaign: Campaign) -> dict[str, object]:
    """All that a rater learns of an item. Work, padding, gold and repeats look alike."""
    if item.role == Item.Role.ATTENTION:
        kind, answer = campaign.judgment, (item.expected or {})["low"]
        instruction = fill(campaign.wording[kind.attention_text], kind.parts(answer))
        return {"id": item.pk, "word1": "", "word2": "", "instruction": instruction}
    return {
        "id": item.pk,
        **as_entry(shown := item.shown),
        **meanings_as_json(shown, for_raters=True),
        **({"replaces_skip": True} if item.replaces_skip else {}),
    }


def _placed(
    campaign: Campaign, items: list[Item], rng: np.random.Generator, *, first: int = 0
) -> list[Item]:
    for position, item in enumerate(items, first):
        item.position, item.flipped = position, bool(rng.integers(2))
        if item.role != Item.Role.ATTENTION and (count := len(orders(campaign.judgment.size))) > 1:
            item.pair_order = int(rng.integers(count))
    return items


def _checks(campaign: Campaign, rng: np.random.Generator) -> list[Item]:
    gold = [campaign.gold[at] for at in rng.permutation(len(campaign.gold))]
    # Different answers, so that one key pressed throughout passes as few as possible.
    answers = np.resize(rng.permutation(campaign.answers), campaign.attention_checks).tolist()
    return [
        *(
            Item(role=Item.Role.GOLD, expected={"words": words_of(g), **accepted(campaign, g)})
            for g in gold[: campaign.gold_per_batch]
        ),
        *(
            Item(role=Item.Role.ATTENTION, expected={"words": [], "low": a, "high": a})
            for a in answers
        ),
    ]


def accepted(campaign: Campaign, entry: Entry) -> dict[str, int]:
    """The range of right answers to a gold or practice entry."""
    low, high = campaign.judgment.accepted(entry, campaign.scale)
    return {"low": low, "high": high}
