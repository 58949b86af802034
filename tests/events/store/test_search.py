import pytest
from sqlalchemy import select

from events.store.statements import insert_rows
from events.store.tables import events
from projections.sql import search
from server.storage import open_storage
from tests.events.store.test_database import add_campaigns, event_row

POSTS = {
    1: "El **dragón** duerme en la MONTAÑA.",
    2: "The dragon's hoard, NOT the knight's: 100 coins.",
    3: "龍が山で眠る 🐉 Straße ΟΔΌΣ Ёлка Søren ﬁn",
    4: "a" * 5000,
    5: "…",
}
FINDS = {
    "dragon": [1, 2],
    "DRAGO\u0301N": [1, 2],
    "montana dragón": [1],
    "dragon unicorn": [],
    "drag": [],
    "drag*": [],
    "the": [2],
    "dragon NOT knight": [2],
    "dragon OR unicorn": [],
    '"dragon" & !(hoard) -coins ^100:*': [2],
    "knight’s": [2],
    "'; DROP TABLE events; --\\": [],
    "山": [3],
    "眠る": [3],
    "🐉": [3],
    "strasse οδος елка soren fin": [3],
    "a" * 5000: [4],
    " ".join(f"w{number}" for number in range(3000)): [],
    " ".join(map(chr, range(1, 0x3000, 7))): [],
    "elsewhere": [],
}


async def fill(database):
    def change(connection):
        add_campaigns(connection, ["before", "c", "after"])
        insert_rows(connection, events, [event_row(seq, text=text) for seq, text in POSTS.items()])
        elsewhere = [("after", 3, "dragon elsewhere"), ("before", 4, "dragon elsewhere")]
        search.index(connection, [*elsewhere, *(("c", seq, text) for seq, text in POSTS.items())])

    await database.write(change)


def find(database, typed):
    def query(connection):
        found = events.c.seq.in_(search.matching(connection, "c", typed))
        return sorted(connection.scalars(select(events.c.seq).where(events.c.campaign == "c", found)))

    return database.read(query)


async def test_whatever_is_typed_is_words_that_must_all_be_there(database):
    await fill(database)
    assert {typed: await find(database, typed) for typed in FINDS} == FINDS
    assert await database.read(lambda connection: search.matching(connection, "c", " \"'*… ")) is None


async def test_the_longest_and_most_varied_post_is_indexed(database):
    await fill(database)
    text = "".join(chr(code) for code in range(1, 102_000) if not 0xD800 <= code < 0xE000)
    await database.write(lambda connection: search.index(connection, [("c", 5, text)]))
    assert await find(database, "山") == [3, 5]


async def test_forgetting_twice_is_harmless_and_clearing_empties_it(database):
    await fill(database)
    for _ in range(2):
        await database.write(
            lambda connection: search.forget(connection, [("c", 1, POSTS[1]), ("c", 5, "…")])
        )
        assert await find(database, "dragon") == [2]
    await database.write(search.clear)
    assert await find(database, "dragon") == []


@pytest.mark.parametrize("other_posts", [0, 150])
async def test_no_forgotten_word_stays_in_the_files(sqlite_url, tmp_path, other_posts):
    secrets = [f"{letter}zyxwvq{letter}" for letter in "abcdefghijklmnop"]
    entry = ("c", 1, " ".join(secrets))

    def on_disk():
        return any(b"zyxwvq" in file.read_bytes() for file in tmp_path.iterdir())

    async with open_storage(sqlite_url) as database:
        await database.write_grouped(add_campaigns, "c")
        await database.write_grouped(search.index, entry)
        for seq in range(2, other_posts + 2):
            filler = " ".join(f"{letter}{seq}filler{seq}" for letter in "abcdefghijklmnop")
            await database.write_grouped(search.index, ("c", seq, filler))
        await database.scrub()
        assert on_disk()
        await database.write_grouped(search.forget, entry)
        await database.scrub()
        assert not on_disk()


async def test_the_index_outlasts_thousands_of_erasures(sqlite_url):
    def post_and_erase(connection):
        for seq in range(100, 2300):
            search.index(connection, [("c", seq, "wyvern")])
            search.forget(connection, [("c", seq, "wyvern")])
        assert not connection.scalars(search.matching(connection, "c", "wyvern")).all()

    async with open_storage(sqlite_url) as database:
        await fill(database)
        await database.write(post_and_erase)
        assert await find(database, "dragon") == [1, 2]
