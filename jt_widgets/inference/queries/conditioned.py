"""A network with its evidence as numbers: where every question beyond the marginals starts."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from jt_widgets.inference.joint import ExactSource
from jt_widgets.inference.plans.problem import Problem, log_weights, split_observed
from jt_widgets.inference.plans.schedule import Schedule
from jt_widgets.inference.plans.scheduling import build_schedule
from jt_widgets.inference.queries.arithmetic import Arithmetic, log_of, shares
from jt_widgets.inference.queries.batches import Derivatives, Held, chunk_size, chunks, derivatives
from jt_widgets.inference.queries.passes import Passes
from jt_widgets.model import Array
from jt_widgets.structure import factor_scopes

if TYPE_CHECKING:
    from jt_widgets.inference.junction_tree import JunctionTree


class Conditioned:
    """Possible evidence, with each target marginal replaced by the likelihood that brings it about.

    Without the whole network's `schedule`, the observed variables are cut out of `problem`, and are in `cut`.
    """

    def __init__(self, source: ExactSource, schedule: Schedule | None) -> None:
        self.network, self.memory_limit, self._source = source.network, source.memory_limit, source
        self.numbers = {name: number for number, name in enumerate(self.network)}
        self.cut, weights = ({}, source.weights) if schedule else split_observed(source.weights)
        self.problem = Problem.of(self.network).cut(self.cut)
        counts = self.problem.state_counts
        self.findings = {v: log_weights(weight, counts[v])[:, None] for v, weight in weights.items()}
        self._given_schedule = schedule

    @classmethod
    def of(cls, tree: "JunctionTree", evidence: Mapping[Any, object] | None) -> "Conditioned":
        """Raises whatever a query would. A query that had to cut the tree down is followed in that."""
        source = cast(ExactSource, tree.query(evidence, work_limit=0)._source)
        return cls(source, tree._engine.blueprint.schedule if source.cliques is tree.structure else None)

    def cut_down(self) -> "Conditioned":
        return Conditioned(self._source, None)

    @cached_property
    def schedule(self) -> Schedule:
        problem = self.problem
        return self._given_schedule or build_schedule(
            problem.state_counts, problem.scopes, self._source.cliques.order
        )

    def inward(self, arithmetic: Arithmetic, work: str, held: Held | None = None) -> Passes:
        chunk_size(self.schedule, self.memory_limit, work, held)
        factors = list(map(arithmetic.from_values, self.problem.tables))
        return Passes(self.schedule, arithmetic, factors, self.findings)

    def marginals_by_state(self, name: str, work: str) -> tuple[Array, dict[str, Array]]:
        """The marginal of `name`, and the others given each of its states: NaN given an impossible one."""
        leaves = self.schedule.findings
        log_z, logs = self._split(name, np.eye(len(self.network.states[name])), leaves, work)
        given = {}
        for other, v in self.numbers.items():
            whole = np.full((len(self.network.states[other]), len(log_z)), -np.inf)
            whole[self._span(v)] = logs[leaves[v]] + self.findings.get(v, 0)
            given[other] = shares(whole)
        del given[name]
        return shares(log_z), given

    def factor_derivatives(self, name: str, cases: Array, work: str) -> tuple[Array, list[Array]]:
        """With each column of `cases` as one more likelihood on `name`: log Z, and log dZ by each factor."""
        log_z, logs = self._split(name, cases, range(self.schedule.factor_count), work)
        wholes = []
        for table, (factor, scope) in enumerate(
            zip(self.network.factors, factor_scopes(self.network), strict=True)
        ):
            wholes.append(np.full((*factor.values.shape, len(log_z)), -np.inf))
            kept = wholes[-1][tuple(map(self._span, scope))]
            kept[...] = logs[table].reshape(kept.shape)
        return log_z, wholes

    def _split(self, name: str, cases: Array, leaves: Sequence[int], work: str) -> Derivatives:
        variable, schedule, count = self.numbers[name], self.schedule, cases.shape[1]
        weights = log_of(cases)[self._span(variable)] + self.findings.get(variable, 0)
        # The callers make a copy of the derivatives.
        cells = 2 * count * sum(schedule.sizes[leaf] for leaf in leaves)
        size = chunk_size(schedule, self.memory_limit, work, Held(8 * cells, work, "Use fewer states"))
        whole = Derivatives(
            np.empty(count), {leaf: np.empty((schedule.sizes[leaf], count)) for leaf in leaves}
        )
        for chunk in chunks(count, size):
            part = derivatives(
                schedule, self.problem.tables, {**self.findings, variable: weights[:, chunk]}, leaves
            )
            whole.log_z[chunk] = part.log_z
            for leaf in leaves:
                whole.logs[leaf][:, chunk] = part.logs[leaf]
        return whole

    def _span(self, variable: int) -> slice:
        """The states of a variable that `problem` has."""
        return slice(self.cut[variable], self.cut[variable] + 1) if variable in self.cut else slice(None)
