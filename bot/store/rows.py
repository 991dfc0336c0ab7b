"""Writing whole rows by their key, in the same way on every database."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Delete, Insert, Table, bindparam, delete, insert

from bot.store.database import Write

Rows = Sequence[Mapping[str, Any]]


@cache
def _statements(table: Table) -> tuple[Delete, Insert]:
    return delete(table).where(*(column == bindparam(column.name) for column in table.primary_key)), insert(table)


def remove(table: Table, rows: Rows) -> Write:
    return Write(_statements(table)[0], [{key.name: row[key.name] for key in table.primary_key} for row in rows])


def add(table: Table, rows: Rows) -> Write:
    return Write(_statements(table)[1], rows)


def put(table: Table, rows: Rows) -> list[Write]:
    """Add rows in place of any with the same keys."""
    return [remove(table, rows), add(table, rows)]
