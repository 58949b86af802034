"""The inbox, and deadlines kept by a running server."""

import asyncio

from tests.support.game import Game
from tests.support.waiting import eventually


async def inbox(seat):
    return [(item["kind"], item["scene"]) for item in (await seat.api.get("/inbox"))["items"]]


async def test_the_inbox_has_what_waits_for_me_in_every_campaign_most_urgent_first(api):
    game, other = await Game.start(api), await Game.start(api, cast=False)
    invite = (await other.gm.api.post(other.gm.path("/invites"), {"role": "player"}))["invite"]
    member = (await game.ana.api.post(f"/invites/{invite}/accept"))["member"]
    kit = await other.gm.do(
        "create_character", name="Kit", owner=member, attributes={"combat": 1, "power": 1}
    )
    urgent = await other.gm.do("open_scene", title="Fire", characters=[kit], deadline_seconds=60)
    conflict = await game.bea.do("open_conflict", scene=game.scene, parties=[game.sela, game.tor], text="Hm")
    gift = [{"character": game.tor, "pool": "power", "by": 1}]
    await game.bea.do("make_offer", conflict=conflict, text="Mine", effects=gift)
    await game.bea.do("post_turn", scene=game.scene, text="Your go")
    await game.bea.do("create_character", name="Pup", attributes={"combat": 1, "power": 1})

    assert await inbox(game.ana) == [("turn", urgent), ("offer", game.scene), ("turn", game.scene)]
    assert await inbox(game.bea) == []
    assert await inbox(game.gm) == [("offer_approval", game.scene), ("sheet_approval", None)]
    first, second, _ = (await game.ana.api.get("/inbox"))["items"]
    assert (first["campaign"], first["due_at"]) == (other.id, "2030-01-07T12:01:00Z")
    assert second["link"] == f"/c/{game.id}/s/{game.scene}#{conflict}"
    await game.ana.do("pause_scene", scene=game.scene)
    assert (await inbox(game.gm))[0] == ("pause", game.scene)


async def test_a_deadline_that_falls_during_a_restart_fires_once(app, clock):
    game = await Game.start(app.api)
    scene = await game.gm.do(
        "open_scene", title="A", characters=[game.sela, game.tor], order="fixed", deadline_seconds=60
    )
    await app.stop()
    clock.advance(minutes=5)
    await app.start()
    await eventually(lambda: game.gm.events(type="turn.passed"))
    await app.restart()
    await app.services.timekeeper.tick()
    assert len(await game.gm.events(type="turn.passed")) == 1
    shown = await game.gm.scene(scene)
    assert (shown["waiting_on"], shown["due_at"]) == ([game.bea.member], "2030-01-07T12:06:00Z")


async def test_a_long_outage_skips_nobody(app, clock):
    game = await Game.start(app.api, settings={"deadline_seconds": 3600})
    await app.stop()
    clock.advance(days=3)
    await app.start()
    await app.services.timekeeper.tick()
    assert await game.gm.events(type="turn.passed") == []
    assert (await game.gm.scene(game.scene))["due_at"] == "2030-01-10T13:00:00Z"


async def test_two_processes_fire_a_deadline_once(postgres_url, start_app, clock):
    apps = [await start_app(postgres_url) for _ in range(2)]
    game = await Game.start(apps[0].api, settings={"deadline_seconds": 60})
    check = await game.gm.do(
        "call_check", scene=game.scene, kind="task", sides=[{"character": game.sela}], difficulty=1
    )
    clock.advance(seconds=60)
    await asyncio.gather(*(app.services.timekeeper.tick() for app in apps))
    assert [len(await game.gm.events(type=type)) for type in ("turn.passed", "dice.drawn")] == [1, 1]
    assert (await game.gm.scene(game.scene))["checks"][check]["status"] == "settled"
