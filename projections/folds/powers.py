from typing import Any

from msgspec.structs import replace

from events.event import Event
from events.facts.powers import PowerCostChanged, PowerEnded, PowerRenewed, PowerSustained
from projections.entities import Sustained
from projections.folds.registry import folds, update
from projections.state import State


@folds(PowerSustained)
def power_sustained(state: State, event: Event, fact: PowerSustained) -> None:
    assert event.scene is not None
    if character := state.characters.get(fact.character):
        begun = Sustained(fact.power, event.scene, fact.hourly_cost, fact.paid_until)
        update(state.characters, character.id, sustained=(*character.sustained, begun))


@folds(PowerRenewed)
def power_renewed(state: State, event: Event, fact: PowerRenewed) -> None:
    _update_power(state, fact.character, (fact.power, event.scene), paid_until=fact.paid_until)


@folds(PowerCostChanged)
def power_cost_changed(state: State, event: Event, fact: PowerCostChanged) -> None:
    _update_power(state, fact.character, (fact.power, event.scene), hourly_cost=fact.hourly_cost)


@folds(PowerEnded)
def power_ended(state: State, event: Event, fact: PowerEnded) -> None:
    if character := state.characters.get(fact.character):
        left = tuple(s for s in character.sustained if (s.power, s.scene) != (fact.power, event.scene))
        update(state.characters, character.id, sustained=left)


def _update_power(state: State, character_id: str, which: tuple[str, str | None], **changes: Any) -> None:
    if character := state.characters.get(character_id):
        powers = (replace(s, **changes) if (s.power, s.scene) == which else s for s in character.sustained)
        update(state.characters, character.id, sustained=tuple(powers))
