"""Apart from the changes to the tables, which PostgreSQL refuses after rows were written."""

from typing import Any

from django.db import migrations
from django.db.models.functions import JSONArray


def convert(apps: Any, schema_editor: Any) -> None:
    benchmarks = apps.get_model("evaluation", "Benchmark").objects
    benchmarks.filter(comparative=True).update(kind="comparison")
    frozen = apps.get_model("evaluation", "FrozenRating").objects
    frozen.exclude(loser=None).update(other_pairs=JSONArray("loser"))


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0006_kinds_of_judgment")]

    operations = [migrations.RunPython(convert)]
