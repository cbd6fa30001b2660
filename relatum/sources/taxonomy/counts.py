"""Files of counts, for extrinsic information content."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from relatum.arrays import File, Floats, load_arrays, save_arrays
from relatum.errors import InputError, RelatumError, quoted
from relatum.files.cells import MAYBE_THOUSANDS, parse_number
from relatum.files.detect import open_table
from relatum.files.input_file import FileLike, InputFile
from relatum.files.numbers import numeric_columns, read_number
from relatum.files.text import text_lines
from relatum.files.workbook import as_text_table
from relatum.sources.taxonomy.taxonomy import Taxonomy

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
        save_arrays(file, kind="count list", version=FORMAT_VERSION, facts=vars(self), arrays={})

    @classmethod
    def load(cls, file: File) -> "WordCounts":
        return cls(**load_arrays(file, kind="count list", version=FORMAT_VERSION)[0])


def read_counts(file: FileLike) -> WordCounts:
    """Read a word or id and a count a row, or one of Pedersen's WordNet IC files.

    Args:
        file: A path, as text or a `Path`.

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
    counts: Counter[str] = Counter()
    ambiguous, fractions = None, False
    for row in table.rows():
        line, cells = row
        table.require_width(row, needed=max(word, count) + 1)
        if not 0 <= (number := read_number(table, row, count, what="count")) < 1e18:
            raise table.error(f"{quoted(cells[count])} is not a count.", line, code="bad_count")
        counts[cells[word]] += number  # type: ignore[assignment]
        if MAYBE_THOUSANDS.fullmatch(cells[count]):
            ambiguous = ambiguous or (line, quoted(cells[count]))
        else:
            fractions |= not number.is_integer()
    if ambiguous and not fractions:
        cause = f"the count {ambiguous[1]} is ambiguous. Write thousands without a separator."
        raise table.error(cause, ambiguous[0], code="ambiguous_number")
    return WordCounts(dict(counts))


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
    return WordCounts(counts, by_synset=True)
