"""Sensitivity in a network with quantities: to table entries, to constants and to what is uncertain."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from bayesgui.analysis.questions.answers import Bar
from bayesgui.analysis.questions.chance import Chance, sum_of_others
from bayesgui.analysis.questions.checks import about_held_policy, check_unknown
from bayesgui.analysis.questions.entries import Entry, Swing, check_spread, with_steps
from bayesgui.analysis.questions.on_grids import Scale, Twin, best_beliefs, is_settled, twins
from bayesgui.analysis.questions.recomputed import Recomputed, Reruns
from bayesgui.analysis.questions.sensitivity import Sensitivity, sensitivity
from bayesgui.analysis.questions.shared_entries import SharedSensitivity, shared_sensitivity
from bayesgui.analysis.questions.spread import shares_of_variance
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.formulas.tree import is_random
from bayesgui.inference import Beliefs
from bayesgui.inference.decisions.order import acting_dag
from bayesgui.inference.quantities.curve import Curve
from bayesgui.inference.quantities.extrapolation import Estimate
from bayesgui.model import Evidence, Finding, FindingKind, Formula, Id, Kind, Network, Node, Nodes, Quantity
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.evidence import known_states
from bayesgui.progress import part_of

# The intervals alone can move a mean by this share of its sd, as an entry goes from 0 to 1.
_GRID_NOISE = 3e-3
_AS_IT_IS = Scale(0.0, 1.0)

Entries = Sensitivity | SharedSensitivity | Recomputed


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


@dataclass(frozen=True)
class Influences:
    """What moves a target, which is the probability of a state, or else a quantity's mean.

    For a mean, `entries` speaks of a gauge, whose probability `value_at` turns into the quantity's unit.
    `drivers` has the share of the target's variance that each uncertain node accounts for, the most first.
    """

    node: Id
    state: int | None
    entries: Entries
    curve: Curve | None = None
    scale: Scale = _AS_IT_IS
    constants: list[ConstantSwing] = field(default_factory=list)
    drivers: dict[Id, float] = field(default_factory=dict)

    @property
    def now(self) -> float:
        return self.value_at(self.entries.probability)

    def value_at(self, probability: float) -> float:
        """Return the target for a probability that `entries` gives."""
        return probability if self.curve is None else self.scale.value_at(probability)

    def chance_in(self, beliefs: Beliefs) -> Chance:
        """Return the probability that stands for the target in these beliefs."""
        if self.state is None:
            return Chance(float(self.scale.height_of(_reading(beliefs, self.node, None).value)))
        belief = beliefs.of(self.node)
        return Chance(belief[self.state], sum_of_others(belief)[self.state])

    def changes(self, wanted: float, most: int) -> list[tuple[Entry, Chance]]:
        """Return the entries that alone can bring the target to this value, with their new values."""
        if self.curve is None:
            return self.entries.changes(wanted, most)
        height = float(self.scale.height_of(wanted))
        return self.entries.changes(height, most) if 0 < height < 1 else []

    def swings(self, spread: float, most: int) -> list[Swing | ConstantSwing]:
        """Return the entries and the constants that swing the target most, the widest swing first."""
        swings: list[Swing | ConstantSwing] = [*self.entries.tornado(spread, most), *self.constants]
        if self.constants:
            swings.sort(key=lambda swing: -np.ptp([0.0, *self.shifts(swing)]))
        return swings[:most]

    def shifts(self, swing: Swing | ConstantSwing) -> tuple[float, float]:
        """Return how far the target moves at a swing's low end, and at its high end."""
        if isinstance(swing, ConstantSwing):
            return swing.targets[0] - self.now, swing.targets[1] - self.now
        return self._in_unit(swing.entry.shift_at(swing.low)), self._in_unit(swing.entry.shift_at(swing.high))

    def bars(self, nodes: Nodes, spread: float, most: int) -> list[Bar]:
        """Return the swings by name, and in plain numbers."""
        bars = []
        for swing in self.swings(spread, most):
            if isinstance(swing, ConstantSwing):
                bars.append(
                    Bar(swing.label(nodes), swing.value, swing.derivative, swing.values, swing.targets)
                )
                continue
            entry = swing.entry
            low, high = (float(self.value_at(entry.target_at(end))) for end in (swing.low, swing.high))
            values = float(swing.low), float(swing.high)
            derivative = self._in_unit(entry.derivative)
            bars.append(Bar(entry.formula(nodes), float(entry.value), derivative, values, (low, high)))
        return bars

    def about_policy(self, nodes: Nodes, evidence: Evidence) -> str:
        """Return what becomes of the open decisions that affect the target, if there are any."""
        held = about_held_policy(nodes, evidence, self.node)
        if held and isinstance(self.entries, Recomputed):
            return "The open decisions are made anew for each change of a table's entry."
        return held

    def _in_unit(self, change: float) -> float:
        """Return the change in the target, for a change in a probability that `entries` gives."""
        return change * (self.scale.high - self.scale.low)


def influences(
    ask: WhatIf, evidence: Evidence, target: Id, state: int | None, spread: float | None
) -> Influences:
    """Return what moves the probability of a state, or with None for that, a quantity's mean.

    A constant goes over its slider's range, or else by `spread` times its value either way. Without a spread,
    only table entries are looked at. Raises BayesError if the target is known, or has no mean.
    """
    nodes = ask.nodes
    _check_state(nodes[target], state)
    if not nodes.is_hybrid:
        assert state is not None
        return Influences(target, state, _entries(nodes, ask, evidence, target, state, None))
    beliefs = best_beliefs(ask, evidence)
    check_unknown(ask, evidence, target)
    if math.isnan(_reading(beliefs, target, state).value):
        raise BayesError(f"The tails of {nodes[target].label} are too heavy for it to have a mean.")
    above = acting_dag(nodes, evidence).ancestors([target, *evidence])
    bearing = [node for node in nodes.values() if node.id in above and node.kind is Kind.CHANCE]
    plain = twins(ask, evidence, [target])
    tables = {node.id for node in bearing if node.definition.learnable}
    found = _of_entries(nodes, plain[0], beliefs, target, state, tables)
    if isinstance(found.entries, SharedSensitivity):
        reruns = Reruns(Network(ask.engine.flat.drawn), evidence, found.chance_in, ask.progress)
        found = replace(found, entries=Recomputed(found.entries, reruns))
    if spread is None:
        return found
    check_spread(spread)
    has_variance = found.curve is None or 0 < found.curve.sd < math.inf
    return replace(
        found,
        constants=list(_constant_swings(ask, evidence, found, bearing, spread)),
        drivers=_drivers(nodes, evidence, plain, target, state) if has_variance else {},
    )


def drivers(ask: WhatIf, evidence: Evidence, target: Id, state: int | None) -> dict[Id, float]:
    """Return the share of a target's variance that each of its uncertain causes accounts for."""
    _check_state(ask.nodes[target], state)
    curve = best_beliefs(ask, evidence).curve(target)
    check_unknown(ask, evidence, target)
    if state is None and curve is not None and not 0 < curve.sd < math.inf:
        raise BayesError(f"{ask.nodes[target].label} has no variance that could be shared out.")
    return _drivers(ask.nodes, evidence, twins(ask, evidence, [target]), target, state)


def _drivers(
    nodes: Nodes, evidence: Evidence, plain: tuple[Twin, Twin], target: Id, state: int | None
) -> dict[Id, float]:
    causes = acting_dag(nodes, evidence).ancestors([target]) - {target, *known_states(evidence)}
    sources = [key for key in nodes.chances if key in causes and _has_own_doubt(nodes[key])]
    return {key: share for key, share in shares_of_variance(plain, target, state, sources).items() if share}


def _check_state(node: Node, state: int | None) -> None:
    if state is None and not node.is_quantity:
        raise BayesError(f"Say which state of “{node.name}” is the target.")
    if state is not None and node.is_quantity:
        raise BayesError(f"“{node.name}” is a quantity, so the target is its mean and not a state.")


def _reading(beliefs: Beliefs, target: Id, state: int | None) -> Estimate:
    if state is not None:
        probability = float(beliefs.of(target)[state])
        # A rare state's error is far below that of its node's other states.
        return Estimate(
            probability, min(beliefs.resolution(target), 0.01 * min(probability, 1 - probability))
        )
    curve = beliefs.curve(target)
    assert curve is not None
    return Estimate(curve.mean, curve.error)


def _entries(
    nodes: Nodes, ask: WhatIf, evidence: Evidence, target: Id, state: int, among: set[Id] | None
) -> Sensitivity | SharedSensitivity:
    """Return how a state depends on the entries of these flat nodes. `ask` may be about a twin of them."""
    if isinstance(nodes, Unrolled):
        return shared_sensitivity(ask, evidence, target, state, nodes, among)
    return sensitivity(ask, evidence, target, state, among)


def _of_entries(
    nodes: Nodes, twin: Twin, beliefs: Beliefs, target: Id, state: int | None, tables: set[Id]
) -> Influences:
    """Return the influences of the entries of these tables."""
    if state is not None:
        entries = _entries(nodes, twin.ask, twin.frozen.evidence, target, state, tables)
        now = Chance(beliefs.of(target)[state], sum_of_others(beliefs.of(target))[state])
        return Influences(target, state, _anchored(entries, now, 1e-4 * min(now, now.rest)))
    curve = beliefs.curve(target)
    assert curve is not None
    scale = Scale.of(twin, target)
    heights = scale.height_of(twin.frozen.grids[target].middles).clip(0, 1)
    gauged, gauge = twin.with_gauge(target, heights)
    if is_settled(beliefs, target):
        tables = set()
    entries = _entries(nodes, gauged.ask, gauged.frozen.evidence, gauge.id, 0, tables)
    # The scale is shifted so that the gauge reads the very mean that the card shows.
    shift = curve.mean - scale.value_at(entries.probability)
    noise = _GRID_NOISE * curve.spread / (scale.high - scale.low) if curve.error else 0.0
    entries = _anchored(entries, entries.probability, noise)
    return Influences(target, None, entries, curve, Scale(scale.low + shift, scale.high + shift))


def _anchored(
    entries: Sensitivity | SharedSensitivity, now: Chance, noise: float
) -> Sensitivity | SharedSensitivity:
    """Return the entries scaled to the target's best known probability, without those that cannot be told.

    Those are the entries that move it by less than the noise, and entries of 0 or 1: the grids do not cover
    what cannot happen now.
    """
    old = entries.probability
    factors = np.array([now / old, now.rest / old.rest]) if old and old.rest else np.ones(2)
    if isinstance(entries, SharedSensitivity):
        return entries.anchored(now, factors, noise)
    ends = entries.ends * factors[:, None, None]
    with np.errstate(invalid="ignore"):
        at_0, at_1 = ends[0] / ends.sum(axis=0)
    is_kept = ~(abs(at_1 - at_0) <= noise) & (entries.values > 0) & (entries.rests > 0)
    return replace(
        entries,
        probability=now,
        places=entries.places[:, is_kept],
        values=entries.values[is_kept],
        rests=entries.rests[is_kept],
        ends=ends[..., is_kept],
    )


def _has_own_doubt(node: Node) -> bool:
    """Return False for a formula that only passes on what its parents give it."""
    return not isinstance(node.definition, Formula) or any(map(is_random, node.definition.expressions))


def _constant_swings(
    ask: WhatIf, evidence: Evidence, found: Influences, bearing: list[Node], spread: float
) -> Iterator[ConstantSwing]:
    """Yield a swing for each constant that moves the target by more than the errors."""
    copies = defaultdict[Id, list[Node]](list)
    for node in bearing:
        if node.is_constant:
            copies[ask.nodes.stage_of(node.id).id if isinstance(ask.nodes, Unrolled) else node.id].append(
                node
            )
    now = _reading(best_beliefs(ask, evidence), found.node, found.state)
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
            _tried(suppose, evidence, found, constants, end) or (value, now) for end in ends
        )
        moves = [abs(end.value - now.value) - end.error - now.error for end in (at_low, at_high)]
        if low < high and max(moves) > 1e-9 * abs(now.value):
            yield ConstantSwing(key, value, (low, high), (at_low.value, at_high.value))


def _tried(
    ask: WhatIf, evidence: Evidence, found: Influences, copies: list[Node], wanted: float
) -> tuple[float, Estimate] | None:
    """Return a value for a constant's copies and the target there, or None if the model cannot take it.

    Where it takes only whole numbers, the nearest of those serves.
    """
    for value in dict.fromkeys([float(f"{wanted:.12g}"), float(round(wanted))]):
        forced = {copy.id: Finding.of_value(copy, value, FindingKind.INTERVENTION) for copy in copies}
        with suppress(BayesError):
            reading = _reading(best_beliefs(ask, {**evidence, **forced}), found.node, found.state)
            return None if math.isnan(reading.value) else (value, reading)
    return None
