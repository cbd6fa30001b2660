"""A folksonomy, in the forms in which a caller may have it."""

from relatum.errors import warned
from relatum.files.input_file import TableLike
from relatum.sources.folksonomy.folksonomy import Folksonomy


def as_folksonomy(given: Folksonomy | TableLike) -> Folksonomy:
    """A folksonomy as it is, or one read from a table, with a warning for each note."""
    if isinstance(given, Folksonomy):
        return given
    from relatum.sources.folksonomy.read import read_folksonomy  # DuckDB is slow to import.

    warned((folksonomy := read_folksonomy(given)).report)
    return folksonomy
