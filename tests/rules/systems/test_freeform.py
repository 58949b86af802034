import pytest

from tests.support.checks import CheckTable, side


@pytest.fixture
def table():
    settings = {"attributes": ["wits"], "pools": {"stress": 6, "coin": None}, "deadline_seconds": 3600}
    return CheckTable("freeform", settings, {"attributes": {"wits": 2, "grit": 1}})


def test_the_gm_names_attributes_and_pools(table):
    sheet = table.state.characters[table.tor].sheet
    assert sheet.attributes == {"wits": 0}
    assert [(pool.value, pool.max) for pool in sheet.pools.values()] == [(6, 6), (0, None)]


@pytest.mark.parametrize(("difficulty", "outcome"), [(-20, "success"), (9, "success"), (10, "failure")])
def test_meeting_the_difficulty_succeeds(table, difficulty, outcome):
    table.call("task", side(table.sela, expression="2d6+@wits"), difficulty=difficulty)
    table.roll(table.sela, 3, 4, stand=False)
    assert (table.status(), table.result()) == ("settled", (9, 9 - difficulty, outcome))


@pytest.mark.parametrize(("face", "outcomes"), [(4, ["success", "failure"]), (5, ["draw", "draw"])])
def test_the_higher_wins_a_contest(table, face, outcomes):
    table.call("contest", side(table.sela, "grit", expression="2d20kh1"), side(table.tor, expression="1d8"))
    table.roll(table.sela, 4, 2)
    table.roll(table.tor, face)
    assert table.outcomes() == outcomes


def test_what_freeform_has_not(table):
    rolling = side(table.sela, expression="1d6")
    assert table.refused_call("task", side(table.sela), difficulty=1) == "expression_needed"
    assert table.refused_call("attack", rolling, side(table.tor, expression="1d6")) == "not_in_this_system"
    assert table.refused_call("task", rolling, side(table.tor, passive=True)) == "not_in_this_system"


def test_dice_that_can_no_longer_be_rolled_are_void_at_the_deadline(table):
    table.call("task", side(table.sela, expression="1d6+@grit"), difficulty=1)
    table.do(table.gm, "change_character", character=table.sela, attributes={})
    table.wait(minutes=60)
    assert table.status() == "void"
