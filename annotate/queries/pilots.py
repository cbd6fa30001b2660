"""What a vocabulary's pilots found."""

from collections.abc import Iterable

from annotate.models import Campaign, Rating
from relatum.design.pilot import UnknownWord, unknown_words
from relatum.judgments import kinds
from relatum.words import WordPair


def unknown_to_raters(pilots: Iterable[Campaign]) -> list[UnknownWord]:
    single = kinds.keys_where(lambda kind: kind.size == 1)  # Or a skip may be for another pair.
    answers = Rating.objects.of_work().filter(
        item__batch__campaign__in=pilots, item__batch__campaign__kind__in=single
    )
    rows = answers.values_list("item__unit__pairs__word1", "item__unit__pairs__word2", "value")
    return unknown_words((WordPair(word1, word2), value is None) for word1, word2, value in rows)
