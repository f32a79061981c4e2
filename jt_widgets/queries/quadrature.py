"""Many cases on a model with numbers, all at once.

An observed number counts by its exact density, and an unknown one is summed over a grid. Rows that show the
same numbers share one variable elimination, in which the row is one more axis.
"""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jt_widgets.equations.chances import NoClosedForm, chances_between, chances_of_states
from jt_widgets.equations.outcomes import cells_of
from jt_widgets.equations.simulation import Runs
from jt_widgets.equations.terms import Applied, Term
from jt_widgets.io.tables import GAP, Cases
from jt_widgets.model import Network, Node
from jt_widgets.model.states import States
from jt_widgets.queries.scores import CaseScores, with_means
from jt_widgets.support.arrays import Array, Index, log_of
from jt_widgets.support.errors import TooLargeError

_MOST_CELLS = 2**21
# The axis of the rows, which comes last. No variable has this name.
_ROW = ""
# A grid is too coarse if one cell holds more than this, and too short if its outermost cells do.
_MOST_IN_CELL, _MOST_IN_ENDS = 0.2, 1e-5


class Axis(NamedTuple):
    """The state and the value of a variable at each place along an axis, which is its own or the rows'."""

    name: str
    states: Index
    values: Array
    edges: Array | None = None


class Quadrature:
    """The posteriors of rows in which each variable has a number in all or in none.

    A grid cuts each shown interval into `fineness` cells.

    Raises:
        NoClosedForm: If an equation that matters has none.
        TooLargeError: If an array would be too large. Fewer rows may do.
    """

    @np.errstate(all="ignore")
    def __init__(self, network: Network, cases: Cases, targets: Sequence[str], fineness: int) -> None:
        self._network, self._targets, self._rows = network, targets, cases.row_count
        seen = {name: own for name, own in cases.states.items() if (own != GAP).any()}
        needed = network.ancestral_set([*seen, *targets])
        nodes = [node for node in network.nodes if node.name in needed]
        self._axes = {node.name: self._axis(node, cases, fineness) for node in nodes}
        self._grids = [name for name, axis in self._axes.items() if axis.edges is not None]
        self._sizes = {axis.name: len(axis.states) for axis in self._axes.values()} | {_ROW: self._rows}
        self._factors: dict[tuple[str, ...], Array] = {(_ROW,): np.ones(self._rows)}
        self._log_scale = np.zeros(self._rows)
        for node in nodes:
            self._log_scale += _multiply(self._factors, *self._factor(node))
            if node.name in seen and (axis := self._axes[node.name]).name != _ROW:
                fits = (seen[node.name] == axis.states[:, None]) | (seen[node.name] == GAP)
                _multiply(self._factors, (node.name, _ROW), fits.astype(float))

    @np.errstate(all="ignore")
    def scores(self) -> tuple[CaseScores, NDArray[np.bool]]:
        """The scores, whose errors are NaN if they rest on a grid, and whether that resolves each row."""
        network, targets = self._network, self._targets
        scores = CaseScores.blank(network, targets, self._rows)
        posteriors = {name: self._posterior(name)[0] for name in dict.fromkeys([*targets, *self._grids])}
        scores.log_weights[:] = self._posterior()[1]
        is_resolved = np.isfinite(scores.log_weights)
        for chances in map(posteriors.__getitem__, self._grids):
            is_resolved &= (chances.max(axis=0) < _MOST_IN_CELL) & (chances[0] + chances[-1] < _MOST_IN_ENDS)
        for name, shown in scores.by_target(network, targets).items():
            is_in = (axis := self._axes[name]).states == np.arange(len(shown))[:, None]
            shown[:] = is_in if axis.name == _ROW else is_in @ posteriors[name]
        for place, name in enumerate(with_means(network, targets)):
            values = axis.values if (axis := self._axes[name]).name == _ROW else axis.values[:, None]
            scores.set_moments(place, values, posteriors[name])
        scores.errors[:] = np.nan if self._grids else 0
        return scores, is_resolved

    def _posterior(self, name: str = _ROW) -> tuple[Array, Array]:
        """A variable's probabilities by place on its axis and by row, and each row's log weight."""
        factors, log_scale = dict(self._factors), self._log_scale.copy()
        if name and self._axes[name].name == _ROW:
            return np.ones((1, self._rows)), log_scale

        def joined(variable: str) -> list[str]:
            return sorted({own for scope in factors if variable in scope for own in scope}, reverse=True)

        for _ in range(len(left := self._sizes.keys() - {name, _ROW})):
            left.remove(variable := min(sorted(left), key=lambda own: self._size(joined(own))))
            names = joined(variable)
            self._check_size(kept := tuple(own for own in names if own != variable))
            bucket = [scope for scope in factors if variable in scope]
            operands: list[Any] = [
                part for scope in bucket for part in (factors.pop(scope), [*map(names.index, scope)])
            ]
            message = np.einsum(*operands, [*map(names.index, kept)], optimize=True)
            log_scale += _multiply(factors, kept, message)
        weights = prod(own[:, None] if scope == (name,) != (_ROW,) else own for scope, own in factors.items())
        total = np.atleast_2d(weights).sum(axis=0)
        return weights / total, log_scale + log_of(total)

    def _axis(self, node: Node, cases: Cases, fineness: int) -> Axis:
        name, states = node.name, node.states
        found, numbers = cases.states.get(name, np.array([GAP])), cases.numbers.get(name, np.array([np.nan]))
        if states.edges and name in self._network.real_valued:
            if not np.isnan(numbers).any():
                return Axis(_ROW, found, numbers)
            edges = _grid(states, fineness)
            middles = np.convolve(edges.clip(edges[1], edges[-2]), [0.5, 0.5], "valid")
            return Axis(name, states.nearest(middles), middles, edges)
        values = np.zeros(len(states)) if states.bounds is None else states.bounds.lower
        if not states.edges and (np.abs(numbers - values[found]) > 0).any():
            raise NoClosedForm
        return (
            Axis(name, np.arange(len(states)), values) if GAP in found else Axis(_ROW, found, values[found])
        )

    def _factor(self, node: Node) -> tuple[tuple[str, ...], Array]:
        """The node's probability or density at each place of its family's axes."""
        own, states = self._axes[node.name], node.states
        is_free, parents = own.name != _ROW, {parent: self._axes[parent] for parent in node.parents}
        scope = sorted({axis.name for axis in parents.values()} | {own.name} - {node.name}, reverse=True)
        self._check_size([*scope, own.name] if is_free else scope)
        shape = [self._sizes[name] for name in scope]
        places = dict(zip(scope, np.indices(shape).reshape(len(scope), prod(shape)), strict=True))
        runs = Runs(
            prod(shape),
            {name: axis.states[places[axis.name]] for name, axis in parents.items()},
            {name: axis.values[places[axis.name]] for name, axis in parents.items()},
        )
        is_number = bool(states.edges) and node.name in self._network.real_valued
        if not (node.equation and node.name in self._network.untabulated):
            chances = np.broadcast_to(node.rule.rows([*runs.states.values()]), (runs.size, len(states))).T
        elif any(_is_step(part, self._grids) for part in node.equation.term.unique_terms()):
            raise NoClosedForm
        elif not is_number:
            chances = chances_of_states(node.equation.term, runs, cells_of(states), len(states))
        elif own.edges is not None:
            chances = chances_between(node.equation.term, runs, own.edges[:, None])
        else:
            values = own.values[places[_ROW]]
            ends = values + [[-1], [1]] * np.maximum(
                1e-5 * _finite_widths(states).min(), 1e-13 * np.abs(values)
            )
            chances = chances_between(node.equation.term, runs, ends) / (ends[1] - ends[0])
        if not (is_number and node.equation):
            chances = (
                chances[own.states] if is_free else chances[own.states[places[_ROW]], np.arange(runs.size)]
            )
        if is_number and not node.equation:
            chances = chances * (
                _shares(own, states)[:, None] if is_free else _shares(own, states)[places[_ROW]]
            )
        names, chances = [own.name] * is_free + scope, chances.reshape([-1] * is_free + shape)
        order = sorted(range(len(names)), key=names.__getitem__, reverse=True)
        return tuple(names[place] for place in order), chances.transpose(order)

    def _size(self, names: Sequence[str]) -> int:
        return prod(map(self._sizes.__getitem__, names))

    def _check_size(self, names: Sequence[str]) -> None:
        if self._size(names) > _MOST_CELLS:
            raise TooLargeError("The rows need too large a table.")


def _multiply(factors: dict[tuple[str, ...], Array], scope: tuple[str, ...], values: Array) -> Array:
    """Multiply a scope's factor, and scale it to a peak of 1 in each row. Gives the log of that scale."""
    values = values * factors[scope] if scope in factors else values
    peak = values.max(axis=tuple(range(len(scope) - (_ROW in scope))))
    factors[scope] = values / peak
    return log_of(np.asarray(peak))


def _finite_widths(states: States) -> Array:
    if not len(widths := states.widths[np.isfinite(states.widths)]) or not widths.all():
        raise NoClosedForm
    return widths


def _grid(states: States, fineness: int) -> Array:
    """Edges that cut each finite interval evenly, and go on in growing steps for over as far again."""
    widths, edges = _finite_widths(states), np.array(states.edges)[np.isfinite(states.edges)]
    inner = np.interp(np.arange(len(widths) * fineness + 1) / fineness, np.arange(len(edges)), edges)
    steps = np.linspace(0, 1, 4 * fineness + 1)[1:]
    below, above = (4 * width * steps + widths.sum() * steps**3 for width in widths[[0, -1]])
    return np.concatenate([[-np.inf], edges[0] - below[::-1], inner, edges[-1] + above, [np.inf]])


def _shares(axis: Axis, states: States) -> Array:
    """For a value that is uniform in its interval, each cell's share of that, or else the density."""
    _finite_widths(states)
    if axis.edges is None:
        return np.asarray(1 / states.widths[axis.states])
    finite = np.array(states.edges)[np.isfinite(states.edges)]
    return np.asarray(np.diff(axis.edges.clip(finite[0], finite[-1])) / states.widths[axis.states])


def _is_step(term: Term, grids: Sequence[str]) -> bool:
    """Whether it jumps somewhere inside a grid's cell, whose middle then misleads."""
    is_jump = isinstance(term, Applied) and term.function.form in ("truth", "steps")
    return is_jump and any(parent in grids for parent in term.number_parents)
