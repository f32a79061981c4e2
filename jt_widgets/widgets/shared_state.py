"""The state that a workbench shares with its linked panes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from secrets import token_hex
from typing import TYPE_CHECKING

from jt_widgets.editor import Editor
from jt_widgets.io.autosave import Autosave, ChangeKind
from jt_widgets.io.formats.file_errors import warn
from jt_widgets.views.solved_document import SolvedDocument
from jt_widgets.widgets.change_lock import ChangeLock
from jt_widgets.widgets.learnt_arcs import StrengthsTask
from jt_widgets.widgets.long_work import LongWork

if TYPE_CHECKING:
    from jt_widgets.widgets.pane import Pane

CHANGE_KINDS: dict[str, ChangeKind] = {
    **dict.fromkeys(("add_variable", "add_state", "add_link", "add_factor", "paste_variables"), "building"),
    **dict.fromkeys(("rename", "rename_state", "move", "nudge", "move_state", "move_parent"), "building"),
    **dict.fromkeys(
        ("fill_cells", "complement", "normalise", "choose_outcome", "set_rank_number"), "building"
    ),
    **dict.fromkeys(("undo", "redo"), "undoing"),
    **dict.fromkeys(("answer_draft", "learn_table"), "opening"),
    "open_upload": "uploading",
}


class SharedState:
    """An editor with its autosave, lock and long work.

    After each change it syncs every pane, saves, and calls `on_change`.
    """

    def __init__(self, editor: Editor, autosave: Autosave) -> None:
        self.editor, self.autosave = editor, autosave
        self.id = token_hex(8)
        self.lock, self.work = ChangeLock(), LongWork(self._sync_progress)
        self.strengths_task = StrengthsTask(editor, self.lock, self._sync_progress)
        self.panes: list[Pane] = []
        # It is given the solutions before and after.
        self.on_change: Callable[[SolvedDocument, SolvedDocument], None] | None = None

    @contextmanager
    def assignment(self, *, is_gesture: bool = True) -> Iterator[Editor]:
        """Make a change from Python, which stops any long work of the browser's."""
        with self.lock.take(self.work.give_way) as has_waited:
            notice = self.editor.notice
            with self.change(by_hand=False, is_gesture=is_gesture), self.work.watching(None):
                if has_waited:
                    # The user has yet to see what became of the gesture that went before.
                    self.editor.notice = notice
                yield self.editor

    @contextmanager
    def change(self, *, by_hand: bool, is_gesture: bool) -> Iterator[None]:
        """Make a change under the lock, then sync and save. A gesture clears the last notice."""
        with self.lock.take():
            before, failure = self.editor.solution, self.autosave.failure
            self.work.stop_reason = ""
            if is_gesture:
                self.editor.notice = None
            try:
                yield
            finally:
                is_kept = is_gesture or self.editor.solution is not before
                try:
                    # A large model takes a moment to save, which the bars need not wait for.
                    self._sync()
                    if is_kept:
                        self.autosave.keep(by_hand=by_hand)
                finally:
                    if self.autosave.failure != failure:
                        self._sync()
                if self.on_change:
                    self.lock.afterwards(partial(self.on_change, before, self.editor.solution))
            # A gesture's failure is on screen, so Python hears of it only once.
            if is_kept and self.autosave.failure and not (by_hand and self.autosave.failure == failure):
                self.lock.afterwards(partial(warn, self.autosave.failure))

    def _sync(self) -> None:
        with self.lock.traits:
            for pane in self.panes:
                pane._sync()

    def _sync_progress(self) -> None:
        with self.lock.traits:
            for pane in self.panes:
                pane._sync_progress()
