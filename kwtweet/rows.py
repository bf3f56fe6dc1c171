"""SQL for what every save runs. The ORM takes ten times longer to build it than to run it."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

Row = TypeVar("Row", bound=models.Model)

_PREPARED = 1000  # queries of one kind: one for each person at work


def select(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall()


def change(sql: str, *values: Any) -> int:
    """Returns the number of rows that it changed."""
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.rowcount


def prepared(build: Callable[..., models.QuerySet[Any]]) -> Callable[..., list[tuple[Any, ...]]]:
    """Turn `build(*keys)` into `first_rows(limit, *keys)`, which builds each query only once.

    The keys must hold all that the query depends on, and a row stands only for its primary key.
    """
    compiled = lru_cache(_PREPARED)(lambda *keys: build(*keys).query.sql_with_params())

    def first_rows(limit: int, *keys: Hashable) -> list[tuple[Any, ...]]:
        sql, values = compiled(*keys)
        return select(f"{sql} LIMIT %s", *values, limit)

    return first_rows


def first_where(model: type[Row], condition: str, *values: Any) -> Row | None:
    start, names, converters = _reading(model)
    database = connections[DEFAULT_DB_ALIAS]  # each use of `connection` looks it up again
    for row in map(list, select(f"{start} WHERE {condition}", *values)):
        for place, convert, column in converters:
            row[place] = convert(row[place], column, database)
        return model.from_db(database.alias, names, row)
    return None


def insert(row: models.Model) -> None:
    """Store a new row that is not used afterwards: it is not told its primary key."""
    sql, fields = _inserting(type(row))
    database = connections[DEFAULT_DB_ALIAS]
    change(sql, *[each.get_db_prep_save(each.pre_save(row, True), database) for each in fields])


@cache
def _reading(model: type[Row]) -> tuple[str, list[str], list[tuple[int, Callable[..., Any], Any]]]:
    fields, table = model._meta.concrete_fields, model._meta.db_table
    columns = [field.get_col(table) for field in fields]
    converters = [
        (place, convert, column)
        for place, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
    return f"SELECT {_listed(fields)} FROM {table}", [field.attname for field in fields], converters


@cache
def _inserting(model: type[Row]) -> tuple[str, list[models.Field]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    places = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({_listed(fields)}) VALUES ({places})", fields


def _listed(fields: Iterable[models.Field]) -> str:
    return ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
