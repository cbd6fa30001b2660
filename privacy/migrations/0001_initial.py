import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import projects.identifiers


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotate", "0001_initial"),
        ("evaluation", "0001_initial"),
        ("measures", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Release",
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
                            ("answers", "Background answers"),
                            ("comments", "Comments"),
                            ("folksonomy", "Tag sets"),
                            ("table", "Table"),
                        ],
                        max_length=12,
                    ),
                ),
                ("format_version", models.PositiveSmallIntegerField(default=1)),
                ("settings", models.JSONField(default=dict)),
                (
                    "runs",
                    models.PositiveIntegerField(
                        default=0, help_text="How many files it has given."
                    ),
                ),
                (
                    "review",
                    models.JSONField(
                        help_text="Each comment, with its proposed changes.", null=True
                    ),
                ),
                (
                    "report",
                    models.JSONField(
                        help_text="It tells of the originals, and is not to share.", null=True
                    ),
                ),
                ("ready", models.BooleanField(default=False)),
                (
                    "rows",
                    models.JSONField(help_text="The released file, with any header.", null=True),
                ),
                (
                    "attachment",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="evaluation.attachment",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="releases",
                        to="annotate.campaign",
                    ),
                ),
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
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="releases",
                        to="measures.source",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="releases",
                        to="projects.upload",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
                "abstract": False,
            },
        ),
    ]
