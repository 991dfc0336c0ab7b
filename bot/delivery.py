"""Handing a post to Discord: as the answer to an interaction, or straight to a channel."""

import asyncio
import io
import logging
from collections.abc import Sequence
from typing import Any

import aiohttp
import discord

from bot.messages.post import Board, Post, Row

log = logging.getLogger(__name__)

DISCORD_FAILED = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
DEFER_AFTER = 2  # of the three seconds that Discord allows
BOARD_COLOUR = 0xB5651D


class Controls(discord.ui.View):
    """Rows that are only sent. Presses come back by id, so discord.py has nothing to keep or to time out."""

    def __init__(self, rows: Sequence[Row]) -> None:
        super().__init__(timeout=None)
        self._rows = list(rows)
        self.stop()

    def to_components(self) -> list[Row]:
        return self._rows


def embed(board: Board) -> discord.Embed:
    return discord.Embed(title=board.title, description=board.text, colour=BOARD_COLOUR).set_footer(text=board.footer)


def _arguments(post: Post) -> dict[str, Any]:
    arguments: dict[str, Any] = {"content": post.content}
    if post.rows:
        arguments["view"] = Controls(post.rows)
    if users := [discord.Object(member) for member in post.pings if member]:
        arguments["allowed_mentions"] = discord.AllowedMentions(everyone=False, roles=False, users=users)
    if post.files:
        arguments["files"] = [discord.File(io.BytesIO(f.data), f.name, description=f.about or None) for f in post.files]
    if post.board:
        arguments["embed"] = embed(post.board)
    return arguments


def nonce(kind: str, channel: int, version: int) -> str:
    """Return a name for a message, under which Discord drops a second copy for a few minutes."""
    return f"{channel:x}{kind}{version:x}"


async def send(client: discord.Client, channel: int, post: Post, once_as: str | None = None) -> int | None:
    """Return the new message's id, or None if Discord would not have it. Sending reopens an archived thread."""
    try:
        return (await client.get_partial_messageable(channel).send(nonce=once_as, **_arguments(post))).id  # type: ignore[arg-type]
    except DISCORD_FAILED as error:
        log.warning("Could not post in channel %s: %s", channel, error)
        return None


class Reply:
    """The answer to one interaction. If it is slow in coming, the caller alone is told to wait."""

    def __init__(self, interaction: discord.Interaction[Any]) -> None:
        self._interaction = interaction
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._defer)
        self._deferring: asyncio.Task[object] | None = None

    def _defer(self) -> None:
        # Private, as that cannot be changed later and the answer may be a refusal.
        self._deferring = asyncio.create_task(self._interaction.response.defer(ephemeral=True, thinking=True))

    def drop(self) -> None:
        self._timer.cancel()

    async def private(self, post: Post) -> None:
        self.drop()
        arguments = _arguments(post._replace(pings=frozenset()))
        try:
            if deferring := self._deferring:
                self._deferring = None
                await deferring
                await self._interaction.edit_original_response(attachments=arguments.pop("files", []), **arguments)
            elif self._interaction.response.is_done():
                await self._interaction.followup.send(ephemeral=True, **arguments)
            else:
                await self._interaction.response.send_message(ephemeral=True, **arguments)
        except DISCORD_FAILED as error:
            log.warning("Could not answer in channel %s: %s", self._interaction.channel_id, error)

    async def public(self, post: Post, once_as: str | None = None) -> bool:
        """Return whether the channel got it. A late answer is a new message, because an edit notifies nobody."""
        self.drop()
        interaction = self._interaction
        if not (self._deferring or interaction.response.is_done()):
            try:
                await interaction.response.send_message(**_arguments(post))
            except DISCORD_FAILED as error:
                log.warning("Could not answer in channel %s: %s", interaction.channel_id, error)
            else:
                return True
        assert interaction.channel_id
        sent = await send(interaction.client, interaction.channel_id, post, once_as) is not None
        if self._deferring:
            await self.private(Post("Done.") if sent else post)
        return sent

    async def aside(self, post: Post) -> None:
        """Add a public note after the answer. This works even where the bot may not post."""
        try:
            await self._interaction.followup.send(**_arguments(post))
        except DISCORD_FAILED as error:
            log.warning("Could not follow up in channel %s: %s", self._interaction.channel_id, error)

    async def form(self, form: discord.ui.Modal) -> None:
        self.drop()
        if self._deferring:
            await self.private(Post("I was too slow to open the form. Please try again."))
        else:
            await self._interaction.response.send_modal(form)
