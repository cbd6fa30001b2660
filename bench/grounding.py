"""Eq. 5 for 10,000 tags, in a process of its own so that its memory can be measured.

The folksonomy is synthetic, with 4 million assignments and heavy-tailed use. Its tags are the
WordNet nouns with most senses, which is the hardest case.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import cast

import numpy as np

import relatum
from relatum.evaluation.analysis.grounding import TOP_TAGS, Grounding, Tabled

ASSIGNMENTS, USERS, RESOURCES = 4_000_000, 10_000, 1_000_000
MEASURES = ("cooccurrence", "tag-cosine", "resource-cosine", "user-cosine")


def prepare(stored: Path) -> None:
    lexicon, rng = relatum.load_wordnet().lexicon, np.random.default_rng(0)
    names = [lexicon.labels[at] for at in np.argsort(-np.diff(lexicon.starts))[:TOP_TAGS]]

    def skewed(size: int) -> np.ndarray:
        return (size ** rng.random(ASSIGNMENTS) - 1).round().astype(np.int64)

    post = np.cumsum(rng.random(ASSIGNMENTS) < 0.3)
    users, resources, tags = skewed(USERS)[post], skewed(RESOURCES)[post], skewed(len(names))
    rows = zip(users.tolist(), tags.tolist(), resources.tolist(), strict=True)
    with stored.with_suffix(".tsv").open("w") as out:
        out.write("user\ttag\tresource\n")
        out.writelines(f"u{user}\t{names[tag]}\tr{thing}\n" for user, tag, thing in rows)
    relatum.read_folksonomy(out.name).save(stored)


def ground(stored: Path) -> None:
    start = time.perf_counter()
    folksonomy = relatum.Folksonomy.load(stored)
    grounding = Grounding(folksonomy, relatum.load_wordnet())
    for name in MEASURES:
        grounding.of(cast(Tabled, relatum.make_measure(name, folksonomy)))
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{len(grounding.tags):,} tags and four measures, with Kendall's tau:")
    print(f"  {seconds:.1f} s (target 30), peak memory {peak / 1e6:.2f} GB (target 2)")


if __name__ == "__main__":
    if sys.argv[1:]:
        {"prepare": prepare, "ground": ground}[sys.argv[1]](Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as folder:
            for step in ("prepare", "ground"):
                subprocess.run([sys.executable, __file__, step, f"{folder}/tags.npz"], check=True)
