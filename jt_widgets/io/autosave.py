"""Saving an editor's work after each change: in its linked file, or else as drafts."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeAlias

from jt_widgets.io.drafts import DraftContext, Drafts
from jt_widgets.io.linked_file import FileContents, LinkedFile
from jt_widgets.model import Document
from jt_widgets.support.errors import Error
from jt_widgets.support.messages import say

# What a change did. Only "building" brings the newest draft up to date. Any other may lose something, so
# it starts a new draft. "opening" replaces the whole document, and "uploading" does so from the user's file.
ChangeKind: TypeAlias = Literal["building", "undoing", "opening", "uploading", "other"]


class Autosave:
    """Saves the document that `shown` gives after each change: to its linked file, or else as drafts.

    `context` is None where drafts must not be kept. `filed` is what the file holds, if that is not what is
    shown at first. `failure` says why the last save did not happen, and `offer` is a draft to restore.
    """

    def __init__(
        self,
        shown: Callable[[], Document],
        file: LinkedFile | None,
        context: DraftContext | None,
        filed: Document | None = None,
    ) -> None:
        self.file, self.failure, self.editable = file, "", True
        self._shown = shown
        self._start = self._seen = shown()
        self._saved = filed or self._start
        self._filed = FileContents(self._seen, self._saved)
        # What the newest draft should hold, and what it does hold.
        self._work: Document | None = None
        self._drafted: Document | None = None
        self._is_undoing = False
        # Drafts on disk are found by this text, so it holds names alone.
        names = [(name, tuple(states)) for name, states in self._start.network.states.items()]
        start = str(file.path) if file else ascii(names)
        # Restoring some other drawing would replace what the file holds.
        any_start = file is None or not len(self._start.network)
        self.drafts = Drafts(context, start, any_start=any_start, has_file=bool(file)) if context else None
        self.offer = self.drafts.offer() if self.drafts else None

    def note(self, kind: ChangeKind = "other", *, by_hand: bool = True) -> None:
        """Take note of a change. Only work done `by_hand` starts a draft: code can simply be run again."""
        before, now = self._seen, self._shown()
        if before.is_identical(now):
            return
        is_opening = kind in ("opening", "uploading")
        if _same_drawing(before, now):
            # Findings alone are not worth a draft, but they keep an existing one up to date.
            self._work = self._work and now
        else:
            # A run of undoing passes only through what the draft before it was built from.
            if kind != "building" and not (self._is_undoing and kind == "undoing"):
                self._settle(before, now, is_opening=is_opening)
            self._is_undoing = kind == "undoing"
            is_drawn = by_hand and self.editable and kind != "uploading" and len(now.network) > 0
            self._work = now if is_drawn and not _same_drawing(now, self._start) else None
        if self.file and is_opening:
            self._filed.take(now, now)
        elif self.file:
            filed = self._filed.following(now, is_undo=kind == "undoing", is_editable=self.editable)
            self._filed.take(now, filed)
        self._seen = now

    def _settle(self, before: Document, now: Document, *, is_opening: bool) -> None:
        """Close the newest draft before a change that may lose something."""
        is_in_file = self.file is not None and not self.failure
        if is_in_file:
            self._work = self._filed.document if is_opening and len(before.network) else None
        self._draft()
        if self.drafts:
            staying = sum(name in now.network for name in before.network)
            is_similar = not is_opening and staying >= 0.9 * len(before.network)
            self.drafts.settle(is_similar=is_similar, is_offered=not is_in_file)
        self._work = self._drafted = None

    def file_findings(self) -> None:
        """Make the findings on screen the file's own, in place of any that are not shown."""
        self.note(by_hand=False)
        now = self._seen
        if self.file and self.editable:
            filed = replace(self._filed.document, evidence=now.evidence, interventions=now.interventions)
            self._filed.take(now, filed)

    def file_all(self) -> None:
        """Write all that is on screen to the file, whatever the file holds."""
        if self.file:
            self.file.save(self._seen, overwrite=True)
            self._filed.take(self._seen, self._seen)
            self._saved, self.failure = self._seen, ""

    def keep(self, *, by_hand: bool) -> None:
        """Save what has changed."""
        self.note(by_hand=by_hand)
        if not self.file:
            self.failure = self._draft()
        elif self.editable and (self.failure or not self._filed.document.is_identical(self._saved)):
            self._save(self.file, self._filed.document)

    def _save(self, file: LinkedFile, document: Document) -> None:
        # This stands if the save is cut short, and has the next change try again.
        self.failure = "Not saved: saving was interrupted. The next change saves everything."
        try:
            file.save(document)
        except Error as error:
            self._work = self._seen
            is_drafted = not self._draft() and self.drafts
            remedy = "This version is kept as a draft." if is_drafted else "Use Save as to keep this version."
            self.failure = say("Not saved: {} {}", error, remedy)
            return
        if self.drafts:
            self.drafts.settle(is_offered=False)
        self._saved, self._work, self._drafted, self.failure = document, None, None, ""

    def _draft(self) -> str:
        """Bring the newest draft up to date, or say why that failed."""
        if self.drafts and self._work is not self._drafted:
            try:
                self.drafts.write(self._work)
            except (Error, OSError) as error:
                return f"No draft could be kept: {str(error).rstrip('.')}. Use Save as to keep this work."
            self._drafted = self._work
        return ""


def _same_drawing(a: Document, b: Document) -> bool:
    return a.network is b.network and (a.scenarios, a.unfinished) == (b.scenarios, b.unfinished)
