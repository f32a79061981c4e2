"""The lesson that a workbench has opened on its own network."""

from functools import partial
from typing import NamedTuple, TypedDict

from jt_widgets.model.evidence import describe_interventions
from jt_widgets.support.errors import Error, EvidenceError, TooLargeError
from jt_widgets.support.messages import on_screen
from jt_widgets.views.scenes.clique_scene import clique_holding
from jt_widgets.views.solved_document import SolvedDocument
from jt_widgets.widgets.lesson import Attempt, Lesson


class NestedLesson(TypedDict):
    """How the browser finds the lesson's widget, and what to say above it."""

    reference: str
    remark: str


class StudentWork(NamedTuple):
    """What a student had typed in a lesson that is closed, and what that lesson was about."""

    subject: tuple[object, ...]
    attempts: dict[str, Attempt]


class OpenedLesson:
    """A `Lesson` widget inside a workbench. `remark` says what it is about, and what it leaves out."""

    def __init__(
        self, solution: SolvedDocument, algorithm: str | None = None, work: StudentWork | None = None
    ) -> None:
        if solution.moment:
            solution.network.as_plain()
        document, tree = solution.document, solution.tree
        root = clique_holding(tree.cliques, document.root)
        lesson = partial(
            Lesson,
            solution.network,
            evidence=document.evidence,
            order=document.order,
            root=None if root is None else tree.cliques[root],
        )
        self.solution = solution
        forced = on_screen(describe_interventions(document.interventions), document.network.titles)
        after = f" after {forced}" if document.interventions else ""
        if solution.strong:
            self.widget = Lesson(solution.network, evidence=document.evidence)
            self.remark = f"A lesson on this diagram{after}, with its findings."
        else:
            self.remark = f"A lesson on this network{after}, with its findings and order."
            try:
                self.widget = lesson(algorithm)
            except (EvidenceError, TooLargeError) as error:
                self.widget = lesson("triangulate")
                # A lesson shows names, never labels.
                self.remark = f"Only the lessons on the graph can run. {on_screen(error, {})}"
        self._subject = solution.network, document.evidence, document.order
        if work and work.subject == self._subject:
            self.widget._attempts = work.attempts

    def close(self) -> StudentWork:
        self.widget.close()
        return StudentWork(self._subject, self.widget._attempts)

    def following(self, solution: SolvedDocument) -> "OpenedLesson | None":
        """A lesson on the workbench as it is now, which Python may have changed behind this one."""
        if solution is self.solution:
            return self
        work = self.close()
        algorithm = None if self.solution.strong else self.widget.algorithm
        try:
            return OpenedLesson(solution, algorithm, work) if len(solution.network) else None
        except Error:
            # A diagram that cannot be solved has no lesson, and the workbench says why.
            return None
