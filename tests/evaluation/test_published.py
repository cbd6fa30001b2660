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


@pytest.mark.parametrize(
    ("who", "seed", "published_by"),
    [
        ("editor", 0, "today"),
        ("editor", 1, "today"),
        ("editor", 2, "0.1.0"),
        ("viewer", 3, "today"),
    ],
)
def test_nothing_that_a_lesser_role_does_changes_a_public_byte(
    team, source, benchmark, who, seed, published_by
):
    before = public_bytes(team, benchmark)
    assert b"On its own pairs" in before[0] and b"answers.csv" in before[1]
    if published_by == "0.1.0":
        Publication.objects.update(leaderboard=None)
        sweep()
    page, api, rng = team.client(who), team.api(who), random.Random(seed)
    campaign, release = f"campaigns/{benchmark.campaign_id}/", Release.objects.get().id
    version, rater = f"benchmarks/{benchmark.id}/", benchmark.campaign.raters.first().id

    pair_set = f"pair-sets/{benchmark.campaign.pair_set_id}/"

    def remove_a_measure():
        found = api.get("measures/")["results"]
        for chosen in rng.sample(found, min(len(found), 1)):
            status = api.request("delete", f"measures/{chosen['id']}/").status_code
            assert status == (204 if who == "editor" else 403)

    def exclude_and_close():
        api.request("post", campaign + "exclude/", ids=[rater], reason="Too quick")
        api.request("post", campaign + "close/")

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
        lambda: api.request("patch", campaign, reward="9.99", currency="USD"),
        lambda: api.request("post", campaign + "pay/", ids=[rater], reward="5"),
        lambda: api.request("patch", f"sources/{source.id}/", name="Renamed"),
        lambda: api.request("delete", f"sources/{source.id}/"),
        lambda: api.request("patch", pair_set, name="Renamed"),
        lambda: api.request("delete", pair_set),
        lambda: api.request("patch", f"projects/{team.project.id}/", name="Renamed"),
        lambda: api.request("delete", f"projects/{team.project.id}/"),
        lambda: api.request("patch", "account/", name="Renamed"),
        lambda: api.request("post", campaign + "withdraw/", id=rater),
        lambda: page.post(f"/raters/{rater}/", {"decision": "withdraw"}),
    ]
    for attempt in rng.sample(attempts, len(attempts)):
        attempt()
        sweep()
        work()
        assert public_bytes(team, benchmark) == before


@pytest.mark.parametrize("answers", [None, [], ["50"]])
def test_a_later_raters_withdrawal_leaves_what_was_public_before_them(team, benchmark, answers):
    before, path = public_bytes(team, benchmark), f"campaigns/{benchmark.campaign_id}/"
    team.api("editor").request("patch", path, ratings_per_pair=3)
    late = Person(benchmark.campaign, "late")
    if answers is not None:
        late.answer_all()
        late.api.post("finish/", background=answers)
    sweep()
    late.api.post("withdraw/")
    assert public_bytes(team, benchmark) == before
    assert Release.objects.get().ready == (not answers)


def rerun(client, release):
    form = {"k": 2, "method": "recoding", "use_0": "protect"}
    return client.post(reverse("set-up-release", args=[release]), form)


def test_a_new_run_reaches_a_public_bundle_only_when_an_owner_puts_it_there(team, benchmark):
    release, before = Release.objects.get(), public_bytes(team, benchmark)
    assert rerun(team.client("editor"), release.id).status_code == 302
    work()
    assert public_bytes(team, benchmark) == before
    assert "earlier" in team.client("owner").get(release.get_absolute_url()).text
    assert team.api("editor").request("delete", f"releases/{release.id}/").status_code == 403
    owner = team.api("owner")
    owner.post(f"benchmarks/{benchmark.id}/withdraw/")
    owner.post(f"releases/{release.id}/bundle/", benchmark=benchmark.id)
    owner.post(f"benchmarks/{benchmark.id}/publish/")
    assert "recoding" in benchmark.attachments.get().holds
    assert public_bytes(team, benchmark)[1] != before[1]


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


def test_lists_mark_the_public_and_the_retired_versions(team, benchmark):
    viewer, page = team.client("viewer"), team.project.get_absolute_url()
    assert '<span class="badge">public</span>' in viewer.get(page).text
    team.api("owner").post(
        f"campaigns/{benchmark.campaign_id}/withdraw/", id=benchmark.campaign.raters.first().id
    )
    assert '<span class="badge">retired</span>' in viewer.get(page).text
