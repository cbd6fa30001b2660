"""Array types, look-ups in ragged rows, and the file format that stores arrays."""

import json
import zipfile
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from relatum.errors import RelatumError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
File = str | Path | IO[bytes]
_ROWS_AT_ONCE = 256
_CSR_PARTS = ("data", "indices", "indptr")


def expand(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """List every position of several runs: which run it belongs to, and the position itself."""
    owner = np.repeat(np.arange(len(lengths)), lengths)
    offsets = starts - (np.cumsum(lengths) - lengths)
    return owner, np.arange(len(owner)) + offsets[owner]


def row_members(matrix: sparse.csr_array, rows: Ints) -> tuple[Ints, Ints]:
    """List the filled cells of some rows: the place of each one's row in `rows`, and its column."""
    starts = matrix.indptr[rows].astype(np.int64)
    owner, cell = expand(starts, matrix.indptr[rows + 1] - starts)
    return owner, matrix.indices[cell].astype(np.int64)


def entries(matrix: sparse.csr_array, rows: Ints, columns: Ints) -> np.ndarray:
    """The cell at each row and column, as a dense array even if there are none."""
    return matrix[rows, columns] if len(rows) else np.empty(0, dtype=matrix.dtype)


def dot_products(vectors: sparse.csr_array, a: Ints, b: Ints) -> Floats:
    """Multiply blocks of distinct rows, since a common word's long row recurs in many pairs.

    Each product is summed in the order of the columns, whatever else is in its block.
    """
    products = np.empty(len(a))
    firsts, first = np.unique(a, return_inverse=True)
    for start in range(0, len(firsts), _ROWS_AT_ONCE):
        these = np.flatnonzero((first >= start) & (first < start + _ROWS_AT_ONCE))
        seconds, second = np.unique(b[these], return_inverse=True)
        block = vectors[firsts[start : start + _ROWS_AT_ONCE]] @ vectors[seconds].T
        products[these] = block.toarray()[first[these] - start, second]
    return products


def save_arrays(
    file: File, *, kind: str, version: int, facts: Mapping[str, Any], arrays: Mapping[str, Any]
) -> None:
    """Write dense and sparse arrays, with JSON facts and a format version, as one .npz file."""
    stored: dict[str, Any] = {}
    shapes = {}
    for name, array in arrays.items():
        if sparse.issparse(array):
            shapes[name] = [int(side) for side in array.shape]
            stored |= {f"{name}.{part}": getattr(array, part) for part in _CSR_PARTS}
        else:
            stored[name] = array
    header = {"kind": kind, "version": version, "facts": facts, "sparse": shapes}
    # Given a name, NumPy would add .npz to it.
    with Path(file).open("wb") if isinstance(file, str | Path) else nullcontext(file) as out:
        np.savez(out, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **stored)


def load_arrays(file: File, *, kind: str, version: int) -> tuple[dict[str, Any], dict[str, Any]]:
    """Read back the facts and arrays of `save_arrays`. Nothing is unpickled."""
    try:
        with np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        stored_kind, stored_version = header["kind"], header["version"]
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise RelatumError(
            f"This is not a stored {kind}, or it is damaged.", code="damaged_artefact"
        ) from error
    if stored_kind != kind:
        raise RelatumError(f"This is a stored {stored_kind}, not a {kind}.", code="wrong_artefact")
    if stored_version > version:
        raise RelatumError(
            f"This {kind} was stored by a newer Relatum. Upgrade to open it.", code="newer_format"
        )
    for name, shape in header["sparse"].items():
        parts = tuple(arrays.pop(f"{name}.{part}") for part in _CSR_PARTS)
        arrays[name] = sparse.csr_array(parts, shape=tuple(shape))
    return header["facts"], arrays
