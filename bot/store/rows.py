"""Writing whole rows by their key, in the same way on every database."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Delete, Table, TextClause, bindparam, delete, insert, text

from bot.store.database import Write

Rows = Sequence[Mapping[str, Any]]


@cache
def _delete(table: Table) -> Delete:
    return delete(table).where(*(column == bindparam(column.name) for column in table.primary_key))


@cache
def _upsert(table: Table, keeping: str | None) -> TextClause:
    # SQLite and PostgreSQL spell this alike, though SQLAlchemy has a separate construct for each.
    names = [column.name for column in table.columns]
    return text(
        f"INSERT INTO {table.name} ({', '.join(names)}) VALUES (:{', :'.join(names)}) "
        f"ON CONFLICT ({', '.join(key.name for key in table.primary_key)}) "
        f"DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in names if name != keeping)}"
    ).bindparams(*(bindparam(column.name, type_=column.type) for column in table.columns))


_insert = cache(insert)


def remove(table: Table, rows: Rows) -> Write:
    return Write(_delete(table), [{key.name: row[key.name] for key in table.primary_key} for row in rows])


def add(table: Table, rows: Rows) -> Write:
    return Write(_insert(table), rows)


def put(table: Table, rows: Rows, keeping: str | None = None) -> list[Write]:
    """Add rows in place of any with the same keys, whose column `keeping` stays as it is."""
    return [Write(_upsert(table, keeping), rows)]
