from django.db.models import Func, IntegerField, QuerySet, Subquery


def count_of(rows: QuerySet) -> Subquery:
    """The number of rows, as a subquery, so that several counts do not multiply each other."""
    count = Func("pk", function="COUNT", output_field=IntegerField())
    return Subquery(rows.order_by().annotate(row_count=count).values("row_count"))
