"""Tables of the read models. The search index differs by database and is made in its migration."""

from sqlalchemy import Column, Integer, LargeBinary, Table, Text

from events.store.tables import metadata

snapshots = Table(
    "snapshots",
    metadata,
    Column("campaign", Text, primary_key=True),
    Column("seq", Integer, primary_key=True, autoincrement=False),
    # Snapshots of another shape of state are passed over.
    Column("shape", Text, nullable=False),
    Column("state", LargeBinary, nullable=False),
)
