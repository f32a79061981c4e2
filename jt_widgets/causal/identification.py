"""Whether the measured variables can tell a treatment's effect on an outcome, and how. It reads no number.

The test is the ID algorithm (Shpitser and Pearl 2006), in the form of Tian and Pearl (2002). A *district* is
a set of measured variables that hidden common causes link together.
"""

from collections.abc import Collection, Container, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, TypeAlias

import networkx as nx

from jt_widgets.model import Network
from jt_widgets.queries.analyses.separation import Dependence
from jt_widgets.structure import d_connected, open_path
from jt_widgets.structure.separation import Parents
from jt_widgets.support.errors import ModelError
from jt_widgets.support.messages import named, say, titled, worded
from jt_widgets.support.names import abridged, variable_listing

Strategy: TypeAlias = Literal["no effect", "adjustment", "front door", "general formula"]
# Sum a distribution down to the first set, and then keep the conditionals of the second.
Reduction: TypeAlias = tuple[Set[str], Set[str]]

MOST_PATHS = 20


@dataclass(frozen=True)
class Identification:
    """What the arcs say about one effect. `refusal` is empty if it may be worked out, or else says why not.

    Attributes:
        strategy: How it is identified, or None if it is not.
        adjusted_for: A smallest set that blocks the back-door paths, or the covariates of a front door.
        mediators: The variables of a front door.
        needed: The measured variables that the strategy reads, with parents before their children.
        open_path: If it is not identified, a back-door path that adjusting cannot block.
        unstated_arcs: Those of the network's that lie on some path between the treatment and the outcome.
    """

    treatment: str
    outcome: str
    strategy: Strategy | None = None
    adjusted_for: tuple[str, ...] = ()
    mediators: tuple[str, ...] = ()
    needed: tuple[str, ...] = ()
    open_path: tuple[str, ...] = ()
    unstated_arcs: tuple[tuple[str, str], ...] = ()
    refusal: str = ""

    @property
    def is_identified(self) -> bool:
        return self.strategy is not None

    @property
    def summary(self) -> str:
        """The refusal, or else the strategy, in a sentence."""
        adjusted, mediators = variable_listing(self.adjusted_for), variable_listing(self.mediators)
        if self.refusal:
            return self.refusal
        if self.strategy == "no effect":
            ends = named(self.treatment), named(self.outcome)
            return say("No chain of arcs leads from {} to {}, so the arcs allow no effect.", *ends)
        if self.strategy == "general formula":
            cause = "No adjustment or front door identifies the effect, but the ID algorithm does, from {}."
            return say(cause, variable_listing(self.needed))
        if self.mediators:
            also = say(", adjusting for {}", adjusted) if adjusted else ""
            return say("The effect is identified by the front door, through {}{}.", mediators, also)
        if adjusted:
            return say("Adjusting for {} blocks every back-door path.", adjusted)
        return "No back-door path is open, so nothing needs adjusting for."


def identify(
    network: Network, treatment: object, outcome: object, hidden: Iterable[object] = ()
) -> Identification:
    """Decide an effect from a network's arcs. Its `unmeasured` variables are hidden too.

    >>> identify(jt.BayesianNetwork("X <- U -> Y; X -> M -> Y"), "X", "Y", hidden=["U"]).mediators
    ('M',)
    """
    x, y = network[treatment].name, network[outcome].name
    if x == y:
        raise ModelError(named(x) + " is both the treatment and the outcome: choose two variables.")
    unseen = {*network.unmeasured, *(network[name].name for name in hidden)}
    found = _by_arcs(ancestral_parents(network, [y]), x, y, unseen)
    effect = say("The effect of {} on {} ", named(x), named(y))
    if unstated := _on_paths(network, network.unstated_arcs, x, y):
        return replace(found, unstated_arcs=unstated, refusal=effect + _unstated_cause(unstated))
    if found.is_identified:
        return found
    if culprits := [name for name in (x, y) if name in unseen]:
        cause = say("cannot be told from any data while {} is unmeasured.", named(culprits[0]))
    else:
        cause = say(
            "cannot be told from any data: the path {} stays open, as nothing measures {}. Measure a "
            "variable that blocks it, or one that carries the whole effect, or run an experiment.",
            Dependence(network, {}).spelt(found.open_path),
            variable_listing(name for name in found.open_path if name in unseen),
        )
    return replace(found, refusal=effect + cause)


def back_door_paths(network: Network, treatment: str, outcome: str) -> list[tuple[str, ...]]:
    """The shortest paths that enter the treatment and are open with no findings, up to `MOST_PATHS`.

    >>> back_door_paths(jt.examples.asia(), "bronc", "xray")
    [('bronc', 'smoke', 'lung', 'either', 'xray')]
    """
    # Such a path climbs against the arcs and then descends along them, so each variable has two copies.
    graph = nx.DiGraph()
    graph.add_nodes_from([start := (treatment, "up"), end := (outcome, "down")])
    for child, parents in ancestral_parents(network, [treatment, outcome]).items():
        graph.add_edges_from(((child, "up"), (parent, "up")) for parent in parents if child != outcome)
        if child != treatment:
            graph.add_edge((child, "up"), (child, "down"))
            graph.add_edges_from(((parent, "down"), (child, "down")) for parent in parents)
    if not nx.has_path(graph, start, end):
        return []
    walks = islice(nx.shortest_simple_paths(graph, start, end), 5 * MOST_PATHS)
    paths = ((walk, tuple(dict.fromkeys(name for name, _ in walk))) for walk in walks)
    return list(islice((path for walk, path in paths if len(path) == len(walk) - 1), MOST_PATHS))


def ancestral_parents(network: Network, names: Iterable[str]) -> Parents:
    """The parents of these variables and of their ancestors, in topological order."""
    wanted, parents = network.ancestral_set(names), {node.name: node.parents for node in network.nodes}
    return {name: parents[name] for name in network.topological_order if name in wanted}


def reductions(parents: Parents, x: str, y: str, measured: Set[str]) -> list[list[Reduction]] | None:
    """The formula of P(y | do(x)), or None if there is none.

    It is a product over districts, summed over their variables but y. Each list takes the joint distribution
    of the `measured` variables down to one district's factor.
    """
    hidden = parents.keys() - measured
    pending, formula = ancestors(parents, [y], parents.keys() - {x}) & measured, []
    while pending:
        seed = min(pending)
        district, scope, steps = _district(parents, seed, pending, hidden), measured, list[Reduction]()
        while scope != district:
            kept = ancestors(parents, district, hidden | scope) & scope
            smaller = _district(parents, seed, kept, hidden)
            if smaller == scope:
                return None
            steps.append((kept, scope := smaller))
        formula.append(steps)
        pending -= district
    return formula


def _by_arcs(parents: Parents, x: str, y: str, hidden: Set[str]) -> Identification:
    """The simplest strategy that identifies the effect. `parents` holds the outcome and its ancestors."""
    if x not in parents:
        return Identification(x, y, "no effect")
    if x in hidden or y in hidden:
        return Identification(x, y)

    def in_order(names: Container[str]) -> tuple[str, ...]:
        return tuple(name for name in parents if name in names)

    affected, measured = {x}, parents.keys() - hidden
    for name, own in parents.items():
        affected.update([] if affected.isdisjoint(own) else [name])
    back_doors, covariates = _without_arcs_from(parents, {x}), measured - affected
    # If any covariates block the back doors, all that are ancestors of the outcome do.
    if not (path := open_path(back_doors, x, y, covariates)):
        cut = _smallest_separator(back_doors, x, y, covariates)
        return Identification(x, y, "adjustment", in_order(cut), needed=in_order({x, y, *cut}))
    if reductions(parents, x, y, measured) is None:
        return Identification(x, y, open_path=tuple(path))
    # Drop each variable that the formula can do without. What is left may be a front door.
    for name in (*in_order(covariates), *reversed(in_order(affected - hidden - {x, y}))):
        if reductions(parents, x, y, measured - {name}) is not None:
            measured.remove(name)
    mediators, covariates = measured & affected - {x, y}, measured - affected
    if not _is_front_door(parents, x, y, mediators, covariates):
        return Identification(x, y, "general formula", needed=in_order(measured))
    return Identification(x, y, "front door", in_order(covariates), in_order(mediators), in_order(measured))


def _smallest_separator(parents: Parents, x: str, y: str, allowed: Container[str]) -> set[str]:
    """A minimum cut of the moral graph. Of equal ones it is the nearest to y, which gives least variance."""
    flows = nx.DiGraph()
    for name, own in parents.items():
        # An edge with no capacity has no limit.
        flows.add_edge((name, "in"), (name, "out"), **({"capacity": 1} if name in allowed else {}))
        for member in (name, *own):
            nx.add_path(flows, [(member, "out"), (name, "family"), (member, "in")])
    _, (near, far) = nx.minimum_cut(flows, (x, "out"), (y, "in"))
    return {name for name in parents if name in allowed and (name, "in") in near and (name, "out") in far}


def _is_front_door(parents: Parents, x: str, y: str, mediators: Set[str], covariates: Set[str]) -> bool:
    given = {x, *covariates}
    return (
        x not in ancestors(parents, [y], parents.keys() - mediators)
        and mediators.isdisjoint(d_connected(_without_arcs_from(parents, {x}), [x], covariates, covariates))
        and y not in d_connected(_without_arcs_from(parents, mediators), mediators, given, given)
    )


def _without_arcs_from(parents: Parents, names: Container[str]) -> Parents:
    return {name: [parent for parent in own if parent not in names] for name, own in parents.items()}


def ancestors(parents: Parents, names: Iterable[str], through: Container[str]) -> set[str]:
    """These variables, and those from which a chain of arcs leads to them within `through`."""
    found = set(names)
    for name in reversed(list(parents)):
        if name in found:
            found.update(parent for parent in parents[name] if parent in through)
    return found


def _district(parents: Parents, seed: str, among: Set[str], hidden: Set[str]) -> set[str]:
    arcs = ((p, name) for name in ancestors(parents, among, hidden) for p in parents[name] if p in hidden)
    return set(nx.node_connected_component(nx.Graph([(seed, seed), *arcs]), seed) & among)


def _on_paths(
    network: Network, arcs: Collection[tuple[str, str]], x: str, y: str
) -> tuple[tuple[str, str], ...]:
    """Those of the arcs that are on a path from x to y: they share a cycle with a link added between them."""
    if not arcs:
        return ()
    blocks = nx.biconnected_components(nx.Graph([*network.arcs, (x, y)]))
    block = next(own for own in blocks if {x, y} <= own)
    return tuple(arc for arc in arcs if block.issuperset(arc))


def _unstated_cause(arcs: Sequence[tuple[str, str]]) -> str:
    listed = abridged(titled(a) + " → " + titled(b) for a, b in arcs)
    cause = "rests on arcs whose direction a search could not tell, or a classifier imposed: {}. "
    return say(cause, listed) + worded(
        python=f"State those that lead from cause to effect, as in network.with_stated_arcs([{arcs[0]!r}]), "
        "and turn the others round with with_reversed_edge. Or give your own arcs, with data.",
        widget="State those that lead from cause to effect, and reverse the others.",
    )
