import pytest
from playwright.async_api import expect

from tests.browser.people import Table
from tests.browser.scenes import ATTRIBUTES, Stage, post_with

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOSTILE = "\"'><img src=x onerror=alert(1)><script>alert(1)</script><b id=planted>"
HOSTILE_PROSE = (
    f"{HOSTILE} [a](javascript:alert(1)) [url=javascript:alert(1)]b[/url] "
    f"[color=red;background:url(//elsewhere.invalid/x)]c[/color] [quote={HOSTILE}]d[/quote]"
)
PLANTED = "#planted, body img, body script, [onerror], [style], a[href^='javascript']"


async def test_hostile_markup_stays_text_wherever_it_is_shown(person):
    gm, player = await person(HOSTILE), await person(f"{HOSTILE} too")
    settings = {"attributes": [HOSTILE], "difficulties": {HOSTILE: 5}}
    table = await Table.start(gm, player, title=HOSTILE, settings=settings)
    character = await table.character(
        player, HOSTILE, text=HOSTILE_PROSE, attributes=ATTRIBUTES | {HOSTILE: 1}
    )
    scene = await table.scene(character, title=HOSTILE, text=HOSTILE_PROSE)
    say = {"scene": scene, "text": HOSTILE_PROSE}
    turn = await table.send(player, "post_turn", character=character, **say)
    await table.send(player, "amend_turn", turn=turn, version=1, text=f"{HOSTILE_PROSE} again")
    await table.send(gm, "post_turn", extra=HOSTILE, to=[player.member], **say)
    await table.send(gm, "post_turn", scene=scene, text=f"Open [private]{HOSTILE_PROSE}[/private]")
    await table.send(gm, "roll_dice", scene=scene, expression=f"1d6 # {HOSTILE}")
    await table.send(gm, "write_note", **say)
    await table.send(gm, "open_conflict", parties=[character, "plot"], turn=turn, **say)
    await gm.api.put(f"/campaigns/{table.id}/drafts/{scene}", {"text": HOSTILE_PROSE})

    within = ["", "/members", "/settings", "/notes", "/search?q=planted", "/scenes/new", f"/s/{scene}"]
    for path in ["/", "/account", f"/join/{await table.invite()}", *(table.path + path for path in within)]:
        page = await gm.visit(path)
        await expect(page.locator("body")).to_contain_text(HOSTILE)
        await expect(page.locator(PLANTED)).to_have_count(0)

    await expect(gm.field("Your post")).to_have_value(HOSTILE_PROSE)
    await gm.button("Preview").click()
    await expect(page.locator(".preview")).to_contain_text(HOSTILE)
    for note in await page.locator(".note > summary").all():
        await note.click()
    for opener in ("Amended", "Scene options", "Whisper", "Mention"):
        await gm.button(opener).click()
        await expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
        await expect(page.locator(PLANTED)).to_have_count(0)
        await page.keyboard.press("Escape")


async def test_no_page_has_a_barrier_on_a_phone(person):
    stage = await Stage.set(person, deadline_seconds=86400, text="The river is high.")
    gm, ana, table = stage.gm, stage.ana, stage.table
    turn = await stage.say(ana, "Mira [[1d10]] [spoiler]falls[/spoiler], " + "a" * 90, character=stage.mira)
    await table.send(ana, "amend_turn", turn=turn, version=1, text="Mira [color=yellow]slips[/color].")
    await stage.say(stage.ben, "Back on Monday.", ooc=True)
    await stage.say(gm, "He nods. [private=Mira]A key.[/private]", extra="The ferryman")
    await stage.say(gm, "Trust nobody.", to=[ana.member])
    await table.send(gm, "write_note", text="The ferryman is the heir.")
    visitor, newcomer = await person(), await person("Noor")
    await table.seat(newcomer)

    within = ["", "/members", "/settings", "/notes", "/search?q=mira", "/scenes/new"]
    visits = [
        *((visitor, path) for path in ("/signin", "/signup", f"/join/{await table.invite()}")),
        *((gm, table.path + path) for path in within),
        (newcomer, f"{table.path}/welcome"),
        *((ana, path) for path in ("/", "/new", "/account", stage.path)),
    ]
    for someone, path in visits:
        await someone.visit(path)
        assert await someone.barriers() == [], path
    await post_with(ana, "slips").get_by_role("button", name="Options for the post").click()
    assert await ana.barriers() == []
