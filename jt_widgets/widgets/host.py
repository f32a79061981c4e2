"""What depends on the program that shows a widget: Jupyter, JupyterLite, Voila, marimo or none."""

import os
import sys
from collections.abc import Callable
from contextvars import copy_context
from pathlib import Path
from threading import Thread
from typing import Any

from IPython.core.getipython import get_ipython
from jupyter_core.paths import jupyter_data_dir

from jt_widgets.io.drafts import DraftContext

_PATIENT_SECONDS = 0.4


def has_many_visitors() -> bool:
    """Whether this one process serves an app to all its visitors, as `marimo run` does."""
    marimo = sys.modules.get("marimo")
    return marimo is not None and marimo.app_meta().mode == "run"


def draft_context() -> DraftContext | None:
    """Where drafts go, or None in a served app: one visitor's draft must not be offered to the next."""
    if "VOILA_KERNEL_ID" in os.environ or has_many_visitors():
        return None
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId") or ""
    # Of JupyterLite's folders, only the drive outlasts the kernel.
    home = "/drive/.jupyter" if sys.platform == "emscripten" else jupyter_data_dir()
    folder = Path(home) / "jt_widgets" / "drafts"
    return DraftContext(folder, Path.cwd(), os.environ.get("JPY_SESSION_NAME", ""), cell)


def for_browser(message: Any) -> Any:
    """A message that survives JupyterLite's kernel, which loses `None` and fails on integers past 2**53."""
    if sys.platform == "emscripten":
        from pyodide.ffi import jsnull

        def converted(leaf: object) -> object:
            if isinstance(leaf, int) and leaf >= 2**53:
                return float(min(leaf, sys.float_info.max))
            return jsnull if leaf is None else leaf

        return _with_leaves(message, converted)
    return message


def from_browser(message: Any) -> Any:
    """A message with `None` in place of the object that JupyterLite's kernel has for null."""
    if sys.platform == "emscripten":
        from pyodide.ffi import jsnull

        return _with_leaves(message, lambda leaf: None if leaf is jsnull else leaf)
    return message


def _with_leaves(value: object, convert: Callable[[object], object]) -> object:
    if isinstance(value, dict):
        return {key: _with_leaves(item, convert) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_leaves(item, convert) for item in value]
    return convert(value)


def run_aside(work: Callable[[], None]) -> None:
    """Run work on a thread of its own, so that long work leaves the kernel free for cells and for Stop.

    Quick work is waited for, so it stays in order with the kernel's other messages. Only Jupyter's kernel
    gets a thread: marimo loses the messages of other threads, and Pyodide cannot start one.
    """
    if not hasattr(get_ipython(), "kernel") or sys.platform == "emscripten":
        work()
        return
    # The context tells the kernel which message the printed output belongs to.
    thread = Thread(target=copy_context().run, args=[work], daemon=True)
    thread.start()
    thread.join(_PATIENT_SECONDS)
