"""The files of a bundle. The same data set gives the same bytes."""

import hashlib
import re

from relatum.files.input_file import write_zip
from relatum.files.latex import as_latex, stand_ins
from relatum.files.write import write_table
from relatum.judgments.benchmarks.write import write_for_gensim
from relatum.judgments.files import write_judgments
from relatum.publishing.bundle import leaderboard, mteb
from relatum.publishing.bundle.card import data_card
from relatum.publishing.bundle.citation import citation
from relatum.publishing.bundle.croissant import croissant, typed_copy, typed_name
from relatum.publishing.bundle.dataset import SCORE_COLUMNS, Dataset, answers_file, further_columns
from relatum.publishing.bundle.manifest import (
    FORMAT_VERSION,
    MANIFEST,
    SUMS,
    as_json_file,
    manifest,
)
from relatum.publishing.bundle.methods import methods_paragraph

__all__ = ["FORMAT_VERSION", "write_bundle"]
Parts = dict[str, tuple[str, bytes]]
"""By name, what each file holds, and its bytes."""


def write_bundle(dataset: Dataset) -> bytes:
    """A zip of one folder."""
    credits, raw = dataset.credits, answers_file(dataset.kind)
    methods = methods_paragraph(
        dataset.benchmark, dataset.kind, dataset.summary, dataset.procedure, dataset.verdict
    )
    cite = citation(
        credits,
        year=dataset.frozen_on.year,
        version=dataset.version,
        content_hash=dataset.content_hash,
    )
    parts = _data(dataset) | _results(dataset) | _for_a_paper(dataset, methods, cite)
    tables = {
        name: columns | further_columns(parts[name][1])
        for name, columns in (
            ("scores.csv", dataset.score_columns),
            (raw, dataset.judgment_columns),
        )
    }
    for name, columns in tables.items():
        holds = f"`{name}` for Croissant, whose reader of CSV would alter some text."
        parts[typed_name(name)] = (holds, typed_copy(parts[name][1], columns))
    parts["mteb_task.py"] = ("A task for MTEB.", mteb.mteb_task(dataset, cite))
    parts[mteb.PAIRS_FILE] = ("The pairs that it reads.", mteb.mteb_pairs(dataset))
    # A release of background answers has the name of a best-worst campaign's own answers.
    parts |= {"released-" * (name in parts) + name: part for name, part in dataset.extras.items()}

    files = {name: content for name, (_, content) in parts.items()}
    contents = {name: holds for name, (holds, _) in parts.items()} | {
        "croissant.json": "Metadata for programs, in the Croissant format.",
        MANIFEST: "For `relatum verify`: what made the bundle, and each baseline's settings.",
        SUMS: f"For `sha256sum -c`. The bundle's format is version {FORMAT_VERSION}.",
    }
    files["croissant.json"] = croissant(dataset, files, tables, cite)
    files["README.md"] = data_card(dataset, contents, tables, methods, cite).encode()
    files = {MANIFEST: manifest(dataset, files), **files}
    sums = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    files[SUMS] = "".join(sums).encode()
    words = re.findall(r"[a-z0-9]+", credits.title.lower())[:8] or ["benchmark"]
    folder = "-".join([*words, f"v{dataset.version}", *["simulated"] * dataset.benchmark.simulated])
    return write_zip({f"{folder}/{name}": content for name, content in sorted(files.items())})


def _data(dataset: Dataset) -> Parts:
    simulated = dataset.benchmark.simulated

    def scores(file_format: str) -> bytes:
        return write_table(
            list(SCORE_COLUMNS), dataset.scores, file_format=file_format, simulated=simulated
        )

    return {
        "benchmark.tsv": (
            dataset.procedure.about_items("Two words and their score, as gensim reads them.")
            + " Their meanings are only in `scores.csv`." * dataset.shows_meanings,
            write_for_gensim(dataset.benchmark),
        ),
        "scores.csv": ("Each pair's score and statistics.", scores("csv")),
        "scores.xlsx": ("The same, for spreadsheets.", scores("xlsx")),
        answers_file(dataset.kind): (
            "Every answer that counted, under pseudonyms and without times.",
            write_judgments(
                dataset.kind, dataset.judgments, file_format="csv", simulated=simulated
            ),
        ),
    }


def _results(dataset: Dataset) -> Parts:
    if not (verdict := dataset.verdict):
        return {}
    parts = {
        "verdict.json": ("Which measure to use, with each one's figures.", as_json_file(verdict))
    }
    if not (scores := {one.name: one.scores for one in dataset.all_baselines}):
        return parts
    benchmark, simulated = dataset.benchmark, dataset.benchmark.simulated
    rows = leaderboard.leaderboard_rows(benchmark, scores, verdict, seed=verdict["seed"])
    table = leaderboard.leaderboard_table(rows, pairs=len(benchmark.pairs), simulated=simulated)
    return parts | {
        "baselines.csv": (
            "Each measure's score for each pair. It is empty where the measure has none.",
            leaderboard.baselines_file(benchmark, scores),
        ),
        "leaderboard.csv": (
            "How well each measure follows the scores.",
            leaderboard.leaderboard_file(rows, simulated=simulated),
        ),
        "leaderboard.tex": ("Its main columns, as a table for a paper.", table.render("tex")),
    }


def _for_a_paper(dataset: Dataset, methods: str, cite: str) -> Parts:
    unknown = "The ratings were gathered elsewhere, and their instructions are not recorded.\n"
    latex = as_latex(methods)
    return {
        "instructions.txt": (
            "What raters read.",
            (dataset.procedure.instructions or unknown).encode(),
        ),
        "methods.txt": ("The paragraph above, for a paper.", f"{methods}\n".encode()),
        "methods.tex": ("The same, for LaTeX.", "\n".join([*stand_ins(latex), latex, ""]).encode()),
        "CITATION.bib": ("The entry below.", cite.encode()),
    }
