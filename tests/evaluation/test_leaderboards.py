import csv
import io
from itertools import combinations

import pytest
from scipy import stats

import relatum
from annotate.models import CampaignPair
from evaluation.models import Run
from measures.queries import load_folksonomy
from tests.messages import says
from tests.study import Person, open_campaign, sweep, work

PAIRS = list(combinations(["bus", "car", "cat", "dog", "fish", "pet", "road", "train"], 2))
ANIMALS = {"cat", "dog", "fish", "pet"}


@pytest.fixture
def benchmark(team, source):
    """Its measure `common` covers only the six commonest tags, and `user-cosine` drew a pair."""
    campaign = open_campaign(team.project, PAIRS, ratings_per_pair=3)
    CampaignPair.objects.filter(word1="bus", word2="car").update(chosen_by="user-cosine")
    for by in range(3):
        Person(campaign, f"p{by}").complete(
            lambda pair, by=by: 7 * (len(ANIMALS & set(pair)) != 1) + PAIRS.index(pair) * by % 4
        )
    options = {"kind": "tag-cosine", "options": {"min_uses": 7}, "name": "common"}
    team.api("editor").post("measures/", source=source.id, **options)
    sweep()
    work()
    return campaign.benchmarks.get()


def test_measures_are_ranked_on_shared_pairs_beside_the_ceiling_and_a_rater(
    team, source, benchmark
):
    api, path = team.api("viewer"), f"benchmarks/{benchmark.id}/"
    shown, folksonomy = api.get(path + "ranking/"), load_folksonomy(source)
    shared = [p for p in benchmark.pairs.all() if not {"fish", "train"} & set(p.words)]
    assert shown["pairs_shared"] == len(shared) == 15 and len(shown["differences"]) == 10
    row = next(row for row in shown["standings"] if row["measure"] == "resource-cosine")
    scores = relatum.make_measure("resource-cosine", folksonomy).score([p.words for p in shared])
    means = [pair.mean for pair in shared]
    expected = [
        f(scores, means).statistic for f in (stats.spearmanr, stats.pearsonr, stats.kendalltau)
    ]
    assert [row[name] for name in ("spearman", "pearson", "kendall")] == pytest.approx(expected)
    assert row["weighted_spearman_ci"][0] < row["weighted_spearman"] != row["spearman"]
    assert shown["ceiling"] != pytest.approx(benchmark.summary["icc_c_k"] ** 0.5, abs=1e-6)

    wide = Run.objects.filter(measure__name__in=["cooccurrence", "user-cosine"])
    both = api.get(path + "ranking/?" + "&".join(f"measure={run.measure_id}" for run in wide))
    assert (both["pairs_shared"], len(both["standings"])) == (28, 2)
    assert both["ceiling"] == pytest.approx(benchmark.summary["icc_c_k"] ** 0.5)
    assert both["typical_rater"] == pytest.approx(benchmark.summary["spearman_rest"])
    assert api.request("get", path + "ranking/", measure="nosuch").status_code == 400


def test_the_page_chart_and_file_show_groups_coverage_and_who_drew_pairs(team, benchmark):
    client, url = team.client("viewer"), benchmark.get_absolute_url()
    page = client.get(url + "leaderboard/").text
    assert says(page, "shared_pairs", 15, 28) and all(
        text in page for text in ("drew 1 pair<", "28 of 28")
    )
    rows = list(csv.DictReader(io.StringIO(client.get(url + "leaderboard.csv").text)))
    assert {(row["pairs_shared"], row["pairs_scored"]) for row in rows} == {
        ("15", "15"),
        ("15", "28"),
    }
    assert rows[0]["groups"].startswith("a") and float(rows[0]["spearman"]) > float(
        rows[-1]["spearman"]
    )
    chart = client.get(url + "ranking.csv").text
    assert "Ceiling," in chart and "One typical rater," in chart
    assert client.get(url + "ranking.svg?screen=narrow").status_code == 200


def test_each_measures_worst_pairs(team, benchmark):
    run = Run.objects.get(measure__name="user-cosine")
    misses = team.api("viewer").get(f"runs/{run.id}/worst/")
    gaps = [abs(miss["people_rank"] - miss["measure_rank"]) for miss in misses]
    ranks = stats.rankdata(run.scores) - stats.rankdata([p.mean for p in benchmark.pairs.all()])
    assert gaps == sorted(abs(ranks), reverse=True)[:10]
    assert says(team.client("viewer").get(run.get_absolute_url()), "worst_pairs")


def test_the_downloaded_benchmark_gives_the_same_weighted_spearman(
    team, source, benchmark, tmp_path
):
    file = tmp_path / "benchmark.csv"
    file.write_bytes(
        team.client("viewer").get(benchmark.get_absolute_url() + "benchmark.csv").content
    )
    measure = relatum.make_measure("cooccurrence", load_folksonomy(source))
    again = relatum.evaluate(measure, relatum.read_benchmark(file)).as_json()
    assert again == Run.objects.get(measure__name="cooccurrence").result


def test_a_leaderboard_whose_runs_are_still_waiting(team, benchmark):
    Run.objects.update(result=None, scores=None, spearman=None, pairs_scored=None)
    assert says(
        team.client("viewer").get(benchmark.get_absolute_url() + "leaderboard/"), "none_ranked"
    )
    api, path = team.api("viewer"), f"benchmarks/{benchmark.id}/"
    assert api.get(path + "ranking/")["standings"] == []
    assert api.get(path + "leaderboard/")[0]["spearman_ci"] == [None, None]
