"""What a study on the site hands to a paper: its methods text, and a bundle that verifies."""

import csv
import io
import json
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from annotate.actions import campaigns, pair_sets, states, vocabularies
from annotate.actions.imports import import_ratings
from annotate.models import PairSet, Rating
from evaluation.actions import publishing
from evaluation.models import Bundle
from evaluation.queries.rankings import board
from relatum import Term
from relatum.publishing.verifying.verify import verify_bundle
from relatum.sources.folksonomy.sample import sample_folksonomy
from tests.bundles import unpacked
from tests.data import file_of
from tests.evaluation.test_verdicts import add_scores, fill
from tests.messages import holds, says
from tests.study import (
    RATED,
    Person,
    add_source,
    finished_campaign,
    import_sample,
    open_campaign,
    sweep,
    work,
)

TERMS = [Term("bank", "NA"), Term("bank", context="A bank."), "null", "007", "cat", "dog", "car"]


def bundle_of(team, benchmark, place):
    content = team.client("viewer").get(f"/benchmarks/{benchmark.id}/bundle.zip").content
    return unpacked(content, place)


def drawn(vocabulary, count):
    pair_set = pair_sets.start_generation(vocabulary=vocabulary, count=count, max_uses=4, seed=7)
    work()
    return PairSet.objects.get(pk=pair_set.pk)


def methods_of(pair_set):
    settings = {"ratings_per_pair": 2, "simulated": True}
    campaign = campaigns.create_campaign(pair_set=pair_set, name="Study", **settings)
    states.change_state(campaign=campaign, step="launch")
    benchmark = fill(campaign)
    return publishing.methods(
        benchmark, publishing.verdict_of(publishing.publication_of(benchmark))
    )


def test_the_methods_text_gives_the_source_its_filters_and_the_sampling(project):
    content = sample_folksonomy()
    rows = list(csv.DictReader(io.StringIO(content.decode()), delimiter="\t"))
    user = rows[0]["user"]
    source = import_sample(project, content, excluded_users=[user], pattern="^[a-z]+$", top=90)
    vocabulary = vocabularies.create_vocabulary(source=source)
    vocabularies.suggest_words(vocabulary=vocabulary, size=18)
    tags = vocabularies.load_folksonomy(source).tags
    vocabularies.add_words(vocabulary=vocabulary, words=tags[-2:])
    pair_set = drawn(vocabulary, 30)
    pair_sets.add_pairs(pair_set=pair_set, pairs=[("sun", "moon")])
    vocabularies.delete_vocabulary(vocabulary=vocabulary)
    text = methods_of(pair_set)

    assignments = {(row["user"], row["tag"], row["resource"]) for row in rows}
    users, all_tags, resources = (len(set(column)) for column in zip(*assignments, strict=True))
    assert holds(text, "simulated", source.name, len(assignments), all_tags, resources, users)
    assert holds(text, "lower-cased", "1 user was excluded", "^[a-z]+$", 90) and user not in text
    assert holds(text, "That left", source.report["filtered"]["assignments"], 90)
    assert holds(text, "had 20 words", "authors chose 2,", "90 most used")
    shares = Counter(pair.chosen_by for pair in pair_set.pairs.exclude(chosen_by=""))
    assert holds(text, "31 pairs", 30, *(f"{name} ({n})" for name, n in sorted(shares.items())))
    bands = Counter(pair.band_name for pair in pair_set.pairs.all())
    assert all(f"{count} {name}" in text for name, count in bands.items() if name)
    assert holds(text, "99th", "other 1.", "30 pairs", "seed 7", "more than 4")
    assert holds(text, "The verdict is", "The highest was", "95% interval")
    assert text.count("drawn from the rankings") == 1


def test_the_methods_text_for_a_branch_an_own_list_and_an_earlier_draw(team):
    tree = "child,parent\nanimal,thing\n" + "".join(
        f"{child},{parent}\n"
        for parent, children in {"animal": "pet fish", "pet": "cat dog", "fish": "cod eel"}.items()
        for child in children.split()
    )
    add_source(team, "taxonomy", tree + "tool,thing\n", "life.csv")
    source = team.project.sources.get(name="life")
    vocabulary = vocabularies.create_vocabulary(source=source, branch="animal")
    vocabularies.suggest_words(vocabulary=vocabulary, size=6)
    pair_set = drawn(vocabulary, 8)
    text = methods_of(pair_set)
    assert holds(text, "taxonomy “life”", "9 concepts", "“animal”", "6 words, as Relatum suggests")

    del pair_set.recipe["vocabulary"]  # As release 0.1.0 left it.
    pair_set.save()
    assert holds(methods_of(pair_set), "taxonomy “life”", "had 6 words. Of the 8 pairs")

    own = vocabularies.create_vocabulary(project=team.project)
    vocabularies.add_words(vocabulary=own, words=["cat", "dog", "cod", "eel", "tool"])
    assert holds(methods_of(drawn(own, 6)), "5 words, from the authors' own list")


def test_the_methods_text_counts_skips(team):
    campaign = open_campaign(team.project, list(RATED), ratings_per_pair=2, max_skips=2)
    unknown = next(iter(RATED))
    for who in "ab":
        person = Person(campaign, who)
        for at, item in enumerate(person.items):
            is_unknown = {item["word1"], item["word2"]} == set(unknown)
            answer = {"skip": True} if is_unknown else {"value": at}
            assert person.send(at, **answer).status_code == 200
        person.finish()
    sweep()
    text = publishing.methods(campaign.benchmarks.get(), None)
    assert Rating.objects.filter(value=None).count() == 2
    assert holds(
        text, "supplied by the authors", "skipped 2 times, on 1 pair, of which 1", "out 1 pair"
    )

    benchmark = finished_campaign(team.project).benchmarks.get()
    assert "none who counted did" in publishing.methods(benchmark, None)
    for name in ("vocabulary", "sampling", "skips"):  # As release 0.1.0 froze it.
        del benchmark.procedure[name]
    assert "skip" not in publishing.methods(benchmark, None)


@pytest.mark.parametrize("kind", ["rating", "comparison", "best-worst"])
def test_a_bundle_repeats_the_sites_leaderboard(team, source, kind, tmp_path):
    pairs = [*list(combinations(TERMS, 2))[-16:], tuple(TERMS[:2])]
    benchmark = fill(
        open_campaign(team.project, pairs, kind=kind, ratings_per_pair=4, simulated=True)
    )
    add_source(team, "vectors", "".join(f"{w} {n} {n % 3} 1\n" for n, w in enumerate(TERMS[1:])))
    folder = bundle_of(team, benchmark, tmp_path)
    found = verify_bundle(folder)
    assert (found.content_hash, found.notes) == (benchmark.content_hash, [])
    shown = team.api("viewer").get(f"benchmarks/{benchmark.id}/verdict/")
    assert found.verdict["contenders"] == shown["contenders"] != []
    ours, record = {row["measure"]: row for row in found.leaderboard}, board(benchmark).record
    assert len(ours) == len(record["rows"]) == 5
    for row in record["rows"]:
        mine = ours[row["measure"]]
        for name in ("spearman", "own_spearman", "pairs_scored"):
            assert mine[name] == pytest.approx(row[name])
        assert [mine["spearman_low"], mine["spearman_high"]] == pytest.approx(
            list(row["spearman_ci"] or [None, None])
        )
        assert (mine["groups"] or "").split() == row["groups"]
    baselines = {
        x["name"]: x for x in json.loads((folder / "manifest.json").read_text())["baselines"]
    }
    assert baselines["tag-cosine"]["source_checksum"] == source.checksum
    assert baselines["tag-cosine"]["source"]["filters"]["top"] == 10_000


def test_imported_ratings_verify_and_their_table_has_intervals(team, tmp_path):
    rng = np.random.default_rng(0)
    rows = [f"r{who},B{n},a{n},{rng.integers(40) / 4}" for who in range(3) for n in range(20)]
    file = file_of("\n".join(["rater,word1,word2,rating", *rows]), "r.csv")
    benchmark = import_ratings(project=team.project, file=file)[0].benchmarks.get()
    add_scores(team, benchmark, "mine", lambda at, mean: mean + at % 3)
    assert verify_bundle(bundle_of(team, benchmark, tmp_path)).verdict["best"] == "mine"
    low, high = benchmark.runs.get().result["spearman_ci"]
    latex = team.client("viewer").get(f"/api/v1/projects/{team.project.id}/results/tex/").text
    assert f"[{low:.3f}, {high:.3f}]" in latex


def test_a_public_bundle_that_is_made_again_holds_only_the_published_measures(
    team, source, tmp_path
):
    benchmark = finished_campaign(team.project).benchmarks.get()
    work()
    team.api("owner").post(f"benchmarks/{benchmark.id}/publish/")
    first = verify_bundle(bundle_of(team, benchmark, tmp_path / "a"))
    add_scores(team, benchmark, "later", lambda at, mean: mean)
    Bundle.objects.all().delete()
    assert verify_bundle(bundle_of(team, benchmark, tmp_path / "b")) == first
    source.measures.first().delete()
    Bundle.objects.all().delete()
    assert says(verify_bundle(bundle_of(team, benchmark, tmp_path / "c")).notes, "no_baselines")
