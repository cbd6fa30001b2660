"""The one way to a DuckDB connection: out of core, under a memory limit, and offline."""

import csv
import fcntl
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import duckdb

from relatum.errors import RelatumError
from relatum.files.sizes import size_setting
from relatum.files.text import MAX_LINE_LENGTH

CSV_LIMITS = f"max_line_size = {8 * MAX_LINE_LENGTH}, buffer_size = {8 * MAX_LINE_LENGTH}"
_PREFIX = "relatum-scratch-"
_ROWS_AT_ONCE = 1_000_000
_BYTES_AT_ONCE = 14_000_000


@dataclass(frozen=True)
class Scratch:
    """A database that lasts for one piece of work. Queries are ours, never a user's text."""

    sql: duckdb.DuckDBPyConnection
    folder: Path

    def load(self, into: str, columns: dict[str, str], rows: Iterable[Sequence[object]]) -> None:
        """Stream rows through a statement that ends by selecting from them."""
        path, rows = self.folder / "rows.csv", iter(rows)
        for first in rows:
            with path.open("w", encoding="utf-8", newline="") as out:
                some = chain([first], islice(rows, _ROWS_AT_ONCE))
                csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(some)
            self.sql.execute(
                f"""{into} FROM read_csv($path, columns = $columns, header = false, {CSV_LIMITS},
                    auto_detect = false, delim = ',', quote = '"', escape = '"',
                    new_line = '\\n')""",
                {"path": str(path), "columns": columns},
            )

    @contextmanager
    def feeding(self, statement: str, given: dict[str, Any]) -> Iterator[Callable[[bytes], None]]:
        """Take whole lines, and run a statement on each batch, as `$path`, while more arrive."""
        path, waiting, running = self.folder / "batch.csv", list[bytes](), list[Future]()

        def read(batch: list[bytes]) -> None:
            with path.open("wb") as out:
                out.writelines(batch)
            cursor.execute(statement, {**given, "path": str(path)})

        def feed(lines: bytes, *, at_least: int = _BYTES_AT_ONCE) -> None:
            waiting.append(lines)
            if sum(map(len, waiting)) >= at_least:
                while running:
                    running.pop().result()
                running.append(thread.submit(read, waiting.copy()))
                waiting.clear()

        with self.sql.cursor() as cursor, ThreadPoolExecutor(1) as thread:
            yield feed
            feed(b"", at_least=1)
            for last in running:
                last.result()

    def run(self, statement: str, tick: Callable[[], None]) -> None:
        """Run a long statement. `tick` is called every second, and stops it by raising."""
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(self.sql.execute, statement)
            try:
                while not wait([running], 1).done:
                    tick()
            except BaseException:
                self.sql.interrupt()
                raise
            running.result()

    def value(self, query: str) -> Any:
        return self.sql.execute(query).fetchall()[0][0]


@contextmanager
def scratch_database() -> Iterator[Scratch]:
    """Work within `RELATUM_IMPORT_MEMORY`, spilling to a temporary folder beyond it."""
    memory = size_setting("RELATUM_IMPORT_MEMORY", default="1GB", least="400MB")
    with scratch_folder() as folder:
        settings: dict[str, str | bool | int | float | list[str]] = {
            # DuckDB overshoots its limit a little, and the rest of the program needs room too.
            "memory_limit": f"{0.6 * memory:.0f}B",
            "threads": max(1, min(os.cpu_count() or 1, int(memory / 250e6))),
            "temp_directory": str(folder / "spill"),
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "preserve_insertion_order": False,
        }
        try:
            with duckdb.connect(config=settings) as connection:
                connection.execute("SET enable_progress_bar = false")
                yield Scratch(connection, folder)
        except (duckdb.OutOfMemoryException, MemoryError, duckdb.IOException, OSError) as error:
            # DuckDB calls it a lack of memory when there is no room to spill to.
            if isinstance(error, duckdb.IOException | OSError) or "offload" in str(error):
                cause = (
                    f"The import cannot write to {folder.parent}. Free some space, or set TMPDIR."
                )
                raise RelatumError(cause, code="cannot_write") from error
            cause = (
                f"The import needs more than {memory / 1e6:,.0f} MB. Raise RELATUM_IMPORT_MEMORY."
            )
            raise RelatumError(cause, code="out_of_memory") from error


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. If its process is killed, the next import removes it."""
    for left in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/lock"):
        with suppress(OSError), left.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(left.parent)
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX) as folder,
        Path(folder, "new").open("w") as lock,
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        Path(folder, "new").rename(Path(folder, "lock"))
        yield Path(folder)
