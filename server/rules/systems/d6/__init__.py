"""The d6 system, after Warrior, Rogue & Mage by Michael Wolf."""

from server.rules.systems.d6.system import D6

__all__ = ["D6"]
