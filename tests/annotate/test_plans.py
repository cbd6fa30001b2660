"""From a purpose to the forms, the pilot, and the dashboard's three answers."""

from urllib.parse import parse_qsl

import numpy as np
import pytest
from django.core.files.storage import default_storage

from annotate.actions import vocabularies
from annotate.actions.simulation import simulate_raters
from annotate.models import Campaign, PairSet, Vocabulary
from evaluation.models import Benchmark
from measures.kinds import base
from projects.models import Project
from relatum.sources.folksonomy.sample import sample_folksonomy
from tests.messages import raising, says
from tests.study import (
    Person,
    add_source,
    draft_campaign,
    import_sample,
    open_campaign,
    proof_for,
    sweep,
    work,
)


def plan_of(team, project=None):
    shown = team.api("owner").get(f"projects/{(project or team.project).id}/plan/")
    return shown["purpose"], shown["pairs"], shown["ratings_per_pair"], shown["words"]


@pytest.fixture
def vocabulary(team):
    return vocabularies.create_vocabulary(source=import_sample(team.project, sample_folksonomy()))


def test_a_new_project_starts_from_its_purpose(team):
    for given, expected in (
        ({}, ("choose", 520, 5, 260)),
        ({"purpose": "reference"}, ("reference", 100, 26, 122)),
    ):
        team.client("owner").post("/", {"name": "New", **given})
        assert plan_of(team, Project.objects.first()) == expected
    team.api("owner").post("projects/", name="Script", purpose="choose")
    assert plan_of(team, Project.objects.first()) == ("choose", 520, 5, 260)
    assert plan_of(team) == ("reference", 100, 26, 122)


@pytest.mark.parametrize(
    ("query", "pairs"),
    [
        ("given=ratings&ratings=1500&budget=junk", 300),
        ("given=budget&budget=60&reward=1&fee_percent=20", 500),
        ("given=difference&difference=0.1", 394),
        ("given=own&pairs=77&ratings_per_pair=5", 77),
    ],
)
def test_the_planner_draws_the_trade_off_and_saves_its_result(team, query, pairs):
    client, url = team.client("editor"), f"/projects/{team.project.id}/"
    shown = client.get(f"{url}planner/?purpose=choose&{query}").context
    assert plan_of(team)[1] == 100
    assert f"\n{pairs},5," in client.get(f"{url}plan.csv?{shown['query']}").text
    assert client.get(f"{url}plan.svg?{shown['query']}").status_code == 200
    client.post(f"{url}planner/", dict(parse_qsl(shown["query"], keep_blank_values=True)))
    assert plan_of(team)[:3] == ("choose", pairs, 5)
    assert client.get(f"{url}planner/").context["is_saved"]
    if "own" not in query:
        asked = query.partition("&")[2].removesuffix("&budget=junk")
        assert team.api("viewer").get(f"planner/best/?{asked}")["pairs"] == pairs


def test_a_change_of_purpose_keeps_within_the_saved_budget(team):
    client, url = team.client("editor"), f"/projects/{team.project.id}/planner/"
    client.post(url, {"purpose": "choose", "given": "budget", "budget": 30})
    assert client.get(url + "?purpose=reference").context["plan"].cost <= 30


def test_a_plan_that_cannot_work_is_refused_on_every_way_in(team):
    client, api = team.client("editor"), team.api("editor")
    page, route = f"/projects/{team.project.id}/planner/", f"projects/{team.project.id}/plan/"
    assert says(client.post(page + "?ratings=20"), "too_little")
    assert says(client.post(page + "?pairs=100001"), "too_many_pairs", 100_000)
    assert says(api.request("patch", route, pairs=100_001), "too_many_pairs", 100_000)
    assert api.request("patch", route, pairs=0).status_code == 400
    assert api.request("get", "planner/best/", ratings=900, budget=5).status_code == 400
    assert team.api("viewer").request("patch", route, pairs=200).status_code == 403
    assert plan_of(team) == ("reference", 100, 26, 122)
    assert api.request("patch", route, purpose="choose").json()["plan"]["raters"] == 52


def test_the_plan_fills_in_the_forms_and_earlier_calls_keep_their_defaults(team, vocabulary):
    client, api, url = team.client("editor"), team.api("editor"), vocabulary.get_absolute_url()
    plan = {"purpose": "choose", "pairs": 300, "pairs_per_rater": 30, "reward": "0.60"}
    api.request("patch", f"projects/{team.project.id}/plan/", **plan)
    assert client.get(url).context["suggest"].initial["size"] == 150
    assert len(api.post(f"vocabularies/{vocabulary.id}/suggest/")["words"]) == 122
    shown = client.get(url + "generate/").context["form"].initial
    assert (shown["count"], shown["max_uses"]) == (300, 9)
    assert len(api.post(f"vocabularies/{vocabulary.id}/suggest/", follow_plan=True)["words"]) == 150
    for follows, expected in ((False, (100, 3)), (True, (300, 9))):
        made = api.post("pair-sets/generate/", vocabulary=vocabulary.id, follow_plan=follows)
        assert (made["recipe"]["count"], made["recipe"]["max_uses"]) == expected
    work()

    form = client.get(f"/pair-sets/{made['id']}/campaigns/new/").context["form"]
    fields = {field.name: field.value() for field in form}
    client.post(f"/pair-sets/{made['id']}/campaigns/new/", fields)
    names = ("ratings_per_pair", "pairs_per_rater", "reward", "target_reliability", "min_ratings")
    names += ("replace_skips", "max_skips")
    by_page = api.get("campaigns/")["results"][0]
    by_api = api.post("campaigns/", pair_set=made["id"], name="New", follow_plan=True)
    earlier = api.post("campaigns/", pair_set=made["id"], name="Old")
    for campaign in (by_page, by_api):
        assert [campaign[name] for name in names] == [5, 30, "0.60", 0.7, 3, True, 5]
    assert [earlier[name] for name in names] == [26, 50, None, 0.95, 10, False, 0]


def test_few_words_give_fewer_pairs_than_planned_and_the_page_says_so(team, vocabulary):
    vocabularies.suggest_words(vocabulary=vocabulary, size=20)
    page = team.client("editor").get(vocabulary.get_absolute_url() + "generate/")
    assert page.context["form"].initial["count"] == 27 and says(page, "few_words", 27)


def test_a_measure_that_knows_few_words_starts_unticked_and_draws_only_if_chosen(toy_team):
    source, api = import_sample(toy_team.project, sample_folksonomy()), toy_team.api("editor")
    vocabulary = vocabularies.create_vocabulary(source=source)
    words = ["cat", "dog", "car", "bus", "tea", "jazz", "piano", "bread", "wine", "hotel"]
    vocabularies.add_words(vocabulary=vocabulary, words=words)
    page = toy_team.client("editor").get(vocabulary.get_absolute_url() + "generate/")
    field = page.context["form"].fields["measures"]
    unticked = {one.name for one in field.queryset if one.pk not in field.initial}
    assert unticked == {"path", "jiang-conrath"} and page.text.count("40%") == 2
    for given, count in (({}, 4), ({"measures": [one.pk for one in field.queryset]}, 6)):
        api.post("pair-sets/generate/", vocabulary=vocabulary.id, count=12, max_uses=9, **given)
        work()
        assert len({pair.chosen_by for pair in PairSet.objects.first().pairs.all()}) == count


def test_a_source_that_cannot_be_read_leaves_the_other_measures_to_draw(team, vocabulary):
    vocabularies.suggest_words(vocabulary=vocabulary, size=20)
    broken = add_source(team, "taxonomy", "child,parent\ncat,pet\ndog,pet\n", "tree.csv")
    default_storage.delete(broken.artefact)
    base._read.cache_clear()
    page = team.client("editor").get(vocabulary.get_absolute_url() + "generate/")
    assert len(page.context["form"].fields["measures"].initial) == 4


def test_tags_that_were_left_out_come_back_with_one_click(team, vocabulary):
    vocabularies.suggest_words(vocabulary=vocabulary, size=260)
    client, url = team.client("editor"), vocabulary.get_absolute_url()
    groups = team.api("viewer").get(f"vocabularies/{vocabulary.id}/left-out/")
    personal = next(group["tags"] for group in groups if group["reason"] == "personal")
    assert sorted(personal) == ["cool", "favourites", "my stuff", "toread"]
    assert 'name="restore" value="toread"' in client.get(url).text
    assert 'name="restore"' not in team.client("viewer").get(url).text
    client.post(url, {"restore": "toread"}, headers={"HX-Request": "true"})
    assert set(personal) & set(vocabulary.texts) == {"toread"}
    client.post(url, {"restore-all": "personal"})
    assert set(personal) <= set(vocabulary.texts) and len(vocabulary.texts) == 173


def test_a_pilot_finds_unknown_words_and_gives_no_benchmark(team, vocabulary):
    vocabularies.suggest_words(vocabulary=vocabulary, size=40)
    client, api, url = team.client("editor"), team.api("editor"), vocabulary.get_absolute_url()
    hard = vocabulary.texts[7]
    client.post(url, {"do": "pilot"})
    pilot = Campaign.objects.get()
    assert api.post(f"campaigns/{pilot.id}/launch/")["pilot_of"] == vocabulary.id
    assert api.get(f"campaigns/{pilot.id}/plan/")["places"] == 2
    for name in ("ann", "bob"):
        person = Person(pilot, name, proof=proof_for(pilot))
        for at, item in enumerate(person.items):
            person.send(at, **({"skip": True} if hard in item.values() else {"value": 0}))
        person.finish()
    sweep()
    assert api.get(f"campaigns/{pilot.id}/")["status"] == "full" and not Benchmark.objects.exists()
    assert client.get(team.project.get_absolute_url()).context["states"]["pairs"] == "next"
    found = api.get(f"vocabularies/{vocabulary.id}/unknown/")
    assert found == [{"word": hard, "skipped": 3, "shown": 3}]
    dashboard = client.get(f"/campaigns/{pilot.id}/agreement/")
    assert f"<li>{hard} " in dashboard.text
    flags = {flag.code for report in dashboard.context["first_to_review"] for flag in report.flags}
    assert flags <= {"speeding"}

    client.post(url, {"do": "remove-unknown"})
    assert "remove-unknown" not in client.get(f"/campaigns/{pilot.id}/agreement/").text
    vocabularies.suggest_words(vocabulary=vocabulary, size=45)
    assert hard not in vocabulary.texts and len(vocabulary.texts) == 45
    client.post(url, {"restore-all": "unknown"})
    assert hard in vocabulary.texts
    assert team.api("owner").request("delete", f"projects/{team.project.id}/").status_code == 204
    assert not Vocabulary.objects.exists()


def test_a_pilot_needs_words(team, vocabulary):
    refused = team.api("editor").request("post", f"vocabularies/{vocabulary.id}/pilot/")
    assert refused.status_code == 400 and says(refused, "too_few_words", 6)


def test_the_dashboard_of_a_sparse_campaign_from_six_raters_to_the_end(team):
    settings = {"ratings_per_pair": 5, "pairs_per_rater": 30, "target_reliability": 0.85}
    campaign, rng = open_campaign(team.project, 180, **settings), np.random.default_rng(0)
    truth, url = rng.uniform(1, 9, 180), f"/campaigns/{campaign.id}/agreement/"

    def after(raters):
        for number in range(campaign.raters.count(), raters):
            noise = 50 if number == 3 else 1.4
            Person(campaign, f"p{number}").complete(
                lambda pair, noise=noise: int(
                    np.clip(rng.normal(truth[int(pair[0][1:])], noise), 0, 10)
                )
            )
        sweep()
        return team.client("editor").get(url)

    early = after(6)
    assert early.context["outlook"].answer == "unclear"
    assert says(early, "unclear") and early.context["forecast"] is None
    assert "\N{MINUS SIGN}1.000" not in early.text
    team.api("editor").request("patch", f"campaigns/{campaign.id}/", target_reliability=0.7)
    last = after(30)
    assert last.context["outlook"].answer == "enough" and campaign.benchmarks.exists()
    assert team.api("viewer").get(url[1:])["spearman_pairwise"] > 0.4

    team.api("editor").request("patch", f"campaigns/{campaign.id}/", target_reliability=0.99)
    outlook = team.api("viewer").get(url[1:])["outlook"]
    assert outlook["answer"] == "short" and "To choose a measure" in outlook["detail"]


def test_the_dashboard_names_those_to_review_to_editors_only(team):
    campaign = open_campaign(team.project, 12, simulated=True)
    flat, url = Person(campaign, "flat"), f"/campaigns/{campaign.id}/agreement/"
    flat.complete()
    assert flat.rater.pseudonym in team.client("editor").get(url).text
    for_viewer = team.client("viewer").get(url).text
    assert says(for_viewer, "to_review", 1) and flat.rater.pseudonym not in for_viewer
    team.api("editor").post(f"campaigns/{campaign.id}/exclude/", ids=[flat.rater.id])
    assert team.client("editor").get(url).context["to_review"] == 0


def test_the_top_of_the_scale_in_new_and_in_earlier_campaigns(project):
    new, similar = draft_campaign(project), draft_campaign(project, question="similarity")
    assert new.wording["label_high"] == "very strongly related"
    assert "10 (very strongly related)" in new.wording["instructions"]
    new.template_version = 1
    assert new.wording["label_high"] == similar.wording["label_high"] == "the same"


@pytest.mark.parametrize("kind", ["rating", "comparison"])
def test_simulated_raters_pass_the_checks_and_fill_only_a_simulated_campaign(project, kind):
    settings = {"ratings_per_pair": 4, "pairs_per_rater": 6, "attention_checks": 2, "kind": kind}
    settings |= {"consent": "Agreed?", "scale_min": 1, "scale_max": 7}
    campaign, rng = open_campaign(project, 6, simulated=True, **settings), np.random.default_rng(0)
    assert simulate_raters(campaign=campaign, rng=rng, most=1) == 1
    assert simulate_raters(campaign=campaign, rng=rng) == (3 if kind == "rating" else 1)
    assert {rater.outcome for rater in campaign.raters.all()} == {"completed"}
    with raising("not_simulated"):
        simulate_raters(campaign=open_campaign(project), rng=rng)
