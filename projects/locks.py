from typing import TypeVar

from django.db.models import Model

Row = TypeVar("Row", bound=Model)


def lock(row: Row) -> Row:
    """Read a row afresh and hold it until the transaction ends.

    SQLite has no row locks, and needs none: its immediate transactions already run one at a time.
    """
    return type(row)._base_manager.select_for_update(no_key=True).get(pk=row.pk)
