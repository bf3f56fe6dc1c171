"""Read and write many rows at once. The ORM spends far longer on a row than the database does."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from django.db import connection
from django.db.models import DateTimeField, Field, Func, Model


def insert_new(
    model: type[Model], fields: Sequence[str], rows: Sequence[tuple[Any, ...]], **shared: Any
) -> int:
    """Insert those rows that break no unique constraint, and count them.

    Rows hold database values for `fields`. Other fields take `shared` values or their defaults.
    """
    columns = {field.name: field for field in model._meta.concrete_fields if not field.primary_key}
    rest = [field for name, field in columns.items() if name not in fields]
    same = [
        field.get_db_prep_save(shared.get(field.name, field.get_default()), connection)
        for field in rest
    ]
    bound = tuple(value for value in same if not _literal(value))
    values = ["%s"] * len(fields) + [_literal(value) or "%s" for value in same]
    quote = connection.ops.quote_name
    names = [quote(field.column) for field in (*(columns[name] for name in fields), *rest)]
    return run_for_each(
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(names)}) "
        f"VALUES ({', '.join(values)}) ON CONFLICT DO NOTHING",
        [row + bound for row in rows] if bound else rows,
    )


def stored_dates(dates: Iterable[datetime | None]) -> list[Any]:
    """As database values. Django's adapter takes as long as inserting the row."""
    adapt = connection.ops.adapt_datetimefield_value
    if connection.vendor != "sqlite":
        return list(map(adapt, dates))
    return [
        date and (date.isoformat(" ")[:-6] if date.tzinfo is UTC else adapt(date)) for date in dates
    ]


class _DateFromText(Field):
    def from_db_value(self, value: str | None, *_: object) -> datetime | None:
        return datetime.fromisoformat(value) if value else None


def quick_date(column: str) -> Func:
    """For `values_list`. On SQLite, Django takes longer over a date than the rest of its row."""
    if connection.vendor != "sqlite":
        return Func(column, template="%(expressions)s", output_field=DateTimeField())
    return Func(column, template="%(expressions)s || 'Z'", output_field=_DateFromText())


def _literal(value: Any) -> str:
    """SQL for a blank or a number, which then need not be bound for each row."""
    if type(value) is int:
        return str(value)
    return "NULL" if value is None else "''" if type(value) is str and not value else ""


def run_for_each(sql: str, rows: Sequence[Sequence[Any]]) -> int:
    if not rows:
        return 0
    with connection.cursor() as cursor:
        cursor.executemany(sql, rows)
        return cursor.rowcount
