"""Where a policy's tree forks: on which node, and which of its states share a branch."""

from typing import NamedTuple

import numpy as np

from bayesgui.inference.decisions.outcomes import Indices, Outcomes
from bayesgui.model import Id


class Fork(NamedTuple):
    """A node's possible states in groups. Within each, the `others` are enough to tell the choice by."""

    node: Id
    groups: list[list[int]]
    others: list[Id]


def fork_for(outcomes: Outcomes, cases: Indices, decision: Id, candidates: list[Id]) -> Fork:
    """Return the fork that tells most about a choice which differs among these cases.

    The candidates' states must be enough to tell the choice by.
    """
    options = outcomes.states[decision][cases]
    columns = {key: outcomes.states[key][cases] for key in candidates}
    varying = [key for key, states in columns.items() if (states != states[0]).any()]
    others = sorted(varying, key=lambda key: _doubt_left(columns[key], options))
    while True:
        key = others.pop(0)
        contexts = np.zeros(len(cases), dtype=np.intp)
        for other in others:
            contexts = contexts * (columns[other].max() + 1) + columns[other]
        groups = _alike(columns[key], contexts, options)
        # If all its states are alike, the others can do without this node.
        if len(groups) > 1:
            return Fork(key, groups, [other for other in candidates if other in others])


def _doubt_left(states: Indices, options: Indices) -> float:
    """Return the entropy of the choice given a node's state, with every case counted alike."""
    option_count = options.max() + 1
    pairs = np.bincount(states * option_count + options, minlength=(states.max() + 1) * option_count)
    counts = pairs.reshape(-1, option_count)
    shares = np.where(counts > 0, counts / counts.sum(axis=1, keepdims=True).clip(1), 1.0)
    return round(float(-(counts * np.log(shares)).sum()) / len(options), 12)


def _alike(states: Indices, contexts: Indices, options: Indices) -> list[list[int]]:
    """Group the states that settle the choice by their option, and the rest if they never disagree."""
    distinct, contexts = np.unique(contexts, return_inverse=True)
    settled: dict[int, list[int]] = {}
    # Each group comes with its option in every context, or -1 in a context that it cannot meet.
    unsettled: list[tuple[list[int], Indices]] = []
    for state in np.unique(states).tolist():
        here = states == state
        chosen = options[here]
        if (chosen == chosen[0]).all():
            settled.setdefault(int(chosen[0]), []).append(state)
            continue
        for group, rule in unsettled:
            expected = rule[contexts[here]]
            if ((expected < 0) | (expected == chosen)).all():
                group.append(state)
                break
        else:
            rule = np.full(len(distinct), -1, dtype=np.intp)
            unsettled.append(([state], rule))
        rule[contexts[here]] = chosen
    return sorted([*settled.values(), *(group for group, _ in unsettled)])
