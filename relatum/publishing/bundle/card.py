"""A bundle's README, which is also a Hugging Face data card."""

import json
import re
from collections.abc import Mapping
from typing import Any

from relatum.publishing.bundle import leaderboard
from relatum.publishing.bundle.croissant import Columns
from relatum.publishing.bundle.dataset import Dataset

_FEATURES = {"Text": "string", "Float": "float64", "Integer": "int64", "Boolean": "bool"}
_SIZES = {1_000: "n<1K", 10_000: "1K<n<10K", 100_000: "10K<n<100K"}


def data_card(
    dataset: Dataset,
    contents: Mapping[str, str],
    tables: Mapping[str, Columns],
    methods: str,
    cite: str,
) -> str:
    """`contents` says what each file holds."""
    licence, hidden = (
        dataset.licence,
        sum(all(w[0] == "#" for w in p) for p in dataset.benchmark.pairs),
    )
    about, for_gensim = dataset.procedure.about_items, dataset.procedure.items == "words"
    setting = "with the meanings given" if dataset.shows_meanings else "out of context"
    sections = [
        _front_matter(dataset, tables),
        f"# {_plain(dataset.credits.title)}",
        _plain(dataset.description),
        f"Version {dataset.version}, frozen on {dataset.frozen_on.isoformat()}, by "
        f"{_plain('; '.join(dataset.credits.authors))}. "
        f"Its content hash is `{dataset.content_hash}`.",
        *(["## Verdict", _plain(_verdict(dataset.verdict))] if dataset.verdict else []),
        "## How it was made",
        _plain(methods),
        "## Files",
        _table(("File", "Holds"), contents),
        *(
            f"### {file}\n\n"
            + _table(("Column", "Meaning"), {c: m for c, (_, m) in columns.items()})
            for file, columns in tables.items()
        ),
        *["### leaderboard.csv\n\n" + _table(("Column", "Meaning"), leaderboard.COLUMNS)]
        * bool(dataset.all_baselines),
        "## Use",
        "```sh\nrelatum verify .           # checks the files, and repeats the results\n"
        "python mteb_task.py MODEL  # scores a model with MTEB\n```",
        *['```python\nvectors.evaluate_word_pairs("benchmark.tsv")  # gensim\n```'] * for_gensim,
        "Compare a measure with `score` by Spearman's correlation, and report how many pairs it "
        + about("covers. Read the words as text: ")
        + "some readers turn `007` into 7, and `null` into nothing."
        + f" gensim passes over pairs in which both words start with `#` ({hidden})."
        * bool(hidden and for_gensim),
        "## Limits",
        about("The scores are these raters' judgments of these words, ")
        + f"{setting}, and may not hold for other people or domains. "
        "A measure that drew some of the pairs may be favoured.",
        "## Licence and citation",
        f"[{licence.name}]({licence.url})" if licence.url else f"{licence.name}: ask the authors.",
        "\n".join(f"    {line}" for line in cite.splitlines()),
    ]
    return "\n\n".join(sections) + "\n"


def _verdict(verdict: Mapping[str, Any]) -> str:
    start = ["The raters were simulated, so this is not a real result."] * verdict["simulated"]
    return " ".join([*start, verdict["sentence"], *verdict["notes"]])


def _front_matter(dataset: Dataset, tables: Mapping[str, Columns]) -> str:
    """Its values are written as JSON, which YAML reads."""
    simulated, language = dataset.benchmark.simulated, dataset.procedure.language
    facts = {
        "pretty_name": dataset.credits.title,
        "license": dataset.credits.licence,
        "language": language and [language.split("-")[0].lower()],
        "task_categories": ["sentence-similarity"],
        "annotations_creators": simulated and ["machine-generated"],
        "tags": [dataset.procedure.about_items("word-similarity"), *["simulated"] * simulated],
        "size_categories": [
            next((x for n, x in _SIZES.items() if len(dataset.scores) < n), "100K<n<1M")
        ],
        "configs": [
            {
                "config_name": file.removesuffix(".csv"),
                "data_files": [{"split": "test", "path": file}],
                "default": file == next(iter(tables)),
                "keep_default_na": False,
                "na_values": [""],
                # Without these, a column of words such as `007` would be read as numbers.
                "features": [
                    {"name": c, "dtype": _FEATURES[kind]} for c, (kind, _) in columns.items()
                ],
            }
            for file, columns in tables.items()
        ],
    }
    lines = (
        f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in facts.items() if value
    )
    return "\n".join(["---", *(re.sub(r"[\x7f-\x9f\u2028\u2029]", " ", x) for x in lines), "---"])


def _table(header: tuple[str, str], rows: Mapping[str, str]) -> str:
    lines = (f"| `{name}` | {text} |" for name, text in rows.items())
    return "\n".join([f"| {' | '.join(header)} |", "|---|---|", *lines])


def _plain(text: str) -> str:
    """A user's text, with nothing in it taken for Markdown or HTML."""
    return re.sub(r"[\\`*_\[\]<>#|~&]|^[-+=]", lambda found: "\\" + found[0], text, flags=re.M)
