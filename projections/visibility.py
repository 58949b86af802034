"""The one filter between stored facts and every output."""

from collections.abc import Iterable

from events.event import Audience, Record, narrowed, widened
from projections.check_entities import Check, Request
from projections.entities import Character, Conflict, Member, Scene, Vote
from projections.state import State

Affair = Conflict | Check | Vote | Request


def audience_of(state: State, entity: Scene | Character | Check | Request) -> Audience:
    """An entity's own audience, with all that has been revealed of it."""
    if entity.audience is None:
        return None
    return widened(entity.audience, state.revealed.get(entity.id, ()))


def scene_audience(state: State, scene: str | None) -> Audience:
    return None if scene is None else audience_of(state, state.scenes[scene])


def affair_audience(state: State, affair: Affair) -> Audience:
    own = audience_of(state, affair) if isinstance(affair, Check | Request) else None
    return narrowed(scene_audience(state, affair.scene), own)


def admits(audience: Audience, member: Member) -> bool:
    return not member.removed and (audience is None or member.is_gm or member.id in audience)


class Viewer:
    """Someone looking at a campaign: a member or, with None, what the whole table may see.

    It is always made from the present state, also to look at the past.
    """

    def __init__(self, present: State, member: Member | None) -> None:
        if member is not None and member.removed:
            raise ValueError("a removed member views nothing")
        self.present = present
        self.is_gm = member is not None and member.is_gm
        self._member = member
        # While this is false, all that was shown would be the same for any other member of this rank.
        self.personal = False

    @property
    def member(self) -> Member | None:
        self.personal = True
        return self._member

    def sees(self, audience: Audience) -> bool:
        if audience is None or self.is_gm:
            return True
        member = self.member
        return member is not None and member.id in audience

    def readable(self, records: Iterable[Record]) -> list[Record]:
        return [record for record in records if self.sees(record.readers)]

    def sees_scene(self, scene: str | None) -> bool:
        return scene is None or (
            scene in self.present.scenes and self.sees(scene_audience(self.present, scene))
        )

    def sees_affair(self, affair: Affair) -> bool:
        return self.sees(affair_audience(self.present, affair))

    def sees_sheet(self, character: Character) -> bool:
        return self.sees(audience_of(self.present, character))

    def name_of(self, character: Character) -> str | None:
        """The name that this viewer knows the character by, or None if they do not know that it exists."""
        if self.sees_sheet(character):
            return character.name
        for introduction in reversed(character.introductions):
            if self.sees_scene(introduction.scene) and self.sees(introduction.audience):
                return introduction.name
        return None
