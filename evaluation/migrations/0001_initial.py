import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import projects.identifiers


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotate", "0001_initial"),
        ("measures", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Benchmark",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("name", models.CharField(max_length=100)),
                ("version", models.PositiveIntegerField()),
                ("format_version", models.PositiveSmallIntegerField(default=1)),
                ("content_hash", models.CharField(max_length=64)),
                ("simulated", models.BooleanField()),
                (
                    "comparative",
                    models.BooleanField(default=False, help_text="Its scores are shares of wins."),
                ),
                (
                    "retired_at",
                    models.DateTimeField(
                        help_text="When a rater withdrew, after which its raw rows are incomplete.",
                        null=True,
                    ),
                ),
                (
                    "summary",
                    models.JSONField(help_text="Counts, the scale and agreement, as they stood."),
                ),
                (
                    "procedure",
                    models.JSONField(help_text="How its campaign was run, as it stood.", null=True),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="benchmarks",
                        to="annotate.campaign",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40)),
                ("holds", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "benchmark",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="evaluation.benchmark",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="BenchmarkPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word1", models.CharField(max_length=200)),
                ("word2", models.CharField(max_length=200)),
                (
                    "chosen_by",
                    models.CharField(
                        blank=True, help_text="The measure that drew it.", max_length=120
                    ),
                ),
                (
                    "band",
                    models.PositiveSmallIntegerField(
                        help_text="Where that measure put it: 0 is unrelated, 4 is closest.",
                        null=True,
                    ),
                ),
                ("n", models.PositiveIntegerField(null=True)),
                ("mean", models.FloatField()),
                ("sd", models.FloatField(null=True)),
                ("adjusted", models.FloatField(null=True)),
                ("adjusted_se", models.FloatField(null=True)),
                (
                    "margin",
                    models.FloatField(
                        help_text="Half the width of the mean's 95% interval.", null=True
                    ),
                ),
                (
                    "benchmark",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="evaluation.benchmark",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Bundle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "made_from",
                    models.CharField(help_text="A hash of the description.", max_length=64),
                ),
                (
                    "site",
                    models.TextField(
                        help_text="The address that the site had, which the citation may hold."
                    ),
                ),
                ("content", models.BinaryField()),
                (
                    "benchmark",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluation.benchmark",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrozenRating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rater", models.CharField(help_text="The pseudonym.", max_length=20)),
                ("value", models.FloatField(help_text="1 for a comparison, which `pair` won.")),
                (
                    "loser",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="evaluation.benchmarkpair",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="evaluation.benchmarkpair",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Publication",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("authors", models.TextField(help_text="One a line.", max_length=2000)),
                (
                    "licence",
                    models.CharField(
                        choices=[
                            ("other", "All rights reserved"),
                            ("cc-by-4.0", "CC BY 4.0"),
                            ("cc-by-sa-4.0", "CC BY-SA 4.0"),
                            ("cc-by-nc-4.0", "CC BY-NC 4.0"),
                            ("cc0-1.0", "CC0 1.0"),
                        ],
                        default="other",
                        help_text="Others can reuse the data only under an open licence. CC BY is the usual one.",
                        max_length=20,
                    ),
                ),
                ("description", models.TextField(blank=True, max_length=5000)),
                ("url", models.URLField(blank=True)),
                ("published_at", models.DateTimeField(editable=False, null=True)),
                (
                    "benchmark",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="publication",
                        to="evaluation.benchmark",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("spearman", models.FloatField(null=True)),
                (
                    "result",
                    models.JSONField(help_text="Each correlation with its interval.", null=True),
                ),
                ("pairs_scored", models.PositiveIntegerField(null=True)),
                (
                    "scores",
                    models.JSONField(
                        help_text="In the benchmark's order; null if not covered.", null=True
                    ),
                ),
                (
                    "provenance",
                    models.JSONField(help_text="All that the result depends on.", null=True),
                ),
                (
                    "benchmark",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="evaluation.benchmark",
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
                (
                    "measure",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="measures.registeredmeasure",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "result",
                    models.JSONField(
                        help_text="Tables and figures, with a format version.", null=True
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
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="studies",
                        to="measures.source",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
                "ordering": ["-created_at"],
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="benchmark",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("version"), name="one_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="attachment",
            constraint=models.UniqueConstraint(
                models.F("benchmark"), models.F("name"), name="one_attachment"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                models.F("benchmark"), models.F("measure"), name="one_run"
            ),
        ),
    ]
