"""The one way to a DuckDB connection: out of core, under a memory limit, and offline."""

import csv
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from relatum.errors import RelatumError
from relatum.tables.text import MAX_LINE_LENGTH


@dataclass(frozen=True)
class Scratch:
    """A database that lasts for one piece of work."""

    sql: duckdb.DuckDBPyConnection
    folder: Path

    def load(self, name: str, columns: dict[str, str], rows: Iterable[Sequence[object]]) -> None:
        """Stream rows into a new table. `name` and `columns` are ours, never a user's text."""
        path = self.folder / f"{name}.csv"
        with path.open("w", encoding="utf-8", newline="") as out:
            csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
        self.sql.execute(
            f"""CREATE TABLE {name} AS FROM read_csv($path, columns = $columns, header = false,
                auto_detect = false, delim = ',', quote = '"', escape = '"', new_line = '\\n',
                max_line_size = {8 * MAX_LINE_LENGTH}, buffer_size = {16 * MAX_LINE_LENGTH})""",
            {"path": str(path), "columns": columns},
        )
        path.unlink()


@contextmanager
def scratch_database() -> Iterator[Scratch]:
    """Work within `RELATUM_IMPORT_MEMORY`, spilling to a temporary folder beyond it."""
    memory = os.environ.get("RELATUM_IMPORT_MEMORY") or "1GB"
    with tempfile.TemporaryDirectory(prefix="relatum-") as folder:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": memory,
            "temp_directory": str(Path(folder, "spill")),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "preserve_insertion_order": False,
        }
        try:
            connection = duckdb.connect(config=settings)
        except duckdb.Error as error:
            raise RelatumError(
                f"RELATUM_IMPORT_MEMORY is {memory}, not a size like 2GB."
            ) from error
        with connection:
            try:
                connection.execute("SET enable_progress_bar = false")
                yield Scratch(connection, Path(folder))
            except duckdb.OutOfMemoryException as error:
                cause = f"The import needs more than {memory}. Raise RELATUM_IMPORT_MEMORY."
                raise RelatumError(cause) from error
