"""What both databases promise."""

import asyncio
import traceback

import pytest
from sqlalchemy import insert, select, text

from events.store.batches import WAITING_WRITES, WRITES_IN_A_COMMIT
from events.store.database import DuplicateError, QueryError, UnavailableError
from events.store.statements import insert_rows, upsert_rows
from events.store.tables import campaigns, events, seeds
from server.storage import open_storage


def add_campaigns(connection, ids):
    insert_rows(connection, campaigns, [{"id": each} for each in ids])


def campaign_ids(connection):
    return set(connection.scalars(select(campaigns.c.id)))


def event_row(seq, **columns):
    return {"campaign": "c", "seq": seq, "hash": b"h", "body": b"{}", "type": "t", "text": None} | columns


async def test_a_write_returns_its_result_and_outlives_the_connection(database_url):
    async with open_storage(database_url) as database:
        statement = insert(campaigns).values(id="a").returning(campaigns.c.number)
        assert await database.write(lambda connection: connection.scalar(statement)) == 1
    async with open_storage(database_url) as database:
        assert await database.read(campaign_ids) == {"a"}


@pytest.mark.parametrize("neighbours", [[], ["a", "b"]])
async def test_a_failed_write_keeps_nothing_and_spares_its_neighbours(database, neighbours):
    def half_done(connection):
        add_campaigns(connection, ["half"])
        raise LookupError("changed my mind")

    others = [database.write_grouped(add_campaigns, each) for each in neighbours]
    failure, *rest = await asyncio.gather(database.write(half_done), *others, return_exceptions=True)
    assert isinstance(failure, LookupError)
    assert rest == [None] * len(neighbours)
    assert await database.read(campaign_ids) == set(neighbours)


async def test_waiting_items_are_grouped_and_a_duplicate_fails_alone(database):
    sizes = []

    def add(connection, ids):
        sizes.append(len(ids))
        add_campaigns(connection, ids)

    ids = [str(number) for number in range(200)]
    writes = [database.write_grouped(add, each) for each in [*ids, "7"]]
    *accepted, refused = await asyncio.gather(*writes, return_exceptions=True)
    assert max(sizes) > 1
    assert accepted == [None] * 200
    assert isinstance(refused, DuplicateError)
    assert await database.read(campaign_ids) == set(ids)


async def test_cancelling_does_not_stop_a_write(database):
    task = asyncio.create_task(database.write_grouped(add_campaigns, "a"))
    await asyncio.sleep(0)
    task.cancel()
    await database.write_grouped(add_campaigns, "b")
    assert await database.read(campaign_ids) == {"a", "b"}


async def test_closing_commits_what_is_waiting(database_url):
    async with open_storage(database_url) as database:
        waiting = asyncio.gather(*(database.write_grouped(add_campaigns, each) for each in "abc"))
        await asyncio.sleep(0)
    await waiting
    with pytest.raises(UnavailableError):
        await database.write(campaign_ids)
    async with open_storage(database_url, read_only=True) as database:
        assert await database.read(campaign_ids) == set("abc")


async def test_a_flood_of_writes_is_refused_and_not_queued(database):
    flooded = asyncio.Event()

    def stall(_connection, _items):
        # Only SQLite's writer has a thread of its own, which could keep up with the flood.
        while not database.shared and not flooded.is_set():
            pass

    count = WAITING_WRITES + WRITES_IN_A_COMMIT + 1
    writes = [asyncio.create_task(database.write_grouped(stall, None)) for _ in range(count)]
    await asyncio.sleep(0)
    flooded.set()
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert outcomes[0] is None
    assert isinstance(outcomes[-1], UnavailableError)


async def test_a_read_only_database_refuses_writes(database, database_url):
    async with open_storage(database_url, read_only=True) as reader:
        await database.write_grouped(add_campaigns, "a")
        assert await reader.read(campaign_ids) == {"a"}
        with pytest.raises(UnavailableError):
            await reader.write_grouped(add_campaigns, "b")


@pytest.mark.parametrize("fault", [{"hash": None}, {"seq": 1}, {"body": ["a whisper"]}])
async def test_errors_never_quote_parameters(database, fault):
    secret = "a " + "whisper"
    rows = [event_row(1, text=secret), event_row(2, text=secret) | fault]
    with pytest.raises((QueryError, DuplicateError)) as raised:
        await database.write(lambda connection: insert_rows(connection, events, rows))
    assert secret not in "".join(traceback.format_exception(raised.value))


async def test_many_rows_arrive_as_they_were(database):
    rows = [event_row(seq, body=bytes([seq % 256]), text=None if seq % 2 else "ñ'{,}") for seq in range(300)]
    await database.write(lambda connection: insert_rows(connection, events, rows))
    query = select(*events.c[tuple(rows[0])]).order_by(events.c.seq)
    assert await database.read(lambda connection: connection.execute(query).mappings().all()) == rows


async def test_an_upsert_adds_or_overwrites(database):
    for members, seed in (("ab", b"old"), ("bc", b"new")):
        rows = [{"campaign": "c", "member": member, "seed": seed} for member in members]
        await database.write(lambda connection, rows=rows: upsert_rows(connection, seeds, rows))
    found = await database.read(
        lambda connection: connection.execute(select(seeds.c.member, seeds.c.seed)).all()
    )
    assert dict(found) == {"a": b"old", "b": b"new", "c": b"new"}


async def test_the_log_cannot_be_rewritten_but_its_text_can_be_erased(database):
    await database.write(lambda connection: insert_rows(connection, events, [event_row(1, text="hello")]))
    statements = [f"UPDATE events SET {name} = {name}" for name in ("campaign", "seq", "hash", "body")]
    for statement in [*statements, "DELETE FROM events", *(["TRUNCATE events"] if database.shared else [])]:
        with pytest.raises(QueryError, match="append-only"):
            await database.write(lambda connection, sql=statement: connection.execute(text(sql)))
    erase = events.update().values(text=None)
    assert await database.write(lambda connection: connection.execute(erase).rowcount) == 1
