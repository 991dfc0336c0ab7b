"""The few things that the bot notes for itself."""

from sqlalchemy import select

from bot.store import rows
from bot.store.database import Database, Write
from bot.store.schema import notes


async def read_note(db: Database, name: str) -> str | None:
    found = await db.read(select(notes.c.value).filter_by(name=name))
    return found[0].value if found else None


def write_notes(values: dict[str, str]) -> list[Write]:
    return rows.put(notes, [{"name": name, "value": value} for name, value in values.items()])
