"""Importing a folksonomy, in bounded memory whatever its size."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

import numpy as np

from relatum.arrays import Ints
from relatum.errors import Message, quoted
from relatum.files.database import scratch_database
from relatum.files.input_file import FileLike, InputFile, TableLike
from relatum.files.table import Table, TableFormat
from relatum.sources.folksonomy.counting import Contexts
from relatum.sources.folksonomy.dumps import (
    RESOURCE_FILES,
    TAG_NAMES_FILE,
    read_resources,
    read_tag_names,
)
from relatum.sources.folksonomy.filters import Filters
from relatum.sources.folksonomy.folksonomy import Folksonomy, ImportReport, Sizes
from relatum.sources.folksonomy.held_out import HeldOut
from relatum.sources.folksonomy.layout import Columns, Layout, open_assignments, plan_rows
from relatum.sources.folksonomy.maturity import context_stability
from relatum.sources.folksonomy.numbering import Numbered, number_assignments, top_tags
from relatum.sources.folksonomy.rows import RowReader, Skipped

Report = Callable[[float, str], None]
_CURVE_POINTS = 200


def read_folksonomy(
    file: TableLike,
    *,
    tags: TableLike | None = None,
    resources: Sequence[FileLike] = (),
    filters: Filters | None = None,
    columns: Columns | None = None,
    table_format: TableFormat | None = None,
    progress: Report | None = None,
    on_skip: Callable[[int, str], object] | None = None,
    seed: int = 0,
) -> Folksonomy:
    """Read a user, a resource and one or more tags a row, or a known dump.

    Faulty rows are skipped, and counted in the result's report.

    Args:
        file: A path, a data frame, or a list of tuples.
        tags: A file of names, if tags are given as ids. It is also found beside the file.
        resources: BibSonomy's `bookmark` and `bibtex` tables, which are found likewise.
        filters: Which assignments to keep.
        columns: Where the user, tag and resource are, if they are not recognised.
        table_format: Corrections to what the reader detects.
        progress: Called with the share that is done, and the step under way.
        on_skip: Called with the line of each skipped row, and the reason.
        seed: For drawing the posts on which `predict_tags` tests. No count depends on it.

    Returns:
        The kept tags, with their contexts.

    Raises:
        InputError: If most rows are faulty, or the filters leave no tags.

    Examples:
        >>> folksonomy = relatum.read_folksonomy("tags.csv")
        >>> folksonomy.tags[:2]
        ['car', 'cat']
    """
    filters, columns = filters or Filters(), columns or Columns()
    report = progress or (lambda share, step: None)
    layout = open_assignments(file, table_format, columns.layout)
    tags, resources, notes = companions(layout, tags, resources)
    plan, skipped = plan_rows(layout, columns, has_names=tags is not None), Skipped(on_skip)
    names, on_names = (None, ()) if tags is None else read_tag_names(tags)
    with scratch_database() as db:
        RowReader(
            plan,
            skipped,
            names=names,
            resources=read_resources(resources) if resources else None,
        ).load(db, lambda share: report(0.4 * share, "Reading the rows"))
        _refuse_if_mostly_faulty(
            layout.table, skipped, sound=db.value("SELECT count(*) FROM given")
        )
        numbered = number_assignments(db, filters, partial(report, 0.5, "Removing repeats"))
        top = top_tags(db, numbered.uses_left, filters)
        if not top:
            cause = "the filters leave no tags. Loosen the pattern or exclude fewer users."
            raise layout.table.error(cause, code="no_tags_left")
        db.sql.close()  # The matrices need its memory.
        contexts = _count(numbered, list(top), filters, report, seed)
        by_resource, by_user = contexts.by_resource(), contexts.by_user
        stability = context_stability(contexts.by_group)
        by_tag = sum(contexts.by_group[1:], contexts.by_group[0])

    users = np.count_nonzero(np.bincount(by_user.indices))
    filtered = Sizes(int(users), len(top), by_resource.shape[1], int(by_user.sum()))
    notes = [*plan.notes, *notes, *on_names, *numbered.notes]
    notes += _warnings(layout, numbered, contexts, filters)
    if plan.tag_separator == "none" and layout.is_plural(plan.tag) and not columns.tag_separator:
        joined = (quoted(tag) for tag in top.values() if re.search(r"[,;|]|><", tag))
        notes += [f"{tag} was read as one tag. See --tag-separator." for tag in islice(joined, 1)]
    curve = _frequency_curve(numbered.uses)
    return Folksonomy(
        tags=list(top.values()),
        by_tag=by_tag,
        by_resource=by_resource,
        by_user=by_user,
        posts=contexts.posts,
        stability=stability,
        lowercase=filters.lowercase,
        report=ImportReport(
            numbered.raw,
            filtered,
            skipped.count,
            skipped.examples,
            notes,
            curve,
            contexts.long_posts,
            numbered.as_written,
            plan.describe(numbered.raw.assignments),
        ),
        held_out=HeldOut.joined(contexts.held_out),
    )


def companions(
    layout: Layout, tags: TableLike | None, resources: Sequence[FileLike]
) -> tuple[TableLike | None, Sequence[FileLike], list[str]]:
    """The files of tag names and of resources, given or found, and notes on those found."""
    beside, found = layout.table.file.beside, list[InputFile]()
    if tags is None and layout.name == "hetrec" and (tags := beside(TAG_NAMES_FILE)):
        found = [tags]
    if not resources and layout.name == "bibsonomy":
        resources = found = [file for name in RESOURCE_FILES if (file := beside(name))]
    return tags, resources, [f"{file.name} was read with it." for file in found]


def _count(
    numbered: Numbered, top: list[int], filters: Filters, report: Report, seed: int
) -> Contexts:
    ranks = np.full(numbered.raw.tags, -1, dtype=np.int32)
    ranks[top] = np.arange(len(top))
    contexts = Contexts(
        tags=len(top),
        users=numbered.raw.users,
        posts=numbered.posts,
        max_post_tags=filters.max_post_tags,
        seed=seed,
    )
    for done, path in enumerate(numbered.slices):
        report(0.7 + 0.25 * done / len(numbered.slices), "Counting the tags' contexts")
        resource, user, tag = np.load(path)
        keep = (rank := ranks[tag]) >= 0
        contexts.add(resource[keep], user[keep], rank[keep])
    return contexts


def _refuse_if_mostly_faulty(table: Table, skipped: Skipped, *, sound: int) -> None:
    if skipped.count - skipped.untagged > sound or not sound:
        line, reason = skipped.examples[0] if skipped.examples else (None, "it has no rows.")
        share = f"{skipped.count:,} of {skipped.count + sound:,} rows"
        raise table.error(
            f"{reason} {share} are faulty, so nothing was imported.", line, code="mostly_faulty"
        )


def _warnings(
    layout: Layout, numbered: Numbered, contexts: Contexts, filters: Filters
) -> list[str]:
    notes: list[str] = []
    if contexts.long_posts:
        note = (
            f"Posts with over {filters.max_post_tags:,} of the kept tags do not count for "
            f"co-occurrence ({contexts.long_posts:,}; the longest has {contexts.longest_post:,})."
        )
        notes.append(Message("long_posts", note))
    if not any(counts.nnz for counts in contexts.by_group):
        notes.append("No post holds two of the kept tags, so nothing co-occurs.")
    if numbered.posts == numbered.raw.resources and numbered.raw.users > 1:
        advice = {
            "bibsonomy": "A content id names one user's post: add the bookmark and bibtex tables.",
            "stackexchange": "Each question has one owner.",
        }.get(layout.name, "Check the resource column.")
        notes.append(
            Message(
                "unshared_resources",
                f"No resource has two users, so resources add nothing to posts. {advice}",
            )
        )
    return notes


def _frequency_curve(uses: Ints) -> list[tuple[int, int]]:
    ranks = np.unique(np.geomspace(1, len(uses), _CURVE_POINTS).round().astype(int))
    return list(zip(ranks.tolist(), np.sort(uses)[-ranks].tolist(), strict=True))
