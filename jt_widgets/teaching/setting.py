"""The arguments of a lesson, checked."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from numbers import Integral
from typing import Any

from jt_widgets.compile.moralization import checked_order, moral_graph
from jt_widgets.compile.shown_states import over_shown_states
from jt_widgets.io.interop import as_model
from jt_widgets.model import Evidence, Marginal
from jt_widgets.model.evidence import checked_evidence, describe_finding
from jt_widgets.queries import JunctionTree
from jt_widgets.structure import Graph, Order
from jt_widgets.structure.layout.tree_layout import tree_centre
from jt_widgets.support.arguments import one_or_more
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.messages import named, say, worded
from jt_widgets.teaching.wording import braced


class Setting:
    """A lesson's network, findings, order, root and targets, checked, with the graph and tree that follow.

    With `nearest_root`, variables that share no clique name the clique that has most of them.
    """

    def __init__(
        self,
        network: object,
        evidence: Mapping[Any, object] | None,
        order: Order = None,
        root: object = None,
        target: object = None,
        *,
        nearest_root: bool = False,
    ) -> None:
        self.network = as_model(network)
        if not len(self.network):
            raise ModelError("The network has no variables, so there is nothing to step through: add some.")
        self.names = list(self.network)
        self.evidence: Evidence = checked_evidence(self.network, evidence)
        self.order = checked_order(self.network, order)
        self.targets = self._variables(target)
        is_number = isinstance(root, Integral) and not isinstance(root, bool)
        # The root by its variables, which keep their meaning under another order.
        self.asked_root = self._clique(int(str(root))) if is_number else self._variables(root)
        # A wrong root is refused even by a lesson that has none, since the widget can go on to one that has.
        self._root = self._find_root(nearest_root) if self.asked_root else None

    def over_shown_states(self) -> "Setting":
        """The same with plain tables in place of equations that make numbers."""
        if self.network.is_exact:
            return self
        plain = copy(self)
        plain.network, plain.evidence = over_shown_states(self.network, self.evidence)
        vars(plain).pop("tree", None)
        return plain

    def _variables(self, given: object) -> tuple[str, ...]:
        names = tuple(dict.fromkeys(self.network[name].name for name in one_or_more(given)))
        return tuple(sorted(names, key=self.names.index)) if isinstance(given, set | frozenset) else names

    def named(self, vertices: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.names[vertex] for vertex in vertices)

    def finding_text(self, name: str) -> str:
        return describe_finding(name, self.evidence[name], self.network.states[name])

    def named_pairs(self, pairs: Iterable[tuple[int, int]]) -> tuple[tuple[str, str], ...]:
        return tuple((self.names[a], self.names[b]) for a, b in pairs)

    @cached_property
    def graph(self) -> Graph:
        return moral_graph(self.network)

    @cached_property
    def tree(self) -> JunctionTree:
        return JunctionTree(self.network, self.order, work_limit=0)

    @cached_property
    def root(self) -> int:
        """The root clique: by default the centre of the tree."""
        return tree_centre(self.tree.edges) if self._root is None else self._root

    def _clique(self, number: int) -> tuple[str, ...]:
        cliques = self.tree.cliques
        if not 0 <= number < len(cliques):
            raise ModelError(
                f"There is no clique {number} to be the root: give a number from 0 to {len(cliques) - 1}, "
                "or the name of a variable as text."
            )
        return cliques[number]

    def _find_root(self, may_be_near: bool) -> int:
        asked, cliques = set(self.asked_root), self.tree.cliques
        nearest = max(cliques, key=lambda clique: len(asked.intersection(clique)))
        if not may_be_near and not asked.issubset(nearest):
            raise ModelError(
                f"No clique holds all of {braced(self.asked_root)} to be the root. Try {braced(nearest)}."
            )
        return cliques.index(nearest)

    @property
    def root_variable(self) -> str:
        return (self.asked_root or self.names)[0]

    def check_findings_are_tables(self) -> None:
        for name, finding in self.evidence.items():
            if isinstance(finding, Marginal):
                raise EvidenceError(
                    say("The target marginal on {} is fitted by propagating again and again, ", named(name))
                    + "which no lesson shows. Give a state or a "
                    + worded(python="jt.Likelihood instead.", widget="likelihood instead.")
                )

    def check_possible(self) -> None:
        """Refuse impossible evidence. An ordinary query finds it fastest, and names the findings."""
        if self.evidence or self.network.log_total is None:
            tree = self.tree if self.order is None else JunctionTree(self.network, work_limit=0)
            tree.query(self.evidence)
