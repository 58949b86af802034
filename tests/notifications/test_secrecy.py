"""What must never be sent, stored or shown."""

import logging

from sqlalchemy import select

from server.notifications.tables import deliveries, outbox
from tests.notifications.chats import give_handles, post
from tests.notifications.fakes.catalogue import FAKES
from tests.notifications.fakes.service import SECRET


def rows_of(app, table):
    return app.services.database.read(lambda connection: connection.execute(select(table)).all())


async def test_secrets_reach_only_the_personal_destinations_of_their_readers(app, game, chats, deliver):
    await give_handles(ana=game.ana, bea=game.bea)
    table = await chats.add(game.gm)
    anas, beas = await chats.add(game.ana, personal=True), await chats.add(game.bea, personal=True)
    await post(game, game.gm, "A trap, @Ana and @Bea.", to=[game.ana.member])
    cellar = await game.gm.do("open_scene", title="The cellar", characters=[game.sela], secret=True)
    await post(game, game.gm, "It is dark, @Bea.", scene=cellar)
    await game.gm.do("roll_dice", scene=game.scene, expression="1d20", to=[])
    await game.gm.do("write_note", text="Tor is the traitor.")
    assert {row.webhook for row in await rows_of(app, outbox)} == {anas.id}
    await deliver()

    assert table.fake.requests == beas.fake.requests == []
    assert await table.deliveries() == await beas.deliveries() == []
    assert anas.lines[:3] == [
        "Gil whispers: “A trap, @Ana and @Bea.”",
        "Gil opens the scene “The cellar”.",
        "Gil: “It is dark, @Bea.”",
    ]
    assert "traitor" not in anas.texts[0]
    assert "1d20" not in anas.texts[0]
    assert anas.pings == [{"ana"}]


async def test_a_secret_passage_and_a_secret_wait_stay_out_of_an_open_message(game, chats, deliver):
    table, gms = await chats.add(game.gm), await chats.add(game.gm, personal=True)
    await game.bea.do("open_scene", title="The cellar", characters=[game.tor], secret=True)
    await post(game, game.ana, "I smile. [private=Gil]And palm the key.[/private]")
    await deliver()
    assert table.lines == ["Sela: “I smile.”", "Waiting for: Bea"]
    assert table.fake.posts[0].payload["title"] == "The Salt Road · The ford"
    assert [event["type"] for event in table.fake.posts[0].payload["data"]["events"]] == ["turn.posted"]
    assert "palm the key" in gms.texts[0]


async def test_text_taken_back_while_it_waits_is_never_sent(app, game, chats, deliver):
    chat = await chats.add(game.gm)
    chat.fake.fail("server_error")
    await post(game, game.gm, "My phone number")
    erased = max(e["seq"] for e in await game.gm.events() if e["type"] == "turn.posted")
    retracted = await post(game, game.gm, "A rash word [[1d6]]")
    amended = await post(game, game.gm, "A tpyo")
    await deliver()
    assert "phone" not in str(await rows_of(app, outbox) + await rows_of(app, deliveries))

    await game.gm.do("erase_text", event=erased)
    await game.gm.do("retract_turn", turn=retracted)
    await game.gm.do("amend_turn", turn=amended, version=1, text="A typo")
    await deliver(2)
    assert len(chat.texts) == 1
    assert chat.lines == ["Gil: “A typo”", "Waiting for: Ana and Bea"]


async def test_a_message_with_nothing_left_is_withdrawn(game, chats, deliver):
    await give_handles(ana=game.ana)
    chat = await chats.add(game.gm)
    await game.gm.do("retract_turn", turn=await post(game, game.gm, "Look, @Ana!"))
    await deliver()
    assert chat.fake.requests == []
    assert [delivery["status"] for delivery in await chat.deliveries()] == ["withdrawn"]


async def test_a_removed_members_destination_goes_silent_with_what_was_pending(app, game, chats, deliver):
    beas = await chats.add(game.bea, personal=True)
    beas.fake.fail("server_error")
    await post(game, game.ana, "Before.")
    await deliver()
    await game.gm.do("remove_member", member=game.bea.member)
    await post(game, game.gm, "After.")
    await deliver(60)
    assert (len(beas.fake.requests), beas.texts) == (1, [])
    assert await rows_of(app, outbox) == []


async def test_a_former_gm_is_not_sent_the_secrets_that_were_pending(game, chats, deliver):
    cy = await game.join("Cy", "gm")
    cys = await chats.add(cy, personal=True, topics=["turns"])
    await game.gm.do("write_note", text="Tor is the traitor.")
    await game.gm.do("change_role", member=cy.member, role="player")
    await deliver()
    assert cys.fake.requests == []
    assert len(await cys.deliveries()) == 1


async def test_urls_and_tokens_are_in_no_reply_event_or_log(app, game, chats, deliver, caplog):
    caplog.set_level(logging.DEBUG)
    # The fakes' own record of what they were asked.
    caplog.set_level(logging.WARNING, "aiohttp.access")
    caplog.handler.setLevel(logging.DEBUG)
    added = [await chats.add(game.gm, kind) for kind in FAKES]
    for chat in added:
        assert SECRET in str(chat.fake.settings)
        chat.fake.fail("hang_up")
        chat.fake.fail((410, f"No such hook: {SECRET}"), times=9)
    await post(game, game.ana, "Hello.")
    await deliver()
    await deliver(60)

    replies = [await game.gm.get(tail) for tail in ("/webhooks", "/events", "/state")]
    replies.append(await game.gm.api.get("/inbox"))
    for chat in added:
        replies += [await chat.test(), await chat.change(), await game.gm.api.get(f"{chat.path}/deliveries")]
    assert {reply.status for reply in replies} == {200}
    shown = str([reply.body for reply in replies]) + caplog.text + str(await rows_of(app, deliveries))
    assert SECRET not in shown
    assert "whsec_" not in shown


async def test_a_secret_check_in_an_open_scene_is_not_waited_for_in_public(game, chats, deliver):
    await post(game, game.ana, "I listen.")
    table = await chats.add(game.gm, topics=["turns", "rolls"])
    sides = [{"character": game.sela, "attribute": "combat"}]
    await game.gm.do(
        "call_check", scene=game.scene, kind="task", sides=sides, difficulty=10, to=[game.ana.member]
    )
    await post(game, game.gm, "Nothing stirs.", ooc=True)
    await deliver()
    assert table.lines == ["Gil writes out of character: “Nothing stirs.”", "Waiting for: Bea"]
