"""Small taxonomies, with the arithmetic written out."""

from math import exp, log, log2, nan, sqrt, tanh

import numpy as np
import pytest

from relatum import build_taxonomy, make_measure, read_corpus, read_counts
from relatum.measures.taxonomy.bridge import Bridge
from tests.data import file_of
from tests.messages import raising


def taxonomy(text):
    return build_taxonomy(link.split("<") for link in text.split())


#             thing
#      animal       food
#    dog      fish      gruel       The fish is under both.
#             cod
TOY = taxonomy("animal<thing food<thing dog<animal fish<animal fish<food gruel<food cod<fish")
# With descendants, each of them once: thing 100, animal 50, food 40, dog 20, fish 10, cod 6.
COUNTS = read_counts(file_of("thing,20\nanimal,20\nfood,30\ndog,20\nfish,4\ncod,6\nunknown,9"))
SECO = 1 - log(4) / log(7)  # Of the animal: four of seven concepts. A leaf has 1.


def score(kind, source, a, b, **options):
    return make_measure(kind, source, **options).score([(a, b)])[0]


@pytest.mark.parametrize(
    ("kind", "options", "expected"),
    [
        # They meet at the animal, one edge below the root, by three edges.
        ("path", {}, 1 / 4),
        ("wu-palmer", {}, 2 * 2 / (2 * 2 + 3)),
        ("leacock-chodorow", {}, -log(4 / (2 * 3))),
        ("li", {}, exp(-0.2 * 3) * tanh(0.6 * 1)),
        # They share animal and thing. The dog has itself; the cod has itself, fish and food.
        ("sanchez", {}, 1 - log2(1 + 4 / 6)),
        ("tversky", {}, 2 / (2 + 0.5 * 3 + 0.5 * 1)),
        ("tversky", {"alpha": 0.8}, 2 / (2 + 0.8 * 3 + 0.2 * 1)),
        ("resnik", {"ic": COUNTS}, log(100 / 50)),
        ("resnik", {"ic": COUNTS, "add_one": True}, log(107 / 54)),
        ("lin", {"ic": COUNTS}, 2 * log(2) / (log(5) + log(100 / 6))),
        ("jiang-conrath", {"ic": COUNTS}, 1 / (1 + log(5) + log(100 / 6) - 2 * log(2))),
        ("resnik", {"ic": "seco"}, SECO),
        ("lin", {"ic": "seco"}, 2 * SECO / (1 + 1)),
        ("resnik", {"ic": "zhou"}, (SECO + log(2) / log(4)) / 2),
        # Two of the three leaves are under the animal, which has two subsumers.
        ("resnik", {"ic": "sanchez"}, -log((2 / 2 + 1) / (3 + 1))),
        ("jiang-conrath", {}, 1 / (1 + log(4) + log(4) - 2 * log(2))),
    ],
)
def test_dog_and_cod(kind, options, expected):
    assert score(kind, TOY, "dog", "Cod", **options) == pytest.approx(expected)


def test_a_path_takes_either_parent_but_never_goes_down_and_up_again():
    pairs = [("fish", "dog"), ("fish", "gruel"), ("dog", "gruel"), ("dog", "cat")]
    expected = [1 / 3, 1 / 3, 1 / 5, nan]
    assert make_measure("path", TOY).score(pairs) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("kind", ["lin", "jiang-conrath"])
def test_a_concept_that_was_never_counted_is_like_itself_alone(kind):
    assert score(kind, TOY, "gruel", "fish", ic=COUNTS) == 0
    assert score(kind, TOY, "gruel", "gruel", ic=COUNTS) == 1


def test_a_corpus_and_a_folksonomy_give_counts(lastfm):
    corpus = read_corpus(file_of("A dog, a cod and gruel.\nGruel, gruel, gruel!"))
    assert score("resnik", TOY, "dog", "cod", ic=corpus) == pytest.approx(log(6 / 2))
    styles = taxonomy("rock<loud metal<loud loud<qqq jazz<qqq")
    uses = {tag: lastfm.uses[lastfm.find(tag)] for tag in ("rock", "metal", "loud", "jazz")}
    expected = -log(1 - uses["jazz"] / sum(uses.values()))
    assert score("resnik", styles, "rock", "metal", ic=lastfm) == pytest.approx(expected)


def test_counts_that_do_not_fit_are_refused():
    with raising("counts_are_wordnets"):
        make_measure("lin", TOY, ic="brown")
    with raising("no_counted_words"):
        score("lin", TOY, "dog", "cod", ic=read_counts(file_of("cat,1\nmat,2")))


def test_cycles_and_separate_roots_do_no_harm():
    looped = taxonomy("a<b b<c c<a rock<island")
    assert score("path", looped, "a", "c") == 1 / 2
    assert 0 < score("path", looped, "a", "rock") <= 1 / 4


ZOO = taxonomy("animal<entity mammal<animal dog<mammal cat<mammal stone<entity sand<entity")


def test_words_in_one_taxonomy_or_in_both():
    both = [TOY, ZOO]
    assert score("sanchez", both, "cod", "gruel") == score("sanchez", TOY, "cod", "gruel")
    # Eq. 5: one of three ancestors is unshared in the toy, and two of four in the zoo.
    assert score("sanchez", both, "dog", "animal") == pytest.approx(1 - log2(1 + 1 / 3))
    # Eq. 8: the animal has two of the toy's three leaves, and two of the zoo's four.
    assert score("resnik", both, "dog", "animal") == pytest.approx(log(5 / 2))
    expected = 2 * log(5 / 2) / (log(5) + log(5 / 2))
    assert score("lin", both, "dog", "animal") == pytest.approx(expected)


@pytest.mark.parametrize("both", [[TOY, ZOO], [ZOO, TOY]])
def test_one_word_in_each(both):
    assert score("path", both, "fish", "cat") == 1 / 4
    # Eq. 6 and 7: animal, thing and entity are shared; fish, food, cat and mammal are not.
    assert score("sanchez", both, "fish", "cat") == pytest.approx(1 - log2(1 + 4 / 7))
    # Eq. 9 and 10: the animal, at the higher of its two values.
    assert score("resnik", both, "fish", "cat") == pytest.approx(log(5 / 2))
    assert score("resnik", both, "gruel", "stone") == score("sanchez", both, "gruel", "stone") == 0


def test_counts_need_not_touch_every_taxonomy():
    both = [taxonomy("sand<stone pebble<stone"), TOY]
    assert score("resnik", both, "dog", "cod", ic=COUNTS) == pytest.approx(log(2))
    assert np.isnan(score("lin", both, "sand", "pebble", ic=COUNTS))


def test_ancestors_with_other_labels_match_by_their_descendants():
    ours = taxonomy("tumour<top glioma<tumour sarcoma<tumour wart<tumour cough<top")
    theirs = taxonomy("neoplasm<all glioma<neoplasm sarcoma<neoplasm myoma<neoplasm polyp<neoplasm")
    bridge = Bridge(ours, theirs, "structure")
    at = np.array(ours.senses("tumour")), np.array(theirs.senses("neoplasm"))
    overlap = 2 / sqrt(4 * 5)  # Eq. 11: two shared, of four and five with the concepts themselves.
    assert bridge.overlap[at][0] == pytest.approx(overlap)
    # Both concepts, both parents, and seven children of which four have a twin.
    expected = (2 * overlap + 2 * 2 / sqrt(6 * 6) + 4) / (2 + 2 + 7)
    assert bridge.structural_similarity(*at)[0] == pytest.approx(expected)
    assert score("path", [ours, theirs], "wart", "polyp") == 1 / 7
    assert score("path", [ours, theirs], "wart", "polyp", matching="structure") == 1 / 3


@pytest.mark.parametrize("seed", range(10))
def test_random_taxonomies_against_plain_sets(seed):
    rng = np.random.default_rng(seed)
    parents = {c: set(rng.integers(c, size=rng.integers(1, 4)).tolist()) for c in range(1, 25)}
    steps = [{0: 0}]
    for concept, direct in parents.items():
        above = {a for parent in direct for a in steps[parent]}
        fewest = {a: 1 + min(steps[p].get(a, 99) for p in direct) for a in above}
        steps.append(fewest | {concept: 0})
    built = build_taxonomy((f"c{c}", f"c{p}") for c, direct in parents.items() for p in direct)
    pairs = [(f"c{a}", f"c{b}") for a in range(25) for b in range(25)]
    ups = [(a, b) for a in steps for b in steps]
    seco = [1 - log(sum(c in up for up in steps)) / log(25) for c in range(25)]
    expected = {
        "path": [1 / (1 + min(a[c] + b[c] for c in a.keys() & b)) for a, b in ups],
        "sanchez": [1 - log2(1 + len(a.keys() ^ b) / len(a | b)) for a, b in ups],
        "resnik": [max(seco[c] for c in a.keys() & b) for a, b in ups],
    }
    for kind, values in expected.items():
        options = {"ic": "seco"} if kind == "resnik" else {}
        assert make_measure(kind, built, **options).score(pairs) == pytest.approx(values)
