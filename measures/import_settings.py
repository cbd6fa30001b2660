"""How a folksonomy is read and filtered, as the flat dictionary that a source stores."""

from collections.abc import Mapping
from typing import Any

from relatum.folksonomy.filters import Filters
from relatum.folksonomy.layout import Columns
from relatum.tables.table import TableFormat

DEFAULTS: Mapping[str, Any] = {
    "encoding": None,
    "separator": None,
    "header": None,
    "user_column": None,
    "tag_column": None,
    "resource_column": None,
    "lowercase": True,
    "pattern": None,
    "excluded_users": [],
    "top": Filters.top,
}


def table_format(settings: Mapping[str, Any]) -> TableFormat:
    return TableFormat(settings["encoding"], settings["separator"], settings["header"])


def columns(settings: Mapping[str, Any]) -> Columns:
    return Columns(settings["user_column"], settings["tag_column"], settings["resource_column"])


def filters(settings: Mapping[str, Any]) -> Filters:
    return Filters(
        lowercase=settings["lowercase"],
        excluded_users=tuple(settings["excluded_users"]),
        pattern=settings["pattern"],
        top=settings["top"],
    )
