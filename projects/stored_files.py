"""Downloads and charts as stored results, so that a large one is made by a job, and only once."""

import io
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Generic

from django.core.files import File
from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse

from projects.downloads import download, screen_image
from projects.identifiers import random_id
from projects.results import Stored, Subject
from projects.storage import delete_folder
from relatum.publishing.charts.chart import MEDIA_TYPES, Chart

Inputs = Callable[..., object]


class StoredFile(Generic[Subject]):
    """A download. A small one is written on the spot, and a large one is kept in storage."""

    def __init__(
        self,
        name: str,
        write: Callable[..., bytes | IO[bytes]],
        *,
        is_quick: Callable[..., bool],
        inputs: Inputs = lambda *_: None,
    ) -> None:
        """Each function takes the subject, and then any plain options."""
        self._write = write
        self._key = Stored[Subject, str](
            name, "Writing the file", self._save, is_quick, inputs, has_folder=True
        )

    def open(self, subject: Subject, *options: object) -> IO[bytes]:
        if self._key.is_quick(subject, *options):
            return self._written(subject, *options)
        with suppress(FileNotFoundError):
            return default_storage.open(self._key(subject, *options))
        self._key.forget(subject, *options)  # A newer file has just replaced it, or it was lost.
        return self._written(subject, *options)

    def take(self, subject: Subject, *options: object) -> bytes:
        """For a caller that stores the file itself, so that no second copy stays."""
        try:
            with self.open(subject, *options) as file:
                return file.read()
        finally:
            self._key.forget(subject, *options)

    def _written(self, subject: Subject, *options: object) -> IO[bytes]:
        content = self._write(subject, *options)
        return io.BytesIO(content) if isinstance(content, bytes) else content

    def _save(self, subject: Subject, *options: object) -> str:
        folder = self._key.folder(subject, *options)
        with self._written(subject, *options) as content:
            delete_folder(folder)
            key = default_storage.save(f"{folder}/{random_id()}", File(content))
        if self._key.last_inputs(subject, *options) is None:  # Its data was deleted meanwhile.
            delete_folder(folder)
        return key


class StoredChart(Generic[Subject]):
    """A chart, in each form that is asked for."""

    def __init__(
        self,
        name: str,
        draw: Callable[..., Chart],
        *,
        is_quick: Callable[..., bool],
        inputs: Inputs = lambda *_: None,
        screen_inputs: Inputs | None = None,
        spans_projects: bool = False,
    ) -> None:
        """Each function takes the subject, and then any plain options.

        With `screen_inputs`, an image on a page is renewed only when those change.
        """

        def render(subject: Subject, form: str, *options: object) -> tuple[bytes, bool]:
            chart = draw(subject, *options)
            if form in MEDIA_TYPES:
                return chart.render(form), chart.simulated
            return chart.render("svg", narrow=form == "narrow", themed=True), chart.simulated

        def changes(subject: Subject, form: str, *options: object) -> object:
            chosen = inputs if form in MEDIA_TYPES else screen_inputs or inputs
            return chosen(subject, *options)

        self._image = Stored[Subject, tuple[bytes, bool]](
            name,
            "Drawing the chart",
            render,
            lambda subject, _, *options: is_quick(subject, *options),
            changes,
            spans_projects=spans_projects,
        )

    def respond(
        self, request: HttpRequest, subject: Subject, *options: object, name: str, file_format: str
    ) -> HttpResponse:
        """As `chart_response` does."""
        if file_format not in MEDIA_TYPES:
            raise Http404
        if file_format == "svg" and "screen" in request.GET:
            form = "narrow" if request.GET["screen"] == "narrow" else "wide"
            return screen_image(self._image(subject, form, *options)[0])
        content, simulated = self._image(subject, file_format, *options)
        return download(content, name=name, file_format=file_format, simulated=simulated)
