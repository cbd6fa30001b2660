import django.db.models.deletion
from django.db import migrations, models

import relatum.judgments.kinds


class Migration(migrations.Migration):
    dependencies = [("annotate", "0005_registered_recruiters")]

    operations = [
        migrations.CreateModel(
            name="UnitPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "place",
                    models.PositiveSmallIntegerField(help_text="Among the unit's pairs, from 0."),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.campaignpair",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="places",
                        to="annotate.unit",
                    ),
                ),
            ],
            options={
                "ordering": ["unit_id", "place"],
                "constraints": [
                    models.UniqueConstraint(models.F("unit"), models.F("place"), name="one_place")
                ],
            },
        ),
        migrations.RenameField(model_name="item", old_name="swapped", new_name="pair_order"),
        migrations.AlterField(
            model_name="item",
            name="pair_order",
            field=models.PositiveIntegerField(
                default=0, help_text="Which of the orders its pairs are shown in; 0 is as planned."
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="kind",
            field=models.CharField(
                choices=relatum.judgments.kinds.choices,
                default="rating",
                max_length=12,
                verbose_name="task",
            ),
        ),
        migrations.AlterField(
            model_name="rating",
            name="value",
            field=models.FloatField(
                help_text="It refers to the pairs as they were shown. Empty for a skip.", null=True
            ),
        ),
    ]
