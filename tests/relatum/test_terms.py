"""Terms with meanings, and the terms that a corpus or a taxonomy offers."""

import csv
import math
import pickle

import numpy as np
import pytest
import wordfreq
from scipy.stats import spearmanr

import relatum
from relatum import Term, WordPair
from relatum.design.reading import reading_seconds
from relatum.display import as_shown
from relatum.files.lists import read_words
from relatum.files.write import write_table
from relatum.measures.given_scores import GivenScores
from relatum.measures.meanings import as_text
from relatum.terms import meaning_of
from tests.data import file_of, real
from tests.messages import raising, says

RIVER = Term("bank", context="They fished from the bank.")
FIRM = Term("bank", definition="a firm that lends money")


def test_two_senses_are_two_terms_and_no_meaning_is_the_word():
    assert len({RIVER, FIRM, "bank", Term("bank")}) == 3
    assert WordPair(RIVER, FIRM).key == WordPair(FIRM, RIVER).key
    assert not WordPair(RIVER, FIRM).is_identical
    assert pickle.loads(pickle.dumps(RIVER)) == RIVER


@pytest.mark.parametrize(
    ("given", "marked"),
    [
        ("The **banks** of a bank.", "The [[banks]] of a bank."),
        ("A bank by a <b>bank</b>.", "A bank by a [[bank]]."),
        ("Banks [sic] fail.", "[[Banks]] [sic] fail."),
        ("An embankment, and a bank.", "An embankment, and a [[bank]]."),
        ("It is not here.", "It is not here."),
        ("The band left the banks.", "The band left the [[banks]]."),
        ("An embankment in a band.", "An embankment in a band."),
        ("Die Flussbank ist nass.", "Die [[Flussbank]] ist nass."),
        ("The <b> bank </b> is shut.", "The [[bank]] is shut."),
        ("A bank has 2*3*4 doors.", "A [[bank]] has 2*3*4 doors."),
    ],
)
def test_the_word_is_marked_in_its_context(given, marked):
    assert Term("bank", context=given).context == marked


@pytest.mark.parametrize(
    ("word", "context", "found"),
    [
        ("عين", "شرب من العين هنا", "العين"),
        ("किताब", "वह किताबें पढ़ता है", "किताबें"),
        ("银行", "他去银行了", "银行"),
        ("книга", "Это мои книги", "книги"),
        ("car", "They care for cars", "cars"),
        ("study", "He studies", "studies"),
        ("x ray", "An X-ray tube", "X-ray"),
    ],
)
def test_a_mark_takes_a_whole_written_word(word, context, found):
    assert Term(word, context=context).around[1] == found


def test_a_printed_table_tells_senses_apart():
    late = Term("bank", context="After a very long day out on the water, they left the bank.")
    assert [as_shown(word) for word in (RIVER, FIRM, late, Term("cat", concept="cat"))] == [
        "bank (They fished from the bank.)",
        "bank (a firm that lends money)",
        "bank (…they left the bank.)",
        "cat",
    ]


@pytest.mark.parametrize("file_format", ["csv", "tsv", "xlsx"])
def test_any_meanings_are_written_and_read_back(file_format):
    rng = np.random.default_rng(0)
    texts = ["", 'a "firm", or; so', "=1+1", "<b>x", "ضفة النهر", "one"]

    def term():
        return Term(rng.choice(["bank", "Bat"]), rng.choice(texts), concept=rng.choice(["", "X:1"]))

    pairs = [WordPair(RIVER, FIRM), *(WordPair(term(), term()) for _ in range(60))]
    rows = [(*pair, at) for at, pair in enumerate(pairs)]
    content = write_table(("word1", "word2", "score"), rows, file_format=file_format)
    assert list(relatum.read_benchmark(file_of(content, f"a.{file_format}")).pairs) == pairs


@pytest.mark.parametrize(
    "content",
    [
        "term,definition\nbank,a firm that lends money\nbank,the land beside a river\n",
        "id;Gloss;Word\n1;a firm that lends money;bank\n2;the land beside a river;bank\n",
        "bank\ta firm that lends money\nbank\tthe land beside a river\n",
        "Name,Description\nbank,a firm that lends money\nbank,the land beside a river\n",
        "Concept,Gloss\nbank,a firm that lends money\nbank,the land beside a river\n",
        "Begriff;Definition (EN)\nbank;a firm that lends money\nbank;the land beside a river\n",
        "id,label,definition\nX:1,bank,a firm that lends money\nX:2,bank,the land beside a river\n",
    ],
)
def test_a_glossary_keeps_its_definitions(content):
    assert read_words(file_of(content)) == [FIRM, Term("bank", "the land beside a river")]


def test_a_missing_definition_is_none_and_a_plain_list_keeps_its_first_word():
    assert read_words(file_of("term,definition\ncat,NA\ndog,a pet\n")) == [
        "cat",
        Term("dog", "a pet"),
    ]
    assert read_words(file_of("name\nmeaning\ncat\n")) == ["name", "meaning", "cat"]
    assert read_words(file_of("name,meaning,cat\n")) == ["name", "meaning", "cat"]
    chinese = read_words(file_of("银行,经营存款和贷款的机构\n猫,一种小型的家养动物\n"))
    assert chinese[1] == Term("猫", "一种小型的家养动物")


def test_clauses_without_spaces_and_endless_words_are_no_terms():
    words = ["深度", "学习", "是", "机器", "学习", "的", "分支", "。"]
    assert relatum.find_terms(file_of("".join(words * 30))) == []
    assert "分支" in " ".join(one.term for one in relatum.find_terms(file_of(" ".join(words * 30))))
    found = relatum.find_terms(file_of(f"The {'acgt' * 300} is on the anode.\n" * 5))
    assert [one.term for one in found] == ["anode"]


def test_a_definition_past_the_limit_is_refused():
    with raising("bad_meaning"):
        read_words(file_of(f"term,definition\nbank,{'x' * 1001}\ncat,a pet\n"))


def test_raw_c_keeps_its_contexts_and_scores_as_scipy_says():
    path = real("benchmarks/raw-c.csv")
    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))
    benchmark = relatum.read_benchmark(path)
    assert [[word.sentence for word in pair] for pair in benchmark.pairs] == [
        [" ".join(row[name].split()) for name in ("sentence1", "sentence2")] for row in rows
    ]
    assert all(word.around[1] for pair in benchmark.pairs for word in pair)
    result = relatum.evaluate(relatum.read_scores(path, score_column="distance_bert"), benchmark)
    columns = ([float(row[name]) for row in rows] for name in ("distance_bert", "mean_relatedness"))
    assert result.pairs_scored == 672
    assert result.spearman.value == pytest.approx(spearmanr(*columns).statistic, abs=1e-9)


def test_a_taxonomy_measure_takes_the_stated_concept(wordnet):
    path = relatum.make_measure("path", wordnet)
    slope, firm = Term("bank", concept="bank.n.01"), Term("bank", concept="bank.n.02")
    rows = [(slope, "slope", 9), (firm, "slope", 1), (slope, firm, 2)]
    result = relatum.evaluate(path, rows)
    assert result.scores[0] == 1 / 2 > result.scores[1]  # A river's bank is just under slope.
    assert result.scores[2] < path.score([("bank", "bank")])[0] == 1
    assert says([result.meanings], "meanings_used", 2)


def test_a_function_gets_the_words_alone_and_a_model_the_context():
    rows = [(RIVER, "river", 9), (FIRM, "river", 1), (FIRM, "cash", 8)]
    result = relatum.evaluate(lambda a, b: {"bank": 1}[a] + len(b), rows)
    assert result.pairs_scored == 3 and says([result.meanings], "words_alone", 2)
    assert as_text(RIVER) == "bank: They fished from the bank."


def test_scores_for_another_sense_do_not_count():
    given = GivenScores([WordPair(RIVER, "water"), WordPair("bat", "ball")], np.array([9.0, 7]))
    pairs = [(RIVER, "water"), (FIRM, "water"), (Term("bat", "a club"), "ball")]
    np.testing.assert_equal(given.score(pairs), [9, np.nan, 7])


def test_a_terms_score_by_hand():
    text = "The anode is hot and the anode glows.\nWe saw that the anode was in the lab.\n"
    (found,) = relatum.find_terms(file_of(text), count=1)
    expected = 17 * (wordfreq.get_frequency_dict("en")["anode"] + 1e-7)
    score = math.sqrt(math.sqrt(2) + 1) * (math.log2(3.5 / (expected + 0.5)) - 1)
    assert found[:3] == ("anode", 3, pytest.approx(score, abs=1e-3)) and "anode" in found.example


def test_terms_stop_at_punctuation_and_function_words():
    lines = [
        "Thus the drill press is here, of course.",
        "Use a lathe; chisel with the tip of the awl.",
    ]
    text = "".join(f"{line} {'and so it was ' * 10}\n" for line in lines * 4)
    found = {one.term for one in relatum.find_terms(file_of(text))}
    assert {"drill press", "lathe", "chisel"} <= found
    assert not found & {"thus", "the", "lathe chisel", "the drill press", "drill", "tip of"}


def test_a_corpus_is_ranked_against_its_own_language():
    text = "Die Anode und die Kathode sind in der Zelle, und das ist nicht alles.\n" * 5
    assert {one.term for one in relatum.find_terms(file_of(text))} == {"anode", "kathode", "zelle"}
    with raising("unknown_language", "xx"):
        relatum.find_terms(file_of(text), language="xx")


def test_a_branch_holds_all_that_is_below_it_with_definitions():
    path = real("taxonomies/DO_cancer_slim.obo")
    parents = {}
    for stanza in path.read_text(encoding="utf-8").split("[Term]\n")[1:]:
        lines = stanza.splitlines()
        parents[lines[0].split()[1]] = {x.split()[1] for x in lines if x.startswith("is_a:")}
    below = {"DOID:1240"}
    while more := {id for id, above in parents.items() if above & below} - below:
        below |= more
    taxonomy = relatum.read_taxonomy(path)
    terms = relatum.branch_terms(taxonomy, "Leukemia")
    assert {term.concept for term in terms} == below and "definition" in meaning_of(terms[0])
    assert terms == relatum.branch_terms(taxonomy, "DOID:1240")
    with raising("unknown_concept", "unicorn"):
        relatum.branch_terms(taxonomy, "unicorn")


def test_reading_takes_time_only_beyond_two_words():
    assert reading_seconds([WordPair("automobile", "motor car")]) == 0
    assert reading_seconds([WordPair("a" * 140, Term("b", "c" * 139))]) == 10
