"""The full-text index: FTS5 on SQLite, a tsvector for each text on PostgreSQL.

It holds words and no prose, and knows nothing of audiences: whoever asks must filter what it finds.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, Connection, Select, Text, cast, column, literal, select, table
from sqlalchemy.dialects.postgresql import TSQUERY

from events.store.log import PAGE_ROWS
from events.store.statements import chunks, is_sqlite, values_clause
from events.store.tables import campaigns, events
from projections.sql.words import spaced_words, words

# A campaign's id, an event's seq and its text. The campaign's row must exist.
Entry = tuple[str, int, str]

# On SQLite a row's id is the campaign's number times this, plus the seq.
_CAMPAIGN_SPAN = 2**32
_ROW_ID = f"number * {_CAMPAIGN_SPAN}"
# FTS5's record of its levels, in which an empty one takes two bytes.
_STRUCTURE_SIZE = "SELECT length(block) FROM search_index_data WHERE id = 10"
_LONGEST_STRUCTURE = 3000

_sqlite_index = table("search_index", column("rowid", BigInteger), column("search_index", Text))
_postgres_index = table("search_index", column("campaign", Text), column("seq"), column("words"))


def index(connection: Connection, entries: Sequence[Entry]) -> None:
    rows = [(campaign, seq, found) for campaign, seq, text in entries if (found := spaced_words(text))]
    if is_sqlite(connection):
        for chunk in chunks(rows):
            # FTS5 writes out a segment whenever a row's id is lower than the one before.
            connection.exec_driver_sql(
                f"INSERT INTO search_index (rowid, words) SELECT {_ROW_ID} + column2, column3 "
                f"FROM ({values_clause(3, len(chunk))}) CROSS JOIN campaigns ON id = column1 ORDER BY 1",
                tuple([value for row in chunk for value in row]),
            )
    elif rows:
        connection.exec_driver_sql(
            "INSERT INTO search_index (campaign, seq, words) SELECT campaign, seq, words::tsvector "
            "FROM unnest($1::text[], $2::integer[], $3::text[]) AS entry (campaign, seq, words)",
            [tuple(zip(*rows, strict=True))],
        )


def forget(connection: Connection, entries: Sequence[Entry]) -> None:
    """Remove entries, each given with the text that was indexed. Those never indexed are passed over."""
    if not is_sqlite(connection):
        for campaign, seq, _text in entries:
            connection.exec_driver_sql(
                "DELETE FROM search_index WHERE campaign = $1 AND seq = $2", (campaign, seq)
            )
    elif sum(_forget_on_sqlite(connection, *entry) for entry in entries):
        _purge_on_sqlite(connection, {(campaign, seq) for campaign, seq, _text in entries})


def matching(connection: Connection, campaign: str, typed: str) -> Select[Any] | None:
    """The seqs of the entries that hold every word typed, or None if no word was typed."""
    wanted = words(typed)
    if not wanted:
        return None
    if not is_sqlite(connection):
        query = cast(literal(" & ".join(f"'{word}'" for word in wanted), Text), TSQUERY)
        found = _postgres_index.c
        return select(found.seq).where(found.campaign == campaign, found.words.bool_op("@@")(query))
    number = select(campaigns.c.number).where(campaigns.c.id == campaign).correlate(None).scalar_subquery()
    row_id = _sqlite_index.c.rowid
    return select((row_id % _CAMPAIGN_SPAN).label("seq")).where(
        _sqlite_index.c.search_index.bool_op("MATCH")(" ".join(f'"{word}"' for word in wanted)),
        row_id > number * _CAMPAIGN_SPAN,
        row_id < (number + 1) * _CAMPAIGN_SPAN,
    )


def clear(connection: Connection) -> None:
    if is_sqlite(connection):
        connection.exec_driver_sql("INSERT INTO search_index (search_index) VALUES ('delete-all')")
    else:
        connection.exec_driver_sql("TRUNCATE search_index")


def _purge_on_sqlite(connection: Connection, forgotten: set[tuple[str, int]]) -> None:
    # Until its segments are merged, FTS5 keeps the deleted words beside a note that they are gone.
    connection.exec_driver_sql("INSERT INTO search_index (search_index) VALUES ('optimize')")
    # In SQLite 3.40 each such merge leaves empty levels, and at 2,000 the index is taken for corrupt.
    if connection.exec_driver_sql(_STRUCTURE_SIZE).scalar_one() > _LONGEST_STRUCTURE:
        clear(connection)
        texts = select(events.c.campaign, events.c.seq, events.c.text).where(events.c.text.is_not(None))
        for page in connection.execute(texts).partitions(PAGE_ROWS):
            index(connection, [(c, seq, text) for c, seq, text in page if (c, seq) not in forgotten])


def _forget_on_sqlite(connection: Connection, campaign: str, seq: int, text: str) -> bool:
    found = words(text)
    if not found:
        return False
    # A contentless index is damaged by deleting a row that it does not have.
    row_id = connection.exec_driver_sql(
        "SELECT rowid FROM search_index WHERE search_index MATCH ? "
        f"AND rowid = (SELECT {_ROW_ID} + ? FROM campaigns WHERE id = ?)",
        (f'"{found[0]}"', seq, campaign),
    ).scalar()
    if row_id is not None:
        connection.exec_driver_sql(
            "INSERT INTO search_index (search_index, rowid, words) VALUES ('delete', ?, ?)",
            (row_id, spaced_words(text)),
        )
    return row_id is not None
