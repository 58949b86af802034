import pytest

from tests.support.checks import CheckTable, effect, side, trait

SHEET = {"attributes": {"warrior": 2, "rogue": 2, "mage": 2}, "traits": [trait("Swords", "skill")]}


def d6(approval="never", fate=1):
    settings = {"fate_approval": approval, "deadline_seconds": 3600}
    return CheckTable("d6", settings, SHEET, SHEET | {"pools": {"hp": 4, "fate": fate}})


def failing(approval="never"):
    """Sela has 7 against 9."""
    table = d6(approval)
    table.call("task", side(table.sela, "warrior", "Swords"), difficulty=9)
    table.roll(table.sela, 3, stand=False)
    return table


def attack(table, **terms):
    table.call("attack", side(table.sela, "warrior"), side(table.tor), **terms)


def detail(table):
    return {"character": table.sela, "use": "detail", "scene": table.scene, "text": "There is a rope."}


@pytest.mark.parametrize(("faces", "total"), [([1], 7), ([3], 7), ([6, 2], 12)])
def test_a_reroll_keeps_the_better_die(faces, total):
    table = failing()
    table.answer(table.sela, "spend_fate", *faces, use="reroll")
    assert (table.result()[0], table.pool(table.sela, "fate"), table.status()) == (total, 1, "settled")
    assert [die["kept"] for die in table.seen()["sides"][0]["dice"]] == [total == 7, total != 7]


def test_a_reroll_without_a_skill_does_not_explode():
    table = d6()
    table.call("task", side(table.sela, "warrior"), difficulty=9)
    assert table.refused(table.sela, "spend_fate", use="bonus") == "fate_not_now"
    table.roll(table.sela, 1, stand=False)
    table.answer(table.sela, "spend_fate", 6, use="reroll")
    assert table.told("check.rerolled") == "Sela rerolls and keeps the better die: [~1~, 6] + Warrior 2 = 8."


def test_a_bonus_adds_two():
    table = failing()
    assert table.actions(table.ana) == ["accept_check", "reroll", "bonus"]
    table.answer(table.sela, "spend_fate", use="bonus")
    assert table.result() == (9, 0, "success")


def test_one_point_a_roll_and_an_accepted_draw_is_not_an_accepted_defeat():
    table = d6()
    table.call("contest", side(table.sela, "warrior"), side(table.tor, "warrior"))
    table.roll(table.sela, 3, stand=False)
    table.roll(table.tor, 3, stand=False)
    table.answer(table.tor, "accept_check")
    table.answer(table.sela, "spend_fate", use="bonus")
    assert table.awaiting() == (table.tor,)
    assert table.refused(table.sela, "spend_fate", use="reroll") == "fate_not_now"
    table.answer(table.tor, "spend_fate", use="bonus")
    assert (table.status(), table.outcomes()) == ("settled", ["draw", "draw"])


def test_with_no_fate_there_is_no_last_word():
    table = d6(fate=0)
    table.call("task", side(table.tor, "warrior"), difficulty=9)
    table.roll(table.tor, 1, stand=False)
    assert table.status() == "settled"
    assert table.refusal(table.bea, "spend_fate", **detail(table) | {"character": table.tor}) == "no_fate"


@pytest.mark.parametrize("damage", [4, 5])
def test_surviving_turns_a_lethal_blow_into_a_miss(damage):
    table = d6()
    attack(table)
    table.roll(table.sela, 4, damage)
    assert (table.pool(table.tor, "hp"), table.actions(table.bea)) == (4, ["accept_check", "survive"])
    table.answer(table.tor, "spend_fate", use="survive")
    assert (table.pool(table.tor, "hp"), table.pool(table.tor, "fate")) == (4, 0)
    assert (table.status(), table.outcomes()) == ("settled", ["failure", "success"])


def test_a_lesser_blow_does_not_wait():
    table = d6()
    attack(table)
    assert table.refused(table.tor, "spend_fate", use="survive") == "fate_not_now"
    table.roll(table.sela, 4, 3)
    assert table.pool(table.tor, "hp") == 1


def test_an_attack_goes_hit_last_word_damage_last_word_survive():
    table = d6()
    attack(table, damage="2d6")
    table.roll(table.sela, 2, stand=False)
    table.answer(table.sela, "spend_fate", 2, 1, use="bonus")
    assert (table.seen()["phase"], table.awaiting()) == ("damage", (table.sela,))
    table.answer(table.sela, "spend_fate", 6, 1, use="reroll")
    assert table.seen()["sides"][0]["damage"]["sum"] == "[2, ~1~, 6!+1] = 9"
    assert (table.seen()["phase"], table.awaiting()) == ("blow", (table.tor,))
    table.answer(table.tor, "accept_check")
    assert table.state.characters[table.tor].down


def test_an_attacker_who_can_do_no_more_is_not_waited_for():
    table = d6(fate=0)
    attack(table)
    table.roll(table.sela, 4, 4, stand=False)
    assert (table.status(), table.pool(table.tor, "hp")) == ("settled", 0)


def test_an_approved_request_draws_with_the_gms_command():
    table = failing("always")
    request = table.answer(table.sela, "spend_fate", use="reroll")
    assert (table.pool(table.sela, "fate"), table.seen()["waiting_on"]) == (2, [table.gm])
    assert table.view(table.gm, "requests", request)["actions"][0]["approve"] is True
    assert table.view(table.ana, "requests", request)["actions"] == []
    assert table.refused(table.sela, "spend_fate", use="bonus") == "request_pending"
    assert table.refusal(table.ana, "answer_fate", request=request, approve=True) == "gm_only"
    table.do(table.gm, "answer_fate", request=request, approve=True, faces=[5])
    assert table.facts("dice.drawn")[0].member == table.gm
    assert (table.result(), table.pool(table.sela, "fate")) == ((9, 0, "success"), 1)
    assert table.refusal(table.gm, "answer_fate", request=request, approve=True) == "request_answered"


def test_a_request_suspends_the_deadline_and_a_refusal_costs_nothing():
    table = failing("always")
    request = table.answer(table.sela, "spend_fate", use="bonus")
    table.wait(minutes=60)
    table.do(table.gm, "answer_fate", request=request, approve=False)
    assert (table.pool(table.sela, "fate"), table.awaiting()) == (2, (table.sela,))
    table.wait(minutes=60)
    assert (table.status(), table.outcomes()) == ("settled", ["failure"])


def test_a_request_goes_with_its_check():
    for end in (
        lambda table: table.answer(table.sela, "accept_check"),
        lambda table: table.do(table.gm, "void_check", check=table.check),
    ):
        table = failing("always")
        request = table.answer(table.sela, "spend_fate", use="bonus")
        end(table)
        assert (table.state.requests[request].status, table.pool(table.sela, "fate")) == ("void", 2)
        assert table.status() != "open"


@pytest.mark.parametrize(("approval", "waiting"), [("always", 2), ("details", 1), ("never", 0)])
def test_which_uses_wait_for_a_gm(approval, waiting):
    table = failing(approval)
    table.answer(table.sela, "spend_fate", use="bonus")
    table.do(table.ana, "spend_fate", **detail(table))
    assert (len(table.live.requests), table.pool(table.sela, "fate")) == (waiting, waiting)


def test_a_point_is_not_spent_twice():
    table = d6("always")
    first, _second = (table.do(table.ana, "spend_fate", **detail(table)) for _ in range(2))
    assert table.refusal(table.ana, "spend_fate", **detail(table)) == "request_pending"
    table.do(table.ana, "adjust_pool", **effect(table.sela, "fate", -2))
    assert table.refusal(table.gm, "answer_fate", request=first, approve=True) == "no_fate"


def test_only_a_gm_awards_fate_and_it_has_no_maximum():
    table = d6()
    assert table.refusal(table.ana, "adjust_pool", **effect(table.sela, "fate", 1)) == "gift_needs_gm"
    table.do(table.gm, "adjust_pool", **effect(table.sela, "fate", 50), text="For the bridge")
    assert table.pool(table.sela, "fate") == 52
