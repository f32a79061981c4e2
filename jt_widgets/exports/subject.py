"""What each kind of value brings to an export: its model, and whatever is set on it."""

from functools import singledispatch

from jt_widgets import decisions
from jt_widgets.io.interop import as_model
from jt_widgets.learning import FitResult, Learnt
from jt_widgets.model import Document
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.queries.exact import ExactSource
from jt_widgets.support.display import Result
from jt_widgets.teaching import Trace
from jt_widgets.temporal import Course
from jt_widgets.views.solved_document import SolvedDocument, SolverOptions, solve, with_places


def document_of(subject: object) -> Document:
    """The model of a value, with whatever is set on it."""
    return _held_document(subject) or Document(as_model(subject))


@singledispatch
def solved_of(subject: object) -> SolvedDocument:
    """The model of a value with its answers. A widget registers those that it shows."""
    document = Document(subject.network) if isinstance(subject, FitResult) else document_of(subject)
    return solve(with_places(document), None, SolverOptions())


def has_model(result: Result, *, in_page: bool) -> bool:
    """Whether a result is exported as its model, as a posterior is, and not as its description."""
    if isinstance(result, Course) and (result.has_late_constants or (in_page and not result.exact)):
        # A document knows its constants from the start, and no live page can follow numbers through time.
        return False
    return _held_document(result) is not None


def _held_document(subject: object) -> Document | None:
    match subject:
        case Posterior():
            order = subject.source.compiled.order if isinstance(subject.source, ExactSource) else None
            return Document(subject.network, subject.evidence, order=order)
        case decisions.Solution():
            return Document(subject.diagram, subject.evidence)
        case Course():
            return Document(subject.model, subject.evidence, steps=subject.steps)
        case JunctionTree():
            return Document(subject.network, order=subject.order)
        case Trace(setting=setting):
            root = setting.tree.cliques[setting.root] if setting.asked_root else None
            return Document(setting.network, setting.evidence, order=setting.order, root=root)
        case Learnt():
            return Document(subject.network)
    return None
