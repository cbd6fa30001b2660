"""What a kind of source must say about itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import IO, Any

from django.core.files.storage import default_storage

from relatum.design.sources import Candidate
from relatum.files.input_file import FileLike, Progress

Report = dict[str, Any]
"""What a source holds, for its page: sizes, `examples` and `notes`."""
EXAMPLES = 12


@dataclass(frozen=True)
class Conversion:
    """A user's file, to be read with these settings and written to `out` as an artefact."""

    file: FileLike
    settings: Mapping[str, Any]
    progress: Progress
    out: IO[bytes]


@dataclass(frozen=True)
class Setting:
    """What a user may say about a file. It is text, unless it has `choices` or is a flag."""

    name: str
    label: str
    help: str = ""
    choices: Mapping[str, str] | None = None
    """The label under the empty key describes the default."""
    is_flag: bool = False


@dataclass(frozen=True)
class SourceKind:
    key: str
    """As it is stored: at most 20 characters."""
    label: str
    provides: str
    """What a kind of measure must need, to be computed from it."""
    load: Callable[[Any], Any]
    """From a `Source` row to the object that those measures take."""
    convert: Callable[[Conversion], Report] | None = None
    """With it, a source of this kind can be added from a file."""
    help: str = ""
    """What the file holds or, for a kind that only the operator adds, what it is."""
    settings: tuple[Setting, ...] = ()
    words: Callable[[Any], tuple[Iterable[str], str]] | None = None
    """From the loaded object: the words among which to seek neighbours, and what they are."""
    candidates: Callable[[Any, str], Sequence[Candidate]] | None = None
    """From the loaded object and the name of a branch: its terms for a vocabulary, best first."""
    route: str = "source"
    """The name of its page."""
    add_route: str = ""
    """The name of the page on which a project adds one, if it has a page of its own."""
    gives_counts: bool = False
    """It can give information content to a taxonomy measure."""
    is_single_taxonomy: bool = False
    is_built_in: bool = False
    """Every project has one, and they share its artefact."""
    is_for_operators: bool = False

    @property
    def gives_vocabulary(self) -> bool:
        return self.candidates is not None or self.provides == "folksonomy"

    def unknown_settings(self, given: Iterable[str]) -> set[str]:
        return set(given) - {setting.name for setting in self.settings}


def from_artefact(read: Callable[[IO[bytes]], Any]) -> Callable[[Any], Any]:
    """A `load` that gives the source's stored artefact to `read`."""
    return lambda source: _read(read, source.artefact)


@lru_cache(maxsize=4)  # An artefact never changes, so each process keeps the last few.
def _read(read: Callable[[IO[bytes]], Any], key: str) -> Any:
    with default_storage.open(key) as file:
        return read(file)
