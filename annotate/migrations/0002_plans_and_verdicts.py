from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="max_skips",
            field=models.PositiveIntegerField(
                default=0,
                help_text="A pair that so many raters skip is no longer given out. 0 is never.",
                validators=[django.core.validators.MaxValueValidator(10000)],
                verbose_name="skips that retire a pair",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="pilot_of",
            field=models.ForeignKey(
                editable=False,
                help_text="A pilot finds the words that raters do not know, and gives no benchmark.",
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="pilots",
                to="annotate.vocabulary",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="replace_skips",
            field=models.BooleanField(
                default=False,
                help_text="A rater who skips pairs gets others at the end, up to a fifth of a batch.",
                verbose_name="make up for skips",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="template_version",
            field=models.PositiveSmallIntegerField(
                default=2, editable=False, help_text="Of the texts that it starts from."
            ),
        ),
        migrations.AddField(
            model_name="campaignpair",
            name="kept",
            field=models.BooleanField(
                default=False, help_text="The researcher wants it, despite any skips."
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="replaces_skip",
            field=models.BooleanField(
                db_default=False, default=False, help_text="It was added to make up for a skip."
            ),
        ),
        migrations.AddField(
            model_name="unit",
            name="block",
            field=models.PositiveIntegerField(
                help_text="In a sparse design, the units of a block are given out together.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="unit",
            name="skips",
            field=models.PositiveIntegerField(
                default=0, help_text="By raters who are not excluded."
            ),
        ),
        migrations.AlterField(
            model_name="unit",
            name="retired",
            field=models.CharField(
                blank=True,
                choices=[
                    ("rule", "By Rule"),
                    ("researcher", "By Researcher"),
                    ("skips", "By Skips"),
                ],
                help_text="If so, nobody further is given it.",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Design",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("choose", "Choose a measure"),
                            ("reference", "Reference data set, as Bib100"),
                        ],
                        max_length=12,
                    ),
                ),
                ("pairs", models.PositiveIntegerField()),
                ("ratings_per_pair", models.PositiveIntegerField()),
                ("pairs_per_rater", models.PositiveIntegerField(default=50)),
                ("reward", models.DecimalField(decimal_places=2, max_digits=9, null=True)),
                (
                    "fee_percent",
                    models.DecimalField(decimal_places=2, default=Decimal("0"), max_digits=5),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
    ]
