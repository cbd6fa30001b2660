"""Vocabularies and pair sets, through their pages and the API."""

import pytest

from annotate.actions import vocabularies
from annotate.models import PairSet
from measures.models import RegisteredMeasure
from measures.queries import load_folksonomy
from tests.everything import Page
from tests.messages import says
from tests.study import import_sample, import_table, work


@pytest.fixture
def vocabulary(source):
    return vocabularies.create_vocabulary(source=source)


@pytest.fixture
def editor(team):
    return team.client("editor")


@pytest.fixture
def pair_set(team, vocabulary):
    vocabularies.suggest_words(vocabulary=vocabulary)
    made = team.api("editor").post("pair-sets/generate/", vocabulary=vocabulary.id, count=8, seed=5)
    work()
    return PairSet.objects.get(pk=made["id"])


def test_searching_and_sorting_tags(team, vocabulary):
    def tags(query):
        return team.api("viewer").get(f"vocabularies/{vocabulary.id}/tags/?{query}")["results"]

    by_maturity = [row["maturity"] for row in tags("sort=maturity")]
    assert by_maturity == sorted(by_maturity, reverse=True)
    (first,) = tags("top=1")
    assert first.pop("maturity") == pytest.approx(first.pop("stability") * 8 / (8 + 10))
    assert [first] == [
        {
            "tag": "car",
            "rank": 1,
            "uses": 18,
            "users": 8,
            "resources": 3,
            "neighbours": ["bus", "road", "train"],
            "in_wordnet": None,
            "objection": None,
            "chosen": False,
        }
    ]
    assert [row["tag"] for row in tags("q=A&sort=tag")] == ["car", "cat", "road", "train"]
    vocabularies.add_words(vocabulary=vocabulary, words=["train"])
    assert [row["tag"] for row in tags("show=chosen&top=1")] == ["train"]


def test_ticking_bulk_selection_and_pasting(editor, vocabulary):
    page, htmx = vocabulary.get_absolute_url(), {"HX-Request": "true"}
    assert "1 word chosen" in editor.post(page + "?word=pet", {"chosen": "on"}, headers=htmx).text
    editor.post(page + "?q=ca", {"do": "add-matches"})
    assert vocabulary.texts == ["car", "cat", "pet"]
    editor.post(page + "?word=pet", headers=htmx)
    pasted = editor.post(page, {"do": "paste", "words": "DOG\n<zebra>\ncat"}, follow=True)
    assert says(pasted, "not_tags", "“<zebra>”")
    editor.post(page, {"drop": "car"})
    assert vocabulary.texts == ["cat", "dog"]
    editor.post(page, {"do": "clear"})
    assert vocabulary.texts == []


def test_the_suggestion_keeps_chosen_words_and_says_when_it_falls_short(editor, vocabulary):
    vocabularies.add_words(vocabulary=vocabulary, words=["train"])
    page = vocabulary.get_absolute_url()
    editor.post(page, {"do": "suggest", "size": 3, "top": 100})
    folksonomy = load_folksonomy(vocabulary.source)
    most_mature = [folksonomy.tags[row] for row in (-folksonomy.maturity).argsort()[:2]]
    assert vocabulary.texts == sorted([*most_mature, "train"])
    short = editor.post(page, {"do": "suggest", "size": 122, "top": 100}, follow=True)
    assert says(short, "too_few_tags", 5)


def test_generated_pairs_record_their_measure_and_repeat_with_their_seed(team, pair_set):
    pairs = list(pair_set.pairs.all())
    assert len(pairs) == 8
    assert {p.chosen_by for p in pairs} == set(
        RegisteredMeasure.objects.values_list("name", flat=True)
    )
    again = team.api("editor").post(
        "pair-sets/generate/", vocabulary=pair_set.vocabulary_id, count=8, seed=5
    )
    work()
    assert [p.words for p in PairSet.objects.get(pk=again["id"]).pairs.all()] == [
        p.words for p in pairs
    ]


def test_too_many_pairs_are_refused_before_any_job(editor, vocabulary):
    vocabularies.suggest_words(vocabulary=vocabulary)
    fields = {"count": 100, "max_uses": 3, "seed": 0}
    fields["measures"] = list(RegisteredMeasure.objects.values_list("pk", flat=True))
    assert says(
        editor.post(f"/vocabularies/{vocabulary.id}/generate/", fields), "too_few_words", 12, 100
    )
    assert not PairSet.objects.exists()


def test_removing_adding_and_uploading_pairs(editor, pair_set):
    page, (first, second, *_) = pair_set.get_absolute_url(), pair_set.pairs.all()
    editor.post(page, {"drop": first.pk})
    mirrored = editor.post(
        page, {"word1": second.word2.upper(), "word2": second.word1}, follow=True
    )
    assert says(mirrored, "repeated_pair")
    assert says(editor.post(page, {"word1": "Cat", "word2": "cat"}, follow=True), "same_word")
    assert pair_set.pairs.count() == 7
    faulty = import_table(editor, page + "upload/", "sun,moon\nstar,\n", "p.csv")
    assert "p.csv, line 2" in faulty.text
    assert pair_set.pairs.count() == 7
    import_table(editor, page + "upload/", "sun,moon\nmoon,sun\n")
    assert pair_set.pairs.last().words == ("sun", "moon")
    assert pair_set.pairs.count() == 8


@pytest.mark.parametrize("file_format", ["tsv", "csv", "xlsx"])
def test_downloaded_pairs_upload_again(editor, pair_set, file_format):
    content = editor.get(f"/pair-sets/{pair_set.id}/pairs.{file_format}").content
    import_table(editor, f"/projects/{pair_set.project_id}/pair-sets/new/", content)
    copy = PairSet.objects.exclude(pk=pair_set.pk).get()
    assert [p.words for p in copy.pairs.all()] == [p.words for p in pair_set.pairs.all()]


@pytest.mark.parametrize(
    "pasted",
    ["cat, dog\nCat;bus,\n", "cat\tdog\r\nbus\tCAT", "cat,\ndog,\nbus", " Cat ,dog,bus,cat"],
)
def test_a_pasted_list_is_split_and_counted_by_its_tags(team, source, pasted):
    vocabulary = vocabularies.create_vocabulary(source=source)
    vocabularies.add_words(vocabulary=vocabulary, words=["bus"])
    form = {"do": "paste", "words": pasted}
    page = team.client("editor").post(vocabulary.get_absolute_url(), form, follow=True).text
    assert says(page, "words_added", 2, 1) and not says(page, "not_tags")
    assert vocabulary.texts == ["bus", "cat", "dog"]


def test_unticking_takes_only_this_page_and_can_be_undone(team):
    rows = "".join(f'u{n % 5},"t, {n}",r{n % 7}\n' for n in range(60))
    source = import_sample(team.project, "user,tag,resource\n" + rows, tag_separator="none")
    vocabulary, client = vocabularies.create_vocabulary(source=source), team.client("editor")
    address = vocabulary.get_absolute_url()
    assert "remove-matches" not in client.post(address, {"do": "add-matches"}, follow=True).text
    page = client.post(address, {"do": "remove-shown"}, follow=True)
    assert len(vocabulary.texts) == 10 and "no-store" in page["Cache-Control"]
    (kept,) = [a for _, a in Page(page.text).elements if a.get("name") == "unticked"]
    assert (
        "Undo"
        not in client.post(address, {"do": "undo", "unticked": kept["value"]}, follow=True).text
    )
    assert len(vocabulary.texts) == 60


def test_own_pairs_that_differ_only_in_case_are_left_out(team):
    content = "Jazz,jazz\nRock,pop\npop,rock\nParis,London\n"
    page = import_table(
        team.client("editor"), f"/projects/{team.project.id}/pair-sets/new/", content
    )
    assert [str(pair) for pair in page.context["shown"]] == ["Rock / pop", "Paris / London"]
    assert says(page, "pairs_added", 2) and says(page, "same_word")
