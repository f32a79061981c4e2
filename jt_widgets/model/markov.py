"""Markov networks."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np

from jt_widgets.model.code import Call
from jt_widgets.model.factor import Factor
from jt_widgets.model.family import restated
from jt_widgets.model.network import Network, Positions
from jt_widgets.model.restating import successors
from jt_widgets.model.samples import Seed
from jt_widgets.model.sketch import read_sketch
from jt_widgets.model.states import States
from jt_widgets.model.variable import Variable
from jt_widgets.support.columns import Columns
from jt_widgets.support.errors import ModelError
from jt_widgets.support.labelled import Table
from jt_widgets.support.messages import named, say
from jt_widgets.support.names import as_names, listing, suggestion, variable_listing


class MarkovNetwork(Network):
    """An undirected model, whose joint distribution is proportional to the product of its factors.

    Args:
        variables: Each variable's states by name or, for labels and notes, a list of `Variable`. Or a sketch
            as for `BayesianNetwork`, such as "A - B - C", each of whose edges gets a factor of ones.
        factors: The `Factor`s, which are never normalised.
        positions: The centres of some or all variables in a picture, by name.
        title: Its title. `note` is any text about the whole model.

    >>> jt.MarkovNetwork({"A": ["y", "n"], "B": ["y", "n"]}, [jt.Factor(["A", "B"], [[3, 1], [1, 2]])]).edges
    (('A', 'B'),)
    """

    key, noun = "markov", "Markov network"

    def __init__(
        self,
        variables: str | Mapping[str, Iterable[object]] | Iterable[Variable] = (),
        factors: Iterable[Factor] = (),
        positions: Positions | None = None,
        *,
        title: str = "",
        note: str = "",
    ) -> None:
        if isinstance(variables, str):
            sketch = read_sketch(variables, "-")
            variables, pairs = sketch.all_states, _distinct(sketch.links)
            ones = [Factor(pair, np.ones([len(variables[name]) for name in pair])) for pair in pairs]
            factors = [*ones, *factors]
        if isinstance(variables, Mapping):
            variables = [Variable(name, states) for name, states in variables.items()]
        self._set_basics([_plain(variable) for variable in variables], positions, title, note)
        self._set(free_factors=tuple(map(self._captioned, factors)), topological_order=tuple(self))

    def _captioned(self, factor: Factor) -> Factor:
        if not isinstance(factor, Factor):
            raise ModelError(f"A Markov network takes a list of Factor, not {factor!r}.")
        for name in factor.variables:
            if name not in self.states:
                raise ModelError(f"A factor names the unknown variable {name!r}. {suggestion(name, self)}")
        return factor.over(self.states)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(self._variables.values())

    @cached_property
    def edges(self) -> tuple[tuple[str, str], ...]:
        return _distinct(pair for factor in self.factors for pair in combinations(factor.variables, 2))

    def with_node(self, node: Variable) -> Self:
        variable, network = _plain(node), self
        name, states = variable.name, variable.states
        if states != (old := self.states.get(name, states)):
            network = self.with_states(name, states, successors(name, old, states))
        return self._rebuilt({**self._variables, name: variable}.values(), network.factors)

    def without_node(self, *names: object) -> Self:
        """Remove variables. Factors average them out, and go when no variable is left."""
        gone = {self[name].name for name in names}
        factors = []
        for factor in self.factors:
            axes = tuple(axis for axis, name in enumerate(factor.variables) if name in gone)
            if not axes:
                factors.append(factor)
            elif kept := [name for name in factor.variables if name not in gone]:
                factors.append(Factor(kept, factor.values.mean(axis=axes)))
        variables = [variable for variable in self.variables if variable.name not in gone]
        return self._rebuilt(variables, factors)

    def with_edge(self, a: object, b: object) -> Self:
        """Join two variables by a factor of ones, unless they share a factor already."""
        pair = as_names([self[a].name, self[b].name], "The ends of an edge")
        if any(set(pair) <= set(factor.variables) for factor in self.factors):
            return self
        return self.with_factor(Factor(pair, np.ones([len(self.states[name]) for name in pair])))

    def without_edge(self, a: object, b: object) -> Self:
        """Remove the factors on exactly this pair. An edge that a larger factor makes is refused."""
        pair = as_names([self[a].name, self[b].name], "The ends of an edge")
        joining = [factor for factor in self.factors if set(pair) <= set(factor.variables)]
        if not joining:
            raise ModelError(say("There is no edge between {} and {}.", *map(named, pair)))
        for factor in joining:
            if len(factor.variables) > 2:
                raise ModelError(
                    say(
                        "The edge belongs to the factor on {}: remove that instead.",
                        variable_listing(factor.variables),
                    )
                )
        return self._with_factors(factor for factor in self.factors if factor not in joining)

    def with_factor(self, factor: Factor) -> Self:
        """Add a factor on variables that the network has.

        >>> len(jt.MarkovNetwork({"A": ["y", "n"]}).with_factor(jt.Factor(["A"], [3, 1])).factors)
        1
        """
        return self._with_factors([*self.factors, factor])

    def without_factor(self, factor: int | Sequence[str]) -> Self:
        """Remove a factor, given by its index in `factors` or by its variables in order.

        >>> len(jt.examples.misconception().without_factor(0).factors)
        3
        """
        index = self._index(factor)
        return self._with_factors(self.factors[:index] + self.factors[index + 1 :])

    def with_table(self, factor: int | Sequence[str], table: Table) -> Self:
        """Replace the values of a factor, given by its index in `factors` or by its variables in order."""
        factors, index = list(self.factors), self._index(factor)
        factors[index] = Factor(factors[index].variables, table)
        return self._with_factors(factors)

    def do(self, interventions: Mapping[Any, object]) -> Self:
        for name, state in interventions.items():
            self[name].forced(state)
        return self

    def code(self) -> Call:
        variables = [variable.code() for variable in self.variables]
        factors = [Call("Factor", [list(f.variables), f.values.tolist()], {}) for f in self.factors]
        return Call(type(self).__name__, [variables, factors], self._code_options)

    def to_networkx(self) -> Any:
        import networkx

        return networkx.Graph(super().to_networkx(), factors=self.factors)

    def sample(self, n: int, *, seed: Seed = None) -> Columns:
        # Factors give no order to draw in, so this takes a junction tree. pyproject.toml lists the import.
        from jt_widgets.queries import JunctionTree

        return JunctionTree(self).sample(n, seed=seed)

    def _index(self, factor: int | Sequence[str]) -> int:
        if isinstance(factor, int):
            if not 0 <= factor < len(self.factors):
                raise ModelError(f"There is no factor {factor}: the network has {len(self.factors)}.")
            return factor
        scope = as_names([factor] if isinstance(factor, str) else factor, "The variables of a factor")
        matches = [index for index, candidate in enumerate(self.factors) if candidate.variables == scope]
        if len(matches) != 1:
            raise ModelError(
                f"{len(matches)} factors are on {listing(scope)} in that order: give the factor's index."
            )
        return matches[0]

    def _with_factors(self, factors: Iterable[Factor]) -> Self:
        return self._rebuilt(self.variables, factors)

    def _renamed(self, old: str, new: str) -> Self:
        variables = [v.replace(name=new) if v.name == old else v for v in self.variables]
        factors = [
            Factor([new if name == old else name for name in f.variables], f.values)
            if old in f.variables
            else f
            for f in self.factors
        ]
        return self._rebuilt(variables, factors)

    def _restated(self, name: str, states: States, sources: Sequence[int | None]) -> Self:
        old, factors = self.states[name], list(self.factors)
        own = [index for index, factor in enumerate(factors) if name in factor.variables]
        # A factor of ones was never filled in, and stays neutral.
        filled = [index for index in own if (factors[index].values != 1).any()]
        # One factor shares out each interval's weight, or cutting an interval in two would double it.
        shares = old.overlap(states)
        sharer = min(filled, key=lambda index: len(factors[index].variables), default=None)
        for index in own:
            scope, values = factors[index].variables, factors[index].values
            axis = scope.index(name)
            if shares is not None and index == sharer:
                values = np.moveaxis(np.moveaxis(values, axis, -1) @ shares, -1, axis)
            else:
                values = restated(values, axis, old, states, sources, float(index not in filled))
            factors[index] = Factor(scope, values)
        variables = [v.replace(states=states) if v.name == name else v for v in self.variables]
        return self._rebuilt(variables, factors)


def _distinct(pairs: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Each edge once, the way round that it first comes."""
    first: dict[frozenset[str], tuple[str, str]] = {}
    for pair in pairs:
        first.setdefault(frozenset(pair), pair)
    return tuple(first.values())


def _plain(variable: Variable) -> Variable:
    """A variable as a bare `Variable`. A `Node` will do if it has no parents and no table."""
    if not isinstance(variable, Variable):
        raise ModelError(f"A Markov network takes states by name, or a list of Variable, not {variable!r}.")
    if variable.states.is_continuous:
        cause = "A Markov network has no equations, so {} cannot be continuous. Give it intervals."
        raise ModelError(say(cause, named(variable.name)))
    if type(variable) is Variable:
        return variable
    if getattr(variable, "parents", ()) or getattr(variable, "is_filled", False):
        raise ModelError(f"{variable.name!r} has parents or a table: a Markov network takes factors instead.")
    return Variable(variable.name, variable.states, label=variable.label, note=variable.note)
