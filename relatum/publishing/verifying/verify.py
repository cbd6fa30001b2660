"""Whether a bundle is whole, and whether its results follow from its data."""

import csv
import io
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from relatum.errors import Message, quoted
from relatum.evaluation.verdict import choose_measure
from relatum.judgments.benchmarks.benchmark import Benchmark
from relatum.judgments.kinds import KINDS
from relatum.publishing.bundle import leaderboard
from relatum.publishing.bundle.dataset import answers_file
from relatum.publishing.bundle.leaderboard import Row
from relatum.publishing.bundle.manifest import FORMAT_VERSION, MANIFEST, SUMS, made_with
from relatum.publishing.verifying import tables
from relatum.publishing.verifying.files import Files, check_sums, open_bundle, some

MAX_MEASURES = 250
TOLERANCE = 1e-6
_IN_EVERY_BUNDLE = ("README.md", "benchmark.tsv", "croissant.json", "scores.csv")
_ONLY_SINCE_3 = {MANIFEST, "baselines.csv", "leaderboard.csv", "scores.json", "mteb_task.py"}
_MANIFEST_TYPES: dict[str, type] = {
    **{"made_with": dict, "content_hash": str, "kind": str, "scale": list, "simulated": bool},
    **{"files": list, "baselines": list},
}
_VERDICT_TYPES: dict[str, type | tuple[type, ...]] = {
    "seed": int,
    "look": int,
    "tolerance": (int, float),
    "standings": list,
}
_EXACT = ("best", "pairs", "lead")
_FROM_SAMPLES = ("contenders", "decided", "outcome", "max_loss", "pairs_needed", "lead_ci")


@dataclass(frozen=True)
class Verification:
    """What was checked. Whatever could not be is None, and a note says why."""

    format_version: int
    files: int
    """How many match their sums."""
    notes: list[Message]
    simulated: bool | None = None
    content_hash: str | None = None
    answers: int | None = None
    pairs: int | None = None
    verdict: Mapping[str, Any] | None = None
    """As it was computed again, and so is the `leaderboard`."""
    leaderboard: list[Row] | None = None


class _Claim(NamedTuple):
    file: str
    what: str
    stated: object
    found: object
    is_resampled: bool


def verify_bundle(path: str | Path) -> Verification:
    """Check a bundle's sums, and compute its hash, scores, verdict and leaderboard again.

    Args:
        path: Its zip, or the unpacked folder.

    Returns:
        What was checked, and the results as they were computed again.

    Raises:
        InputError: If it is damaged, was changed, is too large, or its results do not follow.
    """
    with open_bundle(Path(path)) as files:
        covered = check_sums(files)
        _require(
            files, covered, [*_IN_EVERY_BUNDLE, *[MANIFEST] * bool(_ONLY_SINCE_3 & {*files.sizes})]
        )
        notes = []
        if others := {name for name in files.sizes if name[0] != "."} - {*covered, SUMS}:
            notes.append(
                Message("not_covered", f"Not part of it, and not checked: {some(others)}.")
            )
        if MANIFEST in covered:
            return _recompute(files, covered, notes)
        version = 2 if "verdict.json" in covered or "version 2." in _sums_line(files) else 1
        old = (
            f"This bundle has format {version}, which holds no baselines' scores, so only its sums "
            "were checked. Its authors get the present format by changing its description."
        )
        return Verification(version, len(covered), [Message("old_bundle", old), *notes])


def _sums_line(files: Files) -> str:
    """Formats 1 and 2 give their number only in the README's table of files."""
    lines = files.text("README.md").splitlines()
    return next((line for line in lines if line.startswith(f"| `{SUMS}`")), "")


def _require(files: Files, covered: list[str], needed: list[str]) -> None:
    if lacking := {*needed} - {*covered}:
        cause = f"{SUMS} has no sum for {some(lacking)}: it was changed or cut short."
        raise files.error(cause, "sum_missing")


def _recompute(files: Files, covered: list[str], notes: list[Message]) -> Verification:
    manifest = _manifest(files)
    kind, names = KINDS[manifest["kind"]], [one["name"] for one in manifest["baselines"]]
    results = ["baselines.csv", "leaderboard.csv", "verdict.json"] * bool(names)
    _require(files, covered, [*manifest["files"], answers_file(kind), *results])
    benchmark = tables.read_scores(files)
    checked = Verification(
        manifest["format_version"],
        len(covered),
        notes,
        manifest["simulated"],
        manifest["content_hash"],
        _check_answers(files, manifest, benchmark),
        len(benchmark.pairs),
    )
    if not names:
        why = (
            "A measure was removed before the bundle was made, so its verdict cannot be repeated."
            if "verdict.json" in covered
            else "It was made without a verdict, so it has no leaderboard to repeat."
        )
        return replace(checked, notes=[Message("no_baselines", why), *notes])

    stated = _typed(files, "verdict.json", files.document("verdict.json"), _VERDICT_TYPES)
    seed, look, tolerance = stated["seed"], stated["look"], stated["tolerance"]
    if seed < 0 or not 1 <= look <= 10_000 or not 0.001 <= tolerance <= 2:
        raise files.malformed("verdict.json", "its seed, look or tolerance is out of range")
    scores = tables.read_baselines(files, benchmark.pairs, names)
    verdict = choose_measure(scores, benchmark, seed, look=look, tolerance=tolerance).as_json()
    rows = leaderboard.leaderboard_rows(benchmark, scores, verdict, seed=seed)
    claims = [*_of_leaderboard(files, rows), *_of_verdict(stated, verdict)]
    wrong = [claim for claim in claims if not _agree(claim.stated, claim.found)]
    has_same_samples = manifest["made_with"] == made_with()
    for claim in sorted(wrong, key=lambda claim: claim.is_resampled):
        if has_same_samples or not claim.is_resampled:
            raise files.error(
                f"its results do not follow from its data. {_told(claim)}", "result_differs"
            )
    if wrong:
        other = (
            "It was made with another version of Relatum or NumPy, whose bootstrap may draw other "
            f"samples. The correlations agree, but {len(wrong):,} of the figures that rest on "
            f"those samples differ. {_told(wrong[0])}"
        )
        notes = [Message("other_samples", other), *notes]
    return replace(checked, notes=notes, verdict=verdict, leaderboard=rows)


def _manifest(files: Files) -> dict[str, Any]:
    manifest = _typed(files, MANIFEST, files.document(MANIFEST), {"format_version": int})
    if (version := manifest["format_version"]) > FORMAT_VERSION:
        cause = f"it has format {version}, from a newer Relatum. Upgrade to check more than sums."
        raise files.error(cause, "newer_format")
    baselines = _typed(files, MANIFEST, manifest, _MANIFEST_TYPES)["baselines"]
    if len(baselines) > MAX_MEASURES:
        raise files.too_large("measures", MAX_MEASURES)
    names = [one.get("name") if isinstance(one, dict) else None for one in baselines]
    if not all(isinstance(x, str) for x in (*names, *manifest["files"])) or len({*names}) < len(
        names
    ):
        raise files.malformed(MANIFEST, "each file and baseline needs a name of its own")
    if manifest["kind"] not in KINDS:
        cause = f"its kind of judgment, {quoted(manifest['kind'])}, is not known to this Relatum."
        raise files.error(cause, "unknown_kind")
    return manifest


def _typed(
    files: Files, file: str, document: dict[str, Any], types: Mapping[str, type | tuple[type, ...]]
) -> dict[str, Any]:
    for name, wanted in types.items():
        if not isinstance(document.get(name), wanted):
            raise files.malformed(file, f"“{name}” is missing or of the wrong type")
    return document


def _check_answers(files: Files, manifest: Mapping[str, Any], benchmark: Benchmark) -> int:
    """Return their number, if they give the cited hash and each pair's score."""
    kind, pairs = KINDS[manifest["kind"]], benchmark.pairs
    answers, file = tables.read_answers(files, kind, pairs), answers_file(kind)
    found = tables.content_hash(
        answers, pairs, scale=manifest["scale"], simulated=manifest["simulated"]
    )
    if found != manifest["content_hash"]:
        cause = f"{file} does not hold the answers that were frozen: its content hash is {found}."
        raise files.error(cause, "hash_differs")
    scores = kind.scores(kind.collect(pairs, answers))
    for at in np.flatnonzero(~np.isclose(scores, benchmark.scores, rtol=0, atol=TOLERANCE)):
        cause = (
            f"scores.csv gives {quoted(' / '.join(pairs[at]))} a score of "
            f"{benchmark.scores[at]:.7g}, but {file} gives {scores[at]:.7g}."
        )
        raise files.error(cause, "score_differs")
    return len(answers)


def _of_leaderboard(files: Files, rows: list[Row]) -> Iterator[_Claim]:
    file, columns = "leaderboard.csv", list(leaderboard.COLUMNS)
    written = leaderboard.leaderboard_file(rows, simulated=False).decode()
    _, *found = csv.reader(io.StringIO(written))
    header, *stated = islice(files.rows(file), len(rows) + 2)
    if header[: len(columns)] != columns or len(stated) != len(found):
        raise files.malformed(
            file, "it does not have a row for each baseline, with the usual columns"
        )
    for theirs, ours in zip(stated, found, strict=True):
        for column, *cells in zip(columns, theirs, ours, strict=False):
            what = "the next measure" if column == "measure" else f"{column} of {quoted(ours[0])}"
            first, second = cells if column == "measure" else map(_as_number, cells)
            yield _Claim(file, what, first, second, column in leaderboard.RESAMPLED)


def _of_verdict(stated: Mapping[str, Any], found: Mapping[str, Any]) -> Iterator[_Claim]:
    file = "verdict.json"
    for name in (*_EXACT, *_FROM_SAMPLES):
        yield _Claim(file, name, stated.get(name), found[name], name in _FROM_SAMPLES)
    counts = (len(stated["standings"]), len(found["standings"]))
    yield _Claim(file, "the number of measures", *counts, False)
    for theirs, ours in zip(stated["standings"], found["standings"], strict=False):
        for name, value in ours.items():
            given = theirs.get(name) if isinstance(theirs, dict) else None
            is_resampled = name in ("spearman_all_ci", *leaderboard.RESAMPLED)
            yield _Claim(file, f"{name} of {quoted(ours['measure'])}", given, value, is_resampled)


def _as_number(cell: str) -> float | str:
    try:
        return float(cell)
    except ValueError:
        return cell


def _agree(stated: object, found: object) -> bool:
    if isinstance(stated, list) and isinstance(found, list):
        return len(stated) == len(found) and all(map(_agree, stated, found))
    if isinstance(stated, float) and isinstance(found, float):
        return math.isclose(stated, found, rel_tol=0, abs_tol=TOLERANCE)
    return stated == found


def _told(claim: _Claim) -> str:
    stated, found = (
        f"{x:.7g}" if isinstance(x, float) else quoted(str(x)) for x in (claim.stated, claim.found)
    )
    return f"{claim.file} gives {claim.what} as {stated}, but it comes out as {found}."
