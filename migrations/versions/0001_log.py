"""The log, its guards, snapshots and the search index."""

from alembic import op
from sqlalchemy import Column, Double, Integer, LargeBinary, Text, text

revision = "0001"
down_revision = None

_REFUSAL = "'the log is append-only'"

_SQLITE = (
    f"CREATE TRIGGER events_stay BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END",
    "CREATE TRIGGER events_stay_the_same BEFORE UPDATE OF campaign, seq, hash, body ON events "
    f"BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END",
    "CREATE VIRTUAL TABLE search_index "
    "USING fts5(words, content='', columnsize=0, detail=none, tokenize='ascii')",
    # Every commit adds a segment. Merging more of them at a time rewrites each word less often.
    "INSERT INTO search_index (search_index, rank) VALUES ('automerge', 16)",
    "INSERT INTO search_index (search_index, rank) VALUES ('crisismerge', 64)",
)
_POSTGRESQL = (
    "CREATE FUNCTION refuse_rewriting() RETURNS trigger LANGUAGE plpgsql "
    f"AS $$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$",
    "CREATE TRIGGER events_stay BEFORE DELETE OR TRUNCATE OR UPDATE OF campaign, seq, hash, body ON events "
    "FOR EACH STATEMENT EXECUTE FUNCTION refuse_rewriting()",
    # No GIN index: a search reads one campaign's rows, and merging a shared index would stall every writer.
    'CREATE TABLE search_index (campaign text COLLATE "C", seq integer, words tsvector NOT NULL, '
    "PRIMARY KEY (campaign, seq))",
)


def upgrade() -> None:
    op.create_table(
        "campaigns",
        Column("number", Integer, primary_key=True),
        Column("id", Text, nullable=False, unique=True),
        Column("wake_at", Double, index=True),
    )
    _create_events()
    op.create_table(
        "receipts",
        Column("key", LargeBinary, primary_key=True),
        Column("fingerprint", LargeBinary, nullable=False),
        Column("first_seq", Integer, nullable=False),
        Column("last_seq", Integer, nullable=False),
        Column("created", Text),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "seeds",
        Column("campaign", Text, primary_key=True),
        Column("member", Text, primary_key=True),
        Column("seed", LargeBinary, nullable=False),
    )
    op.create_table(
        "snapshots",
        Column("campaign", Text, primary_key=True),
        Column("seq", Integer, primary_key=True, autoincrement=False),
        Column("shape", Text, nullable=False),
        Column("state", LargeBinary, nullable=False),
    )
    for statement in _SQLITE if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL:
        op.execute(statement)


def _create_events() -> None:
    op.create_table(
        "events",
        Column("campaign", Text, primary_key=True),
        Column("seq", Integer, primary_key=True, autoincrement=False),
        Column("hash", LargeBinary, nullable=False),
        Column("body", LargeBinary, nullable=False),
        Column("type", Text, nullable=False),
        Column("scene", Text),
        Column("actor", Text),
        Column("subject", Text),
        Column("character", Text),
        Column("readers", Text),
        Column("text_salt", LargeBinary),
        Column("text", Text),
    )
    op.create_index("events_by_scene", "events", ["campaign", "scene", "seq"])
    op.create_index("events_by_subject", "events", ["campaign", "subject", "seq"])
    not_a_post = text("type <> 'turn.posted'")
    for key in ("scene", "type"):
        op.create_index(
            f"affairs_by_{key}",
            "events",
            ["campaign", key, "seq"],
            sqlite_where=not_a_post,
            postgresql_where=not_a_post,
        )
