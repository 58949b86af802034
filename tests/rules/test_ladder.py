"""Conflicts: each way up the ladder, and each rung's guards."""

import pytest

from tests.support.table import Table


class Dispute(Table):
    """Sela and Tor are in a conflict."""

    def __init__(self, **options):
        super().__init__(**options)
        self.conflict = self.open(self.ana, self.sela, self.tor)

    def open(self, member, *parties, **fields):
        return self.do(member, "open_conflict", scene=self.scene, parties=parties, text="The boat", **fields)

    def offer(self, member, *effects, **fields):
        listed = [{"character": character, "pool": pool, "by": by} for character, pool, by in effects]
        return self.do(
            member, "make_offer", **{"conflict": self.conflict} | fields, text="So", effects=listed
        )

    def answer(self, member, offer, accept=True, **fields):
        self.do(member, "answer_offer", offer=offer, accept=accept, **fields)

    def offer_contest(self, member):
        sides = [
            {"character": character, "attribute": "combat", "traits": []}
            for character in (self.sela, self.tor)
        ]
        return self.offer(member, check={"kind": "contest", "sides": sides})

    def roll_contest(self, sela, tor):
        check = self.now_at.check
        self.do(self.ana, "roll_check", check=check, character=self.sela, stand=True, faces=[sela])
        self.do(self.bea, "roll_check", check=check, character=self.tor, stand=True, faces=[tor])

    def deadlock(self, *effects):
        offers = [self.offer(self.ana, *effects), self.offer(self.bea)]
        self.answer(self.bea, offers[0], False)
        self.answer(self.ana, offers[1], False)
        return offers

    def vote(self, **ballots):
        vote = self.do(self.ana, "call_vote", conflict=self.conflict)
        for member, option in ballots.items():
            self.do(getattr(self, member), "cast_ballot", vote=vote, option=option)
        return vote

    @property
    def now_at(self):
        return self.state.conflicts[self.conflict]

    def actions(self, member):
        return {action["type"] for action in self.view(member, "conflicts", self.conflict)["actions"]}


@pytest.fixture
def table():
    return Dispute()


def test_an_offer_that_everyone_accepts_ends_it_by_agreement_and_is_paid(table):
    offer = table.offer(table.ana, (table.tor, "power", -2), (table.sela, "wounds", 1))
    assert table.now_at.stage == "negotiation"
    table.answer(table.bea, offer)
    assert (table.now_at.stage, table.now_at.outcome.by) == ("ended", "agreement")
    assert (table.pool(table.tor, "power"), table.pool(table.sela, "wounds")) == (3, 1)


def test_three_parties_all_have_to_accept(table):
    table.conflict = table.open(table.ana, table.sela, table.tor, "plot")
    offer = table.offer(table.ana)
    table.answer(table.bea, offer)
    assert table.view(table.ana, "conflicts", table.conflict)["waiting_on"] == [table.gm]
    table.answer(table.gm, offer)
    assert table.now_at.stage == "ended"


def test_a_conflict_is_opened_by_a_party_or_a_gm(table):
    cal = table.join("Cal")
    fields = {"scene": table.scene, "text": "No"}
    assert table.refusal(cal, "open_conflict", parties=[table.sela, table.tor], **fields) == "not_a_party"
    assert table.refusal(table.ana, "open_conflict", parties=[table.sela], **fields) == "two_parties"
    assert table.refusal(table.ana, "open_conflict", parties=[table.sela] * 2, **fields) == "repeated"
    assert table.open(table.gm, table.sela, table.tor)


def test_nobody_answers_for_another(table):
    offer = table.offer(table.ana)
    assert table.refusal(table.ana, "answer_offer", offer=offer, accept=True) == "already_answered"
    for member in (table.ana, table.gm):
        assert (
            table.refusal(member, "answer_offer", offer=offer, accept=True, party=table.tor) == "not_a_party"
        )
    assert table.refusal(table.gm, "make_offer", conflict=table.conflict, text="Mine") == "not_a_party"


def test_whoever_speaks_for_several_says_which_answers(table):
    guard = table.character(None, "Guard")
    table.conflict = table.open(table.ana, table.sela, guard, "plot")
    offer = table.offer(table.ana)
    assert table.refusal(table.gm, "answer_offer", offer=offer, accept=True) == "party_needed"
    table.answer(table.gm, offer, party=guard)
    assert table.now_at.stage == "negotiation"
    table.answer(table.gm, offer, party="plot")
    assert table.now_at.stage == "ended"


def test_a_withdrawn_or_countered_offer_cannot_be_accepted(table):
    first, second = table.offer(table.ana), table.offer(table.ana)
    assert table.refusal(table.bea, "withdraw_offer", offer=first) == "not_your_offer"
    table.do(table.ana, "withdraw_offer", offer=first)
    table.offer(table.bea, counters=second)
    for offer in (first, second):
        assert table.refusal(table.bea, "answer_offer", offer=offer, accept=True) == "offer_closed"


@pytest.mark.parametrize("costs", [[-6], [-3, -3]])
def test_what_cannot_be_paid_cannot_be_agreed(table, costs):
    offer = table.offer(table.ana, (table.sela, "power", -1), *((table.tor, "power", by) for by in costs))
    assert table.refusal(table.bea, "answer_offer", offer=offer, accept=True) == "cannot_pay"
    assert (table.pool(table.sela, "power"), table.now_at.stage) == (5, "negotiation")


def test_a_voted_cost_stops_at_the_bounds_instead(table):
    costly, _ = table.deadlock((table.tor, "power", -9))
    table.vote(ana=costly, bea=costly)
    assert (table.now_at.outcome.by, table.pool(table.tor, "power")) == ("vote", 0)


@pytest.mark.parametrize(
    "pool, by, whose", [("power", 1, "sela"), ("wounds", -1, "sela"), ("power", -1, "other")]
)
def test_a_gift_or_a_non_party_needs_a_gm(table, pool, by, whose):
    table.other = table.character(table.ana, "Bystander")
    offer = table.offer(table.ana, (getattr(table, whose), pool, by))
    table.answer(table.bea, offer)
    assert table.now_at.stage == "negotiation"
    assert table.refusal(table.ana, "approve_offer", offer=offer, approve=True) == "gm_only"
    table.do(table.gm, "approve_offer", offer=offer, approve=True)
    assert table.now_at.stage == "ended"


def test_approval_is_not_the_plots_consent(table):
    table.conflict = table.open(table.ana, table.sela, "plot")
    offer = table.offer(table.ana, (table.sela, "power", 1))
    table.do(table.gm, "approve_offer", offer=offer, approve=True)
    assert table.now_at.stage == "negotiation"


def test_an_unapproved_gift_stays_off_the_ballot(table):
    gift, plain = table.deadlock((table.sela, "power", 1))
    assert table.state.votes[table.vote()].options == (plain, "none")
    assert table.refusal(table.ana, "cast_ballot", vote=table.now_at.vote, option=gift) == "unknown_option"


def test_an_agreed_check_ends_it_by_roll_without_appeal(table):
    table.answer(table.bea, table.offer_contest(table.ana))
    assert table.now_at.stage == "roll"
    assert table.refusal(table.ana, "call_vote", conflict=table.conflict) == "wrong_stage"
    table.roll_contest(sela=3, tor=8)
    assert (table.now_at.outcome.by, table.now_at.outcome.winner) == ("roll", table.tor)
    assert table.refusal(table.ana, "call_vote", conflict=table.conflict) == "conflict_ended"


@pytest.mark.parametrize("how", ["draw", "void"])
def test_a_draw_or_a_voided_check_goes_back_with_the_vote_open(table, how):
    table.answer(table.bea, table.offer_contest(table.ana))
    table.roll_contest(5, 5) if how == "draw" else table.do(table.gm, "void_check", check=table.now_at.check)
    assert table.now_at.stage == "negotiation"
    assert table.vote()


def test_nobody_skips_to_a_vote(table):
    assert table.refusal(table.gm, "call_vote", conflict=table.conflict) == "vote_too_soon"
    table.answer(table.bea, table.offer(table.ana), False)
    assert table.refusal(table.ana, "call_vote", conflict=table.conflict) == "vote_too_soon"
    table.answer(table.ana, table.offer(table.bea), False)
    assert table.refusal(table.join("Cal"), "call_vote", conflict=table.conflict) == "not_a_party"
    assert table.vote()


def test_a_vote_can_adopt_the_rejected_terms_of_a_check(table):
    terms = table.offer_contest(table.ana)
    table.answer(table.bea, terms, False)
    table.vote(ana=terms, bea=terms)
    table.roll_contest(sela=9, tor=2)
    assert (table.now_at.path, table.now_at.outcome.winner) == (("negotiation", "vote", "roll"), table.sela)


def test_each_player_has_one_final_ballot(table):
    spectator = table.join("Sam", "spectator")
    first, second = table.deadlock()
    vote = table.vote(ana=first)
    assert table.refusal(table.ana, "cast_ballot", vote=vote, option=second) == "already_voted"
    assert table.refusal(table.gm, "cast_ballot", vote=vote, option=first) == "not_a_voter"
    assert table.refusal(spectator, "cast_ballot", vote=vote, option=first) == "spectators_watch"


def test_a_vote_closes_once_the_leader_cannot_be_caught(table):
    table.cal, table.dan = table.join("Cal"), table.join("Dan")
    first, _ = table.deadlock()
    vote = table.vote(ana=first, bea=first)
    assert table.now_at.stage == "vote"
    table.do(table.cal, "cast_ballot", vote=vote, option=first)
    assert (table.now_at.outcome.by, table.now_at.outcome.offer) == ("vote", first)
    assert table.refusal(table.dan, "cast_ballot", vote=vote, option=first) == "vote_over"


def test_removing_the_last_voter_awaited_closes_the_vote(table):
    first, _ = table.deadlock()
    table.vote(ana=first)
    table.do(table.gm, "remove_member", member=table.bea)
    assert table.now_at.outcome.by == "vote"


@pytest.mark.parametrize("tie", [True, False])
def test_a_tie_or_none_goes_to_the_gm(table, tie):
    first, second = table.deadlock()
    table.vote(ana=first, bea=second) if tie else table.vote(ana="none", bea="none")
    assert table.refusal(table.ana, "give_ruling", conflict=table.conflict, text="Mine") == "gm_only"
    effects = [{"character": table.sela, "pool": "power", "by": -7}]
    table.do(table.gm, "give_ruling", conflict=table.conflict, text="It sinks", effects=effects, early=True)
    assert (table.now_at.outcome.by, table.now_at.outcome.early) == ("ruling", False)
    assert table.pool(table.sela, "power") == 0


@pytest.mark.parametrize("stage", ["roll", "vote"])
def test_an_early_ruling_says_so_and_voids_what_is_open(table, stage):
    table.answer(table.bea, table.offer_contest(table.ana), accept=stage == "roll")
    pending = ("checks", table.now_at.check) if stage == "roll" else ("votes", table.vote())
    assert table.refusal(table.gm, "give_ruling", conflict=table.conflict, text="Enough") == "ruling_too_soon"
    table.do(table.gm, "give_ruling", conflict=table.conflict, text="Enough", early=True)
    assert table.now_at.outcome.early
    assert table.view(table.ana, *pending)["status"] == "void"


def test_an_ended_conflict_refuses_everything_and_everyone(table):
    spare, offer = table.offer(table.ana, (table.sela, "power", 1)), table.offer(table.ana)
    table.answer(table.bea, offer)
    attempts = [
        (table.ana, "make_offer", {"conflict": table.conflict, "text": "Again"}),
        (table.ana, "withdraw_offer", {"offer": spare}),
        (table.bea, "answer_offer", {"offer": spare, "accept": True}),
        (table.gm, "approve_offer", {"offer": spare, "approve": True}),
        (table.gm, "call_vote", {"conflict": table.conflict}),
        (table.gm, "give_ruling", {"conflict": table.conflict, "text": "Undo", "early": True}),
    ]
    assert {table.refusal(member, command, **fields) for member, command, fields in attempts} == {
        "conflict_ended"
    }


def test_an_objection_marks_its_turn_until_the_conflict_ends(table):
    turn = table.do(table.bea, "post_turn", scene=table.scene, character=table.tor, text="Sela trips.")
    table.conflict = table.open(table.ana, table.sela, table.tor, turn=turn)
    assert table.state.scenes[table.scene].disputed_turns == (turn,)
    table.answer(table.bea, table.offer(table.ana))
    assert table.state.scenes[table.scene].disputed_turns == ()


@pytest.mark.parametrize("binding, status", [(True, "ruling"), (False, "closed")])
def test_a_tied_question_reaches_the_gm_only_if_it_binds(table, binding, status):
    fields = {
        "scene": table.scene,
        "text": "The ferryman?",
        "options": ["Stays", "Flees"],
        "binding": binding,
    }
    vote = table.do(table.ana, "call_vote", **fields)
    table.do(table.ana, "cast_ballot", vote=vote, option="Stays")
    table.do(table.bea, "cast_ballot", vote=vote, option="Flees")
    assert table.state.votes[vote].status == status
    if binding:
        table.do(table.gm, "give_ruling", vote=vote, text="He flees")
    assert table.refusal(table.gm, "give_ruling", vote=vote, text="Again", early=True) == "vote_over"


def test_each_reader_is_offered_only_what_is_open_to_them(table):
    table.offer(table.ana)
    assert table.actions(table.ana) == {"make_offer", "withdraw_offer"}
    assert table.actions(table.bea) == {"make_offer", "answer_offer"}
    assert table.actions(table.gm) == {"give_ruling"}
    assert table.actions(table.join("Sam", "spectator")) == set()


def test_a_player_spends_but_never_awards(table):
    spend = {"character": table.sela, "pool": "power"}
    table.do(table.ana, "adjust_pool", **spend, by=-2)
    assert table.refusal(table.ana, "adjust_pool", **spend, by=1) == "gift_needs_gm"
    assert (
        table.refusal(table.ana, "adjust_pool", character=table.sela, pool="wounds", by=-1) == "gift_needs_gm"
    )
    assert table.refusal(table.bea, "adjust_pool", **spend, by=-1) == "not_your_character"
    assert table.refusal(table.ana, "adjust_pool", **spend, by=-4) == "cannot_pay"
    assert table.refusal(table.gm, "adjust_pool", **spend, by=3) == "above_maximum"
    assert table.refusal(table.gm, "adjust_pool", character=table.sela, pool="wounds", by=-1) == "below_zero"
    assert table.pool(table.sela, "power") == 3
