"""A document's four panes, as scenes and as SVG: network, moral graph, triangulated graph, clique tree."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, get_args

from jt_widgets.causal.doubts import unidentified_effects
from jt_widgets.compile.named_tree import NamedCliqueTree
from jt_widgets.compile.step_tree import StepTree
from jt_widgets.io.placement import placed
from jt_widgets.model import Network
from jt_widgets.queries.belief_text import given_text
from jt_widgets.structure import STRATEGIES
from jt_widgets.support.errors import ModelError
from jt_widgets.support.names import suggestion
from jt_widgets.support.numerals import count, fixed_or_small
from jt_widgets.views.displays.monitor_picture import monitors_svg
from jt_widgets.views.scenes.clique_scene import clique_holding, clique_scene
from jt_widgets.views.scenes.graph_scenes import moral_scene, network_scene
from jt_widgets.views.scenes.scene import Scene
from jt_widgets.views.solved_document import SolvedDocument
from jt_widgets.views.svg import Reading, scene_svg

StructureName: TypeAlias = Literal["moral", "triangulated", "cliques"]
PaneName: TypeAlias = Literal["network", StructureName]
PANES: tuple[PaneName, ...] = get_args(PaneName)
_MOST_LINKS = 20_000


def checked_pane(name: object) -> PaneName:
    for pane in PANES:
        if pane == name:
            return pane
    raise ModelError(f"There is no pane {name!r}. {suggestion(str(name), PANES)}")


def pane_scene(solution: SolvedDocument, pane: PaneName, *, is_uncut: bool = False) -> Scene:
    document, network, tree = solution.document, solution.network, solution.drawn
    if pane == "network":
        return network_scene(document.network, document.interventions)
    interfaces: dict[str, tuple[str, ...]] = {}
    if isinstance(tree, StepTree):
        network, interfaces = placed(tree.network), {"in": tree.before, "out": tree.after}
    if pane != "cliques" and _has_too_many_links(tree):
        return moral_scene(network, is_married=False)
    if pane == "moral":
        return moral_scene(network, joined=interfaces.values())
    if pane == "triangulated":
        return moral_scene(network, tree.order, tree.fill_ins, joined=interfaces.values())
    if interfaces:
        return _step_scene(network, tree, interfaces, is_uncut)
    root = solution.strong.root if solution.strong else clique_holding(tree.cliques, document.root)
    scene = clique_scene(network, tree.cliques, tree.edges, root, is_uncut=is_uncut)
    if solution.strong and scene["boxes"]:
        scene["boxes"][0]["caption"], scene["boxes"][0]["isMarked"] = "strong root", True
    return scene


def _step_scene(
    network: Network, tree: NamedCliqueTree, interfaces: Mapping[str, Sequence[str]], is_uncut: bool
) -> Scene:
    """One step's tree, which hangs from the clique where the past comes in."""
    places = {side: clique_holding(tree.cliques, names) for side, names in interfaces.items()}
    marks = {
        place: "interface " + " and ".join(side for side in places if places[side] == place)
        for place in places.values()
    }
    return clique_scene(network, tree.cliques, tree.edges, places["in"], is_uncut=is_uncut, marks=marks)


def structure_remark(solution: SolvedDocument, pane: StructureName) -> str:
    """What the picture leaves out, and how the engine does better than the tree that it shows."""
    is_cut = pane != "cliques" and _has_too_many_links(solution.drawn)
    left_out = f"The added edges are not drawn, as there are over {_MOST_LINKS:,}." if is_cut else None
    return " ".join(filter(None, [left_out, solution.drawn.shortcut]))


def _has_too_many_links(tree: NamedCliqueTree) -> bool:
    return sum(len(step.neighbours) for step in tree.structure.steps) > _MOST_LINKS + len(tree.network.edges)


def flow_svg(
    solution: SolvedDocument, entries: Mapping[str, list[str]], distances: Mapping[str, float]
) -> str:
    """The clique tree, with where the last change entered and how far each separator's belief moved."""
    readings = {box: Reading(finding="entered here") for box in entries}
    for box, distance in distances.items():
        # Only a belief that did not move at all reads 0.
        readings[box] = Reading(remark=fixed_or_small(100 * distance, 1) if distance else "0")
    changed = ", ".join(solution.network.titles[name] for names in entries.values() for name in names)
    key = f"Above each separator: the points by which the last change, on {changed}, moved its belief."
    scene = pane_scene(solution, "cliques", is_uncut=True)
    return scene_svg(scene, readings, f"{given_text(solution.document)} {key}".lstrip())


def pane_svg(solution: SolvedDocument, pane: PaneName) -> str:
    if pane == "network":
        document, prior, strips = solution.document, solution.prior, solution.strips
        return monitors_svg(document, solution.posterior, solution.advice, prior=prior, strips=strips)
    keys = {
        "moral": "Dashed: marriages.",
        "triangulated": "Dashed: marriages. Dotted: fill-ins. Numbers: the order of elimination.",
    }
    sentences = [keys.get(pane), structure_remark(solution, pane), given_text(solution.document)]
    return scene_svg(pane_scene(solution, pane, is_uncut=True), caption=" ".join(filter(None, sentences)))


class NetworkPicture(Scene):
    """The network's scene, with what the front end shows around it."""

    isDirected: bool
    isDiagram: bool
    layoutNumber: int
    unstatedArcs: list[tuple[str, str]]
    # For each variable that has an effect which no data could tell, the reason.
    unidentified: list[tuple[str, str]]


def network_picture(solution: SolvedDocument, layout_number: int) -> NetworkPicture:
    return {
        **pane_scene(solution, "network"),
        "isDirected": solution.network.is_directed,
        "isDiagram": solution.strong is not None,
        "layoutNumber": layout_number,
        "unstatedArcs": list(solution.document.network.unstated_arcs),
        "unidentified": list(unidentified_effects(solution.document.network)),
    }


class StructurePicture(Scene):
    """The scene of a structure pane, with the elimination order and its cost."""

    pane: StructureName
    width: int
    totalSize: str
    strategies: list[str]
    order: str | Sequence[str] | None
    remark: str


def structure_picture(solution: SolvedDocument, pane: StructureName) -> StructurePicture:
    tree, order = solution.drawn, solution.document.order
    return {
        **pane_scene(solution, pane),
        "pane": pane,
        "width": tree.width,
        "totalSize": count(tree.total_size),
        "strategies": list(STRATEGIES),
        "remark": structure_remark(solution, pane),
        "order": list(order) if isinstance(order, tuple) else order,
    }
