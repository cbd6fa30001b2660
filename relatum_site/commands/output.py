"""Results go to standard output; everything else goes to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill
from typing import IO, TYPE_CHECKING, Any, TypeVar

from tabulate import tabulate
from tqdm import tqdm

from relatum.display import as_shown
from relatum.errors import RelatumError, unknown
from relatum.files.table import Described

if TYPE_CHECKING:
    from relatum.files.results import ResultTable
    from relatum.publishing.charts.chart import Chart

R = TypeVar("R", bound=Described)


def say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Yield what takes the share done and the step under way. It shows only on a terminal."""
    with tqdm(total=1, disable=None, leave=False, bar_format="{l_bar}{bar}|") as bar:

        def report(share: float, step: str) -> None:
            bar.set_description(step, refresh=False)
            bar.update(share - bar.n)

        yield report


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"note: {note}")


def tell(read: R) -> R:
    """Say how a file was `read`, and the notes on it."""
    say(f"read {read.reading}")
    warn(read.notes)
    return read


def print_json(document: object) -> None:
    indent = 2 if sys.stdout.isatty() else None  # Indenting is several times slower.
    print(json.dumps(document, allow_nan=False, indent=indent), flush=True)


def print_table(rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> None:
    """Print aligned columns: text to the left, then numbers to the right."""
    cells = [[as_shown(value) for value in row] for row in rows]
    if cells:
        sides = ["left" if at < text_columns else "right" for at in range(len(cells[0]))]
        print(tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True), flush=True)


def print_records(records: Sequence[Mapping[str, object]]) -> None:
    print_table([list(records[0]), *(list(record.values()) for record in records)])


def file_format_of(file: str) -> str:
    return Path(file).suffix.removeprefix(".").lower()


def table_format_of(file: str) -> str:
    """The format of a table that is to be written to `file`. Without a known ending, it is CSV."""
    return found if (found := file_format_of(file)) in ("tsv", "xlsx") else "csv"


def save_chart(chart: "Chart", file: str) -> None:
    from relatum.publishing.charts.chart import MEDIA_TYPES

    file_format = file_format_of(file)
    if file_format not in MEDIA_TYPES:
        raise unknown("chart format", file_format, MEDIA_TYPES)
    save_file(chart.render(file_format), file)


def save_file(content: bytes | IO[bytes], file: str | Path) -> None:
    try:
        with Path(file).open("wb") as out:
            out.writelines([content] if isinstance(content, bytes) else content)
    except OSError as error:
        raise RelatumError(
            f"{file} cannot be written: {error.strerror}.", code="cannot_write"
        ) from error


def print_results(table: "ResultTable") -> None:
    print_table([table.header, *table.plain])
    print(f"\n{fill(table.caption, 100)}")


def print_verdict(verdict: Mapping[str, Any]) -> None:
    """`verdict` is as `Verdict.as_json` gives it."""
    for line in (verdict["sentence"], *verdict["notes"]):
        print(fill(line, 100, break_on_hyphens=False, break_long_words=False))
    if verdict["standings"]:
        header = (
            "measure",
            f"Spearman on all {verdict['pairs']:,} pairs",
            "95% interval",
            "scored",
        )
        columns = ("measure", "spearman_all", "spearman_all_ci", "pairs_scored")
        rows = (
            (*(one[name] for name in columns), "yes" if one["contender"] else "no")
            for one in verdict["standings"]
        )
        print()
        print_table([(*header, "may be the best"), *rows])
    for name, why in verdict["left_out"].items():
        print(f"{name} is not ranked. {why}")


def print_prediction(found: Mapping[str, Any]) -> None:
    """`found` is as `TagPrediction.as_json` gives it."""
    print(fill(found["sentence"], 100, break_on_hyphens=False), end="\n\n")
    header = ("measure", f"recall at 5 on {found['posts_tested']:,} posts", "95% interval")
    columns = ("measure", "recall_at_5", "recall_at_5_ci", "over_conditional_ci", "mrr")
    rows = ([one[name] for name in columns] for one in found["results"])
    print_table([(*header, "against conditional", "MRR"), *rows])
