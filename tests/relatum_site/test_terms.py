"""The commands `terms` and `pairs`."""

from collections import Counter

from relatum.files.pairs import read_pairs
from tests.data import real

CORPUS = "The anode was hot, so we cooled the cathode.\nA flask of brine held the anode.\n" * 4


def test_a_corpuss_terms_become_pairs_with_their_contexts(run, write):
    corpus = write("corpus.txt", CORPUS)
    found = run("terms", corpus, "--count", 4, "--contexts", "--out", "terms.csv")["terms"]
    assert (len(found), found[0]["term"], found[0]["count"]) == (4, "anode", 8)
    assert [one["score"] for one in found] == sorted((one["score"] for one in found), reverse=True)
    run("pairs", "terms.csv", "--count", 3, "--corpus", corpus, "--out", "pairs.csv")
    pairs = read_pairs("pairs.csv").pairs
    assert len(pairs) == 3 and all(word.around[1] == word[:] for pair in pairs for word in pair)


def test_a_branch_becomes_pairs_over_all_five_bands(run, write):
    taxonomy = real("taxonomies/DO_cancer_slim.obo")
    run("terms", taxonomy, "--branch", "cancer", "--count", 80, "--out", "terms.xlsx")
    options = ("--count", 100, "--max-uses", 4, "--measure", "path", "--taxonomy", taxonomy)
    drawn = run("pairs", "terms.xlsx", *options, "--out", "pairs.tsv")["pairs"]
    pairs = read_pairs("pairs.tsv").pairs
    assert len({pair.key for pair in pairs}) == 100 and len({one["band"] for one in drawn}) == 5
    uses = Counter(word.concept for pair in pairs for word in pair)
    assert max(uses.values()) <= 4 and all(id.startswith("DOID:") for id in uses)
    assert run("pairs", "terms.xlsx", *options, "--out", "again.tsv")["pairs"] == drawn


def test_an_ontology_is_not_taken_for_a_corpus(run, write):
    obo = '[Term]\nid: X:1\nname: pet\n\n[Term]\nid: X:2\nname: cat\ndef: "a pet" []\nis_a: X:1\n'
    found = run("terms", write("pets.obo", obo))["terms"]
    assert found[0] == {"term": "cat", "concept": "X:2", "definition": "a pet"} and len(found) == 2
