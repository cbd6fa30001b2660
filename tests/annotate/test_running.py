"""Changing, copying and importing campaigns."""

import pytest

import relatum
from annotate.actions.campaigns import SETTINGS
from annotate.actions.material import safeguards
from annotate.forms.campaigns import sections
from annotate.models import Campaign, Rating
from evaluation.models import Benchmark, Run
from tests.data import real
from tests.forms import as_posted
from tests.messages import holds, says
from tests.study import (
    Person,
    assert_slots_add_up,
    draft_campaign,
    finished_campaign,
    import_table,
    open_campaign,
    refusal,
    sweep,
    try_join,
    upload,
    work,
)


def ratings():
    rows = Rating.objects.counted().values_list("item__unit__pairs__word1", "value")
    return sorted(rows)


def test_added_pairs_and_a_raised_target_take_effect_at_once(team):
    campaign = open_campaign(team.project, 2, ratings_per_pair=1)
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    Person(campaign, "ann").complete(lambda pair: int(pair[0][1]))
    sweep()
    new = [{"word1": "x", "word2": "y"}, {"word1": "b0", "word2": "a0"}]
    assert len(api.post(path + "add/", pairs=new)["left_out"]) == 1
    bob = Person(campaign, "bob")
    assert [{item["word1"], item["word2"]} for item in bob.items] == [{"x", "y"}]
    bob.complete()
    assert refusal(try_join(campaign, "cy")) == (409, "full")
    assert api.request("patch", path, ratings_per_pair=2).json()["status"] == "open"
    assert len(Person(campaign, "cy").items) == 3
    assert ratings() == [("a0", 0), ("a1", 1), ("x", 5)]
    assert holds(campaign.events.first().detail, "ratings_per_pair", 1, 2)


def test_lowering_the_target_keeps_the_later_ratings_as_surplus(team):
    campaign = open_campaign(team.project, 1, ratings_per_pair=3)
    for value in (1, 2, 3):
        Person(campaign, f"p{value}").complete(lambda pair, value=value: value)
    for target, values in ((1, [1]), (3, [1, 2, 3])):
        team.api("editor").request("patch", f"campaigns/{campaign.id}/", ratings_per_pair=target)
        assert [value for _, value in ratings()] == values
        assert_slots_add_up(campaign)


def test_a_live_change_that_cannot_work_is_refused_whole(team):
    gold = [{"word1": "car", "word2": "auto", "low": 8, "high": 10}]
    campaign = open_campaign(team.project, recruiter="prolific", gold=gold, gold_per_batch=1)
    api, path = team.api("editor"), f"campaigns/{campaign.id}/"
    before = api.get(path)
    assert (
        api.request("patch", path, name="x", exits={"completed": {"code": ""}}).status_code == 409
    )
    assert api.request("post", path + "add/", pairs=gold).status_code == 409
    assert api.request("patch", path, texts={"attention": "Choose it"}).status_code == 400
    assert api.request("patch", path, texts={"titel": "x"}).status_code == 400
    assert (api.get(path), campaign.pairs.count()) == (before, 4)


def test_a_closed_campaign_can_be_reopened(team):
    campaign, api = open_campaign(team.project), team.api("editor")
    api.post(f"campaigns/{campaign.id}/close/")
    assert api.post(f"campaigns/{campaign.id}/reopen/")["status"] == "open"
    assert Person(campaign, "ann").items


def test_a_copy_has_the_settings_and_pairs_but_no_raters_and_new_codes(team):
    campaign = finished_campaign(team.project, recruiter="prolific", texts={"title": "Wie nah?"})
    copy = Campaign.objects.get(pk=team.api("editor").post(f"campaigns/{campaign.id}/copy/")["id"])
    assert (copy.state, copy.raters.count(), copy.texts) == ("draft", 0, {"title": "Wie nah?"})
    assert [p.words for p in copy.pairs.all()] == [p.words for p in campaign.pairs.all()]
    assert copy.code != campaign.code and copy.exits["completed"] != campaign.exits["completed"]


@pytest.mark.parametrize("kind", ["rating", "comparison"])
@pytest.mark.parametrize("make", [draft_campaign, open_campaign])
def test_saving_any_section_untouched_changes_nothing(team, make, kind):
    material = safeguards(Campaign(kind=kind)) | {"consent": "Two\n\nparagraphs"}
    material["background"] = [{"question": "Age?", "options": ["a, b", "c"]}]
    campaign = make(team.project, kind=kind, recruiter="prolific", **material)
    client, before = team.client("editor"), Campaign.objects.values(*SETTINGS).get()
    for section in sections(campaign):
        url = f"/campaigns/{campaign.id}/edit/{section}/"
        saved = client.post(url, as_posted(client.get(url).context["form"]))
        assert saved.status_code == 302, saved.context["form"].errors
    assert Campaign.objects.values(*SETTINGS).get() == before
    assert not campaign.events.filter(action="changed")


def test_a_wrong_exit_is_named_and_what_was_typed_is_kept(team):
    client = team.client("editor")
    url = f"/campaigns/{draft_campaign(team.project).id}/edit/recruiting/"
    page = client.post(url, as_posted(client.get(url).context["form"], full_url="nowhere")).text
    assert says(page, "invalid", "full: url:") and "nowhere" in page


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "scale"), [("ws353-set1.csv", [0, 10]), ("lm659-relatedness.csv", [1, 7])]
)
def test_imported_ratings_get_the_dashboard_a_benchmark_and_a_leaderboard(
    team, source, name, scale
):
    file, client = real(f"ratings/{name}"), team.client("editor")
    address = f"/projects/{team.project.id}/campaigns/import/"
    page = import_table(client, address, file.read_bytes(), name).redirect_chain[0][0]
    work()
    expected, campaign = relatum.agreement(relatum.read_ratings(file)), Campaign.objects.get()
    shown = team.api("viewer").get(f"campaigns/{campaign.id}/agreement/")
    for statistic, estimate in expected.statistics.items():
        assert shown[statistic] == pytest.approx(estimate.value)
    assert [p["mean"] for p in shown["pairs"]] == pytest.approx([p.mean for p in expected.pairs])
    assert f"{expected.ratings:,} of {expected.ratings:,} ratings" in client.get(page).text
    assert Benchmark.objects.get().summary["scale"] == scale
    assert Run.objects.filter(job__state="done").count() == 4
    for path in ("raters/", "pay/", "edit/design/", "answers.csv", "deviation.svg"):
        assert client.get(f"/campaigns/{campaign.id}/{path}").status_code == 200
    assert try_join(campaign, "ann").status_code == 404

    team.api("editor").post(f"campaigns/{campaign.id}/exclude/", ids=[campaign.raters.first().id])
    sweep()
    assert Benchmark.objects.first().summary["raters"] == expected.raters - 1


def test_an_import_off_the_scale_names_the_line_and_leaves_nothing(team):
    form = {"project": team.project.id, "scale_min": 0, "scale_max": 10}
    file = upload("rater,word1,word2,rating\nx,a,b,7\ny,a,b,99\n", "r.csv")
    response = team.client("editor").post("/api/v1/campaigns/import/", form | {"file": file})
    assert says(response, "off_the_scale", "r.csv, line 3", 99)
    assert not Campaign.objects.exists()


@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_simulated_ratings_stay_marked_when_they_are_imported_again(team, file_format):
    campaign, client = finished_campaign(team.project, simulated=True), team.client("editor")
    file = upload(client.get(f"/campaigns/{campaign.id}/ratings.{file_format}").content)
    made = client.post("/api/v1/campaigns/import/", {"project": team.project.id, "file": file})
    assert made.json()["campaign"]["simulated"]


def test_the_templates_right_answers_follow_the_question_and_the_scale(team):
    campaign = draft_campaign(team.project, **safeguards(Campaign()))
    path = f"campaigns/{campaign.id}/"
    shown = team.api("editor").request("patch", path, question="similarity", scale_max=4).json()
    opposites = shown["comprehension"][1]
    assert opposites["options"][opposites["answer"]] == "No"
    assert (shown["practice"][1]["low"], shown["practice"][1]["high"]) == (0, 1)


@pytest.mark.parametrize(
    "wrong",
    [{"background": [{"options": ["a"]}]}, {"gold": [{"word1": "a"}]}, {"comprehension": [{}]}],
)
def test_an_incomplete_entry_is_refused(team, wrong):
    path = f"campaigns/{draft_campaign(team.project).id}/"
    assert "is required" in team.api("editor").request("patch", path, **wrong).json()["detail"]


@pytest.mark.parametrize("kind", ["rating", "comparison"])
def test_a_pair_that_nobody_knows_can_be_retired(team, kind):
    campaign = open_campaign(team.project, 4, ratings_per_pair=2, kind=kind)
    for name in ("ann", "bob"):
        person = Person(campaign, name)
        for at, item in enumerate(person.items):
            person.send(at, **({"skip": True} if "a0" in item.values() else {"value": 1}))
        person.finish()
    client, page = team.client("editor"), campaign.get_absolute_url()
    assert "a0" in {pair.word1 for pair, *_ in client.get(page).context["troubled"]}
    client.post(page + "state/", {"step": "retire", "word1": "b0", "word2": "a0"})
    sweep()
    assert refusal(try_join(campaign, "cy")) == (409, "full")
    assert Benchmark.objects.get().summary["pairs"] == 3
    progress = team.api("viewer").get(f"campaigns/{campaign.id}/progress/")
    assert progress["counted"] == progress["target"]
    team.api("editor").post(
        f"campaigns/{campaign.id}/retire/", word1="a0", word2="b0", retired=False
    )
    assert Person(campaign, "cy").items
