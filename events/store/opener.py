"""From a database URL to an open database."""

from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import text

from events.store.database import Database, OpenError, QueryError, UnavailableError
from events.store.sqlite import SqliteDatabase


def sqlite_path(url: str) -> Path | None:
    """The file that a SQLite URL names, or None for any other URL."""
    scheme, _separator, path = url.partition(":///")
    if scheme.partition("+")[0] != "sqlite" or path in ("", ":memory:"):
        return None
    return Path(path).expanduser()


async def open_database(url: str, *, read_only: bool = False, patient: bool = False) -> Database:
    """Open the database as it is, without migrating it. `patient` lifts the time limit on statements."""
    if path := sqlite_path(url):
        if read_only and not path.exists():
            raise OpenError(f"There is no database at {path}. Check --database or RELATO_DATABASE.")
        return SqliteDatabase(path, read_only=read_only)
    scheme, separator, rest = url.partition("://")
    if not separator or scheme.partition("+")[0] not in ("postgresql", "postgres"):
        raise OpenError("The database URL must be sqlite:///PATH or postgresql://USER:PASSWORD@HOST/NAME.")
    if not (find_spec("asyncpg") and find_spec("greenlet")):
        raise OpenError(
            "PostgreSQL needs Relato's postgres extra. In Relato's folder, run: pip install \".[postgres]\""
        )
    from events.store.postgres import PostgresDatabase

    database = PostgresDatabase(f"postgresql://{rest}", read_only=read_only, patient=patient)
    try:
        await database.read(lambda connection: connection.scalar(text("SELECT 1")))
    except (UnavailableError, QueryError, ValueError) as error:
        await database.close()
        # A complaint about the URL's form may quote its password.
        reason = error if isinstance(error, UnavailableError) else "its URL is malformed"
        raise OpenError(
            f"PostgreSQL cannot be reached: {reason}. Check that it is running, and check the database URL."
        ) from None
    return database
