"""Scoring cases on a model that is not exact: by quadrature where that settles, and otherwise one by one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from jt_widgets.compile.compiled_network import CompiledNetwork
from jt_widgets.equations.chances import NoClosedForm
from jt_widgets.io.tables import Cases
from jt_widgets.model import Network
from jt_widgets.queries.numeric import NumericSolver
from jt_widgets.queries.quadrature import Quadrature
from jt_widgets.queries.scores import CaseScores
from jt_widgets.support.arrays import Index
from jt_widgets.support.errors import ImpossibleEvidenceError, TooLargeError
from jt_widgets.support.progress import checkpoint

# No grid's edges are among the next one's, or the two could agree in one mistake.
_FINENESSES = (3, 5, 17, 61)
# Two grids agree if they are this near in probability. Moments and weights get 5 times the share.
_TOLERANCE = 0.002


def score_numbers(compiled: CompiledNetwork, cases: Cases, targets: Sequence[str]) -> CaseScores:
    network = compiled.network.as_bayesian("")
    solver = NumericSolver(network, compiled.memory_limit, compiled.work_limit)
    scores, blank = CaseScores.blank(network, targets, cases.row_count), np.zeros(cases.row_count, bool)
    gaps = np.column_stack([blank, *map(np.isnan, cases.numbers.values())])
    patterns = np.unique(gaps, axis=0, return_inverse=True)[1].ravel()
    for pattern in np.unique(patterns):
        for rows, found in _by_quadrature(network, cases, np.flatnonzero(patterns == pattern), targets):
            scores.put(rows, found)
            checkpoint("Scoring", int((~np.isnan(scores.errors)).sum()), cases.row_count)
    alike: dict[tuple[tuple[str, str | float], ...], list[int]] = {}
    for row in np.flatnonzero(np.isnan(scores.errors)).tolist():
        alike.setdefault(tuple(cases.evidence(network, row).items()), []).append(row)
    for done, (evidence, same) in enumerate(alike.items()):
        checkpoint("Scoring", done, len(alike))
        with suppress(ImpossibleEvidenceError):
            scores.put(np.array(same), CaseScores.of(solver.posterior(dict(evidence)), network, targets))
    return scores


def _by_quadrature(
    network: Network, cases: Cases, rows: Index, targets: Sequence[str]
) -> Iterator[tuple[Index, CaseScores]]:
    """Those of the rows that need no grid, or on which two grids agree, with their scores."""
    scores = CaseScores.blank(network, targets, len(rows))
    pending = np.arange(len(rows))
    for fineness in _FINENESSES:
        start, step, is_open = 0, 4096, np.ones(len(pending), bool)
        while start < len(pending):
            part = pending[start : start + step]
            try:
                found, is_resolved = Quadrature(network, cases.take(rows[part]), targets, fineness).scores()
            except (NoClosedForm, TooLargeError) as error:
                if isinstance(error, NoClosedForm) or not (step := len(part) // 3):
                    return
                continue
            is_done = is_resolved & _agree(found, scores.take(part))
            yield rows[part[is_done]], found.take(np.flatnonzero(is_done))
            scores.put(part, found)
            is_open[start : start + step], start = ~is_done, start + step
        pending = pending[is_open]


@np.errstate(all="ignore")
def _agree(fine: CaseScores, coarse: CaseScores) -> NDArray[np.bool]:
    """Whether each row is settled. It also gives `fine` its errors."""
    needs_no_grid = fine.errors == 0
    fine.errors[:] = np.where(needs_no_grid, 0, np.abs(fine.chances - coarse.chances).max(axis=0, initial=0))
    stayed = np.abs(
        [fine.means - coarse.means, fine.stds - coarse.stds]
    ) <= 5 * _TOLERANCE * fine.stds + 1e-12 * np.abs(fine.means)
    is_near = (fine.errors <= _TOLERANCE) & (np.abs(fine.log_weights - coarse.log_weights) <= 5 * _TOLERANCE)
    return np.asarray(needs_no_grid | is_near & stayed.all(axis=(0, 1)))
