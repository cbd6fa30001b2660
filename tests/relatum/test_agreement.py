from itertools import combinations

import krippendorff
import numpy as np
import pytest
from scipy import stats

from relatum import Benchmark, Ratings, WordPair, agreement, read_ratings
from relatum.files.input_file import InputFile
from relatum.judgments.files import write_judgments
from relatum.judgments.ratings.kind import RATING
from relatum.publishing.charts.agreement import deviation_chart, moving_average
from tests.data import real
from tests.messages import raising, says

NAMES = [
    *("alpha_interval", "alpha_ordinal", "icc_1_1", "icc_1_k"),
    *("spearman_pairwise", "spearman_rest"),
]


def from_table(table):
    """One row per rater, with NaN for unrated."""
    table = np.array(table, dtype=float)
    pairs = [WordPair("w", str(n)) for n in range(table.shape[1])]
    cells = np.argwhere(~np.isnan(table))
    return Ratings.from_rows(pairs, [(f"r{r}", p, table[r, p]) for r, p in cells])


def small(text):
    rows = [row.replace("-", "nan").split(",") for row in text.split("/")]
    return agreement(from_table(rows))


def random_table(seed):
    rng = np.random.default_rng(seed)
    table = np.clip(rng.uniform(0, 10, 40) + rng.normal(0, 2.5, (9, 40)), 0, 10).round()
    return np.where(rng.random(table.shape) < rng.uniform(0.3, 0.6), np.nan, table)


def read(content):
    return read_ratings(InputFile.from_bytes("in.csv", content.encode()))


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "size", "expected"),
    [
        ("ws353-set1.csv", (1989, 13), [0.6664, 0.6003, 0.6677, 0.9631, 0.6774, 0.7965]),
        ("ws353-set1.tab", (1989, 13), [0.6664, 0.6003, 0.6677, 0.9631, 0.6774, 0.7965]),
        ("ws353-set2.csv", (3200, 16), [0.4729, 0.4916, 0.4741, 0.9352, 0.5594, 0.7258]),
        ("lm659-relatedness.csv", (13117, 78), [0.3568, 0.3565]),
    ],
)
def test_reference_values_on_real_ratings(name, size, expected):
    result = agreement(read_ratings(real(f"ratings/{name}")))
    assert (result.ratings, result.raters) == size
    assert [round(getattr(result, name).value, 4) for name in NAMES[: len(expected)]] == expected


def test_small_cases():
    assert small("1,1,2 / 1,1,- / -,1,2").alpha_interval.value == 1
    assert small("0,10 / 10,0").alpha_interval.value == pytest.approx(-0.5)
    shifted = small("0,2,4,6 / 4,6,8,10")
    assert shifted.icc_1_1.value == pytest.approx(0.25)
    assert shifted.alpha_interval.value == pytest.approx(2 / 9)
    assert (shifted.pairs[0].mean, shifted.pairs[0].sd) == (2, pytest.approx(8**0.5))


def test_icc_with_unequal_counts_by_hand():
    # Pairs (1, 3) and (5, 7, 9): MSB = 30, MSW = 10/3, k0 = 2.4, and the harmonic count is 2.4.
    result = small("1,5 / 3,7 / -,9")
    assert result.icc_1_1.value == pytest.approx((30 - 10 / 3) / (30 + 1.4 * 10 / 3))
    assert result.icc_1_k.value == pytest.approx(1 - 10 / 3 / 30)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("-,-", "no_ratings"),
        ("1,2,3", "one_rater"),
        ("1,- / -,2", "no_shared_pairs"),
        ("7,7 / 7,7", "no_variation"),
    ],
)
def test_an_undefined_statistic_is_null_with_its_reason(text, reason):
    for estimate in small(text).statistics.values():
        assert estimate.value is None
        assert estimate.reason.code == reason


@pytest.mark.parametrize("seed", range(12))
def test_sparse_designs_against_other_libraries(seed):
    table = random_table(seed)
    result, rated = agreement(from_table(table)), ~np.isnan(table)
    for level in ("interval", "ordinal"):
        expected = krippendorff.alpha(table, level_of_measurement=level)
        assert getattr(result, f"alpha_{level}").value == pytest.approx(expected)
    pairwise = [
        stats.spearmanr(table[a, both], table[b, both]).statistic
        for a, b in combinations(range(9), 2)
        if (both := rated[a] & rated[b]).sum() >= 10
    ]
    assert result.spearman_pairwise.value == pytest.approx(np.mean(pairwise))
    rest = [
        stats.spearmanr(table[a, both], np.nanmean(np.delete(table, a, 0)[:, both], 0)).statistic
        for a in range(9)
        if (both := rated[a] & np.delete(rated, a, 0).any(0)).sum() >= 10
    ]
    assert result.spearman_rest.value == pytest.approx(np.mean(rest))


def test_long_and_wide_files_agree():
    long = "rating,word2,word1,worker_id\n0,b,a,x\n2.5,a,b,y\n4,d,c,x\n,d,c,y\n"
    for content in (
        long,
        "x,a,b,0\ny,b,a,2.5\nx,c,d,4\n",
        "w1;w2;mean;x;y\na;b;1;0;2,5\nc;d;4;4;\n",
    ):
        ratings = read(content)
        assert (list(ratings.raters), list(ratings.means)) == (["x", "y"], [1.25, 4])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "rater,word1,word2,rating\nx,a,b,1\nx,b,a,2\n",
            ("rated_twice", "line 3", "“x”", "line 2"),
        ),
        ("rater,word1,word2,rating\nx,a,b,lots\n", ("bad_number", "line 2", "“lots”")),
        ("rater,word1,word2,rating\n,a,b,1\n", ("no_rater", "line 2")),
        ("word1,word2,x,y\na,b,1,2\nc,d,3,4\ne,f,3,?\n", ("bad_number", "line 4", "“?”")),
        ("word1,word2,score\na,b,1\n", ("no_rater_columns",)),
        ("a,b,2,1,3\nc,d,5,4,6\n", ("mean_column",)),
    ],
)
def test_refusals(content, message):
    with raising(*message):
        read(content)


@pytest.mark.parametrize("file_format", ["tsv", "csv", "xlsx"])
def test_written_ratings_read_back(file_format):
    ratings = from_table(random_table(0))
    content = write_judgments(RATING, ratings, file_format=file_format, simulated=True)
    again = agreement(read_ratings(InputFile.from_bytes("out", content)))
    assert again.alpha_interval.value == pytest.approx(agreement(ratings).alpha_interval.value)


def test_figure_1_sorts_by_mean_and_smooths_the_deviation():
    ratings = from_table([[8, 0, 4, np.nan], [10, 0, np.nan, np.nan]])
    assert [tuple(row) for row in deviation_chart(Benchmark.of_ratings(ratings)).rows] == [
        (1, "w", "1", 0, 0, 0),
        (2, "w", "2", 4, None, pytest.approx(2**0.5 / 2)),
        (3, "w", "0", 9, pytest.approx(2**0.5), pytest.approx(2**0.5)),
    ]
    assert list(moving_average(np.array([1.0, 2, 6]), reach=1)) == [1.5, 3, 4]
    assert ratings.histograms(0, 10)[:2].tolist() == [[0] * 8 + [1, 0, 1], [2] + [0] * 10]


def test_pairs_that_differ_only_in_case_are_pointed_out(tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_text("rater,word1,word2,rating\na,bird,lamb,5\nb,lamb,Bird,3\n")
    ratings = read_ratings(path)
    assert len(ratings.pairs) == 2
    assert says(ratings.notes[0], "differ_in_case", "“bird / lamb”", "“lamb / Bird”")
