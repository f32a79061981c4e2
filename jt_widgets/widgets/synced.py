"""The editor's state as the values that are synced to the browser."""

from dataclasses import asdict

from jt_widgets.approximation import Approximation
from jt_widgets.displays.monitor_picture import stated, symbol_for
from jt_widgets.document import Editor
from jt_widgets.document.keeper import Keeper
from jt_widgets.document.panes import PaneName, pane_scene
from jt_widgets.document.solution import Solution
from jt_widgets.drawing.graph_scenes import title_of
from jt_widgets.model import Document, Scenario
from jt_widgets.model.evidence import describe_finding, finding_kind, finding_weights
from jt_widgets.queries import Posterior
from jt_widgets.structure import STRATEGIES
from jt_widgets.support.errors import TooLargeError
from jt_widgets.support.numerals import count


def beliefs(posterior: Posterior | None) -> bytes:
    """Every marginal end to end, in the order of the scene's boxes."""
    return b"" if posterior is None else posterior.flat.astype("<f8").tobytes()


def standard_errors(posterior: Posterior | None) -> bytes:
    errors = posterior.standard_errors if isinstance(posterior, Approximation) else None
    return b"".join(row.astype("<f8").tobytes() for row in (errors or {}).values())


def network_picture(editor: Editor) -> dict[str, object]:
    return {
        **pane_scene(editor.solution, "network"),
        "isDirected": editor.network.is_directed,
        "layoutNumber": editor.layout_number,
    }


def structure_picture(solution: Solution, pane: PaneName | None) -> dict[str, object] | None:
    if pane is None:
        return None
    tree, order = solution.tree, solution.document.order
    return {
        **pane_scene(solution, pane),
        "pane": pane,
        "width": tree.width,
        "totalSize": count(tree.total_size),
        "strategy": tree.strategy,
        "strategies": list(STRATEGIES),
        "order": list(order) if isinstance(order, tuple) else order,
    }


def status(editor: Editor, keeper: Keeper) -> dict[str, object]:
    solution, document = editor.solution, editor.document
    posterior = solution.posterior
    return {
        "findings": _findings(document),
        "probability": _probability(posterior),
        "isTooLarge": solution.is_too_large,
        "fallback": solution.fallback,
        "approximation": _approximation(posterior),
        "problem": None if solution.problem is None else str(solution.problem),
        "notice": None if editor.notice is None else asdict(editor.notice),
        "unfinished": [(name, len(rows)) for name, rows in document.unfinished.items()],
        "scenarios": [
            {"title": title, "isCurrent": scenario == Scenario(document.evidence, document.interventions)}
            for title, scenario in document.scenarios.items()
        ],
        "editable": keeper.editable,
        "canUndo": editor.can_undo,
        "canRedo": editor.can_redo,
        "file": keeper.file.path.name if keeper.file else None,
        "saveFailure": keeper.failure,
        "hasDrafts": keeper.drafts is not None,
        "draft": keeper.offer if keeper.editable else None,
    }


def _probability(posterior: Posterior | None) -> str | None:
    if posterior is None:
        return None
    try:
        return stated(symbol_for(posterior.evidence), posterior.log_evidence_probability, posterior)
    except TooLargeError:
        # A Markov network may fit only with its findings cut out.
        return None


def _approximation(posterior: Posterior | None) -> dict[str, object] | None:
    if not isinstance(posterior, Approximation):
        return None
    has_errors = posterior.standard_errors is not None
    return {"summary": posterior.summary, "isConverged": posterior.converged, "hasErrors": has_errors}


def _findings(document: Document) -> list[dict[str, object]]:
    network, states = document.network, document.network.states
    described = [
        *(
            (name, state, "intervened", f"do({title_of(network[name])} = {state})")
            for name, state in document.interventions.items()
        ),
        *(
            (
                name,
                found,
                finding_kind(found, states[name]),
                describe_finding(title_of(network[name]), found, states[name]),
            )
            for name, found in document.evidence.items()
        ),
    ]
    return [
        {"name": name, "kind": kind, "text": text, "weights": finding_weights(found, states[name]).tolist()}
        for name, found, kind, text in described
    ]
