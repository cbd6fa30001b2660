"""Every route against every kind of visitor. A route that is not listed here fails."""

import re

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from annotate.actions import vocabularies
from annotate.models import Order, ProlificStudy, RatingsImport
from evaluation.actions import analyses
from evaluation.models import Run
from measures.models import ModelServer, OfferedModel
from privacy.actions import releases
from projects.actions import projects
from projects.models import Membership, User
from tests.study import Person, finished_campaign, open_campaign

RANKS = ["anonymous", "rater", "outsider", "viewer", "editor", "owner", "admin"]
# Routes that take a secret, a rater's token or nothing, and that have tests of their own.
OPEN = {
    *("health", "sign-in", "sign-in-link", "sign-out", "first-admin", "invitation", "rate"),
    *("rater-join", "rater-ratings", "rater-finish", "rater-batch", "api-schema"),
    *("rater-decline", "rater-renew", "rater-comprehension", "rater-withdraw"),
    "rater-sign-out",
    "site-proof",
    "rater-replace-skips",
    *("revoke-token", "api-tokens-detail", "public-benchmark", "public-file"),
    *("readiness", "forgotten-password", "reset-password"),
}
# For each page: its object, and the least that a visitor must be to GET and to POST.
PAGES = {
    "home": (None, "outsider", "outsider"),
    "account": (None, "outsider", "outsider"),
    "account-api": (None, "outsider", None),
    "rename-account": (None, None, "outsider"),
    "password": (None, "outsider", "outsider"),
    "all-campaigns": (None, "admin", None),
    "project": ("project", "viewer", None),
    "edit-project": ("project", "owner", "owner"),
    "delete-project": ("project", "owner", "owner"),
    "people": ("project", "viewer", "owner"),
    "membership": ("membership", None, "owner"),
    "revoke-invitation": ("invitation", None, "owner"),
    "job": ("job", "viewer", None),
    "retry-job": ("job", None, "editor"),
    "upload-folksonomy": ("project", "editor", "editor"),
    "folksonomy": ("source", "viewer", None),
    "set-up-folksonomy": ("source", "editor", "editor"),
    "refilter-folksonomy": ("source", None, "editor"),
    "discard-folksonomy": ("source", None, "editor"),
    "frequency": ("source", "viewer", None),
    "measures": ("project", "viewer", "editor"),
    "remove-measure": ("measure", None, "editor"),
    "new-vocabulary": ("source", None, "editor"),
    "simulate": ("campaign", None, "editor"),
    "prolific-connection": ("project", "owner", "owner"),
    "connection-api": ("project", "owner", "owner"),
    "prolific": ("campaign", "editor", "owner"),
    "prolific-api": ("campaign", "editor", "editor"),
    "submissions-api": ("campaign", "editor", None),
    "order": ("order", None, "owner"),
    "vocabulary-from": ("project", None, "editor"),
    "vocabulary": ("vocabulary", "viewer", "editor"),
    "generate-pairs": ("vocabulary", "editor", "editor"),
    "upload-pairs": ("project", "editor", "editor"),
    "pair-set": ("pair-set", "viewer", "editor"),
    "download-pairs": ("pair-set", "viewer", None),
    "new-campaign": ("pair-set", "editor", "editor"),
    "campaign": ("campaign", "viewer", None),
    "edit-campaign": ("campaign", "editor", "editor"),
    "change-campaign": ("campaign", None, "editor"),
    "ratings-import": ("import", "viewer", None),
    "preview": ("campaign", "viewer", None),
    "dashboard": ("campaign", "viewer", None),
    "raters": ("campaign", "editor", "editor"),
    "download-raters": ("campaign", "editor", None),
    "rater": ("rater", "editor", "editor"),
    "pay": ("campaign", "editor", "editor"),
    "download-pay": ("campaign", "editor", None),
    "download-invitations": ("campaign", "editor", None),
    "import-ratings": ("project", "editor", "editor"),
    "reliability": ("campaign", "viewer", None),
    "planner": ("project", "viewer", "editor"),
    "plan-chart": ("project", "viewer", None),
    "plan-api": ("project", "viewer", None),
    "verdict-chart": ("benchmark", "viewer", None),
    **{f"compare{n}": ("benchmark", "viewer", None) for n in ("", "-chart", "-api", "-chart-api")},
    **{f"automation{n}": ("campaign", "editor", None) for n in ("", "-api")},
    **{f"split{n}": ("campaign", "editor", None) for n in ("", "-chart", "-api", "-chart-api")},
    "extend": ("benchmark", None, "editor"),
    "download-ranking": ("benchmark", "viewer", None),
    "ranking-chart": ("benchmark", "viewer", None),
    "deviation": ("campaign", "viewer", None),
    "download-ratings": ("campaign", "viewer", None),
    "benchmark": ("benchmark", "viewer", None),
    "leaderboard": ("benchmark", "viewer", None),
    "download-benchmark": ("benchmark", "viewer", None),
    "run": ("run", "viewer", None),
    "scatter": ("run", "viewer", None),
    "cancel-job": ("job", None, "editor"),
    "skipped-rows": ("source", "viewer", None),
    "upload-words": ("vocabulary", "editor", "editor"),
    "upload-more-pairs": ("pair-set", "editor", "editor"),
    "upload-campaign-pairs": ("campaign", "editor", "editor"),
    "share": ("benchmark", "viewer", "owner"),
    "bundle": ("benchmark", "viewer", None),
    "releases": ("project", "viewer", "editor"),
    "release-campaign": ("campaign", None, "editor"),
    "release-folksonomy": ("source", None, "editor"),
    "release": ("release", "editor", "editor"),
    "set-up-release": ("release", "editor", "editor"),
    "release-bundle": ("release", None, "owner"),
    "delete-release": ("release", None, "editor"),
    "download-release": ("release", "editor", None),
    "trade-off": ("release", "editor", None),
    "add-source": ("project", "editor", "editor"),
    "source": ("source", "viewer", None),
    "all-measures": ("source", None, "editor"),
    "edit-source": ("source", "editor", "editor"),
    "edit-vocabulary": ("vocabulary", "editor", "editor"),
    "edit-pair-set": ("pair-set", "editor", "editor"),
    "delete-source": ("source", None, "editor"),
    "import-benchmark": ("project", "editor", "editor"),
    "delete-benchmark": ("benchmark", None, "editor"),
    "results": ("project", "viewer", None),
    "download-results": ("project", "viewer", None),
    "results-api": ("project", "viewer", None),
    "analyses": ("project", "viewer", None),
    "new-analysis": ("source", None, "editor"),
    "analysis": ("study", "viewer", None),
    "delete-analysis": ("study", None, "editor"),
    "download-analysis": ("study", "viewer", None),
    "look-up": ("project", "viewer", None),
    "pair-score": ("measure", "viewer", "editor"),
    "pair-score-api": ("measure", "viewer", None),
    "neighbours": ("measure", "viewer", None),
    "neighbours-api": ("measure", "viewer", None),
    "add-model": ("project", "editor", "editor"),
    "models-api": ("project", "editor", "editor"),
    "confirm-calls": ("run", None, "editor"),
    "calls-api": ("run", "viewer", "editor"),
    "fit-blend": ("benchmark", None, "editor"),
    "blend-api": ("benchmark", None, "editor"),
    "tag-prediction": ("source", "viewer", "editor"),
    "tag-prediction-api": ("source", "viewer", "editor"),
    "suggest-tags-api": ("source", "viewer", None),
    "duplicates": ("source", "viewer", "editor"),
    "download-duplicates": ("source", "viewer", None),
    "use-measure": ("measure", "viewer", "editor"),
    "related-api": ("measure", "viewer", "editor"),
    "download-related": ("measure", "viewer", None),
    "related-file-api": ("measure", "viewer", None),
}
# In the API, viewers read and editors write, but for these.
API_EXCEPTIONS = {
    "api-projects-detail": ("viewer", "owner"),
    "api-memberships-detail": ("viewer", "owner"),
    **{f"api-benchmarks-{n}": ("viewer", "owner") for n in ("publication", "publish", "withdraw")},
    **{f"api-releases-{n}": ("editor", "editor") for n in ("detail", "download")},
    **{f"api-{n}-dependents": ("editor", None) for n in ("sources", "vocabularies", "pair-sets")},
    **{f"api-orders-{n}": ("editor", "owner") for n in ("detail", "confirm", "cancel", "settle")},
    "api-releases-bundle": (None, "owner"),
    "api-invitations-detail": ("owner", "owner"),
    **{
        f"api-campaigns-{name}": ("editor", None)
        for name in (
            "raters",
            "raters-file",
            "log",
            "invitees",
            "payments",
            "pay-summary",
            "pay-file",
        )
    },
}


def routes(resolver=None):
    for entry in (resolver or get_resolver()).url_patterns:
        if not isinstance(entry, URLResolver):
            yield entry
        elif entry.namespace != "admin":
            yield from routes(entry)


@pytest.fixture
def rows(team, source):
    campaign = finished_campaign(team.project)
    run, other = Run.objects.first(), User.objects.create_user("other@example.org")
    return {
        "project": team.project,
        "membership": Membership.objects.create(project=team.project, user=other, role="viewer"),
        "invitation": projects.invite(project=team.project)[0],
        "upload": source.upload,
        "job": source.job,
        "source": source,
        "measure": run.measure,
        "vocabulary": vocabularies.create_vocabulary(source=source),
        "pair-set": campaign.pair_set,
        "campaign": campaign,
        "rater": campaign.raters.first(),
        "order": Order.objects.create(
            project=team.project,
            study=ProlificStudy.objects.create(campaign=campaign),
            kind="bonus",
        ),
        "import": RatingsImport.objects.create(project=team.project, job=source.job, options={}),
        "benchmark": run.benchmark,
        "run": run,
        "release": releases.create_release(kind="folksonomy", source=source, settings={}),
        "study": analyses.start_analysis(source=source),
    }


def address(route, row):
    given = {"id": row and row.pk, "pk": row and row.pk, "file_format": "csv", "what": "ratings"}
    given |= {"style": "csv", "section": "design", "list": "approve", "part": "table-1"}
    return reverse(route.name, kwargs={key: given[key] for key in route.pattern.regex.groupindex})


def check(clients, method, url, least):
    for who, client in clients.items():
        with transaction.atomic():
            response = getattr(client, method)(url)
            transaction.set_rollback(True)
        status, case = response.status_code, f"{who}: {method} {url}"
        if who in ("anonymous", "rater"):
            assert status == 401 or response.url.startswith("/sign-in/"), case
        elif RANKS.index(who) >= RANKS.index(least):
            assert status in (200, 201, 202, 204, 302, 400, 409, 415), case
        else:
            assert status == (404 if who == "outsider" and least != "admin" else 403), case


def test_every_route(team, rows):
    clients = {who: team.client(who) for who in RANKS if who != "rater"}
    clients["rater"] = Person(open_campaign(team.project), "rater").api.client
    for route in routes():
        if route.name in OPEN:
            continue
        if not route.name.startswith("api-"):
            key, *least = PAGES[route.name]
            for method, role in zip(("get", "post"), least, strict=True):
                if role:
                    check(clients, method, address(route, rows.get(key)), role)
        elif route.callback.initkwargs["detail"]:
            key = re.sub("ies$", "y", route.callback.initkwargs["basename"][4:]).removesuffix("s")
            reading, writing = API_EXCEPTIONS.get(route.name, ("viewer", "editor"))
            for method in route.callback.actions.keys() - {"head"}:
                check(
                    clients,
                    method,
                    address(route, rows[key]),
                    reading if method == "get" else writing,
                )
        else:
            for method in route.callback.actions.keys() - {"head"}:
                check(clients, method, address(route, None), "outsider")


def test_no_account_opens_a_route_that_needs_a_raters_token(team):
    for route in routes():
        if route.name.startswith("rater-") and route.name not in ("rater-join", "rater-decline"):
            for client in (
                team.client("anonymous"),
                team.client("admin"),
                team.api("admin").client,
            ):
                assert client.post(reverse(route.name)).status_code == 401, route.name


def test_an_outsiders_lists_are_empty(team, rows):
    api = team.api("outsider")
    for route in routes():
        if route.name.endswith("-list") and route.name != "api-tokens-list":
            path = reverse(route.name).removeprefix("/api/v1/")
            assert api.get(path)["count"] == 0 < team.api("owner").get(path)["count"], path
    assert "Study" not in team.client("outsider").get("/").text


@pytest.mark.parametrize(("who", "status"), [("outsider", 400), ("viewer", 403)])
def test_nothing_can_be_built_on_a_project_that_one_may_not_edit(team, rows, who, status):
    for path, field, key in [
        ("invitations/", "project", "project"),
        ("sources/", "upload", "upload"),
        ("sources/preview/", "upload", "upload"),
        ("sources/scores/", "project", "project"),
        ("benchmarks/", "upload", "upload"),
        ("releases/", "campaign", "campaign"),
        ("studies/", "source", "source"),
        ("measures/", "source", "source"),
        ("measures/", "counts", "source"),
        ("vocabularies/", "source", "source"),
        ("pair-sets/", "project", "project"),
        ("pair-sets/generate/", "vocabulary", "vocabulary"),
        ("campaigns/", "pair_set", "pair-set"),
        ("orders/", "campaign", "campaign"),
    ]:
        response = team.api(who).request("post", path, **{field: rows[key].pk})
        assert response.status_code == status, path
        if status == 400:  # The reply is the same as for a row that does not exist.
            absent = team.api(who).request("post", path, **{field: "x" * 12}).json()["fields"]
            assert (
                response.json()["fields"][field][0].replace(rows[key].pk, "x" * 12)
                == absent[field][0]
            )


def test_djangos_admin_shows_results_read_only(team, rows):
    client = team.client("admin")
    assert team.client("owner").get("/admin/").status_code == 302
    settings = (OfferedModel, ModelServer)
    for model in settings:
        model.objects.create(name="Any")
    for model in filter(admin.site.is_registered, apps.get_models()):
        base = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        page = f"{base}{model.objects.first().pk}/"
        assert client.get(base).status_code == client.get(page + "change/").status_code == 200
        if model._meta.app_label != "projects" and model not in settings:
            for url in (base + "add/", page + "change/", page + "delete/"):
                assert client.post(url).status_code == 403
