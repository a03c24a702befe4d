"""Markov blankets and d-separation."""

from collections import deque
from collections.abc import Iterator, Set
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
    """The vertices at the end of an open path from the sources. Such a path may end on a known one."""
    return {*sources, *(end for _, _, end, _ in ball_hops(dag, sources, known, hinted))}


def ball_hops(
    dag: Dag, sources: Set[int], known: Set[int], hinted: Set[int]
) -> Iterator[tuple[int, int, int, bool]]:
    """Shachter's Bayes-ball, breadth first: each hop's turn, start and end, and whether it goes up.

    A hinted vertex has soft evidence, which acts as an observed child of its own: it opens a
    collider but blocks no chain.
    """
    seen = {(source, True) for source in sources}
    queue = deque((0, source, True) for source in sources)
    while queue:
        turn, vertex, from_child = queue.popleft()
        steps = [] if vertex in known else [(child, False) for child in dag.children[vertex]]
        if (vertex not in known) if from_child else (vertex in known or vertex in hinted):
            steps += [(parent, True) for parent in dag.parents[vertex]]
        for step in steps:
            yield turn, vertex, *step
            if step not in seen:
                seen.add(step)
                queue.append((turn + 1, *step))
