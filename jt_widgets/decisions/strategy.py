"""The optimal strategy of a solved diagram: a policy for each decision, and the probabilities under them."""

from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jt_widgets.compile.compiled_diagram import CompiledDiagram, StrongPlan
from jt_widgets.engine import InwardPass
from jt_widgets.model import BayesianNetwork, Evidence, InfluenceDiagram, Node
from jt_widgets.model.evidence import finding_weights
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.support.arrays import REPORTS_UNDERFLOW, Array, read_only


class OptimalStrategy:
    """The best policies, as read from an inward pass over the strong tree.

    For each decision, it has the requisite `observations` and the policy's table over those, in `tables`.
    It is also the `PosteriorSource` of its posterior.
    """

    log_total = 0.0

    def __init__(
        self,
        compiled: CompiledDiagram,
        plan: StrongPlan,
        solved: InwardPass,
        evidence: Evidence,
        memory_limit: float | None,
    ) -> None:
        self.diagram, self._compiled, self._plan, self._solved = compiled.diagram, compiled, plan, solved
        self.evidence, self._memory_limit = evidence, memory_limit
        self._requisite = compiled.timeline.requisite(evidence)
        self.observations = {name: tuple(self._requisite.get(name, ())) for name in compiled.timeline.order}
        self.tables: dict[str, Array] = {}
        # The open decisions' policies as the engine has them, by step.
        self._policies: dict[int, Array] = {}
        for name, observations in self.observations.items():
            if name in self._requisite:
                axes = plan.policy_axes(name, observations)
                self._policies[axes.turn] = policy = plan.engine.policy(solved, axes, compiled.ties)
                table = axes.arranged(policy)
            else:
                table = finding_weights(evidence[name], self.diagram.states[name])
            self.tables[name] = read_only(table)

    def option_utilities(self, name: str) -> Array:
        """Beside a policy's table, the expected utilities that it influences. A made decision has none."""
        if name in self.evidence:
            return np.full(len(self.diagram.states[name]), np.nan)
        affected = map(self.diagram.utilities.index, self._compiled.timeline.affected(name, self._requisite))
        axes = self._plan.policy_axes(name, self.observations[name])
        return axes.arranged(self._plan.engine.option_utilities(self._solved, axes, list(affected)))

    def with_table(self, node: Node, table: Array, held: InwardPass | None = None) -> InwardPass:
        """The inward pass if a node had this table. With `held`, the decisions go as they do in that pass."""
        return self._plan.engine.with_table(self._solved, *self._plan.model.replacement(node, table), held)

    def shortfalls(self, name: str, best: InwardPass | None = None, held: InwardPass | None = None) -> Array:
        """Beside a policy's table: how far each option is behind the best other one, here or in `best`.

        With `held`, the option itself is followed by the later policies of that pass.
        """
        axes, best = self._plan.policy_axes(name, self.observations[name]), best or self._solved
        return axes.arranged(self._plan.engine.shortfalls(best, held or best, axes, self._compiled.ties))

    def possible(self, observations: tuple[str, ...]) -> NDArray[np.bool]:
        """Whether each combination of their states can occur with the findings, under any decisions."""
        return np.asarray(self._under_any_decisions.joint(observations).values > 0)

    @cached_property
    def network(self) -> BayesianNetwork:
        """The plain network whose decisions have their policies for tables."""
        return self.carried_out(self.diagram)

    def carried_out(self, diagram: InfluenceDiagram) -> BayesianNetwork:
        """The same for a diagram that has these decisions and observations."""
        nodes = {node.name: node for node in diagram.nodes if node.states}
        for name, table in self.tables.items():
            old = nodes[name]
            nodes[name] = Node(
                name, old.states, self.observations[name], table, label=old.label, note=old.note
            )
        return BayesianNetwork(nodes.values(), {n: xy for n, xy in diagram.positions.items() if n in nodes})

    def posterior(self) -> Posterior:
        """From an outward pass over the same tree, unless that was cut down or a belief might underflow."""
        if self._plan is self._compiled.whole and REPORTS_UNDERFLOW:
            with suppress(FloatingPointError):
                layout = self._compiled.layout
                flat = self._plan.engine.marginals(self._solved, self._policies)
                return StrategyPosterior(layout, self.evidence, flat[: layout.offsets[-1]], self)
        return self._tree(self.network).query(self.evidence)

    def joint(self, variables: tuple[str, ...], work_limit: float | None) -> Array:
        return self._under_policies.source.joint(variables, work_limit)

    @property
    def log_z(self) -> float:
        return self._under_policies.log_z

    @cached_property
    def _under_policies(self) -> Posterior:
        return self._tree(self.network).query(self.evidence, targets=())

    @cached_property
    def _under_any_decisions(self) -> Posterior:
        return self._tree(self._compiled.layout.network).query(self.evidence, targets=())

    def _tree(self, network: object) -> JunctionTree:
        return JunctionTree(network, memory_limit=self._memory_limit)


class StrategyPosterior(Posterior):
    """A posterior under a strategy. Its network is built only if someone asks for it."""

    source: OptimalStrategy

    @property
    def network(self) -> BayesianNetwork:
        return self.source.network
