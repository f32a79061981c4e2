"""The lesson on belief propagation between the variables of a network without loops."""

from collections.abc import Iterator
from functools import partial

from jt_widgets.teaching import formula as f
from jt_widgets.teaching.formula import Math
from jt_widgets.teaching.lessons.propagation import MessagePassing, phase_of
from jt_widgets.teaching.named_table import cell_text
from jt_widgets.teaching.pictures import Line, LineKind, Picture, marking
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.step import Cue, TraceStep
from jt_widgets.teaching.textbook.propagation import Event, Pass, belief_propagation, find_loop
from jt_widgets.teaching.wording import joined


class BeliefPropagation(MessagePassing):
    """Tells Pearl's π and λ messages, or μ messages in a Markov tree. On a loop, it shows that instead."""

    title = "Belief propagation"
    options = ("root variable",)

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        network, self._root = setting.network, setting.root_variable
        kind: LineKind = "arc" if network.arcs else "edge"
        self._lines, self._arcs = [Line(a, b, kind) for a, b in network.edges], set(network.arcs)
        self._loop = find_loop(network)
        self.events = [] if self._loop else list(belief_propagation(self.tables, network, self._root))
        self._is_connected = sum(event.kind == "total" for event in self.events) == 1
        if self.events:
            self.check([event.table for event in self.events])
        self.symbols |= {event.table: self._symbol(event) for event in self.events}

    def cues(self) -> Iterator[Cue]:
        yield Cue("Loop", self._refusal) if self._loop else Cue("Start", self._start)
        for index, event in enumerate(self.events):
            phase = phase_of(event) if event.way or self._is_connected else "Marginals"
            yield Cue(phase, partial(self.step, index), self.setting.names[event.node])

    def _letter(self, way: Pass) -> str:
        return "μ" if not self._arcs else "π" if self.setting.named(way[:2]) in self._arcs else "λ"

    def _symbol(self, event: Event) -> Math:
        variables = event.table.variables
        if event.way:
            ends = f.separated(map(f.word, self.setting.named(event.way[:2])), "→")
            return f.function_of(f.symbol(self._letter(event.way), f.row(*ends)), variables)
        if event.kind == "total":
            name = self.setting.names[event.node]
            return self.total_symbol if self._is_connected else f.symbol("Z", f.word(name))
        if event.kind == "belief":
            return f.function_of(f.symbol("β"), variables)
        return self.posterior_symbol(variables)

    def _refusal(self) -> TraceStep:
        around = [*self._loop, self._loop[0]]
        lines = marking(self._lines, around)
        text = (
            f"The network has the loop {' – '.join(around)}. Each variable on it would wait for its "
            "neighbour's message, and the same evidence would arrive along two paths and be counted twice. "
            "Hugin and Shenoy-Shafer propagation avoid this by passing messages between cliques."
        )
        return TraceStep(
            "A loop forbids belief propagation", text, [Picture("Network", lines, lit=self._loop)]
        )

    def _start(self) -> TraceStep:
        text = (
            f"The network has no loop, so two messages on each edge are enough: first towards {self._root}, "
            "then back."
        )
        if self._arcs:
            text += " A π message goes from parent to child, and a λ message from child to parent."
        picture = Picture("Network", self._lines, subject=self._root, badges={self._root: "root"})
        return TraceStep("Messages between variables", text, [picture])

    def picture(self, event: Event, sent: list[Pass]) -> Picture:
        name, messages = self.setting.names[event.node], []
        for way in sent:
            a, b = self.setting.named(way[:2])
            messages.append(Line(a, b, "message", "lit" if way == event.way else "", self._letter(way)))
        lit = self.setting.named(event.way[:2]) if event.way else (name,)
        lines = marking(self._lines, lit, "lit") + messages
        return Picture("Network", lines, lit=lit, subject=name, badges={self._root: "root"})

    def words(self, event: Event) -> tuple[str, str]:
        table, name = event.table, self.setting.names[event.node]
        summing = f", and sums out {joined(table.summed)}" * bool(table.summed)
        if event.way:
            receiver, letter = self.setting.names[event.way.receiver], self._letter(event.way)
            meaning = {
                "π": f"how probable each state of {name} is with the evidence on this side of the arc",
                "λ": f"how well each state of {receiver} explains the evidence on this side of the arc",
                "μ": f"the weight of this side of the edge for each state of {receiver}",
            }[letter]
            text = (
                f"{name} multiplies its own tables by any messages from neighbours other than "
                f"{receiver}{summing}. The result says {meaning}."
            )
            return f"{name} sends {letter} to {receiver}", text
        if event.kind == "belief":
            text = f"{name} multiplies its own tables by all the messages that it received{summing}."
            return f"The belief of {name}", text
        if event.kind == "marginal":
            return f"The marginal of {name}", "Dividing the belief by the total gives the distribution."
        if self._is_connected:
            text = f"Every belief sums to the same number: {self.total_sentence(table)}"
        else:
            text = f"Every belief in the part of the network around {name} sums to {cell_text(table)}."
        return "Find the total", text
