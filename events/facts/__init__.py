"""Every type of event, by topic.

Names and fields are permanent: a change needs a new version and an upcaster.
"""

from events.facts import (
    characters,
    checks,
    conflicts,
    dice,
    pace,
    powers,
    recourses,
    scenes,
    secrets,
    table,
    turns,
    votes,
)

__all__ = [
    "characters",
    "checks",
    "conflicts",
    "dice",
    "pace",
    "powers",
    "recourses",
    "scenes",
    "secrets",
    "table",
    "turns",
    "votes",
]
