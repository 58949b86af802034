"""Naming a download after something that a user wrote."""

import re
import unicodedata
from urllib.parse import quote


def attachment(title: str, extension: str) -> str:
    """A Content-Disposition value (RFC 6266) in which nothing of the title but its words survives."""
    name = "-".join(re.findall(r"\w+", title))[:80] or "relato"
    plain = "-".join(
        re.findall(r"\w+", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())
    )
    fallback = f"{plain or 'relato'}.{extension}"
    return f"attachment; filename=\"{fallback}\"; filename*=UTF-8''{quote(name)}.{extension}"
