"""Differential privacy, by exact probabilities of the whole file."""

import math
from collections import Counter
from itertools import combinations_with_replacement, product

import pytest

import relatum
from relatum import Microdata, Protected, Semantics, anonymise_table
from relatum.privacy import private
from tests.messages import raising

PETS = Semantics(relatum.build_taxonomy([("cat", "pet"), ("dog", "pet")]))
CASES = {
    "hierarchy": ([Protected("a", PETS)], [("cat",), ("dog",), ("",), ("Zed",)], 5),
    "two columns": (
        [Protected("a", values=["x"]), Protected("b", values=["y", "z"])],
        list(product(["x", ""], ["y", "z"])),
        4,
    ),
    "numbers": ([Protected("a", bounds=(0, 5))], [("-9",), ("2",), ("99",), ("n/a",)], 4),
}


def distribution(monkeypatch, protect, rows, epsilon):
    """Run the real code for every outcome of its draws. Shuffling adds nothing to this."""
    data, found, asked = Microdata([one.name for one in protect], rows), Counter(), []

    def run(choices):
        asked.clear()
        monkeypatch.setattr(
            private, "draw", lambda w: asked.append(w / w.sum()) or choices[len(asked) - 1]
        )
        return anonymise_table(data, protect, k=2, method="private", epsilon=epsilon)

    run([0] * 9)
    for choices in product(*(range(len(chances)) for chances in asked)):
        release = run(choices)
        told = repr((sorted(release.rows), release.as_json()))
        found[told] += math.prod(chances[at] for chances, at in zip(asked, choices, strict=True))
    assert found.total() == pytest.approx(1)
    return found


@pytest.mark.parametrize("case", CASES)
def test_neighbouring_tables_differ_by_at_most_e_to_the_epsilon(monkeypatch, case):
    (protect, records, size), epsilon, worst = CASES[case], 2.0, 0
    tables = {
        table: distribution(monkeypatch, protect, table[::-1], epsilon)
        for table in combinations_with_replacement(records, size)
    }
    for (first, ours), (second, theirs) in product(tables.items(), repeat=2):
        if (Counter(first) - Counter(second)).total() == 1:
            assert ours.keys() == theirs.keys()
            worst = max(worst, *(math.log(ours[file] / theirs[file]) for file in ours))
    assert epsilon / 4 < worst <= epsilon


def test_it_tells_nothing_else_and_never_repeats_itself():
    data = Microdata(["a", "b"], [["Zed", "1"], ["cat", "2"]] * 20)
    first, second = (
        anonymise_table(data, [Protected("a", PETS)], k=2, method="private", epsilon=1)
        for _ in "12"
    )
    assert (first.header, first.unknown, first.information_loss, first.linkage_risk) == (
        ["a"],
        {},
        None,
        None,
    )
    assert {value for (value,) in first.rows} <= {"cat", "dog", "pet", ""}
    assert first.rows != second.rows


@pytest.mark.parametrize(
    ("protect", "options", "cause"),
    [
        (Protected("a"), {}, "no_public_domain"),
        (Protected("b", kind="number"), {}, "no_public_domain"),
        (Protected("a", PETS), {"keep": ["b"]}, "kept_column"),
        (Protected("a", PETS), {"epsilon": math.nan}, "bad_epsilon"),
        (Protected("a", PETS), {"epsilon": None}, "epsilon_and_method"),
    ],
)
def test_refusals(protect, options, cause):
    data = Microdata(["a", "b"], [["cat", "1"]] * 2)
    with raising(cause):
        anonymise_table(data, [protect], k=2, method="private", **{"epsilon": 1, **options})
