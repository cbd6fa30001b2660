"""New tables and fields. The next migration fills them in."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0001_initial"), ("projects", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="bundle",
            name="format_version",
            field=models.PositiveSmallIntegerField(default=2),
        ),
        migrations.AddField(
            model_name="publication",
            name="verdict",
            field=models.JSONField(
                editable=False,
                help_text="As it stood on publishing, with a format version.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="seconds",
            field=models.FloatField(
                help_text="How long the measure took to score them.", null=True
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="spearman_all",
            field=models.FloatField(help_text="On all pairs, covered or not.", null=True),
        ),
        migrations.AlterField(
            model_name="bundle",
            name="made_from",
            field=models.CharField(
                help_text="A hash of the description and the runs.", max_length=64
            ),
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("count", models.PositiveIntegerField()),
                (
                    "added",
                    models.JSONField(
                        default=list, help_text="The ids of the campaign's new pairs."
                    ),
                ),
                (
                    "state_before",
                    models.CharField(blank=True, help_text="The campaign's.", max_length=10),
                ),
                (
                    "benchmark",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluation.benchmark",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.job",
                    ),
                ),
            ],
        ),
        migrations.AlterField(
            model_name="benchmark",
            name="retired_at",
            field=models.DateTimeField(
                help_text="When a rater withdrew, and its pairs and results were deleted.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="publication",
            name="leaderboard",
            field=models.JSONField(
                editable=False, help_text="On the shared pairs; kept as the verdict is.", null=True
            ),
        ),
        migrations.AddField(
            model_name="benchmark",
            name="kind",
            field=models.CharField(
                default="rating", help_text="The kind of judgment.", max_length=12
            ),
        ),
        migrations.AddField(
            model_name="frozenrating",
            name="other_pairs",
            field=models.JSONField(
                help_text="The ids of those judged with it, in order.", null=True
            ),
        ),
        migrations.AlterField(model_name="frozenrating", name="value", field=models.FloatField()),
        migrations.AlterField(
            model_name="publication",
            name="authors",
            field=models.TextField(help_text="One per line.", max_length=2000),
        ),
        migrations.RenameModel("Study", "Analysis"),
        migrations.AlterModelOptions(
            "analysis", {"ordering": ["-created_at"], "verbose_name_plural": "analyses"}
        ),
        migrations.AlterField(
            model_name="analysis",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="analyses",
                to="measures.source",
            ),
        ),
    ]
