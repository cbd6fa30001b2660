"""Checks, the raters page, exclusion and pay."""

import io
import random
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from annotate.models import Item, Rater, Rating
from evaluation.models import Benchmark
from relatum.judgments.signs import SIGNS
from tests.messages import holds, says
from tests.study import Person, assert_slots_add_up, open_campaign, pid, refusal, sweep, try_join

GOLD = [{"word1": "car", "word2": "auto", "low": 8, "high": 10}]
CHECKS = {"attention_checks": 2, "gold": GOLD, "gold_per_batch": 1, "repeats": 2}


def honest(pair):
    return 9 if pair == ("auto", "car") else int(pair[0][1:]) % 11


def reports(team, campaign):
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    names = {row["id"]: row["participant"] for row in api.get(path + "payments/")["results"]}
    return {names[row["id"]]: row for row in api.get(path + "raters/")["results"]}


def counted():
    return set(Rating.objects.counted().values_list("pk", flat=True))


def test_checks_count_towards_neither_target_nor_score(team):
    campaign = open_campaign(team.project, 12, ratings_per_pair=2, **CHECKS)
    for name in ("ann", "bob"):
        person = Person(campaign, name)
        assert len(person.items) == 17
        person.answer_all(honest)
        Rating.objects.filter(item__role="repeat").update(value=10)
        person.finish()
    sweep()
    frozen = {pair.words: (pair.n, pair.mean) for pair in Benchmark.objects.get().pairs.all()}
    assert frozen == {(f"a{n}", f"b{n}"): (2, n % 11) for n in range(12)}
    answers = team.client("viewer").get(f"/campaigns/{campaign.id}/answers.csv").text
    statuses = Counter(line.split(",")[4] for line in answers.splitlines()[1:])
    assert statuses == {"counted": 24, "attention": 4, "gold": 2, "repeat": 4}


def test_no_field_id_or_position_marks_gold_or_repeats(project):
    campaign = open_campaign(project, 14, ratings_per_pair=100, **CHECKS)
    gold_places, repeat_places, gold_sides = Counter(), Counter(), set()
    for number in range(100):
        items = Person(campaign, f"p{number}").items
        assert [item["id"] - items[0]["id"] for item in items] == list(range(19))
        assert {tuple(i) for i in items if "instruction" not in i} == {("id", "word1", "word2")}
        seen = {}
        for at, item in enumerate(items):
            key = frozenset((item["word1"], item["word2"]))
            if "car" in key:
                gold_places[at] += 1
                gold_sides.add(item["word1"])
            elif item["word1"] and seen.setdefault(key, at) != at:
                assert at - seen[key] > 10
                repeat_places[at] += 1
    assert len(gold_places) >= 16 and max(gold_places.values()) < 18 and len(gold_sides) == 2
    assert len(repeat_places) >= 7 and repeat_places.total() == 200


def test_failing_attention_has_its_own_exit_and_excludes_but_leaves_pay_undecided(team):
    campaign = open_campaign(team.project, 12, ratings_per_pair=2, recruiter="prolific", **CHECKS)
    codes = [Person(campaign, f"p{misses}").complete(misses=misses) for misses in (1, 2)]
    assert codes == [campaign.exits[key]["code"] for key in ("completed", "failed_attention")]
    assert list(Rater.objects.values_list("excluded", "pay")) == [(False, "approved"), (True, "")]
    assert (
        holds(campaign.events.first().detail, 2, 2) and campaign.events.first().action == "excluded"
    )
    assert try_join(campaign, "replacement").status_code == 200
    assert_slots_add_up(campaign)


def test_missing_gold_flags_but_never_fails(team):
    gold = [GOLD[0] | {"word2": f"auto{n}"} for n in range(3)]
    campaign = open_campaign(team.project, gold=gold, gold_per_batch=3)
    Person(campaign, "ann").complete(lambda pair: 0)
    ann = reports(team, campaign)["ann"]
    assert (ann["outcome"], ann["excluded"]) == ("completed", False)
    assert len(ann["flags"]) == 1 and says(ann["flags"], "gold", 3, 3)


def test_the_raters_page_has_time_checks_spread_consistency_agreement_and_flags(team):
    campaign = open_campaign(team.project, 33, **CHECKS)
    ways = dict.fromkeys(("ann", "bob", "cy", "fast"), honest)
    ways |= {"flat": lambda pair: 5, "dice": lambda pair: abs(honest(pair) - 5)}
    for name, way in ways.items():
        Person(campaign, name).complete(way)
    Rater.objects.update(created_at=F("created_at") - timedelta(minutes=3))
    Rating.objects.update(seconds=3)
    Rating.objects.filter(item__batch__rater__participant="fast").update(seconds=0.4)
    found = reports(team, campaign)
    effort = {
        name: [flag["code"] for flag in row["flags"] if flag["code"] not in SIGNS]
        for name, row in found.items()
    }
    assert effort == {
        **{"ann": [], "bob": [], "cy": [], "fast": ["speeding"], "flat": ["straight-lining"]},
        "dice": ["random"],
    }
    assert found["dice"]["agreement"] < 0.5 < 0.95 < found["ann"]["agreement"]
    ann = found["ann"]
    assert (ann["attention"], ann["gold"]) == ({"passed": 2, "total": 2}, {"passed": 1, "total": 1})
    assert (ann["consistency"], ann["pace"], round(ann["seconds"], -2)) == (0, 3, 200)
    assert ann["spread"] == pytest.approx((10 * 33 / 32) ** 0.5)
    page = team.client("editor").get(f"/campaigns/{campaign.id}/raters/?show=flagged").text
    assert says(page, "straight-lining", 5, 33, 33) and says(page, "speeding", "0.4 s")
    assert page.count('name="rater"') == 6  # The others gave one sheet, at an even pace.


def test_a_script_that_reports_slow_answers_is_still_timed_by_the_server(team):
    campaign = open_campaign(team.project, 10)
    bot = Person(campaign, "bot")
    for at in range(10):
        bot.rate(at, at, milliseconds=5000)
    Rating.objects.update(created_at=bot.rater.created_at + timedelta(seconds=2))
    assert reports(team, campaign)["bot"]["pace"] == pytest.approx(0.2)


def test_exclusion_reopens_pairs_recomputes_is_logged_and_can_be_undone(team):
    campaign = open_campaign(team.project, 3, ratings_per_pair=2)
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    ann, bob = Person(campaign, "ann"), Person(campaign, "bob")
    ann.complete(lambda pair: 2)
    bob.complete(lambda pair: 10)
    sweep()
    before = counted()

    def means():
        return {pair["mean"] for pair in api.get(path + "agreement/")["pairs"]}

    assert api.post(path + "exclude/", ids=[bob.rater.id], reason="Only tens") == {"changed": 1}
    assert (means(), api.get(path)["status"], bob.rater.pay) == ({2}, "open", "approved")
    Person(campaign, "cy").complete(lambda pair: 4)
    sweep()
    assert means() == {3}
    api.post(path + "reinstate/", ids=[bob.rater.id])
    sweep()
    assert (counted(), means(), Rating.objects.count()) == (before, {6}, 9)
    first, second, third = Benchmark.objects.order_by("version").values_list("content_hash")
    assert first == third != second
    assert [(e["action"], e["detail"], e["by"]) for e in api.get(path + "log/")["results"][:2]] == [
        ("reinstated", "", "editor@example.org"),
        ("excluded", "Only tens", "editor@example.org"),
    ]
    assert_slots_add_up(campaign)


def test_someone_excluded_while_at_work_finishes_and_is_paid_but_not_counted(team):
    campaign = open_campaign(team.project, 3, ratings_per_pair=1)
    ann = Person(campaign, "ann")
    ann.rate(0, 1)
    form = {"decision": "excluded", "rater": ann.rater.id}
    team.client("editor").post(f"/campaigns/{campaign.id}/raters/", form)
    assert ann.complete()
    assert (counted(), ann.rater.pay) == (set(), "approved")


@pytest.mark.parametrize("kind", ["rating", "comparison"])
@pytest.mark.parametrize("seed", range(3))
def test_the_books_balance_whatever_researchers_and_raters_do(team, kind, seed):
    rng, api = random.Random(seed), team.api("editor")
    settings = {"kind": kind, "pad_batches": bool(seed % 2), "attention_checks": 2}
    campaign = open_campaign(team.project, 5, ratings_per_pair=3, pairs_per_rater=3, **settings)
    path, people = f"campaigns/{campaign.id}/", []
    for step in range(100):
        chance = rng.random()
        if chance < 0.2 and try_join(campaign, f"p{step}").status_code == 200:
            people.append(Person(campaign, f"p{step}"))
        elif chance < 0.25:
            sweep(minutes=31)
        elif chance < 0.3:
            api.request("patch", path, ratings_per_pair=rng.randint(1, 5))
        elif chance < 0.33:
            api.post(path + "add/", pairs=[{"word1": f"x{step}", "word2": "y"}])
        elif people and chance < 0.48:
            chosen = rng.choice(list(campaign.raters.order_by("participant"))).id
            what = rng.choice(["exclude", "exclude", "reinstate", "reinstate", "withdraw"])
            api.post(f"{path}{what}/", ids=[chosen], id=chosen)
        elif people:
            person = rng.choice(people[-4:])
            answer = {"skip": True} if chance < 0.55 else {"value": rng.choice([1, 2])}
            assert person.send(rng.randrange(len(person.items)), **answer).status_code < 500
        assert_slots_add_up(campaign)
        assert not Rating.objects.surplus().filter(item__unit__taken__lt=F("item__unit__target"))
    work = Item.objects.filter(role__in=Item.WORK).values_list("batch", "unit")
    assert len(set(work)) == len(work)


def test_lists_for_approval_and_bonuses_and_the_hourly_pay(team):
    campaign = open_campaign(team.project, 1, recruiter="prolific", reward="0.45")
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    ids = {}
    for name, minutes in (("PID-A", 9), ("PID-B", 6), ("PID-C", 4)):
        person = Person(campaign, name)
        person.complete()
        rater = person.rater
        rater.created_at = rater.batch.finished_at - timedelta(minutes=minutes)
        rater.save()
        ids[name] = rater.id
    Person(campaign, "PID-left")
    declining = {"ids": [ids["PID-C"]], "pay": "declined"}
    assert refusal(api.request("post", path + "pay/", **declining)) == (400, "invalid")
    api.post(path + "pay/", reason="Returned", **declining)
    api.post(path + "exclude/", ids=[ids["PID-A"]])
    client = team.client("editor")
    client.post(f"/{path}pay/", {"decision": "bonus", "rater": ids["PID-B"], "bonus": "1.5"})

    assert client.get(f"/{path}pay/approve/").text == f"{pid('PID-A')}\n{pid('PID-B')}\n"
    assert client.get(f"/{path}pay/bonuses/").text == f"{pid('PID-B')},1.50\n"
    sheet = load_workbook(io.BytesIO(client.get(f"/{path}pay/payments/").content)).active
    assert [row[5] for row in sheet.values][:4] == ["pay", "approved", "approved", "declined"]
    assert Rating.objects.counted().filter(item__batch__rater=ids["PID-C"]).exists()
    summary = api.get(path + "payments/summary/")
    assert (summary["median_minutes"], summary["hourly"]) == pytest.approx((6, 4.5))
    assert (summary["top_up"], summary["total"]) == ("0.15", "2.40")
    assert says(client.get(f"/{path}pay/"), "below_minimum", "GBP 0.15")

    api.post(path + "close/", wait=False)
    benchmark = Benchmark.objects.get().get_absolute_url()
    for url in (
        *(f"/{path}{name}" for name in ("ratings.csv", "answers.csv", "raters.csv", "raters/")),
        *(f"/api/v1/{path}{name}/" for name in ("raters", "log", "agreement")),
        *(benchmark + "ratings.csv", f"/raters/{ids['PID-A']}/"),
    ):
        response = client.get(url)
        assert response.status_code == 200 and b"PID-".hex() not in response.text, url


def test_the_raters_and_pay_pages_take_as_many_queries_for_three_as_for_one(team):
    campaign, client = open_campaign(team.project, consent="OK?"), team.client("editor")

    def queries(*names):
        for name in names:
            Person(campaign, name, consent=1).complete()
        with CaptureQueriesContext(connection) as captured:
            for page in ("raters/", "pay/", "raters.csv", "answers.csv", "pay/payments/"):
                assert client.get(f"/campaigns/{campaign.id}/{page}").status_code == 200
        return len(captured)

    queries()  # The first visit also makes the rows for the results.
    assert queries("ann") == queries("bob", "cy")


def test_leaving_before_the_finish_avoids_no_check_and_honest_work_is_put_up_for_pay(team):
    campaign = open_campaign(team.project, attention_checks=2)
    Person(campaign, "careless").answer_all(misses=2)
    Person(campaign, "honest").answer_all()
    sweep(minutes=31)
    assert list(Rater.objects.values_list("excluded", flat=True)) == [True, False]
    rows = team.api("editor").get(f"campaigns/{campaign.id}/payments/")["results"]
    assert [row["needs_review"] for row in rows] == [False, True]


def test_skipping_most_pairs_is_flagged(team):
    campaign = open_campaign(team.project, 12)
    ann = Person(campaign, "ann")
    for at in range(12):
        ann.send(at, skip=True)
    assert says(reports(team, campaign)["ann"]["flags"], "skipping", 12, 12)
