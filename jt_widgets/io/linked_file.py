"""The `.jt.json` file that `Workbench.open` saves each change to."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeVar

from jt_widgets.io import formats
from jt_widgets.io.carry_over import carry_over
from jt_widgets.io.formats import disk
from jt_widgets.model import BayesianNetwork, Document
from jt_widgets.model.document import UNDO_STEPS
from jt_widgets.model.revision import renames
from jt_widgets.support.errors import FormatError

T = TypeVar("T")


class LinkedFile:
    """A file that is saved to again and again, but never over a change that something else made to it."""

    def __init__(self, path: str | PathLike[str], *, may_create: bool = True) -> None:
        # The notebook may change its working folder later.
        self.path = Path(path).expanduser().absolute()
        if not self.path.name.lower().endswith((".jt.json", ".jt.json.gz")):
            raise FormatError(
                f"{self.path.name} is not a .jt.json file, and no other format keeps all that the editor "
                "does. View it with jt.Workbench(path), or convert it with "
                "jt.save(jt.load(path), 'model.jt.json')."
            )
        self._own: tuple[object, ...] = ()
        if may_create and self._read() is None:
            self.save(Document(BayesianNetwork()))
        content = disk.read(self.path)
        assert isinstance(content, bytes)
        self._own = (content,)
        self.opened = formats.parse_document(content, str(self.path))

    def save(self, document: Document, *, overwrite: bool = False) -> None:
        content, found = formats.dump_document(document, self.path.name), self._read()
        # A file that has gone is made again, which overwrites nothing.
        if not overwrite and found not in (*self._own, content, None):
            raise FormatError(f"{self.path.name} was changed by something else, and has been left as it is.")
        # An interrupt may leave the file with either.
        self._own = (found, content)
        formats.write_atomically(self.path, content)
        self._own = (content,)

    def is_at(self, path: object) -> bool:
        return isinstance(path, str | PathLike) and Path(path).expanduser().resolve() == self.path.resolve()

    def _read(self) -> object:
        try:
            return disk.read(self.path)
        except FileNotFoundError:
            return None


class FileContents:
    """The document that a linked file should hold, which may have other findings or order than the screen.

    They differ after `Workbench.open(path, evidence=...)`, for example. Each change on screen is repeated
    on the file's document, and the rest of that stays as it is.
    """

    def __init__(self, shown: Document, filed: Document) -> None:
        self._steps = deque([(shown, filed)], maxlen=UNDO_STEPS + 1)

    @property
    def document(self) -> Document:
        return self._steps[-1][1]

    def take(self, shown: Document, filed: Document) -> None:
        self._steps.append((shown, filed))

    def following(self, shown: Document, *, is_undo: bool, is_editable: bool) -> Document:
        """What the file should hold once this is shown. Unless `is_editable`, only the network follows."""
        for earlier, filed in reversed(self._steps) if is_undo else ():
            if earlier.is_identical(shown):
                return filed
        before, filed = self._steps[-1]
        if is_editable and before.is_identical(filed):
            return shown
        if shown.network is not before.network:
            names, states = renames(before.network, shown.network)
            filed = carry_over(filed, shown.network, names, states)[0]
            # What an edit does to the findings on screen is no choice about those in the file.
            before = shown
        return _merged(filed, before, shown) if is_editable else filed


def _merged(filed: Document, before: Document, after: Document) -> Document:
    names = _changed(before.evidence, after.evidence) | _changed(before.interventions, after.interventions)
    return replace(
        after,
        evidence=_taking(filed.evidence, after.evidence, names),
        interventions=_taking(filed.interventions, after.interventions, names),
        scenarios=_taking(filed.scenarios, after.scenarios, _changed(before.scenarios, after.scenarios)),
        order=filed.order if after.order == before.order else after.order,
        root=filed.root if after.root == before.root else after.root,
    )


def _changed(before: Mapping[str, T], after: Mapping[str, T]) -> set[str]:
    return {key for key in {*before, *after} if before.get(key) != after.get(key)}


def _taking(own: Mapping[str, T], other: Mapping[str, T], keys: set[str]) -> dict[str, T]:
    kept = {key: value for key, value in own.items() if key not in keys}
    return kept | {key: value for key, value in other.items() if key in keys}
