"""Paging, search, unread markers, drafts, previews and erasure."""

import pytest

from tests.support.game import Game


@pytest.fixture
async def game(api):
    return await Game.start(api)


async def post(seat, scene, text, **fields):
    return (await seat.send("post_turn", scene=scene, text=text, **fields))["events"][0]


async def found(seat, q, **filters):
    return [event["text"] for event in (await seat.get("/search", q=q, **filters))["events"]]


async def test_a_scene_is_paged_in_both_directions_past_what_the_reader_cannot_see(game):
    seqs = []
    for number in range(5):
        seqs.append((await post(game.ana, game.scene, f"{number}"))["seq"])
        await post(game.ana, game.scene, "Hush", to=[])

    async def page(**query):
        reply = await game.bea.get("/events", scene=game.scene, type="turn.posted", limit=2, **query)
        return "".join(event["text"] for event in reply["events"]), reply["more"]

    assert [await page(), await page(after=seqs[1]), await page(after=seqs[2])] == [
        ("01", True),
        ("23", True),
        ("34", False),
    ]
    assert [await page(before=seqs[4]), await page(before=seqs[2])] == [("23", True), ("01", False)]
    assert (await game.bea.get("/events", limit=1001)).status == 422


async def test_search_is_blind_to_case_and_accents_and_narrows_by_scene_and_character(game):
    elsewhere = await game.gm.do("open_scene", title="Inn", characters=[game.tor])
    await post(game.ana, game.scene, "El DRAGÓN despierta", character=game.sela)
    await post(game.bea, elsewhere, "un dragon de papel", character=game.tor)
    assert len(await found(game.gm, "Dragón")) == 2
    assert await found(game.gm, "dragon", character=game.sela) == ["El DRAGÓN despierta"]
    assert (
        await found(game.gm, "dragon", scene=elsewhere)
        == await found(game.gm, "papel dragon")
        == ["un dragon de papel"]
    )
    for typed in ('"', "dragon OR x", "' OR 1=1 --", "*", "NEAR(a b)", "%", "a:* & !b", ""):
        assert await found(game.gm, typed) == []


async def test_a_word_that_is_only_in_a_secret_is_found_like_one_that_is_nowhere(game):
    await post(game.ana, game.scene, "Open [private=Gil]belladonna[/private]")
    assert (await game.bea.get("/search", q="belladonna")).body == (
        await game.bea.get("/search", q="zzz")
    ).body
    assert await found(game.gm, "belladonna") == ["belladonna"]


async def test_first_unread_is_unmoved_by_a_retraction_and_counts_only_what_the_reader_may_see(game):
    posts = [await post(game.ana, game.scene, f"Post {number}") for number in range(1, 6)]
    await post(game.ana, game.scene, "Hush", to=[])
    await post(game.bea, game.scene, "My own")

    async def unread():
        scene = (await game.bea.get("/unread"))["scenes"][game.scene]
        return scene["first_unread"], scene["count"]

    await game.ana.do("retract_turn", turn=posts[1]["subject"])
    assert await unread() == (posts[0]["seq"], 4)
    for read in (posts[3], posts[0]):
        await game.bea.api.put(game.bea.path(f"/scenes/{game.scene}/read"), {"seq": read["seq"]})
    assert await unread() == (posts[4]["seq"], 1)
    assert (await game.bea.api.get("/campaigns"))["campaigns"][0]["unread"] == 1


async def test_a_draft_follows_its_author_to_another_device_and_nobody_else(app, game):
    await game.ana.api.put(
        game.ana.path(f"/drafts/{game.scene}"), {"text": "Half a sen", "details": {"id": "x"}}
    )
    await app.restart()
    phone = await app.api.sign_in("Ana")
    draft = (await phone.get(game.ana.path("/drafts")))["drafts"][game.scene]
    assert (draft["text"], draft["details"]) == ("Half a sen", {"id": "x"})
    assert (await game.gm.get("/drafts", **{"as": game.ana.member}))["drafts"] == {}
    await phone.delete(game.ana.path(f"/drafts/{game.scene}"))
    assert (await game.ana.get("/drafts"))["drafts"] == {}


async def test_a_preview_rolls_nothing_and_finds_what_posting_would_refuse(game):
    before = await game.ana.state()

    def preview(text):
        return game.ana.api.post(game.ana.path("/preview"), {"text": text, "scene": game.scene})

    html = (await preview("**Go** [[1d20]] [private=Tor]now[/private]"))["html"]
    assert all(part in html for part in ("<strong>Go</strong>", "unrolled", 'class="secret"'))
    assert 'class="secret"' in (await preview("[private=Tor]all of it[/private]"))["html"]
    assert (await preview("[private=Nobody]x[/private] y")).status == 422
    assert await game.ana.state() == before


async def test_an_erased_text_leaves_search_and_every_reply(game):
    turn = await post(game.ana, game.scene, "mandragora [private=Tor]hemlock[/private]")
    last = (await game.ana.send("amend_turn", turn=turn["subject"], version=1, text="wolfsbane"))["seq"]
    await game.ana.do("erase_text", event=turn["seq"])
    served = str([await game.gm.events(), await game.gm.events(at=last)])
    for word in ("mandragora", "hemlock", "wolfsbane"):
        assert (await found(game.gm, word), word in served) == ([], False)


async def test_an_erased_text_leaves_the_sqlite_files(sqlite_url, start_app, tmp_path):
    game = await Game.start((await start_app(sqlite_url)).api)
    draft = game.ana.path(f"/drafts/{game.scene}")
    await game.ana.api.put(draft, {"text": "mandragora"})
    turn = await post(game.ana, game.scene, "mandragora " * 2000)
    await game.ana.api.delete(draft)
    await game.ana.do("amend_turn", turn=turn["subject"], version=1, text="wolfsbane")
    await post(game.ana, game.scene, "honeysuckle")

    def on_disk(word):
        return any(word in file.read_bytes() for file in tmp_path.glob("relato.db*"))

    assert on_disk(b"mandragora")
    await game.ana.do("erase_text", event=turn["seq"])
    assert (on_disk(b"mandragora"), on_disk(b"wolfsbane"), on_disk(b"honeysuckle")) == (False, False, True)
