"""Earlier campaigns keep their wording, and their units learn how often they were skipped."""

from collections import Counter

from django.apps.registry import Apps
from django.db import migrations


def fill_in(apps: Apps, _: object) -> None:
    apps.get_model("annotate", "Campaign").objects.update(template_version=1)
    skips = apps.get_model("annotate", "Rating").objects.filter(
        value=None, item__role__in=("leased", "padding"), item__batch__rater__excluded=False
    )
    units = apps.get_model("annotate", "Unit").objects
    for unit, count in Counter(skips.values_list("item__unit", flat=True)).items():
        units.filter(pk=unit).update(skips=count)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0002_plans_and_verdicts")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
