"""Learning from data: a network's tables, or all of it."""

from jt_widgets.learning.fitting import fit
from jt_widgets.learning.learner import Learner, learn
from jt_widgets.learning.learnt import Learnt
from jt_widgets.learning.options import LearningOptions
from jt_widgets.learning.result import FitResult
from jt_widgets.learning.validation.result import Validation
from jt_widgets.learning.validation.validating import validate

__all__ = ["FitResult", "Learner", "LearningOptions", "Learnt", "Validation", "fit", "learn", "validate"]
