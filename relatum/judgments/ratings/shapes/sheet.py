"""Collects the answers that a shape's reader finds, and checks what is the same for all shapes."""

import math
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from relatum.arrays import Ints
from relatum.errors import quoted
from relatum.files.missing import far_off, likely_codes, likely_slips, missing_test, wants_check
from relatum.files.numbers import no_number
from relatum.files.table import Table
from relatum.judgments.ratings.ratings import Ratings
from relatum.judgments.ratings.shapes.answers import parse_answer, parse_json
from relatum.terms import respelt
from relatum.words import WordPair, counted, normalise

Scale = tuple[float, float]
ANY_SCALE = (-math.inf, math.inf)
_SEVERAL_ANSWERS = "If it holds several answers, put the rating in a column of its own."
_NOT_A_RATING = (
    "If it stands for no answer, name it as a missing code (--missing). If answers are labels, "
    "export them as numbers."
)


class Sheet:
    def __init__(self, table: Table, scale: Scale | None) -> None:
        self.table, self.scale = table, scale or ANY_SCALE
        self.pairs: list[WordPair] = []
        self.notes = list(table.notes)
        self._places: dict[tuple[str, str], int] = {}
        self._raters: dict[str, int] = {}
        self._numbers, self._values = array("q"), array("d")
        # A large file repeats the same few cells, so each is checked and converted once.
        self._known: dict[str, float | None] = {}
        self._is_missing = missing_test(table.told.missing)

    def note(self, code: str, text: str) -> None:
        self.notes.append(self.table.note(code, text))

    def note_left_out(self, code: str, what: str, lines: list[int]) -> None:
        if lines:
            self.note(code, f"{what} were left out ({len(lines):,}, the first on line {lines[0]}).")

    def place(self, pair: WordPair) -> int:
        """The pair's index, which its repeats and its mirror image share."""
        at = self._places.setdefault(pair.key, len(self.pairs))
        if at == len(self.pairs):
            self.pairs.append(pair)
        return at

    def value(self, cell: str, line: int, column: int) -> float | None:
        """The rating in `cell`, or None if there is no answer."""
        if cell not in self._known:
            self._known[cell] = self._parse(cell, line, column)
        return self._known[cell]

    def add(self, line: int, rater: str, pair: int, value: float) -> None:
        self._numbers.extend((pair, self._raters.setdefault(rater, len(self._raters)), line))
        self._values.append(value)

    def add_cell(self, line: int, rater: str, pair: WordPair, cell: str, column: int) -> None:
        if not rater:
            raise self.table.error("the rater is missing.", line, code="no_rater")
        if (value := self.value(cell, line, column)) is not None:
            self.add(line, rater, self.place(pair), value)

    def finish(self, taken: "Taken") -> Ratings:
        if not self._values:
            raise self.table.error("there are no ratings in it.", code="no_judgments")
        pair, rater, lines = np.array(self._numbers, dtype=np.int64).reshape(-1, 3).T.copy()
        ratings = Ratings(self.pairs, list(self._raters), pair, rater, np.array(self._values))
        if taken.joins_spellings:
            ratings = self._with_one_spelling(ratings)
            self._note_case_of_pairs()
        self._refuse_repeats(ratings, lines)
        if wants_check(self.table) and not np.isfinite(self.scale).all():
            self._refuse_far_values(ratings, lines)
        layout = taken.layout.replace("{raters}", counted(len(ratings.raters), "rater"), 1)
        layout = layout.replace("{pairs}", counted(len(self.pairs), "pair"), 1)
        low, high = ratings.value.min(), ratings.value.max()
        what = f"{layout}, {counted(len(ratings), 'rating')} from {low:g} to {high:g}"
        reading = self.table.describe_reading(what + taken.detail, taken.used)
        return replace(ratings, notes=tuple(self.notes), reading=reading)

    def _parse(self, cell: str, line: int, column: int) -> float | None:
        if self._is_missing(cell):
            return None
        if (value := parse_answer(cell)) is None:
            advice = _SEVERAL_ANSWERS if parse_json(cell) else _NOT_A_RATING
            raise no_number(self.table, line, column, cell, what="rating", advice=advice)
        if math.isnan(value) or self._is_missing(repr(value)):
            return None
        if not self.scale[0] <= value <= self.scale[1]:
            ends = zip(("from", "to"), self.scale, strict=True)
            scale = " ".join(f"{word} {end:,.10g}" for word, end in ends if math.isfinite(end))
            cause = (
                f"the rating {value:g} is off the scale, {scale}. If it stands for no answer, "
                f"name it as a missing code (--missing {value:g})."
            )
            raise self.table.error(cause, line, code="off_the_scale")
        return value

    def _with_one_spelling(self, ratings: Ratings) -> Ratings:
        """Names that differ only in case are one rater's, unless both rated the same pair."""
        spellings: dict[str, list[int]] = {}
        for at, name in enumerate(ratings.raters):
            spellings.setdefault(" ".join(normalise(name).casefold().split()), []).append(at)
        becomes = np.arange(len(ratings.raters))
        variants = [same for same in spellings.values() if len(same) > 1]
        order = np.argsort(ratings.rater, kind="stable") if variants else becomes
        pairs_of = (
            np.split(ratings.pair[order], np.cumsum(np.bincount(ratings.rater))) if variants else []
        )
        for count, same in enumerate(variants):
            names = [normalise(ratings.raters[at], lowercase=False) for at in same]
            rated = [np.unique(pairs_of[at]) for at in same]
            is_one = len(set(names)) == 1 or sum(map(len, rated)) == len(
                np.unique(np.hstack(rated))
            )
            becomes[same] = same[0] if is_one else same
            how = "one rater" if is_one else "different raters, since they rated the same pairs"
            if len(set(names)) > 1 and count < 10:
                both = " and ".join(map(quoted, dict.fromkeys(names)))
                self.note("rater_spellings", f"{both} count as {how}.")
        kept, renumbered = np.unique(becomes, return_inverse=True)
        raters = [normalise(ratings.raters[at], lowercase=False) for at in kept.tolist()]
        return replace(ratings, raters=raters, rater=renumbered[ratings.rater])

    def _note_case_of_pairs(self) -> None:
        spellings: dict[tuple[str, str], WordPair] = {}
        for pair in self.pairs:
            folded = WordPair(*(respelt(word, str.casefold) for word in pair)).key
            if (other := spellings.setdefault(folded, pair)) != pair:
                both = " and ".join(quoted(" / ".join(one)) for one in (other, pair))
                self.note("differ_in_case", f"{both} differ only in case, and count as two pairs.")

    def _refuse_repeats(self, ratings: Ratings, lines: Ints) -> None:
        keys = ratings.pair * len(ratings.raters) + ratings.rater
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        for at in np.flatnonzero(first[which] != np.arange(len(keys)))[:1]:
            pair = ratings.pairs[ratings.pair[at]]
            raise self.table.error(
                f"rater {quoted(ratings.raters[ratings.rater[at]])} already rated "
                f"{quoted(pair.word1)} and {quoted(pair.word2)} on line {lines[first[which[at]]]}. "
                "Keep one of the two rows.",
                int(lines[at]),
                code="rated_twice",
            )

    def _refuse_far_values(self, ratings: Ratings, lines: Ints) -> None:
        values = ratings.value
        if found := likely_codes(values) or likely_slips(values) or _nine_as_a_code(ratings):
            line = int(lines[np.isin(values, found).argmax()])
            raise far_off(self.table, line, found, values, what="rating")


def _nine_as_a_code(ratings: Ratings) -> list[float]:
    """On a scale up to 5 or 7, a 9 means no answer. It then falls on unrelated pairs too."""
    nines = ratings.value == 9
    if not nines.any() or (~nines).sum() < 15 or not 4 <= ratings.value[~nines].max() <= 7:
        return []
    others = ratings.where(~nines).means[ratings.pair[nines]]
    others = others[~np.isnan(others)]
    return [9.0] if len(others) and others.min() <= 4.5 else []


@dataclass(frozen=True)
class Taken:
    """What a shape's reader took from a table."""

    layout: str
    """With places for the counted `{raters}` and `{pairs}`."""
    used: Iterable[int]
    detail: str = ""
    joins_spellings: bool = False
    """Whether raters' names and pairs are typed again on each row."""
