"""What is public stays as it is, unless an owner changes it."""

import random

import pytest
from django.urls import reverse

from evaluation.models import Publication
from privacy.models import Release
from tests.study import RATED, Person, add_source, open_campaign, sweep, work


@pytest.fixture
def benchmark(team, source):
    """A public version whose bundle holds a release."""
    campaign = open_campaign(
        team.project, list(RATED), ratings_per_pair=2, background=[{"question": "Age"}]
    )
    for age in ("30", "40"):
        person = Person(campaign, age)
        person.answer_all(RATED.get)
        person.api.post("finish/", background=[age])
    sweep()
    owner, made = team.api("owner"), campaign.benchmarks.get()
    settings = {"k": 2, "columns": [{"name": "Age", "use": "protect"}]}
    release = owner.post("releases/", kind="answers", campaign=campaign.id, settings=settings)
    work()
    owner.post(f"releases/{release['id']}/bundle/", benchmark=made.id)
    owner.post(f"benchmarks/{made.id}/publish/")
    return made


def public_bytes(team, benchmark):
    anybody = team.client("anonymous")
    found = [
        anybody.get(f"/public/{benchmark.id}/{x}") for x in ("", "bundle.zip", "benchmark.csv")
    ]
    assert {response.status_code for response in found} == {200}
    return [response.content for response in found]


@pytest.mark.parametrize(("seed", "published_by"), [(0, "today"), (1, "today"), (2, "0.1.0")])
def test_nothing_that_an_editor_does_changes_a_public_byte(team, benchmark, seed, published_by):
    before = public_bytes(team, benchmark)
    assert b"On its own pairs" in before[0] and b"answers.csv" in before[1]
    if published_by == "0.1.0":
        Publication.objects.update(leaderboard=None)
        sweep()
    page, api, rng = team.client("editor"), team.api("editor"), random.Random(seed)
    campaign, release = f"campaigns/{benchmark.campaign_id}/", Release.objects.get().id
    version, rater = f"benchmarks/{benchmark.id}/", benchmark.campaign.raters.first().id

    def remove_a_measure():
        chosen = rng.choice(api.get("measures/")["results"])["id"]
        assert api.request("delete", f"measures/{chosen}/").status_code == 204

    def exclude_and_close():
        api.post(campaign + "exclude/", ids=[rater], reason="Too quick")
        api.post(campaign + "close/")

    attempts = [
        remove_a_measure,
        remove_a_measure,
        exclude_and_close,
        lambda: add_source(team, "scores", "cat,dog,1\nbus,car,2", "later.csv"),
        lambda: api.request("patch", campaign, name="Renamed"),
        lambda: page.post(f"/releases/{release}/delete/"),
        lambda: api.request("delete", f"releases/{release}/"),
        lambda: api.request("post", f"releases/{release}/bundle/", benchmark=None),
        lambda: rerun(page, release),
        lambda: api.request("post", version + "withdraw/"),
        lambda: api.request("patch", version + "publication/", title="Mine"),
        lambda: api.request("delete", version),
    ]
    for attempt in rng.sample(attempts, len(attempts)):
        attempt()
        sweep()
        work()
        assert public_bytes(team, benchmark) == before


def rerun(client, release):
    form = {"k": 2, "method": "recoding", "use_0": "protect"}
    return client.post(reverse("set-up-release", args=[release]), form)


def test_only_an_owner_runs_a_public_release_again(team, benchmark):
    release = Release.objects.get().id
    assert "only an owner" in rerun(team.client("editor"), release).text
    assert team.api("editor").request("delete", f"releases/{release}/").status_code == 403
    assert rerun(team.client("owner"), release).status_code == 302
    assert b"answers.csv" not in public_bytes(team, benchmark)[1]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("10.5281/zenodo.123", "https://doi.org/10.5281/zenodo.123"),
        (" DOI: 10.1000/a#b ", "https://doi.org/10.1000/a%23b"),
        ("https://doi.org/10.1000/182", "https://doi.org/10.1000/182"),
        ("", ""),
    ],
)
def test_a_doi_is_taken_as_the_address(team, benchmark, typed, stored):
    api, version = team.api("owner"), f"benchmarks/{benchmark.id}/"
    api.post(version + "withdraw/")
    form = {"title": "T", "authors": "A", "licence": "other", "url": typed}
    team.client("owner").post(f"/{version}share/", form)
    assert Publication.objects.values_list("title", "url").get() == ("T", stored)
    Publication.objects.update(url="https://example.org")
    assert api.request("patch", version + "publication/", url=typed).json()["url"] == stored
