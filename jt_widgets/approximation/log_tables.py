"""Tables of logarithms."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from jt_widgets.structure import Scope
from jt_widgets.support.arrays import Array


class LogTable(NamedTuple):
    scope: Scope
    logs: Array

    def along(self, scope: Scope) -> Array:
        """The logs, ready to broadcast against a table over `scope`."""
        absent = [axis for axis, variable in enumerate(scope) if variable not in self.scope]
        order = [self.scope.index(variable) for variable in scope if variable in self.scope]
        return np.expand_dims(self.logs.transpose(order), absent)


def merged(tables: Iterable[LogTable]) -> list[LogTable]:
    """With each table on several variables added into one that covers it, which removes short loops."""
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
