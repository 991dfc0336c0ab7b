"""What a channel keeps from fight to fight: its deadline and its GMs."""

import discord
from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot import records
from bot.attending import Interaction
from bot.campaign import Campaign
from bot.durations import read_deadline
from bot.messages.controls import RED, Press, button, row
from bot.messages.manual import campaign_page
from bot.messages.narration import narrate
from bot.messages.post import Post
from bot.visit import Visit, ruleset_at
from rules.commands.flow import ChangeDeadline
from rules.events import DeadlineChanged
from rules.refusal import BadTarget, NotAllowed, OverLimit
from rules.words import plural

MOST_GMS = 25


async def _change_gms(interaction: Interaction, who: discord.Member | discord.Role, adding: bool) -> None:
    visit = await Visit.open(interaction)
    kind, named = "gm_roles" if isinstance(who, discord.Role) else "gms", str(who.id)

    def change(own: Campaign) -> Campaign:
        if not (visit.member.named_gm or visit.member.manager):
            raise NotAllowed("Only this campaign's GMs, or a member who can manage this channel, can change its GMs.")
        if adding and isinstance(who, discord.Member) and who.bot:
            raise BadTarget("A bot cannot run a fight. Name a person or a role.")
        others = tuple(each for each in getattr(own, kind) if each != named)
        if adding and len(others) >= MOST_GMS:
            raise OverLimit(f"A campaign can name at most {MOST_GMS} members and {MOST_GMS} roles as GMs.")
        if not adding and named not in getattr(own, kind):
            raise BadTarget("They are not named as a GM here. A thread's inherited GMs are changed in its channel.")
        return replace(own, **{kind: (*others, named) if adding else others})

    campaign = await visit.bot.tables.change_campaign(visit.table, change)
    await visit.reply.public(campaign_page(campaign, ruleset_at(visit.table)))


class CampaignCommands(commands.GroupCog, name="campaign", description="This channel's deadline, GMs and records"):
    @app_commands.command(description="See this channel's GMs, ruleset and deadline")
    async def show(self, interaction: Interaction) -> None:
        visit = await Visit.open(interaction, fresh=True)
        await visit.tell(campaign_page(visit.table.campaign, ruleset_at(visit.table)))

    @app_commands.command(description="How long a prompt waits before I hold, take the blow or roll for the absent")
    @app_commands.describe(after="Like 24h or 2 days, or off")
    async def deadline(self, interaction: Interaction, after: str) -> None:
        visit, seconds = await Visit.open(interaction), read_deadline(after)
        if visit.table.in_fight:
            await visit.run(ChangeDeadline(seconds))
            return
        visit.table.require_keeper(visit.caller)
        await visit.bot.tables.change_campaign(visit.table, lambda own: replace(own, deadline=seconds))
        await visit.reply.public(Post(narrate([DeadlineChanged(seconds)])[0]))

    @app_commands.command(name="add-gm", description="Name a GM. Once there is one, only GMs start fights here")
    @app_commands.describe(who="A member or a role")
    async def add_gm(self, interaction: Interaction, who: discord.Member | discord.Role) -> None:
        await _change_gms(interaction, who, adding=True)

    @app_commands.command(name="remove-gm", description="Take a member or a role off this campaign's GMs")
    @app_commands.describe(who="A member or a role")
    async def remove_gm(self, interaction: Interaction, who: discord.Member | discord.Role) -> None:
        await _change_gms(interaction, who, adding=False)

    @app_commands.command(description="Get this channel's rules, fights and logs as one file")
    async def export(self, interaction: Interaction) -> None:
        await records.send_campaign(await Visit.open(interaction, fresh=True))

    @app_commands.command(description="Delete this channel's fights, logs, rules and GMs for good. I ask first")
    async def delete(self, interaction: Interaction) -> None:
        visit = await Visit.open(interaction, fresh=True)
        fights = await records.require_campaign_owner(visit)
        confirm = button("Delete the campaign", Press("erase", visit.table.version), RED)
        text = (
            f"Delete this campaign and {plural(len(fights), 'fight')}? There is no undo; /campaign export keeps a copy."
        )
        await visit.tell(Post(text, [row(confirm)]))
