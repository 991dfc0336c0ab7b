"""Going away from every fight in a server at once, and coming back."""

import asyncio
from functools import partial

from bot import changes
from bot.campaign import Place
from bot.messages.post import fitted
from bot.messages.text import moment
from bot.store import members
from bot.store.database import StoreDown
from bot.table import Step, Table
from bot.tables import Change
from bot.visit import Visit
from rules.commands.ahead import GoAway
from rules.refusal import NotNow, Refusal


async def go_away(visit: Visit, until: float | None) -> None:
    """Be away until a time, or with none come back. Each fight takes its own step, and hears of it in its channel."""
    here, command = visit.table.place, GoAway(until)
    places = await members.fights_of(visit.bot.db, here.guild, visit.caller.id)
    elsewhere = [place for place in places if place.channel != here.channel]
    if not (places or visit.table.in_fight):
        raise NotNow("You are in no fight in this server, so none will wait for you.")
    step_here = await visit.carry_out(command) if len(elsewhere) < len(places) or not elsewhere else None

    steps, lines = [], []
    for place in elsewhere:
        try:
            steps.append(await _step_in(place, visit, command))
        except Refusal:
            continue
        except StoreDown:
            lines.append(f"I could not use my database for <#{place.channel}>. Please try again.")
        else:
            news = "back" if until is None else f"away until {moment(until, 'f')}"
            lines.append(f"You are {news} in <#{place.channel}>.")

    if step_here:
        await visit.announce(step_here)
    if lines or not step_here:
        await visit.tell(fitted(lines) if lines else "You are not away from any fight in this server.")
    await asyncio.gather(*map(visit.bot.herald.announce, steps))


async def _step_in(place: Place, visit: Visit, command: GoAway) -> Step:
    table = await visit.bot.tables.open(place)
    caller = visit.caller._replace(interaction=None)  # an interaction's id can be on one step only
    return await visit.bot.tables.step(table, caller, partial(_decide, table, visit, command))


async def _decide(table: Table, visit: Visit, command: GoAway) -> Change:
    own = [who for who in table.latest.fight.combatants if who.owner == visit.caller.id]
    if not any(who.away or command.until for who in own):
        raise NotNow("There is nothing to change in that fight.")
    return changes.carry_out(table, visit.caller, command, visit.bot.dice)
