"""Holding what is exported."""

from tempfile import SpooledTemporaryFile
from typing import IO

ARCHIVE_SUFFIX = ".relato.jsonl"
SPOOL_BYTES_IN_MEMORY = 1024 * 1024


def new_spool() -> IO[bytes]:
    """A large one moves to a temporary file that has no name."""
    return SpooledTemporaryFile(SPOOL_BYTES_IN_MEMORY)
