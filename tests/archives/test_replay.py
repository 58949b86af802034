import asyncio
import json

import pytest
from click.testing import CliRunner

from server.cli import main
from tests.archives.samples import downloaded
from tests.support.game import Game


def replay(*arguments):
    result = CliRunner().invoke(main, ["replay", *map(str, arguments)], catch_exceptions=False)
    return result.output


@pytest.mark.parametrize("asked", [[], ["--at", 333], ["--at", 333, "--json"], ["--scene", "the FORD"]])
def test_a_database_and_an_archive_tell_the_same_to_each_reader(played, tmp_path, asked):
    whole, partial = tmp_path / "whole", tmp_path / "partial"
    whole.write_bytes(played.whole)
    partial.write_bytes(played.partial)
    everything = replay("--database", played.url, *asked)
    anas = replay("The Salt Road", "--database", played.url, "--member", "Ana", *asked)
    assert "Sela" in anas
    assert anas != everything
    assert replay(whole, *asked) == everything
    assert replay(whole, "--member", "Ana", *asked) == anas
    assert replay(partial, "--member", "Ana", *asked) == anas
    if "--json" not in asked:
        assert replay(partial, *asked) == anas


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_wound_is_there_only_from_its_event_on(api, database_url, tmp_path):
    game = await Game.start(api)
    await game.ana.do("post_turn", scene=game.scene, character=game.sela, text="Ouch \x1b[2J")
    hurt = (await game.gm.send("adjust_pool", character=game.sela, pool="wounds", by=2))["events"][0]["seq"]
    file = tmp_path / "game.jsonl"
    file.write_bytes(await downloaded(game.bea))
    states = [json.loads(replay(file, "--json", "--at", at)) for at in (hurt - 1, hurt)]
    assert [state["characters"][game.sela]["pools"]["wounds"]["value"] for state in states] == [0, 2]
    told = await asyncio.to_thread(replay, "--database", database_url, "--scene", game.scene)
    assert "Sela posts a turn.\n       | Ouch \ufffd[2J" in told
    assert f"events 1 to {hurt}" in replay(file, "--at", 999)
    assert "Name one of these" in replay(file, "--scene", "The bridge")
