"""Inference in a model that has numbers, by dynamic discretisation (Neil, Tailor and Marquez 2007).

The model is solved on cells, and again on half as many, which tells the error. While that is too large, the
cells are cut anew to follow the posterior, and then made more. If the tree is too wide for enough cells, the
equations are simulated as well.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from math import hypot, inf, prod
from typing import Any, NamedTuple

import numpy as np

from jt_widgets.compile.continuous.budget import Budget
from jt_widgets.compile.continuous.discretisation import Discretisation, no_number
from jt_widgets.compile.continuous.program import Program
from jt_widgets.compile.continuous.weighting import WeightedRuns, weighted_runs
from jt_widgets.compile.state_offsets import Layout
from jt_widgets.model import DirectedNetwork, Evidence
from jt_widgets.model.diagram import with_any_decisions
from jt_widgets.model.evidence import checked_evidence, describe_finding
from jt_widgets.queries.estimates import Solved, better, from_cells, from_runs, with_likelihood_error
from jt_widgets.queries.junction_tree import JunctionTree
from jt_widgets.queries.posterior import Belief, NumericPosterior, PosteriorSource
from jt_widgets.queries.with_evidence import TreeWithEvidence
from jt_widgets.support.arrays import Array, sum_by
from jt_widgets.support.errors import ImpossibleEvidenceError, TooLargeError
from jt_widgets.support.memory import default_limit
from jt_widgets.support.messages import say
from jt_widgets.support.names import message_listing
from jt_widgets.support.piecewise import Piecewise
from jt_widgets.support.table_checks import check_table_size

# The work of the first cells, in cells of cliques: for each operation, at least, and at most.
_WORK_EACH, _LEAST_WORK, _MOST_WORK = 3e6, 1.2e7, 6e7
# At each level of effort, the multiple of that work and the most cells of a number.
_LEVELS = (1, 128), (6, 256)
_MOST_ROUNDS = 7
_BYTES_PER_WORK = 8
# With fewer cells than this for some number, a simulation is tried before any more cells.
_NARROW = 32
# The `Belief.doubt` that ends the refining, and the one that a simulation would hardly improve on.
_ENOUGH_DOUBT, _SIMULATED_DOUBT = 2.5, 4
# A state of an event is refined to this share of its size for each power of ten in its rarity.
_RARE_ERROR, _RAREST = 0.02, 1e-9
# The error of a table that was integrated by points, and its share of a small probability.
_INTEGRATION_ERROR, _INTEGRATION_SHARE = 4e-4, 0.01
# A numerical cdf's slope may be off by a share that is this many times the cdf's own error.
_DENSITY_PER_CDF_ERROR = 40
# The effective runs that say anything, and those that make further cells needless.
_FEWEST_RUNS, _ENOUGH_RUNS = 30, 5000


class CellAnswer(NamedTuple):
    """An answer on cells, and the error of its log P(e)."""

    solved: Solved
    beliefs: dict[str, Belief]
    log_z_error: float


class Answer(NamedTuple):
    """All that was found for some findings. `simulated` names the variables whose belief the runs gave."""

    beliefs: dict[str, Belief]
    on_cells: CellAnswer | None
    runs: WeightedRuns | None
    simulated: frozenset[str]


class NumericSolver:
    """The posteriors of a model that is not exact. Each depends only on the model and its findings."""

    def __init__(self, network: DirectedNetwork, memory_limit: float | None, work_limit: float) -> None:
        self.network, self._memory_limit, self._work_limit = network, memory_limit, work_limit
        self._answers: list[tuple[Evidence, Answer]] = []
        self._trees: dict[Discretisation, JunctionTree] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return NumericSolver, (self.network, self._memory_limit, self._work_limit)

    def take_answers(self, other: "NumericSolver") -> None:
        """Remember what was found for a model that differs only in its labels and notes."""
        self._answers = other._answers

    def posterior(self, evidence: object) -> NumericPosterior:
        findings = checked_evidence(self.network, evidence)
        beliefs, on_cells, runs, simulated = self.answer(findings)
        log_z = on_cells.solved.log_z if on_cells else 0.0
        if runs and (not on_cells or on_cells.log_z_error > 3 / runs.effective_size**0.5):
            log_z = runs.log_z
        exact = on_cells.solved.posterior.source if on_cells else None
        source = _NumericSource(self.network, log_z if findings else 0.0, exact, _light(runs), simulated)
        names = [name for name in self.network if self.network.states[name]]
        return NumericPosterior(Layout(self.network, names), findings, beliefs, source)

    def discretisation(self, evidence: Evidence) -> Discretisation:
        """The cells that suit some checked findings best."""
        return (self.answer(evidence).on_cells or next(self._on_cells(evidence))).solved.cells

    def with_evidence(self, evidence: Evidence) -> TreeWithEvidence:
        """The tree of those cells, with the findings entered."""
        cells = self.discretisation(evidence)
        return self._tree(cells).with_evidence(cells.evidence(evidence))._replace(cells=cells)

    def _tree(self, cells: Discretisation, order: list[str] | None = None) -> JunctionTree:
        """The junction tree of some cells' network, in which decisions are made at random."""
        if not (tree := self._trees.get(cells)):
            network = cells.network
            if network.decisions or network.utilities:
                network = with_any_decisions(network)
            order = order and [name for name in order if name in network]
            tree = JunctionTree(network, order, self._memory_limit, self._work_limit)
            # The general cells come first, and keep their tables for the next click.
            self._trees = dict([*list(self._trees.items())[:2], (cells, tree)])
        return tree

    def answer(self, evidence: Evidence) -> Answer:
        """The answer for checked findings. The prior's and the last one are remembered."""
        for asked, answer in self._answers:
            if asked == evidence:
                return answer
        answer = self._worked_out(evidence)
        if share := self._likelihood_error(evidence, answer.on_cells):
            beliefs = {name: with_likelihood_error(own, share) for name, own in answer.beliefs.items()}
            answer = answer._replace(beliefs=beliefs)
        self._answers = [*(pair for pair in self._answers if not pair[0]), (dict(evidence), answer)]
        return answer

    def _worked_out(self, evidence: Evidence) -> Answer:
        best: CellAnswer | None = None
        simulation, refusal = _Simulation(self.network, evidence), None
        try:
            for found in self._on_cells(evidence):
                is_good = _doubt(found.beliefs) <= _ENOUGH_DOUBT
                best = found if is_good or not best or _doubt(found.beliefs) < _doubt(best.beliefs) else best
                if _is_settled(found, simulation):
                    break
        except (ImpossibleEvidenceError, TooLargeError) as error:
            refusal = error
        # Around a loop, two numbers can be equal in a way that no cells show, so runs check those too.
        is_trusted = (
            best and _doubt(best.beliefs) <= _SIMULATED_DOUBT and not best.solved.cells.program.has_loops
        )
        if is_trusted or not simulation.runs:
            if best is None:
                raise refusal or TooLargeError("These findings are too unlikely to simulate.")
            return Answer(best.beliefs, best, None, frozenset())
        beliefs = by_runs = from_runs(self.network, evidence, simulation.runs)
        if best:
            beliefs = {name: better(own, by_runs[name]) for name, own in best.beliefs.items()}
        simulated = (
            n for n in beliefs if not best or beliefs[n].probabilities is not best.beliefs[n].probabilities
        )
        return Answer(beliefs, best, simulation.runs, frozenset(simulated))

    @cached_property
    def _general(self) -> tuple[Budget, Discretisation]:
        """The first cells for all findings that are no numbers."""
        program = Program(self.network, {})
        budget = Budget(program)
        return budget, Discretisation(program, self._counts(program, budget, 0))

    @property
    def most_memory(self) -> int:
        """A bound on the bytes that its cells take."""
        return int(min(self._memory_limit or default_limit(), _BYTES_PER_WORK * _LEVELS[-1][0] * _MOST_WORK))

    def _counts(self, program: Program, budget: Budget, level: int) -> dict[str, int]:
        multiple, most = _LEVELS[level]
        limit = self.most_memory / _BYTES_PER_WORK
        work = multiple * min(max(_WORK_EACH * len(program.operations), _LEAST_WORK), _MOST_WORK)
        counts = budget.cell_counts(min(work, limit), most)
        if budget.cost(counts) > limit:
            raise TooLargeError(
                "The numbers of this model are too tightly linked for a junction tree of their cells. "
                "Its marginals can be simulated, unless the findings are very unlikely, but this cannot."
            )
        return counts

    def _on_cells(self, evidence: Evidence) -> Iterator[CellAnswer]:
        """Ever better answers, until no more can be afforded."""
        if any(isinstance(finding, float) for finding in evidence.values()):
            budget = Budget(program := Program(self.network, evidence))
            cells = Discretisation(program, self._counts(program, budget, 0), evidence)
        else:
            budget, cells = self._general
        level, last, guides = 0, inf, dict[str, Piecewise]()
        for turn in range(_MOST_ROUNDS):
            if turn:
                cells = Discretisation(
                    cells.program, self._counts(cells.program, budget, level), evidence, guides
                )
            try:
                found = self._estimated(cells, budget.order, evidence)
            except ImpossibleEvidenceError as error:
                # Few cells do not reach far into the tails.
                if level or min(cells.counts.values(), default=inf) >= _LEVELS[0][1]:
                    raise self._impossible(cells, evidence, error) from None
                level += 1
                continue
            yield found
            # Cutting anew is worth another round while the posteriors still shrink into fewer cells.
            narrowness = max((_in_one_cell(own) for own in found.solved.densities.values()), default=0)
            is_gaining = bool(evidence) and (
                not turn or narrowness > 0.25 or _doubt(found.beliefs) < last / 2
            )
            if level and narrowness <= 0.25:
                return
            level, last = level + (not is_gaining), _doubt(found.beliefs)
            guides = found.solved.densities if evidence else {}
            if level == len(_LEVELS) or not cells.counts:
                return

    def _estimated(self, cells: Discretisation, order: list[str], evidence: Evidence) -> CellAnswer:
        def solved(own: Discretisation) -> Solved:
            return Solved(own, self._tree(own, order).query(own.evidence(evidence)))

        fine, coarse, lost = solved(cells), None, 0.0
        with suppress(ImpossibleEvidenceError):
            coarse = solved(cells.coarser())
        for name, shares in cells.lost.items():
            parents = cells.network[cells.hidden(name)].parents
            lost = max(lost, float((fine.posterior.joint(parents).values * shares).sum()))
            if lost > 0.5:
                raise no_number(name)
        beliefs = from_cells(fine, coarse, lost)
        if error := self._integration_error:
            beliefs = {name: _with_integration_error(belief, error) for name, belief in beliefs.items()}
        return CellAnswer(fine, beliefs, abs(fine.log_z - coarse.log_z) if coarse else inf)

    @cached_property
    def _integration_error(self) -> float:
        """The error of any tables and distributions that were worked out numerically."""
        equations = {node.name: node.equation for node in self.network.nodes if node.equation}
        tabled = (own for name, own in equations.items() if name not in self.network.untabulated)
        errors = [draw.distribution.error for own in equations.values() for draw in own.term.draws()]
        return max([_INTEGRATION_ERROR * (not all(own.integrated.is_exact for own in tabled)), *errors])

    def _likelihood_error(self, evidence: Evidence, on_cells: CellAnswer | None) -> float:
        """How far off the densities of observed numbers may be, if they rest on a cdf that is not exact.

        Cells and runs read the same densities, so neither shows this error.
        """
        numbers = {name for name, finding in evidence.items() if isinstance(finding, float)}
        causes = self.network.ancestral_set(numbers - (on_cells.solved.seen_at_atoms if on_cells else set()))
        equations = filter(None, (self.network[name].equation for name in causes))
        errors = [draw.distribution.error for own in equations for draw in own.term.draws()]
        return _DENSITY_PER_CDF_ERROR * hypot(*errors)

    def _impossible(
        self, cells: Discretisation, evidence: Evidence, error: ImpossibleEvidenceError
    ) -> ImpossibleEvidenceError:
        """The error in the model's own names. An observed number is in the cells, so it may be to blame."""
        above = self.network.ancestral_set(name.partition(cells.program.mark)[0] for name in error.conflict)
        names = [n for n in evidence if n in error.conflict or (n in cells.program.numbers and n in above)]
        listed = message_listing(describe_finding(n, evidence[n], self.network.states[n]) for n in names)
        cause = (
            "The finding {} is impossible" if len(names) == 1 else "The findings {} are impossible together"
        )
        cause += ", or too unlikely to work out" if above & self.network.untabulated else ""
        advice = ". Retract or change it." if len(names) == 1 else ". Retract or change one of them."
        return ImpossibleEvidenceError(say(cause + advice, listed), names)


class _Simulation:
    """The weighted runs for some findings, which are made when they are first asked for."""

    def __init__(self, network: DirectedNetwork, evidence: Evidence) -> None:
        self._network, self._evidence = network, evidence

    @cached_property
    def runs(self) -> WeightedRuns | None:
        runs = weighted_runs(self._network, self._evidence, np.random.default_rng(0))
        return runs if runs and runs.effective_size >= _FEWEST_RUNS else None

    @property
    def is_enough(self) -> bool:
        return self.runs is not None and self.runs.effective_size > _ENOUGH_RUNS


class _NumericSource(NamedTuple):
    """What a numeric posterior needs to answer more: the cells' own source, and any runs."""

    network: DirectedNetwork
    log_z: float
    exact: PosteriorSource | None
    runs: tuple[Mapping[str, Any], Array] | None
    simulated: frozenset[str]
    log_total: float = 0.0

    def joint(self, variables: tuple[str, ...], work_limit: float | None) -> Array:
        if self.exact and self.simulated.isdisjoint(variables):
            return self.exact.joint(variables, work_limit)
        assert self.runs
        (states, weights), shape = self.runs, [len(self.network.states[name]) for name in variables]
        check_table_size(shape, "The joint")
        cells = np.ravel_multi_index([states[name] for name in variables], shape) if shape else 0 * weights
        return sum_by(cells.astype(int), weights, prod(shape)).reshape(shape)


def _light(simulated: WeightedRuns | None) -> tuple[Mapping[str, Any], Array] | None:
    """The states of some runs in little memory, and their weights."""
    if simulated is None:
        return None
    states = {name: column.astype(np.int16) for name, column in simulated.runs.states.items()}
    return states, simulated.weights


def _doubt(beliefs: Mapping[str, Belief]) -> float:
    return max((belief.doubt for belief in beliefs.values()), default=0)


def _is_settled(found: CellAnswer, simulation: _Simulation) -> bool:
    """Whether further cells are not worth their time: these are good enough, or runs do as well for less."""
    cells = found.solved.cells
    fewest = min(cells.counts.values(), default=inf)
    if fewest < _NARROW and simulation.is_enough:
        return True
    for name, belief in found.beliefs.items():
        chances, errors = (
            own[belief.probabilities > _RAREST] for own in (belief.probabilities, belief.errors)
        )
        is_event = not cells.program.network.states[name].edges
        if is_event and (errors > _RARE_ERROR * chances * (1 - np.log10(chances))).any():
            return False
    return _doubt(found.beliefs) <= _ENOUGH_DOUBT or (cells.program.has_loops and simulation.is_enough)


def _in_one_cell(density: Piecewise) -> float:
    """The greatest probability of a cell that could be cut further."""
    return float(
        (density.masses * (density.widths > 1e-10 * np.abs(density.lower)) * density.is_spread).max()
    )


def _with_integration_error(belief: Belief, error: float) -> Belief:
    found = belief.probabilities
    errors = belief.errors + np.minimum(_INTEGRATION_SHARE * np.minimum(found, 1 - found), error)
    return belief._replace(errors=errors, error=max(belief.error, errors.max(initial=0)))
