"""Routes among quantities, measured on discretised nodes. A formula's hidden steps lie within one hop."""

import math
from collections.abc import Iterable
from functools import cache, partial, reduce
from itertools import pairwise

import numpy as np

from bayesgui.analysis.explanation.carriers import Carrier, Gauge, Transitions, gauge_of_state
from bayesgui.analysis.explanation.change import FindingChange
from bayesgui.analysis.explanation.hops import Hop, Hops, Transition, gain_of
from bayesgui.analysis.movement import Movement, Statement
from bayesgui.analysis.shift import curve_in
from bayesgui.graph.paths import Path
from bayesgui.inference import Beliefs, Engine
from bayesgui.inference.quantities.discretised import discretised
from bayesgui.model import Finding, FindingKind, Floats, Id, Network, Nodes
from bayesgui.progress import Progress

_CELLS = 32
_COARSENESS = 0.005
# Where the tails are too heavy for a mean, the values beyond these quantiles count as if they were at them.
_TRIMMED = np.array([0.16, 0.84])


class GridCarrier(Carrier):
    """A shift is the change in each state, or in each cell of a quantity's grid.

    Raises OutOfReach or TooLarge if the tables would be too large.
    """

    def __init__(self, change: FindingChange, movement: Movement, nodes: Nodes, progress: Progress) -> None:
        super().__init__(change, movement)
        self._plain = plain = discretised(nodes, [change.before, change.after], progress, _CELLS)
        self.coarseness = _COARSENESS if plain.grids else 0.0
        self._old = self._belief(movement.before)
        self._new = self._belief(movement.after)
        engine = Engine(Network(plain.nodes))
        others = plain.evidence(change.others)
        self._above = Hops(engine, others, progress)
        self._upwards = self._downwards = cache(partial(self._transition, self._above))
        if self.is_forced:
            # The hops below must allow for the forced value, and be typical of both beliefs.
            weights = self._old + self._new + 1e-9
            at_random = Finding(FindingKind.INTERVENTION, tuple((weights / weights.sum()).tolist()))
            below = Hops(engine, {**others, self.source: at_random}, progress)
            self._downwards = cache(partial(self._transition, below))

    def transitions(self, going_up: bool) -> Transitions:
        return self._upwards if going_up else self._downwards

    def own_shift(self) -> Floats:
        return self._new - self._old

    def parent_shift(self, parent: Id) -> Floats:
        source = self.source
        if not self.is_forced:
            return self.own_shift() @ self._upwards(Hop(source, parent)).matrix
        old, new = (
            self._plain.evidence(each).get(source) for each in (self.change.before, self.change.after)
        )
        total = np.zeros(self._size(parent))
        for descent in self._descents(parent, source):
            last = descent[-2]
            shift = self._above.parent_belief(last, source, new) - self._above.parent_belief(
                last, source, old
            )
            for hop in _hops_along(descent[-2::-1]):
                shift = shift @ self._above.transition(hop).matrix
            total += shift
        return total

    def gauge(self, subject: Statement) -> Gauge:
        if subject.node not in self._plain.grids:
            return gauge_of_state(self._size(subject.node), subject.state)
        values = self._values(subject.node)
        return Gauge(values, float(np.ptp(values)))

    def read(self, key: Id, shift: Floats) -> Floats:
        return np.array([shift @ self._values(key)]) if key in self._plain.grids else shift

    def _values(self, key: Id) -> Floats:
        """Return the value of each cell of a quantity, less the mean, which keeps the digits of a change."""
        curves = [curve_in(beliefs, key) for beliefs in (self.movement.before, self.movement.after)]
        values = self._plain.grids[key].middles
        if all(math.isfinite(curve.mean) for curve in curves):
            return values - curves[0].mean
        ends = np.array([curve.quantiles(_TRIMMED) for curve in curves])
        return np.asarray(values.clip(ends.min(), ends.max()) - ends.min())

    def _belief(self, beliefs: Beliefs) -> Floats:
        """Return the belief in the finding's node, by state or by cell."""
        if self.source not in self._plain.grids:
            return beliefs.of(self.source)
        inner_edges = self._plain.grids[self.source].edges[1:-1]
        return np.diff(curve_in(beliefs, self.source).at_most(inner_edges), prepend=0.0, append=1.0)

    def _size(self, key: Id) -> int:
        return len(self._plain.nodes[key].states)

    def _transition(self, steps: Hops, hop: Hop) -> Transition:
        """Return a hop between drawn nodes."""
        child = hop.collider
        if child is None:
            child = hop.end if self._descents(hop.start, hop.end) else hop.start
        descents = [self._descents(end, child) for end in (hop.start, hop.end) if end != child]
        if not all(descents):
            # The arc is drawn, but makes no difference to the child's formula.
            return Transition(np.zeros((self._size(hop.start), self._size(hop.end))), 0.0)
        members = self._steps_of(child)
        inputs = [parent for key in members for parent in self._plain.nodes[key].parents]
        if len(set(inputs)) < len(inputs):
            # The steps share an input, so they are not independent, and must be taken together.
            return steps.through_all(members, hop)
        way = _way(hop, [paths[0] for paths in descents])
        matrix = reduce(np.matmul, (steps.transition(part).matrix for part in way))
        return Transition(matrix, gain_of(matrix))

    def _steps_of(self, key: Id) -> list[Id]:
        """Return a drawn node, and then the hidden steps between it and its drawn parents."""
        members = [key]
        for member in members:
            hidden = (
                key for key in self._plain.nodes[member].parents if key not in self.movement.after.nodes
            )
            members += [key for key in hidden if key not in members]
        return members

    def _descents(self, parent: Id, child: Id) -> list[Path]:
        """Return the directed paths from a parent to a child that pass only hidden steps."""
        descents: list[Path] = []
        for above in self._plain.nodes[child].parents:
            if above == parent:
                descents.append((parent, child))
            elif above not in self.movement.after.nodes:
                descents += [(*descent, child) for descent in self._descents(parent, above)]
        return descents


def _way(hop: Hop, descents: list[Path]) -> tuple[Hop, ...]:
    """Return the chain of hops that a hop stands for, given the descent from each end that is a parent."""
    if hop.collider is not None:
        return _across(*descents)
    (descent,) = descents
    return _hops_along(descent if descent[0] == hop.start else descent[::-1])


def _hops_along(path: Iterable[Id]) -> tuple[Hop, ...]:
    return tuple(Hop(start, end) for start, end in pairwise(path))


def _across(first: Path, second: Path) -> tuple[Hop, ...]:
    """Return the hops down one descent to where it meets another, and from there up the other."""
    meeting = next(key for key in first if key in second)
    down = first[: first.index(meeting)]
    up = second[: second.index(meeting)][::-1]
    return *_hops_along(down), Hop(down[-1], up[0], meeting), *_hops_along(up)
