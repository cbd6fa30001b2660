"""Writing many rows without a model instance for each.

SQLite has one write lock, and raters wait for as long as anything else holds it.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, connections, transaction
from django.db.models import Model, QuerySet

Row = TypeVar("Row")
_SLICE_SECONDS = 0.04
_MOST_IN_A_SLICE = 10_000


def in_slices(
    rows: Iterable[Row], write: Callable[[list[Row]], object], *, first: int = 200
) -> int:
    """Hand `rows` to `write` in short transactions, with gaps in which raters can write.

    The `first` slice has so many rows, and later ones as many as fit the time. Inside another
    transaction there are no gaps, since nobody could use them. Return the number of rows.
    """
    left, is_nested = iter(rows), connection.in_atomic_block
    size, count = _MOST_IN_A_SLICE if is_nested else first, 0
    while some := list(islice(left, size)):
        with transaction.atomic(savepoint=False):
            start = time.monotonic()
            write(some)
        count += len(some)
        if not is_nested and len(some) == size:
            seconds = max(time.monotonic() - start, 1e-6)
            size = max(1, min(int(size * _SLICE_SECONDS / seconds), 2 * size, _MOST_IN_A_SLICE))
            if connection.vendor == "sqlite":
                time.sleep(seconds)
    return count


def insert_rows(
    model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> int:
    """Rows hold the named fields, as the driver takes them. Others are `shared`, or the default.

    Outside a transaction, they are written `in_slices`. Return their number.
    """
    meta, quote = model._meta, connection.ops.quote_name
    named: list[Any] = [meta.get_field(name) for name in names]
    rest = [one for one in meta.concrete_fields if one not in named and one != meta.auto_field]
    tail = [
        one.get_db_prep_save(shared.get(one.name, one.get_default()), connection) for one in rest
    ]
    columns = [quote(field.column) for field in (*named, *rest)]
    table = f"{quote(meta.db_table)} ({', '.join(columns)})"

    def write(some: list[Any]) -> None:
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                    for row in some:
                        copy.write_row(row)
            else:
                places = ", ".join(["%s"] * len(columns))
                cursor.executemany(f"INSERT INTO {table} VALUES ({places})", some)

    return in_slices(((*row, *tail) for row in rows), write)


def insert_objects(model: type[Model], objects: Iterable[Model]) -> None:
    """As `bulk_create`, but `in_slices`, and without setting their ids."""
    meta, database = model._meta, connections[connection.alias]
    fields = [one for one in meta.concrete_fields if one != meta.auto_field]
    rows = (
        [one.get_db_prep_save(getattr(row, one.attname), database) for one in fields]
        for row in objects
    )
    insert_rows(model, [one.name for one in fields], rows)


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


def delete_in_slices(
    rows: QuerySet[Any], delete: Callable[[QuerySet[Any]], object] = delete_rows
) -> None:
    """Hand `rows` to `delete`, `in_slices`."""
    everything = rows.model._base_manager
    ids = list(rows.order_by().values_list("pk", flat=True))
    in_slices(ids, lambda some: delete(everything.filter(pk__in=some)), first=2)
