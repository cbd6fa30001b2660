"""A release tells of single people, so all but the list of them is for editors."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotate.models import Campaign
from evaluation.models import Benchmark
from evaluation.queries.benchmarks import short_name
from measures.models import Source
from measures.queries import folksonomies
from privacy import queries
from privacy.actions import making, releases
from privacy.downloads import release_response
from privacy.forms import ReviewForm, SettingsForm
from privacy.models import Release
from projects.access import fetch
from projects.actions.uploads import refuse_if_large, store_upload
from projects.downloads import chart_response
from projects.models import Project, Role
from projects.pages import Request, bind, page, refusals_on, role_for, show_error
from projects.previews import FileForm, FormatForm, Preview, Trial
from relatum.errors import RelatumError
from relatum.privacy.microdata import open_microdata, people_in

_COMMENTS_A_PAGE = 10
_ROWS_SHOWN = 8


def release_list(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, role_for(request))
    form = bind(FileForm, request)
    form.fields["file"].help_text = "A header, and one person on each row."
    if form.is_valid():
        with refusals_on(form, "file"), transaction.atomic():
            file = form.cleaned_data["file"]
            refuse_if_large(file.name, file.size)
            draft = releases.draft_release(
                kind="table", upload=store_upload(project=project, file=file)
            )
            return redirect("set-up-release", draft.id)
    campaigns = Campaign.objects.filter(project=project).exclude(state=Campaign.State.DRAFT)
    return page(
        request,
        "privacy/releases.html",
        project,
        form=form,
        campaigns=[one for one in campaigns if one.background or one.ask_comment],
        sources=folksonomies(project).exclude(checksum=""),
        releases=queries.listed(Release.objects.filter(project=project)).defer("review", "report"),
    )


@require_POST
def release_campaign(request: Request, id: str) -> HttpResponse:
    kind = Release.Kind.ANSWERS if "answers" in request.POST else Release.Kind.COMMENTS
    draft = releases.draft_release(
        kind=kind, campaign=fetch(Campaign, request.user, id, Role.EDITOR)
    )
    return redirect("set-up-release", draft.id)


@require_POST
def release_folksonomy(request: Request, id: str) -> HttpResponse:
    draft = releases.draft_release(
        kind="folksonomy", source=fetch(Source, request.user, id, Role.EDITOR)
    )
    return redirect("set-up-release", draft.id)


def set_up(request: Request, id: str) -> HttpResponse:
    release = fetch(Release, request.user, id, Role.EDITOR)
    context: dict[str, Any] = {"release": release}
    columns = queries.questions(release) if release.kind == Release.Kind.ANSWERS else []
    corrections: dict[str, Any] = {}
    if upload := release.upload:

        def read(given: Mapping[str, Any]) -> Preview:
            table = open_microdata(upload.input_file, queries.table_format(given))
            return Preview(
                table, {}, trial=Trial.of(upload, lambda: people_in(table, table.all_rows()))
            )

        saved = {name: release.settings.get(name) for name in queries.READING_SETTINGS}
        format_form = FormatForm(request.GET or saved, more=["decimal"])
        preview = format_form.preview(read)
        context |= {"format_form": format_form, "preview": preview}
        columns, corrections = (
            (preview.table.columns, format_form.cleaned_data) if preview else ([], {})
        )
    form = bind(SettingsForm, request, release=release, columns=columns)
    if form.is_valid():
        with refusals_on(form):
            settings = form.settings | corrections
            releases.start_release(release=release, settings=settings)
            return redirect(release)
    unknown = (release.report or {}).get("unknown")
    return page(
        request, "privacy/set_up.html", release.project, form=form, unknown=unknown, **context
    )


def release_page(request: Request, id: str) -> HttpResponse:
    release = fetch(Release, request.user, id, Role.EDITOR)
    if release.review is not None:
        return _review(request, release)
    if request.method == "POST" or not release.settings:
        return redirect("set-up-release", id)
    frozen = Benchmark.objects.filter(project=release.project, retired_at=None)
    versions = frozen.filter(campaign=release.campaign) if release.campaign else frozen
    simulated = Benchmark.objects.filter(project=release.project, simulated=True)
    return page(
        request,
        "privacy/release.html",
        release.project,
        release=release,
        report=queries.report(release),
        warnings=queries.warnings(release),
        rows=(release.rows or [])[: _ROWS_SHOWN + 1],
        versions=versions.exclude(campaign=None),
        simulated_benchmarks={short_name(one) for one in simulated},
    )


def _review(request: Request, release: Release) -> HttpResponse:
    waiting = [
        (at, entry) for at, entry in enumerate(release.review or ()) if "released" not in entry
    ]
    shown = [bind(ReviewForm, request, number=at, entry=e) for at, e in waiting[:_COMMENTS_A_PAGE]]
    # A page that is sent twice must not pass the next comments, which nobody has read.
    if request.method == "POST" and request.POST.get("first") != str(waiting[0][0]):
        return redirect(release)
    if request.method == "POST" and all(form.is_valid() for form in shown):
        try:
            decisions, job = [form.decision for form in shown], request.POST.get("job", "")
            return redirect(making.review_comments(release=release, job=job, decisions=decisions))
        except RelatumError as error:
            show_error(request, error)
    context = {"release": release, "forms": shown, "left": len(waiting)}
    warnings = queries.warnings(release)
    return page(request, "privacy/review.html", release.project, warnings=warnings, **context)


@require_POST
def change_bundle(request: Request, id: str) -> HttpResponse:
    release = fetch(Release, request.user, id, Role.OWNER)
    if chosen := request.POST.get("benchmark"):
        if not chosen.isalnum():
            raise Http404
        releases.add_to_bundle(release=release, benchmark=fetch(Benchmark, request.user, chosen))
    else:
        releases.take_out_of_bundle(release=release)
    return redirect(release)


@require_POST
def delete_release(request: Request, id: str) -> HttpResponse:
    release = fetch(Release, request.user, id, Role.EDITOR)
    releases.delete_release(release=release, by=request.user)
    return redirect("releases", release.project_id)


def download_release(request: Request, id: str, file_format: str) -> HttpResponse:
    return release_response(fetch(Release, request.user, id, Role.EDITOR), file_format)


def trade_off_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    chart = queries.release_chart(fetch(Release, request.user, id, Role.EDITOR))
    return chart_response(request, chart, name="loss and risk", file_format=file_format)
