"""Imported benchmarks, the table of results, and the study."""

import csv
import io

import pytest

from evaluation.actions.analyses import start_analysis
from evaluation.actions.importing import import_benchmark_file
from evaluation.models import Analysis, Benchmark, Run
from projects.access import fetch
from projects.actions import projects
from relatum import read_benchmark
from tests import study
from tests.data import file_of, real
from tests.messages import says
from tests.study import finished_campaign, import_sample, work


@pytest.fixture
def with_wordnet(db, wordnet):
    team = study.make_team()
    work()
    return team


def import_file(team, content, **fields):
    address = f"/projects/{team.project.id}/benchmarks/new/"
    return study.import_table(team.client("editor"), address, content, **fields)


def test_a_published_benchmark_is_scored_like_any_other(with_wordnet):
    team, content = with_wordnet, real("benchmarks/ws353-combined.csv").read_bytes()
    assert "By Finkelstein" in import_file(team, content, skip_identical=True).text
    assert says(import_file(team, content, skip_identical=True), "imported")
    work()
    run, viewer = Run.objects.get(measure__name="path"), team.client("viewer")
    assert (run.benchmark.name, run.pairs_scored) == ("WS-353", 347)
    assert run.spearman == pytest.approx(0.308, abs=0.002)
    base = run.benchmark.get_absolute_url()
    for address in (
        base + "leaderboard/",
        run.get_absolute_url(),
        f"/projects/{team.project.id}/results/",
    ):
        assert "0.308" in viewer.get(address).text
    assert viewer.get(base + "ranking.svg").status_code == 200
    assert viewer.get(base + "ratings.csv").status_code == 404
    again = read_benchmark(file_of(viewer.get(base + "benchmark.csv").content))
    assert again.pairs == read_benchmark(file_of(content)).without_identical().pairs

    table = viewer.get(f"/projects/{team.project.id}/results.csv").text
    assert list(csv.reader(io.StringIO(table)))[:2] == [
        ["Measure", "WS-353", "pairs of WS-353"],
        ["path", repr(run.spearman), "347"],
    ]
    team.client("editor").post(base + "delete/")
    assert not Run.objects.exists()


def test_an_unclear_file_is_refused_until_its_column_is_named(team):
    content = "word1,word2,doctors,coders\na,b,1,2\nc,d,3,4\n"
    assert says(import_file(team, content), "required")
    assert says(import_file(team, content, word1=2, score=3), "same_column")
    import_file(team, content, score=4)
    assert [pair.mean for pair in Benchmark.objects.get().pairs.all()] == [2, 4]


@pytest.mark.parametrize("file_format", ["csv", "tsv", "xlsx"])
def test_an_export_imports_with_its_results_and_stays_simulated(team, source, file_format):
    frozen = finished_campaign(team.project, simulated=True).benchmarks.get()
    client = team.client("editor")
    assert client.post(f"/benchmarks/{frozen.id}/delete/").status_code == 409
    other = projects.create_project(name="Other", owner=team.users["editor"])
    import_sample(other)
    content = client.get(f"/benchmarks/{frozen.id}/benchmark.{file_format}").content
    imported = import_benchmark_file(project=other, file=file_of(content))
    work()
    assert imported.simulated
    ours, theirs = (one.runs.get(measure__name="tag-cosine").result for one in (imported, frozen))
    assert ours["spearman"] == theirs["spearman"]
    assert file_format == "tsv" or ours["weighted_spearman"] == pytest.approx(
        theirs["weighted_spearman"]
    )


def test_the_study_in_one_click(with_wordnet):
    team, source = with_wordnet, import_sample(with_wordnet.project)
    finished_campaign(team.project, name="<b>Ours</b>", simulated=True)
    import_file(team, real("benchmarks/EN-RG-65.txt").read_bytes())
    editor = team.client("editor")
    address = editor.post(f"/folksonomies/{source.id}/study/").url
    assert editor.get(address + "study.html").status_code == 409
    work()
    page = editor.get(address).text
    for expected in ("Table 8.", "0.781", "Figure 1. Ratings of &lt;b&gt;Ours", "imulated"):
        assert expected in page
    whole = editor.get(address + "study.html")
    assert whole["Content-Disposition"] == 'attachment; filename="tags-study-simulated.html"'
    assert "0.781" in whole.text
    assert "path & - (7) & 0.781 (65)" in editor.get(address + "table-5.tex").text
    assert editor.get(address + "figure-1.pdf").content.startswith(b"%PDF")
    for missing in ("table-7.csv", "table-5.pdf", "figure-1.tex", "study.csv"):
        assert editor.get(address + missing).status_code == 404
    stored = team.api("viewer").get(f"studies/{Analysis.objects.get().id}/")["result"]
    assert (stored["format_version"], len(stored["tables"])) == (2, 7)


def test_without_wordnet_the_study_says_how_to_get_it(team, source):
    made = team.api("editor").post("studies/", source=source.id)
    work()
    assert "relatum fetch wordnet" in team.client("viewer").get(f"/studies/{made['id']}/").text


def test_a_page_sees_a_job_and_its_result_at_one_moment(team, source):
    seen = fetch(Analysis, team.users["viewer"], start_analysis(source=source).id)
    work()
    assert not Analysis.objects.get().job.is_active
    assert (seen.result, seen.job.is_active) == (None, True)
