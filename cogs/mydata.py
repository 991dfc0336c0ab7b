"""A member's own data."""

from discord import app_commands
from discord.ext import commands

from bot import records
from bot.attending import Interaction, reply_to
from bot.messages.controls import RED, Press, button, row
from bot.messages.post import Post
from bot.visit import Visit

WARNING = (
    "Delete your data in this server? Your sheets, plans, wounds and settings go, and your name and descriptions "
    "come off every log. Your characters in fights pass to the GM. "
    "There is no undo; /mydata export keeps a copy."
)


class MyData(commands.GroupCog, name="mydata", description="What I keep about you in this server"):
    @app_commands.command(description="Get what I keep about you in this server as a file")
    async def export(self, interaction: Interaction) -> None:
        await records.send_own_data(await Visit.open(interaction))

    @app_commands.command(description="Delete what I keep about you in this server. I ask first")
    async def delete(self, interaction: Interaction) -> None:
        await reply_to(interaction).private(Post(WARNING, [row(button("Delete my data", Press("forget"), RED))]))
