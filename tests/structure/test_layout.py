"""Layouts: no overlaps, short arcs, and the shape of the pane."""

import subprocess
import sys
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import linprog

import jt_widgets as jt
from jt_widgets.io.placement import laid_out, placed
from jt_widgets.structure.layout.crossings import count_crossings
from jt_widgets.structure.layout.layer_assignment import ranks
from jt_widgets.views.scenes.clique_scene import clique_scene
from jt_widgets.views.scenes.graph_scenes import moral_scene, network_scene
from tests import strategies


def overlapping(scene):
    centres = np.array([(box["x"], box["y"]) for box in scene["boxes"]])
    sizes = np.array([(box["width"], box["height"]) for box in scene["boxes"]])
    pairs = (np.abs(centres[:, None] - centres) < (sizes[:, None] + sizes) / 2).all(axis=-1)
    return int(np.triu(pairs, 1).sum())


def all_scenes(network):
    network, tree = laid_out(network), jt.JunctionTree(network, order="min-degree")
    cliques = clique_scene(network, tree.cliques, tree.edges)
    triangulated = moral_scene(network, tree.order, tree.fill_ins)
    return [network_scene(network), moral_scene(network), triangulated, cliques]


@given(strategies.networks(max_variables=12))
def test_no_boxes_overlap(network):
    assert [overlapping(scene) for scene in all_scenes(network)] == [0, 0, 0, 0]


@pytest.mark.parametrize("name", ["alarm", "pathfinder", "diabetes", "munin"])
def test_real_networks_lie_in_layers_without_overlap(models, name):
    network = jt.load(models / "bnlearn" / f"{name}.bif.gz")
    assert [overlapping(scene) for scene in all_scenes(network)] == [0, 0, 0, 0]
    positions = laid_out(network).positions
    assert all(positions[a][1] < positions[b][1] for a, b in network.edges)


def test_crossings_are_counted_only_between_the_ends():
    square = {0: (0, 0), 1: (10, 0), 2: (10, 10), 3: (0, 10)}
    assert count_crossings(square, list(combinations(square, 2))) == 1


@given(strategies.networks(max_variables=12))
def test_arcs_are_as_short_as_a_linear_program_makes_them(network):
    graph = (
        nx.convert_node_labels_to_integers(nx.DiGraph(network.edges)) if network.is_directed else nx.DiGraph()
    )
    for members in nx.weakly_connected_components(graph):
        part = graph.subgraph(members)
        drops = nx.incidence_matrix(part, oriented=True).toarray().T
        least = linprog(drops.sum(axis=0), -drops, -np.ones(len(drops))).fun
        rank = ranks(list(part.edges))
        lengths = [rank[b] - rank[a] for a, b in part.edges]
        assert min(lengths) == 1
        assert sum(lengths) == round(least)


def shape(scene):
    """The picture's width over its height."""
    corners = [
        (box["x"] + side * box["width"] / 2, box["y"] + side * box["height"] / 2)
        for box in scene["boxes"]
        for side in (-1, 1)
    ]
    width, height = np.ptp(corners, axis=0)
    return width / height


@pytest.mark.parametrize("name", ["alarm", "hepar2", "win95pts", "pathfinder", "munin"])
def test_a_layout_has_the_shape_of_its_pane(models, name):
    network, _, _, cliques = all_scenes(jt.load(models / "bnlearn" / f"{name}.bif.gz"))
    assert 1 < shape(network) < 1.6
    assert 0.3 < shape(cliques) < 2.5


@pytest.mark.parametrize("length", [15, 40, 120])
def test_a_chain_is_folded_with_its_links_kept_short(length):
    scene = network_scene(laid_out(jt.examples.chain(length)))
    assert 0.8 < shape(scene) < 1.8
    assert overlapping(scene) == 0
    assert max(np.ptp(link["route"], axis=0).max() for link in scene["links"]) < 100


def test_a_long_chain_is_laid_out_without_recursion():
    assert len(set(laid_out(jt.examples.chain(5000)).positions.values())) == 5000


def test_layout_is_the_same_in_every_process():
    code = "import jt_widgets as jt; from jt_widgets.io.placement import laid_out\n"
    code += "print(laid_out(jt.examples.random_network(40)).positions)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == str(laid_out(jt.examples.random_network(40)).positions)


def test_a_new_variable_finds_room_and_moves_no_other():
    asia = jt.examples.asia()
    grown = placed(asia.with_node(jt.Node("cough", ["y", "n"], ["lung"])))
    assert asia.positions.items() < grown.positions.items()
    assert overlapping(network_scene(grown)) == 0
