"""GeNIe's multi-attribute utilities. Ours simply add, so each weight is multiplied into its utility."""

from graphlib import CycleError, TopologicalSorter
from math import prod
from typing import NamedTuple

import numpy as np

from jt_widgets.io.formats.file_errors import BadFile, at_line, warn
from jt_widgets.io.formats.text import plain_number
from jt_widgets.io.formats.unchecked_network import Draft, NodeDraft, in_our_order
from jt_widgets.io.formats.xml_tree import Element
from jt_widgets.model.factor import aligned
from jt_widgets.support.arrays import Array
from jt_widgets.support.names import listing
from jt_widgets.support.table_checks import check_table_size

# A sum given by weights, and one given by expressions.
SUM_TAGS = ("mau", "maux")


class _Weights(NamedTuple):
    """A table of weights or utilities, with an axis for each of `names`."""

    names: tuple[str, ...]
    values: Array

    def combined(self, other: "_Weights", operation: np.ufunc) -> "_Weights":
        names = tuple(dict.fromkeys(self.names + other.names))
        first, second = (aligned(table.values, table.names, names) for table in (self, other))
        check_table_size(np.broadcast_shapes(first.shape, second.shape), "A weighted utility")
        with np.errstate(all="ignore"):
            return _Weights(names, np.asarray(operation(first, second)))


def apply_sums(draft: Draft, elements: list[Element]) -> None:
    """Multiply each sum's weights into its parts. A sum stays as a utility only for its constant."""
    sums = {element.id: element for element in elements}
    # What each utility or sum counts for in the total, which may depend on decisions.
    weights: dict[str, _Weights] = {}
    for name in _outermost_first(draft, sums):
        node, weight = draft.nodes[name], weights.pop(name, _Weights((), np.ones(())))
        with at_line(node.line):
            parts, constant = _terms(node, sums[name])
            for part, own in parts.items():
                share = weight.combined(own, np.multiply)
                weights[part] = weights[part].combined(share, np.add) if part in weights else share
            if constant.values.any():
                _set_table(draft, node, weight.combined(constant, np.multiply))
            else:
                del draft.nodes[name]
    for name, weight in weights.items():
        with at_line(draft.nodes[name].line):
            _weigh(draft, draft.nodes[name], weight)
    if sums:
        warn(f"The weights in {listing(sums)} are multiplied into the tables of the utilities, which add.")


def _outermost_first(draft: Draft, sums: dict[str, Element]) -> list[str]:
    parts = {name: [parent.name for parent in draft.nodes[name].parents] for name in sums}
    for node in draft.nodes.values():
        for parent in node.parents:
            if parent.name in sums and node.name not in sums:
                raise BadFile(f"The utility {parent.name!r} cannot be a parent of {node.name!r}.", node.line)
    try:
        return [name for name in TopologicalSorter(parts).static_order() if name in sums][::-1]
    except CycleError as error:
        name = error.args[1][0]
        raise BadFile(f"The utility {name!r} is a part of itself: remove an arc.", sums[name].line) from None


def _terms(node: NodeDraft, element: Element) -> tuple[dict[str, _Weights], _Weights]:
    """Each part's weight, and the constant. There is one set for each combination of the other parents."""
    parts = [parent.name for parent in node.parents if not parent.states]
    choosers = [parent for parent in node.parents if parent.states]
    shape = [len(parent.states) for parent in choosers]
    check_table_size(shape, f"The weights of {node.name!r}")
    if element.tag == "mau" and (part := element.optional("weights")):
        node.check_count("weights", len(given := part.numbers()), prod(shape) * len(parts))
        rows = np.column_stack([given.reshape(prod(shape), len(parts)), np.zeros(prod(shape))])
    elif expressions := element.all("expression"):
        from jt_widgets.io.formats.equations.genie import coefficients

        node.check_count("expressions", len(expressions), prod(shape))
        rows = np.array([coefficients(expression.text, node.name, parts) for expression in expressions])
    elif parts:
        raise BadFile(f"Expected <weights> or <expression> in the <{element.tag}> of {node.name!r}.")
    else:
        rows = np.zeros((prod(shape), 1))
    names = tuple(parent.name for parent in choosers)
    *tables, constant = (_Weights(names, in_our_order(column.reshape(shape), choosers)) for column in rows.T)
    return dict(zip(parts, tables, strict=True)), constant


def _weigh(draft: Draft, node: NodeDraft, weight: _Weights) -> None:
    assert isinstance(node.table, np.ndarray)
    table = _Weights(tuple(parent.name for parent in node.parents), node.table[..., 0])
    if (weight.values != 1).any():
        _set_table(draft, node, table.combined(weight, np.multiply))
        amount = f"by {listing(weight.names)}" if weight.names else plain_number(float(weight.values))
        node.note = f"{node.note}\nThe table includes its weight: {amount}.".lstrip()


def _set_table(draft: Draft, node: NodeDraft, table: _Weights) -> None:
    draft.reconnect(node, table.names)
    node.table = table.values[..., None]
