"""Every button, menu and form. They are read by id, so none expires, and none goes unanswered."""

from typing import Any, cast

import discord
from discord.ext import commands

from bot import records, sheets
from bot.attending import Interaction, attend
from bot.durations import DAY
from bot.messages.controls import Press, menu
from bot.messages.forms import read_form, typed_into
from bot.messages.post import Post
from bot.messages.prompt import attack_rows
from bot.messages.text import bold, escape
from bot.store import drafts
from bot.visit import MOVED_ON, Visit
from cogs.ahead import UNCONDITIONAL, give_orders
from cogs.reference import show_status
from rules import names, play
from rules.commands.flow import Begin, ChangeDeadline, End, Resume
from rules.commands.playing import ChangeRange, RollInitiative
from rules.moves import KINDS, Act, Attack, Breathe, Dodge, Hold, Move, Take
from rules.refusal import NotNow, Refusal
from rules.secrets import plays, seen_by
from rules.sheet import Character

MOVES: dict[str, Move] = {
    "act": Act(),
    "hold": Hold(),
    "wait": Hold(until_needed=True),
    "dodge": Dodge(),
    "take": Take(),
    "breathe": Breathe(),
}
_ONLY_LOOKING = frozenset({"status", "orders", "ways", "way", "erase"})


class Buttons(commands.Cog):
    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await attend(interaction, lambda: _answer(interaction))


async def _answer(interaction: Interaction) -> None:
    data = cast(dict[str, Any], interaction.data)
    press = Press.read(data["custom_id"]) or Press("unknown")
    visit = await Visit.open(interaction, fresh=press.verb in _ONLY_LOOKING)
    if interaction.type is discord.InteractionType.modal_submit:
        await _submitted(visit, press, data)
    else:
        await _pressed(visit, press, next(iter(data.get("values", ())), ""))


async def _pressed(visit: Visit, press: Press, chosen: str) -> None:
    who = press.who or None
    match press.verb:
        case verb if verb in MOVES:
            await visit.move(MOVES[verb], who, press)
        case "attack":
            way, _, target = press.detail.partition("/")
            kind, style = (way, "") if way in KINDS else (KINDS[0], way)
            await visit.move(Attack(int(chosen or target), kind=kind, style=style), who, press)
        case "ways" | "way":
            await _offer_attacks(visit, press, chosen)
        case "push" if draft := await drafts.find(visit.bot.db, visit.table.place, visit.caller, int(press.detail)):
            await visit.run(draft, press)
        case "range":
            await visit.run(ChangeRange(who=who or names.own(visit.table.latest.fight, visit.member, None).id), press)
        case "orders":
            await give_orders(visit, {}, _own_or(visit, who))
        case "order":
            holding = press.detail in ("hold", "act")
            changes = {"hold": press.detail == "hold"} if holding else UNCONDITIONAL | {"dodge": press.detail}
            await give_orders(visit, changes, who, press)
        case "status":
            await show_status(visit)
        case "join" if press.cue == visit.table.latest.first:
            await sheets.join(visit, Character(""))
        case "roll":
            await visit.run(RollInitiative(), press)
        case "begin":
            await visit.run(Begin(), press)
        case "resume":
            await visit.run(Resume(), press)
        case "deadline":
            await visit.run(ChangeDeadline(DAY), press)
        case "end":
            await visit.run(End(), press)
        case "erase" if press.cue == visit.table.version:
            await records.delete_campaign(visit)
        case "forget":
            await records.delete_own_data(visit)
        case _:
            raise NotNow(MOVED_ON)


def _own_or(visit: Visit, who: int | None) -> int | None:
    """Orders are for out of turn too, so the button on someone else's prompt opens the presser's own."""
    fight = visit.table.latest.fight
    mine = [each.id for each in fight.combatants if plays(fight, visit.member, each)]
    return who if who in mine or not mine else mine[0]


async def _offer_attacks(visit: Visit, press: Press, way: str) -> None:
    """Ask for the kind or style of an attack, and then for its target."""
    latest = visit.table.latest
    fight = seen_by(latest.fight, visit.member)
    if press.cue != latest.cue:
        raise NotNow(MOVED_ON)
    who = names.own(fight, visit.member, press.who or None)
    if not (targets := play.targets(fight, who)) or not (ways := play.other_attacks(fight, who, targets[0])):
        raise play.not_your_turn(fight, visit.member, who)
    if way:
        rows = attack_rows(Press("attack", press.cue, who.id, way), targets)
        await visit.tell(Post(f"Whom does {bold(who.name)} attack ({escape(way)})?", rows))
    else:
        options = [(each.capitalize(), each) for each in ways]
        await visit.tell(
            Post(f"How does {bold(who.name)} attack?", [menu("Choose…", Press("way", press.cue, who.id), options)])
        )


async def _submitted(visit: Visit, press: Press, data: dict[str, Any]) -> None:
    try:
        character = read_form(data)
        match press.verb:
            case "joined":
                await sheets.join(visit, character, from_form=True)
            case "added":
                await sheets.add(visit, character, press.who, bool(press.detail), from_form=True)
            case "created":
                await sheets.create(visit, character, from_form=True)
            case "edited":
                await sheets.rewrite(visit, press.detail, character)
            case _:
                raise NotNow(MOVED_ON)
    except Refusal as refusal:  # a form cannot be opened again from here, so give back what was in it
        typed = "; ".join(f"{field} {value}" for field, value in typed_into(data).items() if value)
        raise Refusal(f"{refusal} You wrote: {typed}") from None
