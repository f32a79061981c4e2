"""The junction tree of a network: its structure by name, and queries on it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, Self, overload

from jt_widgets import engine
from jt_widgets.compile.compiled_network import CompiledNetwork
from jt_widgets.compile.findings import numbered_findings
from jt_widgets.compile.moralization import checked_order, factor_scopes
from jt_widgets.compile.named_tree import NamedCliqueTree
from jt_widgets.engine import Progress, Solver
from jt_widgets.io.interop import as_network
from jt_widgets.model import DirectedNetwork, Network
from jt_widgets.model.evidence import checked_evidence
from jt_widgets.model.samples import Seed, named_samples
from jt_widgets.queries.affordable import affordable_posterior
from jt_widgets.queries.exact import ExactQuery, ExactSource
from jt_widgets.queries.explanations import Explanation, Explanations, most_probable, most_probable_of
from jt_widgets.queries.posterior import Posterior
from jt_widgets.queries.scoring import query_many
from jt_widgets.queries.with_evidence import TreeWithEvidence
from jt_widgets.structure import CliqueTree, Order
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.columns import Columns
from jt_widgets.support.display import Displayable
from jt_widgets.support.errors import ModelError, TooLargeError
from jt_widgets.support.immutable import Immutable
from jt_widgets.support.memory import checked_limit
from jt_widgets.support.names import as_names
from jt_widgets.support.numerals import count

if TYPE_CHECKING:
    from jt_widgets.queries.numeric import NumericSolver

DEFAULT_WORK_LIMIT = 600


class Effort(NamedTuple):
    """What a query would take: the variables to condition on, their joint states, and a rough time."""

    variables: tuple[str, ...]
    slices: int
    seconds: float


class JunctionTree(NamedCliqueTree, Immutable, Displayable):
    """Exact inference on a Bayesian or Markov network, by a junction tree.

    Building it allocates no table, so a tree of any size can be looked at: see `cliques`, `sizes`, `edges`,
    `separators`, `order`, `fill_ins`, `width` and `total_size`. A network has the same tree in every process.
    A tree can be pickled and queried from several threads, and survives a failed or interrupted query.

    Args:
        network: A network, or a model of pgmpy or pyAgrum.
        order: How to eliminate. None takes the smallest tree of the heuristics "min-degree", "min-fill",
            "weighted-min-fill" and "min-weight". It anneals that briefly above 1.5 million cells, or above
            20,000 with 10 to 40 fill-ins. A heuristic's name takes that one, simplicial variables first, in
            time that is cubic in the width. "anneal" searches for some seconds. A list names the variables
            to eliminate first. Where min-fill meets over 64 neighbours, None and a list go on by the fewest
            neighbours, and `strategy` is "quick min-degree".
        memory_limit: In bytes. By default it is half of the least of free memory, JupyterHub's `MEM_LIMIT`,
            and the limits of the process's control group and of those around it.
        work_limit: The most seconds that a query which does not fit may be predicted to spend on
            conditioning, or 0 never to condition. Only the fitting of several `Marginal` findings can
            overrun the prediction, and is then stopped at the limit.

    >>> jt.JunctionTree(jt.examples.asia())
    <JunctionTree: 6 cliques, width 2, 40 cells>
    """

    network: Network
    memory_limit: float | None
    work_limit: float
    _compiled: CompiledNetwork

    def __init__(
        self,
        network: object,
        order: Order = None,
        memory_limit: float | None = None,
        work_limit: float = DEFAULT_WORK_LIMIT,
    ) -> None:
        network, limit = as_network(network), checked_limit(memory_limit)
        order, work_limit = checked_order(network, order), _checked_work_limit(work_limit)
        self._take(CompiledNetwork(network, order, limit, work_limit))

    def _take(self, compiled: CompiledNetwork) -> None:
        self._set(
            network=compiled.network, memory_limit=compiled.memory_limit, work_limit=compiled.work_limit
        )
        self._set(_compiled=compiled)
        if compiled.uses_drawn_tree:
            self._set(structure=compiled.drawn.tree)

    @cached_property
    def _solver(self) -> Solver:
        """The one that keeps the whole model's tables between queries."""
        return self._compiled.solver.with_problem(self._compiled.model.problem)

    @cached_property
    def numeric(self) -> "NumericSolver | None":
        """What answers in place of this tree, if the model's equations make numbers."""
        if self.network.is_exact:
            return None
        return numeric_solver(self.network.as_bayesian(""), self.memory_limit, self.work_limit)

    def _uses_whole(self, *, for_all: bool) -> bool:
        """A question about all variables has no smaller part, unless some rules come in pieces."""
        if not for_all and "_solver" not in vars(self) and self._compiled.has_cheaper_parts:
            # The whole tree's tables are not there yet, and are not worth making.
            return False
        return (for_all and not self._compiled.has_pieces) or self._compiled.fits()

    def query(
        self,
        evidence: Mapping[Any, object] | None = None,
        *,
        targets: Iterable[object] | None = None,
        work_limit: float | None = None,
        progress: Progress | None = None,
    ) -> Posterior:
        """The posterior marginals given the evidence. A tree that fits reuses the last query's work.

        Args:
            evidence: All findings, as a dict by variable or a row of a frame. A finding is a state, a set of
                states, a `Likelihood`, a `Marginal`, or a gap such as None. With several `Marginal` findings,
                the posterior meets them all and is nearest in Kullback-Leibler divergence to the one without.
            targets: The variables to answer for, by default all. Where the whole tree is too large, barren
                nodes and what is d-separated from the targets are left out. The latter is summed only when
                `log_z` or P(e) is read, which can then be refused.
            work_limit: Replaces the tree's for this query.
            progress: Called with `(done, total)` slices while conditioning, in place of a progress bar. An
                exception from it stops the query.

        Raises:
            ImpossibleEvidenceError: If the findings have no weight, or `Marginal` findings cannot be met to
                1e-10. Its `conflict` is minimal, unless the message says that showing so would pass a limit.
            TooLargeError: If it would pass the limits on memory and work. Nothing is allocated before.
            ModelError: If a Markov network gives every assignment the weight 0.

        >>> tree = jt.JunctionTree(jt.examples.asia())
        >>> round(tree.query({"asia": "yes", "dysp": "yes"})["tub"]["yes"], 4)
        0.0878
        """
        limit = self.work_limit if work_limit is None else _checked_work_limit(work_limit)
        compiled, findings = self._compiled, numbered_findings(self.network, evidence)
        names = None if targets is None else self._checked_names(targets, "The targets")
        asked = ExactQuery(compiled, findings, limit, progress)
        if self.numeric:
            found: Posterior = self.numeric.posterior(findings.evidence)
        elif self._uses_whole(for_all=names is None):
            found = asked.on_whole(self._solver)
        else:
            found = asked.on_part(*asked.parts(list(self.network) if names is None else names))
        return found if names is None else found.over(names, found.marginals)

    def affordable(self, evidence: Mapping[Any, object] | None = None) -> Posterior | None:
        """The exact marginals of as many variables as fit in memory and about five seconds, or None.

        It takes the findings' ancestors first, and never conditions. The time is predicted from the tables'
        shapes, so every machine answers the same variables.

        >>> len(jt.JunctionTree(jt.examples.asia()).affordable({"dysp": "yes"}))
        8
        """
        if self.numeric or self._compiled.fits():
            return self.query(evidence)
        return affordable_posterior(ExactQuery(self._compiled, numbered_findings(self.network, evidence)))

    def with_evidence(self, evidence: Mapping[Any, object] | None) -> TreeWithEvidence:
        """This tree with evidence entered, for the analyses. It raises whatever is wrong with that."""
        if self.numeric:
            return self.numeric.with_evidence(checked_evidence(self.network, evidence))
        source = self.query(evidence, targets=()).source
        assert isinstance(source, ExactSource)
        return TreeWithEvidence(
            self._compiled, self._solver if self._uses_whole(for_all=True) else None, source.weights
        )

    def effort(self, evidence: Mapping[Any, object] | None = None) -> Effort | None:
        """What a query of all variables would take, without running it. None if refused or not exact.

        That is the `variables` to condition on, their `slices`, and rough `seconds`. One slice means that the
        query fits. A tree that never conditions answers for the default `work_limit`.

        >>> jt.JunctionTree(jt.examples.asia()).effort().slices
        1
        """
        compiled, findings = self._compiled, numbered_findings(self.network, evidence)
        if self.numeric:
            return None
        try:
            if self._uses_whole(for_all=True):
                solver, weights = self._solver, findings.weights
            else:
                (model, weights), _ = ExactQuery(compiled, findings).parts(list(self.network))
                solver = compiled.solver_for(model)
            variables, slices, seconds = engine.effort(
                solver, weights, len(findings.targets), self.work_limit or DEFAULT_WORK_LIMIT
            )
        except TooLargeError:
            return None
        return Effort(tuple(solver.problem.names[variable] for variable in variables), slices, seconds)

    @overload
    def mpe(self, evidence: Mapping[Any, object] | None = None, k: None = None) -> Explanation: ...
    @overload
    def mpe(self, evidence: Mapping[Any, object] | None = None, *, k: int) -> Explanations: ...
    def mpe(
        self, evidence: Mapping[Any, object] | None = None, k: int | None = None
    ) -> Explanation | Explanations:
        """The most probable explanation: a state for every variable. With `k`, a list of the `k` best.

        The list is shorter if fewer are possible, and `k` times the number of variables may be at most
        2,000,000. The evidence and the errors are those of `query`. Numbers count by their shown states. If
        they have over 50,000 combinations, each equation counts as its `table`, as `caveat` then says.

        >>> jt.JunctionTree(jt.examples.asia()).mpe({"dysp": "yes"}).states["bronc"]
        'yes'
        """
        best = most_probable(self, evidence, 1 if k is None else whole_number(k, "k", 1))
        return best[0] if k is None else best

    def map(self, variables: Iterable[object], evidence: Mapping[Any, object] | None = None) -> Explanation:
        """Marginal MAP: the most probable states of some variables together, with the others summed out.

        It needs a table over each set of them that the others link, so it can be refused where `mpe` is not.

        >>> jt.JunctionTree(jt.examples.asia()).map(["tub", "lung"], {"xray": "yes"}).states
        {'tub': 'no', 'lung': 'yes'}
        """
        return most_probable_of(self, evidence, self._checked_names(variables, "The variables of a MAP"))

    def sample(self, n: int, evidence: Mapping[Any, object] | None = None, *, seed: Seed = None) -> Columns:
        """`n` exact and independent cases given the evidence, as a column of states for each variable.

        One call draws at most 100,000,000 cells. An equation on intervals gives numbers. With findings, such
        cases are not exact: they are resampled from weighted runs of the equations, so some repeat, or for
        rare findings drawn within the engine's cells. An equation with no draw holds in every case, unless
        its own number is a finding, which its parents then only come near.

        >>> list(jt.JunctionTree(jt.examples.asia()).sample(2, {"tub": "yes"}, seed=0)["either"])
        ['yes', 'yes']
        """
        if self.numeric:
            # Imported here, as it loads SciPy.
            from jt_widgets.queries.numeric_samples import numeric_samples

            return numeric_samples(self.numeric, checked_evidence(self.network, evidence), n, seed)
        return named_samples(self.network, self.with_evidence(evidence).drawn_states(n, seed))

    def query_many(
        self,
        cases: object,
        targets: Iterable[object] | None = None,
        *,
        evidence_probability: bool = False,
        gaps: object = None,
    ) -> Any:
        """The marginals of `targets`, by default all variables, with each row of `cases` as the evidence.

        A pandas or Polars frame gives one of its kind, and other tables give a dict of columns. There is a
        column such as "Rain=yes" for each state, and "impossible", which marks the rows that are all NaN.
        A number also has "Cost mean" and "Cost std", and a model that is not exact has each row's "error".
        `evidence_probability` adds each row's P(e) under that name, and "log_evidence_probability".
        `gaps` names more marks for a gap, as in `fit`.

        The rows are worked through in chunks that fit the memory limit, and a frame keeps its index. A column
        that names no variable is ignored with a warning. A row of sums or notes gets NaN and a warning. In a
        CSV file of several columns an empty line is skipped, but a line of bare separators is a case.

        >>> scores = jt.JunctionTree(jt.examples.asia()).query_many({"smoke": ["yes", "no"]}, ["lung"])
        >>> np.round(scores["lung=yes"], 2)
        array([0.1 , 0.01])
        """
        names = self._checked_names(self.network if targets is None else targets, "The targets")
        return query_many(self._compiled, cases, names, bool(evidence_probability), gaps)

    def _checked_names(self, names: Iterable[object], what: str) -> list[str]:
        if isinstance(names, Mapping):
            raise ModelError(
                f"{what} must be a list of names, not the dict {names!r}. Evidence comes after it."
            )
        return [
            self.network[name].name for name in as_names([names] if isinstance(names, str) else names, what)
        ]

    def with_network(self, network: object) -> Self:
        """The tree of an edited network. If only numbers changed, nothing is triangulated again.

        It keeps this tree's limits and `order`, less any variables that are gone.

        >>> tree = jt.JunctionTree(jt.examples.asia())
        >>> tree.with_network(tree.network.with_table("smoke", [0.2, 0.8])).cliques == tree.cliques
        True
        """
        network = as_network(network)
        if _shape(network) != _shape(self.network) or not (network.is_exact and self.network.is_exact):
            order = self._compiled.order
            order = tuple(name for name in order if name in network) if isinstance(order, tuple) else order
            tree = type(self)(network, order, self.memory_limit, self.work_limit)
            if self.numeric and tree.numeric and _has_same_numbers(network, self.network):
                tree.numeric.take_answers(self.numeric)
            return tree
        tree = object.__new__(type(self))
        tree._take(self._compiled.with_numbers_of(network))
        return tree

    @cached_property
    def structure(self) -> CliqueTree:
        """The tree of the graph as drawn, with variables numbered in the network's order."""
        return self._compiled.drawn.tree

    @property
    def strategy(self) -> str:
        """The name of what chose the elimination order."""
        return self._compiled.drawn.strategy

    @property
    def shortcut(self) -> str | None:
        """How the engine does better than this tree, in words. None if it works on this very tree."""
        compiled = self._compiled
        if self.network.untabulated:
            return "The engine cuts each number into cells of its own, on a tree that is not drawn."
        if compiled.uses_drawn_tree:
            return None if compiled.fits() else "The engine works only on what bears on each question."
        words = "The engine takes noisy nodes one cause at a time"
        if not compiled.fits():
            return f"{words}, and only those that bear on each question."
        cells = compiled.solver.cells
        return f"{words}, on a tree of {count(cells)} cells." if cells < self.total_size else None

    @cached_property
    def assignment(self) -> tuple[int, ...]:
        """The clique that takes each of the network's factors."""
        return self.structure.assign(factor_scopes(self.network))

    @property
    def predicted_memory(self) -> int:
        """A bound on the bytes that a query of all variables allocates."""
        if self.numeric:
            return self.numeric.most_memory
        if self._compiled.is_hopeless:
            return 8 * self.total_size
        return self._compiled.solver.predicted_memory

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JunctionTree) and (self.network, self.order) == (other.network, other.order)

    def __hash__(self) -> int:
        return hash((self.network, self.order))

    def __repr__(self) -> str:
        cliques = len(self.structure.cliques)
        return f"<JunctionTree: {cliques:,} cliques, width {self.width}, {count(self.total_size)} cells>"


def query(
    network: object, evidence: Mapping[Any, object] | None = None, *, targets: Iterable[object] | None = None
) -> Posterior:
    """Every variable's probabilities given the evidence, as from `JunctionTree.query`.

    It builds a junction tree for each call. To ask many questions of one network, keep a `JunctionTree`.

    Raises:
        ModelError: For an influence diagram, whose probabilities are in `jt.solve(diagram).posterior`.

    >>> round(jt.query(jt.examples.asia(), {"smoke": True})["lung"]["yes"], 6)
    0.1
    """
    return JunctionTree(network).query(evidence, targets=targets)


def numeric_solver(
    network: DirectedNetwork, memory_limit: float | None, work_limit: float
) -> "NumericSolver":
    """The solver of a model whose equations make numbers, which runs junction trees of their cells."""
    # Imported here, as it loads SciPy.
    from jt_widgets.queries.numeric import NumericSolver

    return NumericSolver(network, memory_limit, work_limit)


def _checked_work_limit(limit: object) -> float:
    if isinstance(limit, bool) or not isinstance(limit, Real) or not float(limit) >= 0:
        raise ModelError(f"work_limit is {limit!r}: give a number of seconds, or 0 never to condition.")
    return float(limit)


def _has_same_numbers(first: Network, second: Network) -> bool:
    return _shape(first) == _shape(second) and first.states == second.states and first.has_numbers_of(second)


def _shape(network: Network) -> object:
    counts = [(name, len(states)) for name, states in network.states.items()]
    return counts, network.scopes
