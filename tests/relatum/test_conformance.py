"""What every kind of measure must do."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations_with_replacement

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import relatum
from relatum import OutsideMeasure, make_measure
from relatum.measures.registry import MEASURE_KINDS
from tests.data import embedding_model, file_of

KNOWN = ["rock", "pop", "jazz", "guitar", "piano", "love", "Blues", "metal"]
WORDS = [*KNOWN, "hip-hop", "myocardial ischemia", "qqq zzz", ""]
PAIRS = [(a, b) for a in WORDS for b in WORDS]
# Nothing in their definitions puts a word closest to itself.
NO_SELF_RULE = {"scores", "leacock-chodorow across", "resnik across", "li across"}
CASES = [(name, name, {}) for name in MEASURE_KINDS]
CASES += [(f"lin {ic}", "lin", {"ic": ic}) for ic in ("seco", "zhou", "sanchez")]
CASES += [(f"jaccard {over}", "jaccard", {"context": over}) for over in ("resource", "user")]
CASES += [
    (f"{name} across", name, {"matching": "structure" if name in ("sanchez", "lin") else "labels"})
    for name, kind in MEASURE_KINDS.items()
    if kind.takes("matching")
]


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
        return OutsideMeasure("model", embedding_model())
    usual = {"folksonomy": "lastfm", "taxonomy": "wordnet", "corpus": "brown", "vectors": "glove"}
    return fixture(usual[needs])


@pytest.mark.parametrize(("label", "name", "options"), CASES, ids=[case[0] for case in CASES])
def test_conformance(label, name, options, request):
    source = source_for(label, MEASURE_KINDS[name].needs, request.getfixturevalue)
    measure = make_measure(name, source, **options)
    # A network's sums depend in their last digits on the batch, and each call loads it again.
    tolerance, step = (1e-5, 100) if name == "model" else (0, 12 if name == "plugin" else 1)
    batches = [PAIRS[::-1], *(PAIRS[at : at + step] for at in range(0, len(PAIRS), step))]
    with ThreadPoolExecutor(4) as threads:  # First, so that they race to fill any cache.
        backwards, *parts = threads.map(measure.score, batches)
    scores = measure.score(PAIRS)
    assert_allclose(backwards[::-1], scores, rtol=0, atol=tolerance)
    assert_allclose(np.concatenate(parts), scores, rtol=0, atol=tolerance)

    table = scores.reshape(len(WORDS), -1)
    assert scores.dtype == np.float64
    assert_array_equal(table, table.T)
    assert not np.isinf(table).any()
    assert np.isfinite(np.diag(table)).sum() >= 5
    assert np.isnan(table[-1]).all()
    assert np.isnan(table[-2]).all() or isinstance(source, OutsideMeasure)
    assert label in NO_SELF_RULE or not (table > np.diag(table) + 1e-12).any()
    assert measure.score([]).shape == (0,)
