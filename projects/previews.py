"""Importing a table in the browser: upload it, see how it is read, correct that, and go on."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from projects.actions.uploads import (
    delete_unused_upload,
    delete_upload,
    refuse_if_large,
    store_upload,
)
from projects.models import Project, Upload
from projects.pages import Request, bind, page, refusals_on, without_flags
from relatum.errors import RelatumError
from relatum.files.cells import SEPARATORS
from relatum.files.detect import TableKind
from relatum.files.input_file import InputFile
from relatum.files.lists import split_list
from relatum.files.table import NO_COLUMN, Described, Row, Table, TableFormat
from relatum.judgments.ratings.read import SHAPES

DETECT = ("", "Detect")
_ROWS_SHOWN = 8
_NOTES_SHOWN = 10
_LARGEST_TRIAL = 1_000_000
_ROLES = {
    "word1": ("First word", None),
    "word2": ("Second word", None),
    "rater": ("Rater", "None"),
    "rating": ("Rating", "None: one for each rater"),
}


@dataclass(frozen=True)
class Trial:
    """How the whole file is read as things stand, or why it is not."""

    reading: str = ""
    notes: Sequence[str] = ()
    refusal: str = ""

    @classmethod
    def of(cls, upload: Upload, read: Callable[[], Described]) -> "Trial | None":
        """None for a large upload, which only its import reads to the end."""
        if upload.size > _LARGEST_TRIAL:
            return None
        try:
            found = read()
        except RelatumError as error:
            return cls(refusal=without_flags(error.message))
        return cls(found.reading, found.notes)


@dataclass(frozen=True)
class Preview:
    table: Table
    guessed: dict[str, int | None]
    """The column, counted from 0, that seems to hold each role."""
    trial: "Trial | None" = field(default=None, kw_only=True)

    @property
    def notes(self) -> Sequence[str]:
        notes = self.trial.notes if self.trial and self.trial.reading else self.table.notes
        return [without_flags(note) for note in notes[:_NOTES_SHOWN]]

    @property
    def titles(self) -> list[str]:
        """The columns' names. A survey's long questions differ only at their ends."""
        titles = (" ".join(self.table.title(at).split()) for at in range(self.table.width))
        return [one if len(one) <= 30 else f"…{one[-24:].split(' ', 1)[-1]}" for one in titles]

    @property
    def rows(self) -> list[Row]:
        return self.table.sample(_ROWS_SHOWN)


Read = TypeVar("Read", bound=Preview)


class _ListField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, **kwargs)

    def clean(self, value: Any) -> list[str]:
        return split_list(super().clean(value))


class FormatForm(forms.Form):
    """Corrections to what the reader detected."""

    encoding = forms.CharField(
        required=False,
        max_length=40,
        empty_value=None,
        widget=forms.TextInput({"placeholder": "Detect"}),
    )
    separator = forms.TypedChoiceField(
        required=False, empty_value=None, choices=[DETECT, *((n, n.title()) for n in SEPARATORS)]
    )
    header = forms.TypedChoiceField(
        label="First row",
        required=False,
        empty_value=None,
        coerce=lambda value: value == "True",
        choices=[DETECT, ("True", "Names the columns"), ("False", "Is data")],
    )
    shape = forms.TypedChoiceField(
        required=False,
        empty_value=None,
        choices=[DETECT, *((key, shape.title) for key, shape in reversed(SHAPES.items()))],
    )
    missing = _ListField(
        label="Missing codes", widget=forms.TextInput({"placeholder": "-99, or none"})
    )
    without = _ListField(
        label="Leave out columns", widget=forms.TextInput({"placeholder": "Such as 3, age"})
    )
    pair = forms.CharField(
        label="Both words in column",
        required=False,
        max_length=200,
        widget=forms.TextInput({"placeholder": "Detect"}),
    )
    decimal = forms.TypedChoiceField(
        label="Decimal mark",
        required=False,
        empty_value=None,
        choices=[DETECT, ("point", "Point: 1,204.5"), ("comma", "Comma: 1.204,5")],
    )

    def __init__(self, *args: Any, more: Collection[str] = (), **kwargs: Any) -> None:
        """`more` names those of the fields after the first three that apply to the file."""
        super().__init__(*args, **kwargs)
        self.fields = {
            name: self.fields[name] for name in ("encoding", "separator", "header", *more)
        }

    def preview(self, read: Callable[[Mapping[str, Any]], Read]) -> Read | None:
        """Read the file as this form says. If that fails, the form says why."""
        if self.is_valid():
            with refusals_on(self):
                return read(self.cleaned_data)
        return None


class FileForm(forms.Form):
    file = forms.FileField()


class ColumnsForm(forms.Form):
    def __init__(self, *args: Any, preview: Preview, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for role, at in preview.guessed.items():
            label, absent = _ROLES.get(role, (role.capitalize(), None))
            first = (NO_COLUMN, absent) if absent else ("", "Choose a column")
            self.fields[role] = forms.ChoiceField(
                label=label,
                choices=[first, *enumerate(preview.titles, 1)],
                initial=first[0] if at is None else at + 1,
            )


@dataclass(frozen=True)
class TableImport:
    """One kind of import, and the words on its pages."""

    kind: TableKind
    read: Callable[..., Described]
    """Takes the file and its `table_format`, and stores nothing."""
    title: str
    lead: str
    file_help: str
    step: str
    options: type[forms.Form] = forms.Form

    def respond(
        self,
        request: Request,
        project: Project,
        perform: Callable[..., HttpResponse],
        *,
        takes_upload: bool = False,
    ) -> HttpResponse:
        """`perform` gets the `file`, its `table_format` and the options.

        If it `takes_upload`, it gets the `upload` in place of the file, and may keep it.
        """
        if "upload" not in request.GET:
            return self._take_file(request, project)
        id = request.GET["upload"]
        held = Upload.objects.filter(project=project).exclude(expires_at=None)
        if not id.isalnum() or (upload := held.filter(pk=id).first()) is None:
            if request.method == "GET":
                return redirect(request.path)  # As by going back after the import.
            raise Http404
        if "discard" in request.POST:
            delete_upload(upload=upload)
            return redirect(request.path)
        # The format travels in the address, so that the preview and the import read the same table.
        format_form = FormatForm(request.GET, more=self.kind.corrections)
        options = bind(self.options, request)
        preview = format_form.preview(
            lambda corrections: self._preview(upload.input_file, corrections)
        )
        columns = preview and bind(ColumnsForm, request, preview=preview)
        chosen = columns.cleaned_data if columns and columns.is_valid() else None
        corrections = _table_format(format_form.cleaned_data, chosen or {})
        if preview and (request.method == "GET" or "check" in request.POST):
            trial = Trial.of(
                upload, partial(self.read, upload.input_file, table_format=corrections)
            )
            preview = replace(preview, trial=trial)
        elif chosen is not None and options.is_valid():
            with refusals_on(options):
                given = {"upload": upload} if takes_upload else {"file": upload.input_file}
                response = perform(**given, table_format=corrections, **options.cleaned_data)
                delete_unused_upload(upload=upload)
                return response
        forms_shown = {"format_form": format_form, "columns": columns, "form": options}
        context = {"upload": upload, "preview": preview, "words": self, **forms_shown}
        return page(request, "projects/check_table.html", project, **context)

    def _take_file(self, request: Request, project: Project) -> HttpResponse:
        form = bind(FileForm, request)
        form.fields["file"].help_text = self.file_help
        if form.is_valid():
            with refusals_on(form, "file"):
                file = form.cleaned_data["file"]
                refuse_if_large(file.name, file.size)
                upload = store_upload(project=project, file=file, for_preview=True)
                return redirect(f"{request.path}?upload={upload.id}")
        return page(request, "projects/upload_table.html", project, form=form, words=self)

    def _preview(self, file: InputFile, corrections: Mapping[str, Any]) -> Preview:
        table = self.kind.open(file, _table_format(corrections, {}))
        return Preview(table, self.kind.guess(table))


def _table_format(corrections: Mapping[str, Any], columns: Mapping[str, str]) -> TableFormat:
    given = dict(corrections)
    joined = {"pair": pair} if (pair := given.pop("pair", "")) else {}
    return TableFormat(**given, columns={**joined, **columns})
