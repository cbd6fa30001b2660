"""Two benchmark versions compared, or two groups of one campaign's raters."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Q, QuerySet

from annotate.models import Campaign
from annotate.models.words import PAIR_COLUMNS, stored_pair
from evaluation.models import Benchmark, BenchmarkPair
from evaluation.queries.benchmarks import (
    SEED,
    current_benchmarks,
    has_few_pairs,
    is_small,
    leaderboard,
    refuse_if_retired,
    scored_pairs,
    short_name,
)
from evaluation.queries.frozen import frozen_judgments, frozen_raters
from evaluation.queries.verdicts import Runs, is_quick, looks_at, stored_scores
from projects.errors import Refusal
from projects.results import Stored
from projects.stored_files import StoredChart
from relatum.errors import Message, RelatumError
from relatum.evaluation.contrast.contrast import Contrast, Shared
from relatum.evaluation.contrast.groups import SMALLEST_GROUP, Group, form_groups, sides_of_groups
from relatum.evaluation.contrast.matching import pair_key
from relatum.evaluation.contrast.sides import Side
from relatum.evaluation.contrast.verdicts import Verdicts
from relatum.evaluation.verdict import Verdict
from relatum.publishing.charts.contrast import contrast_chart
from relatum.words import counted, listed

_PAIRS_IN_BRIEF, _QUICK_PAIRS = 10, 600


@dataclass(frozen=True)
class Comparison:
    """What is to be compared. Its results are computed when they are asked for, and stored."""

    benchmark: Benchmark
    how: tuple[Any, ...]
    """One of `_SIDES`, and its arguments after the benchmark."""
    other: Benchmark | None = None

    @property
    def benchmarks(self) -> tuple[Benchmark, Benchmark]:
        return self.benchmark, self.other or self.benchmark

    def contrast(self, *, in_brief: bool = False) -> Contrast:
        """Without the verdicts, which change with the project's measures.

        `in_brief`, it has only the pairs that differ most.
        """
        return (_brief if in_brief else _contrast)(self.benchmark, *self.how)

    def with_verdicts(self, *, in_brief: bool = False) -> Contrast:
        """From the stored runs of the measures that were scored on both."""
        contrast = self.contrast(in_brief=in_brief)
        ours, theirs = (list(leaderboard(benchmark)) for benchmark in self.benchmarks)
        names = (contrast.first.name, contrast.second.name)
        if waiting := len({run.measure_id for run in ours + theirs if run.job.is_active}):
            pending = Verdict([], {}, contrast.pairs_shared, None, waiting=waiting)
            return replace(contrast, verdicts=Verdicts(names, pending, pending))
        a, b = ({run.measure.name: run.id for run in runs if run.result} for runs in (ours, theirs))
        in_both = sorted(a.keys() & b.keys())
        runs = tuple(tuple((ids[name], name) for name in in_both) for ids in (a, b))
        notes = contrast.notes
        if unscored := sorted({run.measure.name for run in ours + theirs} - {*in_both}):
            said = f"The verdicts leave out what was not scored on both: {listed(unscored)}."
            notes += (Message("not_scored_on_both", said),)
        verdicts = _verdicts(self.benchmark, runs, *self.how) if ours or theirs else None
        return replace(contrast, verdicts=verdicts, notes=notes)


def others_than(benchmark: Benchmark) -> QuerySet[Benchmark]:
    """What it can be compared with, newest first."""
    others = Benchmark.objects.filter(project=benchmark.project_id, retired_at=None)
    return others.exclude(pk=benchmark.pk).order_by("-created_at")


def usual_other(benchmark: Benchmark) -> Benchmark | None:
    """The current one that shares most pairs with it. Among equals, the newest campaign's."""
    current = list(others_than(benchmark).filter(pk__in=current_benchmarks(benchmark.project)))
    if len(current) < 2:
        return current[0] if current else None
    chosen = _usual_other(benchmark, *(other.id for other in current))
    return next(other for other in current if other.id == chosen)


def _most_shared(benchmark: Benchmark, *others: str) -> str:
    current = list(others_than(benchmark).filter(pk__in=others))
    rows = BenchmarkPair.objects.filter(benchmark__in=[benchmark, *current])
    keys = defaultdict[str, set[tuple[str, str]]](set)
    for id, *row in rows.values_list("benchmark", *PAIR_COLUMNS):
        keys[id].add(pair_key(stored_pair(*row)))

    def fit(other: Benchmark) -> tuple[int, bool]:
        return len(keys[other.id] & keys[benchmark.id]), other.campaign_id is not None

    return max(current, key=fit).id


def compare_benchmarks(benchmark: Benchmark, *, other: str, match: str = "words") -> Comparison:
    """`other` is the id of another benchmark of the same project."""
    refuse_if_retired(benchmark)
    found = Benchmark.objects.filter(project=benchmark.project_id, pk=other).first()
    if found is None or found == benchmark:
        raise RelatumError("Choose another benchmark of this project.", code="unknown_benchmark")
    refuse_if_retired(found)
    return Comparison(benchmark, ("benchmarks", found.id, match), found)


@dataclass(frozen=True)
class Split:
    """The raters of a campaign's newest version, by their answers to one question."""

    benchmark: Benchmark
    question: str
    groups: tuple[Group, ...]
    """Empty unless there are two or more."""

    def compare(self, *, first: int = 1, second: int = 2) -> Comparison:
        """Groups are chosen by number, so that no request can ask after a hidden answer."""
        if not self.groups:
            raise Refusal(
                "too_few_groups",
                f"These answers do not give two groups of {SMALLEST_GROUP} or more people.",
            )
        if first == second or not {first, second} <= set(range(1, len(self.groups) + 1)):
            cause = f"Choose two different groups, from 1 to {len(self.groups)}."
            raise RelatumError(cause, code="unknown_group")
        # A set has no fixed order, and so cannot be part of a stored result's key.
        groups = tuple((group.answer, *sorted(group.raters)) for group in self.groups)
        return Comparison(self.benchmark, ("groups", groups, first - 1, second - 1))


def split_campaign(campaign: Campaign, *, question: int = 1) -> Split:
    """`question` counts from 1. This is for editors and owners, as background answers are."""
    if not campaign.background:
        raise Refusal("no_background", "This campaign asks no background questions.")
    if not 1 <= question <= len(campaign.background):
        cause = f"This campaign has {counted(len(campaign.background), 'background question')}."
        raise RelatumError(cause, code="unknown_question")
    benchmark = campaign.benchmarks.order_by("version").last()
    if benchmark is None or benchmark.retired_at:
        cause = "This campaign has no benchmark yet. It gets one when it is full or closed."
        raise Refusal("not_frozen", cause)
    frozen = set(frozen_raters(benchmark))
    raters = campaign.raters.exclude(Q(excluded=True) | Q(withdrawn_at__isnull=False))
    answers = {
        rater: given[question - 1] if given else ""
        for rater, given in raters.values_list("pseudonym", "background")
        if rater in frozen
    }
    asked = campaign.background[question - 1]
    groups = form_groups(answers, free_text=not asked.get("options"))
    return Split(benchmark, asked["question"], tuple(groups) if len(groups) > 1 else ())


def _refuse_gaps(benchmark: Benchmark) -> None:
    """A version leaves out unrated pairs, which moves all later ones up."""
    if benchmark.campaign:
        frozen = [pair.words for pair in benchmark.pairs.all()]
        if frozen != [pair.words for pair in benchmark.campaign.pairs.all()[: len(frozen)]]:
            raise Refusal(
                "order_has_gaps",
                f"{benchmark} leaves out pairs that had no rating, so its order cannot be matched.",
            )


def _side(benchmark: Benchmark, name: str, *, without: Collection[str] = ()) -> Side:
    refuse_if_retired(benchmark)  # A job may start after that, and before the answers are deleted.
    if not benchmark.campaign_id:
        return Side.of_scores(scored_pairs(benchmark), name=name)
    judgments = frozen_judgments(benchmark, without=without)
    return Side.of_judgments(
        benchmark.judgment, judgments, name=name, simulated=benchmark.simulated
    )


def _two_benchmarks(first: Benchmark, other: str, match: str) -> tuple[Shared, str]:
    second = Benchmark.objects.get(pk=other)
    for one in (first, second) if match == "order" else ():
        _refuse_gaps(one)
    names, why = (short_name(first), short_name(second)), ""
    if first.campaign_id and first.campaign_id == second.campaign_id:
        names = (f"Version {first.version}", f"Version {second.version}")
        why = Message("same_raters", "Versions of one campaign share their raters.")
    elif names[0] == names[1]:
        names = (f"{names[0]} (first)", f"{names[1]} (second)")
    return Shared.of(_side(first, names[0]), _side(second, names[1]), match), why


def _two_groups(
    benchmark: Benchmark, listed: tuple[Any, ...], first: int, second: int
) -> tuple[Shared, str]:
    groups = [Group(answer, frozenset(raters)) for answer, *raters in listed]
    sides = sides_of_groups(_side(benchmark, benchmark.name), groups)
    return Shared.of(sides[first], sides[second]), ""


def _without_some(benchmark: Benchmark, flagged: tuple[str, ...]) -> tuple[Shared, str]:
    everyone = _side(benchmark, "all raters")
    rest = _side(benchmark, "those not flagged", without=flagged)
    return Shared.of(everyone, rest), Message("same_raters", "The two share their raters.")


# Each gives the shared pairs, and why the difference cannot be tested, if so.
_SIDES: dict[str, Callable[..., tuple[Shared, str]]] = {
    "benchmarks": _two_benchmarks,
    "groups": _two_groups,
    "flagged": _without_some,
}


def _both(benchmark: Benchmark, how: str, *options: Any) -> list[Benchmark]:
    return [benchmark, Benchmark.objects.get(pk=options[0]) if how == "benchmarks" else benchmark]


def _is_quick(benchmark: Benchmark, *how: Any) -> bool:
    return all(
        is_small(one) and one.summary["pairs"] <= _QUICK_PAIRS for one in _both(benchmark, *how)
    )


def _compare(benchmark: Benchmark, how: str, *options: Any) -> Contrast:
    shared, why = _SIDES[how](benchmark, *options)
    return shared.contrast(seed=SEED, why_untested=why)


def _shorten(benchmark: Benchmark, *how: Any) -> Contrast:
    whole = _contrast(benchmark, *how)
    return replace(whole, pairs=whole.pairs[:_PAIRS_IN_BRIEF])


def _judge(benchmark: Benchmark, runs: tuple[Runs, ...], how: str, *options: Any) -> Verdicts:
    shared, _ = _SIDES[how](benchmark, *options)
    return shared.verdicts(
        [shared.on_shared(stored_scores(ones), side) for side, ones in enumerate(runs)],
        seed=SEED,
        looks=[len(looks_at(one)) for one in _both(benchmark, how, *options)],
    )


# Neither a benchmark's answers nor a finished run ever change. Callers refuse a retired one first.
_TITLE = "Comparing the ratings"
_contrast = Stored[Benchmark, Contrast]("contrast", _TITLE, _compare, _is_quick)
_brief = Stored[Benchmark, Contrast]("brief contrast", _TITLE, _shorten, _is_quick)
_verdicts = Stored[Benchmark, Verdicts](
    "two verdicts",
    "Comparing the verdicts",
    _judge,
    lambda benchmark, runs, *how: is_quick(benchmark, runs[0]) and _is_quick(benchmark, *how),
)
_usual_other = Stored[Benchmark, str](
    "usual other",
    _TITLE,
    _most_shared,
    lambda one, *others: all(map(has_few_pairs, (one, *Benchmark.objects.filter(pk__in=others)))),
)
CONTRAST_CHART = StoredChart[Benchmark](
    "contrast chart",
    lambda benchmark, *how: contrast_chart(_contrast(benchmark, *how)),
    is_quick=_is_quick,
)
