"""The errors for a model or evidence that leaves no weight, and finding which findings clash."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import TypeVar

from jt_widgets.compile.compiled_network import contradiction
from jt_widgets.engine import Problem, Weights, bits, log_weights
from jt_widgets.model import Evidence, Network
from jt_widgets.model.evidence import describe_finding
from jt_widgets.support.arrays import Array
from jt_widgets.support.errors import Error, ImpossibleEvidenceError
from jt_widgets.support.messages import say
from jt_widgets.support.names import message_listing

T = TypeVar("T")


def conflict_error(
    network: Network, evidence: Evidence, is_possible: Callable[[Evidence], bool | None]
) -> Error:
    """The error for impossible evidence. `is_possible` judges a part of it, or gives None if it cannot."""
    verdicts = []

    def may_hold(names: list[str]) -> bool:
        verdicts.append(is_possible({name: evidence[name] for name in names}))
        return verdicts[-1] is not False

    conflict = minimal_conflict(list(evidence), may_hold)
    if not conflict:
        return contradiction()
    findings = message_listing(
        describe_finding(name, evidence[name], network.states[name]) for name in conflict
    )
    if len(conflict) == 1:
        message = say("The finding {} is impossible in this network. Retract or change it.", findings)
    elif None not in verdicts:
        message = say("The findings {} are impossible together. Retract or change one of them.", findings)
    else:
        message = say(
            "The findings {} are impossible together. "
            "Fewer of them may clash already, but finding out would pass a limit on memory or work.",
            findings,
        )
    return ImpossibleEvidenceError(message, conflict)


def allowed_states(problem: Problem, weights: Weights, targets: Mapping[int, Array]) -> list[int]:
    """For each variable, the states that its own finding leaves, as a bit set."""
    domains = [(1 << count) - 1 for count in problem.state_counts]
    for variable, weight in weights.items():
        domains[variable] = bits(log_weights(weight, problem.state_counts[variable]) > -inf)
    for variable, target in targets.items():
        domains[variable] = bits(target)
    return domains


def minimal_conflict(findings: Sequence[T], possible: Callable[[list[T]], bool]) -> list[T]:
    """An impossible subset of impossible `findings` that is possible without any one of its members.

    Blocks of findings are dropped while the rest still clash, and a block that cannot go is halved.
    That takes about 2k log(n/k) tests for k culprits among n, and never more than 2n.
    """
    needed: list[T] = []
    blocks = [list(findings)]
    while blocks:
        block = blocks.pop()
        if not possible(needed + [finding for other in blocks for finding in other]):
            continue
        if len(block) == 1:
            needed += block
        elif block:
            blocks += [block[: len(block) // 2], block[len(block) // 2 :]]
    return needed[::-1]
