from django.db import migrations, models

import annotate.recruiters


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0004_promised_rewards"),
    ]

    operations = [
        migrations.AlterField(
            model_name="campaign",
            name="recruiter",
            field=models.CharField(
                choices=annotate.recruiters.choices, default="open", max_length=12
            ),
        ),
    ]
