"""All that goes into a bundle."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from relatum.arrays import Floats
from relatum.files.write import Cell
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.kinds import Judgments, Kind
from relatum.terms import SHOWN_TO_RATERS, meaning_of


@dataclass(frozen=True)
class Licence:
    name: str
    url: str | None


_COMMONS = "https://creativecommons.org"
LICENCES = {
    "other": Licence("All rights reserved", None),
    "cc-by-4.0": Licence("CC BY 4.0", f"{_COMMONS}/licenses/by/4.0/"),
    "cc-by-sa-4.0": Licence("CC BY-SA 4.0", f"{_COMMONS}/licenses/by-sa/4.0/"),
    "cc-by-nc-4.0": Licence("CC BY-NC 4.0", f"{_COMMONS}/licenses/by-nc/4.0/"),
    "cc0-1.0": Licence("CC0 1.0", f"{_COMMONS}/publicdomain/zero/1.0/"),
}
"""By Hugging Face's name for each."""


@dataclass(frozen=True)
class Credits:
    title: str
    authors: Sequence[str]
    licence: str
    description: str
    url: str


@dataclass(frozen=True)
class Procedure:
    """How the ratings were gathered, as it stood when they were frozen."""

    imported: bool
    """If so, the ratings came from elsewhere, and only the exclusions are known."""
    joined: int
    excluded: int
    failed_attention: int = 0
    """Of those excluded."""
    failed_comprehension: int = 0
    withdrew: int = 0
    service: str | None = None
    language: str | None = None
    instructions: str = ""
    """All that raters read before they rated, as plain text."""
    batch: int = 0
    attention_checks: int = 0
    failure_threshold: int = 0
    stop_rule: str = ""
    reward: str | None = None
    """With its currency."""
    hourly: str | None = None
    median_minutes: float | None = None
    items: str = "words"
    """What was judged: `words` or `sentences`."""
    automation: dict[str, Any] | None = None
    """How many raters were `flagged`, how many of those `excluded`, and the count for each of the
    `signs` that were looked for."""
    vocabulary: dict[str, Any] | None = None
    """Its `size`, its `source` with that one's sizes and filters, and how many words are among
    those `suggested` from the `top` tags."""
    sampling: dict[str, Any] | None = None
    """How many `pairs` there were, how many were `drawn_by` each measure and in each of the
    `bands`, and the settings of the first `draw`."""
    skips: dict[str, int] | None = None
    """How many `times` raters skipped, on how many `units`, and how many of those were `retired`
    for it. The authors took `pairs_retired` out."""

    def about_items(self, text: str) -> str:
        """One of our own texts about words, as it reads for what was judged."""
        return re.sub(r"\bword(?=s?\b)", self.items.removesuffix("s"), text)


@dataclass(frozen=True)
class Baseline:
    """A measure that the verdict judged."""

    name: str
    scores: Floats
    """In the benchmark's order, with NaN where it has none."""
    provenance: Mapping[str, Any] = field(default_factory=dict)
    """What its scores depend on, as JSON."""


@dataclass(frozen=True)
class Dataset:
    credits: Credits
    version: int
    frozen_on: date
    content_hash: str
    benchmark: Benchmark
    scores: Sequence[Sequence[Cell]]
    """A row of `SCORE_COLUMNS` for each pair."""
    kind: Kind
    judgments: Judgments
    summary: Mapping[str, Any]
    procedure: Procedure
    extras: Mapping[str, tuple[str, bytes]] = field(default_factory=dict)
    """By name, further files with what each holds."""
    verdict: Mapping[str, Any] | None = None
    """As `Verdict.as_json` gives it, with `simulated`, `seed`, `pairs_drawn` and
    `pairs_at_each_look`."""
    baselines: Sequence[Baseline] = ()

    @property
    def all_baselines(self) -> Sequence[Baseline]:
        """The `baselines` if they are enough to repeat the verdict, and otherwise none."""
        ranked = {one["measure"] for one in self.verdict["standings"]} if self.verdict else None
        return self.baselines if ranked and ranked <= {one.name for one in self.baselines} else ()

    @property
    def shows_meanings(self) -> bool:
        """Whether any word has a definition or a context."""
        meanings = (meaning_of(word) for pair in self.benchmark.pairs for word in pair)
        return any(name in meaning for meaning in meanings for name in SHOWN_TO_RATERS)

    @property
    def judgment_columns(self) -> dict[str, tuple[str, str]]:
        """For the file of judgments, each column's type and meaning."""
        about = self.procedure.about_items
        return {"rater": ("Text", "A random pseudonym.")} | {
            name: ("Text" if at < 2 * self.kind.size else "Float", about(meaning))
            for at, (name, meaning) in enumerate(self.kind.columns.items())
        }

    @property
    def score_columns(self) -> dict[str, tuple[str, str]]:
        terms = self.kind.terms
        words = {"score": terms.score_is, "noun": terms.noun, "model": terms.model}
        about = self.procedure.about_items
        return {
            name: (type, about(text.format(**words)))
            for name, (type, text) in SCORE_COLUMNS.items()
        }

    @property
    def licence(self) -> Licence:
        return LICENCES[self.credits.licence]

    @property
    def description(self) -> str:
        who = "simulated raters" if self.benchmark.simulated else "people"
        question = "" if self.procedure.imported else f" for {self.summary['question']}"
        what = f"{len(self.scores):,} word pairs, judged{question} by {who}."
        return f"{self.credits.description}\n\n{self.procedure.about_items(what)}".strip()


SCORE_COLUMNS = {
    "word1": ("Text", "The first word."),
    "word2": ("Text", "The second word."),
    "score": ("Float", "The pair's score: {score}."),
    "n": ("Integer", "The number of its {noun}s."),
    "sd": ("Float", "The sample standard deviation of its ratings."),
    "low": ("Float", "The lower end of the mean's 95% interval."),
    "high": ("Float", "The upper end of that interval."),
    "margin": ("Float", "Half that interval's width."),
    "adjusted": ("Float", "The score under {model}."),
    "adjusted_se": ("Float", "The standard error of the adjusted score."),
    "chosen_by": ("Text", "The measure that drew the pair, if one did."),
}

_MEANINGS = {
    "definition": "The definition of `{}` that raters saw.",
    "context": "The sentence in which raters saw `{}`, marked by double brackets.",
    "concept": "The id of the concept that `{}` stands for.",
}


def answers_file(kind: Kind) -> str:
    return f"{kind.terms.noun}s.csv"


def further_columns(table: bytes) -> dict[str, tuple[str, str]]:
    """The type and meaning of the columns that `write_table` added to the CSV file `table`."""
    names = table[: table.index(b"\n")].decode().split(",")
    found = {
        f"{word}_{kind}": ("Text", _MEANINGS[kind].format(word))
        for word, _, kind in (name.rpartition("_") for name in names)
        if kind in _MEANINGS
    }
    if "simulated" in names:
        found["simulated"] = ("Boolean", "Always true: the raters were simulated.")
    return found
