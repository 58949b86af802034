"""SIGKILL under write load, while clients retry."""

import asyncio
import random

from tests.faults.writers import Writers
from tests.support.api import Api
from tests.support.game import Game


async def test_every_acknowledged_command_is_there_exactly_once(database_url, start_server, http, thorough):
    server = start_server(database_url, rate_limits="off")
    games = [await Game.start(Api(http, server.url), system) for system in ("d10", "d6")]
    rounds, chance = 50 if thorough else 2, random.Random(7)
    async with Writers(games, [server.url]).writing() as writers:
        for _ in range(rounds):
            await writers.progress(10)
            await asyncio.sleep(chance.uniform(0, 0.2))
            await asyncio.to_thread(server.kill)
            await asyncio.to_thread(server.start)
    assert writers.retried >= rounds
    await writers.audit(server.url)
    assert "ERROR" not in server.output
    print(f"{rounds} kills, {len(writers)} commands, {writers.retried} of them retried")
