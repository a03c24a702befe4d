"""Markov equivalence: graphs with the same skeleton and v-structures imply the same independences."""

from itertools import combinations

from bayesgui.graph.dag import Arc, Dag


def v_structures(dag: Dag) -> set[tuple[frozenset[int], int]]:
    """Each pair of unlinked parents, with their child."""
    return {
        (frozenset((a, b)), child)
        for child, parents in dag.parents.items()
        for a, b in combinations(parents, 2)
        if a not in dag.parents[b] and b not in dag.parents[a]
    }


def reversible_arcs(dag: Dag) -> set[Arc]:
    """The arcs that point the other way in some equivalent graph (Chickering, 1995)."""
    turn = {vertex: i for i, vertex in enumerate(dag.order)}
    reversible: set[Arc] = set()
    for child in dag.order:
        if parents := set(dag.parents[child]):
            latest = max(parents, key=turn.__getitem__)
            compelling = {each for each in dag.parents[latest] if (each, latest) not in reversible}
            if compelling <= parents <= {latest, *dag.parents[latest]}:
                reversible |= {(parent, child) for parent in parents - compelling}
    return reversible
