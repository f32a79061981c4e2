"""The editor: the document that a workbench shows, its answers, and its undo history."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias, cast

from jt_widgets.approximation import ApproximationError
from jt_widgets.compile.timeline import Timeline
from jt_widgets.editor.learnt_origin import LearntOrigin, Upload
from jt_widgets.editor.requests import Requests
from jt_widgets.io.carry_over import carry_over
from jt_widgets.io.placement import is_mostly_placed, placed, with_room_for_strips
from jt_widgets.model import Document, Evidence, InfluenceDiagram, Marginal, Network
from jt_widgets.model.document import UNDO_STEPS
from jt_widgets.model.evidence import describe_finding, describe_interventions
from jt_widgets.model.previous import variable_and_step
from jt_widgets.model.revision import StateNames, renames
from jt_widgets.model.series import Moment, told
from jt_widgets.support.errors import CycleError, Error, ImpossibleEvidenceError, RequestError
from jt_widgets.support.messages import Titles, first_few, named, on_screen, say, together
from jt_widgets.views.solved_document import SolvedDocument, SolverOptions, intervened, solve, with_places

Purpose: TypeAlias = Literal["learning", "fitting", "validation", "series"]


class _Snapshot(NamedTuple):
    """One step of the undo history."""

    document: Document
    origin: LearntOrigin | None


@dataclass(frozen=True)
class Notice:
    """A message about the last gesture, with the variables and the path of arcs that it is about."""

    text: str
    is_error: bool = False
    marked: tuple[str, ...] = ()
    path: tuple[str, ...] = ()

    @classmethod
    def of(cls, error: BaseException, titles: Titles) -> "Notice":
        cycle = error.cycle if isinstance(error, CycleError) else ()
        conflict = sorted(error.conflict) if isinstance(error, ImpossibleEvidenceError) else ()
        conflict = [own if (own := variable_and_step(name)[0]) in titles else name for name in conflict]
        return cls(on_screen(error, titles), isinstance(error, Error), (*cycle, *conflict), cycle)


class Editor:
    """Holds a document and changes it. Undo is a stack of documents.

    Every change is solved before it is taken, so one that fails leaves everything as it was.
    """

    # The network and the variables that were last copied, if any. Editors share it unless given their own.
    clipboard: list[tuple[Network, list[str]]] = []  # noqa: RUF012

    def __init__(
        self, document: Document, memory_limit: int | None = None, origin: LearntOrigin | None = None
    ) -> None:
        self.origin = origin
        # Tables that the browser has sent. Like the origin, they stay in memory and are never saved.
        self.uploads: dict[Purpose, Upload] = {}
        self.upload_count = 0
        self.notice: Notice | None = None
        # Rises when the picture is so new that the view should fit it again.
        self.layout_number = 0
        self.options = SolverOptions(memory_limit)
        self._past: deque[_Snapshot] = deque(maxlen=UNDO_STEPS)
        self._future: list[_Snapshot] = []
        self.solution = self._settle(with_places(document), None)

    @property
    def document(self) -> Document:
        return self.solution.document

    @property
    def network(self) -> Network:
        return self.document.network

    @property
    def step(self) -> int:
        """The step at which findings are entered, if the model has time."""
        return self.solution.moment.step if self.solution.moment else 0

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def edit(
        self,
        network: Network,
        *remarks: str,
        names: Mapping[str, str] | None = None,
        states: StateNames | None = None,
        origin: LearntOrigin | None = None,
        keeps_title: bool = True,
    ) -> None:
        """Take an edited network. `names` and `states` say what was renamed, for findings to follow.

        `origin` is given if the network has just been learnt.
        """
        if keeps_title:
            network = network.with_title(self.network.title, self.network.note)
        is_resized = network.strip_height != self.network.strip_height
        network = with_room_for_strips(network, self.network) if is_resized else network
        document, lost = carry_over(self.document, network, names or {}, states or {})
        document = replace(document, name=network.source_name or self.document.name)
        origin = origin or (self.origin and self.origin.following(network, names or {}, states or {}))
        if origin and (network.start or network.constant):
            # What was learnt from separate cases says nothing about time.
            lost.append(f"With time, the network is no longer tied to {origin.source}. Undo ties it again.")
            origin = None
        self._advance(self._settle(document, self.solution, *lost), origin)
        self.layout_number += is_resized
        self.remark(*remarks)

    def assign(self, network: Network, origin: LearntOrigin | None = None) -> None:
        """Take a network from outside. Variables that it does not place stay where they were."""
        names, states = renames(self.network, network)
        kept = {name: xy for name, xy in self.network.positions.items() if name in network}
        network = network.with_positions({**kept, **network.positions})
        is_new = 2 * (len(kept) + len(names)) < len(network) or not is_mostly_placed(network)
        self.edit(placed(network), names=names, states=states, origin=origin, keeps_title=False)
        self.layout_number += is_new

    def open(self, document: Document, origin: LearntOrigin | None = None) -> None:
        """Replace the whole document, as one step that can be undone."""
        self._advance(self._settle(with_places(document), self.solution), origin)
        self.layout_number += 1

    def commit(self, document: Document, *remarks: str) -> None:
        """Take a document, dropping the findings that it makes impossible."""
        self._advance(self._settle(document, self.solution, *remarks), self.origin)

    def look_at(self, moment: Moment) -> None:
        """Show another step of a dynamic network. It is no edit, so it is neither undone nor saved."""
        self.solution = self.solution.at(moment)
        self.options = replace(self.options, moment=self.solution.moment or Moment())

    def upload(self, number: int) -> Upload:
        for upload in self.uploads.values():
            if upload.number == number:
                return upload
        raise RequestError("That table is no longer loaded: choose its file again.")

    def observe(self, *steps: Document) -> None:
        """Take documents that differ in their findings, one undo step each, or raise if one is impossible.

        Steps whose findings are all among those of the first or the last state need no inference.
        """
        *between, last = steps
        for step in between:
            if not any(_implies(end.evidence, step.evidence) for end in (self.document, last)):
                self._observed(step)
        self._advance(self._observed(last), self.origin, *between)

    def _observed(self, document: Document) -> SolvedDocument:
        """The solution under new findings. It raises if they are impossible, or defeat the chosen method."""
        try:
            solution = solve(document, self.solution, self.options)
        except ImpossibleEvidenceError as error:
            # The tree knows an intervention only as a table, so its refusal cannot name one.
            network = intervened(document)
            upstream = network if self.solution.moment else network.ancestral_set(error.conflict)
            forced = {name: state for name, state in document.interventions.items() if name in upstream}
            if not forced:
                raise
            text = say("Under {}: {}", describe_interventions(forced), error)
            raise ImpossibleEvidenceError(text, error.conflict) from None
        is_refusal = isinstance(solution.problem, ApproximationError) or solution.moment
        if solution.problem and is_refusal and self.solution.posterior:
            raise solution.problem
        return solution

    def choose_fallback(self, fallback: str | None) -> None:
        """How to answer while the tree alone cannot. It is no edit, so it is neither undone nor saved.

        A method that gives no answer raises, and the one before it stays in force.
        """
        before, self.options = self.options, replace(self.options, fallback=fallback)
        try:
            solution = self._settle(self.document, self.solution)
            if fallback and solution.is_too_large and solution.problem:
                raise solution.problem
        except BaseException:
            self.options = before
            raise
        self._advance(solution, self.origin)

    def remark(self, *sentences: str) -> None:
        """Say something, ahead of whatever the change itself had to say."""
        if sentences:
            said = together(" ", [*sentences, *([self.notice.text] if self.notice else [])])
            self.notice = Notice(on_screen(said, self.network.titles))

    def forget_history(self) -> None:
        self._past.clear()

    def forget_data(self) -> None:
        """Let go of every table, also of those that only undo could bring back."""
        self.origin, self.uploads = None, {}
        self._past.clear()
        self._future.clear()

    def undo(self) -> None:
        if not self._past:
            raise RequestError("There is nothing to undo.")
        self._future.append(self._go_to(self._past[-1]))
        self._past.pop()

    def redo(self) -> None:
        if not self._future:
            raise RequestError("There is nothing to redo.")
        self._past.append(self._go_to(self._future[-1]))
        self._future.pop()

    def _go_to(self, step: _Snapshot) -> _Snapshot:
        """Restore a snapshot, and return one of what it replaces."""
        left = _Snapshot(self.document, self.origin)
        self.solution, self.origin = self._settle(step.document, self.solution), step.origin
        # The view fits the network again if most of it has moved, as when undoing a new layout.
        before, after = left.document.network.positions, self.network.positions
        stayed = sum(before.get(name) == position for name, position in after.items())
        self.layout_number += len(after) > 3 and 2 * stayed < len(after)
        return left

    def _advance(self, solution: SolvedDocument, origin: LearntOrigin | None, *between: Document) -> None:
        """Take a solved document, with an undo step if anything differs and one for each of `between`."""
        if between or origin is not self.origin or not solution.document.is_identical(self.document):
            self._past.extend(_Snapshot(document, self.origin) for document in (self.document, *between))
            self._future.clear()
        self.solution, self.origin = solution, origin

    def _settle(self, document: Document, previous: SolvedDocument | None, *remarks: str) -> SolvedDocument:
        """Solve a document, dropping findings that cannot hold, newest first, with a notice for each."""
        while True:
            document, dropped = without_invalid_findings(document)
            remarks = (*remarks, *dropped)
            try:
                solution = solve(document, previous, self.options)
                break
            except ImpossibleEvidenceError as error:
                dropped_now = _newest(document, error.conflict)
                finding = together(", ", (text for *_, text in told(document.network, dropped_now)))
                remarks = (*remarks, say("The finding {} is impossible now, and was dropped.", finding))
                kept = {name: found for name, found in document.evidence.items() if name not in dropped_now}
                document = replace(document, evidence=kept)
        if remarks:
            # A remark may be about a variable that has just gone.
            titles = {**(previous.document.network.titles if previous else {}), **document.network.titles}
            self.notice = Notice(on_screen(first_few(remarks), titles))
        return solution


def without_invalid_findings(document: Document, changed: str | None = None) -> tuple[Document, list[str]]:
    """The document without the findings that its diagram no longer allows, and a sentence for each.

    The finding on `changed` is the user's latest word, so it stays, to be taken or refused. If that is a
    decision, what was seen after its old option goes.
    """
    if not (document.evidence and (document.network.decisions or document.network.utilities)):
        return document, []
    diagram = cast(InfluenceDiagram, document.network.do(document.interventions))
    evidence, causes, remarks = {}, Timeline(diagram).causes, list[str]()
    made = {name for name, found in document.evidence.items() if isinstance(found, str)}
    for name, found in document.evidence.items():
        objection = diagram[name].objection_to(found)
        reason = objection and f"a {diagram[name].role} {objection}"
        if not reason and (unsettled := sorted(causes[name] - (made - {changed}) - {name})):
            now = "has changed" if unsettled[0] in made else "is open"
            reason = say("it depends on the decision {}, which {}", named(unsettled[0]), now)
        if name == changed or not reason:
            evidence[name] = found
            continue
        finding = describe_finding(name, found, diagram.states[name])
        remarks.append(say("The finding {} was dropped: {}.", finding, reason))
    return (replace(document, evidence=evidence) if remarks else document), remarks


def _newest(document: Document, conflict: frozenset[str]) -> Evidence:
    """The newest finding of a conflict, and the rest of its series, which might take a run for each step."""
    place = document.network.finding_place
    name, first = place(([key for key in document.evidence if key in conflict] or [*document.evidence])[-1])
    return {
        key: found
        for key, found in document.evidence.items()
        if place(key)[0] == name and (place(key)[1] or 0) >= (first or 0)
    }


def _implies(possible: Evidence, part: Evidence) -> bool:
    """Whether `part` must be possible, given that `possible` is."""
    return all(
        possible.get(name) == found and not isinstance(found, Marginal) for name, found in part.items()
    )


REQUESTS = Requests[Editor]()
REQUESTS.edit(Editor.undo)
REQUESTS.edit(Editor.redo)
