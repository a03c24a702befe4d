"""A network as numbered variables with plain tables, which is all that the methods need."""

from collections.abc import Sequence
from functools import cached_property

from bayesgui.inference.triangulation import Scope
from bayesgui.model import Evidence, Finding, Floats, Id, Kind, Node, Nodes, NoisyMax


class Variables:
    """The nodes, and then the partial results of each noisy-MAX, which is never expanded.

    Decisions and utilities stand alone here; `decisions/` links them in.
    """

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self.numbers = numbers = {key: number for number, key in enumerate(nodes)}
        self.sizes = sizes = [len(node.states) for node in nodes.values()]
        self.families: list[Scope] = [()] * len(nodes)
        self._chains: dict[int, list[int]] = {}
        for number, node in enumerate(nodes.values()):
            parents = [numbers[key] for key in node.parents] if node.kind is Kind.CHANCE else []
            if not (isinstance(node.table, NoisyMax) and parents):
                self._define(number, parents)
                continue
            chain = self._chains[number] = [*range(len(sizes), len(sizes) + len(parents) - 1), number]
            sizes += [len(node.states)] * (len(parents) - 1)
            self.families += [()] * (len(parents) - 1)
            for turn, axis in enumerate(self._axes(node)):
                self._define(chain[turn], [parents[axis], *chain[max(turn - 1, 0) : turn]])

    @cached_property
    def tables(self) -> list[Floats]:
        tables: dict[int, Floats] = {}
        for number, node in enumerate(self._nodes.values()):
            if isinstance(node.table, NoisyMax) and node.parents:
                tables.update(zip(self._chains[number], node.table.chain(self._axes(node)), strict=True))
            else:
                tables[number] = node.table.probabilities
        return [
            tables[v].reshape([self.sizes[each] for each in family]) for v, family in enumerate(self.families)
        ]

    def numbered(self, evidence: Evidence) -> dict[int, Finding]:
        return {self.numbers[key]: finding for key, finding in evidence.items()}

    def by_row(self, key: Id, slopes: Sequence[Floats]) -> Floats:
        """Derivatives in the variables' tables, as derivatives in the rows that a chance node was given."""
        node, number = self._nodes[key], self.numbers[key]
        if isinstance(node.table, NoisyMax) and node.parents:
            return node.table.slopes_of_rows(self._axes(node), [slopes[v] for v in self._chains[number]])
        return slopes[number].reshape(-1, len(node.states))

    def causal_order(self) -> list[int]:
        return [
            v
            for key in self._nodes.dag.order
            for v in self._chains.get(self.numbers[key], [self.numbers[key]])
        ]

    def _define(self, variable: int, parents: list[int]) -> None:
        # A parent with a single state tells nothing, and would only widen the cliques.
        self.families[variable] = (*(parent for parent in parents if self.sizes[parent] > 1), variable)

    def _axes(self, node: Node) -> list[int]:
        """Chains that take shared parents in the same order make a narrower tree."""
        return sorted(range(len(node.parents)), key=lambda axis: self.numbers[node.parents[axis]])
