"""From a release's subject and settings to the library's objects."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet

from annotate.models import Event, Rater
from evaluation.queries.benchmarks import short_name
from measures.kinds import single_taxonomies
from measures.models import Source
from measures.queries import load_source, ready_sources
from privacy.models import Release
from projects.errors import Refusal
from relatum.errors import Message, RelatumError, quoted
from relatum.files.cells import parse_number
from relatum.files.dates import ORDERS
from relatum.files.lists import split_list
from relatum.files.table import TableFormat
from relatum.files.write import write_rows
from relatum.privacy.columns import Protected
from relatum.privacy.microdata import Microdata, open_microdata, people_in, read_microdata
from relatum.privacy.operators import Semantics
from relatum.privacy.values import Kind
from relatum.publishing.charts.chart import Chart
from relatum.publishing.charts.privacy import trade_off_chart

READING_SETTINGS = ("encoding", "separator", "header", "decimal")
_NOT_SEMANTIC: dict[str, Kind | None] = {
    "protect": None,
    "flat": "text",
    "number": "number",
    "code": "code",
    **dict.fromkeys(ORDERS, "date"),
}
_ROWS_CHECKED = 1000


def listed(releases: QuerySet[Release]) -> QuerySet[Release]:
    related = releases.select_related("job", "campaign", "source", "upload")
    return related.prefetch_related("project__benchmarks").defer("rows")


def table_format(settings: Mapping[str, Any]) -> TableFormat:
    given: dict[str, Any] = {name: settings.get(name) for name in READING_SETTINGS}
    return TableFormat(**given)


def questions(release: Release) -> list[str]:
    return [entry["question"] for entry in release.campaign.background] if release.campaign else []


def microdata(release: Release) -> Microdata:
    """Raters' answers come with no pseudonym and no time."""
    if release.upload:
        return read_microdata(
            release.upload.input_file, table_format=table_format(release.settings)
        )
    header = questions(release)
    answers = _raters(release).exclude(background=[]).values_list("background", flat=True)
    return Microdata(header, [[*row, *[""] * len(header)][: len(header)] for row in answers])


def first_records(release: Release) -> tuple[Microdata, bool]:
    """As many records as a request may read, and whether those are all."""
    if not release.upload:
        return microdata(release), True
    table = open_microdata(release.upload.input_file, table_format(release.settings))
    rows = table.sample(_ROWS_CHECKED)
    whole_rows = [row for row in rows if len(row[1]) == table.width]
    return people_in(table, whole_rows), len(whole_rows) == len(rows) < _ROWS_CHECKED


def comments(release: Release) -> list[str]:
    return [text for text in _raters(release).values_list("comment", flat=True) if text.strip()]


def source_of(release: Release, id: str, *kinds: str) -> Source:
    found = ready_sources(release.project).filter(kind__in=kinds)
    if source := next((one for one in found if one.id == id), None):
        return source
    raise RelatumError(
        f"The project has no such {kinds[-1]} as {quoted(id)}.", code="unknown_source"
    )


def semantics(release: Release, taxonomy_id: str | None) -> Semantics:
    if not taxonomy_id:
        return Semantics()
    taxonomy = load_source(source_of(release, taxonomy_id, *single_taxonomies()))
    mapping = release.settings.get("mapping", {})
    return Semantics(
        taxonomy, mapping={v: term for v, term in mapping.items() if taxonomy.knows(term)}
    )


def protected_columns(release: Release) -> tuple[list[Protected], list[str]]:
    """The columns to protect, and the names of those to keep."""
    protect, columns = [], release.settings.get("columns", [])
    for column in (one for one in columns if one["use"] != "keep"):
        described = _describe_column(column, release.settings["method"])
        if column["use"] not in _NOT_SEMANTIC:
            described = replace(described, semantics=semantics(release, column["use"]))
        protect.append(described)
    return protect, [column["name"] for column in columns if column["use"] == "keep"]


def _describe_column(column: Mapping[str, str], method: str) -> Protected:
    """A column's settings as the library takes them for this method, but for its taxonomy."""
    name, use, public = column["name"], column["use"], split_list(column.get("public", ""))
    if use == "protect" and method == "private":
        use = "number" if _are_bounds(name, public) else "flat"
    if use == "number" and public:
        low, high = [*map(parse_number, public), None][:2]
        if low is None or high is None or len(public) != 2:
            raise RelatumError(
                f"Give the bounds of {quoted(name)} as two numbers, as in 0, 100.",
                code="bad_bounds",
            )
        return Protected(name, kind="number", bounds=(low, high))
    order = use if use in ORDERS else None
    return Protected(name, kind=_NOT_SEMANTIC.get(use), values=public, order=order)


def report(release: Release) -> dict[str, Any] | None:
    """Its report, without correlations with benchmark versions that have been retired since."""
    if not (rows := (release.report or {}).get("user_cosine")):
        return release.report
    names = {short_name(one) for one in release.project.benchmarks.all() if one.retired_at}
    kept = [row for row in rows if row["benchmark"] not in names]
    return (release.report or {}) | {"user_cosine": kept}


def warnings(release: Release) -> list[str]:
    found = list((release.report or {}).get("warnings", ()))
    same = Q(campaign=release.campaign_id, source=release.source_id, kind=release.kind)
    if release.upload:
        same &= Q(upload__sha256=release.upload.sha256)
    runs = Release.objects.filter(same, project=release.project_id).values_list("runs", flat=True)
    if (earlier := sum(runs) - release.ready) > 0:
        times = "once" if earlier == 1 else f"{earlier} times"
        text = f"These data were anonymised {times} before. Do not share more than one release."
        found.insert(0, Message("released_before", text))
    if holds_excluded_raters(release):
        text = "It holds the words of raters who were excluded after it was made."
        found.insert(0, Message("excluded_since", text))
    return found


def holds_excluded_raters(release: Release) -> bool:
    if not (release.made_at and release.campaign_id):
        return False
    since = Event.objects.filter(campaign=release.campaign_id, created_at__gt=release.made_at)
    may_be_in = Q(rater__batch__finished_at__isnull=False, rater__withdrawn_at=None)
    return since.filter(may_be_in, action="excluded", rater__excluded=True).exists()


def release_file(release: Release, file_format: str) -> bytes:
    if not release.ready:
        raise Refusal("not_ready", "This release has not been made, or not been reviewed, yet.")
    return write_rows(release.rows or [], file_format=file_format, free_text=True)


def release_chart(release: Release) -> Chart:
    if not (points := (release.report or {}).get("trade_off")):
        raise Refusal("no_chart", "This release has no figures of loss and risk.")
    return trade_off_chart(points, chosen=release.made_with["k"])


def _are_bounds(name: str, public: Sequence[str]) -> bool:
    """The private method may not look at the column, so only what was typed can tell."""
    numbers = [parse_number(one) for one in public if not re.match(r"0\d", one)]
    low, high = numbers if len(numbers) == len(public) == 2 else (None, None)
    if low is None or high is None:
        return False
    if low % 1 == 0 and abs(high - low) == 1:
        raise RelatumError(
            f"{' and '.join(public)} could be the bounds of {quoted(name)}, or its two values. "
            "Choose “Protect, as numbers” or “Protect, as categories”.",
            code="bounds_or_values",
        )
    return True


def _raters(release: Release) -> QuerySet[Rater]:
    counted = Rater.objects.filter(campaign=release.campaign_id, withdrawn_at=None, excluded=False)
    return counted.order_by("pseudonym")
