"""Packs the cliques of each level into batches, so that NumPy calls follow depth and not size.

All messages live in one flat array of slots.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bayesgui.inference.sweep.cells import CliqueCells, Index, Mask, Port, possible_cells
from bayesgui.inference.sweep.junction_tree import Clique, JunctionTree
from bayesgui.inference.sweep.sums import summing_matrix
from bayesgui.progress import Progress

# A clique with more cells gets a batch of its own, which a click can then skip.
_SHARED_CELLS = 3000


@dataclass
class MessageBatch:
    """Cliques of one depth, with their cells end to end, so that they pass their messages together.

    Link k is the k-th port of every clique, and gives each cell's slot. Cliques with more ports come first,
    so it covers a prefix of the cells.
    """

    separators: Index  # The slots of the messages to the parents.
    runs: Index  # How many cells each of those slots has.
    ports: slice  # The slots of the messages from the children and the hosted variables.
    links: list[Index]
    tables: list[tuple[slice, int, Index]]  # A clique's cells, a variable, and their places in its table.
    upwards: Any  # This sparse matrix sums the cells for each separator slot.
    downwards: Any  # This one sums them for each port slot.


class Schedule:
    """The batches from the roots down, and the slots of every message.

    It serves any tables whose non-zero entries lie within `supports`. Making it raises TooManyCells past the
    budget.
    """

    def __init__(self, tree: JunctionTree, supports: Sequence[Mask], budget: int, progress: Progress) -> None:
        self.supports = supports
        cells = possible_cells(tree, supports, budget, progress)
        roots = [clique for clique in tree.cliques if clique.depth == 0]
        self.root_slots = slice(0, len(roots))
        self.slot_count = len(roots)
        self.slots: dict[Port, slice] = {root: slice(i, i + 1) for i, root in enumerate(roots)}
        # For each port, the batch, the link and the clique that its message goes to.
        self._routes: dict[Port, tuple[int, int, Clique]] = {}
        self.batches: list[MessageBatch] = []
        for group in _groups(cells):
            self.batches.append(self._batch({clique: cells.pop(clique) for clique in group}))
        self.variable_slots = self._gather(range(len(tree.sizes)))

    def links_above(self, variables: Iterable[int]) -> dict[int, set[int]]:
        """Return, by batch, the links on the way from these variables to the roots."""
        links = defaultdict(set)
        seen: set[Port] = set()
        for variable in variables:
            port: Port = variable
            while port in self._routes and port not in seen:
                seen.add(port)
                batch, link, port = self._routes[port]
                links[batch].add(link)
        return links

    def _batch(self, group: dict[Clique, CliqueCells]) -> MessageBatch:
        """Lay these cliques' cells end to end, and join their ports of equal rank into links."""
        tables = []
        first_cell = 0
        by_rank = defaultdict(list)
        for clique, cells in group.items():
            span = slice(first_cell, first_cell + int(cells.runs.sum()))
            first_cell = span.stop
            tables += [(span, variable, index) for variable, index in cells.tables]
            for rank, port in enumerate(cells.ports):
                by_rank[rank].append((clique, *port))
        first_slot = self.slot_count
        links = [self._link(rank, ports) for rank, ports in by_rank.items()]
        runs = np.concatenate([cells.runs for cells in group.values()])
        upwards = summing_matrix([np.arange(len(runs)).repeat(runs)], len(runs), first_cell)
        downwards = summing_matrix(
            [link - first_slot for link in links], self.slot_count - first_slot, first_cell
        )
        ports = slice(first_slot, self.slot_count)
        return MessageBatch(self._gather(group), runs, ports, links, tables, upwards, downwards)

    def _link(self, rank: int, ports: list[tuple[Clique, Port, Index, int]]) -> Index:
        """Give these ports the next free slots, and return them as one link of the batch being made."""
        indices = []
        for clique, port, index, length in ports:
            indices.append(index + self.slot_count)
            self.slots[port] = slice(self.slot_count, self.slot_count + length)
            self._routes[port] = (len(self.batches), rank, clique)
            self.slot_count += length
        return np.concatenate(indices)

    def _gather(self, ports: Iterable[Port]) -> Index:
        """Return the numbers of these ports' slots, end to end."""
        spans = [np.arange(self.slots[port].start, self.slots[port].stop) for port in ports]
        return np.concatenate([np.empty(0, dtype=np.intp), *spans])


def _groups(cells: dict[Clique, CliqueCells]) -> list[list[Clique]]:
    """Return the cliques of each batch, shallowest batch first, with those that have more ports first."""
    groups = defaultdict(list)
    for number, (clique, clique_cells) in enumerate(cells.items()):
        is_large = clique_cells.runs.sum() > _SHARED_CELLS
        group_in_level = number if is_large else -1
        groups[clique.depth, group_in_level].append(clique)
    return [sorted(groups[key], key=lambda clique: -len(cells[clique].ports)) for key in sorted(groups)]
