from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("privacy", "0002_last_finished_run"),
    ]

    operations = [
        migrations.AlterField(
            model_name="release",
            name="report",
            field=models.JSONField(
                help_text="It describes the original data, so do not share it.", null=True
            ),
        ),
    ]
