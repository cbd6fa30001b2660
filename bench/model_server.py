"""A real model server, as a judge or for embeddings, on a benchmark file.

    python bench/model_server.py judge|embeddings ADDRESS MODEL PAIRS

It makes one call for each pair, or for each 64 words. The key, if any, is in MODEL_SERVER_KEY.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import relatum
from relatum.measures.served.embeddings import ServerCosine
from relatum.measures.served.judge import Judge
from relatum.sources.models.replies import FileReplies
from relatum.sources.models.server import ServerModel

TASK = "Rate how related two words' meanings are, from 0 (not at all) to 10 (very strongly)."


def main(use: str, address: str, model: str, file: str) -> None:
    benchmark = relatum.read_benchmark(file)
    server = ServerModel(address, model, os.environ.get("MODEL_SERVER_KEY", ""))
    with tempfile.TemporaryDirectory() as folder:
        given = server, FileReplies(Path(folder, "replies"))
        allowed = {"calls_allowed": len(benchmark.pairs)}
        measure = (
            Judge(*given, TASK, **allowed) if use == "judge" else ServerCosine(*given, **allowed)
        )
        for run in ("First", "Second"):
            calls, start = measure.calls_for(benchmark.pairs), time.perf_counter()
            found = relatum.evaluate(measure, benchmark)
            print(
                f"{run} run: {calls} calls, {time.perf_counter() - start:.1f} s, "
                f"{found.pairs_scored} of {found.pairs_total} pairs covered, "
                f"{np.count_nonzero(found.scores % 1 > 0)} scores between whole numbers, "
                f"Spearman {found.spearman.value}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
