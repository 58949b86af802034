"""Dice as they are recorded in events."""

from msgspec import Struct


class Die(Struct, frozen=True):
    """One die. `faces` has several entries when it exploded: a chain is one die.

    A reroll is a die of its own, straight after the one that it replaces.
    """

    sides: int
    faces: tuple[int, ...]
    kept: bool = True
    purpose: str = "roll"


class Bonus(Struct, frozen=True, forbid_unknown_fields=True):
    """A named number in a sum: an attribute, a trait or a circumstance."""

    name: str
    by: int
