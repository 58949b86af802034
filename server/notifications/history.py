"""Each destination's latest deliveries. They hold no prose, and no word of the service's reply."""

import secrets
from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, delete, func, insert, select, update

from server.notifications import reasons
from server.notifications.reasons import Reason
from server.notifications.tables import deliveries

DELIVERIES_KEPT = 50

Status = Literal["pending", "delivered", "failed", "withdrawn"]
_column = deliveries.c


class Delivery(Struct, kw_only=True):
    id: str
    at: datetime
    events: int = 0
    test: bool = False
    status: Status = "pending"
    attempts: int = 0
    repeats: int = 0
    failure: Reason | None = None


def new_delivery_id() -> str:
    return f"msg_{secrets.token_hex(12)}"


def record(connection: Connection, webhook: str, delivery: Delivery) -> None:
    """Add a delivery or bring it up to date. The caller holds the webhook's row."""
    mine = _column.webhook == webhook
    progress = {
        "at": delivery.at.timestamp(),
        "status": delivery.status,
        "attempts": delivery.attempts,
        "repeats": delivery.repeats,
        **reasons.columns(delivery.failure),
    }
    if connection.execute(
        update(deliveries).where(mine, _column.id == delivery.id).values(progress)
    ).rowcount:
        return
    number = (connection.scalar(select(func.max(_column.number)).where(mine)) or 0) + 1
    connection.execute(
        insert(deliveries).values(
            webhook=webhook,
            number=number,
            id=delivery.id,
            test=delivery.test,
            events=delivery.events,
            **progress,
        )
    )
    old = _column.number <= number - DELIVERIES_KEPT
    connection.execute(delete(deliveries).where(mine, old, _column.status != "pending"))


def withdraw_pending(connection: Connection, webhook: str) -> None:
    pending = (_column.webhook == webhook) & (_column.status == "pending")
    connection.execute(update(deliveries).where(pending).values(status="withdrawn"))


def recent(connection: Connection, webhook: str, only: str | None = None) -> list[Delivery]:
    """Newest first, or `only` the one with this id."""
    query = select(deliveries).where(_column.webhook == webhook).order_by(_column.number.desc())
    return [
        Delivery(
            id=row.id,
            at=datetime.fromtimestamp(row.at, UTC),
            events=row.events,
            test=row.test,
            status=row.status,
            attempts=row.attempts,
            repeats=row.repeats,
            failure=reasons.stored(row.reason, row.http_status),
        )
        for row in connection.execute(query if only is None else query.where(_column.id == only))
    ]
