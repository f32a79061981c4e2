"""Letting whoever started a long computation follow it and stop it."""

from collections.abc import Callable
from contextvars import ContextVar

# A widget sets this around the work that it starts. It hears of every checkpoint.
WATCHER: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("watcher", default=None)


class Stopped(BaseException):
    """The user stopped a computation. Like an interrupt, it is not an error for the computation to handle."""


def checkpoint(doing: str = "", done: int = 0, total: int = 0) -> None:
    """A place where work can be given up, by raising `Stopped`.

    A loop that may run for seconds also says what it is `doing`, and how far it is if it knows.
    """
    if watcher := WATCHER.get():
        watcher(doing, done, total)
