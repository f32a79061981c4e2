"""`jt.export`: the extension chooses what is written."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath

from jt_widgets.editor.commands.scenarios import checked_scenarios
from jt_widgets.exports.conversion import as_pdf, as_png
from jt_widgets.exports.html_file import static_page
from jt_widgets.exports.report import report_page
from jt_widgets.exports.subject import figure_of, has_model, page_of, solved_of
from jt_widgets.io.formats import write_atomically
from jt_widgets.io.formats.disk import FilePath
from jt_widgets.learning import FitResult
from jt_widgets.support.display import Result
from jt_widgets.support.errors import FormatError
from jt_widgets.views.displays.description_svg import description_svg
from jt_widgets.views.panes import checked_pane

_PAGES = (".html", ".htm")
# By extension: what turns a page or an SVG picture into the file's bytes.
_ENCODERS: dict[str, Callable[[str], bytes]] = dict.fromkeys([*_PAGES, ".svg"], str.encode)
_ENCODERS |= {".png": as_png, ".pdf": as_pdf}


def export(
    subject: object,
    path: FilePath,
    *,
    pane: str | None = None,
    counts: bool = False,
    report: bool = False,
    results: Iterable[Result] | Mapping[str, Result] = (),
    scenarios: Mapping[str, object] | None = None,
) -> None:
    """Write a model, a widget or any result as a page, a report or a figure, whole or not at all.

    The page of a model answers clicks with no Python, and opens with whatever is set on `subject`: the
    findings of a posterior or solution, and a workbench's interventions, scenarios, layout and order too. It
    is exact even if the posterior was an approximation, and the same model gives the same bytes. The page of
    a result that has no model of its own, such as a tornado, is static.

    A report is a static page for reading and printing: the title and note, what is not filled in, the picture
    with the findings, a diagram's best policies, the scenarios, the `results`, and each variable's note and
    table or rule. Numbers have six digits. A table of over 10,000 cells is cut, and says so. A picture that
    would be too small on paper is also given in parts, and one of over 150 variables is left out. A dynamic
    network is shown at a workbench's step, or else at the first. The summary of a fit tells how many rows it
    had, so it is in the report only if it is among the `results`.

    A figure is on white, and wraps long names. It shows a network's monitors, a diagram's under its best
    policies, a junction tree's cliques, a widget as it is now, or a result as a notebook shows it. An exact
    posterior of all variables also gets ticks at the priors, and an open exercise stays unanswered.

    A dynamic network or a `Course` has a strip over time in each monitor. Its page has the slider, and holds
    up to 500 steps.

    An SVG is drawn with its viewer's fonts. A PDF has vector shapes and real text. A PNG has twice the
    picture's size, up to 80 million pixels. Those two come with a font for Latin, Greek and Cyrillic, and
    take other scripts from the computer's fonts.

    Args:
        subject: A network, diagram, junction tree, workbench, pane, lesson or result.
        path: A name that ends in `.html`, `.svg`, `.png` or `.pdf`. The last two need
            `pip install "jt_widgets[figures]"`.
        pane: One picture of a model to show alone: "network", "moral", "triangulated" or "cliques".
        counts: Include the cases behind each row of a table: in a model's page as part of the variable's
            note, and in a report as a column. No other export ever has them, as small counts can tell of
            single people. So can the probabilities of a table that was fitted to a few.
        report: Write the model's report. The path must end in `.html`.
        results: Results to add to the report, as a list or by heading.
        scenarios: The report's scenarios, as for `Workbench.scenarios`, in place of any that `subject` has.

    Raises:
        FormatError: If the extension is unknown, or no one font has the letters of some line. On Debian,
            `apt install fonts-noto-core fonts-noto-cjk` adds most scripts.
        TooLargeError: If a model is too large for a page, or a PNG would have to shrink below 75%.

    >>> net = jt.examples.asia()
    >>> jt.export(net, "asia.html")
    >>> jt.export(net, "report.html", report=True, scenarios={"Smoker": {"smoke": "yes"}})
    >>> jt.export(jt.sensitivity(jt.JunctionTree(net), ("lung", "yes")), "tornado.svg")
    """
    if not isinstance(path, str | os.PathLike):
        raise FormatError(f"Expected a path to export to, such as 'model.html', not {type(path).__name__}.")
    file = PurePath(path)
    if (extension := file.suffix.lower()) not in _ENCODERS:
        raise FormatError(
            f"Cannot export {file.name!r}: the name must end in one of {', '.join(_ENCODERS)}. "
            "For a model file, use jt.save."
        )
    shown = None if pane is None else checked_pane(pane)
    if report and (pane or extension not in _PAGES):
        raise FormatError("A report is one .html file with no pane. For a PDF, print it from a browser.")
    if report:
        text = _report(subject, results, scenarios, counts)
    elif results != () or scenarios is not None:
        raise FormatError("results and scenarios are for a report: pass report=True.")
    elif not isinstance(subject, Result) or has_model(subject, in_page=extension in _PAGES):
        text = page_of(subject, shown, counts) if extension in _PAGES else figure_of(subject, shown)
    elif pane is None:
        described = subject.describe()
        text = static_page(described) if extension in _PAGES else description_svg(described)
    else:
        raise FormatError("This result has no panes: leave out pane, or export its network.")
    write_atomically(path, _ENCODERS[extension](text))


def _report(subject: object, results: object, scenarios: Mapping[str, object] | None, counts: bool) -> str:
    if isinstance(subject, Result) and not (
        isinstance(subject, FitResult) or has_model(subject, in_page=False)
    ):
        raise FormatError("A report is of a model: export that, with this result in results=[...].")
    # Many results are mappings or sequences themselves.
    given = [results] if isinstance(results, Result | str) or not isinstance(results, Iterable) else results
    headed = list(given.items()) if isinstance(given, Mapping) else [("", result) for result in given]
    described = []
    for heading, result in headed:
        if not isinstance(result, Result):
            raise FormatError(f"results takes results, such as that of jt.sensitivity, not {result!r:.60}.")
        described.append((str(heading), result.describe()))
    solved = solved_of(subject)
    if scenarios is not None:
        checked = checked_scenarios(solved.document.network, scenarios)
        solved = replace(solved, document=replace(solved.document, scenarios=checked))
    return report_page(solved, described, counts)
