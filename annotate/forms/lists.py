"""A campaign's lists as text that is quick to type."""

from collections.abc import Sequence
from typing import Any

from django import forms
from rest_framework.exceptions import ValidationError as ShapeError

from annotate.material.shapes import MaterialSerializer
from projects.api.errors import first_code, flat_errors
from relatum.errors import quoted
from relatum.files.cells import split_cells

Entry = dict[str, Any]


def checked(name: str, value: object, *, place: str = "") -> Any:
    """A value of one of the JSON settings, under the API's rules."""
    try:
        return MaterialSerializer().fields[name].run_validation(value)
    except ShapeError as error:
        detail: Any = error.detail
        if isinstance(detail, dict) and 0 in detail:  # One entry, whose place is named already.
            detail = detail[0]
        raise forms.ValidationError(
            f"{place}{flat_errors(detail)}", code=first_code(detail)
        ) from None


class TextField(forms.CharField):
    """Browsers send CRLF, which would make every saved text look changed."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class _ListField(forms.Field):
    def __init__(self, name: str, *, rows: int = 3, **options: Any) -> None:
        self.name = name
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(required=False, widget=widget, **options)

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else self.write(value or [])

    def to_python(self, value: Any) -> Any:
        return self.read(value or "") if isinstance(value, str | None) else value

    def write(self, entries: Any) -> str:
        raise NotImplementedError

    def read(self, text: str) -> Any:
        raise NotImplementedError


class LinesField(_ListField):
    """An entry a line, with commas between its columns. Feedback may hold commas of its own."""

    def __init__(self, name: str, columns: Sequence[str], **options: Any) -> None:
        self.columns = columns
        super().__init__(name, **options)

    def write(self, entries: list[Entry]) -> str:
        def cell(entry: Entry, column: str) -> str:
            text = str(entry.get(column, ""))
            needs_quotes = text[:1] == '"' or ("," in text and column != "feedback")
            return '"{}"'.format(text.replace('"', '""')) if needs_quotes else text

        return "\n".join(", ".join(cell(e, column) for column in self.columns) for e in entries)

    def read(self, text: str) -> list[Entry]:
        entries, width = [], len(self.columns)
        for number, line in enumerate(text.splitlines(), 1):
            if not line.strip():
                continue
            separator = "\t" if "\t" in line else ","
            cells = split_cells(line, separator)
            if self.columns[-1] == "feedback" and len(cells) >= width - 1:
                inside = sum(cell.count(separator) for cell in cells[: width - 1])
                rest = "".join(line.split(separator, width - 1 + inside)[width - 1 + inside :])
                cells[width - 1 :] = cells[width - 1 :] if len(cells) == width else [rest]
            if len(cells) != width:
                cause = f"Line {number}: {quoted(line)} needs {', '.join(self.columns)}."
                raise forms.ValidationError(cause, code="wrong_cell_count")
            entry = dict(zip(self.columns, cells, strict=True))
            entries += checked(self.name, [entry], place=f"Line {number}: ")
        return checked(self.name, entries)


class LabelsField(_ListField):
    """Lines of `point, label`."""

    def write(self, entries: dict[str, str]) -> str:
        return "\n".join(f"{point}, {label}" for point, label in dict(entries).items())

    def read(self, text: str) -> dict[str, str]:
        lines = (line.partition(",") for line in text.splitlines() if line.strip())
        return checked(self.name, {point.strip(): label for point, _, label in lines})


class QuestionsField(_ListField):
    """A question, then its options after `-`; the right one, if there is one, after `*`."""

    def write(self, entries: list[Entry]) -> str:
        blocks = (
            [entry["question"]]
            + [
                f"{'*' if at == entry.get('answer') else '-'} {option}"
                for at, option in enumerate(entry.get("options", []))
            ]
            for entry in entries
        )
        return "\n\n".join("\n".join(block) for block in blocks)

    def read(self, text: str) -> list[Entry]:
        entries: list[Entry] = []
        for line in filter(None, map(str.strip, text.splitlines())):
            if line[0] not in "-*":
                entries.append({"question": line, "options": []})
                continue
            if not entries or (line[0] == "*" and "answer" in entries[-1]):
                cause = "has no question above it" if not entries else "is a second right option"
                raise forms.ValidationError(f"{quoted(line)} {cause}.", code="misplaced_option")
            if line[0] == "*":
                entries[-1]["answer"] = len(entries[-1]["options"])
            entries[-1]["options"].append(line[1:])
        for entry in entries:
            place = f"{quoted(entry['question'])}: "
            if self.name == "comprehension" and "answer" not in entry:
                raise forms.ValidationError(
                    f"{place}mark the right option with *.", code="no_right_option"
                )
            checked(self.name, [entry], place=place)
        return checked(self.name, entries)
