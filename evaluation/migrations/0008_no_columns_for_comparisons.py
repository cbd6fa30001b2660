from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0007_earlier_comparisons")]

    operations = [
        migrations.RemoveField(model_name="benchmark", name="comparative"),
        migrations.RemoveField(model_name="frozenrating", name="loser"),
    ]
