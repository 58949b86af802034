from events.event import Event
from events.facts.checks import CheckAdvanced, CheckCalled, CheckSettled, CheckVoided
from projections.check_entities import Check
from projections.folds.registry import folds, update
from projections.state import State


@folds(CheckCalled)
def check_called(state: State, event: Event, fact: CheckCalled) -> None:
    assert event.scene is not None
    audience = event.audience if fact.private else None
    state.checks[fact.check] = Check(
        fact.check, event.seq, event.scene, fact.terms, fact.set_by, fact.conflict, fact.offer, audience
    )
    update(state.conflicts, fact.conflict, check=fact.check)


@folds(CheckAdvanced)
def check_advanced(state: State, event: Event, fact: CheckAdvanced) -> None:
    check = state.checks[fact.check]
    deadline = check.deadline if fact.step == check.step == "roll" else None
    update(state.checks, check.id, step=fact.step, awaiting=fact.awaiting, deadline=deadline)


@folds(CheckSettled)
def check_settled(state: State, event: Event, fact: CheckSettled) -> None:
    update(state.checks, fact.check, status="settled", winner=fact.winner, drawn=fact.drawn, awaiting=(), deadline=None)


@folds(CheckVoided)
def check_voided(state: State, event: Event, fact: CheckVoided) -> None:
    update(state.checks, fact.check, status="void", awaiting=(), deadline=None)
