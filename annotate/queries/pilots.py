"""What a vocabulary's pilots found."""

from collections.abc import Iterable

from annotate.models import Campaign, Rating, Unit
from annotate.models.words import PAIR_COLUMNS, stored_pair
from relatum.design.pilot import UnknownWord, unknown_words
from relatum.judgments import kinds


def unknown_to_raters(pilots: Iterable[Campaign]) -> list[UnknownWord]:
    single = kinds.keys_where(lambda kind: kind.size == 1)  # Or a skip may be for another pair.
    answers = Rating.objects.of_work().filter(
        item__batch__campaign__in=pilots, item__batch__campaign__kind__in=single
    )
    if not Unit.objects.filter(campaign__in=pilots, skips__gt=0).exists():
        return []
    columns = (f"item__unit__pairs__{name}" for name in PAIR_COLUMNS)
    rows = answers.values_list("value", *columns).iterator()
    return unknown_words((stored_pair(*pair), value is None) for value, *pair in rows)
