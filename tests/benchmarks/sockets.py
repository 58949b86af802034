"""One turn to a thousand sockets, and the memory of idle ones, against bare aiohttp."""

import asyncio
import time
from itertools import cycle, islice
from statistics import median

import msgspec

from tests.benchmarks.clients import Http, WebSocket
from tests.benchmarks.figures import Row, in_turns, milliseconds, resident_bytes
from tests.benchmarks.posts import varied_posts
from tests.benchmarks.reference_sockets import serving_bare
from tests.benchmarks.seating import invite, serving, sign_up, start_campaign

MEMBERS = 200
IN_THE_SCENE = 4
LISTENING = 1000
IDLE = 5000
TURNS_IN_A_RUN = 21
OPENED_AT_A_TIME = 50


async def measure(folder, runs):
    database = f"sqlite:///{folder}/sockets.db"
    with serving(database, folder) as server, serving_bare() as bare:
        http = await Http.open(server.port)
        gm, *others = tokens = [await sign_up(http, f"member-{number}") for number in range(MEMBERS)]
        player, *_rest = await start_campaign(http, gm, others[:IN_THE_SCENE])
        await invite(http, player.campaign, gm, others[IN_THE_SCENE:])
        http.close()
        path = f"/campaigns/{player.campaign}/ws"
        broadcast = await compare_broadcasts(server, bare, path, tokens, player, runs)

    async def ours():
        with serving(database, folder) as server:
            return await bytes_a_socket(server, path, tokens)

    async def theirs():
        with serving_bare() as bare:
            return await bytes_a_socket(bare, "/ws", tokens)

    (our,), (their,) = await in_turns(runs, ours, theirs)
    sizes = (f"{size / 1024:.1f} KiB" for size in (our, their))
    return [
        broadcast,
        Row("Memory per idle socket, at 5,000", *sizes, our / their, "≤ 2.5×", our <= 2.5 * their),
    ]


async def compare_broadcasts(server, bare, path, tokens, player, runs):
    """The bare server is given the very messages that ours sent."""
    posts, messages = varied_posts(TURNS_IN_A_RUN), []
    our_sockets = await connect(server.port, path, tokens, LISTENING)
    their_sockets = await connect(bare.port, "/ws", tokens, LISTENING)
    our_http, their_http = await Http.open(server.port), await Http.open(bare.port)

    async def ours():
        times = []
        messages.clear()
        for text in posts:
            seconds, heard = await until_all_hear(our_sockets, player.post, our_http, text)
            assert all(msgspec.json.decode(each)["events"][0]["text"] == text for each in heard)
            times.append(seconds)
            messages.append(heard.pop())
        return (median(times),)

    async def theirs():
        times = []
        for message in messages:
            request = ("POST", "/broadcast", None, msgspec.Raw(message))
            seconds, heard = await until_all_hear(their_sockets, their_http.send, *request)
            assert heard == {message}
            times.append(seconds)
        return (median(times),)

    (our,), (their,) = await in_turns(runs, ours, theirs)
    for connection in (*our_sockets, *their_sockets, our_http, their_http):
        connection.close()
    times = map(milliseconds, (our, their))
    return Row("One turn to the last of 1,000 sockets", *times, our / their, "≤ 1.5×", our <= 1.5 * their)


async def until_all_hear(sockets, send, *arguments):
    arrivals = [socket.expect() for socket in sockets]
    start = time.perf_counter()
    await send(*arguments)
    times, messages = zip(*[await arrival for arrival in arrivals], strict=True)
    return max(times) - start, set(messages)


async def connect(port, path, tokens, count):
    async def greeted(token):
        socket = await WebSocket.open(port)
        _at, greeting = await socket.upgrade(path, token)
        assert b"hello" in greeting[:20]
        socket.expected = None
        return socket

    sockets, owners = [], cycle(tokens)
    while len(sockets) < count:
        sockets += await asyncio.gather(*map(greeted, islice(owners, OPENED_AT_A_TIME)))
    return sockets


async def bytes_a_socket(server, path, tokens):
    """The first few load what every socket shares, and are not counted."""
    sockets = await connect(server.port, path, tokens, OPENED_AT_A_TIME)
    before = resident_bytes(server.process)
    sockets += await connect(server.port, path, tokens, IDLE)
    after = resident_bytes(server.process)
    for socket in sockets:
        assert not socket.transport.is_closing()
        socket.close()
    await asyncio.sleep(0)
    return ((after - before) / IDLE,)
