from contextlib import AsyncExitStack

import pytest

from tests.notifications.chats import Chats
from tests.notifications.samples import LOOPBACK
from tests.support.game import Game


@pytest.fixture
async def app(database_url, start_app):
    return await start_app(database_url, webhook_allow=tuple(LOOPBACK))


@pytest.fixture
async def game(api):
    return await Game.start(api)


@pytest.fixture
async def chats():
    async with AsyncExitStack() as stack:
        yield Chats(stack)


@pytest.fixture
def deliver(app, clock):
    """Lets time pass, by default the gathering delay, and makes the attempts that are then due."""

    async def deliver(seconds=1):
        clock.advance(seconds=seconds)
        await app.services.courier.tick()

    return deliver
