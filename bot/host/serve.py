"""Running the bot until it is told to stop."""

import asyncio
import logging
import signal
from contextlib import AsyncExitStack, suppress

from bot import Settings, create_bot
from bot.host.trouble import database_trouble, discord_trouble, token_of

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    token = token_of(settings)
    _cancel_on_signal()
    with suppress(asyncio.CancelledError):
        async with AsyncExitStack() as closing:
            # Before Discord hears from us, so that a bad database costs none of the day's connections.
            with database_trouble(settings.database_url):
                bot = create_bot(settings)
                closing.push_async_callback(bot.close)
                await bot.db.open()
            if settings.health_port:
                from bot.host.health import serving_health

                await closing.enter_async_context(serving_health(bot))
            with discord_trouble():
                await bot.start(token)
    log.info("Stopped")


def _cancel_on_signal() -> None:
    """Cancel the present task at the first signal. A second one finds no handler, and ends the process at once."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    signals = signal.SIGINT, signal.SIGTERM

    def stop(*_: object) -> None:
        for each in signals:
            signal.signal(each, signal.SIG_DFL)
        loop.call_soon_threadsafe(task.cancel)

    for each in signals:
        try:
            loop.add_signal_handler(each, stop)
        except NotImplementedError:  # Windows
            signal.signal(each, stop)
