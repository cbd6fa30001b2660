import pytest
from django.conf import settings

from measures.actions import folksonomies
from measures.models import RegisteredMeasure, Source
from measures.queries import load_folksonomy
from projects.models import Upload
from tests.messages import says
from tests.study import FOLKSONOMY, import_sample, no_tag, sweep, upload, work

FOUR = ["cooccurrence", "tag-cosine", "resource-cosine", "user-cosine"]
COLUMNS = {"user_column": 1, "tag_column": 2, "resource_column": 3}
SETTINGS = {"name": "Tags", "top": 10000, "lowercase": "on", **COLUMNS}


def names():
    return list(RegisteredMeasure.objects.values_list("name", flat=True))


def stored_files(project):
    folder = settings.MEDIA_ROOT / "projects" / project.id
    return [path.parent.name for path in folder.rglob("*") if path.is_file()]


def send(team, content, name="tags.csv"):
    client = team.client("editor")
    url = f"/projects/{team.project.id}/folksonomies/new/"
    return client, client.post(url, {"file": upload(content, name)})


def test_preview_filter_and_import(team):
    client, sent = send(team, FOLKSONOMY + "bot,Spam,r1\nu1,two words,r1\nu1,,r1\n")
    assert "comma-separated, with a header" in client.get(sent.url).text
    listed = {"excluded_users": "bot", "excluded_file": upload("u0\nu7\n"), "paper": "on", "top": 5}
    started = client.post(sent.url, SETTINGS | listed)
    assert says(client.get(started.url), "queued")
    work()
    source = Source.objects.get(kind="folksonomy")
    assert (source.report["raw"]["users"], source.report["raw"]["tags"]) == (9, 10)
    assert (source.report["filtered"]["users"], source.report["filtered"]["tags"]) == (6, 5)
    assert f"Line 100: {no_tag()}" in client.get(started.url).text
    assert names() == FOUR


def test_the_format_can_be_corrected_in_the_preview(team):
    client, sent = send(team, "kto;co;gdzie\nu;żółć;r\n".encode("cp1250"))
    told = sent.url + "?encoding=windows-1250&header=True"
    assert "żółć" in client.get(told).text
    assert says(client.get(sent.url + "?encoding=nonsense"), "unknown_encoding", "nonsense")
    client.post(told, SETTINGS)
    work()
    assert load_folksonomy(Source.objects.get(kind="folksonomy")).tags == ["żółć"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\x89PNG\r\n", ("not_text", "PNG")), ("user,tag,resource\n", ("only_a_header", "line 1"))],
)
def test_a_file_that_is_no_table_is_refused_and_not_kept(
    team, content, message, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        assert says(send(team, content)[1], *message)
    assert not Upload.objects.exists()
    assert stored_files(team.project) == []


@pytest.mark.parametrize(
    ("wrong", "message"),
    [({"pattern": "("}, "bad_pattern"), ({"tag_column": 1}, "same_column")],
)
def test_wrong_settings_are_refused_on_the_form(team, wrong, message):
    client, sent = send(team, FOLKSONOMY)
    assert says(client.post(sent.url, SETTINGS | wrong), message)
    assert Source.objects.get(kind="folksonomy").job is None


def test_a_failed_import_says_why_leaves_nothing_and_can_be_mended(team):
    client, sent = send(team, FOLKSONOMY, name="<b>.csv")
    page = client.post(sent.url, SETTINGS | {"pattern": "zzz"}).url
    work()
    assert says(client.get(page), "no_tags_left", "<b>.csv")
    assert (names(), stored_files(team.project)) == ([], ["uploads"])
    client.post(sent.url, SETTINGS)
    work()
    assert names() == FOUR


def test_an_imported_source_stays_as_it_is_and_other_filters_make_a_copy(team, source):
    client = team.client("editor")
    assert client.post(f"/folksonomies/{source.id}/discard/").status_code == 409
    draft = client.post(f"/folksonomies/{source.id}/refilter/").url
    client.post(draft, SETTINGS | {"top": 2, "name": "Two"})
    work()
    assert names() == FOUR + [f"{name} on Two" for name in FOUR]
    assert len(load_folksonomy(source).tags) == 8
    assert Upload.objects.count() == 1


def test_discarding_a_draft_deletes_its_file(team, django_capture_on_commit_callbacks):
    client, sent = send(team, FOLKSONOMY)
    with django_capture_on_commit_callbacks(execute=True):
        client.post(sent.url.replace("set-up", "discard"))
    assert stored_files(team.project) == []


def test_the_checksum_depends_on_the_content_alone(project):
    header, *rows = FOLKSONOMY.splitlines(keepends=True)
    first, shuffled = import_sample(project), import_sample(project, header + "".join(rows[::-1]))
    assert first.checksum == shuffled.checksum != import_sample(project, top=3).checksum


def test_without_wordnet_the_page_says_how_to_get_it_and_it_is_picked_up_later(
    team, source, wordnet, monkeypatch
):
    page = f"/projects/{team.project.id}/measures/"
    sweep()
    assert "<code>relatum fetch wordnet</code>" in team.client("viewer").get(page).text
    monkeypatch.undo()
    sweep()
    work()
    assert names() == [*FOUR, "path", "jiang-conrath"]
    assert "fetch wordnet" not in team.client("viewer").get(page).text
    other = team.api("owner").post("projects/", name="Other")
    work()
    assert Source.objects.filter(kind="wordnet").values("artefact").distinct().count() == 1
    missing = {"kind": "jiang-conrath", "options": {"ic": "bnc"}}
    source = Source.objects.get(project=other["id"])
    refused = team.api("owner").request("post", "measures/", source=source.id, **missing)
    assert says(refused, "unknown_name", "“bnc”")


def test_registering_a_measure_in_the_browser(team, source):
    client, page = team.client("editor"), f"/projects/{team.project.id}/measures/?kind=user-cosine"
    fields = {"source": source.id, "min_uses": 5, "binary": "on"}
    client.post(page, fields)
    assert names()[-1] == "user-cosine (min_uses=5, binary=true)"
    assert says(client.post(page, fields), "registered")
    assert says(client.post(page, fields | {"min_uses": 2, "name": FOUR[0]}), "name_taken")


def test_the_api_refuses_what_cannot_work_and_leaves_no_draft(team):
    api = team.api("editor")
    stored = api.client.post(
        "/api/v1/uploads/", {"project": team.project.id, "file": upload(FOLKSONOMY)}
    )
    preview = api.post("sources/preview/", upload=stored.json()["id"])
    assert preview["guessed"] == {"user": 0, "tag": 1, "resource": 2}
    for wrong, message in [
        ({"tpo": 5}, ("unknown_setting", "tpo")),
        ({"tag_column": "x"}, ("unknown_column", "“x”")),
    ]:
        refused = api.request("post", "sources/", upload=stored.json()["id"], settings=wrong)
        assert refused.status_code == 400 and says(refused, *message)
    assert not Source.objects.filter(kind="folksonomy").exists()
    draft = folksonomies.draft_folksonomy(upload=Upload.objects.get())
    refused = api.request("post", "measures/", source=draft.id, kind="cooccurrence")
    assert refused.json()["code"] == "not_imported"


def test_the_sizes_before_the_filters_do_not_depend_on_them(team):
    content = "user,tag,resource\nann,Rock,r1\nann,rock,r1\nann,rock,r1\nbob,ROCK,r1\n"
    content += "bob,Café,r2\nbob,Cafe\u0301,r2\nbob,café,r2\n"
    for lowercase, after in ((True, (2, 2, 2, 3)), (False, (2, 5, 2, 5))):
        address = import_sample(team.project, content, lowercase=lowercase).get_absolute_url()
        sizes = team.client("viewer").get(address).context["sizes"]
        assert list(zip(*sizes, strict=True))[1:] == [(2, 5, 2, 5), after]


def test_the_preview_says_that_the_tags_are_numbers(team):
    file = upload("user,tag,resource,word\nann,1,r1,rock\nbob,2,r1,pop\n")
    client = team.client("editor")
    page = client.post(f"/projects/{team.project.id}/folksonomies/new/", {"file": file}).url
    assert says(client.get(page), "numeric_tags")
    assert not says(client.get(page + "?tag_column=4"), "numeric_tags")
    assert client.get(page).context["form"]["tag_separator"].value() is None
    given, api = {"upload": team.project.uploads.get().id}, team.api("editor")
    assert api.post("sources/preview/", **given)["needs_tag_names"]
    assert not api.post("sources/preview/", tag_column="word", **given)["needs_tag_names"]
