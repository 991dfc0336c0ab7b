"""Seeing how a rule plays: exact odds, and playtests."""

from discord import app_commands
from discord.ext import commands

from bot.apart import Request, playtest_apart
from bot.attending import Interaction
from bot.crowd import Crowd
from bot.messages.odds import odds_text
from bot.messages.post import Attached, fitted
from bot.messages.text import escape
from bot.playtest import TACTICS, check_playtest
from bot.visit import Visit
from cogs import complete
from rules import referee
from rules.sheet import Character

QUICK_ROUNDS = 250


class Insight(commands.Cog):
    def __init__(self) -> None:
        self._playtests = Crowd(2, "I am running as many playtests as I can. Try again in a minute.")

    @app_commands.command(description="Exact chances for this fight: going first, extra attacks, hits and damage")
    @app_commands.describe(who="The attacker; left out, you", target="The target; left out, the likely ones")
    @app_commands.autocomplete(who=complete.anyone, target=complete.target)
    async def odds(self, interaction: Interaction, who: str | None = None, target: str | None = None) -> None:
        visit = await Visit.open(interaction, fresh=True)
        text = await visit.work(odds_text, visit.table.latest.fight, visit.member, who, target)
        await visit.tell(fitted(text.splitlines()))

    @app_commands.command(description="GM: play this fight's roster many times over, and chart how the rules treat it")
    @app_commands.describe(
        rounds="How many rounds to play", seed="The same seed gives the same figures", tactic="How they fight"
    )
    @app_commands.autocomplete(tactic=complete.tactic)
    async def playtest(
        self, interaction: Interaction, rounds: int = QUICK_ROUNDS, seed: int = 1, tactic: str = next(iter(TACTICS))
    ) -> None:
        visit = await Visit.open(interaction, fresh=True)
        fight = visit.table.latest.fight
        referee.require_gm(fight, visit.member)
        roster = [Character(who.name, who.sheet, who.side) for who in sorted(fight.combatants, key=lambda who: who.id)]
        check_playtest(fight.ruleset, roster, rounds, tactic)
        with self._playtests.turn("anyone"):
            report = await visit.work(
                playtest_apart, Request(fight.ruleset, fight.next_settings, roster, rounds, seed, tactic)
            )
        # The zero-width space keeps a name that starts a line from starting a list.
        post = fitted([f"\u200b{escape(line)}" for line in report.text.splitlines()])
        await visit.tell(post._replace(files=[Attached("playtest.png", report.png, report.alt), *post.files]))
