"""A model that has numbers as a plain network, in which each number is a hidden variable over its cells."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from math import log
from typing import NamedTuple

import numpy as np

from jt_widgets.compile.continuous.program import Program
from jt_widgets.equations.cell_tables import CellTable
from jt_widgets.equations.cutting import Cuts, cuts_for
from jt_widgets.equations.decomposition import MANY_VALUES, Operation
from jt_widgets.equations.outcomes import BETWEEN_STATES, cells_of, result_numbers
from jt_widgets.equations.windows import window_cuts
from jt_widgets.model import DirectedNetwork, Evidence, Finding, Likelihood, Node
from jt_widgets.model.evidence import finding_weights, shown_finding
from jt_widgets.model.states import States
from jt_widgets.support.arrays import Array, read_only
from jt_widgets.support.errors import EvidenceError
from jt_widgets.support.messages import named, say
from jt_widgets.support.piecewise import Piecewise
from jt_widgets.support.progress import checkpoint

# An observed number is an atom of its equation if it can be. A density counts for this little beside one.
LOG_DENSITY_BESIDE_ATOM = -230.0
_SEEN = States.named(["atom", "density", "neither"], "The states")
_IS_SEEN = Likelihood([1, 1, 0])


class _Tabulation(NamedTuple):
    """An operation's cuts, its possible cells, its table, and each row's share that is no number."""

    cuts: Cuts
    cells: Piecewise
    table: Array
    lost: Array


class _Hidden(Node):
    """The cells of a number. Its note is the variable whose equation that comes from."""

    @property
    def owner(self) -> str:
        return self.note


class Discretisation:
    """A model as a plain `network`. Its own variables come first, with their names and shown states.

    Each number has a hidden variable, whose states are its `cells`, and which its children's equations read.
    The masses of those cells are only a first guess, which takes an operation's inputs as independent.

    Args:
        program: The model's operations.
        counts: The cells of each number that has many values.
        evidence: Findings, whose edges become cuts.
        guides: Distributions, such as the last posteriors, for the cuts to follow.
        cuts: Cuts to take as they are.
    """

    def __init__(
        self,
        program: Program,
        counts: Mapping[str, int],
        evidence: Evidence | None = None,
        guides: Mapping[str, Piecewise] | None = None,
        cuts: Mapping[str, Cuts] | None = None,
    ) -> None:
        self.program, self.counts, self.hidden = program, counts, program.hidden
        self._evidence, self._guides, self._cuts = evidence or {}, guides or {}, dict(cuts or {})
        self.cells: dict[str, Piecewise] = {}
        # For each variable whose equation can be no number, the share of that in each row.
        self.lost: dict[str, Array] = {}
        # For each observed equation, the log of what its likelihood was divided by, and whether it has atoms.
        self.scales: dict[str, tuple[float, bool]] = {}
        self._done: dict[object, _Tabulation] = {}
        hidden = []
        for done, operation in enumerate(program.operations.values()):
            checkpoint("Cutting numbers into cells", done, len(program.operations))
            if operation.name in program.observed:
                table, states = self._likelihood(operation), _SEEN
            else:
                table = self._table(operation)
                states = numbered_states(table.shape[-1])
            name, parents = self.hidden(operation.name), program.parents(operation)
            hidden.append(_Hidden(name, states, parents, table, note=operation.owner))
        self.network: DirectedNetwork = type(program.network)(
            [*map(self._shown, program.network.nodes), *hidden]
        )

    def coarser(self) -> "Discretisation":
        """The same with half the cells. The difference between the two answers estimates their error."""
        return self._coarser

    @cached_property
    def _coarser(self) -> "Discretisation":
        cuts = {name: own.coarser() for name, own in self._cuts.items()}
        return Discretisation(self.program, {name: n // 2 for name, n in self.counts.items()}, cuts=cuts)

    def evidence(self, evidence: Evidence) -> dict[str, Finding]:
        """The findings for `network`. Their numbers must be those that the program was made for."""
        states = self.program.network.states
        shown = {name: shown_finding(finding, states[name]) for name, finding in evidence.items()}
        return {**shown, **dict.fromkeys(map(self.hidden, self.program.observed), _IS_SEEN)}

    def log_scale(self, marginals: Mapping[str, Array]) -> float:
        """What turns the log of P(e) in `network`, which gave these marginals, into the model's own."""
        total, program = 0.0, self.program
        for name, (scale, has_atoms) in self.scales.items():
            total += scale - LOG_DENSITY_BESIDE_ATOM * (has_atoms and marginals[self.hidden(name)][0] < 0.5)
        for name, number in program.numbers.items():
            node = program.network[name]
            if not node.equation and 0 < (width := node.states.widths[node.states.nearest(number)]) < np.inf:
                total -= log(width)
        return total

    def _table(self, operation: Operation) -> Array:
        name, term, program = operation.name, operation.term, self.program
        count, atoms = self.counts.get(name, MANY_VALUES), self._edges_to_keep(name)
        inputs = [
            *(program.state_weights[parent].tobytes() for parent in term.state_parents),
            *map(self.cells.get, term.number_parents),
        ]
        given = self._cuts[name].free.tobytes() if name in self._cuts else self._guides.get(name)
        # Copies of a part of a model share their tables.
        key = (
            term.signature,
            *inputs,
            count,
            atoms.tobytes(),
            given,
            *(g.signature for g in program.gaps[name]),
        )
        if key not in self._done:
            self._done[key] = self._tabulation(operation, count, atoms)
        self._cuts[name], self.cells[name], table, lost = self._done[key]
        if name == operation.owner and lost.max() > 1e-9:
            self.lost[name] = lost
        return table

    def _tabulation(self, operation: Operation, count: int, atoms: Array) -> _Tabulation:
        name, rows = operation.name, CellTable(operation.term, self.program.state_weights, self.cells)
        if (cuts := self._cuts.get(name)) is None:
            values, weights = rows.sample()
            if not len(values):
                # The branch that reads it may never be taken.
                values, weights = np.zeros(1), np.ones(1)
            windows = window_cuts(self.program.gaps[name], values, max(count // 2, MANY_VALUES // 2))
            atoms = np.union1d(atoms, windows)
            cuts = cuts_for(values, weights, max(count - len(atoms), count // 2), self._guides.get(name))
            cuts = cuts._replace(atoms=np.append(cuts.atoms, atoms))
        cells, hairs = cuts.cells()
        table = rows.probabilities(cells.lower[1:], hairs)
        held = np.flatnonzero(table.any(axis=0)) if table.any() else np.arange(1)
        table, totals = table[:, held], table.sum(axis=1)
        masses = rows.row_weights @ table + 1e-300
        masses /= masses.sum()
        table[totals == 0] = masses
        table /= np.where(totals > 0, totals, 1)[:, None]
        cells = Piecewise.flat(cells.lower[held], cells.upper[held], masses, cells.is_whole)
        if self.has_smooth_density(name):
            cells = cells.smoothed(masses)
        return _Tabulation(cuts, cells, table.reshape(*rows.shape, -1), (1 - totals).reshape(rows.shape))

    def has_smooth_density(self, name: str) -> bool:
        """Whether a number's cells should be tilted. One that a table gives is uniform in each interval."""
        node = self.program.network[self.program.operations[name].owner]
        return node.equation is not None or (not node.is_filled and node.states.is_continuous)

    def _edges_to_keep(self, name: str) -> Array:
        """A number's thresholds, and its shown edges: all if there is room, and else those of a finding."""
        network, kept = self.program.network, self.program.thresholds[name]
        if name in network and (states := network.states[name]):
            edges = np.array(states.edges or result_numbers(states))
            if states.edges and self.has_smooth_density(name) and len(edges) > self.counts.get(name, 0) / 2:
                weights = finding_weights(self._evidence.get(name, Likelihood(np.ones(len(states)))), states)
                edges = edges[1:-1][np.diff(weights) != 0]
            kept = [*kept, *edges[np.isfinite(edges)]]
        return np.unique(kept)

    def _likelihood(self, operation: Operation) -> Array:
        rows = CellTable(operation.term, self.program.state_weights, self.cells)
        logs = rows.log_chances(self.program.observed[operation.name])
        if has_atoms := bool(np.isfinite(logs[:, 0]).any()):
            logs[:, 1] += LOG_DENSITY_BESIDE_ATOM
        scale = float(logs.max()) + log(2) if np.isfinite(logs).any() else 0.0
        self.scales[operation.name] = scale, has_atoms
        # Other findings may rule out the likelier rows, so no possible row is rounded to 0.
        chances = np.where(logs > -np.inf, np.exp(np.maximum(logs - scale, -700)), 0)
        return np.column_stack([chances, np.maximum(1 - chances.sum(axis=1), 0)]).reshape(*rows.shape, 3)

    def _shown(self, node: Node) -> Node:
        """A node of the model, with a plain table."""
        if node.rule.awaits_equation and not node.states:
            # A utility that is not filled in is 0, whatever its parents.
            return node.replace(parents=(), table=0)
        if node.name not in self.program.network.untabulated:
            return node.replace(table=node.table) if node.equation else node
        cells = self.cells[node.name]
        table = state_shares(cells, node.states) if node.states else cells.means
        return node.replace(parents=[self.hidden(node.name)], table=table)

    def with_masses(self, name: str, masses: Array) -> Piecewise:
        """The distribution of a number whose cells have these probabilities."""
        cells = self.cells[name]
        return cells.smoothed(masses) if self.has_smooth_density(name) else replace(cells, masses=masses)


def state_shares(cells: Piecewise, states: States) -> Array:
    """The share of each cell that each state shows. What lies beyond the range goes to its ends."""
    edges, hairs, places = cells_of(states)
    shares = np.maximum(-np.diff(cells.shares_above(edges, hairs), prepend=1, append=0), 0)
    places = np.where(places == BETWEEN_STATES, np.roll(places, 1), places)
    by_state = np.zeros((len(shares), len(states)))
    np.add.at(by_state.T, places, shares.T)
    return read_only(by_state)


def no_number(name: str) -> EvidenceError:
    """The error for findings under which an equation is mostly no number."""
    cause = "With these findings, the equation of {} mostly gives no finite number. Retract or change one."
    return EvidenceError(say(cause, named(name)))


@cache
def numbered_states(count: int) -> States:
    return States.named(range(count), "The cells")
