"""Writing many rows without a model instance for each.

SQLite has one write lock, and raters wait for as long as anything else holds it.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet


def insert_rows(
    model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> int:
    """Rows hold the named fields, as the driver takes them. Others are `shared`, or the default.

    No query may run while `rows` is read. Return their number.
    """
    meta, quote = model._meta, connection.ops.quote_name
    named: list[Any] = [meta.get_field(name) for name in names]
    rest = [one for one in meta.concrete_fields if one not in named and one != meta.auto_field]
    tail = [
        one.get_db_prep_save(shared.get(one.name, one.get_default()), connection) for one in rest
    ]
    columns = [quote(field.column) for field in (*named, *rest)]
    table = f"{quote(meta.db_table)} ({', '.join(columns)})"
    whole: Any = ((*row, *tail) for row in rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in whole:
                    copy.write_row(row)
        else:
            places = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", whole)
        return cursor.rowcount


def refresh_statistics(*models: type[Model]) -> None:
    """PostgreSQL can take minutes to join tables that it still believes to be empty."""
    if connection.vendor == "postgresql":
        tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {tables}")


def delete_rows(rows: QuerySet[Any]) -> None:
    """Nothing cascades, so delete what refers to them first."""
    meta, quote = rows.model._meta, connection.ops.quote_name
    chosen, values = rows.order_by().values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        table, key = quote(meta.db_table), quote(meta.pk.column)
        cursor.execute(f"DELETE FROM {table} WHERE {key} IN ({chosen})", values)
