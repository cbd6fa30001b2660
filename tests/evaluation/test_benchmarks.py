import pytest
from scipy.stats import spearmanr

import relatum
from annotate.actions import states
from evaluation.actions import metering
from evaluation.models import Benchmark, Run
from measures.queries import load_folksonomy
from relatum.files.input_file import InputFile
from tests.study import RATED, Person, finished_campaign, open_campaign, sweep, work

MEANS = [value + 2 / 3 for value in RATED.values()]


@pytest.fixture
def benchmark(project, source):
    return finished_campaign(project).benchmarks.get()


def test_a_full_campaign_is_frozen_and_scored_with_no_further_click(team, source, benchmark):
    assert benchmark.campaign.status == "full"
    assert [pair.mean for pair in benchmark.pairs.all()] == pytest.approx(MEANS)
    board = team.api("viewer").get(f"benchmarks/{benchmark.id}/leaderboard/")
    assert len(board) == 4
    assert [row["spearman"] for row in board] == sorted(
        (r["spearman"] for r in board), reverse=True
    )
    for row in board:
        scores = relatum.make_measure(row["name"], load_folksonomy(source)).score(list(RATED))
        assert row["spearman"] == pytest.approx(spearmanr(scores[:6], MEANS[:6]).statistic)
        assert (row["pairs_scored"], row["pairs_total"]) == (6, 7)
        assert row["provenance"]["benchmark_hash"] == benchmark.content_hash
        assert row["provenance"]["source_checksum"] == source.checksum
        assert team.api("viewer").get(f"runs/{row['id']}/")["scores"][6] is None


def test_sweeping_again_makes_nothing_twice_and_restores_a_missing_run(benchmark):
    Run.objects.first().delete()
    sweep()
    sweep()
    assert (Benchmark.objects.count(), Run.objects.count()) == (1, 4)


def test_a_measure_registered_later_is_scored_too(team, source, benchmark):
    api = team.api("editor")
    api.post("measures/", source=source.id, kind="cooccurrence", options={"min_uses": 999})
    work()
    last = api.get(f"benchmarks/{benchmark.id}/leaderboard/")[-1]
    assert (last["name"], last["spearman"]) == ("cooccurrence (min_uses=999)", None)
    assert "covers 0" in team.client("viewer").get(f"/benchmarks/{benchmark.id}/leaderboard/").text


def test_a_measure_removed_while_it_waits_ends_quietly(team, source, benchmark):
    api = team.api("editor")
    measure = api.post("measures/", source=source.id, kind="cooccurrence", options={"min_uses": 2})
    job = Run.objects.get(measure=measure["id"]).job
    api.request("delete", f"measures/{measure['id']}/")
    work()
    assert api.get(f"jobs/{job.id}/")["state"] == "done"


def test_a_failing_measure_marks_its_own_run_only(team, source, monkeypatch):
    build = metering.build_measure
    monkeypatch.setattr(
        metering, "build_measure", lambda m, **_: None if m.kind == "tag-cosine" else build(m)
    )
    finished_campaign(team.project)
    assert sorted(Run.objects.values_list("job__state", flat=True)) == ["done"] * 3 + ["failed"]
    failed = Run.objects.get(job__state="failed")
    assert (
        f"/jobs/{failed.job_id}/retry/" in team.client("editor").get(failed.get_absolute_url()).text
    )


def test_closing_waits_for_those_at_work_and_leaves_out_unrated_pairs(project):
    campaign = open_campaign(project, 3)
    Person(campaign, "ann").rate(0, 4)
    states.change_state(campaign=campaign, step="close")
    sweep()
    assert not Benchmark.objects.exists()
    states.change_state(campaign=campaign, step="close", wait=False)
    summary = Benchmark.objects.get().summary
    assert (summary["pairs"], summary["pairs_unrated"], summary["ratings"]) == (1, 2, 1)


def test_late_ratings_make_one_new_version_and_leave_the_old_one_alone(team):
    campaign, client = open_campaign(team.project, 3), team.client("viewer")
    ann = Person(campaign, "ann")
    ann.rate(0, 4)
    states.change_state(campaign=campaign, step="close", wait=False)
    first = Benchmark.objects.get()
    before = client.get(f"/benchmarks/{first.id}/ratings.csv").content
    for at in range(3):
        ann.rate(at, 9)
        sweep()
    ann.finish()
    sweep()
    assert [(b.version, b.summary["ratings"]) for b in Benchmark.objects.all()] == [(2, 3), (1, 1)]
    assert client.get(f"/benchmarks/{first.id}/ratings.csv").content == before
    assert "version 2" in client.get(first.get_absolute_url()).text


def test_surplus_ratings_make_no_new_version(project):
    campaign = open_campaign(project, 2, ratings_per_pair=1)
    ann = Person(campaign, "ann")
    sweep(minutes=6)
    Person(campaign, "bob").complete()
    sweep()
    ann.complete()
    sweep()
    assert Benchmark.objects.count() == 1


@pytest.mark.parametrize("file_format", ["tsv", "csv", "xlsx"])
def test_downloads_keep_words_exact_and_read_back(team, file_format):
    pairs = [("=1+1", "007"), ("-ism", "a, b"), ('12" single', "café"), ("null", "#tag")]
    campaign = open_campaign(team.project, pairs, ratings_per_pair=2, name='a"b\r\n/../c')
    for name, value in (("ann", 0), ("bob", 5)):
        Person(campaign, name).complete(lambda pair, value=value: value)
    sweep()

    def get(what):
        url = f"/benchmarks/{Benchmark.objects.get().id}/{what}.{file_format}"
        response = team.client("viewer").get(url)
        assert (
            response["Content-Disposition"]
            == f'attachment; filename="ab-c-v1-{what}.{file_format}"'
        )
        return InputFile.from_bytes(what, response.content)

    benchmark, ratings = (
        relatum.read_benchmark(get("benchmark")),
        relatum.read_ratings(get("ratings")),
    )
    assert benchmark.pairs == ratings.pairs == pairs
    assert list(benchmark.scores) == list(ratings.means) == [2.5] * 4


def test_simulated_raters_are_marked_on_every_page_and_in_every_export(team, source):
    campaign = finished_campaign(team.project, simulated=True)
    benchmark, run, client = campaign.benchmarks.get(), Run.objects.first(), team.client("admin")
    of_campaign = ["", "agreement/", "raters/", "ratings.csv", "answers.tsv", "deviation.csv"]
    of_benchmark = [
        "",
        "leaderboard/",
        "benchmark.tsv",
        "benchmark.csv",
        "ratings.tsv",
        "leaderboard.csv",
    ]
    for url in (
        *(campaign.get_absolute_url() + end for end in [*of_campaign, "deviation.svg"]),
        *(benchmark.get_absolute_url() + end for end in of_benchmark),
        *(run.get_absolute_url() + end for end in ["", "scatter.svg", "scatter.csv"]),
        *(team.project.get_absolute_url(), campaign.rater_path, "/campaigns/"),
    ):
        assert "simulated" in client.get(url).text.lower(), url
    tsv = client.get(benchmark.get_absolute_url() + "benchmark.tsv").text.splitlines()
    assert [len(line.split("\t")) for line in tsv if not line.startswith("#")] == [3] * 7


@pytest.mark.parametrize(
    ("file_format", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_charts_download_and_names_in_them_stay_text(team, source, benchmark, file_format, start):
    name = r"<script>$\frac{$"
    team.api("editor").post(
        "measures/", source=source.id, kind="tag-cosine", name=name, options={"binary": True}
    )
    work()
    chart = team.client("viewer").get(
        f"/runs/{Run.objects.get(measure__name=name).id}/scatter.{file_format}"
    )
    assert chart.content.startswith(start) and b"<script>" not in chart.content


def test_the_project_page_shows_what_comes_next(team):
    def coming():
        states = team.client("viewer").get(team.project.get_absolute_url()).context["states"]
        return next(key for key, state in states.items() if state == "next")

    assert coming() == "source"
    campaign = open_campaign(team.project, 1, ratings_per_pair=1)
    assert coming() == "agreement"
    Person(campaign, "ann").complete()
    sweep()
    assert coming() == "results"
