"""Keeping the pinned tracker up to date. Nothing that goes wrong here touches the fight."""

import logging
from contextlib import suppress
from http import HTTPStatus

import discord

from bot import wire
from bot.clock import now
from bot.delivery import DISCORD_FAILED, Reply, nonce, send
from bot.messages.board import board
from bot.messages.post import Board, Post
from bot.messages.text import mention
from bot.store.database import StoreDown
from bot.table import Pin, Table
from bot.tables import Tables
from rules.fight import EVERYONE, Fight
from rules.history import Snapshot
from rules.secrets import seen_by

log = logging.getLogger(__name__)

QUIET_AFTER_REFUSAL, QUIET_AFTER_RATE_LIMIT = 600, 60
UNKNOWN_MESSAGE, PINS_FULL = 10008, 30003


class Trackers:
    def __init__(self, client: discord.Client, tables: Tables) -> None:
        self._client = client
        self._tables = tables

    async def refresh(self, table: Table, snapshot: Snapshot, seen: Fight, reply: Reply | None) -> None:
        """Show the fight as it is now, which is `seen` unless it has moved on from `snapshot`.

        Steps that arrive while an edit is on its way share the next one.
        """
        pin = table.pin
        pin.behind = True
        if pin.busy:
            return
        pin.busy = True
        try:
            while pin.behind and table.snapshot and pin is table.pin:
                pin.behind = False
                latest = seen if table.snapshot is snapshot else seen_by(table.snapshot.fight, EVERYONE)
                await self._show(table, pin, latest, reply)
        except (*DISCORD_FAILED, StoreDown) as error:
            log.warning("Could not update the tracker in channel %s: %r", table.place.channel, error)
            if isinstance(error, discord.Forbidden | discord.NotFound):
                pin.quiet_until = now() + QUIET_AFTER_REFUSAL
            elif (
                isinstance(error, discord.RateLimited) or getattr(error, "status", None) == HTTPStatus.TOO_MANY_REQUESTS
            ):
                pin.quiet_until = now() + QUIET_AFTER_RATE_LIMIT
        finally:
            pin.busy = False
        if pin.message and (pin is not table.pin or not table.in_fight):
            await self._retire(table, pin, pin.message)

    async def _retire(self, table: Table, pin: Pin, message: int) -> None:
        """Unpin the tracker of a fight that is over, whatever became of its last edit."""
        with suppress(*DISCORD_FAILED, StoreDown):
            await self._tables.set_pin(table, pin, None, pin.warned)
            await self._message(table, message).unpin()

    async def _show(self, table: Table, pin: Pin, seen: Fight, reply: Reply | None) -> None:
        shown = board(seen)
        if (pin.message and hash(shown) == pin.shown) or (pin.quiet_until and pin.quiet_until > now()):
            return
        note = ""
        if pin.message:
            try:
                await wire.edit(self._client, table.place.channel, pin.message, Post("", board=shown))
            except discord.NotFound as error:
                if error.code != UNKNOWN_MESSAGE:
                    raise
                note = f"{mention(seen.gm)} The tracker had gone, so here it is again."
            else:
                pin.shown = hash(shown)
                return
        if seen.phase != "ended":
            await self._post(table, pin, shown, note, seen.gm, reply)

    async def _post(self, table: Table, pin: Pin, shown: Board, note: str, gm: str, reply: Reply | None) -> None:
        channel = table.place.channel
        post = Post(note, pings=frozenset([gm] if note else []), board=shown)
        sent = await send(self._client, channel, post, nonce("t", channel, table.version))
        if sent is None:
            pin.quiet_until = now() + QUIET_AFTER_REFUSAL
            trouble = (
                "post the tracker or reminders here: check that I have View Channel, Send Messages and Embed Links"
            )
        else:
            pin.shown = hash(shown)
            await self._tables.set_pin(table, pin, sent, pin.warned)
            try:
                await self._message(table, sent).pin()
            except DISCORD_FAILED as error:
                trouble = f"pin the tracker: {_why_unpinned(error)}"
            else:
                return
        if not pin.warned:
            warning = Post(
                f"{mention(gm)} I could not {trouble}. The fight goes on; /status shows it.", pings=frozenset([gm])
            )
            if await (reply.aside(warning) if reply else send(self._client, channel, warning)):
                await self._tables.set_pin(table, pin, sent, warned=True)

    async def take_down(self, table: Table, message: int) -> None:
        with suppress(*DISCORD_FAILED):
            await self._message(table, message).delete()

    def _message(self, table: Table, message: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(table.place.channel).get_partial_message(message)


def _why_unpinned(error: Exception) -> str:
    if isinstance(error, discord.HTTPException) and error.code == PINS_FULL:
        return "the pins are full"
    return "I need the Pin Messages permission" if isinstance(error, discord.Forbidden) else "Discord refused"
