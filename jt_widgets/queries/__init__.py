"""Exact questions about a network, in its own names: `JunctionTree`, and the `Posterior` that it gives."""

from jt_widgets.queries.junction_tree import DEFAULT_WORK_LIMIT, JunctionTree, query
from jt_widgets.queries.posterior import Posterior

__all__ = ["DEFAULT_WORK_LIMIT", "JunctionTree", "Posterior", "query"]
