"""The arcs that a user gives, and the constraints that they put on a search."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from math import inf
from typing import Any, TypeAlias

from jt_widgets.io.interop import as_network
from jt_widgets.io.interop.optional_libraries import class_names
from jt_widgets.learning.search.graphs import ArcConstraints, mask_of
from jt_widgets.model import BayesianNetwork, Network
from jt_widgets.model.sketch import Sketch, as_sketch
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import named, say, titled, worded
from jt_widgets.support.numerals import counted

Arc: TypeAlias = tuple[str, str]


def drawn_network(given: Any) -> BayesianNetwork | None:
    """The network, if `given` is one with states rather than bare arcs."""
    is_model = isinstance(given, Network) or class_names(given, "pyagrum") or class_names(given, "pgmpy")
    if not is_model or is_bare_graph(given):
        return None
    refusal = "A Markov network has no arcs to keep. Give a Bayesian network, or a list of arcs."
    return as_network(given).as_bayesian(refusal)


def is_bare_graph(given: Any) -> bool:
    """Whether it is a directed graph of networkx, or one of pgmpy that has no tables yet."""
    return "DiGraph" in class_names(given, "networkx") and not getattr(given, "cpds", None)


def given_arcs(given: Any, what: str) -> Sketch:
    """The arcs of a network, a graph, a sketch or a list."""
    if is_bare_graph(given) and given.graph.get("lagged_arcs"):
        raise ModelError(
            "This graph is one step of a dynamic network, and lacks the arcs from earlier steps."
        )
    given = drawn_network(given) if isinstance(given, Network) else given
    return as_sketch(list(given.edges) if isinstance(given, Network) or is_bare_graph(given) else given, what)


def unstated_arcs(given: Any) -> list[Arc]:
    """Those of a network, or those of a graph that `to_networkx` has marked. Any other arcs are stated."""
    if is_bare_graph(given):
        return [(str(a), str(b)) for a, b, is_unstated in given.edges(data="unstated") if is_unstated]
    return list(given.unstated_arcs) if isinstance(given, Network) else []


def unmeasured_names(given: Any) -> list[str]:
    """Those of a network, those of a graph that `to_networkx` has marked, or pgmpy's `latents`."""
    if isinstance(given, Network):
        return list(given.unmeasured)
    marked = [name for name, mark in given.nodes(data="unmeasured") if mark] if is_bare_graph(given) else []
    return list(map(str, [*marked, *getattr(given, "latents", ())]))


def check_acyclic(arcs: Iterable[Arc]) -> None:
    BayesianNetwork(node.replace(states=["any"]) for node in as_sketch(arcs).nodes())


def constraints_of(
    names: Sequence[str],
    required: Sequence[Arc],
    forbidden: Sequence[Arc],
    tiers: Mapping[str, int],
    allowed: Container[Arc] | None = None,
    max_parents: float = inf,
) -> ArcConstraints:
    """No arc leads from a later tier to an earlier one. A variable in no tier is free."""
    check_acyclic(required)
    barred = set(forbidden)

    def leads_back(parent: str, child: str) -> bool:
        return parent in tiers and child in tiers and tiers[parent] > tiers[child]

    def is_allowed(*arc: str) -> bool:
        return allowed is None or arc in allowed

    for parent, child in required:
        arc = say("The arc {} → {} is required, but ", titled(parent), titled(child))
        if (parent, child) in barred:
            raise ModelError(arc + "also forbidden: choose one.")
        if not is_allowed(parent, child):
            raise ModelError(arc + "it is not among the allowed arcs: add it to those.")
        if leads_back(parent, child):
            raise ModelError(arc + "it leads from a later tier to an earlier one: change one of those.")

    def masks(holds: Callable[[str, str], bool]) -> list[int]:
        return [mask_of(n for n, parent in enumerate(names) if holds(parent, child)) for child in names]

    wanted = set(required)
    for child, count in Counter(child for _, child in wanted).items():
        if count > max_parents:
            parents = counted(count, "required parent")
            cause = say("{} has {}, and the limit is {}. ", named(child), parents, max_parents)
            raise ModelError(cause + worded(python="Raise max_parents.", widget="Pin fewer arcs into it."))
    return ArcConstraints(
        masks(lambda *arc: arc in wanted),
        masks(lambda a, b: a != b and is_allowed(a, b) and (a, b) not in barred and not leads_back(a, b)),
    )
