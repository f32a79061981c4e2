"""A click's outcome for the variables in view, which a large network can show before the rest."""

from collections.abc import Sequence

from jt_widgets.document.finding_commands import toggled
from jt_widgets.document.solution import Solution
from jt_widgets.inference.engine import Preview
from jt_widgets.model import Document, Error


def preview_click(
    solution: Solution, click: tuple[str, str], names: Sequence[str]
) -> tuple[Document, Preview] | None:
    """Changes nothing. None where the whole answer is about as quick, or the click will be refused."""
    try:
        document = toggled(solution.document, click)
        # An intervention changes the network, and so the tree.
        if document.interventions != solution.document.interventions:
            return None
        preview = solution.tree.preview(document.evidence, names)
    except Error:
        return None
    return preview and (document, preview)
