"""The errors and warnings of readers and writers, and how they get their line and their file's name."""

import inspect
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from jt_widgets.support.errors import EvidenceError, FormatError, ModelError, TooLargeError
from jt_widgets.support.messages import in_python

_REMARKS: ContextVar[list[str] | None] = ContextVar("remarks", default=None)


class FormatWarning(UserWarning):
    """The warning that a file was read or written, but with something changed or left out.

    >>> import warnings
    >>> with warnings.catch_warnings(action="error", category=FormatWarning):
    ...     jt.save(jt.examples.asia(), "asia.uai")
    Traceback (most recent call last):
    jt_widgets.io.formats.file_errors.FormatWarning: UAI files have no names...
    """

    def __init__(self, message: str) -> None:
        # Tools that pass warnings between processes, such as pytest-xdist, take only plain strings.
        super().__init__(in_python(message))


class NewerVersionError(FormatError):
    """A later release of this package wrote the file."""


class BadFile(FormatError):
    """A fault in a file, at a line where that is known."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@contextmanager
def at_line(line: int | None) -> Iterator[None]:
    """Turn the model's errors into problems at this line. A problem that has its own line keeps it."""
    try:
        yield
    except BadFile as problem:
        problem.line = problem.line or line
        raise
    except (EvidenceError, ModelError, TooLargeError) as error:
        raise BadFile(str(error), line) from None


def unsupported(name: str, what: str, advice: str, line: int | None = None) -> BadFile:
    return BadFile(f"{name!r} is {what}, which jt_widgets cannot hold. {advice}", line)


def warn(message: str) -> None:
    """Warn at the line of the user's code that asked for the file, unless remarks are being collected."""
    if (remarks := _REMARKS.get()) is not None:
        remarks.append(message)
        return
    callers = (
        frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(inspect.currentframe())
    )
    between = ("jt_widgets.", "contextlib", "traitlets.")
    level = next((level for level, name in enumerate(callers, 1) if not name.startswith(between)), 1)
    warnings.warn(message, FormatWarning, stacklevel=level)


@contextmanager
def collected_remarks() -> Iterator[list[str]]:
    """Gather what `warn` is told. `warnings.catch_warnings` would take in other threads' warnings too."""
    remarks: list[str] = []
    token = _REMARKS.set(remarks)
    try:
        yield remarks
    finally:
        _REMARKS.reset(token)


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Turn problems into a `FormatError` that names the file."""
    try:
        with at_line(None):
            yield
    except NewerVersionError as error:
        raise NewerVersionError(f"{name}: " + str(error)) from None
    except BadFile as problem:
        raise FormatError(
            (f"{name}, line {problem.line}: " if problem.line else f"{name}: ") + str(problem)
        ) from None
