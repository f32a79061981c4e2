"""A run of one algorithm as a sequence of steps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args, overload

from jt_widgets.compile.shown_states import ON_SHOWN_TABLES
from jt_widgets.io.interop import as_model
from jt_widgets.model import Network
from jt_widgets.structure import Order
from jt_widgets.support.errors import ModelError, TooLargeError
from jt_widgets.support.messages import worded
from jt_widgets.support.names import listing, suggestion
from jt_widgets.teaching.handouts import answer_key, document, question_sheet, worked_steps
from jt_widgets.teaching.lessons import ALGORITHMS, DIAGRAM_ALGORITHMS, algorithms_for
from jt_widgets.teaching.lessons.base import Calculation, Narration
from jt_widgets.teaching.setting import Setting
from jt_widgets.teaching.step import TraceStep

HandoutKind: TypeAlias = Literal["worked", "questions", "key"]
_MOST_EXPORTED_STEPS = 1500


class Trace(Sequence[TraceStep]):
    """The steps of one run of an algorithm, as a sequence. `jt.trace` makes it.

    A step is told, and its tables are computed, when it is first read.
    """

    def __init__(self, algorithm: str, setting: Setting) -> None:
        self.algorithm, self.setting = algorithm, setting
        self.narration = narration_of(algorithm, setting.network)(setting)
        self.cues = list(self.narration.cues())

    @cached_property
    def result(self) -> Any:
        """What the algorithm arrives at. `jt.trace` lists it for each."""
        return self.narration.result()

    @property
    def findings(self) -> list[str]:
        """The findings in words. A lesson on building the tree uses none."""
        used = self.narration.setting
        return list(map(used.finding_text, used.evidence if self.narration.uses_findings else {}))

    @cached_property
    def _unfilled_text(self) -> str:
        """Goes with all numbers that may rest on tables which nobody gave."""
        unfilled = self.setting.network.unfilled if isinstance(self.narration, Calculation) else ()
        return f"Not filled in: {listing(unfilled)}." if unfilled else ""

    def to_markdown(
        self, start: int | None = None, stop: int | None = None, *, kind: HandoutKind = "worked"
    ) -> str:
        """A handout of the steps `[start:stop]`, in Markdown with LaTeX formulas and no pictures.

        A table shows its first 64 rows, and a product its first 8 tables and 8 findings. Formulas are broken
        into lines of about 64 characters. Names stay text, for which `$` and backslashes are put in a
        `<span>`.

        Args:
            kind: "worked" has every step with its results. "questions" gives the graph or the whole tables,
                with those made before `start`, and asks for marriages, fill-ins, cliques, tables, the states
                of a traceback and policies. It tells no earlier answer. "key" has its answers.

        Raises:
            ModelError: The steps ask no question, as in "mcs" and "spanning-tree".
            TooLargeError: There are over 1,500 steps, or a table to be given has over 1,024 rows.

        >>> jt.trace(jt.examples.asia(), "moralize").to_markdown(kind="key").splitlines()[-1]
        'Answer: bronc–either'
        """
        if kind not in (kinds := get_args(HandoutKind)):
            raise ModelError(f"There is no handout of the kind {kind!r}. {suggestion(str(kind), kinds)}")
        numbers = range(len(self))[start:stop]
        if len(numbers) > _MOST_EXPORTED_STEPS:
            raise TooLargeError(
                f"A handout holds at most {_MOST_EXPORTED_STEPS:,} steps, and this has {len(numbers):,}. "
                + worded(
                    python="Export a part with trace.to_markdown(start, stop).",
                    widget="Choose a smaller network.",
                )
            )
        title, steps, student = self.narration.title, self[start:stop], self.setting.network.student
        preface = [f"For {student}."] if student else []
        if self.findings:
            preface.append(f"Given {'; '.join(self.findings)}.")
        if self._unfilled_text:
            preface.append(self._unfilled_text)
        if kind == "worked":
            return document(title, preface, worked_steps(steps, numbers.start))
        if not (asked := [step for step in steps if step.task or step.output]):
            raise ModelError(
                f"These steps of {title} ask no question. Choose another lesson, or export "
                + worded(python='them with kind="worked".', widget="the worked handout.")
            )
        blocks = question_sheet(self.narration, asked) if kind == "questions" else answer_key(asked)
        return document(f"{title}: {kind}", preface, blocks)

    @overload
    def __getitem__(self, index: int) -> TraceStep: ...
    @overload
    def __getitem__(self, index: slice) -> list[TraceStep]: ...
    def __getitem__(self, index: int | slice) -> TraceStep | list[TraceStep]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        cue = self.cues[index]
        step, remark = cue.tell(), None
        if cue is self.cues[0] and isinstance(self.narration, Calculation):
            remark = None if self.setting.network.is_exact else ON_SHOWN_TABLES
        elif cue is self.cues[-1] and "order" in self.narration.options:
            # A lesson follows the textbook, so its last word says when a query would do less.
            remark = self.setting.tree.shortcut
        text = " ".join(filter(None, [step.text, remark, self._unfilled_text]))
        return replace(step, phase=cue.phase, text=text)

    def __len__(self) -> int:
        return len(self.cues)

    def __repr__(self) -> str:
        return f"<Trace of {self.algorithm}: {len(self):,} steps>"


def narration_of(algorithm: object, network: Network) -> type[Narration]:
    """The class that tells an algorithm, if that suits the network."""
    offered = algorithms_for(network)
    if not isinstance(algorithm, str) or algorithm not in ALGORITHMS | DIAGRAM_ALGORITHMS:
        raise ModelError(f"There is no algorithm {algorithm!r}. {suggestion(str(algorithm), offered)}")
    if algorithm in offered:
        return offered[algorithm]
    if algorithm in DIAGRAM_ALGORITHMS:
        raise ModelError(
            f"The lesson {algorithm!r} needs an influence diagram, and this is a plain network. "
            "Add decisions and utilities, or choose another lesson."
        )
    raise ModelError(
        f"The lesson {algorithm!r} needs a plain network, not an influence diagram. "
        + worded(
            python='Choose "sum-max", or give it jt.solve(diagram).network.',
            widget="Choose Sum-max elimination.",
        )
    )


def trace(
    network: object,
    algorithm: str | None = None,
    evidence: Mapping[Any, object] | None = None,
    order: Order = None,
    root: object = None,
    target: object = None,
) -> Trace:
    """Run a textbook algorithm step by step, with no need of a notebook.

    Args:
        network: A Bayesian or Markov network, or for "sum-max" an influence diagram.
        algorithm: By default "hugin", or "sum-max". The `result` of "hugin", "shenoy-shafer" and
            "belief-propagation" is a `Posterior` (None for the last on a loop), that of "triangulate" and
            "spanning-tree" a `JunctionTree`, of "elimination" a `Factor`, and of "max-product" an explanation
            as from `mpe`. That of "moralize" has `edges` and `marriages`; of "mcs" `is_chordal`, `chords` and
            a perfect `order`; of "buckets" `z`, `log_z`, `buckets` and `edges`; and of "sum-max"
            `expected_utility` and `policies`. That of "d-separation" is the set separated from the target.
        evidence: States, `jt.Likelihood`s and decisions that are made. Each is one more table, e, so an
            observed variable stays in the graph. Lessons on building the tree ignore them.
        order: As for `JunctionTree`. In "mcs", a list breaks ties.
        root: A clique's index (0 is shown as C1), a variable, or variables that share a clique. The default
            is the tree's centre.
        target: A variable or a list. "elimination" keeps them, or else the one that the order leaves for
            last. In "hugin", "shenoy-shafer" and "spanning-tree", they alone get a closing step.
            "d-separation" follows paths from the first to the others, or from a single one to all variables.

    Raises:
        EvidenceError: A finding is a `jt.Marginal`, or one that `jt.solve` refuses.
        TooLargeError: A table would pass 50 million cells, all of them half the available memory at 16 bytes
            a cell, "mcs" 20,000 repeated visits, or "spanning-tree" 300,000 overlaps of cliques.

    >>> steps = jt.trace(jt.examples.asia(), "elimination", order=["asia"], target="lung")
    >>> print(steps[1].formula)
    τ₁(tub) = ∑[asia] P(asia) × P(tub | asia)
    """
    network = as_model(network)
    if algorithm is None:
        algorithm = "sum-max" if "sum-max" in algorithms_for(network) else "hugin"
    options = narration_of(algorithm, network).options
    if algorithm == "sum-max" and not (order is None and root is None and target is None):
        raise ModelError(f"{algorithm!r} follows what is known when: leave out order, root and target.")
    if target is not None and "target" not in options:
        takers = ", ".join(repr(name) for name, kind in ALGORITHMS.items() if "target" in kind.options)
        raise ModelError(f"{algorithm!r} takes no target: leave it out, or choose one of {takers}.")
    return Trace(algorithm, Setting(network, evidence, order, root, target))
