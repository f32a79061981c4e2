"""The widget that shows an editor: the whole workbench, or one of its pictures."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Literal, TypedDict

import traitlets

from jt_widgets.editor import REQUESTS
from jt_widgets.editor.editor import Notice
from jt_widgets.editor.requests import Requests
from jt_widgets.exports.page import model_page
from jt_widgets.exports.report import report_page, sent_description
from jt_widgets.exports.subject import figure_of, page_of, solved_of
from jt_widgets.io.drafts import KEPT_DAYS, DraftSummary
from jt_widgets.support.errors import Error, RequestError
from jt_widgets.support.messages import Titles
from jt_widgets.support.progress import Stopped, checkpoint
from jt_widgets.views.course_steps import Strip
from jt_widgets.views.displays.monitor_picture import monitors_table
from jt_widgets.views.displays.notebook import MOST_DRAWN
from jt_widgets.views.panes import (
    NetworkPicture,
    PaneName,
    StructureName,
    StructurePicture,
    checked_pane,
    network_picture,
    pane_svg,
    structure_picture,
)
from jt_widgets.views.solved_document import SolvedDocument
from jt_widgets.widgets.base_widget import BaseWidget, Request, asset
from jt_widgets.widgets.learnt_arcs import ShownOrigin, Strengths, shown_origin
from jt_widgets.widgets.opened_lesson import NestedLesson, OpenedLesson, StudentWork
from jt_widgets.widgets.shared_state import CHANGE_KINDS, SharedState
from jt_widgets.widgets.status import Status, beliefs, name_of, standard_errors, status
from jt_widgets.widgets.traits import Synced


class Pane(BaseWidget):
    """A picture of a workbench's network, which stays in step with it."""

    _esm = asset("workbench.js")

    _hub_id = traitlets.Unicode().tag(sync=True)
    # The one pane that this widget is, or None for the whole workbench.
    _only = Synced[PaneName | None]()
    _scene = Synced[NetworkPicture]()
    _structure = Synced[StructurePicture | None]()
    _priors = traitlets.Bytes().tag(sync=True)
    _beliefs = traitlets.Bytes().tag(sync=True)
    _errors = traitlets.Bytes().tag(sync=True)
    _strips = Synced[list[Strip]]()
    _status = Synced[Status]()
    _origin = Synced[ShownOrigin | None]()
    _strengths = Synced[Strengths | None]()
    _lesson = Synced[NestedLesson | None]()

    def __init__(self, shared: SharedState, only: PaneName | None, **traits: object) -> None:
        self._shared, self._lock = shared, shared.lock
        self._tab: StructureName | None = None if only == "network" else only or "cliques"
        self._opened: OpenedLesson | None = None
        self._lesson_work: StudentWork | None = None
        # What the costly traits were last made from.
        self._scene_key = self._structure_key = self._origin_key = self._strips_key = tuple[object, ...]()
        with shared.lock.traits:
            super().__init__(_hub_id=shared.id, _only=only, **self._changed_traits(), **traits)
            shared.panes.append(self)

    def _sync(self) -> None:
        changed = {name: new for name, new in self._changed_traits().items() if new != getattr(self, name)}
        if changed:
            with self.hold_sync():
                for name, value in changed.items():
                    setattr(self, name, value)
                self._revision += 1

    def _sync_progress(self) -> None:
        # A new revision would have the browser ask its questions again, and one of them may be this work.
        self._progress = self._shared.work.progress
        self._strengths = self._shared.strengths_task.shown

    def _titles(self) -> Titles:
        return self._shared.editor.network.titles

    def _stop(self) -> None:
        with self._lock.traits:
            self._shared.work.stop()

    def _changed_traits(self) -> dict[str, object]:
        """The traits' new values. Pictures are laid out only when they change, so a click costs little."""
        shared, solution = self._shared, self._shared.editor.solution
        document = solution.document
        opened = self._opened = self._opened and self._opened.following(solution)
        traits: dict[str, object] = {
            "_lesson": opened
            and NestedLesson(reference=f"anywidget:{opened.widget.model_id}", remark=opened.remark),
            "_priors": beliefs(solution.prior),
            "_beliefs": beliefs(solution.posterior),
            "_errors": standard_errors(solution.posterior),
            "_progress": shared.work.progress,
            "_status": status(shared.editor, shared.autosave),
        }
        # The id tells apart equal networks whose positions differ; holding the network keeps it unique.
        shape: tuple[object, ...] = (id(document.network), document.network, document.interventions)
        if (key := (*shape, shared.editor.layout_number)) != self._scene_key:
            traits["_scene"], self._scene_key = network_picture(solution, shared.editor.layout_number), key
        if (key := (*shape, self._tab, document.order, document.root)) != self._structure_key:
            traits["_structure"] = self._tab and structure_picture(solution, self._tab)
            self._structure_key = key
        if (key := (*shape, shared.editor.origin)) != self._origin_key:
            traits["_origin"], self._origin_key = shown_origin(shared.editor), key
            traits["_strengths"] = shared.strengths_task.shown
        if (
            key := (id(solution.course), solution.course, solution.moment and solution.moment.is_smoothed)
        ) != self._strips_key:
            traits["_strips"], self._strips_key = solution.strips, key
        return traits

    def _batch(self, requests: Sequence[Request]) -> AbstractContextManager[object]:
        return self._shared.change(by_hand=True, is_gesture=any(request.is_gesture for request in requests))

    def _answer(self, request: Request) -> object:
        shared, name, arguments = self._shared, request.name, request.arguments
        try:
            with shared.work.watching(str(name), "" if request.is_gesture else "Working it out"):
                if request.is_gesture:
                    # Stop also drops the gestures that were sent together with the stopped one.
                    checkpoint()
                if name in _PANE_REQUESTS:
                    return _PANE_REQUESTS.run(self, name, arguments, editable=shared.autosave.editable)
                return REQUESTS.run(shared.editor, name, arguments, editable=shared.autosave.editable)
        except (Error, Stopped) as error:
            if request.is_gesture:
                shared.editor.notice = Notice.of(error, self._titles())
            raise
        finally:
            # The next request of the same batch may replace what this one has drawn.
            shared.autosave.note(CHANGE_KINDS.get(str(name), "other"))

    def _repr_mimebundle_(self, **kwargs: object) -> tuple[dict[str, object], dict[str, object]] | None:
        """The widget, and a picture for viewers that run no widgets."""
        bundle = super()._repr_mimebundle_()
        solution = self._shared.editor.solution
        if bundle is not None and len(solution.network):
            if len(solution.network) <= MOST_DRAWN:
                bundle[0]["image/svg+xml"] = pane_svg(solution, checked_pane(self._only or "network"))
            else:
                bundle[0].update(monitors_table(solution.document, solution.posterior))
        return bundle

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {repr(self._shared.editor.network)[1:]}"

    def close(self) -> None:
        with self._lock.traits:
            if self in self._shared.panes:
                self._shared.panes.remove(self)
        self._origin_key = ()
        close_lesson(self)
        super().close()


@solved_of.register
def _solved_of(pane: Pane) -> SolvedDocument:
    return _named(pane, name_of(pane._shared.editor.document, pane._shared.autosave))


@page_of.register
def _page_of(pane: Pane, name: PaneName | None, counts: bool = False) -> str:
    return model_page(solved_of(pane).document, name or pane._only, counts)


@figure_of.register
def _figure_of(pane: Pane, name: PaneName | None) -> str:
    return pane_svg(pane._shared.editor.solution, name or pane._only or "network")


def _named(pane: Pane, name: str) -> SolvedDocument:
    solution = pane._shared.editor.solution
    return replace(solution, document=replace(solution.document, name=name))


_PANE_REQUESTS = Requests[Pane]()


@_PANE_REQUESTS.add
def show_structure(pane: Pane, tab: StructureName | None) -> None:
    pane._tab = tab


@_PANE_REQUESTS.add
def read_output(pane: Pane) -> dict[str, object]:
    data, _ = pane._repr_mimebundle_() or ({}, {})
    return data


@_PANE_REQUESTS.add
def export_page(pane: Pane, name: str, counts: bool) -> str:
    return model_page(_named(pane, name).document, None, counts)


@_PANE_REQUESTS.add
def export_report(pane: Pane, name: str, answer: tuple[str, str] | None, counts: bool) -> str:
    """`answer` is the question that the analysis panel shows, and its description as JSON."""
    results = [(answer[0], sent_description(answer[1]))] if answer else []
    return report_page(_named(pane, name), results, counts)


@_PANE_REQUESTS.add
def dismiss_notice(pane: Pane) -> None:
    pane._shared.editor.notice = None


@_PANE_REQUESTS.add
def weigh_arcs(pane: Pane) -> None:
    pane._shared.strengths_task.start()


@_PANE_REQUESTS.add
def stop_weighing(pane: Pane) -> None:
    pane._shared.strengths_task.stop()


class DraftList(TypedDict):
    """The drafts on disk, and for how many days each is kept."""

    drafts: list[DraftSummary]
    keptDays: int


@_PANE_REQUESTS.edit
def list_drafts(pane: Pane, count: int) -> DraftList:
    drafts = pane._shared.autosave.drafts
    return {"drafts": drafts.listed(count) if drafts else [], "keptDays": KEPT_DAYS}


@_PANE_REQUESTS.edit
def answer_draft(pane: Pane, id: str, answer: Literal["restore", "replace", "discard", "later"]) -> bool:
    """Returns False, and does nothing, if the user has yet to agree to replace what the file holds."""
    editor, autosave = pane._shared.editor, pane._shared.autosave
    if autosave.drafts is None:
        raise RequestError("No drafts are kept here.")
    if answer == "restore" and autosave.file and len(editor.network):
        return False
    if answer in ("restore", "replace"):
        editor.open(autosave.drafts.read(id))
    if answer == "discard" or (answer != "later" and autosave.file):
        autosave.drafts.decline(id)
    autosave.offer = None
    return True


@_PANE_REQUESTS.add
def open_lesson(pane: Pane) -> None:
    close_lesson(pane)
    pane._opened = OpenedLesson(pane._shared.editor.solution, work=pane._lesson_work)


@_PANE_REQUESTS.add
def close_lesson(pane: Pane) -> None:
    if pane._opened:
        pane._lesson_work = pane._opened.close()
    pane._opened = None
