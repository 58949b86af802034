"""Bringing a database up to this version's schema. Revisions only go forward."""

from functools import cache
from importlib.resources import files

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from events.store.database import OpenError
from events.store.statements import take_turns


def is_current(connection: Connection) -> bool:
    """Whether nothing is left to migrate. A database from a newer version is refused."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in _revisions():
        raise OpenError(
            f"This database was last used by a newer version of Relato (schema {revision}; this version "
            f"knows up to {_revisions()[0]}). Upgrade Relato, or restore a backup made by this version."
        )
    return revision == _revisions()[0]


def upgrade(connection: Connection) -> None:
    """Within a write. Of several processes that start together, one migrates and the others wait."""
    take_turns(connection, "migrations")
    if not is_current(connection):
        config = _config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
    return config


@cache
def _revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]
