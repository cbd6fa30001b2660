from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0008_earlier_answers")]
    operations = [migrations.DeleteModel(name="FrozenRating")]
