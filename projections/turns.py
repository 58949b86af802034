"""A turn as it stands, put together from its events. Turns stay in the log and never enter the state."""

from collections.abc import Iterable

from msgspec import Struct

from events.event import Record
from events.facts.dice import RollMade
from events.facts.turns import PassagePosted, TurnAmended, TurnPosted, TurnRetracted


class Turn(Struct):
    fact: TurnPosted
    posted: Record
    latest: Record
    version: int = 1
    retracted: bool = False
    passages: list[Record] = []
    rolls: list[RollMade] = []

    def rolls_in(self, passage: int | None) -> list[RollMade]:
        """The rolls of the passage with this seq or, for None, of the open text."""
        return [roll for roll in self.rolls if roll.passage == passage]


def turn_of(records: Iterable[Record]) -> Turn | None:
    """`records` are those about one subject that the reader may see, in order."""
    turn = None
    for record in records:
        fact = record.event.data
        if isinstance(fact, TurnPosted):
            turn = Turn(fact, record, record)
        elif turn is None:
            continue
        elif isinstance(fact, TurnAmended):
            turn.latest, turn.version = record, fact.version
        elif isinstance(fact, TurnRetracted):
            turn.retracted = True
        elif isinstance(fact, PassagePosted):
            turn.passages.append(record)
        elif isinstance(fact, RollMade):
            turn.rolls.append(fact)
    return turn
