"""Skips are handed out again, are made up for, and do not keep a campaign open for ever."""

import pytest

from annotate.actions import states
from annotate.models import Unit
from tests.messages import says
from tests.study import Person, assert_slots_add_up, open_campaign, refusal, sweep, try_join


def work_through(person, unknown):
    """As the page does: answer all, and ask for replacements while there are new ones."""
    done = 0
    while done < len(person.items):
        for at in range(done, len(person.items)):
            is_skip = unknown(person.items[at])
            assert (
                person.send(at, **({"skip": True} if is_skip else {"value": 5})).status_code == 200
            )
        done, person.items = len(person.items), person.api.post("replace-skips/")["items"]
    return person.finish()


def knows_not(*words):
    return lambda item: item["word1"] in words or item["word2"] in words


def test_a_rater_who_skips_gets_other_pairs_and_so_the_places_fill_the_campaign(project):
    campaign = open_campaign(
        project, 20, ratings_per_pair=1, pairs_per_rater=10, replace_skips=True
    )
    ann, bob = Person(campaign, "ann"), Person(campaign, "bob")
    for person in (ann, bob):
        person.send(0, skip=True)
    for person, skipped in ((ann, bob.items[0]), (bob, ann.items[0])):
        *own, extra = person.api.post("replace-skips/")["items"]
        assert len(own) == 10 and extra["replaces_skip"]
        assert {extra["word1"], extra["word2"]} == {skipped["word1"], skipped["word2"]}
        assert len(person.api.post("replace-skips/")["items"]) == 11
        assert refusal(person.api.request("post", "finish/")) == (409, "unfinished")
        person.items = [*own[1:], extra]
        person.complete()
    sweep()
    assert campaign.benchmarks.get().summary["ratings"] == 20
    assert_slots_add_up(campaign)


def test_replacements_end_at_a_fifth_of_a_batch_and_avoid_the_skipped_words(project):
    pairs = [*((f"a{n}", f"b{n}") for n in range(60)), *(("odd", f"c{n}") for n in range(30))]
    campaign = open_campaign(project, pairs, pairs_per_rater=35, replace_skips=True)
    ann = Person(campaign, "ann")
    work_through(ann, lambda item: "replaces_skip" in item or knows_not("odd")(item))
    assert len(ann.items) == 42 and not any(map(knows_not("odd"), ann.items[35:]))
    assert_slots_add_up(campaign)


@pytest.mark.parametrize("case", ["switched off", "closed", "excluded", "finished"])
def test_no_replacements(team, case):
    settings = {"pairs_per_rater": 1, "replace_skips": case != "switched off"}
    campaign = open_campaign(team.project, 5, **settings)
    ann = Person(campaign, "ann")
    ann.send(0, skip=True)
    if case == "closed":
        states.change_state(campaign=campaign, step="close")
    elif case == "excluded":
        team.api("editor").post(f"campaigns/{campaign.id}/exclude/", ids=[ann.rater.id])
    elif case == "finished":
        ann.finish()
    assert len(ann.api.post("replace-skips/")["items"]) == 1
    assert ann.finish()


def test_words_that_nobody_knows_do_not_take_over_the_batches(project):
    settings = {"pairs_per_rater": 10, "replace_skips": True, "max_skips": 3}
    campaign = open_campaign(project, 50, ratings_per_pair=3, **settings)
    unknown, raters = knows_not(*(f"a{n}" for n in range(10))), 0
    while campaign.units.short().exists():
        work_through(Person(campaign, f"p{raters}"), unknown)
        raters += 1
        assert raters <= 15
    sweep()
    assert campaign.benchmarks.get().summary["ratings"] == 120
    assert campaign.units.filter(retired="skips").count() == 10
    assert_slots_add_up(campaign)


@pytest.fixture
def given_up(team):
    campaign = open_campaign(team.project, 1, ratings_per_pair=1, max_skips=2)
    people = []
    for name in ("ann", "bob"):
        people.append(Person(campaign, name))
        people[-1].send(0, skip=True)
    assert refusal(try_join(campaign, "cy")) == (409, "full")
    return campaign, people[0]


@pytest.mark.parametrize(
    "undo", ["rates", "is excluded", "withdraws", "ask again", "raise", "never"]
)
def test_a_pair_that_skips_have_retired_comes_back(team, given_up, undo):
    (campaign, ann), api = given_up, team.api("editor")
    path = f"campaigns/{campaign.id}/"
    assert 'value="restore"' in team.client("editor").get(campaign.get_absolute_url()).text
    if undo == "rates":
        ann.rate(0, 3, revision=1)
    elif undo == "is excluded":
        api.post(path + "exclude/", ids=[ann.rater.id])
    elif undo == "withdraws":
        ann.api.post("withdraw/")
    elif undo == "ask again":
        api.post(path + "retire/", word1="a0", word2="b0", retired=False)
    else:
        assert api.request("patch", path, max_skips=3 * (undo == "raise")).status_code == 200
    assert Unit.objects.get().retired == ""
    assert try_join(campaign, "cy").status_code == (409 if undo == "rates" else 200)


def test_the_dashboard_offers_to_close_when_only_the_last_skips_are_missing(team):
    campaign = open_campaign(team.project, 100, ratings_per_pair=1, pairs_per_rater=100)
    work_through(Person(campaign, "ann"), knows_not("a7"))
    url = f"/campaigns/{campaign.id}/agreement/"
    assert says(team.client("editor").get(url), "nearly_full", 1)
    assert 'value="close"' not in team.client("viewer").get(url).text
