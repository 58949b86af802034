"""Commands over HTTP: their replies, retries and races."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.support.game import Game


@pytest.fixture
async def game(api):
    return await Game.start(api)


async def count(game, type):
    return len(await game.gm.events(type=type))


async def test_a_turn_is_answered_with_its_events_and_shows_in_the_log(game):
    reply = await game.ana.send("post_turn", scene=game.scene, character=game.sela, text="*Hola*\r\n¿Vienes?")
    [event] = reply["events"]
    assert (event["type"], event["actor"], event["scene"]) == ("turn.posted", game.ana.member, game.scene)
    assert (event["text"], event["summary"]) == ("*Hola*\n¿Vienes?", "Sela posts a turn.")
    assert "<em>Hola</em>" in event["html"]
    assert (reply["created"], reply["seq"]) == (event["data"]["turn"], event["seq"])
    assert (await game.bea.events(scene=game.scene))[-1] == event
    state = await game.bea.state()
    assert (state["seq"], state["hash"]) == (event["seq"], event["hash"])


async def test_sentences_and_refusals_are_in_the_readers_language_or_else_the_campaigns(api):
    game = await Game.start(api, language="es")
    assert (await game.ana.events())[0]["summary"] == "Comienza la partida «The Salt Road»."
    assert (await game.ana.events(lang="en"))[0]["summary"] == "The campaign “The Salt Road” begins."
    assert (await game.ana.send("pause_deadlines")).json["detail"] == "Esto solo puede hacerlo un máster."


async def test_a_repeated_command_gives_its_first_result_and_one_roll(app, game):
    post = {"id": "once", "scene": game.scene, "text": "I hit [[1d20+5]]", "nonce": "n" * 16}
    first, *others = await asyncio.gather(*(game.ana.send("post_turn", **post) for _ in range(4)))
    await game.ana.do("amend_turn", turn=first["created"], version=1, text="I miss")
    await game.gm.do("close_scene", scene=game.scene)
    await app.restart()
    assert [reply.json for reply in (*others, await game.ana.send("post_turn", **post))] == [first.json] * 4
    assert (await count(game, "turn.posted"), await count(game, "dice.drawn")) == (1, 1)
    assert (await game.ana.send("post_turn", **post | {"text": "Other"})).problem == (409, "id_reused")


async def test_a_refusal_is_not_remembered_and_ids_belong_to_their_member(game):
    assert (await game.ana.send("post_turn", id="x", scene=game.scene, text=" ")).status == 422
    for seat in (game.ana, game.bea):
        assert (await seat.send("post_turn", id="x", scene=game.scene, text="Hi")).status == 200
    assert await count(game, "turn.posted") == 2


async def test_a_roll_survives_a_restart_an_amendment_and_a_retraction(app, game):
    reply = await game.ana.send("post_turn", scene=game.scene, text="[[1d20+5]]")
    await app.restart()
    await game.ana.do("amend_turn", turn=reply["created"], version=1, text="[[1d20+50]]")
    await game.ana.do("retract_turn", turn=reply["created"])
    assert await game.bea.events(type="roll.made") == [reply["events"][1]]
    assert (await game.bea.events(type="turn.posted"))[0]["current"]["retracted"]


async def test_a_roll_reveals_the_seed_committed_to_and_an_outdated_commitment_is_refused(game):
    commitment = (await game.ana.state())["me"]["commitment"]
    roll = {"scene": game.scene, "expression": "2d6", "nonce": "a" * 16, "commitment": commitment}
    proof = (await game.ana.send("roll_dice", **roll))["events"][-1]["data"]
    assert (proof["commitment"], proof["nonce"], proof["nonce_by"]) == (commitment, "a" * 16, "client")
    assert (await game.ana.state())["me"]["commitment"] == proof["next_commitment"] != commitment
    assert (await game.ana.send("roll_dice", **roll)).problem == (409, "outdated_commitment")


async def test_two_last_acceptances_give_one_outcome(game):
    conflict = await game.ana.do("open_conflict", scene=game.scene, parties=[game.sela, game.tor], text="Hm")
    effects = [{"character": game.tor, "pool": "power", "by": -1}]
    offers = [
        await game.ana.do("make_offer", conflict=conflict, text="So", effects=effects) for _ in range(2)
    ]
    replies = await asyncio.gather(*(game.bea.send("answer_offer", offer=o, accept=True) for o in offers))
    assert sorted(reply.status for reply in replies) == [200, 409]
    assert (await count(game, "conflict.ended"), await count(game, "pool.changed")) == (1, 1)


async def test_two_deciding_ballots_give_one_outcome(game):
    cal = await game.join("Cal")
    conflict, (offer, _) = await game.deadlock()
    vote = await game.ana.do("call_vote", conflict=conflict)
    await game.ana.do("cast_ballot", vote=vote, option=offer)
    replies = await asyncio.gather(*(s.send("cast_ballot", vote=vote, option=offer) for s in (game.bea, cal)))
    assert sorted(reply.status for reply in replies) == [200, 409]
    assert await count(game, "conflict.ended") == 1


async def test_two_spends_of_the_last_points_give_one(game):
    spends = (game.ana.send("adjust_pool", character=game.sela, pool="power", by=-4) for _ in range(2))
    assert sorted(reply.status for reply in await asyncio.gather(*spends)) == [200, 422]
    assert (await game.ana.state())["characters"][game.sela]["pools"]["power"] == {"value": 1, "max": 5}


async def test_of_two_amendments_from_one_version_the_second_is_a_conflict(game):
    turn = await game.ana.do("post_turn", scene=game.scene, text="One")
    replies = await asyncio.gather(*(game.ana.send("amend_turn", turn=turn, version=1, text=t) for t in "AB"))
    assert sorted(reply.status for reply in replies) == [200, 409]


@pytest.mark.parametrize(
    "fields, problem",
    [
        ({"text": "Hush", "too": []}, (400, "unknown_field")),
        ({"text": "a\0b"}, (400, "invalid_character")),
        ({"text": "a\ud800b"}, (400, "invalid_character")),
        ({"text": "Hi", "to": ["nobody"]}, (404, "not_found")),
    ],
)
async def test_a_doubtful_post_is_refused_whole(game, fields, problem):
    assert (await game.ana.send("post_turn", scene=game.scene, **fields)).problem == problem
    assert await count(game, "turn.posted") == 0


async def test_prose_is_stored_whole_up_to_its_limit(game):
    text = "🎲 مرحبا " * 12_500
    assert (await game.ana.send("post_turn", scene=game.scene, text=text))["events"][0]["text"] == text
    refused = await game.ana.send("post_turn", scene=game.scene, text=text + "!")
    assert (refused.status, refused.json["field"]) == (422, "text")


async def test_no_event_is_too_large_for_a_line_of_an_archive(game):
    def sheet(entries):
        traits = [{"name": f"{n}" + '"' * 190, "kind": "skill", "level": 1} for n in range(entries)]
        attributes = {"combat": 1, "power": 1} | {trait["name"]: 1 for trait in traits}
        pools = {trait["name"]: 1 for trait in traits}
        return {
            "name": "Big",
            "attributes": attributes,
            "traits": traits,
            "pools": pools,
            "text": "\x01" * 100_000,
        }

    assert (await game.gm.send("create_character", **sheet(190))).problem == (422, "event_too_large")
    await game.gm.do("create_character", **sheet(160))
    assert 900_000 < max(map(len, (await game.gm.get("/archive")).body.splitlines())) < 2**20


async def test_a_conflicts_record_and_the_ledger_lead_back_to_their_events(game):
    conflict, offers = await game.deadlock()
    vote = await game.ana.do("call_vote", conflict=conflict)
    for seat, offer in zip((game.ana, game.bea), offers, strict=True):
        await seat.do("cast_ballot", vote=vote, option=offer)
    await game.ana.do("adjust_pool", character=game.sela, pool="power", by=-1, text="A charm")
    effects = [{"character": game.sela, "pool": "power", "by": -2}]
    ruling = (await game.gm.send("give_ruling", conflict=conflict, text="It sinks", effects=effects))[
        "events"
    ][0]

    record = (await game.bea.get(f"/conflicts/{conflict}")).json
    assert (record["conflict"]["outcome"]["by"], list(record["votes"])) == ("ruling", [vote])
    told = [event["type"] for event in record["events"]]
    assert (told.count("offer.answered"), told.count("ballot.cast"), told.count("pool.changed")) == (2, 2, 1)
    entries = [
        e for e in (await game.bea.get(f"/characters/{game.sela}/ledger"))["entries"] if e["pool"] == "power"
    ]
    assert [(e["by"], e["value"], e["cause"]) for e in entries] == [
        (5, 5, None),
        (-1, 4, None),
        (-2, 2, ruling["seq"]),
    ]
    assert entries[1]["why"] == "Adjusted by Ana: A charm"


async def test_a_downloaded_sheet_loads_into_another_campaign(api, game):
    download = await game.ana.get(f"/characters/{game.sela}/sheet")
    assert 'filename="Sela.json"' in download.headers["Content-Disposition"]
    other = await Game.start(api, cast=False)
    saved = download.body.decode().replace("\n", "\r\n").encode("utf-16")
    sheet = (await other.ana.api.post(other.ana.path("/sheets"), data=saved)).json
    made = await other.ana.do(
        "create_character", **{name: sheet[name] for name in ("name", "attributes", "traits")}
    )
    assert (await other.ana.state())["characters"][made]["attributes"] == {"combat": 3, "power": 5}


async def test_the_odds_of_an_offer_are_served_before_it_is_accepted(game):
    conflict = await game.ana.do("open_conflict", scene=game.scene, parties=[game.sela, game.tor], text="Hm")
    sides = [{"character": character, "attribute": "combat"} for character in (game.sela, game.tor)]
    offer = await game.ana.do(
        "make_offer", conflict=conflict, text="Dice", check={"kind": "contest", "sides": sides}
    )
    odds = await game.bea.api.post(game.bea.path(f"/scenes/{game.scene}/odds"), {"offer": offer})
    assert [side["win"]["fraction"] for side in odds["sides"]] == ["9/20", "9/20"]


async def test_a_damaged_campaign_says_so_and_spares_the_others(sqlite_url, start_app, caplog):
    app = await start_app(sqlite_url)
    game = await Game.start(app.api)
    await game.gm.api.post("/campaigns", {"title": "Sound", "system": "d6"})
    await app.stop()
    with closing(sqlite3.connect(sqlite_url.removeprefix("sqlite:///"), isolation_level=None)) as file:
        file.execute("DROP TRIGGER events_stay")
        file.execute("DELETE FROM events WHERE campaign = ? AND seq = 3", [game.id])
    await app.start()
    assert (await game.gm.get("/state")).problem == (500, "unreadable_log")
    assert f"event 3 of campaign {game.id}" in caplog.text
    assert [entry["title"] for entry in (await game.gm.api.get("/campaigns"))["campaigns"]] == ["Sound"]
