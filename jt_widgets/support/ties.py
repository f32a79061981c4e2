"""Which expected utilities differ only by rounding."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jt_widgets.support.arrays import ROUNDING, Array


class Ties:
    """Rounding grows with a value's own size, and with the gains and costs that can have cancelled in it.

    So a huge penalty on a forbidden option does not blur the other options.
    """

    def __init__(self, utilities: Sequence[Array]) -> None:
        gains = sum(float(table.max(initial=0)) for table in utilities)
        costs = -sum(float(table.min(initial=0)) for table in utilities)
        self._cancelled = 2 * min(gains, costs)

    def reaches(self, utility: Array | float, best: Array | float) -> NDArray[np.bool]:
        return np.asarray(utility >= best - ROUNDING * (np.abs(best) + self._cancelled))

    def is_best(self, utilities: Array) -> NDArray[np.bool]:
        """The last axis has the options."""
        return self.reaches(utilities, utilities.max(axis=-1, keepdims=True))
