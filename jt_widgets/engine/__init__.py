"""Numbered variables and tables in, numbers out. Other packages use only the names below.

A `Problem` holds the tables. A schedule says in which order to multiply them, two at a time. A `Solver` keeps
a problem's schedule and runs it. Each question is a function of a solver and the findings (`Weights`).
"""

from jt_widgets.engine.assignments import best_assignments, draw_assignments
from jt_widgets.engine.batch import Batch
from jt_widgets.engine.chain import Chain, StepFindings, chain_room
from jt_widgets.engine.constraints import Constraints, UndecidedError, bits
from jt_widgets.engine.derivatives import probe_beliefs, table_derivatives, with_probes
from jt_widgets.engine.joint import joint
from jt_widgets.engine.marginal_map import marginal_map
from jt_widgets.engine.marginals import effort, log_weight, marginals
from jt_widgets.engine.problem import Problem, Weight, Weights, log_weights
from jt_widgets.engine.reference.small_models import SmallModels
from jt_widgets.engine.slices import Progress
from jt_widgets.engine.solver import Solver
from jt_widgets.engine.step import StepProblem
from jt_widgets.engine.sum_max import InwardPass, PolicyAxes, SumMax

__all__ = [
    "Batch",
    "Chain",
    "Constraints",
    "InwardPass",
    "PolicyAxes",
    "Problem",
    "Progress",
    "SmallModels",
    "Solver",
    "StepFindings",
    "StepProblem",
    "SumMax",
    "UndecidedError",
    "Weight",
    "Weights",
    "best_assignments",
    "bits",
    "chain_room",
    "draw_assignments",
    "effort",
    "joint",
    "log_weight",
    "log_weights",
    "marginal_map",
    "marginals",
    "probe_beliefs",
    "table_derivatives",
    "with_probes",
]
