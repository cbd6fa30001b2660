from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from annotate.actions.designs import save_design
from annotate.forms.planner import PlannerForm
from annotate.queries.design import project_design
from projects.access import fetch
from projects.downloads import chart_response
from projects.models import Project
from projects.pages import Request, first_error, page, refusals_on, role_for
from relatum.design.planning import FAIR_HOURLY_PAY, PURPOSES, alternatives
from relatum.publishing.charts.decision import trade_off_chart


def planner(request: Request, id: str) -> HttpResponse:
    """A GET works the plan out, and a POST saves it."""
    project = fetch(Project, request.user, id, role_for(request))
    saved = project_design(project)
    form, context = PlannerForm(request.GET.dict() | request.POST.dict(), saved), {}
    if form.is_valid():
        with refusals_on(form):
            if request.method == "POST":
                design = save_design(project=project, **form.design())
                messages.success(
                    request, f"The plan is {design}. The next steps start from it.", "saved"
                )
                return redirect(project)
            plan = form.plan()
            context = {
                "plan": plan,
                "advice": form.advice(plan),
                "plans": alternatives(plan, **form.terms),
                "words": PURPOSES[form.cleaned_data["purpose"]].words_for(plan.pairs),
                "is_saved": all(getattr(saved, name) == x for name, x in form.design().items()),
            }
    return page(
        request,
        "annotate/planner.html",
        project,
        form=form,
        fault=first_error(form) if form.errors else None,
        query=form.query,
        hourly=FAIR_HOURLY_PAY,
        **context,
    )


def plan_chart(request: Request, id: str, file_format: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    form = PlannerForm(request.GET.dict(), project_design(project))
    if not form.is_valid():
        raise first_error(form)
    chart = trade_off_chart(alternatives(plan := form.plan(), **form.terms), plan)
    return chart_response(request, chart, name=f"{project} plan", file_format=file_format)
