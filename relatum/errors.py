"""The errors that a user can put right, each with a sentence fit to show them."""

import warnings
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Protocol, Self, TypeVar


class Message(str):
    """A sentence for people, with a `code` for programs that stays if the wording changes."""

    code: str

    def __new__(cls, code: str, text: str) -> Self:
        message = super().__new__(cls, text)
        message.code = code
        return message

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.code, str(self)


class RelatumError(Exception):
    """Something the user can fix. `str(error)` names the cause, and `error.code` names its kind.

    Examples:
        >>> try:
        ...     relatum.plan_study(pairs=0, ratings_per_pair=5)
        ... except relatum.RelatumError as error:
        ...     print(error.code, error)
        below_one Pairs, ratings and the batch must each be at least 1.
    """

    def __init__(self, *args: object, code: str = "invalid") -> None:
        super().__init__(*args)
        self.code = code

    @property
    def message(self) -> Message:
        return Message(self.code, str(self))


class InputError(RelatumError):
    """A file that cannot be read as it stands.

    Examples:
        >>> str(relatum.InputError("pairs.csv", "the score is missing.", line=3))
        'pairs.csv, line 3: the score is missing.'
    """

    def __init__(
        self, file: str, cause: str, *, line: int | None = None, code: str = "invalid"
    ) -> None:
        super().__init__(file, cause, code=code)
        self.file, self.cause, self.line = file, cause, line

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}"


class Noted(Protocol):
    @property
    def notes(self) -> Sequence[str]: ...


N = TypeVar("N", bound=Noted)


def warned(read: N) -> N:
    """Turn the notes on a table into warnings, for a caller who never sees what was `read`."""
    for note in read.notes:
        warnings.warn(note, stacklevel=4)
    return read


def code_of(text: str) -> str:
    """The code of a `Message`, and nothing for plain text."""
    return getattr(text, "code", "")


def prefixed(start: str, text: str) -> Message:
    return Message(code_of(text), start + text)


def quoted(text: str, *, limit: int = 60) -> str:
    """Show a user's text inside a message, shortened and with control characters made visible."""
    shown = text if len(text) <= limit else text[:limit] + "…"
    return "“" + "".join(c if c.isprintable() else repr(c)[1:-1] for c in shown) + "”"


def unknown(what: str, name: str, choices: Iterable[str]) -> RelatumError:
    """The error for a name that is not among `choices`, with the likeliest one offered."""
    known = list(choices)
    close = get_close_matches(name, known, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return RelatumError(
        f"There is no {what} {quoted(name)}.{hint} Choose from {', '.join(known)}.",
        code="unknown_name",
    )
