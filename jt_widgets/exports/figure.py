"""One picture of any value, as SVG."""

from dataclasses import replace
from functools import singledispatch

from jt_widgets.approximation import Approximation
from jt_widgets.exports.subject import document_of, solved_of
from jt_widgets.model import Document
from jt_widgets.model.series import Moment
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.teaching import Trace
from jt_widgets.temporal import Course
from jt_widgets.views.course_steps import StepPosterior, strips
from jt_widgets.views.displays.lesson_picture import step_svg
from jt_widgets.views.displays.monitor_picture import monitors_svg
from jt_widgets.views.panes import PaneName, pane_svg
from jt_widgets.views.solved_document import SolverOptions, solve, unsolved, with_places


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
