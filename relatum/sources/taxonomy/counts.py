"""Files of counts, for extrinsic information content."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from relatum.arrays import File, Floats, load_arrays, save_arrays
from relatum.errors import InputError, Message, RelatumError, quoted
from relatum.files.cells import parse_number
from relatum.files.detect import open_table
from relatum.files.input_file import InputFile, TableLike
from relatum.files.numbers import numeric_columns, read_numbers
from relatum.files.table import Row
from relatum.files.text import text_lines
from relatum.files.workbook import as_text_table
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.words import counted

FORMAT_VERSION = 1
_ROLES = {
    "word": ("word", "term", "tag", "label", "name", "concept", "id"),
    "count": ("count", "frequency", "freq", "n", "uses", "occurrences", "assignments"),
}


@dataclass(frozen=True)
class WordCounts:
    counts: Mapping[str, float]
    by_synset: bool = False
    """Keyed by WordNet's offsets, with descendants already included, as in Pedersen's files."""
    notes: Sequence[str] = ()
    reading: str = ""
    """One line on how its file was read. Neither it nor the notes are stored."""

    def concept_counts(self, taxonomy: Taxonomy) -> Floats:
        """A word counts once for every concept that subsumes any of its senses."""
        if self.by_synset:
            if taxonomy.origin != "WordNet" or self.counts.keys() - set(taxonomy.ids):
                raise RelatumError(
                    "These counts belong to another taxonomy or WordNet version.",
                    code="other_taxonomy",
                )
            return np.array([self.counts.get(id, 0) for id in taxonomy.ids], dtype=np.float64)
        subsuming = taxonomy.senses_matrix(list(self.counts)) @ taxonomy.ancestors.astype(bool)
        return np.fromiter(self.counts.values(), np.float64) @ subsuming

    def save(self, file: File) -> None:
        facts = {"counts": self.counts, "by_synset": self.by_synset}
        save_arrays(file, kind="count list", version=FORMAT_VERSION, facts=facts, arrays={})

    @classmethod
    def load(cls, file: File) -> "WordCounts":
        return cls(**load_arrays(file, kind="count list", version=FORMAT_VERSION)[0])


def read_counts(file: TableLike) -> WordCounts:
    """Read a word or id and a count a row, or one of Pedersen's WordNet IC files.

    Args:
        file: A path, a data frame, or a list of tuples.

    Returns:
        The counts, for the option `ic` of `make_measure`.

    Raises:
        InputError: If the file cannot be read. The message names the line and the cause.

    Examples:
        >>> relatum.read_counts("counts.csv").counts["dog"]
        30.0
    """
    file = as_text_table(InputFile.of(file))
    if next((line for _, line in text_lines(file) if line.strip()), "").startswith("wnver::"):
        return _read_synset_counts(file)
    table = open_table(file, roles=_ROLES, min_width=2)
    usual = (1, 0) if numeric_columns(table) == [0] else (0, 1)
    word, count = table.find_two("word", "count", otherwise=usual)
    given, first_rows = list[tuple[str, str]](), dict[str, Row]()
    for row in table.rows():
        table.require_width(row, needed=max(word, count) + 1)
        given.append((row[1][word], row[1][count]))
        first_rows.setdefault(row[1][count], row)
    read = read_numbers(table, list(first_rows.values()), count, what="count", whole=True)
    numbers = dict(zip(first_rows, read, strict=True))
    for cell, number in numbers.items():
        if not 0 <= number < 1e18:
            line = first_rows[cell][0]
            raise table.error(f"{quoted(cell)} is not a count.", line, code="bad_count")
    counts = defaultdict[str, float](float)
    for name, cell in given:
        counts[name] += numbers[cell]
    taken = f"{counted(len(counts), 'word')}, with counts in {table.short_label(count)}"
    reading = table.describe_reading(taken, (word, count))
    return WordCounts(dict(counts), notes=table.notes, reading=reading)


def _read_synset_counts(file: InputFile) -> WordCounts:
    counts = {}
    for line, text in text_lines(file):
        key, count, *_ = [*text.split(), "", ""]
        if key.endswith("n") and not key.startswith("wnver::"):
            if (number := parse_number(count)) is None or number < 0:
                raise InputError(
                    file.name, f"{quoted(count)} is not a count.", line=line, code="bad_count"
                )
            counts[key] = number
    reading = Message(
        "reading", f"{file.name}: counts of {counted(len(counts), 'WordNet synset')}."
    )
    return WordCounts(counts, by_synset=True, reading=reading)
