"""Whose move it is in a scene."""

from collections.abc import Collection

from events.facts.scenes import Order, Rotation
from projections.entities import Scene
from projections.state import State


def turn_takers(state: State, characters: tuple[str, ...], order: Order) -> tuple[str, ...]:
    """A GM's characters are waited for only where they have a place in a fixed order."""
    cast = (state.characters[character] for character in characters)
    return tuple(c.id for c in cast if not c.retired and (c.owner is not None or order == "fixed"))


def first_rotation(state: State, characters: tuple[str, ...], order: Order, round: int = 1) -> Rotation:
    return Rotation(round, turn_takers(state, characters, order))


def after_posting(state: State, scene: Scene, author: str, character: str | None) -> Rotation:
    """`character` is the one whose move the post was, if any."""
    takers = turn_takers(state, scene.characters, scene.order)
    if scene.kind == "joint":
        # Whoever writes again is no longer done.
        return Rotation(1, tuple(c for c in takers if c in scene.rotation.pending or c == character))
    if scene.order == "free":
        return Rotation(1, tuple(c for c in takers if state.characters[c].owner != author and c != character))
    return after_passing(state, scene, () if character is None else (character,))


def after_passing(state: State, scene: Scene, characters: Collection[str]) -> Rotation:
    pending = tuple(character for character in scene.rotation.pending if character not in characters)
    if pending or scene.order == "free":
        return Rotation(scene.rotation.round, pending)
    return first_rotation(state, scene.characters, scene.order, scene.rotation.round + 1)


def after_recasting(state: State, scene: Scene, characters: tuple[str, ...], order: Order) -> Rotation:
    """Those who have acted in this round have acted still. Newcomers join it."""
    before = turn_takers(state, scene.characters, scene.order)
    acted = {character for character in before if character not in scene.rotation.pending}
    if order != scene.order:
        acted.clear()
    pending = tuple(
        character for character in turn_takers(state, characters, order) if character not in acted
    )
    if pending or order == "free":
        return Rotation(scene.rotation.round, pending)
    return first_rotation(state, characters, order, scene.rotation.round + 1)


def has_gone_quiet(state: State, scene: Scene) -> bool:
    """The clock has passed everyone with no sign of life, so it stops until somebody moves."""
    return bool(scene.timed_out) and all(
        character in scene.timed_out for character in turn_takers(state, scene.characters, scene.order)
    )
