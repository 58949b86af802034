"""Checks, from their terms to their result."""

from typing import Literal

from msgspec import Struct

from events.event import Fact, stored_as
from events.facts.characters import Effect
from events.facts.dice import DiceFact
from events.rolls import Bonus, Die

CheckKind = Literal["task", "contest", "attack"]
Grade = Literal["critical", "success", "draw", "failure", "fumble"]


class SideTerms(Struct, frozen=True):
    """A null `attribute` or `traits` is left open for the side to name when it rolls."""

    character: str
    attribute: str | None = None
    traits: tuple[str, ...] | None = None
    passive: bool = False
    expression: str | None = None
    bonuses: tuple[Bonus, ...] = ()
    on_success: tuple[Effect, ...] = ()
    on_failure: tuple[Effect, ...] = ()


class Terms(Struct, frozen=True):
    kind: CheckKind
    sides: tuple[SideTerms, ...]
    difficulty: int | None = None
    modifiers: tuple[Bonus, ...] = ()
    damage: str | None = None


class Roll(Struct, frozen=True):
    """`total` is the kept faces plus the bonuses or, with an `expression`, what that comes to."""

    dice: tuple[Die, ...]
    bonuses: tuple[Bonus, ...]
    total: int
    expression: str | None = None
    values: dict[str, int] = {}


class Figures(Struct, frozen=True):
    total: int | None
    margin: int | None


@stored_as("check.called", about="check")
class CheckCalled(Fact, frozen=True):
    """The terms were set, by the member `set_by` or by an adopted `offer`. The text says what is at stake."""

    check: str
    terms: Terms
    set_by: str | None
    conflict: str | None
    offer: str | None


@stored_as("check.rolled", about="check")
class CheckRolled(DiceFact, frozen=True):
    """A side rolled. With `hidden`, it shows numbers of a hidden sheet and has that sheet's audience."""

    check: str
    character: str
    roll: Roll
    hidden: bool

    def drawn(self) -> tuple[Die, ...]:
        return self.roll.dice


@stored_as("check.advanced", about="check")
class CheckAdvanced(Fact, frozen=True):
    """Whom the check waits for now, and how it stands."""

    check: str
    step: Literal["roll", "last_word"]
    awaiting: tuple[str, ...]


@stored_as("check.settled", about="check")
class CheckSettled(Fact, frozen=True):
    """The result is final, and its effects follow."""

    check: str
    outcomes: dict[str, Grade]
    winner: str | None
    drawn: bool


@stored_as("check.voided", about="check")
class CheckVoided(Fact, frozen=True):
    """A GM called the check off before it settled."""

    check: str
