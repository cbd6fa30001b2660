"""What a set of pairs is made of."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Max

from annotate.models import PairSet
from annotate.queries.material import items_of
from projects.results import Stored
from relatum.design.pairs import BANDS

_FEW_PAIRS = 10_000


@dataclass(frozen=True)
class Makeup:
    words: int
    most_uses: int
    bands: list[tuple[str, int]]
    choosers: list[tuple[str, int]]
    items: str
    """What a campaign on them would judge."""


def has_few_pairs(pair_set: PairSet, *_: object) -> bool:
    return pair_set.pairs.count() <= _FEW_PAIRS


def pair_set_stamp(pair_set: PairSet, *_: object) -> object:
    return pair_set.pairs.aggregate(Count("pk"), Max("pk"))


def _makeup(pair_set: PairSet) -> Makeup:
    pairs = list(pair_set.pairs.all())
    uses = Counter(word for pair in pairs for word in pair.words)
    bands = Counter(pair.band_name for pair in pairs)
    return Makeup(
        words=len(uses),
        most_uses=max(uses.values(), default=0),
        bands=[(name, bands[name]) for name in reversed(BANDS) if bands[name]],
        choosers=sorted(Counter(pair.chosen_by for pair in pairs if pair.chosen_by).items()),
        items=items_of(pair.words for pair in pairs),
    )


makeup_of = Stored[PairSet, Makeup](
    "pairs", "Counting the pairs", _makeup, has_few_pairs, pair_set_stamp
)
