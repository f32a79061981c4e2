"""Which options gave the maxima when a decision was eliminated."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from jt_widgets.support.numerals import short
from jt_widgets.support.ties import Ties
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.step import Listing
from jt_widgets.teaching.textbook.table import LazyTable
from jt_widgets.teaching.wording import case_text, which_rows

_MOST_CASES = 64


@dataclass(frozen=True, eq=False)
class BestOptions:
    """A decision's policy in a lesson: the best options for each case of its `observations`.

    `is_best` has an axis for each observation, and then the options. A case that cannot occur has none.
    """

    decision: str
    observations: tuple[str, ...]
    is_best: NDArray[np.bool]
    states: Mapping[str, Sequence[str]]

    def rows(self) -> Iterator[tuple[dict[str, str], tuple[str, ...]]]:
        """What is seen, and the best options, for each case that can occur."""
        for case in np.argwhere(self.is_best.any(axis=-1)).tolist():
            given = {name: self.states[name][at] for name, at in zip(self.observations, case, strict=True)}
            yield given, tuple(compress(self.states[self.decision], self.is_best[tuple(case)]))

    def __repr__(self) -> str:
        return f"<Best options of {self.decision!r}>"


class OptionComparison:
    """The options of `decision` side by side. `maximum` is the table that kept the best, if any had it."""

    def __init__(self, setting: Setting, decision: str, maximum: LazyTable | None, ties: Ties) -> None:
        states, seen = setting.network.states, maximum.variables if maximum else ()
        self._scores = np.zeros(len(states[decision]))
        if maximum:
            options = LazyTable(maximum.counts, (*seen, decision), addends=maximum.addends)
            self._scores = options.numbers.floats()
        is_possible = setting.tree.query(setting.evidence, targets=()).joint(seen).values > 0
        is_best = ties.is_best(self._scores) & np.expand_dims(is_possible, -1)
        self.decision, self._seen = decision, seen
        self._options = BestOptions(decision, seen, is_best, states)

    def policy(self, requisite: Sequence[str]) -> BestOptions:
        """The best options, without the variables that shift all options alike."""
        idle = tuple(axis for axis, name in enumerate(self._seen) if name not in requisite)
        observations = tuple(name for name in self._seen if name in requisite)
        wins = self._options.is_best.sum(axis=idle)
        is_best = (wins > 0) & (wins == wins.max(axis=-1, keepdims=True))
        return BestOptions(self.decision, observations, is_best, self._options.states)

    def listing(self) -> Listing:
        """A row for each option of each case, with the best marked."""
        states, rows = self._options.states, []
        for given, best in islice(self._options.rows(), _MOST_CASES):
            scores = self._scores[tuple(states[name].index(state) for name, state in given.items())]
            for place, option in enumerate(states[self.decision]):
                mark = ("best" if len(best) == 1 else "tie") * (option in best)
                known = ["" if place else case_text(given.items())] if given else []
                rows.append([*known, option, short(scores[place]), mark])
        headings = [*["Known"] * bool(self._seen), self.decision, "Utility", "Choice"]
        marked = [number for number, row in enumerate(rows) if row[-1]]
        return Listing(f"The options of {self.decision}{_which_cases(self._options)}", headings, rows, marked)


def policy_listing(policy: BestOptions) -> Listing:
    rows = [
        [case_text(given.items()) or "anything", " or ".join(best)]
        for given, best in islice(policy.rows(), _MOST_CASES)
    ]
    return Listing(f"The policy of {policy.decision}{_which_cases(policy)}", ["Known", "Choose"], rows)


def _which_cases(options: BestOptions) -> str:
    return which_rows(0, _MOST_CASES, int(options.is_best.any(axis=-1).sum()))
