"""Telling the channel what has been committed, and noting whether it arrived."""

import discord
from msgspec.structs import replace

from bot.clock import Clock, now
from bot.delivery import DISCORD_FAILED, Reply, nonce, send
from bot.messages.announcement import announcement
from bot.messages.post import Post
from bot.messages.text import bold, moment
from bot.store import alarms, journal
from bot.table import Step, Table
from bot.tables import Tables
from bot.tracker import Trackers
from rules.fight import EVERYONE
from rules.secrets import overheard, seen_by
from rules.words import listed


class Herald:
    def __init__(self, client: discord.Client, tables: Tables) -> None:
        self._client = client
        self._tables = tables
        self.trackers = Trackers(client, tables)

    async def announce(self, step: Step, reply: Reply | None = None) -> None:
        table, snapshot, channel = step.table, step.snapshot, step.table.place.channel
        seen = seen_by(snapshot.fight, EVERYONE)
        if not step.public:  # someone may still have gone out of sight
            await self.trackers.refresh(table, snapshot, seen, reply)
            return
        post = announcement(snapshot, seen, step.heard, step.clock.deadline, ping=step.asks_anew)
        if step.caller.id in post.pings:
            post = post._replace(pings=post.pings - {step.caller.id})
        once_as = nonce("s", channel, snapshot.version)
        arrived = await (reply.public(post, once_as) if reply else send(self._client, channel, post, once_as))
        self._tables.set_clock(
            table, step.clock, replace(step.clock, resend=None) if arrived else step.clock.failed(now())
        )
        # After the message, which reopens an archived thread: an edit cannot.
        if arrived:
            await self.trackers.refresh(table, snapshot, seen, reply)

    async def announce_again(self, table: Table) -> None:
        """Send a step that may never have arrived. Its clock starts only now."""
        was, snapshot, channel = table.clock, table.latest, table.place.channel
        clock, seen = Clock.started(snapshot.fight, now()), seen_by(snapshot.fight, EVERYONE)
        heard = overheard(await journal.events_at(self._tables.db, channel, snapshot.version))
        post = announcement(snapshot, seen, heard, clock.deadline, True, "-# In case this did not reach you:")
        arrived = await send(self._client, channel, post, nonce("s", channel, snapshot.version))
        self._tables.set_clock(table, was, clock if arrived else was.failed(now()))
        if arrived:
            await self.trackers.refresh(table, snapshot, seen, None)

    async def remind(self, table: Table) -> None:
        was, snapshot, channel = table.clock, table.latest, table.place.channel
        post = announcement(snapshot, seen_by(snapshot.fight, EVERYONE), [], was.deadline, True, "⏰ A reminder:")
        unreminded = set(filter(None, post.pings))
        for player in await alarms.wanting_dms(self._tables.db, table.place.guild, unreminded):
            if await self._whisper(table, player):
                unreminded.remove(player)
        post = post._replace(pings=frozenset(unreminded))
        arrived = not unreminded or await send(self._client, channel, post, nonce("r", channel, snapshot.cue))
        self._tables.set_clock(table, was, replace(was, reminder=None) if arrived else was.failed(now()))

    async def _whisper(self, table: Table, player: str) -> bool:
        snapshot, channel, deadline = table.latest, table.place.channel, table.clock.deadline
        names = listed(
            (bold(who.name) for who in snapshot.fight.awaited if snapshot.fight.player_of(who) == player), most=6
        )
        text = f"⏰ The fight in <#{channel}> is waiting for {names}. Time runs out {moment(deadline or 0)}."
        try:
            dm = await self._client.create_dm(discord.Object(player))
        except DISCORD_FAILED:
            return False
        return await send(self._client, dm.id, Post(text), nonce("d", channel ^ dm.id, snapshot.cue)) is not None
