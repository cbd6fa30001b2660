"""New tables and fields. The next migration fills them in."""

from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import annotate.recruiters
import relatum.judgments.kinds


class Migration(migrations.Migration):
    dependencies = [("annotate", "0001_initial"), ("projects", "0001_initial")]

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
        migrations.AddField(
            model_name="campaign",
            name="declined_consent",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="turned_away",
            field=models.PositiveIntegerField(
                default=0,
                editable=False,
                help_text="How many came when there was no place for them.",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="written_for",
            field=models.JSONField(
                default=dict,
                editable=False,
                help_text="For each of the researcher's own texts and lists that has not been saved since the task changed, the task that it was written for.",
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="currency",
            field=models.CharField(
                blank=True, help_text="Empty if there is no reward.", max_length=3
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="reward",
            field=models.DecimalField(
                decimal_places=2,
                help_text="As promised when they joined.",
                max_digits=9,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0"))],
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="reward",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="A change applies to those who join after it.",
                max_digits=9,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                verbose_name="reward for a batch",
            ),
        ),
        migrations.AlterField(
            model_name="rater",
            name="pay",
            field=models.CharField(
                blank=True,
                choices=[
                    ("approved", "Approved"),
                    ("declined", "Declined"),
                    ("return", "Ask to return"),
                ],
                help_text="Empty if undecided.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="recruiter",
            field=models.CharField(
                choices=annotate.recruiters.choices, default="open", max_length=12
            ),
        ),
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
