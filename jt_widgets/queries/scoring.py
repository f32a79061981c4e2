"""Many queries at once: the posterior of some targets given each row of a table."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from operator import length_hint
from typing import Any

import numpy as np
from narwhals.dependencies import is_into_dataframe

from jt_widgets.compile.compilation import Compilation
from jt_widgets.compile.compiled_network import CompiledNetwork
from jt_widgets.compile.findings import numbered_findings
from jt_widgets.engine import Batch
from jt_widgets.io.tables import Cases, DataTable, read_cases, read_table, table_like
from jt_widgets.model import Network
from jt_widgets.queries.exact import ExactQuery
from jt_widgets.queries.scores import CaseScores, with_means
from jt_widgets.support.errors import ImpossibleEvidenceError, ModelError, TooLargeError
from jt_widgets.support.memory import default_limit, too_large
from jt_widgets.support.names import listing
from jt_widgets.support.progress import checkpoint

_BYTES_PER_COLUMN = 2000
# Reading a column also takes some working memory for each row.
_BYTES_PER_OBJECT, _MOST_OBJECTS = 100, 2**16


def query_many(
    compiled: CompiledNetwork, data: object, targets: Sequence[str], evidence_probability: bool, gaps: object
) -> Any:
    """`JunctionTree.query_many`, which describes it."""
    network, limit = compiled.network, compiled.memory_limit or default_limit()
    headings = [f"{name}={state}" for name in targets for state in network.states[name]]
    headings += [f"{name} {moment}" for name in with_means(network, targets) for moment in ("mean", "std")]
    if repeated := [heading for heading, uses in Counter(headings).items() if uses > 1]:
        raise ModelError(f"Two result columns would be named {repeated[0]!r}: ask for those targets apart.")
    # Outside a frame, each score also becomes a Python float in a tuple.
    row_bytes = (8 if is_into_dataframe(data) else 48) * (len(headings) + 2 + 2 * evidence_probability)

    def result(rows: int, case_bytes: int) -> tuple[int, str, str]:
        """The bytes that it takes, and the words for refusing it."""
        size = rows * row_bytes + case_bytes + _BYTES_PER_COLUMN * len(headings)
        work = f"Scoring {rows:,} cases in {len(headings):,} columns"
        advice = "Name fewer targets, score the cases in parts"
        if size > limit:
            raise too_large(work, size, limit, advice)
        return size, work, advice

    # What cannot fit is refused before it is read.
    result(*_cost_of_reading(data))
    table, cases = read_findings(network, data, gaps)
    held = result(cases.row_count, sum(column.nbytes for column in cases.states.values()))
    # A Markov network's weights are probabilities only once they are divided by its total.
    log_total = compiled.total() if evidence_probability and network.is_exact else 0
    scores = score_cases(compiled, cases, targets, held, exact_weights=evidence_probability)
    moments = (own for pair in zip(scores.means, scores.stds, strict=True) for own in pair)
    columns = dict(zip(headings, [*scores.chances, *moments], strict=True))
    columns["impossible"] = scores.log_weights == -np.inf
    if not network.is_exact:
        columns["error"] = scores.errors
    if evidence_probability:
        # A number's density may pass 1.
        logs = np.minimum(scores.log_weights - log_total, 0 if network.is_exact else np.inf)
        logs = np.where(cases.filled_rows, logs, 0)
        with np.errstate(under="ignore", over="ignore"):
            columns |= {"evidence_probability": np.exp(logs), "log_evidence_probability": logs}
    # A row that is no case keeps its place, so that the scores line up with the table.
    for column in columns.values():
        column[list(table.skipped)] = False if column.dtype == bool else np.nan
    return table_like(data, columns)


def read_findings(network: Network, data: object, gaps: object) -> tuple[DataTable, Cases]:
    """A table whose rows are findings. The user's call is warned of any columns and rows that are not."""
    table = read_table(data, gaps=gaps, network=network)
    cases = read_cases(network, table)
    if unused := cases.unused_columns:
        warnings.warn(f"No variable matches the columns {listing(unused)}: ignored.", stacklevel=4)
    if table.notes:
        warnings.warn(" ".join(table.notes), stacklevel=4)
    return table, cases


def score_cases(
    compiled: CompiledNetwork,
    cases: Cases,
    targets: Sequence[str],
    held: tuple[int, str, str] | None = None,
    *,
    exact_weights: bool = False,
) -> CaseScores:
    """The targets' posteriors in each case.

    A finite log weight means something only with `exact_weights`. `held` is the memory that the caller needs.
    """
    network = compiled.network
    cases = cases._replace(
        numbers={name: own for name, own in cases.numbers.items() if name in network.real_valued}
    )
    if not network.is_exact:
        # Imported here, as it loads SciPy.
        from jt_widgets.queries.number_scoring import score_numbers

        return score_numbers(compiled, cases, targets)
    batch, model = _batch(compiled, cases, targets)
    if batch and held:
        batch.reserve(*held)
    scores = CaseScores.blank(network, targets, cases.row_count)
    if batch and model:
        columns = {model.numbers[name]: states for name, states in cases.states.items()}
        for chunk, log_z, marginals in batch.run(columns, cases.row_count):
            scores.log_weights[chunk] = log_z
            if marginals:
                np.concatenate(marginals, out=scores.chances[:, chunk])
    else:
        # A case by itself needs far less: its own gaps are left out, and its findings cut the model apart.
        for row in range(cases.row_count):
            checkpoint("Scoring", row, cases.row_count)
            query = ExactQuery(compiled, numbered_findings(network, cases.evidence(network, row)))
            with suppress(ImpossibleEvidenceError):
                found = query.on_part(*query.parts(targets))
                scores.chances[:, row] = np.concatenate([[], *(found.marginals[name] for name in targets)])
                scores.log_weights[row] = found.log_z if exact_weights else 0
    chances = scores.by_target(network, targets)
    for place, name in enumerate(with_means(network, targets)):
        lower, upper = np.array(network.states[name].bounds)[..., None]
        scores.set_moments(place, lower / 2 + upper / 2, chances[name], upper - lower)
    return scores


def _batch(
    compiled: CompiledNetwork, cases: Cases, targets: Sequence[str]
) -> tuple[Batch, Compilation] | tuple[None, None]:
    """On the whole model, or else on the ancestors of the columns and targets, if those fit."""
    network = compiled.network
    with suppress(TooLargeError):
        if compiled.fits():
            model, solver = compiled.model, compiled.solver
        else:
            names = sorted(network.ancestral_set([*cases.states, *targets]), key=network.numbers.__getitem__)
            model = Compilation(network, names, network.pieces(names, {}, 0))
            solver = compiled.solver_for(model)
        given, asked = ([model.numbers[name] for name in names] for names in (cases.states, targets))
        return Batch(solver, given, asked, "Scoring one case"), model
    return None, None


def _cost_of_reading(data: Any) -> tuple[int, int]:
    """The rows, and the bytes that reading them takes. A file does not tell until it is read."""
    if isinstance(data, list | tuple):
        return len(data), 11 * sum(map(length_hint, data))
    if isinstance(data, Mapping):
        rows, columns = max(map(length_hint, data.values()), default=0), len(data)
    else:
        rows, columns = data.shape if is_into_dataframe(data) else (0, 0)
    return rows, 2 * rows * columns + _BYTES_PER_OBJECT * min(rows, _MOST_OBJECTS)
