"""How far each answer could be off, given the cases behind the tables.

Whole sets of tables are drawn from each row's Dirichlet posterior, and the engine answers them as one batch.
The prior is a weak one of its own. A fit's smoothing adds up over the rows of a network, and intervals that
are centred on its answer miss the truth far too often.
"""

from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from jt_widgets.compile.compilation import Compilation
from jt_widgets.engine import Batch, log_weights
from jt_widgets.model import Document, Marginal, Network, Node
from jt_widgets.model.evidence import finding_weights
from jt_widgets.model.rules import FullTable
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.queries.belief_text import given_text
from jt_widgets.queries.with_evidence import TreeWithEvidence
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.arrays import Array
from jt_widgets.support.description import Description, ResultCell, description, paragraph, table
from jt_widgets.support.display import Records, Result
from jt_widgets.support.errors import EvidenceError, ModelError, UnknownVariableError
from jt_widgets.support.immutable import FrozenDict, Immutable
from jt_widgets.support.messages import on_screen, say, worded
from jt_widgets.support.names import variable_listing
from jt_widgets.support.numerals import percentages
from jt_widgets.support.progress import checkpoint

# The cases that the prior adds to a row go from the first to the second over the draws. The weak end suits
# answers that sum over many rows, and the strong end a state that a row has never seen.
_PRIOR_CASES = 0.06, 1.5
# A drawn cell is never 0, so findings that are possible stay so.
_LEAST_DRAWN = 1e-15
# For target marginals, whose fit need be no closer than the draws can tell.
_MOST_ROUNDS, _CLOSE = 200, 1e-4


class CredibleInterval(NamedTuple):
    """The ends of a probability's credible interval."""

    low: float
    high: float


class Credible(Immutable, Result, Mapping[str, CredibleInterval]):
    """What `jt.credible` gives: `(low, high)` for each state of the target.

    Attributes:
        probabilities: The network's own answer, which always lies in the interval.
        certain: The nodes that bear on it and have no experience, whose numbers were taken as exact.

    >>> net = jt.BayesianNetwork([jt.Node("Rain", ["yes", "no"], table=[0.3, 0.7], experience=20)])
    >>> jt.credible(net, "Rain")
    <Credible: 95% intervals for the 2 states of 'Rain'>
    """

    target: str
    level: float
    probabilities: Mapping[str, float]
    certain: tuple[str, ...]
    _ends: Mapping[str, CredibleInterval]
    _network: Network
    _given: str
    _caveat: str

    def __init__(self, posterior: Posterior, target: str, level: float, found: "DrawnEnds") -> None:
        network, ends = posterior.network, map(CredibleInterval, *found.ends[target].tolist())
        self._set(target=target, level=level, probabilities=posterior[target], certain=found.certain)
        self._set(_ends=FrozenDict(zip(network.states[target], ends, strict=True)))
        self._set(
            _network=network, _caveat=found.caveat, _given=given_text(Document(network, posterior.evidence))
        )

    def __getitem__(self, state: object) -> CredibleInterval:
        return self._ends[self._network[self.target].state(state, UnknownVariableError)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ends)

    def __len__(self) -> int:
        return len(self._ends)

    def records(self) -> Records:
        rows = ((state, self.probabilities[state], *ends) for state, ends in self.items())
        return ["state", "probability", "low", "high"], rows

    def describe(self) -> Description:
        def row(state: str, text: str) -> list[ResultCell]:
            low, high = self[state]
            least, most = ends_text(low, high)
            return [state, text, least, {"text": "", "span": (low, self.probabilities[state], high)}, most]

        title = self._network.titles[self.target]
        rows = map(row, self, percentages(self.probabilities.values()))
        return description(
            paragraph(
                f"{100 * self.level:g}% credible intervals, from the cases behind the tables.",
                lead=f"{title}.",
            ),
            paragraph(self._given),
            table("Intervals", ["state", "probability", "low", "", "high"], rows, look="ranges"),
            paragraph(on_screen(certain_text(self.certain), self._network.titles)),
            paragraph(self._caveat),
        )

    def __repr__(self) -> str:
        return f"<Credible: {100 * self.level:g}% intervals for the {len(self)} states of {self.target!r}>"


def credible(
    network: object,
    target: object,
    evidence: Mapping[Any, object] | None = None,
    level: float = 0.95,
    *,
    draws: int = 1000,
) -> Credible:
    """Find how far each probability of a variable could be off, given the cases behind the tables.

    Each row of a table that has `experience`, or is not filled in, is drawn from a Dirichlet distribution.
    The interval holds the middle `level` of the answers, and is stretched to the network's own answer if
    need be. The draws are seeded. With 1,000, an end is off by about a fortieth of the interval's width.

    Other tables and all rules, such as noisy ones and equations, count as certain even if they were fitted.
    The result names them. The arcs and the states count as certain too.

    Args:
        network: A Bayesian network, its junction tree, or the result of `fit` or `learn`.
        target: A variable.
        evidence: Any findings.
        level: The chance that an interval holds the true probability.
        draws: How many sets of tables to draw.

    Raises:
        ModelError: If no table has experience, or the model is no Bayesian network.

    >>> fitted = jt.fit("Rain", {"Rain": ["yes"] * 30 + ["no"] * 70})
    >>> [round(end, 1) for end in jt.credible(fitted, "Rain")["yes"]]
    [0.2, 0.4]
    """
    if not isinstance(level, Real) or not 0 < level < 1:
        raise ModelError(f"The level is {level!r}: give a number between 0 and 1, such as 0.95.")
    # A result with findings of its own is refused below, as those would be ignored.
    if isinstance(network, Result) and not hasattr(network, "evidence"):
        network = getattr(network, "network", network)
    tree = network if isinstance(network, JunctionTree) else JunctionTree(network)
    name = tree.network[target].name
    check_experience(tree.network)
    posterior = tree.query(evidence, targets=None if tree.numeric else [name])
    found = drawn_ends(tree, posterior, [name], level, whole_number(draws, "The number of draws", 100))
    return Credible(posterior, name, level, found)


def check_experience(network: Network) -> None:
    nodes = network.as_bayesian("Error bars vary conditional tables, so they need a Bayesian network.").nodes
    if all(node.rule.counts is None for node in nodes):
        raise ModelError(
            "No table says how many cases stand behind it, and a rule or an equation cannot. "
            + worded(
                python="Fit full tables with jt.fit, or state it, as in jt.Node(..., experience=20).",
                widget="Use File > Fit from CSV, or fill in Cases under a full table.",
            )
        )


class DrawnEnds(NamedTuple):
    """For some variables, the low ends and the high ends by state; and what those leave out."""

    ends: dict[str, Array]
    certain: tuple[str, ...]
    caveat: str


def drawn_ends(
    tree: JunctionTree, posterior: Posterior, names: Sequence[str], level: float = 0.95, draws: int = 1000
) -> DrawnEnds:
    """The intervals around a `posterior` of the tree."""
    network, findings = tree.network.as_bayesian(""), posterior.evidence
    given, bearing = tree.with_evidence(findings), network.ancestral_set([*names, *findings])
    nodes = [node for node in network.nodes if node.name in bearing]
    varied = {node.name: node for node in nodes if _is_varied(node) and node.name not in network.untabulated}
    held = {n: finding_weights(f, network.states[n]) for n, f in findings.items() if isinstance(f, Marginal)}
    ends = {}
    for name, answers in zip(names, _drawn_answers(given, varied, names, held, draws), strict=False):
        low, high = np.quantile(answers, [(1 - level) / 2, (1 + level) / 2], axis=1)
        own = posterior.marginals[name]
        ends[name] = np.array([np.minimum(low, own), np.maximum(high, own)])
    certain = (n.name for n in nodes if n.name not in varied or (n.rule.counts is None and n.is_filled))
    return DrawnEnds(ends, tuple(certain), given.caveat(posterior))


def _is_varied(node: Node) -> bool:
    is_plain = isinstance(node.rule, FullTable) and node.rule.is_table_at_hand
    return is_plain and (node.rule.counts is not None or bool(node.unfilled_rows))


def _drawn_answers(
    given: TreeWithEvidence,
    varied: Mapping[str, Node],
    names: Sequence[str],
    held: Mapping[str, Array],
    draws: int,
) -> list[Array]:
    """The posteriors of `names` and then of `held`, by state and draw."""
    network = given.compiled.network
    findings = (name for name, variable in network.numbers.items() if variable in given.weights)
    model = Compilation.of(network, kept=network.ancestral_set([*names, *findings]))
    asked, problem = [model.numbers[name] for name in (*names, *held)], model.problem
    weights = model.renumbered(given.weights)
    batch = Batch(given.compiled.solver_for(model), weights, asked, "Finding error bars", own_tables=True)
    width, answers = batch.width(draws), []
    for start in range(0, draws, width):
        checkpoint("Finding error bars", start, draws)
        tables = [table[..., None] for table in problem.tables]
        priors = np.linspace(*_PRIOR_CASES, draws).take(range(start, start + width), mode="wrap")
        for name, node in varied.items():
            # Seeded by node, so that a target's interval does not depend on what else is asked.
            random, factor = np.random.default_rng([network.numbers[name], start]), model.numbers[name]
            tables[factor] = _drawn_table(node, priors, random).reshape(*problem.tables[factor].shape, width)
        logs = {
            v: np.tile(log_weights(w, problem.state_counts[v])[:, None], width) for v, w in weights.items()
        }
        answers.append(_solved(batch, tables, logs, asked, {model.numbers[n]: held[n] for n in held}, width))
    return [np.hstack(chunks)[:, :draws] for chunks in zip(*answers, strict=True)]


def _drawn_table(node: Node, priors: Array, random: np.random.Generator) -> Array:
    """By row, state and draw. Each draw's prior adds its cases to every row."""
    rows = node.table.reshape(-1, len(node.states), 1)
    counts = np.zeros(rows.shape) if node.rule.counts is None else node.rule.counts.reshape(rows.shape)
    gammas = random.standard_gamma(counts + priors / len(node.states)) + np.finfo(float).tiny
    drawn: Array = np.maximum(gammas / gammas.sum(axis=1, keepdims=True), _LEAST_DRAWN)
    if node.rule.counts is None:
        is_given = np.isin(range(len(rows)), node.unfilled_rows, invert=True)
        drawn[is_given] = rows[is_given]
    return drawn


def _solved(
    batch: Batch,
    tables: list[Array],
    logs: dict[int, Array],
    asked: list[int],
    held: Mapping[int, Array],
    width: int,
) -> list[Array]:
    """The posteriors of one chunk. Each draw meets the `held` marginals, by proportional fitting."""
    for _ in range(_MOST_ROUNDS):
        found = batch.run_own(tables, {v: own - own.max(axis=0) for v, own in logs.items()}, width)
        gaps = {v: np.abs(found[asked.index(v)] - target[:, None]).max() for v, target in held.items()}
        if max(gaps.values(), default=0) < _CLOSE:
            return found
        worst = max(gaps, key=gaps.__getitem__)
        is_possible = held[worst] > 0
        logs[worst][is_possible] += np.log(
            held[worst][is_possible, None] / found[asked.index(worst)][is_possible]
        )
    raise EvidenceError(
        "Some tables that the cases allow can hardly meet all the target marginals, so there are no "
        "error bars. Retract one of those findings."
    )


def certain_text(names: Sequence[str]) -> str:
    if not names:
        return ""
    return say(
        "Taken as certain, since no cases are known behind their numbers: {}.", variable_listing(names)
    )


def ends_text(low: float, high: float) -> list[str]:
    """Two percentages, with only the digits that the draws make sure."""
    error = min((high - low) / 40, 0.009)
    return [percentages([end, 1 - end], [min(error, end / 4, (1 - end) / 4)] * 2)[0] for end in (low, high)]
