"""What a kind of judgment must say about itself. No other code asks which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from relatum.arrays import Floats, Ints
from relatum.files.table import Table
from relatum.files.write import Cell
from relatum.judgments.automation.sheets import Sheets
from relatum.judgments.material import Entry, Material, Question
from relatum.judgments.screening import Screening
from relatum.judgments.summary import SPLIT_HALF, Summary
from relatum.words import WordPair

Judgment = tuple[str, tuple[int, ...], float]
"""A rater's name, the numbers of the pairs that they judged, and their answer."""
Order = tuple[int, ...]
"""For each place on the screen, which of a unit's pairs stands there, from 0."""
UNNAMED = "unnamed"
"""The one rater of a file that does not say who gave its answers."""


class Judgments(Protocol):
    """Many judgments, in whatever form suits their kind's mathematics."""

    @property
    def pairs(self) -> Sequence[WordPair]: ...

    @property
    def raters(self) -> Sequence[str]: ...

    def __len__(self) -> int: ...


J = TypeVar("J", bound=Judgments)


class PlannedUnit(NamedTuple):
    """Pairs that are judged together, and by how many raters."""

    pairs: tuple[int, ...]
    target: int
    taken: int = 0
    """How many raters have answered it, or hold it."""
    round: int = 0
    """Earlier rounds are given out first."""


@dataclass(frozen=True)
class Terms:
    """How pages, charts and the methods text speak of a kind."""

    noun: str
    """One judgment. Its plural adds an s."""
    method: str
    """Completes “The pairs were …”, with `{question}`, `{low}` and `{high}` filled in."""
    score: str
    """A heading for the benchmark's score."""
    score_is: str
    """Completes “A pair's score is …”."""
    agreement_is: str
    """Completes “A rater's agreement is …”."""
    model: str = "a model, if there is one"
    """What gives the adjusted score."""
    adjusted: str = ""
    """A heading for that score. Without it, pages do not show one."""
    adjusted_help: str = ""
    adding_help: str = ""
    """What to know before adding pairs to a running campaign."""


class JudgmentKind(ABC, Generic[J]):
    """One way to ask people about pairs, from the design to the scores.

    The defaults suit a choice among several pairs, with scores from 0 to 1. The rater's page takes
    its widget from `templates/annotate/judgments/KEY.html` and `static/js/judgments/KEY.js`.
    """

    key: str
    """As it is stored: at most 12 characters."""
    label: str
    size: int
    """How many pairs per rater sees at once."""
    seconds: float
    """A guess at the time for one answer, until people have been timed."""
    terms: Terms
    columns: Mapping[str, str]
    """What each column of its files holds: the words and the answer of one of `rows`. A choice
    has no column for the answer, and its first is `chosen1` or `best1`."""
    statistics: Mapping[str, tuple[str, str]] = {"split_half": SPLIT_HALF}
    """Those of its summary, each with a title and a plain explanation."""
    reliability = "split_half"
    """The statistic that says how reliable the scores are."""
    attention_checks = 2
    """How many a paid study starts with."""
    has_scale = False
    """Its judgments are `Ratings` on the campaign's scale. Only those have stopping rules,
    deviations, a forecast and a rater model."""
    needs_raters = True
    """Whether its files must say who gave each answer."""
    layouts: Mapping[str, str] = {}
    """Other tools' layouts that `in_layout` writes, each with a label."""
    text_labels: Mapping[str, str] = {}
    """For each of its `own_texts`, what the editor calls it."""
    placeholders: Mapping[str, Sequence[str]] = {}
    """What some of those must hold, or the rater would not know what to do."""
    attention_text = "attention"
    """The key of the text of an attention check, which is filled with the answer's `parts`."""

    def answers(self, scale: range) -> Sequence[int]:
        """The valid answers. For a choice, the first is right if the closest pairs come first."""
        return range(1, self.size + 1)

    def as_planned(self, answer: float, order: Order) -> float:
        """An answer to pairs that were shown in `order`, as if they had not been shuffled."""
        return order[int(answer) - 1] + 1

    def parts(self, answer: float) -> dict[str, float]:
        """An answer as the rater gives it: a name and a number for each press."""
        return {"answer": answer}

    def own_texts(self, question: Question) -> dict[str, str]:
        """The texts for raters that no other kind has."""
        return {}

    def has_layout(self, table: Table) -> bool:
        """Whether the table holds such judgments in another tool's layout."""
        return False

    def read_layout(self, table: Table, notes: list[str]) -> tuple[J, str]:
        """Read a table that `has_layout`, and say how. What is left out joins the `notes`."""
        raise NotImplementedError

    def in_layout(self, judgments: J, layout: str) -> tuple[list[str], list[list[Cell]]]:
        """The header and rows of one of the `layouts`."""
        raise NotImplementedError

    def summarise_with(self, judgments: J, *, seed: int) -> Summary:
        """As `summarise`, with the user's seed for whatever is random in it."""
        return self.summarise(judgments)

    def scores(self, judgments: J) -> Floats:
        """Each pair's score as `summarise` gives it, and NaN if it has none."""
        return np.array([pair.mean for pair in self.summarise(judgments).pairs], dtype=np.float64)

    def accepted(self, entry: Entry, scale: range) -> tuple[int, int]:
        """The lowest and highest right answer to a gold or practice entry."""
        return self.answers(scale)[0], self.answers(scale)[0]

    def simulated_answer(self, opinions: Sequence[float], scale: range) -> float:
        """The answer of someone who thinks that the pairs are so close, each from 0 to 1."""
        closest_first = sorted(range(self.size), key=lambda at: -opinions[at])
        return self.as_planned(self.answers(scale)[0], tuple(closest_first))

    def targets_to_add(self, pairs: int, each: int) -> list[int]:
        """The targets of the units that so many further pairs will need, for a price."""
        return [1] * -(-pairs * each // self.size)

    def histograms(self, judgments: J, scale: range) -> list[list[int]]:
        """For each pair, counts of the answers that it got, from low to high."""
        return [[] for _ in judgments.pairs]

    def sheets(self, judgments: J) -> Sheets:
        """Who gave which answer to which question, for finding copies."""
        return Sheets.of_choices(judgments.raters, *self.as_table(judgments))

    @abstractmethod
    def material(self, question: Question, scale: range) -> Material:
        """The instructions, examples and practice that a campaign starts with.

        Each text is whole, in English, and marked for translation with `gettext_noop`.
        """

    @abstractmethod
    def plan(
        self, pairs: int, each: int, units: Sequence[PlannedUnit], rng: np.random.Generator
    ) -> list[PlannedUnit]:
        """The units with which each of so many `pairs` is judged `each` times.

        They must include the present `units`, whose targets may change.
        """

    @abstractmethod
    def collect(self, pairs: Sequence[WordPair], rows: Iterable[Judgment]) -> J:
        """Gather `rows` in their order, which number their pairs by the place in `pairs`."""

    @abstractmethod
    def rows(self, judgments: J) -> Iterable[Judgment]:
        """The reverse of `collect`. A choice lists its pairs so that it has the first answer."""

    @abstractmethod
    def summarise(self, judgments: J) -> Summary:
        """Each pair's score, and the `statistics`."""

    @abstractmethod
    def screen(
        self, judgments: J, *, as_shown: Floats, distrusted: Collection[str]
    ) -> dict[str, Screening]:
        """Judge each rater against those who are not `distrusted`.

        `as_shown` has the answers as the raters gave them, before `as_planned`.
        """

    # The rest follows from the above.

    def as_table(self, judgments: J) -> tuple[Ints, Ints]:
        """For each of the `rows`, the number of its rater, and its pairs."""
        number = {name: at for at, name in enumerate(judgments.raters)}
        rows = [(number[who], *judged) for who, judged, _ in self.rows(judgments)]
        table = np.array(rows, dtype=np.int64).reshape(-1, self.size + 1)
        return table[:, 0], table[:, 1:]

    def in_words(self, answer: float | None) -> str:
        """As in `best 2, worst 4`. Empty if the number says it all."""
        parts = {} if answer is None else self.parts(answer)
        return ", ".join(f"{name} {at}" for name, at in parts.items()) * (len(parts) > 1)

    def unshuffled(self, answer: float, order: int) -> float:
        """`as_planned`, for the order with this number."""
        return self.as_planned(answer, orders(self.size)[order]) if order else answer

    def as_shown(self, planned: float, order: int, scale: range) -> float:
        """The reverse of `unshuffled`."""
        return next(one for one in self.answers(scale) if self.unshuffled(one, order) == planned)

    def passes(self, expected: Entry, answer: float | None, order: int) -> bool:
        """Whether the answer to a check lies between its `low` and `high`."""
        low, high = expected["low"], expected["high"]
        return answer is not None and low <= self.unshuffled(answer, order) <= high


Kind = JudgmentKind[Any]
KINDS: dict[str, Kind] = {}


def register(*kinds: Kind) -> None:
    KINDS.update({kind.key: kind for kind in kinds})


def choices() -> dict[str, str]:
    return {key: kind.label for key, kind in KINDS.items()}


def keys_where(test: Callable[[Kind], object]) -> list[str]:
    return [key for key, kind in KINDS.items() if test(kind)]


@cache
def orders(size: int) -> list[Order]:
    """Every order in which so many pairs can be shown. The first leaves them as they are."""
    return list(permutations(range(size)))
