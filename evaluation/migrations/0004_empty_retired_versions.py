"""Versions that were retired earlier lose their scores, which could give a rater's answers away."""

from django.apps.registry import Apps
from django.db import migrations, models

KEPT_IN_SUMMARY = ("pairs", "words", "ratings", "raters", "scale", "question")


def empty_retired_versions(apps: Apps, _: object) -> None:
    def rows(name: str, **where: object) -> models.QuerySet:
        return apps.get_model("evaluation", name).objects.filter(**where)

    for benchmark in list(rows("Benchmark", retired_at__isnull=False)):
        rows("FrozenRating", pair__benchmark=benchmark).delete()
        for name in ("Run", "BenchmarkPair", "Bundle"):
            rows(name, benchmark=benchmark).delete()
        rows("Publication", benchmark=benchmark).update(verdict=None)
        summary = {k: v if k in KEPT_IN_SUMMARY else None for k, v in benchmark.summary.items()}
        rows("Benchmark", pk=benchmark.pk).update(summary=summary)
        # A study took each campaign's newest version, even a retired one.
        studies = rows("Study", project=benchmark.project_id, result__isnull=False)
        studies = studies.filter(job__heartbeat_at__gte=benchmark.created_at)
        later = rows("Benchmark", campaign=benchmark.campaign_id, version__gt=benchmark.version)
        if successor := later.order_by("version").first():
            studies = studies.filter(created_at__lte=successor.created_at)
        for study in list(studies):
            study.result = None
            study.job = apps.get_model("projects", "Job").objects.create(
                project_id=study.project_id, kind="run-study", is_long=True
            )
            study.save()
        apps.get_model("projects", "Erasure").objects.create()


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0003_earlier_results"),
        ("projects", "0002_invitation_makers_and_erasures"),
    ]

    operations = [
        migrations.AlterField(
            model_name="benchmark",
            name="retired_at",
            field=models.DateTimeField(
                help_text="When a rater withdrew, and its pairs and results were deleted.",
                null=True,
            ),
        ),
        migrations.RunPython(empty_retired_versions, migrations.RunPython.noop),
    ]
