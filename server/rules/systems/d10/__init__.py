"""The d10 system, after the house rules of the forum game Crossroads."""

from server.rules.systems.d10.system import D10

__all__ = ["D10"]
