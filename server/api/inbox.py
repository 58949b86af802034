"""All that waits for me, in every campaign."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from msgspec import Struct

from projections.waiting import all_waits
from server.api.access import Seat
from server.api.campaigns import my_seats
from server.http.call import Call
from server.http.routes import RouteTable
from server.notifications import webhooks
from server.notifications.guide import service_name
from server.views.waits import WANTED, wait_link, wait_summary

routes = RouteTable("Inbox")

_NEVER = datetime.max.replace(tzinfo=UTC)


class InboxItem(Struct):
    """`subject` is the id of what waits, and `link` the page where it is answered."""

    campaign: str
    scene: str | None
    kind: str
    due_at: datetime | None
    subject: str
    campaign_title: str
    scene_title: str | None
    summary: str
    link: str


class Inbox(Struct):
    items: list[InboxItem]


@routes.get("/inbox")
async def get_inbox(call: Call) -> Inbox:
    """What waits for me: paused scenes first, then by deadline, then what holds up others most."""
    seats = {seat.live.id: seat for seat in await my_seats(call)}
    items = [item for seat in seats.values() for item in _items(seat)]
    for webhook in await call.services.database.read(partial(webhooks.in_campaigns, campaigns=seats)):
        items += _notice_of_disabling(seats[webhook.campaign], webhook)
    kinds = [*WANTED, "webhook_disabled"]
    items.sort(key=lambda item: (item.kind != "pause", item.due_at or _NEVER, kinds.index(item.kind)))
    return Inbox(items)


def _items(seat: Seat) -> Iterator[InboxItem]:
    reader, state = seat.reader(), seat.live.state
    for wait in all_waits(state):
        if seat.own.id in wait.members and reader.viewer.sees(wait.audience):
            yield InboxItem(
                campaign=seat.live.id,
                scene=wait.scene,
                kind=wait.kind,
                due_at=wait.due_at,
                subject=wait.subject,
                campaign_title=state.campaign.title,
                scene_title=state.scenes[wait.scene].title if wait.scene else None,
                summary=wait_summary(reader, wait),
                link=wait_link(seat.live.id, wait),
            )


def _notice_of_disabling(seat: Seat, webhook: webhooks.Webhook) -> Iterator[InboxItem]:
    """One that was switched off by hand has no failure."""
    _, state = seat.translator, seat.live.state
    if webhook.failure and not webhook.enabled and webhook.is_answered_for_by(seat.own, state):
        yield InboxItem(
            campaign=seat.live.id,
            scene=None,
            kind="webhook_disabled",
            due_at=None,
            subject=webhook.id,
            campaign_title=state.campaign.title,
            scene_title=None,
            summary=_(
                "Notifications have stopped ({service}). {reason}",
                service=service_name(_, webhook.destination.kind),
                reason=webhook.failure.phrase,
            ),
            link=f"/c/{seat.live.id}/notifications",
        )
