"""Accounts, tokens, sign-in links, invitations and seats."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Text, UniqueConstraint

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "accounts",
        Column("id", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("name_key", Text, nullable=False, unique=True),
        Column("password_hash", Text, nullable=False),
        Column("language", Text),
        Column("admin", Boolean, nullable=False),
        Column("created_at", Double, nullable=False),
    )
    op.create_table(
        "tokens",
        Column("hash", LargeBinary, primary_key=True),
        Column("id", Text, nullable=False, unique=True),
        Column("account", Text, ForeignKey("accounts.id"), nullable=False, index=True),
        Column("device", Text, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("expires_at", Double, nullable=False),
        Column("may_reset_until", Double),
    )
    op.create_table(
        "sign_in_links",
        Column("hash", LargeBinary, primary_key=True),
        Column("account", Text, ForeignKey("accounts.id"), nullable=False),
        Column("page", Text, nullable=False),
        Column("expires_at", Double, nullable=False),
    )
    op.create_table(
        "invites",
        Column("id", Text, primary_key=True),
        Column("hash", LargeBinary, nullable=False, unique=True),
        Column("campaign", Text, index=True),
        Column("role", Text, nullable=False),
        Column("member", Text),
        Column("created_by", Text),
        Column("created_at", Double, nullable=False),
        Column("expires_at", Double, nullable=False),
        Column("revoked", Boolean, nullable=False),
        Column("max_uses", Integer, nullable=False),
        Column("uses", Integer, nullable=False),
        Column("accounts_made", Integer, nullable=False),
    )
    op.create_table(
        "seats",
        Column("campaign", Text, primary_key=True),
        Column("account", Text, ForeignKey("accounts.id"), primary_key=True, index=True),
        Column("member", Text, nullable=False),
        UniqueConstraint("campaign", "member", name="one_account_in_a_seat"),
    )
