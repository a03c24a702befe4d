"""How far a target moves as each constant goes over its range."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from bayesgui.analysis.questions.on_grids import best_beliefs
from bayesgui.analysis.questions.sensitivity.entries import with_steps
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.model import Evidence, Finding, FindingKind, Id, Node, Nodes, Quantity
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.progress import part_of


@dataclass(frozen=True)
class ConstantSwing:
    """A constant's present value, a lower and a higher one, and the target's mean or probability at those."""

    node: Id
    value: float
    values: tuple[float, float]
    targets: tuple[float, float]

    @property
    def derivative(self) -> float:
        """The target's mean slope between the two values."""
        return (self.targets[1] - self.targets[0]) / (self.values[1] - self.values[0])

    def label(self, nodes: Nodes) -> str:
        """Return the constant's name, given the flat nodes. In time, it stands for all of a stage's steps."""
        drawn = nodes.drawn if isinstance(nodes, Unrolled) else nodes
        return with_steps(drawn[self.node].label, drawn, self.node)


def target_in(beliefs: Beliefs, target: Id, state: int | None) -> Estimate:
    """Return the probability of a state, or with None for that, a quantity's mean."""
    if state is not None:
        probability = float(beliefs.of(target)[state])
        # A rare state's error is far below that of its node's other states.
        return Estimate(
            probability, min(beliefs.resolution(target), 0.01 * min(probability, 1 - probability))
        )
    curve = beliefs.curve(target)
    assert curve is not None
    return Estimate(curve.mean, curve.error)


def constant_swings(
    ask: WhatIf, evidence: Evidence, target: Id, state: int | None, bearing: list[Node], spread: float
) -> Iterator[ConstantSwing]:
    """Yield a swing for each constant that moves the target by more than the errors."""
    copies = defaultdict[Id, list[Node]](list)
    for node in bearing:
        if node.is_constant:
            stage = ask.nodes.stage_of(node.id) if isinstance(ask.nodes, Unrolled) else node
            copies[stage.id].append(node)
    now = target_in(best_beliefs(ask, evidence), target, state)
    # The open decisions keep their policies, as they do when an entry changes.
    engine = ask.engine.decided(evidence, ask.progress)
    for turn, (key, constants) in enumerate(copies.items()):
        node = constants[0]
        suppose = WhatIf(engine, part_of(ask.progress, turn, len(copies)))
        definition = node.definition
        assert isinstance(definition, Quantity)
        value = evidence[node.id].value if node.id in evidence else None
        if value is None:
            value = definition.constant
        assert value is not None
        ends = definition.slider or (value - spread * abs(value), value + spread * abs(value))
        (low, at_low), (high, at_high) = (
            _tried(suppose, evidence, target, state, constants, end) or (value, now) for end in ends
        )
        moves = [abs(end.value - now.value) - end.error - now.error for end in (at_low, at_high)]
        if low < high and max(moves) > 1e-9 * abs(now.value):
            yield ConstantSwing(key, value, (low, high), (at_low.value, at_high.value))


def _tried(
    ask: WhatIf, evidence: Evidence, target: Id, state: int | None, copies: list[Node], wanted: float
) -> tuple[float, Estimate] | None:
    """Return a value for a constant's copies and the target there, or None if the model cannot take it.

    Where it takes only whole numbers, the nearest of those serves.
    """
    for value in dict.fromkeys([float(f"{wanted:.12g}"), float(round(wanted))]):
        forced = {copy.id: Finding.of_value(copy, value, FindingKind.INTERVENTION) for copy in copies}
        with suppress(BayesError):
            reading = target_in(best_beliefs(ask, {**evidence, **forced}), target, state)
            return None if math.isnan(reading.value) else (value, reading)
    return None
