"""The workbench: a network's monitors, its structure and its editor, in step with Python."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from types import MethodType
from typing import Any

from ipycytoscape import CytoscapeWidget

from jt_widgets import decisions
from jt_widgets.compile.moralization import checked_order
from jt_widgets.compile.step_tree import StepTree
from jt_widgets.decisions.strong_tree import StrongTree
from jt_widgets.editor import Editor
from jt_widgets.editor.commands.elimination_order import check_free_order
from jt_widgets.editor.commands.scenarios import checked_findings, checked_scenarios
from jt_widgets.editor.learnt_origin import LearntOrigin
from jt_widgets.io import formats
from jt_widgets.io.autosave import Autosave
from jt_widgets.io.interop import as_model
from jt_widgets.io.linked_file import LinkedFile
from jt_widgets.io.saving import save_over
from jt_widgets.learning import Learnt
from jt_widgets.model import BayesianNetwork, Document, Evidence, Network, Scenario
from jt_widgets.model.series import cleared, series_of, steps_of
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.structure import Order
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.errors import ModelError
from jt_widgets.support.immutable import FrozenDict
from jt_widgets.temporal import Course
from jt_widgets.views.panes import checked_pane, pane_scene
from jt_widgets.views.solved_document import SolvedDocument
from jt_widgets.widgets.host import draft_context, has_many_visitors
from jt_widgets.widgets.pane import Pane
from jt_widgets.widgets.plain_cytoscape import plain_widget
from jt_widgets.widgets.shared_state import SharedState
from jt_widgets.widgets.traits import Live


class _OnTheClass(classmethod):  # type: ignore[type-arg]
    """A class method that instances do not see, since ipywidgets calls their `open` to open a comm."""

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return super().__get__(None, owner) if instance is None else MethodType(Pane.open, instance)


class Workbench(Pane):
    """A widget to explore and edit a model: click a state to observe it, and every bar follows.

    `network`, `evidence` and `editable` are traits, to read, assign, observe and link. An assignment returns
    once it is solved; one that cannot hold raises, and changes nothing. `posterior` is a read-only trait,
    which is None while there is no answer. So is `solution`, which holds an influence diagram's best
    policies; `posterior` is then under those. With a dynamic network, the trait `step` picks the step that
    `posterior` and the bars show, and the read-only trait `course` has all steps.

    The trait `scenarios` gives a `Scenario` for each title, and takes those or plain findings. Their names
    and states are checked at once. One that is impossible says so when it is used.

    Args:
        network: A network or diagram, the result of `jt.learn`, a pgmpy or pyAgrum model, or the path of a
            model file, which is only read. Without one, the canvas is empty.
        evidence: The findings to start with. A dynamic network takes a table or a dict of columns, with a
            row for each of up to 10,000 steps. They are read back under the names of `unroll`.
        editable: If False, findings can be set, but nothing can be drawn, moved or undone.
        order: The elimination order, as for `JunctionTree`. A diagram takes none.
        memory_limit: In bytes, as for `JunctionTree`.
        **traits: `height`, the picture's in pixels, or ipywidgets' `layout`. By default the height suits the
            network and fits the window. Dragging the lower edge changes it in that view.

    Raises:
        EvidenceError: A finding is unknown or impossible.
        ModelError: `network` is no model, or there is no such option.

    >>> bench = jt.Workbench(jt.examples.asia(), {"dysp": "yes"})
    >>> bench.evidence = {**bench.evidence, "xray": "yes"}
    >>> round(bench.posterior["lung"]["yes"], 3)
    0.621
    """

    def __init__(
        self,
        network: object = None,
        evidence: Mapping[Any, object] | None = None,
        *,
        editable: bool = True,
        order: Order = None,
        memory_limit: int | None = None,
        **traits: object,
    ) -> None:
        network, origin = _with_origin(network)
        file = network if isinstance(network, LinkedFile) else None
        document = file.opened if file else _as_document(network)
        shown = document if order is None else replace(document, order=checked_order(document.network, order))
        editor = Editor(shown, memory_limit, origin)
        if has_many_visitors():
            editor.clipboard = []
        if order is not None:
            check_free_order(editor)
        filed = replace(editor.document, order=document.order)
        if evidence is not None:
            editor.observe(_with_evidence(editor, evidence))
            editor.forget_history()
        autosave = Autosave(lambda: editor.document, file, draft_context(), filed)
        autosave.editable = bool(editable)
        super().__init__(SharedState(editor, autosave), None, **traits)
        self._shared.on_change = self._announce

    @_OnTheClass
    def open(cls: Any, path: str | PathLike[str], **options: Any) -> Any:
        """A workbench on a `.jt.json` file, which is created if it is missing and saved after each change.

        If something else has changed the file, or it cannot be written, it is left as it is. The work becomes
        a draft, `save_failure` and a `FormatWarning` say why, and each later change tries again.

        Args:
            path: A `.jt.json` or `.jt.json.gz` file.
            **options: As for `Workbench`. `evidence` and `order` are only shown: the file keeps its own, and
                a click changes its finding on that variable alone. Assigning `evidence` later replaces its
                findings, and `save` to its path writes all that is shown. With `editable=False` the file is
                never written or created, and findings, scenarios and an order set meanwhile stay out of it,
                even once `editable` is turned on.

        Raises:
            FormatError: The file has another format, or cannot be read.

        >>> bench = jt.Workbench.open("model.jt.json")
        >>> bench.network = jt.examples.asia()
        >>> len(jt.load("model.jt.json"))
        8
        """
        return cls(LinkedFile(path, may_create=bool(options.get("editable", True))), **options)

    def _assign_network(self, network: object) -> None:
        network, origin = _with_origin(network)
        with self._shared.assignment() as editor:
            editor.assign(as_model(network), origin)

    def _assign_evidence(self, evidence: Mapping[Any, object] | None) -> None:
        with self._shared.assignment() as editor:
            editor.observe(_with_evidence(editor, evidence))
            self._shared.autosave.file_findings()

    def _assign_scenarios(self, scenarios: object) -> None:
        with self._shared.assignment() as editor:
            editor.commit(replace(editor.document, scenarios=checked_scenarios(editor.network, scenarios)))

    def _assign_step(self, step: int) -> None:
        with self._shared.assignment(is_gesture=False) as editor:
            moment, steps = editor.solution.moment, steps_of(editor.document)
            if moment is None:
                raise ModelError("Only a dynamic network has steps.")
            if whole_number(step, "The step", 0) >= steps:
                raise ModelError(f"There is no step {step}: the last one that is shown is {steps - 1}.")
            editor.look_at(moment._replace(step=int(step)))

    def _assign_editable(self, editable: bool) -> None:
        with self._shared.assignment(is_gesture=False):
            old, self._shared.autosave.editable = self.editable, bool(editable)
        self._notify("editable", old)

    network = Live[Network](lambda self: self._solution.document.network, _assign_network, help="The model.")
    evidence = Live[Evidence](
        lambda self: FrozenDict(self._solution.document.evidence),
        _assign_evidence,
        help="Findings by variable.",
    )
    scenarios = Live[Mapping[str, Scenario]](
        lambda self: FrozenDict(self._solution.document.scenarios), _assign_scenarios, help="By title."
    )
    posterior = Live[Posterior | None](
        lambda self: self._solution.posterior, help="What the bars show; None while there is no answer."
    )
    solution = Live[decisions.Solution | None](
        lambda self: _best(self._solution), help="An influence diagram's best policies; otherwise None."
    )
    course = Live[Course | None](
        lambda self: self._solution.course, help="A dynamic network's beliefs at all steps; otherwise None."
    )
    step = Live[int | None](
        lambda self: _step(self._solution),
        _assign_step,
        help="The step that the bars show, if there is time.",
    )
    editable = Live[bool](
        lambda self: self._shared.autosave.editable, _assign_editable, help="Whether drawing is on."
    )

    @property
    def tree(self) -> JunctionTree | StrongTree | StepTree:
        """The junction tree that the structure pane shows. It never conditions.

        A diagram's is its strong tree, which has a `root`. With time it is one step's.
        Neither answers queries.
        """
        return self._solution.drawn

    @property
    def interventions(self) -> Mapping[str, str | float]:
        """The states or numbers that are forced. `posterior` is of `network.do(interventions)`."""
        return FrozenDict(self._solution.document.interventions)

    @property
    def save_failure(self) -> str | None:
        """Why the latest change is not in its file or draft, if it is not."""
        return self._shared.autosave.failure or None

    @property
    def _solution(self) -> SolvedDocument:
        return self._shared.editor.solution

    def pane(self, name: str, **traits: object) -> Pane:
        """A widget of one picture, which stays in step with this workbench.

        Args:
            name: "network", "moral", "triangulated" or "cliques".
            **traits: `height` or `layout`, as for `Workbench`.

        >>> jt.Workbench(jt.examples.asia()).pane("cliques", height=300).height
        300
        """
        return Pane(self._shared, checked_pane(name), **traits)

    def to_ipycytoscape(self, name: str = "network") -> CytoscapeWidget:
        """A plain `CytoscapeWidget` of one picture as it is now, to style as you like.

        Nodes have the class `monitor`, `variable`, `clique` or `separator`, and in a diagram perhaps also
        `decision` or `utility`. Their data are `id`, `label` and `variables`, and for monitors `states` and
        `marginal`. Edges have the class `arc`, `cut`, `edge`, `information`, `marriage`, `fill-in` or `tree`.

        Args:
            name: A pane's name, as for `pane`.

        >>> plain = jt.Workbench(jt.examples.asia()).to_ipycytoscape("moral")
        >>> sum(edge.classes == "marriage" for edge in plain.graph.edges)
        2
        """
        return plain_widget(pane_scene(self._solution, checked_pane(name)), self.posterior)

    def save(self, path: str | PathLike[str], *, identifiers: bool = False) -> formats.Renaming | None:
        """Write the model once, with the arguments, result and errors of `jt.save`.

        A `.jt.json` file gets this workbench's findings, scenarios and order in place of its own.

        >>> jt.Workbench(jt.examples.asia(), {"dysp": "yes"}).save("case.jt.json")
        >>> dict(jt.Workbench("case.jt.json").evidence)
        {'dysp': 'yes'}
        """
        autosave = self._shared.autosave
        if autosave.file and autosave.file.is_at(path):
            with self._shared.assignment():
                autosave.file_all()
            return None
        return save_over(self._solution.document, path, identifiers=identifiers)

    def _announce(self, before: SolvedDocument, now: SolvedDocument) -> None:
        """Tell observers of the traits that a change has altered."""
        if now.document.network is not before.document.network:
            self._notify("network", before.document.network)
        if now.document.evidence != before.document.evidence:
            self._notify("evidence", FrozenDict(before.document.evidence))
        if now.document.scenarios != before.document.scenarios:
            self._notify("scenarios", FrozenDict(before.document.scenarios))
        if now.posterior is not before.posterior:
            self._notify("posterior", before.posterior)
        if now.advice is not before.advice:
            self._notify("solution", _best(before))
        if now.course is not before.course:
            self._notify("course", before.course)
        if _step(now) != _step(before):
            self._notify("step", _step(before))

    def close(self) -> None:
        """Free the widget and its panes, stop their long work, and let go of any data."""
        # A constructor that raised leaves nothing to close.
        if hasattr(self, "_shared"):
            for pane in [pane for pane in self._shared.panes if pane is not self]:
                pane.close()
            self._shared.on_change = None
            self._shared.work.stop_reason = "The workbench was closed."
            self._shared.editor.forget_data()
            super().close()


def _with_origin(source: object) -> tuple[object, LearntOrigin | None]:
    return (source.network, LearntOrigin.of(source)) if isinstance(source, Learnt) else (source, None)


def _best(solution: SolvedDocument) -> decisions.Solution | None:
    return solution.advice.solution if solution.advice else None


def _step(solution: SolvedDocument) -> int | None:
    return solution.moment.step if solution.moment else None


def _as_document(source: object) -> Document:
    if isinstance(source, str | PathLike):
        return formats.load_document(source)
    return Document(BayesianNetwork() if source is None else as_model(source))


def _with_evidence(editor: Editor, evidence: Mapping[Any, object] | None) -> Document:
    """A finding takes the place of an intervention on the same variable."""
    findings = checked_findings(editor.network, evidence)
    return replace(cleared(editor.document, series_of(editor.network, findings)), evidence=findings)
