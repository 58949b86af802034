"""Getting in, and being put out."""

import asyncio

import pytest
from aiohttp import WSMsgType

from tests.support.game import Game, Seat


@pytest.fixture
async def game(api):
    return await Game.start(api)


async def invite(game, role="player", **options):
    return (await game.gm.api.post(game.gm.path("/invites"), {"role": role, **options})).json


async def test_one_link_takes_a_newcomer_from_no_account_into_the_game(database_url, start_app):
    app = await start_app(database_url, registration="invite")
    first = (await app.services.accounts.administrator_link()).removeprefix("/join/")
    assert (await app.api.get(f"/invites/{first}"))["campaign"] is None
    host = await app.api.sign_up("Gil", invite=first)
    campaign = (await host.post("/campaigns", {"title": "Salt", "system": "d6"}))["campaign"]
    made = await host.post(f"/campaigns/{campaign}/invites", {"role": "player"})
    code = made["url"].rpartition("/")[2]
    assert (await app.api.get(f"/invites/{code}"))["invited_by"] == "Gil"
    ana = await app.api.sign_up("Ana", invite=code)
    replies = await asyncio.gather(*(ana.post(f"/invites/{code}/accept") for _ in range(3)))
    assert len({reply["member"] for reply in replies}) == 1
    state = await Seat(ana, campaign, replies[0]["member"]).state()
    assert (state["me"]["role"], len(state["members"])) == ("player", 2)
    assert [entry["title"] for entry in (await ana.get("/campaigns"))["campaigns"]] == ["Salt"]


@pytest.mark.parametrize("end", ["expiry", "revocation", "use", "demotion"])
async def test_an_invitation_comes_to_an_end(game, clock, end):
    made = await invite(game, "gm", expires_in_seconds=60, max_uses=1)
    if end == "expiry":
        clock.advance(seconds=60)
    elif end == "revocation":
        assert (await game.ana.api.delete(game.ana.path(f"/invites/{made['id']}"))).status == 403
        await game.gm.api.delete(game.gm.path(f"/invites/{made['id']}"))
    elif end == "use":
        await (await game.api.sign_up("Cal")).post(f"/invites/{made['invite']}/accept")
    else:
        await game.gm.do("hand_over_campaign", member=game.ana.member)
    late = await game.api.sign_up("Dan")
    assert (await late.post(f"/invites/{made['invite']}/accept")).problem == (404, "invalid_invite")


async def test_only_a_gm_invites_and_an_invitation_never_changes_a_role(game):
    assert (await game.ana.api.post(game.ana.path("/invites"), {"role": "gm"})).problem == (403, "gm_only")
    await game.ana.api.post(f"/invites/{(await invite(game, 'gm'))['invite']}/accept")
    assert (await game.ana.state())["me"]["role"] == "player"


async def test_to_an_outsider_a_campaign_is_like_one_that_does_not_exist(game):
    outsider = await game.api.sign_up("Oz")
    real, unreal = (Seat(outsider, campaign, "") for campaign in (game.id, "0" * 16))
    assert (await real.get("/state")).json == (await unreal.get("/state")).json
    assert (await real.send("pause_scene", scene=game.scene)).problem == (404, "not_found")


async def test_removal_closes_sockets_and_only_a_new_invitation_undoes_it(game, clock):
    old = await invite(game)
    listener = await game.bea.listen()
    await game.gm.do("remove_member", member=game.bea.member)
    assert (await listener.socket.receive(timeout=20)).type == WSMsgType.CLOSE
    assert (await game.bea.get("/state")).status == 404
    assert (await game.bea.send("post_turn", scene=game.scene, text="Hi")).status == 404
    assert (
        (await game.bea.api.get("/campaigns"))["campaigns"]
        == (await game.bea.api.get("/inbox"))["items"]
        == []
    )
    assert (await game.bea.api.post(f"/invites/{old['invite']}/accept")).status == 404
    clock.advance(seconds=1)
    back = await game.bea.api.post(f"/invites/{(await invite(game))['invite']}/accept")
    assert back["member"] == game.bea.member
    assert await game.bea.do("post_turn", scene=game.scene, character=game.tor, text="[[1d6]]")


async def test_signing_out_closes_that_sessions_sockets(game):
    listener = await game.ana.listen()
    await game.ana.api.delete("/sessions/current")
    assert (await listener.socket.receive(timeout=20)).type == WSMsgType.CLOSE


async def test_a_member_can_leave(game):
    reply = await game.ana.send("remove_member", member=game.ana.member)
    assert [event["summary"] for event in reply["events"]] == ["Ana leaves the campaign."]


async def test_the_administrator_replaces_a_vanished_gm_in_plain_sight(api):
    admin = await api.sign_up("Root")
    game = await Game.start(api)
    appointment = {"member": game.ana.member, "instead_of": game.gm.member}
    assert (await game.ana.api.post(f"/admin/campaigns/{game.id}/gm", appointment)).status == 403
    assert (await game.gm.api.get("/admin/campaigns")).status == 403
    [hosted] = (await admin.get("/admin/campaigns"))["campaigns"]
    assert [member["name"] for member in hosted["members"]] == ["Gil", "Ana", "Bea"]
    assert (await admin.post(f"/admin/campaigns/{game.id}/gm", appointment)).status == 204
    told = [event["summary"] for event in await game.bea.events(type="member.role_changed")]
    assert told == ["The administrator makes Ana a GM.", "The administrator makes Gil a player."]
    assert (await admin.get(f"/campaigns/{game.id}/state")).status == 404


async def test_a_gm_views_the_campaign_as_any_member_and_nobody_else_does(game):
    await game.gm.do("post_turn", scene=game.scene, text="For Ana", to=[game.ana.member])
    await game.character(None, "Spy", secret=True)
    for seat in (game.ana, game.bea):
        assert await game.gm.state(**{"as": seat.member}) == await seat.state()
        assert await game.gm.events(**{"as": seat.member}) == await seat.events()
    assert (await game.bea.get("/events", **{"as": game.ana.member})).problem == (403, "gm_only")
