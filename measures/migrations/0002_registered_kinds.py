from django.db import migrations, models

import measures.kinds


class Migration(migrations.Migration):
    dependencies = [
        ("measures", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="source",
            name="kind",
            field=models.CharField(choices=measures.kinds.choices, max_length=20),
        ),
    ]
