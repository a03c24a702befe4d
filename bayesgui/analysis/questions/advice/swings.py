"""How far each input moves the expected utility, with the decisions made anew at each value."""

import math
from typing import NamedTuple

from bayesgui.analysis.questions.advice.inputs import Input, InputKind
from bayesgui.analysis.questions.advice.trials import Trials
from bayesgui.analysis.questions.answers import Bar
from bayesgui.analysis.questions.sensitivity.entries import check_spread
from bayesgui.analysis.what_if import WhatIf
from bayesgui.model import Evidence, Nodes, Quantity

# A smaller move than this share of the expected utility is rounding.
_NOISE = 1e-10


class UtilitySwing(NamedTuple):
    """A lower and a higher value of an input, and the expected utility at each."""

    input: Input
    values: tuple[float, float]
    targets: tuple[float, float]

    def bar(self, nodes: Nodes) -> Bar:
        """Return the swing by name. Its derivative is the mean slope between the two values."""
        slope = (self.targets[1] - self.targets[0]) / (self.values[1] - self.values[0])
        return Bar(self.input.name(nodes), self.input.value, slope, self.values, self.targets)


class UtilitySwings(NamedTuple):
    """The expected utility now, and the swings that move it, the widest first."""

    now: float
    spread: float
    swings: list[UtilitySwing]
    untried: int  # So many inputs were not looked at.


def utility_swings(ask: WhatIf, evidence: Evidence, spread: float) -> UtilitySwings:
    """Return how far the expected utility moves as each input goes both ways.

    A probability goes by `spread` times its distance to 0 or 1, whichever is nearer. A constant goes over its
    slider's range. Any other number goes by that share of itself.
    """
    check_spread(spread)
    trials = Trials(ask, evidence)
    now = trials.strategy.expected_utility
    inputs, untried = trials.inputs()
    ends = {varied: _ends(trials.drawn, varied, spread) for varied in inputs}
    ends = {varied: (low, high) for varied, (low, high) in ends.items() if low < high}
    settings = [{varied: value} for varied, values in ends.items() for value in values]
    totals = trials.outcomes(settings, [], ask.progress).totals.reshape(-1, 2).tolist()
    noise = max(_NOISE * abs(now), 2 * trials.strategy.error)
    swings = []
    for (varied, (low, high)), (at_low, at_high) in zip(ends.items(), totals, strict=True):
        # An end at which the model has no answer stays where it is.
        if math.isnan(at_low):
            low, at_low = varied.value, now
        if math.isnan(at_high):
            high, at_high = varied.value, now
        if max(abs(at_low - now), abs(at_high - now)) > noise:
            swings.append(UtilitySwing(varied, (low, high), (at_low, at_high)))
    swings.sort(key=lambda swing: min(now, *swing.targets) - max(now, *swing.targets))
    return UtilitySwings(now, spread, swings, untried)


def _ends(drawn: Nodes, varied: Input, spread: float) -> tuple[float, float]:
    definition = drawn[varied.node].definition
    if isinstance(definition, Quantity) and definition.slider:
        return definition.slider
    if varied.kind is InputKind.PROBABILITY:
        step = spread * min(varied.value, 1 - varied.value)
    else:
        step = spread * abs(varied.value)
    return varied.value - step, varied.value + step
