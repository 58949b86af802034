"""Dice notation: reading it, rolling it and working out its odds."""

from server.rules.notation.expression import Expression
from server.rules.notation.odds import distribution
from server.rules.notation.parser import parse
from server.rules.notation.pool import Rolled

__all__ = ["Expression", "Rolled", "distribution", "parse"]
