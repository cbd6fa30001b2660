"""The commands of the public contract that need no running server."""

import json
import math
import os

import pytest
from django.core.management import call_command

from evaluation.models import Run
from relatum_site.cli import COMMANDS, main
from relatum_site.commands.demo import readable_name
from tests.data import file_of, lastfm_files, real
from tests.messages import holds, raising
from tests.site import command
from tests.study import FOLKSONOMY, work


@pytest.mark.full
def test_folksonomy(run):
    assignments, tags = lastfm_files()
    shown = run("folksonomy", assignments, "--tags", tags, "--preset", "paper")
    assert shown["raw"] == {"users": 1892, "tags": 9749, "resources": 12523, "assignments": 186479}
    assert (shown["filtered"]["assignments"], shown["skipped_rows"]) == (116311, 0)
    assert (
        shown["top_tags"][0].items() >= {"tag": "rock", "assignments": 7503, "users": 673}.items()
    )


def test_folksonomy_filters(run, write):
    filters = ["--pattern", "^c", "--top", "1", "--exclude-user", "u0"]
    filters += ["--exclude-users", write("bots.txt", "u1\nu2\n")]
    shown = run("folksonomy", write("f.csv", FOLKSONOMY), *filters)
    assert (shown["filtered"]["users"], shown["filtered"]["tags"]) == (5, 1)


def test_score_gives_results_in_the_order_asked_for(run, write, wordnet):
    measures = ["--measure", "path", "--measure", "user-cosine", "--measure", "jiang-conrath"]
    sources = ["--folksonomy", write("f.csv", FOLKSONOMY), "--taxonomy", "wordnet", "--ic", "brown"]
    path, cosine, jiang = run(
        "score", real("benchmarks/ws353-combined.csv"), *measures, *sources, "--skip-identical"
    )["results"]
    assert (path["measure"], path["pairs_scored"], path["pairs_total"]) == ("path", 347, 352)
    assert path["spearman_ci"][0] < path["spearman"] < path["spearman_ci"][1]
    assert (round(path["spearman"], 3), round(jiang["spearman"], 3)) == (0.308, 0.285)
    assert (len(path["scores"]), path["scores"].count(None)) == (352, 5)
    assert (cosine["spearman"], cosine["spearman_ci"], cosine["pearson"]) == (
        None,
        [None, None],
        None,
    )


@pytest.mark.full
def test_agreement(run, write):
    shown = run("agreement", real("ratings/ws353-set2.csv"))
    assert (shown["ratings"], shown["raters"], round(shown["icc_1_k"], 4)) == (3200, 16, 0.9352)
    alone = run("agreement", write("r.csv", "rater,word1,word2,rating\nx,a,b,0\n"))
    assert alone["alpha_interval"] is None
    assert alone["pairs"] == [
        {"word1": "a", "word2": "b", "n": 1, "mean": 0, "sd": None, "adjusted": 0}
        | {"adjusted_se": None, "margin": None}
    ]


def test_plain_output(capsys, write):
    folksonomy, pairs = (
        write("f.csv", FOLKSONOMY),
        write("p.csv", "cat,dog,9\ncat,bus,1\ncat,fish,5\n"),
    )
    main(["folksonomy", folksonomy])
    main(["score", pairs, "--measure", "cooccurrence", "--folksonomy", folksonomy])
    main(["agreement", write("r.csv", "w1,w2,x,y\na,b,0,10\nc,d,10,0\n"), "--pairs"])
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["filtered", "8", "8", "6", "96"] in lines
    assert ["cooccurrence", "1.000", "-", "1.000", "1.000", "-", "3", "3"] in lines
    assert ["Krippendorff's", "alpha", "-0.500", "-"] in lines


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("score bad.csv --measure path", ("bad_number", "bad.csv, line 3", "“x”")),
        ("score good.csv --measure pth", ("unknown_name", "path?")),
        ("score good.csv --measure tag-cosine", ("flag_needs_another", "--folksonomy")),
        ("score good.csv --measure path", ("no_wordnet", "relatum fetch wordnet")),
        ("folksonomy gone.csv", ("cannot_open", "gone.csv: no such file")),
        ("folksonomy .", ("cannot_open", "is a directory")),
        ("folksonomy good.csv --top 0", ("usage", "--top", 1)),
        ("demo --folksonomy gone.csv --exit", ("cannot_open", "gone.csv: no such file")),
        ("campaign create gone.csv", ("cannot_open", "gone.csv: no such file")),
        ("agrement", ("unknown_name", "agreement?")),
    ],
)
def test_bad_input_exits_with_a_sentence(capsys, write, no_wordnet, arguments, message):
    code, *values = message
    write("good.csv", "a,b,1\n")
    write("bad.csv", "a,b,1\nc,d,2\ne,f,x\n")
    with pytest.raises(SystemExit) as stopped:
        main([*arguments.split(), "--json"])
    output = capsys.readouterr()
    assert stopped.value.code != 0
    assert holds(output.err, *values) and output.out == ""
    assert code == (stopped.value.__cause__.code if stopped.value.code == 1 else "usage")


def test_commands_on_files_need_no_database_or_data_folder(tmp_path, write):
    environment = os.environ | {"RELATUM_DATA_DIR": "data", "DATABASE_URL": "nonsense"}
    done = command("folksonomy", write("f.csv", FOLKSONOMY), "--json", environment=environment)
    assert json.loads(done.stdout)["raw"]["tags"] == 8
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("name", ["DATABASE_URL", "CELERY_BROKER_URL", "RELATUM_URL"])
def test_a_bad_setting_stops_the_start_with_a_hint(tmp_path, name):
    environment = os.environ | {"RELATUM_DATA_DIR": str(tmp_path), name: "nonsense"}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    done = command("serve", "--port", "0", environment=environment)
    assert done.returncode == 1
    assert done.stderr.startswith(f"relatum: {name} ") and "Traceback" not in done.stderr


def test_the_openapi_schema_is_valid_and_served(db, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    paths = client.get("/api/v1/schema/").json()["paths"]
    assert {"/api/v1/join/", "/api/v1/ratings/", "/api/v1/finish/", "/api/v1/campaigns/"} <= set(
        paths
    )


@pytest.mark.full
def test_agreement_forecasts_models_raters_and_overlays(run, tmp_path):
    first, second = (real(f"ratings/ws353-set{n}.csv") for n in (2, 1))
    chart = ("--chart", tmp_path / "figure.csv", "--overlay", second)
    shown = run("agreement", first, "--raters", "--reward", "1.5", "--pairs-per-rater", 200, *chart)
    # ICC(1,1) is 0.4741, so 0.95 takes 19 * 0.5259 / 0.4741 = 21.08 ratings: 6 more than 16.
    assert shown["forecast"] == {
        **{"reliability": 0.95, "ratings_per_pair": 22, "more_ratings": 1200},
        **{"more_raters": 6, "cost": 9},
    }
    assert shown["curve"][15] == {
        "ratings_per_pair": 16,
        "reliability": pytest.approx(shown["icc_1_k"]),
    }
    assert shown["icc_a_1_ci"][0] < shown["icc_a_1"] < shown["icc_c_1"] < shown["icc_c_1_ci"][1]
    assert shown["most_disputed"][0]["sd"] == max(pair["sd"] for pair in shown["pairs"])
    assert len(shown["rater_model"]) == 16
    assert len((tmp_path / "figure.csv").read_text().splitlines()) == 1 + 200 + 153


def test_score_ranks_on_shared_pairs_and_weights_by_simlexs_deviations(run, wordnet, tmp_path):
    measures = ["--measure", "path", "--measure", "jiang-conrath", "--chart", tmp_path / "r.pdf"]
    shown = run("score", real("benchmarks/SimLex-999.txt"), *measures)
    path = shown["results"][0]
    assert shown["ranking"]["pairs_shared"] == path["pairs_scored"]
    assert 0.3 < path["weighted_spearman"] != path["spearman"] > path["kendall"]
    assert len(path["worst"]) == 10 and len(shown["ranking"]["differences"]) == 1
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")


def test_plan(run):
    shown = run("plan", "--reward", "0.60", "--fee-percent", 25)
    assert (shown["raters"], shown["cost"], shown["reliability"]) == (
        52,
        39,
        pytest.approx(26 / 27),
    )


def test_score_on_every_kind_of_source(run, write, plugins):
    pairs = write("pairs.csv", "cat,dog,9\ncat,car,1\ndog,car,2\n")
    sources = {
        "--taxonomy": write("tree.csv", "cat;pet;*\ndog;pet;*\ncar;vehicle;*\n"),
        "--ic": write("counts.csv", "cat,1\ndog,1\ncar,6\n"),
        "--vectors": write("vectors.txt", "cat 1 0\ndog 3 4\n"),
        "--corpus": write("text.txt", "cat dog\ncar\ncar\n"),
        "--scores": write("mine.csv", "dog,cat,5\ncar,cat,4\n"),
        "--plugin": "letters",
    }
    expected = {
        "tversky:alpha=0.8": 2 / 3,
        "resnik": math.log(8 / 2),
        "resnik:ic=corpus": math.log(4 / 2),
        "vector-cosine": 0.6,
        "corpus-pmi": math.log(3),
    }
    asked = [f"--measure={name}" for name in expected]
    results = run("score", pairs, *asked, *(f"{k}={v}" for k, v in sources.items()))["results"]
    assert [one["measure"] for one in results] == [*expected, "mine.csv", "letters"]
    assert [one["scores"][0] for one in results] == pytest.approx([*expected.values(), 5, 0])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], ("no_measures",)),
        (["--measure=vector-cosine"], ("flag_needs_another", "--vectors")),
        (["--measure=lin", "--ic=secco"], ("unknown_name", "seco?")),
        (["--measure=lin", "--ic=corpus"], ("flag_needs_another", "--ic corpus", "--corpus")),
        (["--measure=tversky:alpha=2"], ("not_a_share",)),
        (["--measure=path", "--taxonomy=missing.obo"], ("cannot_open", "missing.obo")),
    ],
)
def test_a_measure_that_lacks_something_says_what(run, write, wordnet, arguments, cause):
    with raising(*cause):
        run("score", write("pairs.csv", "cat,dog,9\n"), *arguments)


def test_compare_keeps_going_when_one_measure_fails(run, capsys, wordnet, plugins, tmp_path):
    files = real("benchmarks/EN-RG-65.txt"), f"{real('benchmarks/MiniMayoSRS_mesh.csv')}:Coders"
    with pytest.raises(SystemExit):
        run("compare", *files, "--measure=path", "--plugin=failing", "--out", tmp_path / "t.tex")
    table = json.loads(capsys.readouterr().out)
    assert table["header"] == ["Measure", "RG65", "MiniMayoSRS_mesh, Coders"]
    assert table["rows"][0][1] == pytest.approx(0.781, abs=0.002)
    assert (table["rows"][1], list(table["failures"])) == (["failing", None, None], ["failing"])
    assert "path & 0.781 (65)" in (tmp_path / "t.tex").read_text()


def test_study_writes_every_part(run, write, wordnet, tmp_path):
    ratings = real("ratings/ws353-set1.csv")
    shown = run("study", write("tags.csv", FOLKSONOMY), "--ratings", ratings, "--out", "a/b")
    assert len(shown["tables"]) == 7
    written = {path.name for path in (tmp_path / "a/b").iterdir()}
    assert written >= {"study.html", "figure-1.pdf", "table-8.csv", "table-1.tex"}


def test_the_operator_adds_benchmarks_plug_ins_and_paths(run, write, project, plugins, monkeypatch):
    for name in ("source", "benchmark"):
        monkeypatch.setattr(f"relatum_site.commands.{name}.prepare_site", lambda: None)
    pairs = write("pairs.csv", "cat,act,9\ncat,car,1\n")
    run("benchmark", "import", pairs, "--project", project.id)
    run("source", "add", "plugin", "letters", "--project", project.id)
    added = run(
        "source", "add", "vectors", write("v.txt", "cat 1 0\ncar 3 4"), "--project", project.id
    )
    assert added["measures"] == ["vector-cosine"]
    work()
    assert [one.scores for one in Run.objects.order_by("created_at")] == [[1, 0.5], [None, 0.6]]


def test_score_keeps_the_other_results_when_a_measure_fails(run, write, capsys, plugins):
    with pytest.raises(SystemExit):
        run("score", write("p.csv", "cat,act,9\na,b,1\n"), "--plugin=failing", "--plugin=letters")
    results = json.loads(capsys.readouterr().out)["results"]
    assert [one["scores"] for one in results] == [[None, None], [1, 0]]


def test_the_operator_imports_a_dump_from_a_path(run, write, project, monkeypatch, tmp_path):
    monkeypatch.setattr("relatum_site.commands.source.prepare_site", lambda: None)
    file = write("tags.csv", FOLKSONOMY + "u,,r\n")
    added = run(
        "source", "add", "folksonomy", file, "--project", project.id, "--top=3", "--skipped=a"
    )
    assert (added["report"]["filtered"]["tags"], len(added["measures"])) == (3, 4)
    run("folksonomy", file, "--skipped=b")
    assert (tmp_path / "a").read_text() == (tmp_path / "b").read_text() != "line,reason\n"


def test_words_are_printed_in_an_ascii_locale(write):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    file = write("tags.csv", "user,tag,resource\nann,café,r1\n")
    assert "café" in command("folksonomy", file, environment=ascii_only).stdout


def test_the_operator_corrects_a_reading_or_is_told_that_it_cannot_be(
    run, write, project, monkeypatch, capsys
):
    monkeypatch.setattr("relatum_site.commands.source.prepare_site", lambda: None)
    add, file = ("source", "add", "--project", project.id), write("tags.csv", FOLKSONOMY)
    added = run(*add, "folksonomy", file, "--take=tag=3", "--take=resource=2")
    assert added["report"]["raw"]["tags"] == 6
    with raising("only_for_folksonomy"):
        run(*add, "scores", write("s.csv", "cat,dog,1\n"), "--encoding=windows-1250")


@pytest.mark.parametrize(
    ("arguments", "design"),
    [
        ((), (100, 26)),
        (("--ratings", 2600), (520, 5)),
        (("--ratings", 2600, "--purpose", "reference"), (100, 26)),
        (("--budget", 62.4, "--reward", 0.9, "--fee-percent", 33), (520, 5)),
        (("--budget", 39), (520, 5)),
        (("--budget", "39,00"), (520, 5)),
        (("--budget", "1,040", "--reward", 20), (520, 5)),
        (("--ratings", "2,600"), (520, 5)),
        (("--difference", 0.1), (394, 5)),
    ],
)
def test_plan_picks_a_design_and_keeps_its_fields(run, arguments, design):
    shown = run("plan", *arguments)
    assert (shown["pairs"], shown["ratings_per_pair"]) == design
    assert list(shown)[2:] == ["raters", "cost", "reliability", "detectable_difference"]
    assert (shown["detectable_difference"] <= 0.1) == (design[1] == 5)


def test_plan_does_not_both_pick_a_design_and_take_one(run, capsys):
    with raising("flags_conflict", "--ratings"):
        run("plan", "--ratings", 2600, "--pairs", 100)
    with pytest.raises(SystemExit):
        run("plan", "--budget", "1.500")
    assert "as 1500" in capsys.readouterr().err


def test_score_leads_with_a_verdict_on_all_pairs(run, write, capsys):
    def file(name, score, pairs=60):
        return write(name, "".join(f"a{n},b{n},{score(n)}\n" for n in range(pairs)))

    arguments = ["score", file("people.csv", int)]
    arguments += [
        "--scores",
        file("narrow.csv", int, 15),
        "--scores",
        file("flat.csv", lambda n: 1),
    ]
    arguments += ["--scores", file("wide.csv", lambda n: n + n % 7 * 3)]
    shown = run(*arguments)
    narrow, flat, wide = shown["results"]
    assert narrow["spearman"] == pytest.approx(1) and narrow["spearman_all"] < 0.2
    assert flat["spearman_all"] is None and wide["spearman_all"] == pytest.approx(wide["spearman"])
    verdict = shown["verdict"]
    assert (verdict["best"], verdict["contenders"]) == ("wide.csv", ["wide.csv"])
    assert (verdict["decided"], verdict["max_loss"], verdict["pairs_needed"]) == (True, 0, 0)
    assert list(verdict["left_out"]) == ["flat.csv"] and run(*arguments) == shown
    main(arguments)
    assert capsys.readouterr().out.startswith(verdict["sentence"])


@pytest.mark.parametrize(
    ("file", "dump", "name"),
    [
        ("hetrec/user_taggedartists.dat", "HetRec", "Last.fm tags"),
        ("opendata-Posts.csv", "Stack Exchange", "Opendata tags"),
        ("Posts.xml", "Stack Exchange", "Stack Exchange tags"),
        ("my_library_2020.csv.gz", None, "My library 2020 tags"),
        ("tags.csv", None, "Your tags"),
    ],
)
def test_the_demo_names_its_project(file, dump, name):
    assert readable_name(file_of("", file), dump) == name


@pytest.mark.parametrize(("flags", "cell"), [([], "'=1+1"), (["--exact"], "=1+1")])
def test_an_anonymised_cell_is_text_unless_it_must_be_exact(write, tmp_path, flags, cell):
    table, out = write("people.csv", "age,note\n30,=1+1\n40,=1+1\n"), tmp_path / "out.csv"
    options = ["--k", "2", "--column", "age", "--keep", "note", "--out", str(out), *flags]
    main(["anonymise", "table", str(table), *options])
    assert out.read_text().split() == ["age,note", *[f"35,{cell}"] * 2]


def test_the_help_keeps_each_command_apart_from_its_summary(capsys):
    main(["--help"])
    assert COMMANDS.keys() <= set(capsys.readouterr().out.split())
