"""Graphs in which some links have no direction yet."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

from bayesgui.graph.dag import Arc, search


class Pattern:
    def __init__(self, count: int, links: Iterable[Arc]) -> None:
        self.parents: list[set[int]] = [set() for _ in range(count)]
        self.open: list[set[int]] = [set() for _ in range(count)]
        for a, b in links:
            self.open[a].add(b)
            self.open[b].add(a)
        self._near = [set(each) for each in self.open]

    def may_direct(self, arc: Arc) -> bool:
        """Whether it points that way already, or can without closing a cycle."""
        tail, head = arc
        return tail in self.parents[head] or (
            head in self.open[tail] and head not in search([tail], self.parents)
        )

    def direct(self, arc: Arc) -> None:
        tail, head = arc
        self.open[tail].discard(head)
        self.open[head].discard(tail)
        self.parents[head].add(tail)

    def respect(self, allowed: Any, required: Any) -> None:
        """Both are indexed by arc. A link that can go neither way without a cycle is dropped."""
        for arc in sorted(self.open_arcs(), key=lambda arc: not required[arc]):
            if arc[1] in self.open[arc[0]] and (required[arc] or not allowed[arc[::-1]]):
                possible = self.may_direct(arc)
                self.direct(arc)
                if not possible:
                    self.parents[arc[1]].remove(arc[0])

    def open_arcs(self) -> list[Arc]:
        """Each link that has no direction, both ways round."""
        return [(a, b) for a, others in enumerate(self.open) for b in sorted(others)]

    def completed(self) -> "Pattern":
        """Directs each link that could go the other way only with a cycle or a new collider (Meek, 1995)."""
        changed = True
        while changed:
            changed = False
            for arc in self.open_arcs():
                if arc[1] in self.open[arc[0]] and self._compelled(*arc) and self.may_direct(arc):
                    self.direct(arc)
                    changed = True
        return self

    def settled(self) -> list[Arc]:
        """Chooses a direction for every link that is left, and gives all the arcs."""
        while remaining := self.open_arcs():
            self.direct(remaining[0] if self.may_direct(remaining[0]) else remaining[0][::-1])
            self.completed()
        return [(parent, child) for child, parents in enumerate(self.parents) for parent in sorted(parents)]

    def _compelled(self, a: int, b: int) -> bool:
        near, parents = self._near, self.parents
        if parents[a] - near[b] or any(a in parents[c] for c in parents[b]):
            return True
        if any(c not in near[d] for c, d in combinations(self.open[a] & parents[b], 2)):
            return True
        return any(
            c in near[a] and c not in near[b] and c != b for d in parents[b] & near[a] for c in parents[d]
        )
