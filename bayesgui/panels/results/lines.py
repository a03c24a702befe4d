"""What a line of the Results tab says about a node or a state."""

import math
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.explanation.account import state_to_follow
from bayesgui.document import Document
from bayesgui.document.answers import Answer
from bayesgui.document.changes import change_figure, is_sampled_change, last_changes
from bayesgui.document.curves import Curves, curves_of
from bayesgui.formulas.scope import yes_state
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities import wording
from bayesgui.model import Kind, Node, Watch
from bayesgui.model.numeric import has_mean, mean_and_sd
from bayesgui.model.utility_words import utility_text, worth_name
from bayesgui.wording import amount, figure, percentages

# A mean or a utility that changes by a smaller share of itself has only been rounded differently.
_ROUNDING = 1e-9
# A watched node with more states shows only the likeliest.
_MOST_STATES = 6


class Bar(NamedTuple):
    """A state's probability, with what it was before the last change and before any evidence."""

    now: float
    before: float
    prior: float | None
    is_known: bool


class Line(NamedTuple):
    """One line of a list. A line without a name is a state of the node above it."""

    subject: Watch  # Its node is a flat one.
    name: str
    state: str = ""
    figure: str = ""
    before: str = ""  # This is the figure before the last change, for a line that shows both.
    change: str = ""
    bar: Bar | None = None
    is_heading: bool = False
    place: int = -1  # This is its place on the watch list, if it is a line of that.
    curves: Curves | None = None  # A line with these shows a quantity's curve, and no text.

    @property
    def text(self) -> str:
        return " = ".join(part for part in (self.name, self.state) if part)


def shown_answer(document: Document) -> Answer:
    """Return the answer with the beliefs before the last change, or one without beliefs after an error."""
    if document.answer.posteriors is None:
        return document.answer
    return document.last_change.answer


def watched_lines(document: Document, brief: bool = False) -> list[Line]:
    """Return the lines of the watch list. If `brief`, a whole node gets just one, as a single state does."""
    answer = shown_answer(document)
    lines = []
    for place, (key, state) in enumerate(document.network.watched):
        node = document.in_view.node(key)
        name = document.names.of(node)
        if node.is_quantity and len(node.states) == 1:
            state = None
        if document.view_state.hidden:
            own = [Line(Watch(node.id, state), name, "" if state is None else node.states[state], "?")]
        elif state is not None:
            own = [_state_line(answer, node, state, name)]
        elif node.is_quantity:
            own = _quantity_lines(answer, node, name, brief)
        elif brief:
            own = [_brief_line(answer, node, name)]
        else:
            own = _node_lines(answer, node, name)
        lines += [line._replace(place=place) for line in own]
    return lines


def _quantity_lines(answer: Answer, node: Node, name: str, brief: bool) -> list[Line]:
    """Return a line with a quantity's mean and spread, and unless `brief` one for its curve."""
    line = Line(Watch(node.id), name, figure="–", is_heading=not brief)
    curves = curves_of(answer, node)
    if curves is None:
        return [line]
    line = line._replace(figure=wording.summary(curves.now, node.unit, with_error=False))
    if curves.earlier is not None and curves.move.shift:
        size = wording.shift_in_words(curves.earlier, curves.now, curves.move.shift)
        line = line._replace(change=_with_arrow(curves.move.shift, size))
    if brief or curves.now.spread == 0:
        return [line]
    return [line, Line(Watch(node.id), "", wording.middle_range(curves.now, node.unit), curves=curves)]


def _node_lines(answer: Answer, node: Node, name: str) -> list[Line]:
    """Return a heading with the node's mean or expected utility, if it has one, and then its states."""
    heading = _mean_line(answer, node, name)._replace(is_heading=True)
    belief = answer.posterior(node)
    if node.kind is Kind.UTILITY:
        return [heading]
    states = list(range(len(node.states)))
    if len(states) > _MOST_STATES and belief is not None:
        # A state that was likely until the last change stays, so that its fall is seen.
        before = answer.belief_before(node)
        highest = belief if before is None else np.maximum(belief, before)
        states = sorted(np.argsort(-highest, kind="stable")[:_MOST_STATES].tolist())
        heading = heading._replace(name=f"{name} · {_MOST_STATES} of {len(node.states)} states")
    lines = [_state_line(answer, node, state, "") for state in states]
    if node.kind is Kind.DECISION and _option_utilities(answer.posteriors, node):
        heading = heading._replace(figure=worth_name(answer.network.nodes))
        lines = [
            _with_option_utility(answer, node, state, line) for state, line in zip(states, lines, strict=True)
        ]
    return [heading, *lines]


def _brief_line(answer: Answer, node: Node, name: str) -> Line:
    """Return a node's mean or expected utility, or its state that moved most, says yes or is likeliest."""
    belief = answer.posterior(node)
    if node.kind is Kind.UTILITY or has_mean(node.spans) or belief is None:
        return _mean_line(answer, node, name)
    if answer.before is not None and answer.posteriors is not None and last_changes(answer, node):
        state = state_to_follow(node, answer.before.beliefs, answer.posteriors).state
    elif (yes := yes_state(node.states)) is not None and node.kind is Kind.CHANCE:
        state = yes
    else:
        state = int(belief.argmax())
    return _state_line(answer, node, state, name)


def _state_line(answer: Answer, node: Node, state: int, name: str) -> Line:
    line = Line(Watch(node.id, state), name, node.states[state], "–")
    belief = answer.posterior(node)
    if belief is None or answer.posteriors is None:
        return line
    changes = last_changes(answer, node)
    change = changes[state] if changes else 0.0
    evidence = answer.network.flattened.evidence
    is_known = node.id in evidence and evidence[node.id].state is not None
    priors = answer.prior(node)
    prior = None
    if evidence and priors is not None and not is_known:
        prior = float(priors[state])
    return line._replace(
        figure=percentage(answer.posteriors, node, state),
        change=_with_arrow(change, change_figure(change, is_sampled_change(answer, node))),
        bar=Bar(float(belief[state]), float(belief[state]) - change, prior, is_known),
    )


def _mean_line(answer: Answer, node: Node, name: str) -> Line:
    """Return a line with a node's mean and standard deviation, or its expected utility, or neither."""
    line = Line(Watch(node.id), name)
    now = mean_of(answer.posteriors, node)
    if now is None or answer.posteriors is None:
        return line._replace(figure="–") if node.kind is Kind.UTILITY else line
    text = mean_text(answer.posteriors, node, now)
    if node.kind is not Kind.UTILITY:
        text = f"{text} ± {figure(sd_of(answer.posteriors, node), 3)}"
    before = mean_of(answer.before.beliefs, node) if answer.before else None
    if is_sampled_change(answer, node) and not last_changes(answer, node):
        before = None
    return line._replace(figure=text, change=change_of_amount(before, now))


def _with_option_utility(answer: Answer, decision: Node, option: int, line: Line) -> Line:
    now = _option_utilities(answer.posteriors, decision)[option]
    if math.isnan(now):
        return line._replace(figure="–")
    earlier = _option_utilities(answer.before.beliefs, decision) if answer.before else []
    return line._replace(
        figure=amount(now), change=change_of_amount(earlier[option] if earlier else None, now)
    )


def mean_of(beliefs: Beliefs | None, node: Node) -> float | None:
    """Return a utility's expected value or a numeric node's mean, or None if these beliefs give neither."""
    if beliefs is None or node.id not in beliefs.nodes:
        return None
    if node.kind is Kind.UTILITY:
        return beliefs.strategy.utilities.get(node.id) if beliefs.strategy else None
    spans = beliefs.nodes[node.id].spans  # The edges may have been edited since.
    if not has_mean(spans):
        return None
    moments = mean_and_sd(spans, beliefs.of(node.id).tolist())
    return moments[0] if moments else None


def sd_of(beliefs: Beliefs, node: Node) -> float:
    """Return the standard deviation of a numeric node that has a mean."""
    moments = mean_and_sd(beliefs.nodes[node.id].spans, beliefs.of(node.id).tolist())
    assert moments is not None
    return moments[1]


def mean_text(beliefs: Beliefs, node: Node, mean: float) -> str:
    """Write a mean or an expected utility as a card does, or more roughly if it is sampled."""
    if node.kind is Kind.UTILITY:
        return utility_text(beliefs.nodes, node.id, mean)
    if beliefs.is_sampled(node.id):
        return f"≈{figure(mean, 3)}"
    return figure(mean, 4)


def _option_utilities(beliefs: Beliefs | None, decision: Node) -> list[float]:
    if beliefs is None or beliefs.strategy is None or not beliefs.nodes.utilities:
        return []
    if decision.id not in beliefs.strategy.options or beliefs.nodes[decision.id].states != decision.states:
        return []
    return list(beliefs.strategy.options[decision.id].tolist())


def percentage(beliefs: Beliefs, node: Node, state: int) -> str:
    return percentages(beliefs.of(node.id).tolist(), beliefs.is_sampled(node.id))[state]


def change_of_amount(before: float | None, now: float) -> str:
    if before is None or math.isnan(before) or math.isclose(before, now, rel_tol=_ROUNDING, abs_tol=1e-12):
        return ""
    return _with_arrow(now - before, figure(abs(now - before), 3))


def _with_arrow(change: float, size: str) -> str:
    if not change:
        return ""
    return f"▲ {size}" if change > 0 else f"▼ {size}"
