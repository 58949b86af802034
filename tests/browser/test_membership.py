import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from tests.browser.scenes import Stage, post_with, story
from tests.support.processes import relato

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def pick(someone, *buttons):
    for name in buttons:
        await someone.button(name).click()


async def test_a_secret_scene_lets_someone_in_and_is_closed_and_reopened(person):
    stage = await Stage.set(person)
    gm, ben, table = stage.gm, stage.ben, stage.table
    cellar = await table.scene(stage.mira, title="The cellar", secret=True)
    await table.send(gm, "post_turn", scene=cellar, text="It smells of apples.")
    await ben.visit(table.path)
    await expect(ben.link("The cellar")).to_have_count(0)

    await gm.visit(f"{table.path}/s/{cellar}")
    await pick(gm, "Scene options", "Let others in")
    await gm.page.get_by_role("checkbox", name=ben.name).check()
    await pick(gm, "Reveal")
    await ben.link("The cellar").click()
    await expect(post_with(ben, "apples")).to_be_visible()
    await pick(ben, "Bring Tomás in")
    await expect(gm.page.locator(".scene-cast")).to_contain_text("Tomás")
    await pick(ben, "Scene options", "Take Tomás out")
    await expect(gm.page.locator(".scene-cast")).not_to_contain_text("Tomás")

    await ben.field("Your post").fill("Half a thought")
    await pick(gm, "Scene options", "End the scene", "End the scene")
    await expect(ben.page.get_by_text("Here the scene ends.")).to_be_visible()
    await pick(gm, "Reopen the scene")
    await expect(story(ben)).to_contain_text("reopens")
    await expect(ben.field("Your post")).to_have_value("Half a thought")


async def test_a_player_goes_away_and_comes_back_and_the_gm_hands_over_and_leaves(person):
    stage = await Stage.set(person)
    gm, ana, ben, members = stage.gm, stage.ana, stage.ben, f"{stage.table.path}/members"
    await stage.say(gm, "For my eyes.", to=[])
    await stage.gather(ben)
    await ana.visit(members)
    await pick(ana, f"Options for {ana.name}", "Mark as away")
    await ana.field("Back on").fill(f"{datetime.now(UTC) + timedelta(days=9):%Y-%m-%d}")
    await ana.field("Stand-in").select_option(label=ben.name)
    await pick(ana, "Save")
    await expect(ben.page.get_by_role("option", name="Mira")).to_be_attached()
    await pick(ana, f"Options for {ana.name}", "Mark as back")
    await expect(ben.page.get_by_role("option", name="Mira")).to_have_count(0)

    await gm.visit(members)
    await pick(gm, f"Options for {ben.name}", "Hand over the campaign", "Hand over")
    await expect(post_with(ben, "For my eyes.")).to_be_visible()
    await expect(gm.button("Make an invitation link")).to_have_count(0)
    # The socket may be turned away before the page has left the campaign.
    gm.allow_errors("404")
    await pick(gm, f"Options for {gm.name}", "Leave the campaign", "Leave")
    await expect(gm.page.get_by_text("You are not in a campaign yet.")).to_be_visible()


async def test_a_one_time_link_signs_in_to_choose_a_password(person, start_server, sqlite_url):
    server = start_server(sqlite_url)
    await person("Ana", server=server)
    server.stop()
    link = re.search(r"/signin#\S+", relato("reset-password", "Ana", "--database", sqlite_url).stdout)[0]
    server.start()

    ana = await person(server=server)
    page = await ana.visit(link)
    await ana.field("New password").fill("a better password")
    await pick(ana, "Change password")
    await expect(page.get_by_text("Password changed.")).to_be_visible()
    await pick(ana, "Sign out")
    await ana.field("Name").fill("Ana")
    await ana.field("Password").fill("a better password")
    await pick(ana, "Sign in")
    await expect(page.get_by_role("heading", name="Welcome, Ana")).to_be_visible()
