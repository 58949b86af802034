"""Hidden sheets in open checks, and hidden checks."""

import json

import pytest

from server.views.odds import OddsRequest, requested_odds
from tests.support.checks import CheckTable, side, trait

SHEETS = {
    "d10": {"attributes": {"combat": 7311, "power": 7311}, "traits": [trait("Venom", "power", 7311)]},
    "d6": {"attributes": {"warrior": 7310, "rogue": 7310, "mage": 7310}, "traits": [trait("Venom", "skill")]},
}


def with_shade(system):
    table = CheckTable(system)
    table.shade = table.character(None, "Shade", secret=True, **SHEETS[system])
    return table


def assert_nothing_shows(table):
    """The shade's numbers are the only ones of four digits."""

    def tells(value):
        if isinstance(value, dict | list):
            return any(map(tells, value.values() if isinstance(value, dict) else value))
        return isinstance(value, int) and abs(value) > 7000

    for member, knows in ((table.ana, False), (table.gm, True)):
        served = [table.events(member), table.seen(member)]
        assert (tells(served) or "Venom" in json.dumps(served)) == knows


def test_the_table_sees_only_the_outcome_of_a_hidden_roll():
    table = with_shade("d10")
    table.call("attack", side(table.sela, "combat"), side(table.shade, "power", "Venom"))
    table.roll(table.shade, 5)
    table.roll(table.sela, 5)
    assert table.result(1)[0] == 5 + 2 * 7311
    shown = [(s["total"], s["margin"], s["outcome"]) for s in table.seen(table.ana)["sides"]]
    assert shown == [(8, None, "fumble"), (None, None, "critical")]
    assert_nothing_shows(table)


@pytest.mark.parametrize(("system", "attribute"), [("d10", "combat"), ("d6", "warrior")])
def test_a_hidden_defence_stays_hidden(system, attribute):
    table = with_shade(system)
    table.call("attack", side(table.sela, attribute), side(table.shade, passive=True))
    check = OddsRequest(table.check)
    assert requested_odds(table.reader(table.ana), table.scene, check).unavailable == "hidden_sheet"
    assert requested_odds(table.reader(table.gm), table.scene, check).sides[0].win.fraction == "0"
    table.roll(table.sela, 5)
    assert table.seen(table.ana)["difficulty"] is None
    assert_nothing_shows(table)


def test_a_hidden_attackers_reroll_and_damage_stay_hidden():
    table = with_shade("d6")
    table.call("attack", side(table.shade, "warrior", "Venom"), side(table.sela))
    table.roll(table.shade, 2, 1, stand=False)
    table.answer(table.shade, "spend_fate", 3, use="reroll")
    assert table.pool(table.sela, "hp") == 7
    assert table.seen(table.ana)["sides"][0]["dice"] == []
    assert_nothing_shows(table)


def test_an_offer_cannot_probe_a_hidden_sheet():
    table = with_shade("d10")
    table.do(table.gm, "post_turn", scene=table.scene, character=table.shade, text="I watch.")
    conflict = table.do(
        table.ana, "open_conflict", scene=table.scene, parties=[table.sela, "plot"], text="No"
    )
    for guess in (side(table.shade, "power", "Venom"), side(table.shade, "luck", "Wings")):
        terms = {"kind": "contest", "sides": [side(table.sela), guess]}
        table.do(table.ana, "make_offer", conflict=conflict, text="So", check=terms)
        assert table.facts("offer.made")[0].needs_approval


def test_a_hidden_check_does_not_exist_for_others_until_it_is_revealed():
    table = CheckTable("d10")
    before = table.events(table.bea)
    table.call("task", side(table.sela, "combat"), difficulty=5, to=[table.ana])
    table.roll(table.sela, 9)
    assert table.events(table.bea) == before
    assert table.refusal(table.bea, "roll_check", check=table.check, character=table.tor) == "not_found"
    table.do(table.gm, "reveal", event=table.state.checks[table.check].seq)
    assert table.told("check.settled", member=table.bea) == "The check ends in a success for Sela."


def test_the_gm_rolls_a_check_that_its_player_does_not_know_of():
    table = CheckTable("d10")
    table.call("task", side(table.sela, "combat"), difficulty=5, to=[])
    assert table.refused(table.sela, "roll_check") == "not_found"
    table.do(table.gm, "roll_check", check=table.check, character=table.sela, stand=True)
    assert table.status() == "settled"
