"""A dynamic network that has numbers as one of plain tables, over cells that are the same at every step."""

from collections.abc import Iterable, Mapping
from math import prod

import numpy as np

from jt_widgets.compile.compiled_series import Series
from jt_widgets.compile.continuous.discretisation import numbered_states, state_shares
from jt_widgets.compile.continuous.step_cuts import Coverage, knots_for
from jt_widgets.equations.cell_tables import CellTable
from jt_widgets.equations.decomposition import MANY_VALUES, Decomposition, Operation
from jt_widgets.equations.stand_ins import value_in_state
from jt_widgets.equations.windows import gaps_by_number, thresholds_by_number, window_cuts
from jt_widgets.model import DynamicNetwork, Likelihood, Node, Previous
from jt_widgets.model.previous import variable_and_lag, variable_of
from jt_widgets.model.simulated_series import SimulatedSeries
from jt_widgets.support.arrays import Array
from jt_widgets.support.piecewise import Piecewise
from jt_widgets.support.progress import checkpoint

_TRIAL_STEPS, _TRIAL_SERIES = 1000, 128
_FEWEST_CELLS, _MOST_CELLS = 12, 1000
# The cells of one table, of that table at all steps, and of one number at all steps.
_TABLE_CELLS, _SERIES_WORK, _SERIES_CELLS = 1.5e6, 3e9, 1e7
# A knot's probability is its density, scaled to be lost in rounding beside the other cells.
_KNOT_SHARE = 1e-16


def _lag_of(parents: Iterable[str]) -> int:
    return max((variable_and_lag(parent)[1] for parent in parents), default=0)


class StepProgram:
    """The `operations` that give a dynamic network's numbers, for a series in which some were `seen`.

    An operation is named after its node of the template, or is a part of that node's equation. `seen` has a
    number or NaN for each step. `coverage` is a first guess from a simulation, for `count` cells each.
    """

    def __init__(self, model: DynamicNetwork, seen: Mapping[str, Array], steps: int) -> None:
        self.model, self.steps, self.mark = model, steps, " #"
        while any(self.mark in name for name in model):
            self.mark += "#"
        self.seen = {name: own for name, own in seen.items() if not np.isnan(own).all()}
        for name in self.seen.keys() & model.constant:
            # A constant is one finding, in however many rows it stands.
            is_first = np.isin(np.arange(len(seen[name])), np.unique(seen[name], return_index=True)[1])
            self.seen[name] = np.where(is_first, seen[name], np.nan)
        forms = [node for node in model.template.nodes if not variable_and_lag(node.name)[1]]
        self.variables = {variable_of(n.name) for n in forms if n.equation} | model.real_valued
        # The tables of numbers that have no equation at some step, which give the interval to be uniform in.
        self.tabled: dict[str, Node] = {}
        self.operations = self._decomposed([n for n in forms if variable_of(n.name) in self.variables])
        self.coverage = self._simulated()
        self.count = self._affordable_count()

    def hidden(self, name: str) -> str:
        """The name of the variable whose states are a number's cells."""
        own, lag = variable_and_lag(name)
        return Previous(own + self.mark, lag) if lag else variable_of(name) + self.mark

    def states_of(self, name: str) -> int:
        return len((self.tabled.get(name) or self.model[name]).states)

    def steps_of(self, name: str) -> slice:
        """The steps at which a number means something. A part of an equation does only where that serves."""
        if name in self.model:
            return slice(0, None)
        form, lag = self.operations[name].owner, self.model.lag
        served = [step for step in range(lag + 1) if self.model.node_at(variable_of(form), step).name == form]
        return slice(served[0], None if lag in served else served[-1] + 1)

    def _decomposed(self, forms: list[Node]) -> dict[str, Operation]:
        states = self.model.template.states
        counts = {name: len(own) for name, own in states.items()}
        parts = Decomposition(counts, self.mark)
        for name in (name for name in states if variable_of(name) in self.variables):
            parts.operations[name] = Operation(name, name, None, MANY_VALUES)  # type: ignore[arg-type]
        for node in forms:
            if node.equation:
                plain = (p for p in node.equation.term.number_parents if p not in parts.operations)
                term = node.equation.term.with_values({p: value_in_state(p, states[p]) for p in plain})
            else:
                counts[drawn := f"{node.name}{self.mark}state"] = len(node.states)
                self.tabled[drawn] = node.renamed({node.name: drawn})
                term = value_in_state(
                    drawn, node.states if node.states.bounds is not None else numbered_states(counts[drawn])
                )
            parts.add(node.name, node.name, term)
        return {name: own for name, own in parts.operations.items() if not variable_and_lag(name)[1]}

    def _simulated(self) -> dict[str, Coverage]:
        model, random, found = self.model, np.random.default_rng(0), dict[str, Coverage]()
        steps = np.arange(min(self.steps, _TRIAL_STEPS) + model.lag)
        series = SimulatedSeries(model, len(steps), _TRIAL_SERIES, random, strict=False)
        runs = series.cases([name for name in model.template if variable_and_lag(name)[0] in model], steps)
        tabled = {variable_of(name.removesuffix(self.mark + "state")): name for name in self.tabled}
        runs.states.update(
            {name: runs.states[variable_of(name.rsplit(self.mark)[0])] for name in self.tabled}
        )
        thresholds, gaps = thresholds_by_number(self.operations), gaps_by_number(self.operations)
        for name, operation in self.operations.items():
            if variable_of(name) != name:
                continue
            if name not in model:
                runs.numbers[name] = runs.values(operation.term, runs.noise(random))
            values = runs.numbers.get(name, runs.states.get(name, np.zeros(0))).astype(float)
            # Many equations have a bound or a threshold at 0.
            edges = np.array([0, *(model.states[name].edges if name in model else ())])
            kept = edges if name in tabled or len(edges) < MANY_VALUES // 2 else edges[:1]
            for form in (form for form in {*thresholds, *gaps} if variable_of(form) == name):
                windows = window_cuts(gaps[form], values[np.isfinite(values)], MANY_VALUES // 2)
                kept = np.concatenate([kept, thresholds[form], windows])
            seen = self.seen.get(name, np.zeros(0))
            by_step = values.reshape(len(steps), -1)[self.steps_of(name)]
            found[name] = Coverage.of(by_step, seen[~np.isnan(seen)], kept)
        return found

    def _affordable_count(self) -> int:
        """By each table, and by what one step must remember of the earlier ones."""
        model = self.model
        remembered: set[str] = {
            Previous(name, k + 1) for name, _, lag in model.lagged_arcs for k in range(lag)
        }
        remembered.update(model.constant)
        numbers = [name for name in remembered if variable_of(name) in self.coverage]
        groups = [(tuple(remembered.difference(numbers)), numbers + numbers[:1])]
        groups += [
            (own.term.state_parents, [*own.term.number_parents, own.name]) for own in self.operations.values()
        ]
        work = min(_TABLE_CELLS, _SERIES_WORK / self.steps)
        count = min(_MOST_CELLS, _SERIES_CELLS / self.steps)
        for by_state, names in groups:
            covered = [self.coverage[variable_of(name)] for name in names]
            rows = prod(self.states_of(n if n in self.tabled else variable_of(n)) for n in by_state)
            rows *= prod(2 * len(own.atoms) + 1 for own in covered if not own.has_many_values)
            if many := sum(own.has_many_values for own in covered):
                count = min(count, (work / rows) ** (1 / many))
        return max(int(count), _FEWEST_CELLS)


class StepCells:
    """A program as a `network` of tables.

    It has the model's variables with their shown states, and a hidden variable for each number. That one's
    states are its `cells`, then *knots* at the numbers seen, and last one for being no number.

    Args:
        program: The model's operations.
        coverage: What each number's cells must cover.
        count: The cells of each number.
        guards: The ever wider cells beyond each end.
    """

    def __init__(
        self, program: StepProgram, coverage: Mapping[str, Coverage], count: int, guards: int
    ) -> None:
        self.program, self.coverage = program, coverage
        self.cells, self.values = dict[str, Piecewise](), dict[str, Piecewise]()
        self._hairs, self._knots = dict[str, Array](), dict[str, Array]()
        read = {variable_of(name) for own in program.operations.values() for name in own.term.number_parents}
        for name, own in coverage.items():
            cuts = own.cuts(count if own.has_many_values else max(count // 8, MANY_VALUES), guards)
            self.cells[name], self._hairs[name] = cells, _ = cuts.cells()
            self._knots[name] = knots = np.zeros(0)
            if name in program.seen:
                most, edges = count if name in read else 2 * count, program.model.states[name].edges
                self._knots[name] = knots = knots_for(program.seen[name], most, edges)
            lower = np.concatenate([cells.lower, knots - own.is_whole / 2, [np.nan]])
            upper = np.concatenate([cells.upper, knots + own.is_whole / 2, [np.nan]])
            self.values[name] = Piecewise.flat(lower, upper, np.ones(len(lower)), own.is_whole)
        # What turns the log of the findings' probability in `network` into the model's own.
        self.log_scale, self._tables = 0.0, dict[str, Array]()
        for done, name in enumerate(coverage):
            checkpoint("Cutting numbers into cells", done, len(coverage))
            self._tabulate(name)

    def series(self, given: Series, *, by_density: bool = False) -> Series:
        """The findings for `network`. A number between two knots weighs on both.

        With `by_density`, the heaviest cell is the densest, rather than the widest.
        """
        program, states, soft = self.program, dict(given.states), dict(given.soft)
        for name, values in self.values.items():
            rows, seen = dict[int, Likelihood](), program.seen.get(name, np.full(program.steps, np.nan))
            if by_density and (widths := np.nan_to_num(values.widths)).any():
                densities = Likelihood(1 / np.maximum(widths, widths[widths > 0].min()))
                rows = dict.fromkeys(np.flatnonzero(np.isnan(seen)).tolist(), densities)
                rows = {0: rows[0]} if name in program.model.constant and rows.get(0) else rows
            soft[hidden := program.hidden(name)] = rows
            if len(steps := np.flatnonzero(~np.isnan(seen))):
                knots, first = self._knots[name], len(self.cells[name].lower)
                places, shares = np.divmod(np.interp(seen[steps], knots, first + np.arange(len(knots))), 1)
                states[hidden] = np.full(len(seen), -1)
                states[hidden][steps[shares == 0]] = places[shares == 0]
                for step, place, share in zip(
                    *(own[shares > 0] for own in (steps, places, shares)), strict=True
                ):
                    weights = np.zeros(len(values.lower))
                    weights[int(place) : int(place) + 2] = 1 - share, share
                    rows[int(step)] = Likelihood(weights)
        return Series(given.lengths, states, soft)

    def network(self, floor: float) -> DynamicNetwork:
        """With `floor` added to every probability of a number."""
        program, model = self.program, self.program.model
        # A node of `start` serves only while the step's looks too far back, so each must keep its lag.
        clock = Node(program.mark.strip() + program.mark + "clock", ["now"], table=[1])
        step = [clock, *program.tabled.values()]
        step += [self._shown(name) if name in program.variables else model[name] for name in model]
        start = [node for node in model.start if node.name not in program.variables]
        for form, own in program.operations.items():
            name, table = variable_of(form), self._tables[form] + floor
            table[:, len(self.cells[name].lower) : -1] *= _KNOT_SHARE
            parents = [*own.term.state_parents, *map(program.hidden, own.term.number_parents)]
            if form == own.owner and (lag := _lag_of(model[form].parents)) > _lag_of(parents):
                parents.append(Previous(clock.name, lag))
            states = numbered_states(table.shape[1])
            node = Node(program.hidden(name), states, parents, table if parents else table[0])
            (step if form == name else start).append(node)
        constant = [node.name for node in step if node.name.split(program.mark)[0] in model.constant]
        return DynamicNetwork(step, start, constant)

    def _shown(self, name: str) -> Node:
        if len(states := self.program.model.states[name]) == 1:
            return Node(name, states)
        with np.errstate(invalid="ignore"):
            shares = np.vstack(
                [state_shares(self.values[name], states)[:-1], np.ones(len(states)) / len(states)]
            )
        return Node(name, states, [self.program.hidden(name)], shares)

    def _tabulate(self, name: str) -> None:
        """A number's table in the step and at the start. Their knots share a scale."""
        program, knots, found = self.program, self._knots[name], dict[str, tuple[Array, Array]]()
        for own in (own for own in program.operations.values() if variable_of(own.name) == name):
            weights = {parent: np.ones(program.states_of(parent)) for parent in own.term.state_parents}
            rows = CellTable(
                own.term, weights, {p: self.values[variable_of(p)] for p in own.term.number_parents}
            )
            table = rows.probabilities(self.cells[name].lower[1:], self._hairs[name])
            chances = np.reshape([rows.log_chances(knot) for knot in knots], (len(knots), len(table), 2))
            masses, densities = np.nan_to_num(chances, nan=-np.inf, neginf=-np.inf).T
            # A number is an atom of its equation if it can be.
            found[own.name] = table, np.where(np.isfinite(masses).any(axis=0), masses, densities)
        scale = max(logs.max(initial=-700) for _, logs in found.values())
        self.log_scale += float((scale - np.log(_KNOT_SHARE)) * np.isfinite(program.seen.get(name, ())).sum())
        for form, (table, logs) in found.items():
            lost = 1 - table.sum(axis=1)
            self._tables[form] = np.column_stack([table, np.exp(logs - scale), lost * (lost > 1e-9)])
