"""A campaign's lists as rows of inputs. `static/js/rows.js` adds and removes rows.

An input is named `LIST-ROW-COLUMN`. Rows count in the order posted, and empty ones are left out.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from rest_framework.exceptions import ValidationError as ShapeError

from annotate.material.shapes import MaterialSerializer
from projects.api.errors import first_code, flat_errors
from relatum.judgments.material import Entry

Faults = dict[str, forms.ValidationError]
"""What is wrong with a row, by column. The row as a whole has the key `ROW`."""
ROW = "non_field_errors"


def checked(name: str, value: object, *, place: str = "") -> Any:
    """A value of one of the JSON settings, under the API's rules."""
    try:
        return MaterialSerializer().fields[name].run_validation(value)
    except ShapeError as error:
        raise _as_fault(error.detail, place) from None


def _as_fault(detail: Any, place: str = "") -> forms.ValidationError:
    return forms.ValidationError(f"{place}{flat_errors(detail)}", code=first_code(detail))


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    style: str = "word"
    """`word` or `number`, or `sentence` or `text`, which may take several lines."""
    required: bool = True


@dataclass(frozen=True)
class Input:
    name: str
    value: str
    label: str = "Option"
    style: str = "word"
    fault: forms.ValidationError | None = None
    chosen: bool = False


@dataclass(frozen=True)
class Row:
    name: str
    inputs: list[Input]
    options: list[Input] = field(default_factory=list)
    fault: forms.ValidationError | None = None


class RowsWidget(forms.Widget):
    """Reads the rows as they were typed. The field's template draws them."""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[Entry]:
        rows: dict[str, dict[str, str]] = {}
        for key in data:
            start, _, rest = key.partition("-")
            if start == name and "-" in rest:
                row, _, column = rest.partition("-")
                rows.setdefault(row, {})[column] = data[key].replace("\r\n", "\n").strip()
        return [_with_options(row) for row in rows.values() if _is_filled(row)]


def _is_filled(row: dict[str, str]) -> bool:
    return any(text for column, text in row.items() if column != "answer")


def _with_options(row: dict[str, str]) -> Entry:
    """The radio button's value is the name of the right option's input."""
    filled = [column for column, text in row.items() if column.startswith("option-") and text]
    chosen = [
        at for at, column in enumerate(filled) if row.get("answer", "").endswith(f"-{column}")
    ]
    return row | {"options": [row[column] for column in filled], "answer": next(iter(chosen), None)}


class BoundRows(forms.BoundField):
    field: "RowsField"

    @property
    def rows(self) -> Iterator[Row]:
        faults = self.field.faults if self.errors else {}
        for at, entry in enumerate(self.value() or []):
            yield self._row(f"{self.html_name}-{at}", entry, faults.get(at, {}))

    @property
    def new_row(self) -> Row:
        return self._row(
            f"{self.html_name}-__row__", {"options": [""] * self.field.new_options}, {}
        )

    def _row(self, name: str, entry: Entry, faults: Faults) -> Row:
        inputs = [
            Input(
                f"{name}-{one.key}",
                entry.get(one.key, ""),
                one.label,
                one.style,
                faults.get(one.key),
            )
            for one in self.field.columns
        ]
        options = [
            Input(f"{name}-option-{at}", option, chosen=at == entry.get("answer"))
            for at, option in enumerate(entry.get("options", []))
        ]
        return Row(name, inputs, options, faults.get(ROW))


class RowsField(forms.Field):
    """The setting `name`, with a row for each entry. Numbers must lie on the `scale`."""

    widget, bound_field_class = RowsWidget, BoundRows
    has_options = has_answer = False
    new_options = 0

    def __init__(
        self,
        name: str,
        columns: Sequence[Column],
        *,
        noun: str,
        scale: range | None = None,
        **options: Any,
    ) -> None:
        super().__init__(required=False, template_name="annotate/rows/field.html", **options)
        self.name, self.columns, self.noun, self.scale = name, columns, noun, scale
        self.faults: dict[int, Faults] = {}

    def clean(self, value: Any) -> Any:
        if self.disabled:
            return value
        entries = [self.entry(row) for row in value]
        found = (
            self._missing(entry) or self.faults_of(entry, entries[:at])
            for at, entry in enumerate(entries)
        )
        self.faults = {at: faults for at, faults in enumerate(found) if faults}
        if self.faults:
            raise forms.ValidationError("Correct the rows that are marked.", code="wrong_rows")
        return checked(self.name, self.setting(entries))

    def entry(self, row: Entry) -> Entry:
        """A row in the API's shape. Only a text that is not judged may keep its line breaks."""
        texts = {column.key: row.get(column.key, "") for column in self.columns}
        return {
            key: text.replace("\n", " ") if key.startswith("word") else text
            for key, text in texts.items()
        }

    def setting(self, entries: list[Entry]) -> Any:
        return entries

    def faults_of(self, entry: Entry, earlier: list[Entry]) -> Faults:
        try:
            numbers = MaterialSerializer().fields[self.name].run_validation([entry])[0]
        except ShapeError as error:
            detail: Any = error.detail
            columns = {column.key for column in self.columns}
            return {
                key if key in columns else ROW: _as_fault(
                    # An option's place is counted from 0, which would mislead.
                    list(inner.values()) if isinstance(inner, dict) else inner
                )
                for key, inner in detail[0].items()
            }
        if self.scale is None:
            return {}
        cause = f"The scale runs from {self.scale[0]} to {self.scale[-1]}."
        return {
            key: forms.ValidationError(cause, code="off_the_scale")
            for key, number in numbers.items()
            if isinstance(number, int) and number not in self.scale
        }

    def _missing(self, entry: Entry) -> Faults:
        return {
            column.key: forms.ValidationError("Fill this in.", code="required")
            for column in self.columns
            if column.required and not entry[column.key]
        }


class QuestionsField(RowsField):
    """Questions with options, of which one may have to be the right one."""

    has_options = True

    def __init__(self, name: str, *, has_answer: bool, **options: Any) -> None:
        super().__init__(name, [Column("question", "Question", "text")], noun="question", **options)
        self.has_answer, self.new_options = has_answer, 2 * has_answer

    def entry(self, row: Entry) -> Entry:
        kept = ("options", "answer") if self.has_answer else ("options",)
        return super().entry(row) | {key: row[key] for key in kept}

    def faults_of(self, entry: Entry, earlier: list[Entry]) -> Faults:
        if self.has_answer and entry["answer"] is None:
            return {ROW: forms.ValidationError("Choose the right option.", code="no_right_option")}
        return super().faults_of(entry, earlier)


class LabelsField(RowsField):
    """Labels for points of the scale, which are stored by their point."""

    def __init__(self, **options: Any) -> None:
        columns = [Column("point", "Point", "number"), Column("label", "Label")]
        super().__init__("labels", columns, noun="label", **options)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return [{"point": point, "label": label} for point, label in value.items()]
        return value

    def setting(self, entries: list[Entry]) -> dict[str, str]:
        return {entry["point"]: entry["label"] for entry in entries}

    def faults_of(self, entry: Entry, earlier: list[Entry]) -> Faults:
        if any(one["point"] == entry["point"] for one in earlier):
            return {"point": forms.ValidationError("It has a label already.", code="listed_twice")}
        try:
            MaterialSerializer().fields[self.name].run_validation(self.setting([entry]))
        except ShapeError as error:
            if isinstance(error.detail, dict):
                return {"label": _as_fault(list(error.detail.values()))}
            return {"point": _as_fault(error.detail)}
        return {}
