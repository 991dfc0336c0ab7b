"""Files in and out of Discord: logs, exports and imports. Each shows its reader only what they may know."""

from collections.abc import Sequence
from typing import Any

import discord
import msgspec

from bot import changes
from bot.files import MOST_BYTES
from bot.files.fight import adopt, members_of, read_fight, write_fight
from bot.files.log import write_log
from bot.messages.post import Attached, Post
from bot.store import alarms, archive, characters, erasure, journal, members
from bot.store.archive import PastFight
from bot.visit import Visit
from rules.fight import Fight
from rules.refusal import BadTarget, NotAllowed, OverLimit
from rules.secrets import overheard

MIB = 1024 * 1024


async def download(upload: discord.Attachment) -> bytes:
    if upload.size > MOST_BYTES:
        raise OverLimit(f"An upload can be at most {MOST_BYTES // MIB} MiB; that one is {upload.size / MIB:.1f} MiB.")
    return await upload.read()


async def hand_over(visit: Visit, text: str, name: str, data: bytes) -> None:
    if len(data) > (limit := visit.interaction.filesize_limit):
        raise OverLimit(
            f"That file is {len(data) / MIB:.1f} MiB, and Discord takes {limit // MIB} MiB here. Ask my host."
        )
    await visit.tell(Post(text, files=[Attached(name, data)]))


async def past_fights(visit: Visit) -> list[PastFight]:
    return await archive.list_fights(visit.bot.db, visit.table.place.channel, visit.table.version)


async def _chosen(visit: Visit, number: int | None) -> tuple[PastFight, Fight]:
    latest, fights = visit.table.latest, await past_fights(visit)
    if number is None or number == len(fights):
        return fights[-1], latest.fight
    if not 1 <= number < len(fights):
        raise BadTarget(f"This channel's fights are numbered from 1 to {len(fights)}. See /encounter list.")
    return fights[number - 1], await _last_state(visit, fights[number - 1])


async def _last_state(visit: Visit, past: PastFight) -> Fight:
    return (await journal.snapshot_at(visit.bot.db, visit.table.place.channel, past.last)).fight


async def _log(visit: Visit, past: PastFight, for_gm: bool) -> str:
    steps = await archive.read_steps(visit.bot.db, visit.table.place.channel, past)
    return await visit.work(write_log, past, steps, for_gm)


async def send_log(visit: Visit, number: int | None) -> None:
    past, fight = await _chosen(visit, number)
    gm = fight.run_by(visit.member)
    text = "The whole log, with your secrets in it." if gm else "The log, as the table saw it."
    await hand_over(visit, text, f"fight-{past.number}.md", (await _log(visit, past, gm)).encode())


async def send_export(visit: Visit, number: int | None) -> None:
    past, fight = await _chosen(visit, number)
    gm = fight.run_by(visit.member)
    text = "The whole fight, secrets included. /encounter import resumes it." if gm else "The fight, as you may see it."
    await hand_over(visit, text, f"fight-{past.number}.json", write_fight(fight, visit.member))


async def import_fight(visit: Visit, upload: discord.Attachment) -> None:
    changes.require_free(visit.table, visit.caller)
    fight = await visit.work(read_fight, await download(upload))
    guild, me = visit.interaction.guild, visit.caller.id
    assert guild
    present = {me} | {member for member in members_of(fight) - {me, ""} if await _is_member(guild, member)}
    await visit.start(adopt(fight, me, present), imported=True)


async def _is_member(guild: discord.Guild, member: str) -> bool:
    try:
        return not (await guild.fetch_member(int(member))).bot
    except discord.NotFound:
        return False


async def require_campaign_owner(visit: Visit) -> list[tuple[PastFight, Fight]]:
    """Return the channel's fights to someone who may have, or destroy, all of them."""
    fights = [(past, await _last_state(visit, past)) for past in await past_fights(visit)]
    member = visit.member
    ran_them_all = fights and not visit.table.campaign.names_gms and all(fight.run_by(member) for _, fight in fights)
    if not (member.named_gm or member.manager or ran_them_all):
        raise NotAllowed("Only this campaign's GMs, or a member who can manage this channel, can do that.")
    return fights


async def send_campaign(visit: Visit) -> None:
    fights = []
    for past, fight in await require_campaign_owner(visit):
        log = await _log(visit, past, fight.run_by(visit.member))
        fights.append({"number": past.number, "fight": msgspec.Raw(write_fight(fight, visit.member)), "log": log})
    wounds = await erasure.wounds_kept(visit.bot.db, home_id=visit.table.place.channel)
    whole = {"format": 1, "campaign": visit.table.campaign, "wounds": wounds, "fights": fights}
    await hand_over(visit, "This channel's campaign.", "campaign.json", await visit.work(_document, whole))


async def delete_campaign(visit: Visit) -> None:
    bot, table = visit.bot, visit.table
    await require_campaign_owner(visit)
    async with table.lock:
        tracker = table.pin.message
        await bot.db.commit(*erasure.erase_campaign(table.place))
        table.snapshot = None
        bot.tables.forget(table.place.guild)
    await visit.reply.public(Post("This channel's fights, logs, rules and GMs are deleted."))
    if tracker:
        await bot.herald.trackers.take_down(table, tracker)


async def send_own_data(visit: Visit) -> None:
    db, guild, me = visit.bot.db, visit.table.place.guild, visit.caller.id
    whole = {
        "format": 1,
        "member": me,
        "characters": await characters.read_all(db, guild, me),
        "wounds": await erasure.wounds_kept(db, guild_id=guild, owner_id=int(me)),
        "reminders_by_dm": bool(await alarms.wanting_dms(db, guild, [me])),
        "steps": await visit.work(_own_steps, await erasure.steps_by(db, guild, me)),
    }
    await hand_over(visit, "What I keep about you in this server.", "my-data.json", await visit.work(_document, whole))


def _own_steps(authored: Sequence[tuple[int, int, float, str]]) -> list[dict[str, Any]]:
    return [
        {"channel": str(channel), "at": at, "events": overheard(journal.read_events(events))}
        for channel, _, at, events in authored
    ]


async def delete_own_data(visit: Visit) -> None:
    bot, guild, me = visit.bot, visit.table.place.guild, visit.caller.id
    waiting = {channel for channel, _ in await journal.waiting_for(bot.db, guild, me)}
    stalled = [place for place in await members.fights_of(bot.db, guild, me) if place.channel in waiting]
    authored = await erasure.steps_by(bot.db, guild, me)
    plans = await visit.work(erasure.without_plans, me, authored, await erasure.steps_with_plans(bot.db, guild, me))
    await erasure.erase_member(bot.db, guild, me, plans, await visit.work(erasure.without_words, authored))
    bot.tables.forget(guild)
    await visit.tell("Your data in this server is deleted. Any character of yours in a fight is now the GM's to play.")
    for place in stalled:
        await bot.watch.ask_again(await bot.tables.open(place))


def _document(whole: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(whole), indent=1)
