"""Turns, their order, joint scenes, and changing what was written."""

import pytest

from tests.support.table import Table


@pytest.fixture
def table():
    return Table()


def scene_in(table, **options):
    table.scene = table.do(
        table.gm, "open_scene", title="Night", **{"characters": [table.sela, table.tor]} | options
    )


def post(table, member, text="Words", **fields):
    return table.do(member, "post_turn", scene=table.scene, text=text, **fields)


def refused(table, member, text="Words", **fields):
    return table.refusal(member, "post_turn", scene=table.scene, text=text, **fields)


def awaited(table):
    return table.view(table.gm, "scenes", table.scene)["waiting_on"]


def current(table, member, turn):
    return next(event for event in table.events(member) if event["subject"] == turn)["current"]


def test_in_a_free_scene_anyone_posts_and_the_others_are_awaited(table):
    post(table, table.ana, character=table.sela)
    post(table, table.ana)
    assert awaited(table) == [table.bea]
    post(table, table.gm)
    assert awaited(table) == [table.ana, table.bea]


def test_when_every_player_has_been_heard_the_gm_is_awaited_with_no_deadline(table):
    scene_in(table, characters=[table.sela], deadline_seconds=60)
    post(table, table.ana)
    assert (awaited(table), table.state.scenes[table.scene].deadline) == ([table.gm], None)
    post(table, table.gm)
    assert awaited(table) == [table.ana]


def test_a_round_takes_everyone_once_in_any_order(table):
    scene_in(table, order="rounds")
    post(table, table.bea, character=table.tor)
    assert refused(table, table.bea, character=table.tor) == refused(table, table.bea) == "not_your_turn"
    table.do(table.ana, "pass_turn", scene=table.scene)
    assert (table.state.scenes[table.scene].rotation.round, awaited(table)) == (2, [table.ana, table.bea])


def test_a_fixed_order_is_kept_and_a_gm_skips_reorders_and_posts_at_will(table):
    wolf = table.character(None, "Wolf")
    scene_in(table, order="fixed", characters=[table.sela, wolf, table.tor])
    assert refused(table, table.bea) == "not_your_turn"
    post(table, table.gm)
    assert awaited(table) == [table.ana]
    table.do(table.gm, "pass_turn", scene=table.scene, character=table.sela)
    assert (table.facts("turn.passed")[0].reason, awaited(table)) == ("skipped", [table.gm])
    table.do(table.gm, "change_scene", scene=table.scene, characters=[table.sela, table.tor, wolf])
    assert awaited(table) == [table.bea]
    assert (
        table.refusal(table.ana, "pass_turn", scene=table.scene, character=table.tor) == "not_your_character"
    )


@pytest.mark.parametrize("aside", [{"ooc": True}, {"to": []}, {"extra": "Ferryman"}])
def test_asides_are_open_out_of_turn_and_use_no_move(table, aside):
    scene_in(table, order="fixed")
    post(table, table.bea, **aside)
    post(table, table.ana, **aside)
    assert awaited(table) == [table.ana]


def test_any_player_in_the_scene_voices_an_extra(table):
    post(table, table.ana, extra="Ferryman")
    post(table, table.bea, extra=" Ferryman ")
    assert table.state.scenes[table.scene].extras == ("Ferryman",)
    assert refused(table, table.join("Cal"), extra="Ferryman") == "no_part_in_scene"


def test_a_post_needs_one_voice_of_ones_own_and_some_words(table):
    assert refused(table, table.ana, character=table.tor) == "not_your_character"
    assert refused(table, table.gm, character=table.tor) == "not_your_character"
    assert refused(table, table.ana, character=table.sela, ooc=True) == "one_voice"
    assert refused(table, table.ana, "\ufeff \r\n") == "blank"
    assert refused(table, table.join("Sam", "spectator"), ooc=True) == "spectators_watch"


def test_a_newcomer_posts_at_once_but_rolls_on_the_sheet_only_when_approved(table):
    cal = table.join("Cal")
    kit = table.do(cal, "create_character", name="Kit", attributes={"combat": 2, "power": 2})
    assert refused(table, cal, character=kit) == "not_in_scene"
    table.do(cal, "join_scene", scene=table.scene, character=kit)
    assert table.events(cal)[-1]["summary"] == "Enter Kit."
    post(table, cal, character=kit)
    assert refused(table, cal, "[[1d10+@combat]]", character=kit) == "not_approved"
    table.do(table.gm, "approve_character", character=kit)
    post(table, cal, "[[1d10+@combat]]", character=kit, faces=[4])
    assert table.facts("roll.made")[0].total == 6


def test_a_joint_scene_ends_when_all_are_done(table):
    scene_in(table, kind="joint")
    table.do(table.ana, "pass_turn", scene=table.scene)
    post(table, table.ana, "One more thing", character=table.sela)
    table.do(table.bea, "pass_turn", scene=table.scene)
    assert awaited(table) == [table.ana]
    table.do(table.gm, "pass_turn", scene=table.scene, character=table.sela)
    assert refused(table, table.ana) == "scene_closed"
    assert (
        table.refusal(table.ana, "open_scene", title="A", characters=[table.sela], kind="joint")
        == "joint_needs_two"
    )


def test_a_scene_is_closed_by_its_opener_or_a_gm_once_nothing_is_open(table):
    assert table.refusal(table.ana, "close_scene", scene=table.scene) == "not_your_scene"
    conflict = table.do(
        table.ana, "open_conflict", scene=table.scene, parties=[table.sela, "plot"], text="No"
    )
    assert table.refusal(table.gm, "close_scene", scene=table.scene) == "unfinished_business"
    table.do(table.gm, "give_ruling", conflict=conflict, text="Yes", early=True)
    table.do(table.gm, "close_scene", scene=table.scene)
    assert awaited(table) == []
    table.do(table.gm, "reopen_scene", scene=table.scene)
    assert post(table, table.ana)


def test_anyone_pauses_namelessly_and_only_a_gm_resumes():
    table = Table(settings={"deadline_seconds": 3600})
    spectator = table.join("Sam", "spectator")
    table.do(spectator, "pause_scene", scene=table.scene)
    assert table.types() == ["scene.paused", "deadline.set"]
    assert not any(spectator.encode() in record.body for record in table.last)
    assert refused(table, table.ana) == "scene_paused"
    assert post(table, table.ana, ooc=True)
    assert table.refusal(table.ana, "resume_scene", scene=table.scene) == "gm_only"
    table.do(table.gm, "resume_scene", scene=table.scene)
    assert post(table, table.ana)


def test_an_amendment_shows_the_latest_text_and_keeps_the_earlier(table):
    turn = post(table, table.ana, "First")
    assert table.refusal(table.gm, "amend_turn", turn=turn, version=1, text="Mine") == "not_your_text"
    table.do(table.ana, "amend_turn", turn=turn, version=1, text="Second")
    assert table.refusal(table.ana, "amend_turn", turn=turn, version=1, text="Stale") == "outdated_version"
    assert (current(table, table.bea, turn)["text"], current(table, table.bea, turn)["version"]) == (
        "Second",
        2,
    )
    assert [event["text"] for event in table.events(table.bea) if event["subject"] == turn] == [
        "First",
        "Second",
    ]


@pytest.mark.parametrize(
    "text", ["No dice now", "I hit [[1d20+50]]", "[[1d20+5]] and [[1d6]]", "[[nonsense]]"]
)
def test_an_amendment_rolls_nothing_and_the_roll_stays_shown(table, text):
    turn = post(table, table.ana, "I hit [[1d20+5]]", faces=[2])
    table.do(table.ana, "amend_turn", turn=turn, version=1, text=text)
    assert table.types() == ["turn.amended"]
    assert "<b>7</b>" in current(table, table.bea, turn)["html"]


@pytest.mark.parametrize("text", ["> she said [[1d20]]", "`[[1d20]]`", "[quote]Hit [[1d20]][/quote]"])
def test_a_quoted_roll_is_not_rolled(table, text):
    post(table, table.ana, text)
    assert table.types() == ["turn.posted"]


def test_one_bad_roll_refuses_the_whole_post(table):
    assert refused(table, table.ana, "[[1d6]] then [[1d6+]]") == "roll_unreadable"
    assert refused(table, table.ana, "[[600d6]] [[600d6]]") == "too_many_dice_in_post"


def test_erasing_takes_every_version_and_passage_but_not_the_roll(table):
    turn = post(table, table.ana, "Open [[1d6]] [private=Tor]hush[/private]", faces=[3])
    seq = table.last[0].event.seq
    table.do(table.ana, "amend_turn", turn=turn, version=1, text="Later")
    assert table.refusal(table.bea, "erase_text", event=seq) == "not_your_text"
    table.do(table.gm, "erase_text", event=seq)
    assert [
        record.text for record in table.records if record.event.data.subject_id == turn and record.text
    ] == []
    shown = current(table, table.bea, turn)
    assert (shown["erased"], shown["text"], "<b>3</b>" in shown["html"]) == (True, None, True)
    assert table.refusal(table.ana, "amend_turn", turn=turn, version=2, text="Back") == "turn_gone"
    assert table.refusal(table.ana, "erase_text", event=seq) == "nothing_to_erase"


def test_a_mention_names_a_member_by_either_name(table):
    post(table, table.ana, "@tor and @GIL, not `@Sela`")
    assert set(table.facts()[0].mentions) == {table.bea, table.gm}


def test_a_campaign_always_has_a_gm(table):
    assert table.refusal(table.gm, "remove_member", member=table.gm) == "last_gm"
    assert table.refusal(table.gm, "change_role", member=table.gm, role="player") == "last_gm"
    assert table.refusal(table.ana, "change_role", member=table.ana, role="gm") == "gm_only"
    assert table.refusal(table.ana, "remove_member", member=table.bea) == "gm_only"
    table.do(table.gm, "hand_over_campaign", member=table.ana)
    assert [table.state.members[member].role for member in (table.gm, table.ana)] == ["player", "gm"]


def test_the_gm_speaks_for_a_removed_members_character_until_it_is_reassigned(table):
    table.do(table.gm, "remove_member", member=table.bea)
    assert awaited(table) == [table.ana, table.gm]
    table.do(table.gm, "reassign_character", character=table.tor, owner=table.ana)
    assert awaited(table) == [table.ana]
    assert post(table, table.ana, character=table.tor)


@pytest.mark.parametrize(
    "settings",
    [
        {"time_zone": "Mars/Olympus"},
        {"time_zone": "../etc"},
        {"deadline_seconds": -1},
        {"skip_weekdays": ["sat"]},
    ],
)
def test_a_bad_pace_setting_is_refused(table, settings):
    assert table.refusal(table.gm, "change_campaign", settings=settings) == "invalid_pace_setting"
