"""The scores behind a verdict, for its bundle."""

from collections.abc import Collection

import numpy as np

from annotate.queries.origins import source_facts
from evaluation.models import Benchmark
from evaluation.queries.benchmarks import leaderboard
from relatum.publishing.bundle.dataset import Baseline


def baselines_of(benchmark: Benchmark, runs: Collection[str]) -> list[Baseline]:
    """Those of the `runs`, by their ids. None at all if one has gone with its measure."""
    found = [
        Baseline(
            run.measure.name,
            np.array(run.scores, dtype=np.float64),
            (run.provenance or {})
            | {
                "model_labelled": run.measure.model_labelled,
                "source": source_facts(run.measure.source),
            },
        )
        for run in leaderboard(benchmark).filter(pk__in=runs).defer(None).iterator(chunk_size=1)
    ]
    return found if len(found) == len(runs) else []
