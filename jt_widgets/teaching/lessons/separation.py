"""The lesson on d-separation: which paths the findings block, and which they open."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil

from jt_widgets.queries.analyses.separation import Dependence
from jt_widgets.support.messages import in_python
from jt_widgets.teaching.lessons.base import Narration
from jt_widgets.teaching.pictures import Line, LineKind, Picture, marking
from jt_widgets.teaching.questions import MOST_ASKED_VARIABLES, VariableQuestion
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.step import Cue, Listing, Task, TraceStep
from jt_widgets.teaching.wording import joined

_DIRECTED_RULES = (
    "A chain (→ X →) or a fork (← X →) blocks a path if the value of X is known. A collider (→ X ←) blocks "
    "it unless X or a descendant has a finding. Two variables are d-separated if all their paths are blocked."
)
_PLAIN_RULES = (
    "A variable blocks a path if its value is known. Two are separated if all their paths are blocked."
)


class Separation(Narration):
    """Tells a path from the first target to each of the others, or else to every variable."""

    title = "D-separation"
    options = ("target",)
    uses_findings = True

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.targets = setting.targets or (min(setting.names, key=setting.evidence.__contains__),)
        self._start, *self._ends = self.targets
        self._graph = Dependence(setting.network, setting.evidence, self.targets)

    def cues(self) -> Iterator[Cue]:
        yield Cue("Rules", self._rules)
        for end in self._ends or self._others(self._graph):
            yield Cue("Paths", partial(self._path, end), end)
        yield Cue("All variables", self._survey, self._start)
        for name in self._graph.findings:
            yield Cue("Retract a finding", partial(self._survey, name), name)

    def result(self) -> frozenset[str]:
        return frozenset(self._graph.separated_from(self._start))

    def premise(self) -> tuple[str, list[Listing]]:
        network = self.setting.network
        text = _PLAIN_RULES if network.free_factors else _DIRECTED_RULES
        if aside := [name for name in self.targets if name in self.setting.evidence]:
            text += f" What is known of {joined(aside)} is left aside here."
        return text, [Listing("The network", ["From", "To"], network.edges)]

    def _others(self, graph: Dependence) -> list[str]:
        return [name for name in self.setting.names if name != self._start and name not in graph.known]

    def _picture(self, graph: Dependence, path: Sequence[str] = (), marks: Mapping[str, str] = {}) -> Picture:
        kind: LineKind = "arc" if self.setting.network.nodes else "edge"
        lines = marking([Line(a, b, kind) for a, b in self.setting.network.edges], path, "lit")
        badges = {name: "observed" if name in graph.observed else "soft" for name in graph.findings}
        return Picture("Network", lines, lit=path, subject=self._start, badges={**badges, **marks})

    def _rules(self) -> TraceStep:
        return TraceStep("When a path is blocked", self.premise()[0], [self._picture(self._graph)])

    def _path(self, end: str) -> TraceStep:
        graph, title = self._graph, f"{self._start} and {end}"
        if not (paths := graph.paths(self._start, end)):
            return TraceStep(title, f"No path joins them, so they are {graph.word}.", [self._picture(graph)])
        path = min(paths.values(), key=len)
        spelt, junctions = in_python(graph.spelt(path)), graph.junctions(path)
        blocks = tuple(each.name for each in junctions if each.blocks)
        text = f"The path {spelt} is open, so they may depend on each other."
        if blocks:
            text = f"The path {spelt} is blocked at {joined(blocks)}. They are {graph.word}, as every path "
            text += f"is blocked at {'one of ' * (len(paths) > 1)}{joined(filter(None, paths))}."
        rows = [
            [each.name, "blocked" if each.blocks else "open", in_python(each.reason)] for each in junctions
        ]
        listings = [Listing("Along the path", ["At", "The path is", "Why"], rows)] if rows else []
        picture = self._picture(graph, path, dict.fromkeys(blocks, "blocks"))
        words = f"Which variables block the path {spelt}?"
        question = VariableQuestion(words, tuple(path[1:-1]), blocks, self._picture(graph, path))
        return _asking(TraceStep(title, text, [picture], listings=listings), question)

    def _survey(self, retracted: str | None = None) -> TraceStep:
        kept = {name: finding for name, finding in self._graph.findings.items() if name != retracted}
        graph = Dependence(self.setting.network, kept)
        faint, others, picture = graph.separated_from(self._start), self._others(graph), self._picture(graph)
        asked = tuple(others[:: ceil(len(others) / MOST_ASKED_VARIABLES) or 1])
        words = f"Which of these are {graph.word} from {self._start}: {', '.join(asked)}?"
        question = VariableQuestion(words, asked, tuple(filter(faint.__contains__, asked)), picture)
        title = "All variables" if retracted is None else f"Without the finding on {retracted}"
        text = f"The variables that are {graph.word} from {self._start}: {joined(faint)}."
        return _asking(TraceStep(title, text, [replace(picture, faint=faint)]), question)


def _asking(step: TraceStep, question: VariableQuestion) -> TraceStep:
    task = Task(step.title, question.text, ", ".join(question.answer) or "none")
    return replace(step, tick_question=question, task=task) if question.variables else step
