"""What 0.1.0 stored, in the new form. PostgreSQL cannot change a table after these writes."""

from typing import Any

import numpy as np
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models.functions import JSONArray

KEPT_IN_SUMMARY = ("pairs", "words", "ratings", "raters", "scale", "question")


def score_on_all_pairs(apps: Apps, _: object) -> None:
    """Earlier bundles are of version 1, and earlier runs get their Spearman on all pairs."""
    from scipy.stats import rankdata, spearmanr  # Slow to import, and every start loads this file.

    apps.get_model("evaluation", "Bundle").objects.update(format_version=1)
    runs = apps.get_model("evaluation", "Run").objects
    pairs = apps.get_model("evaluation", "BenchmarkPair").objects.order_by("id")
    for pk in list(runs.filter(pairs_scored__gte=3).values_list("pk", flat=True)):
        run = runs.get(pk=pk)
        people = list(pairs.filter(benchmark=run.benchmark_id).values_list("mean", flat=True))
        ranks = rankdata(np.array(run.scores, dtype=np.float64), nan_policy="omit")
        ranks[np.isnan(ranks)] = np.nanmean(ranks)
        if np.ptp(ranks) and np.ptp(people):
            runs.filter(pk=pk).update(spearman_all=float(spearmanr(ranks, people).statistic))


def empty_retired_versions(apps: Apps, _: object) -> None:
    """Their scores could give a withdrawn rater's answers away."""

    def rows(name: str, **where: object) -> models.QuerySet:
        return apps.get_model("evaluation", name).objects.filter(**where)

    for benchmark in list(rows("Benchmark", retired_at__isnull=False)):
        rows("FrozenRating", pair__benchmark=benchmark).delete()
        for name in ("Run", "BenchmarkPair", "Bundle"):
            rows(name, benchmark=benchmark).delete()
        rows("Publication", benchmark=benchmark).update(verdict=None)
        summary = {k: v if k in KEPT_IN_SUMMARY else None for k, v in benchmark.summary.items()}
        rows("Benchmark", pk=benchmark.pk).update(summary=summary)
        # An analysis took each campaign's newest version, even a retired one.
        analyses = rows("Analysis", project=benchmark.project_id, result__isnull=False)
        analyses = analyses.filter(job__heartbeat_at__gte=benchmark.created_at)
        later = rows("Benchmark", campaign=benchmark.campaign_id, version__gt=benchmark.version)
        if successor := later.order_by("version").first():
            analyses = analyses.filter(created_at__lte=successor.created_at)
        for analysis in list(analyses):
            analysis.result = None
            analysis.job = apps.get_model("projects", "Job").objects.create(
                project_id=analysis.project_id, kind="run-study", is_long=True
            )
            analysis.save()
        apps.get_model("projects", "Erasure").objects.create()


def name_comparisons(apps: Any, _: object) -> None:
    benchmarks = apps.get_model("evaluation", "Benchmark").objects
    benchmarks.filter(comparative=True).update(kind="comparison")
    frozen = apps.get_model("evaluation", "FrozenRating").objects
    frozen.exclude(loser=None).update(other_pairs=JSONArray("loser"))


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0002_verdicts_and_kinds"),
        ("projects", "0002_invitation_makers_and_erasures"),
    ]

    operations = [
        migrations.RunPython(score_on_all_pairs),
        migrations.RunPython(empty_retired_versions),
        migrations.RunPython(name_comparisons),
    ]
