"""Who speaks for whom, and whom each thing waits for."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec import Struct

from events.event import Audience, narrowed
from events.facts.conflicts import PLOT
from events.facts.pace import WaitKind
from projections.check_entities import Check
from projections.entities import Conflict, Offer, Scene, Vote
from projections.state import State, Timed
from projections.visibility import admits, affair_audience, audience_of, scene_audience


class Wait(Struct, frozen=True):
    kind: WaitKind
    subject: str
    scene: str | None
    members: tuple[str, ...]
    # Who may know of this wait.
    audience: Audience
    due_at: datetime | None = None


def game_masters(state: State) -> tuple[str, ...]:
    return tuple(member.id for member in state.members.values() if member.is_gm and not member.removed)


def speakers(state: State, party: str, audience: Audience = None) -> tuple[str, ...]:
    """The members whose move it is for a party, in a place with this audience.

    That is the owner, or their stand-in. The GMs speak for the plot and for whoever has nobody there.
    """
    character = None if party == PLOT else state.characters[party]
    if character is None or character.owner is None:
        return game_masters(state)
    owner = state.members[character.owner]
    audience = narrowed(audience, audience_of(state, character))
    if not (owner.plays and admits(audience, owner)):
        return game_masters(state)
    stand_in = state.members.get(owner.stand_in) if owner.stand_in else None
    if stand_in and stand_in.plays and admits(audience, stand_in):
        return (stand_in.id,)
    return (owner.id,)


def speaks_for(state: State, member: str, party: str, audience: Audience = None) -> bool:
    """An absent owner may still act; only the waiting moves to the stand-in."""
    if party != PLOT and state.characters[party].owner == member:
        return state.members[member].plays
    return member in speakers(state, party, audience)


def voters(state: State, vote: Vote) -> tuple[str, ...]:
    audience = scene_audience(state, vote.scene)
    return tuple(m.id for m in state.members.values() if m.role == "player" and admits(audience, m))


def standing_offers(conflict: Conflict) -> list[Offer]:
    """The offers that can still be agreed."""
    return [
        offer for offer in conflict.offers.values() if offer.status == "open" and offer.approval != "refused"
    ]


def moving_now(scene: Scene) -> tuple[str, ...]:
    if scene.closed:
        return ()
    return scene.rotation.pending[:1] if scene.order == "fixed" else scene.rotation.pending


def wait_of(state: State, entity: Timed) -> Wait | None:
    if isinstance(entity, Scene):
        scene, audience = entity.id, audience_of(state, entity)
    else:
        scene, audience = entity.scene, affair_audience(state, entity)
    if state.scenes[scene].paused:
        return None
    kind, members = _awaited(state, entity, audience)
    if not members:
        return None
    return Wait(
        kind, entity.id, scene, members, audience, entity.deadline.due_at if entity.deadline else None
    )


def timed_entities(state: State) -> Iterator[Timed]:
    yield from (scene for scene in state.scenes.values() if not scene.closed)
    yield from state.conflicts.values()
    yield from state.checks.values()
    yield from state.votes.values()


def all_waits(state: State) -> Iterator[Wait]:
    for entity in timed_entities(state):
        wait = wait_of(state, entity)
        # A check that is held up by a request waits through that request.
        if wait and wait.kind != "request":
            yield wait
    gms = game_masters(state)
    for scene in state.scenes.values():
        if scene.paused:
            yield Wait("pause", scene.id, scene.id, gms, audience_of(state, scene))
    for conflict in state.conflicts.values():
        if conflict.stage == "negotiation":
            for offer in conflict.offers.values():
                if offer.approval == "pending" and offer.status == "open":
                    yield Wait(
                        "offer_approval", offer.id, conflict.scene, gms, affair_audience(state, conflict)
                    )
    for request in state.requests.values():
        if not request.finished:
            yield Wait("request", request.id, request.scene, gms, affair_audience(state, request))
    for character in state.characters.values():
        if not character.approved and not character.retired:
            yield Wait("sheet_approval", character.id, None, gms, audience_of(state, character))


def _awaited(state: State, entity: Timed, audience: Audience) -> tuple[WaitKind, tuple[str, ...]]:
    match entity:
        case Scene(closed=False):
            if moving := moving_now(entity):
                return "turn", _speaking_for(state, moving, audience)
            # With every player heard, the scene would stall unless somebody were asked to answer.
            if any(state.characters[character].owner for character in entity.characters):
                return "turn", game_masters(state)
        case Conflict(stage="negotiation"):
            return "offer", _speaking_for(state, _owing_an_answer(entity), audience)
        case Conflict(stage="ruling") | Vote(status="ruling"):
            return "ruling", game_masters(state)
        case Check(status="open", request=None):
            return entity.step, _speaking_for(state, entity.awaiting, audience)
        case Check(status="open"):
            return "request", game_masters(state)
        case Vote(status="open"):
            return "ballot", tuple(voter for voter in voters(state, entity) if voter not in entity.ballots)
    return "turn", ()


def _owing_an_answer(conflict: Conflict) -> tuple[str, ...]:
    """With nothing to answer, or the vote open, the next step is any party's to take."""
    standing = standing_offers(conflict)
    owing = tuple(
        party for party in conflict.parties if any(party not in offer.answers for offer in standing)
    )
    return conflict.parties if conflict.deadlocked or not owing else owing


def _speaking_for(state: State, parties: Iterable[str], audience: Audience) -> tuple[str, ...]:
    return tuple(dict.fromkeys(member for party in parties for member in speakers(state, party, audience)))
