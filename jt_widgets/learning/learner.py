"""From a raw table to a network: states, then arcs, then tables."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import reduce
from itertools import chain
from math import inf
from typing import Any

import numpy as np

from jt_widgets.io.tables import Cases, read_table
from jt_widgets.io.tables.cell_states import OTHER
from jt_widgets.learning.arcs import (
    Arc,
    constraints_of,
    drawn_network,
    given_arcs,
    unmeasured_names,
    unstated_arcs,
)
from jt_widgets.learning.learnt import Learnt
from jt_widgets.learning.options import LearningOptions
from jt_widgets.learning.parameters import FitSettings, fit_cases
from jt_widgets.learning.search.graphs import arcs_of, mask_of, members
from jt_widgets.learning.search.sample import Sample
from jt_widgets.learning.search.scores import ScoreName
from jt_widgets.learning.search.structure_search import Method, StructureSearch
from jt_widgets.learning.variable_specs import AS_ASKED, variable_specs
from jt_widgets.learning.weights import (
    WeightKind,
    are_distinct,
    as_effective_cases,
    count_doubt,
    like_counts,
    row_weights,
    weight_kind,
)
from jt_widgets.model import BayesianNetwork, Node, Variable
from jt_widgets.model.samples import Seed, generator
from jt_widgets.support.arguments import one_or_more
from jt_widgets.support.arrays import Index
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.messages import worded
from jt_widgets.support.names import listing
from jt_widgets.support.numerals import counted
from jt_widgets.support.progress import checkpoint, progress_bar

MOST_COLUMNS = 2_000


def learn(
    data: object,
    target: object = None,
    required: object = (),
    forbidden: object = (),
    tiers: Iterable[object] | None = None,
    max_size: float | None = None,
    seed: Seed = 0,
    *,
    allowed: object = None,
    max_parents: int | None = None,
    method: Method | None = None,
    score: ScoreName = "bic",
    bins: int | Mapping[Any, Any] | None = None,
    kinds: Mapping[Any, Any] | None = None,
    ignore: object = (),
    weights: object = None,
    weights_are: WeightKind | None = None,
    prior: float = 1,
    sheet: str | None = None,
    gaps: object = None,
    progress: bool = True,
) -> Learnt:
    """Learns a Bayesian network from a table: its variables, states, arcs and tables.

    Texts, truth values, a frame's categories, and codes with leading zeros or past 2**53 are "categories",
    from low to high where their words or the frame say so. Spellings that `fit` would match are one state,
    though genotypes such as AA and Aa stay apart. Up to 12 whole numbers are "numbers", a state for each.
    Other numbers, which may all carry one unit, are a "measurement", cut into intervals with open ends.
    Identifiers, dates and free text are left out, and rare texts share the state "(other)", unless their
    column is named in `kinds` or `bins`.

    Args:
        data: Any table that `fit` reads. A file's header is its first full row that is unlike those below.
        target: A column to predict. It sets the default method, and guides the bins.
        required: Arcs as (parent, child); or a network, which keeps its arcs, states, labels, notes and
            positions, and needs a column for each variable. Its `unstated_arcs` do not count as stated.
        forbidden: Arcs that must not be found. Both may be sketches, as in `BayesianNetwork`.
        tiers: Lists of columns, the earliest first. No arc leads to an earlier tier. Other columns are free.
        max_size: The most cells in the junction tree, by default 5,000,000. The arcs that cost least to lose
            are removed until it fits.
        seed: The same table, options and seed give the same network.
        allowed: The only arcs that may be found, the required ones among them. List an arc both ways to
            leave its direction to the search.
        max_parents: The most parents of any variable. At 1, "tan" gives naive Bayes. If this or `max_size`
            holds the search back, the data settles no direction: see `Network.unstated_arcs`.
        method: "orders", "hill-climbing" or, by default with a target, "tan".
        score: What the search raises: "bic", or "bdeu" with an equivalent sample size of 1.
        bins: A number of quantiles; or by column a number, edges or `Intervals`. Of three or more edges
            that span all the values, the outer two become open ends. By default there are 2 to 5 quantiles,
            or with a target up to 12 intervals by Fayyad and Irani's rule, or else halves. An edge that is
            not given moves to a round number, past at most a tenth of an interval's rows.
        kinds: By column, "categories", "numbers", "measurement" or a list of its states.
        ignore: Columns to leave out.
        weights: As in `fit`.
        weights_are: "counts" or "survey". Counts are assumed if no row repeats and half of all combinations
            have one, or if whole weights are named like count or n and some are small. Otherwise fractions,
            measurements or repeated rows mean a survey, and in any other case an error asks.
        prior: Added to the count of every table entry.
        sheet: The sheet of a workbook in which several hold a table.
        gaps: As in `fit`.
        progress: Whether to show a progress bar after a second.

    Raises:
        EvidenceError: For a cell in doubt, which it names: "12o" among numbers, one "femal" beside many
            "female", a possible gap code, or "4,200" where no other cell shows the decimal mark.
        ModelError: If constraints contradict one another, or the required arcs alone pass a limit.

    >>> jt.learn({"rain": ["yes", "no"] * 20, "wet": ["yes", "no"] * 20}, target="rain").network.edges
    (('rain', 'wet'),)
    """
    options = LearningOptions(
        target, required, forbidden, tiers, max_size, seed,
        method, score, bins, kinds, ignore, weights, prior, sheet, gaps, weights_are, allowed, max_parents,
    )  # fmt: skip
    with progress_bar(progress):
        return Learner(data, options).learn(progress=progress)


class Learner:
    """A table with checked options, from any of whose rows a network can be learnt, as each fold does.

    `rows` are those that have a value and a weight above 0. `weights` has a number for every row.
    """

    def __init__(self, data: object, options: LearningOptions, only: Iterable[object] | None = None) -> None:
        """`only` lists the columns to use, if not all."""
        self.options, self.table = options, read_table(data, options.sheet, options.gaps)
        self._drawn = drawn_network(options.required) or BayesianNetwork()
        drawn = [Variable(n.name, n.states, label=n.label, note=n.note) for n in self._drawn.nodes]
        required = given_arcs(self._drawn or options.required, "The required arcs")
        drawn += [Variable(name, states) for name, states in required.states.items() if states]
        self.specs, self.left_out = variable_specs(self.table, options, drawn)
        if only is not None:
            wanted = {self._used(name, "is in the network") for name in only}
            self.specs = [spec for spec in self.specs if spec.name in wanted]
        self.target = None if options.target is None else self._used(options.target, "is the target")
        for name in self._drawn:
            self._used(name, "is in the network")
        self._check_column_count()
        filled = reduce(np.logical_or, (spec.is_filled for spec in self.specs))
        self.weights = row_weights(self.table, options.weights, filled)
        self.rows = np.flatnonzero(filled & (self.weights > 0))
        if not len(self.rows):
            raise EvidenceError("The data has no row with a value in it and a weight above zero.")
        if options.weights is None and (suspect := self.count_suspect()):
            raise EvidenceError(count_doubt(suspect))
        if (self.weights[self.rows] != 1).any():
            self.options = replace(options, weights_are=options.weights_are or self._weight_kind())
            if self.options.weights_are == "survey":
                self.weights[self.rows] = as_effective_cases(self.weights[self.rows])
        self.required = tuple(
            (self._used(a, "is in a required arc"), self._used(b, "is in a required arc"))
            for a, b in required.links
        )
        for name in required.states:
            self._used(name, "is in the sketch")
        unstated = [*unstated_arcs(options.required), *options.unstated]
        self.unstated = set(self._arcs(unstated, "The unstated arcs"))
        self._unmeasured = {self._used(name, "is unmeasured") for name in unmeasured_names(options.required)}
        self._forbidden = self._arcs(options.forbidden, "The forbidden arcs")
        self._search = self._checked_search()

    def variables(self, rows: Index | None = None) -> list[Variable]:
        """The variables, with each measurement cut on these rows alone."""
        rows = self.rows if rows is None else rows
        weights, made, classes = self.weights[rows], dict[str, Variable](), None
        for spec in sorted(self.specs, key=lambda spec: spec.name != self.target):
            checkpoint("Choosing states", len(made), len(self.specs))
            made[spec.name] = variable = spec.variable(rows, weights, classes)
            if spec.name == self.target:
                classes = spec.column.coded(variable)[rows].astype(np.intp)
        return [made[spec.name] for spec in self.specs]

    def learn(self, rows: Index | None = None, *, progress: bool = False) -> Learnt:
        """`rows` are some of `self.rows`. `progress` says whether the result's later work shows a bar."""
        rows = self.rows if rows is None else rows
        variables, weights = self.variables(rows), self.weights[rows]
        cases = Cases.of(self.table, variables).take(rows)
        states = np.array(list(cases.states.values()))
        # The cases share the sample's array, which is as large as the table.
        cases.states.update(zip(cases.states, states, strict=True))
        sample = Sample(states, [len(v.states) for v in variables], None if (weights == 1).all() else weights)
        checkpoint("Searching for arcs")
        names = [variable.name for variable in variables]
        stated = [
            mask_of(p for p in members(mask) if (names[p], name) not in self.unstated)
            for name, mask in zip(names, self._search.constraints.required, strict=True)
        ]
        # The search gets a copy, so that the result does not hold on to its working memory.
        parents, untold = self._search.graph(replace(sample), generator(self.options.seed), stated)
        arcs = [(names[a], names[b]) for a, b in arcs_of(parents)]
        structure = self.network(variables, arcs, {(names[a], names[b]) for a, b in untold})
        fitted = fit_cases(structure, cases, weights, FitSettings(self.options.prior))
        return Learnt(
            fitted, self.options, self.target, self.left_out, self.notes(), self.required, self._forbidden,
            self.table, self.weights, self._search, sample, progress,
        )  # fmt: skip

    def network(
        self, variables: Iterable[Variable], arcs: Collection[Arc] = (), unstated: Collection[Arc] = ()
    ) -> BayesianNetwork:
        """The network with these arcs, and no tables."""
        nodes = (
            Node(
                v.name,
                v.states,
                list(dict.fromkeys(parent for parent, child in arcs if child == v.name)),
                label=v.label,
                note=v.note,
                unmeasured=v.name in self._unmeasured,
                unstated_parents=[parent for parent, child in unstated if child == v.name],
            )
            for v in variables
        )
        return BayesianNetwork(nodes, self._drawn.positions)

    def _weight_kind(self) -> WeightKind:
        values = np.array([spec.column.value_numbers[self.rows] for spec in self.specs])
        if kind := weight_kind(self.options.weights, self.weights[self.rows], values):
            return kind
        # Nobody counts the cases that have the same measurements.
        if any(spec.kind == "measurement" for spec in self.specs):
            return "survey"
        raise EvidenceError(
            "The weights could count cases that were alike, or be a survey's weights of single cases. "
            + worded(python="Pass weights_are='counts' or weights_are='survey'.", widget="Give their kind.")
        )

    def _name(self, heading: object) -> str:
        column = self.table[heading]
        return next((spec.name for spec in self.specs if spec.column is column), column.name)

    def _arcs(self, given: object, what: str) -> tuple[Arc, ...]:
        links = given_arcs(given, what).links
        names = {end: self._name(end) for end in dict.fromkeys(chain(*links))}
        return tuple((names[a], names[b]) for a, b in links)

    def _used(self, heading: object, role: str) -> str:
        name = self.table[heading].name
        if reason := self.left_out.get(name):
            remedy = worded(python=f"pass kinds={{{name!r}: 'categories'}}", widget="give it a kind")
            can_be_used = reason not in (AS_ASKED, "the weights", "empty")
            raise ModelError(
                f"The column {name!r} {role}, but it is left out: {reason}."
                + (" To use it all the same, " + remedy + "." if can_be_used else "")
            )
        return self._name(name)

    def _check_column_count(self) -> None:
        if not self.specs:
            reasons = listing(f"{name} ({reason})" for name, reason in self.left_out.items())
            raise EvidenceError(f"Every column is left out, so there is nothing to learn: {reasons}.")
        if len(self.specs) > MOST_COLUMNS:
            raise EvidenceError(
                f"The table has {len(self.specs):,} columns to use: the limit is {MOST_COLUMNS:,}."
            )

    def count_suspect(self) -> str | None:
        """A column that may hold counts, as it stands beside categories that repeat no combination."""
        for name in like_counts(self.table.columns.values()):
            others = [spec for spec in self.specs if spec.column.name != name]
            is_free = name != self.target and self.left_out.get(name) != AS_ASKED
            has_identifier = any(why == "an identifier" for own, why in self.left_out.items() if own != name)
            are_categories = others and all(spec.kind != "measurement" for spec in others)
            values = (spec.column.value_numbers[self.rows] for spec in others)
            if is_free and are_categories and not has_identifier and are_distinct(list(values)):
                return name
        return None

    def _checked_search(self) -> StructureSearch:
        options, names = self.options, [spec.name for spec in self.specs]
        if isinstance(options.tiers, set | frozenset | Mapping):
            raise ModelError("The tiers have no order: give a list of lists of columns, the earliest first.")
        tiers: dict[str, int] = {}
        for tier, headings in enumerate(one_or_more(options.tiers)):
            for name in map(self._name, one_or_more(headings)):
                if tiers.setdefault(name, tier) != tier:
                    raise ModelError(
                        f"The column {name!r} is in tiers {tiers[name] + 1} and {tier + 1}: keep one."
                    )
        allowed = None if options.allowed is None else set(self._arcs(options.allowed, "The allowed arcs"))
        max_parents = inf if options.max_parents is None else options.max_parents
        return StructureSearch(
            constraints_of(names, self.required, self._forbidden, tiers, allowed, max_parents),
            options.search_method,
            options.score,
            None if self.target is None else names.index(self.target),
            options.most_cells,
            max_parents,
        )

    def notes(self) -> tuple[str, ...]:
        notes = list(self.table.notes)
        if self.options.weights_are == "survey":
            notes.append(
                "Took the weights as a survey's, and scaled them to the effective number of cases."
                + worded(python=" If they count cases, pass weights_are='counts'.", widget="")
            )
        for spec in self.specs:
            if spec.kind == "categories" and not spec.given:
                notes += [
                    f"In {spec.name!r}, took {listing(others)} as {name!r}."
                    for name, *others in spec.column.merged_spellings
                    if name not in spec.pooled
                ]
            if spec.pooled:
                notes.append(f"In {spec.name!r}, took {counted(len(spec.pooled), 'rare text')} as {OTHER!r}.")
        return tuple(notes)
