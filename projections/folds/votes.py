from events.event import Event
from events.facts.votes import BallotCast, VoteCalled, VoteClosed
from projections.entities import Vote
from projections.folds.registry import folds, update
from projections.state import State


@folds(VoteCalled)
def vote_called(state: State, event: Event, fact: VoteCalled) -> None:
    assert event.scene is not None
    state.votes[fact.vote] = Vote(
        fact.vote, event.seq, event.scene, fact.conflict, fact.options, fact.binding
    )
    update(state.conflicts, fact.conflict, vote=fact.vote)


@folds(BallotCast)
def ballot_cast(state: State, event: Event, fact: BallotCast) -> None:
    update(state.votes, fact.vote, ballots={**state.votes[fact.vote].ballots, fact.member: fact.option})


@folds(VoteClosed)
def vote_closed(state: State, event: Event, fact: VoteClosed) -> None:
    update(state.votes, fact.vote, status=fact.status, winner=fact.winner, deadline=None)
