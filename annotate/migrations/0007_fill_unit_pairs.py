"""Apart from the changes to the tables, which PostgreSQL refuses after rows were written."""

from django.db import migrations

_COPY = (
    "INSERT INTO annotate_unitpair (unit_id, place, pair_id)"
    " SELECT id, {0}, {1} FROM annotate_unit WHERE {1} IS NOT NULL"
)


class Migration(migrations.Migration):
    dependencies = [("annotate", "0006_unit_pairs")]

    operations = [
        migrations.RunSQL([_COPY.format(0, "pair_id"), _COPY.format(1, "second_pair_id")]),
    ]
