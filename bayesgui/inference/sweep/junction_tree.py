"""The tree of cliques. It depends on the arcs and state counts alone, never on the numbers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bayesgui.inference.triangulation import Elimination, Scope

# A clique this large is worth sparing a sweep, even though the tree gets deeper.
_LARGE_CLIQUE_CELLS = 5000
# Each level of the tree costs NumPy calls, so neighbours become one clique if that stays this small.
_MERGED_CELLS = 400


@dataclass(eq=False)
class Clique:
    """A node of the junction tree. Its `separator` is the variables that it shares with its parent."""

    variables: Scope  # The separator's variables come first.
    separator: Scope
    depth: int
    children: list["Clique"] = field(default_factory=list)
    tables: list[int] = field(default_factory=list)  # The variables whose tables are multiplied in here.
    hosted: list[int] = field(
        default_factory=list
    )  # Those whose findings enter and posteriors are read here.


class JunctionTree:
    """A rooted tree of cliques for each connected part. `cliques` lists parents before children."""

    def __init__(self, families: Sequence[Scope], sizes: Sequence[int], elimination: Elimination) -> None:
        self.families = families
        self.sizes = sizes
        scopes, neighbours = _maximal_cliques(elimination)
        self._merge_small(scopes, neighbours)
        self.cliques: list[Clique] = []
        visited: set[int] = set()
        for start in scopes:
            if start not in visited:
                visited.update(_distances(neighbours, start))
                self._add_tree(_centre(neighbours, start), scopes, neighbours)
        self._assign_variables()

    def shape(self, scope: Iterable[int]) -> list[int]:
        return [self.sizes[variable] for variable in scope]

    def cell_count(self, scope: Iterable[int]) -> int:
        return math.prod(self.shape(scope))

    def _merge_small(self, scopes: dict[int, set[int]], neighbours: dict[int, set[int]]) -> None:
        """Let each clique take in its neighbours for as long as it stays small."""
        for key in list(scopes):
            waiting = sorted(neighbours.get(key, ()))
            for other in waiting:
                if self.cell_count(scopes[key] | scopes[other]) > _MERGED_CELLS:
                    continue
                scopes[key] |= scopes.pop(other)
                beyond = neighbours.pop(other) - {key}
                neighbours[key].remove(other)
                neighbours[key] |= beyond
                for further in beyond:
                    neighbours[further] ^= {other, key}
                waiting += sorted(beyond)

    def _add_tree(self, root: int, scopes: dict[int, set[int]], neighbours: dict[int, set[int]]) -> None:
        """Make the cliques of one connected part, breadth first from this root.

        A clique whose parent is large hangs on a smaller sibling instead, if that has its separator.
        """
        pending: list[tuple[int, int | None, Clique | None]] = [(root, None, None)]
        for key, came_from, parent in pending:
            separator = tuple(sorted(scopes[key].intersection(parent.variables))) if parent else ()
            if parent and self.cell_count(parent.variables) > _LARGE_CLIQUE_CELLS:
                parent = self._smallest_holding(separator, [parent, *parent.children[:50]])
            variables = separator + tuple(sorted(scopes[key].difference(separator)))
            clique = Clique(variables, separator, parent.depth + 1 if parent else 0)
            self.cliques.append(clique)
            if parent:
                parent.children.append(clique)
            # Wide separators first, so that narrow ones can hang on their siblings.
            below = sorted(neighbours[key] - {came_from}, key=lambda child: -len(scopes[child] & scopes[key]))
            pending += [(child, key, clique) for child in below]

    def _assign_variables(self) -> None:
        """Give each table, and each variable, to the smallest clique that can hold it."""
        holders: list[list[Clique]] = [[] for _ in self.sizes]
        for clique in self.cliques:
            for variable in clique.variables:
                holders[variable].append(clique)
        for variable, family in enumerate(self.families):
            self._smallest_holding(family, holders[variable]).tables.append(variable)
            self._smallest_holding((variable,), holders[variable]).hosted.append(variable)

    def _smallest_holding(self, scope: Scope, candidates: list[Clique]) -> Clique:
        holding = (clique for clique in candidates if set(scope).issubset(clique.variables))
        return min(holding, key=lambda clique: self.cell_count(clique.variables))


def _maximal_cliques(elimination: Elimination) -> tuple[dict[int, set[int]], dict[int, set[int]]]:
    """Return each maximal clique's variables, and its neighbours in the junction tree.

    A clique's key is the variable that started it, when the elimination is read backwards.
    """
    position = {variable: i for i, (variable, _) in enumerate(elimination)}
    scopes: dict[int, set[int]] = {}
    neighbours: dict[int, set[int]] = {}
    clique_of: dict[int, int] = {}
    for variable, separator in reversed(elimination):
        # The clique of the neighbour that is eliminated first has all the other neighbours too.
        parent = clique_of[min(separator, key=position.__getitem__)] if separator else None
        if parent is not None and scopes[parent] == separator:
            # The parent would not be maximal, so it grows instead.
            scopes[parent].add(variable)
            clique_of[variable] = parent
            continue
        clique_of[variable] = variable
        scopes[variable] = separator | {variable}
        neighbours[variable] = set()
        if parent is not None:
            neighbours[variable].add(parent)
            neighbours[parent].add(variable)
    return scopes, neighbours


def _distances(neighbours: dict[int, set[int]], start: int) -> dict[int, int]:
    """Return the distance to each clique that can be reached from `start`, nearest first."""
    distances = {start: 0}
    queue = [start]
    for key in queue:
        for neighbour in neighbours[key]:
            if neighbour not in distances:
                distances[neighbour] = distances[key] + 1
                queue.append(neighbour)
    return distances


def _centre(neighbours: dict[int, set[int]], start: int) -> int:
    """Return the middle of the tree's longest path.

    As the root, it makes the tree shallowest, and each level costs NumPy calls.
    """
    one_end = list(_distances(neighbours, start))[-1]
    from_one_end = _distances(neighbours, one_end)
    other_end = list(from_one_end)[-1]
    from_other_end = _distances(neighbours, other_end)
    return min(from_one_end, key=lambda key: max(from_one_end[key], from_other_end[key]))
