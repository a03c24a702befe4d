"""A policy as people read it: a row for each situation, in which a quantity lies in an interval."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bayesgui.inference.decisions.risk import certainty_equivalent
from bayesgui.inference.decisions.strategy import Cuts, Policy, PolicyRow
from bayesgui.inference.quantities.wording import known_value
from bayesgui.model import Id, Node, Nodes
from bayesgui.model.numeric import Span
from bayesgui.wording import listed

# A policy with no more intervals of one quantity is said in full.
_MOST_RULES = 3


class Situation(NamedTuple):
    """What a decision sees of each given node, its best options there, and each option's expected utility."""

    seen: list[str]
    best: list[int]
    utilities: list[float]


def situations(nodes: Nodes, policy: Policy) -> Iterator[Situation]:
    """Yield each situation that can arise. The last quantity's intervals join if the choice stays."""
    if not policy.cuts:
        for row in policy.possible_rows():
            yield Situation(_names(nodes, policy, row.states), row.best, row.utilities)
        return
    last = policy.given[-1]
    spans = policy.cuts[last].spans
    for states, group in groupby(policy.possible_rows(), lambda row: row.states[:-1]):
        for best, alike in groupby(group, lambda row: row.best):
            rows = list(alike)
            span = spans[rows[0].states[-1]][0], spans[rows[-1].states[-1]][1]
            seen = [*_names(nodes, policy, states), _interval(nodes[last], policy.cuts[last], span)]
            yield Situation(seen, best, _mean_utilities(policy, rows))


def advice_in_words(nodes: Nodes, decision: Node, policy: Policy) -> str:
    """Say which option to choose, or what the choice turns on."""
    turns_on, always_best = policy.dependence()
    if turns_on and policy.given == tuple(policy.cuts) == tuple(turns_on[:1]):
        rules = [
            f"{nodes[turns_on[0]].label} {row.seen[0]}: {' or '.join(decision.states[i] for i in row.best)}."
            for row in situations(nodes, policy)
        ]
        if len(rules) <= _MOST_RULES:
            return " ".join(rules)
    if turns_on:
        names = listed(nodes[key].label for key in turns_on)
        return f"The best choice for {decision.label} turns on {names}."
    if len(always_best) == len(decision.states) > 1:
        return f"No option of {decision.label} is better than another."
    options = " or ".join(decision.states[option] for option in always_best)
    return f"Choose {decision.label} = {options}."


def _names(nodes: Nodes, policy: Policy, states: tuple[int, ...]) -> list[str]:
    def name(key: Id, state: int) -> str:
        if key in policy.cuts:
            return _interval(nodes[key], policy.cuts[key], policy.cuts[key].spans[state])
        return nodes[key].states[state]

    return list(map(name, policy.given, states))


def intervals_in_words(node: Node, cuts: Cuts, states: list[int]) -> list[str]:
    """Write these intervals of a quantity, which must be in order. Neighbours are joined into one."""
    starts = [cuts.spans[state][0] for state in states if state - 1 not in states]
    ends = [cuts.spans[state][1] for state in states if state + 1 not in states]
    return [_interval(node, cuts, span) for span in zip(starts, ends, strict=True)]


def _interval(node: Node, cuts: Cuts, span: Span) -> str:
    """Write an interval as in "below 182 points"."""
    low, high = span
    start, end = (node.with_unit(known_value(edge)) if np.isfinite(edge) else "" for edge in span)
    # A value that has an interval to itself belongs to neither neighbour.
    holds_high = high in cuts.held_below and (high, high) not in cuts.spans
    if low == high:
        return start
    if not start and not end:
        return "whatever it is"
    if not start:
        return f"{end} or less" if holds_high else f"below {end}"
    if not end:
        return f"above {start}" if low in cuts.held_below else f"{start} or more"
    return f"above {known_value(low)} to {end}" if low in cuts.held_below else f"{known_value(low)} to {end}"


def _mean_utilities(policy: Policy, rows: list[PolicyRow]) -> list[float]:
    """Return what each option is worth over these rows together."""
    chances = np.array([policy.chances[row.states] for row in rows])
    utilities = np.array([row.utilities for row in rows])
    return list(certainty_equivalent(utilities, chances, policy.risk_tolerance, axis=0).tolist())
