"""Dynamic Bayesian networks: one step of a process, whose tables every step shares."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, NoReturn, Self

from jt_widgets.model.bayesian import BayesianNetwork
from jt_widgets.model.code import Call
from jt_widgets.model.directed import DirectedNetwork
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.model.monitor_size import STRIP_HEIGHT
from jt_widgets.model.network import Network, Positions
from jt_widgets.model.node import Node
from jt_widgets.model.previous import at_step, variable_and_lag, variable_and_step, variable_of
from jt_widgets.model.restating import changes, continued, successors
from jt_widgets.model.rules import Rule
from jt_widgets.model.samples import Seed, generator
from jt_widgets.model.simulated_series import SimulatedSeries, trial_states, with_shared_intervals
from jt_widgets.model.sketch import as_nodes
from jt_widgets.model.states import States
from jt_widgets.model.template import check_fits_name, earlier_roots, start_nodes, unrolled_nodes
from jt_widgets.support.arguments import one_or_more, whole_number
from jt_widgets.support.columns import Columns
from jt_widgets.support.errors import EvidenceError, ModelError, TooLargeError
from jt_widgets.support.labelled import Table
from jt_widgets.support.messages import Titles, named, say, worded

MOST_UNROLLED_NODES = 200_000


class DynamicNetwork(DirectedNetwork):
    """A process in time, given by one step whose parents may be `Previous`. `jt.track` follows it.

    Its edits take `Previous` as a parent, and `net["Rain[0]"]` and `with_table` reach a node of `start`.

    Args:
        nodes: The `Node`s of one step, or a sketch such as "Rain[t-1] -> Rain -> Umbrella".
        start: What replaces the nodes that look back, while there is no such step to look back to. Each has
            its variable's name. With a lag of 2, a second one that looks back one step may serve for step 1.
            One that is missing is not filled in.
        constant: The variables that never change. Their parents must be constant too.
        positions: The centres of some or all variables in a picture, by name.
        tables: By exact name, anything that `Node` takes as a table. "Rain[0]" names a node of `start`.
        title: Its title. `note` is any text about the whole model.

    Attributes:
        template: A plain network of the step, a root for each `Previous`, and the nodes of `start`.

    >>> tables = {"Rain": [[0.7, 0.3], [0.3, 0.7]], "Rain[0]": [0.5, 0.5]}
    >>> list(jt.DynamicNetwork("Rain[t-1] -> Rain", tables=tables).unroll(3))
    ['Rain[0]', 'Rain[1]', 'Rain[2]']
    """

    key, noun = "dynamic", "Dynamic network"
    strip_height = STRIP_HEIGHT
    template: BayesianNetwork

    def __init__(
        self,
        nodes: str | Iterable[Node] | Iterable[Sequence[object]] = (),
        start: Iterable[Node] = (),
        constant: Iterable[object] = (),
        positions: Positions | None = None,
        *,
        tables: Mapping[str, Table | Rule] | None = None,
        title: str = "",
        note: str = "",
    ) -> None:
        listed = as_nodes(nodes, {}, type(self).__name__)
        # A sketch makes a bare node of each name in it.
        step = [n for n in listed if n.parents or n.is_filled or not variable_and_lag(n.name)[1]]
        self._set_basics(step, positions, title, note)
        self._set(nodes=tuple(step), constant=tuple(self[name].name for name in one_or_more(constant)))
        self._check_roles()
        given, first = self.states, start_nodes(self, one_or_more(start))
        roots = earlier_roots(self, [*step, *first])
        self._set_template(BayesianNetwork([*step, *roots, *first], tables=tables))
        if any(node.parents for node in first):
            # The nodes of `start` may form a cycle that no later step has.
            self.unroll(self.lag)
        if self.lag and not self.is_exact:
            # The template has given each form of a `Continuous` variable intervals for one step alone.
            uncut = [name for name, own in given.items() if own.is_continuous and len(own) == 1]
            if uncut := [name for name in uncut if self[name].rule.text]:
                cut = {**self.states, **trial_states(self, uncut)}
                nodes = [node.replace(states=cut[variable_of(node.name)]) for node in self.template.nodes]
                self._set_template(BayesianNetwork(nodes))
            # This tries the equations on the values that earlier steps give them.
            self.unroll(self.lag + 1)

    def _set_template(self, template: BayesianNetwork) -> None:
        self._set_variables(bound := [template[name] for name in self])
        self._set(nodes=tuple(bound), template=template)
        self._set(topological_order=tuple(name for name in template.topological_order if name in self))
        self._set(real_valued=frozenset(map(variable_of, template.real_valued)))
        self._set(untabulated=frozenset(map(variable_of, template.untabulated)))

    def _check_roles(self) -> None:
        for node in self.nodes:
            remedy = "which a dynamic network has none of." + worded(
                python=" Add those to the nodes of model.unroll(steps).", widget=""
            )
            self.require(node.name, "chance", remedy)
            self._check_name(node.name)
        for name in self.constant:
            for parent in (parent for parent in self[name].parents if parent not in self.constant):
                cause = "{} never changes, so it cannot have the parent {}, which does."
                raise ModelError(say(cause, named(name), named(parent)))

    def _check_name(self, name: str) -> None:
        if self.variable_of(name) != name:
            raise ModelError(named(name) + " would read as a variable at some step. Rename it.")

    @cached_property
    def start(self) -> tuple[Node, ...]:
        """The nodes that serve the first steps, under their variables' names."""
        steps = ((node, variable_and_step(node.name)) for node in self.template.nodes)
        renamed = (node.renamed({node.name: name}) for node, (name, step) in steps if step is not None)
        return tuple(node.bound({own: self.template.states[own] for own in node.parents}) for node in renamed)

    @cached_property
    def lag(self) -> int:
        """The most steps that any node looks back."""
        return max((node.lag for node in self.nodes), default=0)

    @cached_property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        """The arcs within a step."""
        return tuple((parent, node.name) for node in self.nodes for parent in node.parents if parent in self)

    @cached_property
    def lagged_arcs(self) -> tuple[tuple[str, str, int], ...]:
        """The arcs from earlier steps, as parent, child and lag."""
        found = ((variable_and_lag(parent), node.name) for node in self.nodes for parent in node.parents)
        return tuple((parent, child, lag) for (parent, lag), child in found if lag)

    @cached_property
    def all_nodes(self) -> tuple[Node, ...]:
        return tuple(node for node in self.template.nodes if not variable_and_lag(node.name)[1])

    @cached_property
    def titles(self) -> Titles:
        """Those of the other nodes of `template` too."""
        own, others = super().titles, {name: self.variable_of(name) for name in self.template}
        return {name: own[of] + name.removeprefix(of) for name, of in others.items()}

    def variable_of(self, name: str) -> str:
        return variable_of(name)

    def node_at(self, name: str, step: int) -> Node:
        """The node of `template` that gives a variable at a step."""
        if step >= self[name].lag:
            return self[name]
        return next(
            self.template[own] for k in range(step, -1, -1) if (own := at_step(name, k)) in self.template
        )

    def unroll(self, steps: int) -> BayesianNetwork:
        """The plain network of the first steps. `Rain[0]` is Rain at the first. A constant keeps its name.

        >>> jt.DynamicNetwork("Rain[t-1] -> Rain -> Wet").unroll(2)["Wet[1]"].parents
        ('Rain[1]',)
        """
        if whole_number(steps, "The number of steps", 1) * len(self) > MOST_UNROLLED_NODES:
            raise TooLargeError(
                f"{steps:,} steps would make over {MOST_UNROLLED_NODES:,} nodes."
                + worded(python=" Use jt.track.", widget="")
            )
        return BayesianNetwork(unrolled_nodes(self, steps), title=self.title, note=self.note)

    def name_at(self, name: str, step: int) -> str:
        return name if name in self.constant else at_step(name, step)

    def finding_place(self, name: str) -> tuple[str, int | None]:
        return variable_and_step(name)

    def as_plain(self) -> NoReturn:
        raise ModelError(
            "This needs a plain network, not a dynamic one, which has no end. "
            + worded(
                python="Use jt.track(model, series), or model.unroll(steps) for a plain network.",
                widget="Remove its arcs from earlier steps.",
            )
        )

    def sample(self, steps: int, *, seed: Seed = None, series: int | None = None) -> Columns:
        """Draw a series, as a column for each variable with a row for each step. A constant repeats.

        A variable that has an equation, and is `Continuous` or on `Intervals`, gives numbers.

        Args:
            steps: The length of a series.
            seed: A whole number or a NumPy generator, for the same series every time.
            series: How many to draw. They follow one another, and a first column "series" numbers them.

        >>> jt.DynamicNetwork("Rain[t-1] -> Rain").sample(2, seed=0, series=3)["series"]
        (0, 0, 1, 1, 2, 2)
        """
        steps = whole_number(steps, "The number of steps")
        count = 1 if series is None else whole_number(series, "The number of series", 1)
        if series is not None and "series" in self:
            raise ModelError("The column 'series' numbers the series, so rename the variable of that name.")
        columns = SimulatedSeries(self, steps, count, generator(seed), strict=True).columns()
        if series is None:
            return columns
        return Columns({"series": tuple(row // steps for row in range(count * steps)), **columns})

    def __getitem__(self, name: object) -> Node:
        """A variable's node. "Rain[0]" gives its node of `start`, and "Rain[t-1]" its root in `template`."""
        template = vars(self).get("template")
        return (
            template[name]
            if template and name not in self and name in template
            else super().__getitem__(name)
        )

    def _forms(self, name: object) -> list[str]:
        """A variable's names in `template`: its own first."""
        own = variable_of(self[name].name)
        return [form for form in self.template if variable_of(form) == own]

    def _of(self, template: DirectedNetwork, constant: Iterable[str] | None = None) -> Self:
        """The network of an edited template. A node of `start` goes once no step needs it."""
        nodes = with_shared_intervals(template, self.template)
        step, start = {node.name: node for node in nodes if variable_of(node.name) == node.name}, []
        for node in nodes:
            name, first = variable_and_step(node.name)
            if first is not None and name in step and node.lag == first < step[name].lag:
                start.append(node.renamed({node.name: name}))
        constant = [name for name in (self.constant if constant is None else constant) if name in step]
        return self._rebuilt(step.values(), start, constant)

    def _with_roots(self, parents: Iterable[str]) -> BayesianNetwork:
        """The template, with a root for each of these parents that is at an earlier step."""
        new = [p for p in parents if p not in self.template and variable_and_lag(p)[1]]
        roots = (Node(parent, self[variable_and_lag(parent)[0]].states) for parent in new)
        return BayesianNetwork([*self.template.nodes, *roots])

    def with_constant(self, names: Iterable[object]) -> Self:
        """The network in which just these variables never change.

        >>> jt.DynamicNetwork("Coin -> Toss").with_constant(["Coin"]).unroll(2).arcs
        (('Coin', 'Toss[0]'), ('Coin', 'Toss[1]'))
        """
        return self._of(self.template, [variable_of(self[name].name) for name in one_or_more(names)])

    def redefined(self, node: Node) -> tuple[Self, list[str]]:
        if node.name not in self.template:
            self._check_name(node.name)
            return self._rebuilt([*self.nodes, node], self.start, self.constant), []
        check_fits_name(node.name, node.lag)
        network, remarks, name = self, list[str](), variable_of(node.name)
        if node.states != (old := self.states[name]):
            new, sources = continued(self, name, node.states, successors(name, old, node.states))
            network = self._restated(name, new, sources)
            remarks = list(changes(self, name, new, sources, redefined=node.name))
        return self._of(network._with_roots(node.parents).redefined(node)[0]), remarks

    def without_node(self, *names: object) -> Self:
        gone = {form for name in names for form in self._forms(name)}
        children = [node for node in self.nodes if node.name not in gone]
        return self._of(self._falling_back(children, gone).without_node(*gone))

    def with_edge(self, a: object, b: object) -> Self:
        """Make `a`, which may be `Previous`, the last parent of `b`. Its table so far then serves the start.

        >>> jt.DynamicNetwork("Rain -> Wet").with_edge(jt.Previous("Rain"), "Rain").lagged_arcs
        (('Rain', 'Rain', 1),)
        """
        template, child = self._with_roots([str(a)]), self[b]
        lag = variable_and_lag(parent := template[a].name)[1]
        check_fits_name(child.name, max(lag, child.lag))
        if lag > child.lag and child.name in self:
            template = template.with_node(child.renamed({child.name: at_step(child.name, child.lag)}))
        for name in self._children_like(child.name):
            if name == child.name or lag <= template[name].lag:
                template = template.with_edge(parent, name)
        return self._of(template)

    def without_edge(self, a: object, b: object) -> Self:
        """Remove an arc. A node that then no longer looks back takes its table from `start`, if filled in."""
        parent, child = (end.name for end in self._arc(a, b))
        template = self._falling_back([self[child]], {parent})
        for name in self._children_like(child):
            if parent in template[name].parents:
                template = template.without_edge(parent, name)
        return self._of(template)

    def _falling_back(self, children: Iterable[Node], gone: Set[str]) -> BayesianNetwork:
        """The template, where a child takes the table of `start` that has the parents which it will keep."""
        nodes = []
        for child in children:
            rest = child.replace(parents=[own for own in child.parents if own not in gone], table=None)
            first = self[own] if (own := at_step(child.name, rest.lag)) in self.template else None
            if first and first.is_filled and set(first.parents) - gone == set(rest.parents):
                earlier = first.renamed({first.name: child.name}).replace(**rest.causal_marks)
                nodes.append(earlier.replace(label=child.label, note=child.note))
        return self.template._replacing(*nodes)

    def _children_like(self, name: str) -> list[str]:
        """A node, and if it is of the step its nodes of `start`."""
        return [own for own in self._forms(name) if not variable_and_lag(own)[1]] if name in self else [name]

    def with_reversed_edge(self, a: object, b: object) -> Self:
        if variable_and_lag(self[a].name)[1] or self[a].lag or self[b].lag:
            raise ModelError(
                "An arc at a node that looks back cannot be reversed. Remove it, and draw the other."
            )
        return self._of(self.template.with_reversed_edge(a, b))

    def do(self, interventions: Mapping[Any, object]) -> Self:
        """Force variables into states at every step."""
        for name in checked_evidence(self.template, interventions):
            if name not in self:
                raise EvidenceError(
                    say("An intervention holds at every step, so it cannot be on {}.", named(name))
                    + worded(python=" For one step, use model.unroll(steps).do.", widget="")
                )
        return self._of(self.template.do(interventions)) if interventions else self

    def _with_nodes(self, nodes: Iterable[Node], cleared: Iterable[str] = ()) -> Self:
        template = self.template._with_nodes(nodes, cleared)
        return self if template is self.template else self._of(template)

    def _renamed(self, old: str, new: str) -> Self:
        self._check_name(new)
        names = {form: new + form.removeprefix(old) for form in self._forms(old)}
        constant = [names.get(name, name) for name in self.constant]
        return self._of(BayesianNetwork(node.renamed(names) for node in self.template.nodes), constant)

    def _restated(self, name: str, states: States, sources: Sequence[int | None]) -> Self:
        template = self.template
        for form in self._forms(name):
            template = template._restated(form, states, sources)
        return self._of(template)

    def to_networkx(self) -> Any:
        """The graph of one step, with the arcs from earlier steps in `graph["lagged_arcs"]`."""
        graph = super().to_networkx()
        graph.graph["lagged_arcs"] = self.lagged_arcs
        return graph

    def has_numbers_of(self, other: Network) -> bool:
        return isinstance(other, type(self)) and self.template.has_numbers_of(other.template)

    def code(self) -> Call:
        start = [node.code() for node in self.start] or None
        options = {"start": start, "constant": list(self.constant) or None, **self._code_options}
        return Call(type(self).__name__, [[node.code() for node in self.nodes]], options)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return False
        return set(self.constant) == set(other.constant) and self.template == other.template

    __hash__ = DirectedNetwork.__hash__
