"""Exact marginals for as many variables as a few seconds allow, where the whole tree does not fit.

Each variable needs only its own ancestors and those of the findings. Variables are taken a group at a time.
The group grows while its tables cost less than the bookkeeping, and shrinks when they cost more.
"""

from contextlib import suppress
from math import inf

from jt_widgets.queries.exact import ExactQuery
from jt_widgets.queries.posterior import Posterior
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.progress import checkpoint

# Times are predicted from shapes, so that the same variables are answered on every machine.
_SECONDS = 5.0
_SECONDS_PER_TABLE = 3e-4
_SECONDS_PER_CELL = 5e-8


def affordable_posterior(query: ExactQuery) -> Posterior | None:
    """The posterior of the variables that could be afforded. None if only the observed ones could."""
    compiled, findings = query.compiled, query.findings
    network, core = compiled.network, compiled.network.ancestral_set(findings.evidence)
    waiting = sorted(network.topological_order, key=lambda name: name not in core)
    found, last, left, size = dict[str, Array](), None, _SECONDS, 1
    while waiting and left > 0:
        checkpoint("Working out what can be afforded", len(network) - len(waiting), len(network))
        group = waiting[:size]
        part, rest = query.parts(group)
        model, settled = part.model, set()
        bookkeeping, arithmetic = _SECONDS_PER_TABLE * (len(model.pieces) + len(group)), inf
        left -= bookkeeping + _SECONDS_PER_TABLE * len(rest.model.pieces) / 10
        with suppress(TooLargeError):
            arithmetic = _SECONDS_PER_CELL * min(compiled.solver_for(model).cells, 10**30)
            if arithmetic <= (left if size == 1 else min(left, 4 * bookkeeping)):
                last = query.on_part(part, rest)
                found |= last.marginals
                left, settled = left - arithmetic, set(model.names)
        if size == 1 and not settled:
            # Each variable between the findings needs this same part, and each descendant needs more.
            settled = set(model.names if group[0] in core else group)
            for name in waiting:
                if not settled.isdisjoint(getattr(network[name], "parents", ())):
                    settled.add(name)
        waiting = [name for name in waiting if name not in settled]
        if arithmetic < bookkeeping / 4 and group[0] not in core:
            size += 1 + size // 4
        elif arithmetic > bookkeeping:
            size = max(1, 2 * size // 3)
    if last is None or found.keys() <= findings.evidence.keys():
        return None
    return last.over([name for name in network if name in found], found)
