"""Paths between sets of vertices, and what opens or blocks them."""

import heapq
from collections import deque
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import count, pairwise

from bayesgui.graph.dag import Arc, Dag, search

Path = tuple[int, ...]
# A vertex, and whether the path came in on an arrowhead.
_Arrival = tuple[int, bool]

# There can be exponentially many paths, so a listing tries only so many extensions.
_MOST_EXTENSIONS = 20_000


class Connection(Enum):
    """How a path's two arcs meet at a vertex: as a chain, a fork or a collider."""

    SERIAL = "serial"
    DIVERGING = "diverging"
    CONVERGING = "converging"


@dataclass(frozen=True)
class Gates:
    """A graph with its evidence, which opens or blocks paths. Hinted vertices have soft evidence.

    In a part of a larger graph, `beyond` maps some hinted vertices to the evidence below them that they
    stand for.
    """

    dag: Dag
    known: Set[int] = frozenset()
    hinted: Set[int] = frozenset()
    beyond: Mapping[int, int] = field(default_factory=dict)

    @cached_property
    def informed(self) -> set[int]:
        """The vertices that have evidence, or a descendant with evidence."""
        return self.dag.ancestors({*self.known, *self.hinted})

    def passes(self, vertex: int, collider: bool) -> bool:
        """Return True if a path can go through the vertex, as a collider or otherwise."""
        return vertex in self.informed if collider else vertex not in self.known

    def opener(self, collider: int) -> int:
        """Return the nearest vertex with evidence, at or below a collider that is open."""
        return next(v for v in self.dag.below([collider]) if v in self.known or v in self.hinted)

    def between(self, source: int, target: int) -> set[int]:
        """Return a set that holds every open path between two vertices, and has no dead ends."""
        dag = self.dag
        kept = self.informed | dag.ancestors([source, target])
        neighbours = {v: kept.intersection([*dag.parents[v], *dag.children[v]]) for v in kept}
        waiting = list(kept)
        while waiting:
            vertex = waiting.pop()
            if vertex in kept and len(neighbours[vertex]) < 2 and vertex not in (source, target):
                kept.remove(vertex)
                for neighbour in neighbours[vertex]:
                    neighbours[neighbour].remove(vertex)
                    waiting.append(neighbour)
        return kept

    def arcs(self, path: Path) -> list[Arc]:
        """Return the arcs along a path, each as (parent, child)."""
        return [(a, b) if a in self.dag.parents[b] else (b, a) for a, b in pairwise(path)]

    def carrying_arcs(self, path: Path) -> list[Arc]:
        """Return the arcs of an open path, and those from its colliders down to what opens them."""
        arcs = self.arcs(path)
        for collider, connection in self.connections(path):
            if connection is Connection.CONVERGING:
                came_from = search([collider], self.dag.children)
                vertex = self.opener(collider)
                while vertex != collider:
                    arcs.append((came_from[vertex], vertex))
                    vertex = came_from[vertex]
        return arcs

    def connections(self, path: Path) -> Iterator[tuple[int, Connection]]:
        """Yield each inner vertex of a path, with how the path's arcs meet there."""
        for before, vertex, after in zip(path, path[1:], path[2:], strict=False):
            parents = self.dag.parents[vertex]
            if before in parents and after in parents:
                yield vertex, Connection.CONVERGING
            elif before in parents or after in parents:
                yield vertex, Connection.SERIAL
            else:
                yield vertex, Connection.DIVERGING

    def nodes_with_connection(self, path: Path, connection: Connection) -> list[int]:
        """Return the nodes at which a path's arcs meet in this way, such as its common effects."""
        return [key for key, kind in self.connections(path) if kind is connection]

    def blockers(self, path: Path) -> list[tuple[int, Connection]]:
        """Return the vertices that block a path, with their connections. An open path has none."""
        return [
            (vertex, connection)
            for vertex, connection in self.connections(path)
            if not self.passes(vertex, connection is Connection.CONVERGING)
        ]


@dataclass(frozen=True)
class Listing:
    """Some paths, and whether they are all that there are."""

    paths: list[Path]
    complete: bool


def open_paths(gates: Gates, sources: Set[int], targets: Set[int], most: int) -> Listing:
    """List up to `most` open paths, shortest first.

    However large the graph, the list is empty only if there is no open path.
    """
    return _Search(gates, sources, targets, only_open=True).listing(most)


def blocked_paths(gates: Gates, sources: Set[int], targets: Set[int], most: int) -> Listing:
    """List up to `most` blocked paths, shortest first."""
    return _Search(gates, sources, targets, only_open=False).listing(most)


class _Search:
    """An A* search, guided by the exact length of the shortest walk from each arrival to a target.

    A shortest open walk never repeats a vertex, so the first open path is found without backtracking.
    """

    def __init__(self, gates: Gates, sources: Set[int], targets: Set[int], only_open: bool) -> None:
        self._gates = gates
        self._sources = sources
        self._targets = targets
        self._only_open = only_open
        self._remaining = self._distances()

    def listing(self, most: int) -> Listing:
        """Extend the most promising path again and again, until enough are found or the effort is spent."""
        found: list[Path] = []
        ticket = count()
        # The least estimate of the whole length comes first, then the longest path so far, then the oldest.
        heap: list[tuple[int, int, int, Path, bool]] = [
            (0, 0, next(ticket), (v,), False) for v in sorted(self._sources)
        ]
        extensions = 0
        while heap:
            *_, path, by_head = heapq.heappop(heap)
            if path[-1] in self._targets:
                if self._only_open or self._gates.blockers(path):
                    if len(found) == most:
                        return Listing(found, complete=False)
                    found.append(path)
                continue
            if extensions > _MOST_EXTENSIONS and (found or not self._only_open):
                return Listing(found, complete=False)
            for arrival in self._steps(path[-1], by_head):
                extensions += 1
                vertex, arrives_by_head = arrival
                if arrival in self._remaining and vertex not in path:
                    estimate = len(path) + self._remaining[arrival]
                    entry = (estimate, -len(path), next(ticket), (*path, vertex), arrives_by_head)
                    heapq.heappush(heap, entry)
        return Listing(found, complete=True)

    def _passes(self, vertex: int, collider: bool) -> bool:
        return not self._only_open or vertex in self._sources or self._gates.passes(vertex, collider)

    def _steps(self, vertex: int, by_head: bool) -> Iterator[_Arrival]:
        """Yield the arrivals that a path can go on to from this one."""
        if self._passes(vertex, False):
            yield from ((child, True) for child in self._gates.dag.children[vertex])
        if self._passes(vertex, by_head):
            yield from ((parent, False) for parent in self._gates.dag.parents[vertex])

    def _distances(self) -> dict[_Arrival, int]:
        """Return the length of the shortest walk from each arrival to a target, by searching backwards."""
        dag = self._gates.dag
        distances = {(target, by_head): 0 for target in self._targets for by_head in (False, True)}
        queue = deque(distances)
        while queue:
            arrival = queue.popleft()
            vertex, by_head = arrival
            neighbours = dag.parents[vertex] if by_head else dag.children[vertex]
            for previous in neighbours:
                for previous_by_head in (False, True):
                    earlier = (previous, previous_by_head)
                    if earlier in distances or previous in self._sources:
                        continue
                    if self._passes(previous, collider=previous_by_head and not by_head):
                        distances[earlier] = distances[arrival] + 1
                        queue.append(earlier)
        return distances
