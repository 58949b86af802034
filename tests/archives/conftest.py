import asyncio
from types import SimpleNamespace

import pytest

from server.storage import open_storage
from tests.archives.samples import exported
from tests.benchmarks.big_campaign import build_campaign


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A d6 campaign of about 700 events, in a database that tests only read, with its archives."""
    url = f"sqlite:///{tmp_path_factory.mktemp('played') / 'relato.db'}"

    async def play():
        async with open_storage(url) as database:
            table = await build_campaign(database, 700, "d6")
            whole, partial = [await exported(database, table.id, member) for member in (table.gm, table.ana)]
            return SimpleNamespace(url=url, table=table, whole=whole, partial=partial)

    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(play())
    finally:
        loop.close()
