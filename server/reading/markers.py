"""How far each member has read in each scene, and what is new since."""

from collections.abc import Iterable

from msgspec import Struct
from sqlalchemy import Connection, bindparam, exists, select, update

from events.facts.turns import TurnPosted, TurnRetracted
from events.store import log
from events.store.statements import upsert_rows
from events.store.tables import events
from projections.entities import Member
from projections.visibility import Viewer
from server.reading.tables import read_markers

COUNTED = 100
# Older scenes than these are counted only when they are still open, or are asked for.
RECENT_SCENES = 20

_later = events.alias("later")
_RETRACTED = exists().where(
    _later.c.campaign == events.c.campaign,
    _later.c.subject == events.c.subject,
    _later.c.type == TurnRetracted.TYPE,
)
_NEW_POSTS = (
    select(events.c.seq, events.c.readers)
    .where(events.c.actor != bindparam("me"), ~_RETRACTED)
    .order_by(events.c.seq)
    .limit(COUNTED)
)


class Unread(Struct):
    """Other people's posts after the seq `read`. `count` stops at 100."""

    read: int
    first_unread: int | None
    count: int


def mark_read(connection: Connection, campaign: str, member: str, scene: str, seq: int) -> None:
    """A marker only moves forward, so an old tab cannot undo a newer one."""
    key = {"campaign": campaign, "member": member, "scene": scene}
    marker = [read_markers.c[name] == value for name, value in key.items()]
    if connection.scalar(select(read_markers.c.seq).where(*marker)) is None:
        upsert_rows(connection, read_markers, [{**key, "seq": seq}])
    else:
        connection.execute(update(read_markers).where(*marker, read_markers.c.seq < seq).values(seq=seq))


def scenes_to_count(viewer: Viewer) -> list[str]:
    scenes = [scene for scene in viewer.present.scenes.values() if viewer.sees_scene(scene.id)]
    return [scene.id for age, scene in enumerate(reversed(scenes)) if age < RECENT_SCENES or not scene.closed]


def unread(
    connection: Connection, campaign: str, viewer: Viewer, member: Member, scenes: Iterable[str]
) -> dict[str, Unread]:
    mine = select(read_markers).where(read_markers.c.campaign == campaign, read_markers.c.member == member.id)
    markers = {row.scene: row.seq for row in connection.execute(mine)}
    found = {}
    for scene in scenes:
        read = markers.get(scene, 0)
        selection = log.Selection(
            scene=scene, after=read, types=[TurnPosted.TYPE], readable_by=None if member.is_gm else member.id
        )
        rows = connection.execute(log.narrow(_NEW_POSTS, campaign, selection), {"me": member.id})
        seqs = [seq for seq, readers in rows if viewer.sees(log.readers_of(readers))]
        found[scene] = Unread(read, min(seqs, default=None), len(seqs))
    return found
