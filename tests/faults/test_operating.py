"""What an operator sees: metrics and logs."""

import pytest
from prometheus_client.parser import text_string_to_metric_families

from events.store.database import OpenError
from tests.faults.writers import post
from tests.support.api import PASSWORD, Api
from tests.support.game import Game
from tests.support.ports import free_port

COMMANDS = "POST /api/v1/campaigns/{campaign}/commands"


async def test_metrics_are_on_a_port_of_their_own_and_name_nobody(sqlite_url, start_app, http):
    port = free_port()
    game = await Game.start((await start_app(sqlite_url, metrics_port=port)).api)
    listener = await game.bea.listen()
    await game.ana.send("write_note", text="Not mine to write")
    await listener.drain()
    text = (await Api(http, f"http://127.0.0.1:{port}").page("/metrics")).body.decode()
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["relato_request_seconds_count", COMMANDS, "200"] == 3
    assert values["relato_request_seconds_count", COMMANDS, "403"] == 1
    assert values["relato_request_seconds_count", "socket command", "400"] == 1
    assert values["relato_events_total",] == (await game.gm.state())["seq"]
    assert values["relato_sockets",] == values["relato_database_up",] == 1
    assert game.id not in text
    assert (await game.gm.api.page("/metrics")).status == 404


async def test_metrics_are_off_unless_asked_for_and_a_taken_port_is_explained(sqlite_url, start_app):
    app = await start_app(sqlite_url)
    assert app.services.metrics is None
    with pytest.raises(OpenError, match="--metrics-port"):
        await start_app(f"{sqlite_url}2", metrics_port=int(app.api.url.rpartition(":")[2]))


async def test_the_fullest_log_holds_no_prose_or_secret(postgres_url, postgres_cluster, start_server, http):
    with_password = postgres_url.replace("relato@", "relato:databasepassword@")
    server = start_server(with_password, log_level="debug")
    game = await Game.start(Api(http, server.url))
    prose = "unmistakable"
    invite = (await game.gm.api.post(game.gm.path("/invites"), {"role": "player"}))["invite"]
    await game.api.get(f"/invites/{invite}")
    await game.api.page(f"/join/{invite}")
    await game.api.post("/sessions", {"name": "Ana", "password": prose})
    await game.ana.do("post_turn", scene=game.scene, text=prose)
    await game.ana.send("post_turn", scene=game.scene, text=f"[private={prose}]", to=prose)
    await game.ana.get("/search", q=prose)
    await game.ana.get("/state", **{prose: "x" * 10_000})
    # PostgreSQL's own complaint quotes the failing row.
    postgres_cluster.sql("ALTER TABLE events ADD CHECK (text IS NULL) NOT VALID", postgres_url)
    assert (await game.ana.send("post_turn", scene=game.scene, text=prose)).problem == (500, "server_error")
    listener = await game.ana.listen()
    await listener.socket.send_json({"type": "command", "command": post(game, prose)})
    assert (await listener.next())["problem"]["status"] == 500
    await listener.socket.close()
    assert server.stop() == 0

    assert f"{COMMANDS} 200" in server.output
    assert f"{COMMANDS} failed" in server.output
    for secret in (prose, invite, PASSWORD, "databasepassword", game.ana.api.token, game.gm.api.token):
        assert secret not in server.output
