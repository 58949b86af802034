"""Events as lines of a message: who did what, and a few of their words."""

from collections.abc import Mapping

from events.event import Record
from events.facts.dice import RollMade
from events.facts.turns import PassagePosted, TurnPosted
from projections.turns import Turn
from server.prose import excerpt
from server.views.events import shown_rolls
from server.views.reader import Reader
from server.views.summaries import summary
from server.views.summaries.story import speaker

# Past this, a roll gives its sum without its dice.
WORKING_CHARACTERS = 60

Turns = Mapping[str | None, Turn]


def still_stands(record: Record, turns: Turns) -> bool:
    """A retracted turn is not told at all, and an erased one only by its rolls."""
    fact = record.event.data
    turn = turns.get(fact.subject_id)
    if turn is not None and turn.retracted:
        return False
    return not (record.erased and isinstance(fact, TurnPosted | PassagePosted))


def line_of(reader: Reader, record: Record, turns: Turns, characters: int) -> str:
    _, event, fact = reader.translator, record.event, record.event.data
    words = _words(record, turns.get(fact.subject_id), characters)
    if words and isinstance(fact, TurnPosted) and not fact.private and fact.voice != "ooc":
        return _quoting(reader, speaker(reader, event, fact), words)
    sentence = summary(reader, event)
    if isinstance(fact, RollMade) and len(fact.working) > WORKING_CHARACTERS:
        name = reader.character_name(fact.character) if fact.character else reader.member_name(event.actor)
        sentence = _(
            "{name} rolls {expression}: {total}.", name=name, expression=fact.expression, total=fact.total
        )
    return _quoting(reader, sentence.removesuffix("."), words) if words else sentence


def _quoting(reader: Reader, lead: str, words: str) -> str:
    _ = reader.translator
    return _("{lead}: “{words}”", lead=lead, words=words)


def _words(record: Record, turn: Turn | None, characters: int) -> str:
    """A turn is quoted as it reads now, amendments included."""
    text, rolls, fact = record.text, [], record.event.data
    if turn is not None and isinstance(fact, TurnPosted):
        text, rolls = turn.latest.text, turn.rolls_in(None)
    elif turn is not None and isinstance(fact, PassagePosted):
        rolls = turn.rolls_in(record.event.seq)
    return excerpt(text, characters, shown_rolls(rolls)) if text else ""
