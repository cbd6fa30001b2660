"""An imported folksonomy: its kept tags, and their three contexts."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from relatum.arrays import File, Floats, Ints, load_arrays, save_arrays
from relatum.errors import RelatumError
from relatum.sources.folksonomy.held_out import HeldOut
from relatum.sources.folksonomy.maturity import maturity
from relatum.sources.taxonomy.counts import WordCounts
from relatum.sources.taxonomy.taxonomy import Taxonomy
from relatum.words import normalise

FORMAT_VERSION = 2
"""Version 1 has no held-out posts."""


@dataclass(frozen=True)
class Sizes:
    users: int
    tags: int
    resources: int
    assignments: int


@dataclass(frozen=True)
class ImportReport:
    raw: Sizes
    """After normalising tags and removing repeats, before the filters."""
    filtered: Sizes
    skipped_rows: int
    skipped_examples: list[tuple[int, str]]
    """The line and reason of the first hundred skipped rows."""
    notes: list[str]
    frequency_curve: list[tuple[int, int]]
    """Rank and uses of the unfiltered tags, at ranks evenly spread on a log scale."""
    long_posts: int = 0
    """Posts with too many tags to count for co-occurrence."""
    as_written: Sizes | None = None
    """As `raw`, but `Rock` and `rock` are always two tags. Release 0.1.0 did not count this."""
    reading: str = ""
    """One line on how the file was read. Release 0.1.0 did not store one."""

    @property
    def before(self) -> Sizes:
        """Before every filter, that on case too, if that is known."""
        return self.as_written or self.raw


@dataclass(frozen=True, eq=False)
class Folksonomy:
    """A folksonomy's kept tags, with their three contexts.

    Each matrix has a row per tag. Tags run from most to least used, ties alphabetically.

    Examples:
        >>> folksonomy = relatum.read_folksonomy("tags.csv")
        >>> folksonomy.neighbours(folksonomy.find("bus"), count=1)
        ['car']
    """

    tags: list[str]
    by_tag: csr_array
    """How many posts hold both tags. The diagonal is zero."""
    by_resource: csr_array
    """How many users gave the tag to each resource."""
    by_user: csr_array
    """How many resources each user gave the tag."""
    posts: int
    stability: Floats
    """How alike each tag's company is between random halves of the users, from 0 to 1."""
    lowercase: bool
    report: ImportReport
    held_out: HeldOut | None = None
    """Some of its posts, for `predict_tags`. The matrices count them too."""

    @cached_property
    def uses(self) -> Ints:
        return np.asarray(self.by_user.sum(axis=1), dtype=np.int64)

    @cached_property
    def users(self) -> Ints:
        return np.diff(self.by_user.indptr).astype(np.int64)

    @cached_property
    def resources(self) -> Ints:
        return np.diff(self.by_resource.indptr).astype(np.int64)

    @cached_property
    def maturity(self) -> Floats:
        return maturity(self.users, self.stability)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {tag: row for row, tag in enumerate(self.tags)}

    def find(self, word: str) -> int | None:
        """The row of a word, normalised as the tags were."""
        return self._rows.get(normalise(word, lowercase=self.lowercase))

    def neighbours(self, row: int, *, count: int = 5) -> list[str]:
        """The tags most often posted with this one, allowing for how common each is."""
        span = slice(self.by_tag.indptr[row], self.by_tag.indptr[row + 1])
        others, together = self.by_tag.indices[span], self.by_tag.data[span]
        # The constant keeps tags that were used once or twice from always coming first.
        strength = together / np.sqrt(self.uses[others] + 10)
        return [self.tags[at] for at in others[np.lexsort((others, -strength))[:count]]]

    def concept_counts(self, taxonomy: Taxonomy) -> Floats:
        """The uses of the tags that each concept subsumes, for information content."""
        uses = dict(zip(self.tags, self.uses.tolist(), strict=True))
        return WordCounts(uses).concept_counts(taxonomy)

    def for_training(self) -> "Folksonomy":
        """The same tags, with the counts of all posts but the held-out ones."""
        if (held := self.held_out) is None:
            cause = "This folksonomy was imported without posts to test on. Import it again."
            raise RelatumError(cause, code="no_held_out_posts")
        return replace(
            self,
            by_tag=self.by_tag - held.by_tag(),
            by_resource=self.by_resource
            - held.by_column(held.resources, self.by_resource.shape[1]),
            by_user=self.by_user - held.by_column(held.users, self.by_user.shape[1]),
            posts=self.posts - len(held.users),
            held_out=None,
        )

    def save(self, file: File) -> None:
        facts = {"tags": self.tags, "posts": self.posts, "lowercase": self.lowercase}
        facts["report"] = asdict(self.report)
        arrays = {n: getattr(self, n) for n in ("by_tag", "by_resource", "by_user", "stability")}
        if self.held_out:
            arrays |= {f"held_{name}": array for name, array in vars(self.held_out).items()}
        save_arrays(file, kind="folksonomy", version=FORMAT_VERSION, facts=facts, arrays=arrays)

    @classmethod
    def load(cls, file: File) -> "Folksonomy":
        facts, arrays = load_arrays(file, kind="folksonomy", version=FORMAT_VERSION)
        report = facts.pop("report")
        report |= {
            name: Sizes(**report[name])
            for name in ("raw", "filtered", "as_written")
            if report.get(name)
        }
        report |= {
            name: [tuple(entry) for entry in report[name]]
            for name in ("skipped_examples", "frequency_curve")
        }
        if "held_posts" in arrays:
            parts = [arrays.pop(f"held_{name}") for name in ("posts", "users", "resources")]
            arrays["held_out"] = HeldOut(*parts)
        return cls(**facts, **arrays, report=ImportReport(**report))
