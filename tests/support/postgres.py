"""A throwaway PostgreSQL cluster, made with the programs of the system's package."""

import asyncio
import os
import pwd
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from server.storage import open_storage
from tests.support.ports import free_port

HOW_TO_INSTALL = "Install PostgreSQL (apt install postgresql) and the postgres extra to run this test."


def find_programs():
    """The folder that holds initdb, or None."""
    on_path = shutil.which("initdb")
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or ([Path(on_path)] if on_path else [])
    return found[-1].resolve().parent if found and find_spec("asyncpg") else None


class PostgresCluster:
    """Use it in a `with`. Only a `durable` one syncs to disk, as a benchmark's must."""

    def __init__(self, *, durable=False):
        self.programs = find_programs()
        self.port = free_port()
        self.durable = durable
        self._numbers = count(1)
        self._has_template = False
        # PostgreSQL will not run as root.
        self._owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="relato-postgres-"))
        if self._owner:
            os.chown(self.folder, self._owner.pw_uid, self._owner.pw_gid)
        self._run("initdb", "-D", "data", "-U", "relato", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self.start()
        return self

    def __exit__(self, *_error):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}" + ("" if self.durable else " -F")
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-D", "data", "-m", mode)

    def url(self, database):
        return f"postgresql://relato@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, url=None):
        return self._run("psql", "-XAt", "-c", statement, url or self.url("postgres")).strip()

    def create_database(self, *, migrated=True):
        """The URL of a new database."""
        if migrated and not self._has_template:
            self.sql("CREATE DATABASE migrated")
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _migrate(self.url("migrated"))).result()
            self._has_template = True
        name = f"test_{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {'migrated' if migrated else 'template0'}")
        return self.url(name)

    def drop_database(self, url):
        self.sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _run(self, program, *arguments):
        owner = {"user": self._owner.pw_uid, "group": self._owner.pw_gid} if self._owner else {}
        done = subprocess.run(
            [self.programs / program, *arguments], cwd=self.folder, capture_output=True, text=True, **owner
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")
        return done.stdout


async def _migrate(url):
    async with open_storage(url):
        pass
