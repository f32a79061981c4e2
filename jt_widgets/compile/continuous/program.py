"""A model's equations as a list of small operations, given the numbers that were observed."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, reduce

import numpy as np

from jt_widgets.equations.decomposition import Decomposition, Operation
from jt_widgets.equations.functions import OPERATORS
from jt_widgets.equations.stand_ins import value_in_state
from jt_widgets.equations.terms import Applied, Constant, Term
from jt_widgets.equations.windows import gaps_by_number, thresholds_by_number
from jt_widgets.model import DirectedNetwork, Evidence, Node
from jt_widgets.support.arrays import Array

_EVEN_SHARE = 0.02


class Program:
    """The operations that give each number of a model. A variable's own has the variable's name.

    A number that was observed is a constant to its children, and its equation is the operation named in
    `observed`. `thresholds` has the constants that each number is compared with, and `gaps` the other
    comparisons that depend on it.
    """

    def __init__(self, network: DirectedNetwork, evidence: Evidence) -> None:
        self.network, self.mark = network, " #"
        while any(self.mark in name for name in network):
            self.mark += "#"
        self.numbers = {name: found for name, found in evidence.items() if isinstance(found, float)}
        self.state_counts = {name: len(states) for name, states in network.states.items()}
        self.observed: dict[str, float] = {}
        self._decomposition, self._known = Decomposition(self.state_counts, self.mark), dict[str, Term]()
        self.operations = self._decomposition.operations
        # The numbers that have no draw of their own, in terms of those that they follow from.
        self._formulas: dict[str, Term] = {}
        terms = (node.equation.term for node in network.nodes if node.equation)
        self._compared = {name for term in terms for own in term.comparisons() for name in own.number_parents}
        for name in network.topological_order:
            if name in network.untabulated or name in network.real_valued:
                self._add(network[name])
        self.thresholds = thresholds_by_number(self.operations)
        self.gaps = gaps_by_number(self.operations, self._outer_edges())

    def hidden(self, name: str) -> str:
        """The name of the variable whose states are a number's cells."""
        return name + self.mark

    def parents(self, operation: Operation) -> list[str]:
        return [*operation.term.state_parents, *map(self.hidden, operation.term.number_parents)]

    def _add(self, node: Node) -> None:
        name, states = node.name, self.network.states
        if node.equation:
            term = node.equation.term
            # A parent that is no number has one value for each state.
            plain = {p: value_in_state(p, states[p]) for p in term.number_parents if p not in self.operations}
            term = self._with_links_written_out(term.with_values(self._known | plain))
        else:
            term = value_in_state(name, node.states)
        if name in self.numbers:
            if node.equation or (node.states.is_continuous and not node.is_filled):
                self.observed[seen := f"{name}{self.mark}seen"] = self.numbers[name]
                self._decomposition.add(seen, name, term)
            term = Constant(term.syntax, (), self.numbers[name])
        self._decomposition.add(name, name, term, is_compared=name in self._compared)
        if term.is_constant:
            self._known[name] = term
        elif not (own := self.operations[name].term).draws():
            in_full = own.with_values(self._formulas)
            self._formulas[name] = in_full if len(in_full.number_parents) <= 2 else own

    def _outer_edges(self) -> Iterator[Term]:
        """Comparisons with the edges of a number's first and last interval, where a peak may just reach."""
        for name, formula in self._formulas.items():
            states, term = self.network.states[name], self.operations[name].term
            if not states.is_continuous and formula.turning_parents:
                for edge in {*states.edges[1:-1][:1], *states.edges[1:-1][-1:]}:
                    yield Applied(term.syntax, (term, Constant(term.syntax, (), edge)), OPERATORS["<"])

    def _with_links_written_out(self, term: Term) -> Term:
        """The term with the formulas of those parents that share a number with another, if that is no wider.

        Cells cannot tell that `min(A, B)` is often exactly `A`, but one operation on A and B can.
        """
        reads = {
            p: self._formulas[p].number_parents if p in self._formulas else () for p in term.number_parents
        }
        uses = Counter(name for parent, own in reads.items() for name in (parent, *own))
        linked = [p for p, own in reads.items() if uses[p] == 1 and any(uses[name] > 1 for name in own)]
        written = term.with_values({parent: self._formulas[parent] for parent in linked})
        return written if len(written.number_parents) <= max(len(reads), 2) else term

    @cached_property
    def state_weights(self) -> dict[str, Array]:
        """A guess at each variable's prior, to place cuts by. No state is so rare that it gets none."""
        network, weights = self.network, dict[str, Array]()
        for node in map(network.__getitem__, network.topological_order):
            count = len(node.states)
            guess = np.ones(count) / max(count, 1)
            if count and node.is_tabulated:
                prior = reduce(
                    lambda table, parent: np.tensordot(weights[parent], table, 1), node.parents, node.table
                )
                guess = (1 - _EVEN_SHARE) * prior + _EVEN_SHARE * guess
            weights[node.name] = guess
        return weights

    @cached_property
    def has_loops(self) -> bool:
        """Whether some operation reads two numbers that share a cause among the numbers."""
        causes: dict[str, set[str]] = {}
        for name, operation in self.operations.items():
            inputs = [causes[own] for own in operation.term.number_parents]
            causes[name] = {name}.union(*inputs)
            if len(causes[name]) <= sum(map(len, inputs)):
                return True
        return False
