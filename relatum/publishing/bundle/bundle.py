"""The files of a bundle. The same data set gives the same bytes."""

import hashlib
import json
import re

from relatum.files.input_file import write_zip
from relatum.files.write import write_table
from relatum.judgments.benchmarks.write import write_for_gensim
from relatum.judgments.files import write_judgments
from relatum.publishing.bundle.card import citation, data_card
from relatum.publishing.bundle.croissant import croissant
from relatum.publishing.bundle.dataset import SCORE_COLUMNS, Dataset, meaning_columns
from relatum.publishing.bundle.methods import methods_paragraph

FORMAT_VERSION = 2


def write_bundle(dataset: Dataset) -> bytes:
    """A zip of one folder."""
    simulated, credits = dataset.benchmark.simulated, dataset.credits
    raw = f"{dataset.kind.terms.noun}s.csv"
    methods = methods_paragraph(
        dataset.benchmark, dataset.kind, dataset.summary, dataset.procedure, dataset.verdict
    )
    cite = citation(
        credits,
        year=dataset.frozen_on.year,
        version=dataset.version,
        content_hash=dataset.content_hash,
    )

    def scores(file_format: str) -> bytes:
        return write_table(
            list(SCORE_COLUMNS), dataset.scores, file_format=file_format, simulated=simulated
        )

    unknown = "The ratings were gathered elsewhere, and their instructions are not recorded.\n"
    parts = {
        "benchmark.tsv": (
            dataset.procedure.about_items("Two words and their score, as gensim reads them.")
            + " Their meanings are only in `scores.csv`." * dataset.shows_meanings,
            write_for_gensim(dataset.benchmark),
        ),
        "scores.csv": ("Each pair's score and statistics.", scores("csv")),
        "scores.xlsx": ("The same, for spreadsheets.", scores("xlsx")),
        raw: (
            "Every answer that counted, under pseudonyms and without times.",
            write_judgments(
                dataset.kind, dataset.judgments, file_format="csv", simulated=simulated
            ),
        ),
        **dataset.extras,
        "instructions.txt": (
            "What raters read.",
            (dataset.procedure.instructions or unknown).encode(),
        ),
        "methods.txt": ("The paragraph above, for a paper.", f"{methods}\n".encode()),
        "CITATION.bib": ("The entry below.", cite.encode()),
    }
    if dataset.verdict:
        verdict = json.dumps(dataset.verdict, indent=2, sort_keys=True, ensure_ascii=False)
        parts["verdict.json"] = (
            "Which measure to use, with each one's figures.",
            f"{verdict}\n".encode(),
        )
    files = {name: content for name, (_, content) in parts.items()}
    contents = {name: holds for name, (holds, _) in parts.items()} | {
        "croissant.json": "Metadata for programs, in the Croissant format.",
        "SHA256SUMS": f"For `sha256sum -c`. The bundle's format is version {FORMAT_VERSION}.",
    }
    tables = {
        name: columns | meaning_columns(files[name])
        for name, columns in (
            ("scores.csv", dataset.score_columns),
            (raw, dataset.judgment_columns),
        )
    }
    files["croissant.json"] = croissant(dataset, files, tables, cite)
    files["README.md"] = data_card(dataset, contents, tables, methods, cite).encode()
    sums = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in files.items())
    files["SHA256SUMS"] = "".join(sums).encode()
    words = re.findall(r"[a-z0-9]+", credits.title.lower())[:8] or ["benchmark"]
    folder = "-".join([*words, f"v{dataset.version}", *["simulated"] * simulated])
    return write_zip({f"{folder}/{name}": content for name, content in sorted(files.items())})
