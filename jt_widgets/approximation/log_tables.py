"""Tables of logarithms, and which variables they tie together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import networkx as nx

from jt_widgets.model.factor import aligned
from jt_widgets.structure import Graph, Scope
from jt_widgets.support.arrays import Array


class LogTable(NamedTuple):
    scope: Scope
    logs: Array

    def along(self, scope: Scope) -> Array:
        """The logs, ready to broadcast against a table over `scope`."""
        return aligned(self.logs, self.scope, scope)


def merged(tables: Iterable[LogTable]) -> list[LogTable]:
    """Add each table of several variables into another that has all of them. This removes short loops."""
    kept: list[LogTable] = []
    tables_of: dict[int, set[int]] = defaultdict(set)
    for table in sorted(tables, key=lambda table: -len(table.scope)):
        if len(table.scope) > 1 and (covering := set.intersection(*(tables_of[v] for v in table.scope))):
            host = kept[min(covering)]
            kept[min(covering)] = LogTable(host.scope, host.logs + table.along(host.scope))
        else:
            for variable in table.scope:
                tables_of[variable].add(len(kept))
            kept.append(table)
    return kept


def colours(groups: Sequence[Sequence[int]], scopes: Iterable[Scope]) -> list[int]:
    """A colour for each group of variables. Groups of one colour share no table, so all can move at once."""
    group_of = {variable: number for number, group in enumerate(groups) for variable in group}
    graph = Graph.of_scopes(map(len, groups), ([group_of[v] for v in scope] for scope in scopes))
    chosen = nx.greedy_color(nx.Graph(dict(enumerate(graph.neighbours))), lambda nodes, _: sorted(nodes))
    return [chosen[number] for number in range(len(groups))]
