import json
from fractions import Fraction
from itertools import product
from pathlib import Path

import icepool
import msgspec
import pytest

from server.views.odds import OddsRequest, requested_odds
from tests.support.checks import CheckTable, side, trait

VECTORS = json.loads((Path(__file__).parents[2] / "vectors" / "odds.json").read_text())["cases"]
D6_SHEET = {"attributes": {"warrior": 1, "rogue": 0, "mage": 0}, "traits": [trait("Swords", "skill")]}
D10_SHEET = {"attributes": {"combat": 0, "power": 4}, "traits": [trait("Quick", "advantage", 1)]}
# What icepool leaves out beyond this many explosions is below the tolerance.
DEPTH, TOLERANCE = 20, 1e-14


def odds(table, member=None, **request):
    return requested_odds(
        table.reader(member or table.ana), table.scene, msgspec.convert(request, OddsRequest)
    )


def chances(table, kind, *sides, **terms):
    view = odds(table, terms={"kind": kind, "sides": sides, **terms})
    return [{grade: Fraction(chance.fraction) for grade, chance in s.outcomes.items()} for s in view.sides]


def d10_side(character, bonus):
    return side(character, "combat", bonuses=[{"name": "Edge", "by": bonus}])


def d6_side(character, attribute, skilled):
    return side(character, "rogue", *["Swords"] * skilled, bonuses=[{"name": "Edge", "by": attribute}])


def d6_die(attribute, skilled):
    return (icepool.d6.explode(depth=DEPTH) + 2 if skilled else icepool.d6) + attribute


def d10_grade(margin):
    return (
        "critical" if margin >= 10 else "success" if margin >= 0 else "failure" if margin >= -10 else "fumble"
    )


@pytest.fixture(scope="module")
def d10():
    return CheckTable("d10", None, D10_SHEET, D10_SHEET)


@pytest.fixture(scope="module")
def d6():
    return CheckTable("d6", None, D6_SHEET, D6_SHEET)


@pytest.mark.parametrize("case", VECTORS)
def test_known_answers(case, d6, d10):
    match case["system"], case["kind"]:
        case "d6", "task":
            rolling = d6_side(d6.sela, case["attribute"], case["skill"])
            [found] = chances(d6, "task", rolling, difficulty=case["difficulty"])
        case "d6", "contest":
            found, _ = chances(d6, "contest", d6_side(d6.sela, case["lead"], True), d6_side(d6.tor, 0, True))
        case "d10", "task":
            [found] = chances(d10, "task", d10_side(d10.sela, case["bonus"]), difficulty=case["difficulty"])
        case _:
            found, _ = chances(d10, "attack", d10_side(d10.sela, case["lead"]), d10_side(d10.tor, 0))
    critical = found.get("critical", 0)
    found |= {"win": critical + found["success"], "of_which_critical": critical}
    expected = {key: Fraction(value) for key, value in case.items() if key in found}
    assert expected
    assert {key: found[key] for key in expected} == expected


def test_d10_agrees_with_icepool(d10):
    for bonus, difficulty in product(range(0, 13, 2), range(0, 31, 3)):
        [found] = chances(d10, "task", d10_side(d10.sela, bonus), difficulty=difficulty)
        graded = (icepool.d10 + bonus - difficulty).map(d10_grade)
        assert found == {grade: graded.probability(grade) for grade in found}
    third = d10.character(None, "Guard", **D10_SHEET)
    for lead in range(-14, 17):
        sides = d10_side(d10.sela, lead), d10_side(d10.tor, 0), d10_side(third, 2)
        margin = icepool.d10 + lead - icepool.highest(icepool.d10, icepool.d10 + 2)
        graded = margin.map(lambda by: d10_grade(by) if by else "draw")
        found = chances(d10, "contest", *sides)[0]
        assert found == {grade: graded.probability(grade) for grade in found}


def test_d6_tasks_agree_with_icepool(d6):
    for attribute, skilled, difficulty in product(range(0, 7, 2), (False, True), range(2, 26)):
        [found] = chances(d6, "task", d6_side(d6.sela, attribute, skilled), difficulty=difficulty)
        assert found["success"] == d6_die(attribute, skilled).probability(">=", difficulty)


@pytest.mark.parametrize("ties", ["draw", "active", "defender"])
def test_d6_contests_agree_with_icepool(ties):
    table = CheckTable("d6", {"ties": ties}, D6_SHEET, D6_SHEET)
    third = table.character(None, "Guard", **D6_SHEET)
    for lead, (first, second, last) in product((-7, -1, 0, 2, 9), product((False, True), repeat=3)):
        sides = d6_side(table.sela, lead, first), d6_side(table.tor, 0, second), d6_side(third, 1, last)
        found = chances(table, "contest", *sides)[0]
        margin = d6_die(lead, first) - icepool.highest(d6_die(0, second), d6_die(1, last))
        tie = margin.probability(0)
        assert abs(found["success"] - margin.probability(">", 0) - tie * (ties == "active")) < TOLERANCE
        assert abs(found["draw"] - tie * (ties == "draw")) < TOLERANCE


def test_far_apart_numbers_are_simply_certain(d6):
    sides = d6_side(d6.sela, 10**9, True), d6_side(d6.tor, -(10**9), True)
    assert [found["success"] for found in chances(d6, "contest", *sides)] == [1, 0]


def test_the_odds_follow_what_is_tapped_and_what_is_already_rolled():
    table = CheckTable("d10", None, D10_SHEET, D10_SHEET)
    check = table.call("contest", side(table.sela), side(table.tor, "combat"))
    table.roll(table.tor, 8)
    untapped = odds(table, check=check).sides[0]
    assert (untapped.assumed, untapped.win.fraction) == (True, "3/5")
    tapped = [{"character": table.sela, "attribute": "combat", "traits": ["Quick"]}]
    assert odds(table, check=check, choices=tapped).sides[0].win.value == 0.3
    table.answer(table.tor, "twist_plot", 2)
    assert odds(table, check=check).unavailable == "twisted"


def test_an_offer_shows_its_odds_against_a_passive_defender():
    table = CheckTable("d10", None, D10_SHEET, D10_SHEET)
    conflict = table.do(
        table.ana, "open_conflict", scene=table.scene, parties=[table.sela, table.tor], text="No"
    )
    terms = {"kind": "attack", "sides": [side(table.sela, "power"), side(table.tor, passive=True)]}
    offer = table.do(table.ana, "make_offer", conflict=conflict, text="So", check=terms)
    view = odds(table, table.bea, offer=offer)
    assert (view.difficulty, view.sides[0].win.fraction) == (5, "3/5")


def test_a_hidden_check_has_no_odds_for_others(d10):
    check = d10.call("task", side(d10.tor), difficulty=5, to=[d10.bea])
    assert odds(d10, check=check) == odds(d10, check="nothing")
    assert (odds(d10, check=check).unavailable, odds(d10, d10.bea, check=check).unavailable) == (
        "not_open",
        None,
    )


def test_freeform_odds_come_from_the_expression():
    table = CheckTable("freeform")
    [found] = chances(table, "task", side(table.sela, expression="2d6+1"), difficulty=8)
    assert found["success"] == Fraction(7, 12)
    huge = {"kind": "task", "sides": [side(table.sela, expression="900d1000")], "difficulty": 8}
    assert odds(table, terms=huge).unavailable == "too_complex"
    wide = {"kind": "contest", "sides": [side(c, expression="1d2000") for c in (table.sela, table.tor)]}
    assert odds(table, terms=wide).unavailable == "too_complex"
