"""Rate limits, counted by each process in bounded memory."""

import math
from collections import OrderedDict
from collections.abc import Hashable

from server.clock import Clock
from server.rules.problems import Problem

TOO_FAST = Problem("rate_limited", 429, "Too many requests. Wait {retry_after} s and try again.")

KEYS_REMEMBERED = 20_000


class RateLimit:
    """Allows each key `burst` requests at once, and `per_minute` from then on."""

    def __init__(self, clock: Clock, enabled: bool, *, burst: int, per_minute: float) -> None:
        self.burst = burst
        self.per_minute = per_minute
        self._clock = clock
        self._enabled = enabled
        self._interval = 60 / per_minute
        # When each key will have its whole burst again. Keys are kept as hashes, to bound their size.
        self._rested_at: OrderedDict[int, float] = OrderedDict()

    def take(self, key: Hashable) -> None:
        if not self._enabled:
            return
        now = self._clock().timestamp()
        slot = hash(key)
        rested_at = max(self._rested_at.get(slot, now), now)
        wait = round(rested_at - now - (self.burst - 1) * self._interval, 3)
        if wait > 0:
            self._rested_at.move_to_end(slot)
            raise TOO_FAST(retry_after=math.ceil(wait))
        self._rested_at[slot] = rested_at + self._interval
        self._rested_at.move_to_end(slot)
        if len(self._rested_at) > KEYS_REMEMBERED:
            self._rested_at.popitem(last=False)

    def give_back(self, key: Hashable) -> None:
        if hash(key) in self._rested_at:
            self._rested_at[hash(key)] -= self._interval


class RateLimits:
    def __init__(self, clock: Clock, *, enabled: bool) -> None:
        # For each account.
        self.commands = RateLimit(clock, enabled, burst=300, per_minute=600)
        self.sockets = RateLimit(clock, enabled, burst=60, per_minute=60)
        # For each address.
        self.sign_ups = RateLimit(clock, enabled, burst=30, per_minute=1)
        self.sign_ins = RateLimit(clock, enabled, burst=60, per_minute=20)
        # Wrong passwords. One address runs out first, so that it cannot lock the owner out.
        self.guesses_from_an_address = RateLimit(clock, enabled, burst=10, per_minute=1)
        self.guesses_at_an_account = RateLimit(clock, enabled, burst=30, per_minute=2)
