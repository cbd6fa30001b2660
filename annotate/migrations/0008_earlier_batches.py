from django.apps.registry import Apps
from django.db import migrations, models


def note_last_answers(apps: Apps, _: object) -> None:
    ratings = apps.get_model("annotate", "Rating").objects.filter(item__batch=models.OuterRef("pk"))
    last = ratings.order_by("-updated_at").values("updated_at")[:1]
    apps.get_model("annotate", "Batch").objects.update(answered_at=models.Subquery(last))


class Migration(migrations.Migration):
    dependencies = [("annotate", "0007_large_campaigns")]
    operations = [migrations.RunPython(note_last_answers)]
