"""Choosing an elimination order. Variables are numbered from 0, and `sizes` counts their states."""

import heapq
import math
from collections.abc import Callable, Sequence
from itertools import combinations

from bayesgui.errors import BayesError

Scope = tuple[int, ...]
# Each variable in turn, with the neighbours that it still has when it is eliminated.
Elimination = list[tuple[int, set[int]]]
# Told the share of the work that is done. It may raise, to cancel the work.
Progress = Callable[[float], None]
_Graph = list[set[int]]
_Cost = Callable[[_Graph, Sequence[int], int], tuple[float, float]]

MAX_TREE_CELLS = 500_000_000
# No affordable clique has more variables than this, so hubs are not scored until they shrink.
_MAX_NEIGHBOURS = 40
# Below this many cells, another search costs more than it can save.
_GOOD_ENOUGH = 20_000


class TooComplex(BayesError):
    def __init__(self) -> None:
        super().__init__(
            "This network is too densely connected to answer exactly within 2 GB of memory. "
            "Removing arcs or states makes it simpler."
        )


def triangulate(families: Sequence[Scope], sizes: Sequence[int], progress: Progress) -> Elimination:
    """The best of several greedy searches."""
    best, limit = None, MAX_TREE_CELLS
    for attempt, cost in enumerate(_COSTS):
        progress(attempt / len(_COSTS))
        if found := _eliminate(_moral_graph(families), sizes, cost, limit):
            best, limit = found
        if limit <= _GOOD_ENOUGH + 20 * len(sizes):
            break
    if best is None:
        raise TooComplex
    return best


def _moral_graph(families: Sequence[Scope]) -> _Graph:
    graph: _Graph = [set() for _ in families]
    for family in families:
        for a, b in combinations(family, 2):
            graph[a].add(b)
            graph[b].add(a)
    return graph


def _eliminate(
    graph: _Graph, sizes: Sequence[int], cost: _Cost, limit: int
) -> tuple[Elimination, int] | None:
    """Always take the cheapest variable. Give up once the cliques pass `limit` cells."""

    def entry(v: int) -> tuple[tuple[float, float], int]:
        return (cost(graph, sizes, v) if len(graph[v]) <= _MAX_NEIGHBOURS else (math.inf, math.inf)), v

    current = {v: entry(v) for v in range(len(graph))}
    heap = sorted(current.values())
    steps, cells = [], 0
    while current:
        top = heapq.heappop(heap)
        v = top[1]
        if current.get(v) is not top:
            continue
        del current[v]
        cells += _weight(graph, sizes, v)
        if cells > limit:
            return None
        neighbours = graph[v]
        steps.append((v, neighbours))
        affected = set(neighbours)
        for a in neighbours:
            graph[a].remove(v)
        for a, b in _missing_edges(graph, v):
            affected |= graph[a] & graph[b]
            graph[a].add(b)
            graph[b].add(a)
        for a in affected:
            current[a] = entry(a)
            heapq.heappush(heap, current[a])
    return steps, cells


def _missing_edges(graph: _Graph, v: int) -> list[tuple[int, int]]:
    return [(a, b) for a, b in combinations(graph[v], 2) if b not in graph[a]]


def _weight(graph: _Graph, sizes: Sequence[int], v: int) -> int:
    return sizes[v] * math.prod([sizes[a] for a in graph[v]])


def _weighted_fill(graph: _Graph, sizes: Sequence[int], v: int) -> tuple[float, float]:
    return sum(sizes[a] * sizes[b] for a, b in _missing_edges(graph, v)), _weight(graph, sizes, v)


def _fill(graph: _Graph, sizes: Sequence[int], v: int) -> tuple[float, float]:
    return len(_missing_edges(graph, v)), _weight(graph, sizes, v)


def _size(graph: _Graph, sizes: Sequence[int], v: int) -> tuple[float, float]:
    fill, weight = _fill(graph, sizes, v)
    return (weight if fill else 0), fill


_COSTS = (_weighted_fill, _fill, _size)
