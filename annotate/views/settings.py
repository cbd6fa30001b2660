"""Making a campaign, and editing its settings."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from annotate.actions import campaigns, imports, large_imports, material
from annotate.forms.campaigns import ImportForm, NewCampaignForm, sections
from annotate.models import Campaign, PairSet, RatingsImport
from annotate.queries.checklist import problems
from annotate.queries.design import planned_settings, project_design
from annotate.queries.pair_sets import makeup_of
from projects.access import fetch
from projects.models import Project, Role, Upload
from projects.pages import Request, bind, listed, page, refusals_on, without_flags
from projects.previews import TableImport
from relatum.judgments.ratings.read import RATINGS

_RATINGS = TableImport(
    RATINGS,
    imports.read_judgments,
    title="Import ratings",
    lead="Ratings from elsewhere get the full dashboard, a benchmark and a verdict.",
    file_help="A row for each rating, pair or rater. Exports from Google Forms, Qualtrics, "
    "LimeSurvey, jsPsych, Label Studio and Mechanical Turk load as they are, and so do best-worst "
    "answers.",
    step="campaign",
    options=ImportForm,
)


def create_campaign(request: Request, id: str) -> HttpResponse:
    pair_set = fetch(PairSet, request.user, id, Role.EDITOR)
    number = Campaign.objects.filter(project=pair_set.project, pilot_of=None).count() + 1
    design = project_design(pair_set.project)
    items = makeup_of(pair_set).items
    initial = {"name": f"Campaign {number}", "items": items, **planned_settings(design)}
    form = bind(NewCampaignForm, request, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            made = campaigns.create_campaign(
                pair_set=pair_set,
                follow_plan=True,
                with_safeguards=True,
                proof_of_work=True,  # Whatever the recruiter, which may yet become an open link.
                **form.settings,
            )
            return redirect(made)
    context = {"form": form, "pairs": pair_set.pairs.count()}
    return page(request, "annotate/campaign_form.html", pair_set.project, **context)


def edit_campaign(request: Request, id: str, section: str) -> HttpResponse:
    campaign = fetch(Campaign, request.user, id, Role.EDITOR)
    parts = sections(campaign)
    if section not in parts:
        raise Http404
    lacking = {
        name: value
        for name, value in material.safeguards(campaign).items()
        if not getattr(campaign, name) and name in campaigns.changeable(campaign)
    }
    # A form writes what was posted into its instance, valid or not, so it gets its own.
    form = bind(
        parts[section],
        request,
        instance=Campaign.objects.get(pk=id),
        initial=lacking if "template" in request.GET else {},
    )
    if form.is_valid():
        with refusals_on(form):
            campaigns.edit_campaign(
                campaign=campaign, by=request.user, with_safeguards=True, **form.settings
            )
            messages.success(request, "Saved.", "saved")
            if any(getattr(campaign, name) for name in lacking if name not in form.fields):
                messages.info(
                    request,
                    "Consent, practice and checks are now on: see “Steps”.",
                    "safeguards_added",
                )
            if campaign.written_for and section == "design":
                messages.warning(
                    request, "Reread what you wrote for the earlier task.", "other_task"
                )
            return redirect("edit-campaign", id, section)
    return page(
        request,
        "annotate/settings.html",
        campaign.project,
        campaign=campaign,
        form=form,
        section=section,
        sections=[(key, part.title) for key, part in parts.items()],
        is_changeable=not all(field.disabled for field in form.fields.values()),
        has_template=section == "steps" and bool(lacking.keys() & form.fields.keys()),
        problems=[
            problem
            for problem in problems(campaign)
            # The steps hold translated texts too.
            if problem.section == section
            or (problem.code, section) == ("model_translated", "steps")
        ],
    )


def import_ratings(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id, Role.EDITOR)

    def perform(upload: Upload, **given: Any) -> HttpResponse:
        if upload.size > large_imports.LARGEST_AT_ONCE:
            return redirect(large_imports.start_import(upload=upload, by=request.user, **given))
        file = upload.input_file
        campaign, read = imports.import_ratings(
            project=project, file=file, by=request.user, **given
        )
        return _imported(request, campaign, read.reading, read.notes)

    return _RATINGS.respond(request, project, perform, takes_upload=True)


def import_progress(request: Request, id: str) -> HttpResponse:
    started = fetch(RatingsImport, request.user, id)
    if started.campaign:
        return _imported(request, started.campaign, started.reading, started.notes)
    return page(request, "annotate/importing.html", started.project, started=started)


def _imported(request: Request, campaign: Campaign, reading: str, notes: list[str]) -> HttpResponse:
    messages.success(request, f"Read {reading}", "reading")
    if notes:
        messages.warning(request, without_flags(listed(notes)), "notes")
    return redirect("dashboard", campaign.id)
