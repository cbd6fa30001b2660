"""Which assignments of a folksonomy are kept."""

import math
import time
from dataclasses import dataclass
from functools import cached_property

import regex

from relatum.errors import RelatumError, quoted
from relatum.words import normalise

PAPER_PATTERN = r"^\w+$"
PAPER_BOTS = ("dblp", "fbw_hannover", "fbw", "taggora")
_PATTERN_SECONDS = 3.0
_MAX_REPEATS = 100_000


@dataclass(frozen=True)
class Filters:
    """Which assignments of a folksonomy are kept.

    They apply in this order: case, merges, users, pattern, and the `top` most used of what is left.

    Examples:
        >>> relatum.read_folksonomy("tags.csv", filters=relatum.Filters(pattern="^c")).tags
        ['car', 'cat']
    """

    lowercase: bool = True
    excluded_users: tuple[str, ...] = ()
    pattern: str | None = None
    """A regular expression that must match somewhere in a tag."""
    top: int = 10_000
    max_post_tags: int = 500
    """A post with more of the kept tags does not count for co-occurrence."""
    merges: tuple[tuple[str, str], ...] = ()
    """Each a tag, and the tag that it is counted as."""

    def __post_init__(self) -> None:
        if self.top < 1:
            raise RelatumError("The number of top tags must be at least 1.", code="below_one")
        _ = self.merged
        # Compiling unrolls counted repeats, so nested ones can fill the memory.
        repeats = (max(int(n[:9]), 1) for n in regex.findall(r"\{\s*([0-9]+)", self.pattern or ""))
        if math.prod(repeats) > _MAX_REPEATS:
            cause = f"The pattern {quoted(self.pattern or '')} repeats too much. Simplify it."
            raise RelatumError(cause, code="pattern_repeats")
        try:
            regex.compile(self.pattern or "")
        except (regex.error, RecursionError, OverflowError) as error:
            cause = (
                f"The pattern {quoted(self.pattern or '')} is not a regular expression: {error}."
            )
            raise RelatumError(cause, code="bad_pattern") from error

    @cached_property
    def merged(self) -> dict[str, str]:
        """What each merged tag ends up as, once chains of merges are followed."""
        given: dict[str, str] = {}
        for pair in self.merges:
            tag, into = (normalise(word, lowercase=self.lowercase) for word in pair)
            if not into or given.setdefault(tag, into) != into:
                cause = f"The tag {quoted(tag)} must be merged into exactly one other."
                raise RelatumError(cause, code="bad_merge")
        given = {tag: into for tag, into in given.items() if tag != into}
        for _ in range(len(given).bit_length()):  # Each round halves what is left of a chain.
            given = {tag: given.get(into, into) for tag, into in given.items()}
        for tag in sorted(tag for tag, into in given.items() if into in given):
            raise RelatumError(f"The merges of {quoted(tag)} go in a circle.", code="bad_merge")
        return given

    @classmethod
    def paper(cls, *, top: int = 10_000) -> "Filters":
        """The preprocessing of the Bib100 paper: alphanumeric tags, and no BibSonomy bots."""
        return cls(excluded_users=PAPER_BOTS, pattern=PAPER_PATTERN, top=top)

    def matches(self, tags: list[str]) -> list[bool]:
        if not self.pattern:
            return [True] * len(tags)
        search = regex.compile(self.pattern).search
        deadline = time.monotonic() + _PATTERN_SECONDS + len(tags) / 10_000
        try:
            found = (search(tag, timeout=max(deadline - time.monotonic(), 0)) for tag in tags)
            return [match is not None for match in found]
        except TimeoutError:
            cause = f"The pattern {quoted(self.pattern)} takes too long. Simplify it."
            raise RelatumError(cause, code="pattern_too_slow") from None
