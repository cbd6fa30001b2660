"""WordNet and MeSH against published values and NLTK."""

import math

import pytest

import relatum
from relatum import make_measure
from relatum.sources.taxonomy.wordnet import fetch_wordnet, wordnet_installed
from tests.data import real
from tests.messages import raising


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


@pytest.mark.parametrize(
    ("kind", "options", "pearson", "spearman"),
    [
        ("sanchez", {}, 0.849, 0.783),
        ("leacock-chodorow", {}, 0.839, 0.781),
        ("lin", {"ic": "seco"}, 0.870, 0.807),
        ("jiang-conrath", {"ic": "sanchez"}, None, 0.811),
    ],
)
def test_reference_values_on_rg65(wordnet, kind, options, pearson, spearman):
    benchmark = relatum.read_benchmark(real("benchmarks/EN-RG-65.txt"))
    result = relatum.evaluate(make_measure(kind, wordnet, **options), benchmark)
    assert result.spearman.value == pytest.approx(spearman, abs=0.005)
    assert pearson is None or result.pearson.value == pytest.approx(pearson, abs=0.005)


def test_sanchez_on_two_pairs(wordnet):
    scores = make_measure("sanchez", wordnet).score([("cushion", "pillow"), ("cord", "smile")])
    assert scores == pytest.approx([0.830075, 0.125531], abs=1e-6)


@pytest.mark.parametrize("kind", ["sanchez", "lin"])
@pytest.mark.parametrize(
    ("name", "column"), [("Hliaoutakis2005_mesh.csv", None), ("MiniMayoSRS_mesh.csv", "Physicians")]
)
def test_mesh_and_wordnet_together_cover_more_medical_pairs(wordnet, mesh, kind, name, column):
    benchmark = relatum.read_benchmark(real(f"benchmarks/{name}"), score_column=column)
    *alone, together = (
        relatum.evaluate(make_measure(kind, source), benchmark)
        for source in (mesh, wordnet, [mesh, wordnet])
    )
    assert together.pairs_scored > max(result.pairs_scored for result in alone)
    assert together.spearman.value > 0.4


@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_information_measures_equal_nltks(wordnet):
    from nltk.corpus import wordnet as reader
    from nltk.corpus import wordnet_ic

    brown = wordnet_ic.ic("ic-brown.dat")
    pairs = relatum.read_benchmark(real("benchmarks/EN-MC-30.txt")).pairs
    for kind, method in (("resnik", "res_similarity"), ("lin", "lin_similarity")):
        first = [[reader.synsets(word, "n")[0] for word in pair] for pair in pairs]
        expected = [getattr(a, method)(b, brown) for a, b in first]
        scores = make_measure(kind, wordnet, senses="first").score(pairs)
        assert scores == pytest.approx(expected, abs=1e-9)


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
    with raising("no_wordnet", "relatum fetch wordnet"):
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
    with raising("download_failed", "no route", "wordnet.zip"):
        fetch_wordnet()
