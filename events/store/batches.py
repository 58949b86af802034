"""Group commit: many writes share one transaction, and each succeeds or fails alone."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from events.store.database import UnavailableError

WAITING_WRITES = 4096
WAITING_READS = 4096
WRITES_IN_A_COMMIT = 256


class DeadlockError(UnavailableError):
    """The transaction was given up so that another process's could finish."""


@dataclass(slots=True)
class Write:
    change: Callable[..., Any]
    reply: asyncio.Future[Any]
    grouped: bool = False
    item: Any = None
    result: Any = None
    error: Exception | None = None


def answer(writes: Sequence[Write]) -> None:
    for write in writes:
        if write.reply.done():
            continue
        if write.error is None:
            write.reply.set_result(write.result)
        else:
            write.reply.set_exception(write.error)


def fail(writes: Sequence[Write], error: Exception) -> None:
    for write in writes:
        write.error = error


@dataclass(slots=True)
class Transaction:
    """How one database runs a batch. `control` sends a statement that has no parameters or result."""

    connection: Connection
    control: Callable[[str], object]
    begin: str
    explain: Callable[[Exception], Exception]

    def apply(self, writes: Sequence[Write]) -> None:
        """Begin, and apply every write that can be applied. The caller commits, or rolls back on an error."""
        groups = _groups(writes)
        self.control(self.begin)
        if len(groups) > 1:
            for group in groups:
                self._apply_in_savepoint(group)
        # The usual batch is one group, which needs no savepoint unless it fails.
        elif error := self._attempt(groups[0]):
            self.control("ROLLBACK")
            self.control(self.begin)
            self._split(groups[0], error)

    def _apply_in_savepoint(self, group: list[Write]) -> None:
        self.control("SAVEPOINT one_write")
        error = self._attempt(group)
        if error:
            self.control("ROLLBACK TO one_write")
        self.control("RELEASE one_write")
        if error:
            self._split(group, error)

    def _split(self, group: list[Write], error: Exception) -> None:
        if len(group) == 1:
            group[0].error = error
            return
        for write in group:
            self._apply_in_savepoint([write])

    def _attempt(self, group: list[Write]) -> Exception | None:
        first = group[0]
        try:
            if first.grouped:
                first.change(self.connection, [write.item for write in group])
            else:
                first.result = first.change(self.connection)
        except Exception as raised:
            error = self.explain(raised)
        else:
            return None
        if isinstance(error, UnavailableError):
            raise error
        return error


def _groups(writes: Sequence[Write]) -> list[list[Write]]:
    groups: dict[object, list[Write]] = {}
    for position, write in enumerate(writes):
        write.error = None
        groups.setdefault(write.change if write.grouped else position, []).append(write)
    return list(groups.values())
