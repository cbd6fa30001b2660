"""Two benchmark versions compared, or two groups of one campaign's raters."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from django.db.models import Q, QuerySet

from annotate.models import Campaign
from annotate.models.words import PAIR_COLUMNS, stored_pair
from evaluation.models import Benchmark, BenchmarkPair, FrozenRating
from evaluation.queries.benchmarks import (
    SEED,
    current_benchmarks,
    frozen_judgments,
    leaderboard,
    refuse_if_retired,
    scored_pairs,
    short_name,
)
from evaluation.queries.verdicts import looks_at, stored_scores
from projects.errors import Refusal
from relatum.errors import Message, RelatumError
from relatum.evaluation.contrast.contrast import Contrast, Shared
from relatum.evaluation.contrast.groups import SMALLEST_GROUP, Group, form_groups, sides_of_groups
from relatum.evaluation.contrast.matching import pair_key
from relatum.evaluation.contrast.sides import Side
from relatum.evaluation.contrast.verdicts import Verdicts
from relatum.evaluation.verdict import Verdict
from relatum.words import counted, listed

Runs = tuple[tuple[str, str], ...]
"""An id and a measure's name for each."""


@dataclass(frozen=True, eq=False)
class Comparison:
    benchmarks: tuple[Benchmark, Benchmark]
    shared: Shared
    contrast: Contrast
    """Without the verdicts, which change with the project's measures."""

    def with_verdicts(self) -> Contrast:
        """From the stored runs of the measures that were scored on both."""
        ours, theirs = (list(leaderboard(benchmark)) for benchmark in self.benchmarks)
        names = (self.contrast.first.name, self.contrast.second.name)
        if waiting := len({run.measure_id for run in ours + theirs if run.job.is_active}):
            pending = Verdict([], {}, self.contrast.pairs_shared, None, waiting=waiting)
            return replace(self.contrast, verdicts=Verdicts(names, pending, pending))
        a, b = ({run.measure.name: run.id for run in runs if run.result} for runs in (ours, theirs))
        in_both = sorted(a.keys() & b.keys())
        runs = tuple(tuple((ids[name], name) for name in in_both) for ids in (a, b))
        notes = self.contrast.notes
        if unscored := sorted({run.measure.name for run in ours + theirs} - {*in_both}):
            said = f"The verdicts leave out what was not scored on both: {listed(unscored)}."
            notes += (Message("not_scored_on_both", said),)
        verdicts = _verdicts(self, runs) if ours or theirs else None
        return replace(self.contrast, verdicts=verdicts, notes=notes)


def others_than(benchmark: Benchmark) -> QuerySet[Benchmark]:
    """What it can be compared with, newest first."""
    others = Benchmark.objects.filter(project=benchmark.project_id, retired_at=None)
    return others.exclude(pk=benchmark.pk).order_by("-created_at")


def usual_other(benchmark: Benchmark) -> Benchmark | None:
    """The current one that shares most pairs with it. Among equals, the newest campaign's."""
    current = list(others_than(benchmark).filter(pk__in=current_benchmarks(benchmark.project)))
    rows = BenchmarkPair.objects.filter(benchmark__in=[benchmark, *current])
    keys = defaultdict[str, set[tuple[str, str]]](set)
    for id, *row in rows.values_list("benchmark", *PAIR_COLUMNS):
        keys[id].add(pair_key(stored_pair(*row)))

    def fit(other: Benchmark) -> tuple[int, bool]:
        return len(keys[other.id] & keys[benchmark.id]), other.campaign_id is not None

    return max(current, key=fit, default=None)


def compare_benchmarks(benchmark: Benchmark, *, other: str, match: str = "words") -> Comparison:
    """`other` is the id of another benchmark of the same project."""
    refuse_if_retired(benchmark)
    found = Benchmark.objects.filter(project=benchmark.project_id, pk=other).first()
    if found is None or found == benchmark:
        raise RelatumError("Choose another benchmark of this project.", code="unknown_benchmark")
    refuse_if_retired(found)
    for one in (benchmark, found) if match == "order" else ():
        _refuse_gaps(one)
    return _compare(benchmark, found, match)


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
        return _compare_groups(self.benchmark, self.groups, first - 1, second - 1)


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
    frozen = FrozenRating.objects.filter(pair__benchmark=benchmark).values("rater")
    raters = campaign.raters.filter(pseudonym__in=frozen)
    raters = raters.exclude(Q(excluded=True) | Q(withdrawn_at__isnull=False))
    answers = {
        rater: given[question - 1] if given else ""
        for rater, given in raters.values_list("pseudonym", "background")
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


def _side(benchmark: Benchmark, name: str) -> Side:
    if not benchmark.campaign_id:
        return Side.of_scores(scored_pairs(benchmark), name=name)
    return Side.of_judgments(
        benchmark.judgment, frozen_judgments(benchmark), name=name, simulated=benchmark.simulated
    )


# Neither a benchmark's answers nor a finished run ever change. Callers refuse a retired one first.
@lru_cache(maxsize=4)
def _compare(first: Benchmark, second: Benchmark, match: str) -> Comparison:
    names, why = (short_name(first), short_name(second)), ""
    if first.campaign_id and first.campaign_id == second.campaign_id:
        names = (f"Version {first.version}", f"Version {second.version}")
        why = Message("same_raters", "Versions of one campaign share their raters.")
    elif names[0] == names[1]:
        names = (f"{names[0]} (first)", f"{names[1]} (second)")
    shared = Shared.of(_side(first, names[0]), _side(second, names[1]), match)
    return Comparison((first, second), shared, shared.contrast(seed=SEED, why_untested=why))


@lru_cache(maxsize=4)
def _compare_groups(
    benchmark: Benchmark, groups: tuple[Group, ...], first: int, second: int
) -> Comparison:
    sides = sides_of_groups(_side(benchmark, benchmark.name), groups)
    shared = Shared.of(sides[first], sides[second])
    return Comparison((benchmark, benchmark), shared, shared.contrast(seed=SEED))


@lru_cache(maxsize=4)
def _verdicts(comparison: Comparison, runs: tuple[Runs, ...]) -> Verdicts:
    shared = comparison.shared
    return shared.verdicts(
        [shared.on_shared(stored_scores(ones), side) for side, ones in enumerate(runs)],
        seed=SEED,
        looks=[len(looks_at(benchmark)) for benchmark in comparison.benchmarks],
    )
