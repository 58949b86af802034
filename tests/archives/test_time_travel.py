"""The past reads the same from snapshots, from the whole fold, after a restart and after a rebuild."""

from functools import partial
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from events.store import log
from projections.folds import fold
from projections.sql import snapshots
from projections.sql.tables import snapshots as snapshots_table
from projections.state import State
from server.cli.rebuild import rebuild_database
from tests.archives.mixed_play import MixedPlay
from tests.benchmarks.big_campaign import build_campaign
from tests.support.game import Game
from tests.support.random_play import SHEETS

COMMANDS = 100
REVISIONS = ("reveal", "erase_text")


async def served(seat, **moment):
    state = await seat.state(**moment)
    return state, [await seat.scene(scene, **moment) for scene in state["scenes"]]


async def play_at_random(app, system, seed):
    """The game, and what one of its members was served after each command.

    Each reply is asked for again with `at`, at the last moment before a reveal or an erasure.
    """
    game = await Game.start(app.api, system, cast=False, settings={"deadline_seconds": 3600})
    seats = {seat.member: seat for seat in (game.gm, game.ana, game.bea)}
    table = SimpleNamespace(system=system, gm=game.gm.member, ana=game.ana.member, bea=game.bea.member)
    table.sela = await game.character(game.ana, "Sela", **SHEETS[system])
    table.tor = await game.character(game.bea, "Tor", **SHEETS[system])
    cast = [table.sela, table.tor, await game.character(None, "Shade", secret=True, **SHEETS[system])]
    table.scene = await game.gm.do("open_scene", title="The ford", characters=cast)
    table.live = (await app.services.campaigns.get(game.id)).state
    player, seen, revised = MixedPlay(table, seed), [], 0
    app.services.campaigns.runner.listeners.append(lambda commit: player.notice(commit.records))
    for step in range(COMMANDS):
        actor, type, fields = player.command()
        if type in REVISIONS:
            await assert_served_again(seen[revised:])
            revised = len(seen)
        reply = await seats[actor].send(type, **fields)
        assert reply.status < 500, reply.body
        if step == COMMANDS // 2:
            app.clock.advance(minutes=61)
            await app.services.timekeeper.tick()
        seat = player.random.choice(list(seats.values()))
        seen.append((seat, await served(seat)))
    await assert_served_again(seen[revised:])
    return game, seen


async def assert_served_again(seen):
    for seat, replies in seen:
        assert await served(seat, at=replies[0]["seq"]) == replies


def assert_snapshots_agree_with_the_fold(connection, campaign):
    assert len(connection.scalars(select(snapshots_table.c.seq)).all()) > 10
    whole = State()
    for record in log.read(connection, campaign, log.Selection()):
        fold(whole, record.event)
        assert snapshots.state_at(connection, campaign, whole.seq) == (whole.settled(), record.hash)


@pytest.mark.parametrize(
    ("database_url", "system", "seed"),
    [("sqlite", "d10", 1), ("postgres", "d6", 2), ("sqlite", "freeform", 3)],
    indirect=["database_url"],
)
async def test_the_past_never_changes(app, database_url, system, seed, monkeypatch):
    monkeypatch.setattr(snapshots, "EVENTS_BETWEEN_SNAPSHOTS", 7)
    game, seen = await play_at_random(app, system, seed)
    agree = partial(assert_snapshots_agree_with_the_fold, campaign=game.id)
    await app.services.database.read(agree)
    today = [(seat, await served(seat, at=replies[0]["seq"])) for seat, replies in seen[::3] + seen[-1:]]
    await app.restart()
    await assert_served_again(today)
    await app.stop()
    await rebuild_database(database_url)
    await app.start()
    await assert_served_again(today)
    await app.services.database.read(agree)


@pytest.mark.parametrize("system", ["d10", "d6", "freeform"])
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_snapshot_may_fall_in_the_middle_of_any_command(database, system):
    table = await build_campaign(database, 600, system, seed=4)
    whole, forgetful = State(), State()
    for record in await database.read(partial(log.read, campaign=table.id, selection=log.Selection())):
        fold(whole, record.event)
        fold(forgetful, record.event)
        forgetful.forget_finished()
        assert forgetful == whole.settled()
