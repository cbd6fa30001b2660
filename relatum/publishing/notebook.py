"""How each of the library's results shows itself in a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, fields
from functools import partial, singledispatch
from typing import Any

import numpy as np

from relatum.estimate import Estimate, number_or_none
from relatum.evaluation.contrast.contrast import Contrast
from relatum.evaluation.evaluate import Evaluation
from relatum.evaluation.ranking import Ranking
from relatum.evaluation.tag_prediction import TagPrediction
from relatum.evaluation.verdict import Verdict
from relatum.files.results import SIMULATED
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.best_worst import summary as best_worst
from relatum.judgments.best_worst.answers import BestWorst
from relatum.judgments.best_worst.kind import BEST_WORST
from relatum.judgments.comparisons import summary as comparisons
from relatum.judgments.files import describe_choices
from relatum.judgments.ratings.agreement import STATISTICS, Agreement
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.summary import PairSummary
from relatum.privacy.microdata import Microdata
from relatum.privacy.release import Release
from relatum.publishing.charts.agreement import deviation_chart
from relatum.publishing.charts.chart import Chart
from relatum.publishing.charts.contrast import PAIR_COLUMNS, contrast_chart
from relatum.publishing.charts.decision import verdict_chart
from relatum.publishing.charts.plots import intervals_chart, ranking_chart, scatter_chart
from relatum.publishing.view import View
from relatum.words import WordPair, counted

__all__ = ["Chart", "View", "view_of"]
_PAIR_COLUMNS = [field.name for field in fields(PairSummary)]


@singledispatch
def view_of(result: object) -> View:
    raise TypeError(f"{type(result).__name__} has no view.")


@view_of.register
def _evaluation(result: Evaluation) -> View:
    shown = {
        "Spearman": result.spearman,
        "Pearson": result.pearson,
        "Kendall": result.kendall,
        "Spearman, weighted": result.weighted_spearman,
        "Spearman on all pairs": result.spearman_all,
    }
    covered = (
        f"The measure covers {result.pairs_scored:,} of {counted(result.pairs_total, 'pair')}."
    )
    said, scores = result.spearman.reason or covered, list(map(number_or_none, result.scores))
    if (benchmark := result.benchmark) is None:
        return View([said], ["score"], lambda: zip(scores), _estimates(shown))
    people = benchmark.scores.tolist()
    return View(
        [said, result.meanings or "", SIMULATED * benchmark.simulated],
        ("word1", "word2", "human", "score"),
        lambda: ((*p, a, b) for p, a, b in zip(benchmark.pairs, people, scores, strict=True)),
        _estimates(shown),
        partial(
            scatter_chart,
            benchmark,
            result.scores,
            name="The measure's score",
            across="People's score",
            simulated=benchmark.simulated,
        ),
    )


@view_of.register
def _agreement(result: Agreement) -> View:
    said = (
        f"{counted(result.ratings, 'rating')} of {counted(len(result.pairs), 'pair')} by "
        f"{counted(result.raters, 'rater')}."
    )
    rated = [pair for pair in result.pairs if pair.n]
    means, deviations = np.array([(p.mean, p.sd) for p in rated], dtype=np.float64).reshape(-1, 2).T
    pairs = [WordPair(pair.word1, pair.word2) for pair in rated]
    benchmark = Benchmark(pairs, means, deviations=deviations, simulated=result.simulated)
    return View(
        [said, result.alpha_interval.reason or "", SIMULATED * result.simulated],
        _PAIR_COLUMNS,
        lambda: map(astuple, result.pairs),
        _estimates({STATISTICS[name][0]: one for name, one in result.statistics.items()}),
        partial(deviation_chart, benchmark) if rated else None,
    )


@view_of.register
def _comparisons(result: comparisons.ComparisonSummary) -> View:
    said = (
        f"{counted(result.ratings, 'comparison')} of {counted(len(result.pairs), 'pair')} by "
        f"{counted(result.raters, 'rater')}."
    )
    shown = {comparisons.STATISTICS[name][0]: one for name, one in result.statistics.items()}
    return View(
        [said],
        _PAIR_COLUMNS,
        lambda: map(astuple, result.pairs),
        _estimates(shown),
        partial(intervals_chart, shown, across="Correlation"),
    )


@view_of.register
def _best_worst_summary(result: best_worst.BestWorstSummary) -> View:
    raters = counted(result.raters, "rater") if result.raters else "unnamed raters"
    said = (
        f"{counted(result.ratings, 'answer')} of {counted(len(result.pairs), 'pair')} by {raters}."
    )
    shown = {best_worst.STATISTICS[name][0]: one for name, one in result.statistics.items()}
    return View(
        [said, result.split_half.reason or "", SIMULATED * result.simulated],
        ("word1", "word2", "n", "mean", "adjusted"),
        lambda: ((p.word1, p.word2, p.n, p.mean, p.adjusted) for p in result.pairs),
        _estimates(shown),
        partial(intervals_chart, shown, across="Correlation"),
    )


@view_of.register
def _best_worst(answers: BestWorst) -> View:
    def rows() -> Iterator[Sequence[Any]]:
        for rater, four, _ in BEST_WORST.rows(answers):
            yield (rater, *(word for at in four for word in answers.pairs[at]))

    said = answers.reading or f"{describe_choices(answers, 'answer')}."
    sentences = [said, *answers.notes, SIMULATED * answers.simulated]
    return View(sentences, ("rater", *BEST_WORST.columns), rows)


@view_of.register
def _verdict(result: Verdict) -> View:
    left_out = (f"{name} is not ranked. {why}" for name, why in result.left_out.items())
    rows = [
        (one.measure, *_with_ends(one.spearman_all), one.pairs_scored, one.contender, one.max_loss)
        for one in result.standings
    ]
    header = ("measure", "spearman_all", "low", "high", "pairs_scored", "contender", "max_loss")
    draw = partial(verdict_chart, result) if rows else None
    return View(
        [result.sentence, *result.notes, *left_out], header, lambda: rows, [header, *rows], draw
    )


@view_of.register
def _contrast(result: Contrast) -> View:
    most = "; ".join(pair.label for pair in result.most_different(5))
    sentences = [
        result.sentence,
        result.verdicts.sentence if result.verdicts else "",
        f"The pairs that differ most: {most}." * bool(most),
        *result.notes,
        SIMULATED * result.simulated,
    ]
    figures = [(title, one.value, one.interval) for title, one in result.statistics]
    return View(
        sentences,
        PAIR_COLUMNS,
        lambda: (tuple(vars(pair).values()) for pair in result.pairs),
        [("", "value", "95% interval"), *figures],
        partial(contrast_chart, result),
    )


@view_of.register
def _ranking(result: Ranking) -> View:
    said = f"Ranked on the {counted(result.pairs_shared, 'pair')} that all measures cover."
    tested = "Measures that share a letter cannot be told apart." * bool(result.differences)
    rows = [
        (s.measure, *_with_ends(s.shared.spearman), "".join(s.groups)) for s in result.standings
    ]
    header = ("measure", "spearman", "low", "high", "groups")
    draw = partial(ranking_chart, result) if any(row[1] is not None for row in rows) else None
    return View([said, tested], header, lambda: rows, [header, *rows], draw)


@view_of.register
def _prediction(result: TagPrediction) -> View:
    rows = [
        (one.measure, *_with_ends(one.recall_at_5), one.mrr.value, one.contender)
        for one in result.results
    ]
    header = ("measure", "recall_at_5", "low", "high", "mrr", "contender")
    recalls = {one.measure: one.recall_at_5 for one in result.results}
    draw = partial(intervals_chart, recalls, across=f"Recall at 5 on {result.posts_tested:,} posts")
    return View([result.sentence], header, lambda: rows, [header, *rows], draw)


@view_of.register
def _release(result: Release) -> View:
    figures = (
        f"{name.replace('_', ' ')} {value:.3g}"
        for name in ("smallest_group", "information_loss", "linkage_risk")
        if (value := getattr(result, name)) is not None
    )
    said = "; ".join([counted(len(result.rows), "record"), *figures]) + "."
    if result.header:
        return View([said, *result.warnings], result.header, lambda: result.rows)
    return View([said, *result.warnings], ["items"], lambda: ([list(row)] for row in result.rows))


@view_of.register
def _microdata(data: Microdata) -> View:
    said = data.reading or f"{counted(len(data.rows), 'record')}."
    return View([said, *data.notes], data.header, lambda: data.rows)


@view_of.register
def _benchmark(benchmark: Benchmark) -> View:
    said = benchmark.reading or f"{benchmark.name}: {counted(len(benchmark.pairs), 'pair')}."
    given = {"score": benchmark.scores, "sd": benchmark.deviations, "n": benchmark.counts}
    columns = {name: values for name, values in given.items() if values is not None}

    def rows() -> Iterator[Sequence[Any]]:
        for pair, *values in zip(benchmark.pairs, *columns.values(), strict=True):
            yield (*pair, *map(number_or_none, values))

    sentences = [said, *benchmark.notes, SIMULATED * benchmark.simulated]
    draw = None if benchmark.deviations is None else partial(deviation_chart, benchmark)
    return View(sentences, ("word1", "word2", *columns), rows, draw=draw)


@view_of.register
def _ratings(ratings: Ratings) -> View:
    def rows() -> Iterator[Sequence[Any]]:
        for rater, pair, value in zip(ratings.rater, ratings.pair, ratings.value, strict=True):
            yield (ratings.raters[rater], *ratings.pairs[pair], float(value))

    def draw() -> Chart:
        return deviation_chart(Benchmark.of_ratings(ratings))

    said = ratings.reading or f"{counted(len(ratings), 'rating')}."
    sentences = [said, *ratings.notes, SIMULATED * ratings.simulated]
    header = ("rater", "word1", "word2", "rating")
    return View(sentences, header, rows, draw=draw if len(ratings) else None)


def _with_ends(estimate: Estimate) -> tuple[float | None, ...]:
    return (estimate.value, *(estimate.interval or (None, None)))


def _estimates(named: Mapping[str, Estimate]) -> list[Sequence[Any]]:
    rows = ((name, one.value, one.interval) for name, one in named.items() if one.value is not None)
    return [("", "value", "95% interval"), *rows]
