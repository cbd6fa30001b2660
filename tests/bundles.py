"""Bundles of made-up studies, without a site, and real TeX to read what is in them."""

import hashlib
import io
import json
import shutil
import subprocess
import zipfile
from datetime import date

import numpy as np

import relatum
from relatum.judgments.kinds import KINDS
from relatum.publishing.bundle.bundle import write_bundle
from relatum.publishing.bundle.dataset import Baseline, Credits, Dataset, Procedure
from relatum.terms import as_hashed
from tests.data import unavailable

CREDITS = Credits("Pets", ["A One"], "cc-by-4.0", "", "https://example.org/pets")


def made_up(
    pairs=30, names=("good", "poor", "patchy"), *, seed=0, raters=3, credits=CREDITS, **more
):
    """Everybody rates every pair. The measures get worse, and the last has gaps."""
    rng, simulated = np.random.default_rng(seed), more.pop("simulated", False)
    if isinstance(pairs, int):
        pairs = [(f"a{n}", f"b{n}") for n in range(pairs)]
    pairs, truth = [relatum.WordPair(*pair) for pair in pairs], rng.uniform(0, 10, len(pairs))
    rows = [
        (who, at, float(min(max(round(value + rng.normal()), 0), 10)))
        for who in map("r{}".format, range(raters))
        for at, value in enumerate(truth)
    ]
    ratings = relatum.Ratings.from_rows(pairs, rows)
    benchmark = relatum.Benchmark(
        pairs, ratings.means, scale=(0, 10), counts=ratings.counts * 1.0, simulated=simulated
    )
    scores = {name: truth + rng.normal(0, at, len(pairs)) for at, name in enumerate(names, 1)}
    verdict = None
    if names:
        scores[names[-1]][::5] = np.nan
        verdict = relatum.choose_measure(scores, benchmark).as_json()
        verdict |= {"simulated": simulated, "seed": 0, "pairs_drawn": {}}
        verdict["pairs_at_each_look"] = [len(pairs)]
    hashed = sorted([*map(as_hashed, pairs[at]), who, value] for who, at, value in rows)
    summary = {
        "pairs": len(pairs),
        "words": len(benchmark.words),
        "ratings": len(rows),
        "raters": raters,
    }
    return Dataset(
        credits=credits,
        version=1,
        frozen_on=date(2026, 1, 1),
        content_hash=hashlib.sha256(
            json.dumps([1, [0, 10], simulated, hashed]).encode()
        ).hexdigest(),
        benchmark=benchmark,
        scores=[
            (*p, mean, raters, *[None] * 6, "")
            for p, mean in zip(pairs, ratings.means, strict=True)
        ],
        kind=KINDS["rating"],
        judgments=ratings,
        summary=summary | {"scale": [0, 10], "question": "relatedness"},
        procedure=Procedure(False, raters, 0, language=more.pop("language", "en")),
        verdict=verdict,
        baselines=[Baseline(*one) for one in scores.items()],
        **more,
    )


def unpacked(bundle, place):
    """The folder of a bundle, which is given as its bytes or its data set."""
    content = bundle if isinstance(bundle, bytes) else write_bundle(bundle)
    archive = zipfile.ZipFile(io.BytesIO(content))
    archive.extractall(place)
    return place / archive.namelist()[0].partition("/")[0]


def tex(folder, program, *arguments):
    if not shutil.which(program):
        unavailable(f"{program} is not installed; on Debian, take texlive-latex-recommended")
    done = subprocess.run(
        [program, *arguments], cwd=folder, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def compiled(folder, body, preamble=""):
    """Run pdfLaTeX on an article, and return the characters that it put on the pages.

    TeX lists them in its log, each by its place in its font.
    """
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}{preamble}"
        "\n\\showboxdepth=99 \\showboxbreadth=999999 \\tracingoutput=1 \\tracinglostchars=3\n"
        f"\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )
    options = ("-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape")
    tex(folder, "pdflatex", *options, "paper")
    assert (folder / "paper.pdf").read_bytes().startswith(b"%PDF")
    lines = (folder / "paper.log").read_text("latin-1").split("\n")
    shown = (line.split(" ") for line in lines if line.lstrip(".").startswith(("\\O", "\\T")))
    return "".join(parts[1] for parts in shown if parts[0].count("/") == 4)
