from decimal import Decimal

import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0008_units_without_columns_for_pairs"),
    ]

    operations = [
        migrations.AlterField(
            model_name="campaign",
            name="min_ratings",
            field=models.PositiveIntegerField(
                default=10,
                help_text="The most is the campaign's ratings per pair.",
                validators=[
                    django.core.validators.MinValueValidator(2),
                    django.core.validators.MaxValueValidator(10000),
                ],
                verbose_name="fewest ratings per pair",
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="minimum_hourly",
            field=models.DecimalField(
                decimal_places=2,
                default=Decimal("6"),
                help_text="Prolific asks for GBP 6 or USD 8.",
                max_digits=9,
                validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                verbose_name="lowest fair pay per hour",
            ),
        ),
    ]
