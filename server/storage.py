"""Opening the database for a server or a command, with its schema up to date."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from events.store.database import Database, OpenError
from events.store.opener import open_database
from migrations.schema import is_current, upgrade


@asynccontextmanager
async def open_storage(
    url: str, *, read_only: bool = False, patient: bool = False
) -> AsyncIterator[Database]:
    """Raises `OpenError`, whose message is for the operator. `patient` is for long maintenance work."""
    database = await open_database(url, read_only=read_only, patient=patient)
    try:
        if not await database.read(is_current):
            if read_only:
                raise OpenError(
                    "This database is empty or from an older version of Relato. "
                    "Run `relato serve` on it once to bring it up to date."
                )
            await _migrate(database, url)
        yield database
    finally:
        await database.close()


async def _migrate(database: Database, url: str) -> None:
    if not database.shared:
        await database.write(upgrade)
        return
    patient = await open_database(url, patient=True)
    try:
        await patient.write(upgrade)
    finally:
        await patient.close()
