"""Slash commands and buttons. Each reads its input, makes one call and replies."""

from bot.client import Roundkeeper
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

COGS = (Playing, Ahead, Plans, Encounter, GM, CampaignCommands, Characters, Reference, Insight, MyData, Buttons)


async def setup(bot: Roundkeeper) -> None:
    for cog in COGS:
        await bot.add_cog(cog())
