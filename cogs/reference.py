"""Looking things up, house rules, and plain dice."""

from discord import app_commands
from discord.ext import commands
from msgspec.structs import replace

from bot.attending import Interaction, reply_to
from bot.messages.manual import help_page, rules_page
from bot.messages.narration import narrate, rolled
from bot.messages.post import Post, fitted
from bot.messages.status import status, waiting_list
from bot.messages.text import bold
from bot.store import journal
from bot.visit import Visit, ruleset_at
from cogs import complete, options
from rules import names
from rules.commands.flow import ChangeRule
from rules.dice import roll
from rules.events import RuleChanged
from rules.refusal import NotNow, Unreadable
from rules.rulesets import find_ruleset, find_setting
from rules.settings import spelling
from rules.words import tidy


async def show_status(visit: Visit, who: str | None = None) -> None:
    table = visit.table
    if table.in_fight:
        only = None if who is None else names.own(table.latest.fight, visit.member, who)
        await visit.tell(status(table.latest, visit.member, table.clock.deadline, only))
    else:
        await visit.tell(waiting_list(await journal.waiting_for(visit.bot.db, table.place.guild, visit.caller.id)))


async def _show_rules(visit: Visit, setting: str | None) -> None:
    table, ruleset = visit.table, ruleset_at(visit.table)
    only = find_setting(ruleset, setting) if setting and spelling(setting) != "ruleset" else None
    if table.in_fight:
        await visit.tell(rules_page(ruleset, table.latest.fight.settings, table.latest.fight.next_settings, only))
    else:
        remembered = table.campaign.settings.get(ruleset.name, {})
        await visit.tell(rules_page(ruleset, remembered, remembered, only))


async def _change_rule_between_fights(visit: Visit, setting: str, value: str) -> None:
    table, ruleset = visit.table, ruleset_at(visit.table)
    table.require_keeper(visit.caller)
    if spelling(setting) == "ruleset":
        name, chosen = "ruleset", find_ruleset(value).name
        await visit.bot.tables.change_campaign(table, lambda own: replace(own, ruleset=chosen))
    else:
        found = find_setting(ruleset, setting)
        name, chosen = found.name, found.read(value)
        await visit.bot.tables.change_campaign(table, lambda own: own.with_rules(ruleset.name, {name: chosen}))
    await visit.reply.public(Post(narrate([RuleChanged(name, chosen)])[0]))


class Reference(commands.Cog):
    @app_commands.command(description="See the fight as you may know it, or elsewhere the fights that wait for you")
    @options.who
    async def status(self, interaction: Interaction, who: str | None = None) -> None:
        await show_status(await Visit.open(interaction, fresh=True), who)

    @app_commands.command(description="See the rules in force, or as GM change one")
    @app_commands.describe(setting="Which setting", value="Its new value")
    @app_commands.autocomplete(setting=complete.setting, value=complete.value)
    async def rules(self, interaction: Interaction, setting: str | None = None, value: str | None = None) -> None:
        visit = await Visit.open(interaction, fresh=value is None)
        if value is None:
            await _show_rules(visit, setting)
        elif setting is None:
            raise Unreadable("Say which setting that value is for. /rules lists them.")
        elif not visit.table.in_fight:
            await _change_rule_between_fights(visit, setting, value)
        elif spelling(setting) == "ruleset":
            raise NotNow("A fight keeps its ruleset. End this one, then choose another with /encounter start.")
        else:
            await visit.run(ChangeRule(setting, value))

    @app_commands.command(description="How to play under the rules in force")
    @app_commands.describe(ruleset="Another ruleset to read about")
    @app_commands.autocomplete(ruleset=complete.ruleset)
    async def help(self, interaction: Interaction, ruleset: str | None = None) -> None:
        visit = await Visit.open(interaction)
        rules = find_ruleset(ruleset) if ruleset else ruleset_at(visit.table)
        await visit.tell(help_page(rules, visit.bot.settings.privacy_url))

    @app_commands.command(description="Roll any dice, in the open")
    @app_commands.describe(dice="Like d20+4, 4d6kh3, 3d6!, d% or 2d6+1 fire")
    async def roll(self, interaction: Interaction, dice: str) -> None:
        reply, result = reply_to(interaction), roll(dice, interaction.client.dice)
        whole, brief = (
            f"🎲 {bold(tidy(interaction.user.display_name))} rolls {rolled(result, b)}" for b in (False, True)
        )
        await reply.public(fitted([whole], brief=[brief]))
