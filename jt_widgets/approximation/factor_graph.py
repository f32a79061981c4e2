"""All tables laid end to end, so that one NumPy call works on every factor."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from jt_widgets.approximation.log_tables import LogTable
from jt_widgets.support.arrays import Array, Index, sum_by


def joined(parts: Sequence[Index]) -> Index:
    return np.concatenate([np.empty(0, np.intp), *parts], axis=None)


class FactorGraph:
    """Messages and tables as flat arrays, with index arrays that lead from one to the other.

    A link joins a factor to one of its variables. Its message has one slot for each state of that variable.
    A cell is a non-zero number of a table. It has one entry for each link of its factor, which names the
    slot of the state that the cell stands for. `constant` sums the logs of the tables without variables.
    """

    def __init__(self, counts: Sequence[int], tables: Sequence[LogTable]) -> None:
        offsets = np.cumsum([0, *counts])
        alike = defaultdict(list)
        for number, table in enumerate(tables):
            alike[table.logs.shape].append(number)
        self.constant = sum(float(tables[number].logs) for number in alike.pop((), []))
        logs, cells, slots, states, links, factors, variables = [np.empty(0)], [], [], [], [], [], []
        cell_count = slot_count = link_count = 0
        for shape, numbers in alike.items():
            stack = np.array([tables[number].logs for number in numbers])
            scopes = np.array([tables[number].scope for number in numbers])
            members, *indices = np.nonzero(stack > -np.inf)
            logs.append(stack[members, *indices])
            for axis, count in enumerate(shape):
                cells.append(cell_count + np.arange(len(members)))
                slots.append(slot_count + members * count + indices[axis])
                states.append(offsets[scopes[:, axis], None] + np.arange(count))
                links.append(link_count + np.arange(len(numbers)).repeat(count))
                factors.append(np.array(numbers))
                variables.append(scopes[:, axis])
                slot_count, link_count = slot_count + len(numbers) * count, link_count + len(numbers)
            cell_count += len(members)
        self.cell_logs = np.concatenate(logs)
        self.cell_of_entry, self.slot_of_entry = joined(cells), joined(slots)
        self.state_of_slot, self.link_of_slot = joined(states), joined(links)
        self.factor_of_link, self.variable_of_link = joined(factors), joined(variables)

    def by_cell(self, entries: Array) -> Array:
        return sum_by(self.cell_of_entry, entries, len(self.cell_logs))
