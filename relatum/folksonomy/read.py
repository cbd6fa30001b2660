"""Importing a folksonomy through DuckDB, so that its assignments never become Python objects."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from relatum.errors import quoted
from relatum.folksonomy import layout
from relatum.folksonomy.filters import Filters
from relatum.folksonomy.folksonomy import Folksonomy, ImportReport, Sizes
from relatum.folksonomy.layout import Columns
from relatum.folksonomy.maturity import USER_GROUPS, context_stability
from relatum.tables.database import Scratch, scratch_database
from relatum.tables.table import Table, TableFormat
from relatum.tables.text import FileLike
from relatum.words import normalise

_CURVE_POINTS = 200


def read_folksonomy(
    file: FileLike,
    *,
    tags: FileLike | None = None,
    filters: Filters | None = None,
    columns: Columns | None = None,
    table_format: TableFormat | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> Folksonomy:
    """Read one (user, tag, resource) a row. `tags` is a file of names, if tags are given as ids.

    Faulty rows are skipped and reported, but a file in which most rows are faulty is refused.
    `progress` is told the share done and the step under way.
    """
    filters, columns = filters or Filters(), columns or Columns()
    report = progress or (lambda share, step: None)
    table = layout.open_assignments(file, table_format)
    names = None if tags is None else layout.read_tag_names(tags)
    places = layout.resolve_columns(table, columns, has_names=names is not None)
    notes = layout.column_notes(table, columns, places[1], has_names=names is not None)
    skipped = layout.Skipped()
    rows = layout.read_assignments(
        table,
        places,
        names=names,
        skipped=skipped,
        progress=lambda share: report(0.6 * share, "Reading the rows"),
    )
    with scratch_database() as db:
        db.load("given", {"who": "VARCHAR", "spelling": "VARCHAR", "what": "VARCHAR"}, rows)
        _refuse_if_mostly_faulty(table, skipped, sound=_row(db, "SELECT count(*) FROM given")[0])
        report(0.6, "Normalising tags and removing repeats")
        every_tag = _normalise(db, filters)
        raw, curve = _sizes(db, "assignments"), _frequency_curve(db)
        report(0.75, "Applying the filters")
        notes += _exclude_users(db, filters)
        kept = [every_tag[tag] for tag in _keep_top(db, filters)]
        if not kept:
            raise table.error(
                "the filters leave no tags. Loosen the pattern or exclude fewer users."
            )
        filtered = _sizes(db, "kept")
        report(0.85, "Counting the tags' contexts")
        contexts = _cooccurrence_by_group(db, len(kept))
        posts = _row(db, "SELECT count(*) FROM (SELECT DISTINCT who, what FROM kept)")[0]
        by_resource, by_user = _context(db, "what", len(kept)), _context(db, "who", len(kept))

    by_tag = sum(contexts[1:], contexts[0]).astype(np.int32)
    by_tag.sort_indices()
    if by_tag.nnz == 0:
        notes.append("No post holds two of the kept tags, so nothing co-occurs.")
    if by_resource.max() < 2 <= filtered.users:
        notes.append("No two users gave a resource the same tag. Check the resource column.")
    summary = ImportReport(raw, filtered, skipped.count, skipped.examples, notes, curve)
    stability = context_stability(contexts)
    return Folksonomy(
        kept, by_tag, by_resource, by_user, posts, stability, filters.lowercase, summary
    )


def _row(db: Scratch, query: str) -> tuple[Any, ...]:
    return db.sql.execute(query).fetchall()[0]


def _refuse_if_mostly_faulty(table: Table, skipped: layout.Skipped, *, sound: int) -> None:
    if skipped.count > sound:
        line, reason = skipped.examples[0]
        share = f"{skipped.count:,} of {skipped.count + sound:,} rows"
        raise table.error(f"{reason} {share} are faulty, so nothing was imported.", line)


def _normalise(db: Scratch, filters: Filters) -> list[str]:
    """Make `assignments`, with tags numbered alphabetically, and return the tags' names.

    Python does this on the distinct tags, as DuckDB's `lower` and `\\w` differ from its own.
    """
    spellings = [row[0] for row in db.sql.execute("SELECT DISTINCT spelling FROM given").fetchall()]
    forms = [normalise(spelling, lowercase=filters.lowercase) for spelling in spellings]
    tags = sorted(set(forms))
    number = {tag: at for at, tag in enumerate(tags)}
    db.load(
        "spellings",
        {"spelling": "VARCHAR", "tag": "INTEGER"},
        zip(spellings, map(number.get, forms), strict=True),
    )
    db.load("patterns", {"tag": "INTEGER", "matches": "BOOLEAN"}, enumerate(filters.matches(tags)))
    db.sql.execute("""
        CREATE TABLE assignments AS
        SELECT DISTINCT nfc_normalize(who) AS who, tag, nfc_normalize(what) AS what
        FROM given JOIN spellings USING (spelling);
        DROP TABLE given
    """)
    return tags


def _sizes(db: Scratch, table: str) -> Sizes:
    counts = "count(DISTINCT who), count(DISTINCT tag), count(DISTINCT what), count(*)"
    return Sizes(*_row(db, f"SELECT {counts} FROM {table}"))


def _frequency_curve(db: Scratch) -> list[tuple[int, int]]:
    query = "SELECT count(*) AS uses FROM assignments GROUP BY tag ORDER BY uses DESC"
    uses = db.sql.execute(query).fetchnumpy()["uses"]
    ranks = np.unique(np.geomspace(1, len(uses), _CURVE_POINTS).round().astype(int))
    return [(int(rank), int(uses[rank - 1])) for rank in ranks]


def _exclude_users(db: Scratch, filters: Filters) -> list[str]:
    """Drop the excluded users' assignments, and return a note on names that match nobody."""
    if not filters.excluded_users:
        return []
    names = {normalise(name, lowercase=False) for name in filters.excluded_users}
    db.load("excluded", {"who": "VARCHAR"}, ([name] for name in names))
    query = "SELECT who FROM excluded ANTI JOIN assignments USING (who) ORDER BY who"
    absent = [quoted(row[0] or "") for row in db.sql.execute(query).fetchall()]
    db.sql.execute("DELETE FROM assignments WHERE who IN (FROM excluded)")
    if not absent:
        return []
    listed = ", ".join(absent[:5]) + (f" and {len(absent) - 5:,} more" if len(absent) > 5 else "")
    return [f"These excluded users are not in the file: {listed}."]


def _keep_top(db: Scratch, filters: Filters) -> list[int]:
    """Make `kept`, with tags renumbered by rank, and return their former numbers in that order."""
    db.sql.execute(
        """CREATE TABLE top AS
           SELECT tag, (row_number() OVER (ORDER BY count(*) DESC, tag) - 1)::INTEGER AS rank
           FROM assignments JOIN patterns USING (tag)
           WHERE matches GROUP BY tag QUALIFY rank < ?""",
        [min(filters.top, 2**31)],
    )
    db.sql.execute("""
        CREATE TABLE kept AS SELECT who, rank AS tag, what FROM assignments JOIN top USING (tag);
        DROP TABLE assignments
    """)
    return [row[0] for row in db.sql.execute("SELECT tag FROM top ORDER BY rank").fetchall()]


def _cooccurrence_by_group(db: Scratch, tags: int) -> list[csr_array]:
    """Co-occurrence within each of a few random groups of users. Their sum is that of all."""
    found = db.sql.execute("""
        SELECT tag, (dense_rank() OVER (ORDER BY who) - 1)::INTEGER AS who,
               (dense_rank() OVER (ORDER BY who, what) - 1)::INTEGER AS post
        FROM kept
    """).fetchnumpy()
    users, shape = int(found["who"].max()) + 1, (tags, int(found["post"].max()) + 1)
    groups = (np.random.default_rng(0).permutation(users) % USER_GROUPS)[found["who"]]
    contexts = []
    for group in range(USER_GROUPS):
        tag, post = (found[name][groups == group] for name in ("tag", "post"))
        posts = csr_array((np.ones(len(tag)), (tag, post)), shape=shape)
        together = posts @ posts.T
        contexts.append((together - diags_array(together.diagonal())).tocsr())
    return contexts


def _context(db: Scratch, key: str, tags: int) -> csr_array:
    """Count each tag's assignments by `key`, whose values are numbered in sorted order."""
    found = db.sql.execute(f"""
        SELECT tag, (dense_rank() OVER (ORDER BY {key}) - 1)::INTEGER AS place,
               count(*)::INTEGER AS uses
        FROM kept GROUP BY tag, {key}
    """).fetchnumpy()
    shape = (tags, int(found["place"].max()) + 1)
    return csr_array((found["uses"], (found["tag"], found["place"])), shape=shape)
