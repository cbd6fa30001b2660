"""Which pairs each of a campaign's units holds."""

from collections import defaultdict
from collections.abc import Sequence

from annotate.models import Campaign, UnitPair


def pairs_by_unit(
    campaign: Campaign, *, numbered_as: Sequence[int] | None = None
) -> dict[int, tuple[int, ...]]:
    """By a unit's id, its pairs in order: their ids, or the places of those in `numbered_as`.

    A unit is left out if it has a pair that was added since `numbered_as` was read.
    """
    found = defaultdict(list)
    for unit, pair in UnitPair.objects.filter(unit__campaign=campaign).values_list("unit", "pair"):
        found[unit].append(pair)
    if numbered_as is None:
        return {unit: tuple(pairs) for unit, pairs in found.items()}
    place = {pk: at for at, pk in enumerate(numbered_as)}
    return {
        unit: tuple(place[pair] for pair in pairs)
        for unit, pairs in found.items()
        if place.keys() >= set(pairs)
    }
