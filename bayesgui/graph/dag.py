from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter

Arc = tuple[int, int]


class Dag:
    """An immutable graph. Building a cyclic one raises graphlib.CycleError."""

    def __init__(self, parents: Mapping[int, tuple[int, ...]]) -> None:
        self.parents = parents
        self.order = tuple(TopologicalSorter(parents).static_order())
        children: dict[int, list[int]] = {vertex: [] for vertex in parents}
        for parent, child in self.arcs():
            children[parent].append(child)
        self.children: Mapping[int, Sequence[int]] = children

    def arcs(self) -> Iterator[Arc]:
        return ((parent, child) for child, parents in self.parents.items() for parent in parents)

    def listed_order(self) -> list[int]:
        """Parents before children, and otherwise as the vertices were given."""
        order: dict[int, None] = {}
        pending = list(self.parents)[::-1]
        while pending:
            if waiting := [parent for parent in self.parents[pending[-1]] if parent not in order]:
                pending += waiting[::-1]
            else:
                order.setdefault(pending.pop())
        return list(order)

    def ancestors(self, vertices: Iterable[int]) -> set[int]:
        """The vertices and all that lies above them."""
        return set(search(vertices, self.parents))

    def descendants(self, vertices: Iterable[int]) -> set[int]:
        """The vertices and all that lies below them."""
        return set(self.below(vertices))

    def below(self, vertices: Iterable[int]) -> list[int]:
        """The same, nearest first."""
        return list(search(vertices, self.children))

    def cycle_closed_by(self, arc: Arc) -> list[int]:
        """The shortest cycle that a new arc would close, from its head back to its head; else empty."""
        tail, head = arc
        came_from = search([tail], self.parents)
        if head not in came_from:
            return []
        path = [head]
        while path[-1] != tail:
            path.append(came_from[path[-1]])
        return [*path, head]

    def without(self, arcs: Collection[Arc]) -> "Dag":
        if not arcs:
            return self
        return Dag(
            {v: tuple(p for p in parents if (p, v) not in arcs) for v, parents in self.parents.items()}
        )


def search(
    starts: Iterable[int], steps: Mapping[int, Iterable[int]] | Sequence[Iterable[int]]
) -> dict[int, int]:
    """Breadth first: each vertex reached, with the one that it was reached from."""
    came_from = {start: start for start in starts}
    queue = deque(came_from)
    while queue:
        vertex = queue.popleft()
        for neighbour in steps[vertex]:
            if neighbour not in came_from:
                came_from[neighbour] = vertex
                queue.append(neighbour)
    return came_from
