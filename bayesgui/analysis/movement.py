"""Whether a belief has moved, and which state or node has moved most."""

import math
from collections.abc import Iterable, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayesgui.analysis.reach import reached_nodes
from bayesgui.inference import Beliefs
from bayesgui.inference.quantities.curve import Curve
from bayesgui.model import Floats, Id, Kind, Nodes
from bayesgui.model.compile.excerpt import is_long

# Files give 1/3 to seven or eight digits, so a change by a smaller share of a belief is only rounding.
_ROUNDING = 1e-7
# An error is an estimate and no bound, so a change must be this many times the two answers' errors.
SAFETY = 1.5
# An estimate can be small by luck. No answer that has one is trusted to less than this share of its scale.
_LEAST_ERROR = 1e-3
# With the same mean and spread, a curve has changed its shape if some chance has changed by this much.
_NEW_SHAPE = 0.02
# Two curves are compared at these quantiles of each.
_COMPARED_SHARES = np.array([0.001, 0.01, *np.linspace(0.05, 0.95, 19), 0.99, 0.999])


class Statement(NamedTuple):
    """That a node is in one of its states. For a quantity it stands for the mean, and `state` is 0."""

    node: Id
    state: int

    def text(self, nodes: Nodes) -> str:
        node = nodes[self.node]
        return node.label if node.is_quantity else node.statement(self.state)


def direction(before: Floats, after: Floats, state: int) -> int:
    """Return 1 if the belief in a state rose, −1 if it fell, and 0 if it changed only by rounding."""
    old, new = _precisely(before, after, state)
    if abs(new - old) <= _ROUNDING * max(abs(old), abs(new)):
        return 0
    return 1 if new > old else -1


def least_change(before: Floats, after: Floats, state: int) -> float:
    """Return how far a belief of this size must move for that to be more than rounding."""
    return _ROUNDING * max(map(abs, _precisely(before, after, state)))


def _precisely(before: Floats, after: Floats, state: int) -> tuple[float, float]:
    """Return a state's two beliefs. Next to 1 they come less 1, from the other states' digits."""
    if before[state] + after[state] > 1:
        return -_of_other_states(before, state), -_of_other_states(after, state)
    return float(before[state]), float(after[state])


def _of_other_states(belief: Floats, state: int) -> float:
    shares = belief.tolist()
    return math.fsum(shares[:state] + shares[state + 1 :])


def has_moved(before: Floats, after: Floats) -> bool:
    return not np.allclose(before, after, rtol=_ROUNDING, atol=0)


def most_moved_state(before: Floats, after: Floats) -> int:
    """Return the state whose belief changed most.

    Two states always tie, and the first is taken. Of more that tie, one that rose comes first.
    """
    changes = after - before
    if len(changes) <= 2 or not has_moved(before, after):
        return 0
    tied = np.flatnonzero(abs(changes) >= abs(changes).max() * (1 - _ROUNDING))
    return int(tied[(changes[tied] > 0).argmax()])


class CurveMove(NamedTuple):
    """How the belief in a quantity moved. A change that is within the errors is 0.

    `shift` is the change of the mean, and `widening` that of the sd, in the unit. Where the tails are too
    heavy for those, they are of the median and of half the middle 68%. `distance` is the largest change in
    the chance of "at most x", for any x, so it compares with a change in a state.
    """

    shift: float = 0.0
    widening: float = 0.0
    distance: float = 0.0


def centres(*curves: Curve) -> list[float]:
    """Return the curves' means, or all their medians if one of them has no mean."""
    if all(math.isfinite(curve.mean) for curve in curves):
        return [curve.mean for curve in curves]
    return [float(curve.quantiles([0.5])[0]) for curve in curves]


def spreads(*curves: Curve) -> list[float]:
    """Return the curves' sds, or for all half the range of the middle 68% if one of them has no sd."""
    if all(math.isfinite(curve.sd) for curve in curves):
        return [curve.sd for curve in curves]
    return [float(np.ptp(curve.quantiles([0.16, 0.84]))) / 2 for curve in curves]


def curve_noise(before: Curve, after: Curve) -> float:
    """Return how far the means or the sds of two curves can differ without a true change."""
    noise = _ROUNDING * max(before.spread, after.spread) + 1e-12 * max(map(abs, centres(before, after)))
    for curve in (before, after):
        if curve.error:
            noise += max(SAFETY * curve.error, _LEAST_ERROR * curve.spread)
    return noise


def curve_move(before: Curve, after: Curve) -> CurveMove:
    """Return how one curve differs from another, beyond their errors."""
    noise = curve_noise(before, after)
    shift, widening = (
        new - old if abs(new - old) > noise else 0.0
        for old, new in (centres(before, after), spreads(before, after))
    )
    scale = max(before.spread, after.spread)
    if not shift and scale <= noise:
        return CurveMove()
    values = np.concatenate([curve.quantiles(_COMPARED_SHARES) for curve in (before, after)])
    distance = float(abs(after.at_most(values) - before.at_most(values)).max())
    if shift or widening:
        return CurveMove(shift, widening, max(distance, _ROUNDING))
    return CurveMove(distance=distance) if distance > _NEW_SHAPE + 2 * noise / scale else CurveMove()


class Movement:
    """What moved from one answer to another, node by node.

    Answers with quantities differ a little for no reason but their intervals or samples. So there, a node
    has moved only if the change can reach it, and only by more than the errors.
    """

    def __init__(self, before: Beliefs, after: Beliefs) -> None:
        self.before = before
        self.after = after
        self._curve_moves: dict[Id, CurveMove] = {}

    def of_curve(self, key: Id) -> CurveMove:
        """Return how a quantity moved, or a node with numeric states. Any other node has no move."""
        if key not in self._curve_moves:
            move = CurveMove()
            if self._can_have_moved(key) and (self.after.nodes[key].is_quantity or self.of_states(key).any()):
                old, new = self.before.curve(key), self.after.curve(key)
                if old is not None and new is not None:
                    move = curve_move(old, new)
            self._curve_moves[key] = move
        return self._curve_moves[key]

    def of_states(self, key: Id) -> Floats:
        """Return the change in each state of a node, with 0 for those that did not move."""
        new = self.after.of(key)
        if not self._can_have_moved(key) or len(self.before.of(key)) != len(new):
            return np.zeros(len(new))
        old = self.before.of(key)
        changes = new - old
        # Next to 1 a float has lost the digits that the other states still have.
        likeliest = int(new.argmax())
        changes[likeliest] = -np.delete(changes, likeliest).sum()
        noise = [self.noise(key, state) for state in range(len(new))]
        return np.where(abs(changes) > noise, changes, 0.0)

    def noise(self, key: Id, state: int) -> float:
        """Return how far the belief in a state can differ without a true change."""
        rounding = least_change(self.before.of(key), self.after.of(key), state)
        error = float(self.before.resolutions(key)[state] + self.after.resolutions(key)[state])
        if error <= rounding:
            return rounding
        belief = self.after.of(key)[state]
        return max(SAFETY * error, _LEAST_ERROR * float(min(belief, 1 - belief)))

    def has_exact_states(self, key: Id) -> bool:
        """Return whether both beliefs in a node's states are right but for rounding."""
        return max(self.before.resolution(key), self.after.resolution(key)) < 1e-12

    def size(self, key: Id) -> float:
        """Return the largest change in one of a node's states, or for a quantity its curve's distance."""
        if self.after.nodes[key].is_quantity:
            return self.of_curve(key).distance
        return float(abs(self.of_states(key)).max())

    def _can_have_moved(self, key: Id) -> bool:
        return key in self.before.nodes and (self._reached is None or key in self._reached)

    @cached_property
    def _reached(self) -> set[Id] | None:
        """The nodes that the change can reach, or None if the numbers are exact enough to tell."""
        old, new = self.before, self.after
        # Cards ask on the GUI thread, which cannot search all of a long model. There the errors alone tell.
        if old.hybrid is None or new.hybrid is None or is_long(new.nodes):
            return None
        return reached_nodes(old.nodes, old.hybrid.evidence, new.nodes, new.hybrid.evidence)


def most_moved_nodes(
    before: Beliefs, after: Beliefs, left_out: Set[Id], among: Iterable[Id] | None = None
) -> list[Id]:
    return list(largest_changes(before, after, left_out, among))


def largest_changes(
    before: Beliefs, after: Beliefs, left_out: Set[Id], among: Iterable[Id] | None = None
) -> dict[Id, float]:
    """Return the largest change in any state of each node that has moved, the most moved first.

    For a quantity it is the `distance` of its `CurveMove`. With `among`, only those nodes are looked at.
    """
    nodes = after.nodes
    candidates = nodes if among is None else among
    keys = [key for key in candidates if key not in left_out and nodes[key].kind is not Kind.UTILITY]
    if not keys:
        return {}
    if before.hybrid or after.hybrid:
        movement = Movement(before, after)
        sizes = {key: movement.size(key) for key in keys}
        ranked = sorted(keys, key=lambda key: -float(np.float32(sizes[key])))
        return {key: sizes[key] for key in ranked if sizes[key]}
    old, new = (np.concatenate([beliefs.of(key) for key in keys]) for beliefs in (before, after))
    changes = np.where(np.isclose(old, new, rtol=_ROUNDING, atol=0), 0, abs(new - old))
    starts = np.cumsum([0, *(len(nodes[key].states) for key in keys[:-1])])
    # Single precision makes equal changes tie, so that they keep the order of the nodes.
    largest = np.maximum.reduceat(changes, starts)
    order = np.argsort(-largest.astype(np.float32), kind="stable")
    return {keys[place]: float(largest[place]) for place in order.tolist() if largest[place]}
