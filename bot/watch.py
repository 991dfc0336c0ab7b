"""The one timer of a process. It sleeps until the earliest alarm in the database, so waiting fights cost nothing."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from discord.ext import tasks

from bot import changes
from bot.campaign import Place
from bot.clock import now
from bot.durations import DAY, HOUR, MINUTE
from bot.store import alarms, erasure, notes
from bot.store.alarms import Shards
from bot.store.database import StoreDown, Write
from bot.table import THE_BOT
from bot.tables import Change
from rules.commands.flow import TimeUp
from rules.refusal import NotNow

if TYPE_CHECKING:
    from bot.client import Roundkeeper

log = logging.getLogger(__name__)

MOST_AT_ONCE = 20
# After a crash, the bot counts as down since it last looked, which errs in the players' favour.
LOOK_EVERY, LOOK_IDLY_EVERY = HOUR, DAY


class Watch:
    def __init__(self, bot: "Roundkeeper") -> None:
        self._bot = bot
        self._online: set[int] = set()
        self._returning: set[int] = set()  # shards whose time away has yet to be given back
        self._ready: set[int] = set()  # shards whose list of servers has been checked
        self._ringing: dict[int, asyncio.Task[None]] = {}
        self._next = 0.0
        self._looked = now(), time.monotonic()
        self._looking: asyncio.Task[None] | None = None
        self._timer = tasks.loop(seconds=LOOK_IDLY_EVERY)(self._tick)
        self._timer.after_loop(self._sign_off)

    def _shards(self, ids: set[int]) -> Shards:
        return Shards(ids, self._bot.settings.shard_count)

    def shard_up(self, shard: int) -> None:
        self._returning.add(shard)
        if not self._timer.is_running():
            self._timer.start()
        self.wake_by(0)

    async def shard_down(self, shard: int) -> None:
        self._returning.discard(shard)
        if shard in self._online:
            self._online.discard(shard)
            with suppress(StoreDown):
                await self._bot.db.commit(*self._seen_up({shard}))

    async def shard_ready(self, shard: int, present: set[int]) -> None:
        """Notice servers that removed the bot, or took it back, while it was down. An outage removes none."""
        served = await erasure.guilds_served(self._bot.db, self._shards({shard}))
        await self._bot.db.commit(
            *erasure.mark_guilds(served - present, now()), *erasure.mark_guilds(present - served, None)
        )
        self._ready.add(shard)
        self.wake_by(0)

    def wake_by(self, when: float) -> None:
        if when < self._next:
            self._next = when
            self._set_timer()

    async def stop(self) -> None:
        self._timer.cancel()
        if running := [task for task in (self._timer.get_task(), self._looking, *self._ringing.values()) if task]:
            await asyncio.wait(running, timeout=5)

    def _set_timer(self) -> None:
        timer = self._timer
        if timer.next_iteration is None or timer.is_being_cancelled():
            return
        if self._next > now():
            timer.change_interval(seconds=max(0, (timer.seconds or 0) + self._next - timer.next_iteration.timestamp()))
        elif self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look_while_due())

    async def _tick(self) -> None:
        self._timer.change_interval(seconds=LOOK_IDLY_EVERY)
        self._next = 0
        self._set_timer()

    async def _look_while_due(self) -> None:
        while self._next <= now() and self._timer.next_iteration:
            self._next = now() + LOOK_IDLY_EVERY
            await self._look()
        self._set_timer()

    async def _sign_off(self) -> None:
        online, self._online = self._online, set()
        self._returning.clear()
        with suppress(StoreDown):
            await self._bot.tables.save_clocks(*self._seen_up(online))

    def _seen_up(self, shards: set[int]) -> list[Write]:
        return notes.write_notes({f"shard {shard} up": str(now() - self._time_suspended()) for shard in shards})

    def _time_suspended(self) -> float:
        """Return how long the machine has slept since the last look: the monotonic clock stops meanwhile."""
        wall, monotonic = self._looked
        return max(0, now() - wall - (time.monotonic() - monotonic))

    async def _look(self) -> None:
        try:
            await self._bot.tables.save_clocks(*self._seen_up(self._online))
            if self._time_suspended() > MINUTE:
                self._lose_touch()
            self._looked = now(), time.monotonic()
            for shard in list(self._returning):
                await self._give_back_time(shard)
            await self._ring_due()
            await self._purge()
        except Exception as error:
            if not isinstance(error, StoreDown):
                log.exception("The watch failed")
            self._lose_touch()  # with no database, nobody can play either
            self._next = now() + MINUTE

    def _lose_touch(self) -> None:
        self._returning |= self._online
        self._online.clear()

    async def _give_back_time(self, shard: int) -> None:
        db, shards = self._bot.db, self._shards({shard})
        away = now() - float(await notes.read_note(db, f"shard {shard} up") or now())
        extension = [alarms.extend(shards, away)] if away >= 1 else []
        unsent = [] if shard in self._ready else [alarms.resend_at_once(shards, now())]
        await db.commit(*extension, *unsent, *self._seen_up({shard}))
        self._bot.tables.forget()
        if shard in self._returning:
            self._returning.remove(shard)
            self._online.add(shard)

    async def _ring_due(self) -> None:
        for when, place in await alarms.earliest(self._bot.db, self._shards(self._online), 2 * MOST_AT_ONCE):
            if when > now():
                self.wake_by(min(when, now() + LOOK_EVERY))
            elif place.channel not in self._ringing and len(self._ringing) < MOST_AT_ONCE:
                self._ringing[place.channel] = asyncio.create_task(self._ring(place))

    async def _ring(self, place: Place) -> None:
        try:
            await self._answer_alarm(place)
        except Exception:
            log.exception("Could not answer the alarm in channel %s", place.channel)
            await asyncio.sleep(MINUTE)
        finally:
            del self._ringing[place.channel]
            self.wake_by(0)

    async def _answer_alarm(self, place: Place) -> None:
        bot = self._bot
        table = await bot.tables.open(place, fresh=True)

        async def time_up() -> Change:
            if table.clock.alarm != table.clock.deadline or (table.clock.deadline or now() + 1) > now():
                raise NotNow("Someone answered just in time.")
            return changes.carry_out(table, THE_BOT, TimeUp(), bot.dice)

        if not table.clock.alarm or table.clock.alarm > now():
            return
        if table.clock.resend:
            await bot.herald.announce_again(table)
        elif table.clock.reminder:
            await bot.herald.remind(table)
        else:
            with suppress(NotNow):
                await bot.herald.announce(await bot.tables.step(table, THE_BOT, time_up))

    async def _purge(self) -> None:
        if gone := await erasure.longest_gone(self._bot.db, self._shards(self._online & self._ready)):
            guild, left_at = gone
            due = left_at + self._bot.settings.purge_after_days * DAY
            if due <= now():
                await self._bot.db.commit(*erasure.erase_guild(guild))
                self._bot.tables.forget(guild)
                log.info("Purged the data of server %s", guild)
            self.wake_by(due)
