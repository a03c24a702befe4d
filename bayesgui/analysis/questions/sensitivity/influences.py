"""Sensitivity in a network with quantities: to table entries, to constants and to what is uncertain."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from bayesgui.analysis.questions.answers import Bar
from bayesgui.analysis.questions.chance import Chance, sum_of_others
from bayesgui.analysis.questions.checks import about_held_policy, check_unknown
from bayesgui.analysis.questions.on_grids import Scale, Twin, best_beliefs, is_settled, twins
from bayesgui.analysis.questions.sensitivity.constant_swings import ConstantSwing, constant_swings, target_in
from bayesgui.analysis.questions.sensitivity.drivers import check_target_state, drivers_on_twins
from bayesgui.analysis.questions.sensitivity.entries import Entry, Swing, check_spread
from bayesgui.analysis.questions.sensitivity.recomputed import Recomputed, Reruns
from bayesgui.analysis.questions.sensitivity.shared_entries import SharedSensitivity, shared_sensitivity
from bayesgui.analysis.questions.sensitivity.table_entries import Sensitivity, sensitivity
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs
from bayesgui.inference.decisions.order import acting_dag
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Evidence, Id, Kind, Network, Nodes
from bayesgui.model.compile.unrolled import Unrolled

# The intervals alone can move a mean by this share of its sd, as an entry goes from 0 to 1.
_GRID_NOISE = 3e-3
_AS_IT_IS = Scale(0.0, 1.0)

Entries = Sensitivity | SharedSensitivity | Recomputed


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
            return Chance(float(self.scale.height_of(target_in(beliefs, self.node, None).value)))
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
    check_target_state(nodes[target], state)
    if not nodes.is_hybrid:
        assert state is not None
        return Influences(target, state, _entries(nodes, ask, evidence, target, state, None))
    beliefs = best_beliefs(ask, evidence)
    check_unknown(ask, evidence, target)
    if math.isnan(target_in(beliefs, target, state).value):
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
        constants=list(constant_swings(ask, evidence, target, state, bearing, spread)),
        drivers=drivers_on_twins(nodes, evidence, plain, target, state) if has_variance else {},
    )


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
    return entries.anchored(now, factors, noise)
