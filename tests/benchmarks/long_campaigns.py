"""A campaign of 100,000 mixed events: rebuilding it, and playing in it beside one of 10,000."""

import random
import time
from contextlib import ExitStack
from functools import partial
from statistics import median

import msgspec

from events.codec import decode_body
from events.store import log
from projections.sql.snapshots import fold_from, state_at
from projections.state import State
from server.accounts.seats import add_seat
from server.storage import open_storage
from tests.benchmarks import reference_log
from tests.benchmarks.big_campaign import build_campaign
from tests.benchmarks.clients import Http
from tests.benchmarks.figures import Row, in_turns, milliseconds
from tests.benchmarks.posts import varied_posts
from tests.benchmarks.seating import Player, serving
from tests.support.api import PASSWORD

SHORT, LONG = 10_000, 100_000
REQUESTS_IN_A_RUN = 101
# Few, or the short campaign would soon have as many scenes as the long one.
NEW_SCENES_IN_A_RUN = 11
LAST_POSTS = 50


async def built(folder, events):
    """A database of one campaign, which is built once for all the rows. Its URL, id, state and hash."""
    url = f"sqlite:///{folder}/campaign-{events}.db"
    async with open_storage(url) as database:
        if not await database.read(log.campaign_ids):
            await build_campaign(database, events)
        [campaign] = await database.read(log.campaign_ids)
        return url, campaign, *await database.read(partial(state_at, campaign=campaign))


async def rebuild(folder, runs):
    """The reference is given the same facts. Neither side reads prose, which no fold needs."""
    url, campaign, state, head = await built(folder, LONG)

    def facts(connection):
        rows = log.chain(connection, campaign, 0, state.seq)
        return [msgspec.json.decode(decode_body(body).data) for body, _hash in rows]

    async def ours():
        start = time.perf_counter()
        rebuilt = await database.read(partial(fold_from, campaign=campaign, state=State()))
        seconds = time.perf_counter() - start
        assert rebuilt == (state, head)
        return (state.seq / seconds,)

    async def theirs():
        start = time.perf_counter()
        assert reference.repository.get(story).events == state.seq
        return (state.seq / (time.perf_counter() - start),)

    async with open_storage(url, read_only=True) as database:
        with reference_log.on_sqlite(folder / "reference-rebuild.db") as reference:
            story = reference_log.store(reference, await database.read(facts))
            (our,), (their,) = await in_turns(runs, ours, theirs)
    rates = (f"{rate:,.0f} events/s" for rate in (our, their))
    return [Row("Rebuilding state from 100,000 events", *rates, our / their, "≥ 4×", our >= 4 * their)]


async def growth(folder, runs):
    with ExitStack() as stack:
        visits = [await Visit.prepare(stack, folder, events) for events in (LONG, SHORT)]
        rows = []
        for work, measure in WORKS.items():
            (long,), (short,) = await in_turns(runs, *(partial(measure, visit) for visit in visits))
            figures = milliseconds(long), f"{milliseconds(short)} at 10,000"
            rows.append(
                Row(f"At 100,000 events: {work}", *figures, long / short, "≤ 1.5×", long <= 1.5 * short)
            )
    return rows


class Visit:
    """The GM of a long campaign, who is served every scene and secret."""

    @classmethod
    async def prepare(cls, stack, folder, events):
        url, campaign, state, _head = await built(folder, events)
        gm = next(member.id for member in state.members.values() if member.is_gm)
        with serving(url, folder) as server:
            http = await Http.open(server.port)
            account = await http.post("/accounts", name="gm", password=PASSWORD)
            http.close()
        async with open_storage(url) as database:
            await database.write(partial(add_seat, campaign=campaign, account=account["account"], member=gm))
        return cls(stack.enter_context(serving(url, folder)), account["token"], campaign, state)

    def __init__(self, server, token, campaign, state):
        self.server, self.seq, self.scenes = server, state.seq, list(state.scenes.values())
        scene = [scene for scene in self.scenes if not scene.closed and scene.audience is None][-1]
        extra = next(c for c in state.characters.values() if c.owner is None and c.audience is None)
        self.gm = Player(token, campaign, scene.id, extra.id)
        self.cast = [c.id for c in state.characters.values() if c.audience is None]
        self.chance, self.posts = random.Random(0), varied_posts(REQUESTS_IN_A_RUN)

    async def timed(self, request, times=REQUESTS_IN_A_RUN):
        self.http, seconds = await Http.open(self.server.port), []
        for _time in range(times):
            start = time.perf_counter()
            await request(self)
            seconds.append(time.perf_counter() - start)
        self.http.close()
        return (median(seconds),)

    def get(self, path):
        return self.http.get(f"/campaigns/{self.gm.campaign}{path}", self.gm.token)

    async def post_in_a_new_scene(self):
        """Random play leaves the last scene of each campaign in a different state."""
        http = await Http.open(self.server.port)
        fields = {"title": "Dusk", "characters": self.cast}
        self.gm.scene = (await http.command(self.gm.campaign, self.gm.token, "open_scene", **fields))[
            "created"
        ]
        http.close()
        return await self.timed(Visit.post)

    async def post(self):
        await self.gm.post(self.http, self.chance.choice(self.posts))

    async def start_scene(self):
        command = partial(self.http.command, self.gm.campaign, self.gm.token)
        opened = await command("open_scene", title="Dawn", characters=[self.gm.character])
        assert opened["events"][0]["type"] == "scene.opened"

    async def read_scene(self):
        scene = self.chance.choice(self.scenes)
        assert (await self.get(f"/scenes/{scene.id}"))["title"] == scene.title
        assert (await self.get(f"/events?scene={scene.id}&before={self.seq}&limit={LAST_POSTS}"))["events"]

    async def read_past_scene(self):
        at = self.chance.randint(self.seq * 9 // 10, self.seq)
        scene = next(scene for scene in reversed(self.scenes) if scene.seq <= at)
        assert (await self.get(f"/scenes/{scene.id}?at={at}"))["title"] == scene.title

    async def read_past_state(self):
        at = self.chance.randint(self.seq * 9 // 10, self.seq)
        assert await self.read_state(f"?at={at}") == at

    async def read_state(self, query=""):
        """Its seq. The rest is not decoded, so that the time is the server's and not the client's."""
        reply = await self.http.send("GET", f"/campaigns/{self.gm.campaign}/state{query}", self.gm.token)
        return int(reply[:30].removeprefix(b'{"seq":').partition(b",")[0])

    async def after_restart(self):
        self.server.restart()
        return await self.timed(Visit.read_state, times=1)


# Those that write come last, so that the others meet the campaigns as they were built.
WORKS = {
    "first request after a restart": Visit.after_restart,
    "opening a scene to read it": partial(Visit.timed, request=Visit.read_scene),
    "time travel, one scene": partial(Visit.timed, request=Visit.read_past_scene),
    "time travel, the whole state": partial(Visit.timed, request=Visit.read_past_state),
    "posting": Visit.post_in_a_new_scene,
    "opening a new scene": partial(Visit.timed, request=Visit.start_scene, times=NEW_SCENES_IN_A_RUN),
}
