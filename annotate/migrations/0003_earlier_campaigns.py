"""What 0.1.0 stored, in the new form. PostgreSQL cannot change a table after these writes."""

from collections import Counter

from django.apps.registry import Apps
from django.db import migrations

_COPY = (
    "INSERT INTO annotate_unitpair (unit_id, place, pair_id)"
    " SELECT id, {0}, {1} FROM annotate_unit WHERE {1} IS NOT NULL"
)


def keep_wording_and_count_skips(apps: Apps, _: object) -> None:
    apps.get_model("annotate", "Campaign").objects.update(template_version=1)
    skips = apps.get_model("annotate", "Rating").objects.filter(
        value=None, item__role__in=("leased", "padding"), item__batch__rater__excluded=False
    )
    units = apps.get_model("annotate", "Unit").objects
    for unit, count in Counter(skips.values_list("item__unit", flat=True)).items():
        units.filter(pk=unit).update(skips=count)


def promise_rewards(apps: Apps, _: object) -> None:
    """No earlier reward was kept, so raters get their campaign's present one."""
    paid = apps.get_model("annotate", "Campaign").objects.exclude(reward=None)
    raters = apps.get_model("annotate", "Rater").objects
    for campaign, reward, currency in paid.values_list("pk", "reward", "currency"):
        raters.filter(campaign=campaign).update(reward=reward, currency=currency)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0002_plans_rewards_and_unit_pairs")]

    operations = [
        migrations.RunPython(keep_wording_and_count_skips),
        migrations.RunPython(promise_rewards),
        migrations.RunSQL([_COPY.format(0, "pair_id"), _COPY.format(1, "second_pair_id")]),
    ]
