import gzip
import io
import zipfile
from math import log, nan

import numpy as np
import pytest
from gensim.models import KeyedVectors

import relatum
from relatum import make_measure, nearest_neighbours, read_corpus, read_vectors
from tests.data import file_of, real
from tests.messages import raising

LINES = ["The cat sat.", "The cat and the DOG's bone", "A dog in New York", "York is new", "Hm"]


def test_first_order_measures_by_hand():
    corpus = read_corpus(file_of("\n".join(LINES)))
    pairs = [("cat", "dog"), ("New York", "dog"), ("cat", "york"), ("cat", "sat the")]
    expected = [log(1 * 5 / (2 * 2)), log(1 * 5 / (1 * 2)), 0, nan]
    assert make_measure("corpus-pmi", corpus).score(pairs) == pytest.approx(expected, nan_ok=True)
    expected = [1 / (1 + log(2) / log(5 / 2)), 1 / (1 + log(2) / log(5 / 1)), 0, nan]
    assert make_measure("corpus-ngd", corpus).score(pairs) == pytest.approx(expected, nan_ok=True)


def test_context_vectors_by_hand():
    corpus = read_corpus(file_of("a cat b\na dog c\nd d d d"))
    # Of ten words, a is two and b and c one each; each is half of its neighbour's company.
    shared, own = log(0.5 / 0.2), log(0.5 / 0.1)
    scores = make_measure("context-cosine", corpus, window=1).score([("cat", "dog"), ("cat", "d")])
    assert scores == pytest.approx([shared**2 / (shared**2 + own**2), 0])


def test_a_corpus_as_lines_json_a_folder_or_a_zip(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, line in [*enumerate(LINES), ("README", "Not a document")]:
            archive.writestr(f"texts/{name}.txt", line)
            (tmp_path / f"{name}.txt").write_text(line)
    forms = ["\r\n".join(LINES), "\n".join(f'{{"text": "{x}"}}' for x in LINES), packed.getvalue()]
    first, *others = map(read_corpus, [*map(file_of, forms), tmp_path])
    for other in others:
        assert (other.words, other.tokens.tolist()) == (first.words, first.tokens.tolist())
        assert other.documents == 5


@pytest.mark.full
def test_brown_loses_its_tags_and_its_listings():
    corpus = read_corpus(real("nltk_data/corpora/brown.zip"))
    assert (corpus.documents, corpus.words[:3]) == (500, ["the", "of", "and"])


def test_gloss_vectors_follow_people(wordnet):
    benchmark = relatum.read_benchmark(real("benchmarks/EN-MC-30.txt"))
    assert relatum.evaluate(make_measure("gloss-vector", wordnet), benchmark).spearman.value > 0.7


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "options"),
    [("euclidean_vectors.bin", {"binary": True}), ("test_glove.txt", {"no_header": True})],
)
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_cosines_equal_gensims(name, options):
    theirs = KeyedVectors.load_word2vec_format(real(f"vectors/{name}"), **options)
    pairs = list(zip(theirs.index_to_key, theirs.index_to_key[::-1], strict=True))
    scores = make_measure("vector-cosine", read_vectors(real(f"vectors/{name}"))).score(pairs)
    assert scores == pytest.approx([theirs.similarity(*pair) for pair in pairs], abs=1e-6)


def binary(*entries):
    rows = (word + b" " + np.array(vector, "<f4").tobytes() + b"\n" for word, vector in entries)
    return b"%d 2\n" % len(entries) + b"".join(rows)


@pytest.mark.parametrize("only", [None, ["cat", "new york"]])
@pytest.mark.parametrize(
    "content",
    [
        b"Cat 3 4\nnew york 4 3\nbad\xff 1 1\n",
        b"3 2\ncat 3.0 4.0 \r\nNew_York 4e0 3 \r\n",
        gzip.compress(b"word,x,y\ncat,3,4\nnew york,4,3\n"),
        binary((b"cat", [3, 4]), (b"bad\xff", [1, 1]), (b"new_york", [4, 3])),
    ],
)
def test_vectors_in_every_form(content, only):
    measure = make_measure("vector-cosine", read_vectors(file_of(content), only=only))
    scores = measure.score([("cat", "new york"), ("cat", "dog")])
    assert scores == pytest.approx([24 / 25, nan], nan_ok=True)


def test_case_decides_where_it_can_and_phrases_can_be_composed():
    vectors = read_vectors(file_of("apple 1 0\nApple 0 1\npie 0 1\n"))
    pairs = [("Apple", "pie"), ("APPLE", "pie"), ("apple pie", "pie")]
    scores = make_measure("vector-cosine", vectors, compose=True).score(pairs)
    assert scores == pytest.approx([1, 0, 0.5**0.5])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a 1 2\nb 1 2\nc 1\n", ("wrong_cell_count", "line 3", 2)),
        (b"a 1 2\nb 1 2\nc 1 nan\n", ("not_finite", "line 3")),
        (b"a 1 2\nb 1 2\nc 0.5 1 2\n", ("wrong_cell_count", "line 3")),
        (b"0\tcat\t1\t2\n1\tdog\t3\t4\n", ("numbered_rows",)),
        (b"word,count,x,y\na,9,1,2\nb,8,1,2\n", ("not_a_dimension", "“count”")),
        (b"9 2\na 1 2\n", ("too_few_vectors", 9)),
        (binary((b"a", [1, 2]), (b"b", [1, 2]))[:-4], ("damaged_file", 2)),
        (b"\x80\x04pickled", ("model_file", "pickle")),
    ],
)
def test_bad_vectors(content, cause):
    with raising(*cause):
        read_vectors(file_of(content))


def test_neighbours_leave_out_the_word_and_the_unrelated():
    vectors = read_vectors(file_of("a 1 0\nA 1 0\nc 1 1\nb 1 1\nd 2 1\nx 0 1\ny 0 1\n"))
    measure = make_measure("vector-cosine", vectors)
    found = nearest_neighbours(measure, "a", [*vectors.words, "unknown"])
    assert [word for word, _ in found] == ["d", "b", "c"]
    assert nearest_neighbours(measure, "a", vectors.words, count=1) == found[:1]
    assert nearest_neighbours(measure, "unknown", vectors.words) == []
