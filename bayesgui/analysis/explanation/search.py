"""The search for the routes that carry most. A route is an open path, and no node is twice on it."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count, product
from typing import NamedTuple

from bayesgui.analysis.explanation.carriers import Gauge, Transitions
from bayesgui.analysis.explanation.hops import Hop
from bayesgui.graph.paths import Connection, Gates, Path
from bayesgui.model import Floats, Id
from bayesgui.progress import Progress

# There can be exponentially many routes, so a search tries only so many hops.
MOST_HOPS = 4000
# A collider with n parents has n² hops. Past this many, their gains are not worked out, but taken to be 1.
_MOST_WEIGHED_HOPS = 10_000

# A node, and whether the route came in on an arrowhead.
_Arrival = tuple[Id, bool]


class Trail(NamedTuple):
    """A route as far as it has come, with the shift of belief that it brings to each node but colliders."""

    path: Path
    by_head: bool
    shifts: Mapping[Id, Floats]

    @property
    def shift(self) -> Floats:
        return self.shifts[self.path[-1]]


class Found(NamedTuple):
    """Whole routes, and the most that any other could carry, which is None if there is no other."""

    trails: list[Trail]
    bound: float | None


class RouteSearch:
    """An A* search. Shifts only shrink along a route, so the hops' gains bound what it can still deliver."""

    def __init__(self, transition: Transitions, gates: Gates, source: Id, target: Id, gauge: Gauge) -> None:
        self._transition = transition
        self._gates = gates
        self._target = target
        self._gauge = gauge
        self._passable = gates.between(source, target) - {source}
        self._moves: dict[_Arrival, list[tuple[Hop, bool]]] = {}

    def strongest(self, starts: list[Trail], most: int, progress: Progress) -> Found:
        """Return up to `most` routes that begin with one of these trails, the strongest first."""
        gains = self._best_gains([(trail.path[-1], trail.by_head) for trail in starts], progress)
        ticket = count()
        heap: list[tuple[float, int, int, Trail]] = []

        def offer(trail: Trail) -> None:
            arrival = trail.path[-1], trail.by_head
            if trail.path[-1] == self._target:
                promise = abs(float(trail.shift @ self._gauge.weights))
            elif arrival in gains:
                promise = float(abs(trail.shift).sum()) / 2 * gains[arrival] * self._gauge.reach
            else:
                return
            heapq.heappush(heap, (-promise, len(trail.path), next(ticket), trail))

        for trail in starts:
            offer(trail)
        whole: list[Trail] = []
        bound = None
        tried = 0
        while heap and len(whole) < most:
            negated_promise, _, _, trail = heapq.heappop(heap)
            if trail.path[-1] == self._target:
                whole.append(trail)
            elif tried < MOST_HOPS:
                progress(tried / MOST_HOPS)
                for hop, by_head in self._moves_from((trail.path[-1], trail.by_head)):
                    is_new = hop.end not in trail.path and hop.collider not in trail.path
                    if is_new and (hop.end, by_head) in gains:
                        offer(self._extended(trail, hop, by_head))
                        tried += 1
            elif bound is None:
                bound = -negated_promise
        if heap and bound is None:
            bound = -heap[0][0]
        return Found(whole, bound)

    def along(self, trail: Trail, path: Path) -> Trail:
        """Return a trail carried on to the end of an open path that begins as it does."""
        colliders = {key for key, kind in self._gates.connections(path) if kind is Connection.CONVERGING}
        while trail.path != path:
            start, following, *beyond = path[len(trail.path) - 1 :]
            if following in colliders:
                trail = self._extended(trail, Hop(start, beyond[0], following), by_head=False)
            else:
                trail = self._extended(
                    trail, Hop(start, following), start in self._gates.dag.parents[following]
                )
        return trail

    def _extended(self, trail: Trail, hop: Hop, by_head: bool) -> Trail:
        shift = trail.shift @ self._transition(hop).matrix
        passed = (hop.end,) if hop.collider is None else (hop.collider, hop.end)
        return Trail((*trail.path, *passed), by_head, {**trail.shifts, hop.end: shift})

    def _moves_from(self, arrival: _Arrival) -> list[tuple[Hop, bool]]:
        """Return the hops that a route can go on by, each with whether it ends on an arrowhead."""
        if arrival not in self._moves:
            self._moves[arrival] = [
                (hop, by_head)
                for hop, by_head in self._hops_from(*arrival)
                if hop.end in self._passable and hop.end not in self._gates.known
            ]
        return self._moves[arrival]

    def _hops_from(self, key: Id, by_head: bool) -> Iterator[tuple[Hop, bool]]:
        dag = self._gates.dag
        for child in dag.children[key]:
            yield Hop(key, child), True
            if child in self._gates.informed and child in self._passable and child != self._target:
                yield from ((Hop(key, other, child), False) for other in dag.parents[child] if other != key)
        # A route that came in on an arrowhead goes up only as a hop across a collider.
        if not by_head:
            yield from ((Hop(key, parent), False) for parent in dag.parents[key])

    def _best_gains(self, starts: list[_Arrival], progress: Progress) -> dict[_Arrival, float]:
        """Return the greatest gain of any walk to the target, for each arrival that has one (Dijkstra)."""
        leading_to = defaultdict[_Arrival, list[tuple[_Arrival, Hop]]](list)
        reached = set(starts)
        waiting = list(starts)
        hop_count = 0
        while waiting:
            if hop_count > _MOST_WEIGHED_HOPS:
                return dict.fromkeys([*starts, *product(self._passable, (False, True))], 1.0)
            arrival = waiting.pop()
            if arrival[0] == self._target:
                continue
            for hop, by_head in self._moves_from(arrival):
                hop_count += 1
                following = hop.end, by_head
                leading_to[following].append((arrival, hop))
                if following not in reached:
                    reached.add(following)
                    waiting.append(following)

        gains: dict[_Arrival, float] = {}
        heap = [(-1.0, (self._target, by_head)) for by_head in (False, True)]
        while heap:
            negated_gain, arrival = heapq.heappop(heap)
            if arrival not in gains:
                progress(0.0)
                gains[arrival] = -negated_gain
                for earlier, hop in leading_to[arrival]:
                    if earlier not in gains:
                        heapq.heappush(heap, (negated_gain * self._transition(hop).gain, earlier))
        return gains
