from django.http import HttpResponse

from annotate.forms.planner import PlannerForm
from projects.access import fetch
from projects.models import Project
from projects.pages import Request, page, refusals_on
from relatum.ratings.planning import plan_study


def planner(request: Request, id: str) -> HttpResponse:
    project = fetch(Project, request.user, id)
    form, plans = PlannerForm(request.GET.dict()), {}
    if form.is_valid():
        with refusals_on(form):
            asked = form.arguments
            pairs, ratings = asked["pairs"], asked["ratings_per_pair"]
            alternatives = {
                "As entered": {},
                "Half the ratings": {"ratings_per_pair": max(ratings // 2, 1)},
                "Twice the pairs, half the ratings": {
                    "pairs": 2 * pairs,
                    "ratings_per_pair": max(ratings // 2, 1),
                },
                "Twice the ratings": {"ratings_per_pair": 2 * ratings},
                "Twice the pairs": {"pairs": 2 * pairs},
            }
            plans = {name: plan_study(**asked | change) for name, change in alternatives.items()}
    context = {"form": form, "plans": plans, "plan": plans.get("As entered")}
    return page(request, "annotate/planner.html", project, **context)
