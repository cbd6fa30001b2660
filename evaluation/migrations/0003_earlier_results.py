"""Earlier bundles are of version 1, and earlier runs get their Spearman on all pairs."""

import numpy as np
from django.apps.registry import Apps
from django.db import migrations


def fill_in(apps: Apps, _: object) -> None:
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


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0002_plans_and_verdicts")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
