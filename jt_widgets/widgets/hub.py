"""One editor, shared by the widgets that show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from secrets import token_hex

from jt_widgets.document import Editor
from jt_widgets.document.keeper import Keeper
from jt_widgets.document.solution import Solution
from jt_widgets.formats.file_errors import warn
from jt_widgets.widgets.shell import LOCK


class Hub:
    """After each change: sync every widget, save, and then tell Python's observers what it was before."""

    def __init__(self, editor: Editor, keeper: Keeper) -> None:
        self.editor, self.keeper = editor, keeper
        self.id = token_hex(8)
        self.syncs: list[Callable[[], None]] = []
        # The percentage that a long computation has reached.
        self.progress: int | None = None
        editor.means = replace(editor.means, on_progress=self._advance)
        self.observers: list[Callable[[Solution], None]] = []

    @contextmanager
    def change(self, *, by_hand: bool = False, is_gesture: bool = True) -> Iterator[Editor]:
        """A notice lasts until the next gesture or assignment; the browser's questions leave it."""
        with LOCK:
            before, failure = self.editor.solution, self.keeper.failure
            if is_gesture:
                self.editor.notice = None
            try:
                yield self.editor
            finally:
                self.progress = None
                is_kept = is_gesture or self.editor.solution is not before
                try:
                    # A large model takes a moment to save, which the bars need not wait for.
                    self.sync()
                    if is_kept:
                        self.keeper.keep(by_hand=by_hand)
                finally:
                    if is_kept:
                        self.sync()
                for observer in self.observers:
                    observer(before)
            # A gesture's failure is on screen, so Python hears of it only once.
            if is_kept and self.keeper.failure and not (by_hand and self.keeper.failure == failure):
                warn(self.keeper.failure)

    def sync(self) -> None:
        for sync in self.syncs:
            sync()

    def _advance(self, done: int, total: int) -> None:
        if (percent := 100 * done // total) != self.progress:
            self.progress = percent
            self.sync()
