"""One narration per algorithm, in the order of a course."""

from jt_widgets.model import Network
from jt_widgets.teaching.lessons.base import Narration
from jt_widgets.teaching.lessons.belief_propagation import BeliefPropagation
from jt_widgets.teaching.lessons.cardinality_search import CardinalitySearch
from jt_widgets.teaching.lessons.elimination import Buckets, MaxProduct, VariableElimination
from jt_widgets.teaching.lessons.moralization import Moralization
from jt_widgets.teaching.lessons.propagation import Hugin, ShenoyShafer
from jt_widgets.teaching.lessons.separation import Separation
from jt_widgets.teaching.lessons.spanning_tree import SpanningTree
from jt_widgets.teaching.lessons.sum_max import SumMaxLesson
from jt_widgets.teaching.lessons.triangulation import TriangulationLesson

ALGORITHMS: dict[str, type[Narration]] = {
    "d-separation": Separation,
    "moralize": Moralization,
    "mcs": CardinalitySearch,
    "triangulate": TriangulationLesson,
    "spanning-tree": SpanningTree,
    "elimination": VariableElimination,
    "buckets": Buckets,
    "max-product": MaxProduct,
    "belief-propagation": BeliefPropagation,
    "hugin": Hugin,
    "shenoy-shafer": ShenoyShafer,
}
DIAGRAM_ALGORITHMS: dict[str, type[Narration]] = {"sum-max": SumMaxLesson}


def algorithms_for(network: Network) -> dict[str, type[Narration]]:
    """Any kind that is neither a diagram nor a plain network is refused, in its own words."""
    if network.key == "diagram":
        return DIAGRAM_ALGORITHMS
    network.as_plain()
    return ALGORITHMS
