"""Powers that are kept going against a scene's story clock. Times are seconds on that clock."""

from typing import Literal

from events.event import Fact, stored_as

EndReason = Literal["released", "unpaid", "drained", "scene_closed"]


@stored_as("power.sustained")
class PowerSustained(Fact, frozen=True):
    """A character began to sustain a power, and pays for its first hour."""

    character: str
    power: str
    hourly_cost: int
    paid_until: int


@stored_as("power.renewed")
class PowerRenewed(Fact, frozen=True):
    """More `hours` of a sustained power began, which `cost` this much in all."""

    character: str
    power: str
    hours: int
    cost: int
    paid_until: int


@stored_as("power.cost_changed")
class PowerCostChanged(Fact, frozen=True):
    """A GM set what each further hour of a sustained power costs. The text says why."""

    character: str
    power: str
    hourly_cost: int


@stored_as("power.drained")
class PowerDrained(Fact, frozen=True):
    """A character spent `points` against a power of the `target`, who pays as much or loses it."""

    character: str
    target: str
    power: str
    points: int


@stored_as("power.ended")
class PowerEnded(Fact, frozen=True):
    """A power stopped being sustained, at the story time `clock`."""

    character: str
    power: str
    reason: EndReason
    clock: int
