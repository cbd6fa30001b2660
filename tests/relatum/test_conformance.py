"""What every kind of measure must do."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations_with_replacement

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import relatum
from relatum import OutsideMeasure, make_measure
from relatum.measures.matrix import matrix_of
from relatum.measures.registry import MEASURE_KINDS, OWN
from relatum.measures.served.embeddings import ServerCosine
from relatum.measures.served.judge import Judge
from relatum.measures.served.metered import MeteredMeasure
from relatum.sources.models.replies import FileReplies
from relatum.sources.models.server import ServerModel
from tests.data import file_of
from tests.models import tiny_model

KNOWN = ["rock", "pop", "jazz", "guitar", "piano", "love", "Blues", "metal"]
WORDS = [*KNOWN, "hip-hop", "myocardial ischemia", "qqq zzz", ""]
PAIRS = [(a, b) for a in WORDS for b in WORDS]
# Nothing in their definitions puts a word closest to itself.
NO_SELF_RULE = {"scores", "judge", "blend", "leacock-chodorow across", "resnik across", "li across"}
CASES = [(name, name, {}) for name in MEASURE_KINDS]
CASES += [(f"lin {ic}", "lin", {"ic": ic}) for ic in ("seco", "zhou", "sanchez")]
CASES += [(f"jaccard {over}", "jaccard", {"context": over}) for over in ("resource", "user")]
CASES += [
    (f"{name} across", name, {"matching": "structure" if name in ("sanchez", "lin") else "labels"})
    for name, kind in MEASURE_KINDS.items()
    if kind.takes("matching")
]


@pytest.fixture(scope="module")
def made_up():
    """Small random sources that hold the known words, under the names of the real ones."""
    rng = random.Random(0)
    words = [word.lower() for word in KNOWN] + [f"other{letter}" for letter in "abcdefghijkl"]

    def taxonomy(leaves):
        terms = [("music", None), *((group, "music") for group in ("style", "thing", "feeling"))]
        terms += [(word, rng.choice(terms[1:4])[0]) for word in leaves]
        entries = (
            f'[Term]\nid: {name}\nname: {name}\ndef: "{" ".join(rng.sample(words, 5))}" []\n'
            + (f"is_a: {parent}\n" if parent else "")
            for name, parent in terms
        )
        return relatum.read_taxonomy(file_of("format-version: 1.2\n\n" + "\n".join(entries)))

    posts = [(f"u{n % 9}", f"r{n % 31}", rng.sample(words, 4)) for n in range(120)]
    rows = "".join(f"{user},{tag},{resource}\n" for user, resource, tags in posts for tag in tags)
    vectors = (" ".join([word, *(f"{rng.gauss(0, 1):.3f}" for _ in range(4))]) for word in words)
    return {
        "lastfm": relatum.read_folksonomy(file_of("user,tag,resource\n" + rows)),
        "wordnet": taxonomy(words),
        "mesh": taxonomy([*words[8:], "myocardial ischemia"]),
        "brown": relatum.read_corpus(file_of("\n".join(" ".join(tags) for *_, tags in posts))),
        "glove": relatum.read_vectors(file_of("\n".join(vectors))),
    }


def source_for(label, needs, fixture):
    if label.endswith("across"):
        return [fixture("wordnet"), fixture("mesh")]
    if needs == "scores":
        pairs = combinations_with_replacement(KNOWN, 2)
        return relatum.read_scores(file_of("".join(f"{a},{b},{len(a + b)}\n" for a, b in pairs)))
    if needs == "plugin":
        fixture("plugins")
        return OutsideMeasure("plugin", "letters")
    if needs == "model":
        return OutsideMeasure("model", tiny_model(fixture("tmp_path")))
    if needs in ("server-model", "judge"):
        server = ServerModel(fixture("stand_in").address, "any")
        given = server, FileReplies(fixture("tmp_path") / "kept"), "Rate."
        return (Judge if needs == "judge" else ServerCosine)(*given, calls_allowed=100)
    if needs == "blend":
        sources = fixture("made_up")
        parts = {
            n: make_measure(n, sources[s]) for n, s in [("path", "wordnet"), ("npmi", "lastfm")]
        }
        pairs = [relatum.WordPair(*pair) for pair in combinations_with_replacement(KNOWN, 2)][:25]
        benchmark = relatum.Benchmark(pairs, np.array([len(a + b) for a, b in pairs], dtype=float))
        scores = {name: part.score(pairs) for name, part in parts.items()}
        return relatum.fit_blend(scores, benchmark).measure(parts)
    usual = {"folksonomy": "lastfm", "taxonomy": "wordnet", "corpus": "brown", "vectors": "glove"}
    return fixture(usual[needs])


def cases():
    """Every measure on made-up data and on real data, if it is computed from any."""
    for label, name, options in CASES:
        for data in ["real"] if name in OWN else ["made-up", "real"]:
            is_full = data == "real" and name not in OWN
            marks = [pytest.mark.full] * is_full
            yield pytest.param(label, name, options, data, marks=marks, id=f"{label}, {data}")


@pytest.mark.parametrize(("label", "name", "options", "data"), list(cases()))
def test_conformance(label, name, options, data, made_up, request):
    fixture = made_up.get if data == "made-up" else request.getfixturevalue
    source = source_for(label, MEASURE_KINDS[name].needs, fixture)
    measure = make_measure(name, source, **options)
    step = {"model": 100, "plugin": 12}.get(name, 1)  # Each of their calls starts a process.
    batches = [PAIRS[::-1], *(PAIRS[at : at + step] for at in range(0, len(PAIRS), step))]
    with ThreadPoolExecutor(4) as threads:  # First, so that they race to fill any cache.
        backwards, *parts = threads.map(measure.score, batches)
    scores = measure.score(PAIRS)
    assert_array_equal(backwards[::-1], scores)
    assert_array_equal(np.concatenate(parts), scores)

    table = scores.reshape(len(WORDS), -1)
    assert scores.dtype == np.float64
    assert_array_equal(table, table.T)
    assert not np.isinf(table).any()
    assert np.isfinite(np.diag(table)).sum() >= 5
    assert np.isnan(table[-1]).all()
    assert np.isnan(table[-2]).all() or isinstance(source, OutsideMeasure | MeteredMeasure)
    assert label in NO_SELF_RULE or not (table > np.diag(table) + 1e-12).any()
    assert measure.score([]).shape == (0,)
    if name != "judge":
        rows = np.arange(len(WORDS))[::-1]
        assert_allclose(matrix_of(measure, WORDS, rows)(rows), table[rows], rtol=0, atol=1e-12)
