"""A bundle's files, from its zip or its folder, and the check of their sums."""

import csv
import hashlib
import io
import json
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from relatum.errors import InputError, quoted
from relatum.publishing.bundle.manifest import SUMS
from relatum.words import listed

MAX_BYTES = 2_000_000_000
MAX_FILES = 1000
MAX_DOCUMENT = 10_000_000
"""Of the list of sums, and of each JSON file that is read."""
_SUM = re.compile(r"([0-9a-fA-F]{64}) [ *](?:\./)?([^/\\]+)")
_BLOCK = 1 << 20
_UNREADABLE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_AGAIN = "Download it again."


@dataclass(frozen=True)
class Files:
    name: str
    """The bundle's, for messages."""
    sizes: Mapping[str, int]
    opener: Callable[[str], IO[bytes]]

    def error(self, cause: str, code: str) -> InputError:
        return InputError(self.name, cause, code=code)

    def malformed(self, file: str, fault: str) -> InputError:
        return self.error(f"{file} is not as Relatum writes it: {fault}.", "malformed_bundle")

    def too_large(self, what: str, most: int) -> InputError:
        return self.error(
            f"it holds over {most:,} {what}, which is more than can be verified.",
            "bundle_too_large",
        )

    @contextmanager
    def open(self, file: str) -> Iterator[IO[bytes]]:
        try:
            with self.opener(file) as stream:
                yield stream
        except _UNREADABLE as error:
            cause = f"{quoted(file)} is damaged or encrypted, or may not be read. {_AGAIN}"
            raise self.error(cause, "damaged_bundle") from error

    def text(self, file: str) -> str:
        if self.sizes[file] > MAX_DOCUMENT:
            raise self.too_large(f"bytes in {file}", MAX_DOCUMENT)
        with self.open(file) as stream:
            return stream.read().decode("utf-8-sig", errors="replace")

    def document(self, file: str) -> dict[str, Any]:
        try:
            found = json.loads(self.text(file))
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise self.malformed(file, "it is no JSON object")
        return found

    def rows(self, file: str) -> Iterator[list[str]]:
        """Those of a CSV file, its header first. They all have the same width."""
        with self.open(file) as stream:
            reader = csv.reader(io.TextIOWrapper(stream, encoding="utf-8-sig", newline=""))
            try:
                yield (header := next(reader, []))
                for row in reader:
                    if len(row) != len(header):
                        fault = f"line {reader.line_num:,} has {len(row)} cells, not {len(header)}"
                        raise self.malformed(file, fault)
                    yield row
            except (csv.Error, UnicodeDecodeError) as error:
                raise self.malformed(file, "it is not CSV in UTF-8") from error


@contextmanager
def open_bundle(path: Path) -> Iterator[Files]:
    """A zip or a folder. Nothing is unpacked to the disk."""
    try:
        is_folder = path.is_dir()
        files = _of_folder(path) if is_folder else None
        stream = io.BytesIO() if is_folder else path.open("rb")
    except OSError as error:
        cause = (error.strerror or "it cannot be opened").lower()
        raise InputError(str(path), f"{cause}.", code="cannot_open") from error
    with stream:
        files = files or _of_zip(str(path), stream)
        if len(files.sizes) > MAX_FILES:
            raise files.too_large("files", MAX_FILES)
        if sum(files.sizes.values()) > MAX_BYTES:
            raise files.too_large("bytes", MAX_BYTES)
        yield files


def check_sums(files: Files) -> list[str]:
    """Return the files that the sums cover."""
    sums = {}
    for number, line in enumerate(files.text(SUMS).splitlines(), 1):
        if (found := _SUM.fullmatch(line.strip())) and found[2] not in sums:
            sums[found[2]] = found[1].lower()
        elif line.strip():
            cause = f"line {number} of {SUMS} is not the sum of a further file. {_AGAIN}"
            raise files.error(cause, "damaged_bundle")
    if missing := [name for name in sums if name not in files.sizes]:
        raise files.error(f"it lacks {some(missing)}. {_AGAIN}", "file_missing")
    if not (changed := [name for name in sums if _sum(files, name) != sums[name]]):
        return list(sums)
    if all(_sum(files, name, b"\r") == sums[name] for name in changed):
        cause = (
            f"the line endings of {some(changed)} were changed, as Git does on Windows. "
            "Verify the zip, or check the files out with core.autocrlf=false."
        )
        raise files.error(cause, "line_endings_changed")
    cause = f"the checksum is wrong for {some(changed)}: changed or cut short since it was made."
    raise files.error(cause, "file_changed")


def some(names: Collection[str]) -> str:
    first = [quoted(name) for name in sorted(names)[:5]]
    return listed([*first, *[f"{len(names) - 5:,} more"] * (len(names) > 5)])


def _sum(files: Files, name: str, without: bytes = b"") -> str:
    digest = hashlib.sha256()
    with files.open(name) as stream:
        for block in iter(partial(stream.read, _BLOCK), b""):
            digest.update(block.replace(without, b"") if without else block)
    return digest.hexdigest()


def _of_folder(path: Path) -> Files:
    """`path` may also be the folder into which the zip was unpacked."""
    places = [path / SUMS] if (path / SUMS).is_file() else list(path.glob(f"*/{SUMS}"))
    folder = _only(str(path), [str(place.parent) for place in places])
    sizes = {one.name: one.stat().st_size for one in Path(folder).iterdir() if one.is_file()}
    if SUMS not in sizes:
        _only(str(path), [])
    return Files(str(path), sizes, lambda name: Path(folder, name).open("rb"))


def _of_zip(name: str, stream: IO[bytes]) -> Files:
    is_zip = stream.seekable() and stream.read(2) == b"PK"
    try:
        archive = zipfile.ZipFile(stream)
    except (*_UNREADABLE, ValueError) as error:
        if is_zip:
            cause = f"the zip is cut short or damaged. {_AGAIN}"
            raise InputError(name, cause, code="damaged_bundle") from error
        cause = "this is not a bundle. Give the zip that Relatum made, or its unpacked folder."
        raise InputError(name, cause, code="not_a_bundle") from error
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    paths = [PurePosixPath(entry.filename) for entry in entries]
    # Programs differ in which of the two they unpack, and so do disks that ignore case.
    for path, count in Counter(str(path).casefold() for path in paths).items():
        if count > 1:
            raise InputError(name, f"it holds {quoted(path)} twice.", code="file_twice")
    folder = _only(name, [str(path.parent) for path in paths if path.name == SUMS])
    inside = {
        str(path.relative_to(folder)): entry
        for path, entry in zip(paths, entries, strict=True)
        if path.is_relative_to(folder)
    }
    sizes = {file: entry.file_size for file, entry in inside.items()}
    return Files(name, sizes, lambda file: archive.open(inside[file]))


def _only(name: str, folders: list[str]) -> str:
    if not folders:
        cause = f"it has no {SUMS}, so it is not a bundle, or not a whole one."
        raise InputError(name, cause, code="not_a_bundle")
    if len(folders) > 1:
        cause = f"it holds several bundles ({some(folders)}). Give one of their folders."
        raise InputError(name, cause, code="several_bundles")
    return folders[0]
