"""Saved sheets. They belong to one member in one server, and every answer here is private."""

from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot import records, sheets
from bot.attending import Interaction
from bot.files.roster import read_roster, write_roster
from bot.messages.post import fitted
from bot.messages.status import character_line
from bot.messages.text import escape
from bot.store import characters
from bot.visit import Visit
from cogs import complete, options
from rules.refusal import BadTarget
from rules.sheet import Character
from rules.words import listed, plural, shorten

WHICH = "One of your saved characters"


async def _all(visit: Visit) -> list[Character]:
    if saved := await characters.read_all(visit.bot.db, visit.table.place.guild, visit.caller.id):
        return saved
    raise BadTarget("You have no saved characters in this server. Use /character create, /character import or /join.")


class Characters(commands.GroupCog, name="character", description="Your saved sheets, and a GM's bestiary"):
    @app_commands.command(description="Save a new character. With no numbers, a form asks")
    @app_commands.describe(name="What they are called")
    @options.sheet
    async def create(
        self,
        interaction: Interaction,
        name: str | None = None,
        wits: int | None = None,
        reflexes: int | None = None,
        stamina: int | None = None,
        stats: str | None = None,
        side: str | None = None,
    ) -> None:
        typed = sheets.as_typed(name, stats, side, {"wits": wits, "reflexes": reflexes, "stamina": stamina})
        await sheets.create(await Visit.open(interaction), typed)

    @app_commands.command(description="Change a saved character. With only a name, a form opens")
    @app_commands.describe(name=WHICH, stats="The fields to change, like: hp 14, wits 5")
    @app_commands.autocomplete(name=complete.character)
    async def edit(self, interaction: Interaction, name: str, stats: str | None = None) -> None:
        await sheets.edit(await Visit.open(interaction), sheets.as_typed(name, stats, None, {}))

    @app_commands.command(description="See a saved character")
    @app_commands.describe(name=WHICH)
    @app_commands.autocomplete(name=complete.character)
    async def show(self, interaction: Interaction, name: str) -> None:
        visit = await Visit.open(interaction)
        await visit.tell(fitted([character_line(await sheets.saved(visit, name))]))

    @app_commands.command(name="list", description="List your saved characters")
    async def list_characters(self, interaction: Interaction) -> None:
        visit = await Visit.open(interaction)
        await visit.tell(fitted([character_line(each) for each in await _all(visit)]))

    @app_commands.command(description="Delete a saved character")
    @app_commands.describe(name=WHICH)
    @app_commands.autocomplete(name=complete.character)
    async def delete(self, interaction: Interaction, name: str) -> None:
        visit = await Visit.open(interaction)
        character = await sheets.saved(visit, name)
        await visit.bot.db.commit(*characters.forget(visit.table.place.guild, visit.caller.id, name))
        await visit.tell(fitted([f"Deleted {character_line(character)}"]))

    @app_commands.command(name="import", description="Save a whole roster from a spreadsheet or an export")
    @app_commands.describe(file="CSV, TSV, xlsx or JSON, with a Name column")
    async def import_roster(self, interaction: Interaction, file: discord.Attachment) -> None:
        visit = await Visit.open(interaction)
        roster = await visit.work(read_roster, await records.download(file), file.filename)
        replaced = await sheets.save_roster(visit, roster.characters)
        text = f"Saved {plural(len(roster.characters), 'sheet')}: {listed(each.name for each in roster.characters)}."
        if replaced:
            text += f" {replaced} took the place of one with the same name."
        if roster.ignored:
            text += f" Not read: {listed(map(shorten, roster.ignored), most=6)}."
        await visit.tell(escape(text))

    @app_commands.command(description="Get your saved characters as a file that /character import reads")
    @app_commands.describe(format="JSON keeps standing orders too; CSV opens in a spreadsheet")
    async def export(self, interaction: Interaction, format: Literal["json", "csv"] = "json") -> None:
        visit = await Visit.open(interaction)
        saved = await _all(visit)
        data = await visit.work(write_roster, saved, format)
        await records.hand_over(visit, f"{plural(len(saved), 'sheet')}.", f"characters.{format}", data)
