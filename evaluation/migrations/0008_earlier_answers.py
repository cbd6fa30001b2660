"""Each version's frozen ratings become one array, in format 1 of `FrozenAnswers`."""

import zlib
from typing import Any

import numpy as np
from django.db import migrations


def pack_ratings(apps: Any, _: object) -> None:
    ratings = apps.get_model("evaluation", "FrozenRating").objects.order_by("pk")
    for benchmark in apps.get_model("evaluation", "Benchmark").objects.exclude(campaign=None):
        ids = benchmark.pairs.order_by("pk").values_list("pk", flat=True)
        place, raters, table = {pk: at for at, pk in enumerate(ids)}, dict[str, int](), []
        rows = ratings.filter(pair__benchmark=benchmark)
        for who, value, pair, others in rows.values_list("rater", "value", "pair", "other_pairs"):
            places = [place[one] for one in (pair, *(others or ()))]
            table.append([raters.setdefault(who, len(raters)), value, *places])
        if table:
            apps.get_model("evaluation", "FrozenAnswers").objects.create(
                benchmark=benchmark,
                format_version=1,
                raters=list(raters),
                content=zlib.compress(np.array(table, dtype="<f8").tobytes()),
            )


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0007_frozen_answers")]
    operations = [migrations.RunPython(pack_ratings)]
