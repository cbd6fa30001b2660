import csv
import hashlib
import io
import json
import random
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import relatum
from relatum.evaluation.ranking import rank_by_spearman
from relatum.files.input_file import write_zip
from relatum.publishing.bundle.bundle import write_bundle
from relatum.publishing.verifying import files, tables, verify
from relatum.publishing.verifying.verify import verify_bundle
from relatum_site.cli import main
from tests.bundles import made_up, unpacked
from tests.data import ROOT
from tests.messages import holds, raising, says


@pytest.fixture(scope="module")
def content():
    return write_bundle(made_up())


@pytest.fixture
def folder(content, tmp_path):
    return unpacked(content, tmp_path)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "bundle.zip").write_bytes(content)
        return tmp_path / "bundle.zip"

    return save


def sum_again(folder):
    """As somebody would who changed a file on purpose."""
    paths = (path for path in folder.iterdir() if path.name != "SHA256SUMS")
    sums = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in paths)
    (folder / "SHA256SUMS").write_text("".join(sums))


def change(folder, name, place, value):
    """Set a cell of a CSV file, by its row and column, or a value of a JSON file, by its keys."""
    path = folder / name
    is_table, text = name.endswith(".csv"), path.read_text()
    inner = whole = list(csv.reader(io.StringIO(text))) if is_table else json.loads(text)
    for key in place[:-1]:
        inner = inner[key]
    inner[place[-1]] = value
    with path.open("w", newline="") as out:
        csv.writer(out).writerows(whole) if is_table else json.dump(whole, out)
    sum_again(folder)


def test_the_leaderboard_follows_from_the_files_alone(folder):
    def table(name):
        return list(csv.DictReader(io.StringIO((folder / name).read_text())))

    people = np.array([float(row["score"]) for row in table("scores.csv")])
    baselines, repeated = table("baselines.csv"), verify_bundle(folder)
    shared = np.array([all(row.values()) for row in baselines])
    assert (repeated.answers, repeated.pairs, repeated.notes, shared.sum()) == (90, 30, [], 24)
    for stated, found in zip(table("leaderboard.csv"), repeated.leaderboard, strict=True):
        scores = np.array([float(row[stated["measure"]] or "nan") for row in baselines])
        ranks = stats.rankdata(scores, nan_policy="omit")
        expected = {
            "spearman_all": stats.spearmanr(np.nan_to_num(ranks, nan=np.nanmean(ranks)), people),
            "own_spearman": stats.spearmanr(scores, people, nan_policy="omit"),
            "spearman": stats.spearmanr(scores[shared], people[shared]),
        }
        for name, theirs in expected.items():
            assert found[name] == float(stated[name]) == pytest.approx(theirs.statistic)


@pytest.mark.parametrize("seed", range(6))
def test_any_bundle_that_relatum_writes_passes(seed, saved):
    rng = random.Random(seed)
    words = ["null", "NA", "007", "7", '"', "a,b", "#x", "Cat", "cat", "=1", "猫", "word1"]
    words += [relatum.Term("cat", "NA"), relatum.Term("cat", context="A *cat*, say.", concept="1")]
    names = [
        "word1",
        "simulated",
        "=x",
        "measure =x",
        "0.5",
        "nan",
        'a,"b',
        "α  β",
        "word1_context",
    ]
    pairs = [(a, b) for at, a in enumerate(words) for b in words[:at]]
    made = made_up(
        rng.sample(pairs, [4, 9, 10, 11, 40, 80][seed]),
        rng.sample(names, [1, 9, 2, 9, 1, 9][seed]),
        seed=seed,
        simulated=seed % 2 == 0,
    )
    found = verify_bundle(saved(write_bundle(made)))
    assert (found.verdict["standings"], found.notes) == (made.verdict["standings"], [])


def test_the_command(content, saved, folder, capsys):
    main(["verify", str(saved(content))])
    assert holds(capsys.readouterr().out, "checksums", 30, 90, "good", "patchy", 24, "patchy")
    for path in (folder, folder.parent):
        main(["verify", str(path), "--json"])
        shown = json.loads(capsys.readouterr().out)
        assert (shown["format_version"], shown["verdict"]["best"]) == (3, "good")
    (folder / "scores.csv").write_text("")
    with raising("file_changed", "scores.csv"):
        main(["verify", str(folder)])


def test_every_file_is_covered(folder):
    for path in sorted(set(folder.iterdir()) - {folder / "SHA256SUMS"}):
        whole, sums = path.read_bytes(), (folder / "SHA256SUMS").read_text()
        path.write_bytes(whole[:-1])
        with raising("file_changed", path.name):
            verify_bundle(folder)
        path.unlink()
        with raising("file_missing", path.name):
            verify_bundle(folder)
        others = (line for line in sums.splitlines(True) if line.split()[1] != path.name)
        (folder / "SHA256SUMS").write_text("".join(others))
        with raising("sum_missing", path.name):
            verify_bundle(folder)
        path.write_bytes(whole)
        (folder / "SHA256SUMS").write_text(sums)


@pytest.mark.parametrize(
    ("name", "place", "value", "expected"),
    [
        ("ratings.csv", (1, 3), "3.5", ("hash_differs", "ratings.csv")),
        ("ratings.csv", (1, 0), "somebody", ("hash_differs",)),
        ("ratings.csv", (2, 1), "other", ("malformed_bundle", "ratings.csv", 2)),
        ("scores.csv", (2, 2), "9.75", ("score_differs", "a1 / b1", "9.75")),
        ("scores.csv", (2, 2), "nan", ("malformed_bundle", "scores.csv", "nan")),
        ("scores.csv", (0, 2), "mean", ("malformed_bundle", "scores.csv", 3)),
        ("baselines.csv", (2, 3), "-99", ("result_differs", "leaderboard.csv")),
        ("baselines.csv", (3, 0), "other", ("malformed_bundle", "baselines.csv", 3)),
        ("leaderboard.csv", (1, 1), "0.999", ("result_differs", "spearman_all", "good", "0.999")),
        ("leaderboard.csv", (1, 2), "0.999", ("result_differs", "spearman_all_low")),
        ("leaderboard.csv", (1, 0), "mine", ("result_differs", "mine", "good")),
        ("verdict.json", ("best",), "poor", ("result_differs", "verdict.json", "poor", "good")),
        ("verdict.json", ("standings", 0), None, ("result_differs", "verdict.json")),
        ("verdict.json", ("seed",), 1, ("result_differs",)),
        ("verdict.json", ("seed",), -1, ("malformed_bundle", "seed")),
        ("verdict.json", ("look",), "1", ("malformed_bundle", "look")),
        ("manifest.json", ("simulated",), True, ("hash_differs",)),
        ("manifest.json", ("format_version",), 4, ("newer_format", 4)),
        ("manifest.json", ("kind",), "other", ("unknown_kind", "other")),
        ("manifest.json", ("baselines", 0), [], ("malformed_bundle", "manifest.json")),
    ],
)
def test_a_change_is_found_even_with_new_sums(folder, name, place, value, expected):
    change(folder, name, place, value)
    with raising(*expected):
        verify_bundle(folder)


def test_other_versions_may_differ_only_in_what_is_resampled(folder):
    change(folder, "manifest.json", ("made_with", "numpy"), "1.0")
    assert verify_bundle(folder).notes == []
    change(folder, "leaderboard.csv", (1, 2), "0.5")
    assert says(verify_bundle(folder).notes, "other_samples", 1, "spearman_all_low", "0.5")
    change(folder, "leaderboard.csv", (2, 1), "0.5")
    with raising("result_differs", "spearman_all of"):
        verify_bundle(folder)


def test_a_zip_that_is_cut_short_or_damaged(content, saved):
    for size in (2, 100, len(content) // 2, len(content) - 1):
        with raising("damaged_bundle"):
            verify_bundle(saved(content[:size]))
    rng, whole = random.Random(0), verify_bundle(saved(content))
    for at in [*rng.sample(range(len(content)), 40), *range(len(content) - 110, len(content))]:
        damaged = content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :]
        try:
            with files.open_bundle(saved(damaged)) as found:
                assert len(files.check_sums(found)) == whole.files  # It was a date, or the like.
        except relatum.InputError as error:
            assert error.code in (
                "damaged_bundle",
                "file_missing",
                "not_a_bundle",
                "bundle_too_large",
            )


def test_what_is_no_bundle(saved, folder, tmp_path):
    for content in (b"", b"cat,dog,1\n", write_zip({"a.txt": b""})):
        with raising("not_a_bundle"):
            verify_bundle(saved(content))
    with raising("cannot_open"):
        verify_bundle(tmp_path / "none.zip")
    with raising("several_bundles"):
        verify_bundle(saved(write_zip({"a/SHA256SUMS": b"", "b/SHA256SUMS": b""})))
    with raising("file_twice", "scores.csv"):
        verify_bundle(saved(write_zip({"a/Scores.csv": b"", "a/./scores.csv": b""})))
    (folder / "SHA256SUMS").write_text(f"{'0' * 64}  ../bundle.zip\n")
    with raising("damaged_bundle", 1):
        verify_bundle(folder)


def test_what_people_and_their_systems_do_to_a_bundle(folder, saved):
    sums = folder / "SHA256SUMS"
    sums.write_bytes(b"\xef\xbb\xbf" + sums.read_bytes().replace(b"\n", b" \r\n"))
    (folder / ".gitattributes").write_text("")
    (folder / "notes.txt").write_text("")
    again = {f"x/y/{path.name}": path.read_bytes() for path in folder.iterdir()}
    for path in (folder, saved(write_zip(again | {"__MACOSX/x/y/._SHA256SUMS": b""}))):
        (note,) = verify_bundle(path).notes
        assert says(note, "not_covered", "notes.txt") and "git" not in note
    table = folder / "scores.csv"
    table.write_bytes(table.read_bytes().replace(b"\n", b"\r\n"))
    with raising("line_endings_changed", "scores.csv"):
        verify_bundle(folder)


@pytest.mark.parametrize(
    ("module", "limit", "most"),
    [
        *((files, "MAX_BYTES", 1000), (files, "MAX_FILES", 5), (files, "MAX_DOCUMENT", 100)),
        *((tables, "MAX_PAIRS", 29), (tables, "MAX_ANSWERS", 89), (verify, "MAX_MEASURES", 2)),
    ],
)
def test_limits(content, saved, monkeypatch, module, limit, most):
    monkeypatch.setattr(module, limit, most)
    with raising("bundle_too_large", most):
        verify_bundle(saved(content))


def test_a_bundle_without_baselines_says_so(saved):
    made = made_up()
    for one in (replace(made, verdict=None), replace(made, baselines=made.baselines[1:])):
        found = verify_bundle(saved(write_bundle(one)))
        assert (found.answers, found.leaderboard) == (90, None)
        assert says(found.notes, "no_baselines")


def test_a_bundle_of_the_first_release_has_its_sums_checked(tmp_path, saved):
    stored = zipfile.ZipFile(ROOT / "tests/stored/0.1.0.zip")
    with closing(sqlite3.connect(stored.extract("data/relatum.sqlite3", tmp_path))) as database:
        (old,) = database.execute("SELECT content FROM evaluation_bundle").fetchone()
    found = verify_bundle(saved(old))
    assert (found.format_version, found.leaderboard) == (1, None)
    assert says(found.notes, "old_bundle", 1)
    folder = unpacked(old, tmp_path / "old")
    (folder / "ratings.csv").write_text("")
    with raising("file_changed", "ratings.csv"):
        verify_bundle(folder)


def test_a_release_does_not_replace_a_file_of_the_same_name(tmp_path):
    folder = unpacked(made_up(extras={"ratings.csv": ("Ages.", b"age\n")}), tmp_path)
    assert (folder / "released-ratings.csv").read_bytes() == b"age\n"
    assert verify_bundle(folder).answers == 90


@pytest.mark.parametrize("size", [2, 4, 12, 13, 60, 1500])
def test_the_ranking_by_spearman_alone_is_that_of_rank_measures(size):
    rng = np.random.default_rng(size)
    people = rng.integers(6, size=size).astype(float)
    scores = {f"m{at}": (people + rng.normal(0, at, size)).round() for at in range(1, 6)}
    scores |= {"flat": np.ones(size), "twin": 2 * scores["m2"]}
    scores["m3"][::4] = np.nan
    benchmark = relatum.Benchmark([relatum.WordPair("a", str(at)) for at in range(size)], people)
    whole, (shared, found) = (
        relatum.rank_measures(scores, benchmark),
        rank_by_spearman(scores, people),
    )
    assert (shared, found.keys()) == (whole.pairs_shared, scores.keys())
    for standing in whole.standings:
        (ours, groups), theirs = found[standing.measure], standing.shared.spearman
        assert (ours.value, ours.interval, groups) == (
            pytest.approx(theirs.value),
            pytest.approx(theirs.interval),
            standing.groups,
        )
