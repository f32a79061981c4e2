"""What the writers of other tools' formats share."""

import re

from jt_widgets.formats.file_errors import Problem
from jt_widgets.model import BayesianNetwork, Document

# Control characters but for tab and line ends, halves of surrogate pairs, and two that XML forbids.
NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def bayesian_network(document: Document, title: str) -> BayesianNetwork:
    if not isinstance(document.network, BayesianNetwork):
        raise Problem(f"{title} files cannot hold a Markov network. Save as .jt.json or .uai.")
    return document.network
