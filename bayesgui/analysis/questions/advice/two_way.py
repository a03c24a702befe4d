"""The best option of one choice over a grid of two inputs."""

from typing import NamedTuple

import numpy as np

from bayesgui.analysis.questions.advice.choices import Choice
from bayesgui.analysis.questions.advice.inputs import Input
from bayesgui.analysis.questions.advice.one_way import span_to_show
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.errors import BayesError
from bayesgui.model import Floats

# A side has so many points where they can be solved in batches, and so many where they cannot.
_POINTS = 61
_COSTLY_POINTS = 15
# With a policy of more cells than this, even a batch is slow, and every other point is left out.
_LARGE_POLICY = 10_000


class TwoWay(NamedTuple):
    """The best options, with a row for each value of the second input and a column for each of the first.

    There are none where the model has no answer.
    """

    inputs: tuple[Input, Input]
    choice: Choice
    values: tuple[Floats, Floats]
    best: list[list[tuple[int, ...]]]
    present: tuple[int, ...]


def two_way(trials: Trials, choice: Choice, first: Input, second: Input) -> TwoWay:
    """Return the map of the best options. Raises BayesError unless the inputs can move apart."""
    if first == second:
        raise BayesError("A map needs two different inputs.")
    if first.whole == second.whole and len(trials.drawn[first.node].states) == 2:
        raise BayesError("These two probabilities add up to 1, so they are one input. Pick another.")
    trials = trials.without_totals()
    count = _points(trials, first, second)
    across, up = (np.linspace(*span_to_show(trials, choice, varied), count) for varied in (first, second))
    settings = [{first: x, second: y} for y in up.tolist() for x in across.tolist()]
    outcomes = trials.outcomes([{}, *settings], [choice], trials.ask.progress)
    present, *best = (tuple(np.flatnonzero(options).tolist()) for options in outcomes.best[:, 0])
    rows = [best[start : start + count] for start in range(0, len(best), count)]
    return TwoWay((first, second), choice, (across, up), rows, present)


def _points(trials: Trials, first: Input, second: Input) -> int:
    if not (trials.is_quick(first) and trials.is_quick(second)):
        return _COSTLY_POINTS
    is_slow = any(policy.choices.size > _LARGE_POLICY for policy in trials.strategy.policies.values())
    return _POINTS // 2 + 1 if is_slow else _POINTS
