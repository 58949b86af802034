"""Naming and holding what is exported."""

import re
import unicodedata
from tempfile import SpooledTemporaryFile
from typing import IO

ARCHIVE_SUFFIX = ".relato.jsonl"
SPOOL_BYTES_IN_MEMORY = 1024 * 1024
NAME_CHARACTERS = 50


def new_spool() -> IO[bytes]:
    """A large one moves to a temporary file that has no name."""
    return SpooledTemporaryFile(SPOOL_BYTES_IN_MEMORY)


def file_name(title: str, suffix: str) -> str:
    """The title's words, which are safe on any system and in a header."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title))
    return ("-".join(words)[:NAME_CHARACTERS].rstrip("-") or "relato") + suffix


def ascii_file_name(title: str, suffix: str) -> str:
    return file_name(unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode(), suffix)
