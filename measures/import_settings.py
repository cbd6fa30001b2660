"""How a folksonomy is read and filtered, as the flat dictionary that a source stores."""

from collections.abc import Mapping
from typing import Any

from relatum.files.table import TableFormat
from relatum.sources.folksonomy.filters import Filters
from relatum.sources.folksonomy.layout import Columns

DEFAULTS: Mapping[str, Any] = {
    "encoding": None,
    "separator": None,
    "header": None,
    "layout": None,
    "tag_separator": None,
    "user_column": None,
    "tag_column": None,
    "resource_column": None,
    "lowercase": True,
    "pattern": None,
    "excluded_users": [],
    "top": Filters.top,
    "max_post_tags": Filters.max_post_tags,
    "merges": [],
}


def table_format(settings: Mapping[str, Any]) -> TableFormat:
    return TableFormat(settings["encoding"], settings["separator"], settings["header"])


def columns(settings: Mapping[str, Any]) -> Columns:
    named = (settings[f"{role}_column"] for role in ("user", "tag", "resource"))
    return Columns(*[*named, settings["tag_separator"], settings["layout"]])


def filters(settings: Mapping[str, Any]) -> Filters:
    return Filters(
        lowercase=settings["lowercase"],
        excluded_users=tuple(settings["excluded_users"]),
        pattern=settings["pattern"],
        top=settings["top"],
        max_post_tags=settings["max_post_tags"],
        merges=tuple((tag, into) for tag, into in settings.get("merges", ())),
    )


def of(corrections: TableFormat, named: Columns, kept: Filters) -> dict[str, Any]:
    roles = {f"{role}_column": getattr(named, role) for role in ("user", "tag", "resource")}
    given = vars(corrections) | vars(named) | vars(kept) | roles
    return {name: given[name] for name in DEFAULTS}
