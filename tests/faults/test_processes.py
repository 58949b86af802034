"""Several processes on one PostgreSQL."""

import asyncio
from contextlib import suppress

import aiohttp
import pytest
from aiohttp import WSCloseCode, WSMsgType

from tests.faults.writers import Writers, post, through, whole_log
from tests.support.api import Api
from tests.support.game import Game
from tests.support.processes import ServerProcess
from tests.support.waiting import eventually


@pytest.fixture
async def two_apps(postgres_url, start_app):
    """A game on one application, and the address of another that shares nothing with it but the database."""
    first, second = await start_app(postgres_url), await start_app(postgres_url)
    return await Game.start(first.api), second.api.url


async def follow(seat, urls, heard):
    """A client that resumes on the next server whenever it loses one."""
    for url in urls:
        with suppress(aiohttp.ClientError):
            listener = await through(url, seat).listen(after=heard[-1][0] if heard else 0)
            async with listener.socket as socket:
                async for message in socket:
                    if message.type == WSMsgType.TEXT:
                        heard += [(event["seq"], event["hash"]) for event in message.json()["events"]]


async def test_two_start_together_race_for_one_campaign_and_one_is_killed(
    postgres_cluster, http, tmp_path, request, thorough
):
    url = postgres_cluster.create_database(migrated=False)
    request.addfinalizer(lambda: postgres_cluster.drop_database(url))
    doomed, survivor = servers = [ServerProcess(url, tmp_path / name, rate_limits="off") for name in "ab"]
    for server in servers:
        request.addfinalizer(lambda server=server: server.process and server.kill())
    await asyncio.gather(*(asyncio.to_thread(server.start) for server in servers))
    assert postgres_cluster.sql("SELECT count(*) FROM alembic_version", url) == "1"

    game, urls = await Game.start(Api(http, survivor.url)), [doomed.url, survivor.url]
    clients = [(seat, route, []) for seat in (game.gm, game.ana) for route in (urls, urls[1:])]
    following = [asyncio.create_task(follow(*client)) for client in clients]
    async with Writers([game], urls).writing(each=2) as writers:
        await writers.progress(1000 if thorough else 60)
        doomed.kill()
        await writers.progress(20)
    assert writers.retried
    await writers.audit(survivor.url)
    for seat, _route, heard in clients:
        history = [(event["seq"], event["hash"]) for event in await whole_log(seat)]
        await eventually(lambda heard=heard, history=history: heard[-1:] == history[-1:])
        assert heard == history
    for task in following:
        task.cancel()
    assert "ERROR" not in doomed.output + survivor.output


async def test_a_busy_process_does_not_starve_another(two_apps):
    game, other = two_apps
    async with Writers([game], [game.api.url]).writing(each=2) as writers:
        await writers.progress(5)
        before = len(writers)
        for _ in range(5):
            await through(other, game.bea).do("roll_dice", scene=game.scene, expression="1d6")
            assert (await through(other, game.bea).send("write_note", text="No")).problem == (403, "gm_only")
        # Counted in the other's commands, not in seconds.
        assert len(writers) - before < 5 * 20


async def test_one_command_sent_to_both_at_once_rolls_once(two_apps):
    game, other = two_apps
    for _ in range(10):
        command = post(game, "[[1d1000000]]")
        seats = (game.ana, through(other, game.ana))
        here, there = await asyncio.gather(*(s.api.post(s.path("/commands"), command) for s in seats))
        assert here["events"] == there["events"]
    assert len(await game.gm.events(type="dice.drawn")) == 10


async def test_a_client_reads_its_own_writes_anywhere(two_apps):
    game, other = two_apps
    here, there = game.gm, through(other, game.gm)
    listener = await there.listen()
    for number in range(6):
        scene = await here.do("open_scene", title=f"Scene {number}", characters=[])
        # The other process has not heard of the scene unless it looks.
        seq = (await there.send("post_turn", scene=scene, text=f"word{number}"))["seq"]
        assert [event["seq"] for event in (await here.get("/search", q=f"word{number}"))["events"]] == [seq]
        assert (await here.state())["seq"] == seq
        here, there = there, here
    heard = [event["seq"] for frame in await listener.until(seq) for event in frame["events"]]
    assert heard == list(range(listener.state["seq"] + 1, seq + 1))


async def test_revoked_tokens_and_removed_members_die_everywhere(two_apps):
    game, other = two_apps
    ana, bea = through(other, game.ana), through(other, game.bea)
    listeners = [await ana.listen(), await bea.listen()]
    await game.ana.api.delete("/sessions/current")
    await game.gm.do("remove_member", member=bea.member)
    for seat, status in ((ana, 401), (bea, 404)):
        assert (await seat.send("post_turn", scene=game.scene, text="Still here")).status == status
        assert (await seat.get("/events")).status == status
    for listener in listeners:
        async with asyncio.timeout(20):
            while (message := await listener.socket.receive()).type == WSMsgType.TEXT:
                pass
        assert message.data == WSCloseCode.POLICY_VIOLATION


async def test_a_revoked_token_cannot_play_on_a_socket_even_if_the_hint_is_lost(
    two_apps, postgres_cluster, postgres_url
):
    game, _other = two_apps
    listener = await game.ana.listen()
    postgres_cluster.sql(f"DELETE FROM tokens WHERE account = '{game.ana.api.account['id']}'", postgres_url)
    await listener.socket.send_json({"type": "command", "command": post(game, "Still here")})
    await listener.socket.receive(timeout=20)
    assert await game.gm.events(type="turn.posted") == []


async def test_a_demoted_gm_has_no_powers_on_a_process_that_has_not_heard(two_apps):
    game, other = two_apps
    await game.gm.do("change_role", member=game.ana.member, role="gm")
    ana = through(other, game.ana)
    await ana.do("write_note", text="Mine")
    await game.gm.do("change_role", member=ana.member, role="player")
    assert (await ana.send("write_note", text="Again")).problem == (403, "gm_only")
