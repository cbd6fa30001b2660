"""Drops the columns that served only comparisons."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0003_earlier_results")]

    operations = [
        migrations.RemoveField(model_name="benchmark", name="comparative"),
        migrations.RemoveField(model_name="frozenrating", name="loser"),
    ]
