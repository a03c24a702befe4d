"""Paths between sets of vertices, and what opens or blocks them."""

import heapq
from collections import deque
from collections.abc import Iterator, Set
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import count, pairwise

from bayesgui.graph.dag import Arc, Dag

Path = tuple[int, ...]
# A vertex, and whether the path came in on an arrowhead.
_Arrival = tuple[int, bool]

# There can be exponentially many paths, so a listing tries only so many extensions.
_EFFORT = 20_000


class Connection(Enum):
    SERIAL = "serial"
    DIVERGING = "diverging"
    CONVERGING = "converging"


@dataclass(frozen=True)
class Gates:
    """A graph with what is known in it. Hinted vertices have soft evidence."""

    dag: Dag
    known: Set[int] = frozenset()
    hinted: Set[int] = frozenset()

    @cached_property
    def informed(self) -> set[int]:
        """The vertices with evidence at or below them."""
        return self.dag.ancestors({*self.known, *self.hinted})

    def passes(self, vertex: int, collider: bool) -> bool:
        return vertex in self.informed if collider else vertex not in self.known

    def opener(self, collider: int) -> int:
        """The nearest vertex with evidence, at or below an informed one."""
        return next(v for v in self.dag.below([collider]) if v in self.known or v in self.hinted)

    def arcs(self, path: Path) -> list[Arc]:
        return [(a, b) if a in self.dag.parents[b] else (b, a) for a, b in pairwise(path)]

    def connections(self, path: Path) -> Iterator[tuple[int, Connection]]:
        for before, vertex, after in zip(path, path[1:], path[2:], strict=False):
            heads = (before in self.dag.parents[vertex]) + (after in self.dag.parents[vertex])
            yield vertex, (Connection.DIVERGING, Connection.SERIAL, Connection.CONVERGING)[heads]

    def blockers(self, path: Path) -> list[tuple[int, Connection]]:
        return [
            (v, kind)
            for v, kind in self.connections(path)
            if not self.passes(v, kind is Connection.CONVERGING)
        ]


@dataclass(frozen=True)
class Listing:
    paths: list[Path]
    complete: bool


def open_paths(gates: Gates, sources: Set[int], targets: Set[int], most: int) -> Listing:
    """Shortest first. However large the graph, this is empty only if there is no open path."""
    return _Search(gates, sources, targets, only_open=True).listing(most)


def blocked_paths(gates: Gates, sources: Set[int], targets: Set[int], most: int) -> Listing:
    return _Search(gates, sources, targets, only_open=False).listing(most)


class _Search:
    """A*, guided by the exact length of the shortest walk from each arrival to a target.

    A shortest open walk never repeats a vertex, so the first open path is found without backtracking.
    """

    def __init__(self, gates: Gates, sources: Set[int], targets: Set[int], only_open: bool) -> None:
        self._gates, self._sources, self._targets, self._only_open = gates, sources, targets, only_open
        self._remaining = self._distances()

    def listing(self, most: int) -> Listing:
        found: list[Path] = []
        ticket = count()
        heap: list[tuple[int, int, int, Path, bool]] = [
            (0, 0, next(ticket), (v,), False) for v in sorted(self._sources)
        ]
        effort = 0
        while heap:
            *_, path, by_head = heapq.heappop(heap)
            if path[-1] in self._targets:
                if self._only_open or self._gates.blockers(path):
                    if len(found) == most:
                        return Listing(found, complete=False)
                    found.append(path)
                continue
            if effort > _EFFORT and (found or not self._only_open):
                return Listing(found, complete=False)
            for step in self._steps(path[-1], by_head):
                effort += 1
                if step in self._remaining and step[0] not in path:
                    entry = (
                        len(path) + self._remaining[step],
                        -len(path),
                        next(ticket),
                        (*path, step[0]),
                        step[1],
                    )
                    heapq.heappush(heap, entry)
        return Listing(found, complete=True)

    def _passes(self, vertex: int, collider: bool) -> bool:
        return not self._only_open or vertex in self._sources or self._gates.passes(vertex, collider)

    def _steps(self, vertex: int, by_head: bool) -> Iterator[_Arrival]:
        if self._passes(vertex, False):
            yield from ((child, True) for child in self._gates.dag.children[vertex])
        if self._passes(vertex, by_head):
            yield from ((parent, False) for parent in self._gates.dag.parents[vertex])

    def _distances(self) -> dict[_Arrival, int]:
        dag = self._gates.dag
        distances = {(target, by_head): 0 for target in self._targets for by_head in (False, True)}
        queue = deque(distances)
        while queue:
            arrival = vertex, by_head = queue.popleft()
            for before in dag.parents[vertex] if by_head else dag.children[vertex]:
                for earlier in ((before, False), (before, True)):
                    fresh = earlier not in distances and before not in self._sources
                    if fresh and self._passes(before, earlier[1] and not by_head):
                        distances[earlier] = distances[arrival] + 1
                        queue.append(earlier)
        return distances
