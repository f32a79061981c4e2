"""A document's scenarios side by side."""

from collections.abc import Iterator
from dataclasses import replace

from jt_widgets.model import Scenario
from jt_widgets.model.monitor_size import is_histogram, shows_mean
from jt_widgets.model.series import Moment, at, steps_of
from jt_widgets.queries import Posterior
from jt_widgets.queries.analyses import compare
from jt_widgets.queries.belief_text import caption, estimate_sign, mean_text, moments_of
from jt_widgets.support.description import (
    Description,
    ResultCell,
    description,
    paragraph,
    strong_cell,
    table,
    variable_cell,
)
from jt_widgets.support.errors import Error
from jt_widgets.support.messages import on_screen
from jt_widgets.support.numerals import about, amount, counted, marked, percentages
from jt_widgets.support.progress import checkpoint
from jt_widgets.views.displays.monitor_picture import method_sign
from jt_widgets.views.solved_document import SolvedDocument, SolverOptions, solve


def describe_scenarios(present: SolvedDocument) -> Description:
    """What each case is given, and a column of beliefs for each that has an answer.

    The variables that differ most come first.
    """
    document, titles = present.document, present.document.network.titles
    cases = list(document.scenarios.items())
    if (now := Scenario(document.evidence, document.interventions)) not in document.scenarios.values():
        cases.insert(0, ("Present findings" if now != Scenario() else "No findings", now))
    options = SolverOptions(present.tree.memory_limit, present.fallback, present.moment or Moment())
    given, columns = list[list[str]](), list[tuple[str, SolvedDocument, Posterior]]()
    for done, (title, case) in enumerate(cases):
        checkpoint("Solving the scenarios", done, len(cases))
        own = replace(
            document, evidence=case.evidence, interventions=case.interventions, steps=steps_of(document)
        )
        try:
            solved = solve(own, present, options)
            posterior, problem = solved.posterior, solved.problem
        except Error as error:
            posterior, problem = None, error
        lacking = "Not all is answered" if posterior else "No answer"
        refusal = f" {lacking}: {on_screen(problem, titles)}" if problem else ""
        given.append([title, caption(own, posterior) + refusal])
        if posterior:
            columns.append((title, solved, posterior))
    listing = table("Scenarios", ["scenario", "given"], given, words=2, most=len(given))
    if not columns:
        return description(listing)
    names = _differing([posterior for *_, posterior in columns]) if columns[1:] else list(columns[0][2])
    rows = list(_rows(names, [solved for _, solved, _ in columns]))
    headings = ["variable", "state", *(title for title, *_ in columns)]
    same = len(columns[0][2].network) - len(names) if columns[1:] else 0
    return description(
        listing,
        table("Beliefs by scenario", headings, rows, words=2, most=len(rows)) if rows else None,
        paragraph(f"No difference was found in {counted(same, 'other variable')}.") if same else None,
    )


def _differing(posteriors: list[Posterior]) -> list[str]:
    """The variables that differ from the first posterior or that some lack, the farthest first."""
    first, *others = posteriors
    distances = {name: 0.0 for name in first.network if any(name not in own for own in posteriors)}
    for other in (other for other in others if not set(first).isdisjoint(other)):
        for name, difference in compare(first, other).items():
            if difference.has_moved:
                distances[name] = max(distances.get(name, 0), difference.distance)
    return sorted(distances, key=lambda name: -round(distances[name], 12))


def _rows(names: list[str], columns: list[SolvedDocument]) -> Iterator[list[ResultCell]]:
    titles = columns[0].document.network.titles
    if any(advices := [solved.advice for solved in columns]):
        utilities = (about(own.expected_utility, own.error) if own else "" for own in advices)
        yield [strong_cell("Maximum expected utility"), "", *utilities]
    for name in names:
        beliefs = [belief_texts(solved, name) for solved in columns]
        for state in dict.fromkeys(state for own in beliefs for state in own):
            cells = (own.get(state, "–" if own else "too costly") for own in beliefs)
            yield [variable_cell(name, titles), state, *cells]


def belief_texts(solved: SolvedDocument, name: str) -> dict[str, str]:
    """A variable's mean and probabilities, as its monitor has them. It is empty if there is no answer."""
    if not (posterior := solved.posterior) or name not in posterior:
        return {}
    marginal, now, texts = posterior[name], at(solved.document, posterior.step), {}
    sign, states = method_sign(posterior), marginal.states
    if isinstance(value := {**now.interventions, **now.evidence}.get(name), float):
        texts["mean ± sd"] = f"{amount(value)} {states.unit}".rstrip()
    elif shows_mean(states, bool(now.network[name].equation)) and moments_of(marginal):
        texts["mean ± sd"] = sign + mean_text(marginal)
    if not (texts and is_histogram(states)):
        shares = percentages(marginal.values(), marginal.errors)
        texts |= {
            state: marked(sign or estimate_sign(marginal), share)
            for state, share in zip(states, shares, strict=True)
        }
    return texts
