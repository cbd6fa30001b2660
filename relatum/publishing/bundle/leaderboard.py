"""A bundle's leaderboard, and the baselines' scores from which it can be made again."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from relatum.arrays import Floats
from relatum.estimate import number_or_none
from relatum.evaluation.ranking import rank_by_spearman, rankable
from relatum.files.results import ResultTable
from relatum.files.write import Cell, write_table
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.correlation import spearman
from relatum.words import counted

Row = dict[str, Any]
COLUMNS = {
    "measure": "Its name.",
    "spearman_all": "Spearman on all pairs. One that it does not cover gets its middle rank.",
    "spearman_all_low": "The lower end of that figure's 95% interval.",
    "spearman_all_high": "The upper end.",
    "contender": "Whether it may be the best.",
    "max_loss": "The most that choosing it loses against the best, with 95% confidence.",
    "pairs_scored": "How many pairs it covers.",
    "own_spearman": "Spearman on those.",
    "pairs_shared": "How many pairs all the measures cover that have a figure here.",
    "spearman": "Spearman on those.",
    "spearman_low": "The lower end of that figure's 95% interval.",
    "spearman_high": "The upper end.",
    "groups": "Measures with a letter in common cannot be told apart on the shared pairs.",
}
RESAMPLED = {
    "contender",
    "max_loss",
    "groups",
    *(c for c in COLUMNS if c.endswith(("low", "high"))),
}
"""The columns that depend on the bootstrap's samples."""


def baseline_columns(names: Sequence[str]) -> list[str]:
    """Each measure's own name, unless that could pass for another column or for a formula."""

    def is_plain(name: str) -> bool:
        return name[:1].isalnum() and not name.startswith(
            ("word1", "word2", "simulated", "measure")
        )

    return [name if is_plain(name) else f"measure {name}" for name in names]


def baselines_file(benchmark: Benchmark, scores: Mapping[str, Floats]) -> bytes:
    """A row for each pair, with an empty cell where a measure does not cover it."""
    table = np.column_stack(list(scores.values()))
    rows = (
        (*pair, *map(number_or_none, values.tolist()))
        for pair, values in zip(benchmark.pairs, table, strict=True)
    )
    header = ["word1", "word2", *baseline_columns(list(scores))]
    return write_table(header, rows, file_format="csv", simulated=benchmark.simulated)


def leaderboard_rows(
    benchmark: Benchmark, scores: Mapping[str, Floats], verdict: Mapping[str, Any], *, seed: int
) -> list[Row]:
    """The `COLUMNS` for each measure that has `scores`, in the order of the `verdict`."""
    people = benchmark.scores
    chosen = {name: scores[name] for name in rankable(scores)}
    pairs_shared, standings = rank_by_spearman(chosen, people, seed=seed)
    order = [*(one["measure"] for one in verdict["standings"]), *scores]
    rows: dict[str, Row] = {name: dict.fromkeys(COLUMNS) | {"measure": name} for name in order}
    for name, values in scores.items():
        covered = ~np.isnan(values)
        own = spearman(values[covered], people[covered]) if covered.sum() > 2 else np.nan
        rows[name] |= {"pairs_scored": int(covered.sum()), "own_spearman": number_or_none(own)}
    for one in verdict["standings"]:
        rows[one["measure"]] |= _with_ends("spearman_all", one["spearman_all_ci"])
        rows[one["measure"]] |= {key: one[key] for key in ("spearman_all", "contender", "max_loss")}
    for name, (found, groups) in standings.items():
        rows[name] |= _with_ends("spearman", found.interval) | {
            "pairs_shared": pairs_shared,
            "spearman": found.value,
            "groups": " ".join(groups),
        }
    return list(rows.values())


def leaderboard_file(rows: Sequence[Row], *, simulated: bool) -> bytes:
    cells = ([row[column] for column in COLUMNS] for row in rows)
    return write_table(list(COLUMNS), cells, file_format="csv", simulated=simulated, free_text=True)


def leaderboard_table(rows: Sequence[Row], *, pairs: int, simulated: bool) -> ResultTable:
    """The leaderboard as a paper shows it."""
    shared = max(row["pairs_shared"] or 0 for row in rows)
    answers = {True: "yes", False: "no", None: None}
    cells: list[list[Cell]] = [
        [
            *(row[name] for name in ("measure", "spearman_all", "spearman", "pairs_scored")),
            answers[row["contender"]],
        ]
        for row in rows
    ]
    return ResultTable(
        "leaderboard",
        "Spearman's correlation with people's scores",
        ["Measure", "All pairs", "Shared pairs", "Covers", "May be best"],
        cells,
        f"On all {counted(pairs, 'pair')}, one that a measure does not cover gets its middle rank. "
        f"The shared pairs are the {shared:,} that all measures in that column cover.",
        simulated=simulated,
        intervals=[
            [_ends(row, "spearman_all"), _ends(row, "spearman"), None, None] for row in rows
        ],
    )


def _with_ends(name: str, interval: Sequence[float | None] | None) -> Row:
    low, high = interval or (None, None)
    return {f"{name}_low": low, f"{name}_high": high}


def _ends(row: Row, name: str) -> tuple[float, float] | None:
    return None if row[f"{name}_low"] is None else (row[f"{name}_low"], row[f"{name}_high"])
