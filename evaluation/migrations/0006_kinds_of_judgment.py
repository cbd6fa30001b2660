from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0005_published_leaderboards")]

    operations = [
        migrations.AddField(
            model_name="benchmark",
            name="kind",
            field=models.CharField(
                default="rating", help_text="The kind of judgment.", max_length=12
            ),
        ),
        migrations.AddField(
            model_name="frozenrating",
            name="other_pairs",
            field=models.JSONField(
                help_text="The ids of those judged with it, in order.", null=True
            ),
        ),
        migrations.AlterField(model_name="frozenrating", name="value", field=models.FloatField()),
    ]
