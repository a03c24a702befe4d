"""The tree of cliques. It depends on the arcs and state counts alone, never on the numbers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bayesgui.inference.triangulation import Elimination, Scope

# A clique this large is worth sparing a sweep, even though the tree gets deeper.
_LARGE = 5000


@dataclass(eq=False)
class Clique:
    variables: Scope  # the separator's come first
    separator: Scope
    depth: int
    children: list["Clique"] = field(default_factory=list)
    tables: list[int] = field(default_factory=list)  # the variables whose tables are multiplied in here
    hosted: list[int] = field(default_factory=list)  # those whose evidence enters and beliefs leave here


class JunctionTree:
    """One tree for each connected part. `cliques` lists parents before children."""

    def __init__(self, families: Sequence[Scope], sizes: Sequence[int], elimination: Elimination) -> None:
        self.families, self.sizes = families, sizes
        scopes, neighbours = _maximal_cliques(elimination)
        self.cliques: list[Clique] = []
        visited: set[int] = set()
        for start in scopes:
            if start not in visited:
                visited.update(_distances(neighbours, start))
                self._hang(_centre(neighbours, start), scopes, neighbours)
        self._assign_variables()

    def shape(self, scope: Iterable[int]) -> list[int]:
        return [self.sizes[variable] for variable in scope]

    def cell_count(self, scope: Iterable[int]) -> int:
        return math.prod(self.shape(scope))

    def _hang(self, root: int, scopes: dict[int, set[int]], neighbours: dict[int, set[int]]) -> None:
        pending: list[tuple[int, int | None, Clique | None]] = [(root, None, None)]
        for key, above, parent in pending:
            separator = tuple(sorted(scopes[key].intersection(parent.variables))) if parent else ()
            if parent and self.cell_count(parent.variables) > _LARGE:
                parent = self._smallest_holding(separator, [parent, *parent.children[:50]])
            variables = separator + tuple(sorted(scopes[key].difference(separator)))
            clique = Clique(variables, separator, parent.depth + 1 if parent else 0)
            self.cliques.append(clique)
            if parent:
                parent.children.append(clique)
            # Wide separators first, so that narrow ones can hang on their siblings.
            below = sorted(neighbours[key] - {above}, key=lambda child: -len(scopes[child] & scopes[key]))
            pending += [(child, key, clique) for child in below]

    def _assign_variables(self) -> None:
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
    """The cliques' variables, and which cliques are joined."""
    turn = {variable: i for i, (variable, _) in enumerate(elimination)}
    scopes: dict[int, set[int]] = {}
    neighbours: dict[int, set[int]] = {}
    home: dict[int, int] = {}
    for variable, rest in reversed(elimination):
        above = home[min(rest, key=turn.__getitem__)] if rest else None
        if above is not None and scopes[above] == rest:
            scopes[above].add(variable)
            home[variable] = above
            continue
        home[variable], scopes[variable], neighbours[variable] = variable, rest | {variable}, set()
        if above is not None:
            neighbours[variable].add(above)
            neighbours[above].add(variable)
    return scopes, neighbours


def _distances(neighbours: dict[int, set[int]], start: int) -> dict[int, int]:
    """Nearest first."""
    distances, queue = {start: 0}, [start]
    for key in queue:
        for neighbour in neighbours[key]:
            if neighbour not in distances:
                distances[neighbour] = distances[key] + 1
                queue.append(neighbour)
    return distances


def _centre(neighbours: dict[int, set[int]], start: int) -> int:
    """The root that makes the tree shallowest: NumPy calls are spent by the level."""
    from_one_end = _distances(neighbours, next(reversed(_distances(neighbours, start))))
    from_other_end = _distances(neighbours, next(reversed(from_one_end)))
    return min(from_one_end, key=lambda key: max(from_one_end[key], from_other_end[key]))
