"""Scenes, from opening to closing."""

from typing import Literal

from msgspec import Struct

from events.event import Fact, stored_as

SceneKind = Literal["turns", "joint"]
Order = Literal["free", "rounds", "fixed"]


class Rotation(Struct, frozen=True):
    """Whose move it is: the characters that have yet to act in this round, in order."""

    round: int
    pending: tuple[str, ...]


@stored_as("scene.opened", about="scene")
class SceneOpened(Fact, frozen=True):
    """A scene began. The text sets it. A null `deadline_seconds` follows the campaign, and 0 is none."""

    scene: str
    title: str
    kind: SceneKind
    characters: tuple[str, ...]
    order: Order
    deadline_seconds: int | None
    rotation: Rotation


@stored_as("scene.changed", about="scene")
class SceneChanged(Fact, frozen=True):
    """The title, the cast, the order or the deadline changed. All are given whole.

    `entered` and `left` are the characters by which the cast differs.
    """

    scene: str
    title: str
    characters: tuple[str, ...]
    entered: tuple[str, ...]
    left: tuple[str, ...]
    order: Order
    deadline_seconds: int | None
    rotation: Rotation


@stored_as("scene.closed", about="scene")
class SceneClosed(Fact, frozen=True):
    """The scene is over and takes no more turns."""

    scene: str


@stored_as("scene.reopened", about="scene")
class SceneReopened(Fact, frozen=True):
    """A GM opened a closed scene again."""

    scene: str
    rotation: Rotation


@stored_as("scene.paused", about="scene")
class ScenePaused(Fact, frozen=True):
    """A safety signal. It never has an actor."""

    scene: str


@stored_as("scene.resumed", about="scene")
class SceneResumed(Fact, frozen=True):
    """A GM lifted the pause."""

    scene: str


@stored_as("clock.advanced", about="scene")
class ClockAdvanced(Fact, frozen=True):
    """Story time passed. `clock` is the scene's story time afterwards, in seconds."""

    scene: str
    seconds: int
    clock: int
