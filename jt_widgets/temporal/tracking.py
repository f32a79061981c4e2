"""`track`: following a dynamic network through a series of findings."""

from collections.abc import Collection, Mapping, Set
from typing import Any

import numpy as np

from jt_widgets.compile.compilation import as_dynamic
from jt_widgets.compile.compiled_series import Series, check_series_room
from jt_widgets.io.tables import GAP
from jt_widgets.io.tables.headers import variables_named
from jt_widgets.model import DynamicNetwork, Marginal
from jt_widgets.model.evidence import SoftFinding, checked_evidence, shown_finding
from jt_widgets.model.previous import variable_and_step
from jt_widgets.queries.scoring import read_findings
from jt_widgets.support.arguments import whole_number
from jt_widgets.support.errors import EvidenceError, ModelError
from jt_widgets.support.labelled import evidence_items
from jt_widgets.support.memory import checked_limit
from jt_widgets.support.messages import named
from jt_widgets.temporal.course import Course
from jt_widgets.temporal.unrolled_course import UnrolledCourse

# A variable or a column's heading, a step, and a finding.
_StepFinding = tuple[object, int, object]


def track(
    model: DynamicNetwork,
    series: object = None,
    *,
    steps: int | None = None,
    evidence: Mapping[Any, object] | None = None,
    gaps: object = None,
    memory_limit: float | None = None,
) -> Course:
    """Follow a dynamic network through time: filtering, smoothing, forecasts and the most probable course.

    Time and memory are linear in the steps, and no probability is lost to underflow.

    Args:
        model: A `DynamicNetwork`.
        series: A dict of columns, or any table that `fit` reads, with a row for each step. A cell is a state,
            a number, a set of states, a `Likelihood` or a gap. It may also be a `Marginal`, but then
            the network is unrolled, for at most 500 steps.
        steps: How many steps to follow, by default those of the findings. Later ones are forecasts.
        evidence: Findings on constants, which are known from step 0. A name such as "Rain[3]" gives one at
            that step.
        gaps: More marks for a gap, as in `fit`.
        memory_limit: In bytes, as for `JunctionTree`.

    Raises:
        ImpossibleEvidenceError: If the series has no weight. It names the first step that cannot be, and the
            findings there that clash with each other or with the steps before.
        TooLargeError: If it would pass the limit on memory. Nothing is allocated before.

    >>> tables = {"Rain[0]": [0.5, 0.5], "Rain": [[0.7, 0.3], [0.3, 0.7]], "Wet": [[0.9, 0.1], [0.2, 0.8]]}
    >>> model = jt.DynamicNetwork("Rain[t-1] -> Rain -> Wet", tables=tables)
    >>> jt.track(model, {"Wet": ["yes", "yes"]}, steps=3).filtered["Rain"][:, 0].round(3)
    array([0.818, 0.883, 0.653])
    """
    model = as_dynamic(model)
    limit = checked_limit(memory_limit)
    found = _read_series(model, series, steps, evidence, gaps, limit)
    if any(isinstance(own, Marginal) for column in found.soft.values() for own in column.values()):
        return UnrolledCourse(model, found, limit)
    if model.is_exact:
        return Course(model, found, limit)
    # This loads SciPy.
    from jt_widgets.temporal.numeric_course import NumericCourse

    return NumericCourse(model, found, limit)


def _read_series(
    model: DynamicNetwork, data: Any, steps: int | None, evidence: Any, gaps: object, limit: float | None
) -> Series:
    """The arguments of `track`, checked."""
    data, cells = _without_soft_cells(model, data)
    _, cases = read_findings(model, {} if data is None else data, gaps)
    cells += [_placed(model, name, finding) for name, finding in evidence_items(evidence)]
    rows = max([cases.row_count, *(step + 1 for _, step, _ in cells)])
    if steps is None and not rows:
        raise ModelError("There is nothing to follow: give a series, or a number of steps such as steps=10.")
    if (length := rows if steps is None else whole_number(steps, "steps", 1)) < rows:
        raise ModelError(f"steps is {length:,}, but the findings reach over {rows:,}. Raise it, or cut them.")
    check_series_room(model, length, limit)
    states, soft = dict(cases.states), dict[str, dict[int, Any]]()
    numbers = {name: np.full(length, np.nan) for name in model.real_valued}
    for name in cases.numbers.keys() & numbers.keys():
        numbers[name][: cases.row_count] = cases.numbers[name]
    for key, step, cell in cells:
        for name, finding in _checked(model, key, step, cell).items():
            if len(column := states.get(name, np.zeros(0, int))) < rows:
                column = states[name] = np.pad(column, (0, rows - len(column)), constant_values=GAP)
            if column[step] != GAP or step in soft.get(name, ()):
                raise EvidenceError(named(name) + f" has two findings at step {step:,}: keep one.")
            if isinstance(finding, SoftFinding):
                soft.setdefault(name, {})[step] = finding
            else:
                column[step] = model.states[name].index(shown_finding(finding, model.states[name]))
            if isinstance(finding, float):
                numbers[name][step] = finding
    return Series([length], states, soft, numbers)


def _checked(model: DynamicNetwork, name: object, step: int, finding: object) -> dict[str, Any]:
    try:
        return checked_evidence(model, {name: finding})
    except EvidenceError as error:
        raise EvidenceError(f"At step {step:,}: " + error.args[0]) from None


def _placed(model: DynamicNetwork, key: object, finding: object) -> _StepFinding:
    name, step = variable_and_step(key) if isinstance(key, str) else (key, None)
    name = model.states.matcher.name(name, "The evidence names the unknown variable", EvidenceError)
    if step is None and name not in model.constant:
        raise EvidenceError(
            f"{name!r} changes with time. Give it a column in the series, or name a step, as in '{name}[0]'."
        )
    return name, step or 0, finding


def _without_soft_cells(model: DynamicNetwork, data: Any) -> tuple[Any, list[_StepFinding]]:
    """A table with gaps in place of its sets and likelihoods, which no reader of tables knows, and those."""
    if isinstance(data, list | tuple) and any(data) and all(isinstance(row, Mapping) for row in data):
        headings = dict.fromkeys(heading for row in data for heading in row)
        data = {heading: [row.get(heading) for row in data] for heading in headings}
    if not (isinstance(data, Mapping) or hasattr(data, "iloc")):
        return data, []
    columns, cells = {}, list[_StepFinding]()
    for heading, column in data.items():
        may_hold = isinstance(column, Collection) and str(getattr(column, "dtype", "object")) == "object"
        is_soft = may_hold and any(issubclass(kind, Set | SoftFinding) for kind in set(map(type, column)))
        if is_soft and (names := variables_named(model, str(heading))):
            found = {step: cell for step, cell in enumerate(column) if isinstance(cell, Set | SoftFinding)}
            cells += [(names[0], step, cell) for step, cell in found.items()]
            columns[heading] = [None if step in found else cell for step, cell in enumerate(column)]
    return ({**dict(data.items()), **columns} if cells else data), cells
