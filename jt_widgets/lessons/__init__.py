"""The textbook algorithms, narrated step by step."""

from jt_widgets.lessons.counted_operations import operation_counts
from jt_widgets.lessons.decomposition import check_decomposition
from jt_widgets.lessons.tracing import Trace, trace
from jt_widgets.lessons.treewidth_search import treewidth

__all__ = ["Trace", "check_decomposition", "operation_counts", "trace", "treewidth"]
