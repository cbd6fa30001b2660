"""What a column's cells are: numbers, dates, postal codes, or else categories."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from relatum.files.dates import ORDERS, parse_date
from relatum.files.numbers import decimal_mark, maybe_thousands, parse_with_mark

Kind = Literal["text", "number", "date", "code"]
KIND_NAMES = {"text": "categories", "number": "numbers", "date": "dates", "code": "codes"}
_MISSING = ("", "?", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none")
_LARGEST = 1e100
_SIGNS = "$%\xa3\xa5\u20ac\u20b9"
_UNIT = rf"(?:[{_SIGNS}]|USD|EUR|GBP|CHF|CAD|AUD|JPY|INR)"
_WITH_UNIT = re.compile(rf"({_UNIT}\s?)?(.*?)(\s?{_UNIT})?", re.S)
_POSTAL_NAME = re.compile(
    r"(?<![a-z])(zip|zcta|plz|cep)(code)?(?![a-z])|^(cap|cp|psc)$|post(al|\W?_?code|leitzahl|nummer|nr)"
    r"|pin\W?_?code"
)
_ANY_CODE = re.compile(r"(?=.*[0-9])[0-9A-Za-z][0-9A-Za-z -]{1,9}(\.0)?")  # pandas adds the .0
# The United States' with four more digits, the United Kingdom's, Canada's and the Netherlands'.
_POSTAL_CODE = re.compile(
    r"\d{5}(-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} ?[A-Z]{2}",
    re.I,
)


@dataclass(frozen=True)
class Notation:
    """The decimal mark of a table's numbers."""

    told: str | None = None
    usual: str | None = None
    """The one that goes with its form and separator."""


@dataclass(frozen=True)
class Numbers:
    values: dict[str, float | None]
    """Each cell's number, or None if it is none. Those that mean "missing" are left out."""
    unit: tuple[str, str]
    """The sign before and after each, such as a currency's."""
    doubtful: str | None
    """A cell that may have a separator for thousands, or a decimal mark."""

    @property
    def others(self) -> list[str]:
        return [cell for cell, x in self.values.items() if x is None or abs(x) > _LARGEST]


def given(cells: Iterable[str]) -> list[str]:
    """The distinct `cells`, less those that mean "missing"."""
    return [cell for cell in dict.fromkeys(cells) if cell.lower() not in _MISSING]


def without_unit(cell: str) -> tuple[str, tuple[str, str]]:
    """A number's digits, and the signs before and after them."""
    found = _WITH_UNIT.fullmatch(cell) if len(cell) < 100 else None
    return (found[2], (found[1] or "", found[3] or "")) if found else (cell, ("", ""))


def read_numbers(cells: Iterable[str], notation: Notation) -> Numbers:
    parts = {cell: without_unit(cell) for cell in given(cells)}
    units = {unit for _, unit in parts.values()} - {("", "")}
    # Dollars and euros are not to be averaged.
    digits = {cell: part if len(units) == 1 else cell for cell, (part, _) in parts.items()}
    mark, doubtful = notation.told or decimal_mark(digits.values()), None
    if not mark and (either := maybe_thousands(digits.values())):
        has_hundreds = any(len(one) > 2 and one.isdigit() for one in digits.values())
        is_plain = "." in either and notation.usual is None and not has_hundreds
        if notation.usual == "." or is_plain:
            mark = "."
        else:
            doubtful = next(cell for cell, part in digits.items() if part == either)
    values = {cell: parse_with_mark(part, mark) for cell, part in digits.items()}
    return Numbers(values, units.pop() if len(units) == 1 else ("", ""), doubtful)


def is_date(cell: str) -> bool:
    return any(parse_date(cell, order) for order in ORDERS)


def kind_of(name: str, cells: Collection[str], numbers: Numbers) -> Kind:
    """The kind of the column `name`, by its distinct `cells` and the `numbers` among them."""
    if not cells:
        return "text"
    if _are_codes(name, cells):
        return "code"
    if all(map(is_date, cells)):
        return "date"
    has_zeros = any(re.match(r"0\d", cell) for cell in cells)  # Such as 01 for a region.
    return "text" if numbers.others or has_zeros else "number"


def _are_codes(name: str, cells: Collection[str]) -> bool:
    """Five digits alone may as well be an income, so they need the name, or a leading zero."""
    if _POSTAL_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()):
        return 2 * sum(bool(_ANY_CODE.fullmatch(cell)) for cell in cells) > len(cells)
    is_more_than_a_number = any(cell[0] == "0" or not cell.isdigit() for cell in cells)
    return is_more_than_a_number and all(map(_POSTAL_CODE.fullmatch, cells))
