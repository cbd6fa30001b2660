"""The files of `test_exports.py`, through the pages."""

import csv
import io
from collections import Counter, defaultdict

import pytest

import relatum
from annotate.models import Campaign, Pair
from annotate.queries.exports import campaign_ratings_file
from evaluation.models import BenchmarkPair
from measures.models import Source
from measures.queries import load_folksonomy, load_source
from privacy.models import Release
from tests import exports
from tests.exports import GIVEN, SCORED, table
from tests.messages import messages, says
from tests.study import add_source, import_table, upload, work

PAIRS = [row[:2] for row in SCORED]


@pytest.fixture
def editor(team):
    return team.client("editor")


@pytest.fixture
def ratings_page(project):
    return f"/projects/{project.id}/campaigns/import/"


def imported():
    given = defaultdict(list)
    text = campaign_ratings_file(Campaign.objects.get(), "csv").decode()
    for row in csv.DictReader(io.StringIO(text)):
        given[row["word1"], row["word2"]].append(int(row["rating"]))
    return {pair: sorted(values) for pair, values in given.items()}


def assert_as_given():
    assert imported() == {pair: sorted(values) for pair, values in GIVEN.items()}
    assert Campaign.objects.get().raters.count() == 5


@pytest.mark.parametrize("shape", exports.RATINGS)
def test_ratings_in_every_shape(editor, ratings_page, shape):
    assert says(import_table(editor, ratings_page, exports.RATINGS[shape]), "reading", 35)
    assert_as_given()


def test_the_preview_says_what_it_takes_and_checks_other_columns(editor, ratings_page):
    file = upload(exports.RATINGS["Google Forms, a grid"])
    address = editor.post(ratings_page, {"file": file}).url
    assert says(editor.get(address), "reading", "5 raters in rows", "7 pairs", "Timestamp")
    fewer = {"rater": "none", "first pair": 3, "last pair": 8}
    assert says(
        editor.post(address, fewer | {"check": ""}), "reading", "6 pairs", "t-shirt / jeans"
    )
    assert says(editor.get(address + "&shape=wide"), "no_word_columns", "dates")
    assert not Campaign.objects.exists()


def test_missing_codes_are_asked_about(editor, ratings_page):
    address = editor.post(ratings_page, {"file": upload(exports.WITH_CODES)}).url
    columns = {field.name: field.initial for field in editor.get(address).context["columns"]}
    for page in (editor.get(address), editor.post(address, columns)):
        assert says(page, "far_off_the_scale", "-99", 999)
        assert not any("--" in text for _, text in messages(page))
    editor.post(address + "&missing=-99, 999", columns)
    assert_as_given()


def test_the_column_of_pairs_can_be_chosen(editor, ratings_page):
    rows = (("x", f"{a}+{b}", *values) for a, b, *values in exports.WIDE)
    file = upload(table(("list", "shown", *exports.RATERS), *rows))
    address = editor.post(ratings_page, {"file": file}).url + "&pair=shown"
    editor.post(address, {one.name: one.initial for one in editor.get(address).context["columns"]})
    assert_as_given()


def test_the_api_takes_the_same_corrections(team):
    def send(**more):
        data = {"project": team.project.id, "file": upload(exports.WITH_CODES), **more}
        return team.client("editor").post("/api/v1/campaigns/import/", data)

    assert says(send(), "far_off_the_scale", "-99")
    assert "35 ratings" in send(missing=["-99", "999"]).json()["reading"]
    assert_as_given()


def test_the_longest_row_may_come_late(editor, ratings_page):
    import_table(editor, ratings_page, table(*exports.RAGGED, separator="\t"))
    assert Counter(map(len, imported().values())) == {4: len(exports.RAGGED) - 1, 7: 1}


@pytest.mark.parametrize("encoding", exports.ENCODED)
def test_encodings(editor, project, encoding):
    words = exports.ENCODED[encoding].split()
    content = table(*zip(words[::2], words[1::2], strict=True)).encode(encoding)
    address = f"/projects/{project.id}/pair-sets/new/"
    preview = editor.post(address, {"file": upload(content)}, follow=True)
    assert says(preview, "encoding_guessed", words[0])
    import_table(editor, address, content)
    assert [word for pair in Pair.objects.all() for word in pair.words] == words


def test_a_header_of_sentences_is_no_pair(editor, project):
    rows = [
        ("It rains.", "The sun is out.", 1),
        ("He sings.", "He hums a tune.", ""),
        ("Go.", "Run!", 3),
    ]
    for header in (("sentence1", "sentence2", "score"), ("Satz A", "Satz B", "Wert")):
        import_table(editor, f"/projects/{project.id}/pair-sets/new/", table(header, *rows))
    assert [pair.word1 for pair in Pair.objects.order_by("id")] == [row[0] for row in rows] * 2


def test_two_scores_and_thousands_are_asked_about(editor, project):
    rows = ((a, b, x, f"{x * 300:,}") for a, b, x in SCORED)
    file = upload(table(("word1", "word2", "relatedness", "similarity"), *rows))
    address = editor.post(f"/projects/{project.id}/benchmarks/new/", {"file": file}).url
    preview = editor.get(address)
    assert says(preview, "unclear_score_column", "relatedness", "similarity")
    assert not preview.context["columns"]["score"].initial
    columns = {"word1": 1, "word2": 2, "score": 4}
    assert says(editor.post(address, columns), "ambiguous_number", "2,700")
    page = editor.post(address + "&decimal=point", columns, follow=True)
    assert sorted(pair.mean for pair in BenchmarkPair.objects.all()) == sorted(
        300 * x for *_, x in SCORED
    )
    benchmark = BenchmarkPair.objects.first().benchmark
    assert page.status_code == 200
    assert says(editor.get(benchmark.get_absolute_url()), "reading", 6, "similarity")


@pytest.mark.parametrize("form", exports.VECTOR_FILES)
def test_vectors(team, editor, form):
    source = add_source(team, "vectors", exports.VECTOR_FILES[form])
    scores = relatum.make_measure("vector-cosine", load_source(source)).score(PAIRS)
    assert scores == pytest.approx(exports.COSINES)
    assert says(editor.get(source.get_absolute_url()), "reading", 3)


@pytest.mark.parametrize("form", exports.TAXONOMIES)
def test_taxonomies(team, form):
    taxonomy = load_source(add_source(team, "taxonomy", exports.TAXONOMIES[form]))
    assert relatum.make_measure("path", taxonomy).score(PAIRS) == pytest.approx(exports.PATHS)


def release(editor, project, content, uses, query=""):
    address = editor.post(f"/projects/{project.id}/releases/", {"file": upload(content)}).url
    form = {"k": 3, "method": "mdav", **{f"use_{at}": use for at, use in enumerate(uses)}}
    page = editor.post(address + query, form)
    work()
    if page.status_code != 302:
        return page
    text = editor.get(f"{page.url}released.csv").text
    return list(map(tuple, csv.reader(io.StringIO(text))))


@pytest.mark.parametrize("form", exports.PEOPLE)
def test_people(editor, project, form):
    header, *rows = release(editor, project, exports.PEOPLE[form], [*["protect"] * 6, "keep"])
    assert header == exports.NAMES
    assert Counter(row[:6] for row in rows) == dict.fromkeys(exports.GENERALISED, 3)
    assert sorted(row[6] for row in rows) == exports.REMARKS
    page = editor.get(Release.objects.get().get_absolute_url())
    assert all(says(page, "protected_as", one) for one in ("born as dates", "ZIP as codes"))


def test_nobody_becomes_the_header(editor, project):
    assert says(release(editor, project, exports.NO_HEADER, ["protect"]), "no_header")
    header, *rows = release(editor, project, exports.NO_HEADER, ["protect"], "?header=False")
    assert (header, Counter(rows)) == (("column 1",), {("miller",): 3, ("pilot",): 3})


def test_dates_in_either_order_are_asked_about(editor, project):
    content = "born\n01/02/2001\n02/03/2001\n03/04/2001\n"
    assert says(release(editor, project, content, ["protect"]), "ambiguous_date")
    assert release(editor, project, content, ["dmy"])[1:] == [("2001-03-03",)] * 3


def import_folksonomy(editor, project, content, **more):
    files = {"file": upload(content), **more}
    address = editor.post(f"/projects/{project.id}/folksonomies/new/", files).url
    columns = {"user_column": 1, "tag_column": 2, "resource_column": 3}
    page = editor.post(address, {"name": "Tags", "top": 100, **columns}).url
    work()
    assert says(editor.get(page), "reading", "assignments")
    return load_folksonomy(Source.objects.get(kind="folksonomy"))


def test_a_dump_in_a_tar(editor, project):
    sizes = import_folksonomy(editor, project, exports.BIBSONOMY).report.raw
    assert (sizes.users, sizes.resources, sizes.assignments) == (2, 1, 4)


def test_commas_in_tag_names(editor, project):
    found = import_folksonomy(editor, project, exports.TAG_IDS, names=upload(exports.TAG_NAMES))
    assert found.tags == ["earth, wind,fire", "soul"]
