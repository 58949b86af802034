"""Naming a download after something that a user wrote."""

import re
import unicodedata
from urllib.parse import quote

NAME_CHARACTERS = 50


def file_name(title: str, suffix: str) -> str:
    """The title's words, which are safe on any system and in a header."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title))
    return ("-".join(words)[:NAME_CHARACTERS].rstrip("-") or "relato") + suffix


def attachment(title: str, suffix: str) -> str:
    """A Content-Disposition value (RFC 6266)."""
    plain = file_name(unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode(), suffix)
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(file_name(title, suffix))}"
