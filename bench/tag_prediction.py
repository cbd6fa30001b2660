"""Tag prediction over five splits, and the command's time with four measures (target: 30 s).

    python bench/tag_prediction.py FOLKSONOMY [TOP]

The penalty of `regression` was chosen on the seeds 0 and 1, so these are the next five.
"""

import subprocess
import sys
import time
from functools import partial

import numpy as np

import relatum

MEASURES = ("cooccurrence", "ppmi-cosine", "tag-cosine")


def main(file: str, top: str = "10000") -> None:
    makers = {name: partial(relatum.make_measure, name) for name in MEASURES}
    recalls: dict[str, list[float]] = {}
    for seed in range(2, 7):
        folksonomy = relatum.read_folksonomy(file, filters=relatum.Filters(top=int(top)), seed=seed)
        found = relatum.predict_tags(folksonomy, makers, seed)
        for one in found.results:
            recalls.setdefault(one.measure, []).append(one.recall_at_5.value or 0)
    print(f"Recall at 5, on about {found.posts_tested:,} posts")
    for name, values in recalls.items():
        print(f"  {name}: {np.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})")
    start = time.perf_counter()
    command = [sys.executable, "-m", "relatum_site", "tag-prediction", file]
    subprocess.run(command, check=True, capture_output=True)
    print(f"The command, on up to 10,000 tags: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
