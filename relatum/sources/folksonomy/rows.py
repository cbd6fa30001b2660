"""From a file's rows to the table `given`, with every faulty row accounted for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from relatum.errors import Message, quoted
from relatum.files.database import CSV_LIMITS, Scratch
from relatum.files.input_file import Progress
from relatum.files.plain import JOINER, PlainLineFilter, has_plain_lines
from relatum.files.table import Row
from relatum.files.text import UNDECODABLE, undecodable
from relatum.sources.folksonomy.layout import TRAILING, Plan
from relatum.sources.folksonomy.tag_cells import MARKS, split_tags
from relatum.words import counted, word_fault

MAX_SKIPPED_EXAMPLES = 100
# Resources are only ever counted, so 64 bits stand in for names that can be long addresses.
_INSERT = "INSERT INTO given SELECT {}, {}, hash(nfc_normalize({}))"


@dataclass
class Skipped:
    """How many rows were left out, with the line and reason of the first hundred."""

    listener: Callable[[int, str], object] | None = None
    count: int = 0
    untagged: int = 0
    """Those of them that are sound posts, but without tags."""
    examples: list[tuple[int, str]] = field(default_factory=list)

    def add(self, line: int, reason: str) -> None:
        self.count += 1
        if len(self.examples) < MAX_SKIPPED_EXAMPLES:
            self.examples.append((line, reason))
        if self.listener:
            self.listener(line, reason)


@dataclass(frozen=True)
class RowReader:
    plan: Plan
    skipped: Skipped
    names: Mapping[str, str] | None = None
    resources: Mapping[str, str] | None = None

    @cached_property
    def _has_nulls(self) -> bool:
        """Exports of Stack Exchange write NULL or NA where there is no owner, or no tags."""
        return self.plan.layout.name == "stackexchange"

    def load(self, db: Scratch, progress: Progress) -> None:
        db.sql.execute("CREATE TABLE given (who VARCHAR, spelling VARCHAR, what UBIGINT)")
        plan, table = self.plan, self.plan.layout.table
        is_simple = plan.tag_separator in ("none", TRAILING, *MARKS) and not self._has_nulls
        if is_simple and has_plain_lines(table) and self.names is self.resources is None:
            rows = table.parse(self._load_plain_lines(db, progress))
        else:
            rows = table.rows(progress)
        columns = dict.fromkeys(("who", "spelling", "what"), "VARCHAR")
        db.load(_INSERT.format(*columns), columns, self._assignments(rows))

    def _load_plain_lines(self, db: Scratch, progress: Progress) -> Iterator[tuple[int, str]]:
        """Let DuckDB read the plain lines, and yield the others."""
        plan, table = self.plan, self.plan.layout.table
        mark = JOINER if plan.tag_separator == TRAILING else MARKS.get(plan.tag_separator, "")
        tags = f"c{plan.tag}"
        if mark:
            pieces = f"list_transform(string_split({tags}, chr({ord(mark)})), lambda x: trim(x))"
            tags = f"unnest(list_filter({pieces}, lambda x: x <> ''))"
        insert = _INSERT.format(f"c{plan.user}", tags, f"c{plan.resource}")
        statement = f"""{insert} FROM read_csv($path, columns = $columns, delim = $separator,
            quote = $quote, escape = $quote, header = false, auto_detect = false,
            new_line = '\\n', {CSV_LIMITS})"""
        given = {
            "separator": table.separator,
            "quote": '"' * (not table.split),
            "columns": {f"c{at}": "VARCHAR" for at in range(table.width)},
        }
        line_filter = PlainLineFilter(
            table, (plan.user, plan.tag, plan.resource), plan.tag, mark, mark == JOINER
        )
        with db.feeding(statement, given) as feed:
            yield from line_filter.other_lines(feed, progress)

    def _assignments(self, rows: Iterator[Row]) -> Iterator[tuple[str, str, str]]:
        plan, table = self.plan, self.plan.layout.table
        at_user, at_tag, at_resource = plan.user, plan.tag, plan.resource
        separator, names, resources = plan.tag_separator, self.names, self.resources
        is_trailing, width = separator == TRAILING, table.width
        needed = max(at_user, at_resource, at_tag - is_trailing) + 1
        for row in rows:
            line, cells = row
            if len(cells) < needed or (len(cells) > width and not is_trailing):
                self.skipped.add(line, table.check_width(row, needed=needed) or "")
                continue
            if self._has_nulls:
                cells = ["" if cell in ("NULL", "NA") else cell for cell in cells]
            user, resource = cells[at_user], cells[at_resource]
            if separator == "none":
                tags: list[str] | None = [cells[at_tag]] if cells[at_tag] else []
            elif is_trailing:
                tags = [tag for tag in cells[at_tag:] if tag]
            else:
                tags = split_tags(cells[at_tag], separator)
            if reason := self._fault(user, tags, resource):
                self.skipped.add(line, reason)
                continue
            assert tags
            resource = resource if resources is None else resources[resource]
            for tag in tags:
                yield user, tag if names is None else names[tag], resource

    def _fault(self, user: str, tags: list[str] | None, resource: str) -> str | None:
        encoding = self.plan.layout.table.encoding
        if tags is None:
            return "the tags are not written as in the other rows."
        if not tags and (self.plan.tag_separator != "none" or self._has_nulls):
            self.skipped.untagged += 1
            return Message("no_tags", "the post has no tags.")
        if not (user and tags and resource):
            missing = "user" if not user else "tag" if not tags else "resource"
            return Message(f"no_{missing}", f"the {missing} is missing.")
        if UNDECODABLE in user or UNDECODABLE in resource:
            return undecodable(encoding)
        if self.resources is not None and resource not in self.resources:
            return Message(
                "unknown_resource",
                f"the content id {quoted(resource)} is not in the bookmark or bibtex table.",
            )
        for given in tags:
            tag = given if self.names is None else self.names.get(given)
            if tag is None:
                return Message(
                    "unknown_tag_id", f"the tag id {quoted(given)} is not in the file of tag names."
                )
            if UNDECODABLE in tag:
                return undecodable(encoding)
            if lines := tag.count("\n"):
                return f"the tag is in quotes that close only {counted(lines, 'line')} further on."
            if fault := word_fault(tag):
                return f"the tag {fault}."
        return None
