import csv
import io

import pytest

from annotate.actions import pair_sets
from annotate.models import Campaign, Rater
from relatum import WordPair
from tests.forms import rows
from tests.messages import says
from tests.study import Person, finished_campaign, open_campaign, try_join

FORM = {
    "name": "First",
    "kind": "rating",
    "question": "relatedness",
    "recruiter": "open",
    "ratings_per_pair": 2,
    "pairs_per_rater": 5,
    "scale_min": 0,
    "scale_max": 10,
}


@pytest.fixture
def pair_set(project):
    return pair_sets.create_pair_set(project=project, name="P", pairs=[WordPair("<i>", "b")])


def test_defaults_are_those_of_bib100(team, pair_set):
    made = team.api("editor").post("campaigns/", pair_set=pair_set.id, name="x")
    assert (made["ratings_per_pair"], made["scale_min"], made["scale_max"]) == (26, 0, 10)
    assert made["url"] == f"http://testserver/rate/{made['code']}/"


def test_draft_preview_launch_pause_resume_and_close(team, pair_set):
    client = team.client("editor")
    page = client.post(f"/pair-sets/{pair_set.id}/campaigns/new/", FORM).url
    campaign = Campaign.objects.get()
    examples = [{"word1": "sun", "word2": "moon, full", "rating": 8}]
    client.post(page + "edit/steps/", rows("examples", examples))
    client.post(page + "edit/wording/", {"language": "en", "text_title": "Rate <b>these</b>"})
    assert Campaign.objects.get().examples == examples
    assert 'value="moon, full"' in client.get(page + "edit/steps/").text
    preview = client.get(page + "preview/").text
    assert "Rate &lt;b&gt;these" in preview and "<i>" not in preview
    assert (try_join(campaign, "a").json()["code"], Rater.objects.count()) == ("draft", 0)
    pair_set.pairs.all().delete()

    for step, state in [
        ("launch", "open"),
        ("pause", "paused"),
        ("resume", "open"),
        ("close", "closed"),
    ]:
        client.post(page + "state/", {"step": step})
        assert Campaign.objects.get().state == state
    assert campaign.pairs.count() == 1
    for step in ("resume", "launch", "delete"):
        assert client.post(page + "state/", {"step": step}).status_code == 409
    refused = team.api("editor").request("patch", f"campaigns/{campaign.id}/", scale_max=7)
    assert says(refused, "launched", "scale_max")
    assert says(client.get(page + "agreement/"), "no_ratings")


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"ratings_per_pair": 0}, ("min_value", 1)),
        ({"scale_min": 5, "scale_max": 5}, ("bad_scale",)),
        ({"scale_max": 100}, ("max_value", 10)),
    ],
)
def test_wrong_settings(team, pair_set, wrong, message):
    assert says(
        team.client("editor").post(f"/pair-sets/{pair_set.id}/campaigns/new/", FORM | wrong),
        *message,
    )


def test_the_dashboard_uses_whatever_has_arrived_and_updates_only_on_change(team):
    campaign, client = open_campaign(team.project, 3), team.client("viewer")
    page = f"/campaigns/{campaign.id}/agreement/"
    assert client.get(page).context["statistics"][0][3].reason.code == "no_ratings"
    assert client.get(page).context["statistics"][0][3].reason in client.get(page).text
    for name, offset in (("ann", 0), ("bob", 2)):
        person = Person(campaign, name)
        for at, item in enumerate(person.items):
            number = int(item["word1"][1])
            person.send(at, **({"skip": True} if number == 2 else {"value": 6 * number + offset}))
    shown = team.api("viewer").get(f"campaigns/{campaign.id}/agreement/")
    assert shown["alpha_interval"] == pytest.approx(1 - 2 / (40 / 3))  # Of (0, 2) and (6, 8).
    assert (
        shown["spearman_pairwise"] is None and "10 pairs" in shown["undefined"]["spearman_pairwise"]
    )
    assert [(p["mean"], p["n"], p["skipped"]) for p in shown["pairs"]] == [
        (1, 2, 0),
        (7, 2, 0),
        (None, 0, 2),
    ]
    assert shown["pairs"][0]["histogram"] == [1, 0, 1] + [0] * 8

    full = client.get(page)
    assert "0.850" in full.text
    progress, htmx = full.context["progress"], {"HX-Request": "true"}
    poll = f"{page}?seen={progress.stamp}&phase={progress.phase}"
    assert client.get(poll, headers=htmx).status_code == 204
    Person(campaign, "cy").rate(0, 1)
    assert "5 of 78 ratings" in client.get(poll, headers=htmx).text
    assert team.client("anonymous").get(poll, headers=htmx)["HX-Refresh"] == "true"


def test_exports_use_pseudonyms_and_keep_what_did_not_count(team):
    campaign = open_campaign(team.project, 2)
    ann = Person(campaign, "recruiter-id-1")
    ann.rate(0, 0)
    ann.send(1, skip=True)

    def rows(what):
        content = team.client("viewer").get(f"/campaigns/{campaign.id}/{what}.csv").text
        assert "recruiter-id-1" not in content
        return list(csv.DictReader(io.StringIO(content)))

    assert [(r["rater"], r["rating"]) for r in rows("ratings")] == [
        (Rater.objects.get().pseudonym, "0")
    ]
    assert [(r["rating"], r["status"]) for r in rows("answers")] == [
        ("0", "counted"),
        ("", "skipped"),
    ]
    assert ann.finish() in team.client("editor").get(f"/campaigns/{campaign.id}/pay/").text


def test_admins_see_all_campaigns_with_progress_and_alpha(team):
    campaign = finished_campaign(team.project)
    open_campaign(team.project, 4)
    alpha = team.api("admin").get(f"campaigns/{campaign.id}/agreement/")["alpha_interval"]
    page = team.client("admin").get("/campaigns/").text
    assert "21 of 21" in page and "0 of 104" in page and f">{alpha:.2f}<" in page
