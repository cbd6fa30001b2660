from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0004_empty_retired_versions"),
    ]

    operations = [
        migrations.AddField(
            model_name="publication",
            name="leaderboard",
            field=models.JSONField(
                editable=False, help_text="On the shared pairs; kept as the verdict is.", null=True
            ),
        ),
    ]
