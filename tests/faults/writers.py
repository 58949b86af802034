"""Clients that keep writing through any fault, and the audit of what the log then holds."""

import asyncio
import io
import secrets
from collections import Counter
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from itertools import count

import aiohttp

from server.archives.verify import verify
from tests.support.waiting import eventually

PATIENCE_SECONDS = 90
COMMANDS_AT_MOST = 50_000


def through(url, seat):
    """The same seat, reached through another process."""
    return replace(seat, api=replace(seat.api, url=url))


def post(game, text, **fields):
    return {"type": "post_turn", "id": secrets.token_hex(8), "scene": game.scene, "text": text, **fields}


async def persist(seats, command):
    """Send to each seat's server in turn until one takes it: (the reply, how many tries failed)."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        failures = 0
        while True:
            seat = seats[failures % len(seats)]
            with suppress(aiohttp.ClientError):
                reply = await seat.api.post(seat.path("/commands"), command)
                if reply.status == 200:
                    return reply.json, failures
                assert reply.problem == (503, "unavailable"), reply.body
            failures += 1
            await asyncio.sleep(0.05)


class Writers:
    """Each command is a post with a roll and a secret passage: four events that stand or fall together."""

    def __init__(self, games, urls):
        self.games, self.urls = games, urls
        self.acknowledged = {game.id: {} for game in games}
        self.retried = 0
        self._numbers = count()
        self._tasks, self._stopping = [], False

    def __len__(self):
        return sum(map(len, self.acknowledged.values()))

    @asynccontextmanager
    async def writing(self, each=1):
        """On leaving, every command that was begun is seen through."""
        async with asyncio.TaskGroup() as group:
            for game in self.games:
                for place, seat in enumerate([game.gm, game.ana, game.bea, game.ana] * each):
                    seats = [through(url, seat) for url in self.urls]
                    first = place % len(seats)
                    self._tasks.append(group.create_task(self._write(game, seats[first:] + seats[:first])))
            yield self
            self._stopping = True

    async def progress(self, commands):
        wanted = len(self) + commands
        await eventually(lambda: len(self) >= wanted, PATIENCE_SECONDS)

    async def _write(self, game, seats):
        while not self._stopping and (number := next(self._numbers)) < COMMANDS_AT_MOST:
            text = f"word{number} [[3d6]] [private]aside{number}[/private]"
            reply, failures = await persist(seats, post(game, text, nonce=secrets.token_hex(16)))
            self.retried += failures > 0
            self.acknowledged[game.id][f"word{number}"] = [(e["seq"], e["hash"]) for e in reply["events"]]

    async def audit(self, url):
        """Every acknowledged command is in the log once, whole, as it was told, and nothing else is."""
        for game in self.games:
            gm, acknowledged = through(url, game.gm), self.acknowledged[game.id]
            events, state = await whole_log(gm), await gm.state()
            assert [event["seq"] for event in events] == list(range(1, state["seq"] + 1))
            assert events[-1]["hash"] == state["hash"]
            posts = [event["text"].split()[0] for event in events if event["type"] == "turn.posted"]
            assert Counter(posts) == Counter(acknowledged.keys())
            for word, told in acknowledged.items():
                stored = [events[seq - 1] for seq, _hash in told]
                assert [(event["seq"], event["hash"]) for event in stored] == told
                assert stored[0]["text"].split()[0] == word
            types = Counter(event["type"] for event in events)
            assert types["roll.made"] == types["dice.drawn"] == types["passage.posted"] == len(posts)
            assert not types["seed.replaced"]
            for word in posts[:: len(posts) // 10 + 1]:
                assert len((await gm.get("/search", q=word))["events"]) == 1
            found = verify(io.BytesIO((await gm.get("/archive")).body)).findings
            assert (found.events, found.proofs) == (len(events), len(posts))


async def whole_log(seat):
    events = []
    while page := await seat.events(after=events[-1]["seq"] if events else 0):
        events += page
    return events
