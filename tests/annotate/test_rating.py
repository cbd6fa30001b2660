"""The rater routes: batches, leases and idempotent writes."""

import random
import re
from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotate.actions import states
from annotate.models import Batch, Rater, RaterToken, Rating
from annotate.queries.progress import campaign_progress
from tests.study import Api, Person, assert_slots_add_up, open_campaign, refusal, sweep, try_join


def counted():
    return sorted(Rating.objects.counted().values_list("value", flat=True))


@pytest.fixture
def campaign(project):
    return open_campaign(project, 2, ratings_per_pair=1)


@pytest.fixture
def ann(campaign):
    return Person(campaign, "ann")


def test_zero_is_a_rating_and_a_skip_is_not(campaign, ann):
    ann.rate(0, 0)
    assert ann.send(1, skip=True).status_code == 200
    assert counted() == [0]
    assert len(Person(campaign, "bob").items) == 1


@pytest.mark.parametrize("value", [-1, 11, 99, 7.5, "", None, "seven", "NaN", True, [7], 10**400])
def test_a_value_off_the_scale_is_refused(ann, value):
    assert refusal(ann.send(0, value=value)) == (400, "invalid")
    assert not Rating.objects.exists()


def test_an_answer_is_a_value_or_a_skip(ann):
    assert ann.send(0).status_code == ann.send(0, value=3, skip=True).status_code == 400


def test_a_resend_is_stored_once_and_the_highest_revision_wins(ann):
    for value, revision in [(3, 1), (3, 1), (8, 2), (3, 1), (5, 2), (4, None)]:
        ann.rate(0, value, revision=revision)
    assert counted() == [8]


def test_without_revisions_the_latest_answer_wins(ann):
    ann.rate(0, 3)
    ann.rate(0, 4)
    assert counted() == [4]


def test_a_token_reaches_only_its_own_batch(project, team):
    campaign = open_campaign(project, 2, ratings_per_pair=2)
    ann, bob = Person(campaign, "ann"), Person(campaign, "bob")
    theirs = {"item": bob.items[0]["id"], "value": 1}
    assert refusal(ann.api.request("post", "ratings/", **theirs)) == (404, "unknown_item")
    for stranger in (Api(), Api("guess"), team.api("owner")):
        assert stranger.request("post", "ratings/", **theirs).status_code == 401
    assert ann.api.request("get", "projects/").status_code == 401
    assert ann.joined["token"] not in str(RaterToken.objects.values())


def test_joining_again_gives_what_is_left_and_a_token_that_cannot_read_or_change(campaign, ann):
    ann.rate(0, 3)
    again = Person(campaign, "ann")
    assert again.items == ann.items[1:] == again.api.get("batch/")["items"]
    rated = {"item": ann.items[0]["id"], "value": 9}
    assert refusal(again.api.request("post", "ratings/", **rated)) == (403, "already_rated")
    again.rate(0, 6)
    again.rate(0, 6)
    assert [item["value"] for item in ann.api.get("batch/")["items"]] == [3, 6]
    assert Rater.objects.count() == 1


def test_the_code_needs_every_answer_is_always_the_same_and_seals_the_batch(campaign, ann):
    ann.rate(0, 3)
    assert refusal(ann.api.request("post", "finish/")) == (409, "unfinished")
    ann.rate(1, 4)
    code = ann.finish()
    assert ann.finish() == Person(campaign, "ann").finish() == code
    ann.rate(1, 4)
    assert refusal(ann.send(1, value=9, revision=5)) == (409, "finished")
    assert counted() == [3, 4]


def test_held_is_not_full(campaign, ann):
    assert refusal(try_join(campaign, "bob")) == (409, "held")
    ann.complete()
    assert refusal(try_join(campaign, "bob")) == (409, "full")
    assert Rater.objects.count() == 1


def test_an_untouched_batch_expires_early_and_a_rating_renews_the_lease(project):
    campaign = open_campaign(project, 2, ratings_per_pair=2)
    Person(campaign, "idle")
    Person(campaign, "busy").rate(0, 5)
    sweep(minutes=6)
    assert dict(Batch.objects.values_list("rater__participant", "state")) == {
        "idle": "expired",
        "busy": "live",
    }
    sweep(minutes=31)
    assert sorted(campaign.units.values_list("taken", flat=True)) == [0, 1]
    assert counted() == [5]


def test_joining_expires_overdue_batches_without_waiting_for_the_sweep(campaign, ann):
    Batch.objects.update(expires_at=campaign.created_at)
    assert len(Person(campaign, "bob").items) == 2


def test_a_late_rating_is_kept_and_counts_only_if_its_pair_is_short(campaign, ann):
    sweep(minutes=6)
    ann.rate(0, 1)
    Person(campaign, "bob").complete(lambda pair: 9)
    ann.rate(1, 2)
    assert ann.finish()
    progress = campaign_progress(campaign)
    assert (counted(), progress.late, progress.surplus) == ([1, 9], 2, 1)
    assert_slots_add_up(campaign)


def test_a_surplus_rating_takes_a_slot_that_comes_free(campaign, ann):
    sweep(minutes=6)
    Person(campaign, "bob")
    ann.complete(lambda pair: 2)
    assert counted() == []
    sweep(minutes=6)
    assert counted() == [2, 2]
    assert refusal(try_join(campaign, "cy")) == (409, "full")


def test_someone_who_comes_back_gets_their_pairs_again_unless_all_would_be_surplus(campaign, ann):
    sweep(minutes=6)
    assert Person(campaign, "ann").items == ann.items
    assert refusal(try_join(campaign, "bob")) == (409, "held")
    sweep(minutes=6)
    Person(campaign, "bob").complete()
    assert refusal(try_join(campaign, "ann")) == (409, "full")


def test_changing_a_skip_into_a_rating_and_back(campaign, ann):
    ann.send(0, skip=True, revision=1)
    ann.rate(0, 5, revision=2)
    assert counted() == [5]
    ann.send(0, skip=True, revision=3)
    assert counted() == []
    assert_slots_add_up(campaign)


@pytest.mark.parametrize(("step", "code"), [("pause", "paused"), ("close", "closed")])
def test_those_at_work_finish_while_newcomers_are_turned_away(project, client, step, code):
    campaign = open_campaign(project)
    ann = Person(campaign, "ann")
    states.change_state(campaign=campaign, step=step)
    assert refusal(try_join(campaign, "bob")) == (409, code)
    assert f'"code": "{code}"' in client.get(campaign.rater_path).text
    assert Person(campaign, "ann").items == ann.items
    assert ann.complete()
    assert Rater.objects.count() == 1


def test_opening_the_link_leases_nothing_and_sets_no_cookie(campaign, client):
    response = client.get(campaign.rater_path + "?participant=ann")
    assert (response.status_code, response.cookies, Rater.objects.count()) == (200, {}, 0)
    assert client.get("/rate/nosuchstudy1/").status_code == 404
    assert refusal(Api().request("post", "join/", code="x", participant="a")) == (404, "unknown")


def test_batches_are_balanced_shuffled_and_overlap_widely(project):
    campaign = open_campaign(project, 20, ratings_per_pair=10, pairs_per_rater=5)
    batches = []
    for number in range(40):
        batches.append(Person(campaign, f"p{number}").items)
        taken = campaign.units.values_list("taken", flat=True)
        assert max(taken) - min(taken) <= 1
    assert set(taken) == {10}
    assert 60 < sum(item["word1"][0] == "a" for items in batches for item in items) < 140
    orders = [[int(item["word1"][1:]) for item in items] for items in batches]
    assert sum(order == sorted(order) for order in orders) < 8
    assert len({frozenset(order) for order in orders}) > 35


@pytest.mark.parametrize("seed", range(5))
def test_the_books_balance_whatever_people_do(project, seed):
    rng = random.Random(seed)
    campaign = open_campaign(project, 5, ratings_per_pair=3, pairs_per_rater=3)
    people = []
    for step in range(90):
        chance, name = rng.random(), f"p{rng.randrange(12)}"
        if chance < 0.25 and try_join(campaign, name).status_code == 200:
            people.append(Person(campaign, name))
        elif chance < 0.35:
            sweep(minutes=rng.choice([6, 31]))
        elif people and (person := rng.choice(people)).items:
            answer = {"skip": True} if chance < 0.45 else {"value": rng.randrange(11)}
            sent = person.send(rng.randrange(len(person.items)), revision=step, **answer)
            assert sent.status_code in (200, 403, 404)  # A later join may have renewed the batch.
        assert_slots_add_up(campaign)
    sweep(minutes=31)
    per_pair = Counter(Rating.objects.counted().values_list("item__unit", flat=True))
    assert all(per_pair[pair.pk] == pair.taken for pair in campaign.units.all())
    assert all(
        per_pair[pair] == 3
        for pair in Rating.objects.surplus().values_list("item__unit", flat=True)
    )


def test_a_rating_under_a_live_lease_touches_only_its_batch(ann):
    with CaptureQueriesContext(connection) as queries:
        ann.rate(0, 5)
    writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE"))]
    tables = [re.search(r"annotate_\w+", sql)[0] for sql in writes]
    assert tables == ["annotate_batch", "annotate_rating"]
    assert not any('FROM "annotate_campaign"' in query["sql"] for query in queries)
