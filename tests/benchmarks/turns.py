"""Turns a second over HTTP, against saves a second in process."""

import asyncio
import time
from itertools import cycle
from statistics import quantiles

from tests.benchmarks import reference_log
from tests.benchmarks.clients import Http
from tests.benchmarks.figures import Row, in_turns, milliseconds
from tests.benchmarks.posts import varied_posts
from tests.benchmarks.seating import serving, sign_up, start_campaign
from tests.support.postgres import PostgresCluster

CAMPAIGNS = 32
PLAYERS_IN_EACH = 2
SECONDS = 3
DIFFERENT_POSTS = 5000


async def on_sqlite(folder, runs):
    with reference_log.on_sqlite(folder / "reference-turns.db") as reference:
        row, p99 = await compare("SQLite", f"sqlite:///{folder}/turns.db", reference, folder, runs)
    row.target += ", p99 < 100 ms"
    row.met &= p99 < 0.1
    return [row]


async def on_postgres(folder, runs):
    with PostgresCluster(durable=True) as cluster, reference_log.on_postgres(cluster) as reference:
        row, _p99 = await compare("PostgreSQL", cluster.create_database(), reference, folder, runs)
    return [row]


async def compare(name, database, reference, folder, runs):
    posts = varied_posts(DIFFERENT_POSTS)

    async def theirs():
        return (reference_log.saves_a_second(reference, posts, SECONDS),)

    with serving(database, folder) as server:
        players, texts = await seat_players(server.port), cycle(posts)
        (rate, p99), (saves,) = await in_turns(runs, lambda: play(server.port, players, texts), theirs)
    ours = f"{rate:,.0f}/s, p99 {milliseconds(p99)}"
    return Row(
        f"1 KB turns, {name}", ours, f"{saves:,.0f}/s", rate / saves, "≥ 1.5×", rate >= 1.5 * saves
    ), p99


async def seat_players(port):
    http = await Http.open(port)
    gm, players = await sign_up(http, "gm"), []
    for table in range(CAMPAIGNS):
        tokens = [await sign_up(http, f"player-{table}-{seat}") for seat in range(PLAYERS_IN_EACH)]
        players += await start_campaign(http, gm, tokens)
    http.close()
    return players


async def play(port, players, texts, seconds=SECONDS):
    """Turns a second, and the 99th percentile of their times."""
    times, stored = [], set()

    async def post_until_time(player):
        http = await Http.open(port)
        while (sent := time.perf_counter()) < start + seconds:
            turn = await player.post(http, next(texts))
            times.append(time.perf_counter() - sent)
            stored.add((player.campaign, turn["seq"]))
        http.close()

    start = time.perf_counter()
    await asyncio.gather(*map(post_until_time, players))
    rate = len(times) / (time.perf_counter() - start)
    assert len(stored) == len(times), "two turns were given one place in the log"
    return rate, quantiles(times, n=100)[-1]
