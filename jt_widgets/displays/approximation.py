"""What a notebook shows for a local mode, and for the methods compared."""

from jt_widgets.approximation import LocalMode, MethodComparison, MethodRow
from jt_widgets.displays.bundle import mime_bundle
from jt_widgets.displays.html_table import html_table
from jt_widgets.support.numerals import from_log


@mime_bundle.register
def _local_mode(mode: LocalMode) -> dict[str, str]:
    caption = f"Approximate: a local mode of weight {from_log(mode.log_weight)}. A better one may exist."
    return {"text/html": html_table(caption, ["variable", "state"], mode.states.items(), len(mode.states))}


@mime_bundle.register
def _comparison(comparison: MethodComparison) -> dict[str, str]:
    caption = (
        f"Errors in the marginals, against the exact answer, which took {comparison.exact_seconds:.2g} s."
    )
    headings = ["method", "largest error", "mean error", "seconds", "converged", "remark"]
    return {"text/html": html_table(caption, headings, map(_cells, comparison), len(comparison))}


def _cells(row: MethodRow) -> list[str]:
    if row.refusal:
        return [row.method, "", "", "", "refused", row.refusal]
    figures = (f"{figure:.2g}" for figure in (row.largest_error, row.mean_error, row.seconds))
    return [row.method, *figures, "yes" if row.converged else "no", row.summary]
