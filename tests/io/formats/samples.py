"""Documents and helpers that the format tests share."""

import re
from itertools import combinations

import numpy as np
import pytest

import jt_widgets as jt
from jt_widgets.io.formats import parse_document
from jt_widgets.model import Document, Scenario
from jt_widgets.model.monitor_size import monitor_size


def parsed(text, extension):
    return parse_document(text.encode(), f"model{extension}")


def assert_table(network, name, expected):
    np.testing.assert_allclose(network[name].table, expected, rtol=0, atol=1e-12)


def assert_no_overlap(network):
    boxes = [(*xy, *monitor_size(network.states[name])) for name, xy in network.positions.items()]
    for (x, y, width, height), (x2, y2, width2, height2) in combinations(boxes, 2):
        assert abs(x - x2) >= (width + width2) / 2 or abs(y - y2) >= (height + height2) / 2


def garden():
    """A document that uses everything a Bayesian one can hold."""
    nodes = [
        jt.Node("Wet", ["yes", "no"], ["Rain", "Hose"], jt.NoisyOr({"Rain": 0.75, "Hose": 0.5}, leak=0.125)),
        jt.Node("Rain", ["yes", "no"], table=[0.2, 0.8], label="Pluie 雨", note='Said "often".\nSee log.'),
        jt.Node("Hose", ["on", "off"], ["Rain"], [[0.1, 0.9], [1 / 3, 2 / 3]]),
        jt.Node("Dry", ["yes", "no"], ["Wet"], jt.Deterministic(["no", "yes"])),
        jt.Node("Mood", ["low", "fair", "high"], ["Dry"]),
    ]
    return Document(
        jt.BayesianNetwork(nodes, {"Rain": (0, 0), "Wet": (200.5, 150)}),
        evidence={"Dry": "no", "Rain": jt.Likelihood([0.8, 0.1]), "Mood": jt.Marginal([0.5, 0.25, 0.25])},
        interventions={"Hose": "off"},
        scenarios={"Storm": Scenario({"Rain": "yes"}, {"Hose": "on"}), "Nothing": Scenario()},
        order=("Mood", "Dry"),
        root=("Wet", "Dry"),
        unfinished={"Hose": {1: (0.5, 0.25)}},
    )


def refused(text, extension, message):
    with pytest.raises(jt.FormatError, match=re.escape(message)):
        parsed(text, extension)


# One small network in each format: P(A) = (0.3, 0.7), P(B | A) = ((0.9, 0.1), (0.2, 0.8)).
B_GIVEN_A = [[0.9, 0.1], [0.2, 0.8]]
TEXTS = {
    ".bif": """network n { }
variable A { type discrete [2] { y, n }; property position = (10, 20); }
variable B { type discrete [2] { y, n }; }
probability (A) { table 0.3, 0.7; }
probability (B | A) {
  (n) 0.2, 0.8;
  (y) 0.9, 0.1;
}
""",
    ".xml": """<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3"><NETWORK><NAME>n</NAME>
<VARIABLE TYPE="nature"><NAME>A</NAME><OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME></VARIABLE>
<VARIABLE><NAME>B</NAME><OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.3 0.7</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><GIVEN>A</GIVEN><TABLE>0.9 0.1 0.2 0.8</TABLE></DEFINITION>
</NETWORK></BIF>
""",
    ".net": """net { node_size = (80 40); }
node A { states = ("y" "n"); position = (10 20); }
node B { states = (y n); }
potential (A) { data = (0.3 0.7); }
potential (B | A) {
  data = ((0.9 0.1) % A is "y
          (0.2 0.8));
}
""",
    ".xdsl": """<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="n"><nodes>
<cpt id="A"><state id="y"/><state id="n"/><probabilities>0.3 0.7</probabilities></cpt>
<cpt id="B"><state id="y"/><state id="n"/><parents>A</parents>
<probabilities>0.9 0.1 0.2 0.8</probabilities></cpt>
</nodes></smile>
""",
    ".dne": """// ~->[DNET-1]->~
bnet n {
node A { kind = NATURE; states = (y, n); parents = (); probs = (0.3, 0.7); visual V1 { center = (1, 2); }; };
node B { states = (y, n); parents = (A);
  probs = ((0.9, 0.1), // y
           (0.2, 0.8)); // n ;
};
};
""",
    ".uai": "BAYES\n2\n2 2\n2\n1 0\n2 0 1\n\n2\n0.3 0.7\n\n4\n0.9 0.1\n0.2 0.8\n",
}


def edited(extension, old, new):
    assert old in TEXTS[extension]
    return TEXTS[extension].replace(old, new)
