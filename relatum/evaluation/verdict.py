"""The answer of a study: which measure to use, and how sure that is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from relatum.design.planning import PURPOSES
from relatum.display import Displayed
from relatum.errors import Message, RelatumError
from relatum.estimate import Estimate, Interval, estimates_as_json
from relatum.evaluation.best import Contest, compare_with_best, level_at
from relatum.evaluation.evaluate import MIN_PAIRS_FOR_INTERVAL, fill_gaps, spearman_on_all
from relatum.evaluation.given import ScoresLike, as_scores
from relatum.files.input_file import TableLike
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.benchmarks.read import as_benchmark
from relatum.measures.protocol import checked_scores
from relatum.words import listed

TOLERANCE = 0.05
Outcome = Literal["decided", "close", "undecided", "waiting", "none"]


@dataclass(frozen=True)
class Candidate:
    measure: str
    spearman_all: Estimate
    """Spearman on all pairs, where a pair that is not covered gets the measure's middle rank."""
    pairs_scored: int
    contender: bool
    max_loss: float | None
    """The upper 95% bound on what choosing it loses against the true best, in Spearman."""

    def as_json(self) -> dict[str, object]:
        return vars(self) | estimates_as_json({"spearman_all": self.spearman_all})


@dataclass(frozen=True, repr=False)
class Verdict(Displayed):
    """What `choose_measure` found. `sentence` says it in words.

    Examples:
        >>> benchmark = relatum.read_benchmark("pairs.csv")
        >>> scores = {"same": benchmark.scores, "opposite": -benchmark.scores}
        >>> relatum.choose_measure(scores, benchmark).contenders
        ['same']
    """

    standings: list[Candidate]
    """The ranked measures, best first."""
    left_out: Mapping[str, str]
    """Why each of the other measures could not be ranked."""
    pairs: int
    pairs_needed: int | None
    """About how many more pairs should settle it: 0 if it is settled, None with no verdict."""
    look: int = 1
    tolerance: float = TOLERANCE
    lead_interval: Interval | None = None
    """The 95% interval of the best measure's lead over the second."""
    cost: str = ""
    """What rating the further pairs would cost, in words."""
    running_costs: Mapping[str, str] = field(default_factory=dict)
    """What each measure needs in order to run, in words."""
    cautions: tuple[str, ...] = ()
    """Further notes, from a caller who knows more of the measures."""
    waiting: int = 0
    """How many measures are still being scored. Until they are, none is ranked."""

    @property
    def best(self) -> str | None:
        """The measure with the highest Spearman on all pairs; None if none could be ranked."""
        return self.standings[0].measure if self.standings else None

    @property
    def contenders(self) -> list[str]:
        """The measures that may be the true best, best first."""
        return [one.measure for one in self.standings if one.contender]

    @property
    def decided(self) -> bool:
        """Whether one contender is left."""
        return len(self.contenders) == 1

    @property
    def max_loss(self) -> float | None:
        """The upper 95% bound on what choosing `best` loses against the true best."""
        return self.standings[0].max_loss if self.standings else None

    @property
    def lead(self) -> float | None:
        """How far `best` is ahead of the second measure."""
        values = [one.spearman_all.value or 0 for one in self.standings[:2]]
        return values[0] - values[1] if len(values) == 2 else None

    @property
    def outcome(self) -> Outcome:
        """`decided`, `close` if any contender will do, or `undecided`; else `waiting` or `none`."""
        if not self.standings:
            return "waiting" if self.waiting else "none"
        return "decided" if self.decided else "undecided" if self.pairs_needed else "close"

    @property
    def beats_chance(self) -> bool:
        """Whether the interval of the best measure's Spearman lies above zero."""
        interval = self.standings[0].spearman_all.interval if self.standings else None
        return interval is not None and interval[0] > 0

    @property
    def is_safe(self) -> bool:
        """Whether `best` can be used now: it beats chance, and loses no more than the tolerance."""
        return self.beats_chance and (self.max_loss or 0) <= self.tolerance

    @property
    def sentence(self) -> str:
        """The verdict in plain words."""
        if not self.standings:
            if self.waiting:
                return "There is no verdict yet, since measures are still being scored."
            return "There is no verdict, since no measure can be ranked."
        caveat = "" if self.beats_chance else " But no measure is clearly better than chance."
        return self._statement() + caveat

    @property
    def notes(self) -> list[str]:
        """What else a reader should know before acting on it, most useful first."""
        if not self.standings:
            return []
        notes, interval = [], self.standings[0].spearman_all.interval
        if interval is None:
            notes.append(f"It takes {MIN_PAIRS_FOR_INTERVAL} pairs to test a measure.")
        elif interval[1] < 0:
            notes.append(
                Message(
                    "worse_than_chance",
                    "Every measure is worse than chance. A higher score must mean closer.",
                )
            )
        if self.outcome == "undecided" and self.beats_chance:
            start = "You can also stop here and" if self.is_safe else "If you must choose now,"
            loss = as_gap(self.max_loss or 0, up=True)
            notes.append(f"{start} use {self.best}: you lose at most {loss} in Spearman.")
        if self.look > 1:
            notes.append(
                "The study has grown since its first verdict, so the tests are stricter: their "
                f"chance of ruling out the best measure is {level_at(self.look):.2%}, not 5%. A "
                "measure that was ruled out before may be back."
            )
        return [*notes, *self.cautions]

    def as_json(self) -> dict[str, object]:
        """Plain values, as `relatum score --json` prints them."""
        names = (
            *("best", "contenders", "decided", "max_loss", "pairs_needed", "sentence"),
            *("outcome", "lead", "notes", "pairs", "look", "tolerance", "waiting"),
            *("beats_chance", "is_safe"),
        )
        return {name: getattr(self, name) for name in names} | {
            "lead_ci": list(self.lead_interval or (None, None)),
            "standings": [one.as_json() for one in self.standings],
            "left_out": dict(self.left_out),
        }

    def _statement(self) -> str:
        names = listed(self.contenders)
        if self.decided and self.lead is None:
            return f"Use {self.best}; it is the only measure that can be ranked."
        if self.decided:
            return f"Use {self.best}; it leads by {as_gap(self.lead or 0)} in Spearman."
        if self.pairs_needed:
            cost = f" ({self.cost})" if self.cost else ""
            more = f"about {self.pairs_needed:,} more pairs{cost}"
            return f"Undecided between {names}; {more} should decide it."
        most = max(one.max_loss or 0 for one in self.standings if one.contender)
        loss = f"at most {as_gap(most, up=True)} in Spearman" if most else "nothing"
        advice = f"Take the cheapest to run{self._running_costs()}."
        return f"{names} are so close that you lose {loss} with any of them. {advice}"

    def _running_costs(self) -> str:
        alike: dict[str, list[str]] = {}
        for name in self.contenders:
            if name in self.running_costs:
                alike.setdefault(self.running_costs[name], []).append(name)
        if len(alike) == 1 and self.contenders in alike.values():
            return f"; each needs {next(iter(alike))}"
        parts = [
            f"{listed(names)} need{'s' * (len(names) == 1)} {cost}" for cost, names in alike.items()
        ]
        return f": {'; '.join(parts)}" if parts else ""


def choose_measure(
    scores: ScoresLike,
    benchmark: Benchmark | TableLike,
    seed: int = 0,
    *,
    look: int = 1,
    tolerance: float = TOLERANCE,
) -> Verdict:
    """Say which measure follows people best on all pairs, and how sure that is.

    Args:
        scores: Each measure's scores by name, in the order of the benchmark's pairs, with NaN
            where it does not cover a pair.
            Or the measures themselves, or a data frame with a column for each.
        benchmark: The pairs, with people's scores. A data frame or a list of tuples will do.
        seed: For the bootstrap.
        look: 1 for a study's first verdict, 2 after it was extended once, and so on. Later looks
            are judged more strictly, so that looking again does not invent a winner.
        tolerance: A loss in Spearman that does not matter. If no contender can lose more, the
            verdict is that any of them will do.

    Returns:
        The best measure, those that may be as good, and a sentence that says so.

    Raises:
        RelatumError: If a measure does not have one score for each pair.

    Examples:
        >>> benchmark = relatum.read_benchmark("pairs.csv")
        >>> scores = {"same": benchmark.scores, "opposite": -benchmark.scores}
        >>> relatum.choose_measure(scores, benchmark).best
        'same'
    """
    benchmark = as_benchmark(benchmark)
    scores = as_scores(scores, benchmark)
    if look < 1 or not 0.001 <= tolerance <= 2:
        raise RelatumError(
            "The look counts from 1, and the tolerance lies from 0.001 to 2.",
            code="bad_look_or_tolerance",
        )
    size = len(benchmark.pairs)
    given = {name: checked_scores(scores[name], size) for name in sorted(scores)}
    found = {name: spearman_on_all(values, benchmark) for name, values in given.items()}
    left_out = {name: one.reason for name, one in found.items() if one.reason}
    names = sorted(
        (name for name in given if name not in left_out),
        key=lambda name: -round(found[name].value or 0, 12),
    )
    covered = [int(np.count_nonzero(~np.isnan(given[name]))) for name in names]
    verdict = Verdict([], left_out, size, None, look, tolerance)
    if not names:
        return verdict
    if size < MIN_PAIRS_FOR_INTERVAL:
        untested = [
            Candidate(name, found[name], pairs, True, None)
            for name, pairs in zip(names, covered, strict=True)
        ]
        needed = PURPOSES["choose"].pairs - size if len(names) > 1 else 0
        return _with_ratings(replace(verdict, standings=untested, pairs_needed=needed), benchmark)

    filled = np.array([fill_gaps(given[name]) for name in names])
    contest = Contest.of(filled, benchmark.scores, seed=seed)
    contends, losses = compare_with_best(contest.values, contest.margins(level_at(look)))
    losses, resampled = losses.round(9), contest.values + contest.deviations
    standings = [
        Candidate(
            name,
            replace(found[name], interval=_interval(resampled[:, at])),
            covered[at],
            bool(contends[at]),
            float(losses[at]),
        )
        for at, name in enumerate(names)
    ]
    needed = 0
    if losses[contends].max() > tolerance:
        needed = contest.pairs_to_add(level=level_at(look + 1), tolerance=tolerance)
    lead = _interval(resampled[:, 0] - resampled[:, 1]) if len(names) > 1 else None
    verdict = replace(verdict, standings=standings, pairs_needed=needed, lead_interval=lead)
    return _with_ratings(verdict, benchmark)


def _with_ratings(verdict: Verdict, benchmark: Benchmark) -> Verdict:
    """The cost in ratings, if the benchmark says how many its pairs had."""
    each = np.nan if benchmark.counts is None else np.median(benchmark.counts)
    if not verdict.pairs_needed or not np.isfinite(each):
        return verdict
    return replace(verdict, cost=f"{round(verdict.pairs_needed * each):,} ratings")


def _interval(resampled: np.ndarray) -> Interval:
    low, high = np.quantile(resampled, [0.025, 0.975])
    return float(low), float(high)


def as_gap(value: float, *, up: bool = False) -> str:
    """Two decimals, or more for what would show as nothing. A bound is rounded up."""
    places = 2 if value >= 0.01 else 3 if value >= 0.001 else 4
    return f"{math.ceil(value * 10**places - 1e-9) / 10**places if up else value:.{places}f}"
