"""What the monitors of a solved diagram show."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from jt_widgets.decisions.policy import tidy
from jt_widgets.decisions.solution import Solution, expected_value
from jt_widgets.queries import Posterior
from jt_widgets.support.arrays import ROUNDING
from jt_widgets.support.errors import Error
from jt_widgets.support.progress import checkpoint


class OptionAdvice(NamedTuple):
    """The expected utility of taking each option whatever is seen, and whether that is as good as can be.

    Options that differ by less than their errors are equally good.
    If none is, the best option `depends_on` some observations. No option is best while the diagram has
    numbers that nobody gave.
    """

    utilities: list[float]
    is_best: list[bool]
    depends_on: list[str]


class Advice:
    """The figures of a solved diagram's decisions and utilities, rounded for showing.

    `posterior` is the solution's, if it was affordable. The utility nodes' values need it.
    """

    def __init__(self, solution: Solution, posterior: Posterior | None) -> None:
        self.solution = solution
        self.expected_utility = self.rounded(solution.expected_utility, solution.error)
        # Each utility is rounded by its own error, so this only has them marked as approximate.
        self.error = 0.0 if solution.exact else ROUNDING
        self.options: Mapping[str, OptionAdvice] = dict(self._options())
        self.utilities: Mapping[str, float] = (
            dict(self._utilities(posterior)) if posterior is not None else {}
        )

    def rounded(self, utility: float, error: float = 0) -> float:
        """Gains and costs that cancel leave 0, and not their rounding error."""
        return 0.0 if self.solution.ties.reaches(0, abs(utility)) else tidy(utility, error)

    def _options(self) -> Iterator[tuple[str, OptionAdvice]]:
        solution = self.solution
        for name, policy in solution.policies.items():
            checkpoint()
            # Without the findings that rest on a decision, the diagram may be too large or unordered.
            with suppress(Error):
                taken = solution.by_option(name).values()
                utilities, errors = np.array([(own.expected_utility, own.error) for own in taken]).T
                is_made = name in solution.evidence
                best = max(utilities - errors) if is_made else solution.expected_utility - solution.error
                # An option that its policy always allows is best, however the sums were rounded.
                is_sure = policy.table.reshape(-1, len(utilities)).all(axis=0) & (not is_made)
                is_best = (is_sure | solution.ties.reaches(utilities + errors, best)).tolist()
                depends_on = [] if any(is_best) else list(policy.observations)
                if solution.diagram.awaited:
                    is_best, depends_on = [False] * len(utilities), []
                yield name, OptionAdvice(list(map(self.rounded, utilities, errors)), is_best, depends_on)

    def _utilities(self, posterior: Posterior) -> Iterator[tuple[str, float]]:
        solution, diagram = self.solution, self.solution.diagram
        for name in diagram.utilities:
            with suppress(Error):
                if diagram.is_exact:
                    yield name, self.rounded(expected_value(diagram[name], posterior))
                else:
                    yield name, self.rounded(solution.utilities[name], solution.utility_errors[name])
