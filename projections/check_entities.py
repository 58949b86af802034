"""A check in progress, and a request that waits for a GM."""

from typing import Literal

from msgspec import Struct

from events.event import Audience
from events.facts.checks import Terms
from events.facts.pace import Deadline


class Check(Struct, frozen=True):
    id: str
    seq: int
    scene: str
    terms: Terms
    set_by: str | None
    conflict: str | None
    offer: str | None
    # None for all who see the scene.
    audience: Audience
    status: Literal["open", "settled", "void"] = "open"
    step: Literal["roll", "last_word"] = "roll"
    # The characters that it waits for.
    awaiting: tuple[str, ...] = ()
    # The request that holds it up until a GM answers.
    request: str | None = None
    winner: str | None = None
    drawn: bool = False
    deadline: Deadline | None = None

    @property
    def finished(self) -> bool:
        return self.status != "open"


class Request(Struct, frozen=True):
    id: str
    seq: int
    scene: str | None
    character: str
    # None for all who see the scene.
    audience: Audience
    status: Literal["pending", "approved", "refused", "void"] = "pending"

    @property
    def finished(self) -> bool:
        return self.status != "pending"
