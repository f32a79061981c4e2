"""The best decisions of a diagram, and what follows from them."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from math import nan
from typing import TYPE_CHECKING, Any

from jt_widgets.compile.compilation import as_diagram
from jt_widgets.compile.compiled_diagram import CompiledDiagram, StrongPlan
from jt_widgets.compile.findings import numbered_findings
from jt_widgets.compile.state_offsets import Layout
from jt_widgets.compile.timeline import require_decision
from jt_widgets.decisions.descriptions import describe_solution
from jt_widgets.decisions.outcomes import total_utility
from jt_widgets.decisions.policy import Policy, tidy, utility_error
from jt_widgets.decisions.strategy import OptimalStrategy
from jt_widgets.engine import InwardPass, Weights
from jt_widgets.io.interop import as_model
from jt_widgets.model import BayesianNetwork, Evidence, InfluenceDiagram, Node, moments
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.queries.junction_tree import DEFAULT_WORK_LIMIT, numeric_solver
from jt_widgets.queries.posterior import Distribution, NumericPosterior
from jt_widgets.support.description import Description
from jt_widgets.support.display import Records, Result
from jt_widgets.support.errors import ImpossibleEvidenceError, TooLargeError
from jt_widgets.support.immutable import FrozenDict, Immutable
from jt_widgets.support.memory import checked_limit
from jt_widgets.support.names import listing
from jt_widgets.support.numerals import short
from jt_widgets.support.ties import Ties

if TYPE_CHECKING:
    from jt_widgets.compile.continuous.discretisation import Discretisation
    from jt_widgets.queries.numeric import NumericSolver

# Cells are halved to fit the memory only while each number has this many.
_FEWEST_TO_HALVE = 32


def solve(
    diagram: object, evidence: Mapping[Any, object] | None = None, *, memory_limit: float | None = None
) -> "Solution":
    """Solve an influence diagram: find the policies with the greatest expected utility.

    The diagram is compiled into a strong junction tree once, so solving again with other findings is quick.
    It warns if a node with an arc has rows that are not filled in, and uses the numbers that stand in.

    Args:
        diagram: An influence diagram, or one of pyAgrum's.
        evidence: Findings as in `JunctionTree.query`, and the options of decisions that are made already.
            Every decision knows them.
        memory_limit: In bytes. By default it is half of what is available.

    Raises:
        EvidenceError: If a finding is impossible, or depends on a decision that is still open.
        ModelError: If no path orders two decisions, and one sees something that could matter to the other.
        TooLargeError: If it would pass the memory limit. Nothing is allocated before.

    >>> jt.solve(jt.examples.oil_wildcatter(), {"Test": "no"})
    <Solution: expected utility 20>
    """
    solution = solution_of(as_diagram(as_model(diagram)), evidence, checked_limit(memory_limit))
    if awaited := solution.diagram.awaited:
        warnings.warn(
            f"The tables of {listing(awaited)} have rows that are not filled in, so the best options rest on "
            "numbers that nobody gave. Fill them in.",
            stacklevel=2,
        )
    return solution


def solution_of(diagram: InfluenceDiagram, evidence: object, memory_limit: float | None) -> "Solution":
    """`solve` with checked arguments, and no warning."""
    return (Solution if diagram.is_exact else NumericSolution)(diagram, evidence, memory_limit)


class Solution(Immutable, Result):
    """A solved influence diagram. Its `expected_utility` is the greatest that any policies give.

    The rest is worked out on demand. In all of it, options that tie are equally likely.

    Attributes:
        exact: False if its equations make numbers that are spread out, or had to be integrated.
        error: An estimate of the error of `expected_utility`, which is 0 if that is exact.

    >>> solution = jt.solve(jt.examples.oil_wildcatter())
    >>> solution.expected_utility, solution.options("Test"), solution.utilities
    (22.5, {'yes': 22.5, 'no': 20.0}, {'Cost': -10.0, 'Gain': 32.5})
    """

    diagram: InfluenceDiagram
    evidence: Evidence
    memory_limit: float | None
    expected_utility: float
    exact, error = True, 0.0
    _compiled: CompiledDiagram
    _plan: StrongPlan
    _pass: InwardPass

    def __init__(self, diagram: InfluenceDiagram, given: object, memory_limit: float | None) -> None:
        compiled, findings = CompiledDiagram.of(diagram), numbered_findings(diagram, given)
        compiled.timeline.check(findings.evidence)
        self._set(diagram=diagram, evidence=FrozenDict(findings.evidence), memory_limit=memory_limit)
        plan = compiled.plan(findings.evidence, memory_limit)
        done = plan.run(self._weights_by_query(compiled) if findings.targets else findings.weights)
        if not done.is_possible:
            # The query raises the error, which names the findings that clash.
            self._weights_by_query(compiled)
        self._set(expected_utility=tidy(done.expected_utility), _compiled=compiled, _plan=plan, _pass=done)

    def _weights_by_query(self, compiled: CompiledDiagram) -> Weights:
        """The findings' weights from a query of the part that they depend on, which has no open decision."""
        diagram, whole = self.diagram, compiled.layout.network
        needed = whole.ancestral_set(self.evidence)
        part = BayesianNetwork(node for node in whole.nodes if node.name in needed)
        weights = JunctionTree(part, memory_limit=self.memory_limit).with_evidence(self.evidence).weights
        return {diagram.numbers[part.nodes[number].name]: weight for number, weight in weights.items()}

    def options(self, decision: object) -> Mapping[str, float]:
        """The expected utility of taking each option whatever is seen, with the open decisions at their best.

        To change a decision that is made, this sets aside the findings that depend on it.
        """
        return FrozenDict({option: own.expected_utility for option, own in self.by_option(decision).items()})

    def by_option(self, decision: object) -> Mapping[str, "Solution"]:
        """The solutions behind `options`, each with its own `error` and `utility_distribution`.

        >>> jt.solve(jt.examples.oil_wildcatter()).by_option("Test")["no"]
        <Solution: expected utility 20>
        """
        node = self.diagram[decision]
        require_decision(self.diagram, node.name)
        causes = CompiledDiagram.of(self.diagram).timeline.causes
        kept = {name: found for name, found in self.evidence.items() if node.name not in causes[name]}
        return FrozenDict(
            {option: self.varied(self.diagram, kept, {node.name: option}) for option in node.states}
        )

    def varied(self, diagram: InfluenceDiagram, evidence: Evidence, made: Evidence) -> "Solution":
        """The solution if its decisions see more, as in `diagram`, or with other findings and decisions."""
        return Solution(diagram, {**evidence, **made}, self.memory_limit)

    def utility_if_seen(self, informed: InfluenceDiagram) -> float:
        """The maximum expected utility of a diagram that differs only in having more arcs to decisions."""
        return self.varied(informed, self.evidence, {}).expected_utility

    @cached_property
    def policies(self) -> Mapping[str, Policy]:
        """By decision, from the first to the last. One that is made has that option for its policy."""
        return FrozenDict({name: Policy(self.diagram, self.strategy, name) for name in self.strategy.tables})

    @cached_property
    def strategy(self) -> OptimalStrategy:
        """The policies as the engine has them. If there are numbers, it is of the diagram of their cells."""
        return OptimalStrategy(self._compiled, self._plan, self._pass, self.evidence, self.memory_limit)

    @property
    def ties(self) -> Ties:
        """Which of its expected utilities count as equal."""
        return self._compiled.ties

    @property
    def network(self) -> BayesianNetwork:
        """The plain network in which each decision follows its policy. It has no utilities."""
        return self.strategy.network

    @cached_property
    def posterior(self) -> Posterior:
        """The marginals of the chance nodes and decisions under the best policies."""
        return self.strategy.posterior()

    @cached_property
    def utilities(self) -> Mapping[str, float]:
        """What each utility node adds to `expected_utility`."""
        nodes = self.diagram.having("utility")
        return FrozenDict((node.name, tidy(expected_value(node, self.posterior))) for node in nodes)

    @cached_property
    def utility_errors(self) -> Mapping[str, float]:
        """An estimate of the error of each of `utilities`."""
        return FrozenDict(dict.fromkeys(self.diagram.utilities, 0.0))

    @cached_property
    def utility_distribution(self) -> Distribution:
        """The probability of each total utility under the best policies, with its `std` and `quantile`.

        An equation counts with its own draws and the numbers that it reads. If the total then has a density,
        its states are intervals. Millions of different totals from tables are refused.
        """
        return total_utility(self.network, self.evidence, self.diagram.having("utility"), self.memory_limit)

    def records(self) -> Records:
        rows = (
            [name, ", ".join(map(" = ".join, row.given.items())), option, utility, option in row.best]
            for name, policy in self.policies.items()
            for row in policy.rows()
            for option, utility in row.utilities.items()
        )
        return ["decision", "given", "option", "utility", "best"], rows

    def describe(self) -> Description:
        return describe_solution(self)

    def __repr__(self) -> str:
        value = short(tidy(self.expected_utility, self.error), 6)
        return f"<Solution: expected utility {'about ' * (not self.exact)}{value}>"


class NumericSolution(Solution):
    """The solution of a diagram that is not exact, from that of its cells. Half as many tell the error.

    It is exact after all if each cell is a single value, as when its only numbers are named constants.
    Solutions that are compared take the same `cells`, so that most of their errors cancel.
    """

    _cells: "Discretisation"
    _fine: Solution
    _coarse: Solution | None

    def __init__(
        self,
        diagram: InfluenceDiagram,
        given: object,
        memory_limit: float | None,
        cells: "Discretisation | None" = None,
    ) -> None:
        evidence = FrozenDict(checked_evidence(diagram, given))
        self._set(diagram=diagram, evidence=evidence, memory_limit=memory_limit, _coarse=None)
        CompiledDiagram.of(diagram).timeline.check_findings(evidence)
        cells, fine = self._fitting(cells or self._cells_for(evidence))
        for name in cells.cells.keys() & diagram.utilities:
            moments.with_moment(diagram[name], cells.cells[name], 1)
        self._set(expected_utility=fine.expected_utility, _cells=cells, _fine=fine)
        self._set(_compiled=fine._compiled, _plan=fine._plan, _pass=fine._pass, exact=_is_arithmetic(cells))
        if self.exact:
            return
        with suppress(ImpossibleEvidenceError):
            self._set(_coarse=self._on(cells.coarser()))
        coarse = self._coarse.expected_utility if self._coarse else nan
        self._set(error=float(utility_error(diagram, fine.expected_utility, coarse)))

    def __reduce__(self) -> tuple[Any, ...]:
        # The cells hold functions that do not pickle.
        return type(self), (self.diagram, self.evidence, self.memory_limit)

    def _cells_for(self, evidence: Evidence) -> "Discretisation":
        return _solver(CompiledDiagram.of(self.diagram), self.memory_limit).discretisation(evidence)

    def _fitting(self, cells: "Discretisation") -> tuple["Discretisation", Solution]:
        """The cells were counted for an ordinary tree, and a strong one can be larger."""
        try:
            return cells, self._on(cells)
        except TooLargeError:
            if min(cells.counts.values(), default=0) < _FEWEST_TO_HALVE:
                raise
        return self._fitting(cells.coarser())

    def _on(self, cells: "Discretisation") -> Solution:
        plain = as_diagram(cells.network)
        for name in plain.decisions:
            if plain[name].parents != self.diagram[name].parents:
                plain = plain.with_node(self.diagram[name])
        # The vast utilities of cells far out in a tail would make all options tie.
        sizes = (plain[n].table * (cells.cells[n].masses if n in cells.cells else 1) for n in plain.utilities)
        CompiledDiagram.of(plain).ties = Ties(list(sizes))
        return Solution(plain, cells.evidence(self.evidence), self.memory_limit)

    def varied(self, diagram: InfluenceDiagram, evidence: Evidence, made: Evidence) -> Solution:
        cells = self._cells if evidence == self.evidence else self._cells_for(evidence)
        return NumericSolution(diagram, {**evidence, **made}, self.memory_limit, cells)

    def utility_if_seen(self, informed: InfluenceDiagram) -> float:
        """A `Continuous` number is seen as its cell, since nobody chose the intervals that show it."""
        plain, cells = self._fine.diagram, self._cells
        for name, decision in (arc for arc in informed.edges if arc not in self.diagram.edges):
            plain = plain.with_edge(name, decision)
            if informed.states[name].is_continuous and name in cells.cells:
                plain = plain.with_edge(cells.hidden(name), decision)
        with suppress(TooLargeError):
            return self._fine.utility_if_seen(plain)
        return super().utility_if_seen(informed)

    @cached_property
    def strategy(self) -> OptimalStrategy:
        return self._fine.strategy

    @cached_property
    def policies(self) -> Mapping[str, Policy]:
        names, coarse = self.strategy.tables, {} if self.exact else (self._coarse or self._fine).policies
        return FrozenDict(
            {name: Policy(self.diagram, self.strategy, name, coarse.get(name)) for name in names}
        )

    @cached_property
    def network(self) -> BayesianNetwork:
        return self.strategy.carried_out(self.diagram)

    @cached_property
    def posterior(self) -> Posterior:
        found = JunctionTree(self.network, memory_limit=self.memory_limit).query(self.evidence)
        if found.evidence == self.evidence:
            return found
        # A number that only a utility reads is an interval to the network, which has no utilities.
        beliefs = {name: found[name].belief for name in found}
        for name in self._cells.program.numbers:
            beliefs[name] = beliefs[name]._replace(density=self._cells.cells[name])
        return NumericPosterior(Layout(found.network), self.evidence, beliefs, found.source)

    @cached_property
    def utilities(self) -> Mapping[str, float]:
        return self._fine.utilities

    @cached_property
    def utility_errors(self) -> Mapping[str, float]:
        if self.exact:
            return self._fine.utility_errors
        coarse = self._coarse.utilities if self._coarse else {}
        errors = (
            utility_error(self.diagram, own, coarse.get(name, nan)) for name, own in self.utilities.items()
        )
        return FrozenDict(zip(self.utilities, map(float, errors), strict=True))


def expected_value(utility: Node, posterior: Posterior) -> float:
    return float((posterior.joint(utility.parents).values * utility.table).sum())


def _is_arithmetic(cells: "Discretisation") -> bool:
    """Whether no equation draws, and the cells hold each value that a number can take by itself."""
    draws = any(node.equation.term.draws() for node in cells.program.network.nodes if node.equation)
    return not draws and not any(own.is_spread.any() for own in cells.cells.values())


@lru_cache(maxsize=1)
def _solver(compiled: CompiledDiagram, memory_limit: float | None) -> "NumericSolver":
    """The last diagram's solver keeps its cells for the next click."""
    return numeric_solver(compiled.diagram, memory_limit, DEFAULT_WORK_LIMIT)
