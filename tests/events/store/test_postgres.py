import asyncio
import sys

import pytest
from sqlalchemy import text

from events.store.database import DuplicateError, OpenError, UnavailableError
from events.store.opener import open_database
from server.storage import open_storage
from tests.events.store.test_database import add_campaigns, campaign_ids
from tests.support.waiting import eventually


@pytest.fixture
def database_url(postgres_url):
    return postgres_url


@pytest.fixture
async def other(postgres_url):
    async with open_storage(postgres_url) as database:
        yield database


async def announce_until_heard(database, topic, heard):
    async with asyncio.timeout(20):
        while topic not in heard:
            await database.write(lambda connection: database.announce(connection, [topic]))
            await asyncio.sleep(0.02)


async def test_hints_reach_other_processes_only(database, other):
    heard, echoed = set(), set()
    other.listen(heard.add)
    database.listen(echoed.add)
    await announce_until_heard(other, "back", echoed)
    await announce_until_heard(database, "it's \\ on", heard)
    topics = {f"campaign {number:030}" for number in range(500)}
    await database.write(lambda connection: database.announce(connection, list(topics)))
    await eventually(lambda: topics <= heard)
    assert echoed == {"back"}


async def test_reads_writes_and_hints_recover_after_a_restart(database, other, postgres_cluster):
    heard = set()
    other.listen(heard.add)
    await announce_until_heard(database, "before", heard)
    await database.write_grouped(add_campaigns, "a")
    await asyncio.to_thread(postgres_cluster.stop)
    try:
        with pytest.raises(UnavailableError):
            await database.read(campaign_ids)
        with pytest.raises(UnavailableError):
            await database.write_grouped(add_campaigns, "lost")
    finally:
        await asyncio.to_thread(postgres_cluster.start)
    await other.write_grouped(add_campaigns, "b")
    assert await database.read(campaign_ids) == {"a", "b"}
    await announce_until_heard(database, "after", heard)


async def test_a_connection_cut_in_a_write_keeps_nothing(database):
    def cut(connection):
        add_campaigns(connection, ["half"])
        connection.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))

    with pytest.raises(UnavailableError):
        await database.write(cut)
    await database.write_grouped(add_campaigns, "a")
    assert await database.read(campaign_ids) == {"a"}


async def test_a_deadlock_ends_as_a_lost_race(database, other):
    def crosswise(first, second):
        def change(connection):
            connection.execute(text("SET LOCAL deadlock_timeout = '50ms'"))
            add_campaigns(connection, [first])
            connection.execute(text("SELECT pg_sleep(0.2)"))
            add_campaigns(connection, [second])

        return change

    writes = database.write(crosswise("a", "b")), other.write(crosswise("b", "a"))
    assert set(map(type, await asyncio.gather(*writes, return_exceptions=True))) == {
        type(None),
        DuplicateError,
    }


@pytest.mark.parametrize("run", ["read", "write"])
async def test_a_statement_that_never_ends_is_given_up(postgres_url, monkeypatch, run):
    monkeypatch.setattr("events.store.postgres.STATEMENT_SECONDS", 1)
    async with open_storage(postgres_url) as database:
        with pytest.raises(UnavailableError):
            await getattr(database, run)(lambda connection: connection.execute(text("SELECT pg_sleep(600)")))
        assert await getattr(database, run)(campaign_ids) == set()


async def test_a_missing_database_is_explained_without_the_password(postgres_cluster):
    with pytest.raises(OpenError, match='"absent" does not exist') as raised:
        await open_database(postgres_cluster.url("absent").replace("relato@", "relato:hunter2@"))
    assert "hunter2" not in str(raised.value)


async def test_a_missing_extra_is_explained(postgres_url, monkeypatch):
    monkeypatch.setitem(sys.modules, "asyncpg", None)
    with pytest.raises(OpenError, match=r"\[postgres\]"):
        await open_database(postgres_url)
