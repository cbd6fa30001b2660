"""Operators and k-anonymity. Groups are recounted in the written files, without Relatum's help."""

import csv
import json
import random
from collections import Counter
from math import log, log2

import numpy as np
import pytest
from scipy.stats import spearmanr

import relatum
from relatum import Microdata, Protected, Semantics, anonymise_sets, anonymise_table
from relatum.privacy.assessment import partition_distance
from relatum.privacy.sets import SetSpace
from relatum_site.cli import main
from tests.data import lastfm_files, real
from tests.messages import raising, says

LINKS = "flu<lung cold<lung asthma<lung cough<lung colic<gut ulcer<gut lung<ill gut<ill"
ILLS = relatum.build_taxonomy(link.split("<") for link in LINKS.split())
MEANING = Semantics(ILLS)
NEAR, FAR, UP = log2(1 + 2 / 4), log2(1 + 4 / 5), log2(1 + 1 / 3)  # Unshared of all ancestors.
HIERARCHIES = ("race", "marital-status", "education", "native-country", "workclass", "occupation")


def test_the_operators_by_hand():
    assert [
        MEANING.distance("flu", x) for x in ("flu", "cold", "colic", "lung", "qqq", "")
    ] == pytest.approx([0, NEAR, FAR, UP, 1, 1])
    sample = {"flu": 2, "cold": 2, "asthma": 1, "colic": 3}
    assert Semantics().centroid(sample) == "colic"
    # From flu: 3 NEAR + 3 FAR = 4.30. From colic: 5 FAR = 4.24. With one flu more, flu wins.
    assert MEANING.centroid(sample) == "colic"
    assert MEANING.centroid(sample | {"flu": 3}) == "flu"
    # From flu: 3 NEAR = 1.75. From the lung: 4 UP = 1.66.
    assert MEANING.centroid(["flu", "cold", "asthma", "cough"]) == "flu"
    assert MEANING.centroid(["flu", "cold", "asthma", "cough"], whole_taxonomy=True) == "lung"
    assert MEANING.sort({"flu": 5, "cold": 4, "colic": 2, "ulcer": 1}) == [
        "ulcer",
        "colic",
        "flu",
        "cold",
    ]
    assert MEANING.variance(["flu", "flu", "cold", "colic"]) == pytest.approx(
        (NEAR**2 + FAR**2) / 4
    )
    assert Semantics(ILLS, relatum.make_measure("path", ILLS), {"grippe": "flu"}).distance(
        "grippe", "cold"
    ) == pytest.approx(2 / 3)


def test_loss_and_linkage_by_hand():
    data = Microdata(
        ["ill", "age"], [["flu", "20"], ["cold", "30"], ["colic", "70"], ["colic", ""]]
    )
    release = anonymise_table(data, [Protected("ill", MEANING), Protected("age")], k=2)
    assert sorted(release.rows) == [("cold", "25")] * 2 + [("colic", "")] * 2
    assert release.information_loss == pytest.approx((NEAR + 5 / 50 + 5 / 50 + 1) / 8)
    assert release.linkage_risk == 1 / 2
    # By labels, flu is as far from the one group as from the other, and is found once in four.
    only_ill = anonymise_table(data, [Protected("ill", MEANING)], k=2)
    assert (only_ill.linkage_risk, only_ill.exact_linkage_risk) == (1 / 2, (3 / 2 + 1 / 4) / 4)


def test_the_distance_between_partitions():
    a = np.array([0, 0, 1, 1])
    assert partition_distance(a, 1 - a) == 0
    assert partition_distance(a, np.array([0, 1, 0, 1])) == pytest.approx(1)
    assert partition_distance(a, np.array([0, 0, 1, 2])) == pytest.approx(
        1 - log(2) / (1.5 * log(2))
    )


@pytest.fixture
def anonymise(tmp_path, capsys):
    def run(*arguments):
        main(["anonymise", *map(str, arguments), "--out", str(tmp_path / "out.csv"), "--json"])
        with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
            return json.loads(capsys.readouterr().out), list(map(tuple, csv.reader(file)))

    return run


def adult_columns():
    return {name: real(f"microdata/adult/adult_hierarchy_{name}.csv") for name in HIERARCHIES}


@pytest.mark.full
@pytest.mark.parametrize(
    ("k", "method"), [(2, "mdav"), (5, "mdav"), (20, "mdav"), (5, "recoding"), (5, "resampling")]
)
def test_adult(anonymise, k, method):
    columns = [f"--column={name}={file}" for name, file in adult_columns().items()]
    report, (header, *rows) = anonymise(
        "table",
        real("microdata/adult/adult.csv"),
        "--k",
        k,
        "--method",
        method,
        *columns,
        "--column=sex",
        "--keep=salary-class",
    )
    assert header == ("sex", *HIERARCHIES, "salary-class")
    assert report["smallest_group"] == min(Counter(row[:-1] for row in rows).values()) >= k
    assert (report["records"], len(rows), sum(row[-1] == ">50K" for row in rows)) == (
        30162,
        30162,
        7508,
    )
    assert 0 < report["linkage_risk"] <= 1 / k


@pytest.mark.full
def test_on_adult_meaning_loses_less_than_the_mode():
    data = relatum.read_microdata(real("microdata/adult/adult.csv"))
    protect = [
        Protected(name, Semantics(relatum.read_taxonomy(f))) for name, f in adult_columns().items()
    ]
    ours, theirs = (anonymise_table(data, protect, k=5, semantic=x) for x in (True, False))
    assert ours.information_loss < theirs.information_loss


@pytest.mark.parametrize("seed", range(30))
def test_random_tables(anonymise, tmp_path, seed):
    rng = random.Random(seed)
    count = rng.randint(2, 60)
    k, ills = rng.randint(2, min(count, 8)), ["flu", "Flu", "cold", "colic", "ulcer", "", "#x, y"]
    rows = [
        (
            f"id{n}",
            rng.choice([*ills, f"name{n}"]),
            rng.choice(["", "?", -1.5, 0.001, 7, 1e6]),
            rng.choice(["007", "7", f"0{n}99"]),
            n,
        )
        for n in range(count)
    ]
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "ill", "x", "zip", "n"), *rows])
    (tmp_path / "ills.csv").write_text("flu;lung;*\ncold;lung;*\ncolic;gut;*\nulcer;gut;*\n")
    how = [
        "--method",
        ["mdav", "recoding", "resampling"][seed % 3],
        "--centroid",
        rng.choice(["sample", "taxonomy"]),
    ]
    columns = [f"--column=ill={tmp_path / 'ills.csv'}", "--column=x=number", "--column=zip=flat"]
    report, (header, *out) = anonymise(
        "table", tmp_path / "in.csv", "--k", k, *columns, *how, "--keep", "n"
    )
    assert header == ("ill", "x", "zip", "n")
    assert report["smallest_group"] == min(Counter(row[:3] for row in out).values()) >= k
    order = [int(row[3]) for row in out]
    assert sorted(order) == list(range(count))
    assert count < 15 or order != sorted(order)
    assert not any("name" in row[0] or row[2].endswith("99") for row in out)
    assert set(report["unknown"].get("ill", ())) == {row[1] for row in rows} - set(ills[:6])
    assert report["linkage_risk"] <= 1 / k + 1e-9


def test_refusals():
    data, ill = Microdata(["ill", "age"], [["flu", "old"], ["cold", "3"]]), [Protected("ill")]
    for protect, options, cause in [
        (ill, {"k": 3}, ("too_few_records", 2)),
        (ill, {"k": 1}, ("k_too_small",)),
        (ill, {"k": 2, "keep": ["Ill"]}, ("column_named_twice",)),
        ([Protected("agee")], {"k": 2}, ("unknown_name", "age?")),
        ([Protected("age", kind="number")], {"k": 2}, ("bad_number", "“age”", 1)),
        (
            [Protected("ill", Semantics(ILLS, mapping={"flu": "x"}))],
            {"k": 2},
            ("unknown_mapped_term",),
        ),
    ]:
        with raising(*cause):
            anonymise_table(data, protect, **options)


def test_one_word_among_numbers_is_pointed_out():
    data = Microdata(["age"], [["30"], ["about 40"], ["50"]])
    assert says(
        anonymise_table(data, [Protected("age")], k=2).warnings[0], "mixed_column", "“about 40”"
    )


def test_nobodys_own_spelling_or_number_is_written():
    meaning = Semantics(ILLS, mapping={"Anna's flu": "flu"})
    rows = [["Anna's flu", ""], ["cold", "87123.45"], ["colic", "50"], ["colic", "52"]]
    protect = [Protected("ill", meaning), Protected("pay")]
    released = anonymise_table(Microdata(["ill", "pay"], rows), protect, k=2).rows
    assert set(released) == {("cold", ""), ("colic", "51")}
    sets = anonymise_sets([{"Anna's flu"}, {"cold"}], k=2, semantics=meaning).rows
    assert sets == [["cold"], ["cold"]]


@pytest.mark.parametrize(
    ("cells", "mean"),
    [("1,200 900", None), ("1.200 900", None), ("1,200 0,8", "1"), ("1.250 2.750", "2")],
)
def test_a_separator_for_thousands_is_not_taken_for_a_decimal_mark(cells, mean):
    data = Microdata(["pay"], [[cell] for cell in cells.split()])
    if mean:
        assert anonymise_table(data, [Protected("pay")], k=2).rows == [(mean,), (mean,)]
    else:
        with raising("ambiguous_number", 1):
            anonymise_table(data, [Protected("pay")], k=2)


@pytest.mark.parametrize("method", [(), ("--method=private", "--epsilon=1")])
def test_a_record_with_no_values_is_still_a_record(anonymise, tmp_path, method):
    (tmp_path / "in.csv").write_text("job,age\nnurse,3\n,\n\npilot,4\npilot,5\n")
    how = ("--k=2", "--column=job=values:nurse,pilot", *method)
    assert len(anonymise("table", tmp_path / "in.csv", *how)[1]) == 1 + 4


def test_the_command_spares_originals_and_does_not_take_a_table_for_sets(
    anonymise, tmp_path, capsys
):
    table, content = tmp_path / "in.csv", "user,tag\nann,rock\nann,pop\nbo,rock\nbo,pop\n"
    table.write_text(content)
    for arguments, cause in [
        (("sets", table), "table_not_sets"),
        (("table", table, "--column=tag", "--chart", table), "would_overwrite"),
    ]:
        with raising(cause):
            anonymise(*arguments, "--k=2")
    assert table.read_text() == content
    assert anonymise("sets", table, "--k=2", "--by", "user", "tag")[1] == [("pop", "rock")] * 2


def test_the_distance_between_sets_and_their_prototype():
    domain = MEANING.domain(["flu", "cold", "colic", "qqq", "rrr", "*"])
    space = SetSpace([np.array(items) for items in ([0], [1, 2, 3], [3, 4])], np.ones(3), domain)
    expected = [(NEAR + NEAR + FAR + 1) / 4, 0, (1 + 1 + 0 + 0 + 1) / 5]
    assert space.from_set(space.sets[1]) == pytest.approx(expected)
    # The two commonest items are flu and cold, but flu stands for cold, and nothing for the gut.
    sets = [
        {"flu", "cold"},
        {"flu", "cold"},
        {"flu", "colic"},
        {"asthma", "colic"},
        {"flu", "ulcer"},
    ]
    assert anonymise_sets(sets, k=5, semantics=MEANING).rows == [["colic", "flu"]] * 5
    assert anonymise_sets([{"me"}, {"you"}], k=2).rows == [["*"]] * 2


def test_baskets_as_a_spreadsheet_saves_them(anonymise, tmp_path):
    (tmp_path / "in.csv").write_text("sep=;\nsoft\xa0cheese;tea\nsoft cheese;tea;;\n")
    assert anonymise("sets", tmp_path / "in.csv", "--k=2")[1] == [("soft cheese", "tea")] * 2


def test_groceries(anonymise, wordnet):
    report, rows = anonymise("sets", real("microdata/groceries.csv"), "--k=5", "--taxonomy=wordnet")
    assert (len(rows), min(Counter(map(frozenset, rows)).values())) == (
        9835,
        report["smallest_group"],
    )
    assert report["smallest_group"] >= 5
    assert sum(map(len, rows)) == pytest.approx(43367, rel=0.05)
    assert Counter(item for row in rows for item in row).most_common(1)[0][0] == "whole milk"


def test_lastfms_users(anonymise, lastfm):
    men = real("benchmarks/MEN_dataset_natural_form_full")
    report, rows = anonymise("sets", lastfm_files()[0], "--k=5", "--benchmark", men)
    assert len(rows) == 1892
    assert min(Counter(map(frozenset, rows)).values()) >= 5
    (change,), benchmark = report["user_cosine"], relatum.read_benchmark(men)
    before = relatum.evaluate(relatum.make_measure("user-cosine", lastfm, binary=True), benchmark)
    assert (change["before"], change["pairs_before"]) == (pytest.approx(before.spearman.value), 235)
    users = {word: {at for at, row in enumerate(rows) if word in row} for word in benchmark.words}
    after = [
        (len(users[a] & users[b]) / (len(users[a]) * len(users[b])) ** 0.5, score)
        for (a, b), score in zip(benchmark.pairs, benchmark.scores, strict=True)
        if users[a] and users[b]
    ]
    assert change["after"] == pytest.approx(
        spearmanr(*zip(*after, strict=True)).statistic, abs=1e-3
    )
