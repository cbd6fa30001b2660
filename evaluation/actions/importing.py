"""Benchmarks that come as files."""

import hashlib
import json

import numpy as np
from django.db import transaction

from annotate.models.words import MAX_PAIRS, PAIR_FIELDS, pair_columns
from evaluation.actions.blending import delete_blends
from evaluation.actions.scoring import create_missing_runs
from evaluation.models import HASH_VERSION, Benchmark, BenchmarkPair
from projects.bulk import insert_rows
from projects.errors import Refusal
from projects.locks import lock
from projects.models import Project
from projects.results import forget_results
from projects.staging import bring_in, discard, staged
from relatum.arrays import Floats
from relatum.errors import RelatumError, quoted
from relatum.files.input_file import InputFile
from relatum.files.table import TableFormat
from relatum.judgments.benchmarks import benchmark as library
from relatum.judgments.benchmarks.read import read_benchmark
from relatum.judgments.benchmarks.standard import recognise
from relatum.terms import as_hashed

_MOST_RATINGS = 10**9


def import_benchmark_file(
    *,
    project: Project,
    file: InputFile,
    name: str = "",
    table_format: TableFormat | None = None,
    skip_identical: bool = False,
) -> Benchmark:
    read = read_benchmark(file, table_format=table_format)
    return import_benchmark(project=project, read=read, name=name, skip_identical=skip_identical)


def import_benchmark(
    *, project: Project, read: library.Benchmark, name: str = "", skip_identical: bool = False
) -> Benchmark:
    """Keep a benchmark as it is written, and score every measure on it."""
    known, kept = recognise(read), read.without_identical() if skip_identical else read
    if not 0 < len(kept.pairs) <= MAX_PAIRS:
        cause = f"A benchmark has 1 to {MAX_PAIRS:,} pairs, and this has {len(kept.pairs):,}."
        raise RelatumError(cause, code="wrong_pair_count")
    rows = list(zip(kept.pairs, kept.scores.tolist(), strict=True))
    hashed = sorted((*map(as_hashed, pair.key), score) for pair, score in rows)
    content = [HASH_VERSION, kept.simulated, hashed]
    digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()
    notes = list(kept.notes)
    if dropped := len(read.pairs) - len(kept.pairs):
        notes.append(f"Pairs of a word with itself were left out ({dropped:,}).")
    benchmark = Benchmark(
        name=(name or kept.name or "Benchmark")[:100],
        version=1,
        content_hash=digest,
        simulated=kept.simulated,
        summary={
            "pairs": len(rows),
            "words": len(kept.words),
            "scale": kept.bounds,
            "credit": known and known.credit,
            "notes": notes,
            "reading": read.reading,
        },
    )
    deviations, counts = (_sound(column, len(rows)) for column in (kept.deviations, kept.counts))
    scores = (
        (*BenchmarkPair(**pair_columns(pair)).as_row(), score, sd, n and round(n))
        for (pair, score), sd, n in zip(rows, deviations, counts, strict=True)
    )
    with staged(project, rows=len(rows)) as stage:
        benchmark.project = stage
        benchmark.save(force_insert=True)
        insert_rows(
            BenchmarkPair, (*PAIR_FIELDS, "mean", "sd", "n"), scores, benchmark=benchmark.pk
        )
        with transaction.atomic():
            others = Benchmark.objects.filter(project=lock(project)).exclude(pk=benchmark.pk)
            if same := others.filter(content_hash=digest).first():
                cause = f"The project has this benchmark already: {quoted(same.name)}."
                raise Refusal("imported", cause)
            bring_in(stage, project)
            create_missing_runs(project=project)
    benchmark.project = project
    return benchmark


@transaction.atomic
def delete_benchmark(*, benchmark: Benchmark) -> None:
    if benchmark.campaign_id:
        raise Refusal("frozen", "A campaign's benchmark versions are kept.")
    lock(benchmark.project)
    delete_blends(benchmark=benchmark)
    forget_results(project_id=benchmark.project_id)
    benchmark.runs.all().delete()
    discard(benchmark, rows=benchmark.summary["pairs"])


def _sound(column: Floats | None, size: int) -> list[float | None]:
    values = np.full(size, np.nan) if column is None else column
    return [value if 0 <= value <= _MOST_RATINGS else None for value in values.tolist()]
