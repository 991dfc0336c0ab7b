"""One interaction from start to finish: who came, to which table, and what they are told. Cogs talk to this."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, ParamSpec, TypeVar

import discord
from discord import app_commands
from msgspec.structs import replace

from bot import changes
from bot.campaign import Caller, Place
from bot.delivery import DISCORD_FAILED, Reply
from bot.messages.announcement import announcement
from bot.messages.controls import RED, Press, button, row
from bot.messages.narration import narrate
from bot.messages.post import Post, fitted
from bot.messages.text import escape
from bot.store import drafts
from bot.store.database import StoreDown, Unconfirmed, Write
from bot.table import Step, Table
from bot.tables import Change, Repeat
from rules.commands import Command
from rules.commands.playing import Play
from rules.events import AnyEvent, Undone
from rules.fight import Fight, Member
from rules.moves import Move
from rules.refusal import NeedsPush, NotAllowed, NotNow, Refusal
from rules.ruleset import Ruleset
from rules.rulesets import DEFAULT, RULESETS
from rules.secrets import seen_by
from rules.words import shorten, tidy

if TYPE_CHECKING:
    from bot.client import Roundkeeper

    Interaction = discord.Interaction[Roundkeeper]
else:
    Interaction = discord.Interaction

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_FOR_THE_WHOLE_FIGHT = frozenset({"join", "roll", "deadline", "order", "end"})  # buttons that outlast a question
MOVED_ON = "The fight has moved on since then, so nothing was done. Use the newest message, or /status."


def place_of(interaction: Interaction) -> Place:
    channel = interaction.channel
    if interaction.guild_id is None or channel is None:
        raise NotAllowed("I referee in servers. Use me in a channel or a thread there.")
    if not isinstance(channel, discord.Thread):
        return Place(interaction.guild_id, channel.id, None, channel.id)
    home = channel.id if isinstance(channel.parent, discord.ForumChannel) else channel.parent_id
    return Place(interaction.guild_id, channel.id, channel.parent_id, home)


def caller_of(interaction: Interaction) -> Caller:
    user = interaction.user
    roles = frozenset([str(role.id) for role in user.roles] if isinstance(user, discord.Member) else ())
    return Caller(str(user.id), user.display_name, roles, interaction.permissions.manage_channels, interaction.id)


def ruleset_at(table: Table) -> Ruleset:
    """Return the ruleset of the fight under way, or else the one that the next would get."""
    return RULESETS[table.latest.fight.ruleset if table.in_fight else table.campaign.ruleset or DEFAULT]


def greet(interaction: Interaction) -> Reply:
    """Start the clock on an answer, and count the command against its caller until the present task ends."""
    crowd, guest = interaction.client.commands_under_way, (interaction.channel_id, interaction.user.id)
    crowd.enter(guest)
    reply = interaction.extras["reply"] = Reply(interaction)

    def leave(_: object) -> None:
        reply.drop()
        crowd.leave(guest)

    task = asyncio.current_task()
    assert task
    task.add_done_callback(leave)
    return reply


class Visit:
    def __init__(self, interaction: Interaction, reply: Reply, table: Table) -> None:
        self.interaction = interaction
        self.bot = interaction.client
        self.reply = reply
        self.table = table
        self.caller = caller_of(interaction)

    @classmethod
    async def open(cls, interaction: Interaction, fresh: bool = False) -> "Visit":
        """Start answering. A command that only looks asks for a `fresh` table; one that changes it finds out."""
        reply = greet(interaction)
        return cls(interaction, reply, await interaction.client.tables.open(place_of(interaction), fresh))

    @property
    def member(self) -> Member:
        return self.table.member(self.caller)

    async def tell(self, post: Post | str) -> None:
        await self.reply.private(Post(post) if isinstance(post, str) else post)

    async def work(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a long job beside the event loop, one at a time for each member."""
        with self.bot.jobs_under_way.turn(self.caller.id):
            return await asyncio.to_thread(job, *args, **kwargs)

    async def commit(self, decide: Callable[[], Awaitable[Change]]) -> Step:
        return await self.bot.tables.step(self.table, self.caller, decide)

    async def carry_out(self, command: Command, press: Press | None = None, writes: Sequence[Write] = ()) -> Step:
        """Commit a command. One from a button has to belong to the present question, or to the present fight."""
        table, arrived_at = self.table, self.table.snapshot

        async def decide() -> Change:
            present = table.latest
            if press and press.cue != (present.first if press.verb in _FOR_THE_WHOLE_FIGHT else present.cue):
                raise NotNow(MOVED_ON)
            # A move sent twice at once, or just as time ran out, must not spill into the turn after.
            overtaken = arrived_at and arrived_at.fight.turns_begun != present.fight.turns_begun
            if overtaken and isinstance(command, Play) and present.by in (self.caller.id, ""):
                raise NotNow(MOVED_ON)
            change = changes.carry_out(table, self.caller, command, self.bot.dice)
            return change._replace(writes=writes) if writes else change

        return await self.commit(decide)

    async def announce(self, step: Step, discreet: bool = False, aside: Post | None = None) -> None:
        """Answer with a step: in the channel, in private, or both if the caller may know more than the others.

        Discord shows everyone the options of a command that is answered in public. So one that may hold secrets
        is `discreet`, and what is public of it is posted on its own.
        """
        fight, member = step.snapshot.fight, self.member
        gm = fight.run_by(member)
        if not aside and (discreet or not step.public or (gm and _hides(step.events))):
            known = step.events if gm else step.heard
            if step.public and not any(who.hidden for who in fight.awaited):  # the public prompt will do
                aside = fitted(narrate(known), brief=narrate(known, brief=True))
            else:
                aside = announcement(step.snapshot, seen_by(fight, member), known, step.clock.deadline, ping=False)
        if aside:
            await self.reply.private(aside)
        await self.bot.herald.announce(step, self.reply)

    async def run(self, command: Command, press: Press | None = None) -> None:
        await self.announce(await self.carry_out(command, press))

    async def take_back(self, redo: bool = False) -> None:
        await self.announce(await self.commit(lambda: changes.take_back(self.bot.db, self.table, self.caller, redo)))

    async def start(self, fight: Fight, imported: bool = False) -> None:
        async def decide() -> Change:
            return changes.start(self.table, self.caller, fight, imported)

        await self.announce(await self.commit(decide), discreet=imported)  # or everyone could open the file

    async def move(self, move: Move, who: int | str | None, press: Press | None = None) -> None:
        """Make a move, or if it costs fatigue, name the price and ask."""
        try:
            await self.run(Play(move, who), press)
        except NeedsPush as price:
            cue = self.table.latest.cue
            await drafts.keep(self.bot.db, self.table.place, self.caller, Play(replace(move, push=True), who))
            agree = button(f"Push on, for {price.price} fatigue", Press("push", cue, 0, str(self.interaction.id)), RED)
            text = f"{escape(str(price))} Nothing has happened yet: push on, or choose something else."
            await self.tell(Post(text, [row(agree)]))


def _hides(events: Sequence[AnyEvent]) -> bool:
    return any(_hides(event.step) if isinstance(event, Undone) else event.veil == "hidden" for event in events)


async def explain(interaction: Interaction, error: BaseException) -> None:
    """Tell the caller, in private, why their command came to nothing."""
    reply: Reply = interaction.extras.get("reply") or Reply(interaction)
    match error:
        case Repeat():
            reply.drop()
            return
        case Refusal():
            interaction.client.refusals += 1
            text = escape(shorten(tidy(str(error)), 950))
        case app_commands.TransformerError():
            text = "I can only take a member of this server there."
        case app_commands.CommandNotFound() | app_commands.CommandSignatureMismatch():
            text = "My commands have changed since your Discord last looked. Reload it, and try again."
        case Unconfirmed():
            text = "I lost my database while saving that, and cannot tell whether it counted. Check /status first."
        case StoreDown():
            text = "I could not use my database, so nothing happened. Please try again in a moment."
        case _ if isinstance(error, DISCORD_FAILED):
            log.warning("Discord failed during a command in channel %s: %s", interaction.channel_id, error)
            text = "Discord did not let me finish that. Check /status, and try again."
        case _:
            log.error("A command failed in channel %s", interaction.channel_id, exc_info=error)
            text = "Something went wrong on my side, and my host has the details. /status shows where things stand."
    await reply.private(Post(text))


async def run(interaction: Interaction, command: Command) -> None:
    await (await Visit.open(interaction)).run(command)
