"""Read markers and drafts."""

from alembic import op
from sqlalchemy import Column, Double, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "read_markers",
        Column("campaign", Text, primary_key=True),
        Column("member", Text, primary_key=True),
        Column("scene", Text, primary_key=True),
        Column("seq", Integer, nullable=False),
    )
    op.create_table(
        "drafts",
        Column("campaign", Text, primary_key=True),
        Column("member", Text, primary_key=True),
        Column("key", Text, primary_key=True),
        Column("saved_at", Double, nullable=False),
        Column("details", Text, nullable=False),
        Column("text", Text, nullable=False),
    )
