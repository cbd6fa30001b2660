import math

import numpy as np
import pytest

import relatum
from relatum import RelatumError, Taxonomy, make_measure
from relatum.taxonomy.lexicon import Lexicon
from relatum.taxonomy.wordnet import fetch_wordnet, wordnet_installed
from tests.data import real

#          0 thing (100)
#   1 animal (50)    2 food (40)
#   3 dog (20)    4 fish (10), under both    5 gruel (0), under food
TOY = Taxonomy.build(
    6,
    [(1, 0), (2, 0), (3, 1), (4, 1), (4, 2), (5, 2)],
    Lexicon.build(
        {"animal": [1], "dog": [3], "fish": [4], "gruel": [5], "hot_dog": [2, 3]},
        endings=[("s", "")],
    ),
    {"brown": np.array([100.0, 50, 40, 20, 10, 0])},
)


def test_path_takes_the_shortest_way_over_either_parent_and_the_best_sense():
    pairs = [
        ("dog", "fish"),
        ("fish", "gruel"),
        ("Dogs", "gruel"),
        ("hot dog", "dog"),
        ("dog", "x"),
    ]
    expected = [1 / 3, 1 / 3, 1 / 5, 1, math.nan]
    assert make_measure("path", TOY).score(pairs) == pytest.approx(expected, nan_ok=True)
    assert make_measure("path", TOY, senses="first").score([("hot dog", "dog")]) == [1 / 4]


def test_jiang_conrath_by_hand():
    pairs = [("dog", "fish"), ("dog", "animal"), ("gruel", "fish"), ("gruel", "gruel")]
    distances = [math.log(5) + math.log(10) - 2 * math.log(2), math.log(5) - math.log(2)]
    expected = [1 / (1 + distances[0]), 1 / (1 + distances[1]), 0, 1]
    assert make_measure("jiang-conrath", TOY).score(pairs) == pytest.approx(expected)


def test_cycles_and_separate_roots_do_no_harm():
    taxonomy = Taxonomy.build(
        4, [(0, 1), (1, 2), (2, 0)], Lexicon.build({"a": [0], "c": [2], "island": [3]})
    )
    assert list(make_measure("path", taxonomy).score([("a", "c"), ("a", "island")])) == [0.5, 0]


@pytest.mark.parametrize(
    ("name", "covered", "path", "jiang_conrath"),
    [
        ("EN-RG-65.txt", 65, 0.781, 0.776),
        ("EN-MC-30.txt", 30, 0.724, 0.827),
        ("ws353-combined.csv", 347, 0.308, 0.285),
        ("Mtruk.csv", 243, 0.345, 0.364),
        ("MEN_dataset_natural_form_full", 2606, 0.391, 0.366),
    ],
)
def test_table_5_of_the_bib100_study(wordnet, name, covered, path, jiang_conrath):
    benchmark = relatum.read_benchmark(real(f"benchmarks/{name}")).without_identical()
    for kind, expected in (("path", path), ("jiang-conrath", jiang_conrath)):
        result = relatum.evaluate(make_measure(kind, wordnet), benchmark)
        assert result.pairs_scored == covered
        assert result.spearman.value == pytest.approx(expected, abs=0.002)


@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_senses_and_paths_equal_those_of_nltks_own_reader(wordnet):
    from nltk.corpus import wordnet as reader

    pairs = relatum.read_benchmark(real("benchmarks/Mtruk.csv")).pairs[:120]
    pairs += [("mice", "geese"), ("New York", "cities"), ("axes", "wolves"), ("women", "Einstein")]
    senses = {w: set(reader.synsets(w.replace(" ", "_"), "n")) for pair in pairs for w in pair}
    assert {w: len(wordnet.lexicon.senses(w)) for w in senses} == {
        w: len(found) for w, found in senses.items()
    }
    expected = [
        max((x.path_similarity(y) for x in senses[a] for y in senses[b]), default=math.nan)
        for a, b in pairs
    ]
    assert make_measure("path", wordnet).score(pairs) == pytest.approx(expected, nan_ok=True)


def test_the_cached_wordnet_equals_the_compiled_one(wordnet):
    cached = relatum.load_wordnet()
    assert len(cached) == 82115
    assert (cached.ancestors != wordnet.ancestors).nnz == 0
    assert cached.lexicon.senses("mice") == wordnet.lexicon.senses("mice") != []


def test_without_wordnet_the_error_says_how_to_get_it(no_wordnet):
    assert not wordnet_installed()
    with pytest.raises(RelatumError, match="relatum fetch wordnet"):
        relatum.load_wordnet()


def test_fetching_asks_nltk_for_both_packages_and_explains_a_failure(monkeypatch, tmp_path):
    asked = []

    def download(self, package, download_dir, **options):
        asked.append((package, download_dir))
        if len(asked) > 2:
            raise ValueError("no route")

    monkeypatch.setattr("nltk.downloader.Downloader.download", download)
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert fetch_wordnet() == tmp_path
    assert asked == [("wordnet", str(tmp_path)), ("wordnet_ic", str(tmp_path))]
    with pytest.raises(RelatumError, match=r"no route.*copy wordnet\.zip"):
        fetch_wordnet()
