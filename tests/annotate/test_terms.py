"""Vocabularies without a folksonomy, and terms' meanings from there to the bundle."""

import hashlib
import io
import json
import zipfile
from itertools import combinations

import numpy as np
import pytest

import relatum
from annotate.actions import campaigns, pair_sets, vocabularies
from annotate.actions.simulation import simulate_raters
from annotate.models import PairSet, Vocabulary
from annotate.queries import further
from annotate.queries.plan import campaign_plan
from evaluation.actions.importing import import_benchmark_file
from relatum import Term, WordPair
from relatum.terms import as_stored, term_key
from tests.data import file_of
from tests.everything import Page
from tests.messages import holds, raising, says
from tests.study import (
    Person,
    add_source,
    draft_campaign,
    import_table,
    open_campaign,
    refusal,
    sweep,
    work,
)

RIVER = Term("bank", context="They <i> fished from the bank.")
FIRM = Term("bank", definition="a firm that lends money", concept="X:9")
PAIRS = [(RIVER, FIRM), (RIVER, "water"), (FIRM, "water"), ("cat", "dog")]
CONCEPTS = {
    "1": ("thing", ""),
    "2": ("animal", "1"),
    "3": ("tool", "1"),
    "4": ("bat", "2"),
    "5": ("bat", "3"),
    "6": ("cat", "2"),
    "7": ("saw", "3"),
    "8": ("kitten", "6"),
}
OBO = "format-version: 1.2\n" + "".join(
    f'\n[Term]\nid: X:{id}\nname: {name}\ndef: "{name} number {id}" []\n'
    + f"is_a: X:{parent}\n" * bool(parent)
    for id, (name, parent) in CONCEPTS.items()
)
CORPUS = "The anode was hot, so we cooled the cathode.\nA flask of brine held the anode.\n" * 4


def concept(id):
    name = CONCEPTS[id][0]
    return Term(name, f"{name} number {id}", concept=f"X:{id}")


def pick(team, source=""):
    address = f"/projects/{team.project.id}/vocabularies/"
    assert team.client("editor").post(address, {"source": source}).status_code == 302
    return Vocabulary.objects.first()


def post(team, vocabulary, **form):
    return team.client("editor").post(vocabulary.get_absolute_url(), form, follow=True).text


def bundle_files(client, benchmark):
    content = client.get(f"/benchmarks/{benchmark.id}/bundle.zip").content
    with zipfile.ZipFile(io.BytesIO(content)) as bundle:
        return {name.partition("/")[2]: bundle.read(name) for name in bundle.namelist()}


@pytest.fixture
def of_taxonomy(team):
    return pick(team, add_source(team, "taxonomy", OBO, "things.obo").id)


def test_a_branch_gives_pairs_with_definitions(team, of_taxonomy):
    assert says(post(team, of_taxonomy, branch="unicorn"), "unknown_concept", "unicorn")
    post(team, of_taxonomy, branch="Animal")
    assert says(post(team, of_taxonomy, do="suggest", size=9), "too_few_tags", 4)
    assert of_taxonomy.texts == sorted(map(concept, "2468"))
    made = team.api("editor").post("pair-sets/generate/", vocabulary=of_taxonomy.id, count=4)
    work()
    pairs = [pair.words for pair in PairSet.objects.get(pk=made["id"]).pairs.all()]
    assert len(pairs) == 4 and {word for pair in pairs for word in pair} <= set(of_taxonomy.texts)


def test_a_typed_word_gets_its_definition_if_it_has_only_one_sense(team, of_taxonomy):
    post(team, of_taxonomy, do="paste", words="saw, bat, unicorn")
    assert of_taxonomy.texts == ["bat", concept("7"), "unicorn"]
    post(team, of_taxonomy, branch="X:3")
    post(team, of_taxonomy, do="paste", words="bat")
    assert of_taxonomy.texts == [concept("5"), concept("7"), "unicorn"]
    made = PairSet.objects.create(project=team.project, vocabulary=of_taxonomy)
    pair_sets.add_pairs(pair_set=made, pairs=[WordPair("Saw", "axe")])
    assert made.pairs.get().words == (concept("7"), "axe")


def test_each_sense_is_ticked_and_dropped_alone_and_clearing_is_undone(team, of_taxonomy):
    client, address = team.client("editor"), of_taxonomy.get_absolute_url()
    boxes = [a for _, a in Page(client.get(address + "?q=bat").text).elements if "hx-vals" in a]
    for box in boxes:
        form = json.loads(box["hx-vals"]) | {"chosen": "on"}
        client.post(box["hx-post"], form, headers={"HX-Request": "true"})
    assert of_taxonomy.texts == [concept("4"), concept("5")]
    post(team, of_taxonomy, drop=term_key(concept("4")))
    cleared = Page(post(team, of_taxonomy, do="clear")).elements
    assert of_taxonomy.texts == []
    (kept,) = [a["value"] for _, a in cleared if a.get("name") == "unticked"]
    post(team, of_taxonomy, do="undo", unticked=kept)
    assert of_taxonomy.texts == [concept("5")]


def test_a_corpus_offers_its_terms_and_their_examples_as_contexts(team):
    api, source = team.api("editor"), add_source(team, "corpus", CORPUS)
    address = f"vocabularies/{api.post('vocabularies/', source=source.id)['id']}/"
    assert api.post(address + "suggest/", size=2, top=2)["words"][0] == "anode"
    row = team.api("viewer").get(address + "terms/?q=ANO")["results"][0]
    assert (row["term"], row["occurrences"], row["chosen"]) == ({"word": "anode"}, 8, True)
    shown = api.post(address + "examples/")["terms"][0]
    assert shown["context"] == row["example"].replace("anode", "[[anode]]")
    assert api.post(address + "examples/", shown=False)["terms"][0] == {"word": "anode"}
    assert refusal(api.request("get", address + "tags/")) == (409, "not_a_folksonomy")
    assert refusal(api.request("post", address + "branch/", branch="")) == (409, "not_a_taxonomy")


def test_vectors_offer_their_words_in_order(team):
    source = add_source(team, "vectors", "zebra 1 0\n, 1 1\nsea_lion 0 1\nant 1 2\n")
    post(team, vocabulary := pick(team, source.id), do="suggest", size=2)
    assert vocabulary.texts == ["sea lion", "zebra"]


def test_a_list_of_ones_own_takes_any_word_and_then_its_meanings(team):
    vocabulary = pick(team)
    assert says(post(team, vocabulary, do="paste", words="Bank, bank, Jazz"), "words_added", 2, 1)
    glossary = "term,definition,concept\nbank,a firm that lends money,X:9\njazz,,\n"
    import_table(team.client("editor"), f"/vocabularies/{vocabulary.id}/upload/", glossary)
    api, address = team.api("editor"), f"vocabularies/{vocabulary.id}/"
    api.post(address + "add/", words=[as_stored(RIVER), "bank"])
    assert vocabulary.texts == ["Jazz", RIVER, FIRM]
    assert "<i> fished" not in team.client("viewer").get(vocabulary.get_absolute_url()).text
    assert api.post(address + "remove/", words=["BANK"])["words"] == ["Jazz"]
    with raising("bad_word"):
        vocabularies.add_words(vocabulary=vocabulary, words=["x" * 1001])
    assert refusal(api.request("post", address + "suggest/")) == (409, "no_source")


def test_a_tag_takes_a_definition_that_is_pasted_from_a_spreadsheet(team, source):
    vocabulary = pick(team, source.id)
    post(team, vocabulary, do="paste", words="cat\tdog")
    post(team, vocabulary, do="paste", words="term\tdefinition\nCat\ta small pet\nelk\ta deer")
    assert vocabulary.texts == [Term("cat", "a small pet"), "dog"]


def test_only_the_projects_own_sources_of_words_give_a_vocabulary(team, source):
    api, client = team.api("editor"), team.client("editor")
    other = api.post("projects/", name="Other")["id"]
    assert client.post(f"/projects/{other}/vocabularies/", {"source": source.id}).status_code == 404
    scores = add_source(team, "scores", "a,b,1\nc,d,2\ne,f,3\n")
    assert refusal(api.request("post", "vocabularies/", source=scores.id)) == (409, "no_words")
    assert api.request("post", "vocabularies/").status_code == 400
    assert api.post("vocabularies/", project=other)["source"] is None


def test_meanings_reach_raters_the_benchmark_its_files_and_the_runs(team, source):
    campaign = open_campaign(team.project, PAIRS, ratings_per_pair=2)
    for name in ("ann", "bob"):
        (person := Person(campaign, name)).complete(lambda pair: len(pair[1]))
    seen = [item[key] for item in person.items for key in item if key.startswith("meaning")]
    assert sorted(map(str, seen)) == sorted(
        map(str, [{"context": RIVER.context}, {"definition": FIRM.definition}] * 2)
    )
    sweep()
    work()
    benchmark, client = campaign.benchmarks.get(), team.client("viewer")
    files = bundle_files(client, benchmark)
    assert list(relatum.read_benchmark(file_of(files["scores.csv"])).pairs) == PAIRS
    rated = relatum.read_ratings(file_of(files["ratings.csv"])).pairs
    assert {pair.key for pair in rated} == {WordPair(*pair).key for pair in PAIRS}
    assert b"word1_context" in files["croissant.json"] and b"word2_definition" in files["README.md"]
    api = team.api("viewer")
    for rows in (
        api.get(f"benchmarks/{benchmark.id}/pairs/"),
        api.get(f"campaigns/{campaign.id}/agreement/")["pairs"],
    ):
        assert sorted(len({"meaning1", "meaning2"} & set(row)) for row in rows) == [0, 1, 1, 2]
    run = benchmark.runs.first()
    assert says(client.get(run.get_absolute_url()).text, "meanings", 2)


def test_a_hash_without_meanings_is_as_before_and_a_sense_changes_it(project):
    def imported(content):
        return import_benchmark_file(project=project, file=file_of(content)).content_hash

    documented = json.dumps([1, False, [["a", "b", 1.0], ["c", "d", 2.0]]])
    assert imported("a,b,1\nd,c,2\n") == hashlib.sha256(documented.encode()).hexdigest()
    senses = (f"word1,word2,score,word1_definition\na,b,1,{one}\nd,c,2,\n" for one in "xy")
    assert len(set(map(imported, senses))) == 2


def test_one_sense_of_a_pair_is_retired_alone(team):
    campaign = open_campaign(team.project, PAIRS)
    with raising("several_senses"):
        campaigns.set_retired(campaign=campaign, pair=WordPair("bank", "water"), retired=True)
    meaning = {"context": RIVER.context}
    address, words = f"campaigns/{campaign.id}/retire/", {"word1": "water", "word2": "bank"}
    assert team.api("editor").request("post", address, **words, meaning2=meaning).status_code == 204
    assert [pair.words for pair in campaign.pairs.filter(retired=True)] == [(RIVER, "water")]
    form = {"step": "restore", **words, "meaning1": "{}", "meaning2": json.dumps(meaning)}
    team.client("editor").post(f"/campaigns/{campaign.id}/state/", form)
    assert not campaign.pairs.filter(retired=True)


def test_the_plan_allows_time_to_read_definitions(project):
    short, long = (
        campaign_plan(draft_campaign(project, [(Term("a", text), "b")])).minutes
        for text in ("", "x" * 718)
    )
    assert long - short == pytest.approx(0.5)


def test_the_page_fills_only_a_simulated_campaign_a_few_raters_at_a_time(team):
    def ask(campaign):
        address = f"/campaigns/{campaign.id}/simulate/"
        return team.client("editor").post(address, headers={"HX-Request": "true"})

    campaign = open_campaign(team.project, simulated=True, ratings_per_pair=4)
    assert says(ask(campaign).text, "simulating", 12, 16)
    assert "HX-Redirect" in ask(campaign)
    ask(real := open_campaign(team.project))
    assert not real.raters.exists()


def test_a_corpus_without_terms_says_why(team):
    vocabulary = pick(team, add_source(team, "corpus", "字" * 2000 + "\n" + "字" * 2000).id)
    assert says(post(team, vocabulary, do="suggest", size=5), "no_terms") and not vocabulary.texts


def test_long_names_with_a_meaning_are_not_sentences(project):
    names = [f"acute leukemia of the type {letter}" for letter in "ab"]
    assert draft_campaign(project, [names]).items == "sentences"
    assert draft_campaign(project, [[Term(name, "a cancer") for name in names]]).items == "words"


def test_further_pairs_avoid_an_example_in_every_sense(project):
    example = {"word1": "Bank", "word2": "cat", "rating": 0}
    campaign = draft_campaign(project, PAIRS, examples=[example])
    assert further.room_for_pairs(campaign) == 10 - len(PAIRS) - 2


@pytest.mark.parametrize("kind", ["comparison", "best-worst"])
def test_senses_survive_choices_an_extension_and_the_bundle(team, source, kind):
    terms = [RIVER, FIRM, Term("cat", "a pet"), "dog", "car", "bus", "road"]
    pairs = list(combinations(terms, 2))[:16]
    campaign = open_campaign(team.project, pairs, kind=kind, ratings_per_pair=4, simulated=True)
    simulate_raters(campaign=campaign, rng=np.random.default_rng(0))
    sweep()
    work()
    benchmark, client = campaign.benchmarks.get(), team.client("editor")
    files = bundle_files(client, benchmark)
    assert holds(files["methods.txt"].decode(), "7 terms", "definition for 2", "context for 1")
    assert b"out of context" not in files["README.md"]
    shown = client.get(f"/raters/{campaign.raters.first().id}/").text
    assert FIRM.definition in shown and "<mark>bank</mark>" in shown
    exported = client.get(f"/campaigns/{campaign.id}/answers.csv").content
    import_table(client, f"/projects/{team.project.id}/campaigns/import/", exported)
    again = team.project.campaigns.get(imported=True).benchmarks.get()
    ours, theirs = ({p.words.key: p.mean for p in one.pairs.all()} for one in (benchmark, again))
    assert ours == theirs and set(ours) == {WordPair(*pair).key for pair in pairs}
    client.post(f"/benchmarks/{benchmark.id}/extend/", {"pairs": 3})
    work()
    extended = {pair.words.key for pair in campaign.pairs.all()}
    assert len(extended) == 19 and {word for pair in extended for word in pair} == set(terms)


def test_a_list_sets_sentences_apart_but_not_words(team):
    sentence = "The quick brown fox jumps over the lazy dog."
    campaign = draft_campaign(team.project, [(sentence, "It rained."), ("cat", "dog")])
    page = Page(team.client("viewer").get(campaign.pair_set.get_absolute_url()).text)
    apart = [found["title"] for _, found in page.elements if found.get("class") == "passage"]
    assert apart == [sentence, "It rained."]


def test_only_a_word_with_several_senses_has_its_meaning_on_its_chip(team, of_taxonomy):
    vocabularies.add_words(vocabulary=of_taxonomy, words=list(map(concept, "456")))
    page = Page(team.client("editor").get(of_taxonomy.get_absolute_url()).text)
    labels = [found["aria-label"] for _, found in page.elements if found.get("name") == "drop"]
    named = ["bat (bat number 4)", "bat (bat number 5)", "cat"]
    assert [label.partition(" ")[2] for label in labels] == named
