import pytest
import simcord

from tests.game import Game


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path / 'roundkeeper.db'}"


@pytest.fixture
async def game(database_url, caplog):
    game = Game(database_url)
    env = simcord.Env(game.bot, settle_timeout=20)
    await env.start()
    game.sit_down(env)
    yield game
    await env.shutdown()
    await game.bot.close()
    env.raise_errors()
    # The bot answers its own faults politely, so only the log shows them.
    assert not [record.exc_text for record in caplog.get_records("call") if record.exc_info]
