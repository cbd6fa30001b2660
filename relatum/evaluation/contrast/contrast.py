"""Two sets of judgments compared on the pairs that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.display import Displayed
from relatum.errors import Message, RelatumError, warned
from relatum.estimate import Estimate, estimates_as_json
from relatum.evaluation.contrast.matching import match_pairs, pair_key
from relatum.evaluation.contrast.noise import Noise, measure_noise
from relatum.evaluation.contrast.sides import Side, first_at, read_side, side_of
from relatum.evaluation.contrast.verdicts import Verdicts
from relatum.evaluation.evaluate import MIN_PAIRS_FOR_INTERVAL
from relatum.evaluation.given import ScoresLike, as_scores
from relatum.evaluation.resampling import resampled_spearmans
from relatum.evaluation.verdict import choose_measure
from relatum.files.input_file import TableLike
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.correlation import average_ranks, pearson, spearman
from relatum.judgments.kinds import Judgments
from relatum.terms import labelled, meanings_as_json
from relatum.words import WordPair, counted

SAME_ORDER = 0.98
"""Ranks of scores on other scales, or with other noise, fall this far short of 1 by themselves."""
ALIKE = 0.9
Outcome = Literal["different", "alike", "unclear", "untested"]
Scores = Mapping[str, Floats]
_HEADLINES = {
    "different": "The two differ by more than their noise.",
    "alike": "The two agree about as well as their noise allows.",
    "unclear": "No difference shows, but the noise could hide one.",
    "untested": "Whether the two differ by more than their noise cannot be tested.",
}


@dataclass(frozen=True)
class Compared:
    """One of the two sets."""

    name: str
    pairs: int
    """All that it has a score for, shared or not."""
    raters: int | None
    """Of the shared pairs. None if only its scores are known."""
    reliability: Estimate
    score_is: str
    simulated: bool

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"reliability": self.reliability.value}


@dataclass(frozen=True)
class SharedPair:
    """A pair's words, score and rank in the two sets. Rank 1 is the closest pair."""

    word1: str
    word2: str
    second_word1: str
    second_word2: str
    first_score: float
    second_score: float
    first_rank: float
    second_rank: float

    @property
    def gap(self) -> float:
        return abs(self.first_rank - self.second_rank)

    @property
    def first(self) -> WordPair:
        return WordPair(self.word1, self.word2)

    @property
    def second(self) -> WordPair:
        return WordPair(self.second_word1, self.second_word2)

    @property
    def label(self) -> str:
        """Its words, and those of the second set if they are others."""
        are_same = pair_key(self.first) == pair_key(self.second)
        shown = [self.first] if are_same else [self.first, self.second]
        return " = ".join(" / ".join(map(labelled, pair)) for pair in shown)


@dataclass(frozen=True, repr=False)
class Contrast(Displayed):
    """What `compare_judgments` found. `sentence` says it in words.

    Examples:
        >>> result = relatum.compare_judgments("ratings.csv", relatum.read_benchmark("pairs.csv"))
        >>> result.pairs_shared, result.outcome
        (12, 'untested')
    """

    first: Compared
    second: Compared
    match: str
    pairs_shared: int
    spearman: Estimate
    pearson: Estimate
    ceiling: Estimate
    """The Spearman to expect if only noise set them apart: the root of the two reliabilities."""
    corrected: Estimate
    """The Spearman to expect if neither had any noise."""
    pairs: list[SharedPair]
    """Those whose ranks differ most come first."""
    notes: tuple[str, ...] = ()
    verdicts: Verdicts | None = None
    """None without measures."""

    @property
    def outcome(self) -> Outcome:
        """`different`; `alike`; `unclear` if noise could hide a difference; or `untested`."""
        if self.corrected.interval is None:
            return "untested"
        low, high = self.corrected.interval
        return "different" if high < SAME_ORDER else "alike" if low >= ALIKE else "unclear"

    @property
    def differs(self) -> bool | None:
        """Whether the two differ by more than their noise; None if that cannot be tested."""
        return None if self.outcome == "untested" else self.outcome == "different"

    @property
    def simulated(self) -> bool:
        return self.first.simulated or self.second.simulated

    @property
    def headline(self) -> Message:
        return Message(self.outcome, _HEADLINES[self.outcome])

    @property
    def detail(self) -> str:
        """The figures behind the headline."""
        if self.spearman.value is None:
            return self.spearman.reason or ""
        said = (
            f"{self.first.name} and {self.second.name} correlate at {self.spearman.value:z.2f} on "
            f"{counted(self.pairs_shared, 'shared pair')}"
        )
        if self.ceiling.value is not None:
            said += f", where noise alone would allow {self.ceiling.value:.2f}"
        return f"{said}. {self.corrected.reason or ''}".strip()

    @property
    def sentence(self) -> Message:
        """Whether the two differ by more than their noise, in plain words."""
        return Message(self.outcome, f"{self.headline} {self.detail}")

    @property
    def statistics(self) -> list[tuple[str, Estimate]]:
        """Those that are defined, each with its title."""
        titled = [
            ("Spearman", self.spearman),
            ("Ceiling", self.ceiling),
            ("Corrected for noise", self.corrected),
            ("Pearson", self.pearson),
            *((f"Reliability of {one.name}", one.reliability) for one in (self.first, self.second)),
        ]
        return [(title, one) for title, one in titled if one.value is not None]

    def most_different(self, count: int = 10) -> list[SharedPair]:
        """The pairs whose rank moves furthest."""
        return [pair for pair in self.pairs[:count] if pair.gap]

    def as_json(self) -> dict[str, object]:
        """Plain values, as `relatum contrast --json` prints them."""
        names = ("outcome", "differs", "sentence", "match", "pairs_shared", "simulated")
        shown = {name: getattr(self, name) for name in ("spearman", "corrected")}
        single = {name: getattr(self, name) for name in ("pearson", "ceiling")}
        return {
            **{name: getattr(self, name) for name in names},
            **estimates_as_json(shown),
            **{name: one.value for name, one in single.items()},
            "undefined": {name: e.reason for name, e in (shown | single).items() if e.reason},
            "first": self.first.as_json(),
            "second": self.second.as_json(),
            "notes": list(self.notes),
            "verdicts": self.verdicts and self.verdicts.as_json(),
            "pairs": [vars(x) | meanings_as_json((x.word1, x.word2)) for x in self.pairs],
        }


def compare_judgments(
    first: Judgments | Benchmark | TableLike,
    second: Judgments | Benchmark | TableLike,
    *,
    match: str = "words",
    names: tuple[str, str] = ("First", "Second"),
    measures: ScoresLike | None = None,
    second_measures: ScoresLike | None = None,
    seed: int = 0,
) -> Contrast:
    """Compare two sets of judgments, such as experts' and a crowd's, on the pairs they share.

    Only the order of the pairs is compared, so scales and kinds of judgment may differ. The test
    assumes that the two have different raters.

    Args:
        first: Ratings or choices, or a file, data frame or list of tuples that holds them. Or a
            `Benchmark`, whose scores alone give no ceiling and no test.
        second: Likewise.
        match: `words` matches pairs whatever their direction and letter case. `order` matches
            the first with the first and so on, as for two languages.
        names: What the result calls the two.
        measures: To see whether the verdict changes: the measures by name, or their scores in
            the order of the first set's pairs, or a data frame with a column for each.
        second_measures: The same for the second set, if its language needs other ones.
            Without them, `measures` serve for both, each on its own words if matched by order.
        seed: For the random samples. The same seed gives the same result.

    Returns:
        The correlation and its ceiling, whether the two differ by more than their noise, the
        pairs that differ most and, with measures, the two verdicts.

    Raises:
        RelatumError: If they share under three pairs, or are matched by order and differ in size.

    Examples:
        >>> crowd = relatum.read_ratings("ratings.csv")
        >>> upside_down = [(*pair, -mean) for pair, mean in zip(crowd.pairs, crowd.means)]
        >>> result = relatum.compare_judgments(crowd, relatum.read_benchmark(upside_down))
        >>> round(result.spearman.value, 2), result.pairs_shared
        (-1.0, 12)
    """
    if second_measures is not None and measures is None:
        raise RelatumError("`second_measures` goes with `measures`.", code="measures_missing")
    a, b = (
        side_of(given, name=name) or warned(read_side(cast(TableLike, given), name=name))
        for given, name in zip((first, second), names, strict=True)
    )
    shared = Shared.of(a, b, match)
    result = shared.contrast(seed=seed)
    if measures is None:
        return result
    if second_measures is None and match == "order":
        second_measures = measures
    ours = theirs = shared.on_shared(as_scores(measures, Benchmark(a.pairs, a.scores)), 0)
    if second_measures is not None:
        theirs = shared.on_shared(as_scores(second_measures, Benchmark(b.pairs, b.scores)), 1)
    return replace(result, verdicts=shared.verdicts([ours, theirs], seed=seed))


@dataclass(frozen=True)
class Shared:
    """Two sets, and the place of each one's pairs among those that they share."""

    whole: tuple[Side, Side]
    places: tuple[Ints, Ints]
    sides: tuple[Side, Side]
    """On the shared pairs alone, in one order."""
    match: str

    @classmethod
    def of(cls, first: Side, second: Side, match: str = "words") -> "Shared":
        a, b = match_pairs(first, second, match)
        return cls((first, second), (a, b), (first.at(a), second.at(b)), match)

    def contrast(self, *, seed: int = 0, why_untested: str = "") -> Contrast:
        (a, b), rng = self.sides, np.random.default_rng(seed)
        rho, r = _correlations(a, b, rng)
        if reason := why_untested or rho.reason:
            noise = Noise.unknown(reason)
        elif unnamed := [one.name for one in (a, b) if one.points and not one.points.has_names]:
            said = f"{unnamed[0]} does not say who gave which answer."
            noise = Noise.unknown(Message("unnamed_raters", said))
        elif a.points and b.points:
            noise = measure_noise(a.points, b.points, rng)
        else:
            said = f"{(b if a.points else a).name} has scores only, without each rater's answers."
            noise = Noise.unknown(Message("scores_only", said))
        first, second = (
            Compared(
                side.name,
                int(np.count_nonzero(~np.isnan(whole.scores))),
                side.points.raters if side.points and side.points.has_names else None,
                reliability,
                side.score_is,
                side.simulated,
            )
            for whole, side, reliability in zip(
                self.whole, self.sides, noise.reliabilities, strict=True
            )
        )
        size, pairs = len(a.pairs), _listed_pairs(a, b)
        notes = self._notes(noise, rho)
        return Contrast(
            first, second, self.match, size, rho, r, noise.ceiling, noise.corrected, pairs, notes
        )

    def on_shared(self, scores: Scores, side: int) -> Scores:
        """Of measures' scores for all the pairs of set 0 or 1, those for the shared pairs."""
        shared = first_at(self.places[side])
        return {name: values[shared] for name, values in scores.items()}

    def verdicts(
        self, scores: Sequence[Scores], *, seed: int = 0, looks: Sequence[int] = (1, 1)
    ) -> Verdicts:
        """`scores` has, for each set, the measures' scores for the shared pairs."""
        first, second = (
            choose_measure(given, Benchmark(side.pairs, side.scores), seed, look=look)
            for given, side, look in zip(scores, self.sides, looks, strict=True)
        )
        return Verdicts((self.sides[0].name, self.sides[1].name), first, second)

    def _notes(self, noise: Noise, rho: Estimate) -> tuple[str, ...]:
        size, notes = len(self.sides[0].pairs), list[str]()
        if self.match == "order":
            said = "Pairs were matched by their order. Check that the listed pairs belong together."
            notes.append(Message("matched_by_order", said))
        for side, places in zip(self.sides, self.places, strict=True):
            if repeats := int(np.count_nonzero(places >= 0)) - size:
                said = f"{side.name} repeats shared pairs ({repeats:,}). Each was pooled into one."
                notes.append(Message("pooled", said))
        if 0 < noise.pairs < size:
            said = (
                f"The ceiling and the test rest on the {noise.pairs:,} of {size:,} shared pairs "
                "that have two raters in each set. For the others, the ceiling is lower."
            )
            notes.append(Message("partly_tested", said))
        if rho.interval and noise.ceiling.value and rho.interval[0] > noise.ceiling.value + 0.01:
            said = "The two agree better than separate raters should. Do they share raters?"
            notes.append(Message("above_ceiling", said))
        return tuple(notes)


def _correlations(a: Side, b: Side, rng: np.random.Generator) -> tuple[Estimate, Estimate]:
    x, y = _tied(a.scores), _tied(b.scores)
    for side, scores in ((a, x), (b, y)):
        if scores.min() == scores.max():
            said = f"All the shared pairs have the same score in {side.name}."
            return (Estimate.undefined(Message("no_variation", said)),) * 2
    interval = None
    if len(x) >= MIN_PAIRS_FOR_INTERVAL:
        low, high = np.nanquantile(resampled_spearmans(x[None], y, rng), [0.025, 0.975])
        interval = float(low), float(high)
    return Estimate(spearman(x, y), interval=interval), Estimate(pearson(x, y))


def _listed_pairs(a: Side, b: Side) -> list[SharedPair]:
    """Ranked among themselves, so that no gap in the ranks tells of a pair that is not listed."""
    keep = np.ones(len(a.pairs), dtype=bool)
    for side in (a, b):
        keep &= True if side.listable is None else side.listable
    x, y = a.scores[keep], b.scores[keep]
    numbers = np.column_stack([x, y, average_ranks(-_tied(x)), average_ranks(-_tied(y))]).tolist()
    pairs = [
        SharedPair(*a.pairs[at], *b.pairs[at], *row)
        for at, row in zip(np.flatnonzero(keep), numbers, strict=True)
    ]
    return sorted(pairs, key=lambda pair: -pair.gap)


def _tied(scores: Floats) -> Floats:
    """Means that differ only by the order of their sums must tie."""
    return (scores / (np.abs(scores).max(initial=0) or 1)).round(12)
