"""Renaming, deleting, leaving, and pressing a button twice."""

import pytest
from django.core.files.storage import default_storage

from annotate.actions import campaigns, pair_sets, vocabularies
from annotate.models import PairSet, Vocabulary
from measures.actions import folksonomies
from measures.models import RegisteredMeasure, Source
from projects.models import Invitation, Membership, Upload
from relatum_site.overview.steps import project_steps
from tests.study import FOLKSONOMY, add_source, finished_campaign, refusal, upload, work

WORDS = ["cat", "dog", "pet", "car", "bus", "road"]


@pytest.fixture
def vocabulary(source):
    made = vocabularies.create_vocabulary(source=source)
    vocabularies.add_words(vocabulary=made, words=WORDS)
    return made


@pytest.fixture
def pair_set(vocabulary):
    made = pair_sets.start_generation(vocabulary=vocabulary, count=4)
    work()
    return made


def test_each_part_can_be_renamed(team, source, vocabulary, pair_set):
    client, api = team.client("editor"), team.api("editor")
    for kind, part in (("sources", source), ("vocabularies", vocabulary), ("pair-sets", pair_set)):
        path = f"{kind}/{part.id}/"
        assert f"/{path}edit/" in client.get(part.get_absolute_url()).text
        assert "&lt;New&gt;" in client.post(f"/{path}edit/", {"name": "<New>"}, follow=True).text
        assert api.request("patch", path, name="Newer").json()["name"] == "Newer"
        for name in ("", "x" * 101):
            assert api.request("patch", path, name=name).status_code == 400
            assert client.post(f"/{path}edit/", {"name": name}).context["form"].errors
        assert api.get(path)["name"] == "Newer"


def test_a_name_given_during_an_import_stays(team, monkeypatch):
    draft = folksonomies.upload_folksonomy(project=team.project, file=upload(FOLKSONOMY))
    folksonomies.start_import(source=draft, settings={})
    read = folksonomies.read_folksonomy

    def slow_read(**options):
        team.api("editor").request("patch", f"sources/{draft.id}/", name="Meanwhile")
        return read(**options)

    monkeypatch.setattr(folksonomies, "read_folksonomy", slow_read)
    work()
    assert Source.objects.get(pk=draft.pk).name == "Meanwhile"


def test_deleting_says_what_depends_on_each_part(
    team, source, vocabulary, pair_set, django_capture_on_commit_callbacks
):
    client, api = team.client("editor"), team.api("editor")
    campaign = campaigns.create_campaign(pair_set=pair_set, name="Rated")
    pilot = campaigns.create_pilot(vocabulary=vocabulary)

    def outcomes(kind, part):
        return {(one["kind"], one["effect"]) for one in api.get(f"{kind}/{part.id}/dependents/")}

    assert outcomes("sources", source) == {("vocabulary", "blocks"), ("measure", "deleted")}
    assert outcomes("vocabularies", vocabulary) == {("campaign", "blocks"), ("pair set", "kept")}
    assert outcomes("pair-sets", pair_set) == {("campaign", "kept")}
    shown = client.get(f"/sources/{source.id}/edit/").text
    assert vocabulary.get_absolute_url() in shown and 'name="delete"' not in shown
    refused = api.request("delete", f"sources/{source.id}/")
    assert refusal(refused) == (409, "in_use") and vocabulary.name in refused.json()["detail"]
    assert pilot.name in client.post(f"/vocabularies/{vocabulary.id}/edit/", {"delete": ""}).text

    campaigns.delete_draft(campaign=pilot)
    client.post(f"/vocabularies/{vocabulary.id}/edit/", {"delete": ""})
    assert client.get(pair_set.get_absolute_url()).context["words"]
    assert "imported" in client.post(f"/folksonomies/{source.id}/discard/").text
    with django_capture_on_commit_callbacks(execute=True):
        assert api.request("delete", f"sources/{source.id}/").status_code == 204
    assert not default_storage.exists(source.artefact)
    assert api.request("delete", f"pair-sets/{pair_set.id}/").status_code == 204
    assert not any(
        model.objects.exists() for model in (Vocabulary, PairSet, RegisteredMeasure, Upload)
    )
    assert campaign.pairs.count() == 4
    assert client.get(campaign.get_absolute_url()).status_code == 200
    assert campaigns.copy_campaign(campaign=type(campaign).objects.get()).pairs.count() == 4


def test_pairs_that_are_being_drawn_can_be_deleted(team, vocabulary):
    waiting = pair_sets.start_generation(vocabulary=vocabulary, count=4)
    assert team.api("editor").request("delete", f"pair-sets/{waiting.id}/").status_code == 204
    assert not team.project.jobs.filter(kind=pair_sets.GENERATE_PAIRS).exists()


def test_picking_a_vocabulary_again_makes_no_empty_one_take_over(team, source, vocabulary):
    client, address = team.client("editor"), f"/folksonomies/{source.id}/vocabularies/"
    assert client.post(address, {"resume": ""}).url == vocabulary.get_absolute_url()
    assert client.post(address).url == client.post(address).url != vocabulary.get_absolute_url()
    assert Vocabulary.objects.count() == 2
    assert project_steps(team.project)[1].url == vocabulary.get_absolute_url()
    assert f"/{vocabulary.id}/generate/" in client.get(team.project.get_absolute_url()).text


def test_anyone_but_the_last_owner_can_leave(team):
    held = {one.role: one.id for one in Membership.objects.all()}
    viewer = team.client("viewer")
    assert "Leave" in viewer.get(f"/projects/{team.project.id}/people/").text
    assert viewer.post(f"/memberships/{held['viewer']}/", {"role": "owner"}).status_code == 403
    assert viewer.post(f"/memberships/{held['editor']}/", {"drop": ""}).status_code == 403
    assert viewer.post(f"/memberships/{held['viewer']}/", {"drop": ""}).url == "/"
    assert team.api("editor").request("delete", f"memberships/{held['editor']}/").status_code == 204
    last = team.api("owner").request("delete", f"memberships/{held['owner']}/")
    assert refusal(last) == (409, "last_owner") and Membership.objects.count() == 1


def test_a_member_changes_their_name(team):
    team.client("viewer").post("/account/name/", {"name": "First"})
    api = team.api("viewer")
    assert api.get("account/") == {"email": "viewer@example.org", "name": "First"}
    changed = api.request("patch", "account/", name="Second", email="other@example.org")
    assert changed.json() == {"email": "viewer@example.org", "name": "Second"}


def test_the_projects_page_offers_deleting_to_owners(team):
    page, link = team.project.get_absolute_url(), f"/projects/{team.project.id}/delete/"
    assert [link in team.client(who).get(page).text for who in ("owner", "editor")] == [True, False]


def test_reloading_makes_no_second_link_or_token(team):
    client = team.client("owner")
    for address, form, shown, rows in (
        (
            f"/projects/{team.project.id}/people/",
            {"role": "viewer"},
            "invitation",
            Invitation.objects,
        ),
        ("/account/", {"name": "Script"}, "secret", team.users["owner"].api_tokens),
    ):
        made = client.post(address, form, follow=True)
        assert made.redirect_chain == [(address, 302)] and f'id="{shown}"' in made.text
        assert f'id="{shown}"' not in client.get(address).text and rows.count() == 1


def test_uploaded_scores_lead_to_the_results(team):
    finished_campaign(team.project)
    scores = add_source(team, "scores", "cat,dog,1\nbus,car,2\ncat,pet,3", "mine.csv")
    assert (
        f'primary" href="/projects/{team.project.id}/results/'
        in team.client("viewer").get(scores.get_absolute_url()).text
    )
