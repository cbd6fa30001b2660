"""All that goes into a bundle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from relatum.files.write import Cell
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.comparisons.comparisons import Comparisons
from relatum.judgments.kinds import Judgments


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


@dataclass(frozen=True)
class Dataset:
    credits: Credits
    version: int
    frozen_on: date
    content_hash: str
    benchmark: Benchmark
    scores: Sequence[Sequence[Cell]]
    """A row of `SCORE_COLUMNS` for each pair."""
    judgments: Judgments
    summary: Mapping[str, Any]
    procedure: Procedure
    extras: Mapping[str, tuple[str, bytes]] = field(default_factory=dict)
    """By name, further files with what each holds."""
    verdict: Mapping[str, Any] | None = None
    """As `Verdict.as_json` gives it, with `simulated`, `pairs_drawn` and `pairs_at_each_look`."""

    @property
    def is_comparative(self) -> bool:
        return isinstance(self.judgments, Comparisons)

    @property
    def licence(self) -> Licence:
        return LICENCES[self.credits.licence]

    @property
    def description(self) -> str:
        who = "simulated raters" if self.benchmark.simulated else "people"
        question = "" if self.procedure.imported else f" for {self.summary['question']}"
        what = f"{len(self.scores):,} word pairs, judged{question} by {who}."
        return f"{self.credits.description}\n\n{what}".strip()


SCORE_COLUMNS = {
    "word1": ("Text", "The first word."),
    "word2": ("Text", "The second word."),
    "score": ("Float", "The mean rating or, for comparisons, the share that the pair won."),
    "n": ("Integer", "The number of its ratings or comparisons."),
    "sd": ("Float", "The sample standard deviation of its ratings."),
    "low": ("Float", "The lower end of the mean's 95% interval."),
    "high": ("Float", "The upper end of that interval."),
    "margin": ("Float", "Half that interval's width."),
    "adjusted": ("Float", "The score under the rater model or, for comparisons, Bradley-Terry."),
    "adjusted_se": ("Float", "The standard error of the adjusted score."),
    "chosen_by": ("Text", "The measure that drew the pair, if one did."),
}
_RATER = {"rater": ("Text", "A random pseudonym.")}
RATING_COLUMNS = _RATER | {
    "word1": SCORE_COLUMNS["word1"],
    "word2": SCORE_COLUMNS["word2"],
    "rating": ("Float", "The rating."),
}
COMPARISON_COLUMNS = _RATER | {
    "chosen1": ("Text", "The first word of the pair that was chosen as closer."),
    "chosen2": ("Text", "Its second word."),
    "other1": ("Text", "The first word of the other pair."),
    "other2": ("Text", "Its second word."),
}
