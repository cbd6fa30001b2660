"""Lists of words or names: one a line, or the fitting column of a table."""

import re

from relatum.tables.detect import open_table
from relatum.tables.files import FileLike

_ROLES = {"name": ("user", "userid", "username", "users", "spammer", "spammers", "name", "id")}


def read_names(file: FileLike) -> list[str]:
    """Read users' names from a list, or from the user column of a table."""
    table = open_table(file, roles=_ROLES, min_width=1)
    rows = table.all_rows()
    if table.header is None and len(rows) == 1:
        return [name for name in rows[0][1] if name]
    column = table.find("name")
    if column is None and table.width > 1:
        cause = f"it has {table.width} columns. List one name a line, or head a column “user”."
        raise table.error(cause, rows[0][0])
    column = column or 0
    return [cells[column] for _, cells in rows if column < len(cells) and cells[column]]


def split_list(text: str) -> list[str]:
    """Split pasted text at line ends or, if it is one line, at tabs, commas and semicolons."""
    lines = text.strip().splitlines()
    parts = re.split(r"[\t,;]", lines[0]) if len(lines) == 1 else lines
    return list(dict.fromkeys(filter(None, map(str.strip, parts))))
