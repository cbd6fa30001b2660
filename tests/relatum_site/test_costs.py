"""What a request costs must not grow with what is stored."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from annotate.models import Batch
from projects.actions import accounts, projects
from projects.models import Membership, User
from tests.everything import crawl, fill_project
from tests.relatum_site.test_access import routes
from tests.stock import stock_with_ratings
from tests.study import Person, open_campaign, try_join


@pytest.mark.full
def test_no_page_or_list_takes_more_queries_when_there_is_more_to_list(toy_team):
    team = toy_team
    invited, client, api = fill_project(team), team.client("admin"), team.api("owner")
    accounts.create_api_token(user=team.users["admin"], name="First")
    crowded = open_campaign(team.project, ratings_per_pair=50, ask_comment=True, reward="1")
    for at in range(3):
        Person(crowded, f"early-{at}").complete(lambda pair, at=at: int(pair[0][1]) + at)
    addresses = [address for address, _ in crawl(client, "/", skip=r"/[\w-]+\.\w+(\?|$)")]
    for route in routes():
        if route.name.endswith("-list"):
            addresses.append(reverse(route.name))
    lists = ("raters", "log", "payments", "raters/csv", "answers/csv", "ratings/csv")
    addresses += [f"/api/v1/campaigns/{crowded.id}/{name}/" for name in lists]
    addresses += [f"/api/v1/campaigns/{invited.id}/invitees/"]

    def counts():
        found = {}
        for address in addresses:
            client.get(address)  # Some answers are kept.
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            found[address] = len(queries)
        return found

    before = counts()
    fill_project(team, lambda text: f"{text}s")
    api.post(f"campaigns/{invited.id}/invite/", names=["third", "fourth"])
    for at in range(3):
        person = Person(crowded, f"late-{at}")
        person.complete(lambda pair, at=at: int(pair[0][1]) + at)
        api.post(f"campaigns/{crowded.id}/pay/", ids=[person.rater.id], bonus="1")
        user = User.objects.create_user(f"more-{at}@example.org")
        Membership.objects.create(project=team.project, user=user, role="viewer")
        open_campaign(projects.create_project(name="More", owner=user))
        accounts.create_api_token(user=team.users["admin"], name="More")
    after = counts()
    assert len(addresses) > 60
    assert {a: (before[a], after[a]) for a in addresses if after[a] > before[a]} == {}


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it counts SQLite's steps")
def test_a_raters_visit_takes_no_more_steps_with_fifty_times_the_ratings(project):
    def steps(stored):
        campaign = open_campaign(
            project, 100, ratings_per_pair=stored // 100 + 1, pairs_per_rater=100
        )
        stock_with_ratings(campaign, stored)
        taken = []
        connection.connection.set_progress_handler(lambda: taken.append(1), 10)
        try:
            person = Person(campaign, "last")
            assert try_join(campaign, "one too many").json()["code"] == "held"
            person.send(0, skip=True)
            Batch.objects.filter(state="live").update(expires_at=timezone.now())
            person = Person(campaign, "last")  # Their lease expires, and they take it up again.
            person.complete()
            assert len(Person(campaign, "for the skipped pair").items) == 1
        finally:
            connection.connection.set_progress_handler(None, 0)
        return len(taken)

    few = steps(1000)
    assert steps(50_000) < 1.1 * few
