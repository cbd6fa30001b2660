"""A release keeps the file of its last finished run."""

from django.apps.registry import Apps
from django.db import migrations, models


def fill_in(apps: Apps, _: object) -> None:
    """Until now a new run emptied the release, so any file is that of the latest one."""
    releases = apps.get_model("privacy", "Release").objects
    for pk, settings, began in releases.filter(job__state="done").values_list(
        "pk", "settings", "job__created_at"
    ):
        releases.filter(pk=pk).update(made_with=settings, made_at=began)


class Migration(migrations.Migration):
    dependencies = [("privacy", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="release",
            name="attachment_is_older",
            field=models.BooleanField(
                default=False, help_text="A public bundle still holds the file of an earlier run."
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="made_at",
            field=models.DateTimeField(
                help_text="When the run that gave its file began.", null=True
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="made_with",
            field=models.JSONField(default=dict, help_text="The settings that gave its file."),
        ),
        migrations.AlterField(
            model_name="release",
            name="settings",
            field=models.JSONField(
                default=dict, help_text="Of the latest run, which may have failed."
            ),
        ),
        migrations.AlterField(
            model_name="release",
            name="report",
            field=models.JSONField(
                help_text="It describes the original data, so do not share it.", null=True
            ),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
