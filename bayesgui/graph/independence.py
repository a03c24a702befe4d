"""Markov blankets and d-separation."""

from collections.abc import Set
from typing import NamedTuple

from bayesgui.graph.dag import Dag


class Blanket(NamedTuple):
    """One vertex can be in several of these."""

    parents: set[int]
    children: set[int]
    co_parents: set[int]

    @property
    def members(self) -> set[int]:
        return self.parents | self.children | self.co_parents


def markov_blanket(dag: Dag, vertices: Set[int]) -> Blanket:
    parents = {parent for vertex in vertices for parent in dag.parents[vertex]}.difference(vertices)
    children = {child for vertex in vertices for child in dag.children[vertex]}.difference(vertices)
    co_parents = {parent for child in children for parent in dag.parents[child]}.difference(vertices)
    return Blanket(parents, children, co_parents)


def reachable(dag: Dag, sources: Set[int], known: Set[int], hinted: Set[int] = frozenset()) -> set[int]:
    """The vertices at the end of an open path from the sources (Shachter's Bayes-ball).

    A hinted vertex has soft evidence, which acts as an observed child of its own: it opens a
    collider but blocks no chain. A known vertex is included where a path ends on it.
    """
    seen: set[tuple[int, bool]] = set()
    pending = [(source, True) for source in sources]
    while pending:
        visit = vertex, from_child = pending.pop()
        if visit in seen:
            continue
        seen.add(visit)
        if vertex not in known:
            pending += [(child, False) for child in dag.children[vertex]]
        if (vertex not in known) if from_child else (vertex in known or vertex in hinted):
            pending += [(parent, True) for parent in dag.parents[vertex]]
    return {vertex for vertex, _ in seen}
