"""Who is told what, and what a reveal adds."""

import json

import pytest

from tests.support.table import Table


@pytest.fixture
def table():
    table = Table()
    table.cal = table.join("Cal")
    return table


def post(table, member, text, **fields):
    return table.do(member, "post_turn", **{"scene": table.scene} | fields, text=text)


def knows(table, member, words):
    return words in json.dumps(table.events(member), ensure_ascii=False)


def knowers(table, words):
    return {name for name in ("gm", "ana", "bea", "cal") if knows(table, getattr(table, name), words)}


def test_a_whisper_reaches_its_author_its_recipients_and_the_gms(table):
    post(table, table.ana, "for Bea", to=[table.bea])
    post(table, table.ana, "for the GM", to=[])
    assert (knowers(table, "for Bea"), knowers(table, "for the GM")) == ({"gm", "ana", "bea"}, {"gm", "ana"})


@pytest.mark.parametrize("names", ["Tor", "BEA", '"tor"; Gil', "Tor y Bea"])
def test_a_passage_is_cut_out_and_shown_in_place_to_its_readers(table, names):
    post(table, table.ana, f"Before [private={names}]a wink[/private] after")
    assert table.last[0].text == "Before  after"
    assert knowers(table, "wink") == {"gm", "ana", "bea"}
    html = table.events(table.bea)[-2]["current"]["html"]
    assert html.index("Before") < html.index("wink") < html.index("after")
    assert table.events(table.cal)[-1]["current"] is None


def test_a_post_that_is_all_passage_leaves_no_open_trace(table):
    before = table.events(table.cal), table.view(table.cal, "scenes", table.scene)
    post(table, table.ana, "[private=Tor]a wink [[1d6]][/private]")
    assert (table.events(table.cal), table.view(table.cal, "scenes", table.scene)) == before
    assert knows(table, table.bea, "wink")


@pytest.mark.parametrize(
    "text",
    [
        "Hi [private=Nobody]x[/private]",
        "Hi [private=Cal]x[/private]",
        "Hi [private=Tor]never closed",
        "[[1d6]] [private=Tor][[1d6]][/private]",
        "Hi [private=Tor][[1d6]][/private] [private=Tor][[1d6]][/private]",
    ],
)
def test_a_doubtful_secret_is_refused_not_published(table, text):
    table.character(table.bea, "Cal")
    count = len(table.records)
    assert table.refusal(table.ana, "post_turn", scene=table.scene, text=text)
    assert len(table.records) == count


def test_only_a_post_can_hold_a_passage(table):
    fields = {"scene": table.scene, "parties": [table.sela, table.tor]}
    assert table.refusal(table.ana, "open_conflict", text="So [private=Gil]hush[/private]", **fields)


def test_quoting_or_amending_does_not_widen_a_passage(table):
    turn = post(table, table.ana, "Open [private=Tor]a wink[/private]")
    served = next(event for event in table.events(table.bea) if event["subject"] == turn)
    post(table, table.bea, f"[quote=Sela]{served['current']['text']}[/quote]")
    post(table, table.bea, "[quote=Sela]Open [private=Tor]a wink[/private][/quote]")
    table.do(table.ana, "amend_turn", turn=turn, version=1, text="Changed [private=Cal]a nod[/private]")
    assert (knowers(table, "wink"), knowers(table, "a nod")) == ({"gm", "ana", "bea"}, {"gm", "ana", "cal"})


def test_a_passage_cannot_reach_outside_its_whisper(table):
    fields = {"scene": table.scene, "text": "Hi [private=Cal]x[/private]", "to": [table.bea]}
    assert table.refusal(table.ana, "post_turn", **fields) == "recipient_outside"


def test_revealing_a_whisper_brings_its_versions_and_rolls_but_not_its_passages(table):
    turn = post(table, table.ana, "first [[1d6]] [private=Gil]inner[/private]", to=[table.bea])
    seq = table.last[0].event.seq
    table.do(table.ana, "amend_turn", turn=turn, version=1, text="second")
    assert table.refusal(table.bea, "reveal", event=seq) == "not_your_secret"
    assert table.refusal(table.cal, "reveal", event=seq) == "not_found"
    table.do(table.ana, "reveal", event=seq)
    told = [event["type"] for event in table.events(table.cal) if event["subject"] == turn]
    assert told == ["turn.posted", "roll.made", "dice.drawn", "turn.amended"]
    table.do(table.ana, "amend_turn", turn=turn, version=2, text="third")
    assert (knows(table, table.cal, "third"), knowers(table, "inner")) == (True, {"gm", "ana"})
    assert table.refusal(table.ana, "reveal", event=seq) == "already_so"


def test_revealing_one_passage_leaves_the_others(table):
    post(table, table.ana, "Open [private]one [[1d6]][/private] [private]other[/private]")
    table.do(table.gm, "reveal", event=table.last[1].event.seq, to=[table.cal])
    assert [event["type"] for event in table.events(table.cal)[-4:-1]] == [
        "passage.posted",
        "roll.made",
        "dice.drawn",
    ]
    assert (knows(table, table.cal, "other"), knows(table, table.bea, "passage.posted")) == (False, False)


def test_admission_to_a_secret_scene_shows_its_past_but_not_its_whispers(table):
    cellar = table.do(
        table.ana, "open_scene", title="Cellar", characters=[table.sela, table.tor], secret=True
    )
    post(table, table.ana, "common talk", scene=cellar)
    post(table, table.ana, "just us", scene=cellar, to=[table.bea])
    assert table.refusal(table.cal, "post_turn", scene=cellar, text="Hi") == "not_found"
    assert table.view(table.cal, "scenes", cellar) is None
    kit = table.character(table.cal, "Kit")
    table.do(table.gm, "join_scene", scene=cellar, character=kit)
    assert table.view(table.cal, "scenes", cellar)["title"] == "Cellar"
    assert (knows(table, table.cal, "common talk"), knows(table, table.cal, "just us")) == (True, False)
    assert not knows(table, table.join("Dan"), cellar)


def test_admission_shows_a_whisper_that_was_revealed_there_and_what_became_of_it(table):
    cellar = table.do(
        table.ana, "open_scene", title="Cellar", characters=[table.sela, table.tor], secret=True
    )
    turn = post(table, table.ana, "first [private]inner[/private]", scene=cellar, to=[])
    seq = table.last[0].event.seq
    table.do(table.ana, "reveal", event=seq)
    table.do(table.ana, "amend_turn", turn=turn, version=1, text="second")
    table.do(table.ana, "erase_text", event=seq)
    table.do(table.ana, "reveal", scene=cellar)
    told = [event["type"] for event in table.events(table.cal) if event["subject"] == turn]
    assert told == ["turn.posted", "turn.amended", "text.erased"]


def test_a_secret_cause_leaves_only_a_nameless_change_on_an_open_sheet(table):
    cellar = table.do(table.ana, "open_scene", title="Cellar", characters=[table.sela], secret=True)
    conflict = table.do(table.ana, "open_conflict", scene=cellar, parties=[table.sela, "plot"], text="A trap")
    effects = [{"character": table.sela, "pool": "wounds", "by": 1}]
    table.do(table.gm, "give_ruling", conflict=conflict, text="It bites", effects=effects, early=True)
    seen = table.events(table.bea)[-1]
    assert (seen["type"], seen["actor"], seen["scene"], seen["data"]["cause"]) == (
        "pool.changed",
        None,
        None,
        None,
    )
    assert table.events(table.ana)[-1]["data"]["change"] == seen["seq"]
    assert table.refusal(table.bea, "make_offer", conflict=conflict, text="Me too") == "not_found"


def test_a_hidden_npc_is_unknown_then_a_name_then_a_sheet(table):
    spy = table.character(None, "Spy", secret=True, attributes={"combat": 7, "power": 4})
    assert table.view(table.ana, "characters", spy) is None
    assert table.refusal(table.ana, "open_scene", title="A", characters=[spy]) == "not_found"
    post(table, table.gm, "Good evening", character=spy)
    table.do(table.gm, "adjust_pool", character=spy, pool="power", by=-1, text="a spell")
    known = table.view(table.ana, "characters", spy)
    assert (known["name"], known["hidden"], known["attributes"], known["pools"]) == ("Spy", True, {}, {})
    assert not knows(table, table.ana, "a spell")
    table.do(table.gm, "reveal", character=spy, to=[table.ana])
    assert table.view(table.ana, "characters", spy)["pools"]["power"]["value"] == 3
    assert knowers(table, "a spell") == {"gm", "ana"}


def test_a_hidden_sheet_pays_what_it_can_and_never_says_so(table):
    spy = table.character(None, "Spy", secret=True)
    conflict = table.do(table.gm, "open_conflict", scene=table.scene, parties=[table.sela, spy], text="Hm")
    effects = [{"character": spy, "pool": "power", "by": -99}]
    offer = table.do(table.gm, "make_offer", conflict=conflict, text="He tires", effects=effects)
    table.do(table.ana, "answer_offer", offer=offer, accept=True)
    assert table.pool(spy, "power") == 0
    assert table.events(table.ana)[-1]["type"] == "conflict.ended"


def test_a_note_is_for_gms_present_and_future(table):
    table.do(table.gm, "write_note", text="the ferryman lies")
    assert table.refusal(table.ana, "write_note", text="mine") == "gm_only"
    assert knowers(table, "ferryman") == {"gm"}
    table.do(table.gm, "change_role", member=table.cal, role="gm")
    assert knowers(table, "ferryman") == {"gm", "cal"}


def test_an_erasure_tells_nobody_of_a_passage_they_could_not_see(table):
    post(table, table.ana, "Open [private=Tor]hush[/private]")
    turn, passage = (record.event.seq for record in table.last)
    table.do(table.ana, "erase_text", event=turn)
    erasures = {
        m: [e["data"]["events"] for e in table.events(m) if e["type"] == "text.erased"]
        for m in table.state.members
    }
    assert (erasures[table.cal], erasures[table.bea]) == ([[turn]], [[turn], [passage]])
