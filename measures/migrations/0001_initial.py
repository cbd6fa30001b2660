import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import projects.identifiers
import projects.models.base


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Source",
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
                    "kind",
                    models.CharField(
                        choices=[
                            ("folksonomy", "Folksonomy"),
                            ("wordnet", "WordNet"),
                            ("taxonomy", "Taxonomy"),
                            ("combined", "Taxonomies together"),
                            ("corpus", "Text corpus"),
                            ("vectors", "Word vectors"),
                            ("counts", "Word counts"),
                            ("scores", "Scores"),
                            ("plugin", "Plug-in"),
                            ("model", "Embedding model"),
                        ],
                        max_length=20,
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("settings", models.JSONField(default=dict)),
                ("artefact", projects.models.base.StorageKey(blank=True, max_length=255)),
                (
                    "skipped",
                    projects.models.base.StorageKey(
                        blank=True, help_text="The file of skipped rows.", max_length=255
                    ),
                ),
                (
                    "checksum",
                    models.CharField(
                        blank=True, help_text="Empty until it is ready.", max_length=64
                    ),
                ),
                ("report", models.JSONField(null=True)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.job",
                    ),
                ),
                (
                    "names_upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.upload",
                    ),
                ),
                ("parts", models.ManyToManyField(related_name="wholes", to="measures.source")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
                (
                    "resource_uploads",
                    models.ManyToManyField(related_name="+", to="projects.upload"),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.upload",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RegisteredMeasure",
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
                ("name", models.CharField(max_length=120)),
                ("kind", models.CharField(max_length=40)),
                ("options", models.JSONField(default=dict)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
                (
                    "counts",
                    models.ForeignKey(
                        help_text="For information content.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="measures.source",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="measures",
                        to="measures.source",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("project"), models.F("name"), name="one_measure_name"
                    )
                ],
            },
        ),
    ]
