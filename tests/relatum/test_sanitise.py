import json

import pytest

import relatum
from relatum import Sanitiser, apply_changes, microaggregate_documents
from relatum.privacy.sanitise import NO_GUARANTEE
from relatum_site.cli import main
from tests.data import file_of
from tests.messages import raising

LINKS = "diabetes<disease flu<disease insulin<drug aspirin<drug disease<thing drug<thing"
MEDICINE = relatum.build_taxonomy(link.split("<") for link in LINKS.split())
# Insulin alone tells of diabetes. Thirst and needle do so only together.
LINES = (
    ["diabetes insulin thirst needle"] * 4 + ["thirst drug", "needle disease"] * 20 + ["rain"] * 56
)
CORPUS = relatum.read_corpus(file_of("\n".join(LINES)))


def sanitised(sanitiser, text):
    return apply_changes(text, sanitiser.changes(text))


def test_names_addresses_and_rare_terms_go_and_the_rest_stays(wordnet):
    text = "I am Anna Baker of New York, a good teacher (a@b.org, +44 113 496 0000). It was hard."
    expected = (
        "I am [removed] [removed] of [city], a good teacher ([removed], [removed]). It was hard."
    )
    assert sanitised(Sanitiser(wordnet), text) == expected
    assert (
        sanitised(Sanitiser(wordnet, threshold="dog"), "an animal, a poodle")
        == "an animal, a [domestic animal]"
    )


@pytest.mark.parametrize(
    ("secret", "text", "expected"),
    [
        ("cancer", "my cancer", "my [disease]"),
        ("cancer", "my leukemia", "my [disease]"),
        ("cancer", "a malignant tumor", "a [disease]"),
        ("cancer", "a disease", "a disease"),
        ("diabetes", "my diabetes", "my [disease]"),
        ("schizophrenia", "my schizophrenia", "my [psychological state]"),
    ],
)
def test_a_term_that_says_nearly_the_same_hides_nothing(wordnet, secret, text, expected):
    assert sanitised(Sanitiser(wordnet, sensitive=[secret], threshold=99), text) == expected


def test_a_known_phrase_does_not_cut_a_sensitive_term_in_two(wordnet):
    sanitiser = Sanitiser(wordnet, sensitive=["school shooting"], threshold=99)
    assert sanitised(sanitiser, "the high school shooting") == "the high [removed]"


def test_a_sensitive_term_goes_with_its_kinds_and_what_reveals_it():
    sanitiser = Sanitiser(MEDICINE, corpus=CORPUS, sensitive=["diabetes"], threshold=99)
    assert sanitised(sanitiser, "my diabetes, my insulin") == "my [disease], my [drug]"
    assert [sanitised(sanitiser, text) for text in ("thirst", "needle rain")] == [
        "thirst",
        "needle rain",
    ]
    (change,) = sanitiser.changes("thirst and needle")
    assert (change.original, change.reason) == ("needle", "reveals “diabetes”, with “thirst”")
    assert sanitised(Sanitiser(MEDICINE, sensitive=["disease"], threshold=99), "flu") == "[removed]"


def test_documents_share_their_groups_vector_and_queries_are_judged():
    texts = ["cat dog", "cat dog Zed", "cat", "car bus", "car bus", "car"]
    release = microaggregate_documents(texts, k=3, queries=["cat", "dog"], risky_queries=["Zed"])
    assert sorted(row[0].partition(":")[0] for row in release.rows) == ["car"] * 3 + ["cat"] * 3
    assert [
        hit["recall"] for hit in (*release.details["queries"], *release.details["risky_queries"])
    ] == [1, 0, 0]
    pairs = microaggregate_documents(["cat dog", "cat", "dog cat", "car bus"], k=3, queries=["cat"])
    assert pairs.details["queries"] == [{"query": "cat", "precision": 0.75, "recall": 1}]
    assert (release.smallest_group, release.linkage_risk) == (3, pytest.approx(1 / 3))


def test_the_command_changes_only_what_the_review_leaves(wordnet, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("I live in Leeds\n\nCall Anna on +44 113 496 0000\n")
    with pytest.raises(SystemExit):
        main(["anonymise", "text", "in.txt", "--out", "out.csv"])
    main(["anonymise", "text", "in.txt", "--review", "changes.csv"])
    lines = (tmp_path / "changes.csv").read_text().replace("[city]", "England").splitlines()
    (tmp_path / "changes.csv").write_text("\n".join(line for line in lines if ",Anna," not in line))
    capsys.readouterr()
    main(["anonymise", "text", "in.txt", "--apply", "changes.csv", "--out", "out.csv", "--json"])
    assert json.loads(capsys.readouterr().out)["warnings"] == [NO_GUARANTEE]
    assert sorted((tmp_path / "out.csv").read_text().splitlines()) == [
        "Call Anna on [removed]",
        "I live in England",
        "text",
    ]
    (tmp_path / "in.txt").write_text(
        "Another text, which is long enough\nAnd another one, just as long\n"
    )
    with raising("change_does_not_fit"):
        main(["anonymise", "text", "in.txt", "--apply", "changes.csv", "--out", "out.csv"])


def test_a_term_that_is_too_informative_does_not_become_its_near_synonym(wordnet):
    (change,) = Sanitiser(wordnet, threshold="cancer").changes("I have cancer")
    assert change.replacement == "[disease]"
