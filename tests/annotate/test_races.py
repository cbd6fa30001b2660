"""A hundred raters at once, each on a database connection of their own."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotate.actions import joining
from annotate.models import Item, Rating
from tests.study import Api, assert_slots_add_up, open_campaign, sweep, try_join

pytestmark = pytest.mark.django_db(transaction=True)
RATERS, TARGET, PAIRS = 100, 26, 6
CONNECTIONS = 50  # Under PostgreSQL's default limit, with room for other tests.


def rush(campaign, names, *, leaves=lambda name: None):
    """All arrive together. `leaves` says after how many answers someone drops out."""
    gate, connections = threading.Barrier(len(names)), threading.Semaphore(CONNECTIONS)

    def visit(name):
        gate.wait()
        with connections:
            try:
                joined = try_join(campaign, name).json()
                if "token" not in joined:
                    return joined["code"]
                api = Api(joined["token"])
                for item in joined["items"][: leaves(name)]:
                    api.post("ratings/", item=item["id"], value=5)
                return "left" if leaves(name) is not None else api.post("finish/")["outcome"]
            finally:
                connection.close()

    with ThreadPoolExecutor(len(names)) as pool:
        return Counter(pool.map(visit, names))


def stored_per_pair():
    return Counter(Rating.objects.values_list("item__unit", flat=True))


@pytest.fixture
def campaign(project):
    return open_campaign(project, PAIRS, ratings_per_pair=TARGET, pairs_per_rater=2)


def test_every_pair_ends_exactly_on_target(campaign):
    outcomes = rush(campaign, [f"p{n}" for n in range(RATERS)])
    assert (outcomes["completed"], outcomes["held"] + outcomes["full"]) == (78, 22)
    assert list(stored_per_pair().values()) == [TARGET] * PAIRS
    assert_slots_add_up(campaign)


def test_with_drop_outs_too(campaign):
    rng, names = random.Random(0), [f"p{n}" for n in range(RATERS)]
    leavers = {name: rng.randrange(2) for name in rng.sample(names, 30)}
    assert rush(campaign, names, leaves=leavers.get)["left"] >= 8
    sweep(minutes=31)
    rush(campaign, [f"q{n}" for n in range(40)])
    assert list(stored_per_pair().values()) == [TARGET] * PAIRS
    given = Item.objects.values_list("batch", "unit")
    assert len(set(given)) == len(given)
    assert_slots_add_up(campaign)


def test_without_the_lock_postgresql_overshoots_and_sqlite_still_takes_turns(project, monkeypatch):
    campaign = open_campaign(project, 1, ratings_per_pair=TARGET)
    monkeypatch.setattr(joining, "lock", lambda row: type(row).objects.get(pk=row.pk))
    rush(campaign, [f"p{n}" for n in range(RATERS)])
    (stored,) = stored_per_pair().values()
    assert stored > TARGET if connection.vendor == "postgresql" else stored == TARGET
