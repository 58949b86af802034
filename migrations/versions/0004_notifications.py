"""Webhooks, their outbox and deliveries, and chat handles."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, Text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "webhooks",
        Column("id", Text, primary_key=True),
        Column("campaign", Text, nullable=False, index=True),
        Column("owner", Text, nullable=False),
        Column("personal", Boolean, nullable=False),
        Column("destination", Text, nullable=False),
        Column("topics", Text, nullable=False),
        Column("base_url", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("enabled", Boolean, nullable=False),
        Column("reason", Text),
        Column("http_status", Integer),
        Column("not_before", Double, nullable=False),
        Column("leased_by", Text),
        Column("leased_until", Double),
    )
    op.create_table(
        "outbox",
        Column("webhook", Text, primary_key=True),
        Column("seq", Integer, primary_key=True, autoincrement=False),
        Column("ready_at", Double, nullable=False),
        Column("news", Text, nullable=False),
        Column("delivery", Text),
    )
    op.create_table(
        "deliveries",
        Column("webhook", Text, primary_key=True),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("id", Text, nullable=False),
        Column("at", Double, nullable=False),
        Column("test", Boolean, nullable=False),
        Column("events", Integer, nullable=False),
        Column("status", Text, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("repeats", Integer, nullable=False),
        Column("reason", Text),
        Column("http_status", Integer),
    )
    op.create_table(
        "chat_handles",
        Column("campaign", Text, primary_key=True),
        Column("member", Text, primary_key=True),
        Column("kind", Text, primary_key=True),
        Column("handle", Text, nullable=False),
    )
