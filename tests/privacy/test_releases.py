import csv
import io
import zipfile
from collections import Counter

import pytest
from django.utils import timezone

from annotate.actions import outcomes, review
from evaluation.models import Bundle
from measures.models import Source
from privacy.models import Release
from projects.actions import projects
from projects.models import Upload
from relatum.privacy.sanitise import NO_GUARANTEE
from tests import study
from tests.messages import says
from tests.study import RATED, Person, add_source, open_campaign, sweep, upload, work

PEOPLE = [
    ("31", "nurse", "Fine. Write to anna@example.org"),
    ("35", "doctor", "Hard words, as I am in Leeds with my <b>dog</b>"),
    ("62", "pilot", "=hard words"),
    ("58", "astronaut", ""),
]


@pytest.fixture
def team(wordnet_team):
    return wordnet_team


@pytest.fixture
def campaign(team):
    background = [{"question": "Age"}, {"question": "Job"}]
    made = open_campaign(
        team.project, list(RATED), ratings_per_pair=4, background=background, ask_comment=True
    )
    for at, (*answers, comment) in enumerate(PEOPLE):
        person = Person(made, f"person-{at}")
        person.answer_all(RATED.get)
        person.api.post("finish/", background=answers, comment=comment)
    sweep()
    return made


def wordnet_id():
    return Source.objects.get(kind="wordnet").id


def rows_of(client, release):
    return list(csv.reader(io.StringIO(client.get(f"/releases/{release.id}/released.csv").text)))


def bundled(client, benchmark):
    archive = zipfile.ZipFile(
        io.BytesIO(client.get(f"/benchmarks/{benchmark.id}/bundle.zip").content)
    )
    return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def test_answers_reach_a_bundle_only_through_a_release_and_leave_it_with_a_rater(team, campaign):
    owner, benchmark = team.client("owner"), campaign.benchmarks.get()
    assert not any(b"nurse" in x or b"Leeds" in x for x in bundled(owner, benchmark).values())
    set_up = owner.post(f"/campaigns/{campaign.id}/releases/", {"answers": ""}).url
    page = owner.post(
        set_up, {"k": 2, "method": "mdav", "use_0": "protect", "use_1": wordnet_id()}
    ).url
    release = Release.objects.get()
    assert owner.post(page + "bundle/", {"benchmark": benchmark.id}).status_code == 409
    work()
    header, *rows = rows_of(owner, release)
    assert (header, sorted(age for age, _ in rows)) == (["Age", "Job"], ["33", "33", "60", "60"])
    assert says(owner.get(page), "loss_and_risk")
    assert [row[0] for row in csv.reader(io.StringIO(owner.get(page + "trade-off.csv").text))] == [
        "k",
        "2",
        "3",
    ]

    owner.post(page + "bundle/", {"benchmark": benchmark.id})
    files = bundled(owner, benchmark)
    assert files["answers.csv"].decode() == owner.get(page + "released.csv").text
    assert b"2-anonymous" in files["README.md"]

    outcomes.withdraw(rater=campaign.raters.first(), now=timezone.now())
    assert not (Bundle.objects.exists() or benchmark.attachments.exists())
    assert Release.objects.get().rows is None
    assert says(owner.get(page), "emptied")
    refused = owner.post(set_up, {"k": 4, "method": "mdav", "use_0": "protect"})
    assert says(refused, "too_few_records", 3, 4)


def test_comments_are_released_only_after_their_review(team, campaign):
    editor = team.client("editor")
    set_up = editor.post(f"/campaigns/{campaign.id}/releases/", {"comments": ""}).url
    form = {
        "k": 2,
        "method": "sanitise",
        "taxonomy": wordnet_id(),
        "sensitive": "dog",
        "queries": "hard words",
    }
    page = editor.post(set_up, form).url
    work()
    assert editor.get(page + "released.csv").status_code == 409
    shown = editor.get(page)
    assert "<mark>Leeds</mark>" in shown.text
    assert "&lt;b&gt;" in shown.text
    assert NO_GUARANTEE in shown.text
    answer = {"job": Release.objects.get().job_id, "first": 0}
    for one in shown.context["forms"]:
        answer |= {field.html_name: field.field.choices[0][0] for field in one.choices}
        answer[one["also_remove"].html_name] = "write" * ("Write" in one.text)
    editor.post(page, answer | {"first": 5})
    assert not Release.objects.get().ready
    editor.post(page, answer)
    release = Release.objects.get()
    texts = sorted(text for (text,) in rows_of(editor, release)[1:])
    assert texts[:2] == ["'=hard words", "Fine. [removed] to [removed]"]
    assert "in [city] with" in texts[2]
    assert "dog" not in texts[2]
    assert release.review is None
    assert (
        release.report["queries"][0]["recall"],
        release.report["risky_queries"][0]["recall"],
    ) == (1, 0)


def test_comments_as_vectors_through_the_api(team, campaign):
    api, settings = team.api("editor"), {"method": "vectors", "k": 2}
    made = api.post("releases/", kind="comments", campaign=campaign.id, settings=settings)
    work()
    assert api.get(f"releases/{made['id']}/")["report"]["smallest_group"] == 3
    (terms,) = {row[0] for row in rows_of(team.client("editor"), Release.objects.get())[1:]}
    assert [term.partition(":")[0] for term in terms.split()] == ["hard", "words"]


def test_a_table_with_a_hierarchy_unknown_values_and_a_second_run(team):
    editor, hierarchy = (
        team.client("editor"),
        add_source(team, "taxonomy", "cat;pet;*\ndog;pet;*\ncar;thing;*"),
    )
    content = "id;likes;secret\n1;cat;a\n2;moggy;b\n3;car;c\n4;car;d\n"
    set_up = editor.post(f"/projects/{team.project.id}/releases/", {"file": upload(content)}).url
    assert "moggy" in editor.get(set_up).text
    form = {"k": 2, "method": "mdav", "use_0": "keep", "use_1": hierarchy.id}
    page = editor.post(set_up, form).url
    work()
    text = editor.get(page).text
    assert says(text, "unknown_values", 1) and says(text, "dropped", "secret")
    assert text.count("“id”") == 2  # It is kept, and its values are unique.
    assert "before" not in text.partition("loss_and_risk")[0].partition("<main")[2]
    editor.post(set_up, form | {"use_0": "", "mapping": "moggy = cat"})
    work()
    release = Release.objects.get()
    assert Counter(map(tuple, rows_of(editor, release))) == {
        ("likes",): 1,
        ("cat",): 2,
        ("car",): 2,
    }
    assert (release.report["unknown"], release.report["information_loss"]) == ({}, 0)
    assert says(editor.get(page), "released_before")

    editor.post(
        set_up, {"k": 2, "method": "private", "epsilon": 1, "use_0": "number", "public_0": "0, 9"}
    )
    work()
    text = editor.get(page).text
    assert says(text, "private")
    assert not says(text, "loss_and_risk") and not says(text, "loss_by_column")
    editor.post(page + "delete/")
    assert Upload.objects.get() == hierarchy.upload


def test_excluded_raters_are_left_out_and_an_earlier_release_says_so(team, campaign):
    editor = team.client("editor")

    def released(kind, form):
        page = editor.post(editor.post(f"/campaigns/{campaign.id}/releases/", {kind: ""}).url, form)
        work()
        return page.url

    def exclude(excluded):
        ids = [campaign.raters.get(participant="person-1").id]
        review.set_excluded(campaign=campaign, ids=ids, excluded=excluded, reason="Odd", by=None)

    sanitise = {"k": 2, "method": "sanitise", "taxonomy": wordnet_id()}
    earlier = released("comments", sanitise)
    assert "Leeds" in editor.get(earlier).text
    exclude(True)
    assert says(editor.get(earlier), "excluded_since")
    path = earlier.removeprefix("/")
    assert says(editor.get(earlier), "excluded_since", team.api("editor").get(path)["warnings"][0])
    later = editor.get(released("comments", sanitise)).text
    assert ("anna" in later, "Leeds" in later, says(later, "excluded_since")) == (
        True,
        False,
        False,
    )
    answers = released("answers", {"k": 2, "method": "mdav", "use_0": "protect"})
    assert editor.get(answers + "released.csv").text.split() == ["Age", *["50.33"] * 3]
    exclude(False)
    assert not says(editor.get(earlier), "excluded_since")
    exclude(True)
    chosen = {"benchmark": campaign.benchmarks.get().id}
    refused = team.api("owner").request("post", answers.removeprefix("/") + "bundle/", **chosen)
    assert refused.json()["code"] == "outdated"


@pytest.mark.parametrize(
    ("cell", "public", "expected"),
    [
        ("40", "0, 100", "40"),
        ("0.4", "0, 2", "0.4"),
        ("02139", "02139, 10001", "02139"),
        ("2", "1, 2, 3", "2"),
        ("yes", "yes, no", "yes"),
        ("1", "0, 1", None),
    ],
)
def test_two_public_numbers_under_protect_are_bounds(team, cell, public, expected):
    editor, content = team.client("editor"), "id;x\n" + "".join(f"{n};{cell}\n" for n in range(100))
    set_up = editor.post(f"/projects/{team.project.id}/releases/", {"file": upload(content)}).url
    # At this k and epsilon, another candidate is drawn less than once in a billion runs.
    form = {"k": 100, "method": "private", "epsilon": 100, "use_1": "protect", "public_1": public}
    shown = editor.post(set_up, form, follow=True)
    work()
    if expected:
        assert {x for (x,) in rows_of(editor, Release.objects.get())[1:]} == {expected}
    else:
        assert says(shown, "bounds_or_values")


def test_tag_sets_with_the_change_in_user_cosine(team, campaign):
    source, editor = study.import_sample(team.project), team.client("editor")
    set_up = editor.post(f"/folksonomies/{source.id}/releases/").url
    page = editor.post(set_up, {"k": 3, "taxonomy": wordnet_id()}).url
    work()
    assert says(editor.get(page), "usefulness")
    counts = Counter(map(tuple, rows_of(editor, Release.objects.get())))
    assert (counts.total(), min(counts.values()) >= 3) == (8, True)


def test_tag_sets_and_a_table_join_a_bundle_of_their_own_project(team, campaign):
    owner, api, benchmark = team.client("owner"), team.api("owner"), campaign.benchmarks.get()
    source = study.import_sample(team.project)
    api.post("releases/", kind="folksonomy", source=source.id, settings={"k": 3})
    file = upload("name;age\nAnn;30\nBob;40\n")
    set_up = owner.post(f"/projects/{team.project.id}/releases/", {"file": file}).url
    owner.post(set_up, {"k": 2, "method": "mdav", "use_1": "protect"})
    other = projects.create_project(name="Other", owner=team.users["owner"])
    elsewhere = study.finished_campaign(other).benchmarks.get()
    work()
    for release in Release.objects.all():
        page, path = release.get_absolute_url(), f"releases/{release.id}/bundle/"
        assert f'value="{benchmark.id}"' in owner.get(page).text
        assert api.request("post", path, benchmark=elsewhere.id).status_code == 400
        assert team.api("editor").request("post", path, benchmark=benchmark.id).status_code == 403
        owner.post(page + "bundle/", {"benchmark": benchmark.id})
        content = owner.get(page + "released.csv").content
        assert bundled(owner, benchmark)[f"{release.kind}.csv"] == content
    files = bundled(owner, benchmark)
    assert files["table.csv"] == b"age\n35\n35\n"
    assert b"A table of people" in files["README.md"] and b"tag sets" in files["README.md"]

    outcomes.withdraw(rater=campaign.raters.first(), now=timezone.now())
    assert set(Release.objects.values_list("ready", "attachment")) == {(True, None)}


@pytest.mark.parametrize("kind", ["folksonomy", "table"])
def test_unknown_values_are_shown_under_the_name_items(team, kind):
    editor, hierarchy = team.client("editor"), add_source(team, "taxonomy", "cat;pet;*\ndog;pet;*")
    if kind == "table":
        file = upload("id,items\n1,cat\n2,moggy\n")
        set_up = editor.post(f"/projects/{team.project.id}/releases/", {"file": file}).url
    else:
        set_up = editor.post(f"/folksonomies/{study.import_sample(team.project).id}/releases/").url
    form = {"k": 2, "method": "mdav", "taxonomy": hierarchy.id, "use_1": hierarchy.id}
    page = editor.post(set_up, form).url
    work()
    assert all(says(editor.get(path), "unknown_values", "Items") for path in (page, set_up))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"columns": [{"name": "Job", "use": "number"}]}, ("bad_number", "“Job”", 1)),
        ({"columns": [{"name": "Age", "use": "keep"}]}, ("no_protected_column",)),
        ({"columns": [{"name": "Height", "use": "protect"}]}, ("unknown_name", "Height")),
        ({"columns": [{"name": "Age", "use": "protect"}], "k": 5}, ("too_few_records", 4, 5)),
        (
            {"columns": [{"name": "Age", "use": "number"}], "method": "private"},
            ("epsilon_and_method",),
        ),
        (
            {"columns": [{"name": "Job", "use": "flat"}], "method": "private", "epsilon": 1},
            ("no_public_domain", "“Job”"),
        ),
    ],
)
def test_a_mistake_in_the_settings_is_refused_and_starts_no_job(team, campaign, settings, cause):
    jobs, given = team.project.jobs.count(), {"campaign": campaign.id, "kind": "answers"}
    refused = team.api("editor").request("post", "releases/", settings={"k": 2} | settings, **given)
    assert refused.status_code == 400 and says(refused, *cause)
    assert not any(job in refused.text for _, job, _ in PEOPLE)
    assert (team.project.jobs.count(), Release.objects.count()) == (jobs, 0)


def test_another_projects_taxonomy_is_out_of_reach(team, campaign):
    projects.create_project(name="Other", owner=team.users["outsider"])
    work()
    theirs = Source.objects.exclude(project=team.project).get().id
    given = {"campaign": campaign.id, "settings": {"columns": [{"name": "Job", "use": theirs}]}}
    refused = team.api("editor").request("post", "releases/", kind="answers", **given)
    assert says(refused, "unknown_source")


def test_a_failed_run_keeps_the_finished_file_and_tells_a_viewer_no_value(team):
    editor = team.client("editor")
    file = upload("a,b\n" + "30,1\n40,2\n" * 1000 + "50,secret\n")
    set_up = editor.post(f"/projects/{team.project.id}/releases/", {"file": file}).url
    page = editor.post(set_up, {"k": 2, "method": "mdav", "use_0": "number"}).url
    work()
    finished = editor.get(page + "released.csv").content
    editor.post(set_up, {"k": 3, "method": "mdav", "use_1": "number"})
    work()
    assert says(editor.get(page), "bad_number", 2001)
    assert editor.get(page + "released.csv").content == finished
    assert Release.objects.get().made_with["k"] == 2
    assert "secret" not in str(team.api("viewer").get("jobs/"))


def test_a_hierarchy_for_a_release_registers_no_measure(team):
    editor, address = team.client("editor"), f"/projects/{team.project.id}/sources/new/"
    assert editor.get(address + "?kind=taxonomy&hierarchy").context["form"]["no_measures"].value()
    hierarchy = add_source(team, "taxonomy", "cat;pet;*\ndog;pet;*", no_measures="on")
    assert hierarchy.is_ready and not hierarchy.measures.exists()
    editor.post(f"/sources/{hierarchy.id}/all-measures/")
    assert hierarchy.measures.exists()


def test_sensitive_terms_on_several_lines_are_each_a_term(team, campaign):
    editor = team.client("editor")
    set_up = editor.post(f"/campaigns/{campaign.id}/releases/", {"comments": ""}).url
    form = {"k": 2, "method": "sanitise", "taxonomy": wordnet_id(), "sensitive": "dog, cat\npilot"}
    editor.post(set_up, form)
    assert Release.objects.get().settings["sensitive"] == ["dog", "cat", "pilot"]
