"""The clock: reminders, each kind of expiry, skipped days and absence."""

from datetime import UTC, datetime, timedelta

import pytest

from server.rules.calendar import PaceSettings, later
from tests.support.table import Table

DAY = 24 * 3600


@pytest.fixture
def table():
    table = Table(settings={"deadline_seconds": DAY})
    # The first scene keeps no clock, so that only what a test sets up expires.
    table.do(table.gm, "change_scene", scene=table.scene, characters=[])
    return table


def scene_in(table, **options):
    table.scene = table.do(
        table.gm, "open_scene", title="Night", characters=[table.sela, table.tor], **options
    )


def shown(table, collection="scenes", key=None):
    return table.view(table.gm, collection, key or table.scene)


def conflict_in(table):
    scene_in(table)
    return table.do(
        table.ana, "open_conflict", scene=table.scene, parties=[table.sela, table.tor], text="The boat"
    )


def agreed_contest(table):
    conflict = conflict_in(table)
    sides = [{"character": character} for character in (table.sela, table.tor)]
    offer = table.do(
        table.ana, "make_offer", conflict=conflict, text="Dice", check={"kind": "contest", "sides": sides}
    )
    table.do(table.bea, "answer_offer", offer=offer, accept=True)
    return conflict, table.state.conflicts[conflict].check


def away(table, member, days=7, **fields):
    table.do(member, "declare_absence", until=table.now + timedelta(days=days), **fields)


def test_a_turn_is_reminded_once_and_then_passed(table):
    scene_in(table, order="fixed")
    table.wait(hours=17, minutes=59)
    assert table.types() == []
    table.wait(minutes=1)
    assert [fact.members for fact in table.facts()] == [(table.ana,)]
    table.wait(hours=5, minutes=59)
    assert table.types() == []
    table.wait(minutes=1)
    assert table.types() == ["deadline.expired", "turn.passed", "deadline.set"]
    assert (shown(table)["waiting_on"], shown(table)["due_at"]) == ([table.bea], "2026-05-23T12:00:00Z")


def test_a_round_has_one_deadline_and_goes_on_without_the_silent(table):
    scene_in(table, order="rounds")
    table.wait(hours=12)
    table.do(table.ana, "post_turn", scene=table.scene, text="Here")
    table.wait(hours=12)
    assert table.facts("turn.passed")[0].characters == (table.tor,)
    assert (shown(table)["round"], shown(table)["quiet"]) == (2, False)


@pytest.mark.parametrize("order", ["free", "rounds", "fixed"])
def test_where_nobody_answers_the_scene_goes_quiet_until_someone_does(table, order):
    scene_in(table, order=order)
    for _day in range(10):
        table.wait(days=1)
    assert sum(len(r.event.data.characters) for r in table.records if r.event.data.TYPE == "turn.passed") == 2
    assert (shown(table)["quiet"], shown(table)["due_at"]) == (True, None)
    table.do(table.ana, "post_turn", scene=table.scene, text="Back")
    assert shown(table)["due_at"] is not None


def test_a_deadline_finishes_a_joint_scene(table):
    scene_in(table, kind="joint")
    table.wait(days=1)
    assert shown(table)["status"] == "closed"


def test_a_scene_has_its_own_deadline_or_none(table):
    scene_in(table, deadline_seconds=60)
    assert shown(table)["due_at"] == "2026-05-21T12:01:00Z"
    table.do(table.gm, "change_scene", scene=table.scene, deadline_seconds=0)
    assert shown(table)["due_at"] is None
    table.do(table.gm, "change_scene", scene=table.scene, deadline_seconds=None)
    assert shown(table)["due_at"] == "2026-05-22T12:00:00Z"


def test_a_player_cannot_hurry_others_with_a_short_deadline(table):
    scene = {"title": "Ambush", "characters": [table.sela, table.tor]}
    assert table.refusal(table.ana, "open_scene", **scene, deadline_seconds=DAY - 1) == "deadline_needs_gm"
    assert table.do(table.ana, "open_scene", **scene, deadline_seconds=DAY)


def test_a_silent_party_cannot_stall_a_conflict(table):
    conflict = conflict_in(table)
    offer = table.do(table.ana, "make_offer", conflict=conflict, text="Mine")
    table.wait(days=1)
    assert (
        shown(table, "conflicts", conflict)["stage"],
        shown(table, "conflicts", conflict)["vote_open"],
    ) == ("negotiation", True)
    vote = table.do(table.ana, "call_vote", conflict=conflict)
    table.do(table.ana, "cast_ballot", vote=vote, option=offer)
    table.wait(days=1)
    assert shown(table, "conflicts", conflict)["outcome"]["by"] == "vote"


def test_with_nobody_answering_a_conflict_reaches_the_gm_who_is_only_reminded(table):
    conflict = conflict_in(table)
    table.do(table.ana, "make_offer", conflict=conflict, text="Mine")
    for _day in range(10):
        table.wait(days=1)
    assert table.state.conflicts[conflict].path == ("negotiation", "vote", "ruling")
    rulings = [r.event.data.TYPE for r in table.records if getattr(r.event.data, "kind", "") == "ruling"]
    assert rulings == ["deadline.reminded"]


def test_a_deadline_with_no_offer_goes_to_the_gm(table):
    conflict = conflict_in(table)
    table.wait(days=1)
    assert table.state.conflicts[conflict].path == ("negotiation", "ruling")


def test_the_server_makes_a_due_roll_and_labels_it(table):
    _conflict, check = agreed_contest(table)
    table.wait(days=1)
    proofs = [(fact.member, fact.nonce_by) for fact in table.facts("dice.drawn")]
    assert proofs == [(table.ana, "server"), (table.bea, "server")]
    assert all(side["total"] is not None for side in shown(table, "checks", check)["sides"])


def test_a_last_word_is_waived(table):
    conflict, check = agreed_contest(table)
    table.do(table.ana, "roll_check", check=check, character=table.sela, attribute="combat", faces=[9])
    table.do(table.bea, "roll_check", check=check, character=table.tor, attribute="combat", faces=[2])
    assert shown(table, "checks", check)["waiting_on"] == [table.bea]
    table.wait(days=1)
    assert table.state.conflicts[conflict].outcome.winner == table.sela


def test_after_an_outage_people_get_a_fresh_period(table):
    scene_in(table, order="fixed")
    table.wait(days=9)
    assert table.types() == ["deadline.set"]
    assert (shown(table)["waiting_on"], shown(table)["due_at"]) == ([table.ana], "2026-05-31T12:00:00Z")


def test_a_gm_pauses_the_clock(table):
    scene_in(table)
    assert table.refusal(table.ana, "pause_deadlines") == "gm_only"
    table.do(table.gm, "pause_deadlines")
    table.wait(days=1)
    assert table.types() == []
    table.do(table.gm, "resume_deadlines")
    assert shown(table)["due_at"] == "2026-05-23T12:00:00Z"


def test_the_clock_skips_the_weekend_of_the_campaigns_zone(table):
    settings = {
        "time_zone": "America/Mexico_City",
        "skip_weekdays": ["saturday", "sunday"],
        "deadline_seconds": 2 * DAY,
    }
    table.do(table.gm, "change_campaign", settings=settings)
    scene_in(table)
    assert shown(table)["due_at"] == "2026-05-25T12:00:00Z"


@pytest.mark.parametrize(
    "start, hours, skipped, due",
    [
        # Madrid's Sunday lasts 23 hours on 29 March and 25 on 25 October.
        ("2026-03-27T11:00", 24, ("saturday", "sunday"), "2026-03-30T10:00"),
        ("2026-10-23T10:00", 24, ("saturday", "sunday"), "2026-10-26T11:00"),
        ("2026-03-28T11:00", 24, (), "2026-03-29T11:00"),
        ("2026-03-28T23:00", 24, ("monday",), "2026-03-30T23:00"),
        ("2026-05-23T15:00", 1, ("saturday", "sunday"), "2026-05-24T23:00"),
    ],
)
def test_a_period_is_real_hours_across_a_change_of_daylight_saving(start, hours, skipped, due):
    pace = PaceSettings(time_zone="Europe/Madrid", skip_weekdays=skipped)
    assert (
        later(datetime.fromisoformat(start).replace(tzinfo=UTC), hours * 3600, pace).isoformat()[:16] == due
    )


def test_nothing_waits_for_the_absent_even_with_no_deadlines():
    table = Table()
    scene_in(table, order="fixed")
    away(table, table.ana)
    table.wait(seconds=0)
    assert (table.facts("turn.passed")[0].reason, shown(table)["waiting_on"]) == ("absence", [table.bea])
    table.wait(days=7)
    table.do(table.bea, "post_turn", scene=table.scene, text="Welcome back")
    table.wait(seconds=0)
    assert shown(table)["waiting_on"] == [table.ana]


def test_when_everyone_is_away_the_scene_goes_quiet(table):
    scene_in(table, order="rounds")
    away(table, table.ana)
    away(table, table.bea)
    table.wait(seconds=0)
    assert shown(table)["quiet"]


def test_absence_is_never_consent(table):
    conflict = conflict_in(table)
    away(table, table.bea)
    effects = [{"character": table.tor, "pool": "power", "by": -5}]
    table.do(table.ana, "make_offer", conflict=conflict, text="Yours is mine", effects=effects)
    table.wait(seconds=0)
    assert (shown(table, "conflicts", conflict)["vote_open"], table.pool(table.tor, "power")) == (True, 5)


def test_a_stand_in_speaks_for_the_absent_until_they_return(table):
    scene_in(table, order="fixed", deadline_seconds=0)
    cal = table.join("Cal")
    assert table.refusal(table.ana, "declare_absence", until=table.now, stand_in=cal) == "invalid_absence"
    away(table, table.ana, stand_in=cal)
    table.wait(seconds=0)
    assert shown(table)["waiting_on"] == [cal]
    table.do(cal, "post_turn", scene=table.scene, character=table.sela, text="For Ana")
    table.do(table.ana, "end_absence")
    assert (
        table.refusal(cal, "post_turn", scene=table.scene, character=table.sela, text="More")
        == "not_your_character"
    )
