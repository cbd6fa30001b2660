"""Dates, as people and programs write them."""

import re
from collections.abc import Collection
from datetime import date

ORDERS = {"dmy": "day first", "mdy": "month first"}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s?([ap]\.?m\.?)?\s?(z|[a-z]{2,5})?([+-][\d:]{1,5})?"
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(rf"{form}(,?[ t]{_TIME})?", re.I | re.A)
    for form in (
        r"(?P<year>\d{4})(?P<gap>[-/.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<gap>[-/.]) ?(?P<second>\d\d?)(?P=gap) ?{_YEAR}",
        rf"(?P<day>\d\d?)(st|nd|rd|th|\.)?[ -]?{_NAME},?[ -]?{_YEAR}",
        rf"{_NAME} (?P<day>\d\d?)(st|nd|rd|th)?,? {_YEAR}",
        r"(?P<year>(19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",
        r"(?P<year>(19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])",
    )
]
_ANY_TIME = re.compile(rf"([a-z]{{3}},? [\w ]{{5,12}} )?{_TIME}( .*)?", re.I | re.A)


def is_date_or_time(cell: str) -> bool:
    return len(cell) < 80 and any(form.fullmatch(cell) for form in (*_FORMS, _ANY_TIME))


def parse_date(cell: str, order: str) -> date | None:
    """The day in `cell`, without its time. `order` says how to read `01/02/2024`.

    A year of two digits is the latest that is not in the future. A month alone is its first day.
    """
    if not (found := next(filter(None, (form.fullmatch(cell) for form in _FORMS)), None)):
        return None
    parts = found.groupdict()
    if "first" in parts:
        ends = parts["first"], parts["second"]
        parts["day"], parts["month"] = ends if order == "dmy" else ends[::-1]
    month = _MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else int(parts["month"])
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if 2000 + year <= date.today().year else 1900
    try:
        return date(year, month, int(parts.get("day", 1)))
    except ValueError:
        return None


def possible_orders(cells: Collection[str]) -> list[str]:
    """The orders in which all `cells` are dates: one, unless it matters and cannot be told."""
    read = {order: [parse_date(cell, order) for cell in cells] for order in ORDERS}
    found = [order for order, dates in read.items() if None not in dates]
    has_points = all("." in cell[:3] for cell in cells)  # Nobody writes the month first so.
    return found[:1] if has_points or read["dmy"] == read["mdy"] else found
