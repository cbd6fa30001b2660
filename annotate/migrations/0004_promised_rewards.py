from decimal import Decimal

import django.core.validators
from django.apps.registry import Apps
from django.db import migrations, models


def fill_in(apps: Apps, _: object) -> None:
    """No earlier reward was kept, so raters get their campaign's present one."""
    paid = apps.get_model("annotate", "Campaign").objects.exclude(reward=None)
    raters = apps.get_model("annotate", "Rater").objects
    for campaign, reward, currency in paid.values_list("pk", "reward", "currency"):
        raters.filter(campaign=campaign).update(reward=reward, currency=currency)


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0003_earlier_campaigns"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="declined_consent",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="turned_away",
            field=models.PositiveIntegerField(
                default=0,
                editable=False,
                help_text="How many came when there was no place for them.",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="written_for",
            field=models.JSONField(
                default=dict,
                editable=False,
                help_text="For each of the researcher's own texts and lists that has not been saved since the task changed, the task that it was written for.",
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="currency",
            field=models.CharField(
                blank=True, help_text="Empty if there is no reward.", max_length=3
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="reward",
            field=models.DecimalField(
                decimal_places=2,
                help_text="As promised when they joined.",
                max_digits=9,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0"))],
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="reward",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="A change applies to those who join after it.",
                max_digits=9,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                verbose_name="reward for a batch",
            ),
        ),
        migrations.AlterField(
            model_name="rater",
            name="pay",
            field=models.CharField(
                blank=True,
                choices=[
                    ("approved", "Approved"),
                    ("declined", "Declined"),
                    ("return", "Ask to return"),
                ],
                help_text="Empty if undecided.",
                max_length=10,
            ),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
