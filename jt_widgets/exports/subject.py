"""What each kind of value brings to an export: its model and findings, its page and its figure."""

from dataclasses import replace
from functools import singledispatch

from jt_widgets import decisions
from jt_widgets.approximation import Approximation
from jt_widgets.exports.lesson_page import lesson_page
from jt_widgets.exports.page import model_page
from jt_widgets.io.interop import as_model
from jt_widgets.learning import FitResult, Learnt
from jt_widgets.model import Document
from jt_widgets.model.series import Moment
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.queries.exact import ExactSource
from jt_widgets.support.display import Result
from jt_widgets.teaching import Trace
from jt_widgets.temporal import Course
from jt_widgets.views.course_steps import StepPosterior, strips
from jt_widgets.views.displays.lesson_picture import step_svg
from jt_widgets.views.displays.monitor_picture import monitors_svg
from jt_widgets.views.panes import PaneName, pane_svg
from jt_widgets.views.solved_document import SolvedDocument, SolverOptions, solve, unsolved, with_places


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


@singledispatch
def page_of(subject: object, pane: PaneName | None, counts: bool = False) -> str:
    """The live page of a model or a lesson. The widgets register their own."""
    if isinstance(subject, Trace) and pane is None:
        return lesson_page(subject)
    return model_page(document_of(subject), pane, counts)


@singledispatch
def figure_of(subject: object, pane: PaneName | None) -> str:
    """The SVG of one `pane` of a value's model, or else its usual picture. Widgets register their own."""
    if isinstance(subject, Trace) and pane is None:
        return step_svg(subject, subject[0])
    document = document_of(subject)
    pane = pane or ("cliques" if isinstance(subject, JunctionTree) else "network")
    if pane != "network":
        return pane_svg(unsolved(with_places(document)), pane)
    if isinstance(subject, Posterior):
        return _of_posterior(subject, document)
    if isinstance(subject, Course):
        first = StepPosterior(subject, document, Moment())
        return monitors_svg(document, first, strips=strips(subject, document, is_smoothed=True))
    return pane_svg(solved_of(subject), pane)


def _of_posterior(posterior: Posterior, document: Document) -> str:
    """A posterior's own numbers, which may be estimates or of some variables only."""
    # For an estimate or a few targets, the whole model's prior may be far more work than the answer was.
    is_whole = len(posterior) == len(posterior.network) and not isinstance(posterior, Approximation)
    has_ticks = posterior.evidence and is_whole
    blank, moment = replace(document, evidence={}, steps=posterior.step + 1), Moment(posterior.step)
    prior = solve(blank, None, SolverOptions(moment=moment)).prior if has_ticks else None
    return monitors_svg(document, posterior, prior=prior, absent="not asked")
