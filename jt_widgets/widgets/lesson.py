"""The widget that steps through an algorithm."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import compress
from numbers import Integral
from os import PathLike
from typing import Any, TypedDict

from jt_widgets.editor.requests import Requests
from jt_widgets.exports.lesson_page import lesson_page
from jt_widgets.exports.subject import figure_of, page_of
from jt_widgets.io.formats import load
from jt_widgets.structure import Order
from jt_widgets.support.errors import ModelError, RequestError
from jt_widgets.teaching import Trace, trace
from jt_widgets.teaching.lessons import algorithms_for
from jt_widgets.teaching.questions import NumberQuestion, Question
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.tracing import HandoutKind, narration_of
from jt_widgets.views.displays import lesson_views as views
from jt_widgets.views.displays.lesson_picture import step_svg
from jt_widgets.views.displays.notebook import MOST_DRAWN
from jt_widgets.views.panes import PaneName
from jt_widgets.views.scenes.lesson_scenes import Stage
from jt_widgets.widgets.base_widget import BaseWidget, Request, asset
from jt_widgets.widgets.change_lock import ChangeLock
from jt_widgets.widgets.traits import Live, Synced


class Marking(TypedDict):
    """The verdict on an answer, with a mark for each of its parts."""

    text: str
    marks: Sequence[str]


class Attempt(Marking):
    """A student's try at a question: the number typed in each cell, or any text for each tick."""

    answers: list[str]


class Lesson(BaseWidget):
    """A widget that steps through an algorithm, with its graph, its tables and the arithmetic of each cell.

    `algorithm`, `step`, `exercise` and `height` are traits, to read, assign, observe and link. An assignment
    that cannot hold raises, and changes nothing.

    Args:
        network: A model, or the path of a model file.
        algorithm: As for `jt.trace`, and so are `evidence`, `order`, `root` and `target`.
        exercise: Ask for fill-ins and numbers before showing them.
        step: The step to show first. A negative one counts from the end.
        **traits: `height`, roughly the picture's in pixels, or ipywidgets' `layout`. By default the whole
            lesson fits the window.

    Raises:
        ModelError: There is no such algorithm, step or option. `jt.trace` has the other errors.

    >>> lesson = jt.Lesson(jt.examples.asia(), "elimination", order=["asia"], target="lung")
    >>> lesson.step = 1
    >>> print(lesson.trace[lesson.step].formula)
    τ₁(tub) = ∑[asia] P(asia) × P(tub | asia)
    """

    _esm = asset("lesson.js")

    algorithm = Live[str](
        lambda self: self._trace.algorithm, lambda self, name: self._retrace(name), help="Its name."
    )
    step = Live[int](
        lambda self: self._index, lambda self, index: self._go(index), help="An index into `trace`."
    )
    exercise = Live[bool](
        lambda self: self._is_exercise,
        lambda self, is_on: self._set_exercise(bool(is_on)),
        help="Whether fill-ins and numbers are asked for before they are shown.",
    )

    _outline = Synced[views.Outline]()
    _view = Synced[views.StepView]()
    # By a step's key: what the student has typed or ticked there, and what was last said of it.
    _attempts = Synced[dict[str, Attempt]]({})

    def __init__(
        self,
        network: object,
        algorithm: str | None = None,
        evidence: Mapping[Any, object] | None = None,
        order: Order = None,
        root: object = None,
        target: object = None,
        *,
        exercise: bool = False,
        step: int = 0,
        **traits: object,
    ) -> None:
        network = load(network) if isinstance(network, str | PathLike) else network
        self._trace = trace(network, algorithm, evidence, order, root, target)
        setting = self._trace.setting
        self._given_order = list(setting.order) if isinstance(setting.order, tuple) else None
        self._options: dict[str, Any] = {
            "order": setting.order,
            "root": setting.asked_root,
            "target": setting.targets,
        }
        self._stage = Stage(setting.network)
        self._index, self._is_exercise = _checked_index(self._trace, step), bool(exercise)
        # What is said of each step's question, once it is solved or revealed.
        self._closed: dict[str, str] = {}
        self._lock = ChangeLock()
        outline, view = self._shown_state()
        super().__init__(_outline=outline, _view=view, **traits)

    @property
    def trace(self) -> Trace:
        """The steps of the algorithm, as `jt.trace` gives them."""
        return self._trace

    def to_markdown(
        self, start: int | None = None, stop: int | None = None, *, kind: HandoutKind | None = None
    ) -> str:
        """A handout, as from `Trace.to_markdown`. In exercise mode, the default is the question sheet.

        >>> jt.Lesson(jt.examples.asia(), "moralize").to_markdown().startswith("# ")
        True
        """
        if kind is None:
            kind = "questions" if self._is_exercise and self._trace.narration.has_exercises else "worked"
        return self._trace.to_markdown(start, stop, kind=kind)

    def _retrace(self, algorithm: str, **changes: Any) -> None:
        """Nothing changes unless the new trace can be made."""
        with self._lock.take():
            old, options = self._trace, self._options | changes
            if algorithm == old.algorithm and not changes:
                return
            network, evidence = old.setting.network, old.setting.evidence
            target = options["target"] if "target" in narration_of(algorithm, network).options else None
            # Another order has other cliques. The root that was asked for is kept for the way back.
            setting = Setting(network, evidence, options["order"], options["root"], target, nearest_root=True)
            self._trace = Trace(algorithm, setting)
            options["root"] = setting.asked_root
            index, self._index, self._options = self._index, 0, options
            self._sync(algorithm=old.algorithm, step=index)

    def _go(self, index: object) -> None:
        with self._lock.take():
            old, self._index = self._index, _checked_index(self._trace, index)
            self._sync(step=old)

    def _set_exercise(self, is_on: bool) -> None:
        with self._lock.take():
            # Solved questions are asked afresh. Work on the others stays.
            self._attempts = {key: kept for key, kept in self._attempts.items() if not self._closed.get(key)}
            old, self._is_exercise, self._closed = self._is_exercise, is_on, {}
            self._sync(exercise=old)

    def _sync(self, **old_values: object) -> None:
        with self._lock.traits, self.hold_sync():
            self._outline, self._view = self._shown_state()
            self._revision += 1
        for name, old in old_values.items():
            if getattr(self, name) != old:
                self._lock.afterwards(partial(self._notify, name, old))

    def _shown_state(self) -> tuple[views.Outline, views.StepView]:
        steps = self._trace
        algorithms = [(name, kind.title) for name, kind in algorithms_for(steps.setting.network).items()]
        choosers = [views.chooser(steps, option, self._given_order) for option in steps.narration.options]
        outline = views.outline(steps, self._is_exercise) | {"algorithms": algorithms, "choosers": choosers}
        # The same choices give the same key again, so that the student's work on them comes back.
        choices = [each["choices"][each["chosen"]] for each in choosers]
        self._key = key = f"{self.algorithm}/{hash(repr(choices))}/{self._index}"
        self._shown, verdict = self._trace[self._index], self._closed.get(key, "")
        return outline, views.step_view(self._shown, self._stage, self._question, key, self._index, verdict)

    @property
    def _question(self) -> Question | None:
        return self._shown.question if self._is_exercise and self._key not in self._closed else None

    def _check_key(self, key: str) -> None:
        if key != self._key:
            raise RequestError("The lesson has moved on to another step.")

    def _close_question(self, verdict: str) -> None:
        self._closed[self._key] = verdict
        self._sync()

    def _answer(self, request: Request) -> object:
        return _REQUESTS.run(self, request.name, request.arguments)

    def _repr_mimebundle_(self, **kwargs: object) -> tuple[dict[str, object], dict[str, object]] | None:
        """The widget, and a picture for viewers that run no widgets."""
        bundle = super()._repr_mimebundle_()
        if bundle is not None and len(self._trace.setting.network) <= MOST_DRAWN:
            bundle[0]["image/svg+xml"] = figure_of(self, None)
        return bundle

    def __repr__(self) -> str:
        return f"<Lesson on {self.algorithm}: step {self._index + 1:,} of {len(self._trace):,}>"


def _checked_index(steps: Trace, index: object) -> int:
    if not isinstance(index, Integral) or not -len(steps) <= int(index) < len(steps):
        raise ModelError(f"There is no step {index!r}: give a whole number from 0 to {len(steps) - 1}.")
    return int(index) % len(steps)


@figure_of.register
def _figure_of(lesson: Lesson, pane: PaneName | None) -> str:
    return figure_of(lesson.trace, pane) if pane else step_svg(lesson.trace, lesson._shown, lesson._question)


@page_of.register
def _page_of(lesson: Lesson, pane: PaneName | None, counts: bool = False) -> str:
    return (
        page_of(lesson.trace, pane, counts)
        if pane
        else lesson_page(lesson.trace, lesson.step, lesson.exercise)
    )


_REQUESTS = Requests[Lesson]()


@_REQUESTS.add
def go(lesson: Lesson, index: int) -> None:
    lesson.step = index


@_REQUESTS.add
def choose_algorithm(lesson: Lesson, name: str) -> None:
    lesson.algorithm = name


@_REQUESTS.add
def choose(lesson: Lesson, name: views.Choosable, value: views.Choice) -> None:
    lesson._retrace(lesson.algorithm, **{name: value})


@_REQUESTS.add
def set_exercise(lesson: Lesson, is_on: bool) -> None:
    lesson.exercise = is_on


@_REQUESTS.add
def read_rows(lesson: Lesson, key: str, table: int, start: int) -> list[views.Row]:
    """Tables are numbered as inputs, and then the output."""
    lesson._check_key(key)
    tables = views.tables_of(lesson._shown, has_output=not lesson._question)
    if not (0 <= table < len(tables) and 0 <= start < tables[table].cells):
        raise RequestError("This step shows no such rows.")
    return views.rows(tables[table], range(start, tables[table].cells))


@_REQUESTS.add
def explain(lesson: Lesson, key: str, cell: int) -> views.CellWorking:
    lesson._check_key(key)
    step = lesson._shown
    if step.output is None:
        raise RequestError("This step makes no table.")
    explained = views.explanation(step, step.output, cell)
    return explained | {"arithmetic": ""} if lesson._question else explained


@_REQUESTS.add
def keep_attempt(lesson: Lesson, key: str, answers: list[str], marks: list[str], text: str) -> None:
    """The lesson may have moved on since this was typed."""
    lesson._attempts = lesson._attempts | {key: Attempt(answers=answers, marks=marks, text=text)}


@_REQUESTS.add
def check_answers(lesson: Lesson, key: str, answers: list[str]) -> Marking:
    """`answers` are as in an `Attempt`."""
    lesson._check_key(key)
    if not (question := lesson._question):
        raise RequestError("This step asks no question.")
    given = answers if isinstance(question, NumberQuestion) else compress(question.choices, answers)
    verdict = question.check(given)
    if verdict:
        lesson._close_question(verdict.text)
    return {"text": verdict.text, "marks": verdict.marks}


@_REQUESTS.add
def reveal(lesson: Lesson, key: str) -> None:
    lesson._check_key(key)
    lesson._close_question("")


@_REQUESTS.add
def export_markdown(lesson: Lesson, kind: HandoutKind) -> str:
    return lesson.to_markdown(kind=kind)


@_REQUESTS.add
def export_page(lesson: Lesson) -> str:
    return page_of(lesson, None)


@_REQUESTS.add
def export_step(lesson: Lesson) -> str:
    return figure_of(lesson, None)
