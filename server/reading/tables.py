from sqlalchemy import Column, Double, Integer, Table, Text

from events.store.tables import metadata

read_markers = Table(
    "read_markers",
    metadata,
    Column("campaign", Text, primary_key=True),
    Column("member", Text, primary_key=True),
    Column("scene", Text, primary_key=True),
    Column("seq", Integer, nullable=False),
)

drafts = Table(
    "drafts",
    metadata,
    Column("campaign", Text, primary_key=True),
    Column("member", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("saved_at", Double, nullable=False),
    Column("details", Text, nullable=False),
    Column("text", Text, nullable=False),
)
