"""Importing a table in the browser: upload it, see how it is read, correct that, and go on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from projects.actions.uploads import delete_upload, refuse_if_large, store_upload
from projects.models import Project, Upload
from projects.pages import Request, bind, page, refusals_on
from relatum.files.cells import SEPARATORS
from relatum.files.detect import TableKind
from relatum.files.input_file import InputFile
from relatum.files.table import NO_COLUMN, Row, Table, TableFormat

DETECT = ("", "Detect")
_ROWS_SHOWN = 8
_ROLES = {
    "word1": ("First word", None),
    "word2": ("Second word", None),
    "rater": ("Rater", "None: each has a column"),
    "rating": ("Rating", "None: one for each rater"),
}


@dataclass(frozen=True)
class Preview:
    table: Table
    guessed: dict[str, int | None]
    """The column, counted from 0, that seems to hold each role."""

    @property
    def rows(self) -> list[Row]:
        return self.table.sample(_ROWS_SHOWN)


Read = TypeVar("Read", bound=Preview)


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
                choices=[first, *enumerate(preview.table.columns, 1)],
                initial=first[0] if at is None else at + 1,
            )


@dataclass(frozen=True)
class TableImport:
    """One kind of import, and the words on its pages."""

    kind: TableKind
    title: str
    lead: str
    file_help: str
    step: str
    options: type[forms.Form] = forms.Form

    def respond(
        self, request: Request, project: Project, perform: Callable[..., HttpResponse]
    ) -> HttpResponse:
        """`perform` gets the `file`, its `table_format` and the options."""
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
        format_form, options = FormatForm(request.GET), bind(self.options, request)
        preview = format_form.preview(
            lambda corrections: self._preview(upload.input_file, corrections)
        )
        columns = preview and bind(ColumnsForm, request, preview=preview)
        if columns and columns.is_valid() and options.is_valid():
            corrections = TableFormat(**format_form.cleaned_data, columns=columns.cleaned_data)
            with refusals_on(options):
                response = perform(
                    file=upload.input_file, table_format=corrections, **options.cleaned_data
                )
                delete_upload(upload=upload)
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
        table = self.kind.open(file, TableFormat(**corrections))
        return Preview(table, self.kind.guess(table))
