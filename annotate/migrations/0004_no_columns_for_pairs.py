"""A unit's pairs are now in a table of their own."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotate", "0003_earlier_campaigns")]

    operations = [
        migrations.RemoveField(model_name="unit", name="pair"),
        migrations.RemoveField(model_name="unit", name="second_pair"),
        migrations.AddField(
            model_name="unit",
            name="pairs",
            field=models.ManyToManyField(
                related_name="units", through="annotate.UnitPair", to="annotate.campaignpair"
            ),
        ),
    ]
