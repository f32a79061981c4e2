"""Solving a document: the tree and the beliefs that its panes show, reusing the last ones."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from jt_widgets.approximation import METHODS, approximate
from jt_widgets.approximation.methods import methods_for
from jt_widgets.compile.compiled_diagram import CompiledDiagram
from jt_widgets.compile.step_tree import StepTree
from jt_widgets.decisions.advice import Advice
from jt_widgets.decisions.solution import solution_of
from jt_widgets.decisions.strong_tree import StrongTree
from jt_widgets.io.placement import placed
from jt_widgets.model import Document, DynamicNetwork, Evidence, InfluenceDiagram, Network
from jt_widgets.model.diagram import with_any_decisions
from jt_widgets.model.series import Moment, series_of, steps_of
from jt_widgets.queries import DEFAULT_WORK_LIMIT, JunctionTree, Posterior
from jt_widgets.queries.separator_gauge import SeparatorGauge
from jt_widgets.support.errors import Error, ImpossibleEvidenceError, RequestError, TooLargeError
from jt_widgets.support.messages import say, worded
from jt_widgets.support.progress import checkpoint
from jt_widgets.temporal import Course, track
from jt_widgets.views.course_steps import StepPosterior, Strip, strips

CONDITIONING = "conditioning"
# Each click follows all the steps again, and each finding is saved.
MOST_STEPS = 10_000


@dataclass(frozen=True)
class SolverOptions:
    """How to solve. `fallback` is the choice for a model that is too large: a method, or CONDITIONING."""

    memory_limit: float | None = None
    fallback: str | None = None
    moment: Moment = field(default_factory=Moment)


@dataclass(frozen=True, eq=False)
class Change:
    """The last change of the findings or interventions, which was on the variables `names`."""

    names: tuple[str, ...]
    before: Posterior
    after: Posterior
    gauge: SeparatorGauge

    @cached_property
    def distances(self) -> list[float]:
        return self.gauge.distances(self.before, self.after)


@dataclass(frozen=True, eq=False)
class SolvedDocument:
    """A document with its junction tree and beliefs.

    Where `posterior` is None or lacks some variables, `problem` says why. For a diagram, `tree` and the
    posteriors are of the plain network under the best policies.
    """

    document: Document
    # The document's network with its interventions applied.
    network: Network
    tree: JunctionTree
    prior: Posterior | None = None
    posterior: Posterior | None = None
    problem: Error | None = None
    # Whether the tree alone could not answer, and the fallback that was then in force.
    is_too_large: bool = False
    fallback: str | None = None
    change: Change | None = None
    # A diagram has this tree, and advice unless it could not be solved.
    strong: StrongTree | None = None
    advice: Advice | None = None
    # A dynamic network has a moment, which the posteriors are of, and courses unless it could not be solved.
    moment: Moment | None = None
    course: Course | None = None
    prior_course: Course | None = None

    def at(self, moment: Moment) -> "SolvedDocument":
        """The same answer at another moment, or as near to it as there are steps."""
        if self.moment is None:
            return self
        moment = moment._replace(step=max(0, min(moment.step, steps_of(self.document) - 1)))
        if not (self.course and self.prior_course):
            return replace(self, moment=moment)
        # Without findings, nothing is known now that was not then.
        blank, then = replace(self.document, evidence={}), moment._replace(is_smoothed=False)
        prior = StepPosterior(self.prior_course, blank, then)
        posterior = StepPosterior(self.course, self.document, moment)
        return replace(self, moment=moment, prior=prior, posterior=posterior)

    @cached_property
    def drawn(self) -> JunctionTree | StrongTree | StepTree:
        """The tree that the structure panes show."""
        if isinstance(self.network, DynamicNetwork):
            return StepTree(self.network)
        return self.strong or self.tree

    @property
    def strips(self) -> list[Strip]:
        if not (self.course and self.moment):
            return []
        return strips(self.course, self.document, self.moment.is_smoothed)

    @property
    def reason(self) -> str:
        """Why there is no answer, as a message that can still be worded for the screen."""
        return say("{}", self.problem)

    @property
    def answer(self) -> Posterior:
        """The posterior, or an error that says why there is none."""
        if self.posterior is None:
            raise RequestError(self.reason)
        return self.posterior

    def failed(self, problem: Error) -> "SolvedDocument":
        """This with a problem to show. Impossible findings raise instead, to be refused or dropped."""
        if isinstance(problem, ImpossibleEvidenceError):
            raise problem
        return replace(self, problem=problem.with_traceback(None))


def unsolved(document: Document, memory_limit: float | None = None) -> SolvedDocument:
    """A document's trees without any query, which is enough to draw its structure."""
    network = intervened(document)
    if isinstance(network, DynamicNetwork):
        return SolvedDocument(document, network, JunctionTree(network.template), moment=Moment())
    # A click must never start a long run unasked, so these trees do not condition.
    if isinstance(network, InfluenceDiagram):
        tree = JunctionTree(with_any_decisions(network), memory_limit=memory_limit, work_limit=0)
        return SolvedDocument(document, network, tree, strong=StrongTree(network))
    tree = JunctionTree(network, document.order, memory_limit=memory_limit, work_limit=0)
    return SolvedDocument(document, network, tree)


def solve(document: Document, previous: SolvedDocument | None, options: SolverOptions) -> SolvedDocument:
    """Solve a document, reusing what `previous` worked out. Impossible findings raise `EvidenceError`."""
    if previous and type(previous.network) is not type(document.network):
        previous = None
    if isinstance(document.network, DynamicNetwork):
        solution = _follow(document, previous, options)
    elif isinstance(document.network, InfluenceDiagram):
        solution = _decide(document, previous, options)
    else:
        solution = _solve(document, previous, options)
        if previous:
            solution = replace(solution, change=_last_change(previous, solution))
    # Stop may have been pressed during the last stretch of the work.
    checkpoint()
    return solution


def _last_change(previous: SolvedDocument, solution: SolvedDocument) -> Change | None:
    """The last change of findings. It outlasts a new order or layout, but not an edit of the model."""
    old, new, last = previous.document, solution.document, previous.change
    if previous.posterior is None or solution.posterior is None or not _same_model(old.network, new.network):
        return None
    pairs = (old.evidence, new.evidence), (old.interventions, new.interventions)
    names = tuple(dict.fromkeys(n for a, b in pairs for n in (*a, *b) if a.get(n) != b.get(n)))
    gauge = last.gauge if last and last.gauge.tree is solution.tree else SeparatorGauge(solution.tree)
    if names:
        return Change(names, previous.posterior, solution.posterior, gauge)
    if last and last.after is not solution.posterior:
        return replace(last, after=solution.posterior, gauge=gauge)
    return last


def _solve(document: Document, previous: SolvedDocument | None, options: SolverOptions) -> SolvedDocument:
    # The method may have been chosen for another network.
    if options.fallback in METHODS and options.fallback not in methods_for(document.network):
        options = replace(options, fallback=None)
    solution, evidence = _with_prior(document, previous, options), document.evidence
    if (
        previous
        and solution.tree is previous.tree
        and (evidence, options.fallback) == (previous.document.evidence, previous.fallback)
    ):
        return replace(previous, document=document, network=solution.network)
    try:
        return replace(solution, posterior=solution.tree.query(evidence))
    except TooLargeError as refusal:
        return _by_fallback(replace(solution, is_too_large=True), refusal)
    except Error as problem:
        return solution.failed(problem)


def _with_prior(
    document: Document, previous: SolvedDocument | None, options: SolverOptions
) -> SolvedDocument:
    if previous is None or previous.document.order != document.order:
        start = unsolved(document, options.memory_limit)
    elif _same_model(network := intervened(document), previous.network):
        return SolvedDocument(document, network, previous.tree, previous.prior, fallback=options.fallback)
    else:
        start = SolvedDocument(document, network, previous.tree.with_network(network))
    with suppress(Error):
        start = replace(start, prior=start.tree.query({}))
    return replace(start, fallback=options.fallback)


def _by_fallback(solution: SolvedDocument, refusal: TooLargeError) -> SolvedDocument:
    evidence = solution.document.evidence
    try:
        if solution.fallback == CONDITIONING:
            return replace(solution, posterior=solution.tree.query(evidence, work_limit=DEFAULT_WORK_LIMIT))
        if solution.fallback is not None:
            return replace(solution, posterior=approximate(solution.network, evidence, solution.fallback))
        some = solution.tree.affordable(evidence)
    except Error as problem:
        return solution.failed(problem)
    # The prior is not worth a second wait.
    solution = replace(solution, posterior=some, prior=solution.prior if evidence else some)
    if some and len(some) == len(solution.network):
        return replace(solution, is_too_large=False)
    return solution.failed(refusal)


def _decide(document: Document, previous: SolvedDocument | None, options: SolverOptions) -> SolvedDocument:
    if previous and _same_model(diagram := intervened(document), previous.network):
        start, answered = replace(previous, document=document, network=diagram), previous.document.evidence
    else:
        start, answered = _under_best_policies(unsolved(document, options.memory_limit), {}), {}
        start = replace(start, prior=start.posterior)
    return start if document.evidence == answered else _under_best_policies(start, document.evidence)


def _under_best_policies(start: SolvedDocument, evidence: Evidence) -> SolvedDocument:
    assert start.strong is not None
    diagram, solution = start.strong.network, replace(start, posterior=None, advice=None, problem=None)
    CompiledDiagram.of(diagram).timeline.check_findings(evidence)
    try:
        # Not `solve`, which would warn of the unfilled rows that the canvas marks.
        best = solution_of(diagram, evidence, start.tree.memory_limit)
        solution = replace(solution, tree=start.tree.with_network(best.network))
    except Error as problem:
        return solution.failed(problem)
    try:
        solution = replace(solution, posterior=solution.tree.query(evidence))
    except Error as problem:
        solution = replace(solution, problem=problem.with_traceback(None))
    return replace(solution, advice=Advice(best, solution.posterior))


def _follow(document: Document, previous: SolvedDocument | None, options: SolverOptions) -> SolvedDocument:
    start, steps = unsolved(document), steps_of(document)
    model = start.network
    assert isinstance(model, DynamicNetwork)
    if (
        previous
        and previous.course
        and previous.course.steps == steps
        and _same_model(model, previous.network)
    ):
        start = replace(start, prior_course=previous.prior_course)
        if document.evidence == previous.document.evidence:
            return replace(start, course=previous.course).at(options.moment)

    def course(evidence: Evidence) -> Course:
        series = series_of(model, evidence)
        columns = {name: list(map(own.get, range(steps))) for name, own in series.items() if None not in own}
        constants = {name: own[None] for name, own in series.items() if None in own}
        return track(
            model, columns or None, steps=steps, evidence=constants, memory_limit=options.memory_limit
        )

    try:
        check_steps(steps)
        prior = start.prior_course or course({})
        solved = replace(
            start, prior_course=prior, course=course(document.evidence) if document.evidence else prior
        )
        # Both kinds of belief are worked out now, so that the switch between them solves nothing.
        return solved.at(Moment(is_smoothed=not options.moment.is_smoothed)).at(options.moment)
    except Error as problem:
        return start.failed(problem).at(options.moment)


def check_steps(steps: int) -> None:
    if steps > MOST_STEPS:
        raise TooLargeError(
            f"At most {MOST_STEPS:,} steps can be shown."
            + worded(python=" For more, use jt.track.", widget="")
        )


def intervened(document: Document) -> Network:
    """The document's network with its interventions applied."""
    return document.network.do(document.interventions)


def with_places(document: Document) -> Document:
    """The document with a position for every variable."""
    return replace(document, network=placed(document.network))


def _same_model(a: Network, b: Network) -> bool:
    if (a.title, a.note) != (b.title, b.note):
        # An answer holds its network, and would be exported under the old title.
        return False
    return a is b or (a == b and list(a) == list(b) and a.scopes == b.scopes and a.has_numbers_of(b))
