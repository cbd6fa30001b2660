import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0008_no_columns_for_comparisons")]

    operations = [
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
