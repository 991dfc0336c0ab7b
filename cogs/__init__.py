"""Slash commands and buttons. Each reads its input, makes one call and replies."""

from functools import wraps
from typing import Any

from discord import app_commands
from discord.ext.commands import Cog

from bot.client import Roundkeeper
from bot.delivery import DISCORD_FAILED
from bot.store.database import StoreDown
from bot.tables import Repeat
from bot.visit import Interaction, explain
from cogs.ahead import Ahead, Plans
from cogs.buttons import Buttons
from cogs.campaign import CampaignCommands
from cogs.character import Characters
from cogs.encounter import Encounter
from cogs.gm import GM
from cogs.insight import Insight
from cogs.mydata import MyData
from cogs.playing import Playing
from cogs.reference import Reference
from rules.refusal import Refusal

COGS = (Playing, Ahead, Plans, Encounter, GM, CampaignCommands, Characters, Reference, Insight, MyData, Buttons)


def _answer_refusals(command: app_commands.Command[Any, ..., Any]) -> None:
    """Make a refusal the command's own answer, so that only our own faults reach the error handler."""
    callback: Any = command.callback

    @wraps(callback)
    async def answering(cog: Cog, interaction: Interaction, **options: object) -> None:
        try:
            await callback(cog, interaction, **options)
        except (Refusal, Repeat, StoreDown, *DISCORD_FAILED) as error:
            await explain(interaction, error)

    command._callback = answering  # discord.py has hooks before a command and after its failure, but none around it


async def setup(bot: Roundkeeper) -> None:
    for cog in COGS:
        await bot.add_cog(cog())
    for command in bot.tree.walk_commands():
        if isinstance(command, app_commands.Command):
            _answer_refusals(command)
