import pytest

from tests.support.checks import CheckTable, effect, side, trait

TRAITS = [
    trait("Flame", "power", 2),
    trait("Ward", "power", 1),
    trait("Fencing", "skill", 2),
    trait("Quick", "advantage", 1),
    trait("Tall", "advantage", 1),
]


def d10(**settings):
    sela = {"attributes": {"combat": 3, "power": 3}, "traits": TRAITS}
    return CheckTable("d10", settings, sela, {"attributes": {"combat": 3, "power": 4}, "traits": TRAITS})


@pytest.fixture
def table():
    return d10()


def fight(table, kind="attack", *others):
    table.call(kind, *(side(character, "combat") for character in (table.sela, table.tor, *others)))


def wounds(table):
    return table.pool(table.sela, "wounds"), table.pool(table.tor, "wounds")


@pytest.mark.parametrize(("difficulty", "margin", "outcome"), [(5, 10, "critical"), (6, 9, "success")])
def test_every_trait_that_applies_stacks(table, difficulty, margin, outcome):
    table.call("task", side(table.sela), difficulty=difficulty)
    table.roll(table.sela, 7, attribute="combat", traits=["Flame", "Fencing", "Quick"])
    assert table.result() == (15, margin, outcome)
    assert table.told("check.rolled") == "Sela rolls [7] + Combat 3 + Flame 2 + Fencing 2 + Quick 1 = 15."
    assert (
        table.told("check.rolled", "es") == "Sela saca [7] + Combate 3 + Flame 2 + Fencing 2 + Quick 1 = 15."
    )


@pytest.mark.parametrize(
    ("difficulty", "outcome"), [(5, "success"), (6, "failure"), (15, "failure"), (16, "fumble")]
)
def test_the_margin_gives_the_grade(table, difficulty, outcome):
    table.call("task", side(table.sela, "combat"), difficulty=difficulty)
    table.roll(table.sela, 2)
    assert table.result() == (5, 5 - difficulty, outcome)


@pytest.mark.parametrize("face", [1, 10])
def test_one_and_ten_are_ordinary_and_a_trait_counts_once(table, face):
    table.call("task", side(table.sela, "combat", "Flame", "FLAME"), difficulty=6)
    table.roll(table.sela, face)
    assert table.result() == (face + 5, face - 1, "success")


def test_named_difficulties_can_be_edited(table):
    for name, value in {"easy": 5, "normal": 10, "hard": 15, "heroic": 20, "legendary": 25}.items():
        table.call("task", side(table.sela), difficulty=name)
        assert table.seen()["difficulty"] == value
    table.do(table.gm, "change_campaign", settings={"difficulties": {"Épica": 30}})
    table.call("task", side(table.sela), difficulty="epica")
    assert table.seen()["difficulty"] == 30
    assert table.refused_call("task", side(table.sela), difficulty="easy") == "unknown_difficulty"


def test_a_resisted_task_loses_the_attribute_and_defensive_powers(table):
    resisting = side(table.tor, "power", "Ward", passive=True)
    table.call("task", side(table.sela, "combat"), resisting, difficulty=5)
    table.roll(table.sela, 7)
    assert table.result() == (5, 0, "success")
    skilled = side(table.tor, "power", "Fencing", passive=True)
    assert table.refused_call("task", side(table.sela), skilled, difficulty=5) == "only_powers_resist"
    assert table.refused_call("task", side(table.sela), resisting) == "difficulty_needed"


@pytest.mark.parametrize(
    ("faces", "margins", "outcomes"),
    [
        ((10, 9, 1), [1, -1, -11], ["success", "failure", "fumble"]),
        ((9, 9, 2), [0, 0, -9], ["draw", "draw", "failure"]),
    ],
)
def test_a_contest_measures_each_side_against_its_best_rival(table, faces, margins, outcomes):
    third = table.character(None, "Guard", attributes={"combat": 1, "power": 1})
    fight(table, "contest", third)
    for character, face in zip((table.sela, table.tor, third), faces, strict=True):
        table.roll(character, face)
    assert [shown["margin"] for shown in table.seen()["sides"]] == margins
    assert table.outcomes() == outcomes
    assert wounds(table) == (0, 0)


@pytest.mark.parametrize(("face", "traits", "dealt"), [(3, [], 2), (4, [], 1), (10, ["Flame", "Quick"], 0)])
def test_an_attack_of_sixteen(table, face, traits, dealt):
    fight(table)
    table.roll(table.sela, 10, traits=["Fencing", "Quick"])
    table.roll(table.tor, face, traits=traits)
    assert (table.result()[0], wounds(table)) == (16, (0, dealt))


def test_the_defender_wounds_too_and_a_fumble_adds_nothing(table):
    fight(table)
    table.roll(table.sela, 1)
    table.roll(table.tor, 10, traits=["Fencing", "Quick", "Tall"])
    assert (table.outcomes(), wounds(table)) == (["fumble", "critical"], (2, 0))


def test_an_attack_takes_combat_or_power_and_one_power_or_skill():
    table = d10(attributes=["wits"])
    fight(table)
    assert table.refused(table.sela, "roll_check", traits=["Flame", "Fencing"]) == "one_power_or_skill"
    assert table.refused_call("attack", side(table.sela, "wits"), side(table.tor)) == "attribute_not_usable"
    table.call("task", side(table.sela, "wits"), difficulty=1)


@pytest.mark.parametrize(("face", "total", "outcome", "dealt"), [(4, 5, "success", 1), (3, 4, "failure", 0)])
def test_a_passive_defender_subtracts_the_same_attribute(table, face, total, outcome, dealt):
    table.call("attack", side(table.sela), side(table.tor, passive=True))
    assert table.refused(table.tor, "roll_check") == "nothing_to_roll"
    assert table.refused(table.tor, "twist_plot") == "passive_cannot_twist"
    table.roll(table.sela, face, attribute="power", traits=["Flame"])
    assert (table.result(), wounds(table)) == ((total, total - 5, outcome), (0, dealt))


def test_the_passive_difficulty_is_a_setting():
    table = d10(passive_difficulty=0)
    table.call("attack", side(table.sela, "combat"), side(table.tor, passive=True))
    table.roll(table.sela, 10)
    assert wounds(table) == (0, 2)


def test_the_wound_limit_takes_a_character_out():
    table = d10(wound_limit=1)
    fight(table)
    table.roll(table.sela, 10, traits=["Flame"])
    table.roll(table.tor, 1)
    assert wounds(table) == (0, 1)
    assert table.refused_call("task", side(table.tor), difficulty=5) == "character_down"
    table.do(table.gm, "adjust_pool", **effect(table.tor, "wounds", -1))
    assert not table.state.characters[table.tor].down


def test_a_roll_uses_the_attribute_and_not_what_is_left(table):
    table.do(table.ana, "adjust_pool", **effect(table.sela, "power", -3))
    table.call("task", side(table.sela, "power"), difficulty=4)
    table.roll(table.sela, 1)
    assert table.result() == (4, 0, "success")


@pytest.mark.parametrize(("face", "outcome"), [(2, "critical"), (9, "fumble")])
def test_a_twist_alone_or_in_place_of_a_roll(table, face, outcome):
    table.do(table.ana, "twist_plot", character=table.sela, scene=table.scene, faces=[face])
    assert table.facts("plot.twisted")[0].outcome == outcome
    table.call("task", side(table.sela), difficulty=10)
    table.answer(table.sela, "twist_plot", face)
    assert (table.status(), table.outcomes()) == ("settled", [outcome])


def test_a_critical_twist_outranks_a_total_and_the_other_keeps_the_last_word(table):
    fight(table)
    table.roll(table.sela, 1, stand=False)
    table.roll(table.tor, 10, stand=False)
    assert table.awaiting() == (table.sela,)
    table.answer(table.sela, "twist_plot", 4)
    assert (table.outcomes(), table.awaiting()) == (["critical", "failure"], (table.tor,))
    assert table.refused(table.sela, "twist_plot") == "already_twisted"
    table.answer(table.tor, "accept_check")
    assert wounds(table) == (0, 2)


@pytest.mark.parametrize(
    ("first", "second", "outcomes", "dealt"),
    [
        (2, 4, ["draw", "draw"], (0, 0)),
        (1, 3, ["draw", "draw"], (0, 0)),
        (2, 1, ["critical", "fumble"], (0, 2)),
    ],
)
def test_two_twists(table, first, second, outcomes, dealt):
    fight(table)
    table.answer(table.sela, "twist_plot", first)
    table.answer(table.tor, "twist_plot", second)
    assert (table.outcomes(), wounds(table)) == (outcomes, dealt)


def test_losing_by_a_twist_takes_one_wound(table):
    fight(table)
    table.roll(table.sela, 10)
    table.answer(table.sela, "twist_plot", 5)
    table.roll(table.tor, 1)
    assert (table.outcomes(), wounds(table)) == (["fumble", "success"], (1, 0))


def test_twists_can_be_capped_for_each_scene():
    table = d10(twists_per_scene=1)
    table.do(table.ana, "twist_plot", character=table.sela, scene=table.scene)
    assert table.refusal(table.ana, "twist_plot", character=table.sela, scene=table.scene) == "no_twists_left"
    table.call("task", side(table.sela, "combat"), difficulty=20)
    table.roll(table.sela, 1, stand=False)
    assert table.status() == "settled"
    elsewhere = table.do(table.gm, "open_scene", title="The inn", characters=[table.sela])
    table.do(table.ana, "twist_plot", character=table.sela, scene=elsewhere)


def test_only_players_twist_and_only_for_their_own(table):
    guard = table.character(None, "Guard")
    table.call("task", side(guard, "combat"), difficulty=20)
    assert table.refused(guard, "twist_plot") == "twists_are_for_players"
    table.roll(guard, 1, stand=False)
    assert table.status() == "settled"
    assert (
        table.refusal(table.bea, "twist_plot", character=table.sela, scene=table.scene)
        == "not_your_character"
    )
