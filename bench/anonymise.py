"""Anonymising Adult: time and memory, loss against a baseline, and what privacy costs.

Arguments: the folder with adult.csv and ARX's hierarchies, and optionally a file for the chart.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import relatum
from bench.importing import measure
from relatum.privacy.operators import Semantics
from relatum.publishing.charts.privacy import trade_off_chart

FLAT = {"sex": ["Male", "Female"], "salary-class": ["<=50K", ">50K"]}


def share_misplaced(data: relatum.Microdata, release: relatum.Release) -> float:
    """The total variation distance between each column's values before and after, averaged."""
    gaps = []
    for at, name in enumerate(release.header or ()):
        _, codes = np.unique(
            [data.column(name), [row[at] for row in release.rows]], return_inverse=True
        )
        before, after = (np.bincount(x, minlength=codes.max() + 1) for x in codes.reshape(2, -1))
        gaps.append(np.abs(before - after).sum() / 2 / len(release.rows))
    return float(np.mean(gaps))


def main(folder: str, chart: str | None = None) -> None:
    table = str(Path(folder, "adult.csv"))
    files = {
        path.stem.rpartition("_")[2]: path for path in sorted(Path(folder).glob("*hierarchy*"))
    }
    columns = [
        f"--column={spec}" for spec in (*(f"{n}={path}" for n, path in files.items()), *FLAT)
    ]
    with tempfile.TemporaryDirectory() as out:
        command = ("-m", "relatum_site", "anonymise", "table", table, "--k=5", f"--out={out}/a.csv")
        seconds, peak = sorted(measure(*command, *columns) for _ in range(3))[1]
    print(f"{len(columns)} columns at k = 5: {seconds:.1f} s, {peak:.2f} GB (targets 10 s, 1 GB)")

    data = relatum.read_microdata(table)
    protect = [relatum.Protected(n, Semantics(relatum.read_taxonomy(f))) for n, f in files.items()]
    protect += [relatum.Protected(name, values=values) for name, values in FLAT.items()]
    points = []
    for k in (2, 3, 5, 10, 20, 50, 100):
        ours, baseline = (
            relatum.anonymise_table(data, protect, k=k, semantic=x) for x in (True, False)
        )
        points.append(ours.as_json() | {"k": k, "baseline_loss": baseline.information_loss})
    drawn = trade_off_chart(points)
    print(drawn.render("csv").decode())
    if chart:
        Path(chart).write_bytes(drawn.render("png"))

    print("The share of values misplaced, by MDAV and with epsilon 1 and 10:")
    for k in (5, 100, 1000, 10_000):
        made = [relatum.anonymise_table(data, protect, k=k)]
        made += [
            relatum.anonymise_table(data, protect, k=k, method="private", epsilon=e)
            for e in (1, 10)
        ]
        print(f"  k = {k}:", *(f"{share_misplaced(data, release):.2f}" for release in made))


if __name__ == "__main__":
    main(*sys.argv[1:])
