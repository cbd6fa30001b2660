from contextlib import suppress
from dataclasses import fields
from functools import partial
from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from measures import kinds, queries
from measures.actions import folksonomies, sources
from measures.forms.folksonomies import ImportForm, LayoutForm, UploadForm
from measures.models import Source
from projects.access import fetch
from projects.downloads import chart_response, download_stream
from projects.models import Project, Role
from projects.pages import Request, bind, page, refusals_on
from relatum.errors import InputError
from relatum.sources.folksonomy.folksonomy import Sizes

_TAGS_SHOWN = 30


def upload_folksonomy(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.EDITOR)
    form = bind(UploadForm, request)
    if form.is_valid():
        with refusals_on(form):
            source = folksonomies.upload_folksonomy(project=project, **form.files_given)
            return redirect("set-up-folksonomy", source.id)
    return page(request, "measures/upload.html", project, form=form)


def set_up_folksonomy(request: Request, id: str) -> HttpResponse:
    source = _fetch_folksonomy(request, id, Role.EDITOR)
    if source.upload is None or (source.job and source.job.state != "failed"):
        return redirect(source)
    # The format travels in the address, so that the preview and the import read the same table.
    is_corrected = any(name in request.GET for name in LayoutForm.base_fields)
    format_form = LayoutForm(request.GET if is_corrected else source.settings)
    preview = format_form.preview(partial(queries.preview, source.upload))
    chosen = request.POST.get("tag_column") or request.GET.get("tag_column")
    if preview and (column := chosen or source.settings["tag_column"]):
        with suppress(InputError):  # Read in another way, the table may lack that column.
            preview = preview.with_tag_column(str(column))
    if "tag_column" in request.GET:  # What stood between the tags of another column says nothing.
        source.settings = source.settings | {"tag_separator": None}
    form = preview and bind(ImportForm, request, source=source, preview=preview)
    if form and form.is_valid():
        with refusals_on(form):
            settings = format_form.cleaned_data | form.settings
            folksonomies.start_import(
                source=source, settings=settings, name=form.cleaned_data["name"]
            )
            return redirect(source)
    context = {"source": source, "preview": preview, "form": form, "format_form": format_form}
    return page(request, "measures/set_up.html", source.project, **context)


def folksonomy(request: Request, id: str) -> HttpResponse:
    source = _fetch_folksonomy(request, id)
    context: dict[str, Any] = {"source": source}
    if source.is_ready:
        loaded = queries.load_folksonomy(source)
        raw, filtered = loaded.report.before, loaded.report.filtered
        context["sizes"] = [
            (field.name, getattr(raw, field.name), getattr(filtered, field.name))
            for field in fields(Sizes)
        ]
        context["top_tags"] = zip(loaded.tags[:_TAGS_SHOWN], loaded.uses.tolist(), strict=False)
    return page(request, "measures/folksonomy.html", source.project, **context)


def skipped_rows(request: Request, id: str) -> FileResponse:
    file = queries.skipped_rows_file(_fetch_folksonomy(request, id))
    return download_stream(file, "skipped-rows.csv")


def frequency_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    source = _fetch_folksonomy(request, id)
    chart = queries.source_frequency_chart(source)
    return chart_response(request, chart, name=f"{source.name} frequency", file_format=file_format)


@require_POST
def refilter_folksonomy(request: Request, id: str) -> HttpResponse:
    draft = folksonomies.copy_folksonomy(source=_fetch_folksonomy(request, id, Role.EDITOR))
    return redirect("set-up-folksonomy", draft.id)


@require_POST
def discard_folksonomy(request: Request, id: str) -> HttpResponse:
    source = _fetch_folksonomy(request, id, Role.EDITOR)
    sources.discard_draft(source=source)
    return redirect(source.project)


def _fetch_folksonomy(request: Request, id: str, role: Role = Role.VIEWER) -> Source:
    source = fetch(Source, request.user, id, role)
    if source.kind != kinds.FOLKSONOMY.key:
        raise Http404
    return source
