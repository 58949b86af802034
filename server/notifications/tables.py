"""Destinations, what waits to be sent to them, and how it went. Times are Unix seconds."""

from sqlalchemy import Boolean, Column, Double, Integer, Table, Text

from events.store.tables import metadata

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("campaign", Text, nullable=False, index=True),
    # The member who added it.
    Column("owner", Text, nullable=False),
    Column("personal", Boolean, nullable=False),
    # JSON, and the only place that holds the URL and the token.
    Column("destination", Text, nullable=False),
    Column("topics", Text, nullable=False),
    # Where links point unless the operator has set a public URL.
    Column("base_url", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("enabled", Boolean, nullable=False),
    # Why the last attempt failed.
    Column("reason", Text),
    Column("http_status", Integer),
    Column("not_before", Double, nullable=False),
    Column("leased_by", Text),
    Column("leased_until", Double),
)

# Commands only insert here, and there is no foreign key, so play never waits for a lock of a delivery.
outbox = Table(
    "outbox",
    metadata,
    Column("webhook", Text, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    Column("ready_at", Double, nullable=False),
    # JSON of seqs and ids, never prose.
    Column("news", Text, nullable=False),
    # Set at the first attempt. From then on the row takes in no more news.
    Column("delivery", Text),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("webhook", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("id", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("test", Boolean, nullable=False),
    Column("events", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    # Attempts in a row that failed for this reason.
    Column("repeats", Integer, nullable=False),
    Column("reason", Text),
    Column("http_status", Integer),
)

chat_handles = Table(
    "chat_handles",
    metadata,
    Column("campaign", Text, primary_key=True),
    Column("member", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("handle", Text, nullable=False),
)
