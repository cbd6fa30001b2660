"""Writing many rows without a model instance for each.

SQLite has one write lock, and raters wait for as long as anything else holds it.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

_ROWS_AT_ONCE = 5000


def insert_rows(
    model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> int:
    """Rows hold the named fields, as the driver takes them. Others are `shared`, or the default."""
    meta, quote = model._meta, connection.ops.quote_name
    named: list[Any] = [meta.get_field(name) for name in names]
    rest = [one for one in meta.concrete_fields if one not in named and one != meta.auto_field]
    tail = [
        one.get_db_prep_save(shared.get(one.name, one.get_default()), connection) for one in rest
    ]
    columns = [quote(field.column) for field in (*named, *rest)]
    places = ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {quote(meta.db_table)} ({', '.join(columns)}) VALUES ({places})"
    count, left = 0, iter(rows)
    with connection.cursor() as cursor:
        while some := [(*row, *tail) for row in islice(left, _ROWS_AT_ONCE)]:
            cursor.executemany(statement, some)
            count += len(some)
    return count


def delete_rows(rows: QuerySet[Any]) -> None:
    """Nothing cascades, so delete what refers to them first."""
    meta, quote = rows.model._meta, connection.ops.quote_name
    chosen, values = rows.order_by().values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        table, key = quote(meta.db_table), quote(meta.pk.column)
        cursor.execute(f"DELETE FROM {table} WHERE {key} IN ({chosen})", values)
