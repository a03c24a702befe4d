"""A computed definition's table as a grid to read, of which only the rows in view are worked out."""

import math
from collections.abc import Collection

import numpy as np

from bayesgui.formats.per_cent import per_cent_figure
from bayesgui.model import Floats, Node, Nodes
from bayesgui.model.cells import row_headings, row_labels
from bayesgui.widgets.grids.grid_model import Cell, GridModel
from bayesgui.wording import localised


class ComputedRows(GridModel):
    def __init__(self) -> None:
        super().__init__()
        self._node = Node("None")
        self._nodes = Nodes()
        self._headings: list[str] = []
        self._per_cent = False
        self._known: dict[int, Floats] = {}

    def load(self, node: Node, nodes: Nodes, per_cent: bool) -> None:
        self._node = node
        self._nodes = nodes
        self._headings = row_headings(nodes, node)
        self._per_cent = per_cent
        self._known = {}
        self.announce((math.prod(node.definition.shape[:-1]), len(self._headings) + len(node.states)))

    def heading(self, section: int, horizontal: bool) -> Cell:
        if not horizontal:
            return Cell("")
        if section < len(self._headings):
            return Cell(self._headings[section], tone="muted", left=True)
        return Cell(self._node.states[section - len(self._headings)], bold=True)

    def names_in(self, column: int) -> Collection[str]:
        return self._nodes[self._node.parents[column]].states if column < len(self._headings) else ()

    def cell(self, row: int, column: int) -> Cell:
        state = column - len(self._headings)
        if state < 0:
            return Cell(row_labels(self._nodes, self._node, row)[column], left=True)
        definition = self._node.definition
        if row not in self._known:
            self._known[row] = definition.given(list(map(int, np.unravel_index(row, definition.shape[:-1]))))
        chance = float(self._known[row][state])
        meaning = definition.cell_formula(self._nodes, self._node, row, state)
        return Cell(self._text(chance), bar=chance, tip=f"{meaning} = {per_cent_figure(chance, 4)}")

    def _text(self, chance: float) -> str:
        """Write a chance in few characters. Only one that is certain reads as 0 or 1."""
        sign = ""
        if 0 < chance < 0.01:
            sign, chance = "<", 0.01
        elif 0.99 < chance < 1:
            sign, chance = ">", 0.99
        return sign + localised(f"{chance:.0%}" if self._per_cent else f"{chance:.2f}")
