"""From the table `given` to slices of numbered assignments on disk, without repeats.

DuckDB sorts by resource, out of core. All that is counted later lies within one resource, so each
slice can then be counted by itself.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from relatum.arrays import Ints
from relatum.errors import Message, quoted
from relatum.files.database import Scratch
from relatum.sources.folksonomy.filters import Filters
from relatum.sources.folksonomy.folksonomy import Sizes
from relatum.words import normalise

ROWS_IN_A_SLICE = 2_000_000
_TAGS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Numbered:
    slices: list[Path]
    """Each holds rows of resources, users and tags, sorted. Resources count from 0 in each."""
    raw: Sizes
    as_written: Sizes
    posts: int
    uses: Ints
    """Of each tag, in alphabetical order."""
    uses_left: Ints
    """The same, without the excluded users, whom the slices lack."""
    notes: list[str]


def starts_run(*columns: np.ndarray) -> np.ndarray:
    """Whether each row differs from the one before it."""
    differs = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    differs[:1] = True
    return differs


def number_assignments(db: Scratch, filters: Filters, tick: Callable[[], None]) -> Numbered:
    _number_names(db, filters, tick)
    users, tags = (db.value(f"SELECT max(id) + 1 FROM {name}") for name in ("users", "tags"))
    is_excluded, notes = _excluded(db, filters, users)
    # Spellings are numbered in the order of their tags, so sorting by them sorts by tags too.
    query = "SELECT any_value(id) AS id FROM tags GROUP BY cased ORDER BY cased"
    tag_of = np.asarray(db.sql.execute(query).fetchnumpy()["id"])
    db.run(
        """SET preserve_insertion_order = true;
           CREATE TABLE sorted AS
           SELECT what, users.id AS who, cased
           FROM given JOIN tags USING (spelling) JOIN users USING (who) ORDER BY ALL;
           DROP TABLE given""",
        tick,
    )
    uses, uses_left = np.zeros((2, tags), dtype=np.int64)
    slices, resources, posts, written = list[Path](), 0, 0, 0
    for what, who, cased in _slices(db):
        tick()
        tag, new_resource = tag_of[cased], starts_run(what)
        new_post = new_resource | starts_run(who)
        resources, posts = resources + int(new_resource.sum()), posts + int(new_post.sum())
        written += int((new_post | starts_run(cased)).sum())
        keep = new_post | starts_run(tag)
        uses += (counted := np.bincount(tag[keep], minlength=tags))
        if is_excluded.any():
            keep &= ~is_excluded[who]
            counted = np.bincount(tag[keep], minlength=tags)
        uses_left += counted
        slices.append(db.folder / f"slice-{len(slices)}.npy")
        np.save(slices[-1], [np.cumsum(new_resource, dtype=np.int32)[keep], who[keep], tag[keep]])
    raw = Sizes(users, tags, resources, int(uses.sum()))
    as_written = Sizes(users, len(tag_of), resources, written)
    return Numbered(slices, raw, as_written, posts, uses, uses_left, notes)


def top_tags(db: Scratch, uses: Ints, filters: Filters) -> dict[int, str]:
    """By number, the most used tags that pass the pattern, from the top."""
    ranked = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    found: dict[int, str] = {}
    step = min(filters.top, len(ranked)) + _TAGS_AT_ONCE * bool(filters.pattern)
    for start in range(0, len(ranked), max(step, 1)):
        these = ranked[start : start + step].tolist()
        query = "SELECT id, form FROM tags WHERE id IN (SELECT unnest(string_split(?, ' '))::INT)"
        names = dict(db.sql.execute(query, [" ".join(map(str, these))]).fetchall())
        matches = filters.matches([names[tag] for tag in these])
        found |= {tag: names[tag] for tag, match in zip(these, matches, strict=True) if match}
        if len(found) >= filters.top:
            break
    return dict(list(found.items())[: filters.top])


def _number_names(db: Scratch, filters: Filters, tick: Callable[[], None]) -> None:
    """Python normalises the tags beyond ASCII, where DuckDB's `lower` differs from its own."""
    db.run(
        """CREATE TABLE spellings AS SELECT DISTINCT spelling FROM given;
           CREATE TABLE foreign_forms (spelling VARCHAR, form VARCHAR, written VARCHAR);
           CREATE TABLE users AS
           SELECT who, (dense_rank() OVER (ORDER BY nfc_normalize(who)) - 1)::INTEGER AS id
           FROM (SELECT DISTINCT who FROM given)""",
        tick,
    )
    with db.sql.cursor() as cursor:
        cursor.execute("FROM spellings WHERE strlen(spelling) <> length(spelling)")
        given = (row[0] for rows in iter(lambda: cursor.fetchmany(10_000), []) for row in rows)
        forms = (
            (one, normalise(one, lowercase=filters.lowercase), normalise(one, lowercase=False))
            for one in given
        )
        columns = dict.fromkeys(("spelling", "form", "written"), "VARCHAR")
        db.load("INSERT INTO foreign_forms", columns, forms)
    db.sql.execute("CREATE TABLE merges (tag VARCHAR, other VARCHAR)")
    db.load("INSERT INTO merges", {"tag": "VARCHAR", "other": "VARCHAR"}, filters.merged.items())
    plain = "lower(spelling)" if filters.lowercase else "spelling"
    db.run(
        f"""CREATE TABLE tags AS
            SELECT spelling, form, (dense_rank() OVER (ORDER BY form) - 1)::INTEGER AS id,
                   (dense_rank() OVER (ORDER BY form, written) - 1)::INTEGER AS cased
            FROM (SELECT spelling, coalesce(other, form, {plain}) AS form,
                         coalesce(written, spelling) AS written
                  FROM spellings LEFT JOIN foreign_forms USING (spelling)
                  LEFT JOIN merges ON tag = coalesce(form, {plain}));
            DROP TABLE spellings""",
        tick,
    )


def _excluded(db: Scratch, filters: Filters, users: int) -> tuple[np.ndarray, list[str]]:
    """Which users are excluded, and a note on the names that match nobody."""
    is_excluded = np.zeros(users, dtype=bool)
    if not (names := {normalise(name, lowercase=False) for name in filters.excluded_users} - {""}):
        return is_excluded, []
    db.sql.execute("CREATE TABLE excluded (name VARCHAR)")
    db.load("INSERT INTO excluded", {"name": "VARCHAR"}, ([name] for name in names))
    query = "SELECT name, id FROM excluded JOIN users ON name = nfc_normalize(who)"
    found = dict(db.sql.execute(query).fetchall())
    is_excluded[list(found.values())] = True
    absent = [quoted(name) for name in sorted(names - found.keys())]
    listed = ", ".join(absent[:5]) + (f" and {len(absent) - 5:,} more" if len(absent) > 5 else "")
    return is_excluded, [
        Message("unknown_users", f"These excluded users are not in the file: {listed}.")
    ] * bool(absent)


def _slices(db: Scratch) -> Iterator[tuple[np.ndarray, ...]]:
    count = db.value("SELECT count(*) FROM sorted") // ROWS_IN_A_SLICE + 1
    for at in range(count):
        low, high = (2**64 * edge // count for edge in (at, at + 1))
        query = f"FROM sorted WHERE what BETWEEN {low}::UBIGINT AND {high - 1}::UBIGINT"
        yield tuple(map(np.asarray, db.sql.execute(query).fetchnumpy().values()))
