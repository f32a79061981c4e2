"""What a notebook shows for networks, trees, posteriors and factors."""

from itertools import product

from jt_widgets.displays.bundle import html_table, marginal_text, mime_bundle
from jt_widgets.displays.monitor_picture import caption, posterior_svg
from jt_widgets.drawing.clique_scene import clique_scene
from jt_widgets.drawing.graph_scenes import network_scene, title_of
from jt_widgets.drawing.placement import placed
from jt_widgets.drawing.svg import scene_svg
from jt_widgets.model import Factor, Network
from jt_widgets.queries import JunctionTree, Posterior
from jt_widgets.support.numerals import count, short

# A picture of more would swell the notebook, and be too small to read.
MOST_DRAWN = 150


@mime_bundle.register
def _network(network: Network) -> dict[str, str]:
    if len(network) <= MOST_DRAWN:
        return {"image/svg+xml": scene_svg(network_scene(placed(network)))}
    rows = ([title_of(network[name]), ", ".join(states)] for name, states in network.states.items())
    return html_table("Variables.", ["variable", "states"], rows, len(network))


@mime_bundle.register
def _tree(tree: JunctionTree) -> dict[str, str]:
    size = f"Width {tree.width}, {count(tree.total_size)} cells in all."
    if len(tree.cliques) <= MOST_DRAWN:
        return {"image/svg+xml": scene_svg(clique_scene(tree.network, tree.cliques, tree.edges), None, size)}
    largest = sorted(zip(tree.sizes, tree.cliques, strict=True), reverse=True)
    rows = ([", ".join(clique), count(size)] for size, clique in largest)
    return html_table(size, ["clique", "cells"], rows, len(largest))


@mime_bundle.register
def _posterior(posterior: Posterior) -> dict[str, str]:
    network = posterior.network
    if len(posterior) == len(network) <= MOST_DRAWN:
        return {"image/svg+xml": posterior_svg(placed(network), posterior, {})}
    rows = ([name, marginal_text(network.states[name], row)] for name, row in posterior.marginals.items())
    headings = ["variable", "marginal" if posterior.exact else "approximate marginal"]
    return html_table(caption(posterior), headings, rows, len(posterior))


@mime_bundle.register
def _factor(factor: Factor) -> dict[str, str]:
    cells = zip(product(*factor.states.values()), factor.values.flat, strict=True)
    rows = ([*states, short(value, 6)] for states, value in cells)
    return html_table("", [*factor.variables, "value"], rows, factor.values.size)
