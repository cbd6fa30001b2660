"""Composing a rater's batch, without storing it."""

from typing import Any

import numpy as np
from django.db.models import F, IntegerField, Q
from django.db.models.functions import Coalesce

from annotate.material.wording import fill
from annotate.models import Batch, Campaign, Item, Unit
from relatum.arrays import Ints
from relatum.design.batches import BLOCK, arrange, choose_work, is_sparse
from relatum.judgments.kinds import orders
from relatum.judgments.material import Entry, as_entry, words_of
from relatum.terms import meanings_as_json

_FEWEST_CANDIDATES = 200


def compose_batch(
    campaign: Campaign, rng: np.random.Generator, *, sample: bool = False
) -> list[Item]:
    """The next rater's items, or none if no unit is short. A `sample` ignores what is taken."""
    size = campaign.pairs_per_rater
    missing = F("target") if sample else F("aim") - F("taken")
    units: Any = campaign.units.with_aim().annotate(missing=missing).filter(target__gt=0)
    units = units.filter(retired__in=("", Unit.Retired.BY_RULE))
    units = units.annotate(together=Coalesce("block", -F("pk"), output_field=IntegerField()))
    if not (campaign.pad_batches or sample):
        units = units.short()
    columns = ("pk", "missing", "round", "together", "taken", "skips")
    rows = _candidates(campaign, units, columns, size)
    ids, lacking, rounds, blocks, holders, skips = rows.T
    if not lacking.any():
        return []
    overlap = {}
    enough_to_tell = campaign.units.order_by()[: size * size // BLOCK + 1]
    if campaign.judgment.has_scale and is_sparse(enough_to_tell.count(), size):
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
    short = short.exclude(pk__in=list(filter(None, seen))).annotate(
        missing=F("target") - F("taken")
    )
    columns = ("pk", "missing", "round", "skips")
    ids, lacking, rounds, skips = _candidates(campaign, short, columns, owed).T
    items = [
        Item(unit_id=int(ids[at]), role=Item.Role.LEASED, holds_slot=True, replaces_skip=True)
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


def _candidates(campaign: Campaign, units: Any, columns: tuple[str, ...], size: int) -> Ints:
    """The rows that `choose_work` could take from `units`, found without reading all of them."""
    most = max(_FEWEST_CANDIDATES, 2 * size)
    rows = set(units.filter(skips__lt=2).neediest_first().values_list(*columns)[:most])
    # The first condition names the index, and the order keeps the other index out of it.
    skipped = campaign.units.filter(skips__gt=0, skips__gte=2, retired="")
    others = list(skipped.order_by(F("taken") - F("target")).values_list("pk", flat=True)[:most])
    if len(rows) == most:
        seen_once = campaign.units.lacking(max(campaign.ratings_per_pair - 1, 1))
        others += seen_once.filter(skips__lt=2).values_list("pk", flat=True)[: 4 * BLOCK]
    rows.update(units.filter(pk__in=others).order_by().values_list(*columns))
    return np.array(sorted(rows), dtype=np.int64).reshape(-1, len(columns))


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
