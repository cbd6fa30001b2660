"""Further pairs for a campaign that did not settle its question: how many, which, at what cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count as counting
from itertools import product, starmap

from django.db.models import Avg

from annotate.models import Campaign
from annotate.models.words import MAX_PAIRS, PAIR_COLUMNS, stored_pair
from annotate.queries.design import project_design
from annotate.queries.pilots import unknown_to_raters
from annotate.queries.progress import retired_pairs
from measures.models import RegisteredMeasure
from measures.queries import build_measure
from relatum.design.batches import batches_needed
from relatum.design.pairs import MIN_COVERAGE, ChosenPair, generate_pairs, pairs_within_reach
from relatum.design.planning import PURPOSES
from relatum.judgments.material import in_pairs, words_of
from relatum.words import WordPair


@dataclass(frozen=True)
class Price:
    pairs: int
    answers: int
    raters: int
    cost: Decimal | None
    in_words: str
    uses: int
    """How many pairs the average word is then in."""


def price_of(campaign: Campaign, pairs: int) -> Price:
    """What it takes to fill the campaign again, with so many more pairs."""
    short = campaign.units.short().values_list("target", "taken")
    missing = [target - taken for target, taken in short]
    kind, each = campaign.judgment, campaign.ratings_per_pair
    if campaign.stop_rule:  # The rule will end the new pairs about where it ended the others.
        each = math.ceil(campaign.units.aggregate(mean=Avg("taken", default=each))["mean"]) or each
    missing += kind.targets_to_add(pairs, each)
    raters, cost = batches_needed(missing, campaign.pairs_per_rater), None
    words = f"{sum(missing):,} {kind.terms.noun}s by {raters:,} rater{'s' * (raters != 1)}"
    if campaign.reward is not None:
        fee = project_design(campaign.project).fee_percent
        cost = round(campaign.reward * raters * (1 + fee / 100), 2)
        words += f", for {campaign.currency} {cost:,} {'with' if fee else 'without'} fees"
    present = list(starmap(stored_pair, campaign.pairs.values_list(*PAIR_COLUMNS)))
    uses = 2 * (len(present) + pairs) / len({word for pair in present for word in pair})
    return Price(pairs, sum(missing), raters, cost, words, round(uses))


def room_for_pairs(campaign: Campaign) -> int:
    """How many further pairs the campaign can hold, and its words can give."""
    words, present = _words_and_pairs(campaign)
    possible = pairs_within_reach(words, max_uses=len(words), present=present)
    return min(possible, MAX_PAIRS - campaign.pairs.count())


def draw_further_pairs(
    campaign: Campaign, measures: Sequence[RegisteredMeasure], *, count: int, seed: int
) -> list[ChosenPair]:
    """From the campaign's own words, so that the question stays the same.

    The measures that drew its pairs draw again. A word is used more than nine times only if that
    is the only way to get so many pairs.
    """
    words, present = _words_and_pairs(campaign)
    drew = set(campaign.pairs.values_list("chosen_by", flat=True))
    again = [measure for measure in measures if measure.name in drew]
    uses = next(
        uses
        for uses in counting(PURPOSES["choose"].max_uses)
        if uses >= len(words) or pairs_within_reach(words, max_uses=uses, present=present) >= count
    )
    return generate_pairs(
        words,
        {measure.name: build_measure(measure) for measure in again or measures},
        count=count,
        max_uses=uses,
        seed=seed,
        min_coverage=0 if again else MIN_COVERAGE,
        present=present,
    )


def _words_and_pairs(campaign: Campaign) -> tuple[list[str], list[WordPair]]:
    """The words that are still asked and known, and the pairs of them that work or checks take."""
    rows = {pk: stored_pair(*row) for pk, *row in campaign.pairs.values_list("pk", *PAIR_COLUMNS)}
    pairs, retired = list(rows.values()), retired_pairs(campaign)
    words = {word for pk, pair in rows.items() if pk not in retired for word in pair}
    words -= {found.word for found in unknown_to_raters([campaign])}
    senses: dict[str, list[str]] = {}
    for word in words:
        senses.setdefault(word.casefold(), []).append(word)
    for entry in (*campaign.shown_examples, *campaign.practice, *campaign.gold):
        for shown in in_pairs(words_of(entry)):
            pairs += starmap(WordPair, product(*(senses.get(x.casefold(), []) for x in shown)))
    taken = {pair.key for pair in pairs if words.issuperset(pair) and not pair.is_identical}
    return sorted(words), [WordPair(*key) for key in sorted(taken)]
