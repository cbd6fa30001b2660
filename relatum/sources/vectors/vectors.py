"""Word vectors on disk. Memory holds a hash of each word, and only the rows asked for.

The file is the float32 rows, then an index in the form of `save_arrays`, then the index's offset.
"""

import io
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import IO, Any

import numpy as np

from relatum.arrays import load_arrays, save_arrays
from relatum.words import label_key, normalise

FORMAT_VERSION = 1
FLOAT = np.dtype("<f4")
_WORDS_KEPT = 50_000


@dataclass(frozen=True, eq=False)
class Vectors:
    """Word vectors on disk, as `read_vectors` gives them. Rows are read as they are needed.

    Examples:
        >>> relatum.read_vectors("vectors.txt").rows(["cat"]).tolist()
        [[1.0, 0.0]]
    """

    opener: Callable[[], IO[bytes]]
    count: int
    dimensions: int
    words: Sequence[str]
    """The first of them, which in published files are the commonest."""
    notes: Sequence[str]
    _index: dict[str, np.ndarray]
    reading: str = ""
    """One line on how its file was read. It is not stored, nor are the next."""
    first_keys: Sequence[str] = ()
    """As its file has them, whichever words were kept."""

    @classmethod
    def open(cls, opener: Callable[[], IO[bytes]]) -> "Vectors":
        with opener() as file:
            end = max(file.seek(0, io.SEEK_END) - 8, 0)
            file.seek(end)
            file.seek(min(int.from_bytes(file.read(), "little"), end))
            stored = io.BytesIO(file.read()[:-8])
        facts, index = load_arrays(stored, kind="set of vectors", version=FORMAT_VERSION)
        return cls(opener, **facts, _index=index)

    def rows(self, words: Sequence[str]) -> np.ndarray:
        """Each word as written or, failing that, the first that differs only in case or `_`."""
        places = np.full(len(words), -1)
        for name, form in _FORMS.items():
            hashes, keys = self._index[name], [form(word) for word in words]
            if len(hashes):
                wanted = np.array([_hash(key) for key in keys], np.uint64)
                at = np.minimum(np.searchsorted(hashes, wanted), len(hashes) - 1)
                found = (places < 0) & (hashes[at] == wanted) & np.fromiter(map(bool, keys), bool)
                places[found] = self._index[f"{name} rows"][at[found]]
        rows, size = (
            np.zeros((len(words), self.dimensions), FLOAT),
            self.dimensions * FLOAT.itemsize,
        )
        with self.opener() as file:
            for at in np.argsort(places)[np.count_nonzero(places < 0) :].tolist():
                file.seek(int(places[at]) * size)
                rows[at] = np.frombuffer(file.read(size), FLOAT)
        return rows


def write_vectors(
    out: IO[bytes],
    entries: Iterable[tuple[str, np.ndarray]],
    dimensions: int,
    notes: list[str],
    word_in: Callable[[str], str | None] | None = None,
) -> dict[str, Any]:
    """Store keys with their vectors, and return the facts kept. `notes` is read at the end.

    `word_in` gives the plain word in a key, under which its vector is found too.
    """
    hashes, words = {name: array("Q") for name in _FORMS}, list[str]()
    plain = array("Q")
    for word, vector in entries:
        out.write(vector.astype(FLOAT, copy=False).tobytes())
        for name, form in _FORMS.items():
            hashes[name].append(_hash(form(word)))
        shown = word_in(word) if word_in else word
        if word_in:
            plain.append(_hash(label_key(shown or word)))
        if shown is not None and len(words) < _WORDS_KEPT:
            words.append(shown)
    count = len(hashes["exact"])
    hashes["folded"] += plain
    index = {}
    for name, values in hashes.items():
        index[name], first = np.unique(np.array(values, dtype=np.uint64), return_index=True)
        index[f"{name} rows"] = (first % max(count, 1)).astype(np.uint32)
    facts = {
        "count": count,
        "dimensions": dimensions,
        "words": list(dict.fromkeys(words)) if word_in else words,
        "notes": notes,
    }
    stored, offset = io.BytesIO(), out.tell()
    save_arrays(stored, kind="set of vectors", version=FORMAT_VERSION, facts=facts, arrays=index)
    out.write(stored.getbuffer())
    out.write(offset.to_bytes(8, "little"))
    return facts


def _hash(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(errors="replace"), digest_size=8).digest(), "little")


_FORMS: dict[str, Callable[[str], str]] = {
    "exact": lambda word: "_".join(normalise(word, lowercase=False).split(" ")),
    "folded": label_key,
}
