"""Votes, in a conflict or on their own."""

from typing import Literal

from events.event import Fact, stored_as

NONE_OF_THESE = "none"
VoteStatus = Literal["open", "ruling", "closed", "void"]


@stored_as("vote.called", about="vote")
class VoteCalled(Fact, frozen=True):
    """A vote opened. In a conflict its options are offer ids and `none`; otherwise the text is the question."""

    vote: str
    conflict: str | None
    options: tuple[str, ...]
    binding: bool


@stored_as("ballot.cast", about="vote")
class BallotCast(Fact, frozen=True):
    """A player's open and final ballot."""

    vote: str
    member: str
    option: str


@stored_as("vote.closed", about="vote")
class VoteClosed(Fact, frozen=True):
    """No more ballots. `winner` is null for a tie or no ballots; the status `ruling` waits for a GM."""

    vote: str
    status: VoteStatus
    winner: str | None
    tally: dict[str, int]
