"""A campaign's state: what its events add up to."""

from collections.abc import MutableMapping
from operator import attrgetter
from typing import Any

from msgspec import Struct

from events.event import Audience
from projections.check_entities import Check, Request
from projections.entities import Campaign, Character, Conflict, Member, Scene, Vote

# Things that happen in a scene and finish. Finished ones are left to the log, so state stays small.
AFFAIRS = ("conflicts", "checks", "votes", "requests")
COLLECTIONS = ("members", "characters", "scenes", *AFFAIRS, "revealed", "marks")
_collections = attrgetter(*COLLECTIONS)

Timed = Scene | Conflict | Check | Vote


class _Copy(dict[str, Any]):
    """A fork's collection. Copying costs less than reading through layers, as the rules read a great deal."""

    # Shared and empty until something is set.
    changes: dict[str, Any] = {}

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        vars(self).setdefault("changes", {})[key] = value


class State(Struct):
    seq: int = 0
    campaign: Campaign = Campaign()
    members: MutableMapping[str, Member] = {}
    characters: MutableMapping[str, Character] = {}
    scenes: MutableMapping[str, Scene] = {}
    conflicts: MutableMapping[str, Conflict] = {}
    checks: MutableMapping[str, Check] = {}
    votes: MutableMapping[str, Vote] = {}
    requests: MutableMapping[str, Request] = {}
    # To whom each secret scene, sheet or check has been revealed.
    revealed: MutableMapping[str, Audience] = {}
    # Counts that dice systems keep, such as plot twists used in a scene.
    marks: MutableMapping[str, int] = {}

    def fork(self) -> "State":
        """A state to fold new events into, which leaves this one as it is until it is absorbed."""
        return State(self.seq, self.campaign, *map(_Copy, _collections(self)))

    def changed(self, collection: str) -> dict[str, Any]:
        """What a fork holds that its origin does not."""
        changes: dict[str, Any] = getattr(self, collection).changes
        return changes

    def absorb(self, fork: "State") -> None:
        self.seq, self.campaign = fork.seq, fork.campaign
        for own, copy in zip(_collections(self), _collections(fork), strict=True):
            if copy.changes:
                own.update(copy.changes)
        self.forget_finished()

    def settled(self) -> "State":
        """A plain copy, of a fork too, without what has finished."""
        copies: list[Any] = [dict(getattr(self, name)) for name in COLLECTIONS]
        state = State(self.seq, self.campaign, *copies)
        state.forget_finished()
        return state

    def forget_finished(self) -> None:
        for name in AFFAIRS:
            if affairs := getattr(self, name):
                for finished in [key for key, affair in affairs.items() if affair.finished]:
                    del affairs[finished]

    def timed_collection(self, subject: str) -> MutableMapping[str, Any] | None:
        """The collection that holds this scene, conflict, check or vote."""
        collections: tuple[MutableMapping[str, Any], ...] = (
            self.scenes,
            self.conflicts,
            self.checks,
            self.votes,
        )
        return next((collection for collection in collections if subject in collection), None)
