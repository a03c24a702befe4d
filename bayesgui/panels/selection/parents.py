"""The section that removes and reorders the parents that the selected node has at the step in view."""

from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.model import Node
from bayesgui.model.edits import structure
from bayesgui.panels.selection.order import OrderSection
from bayesgui.widgets.lists import OrderList


class ParentsSection(OrderSection):
    id = "parents"
    title = "Parents"
    starts_open = False
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.add_list(OrderList("Parents"))
        self.list.removed.connect(self._remove)
        self.list.reordered.connect(self._reorder)

    @property
    def _stage(self) -> Node:
        assert self.document.stage
        return self.document.stage

    def applies(self) -> bool:
        return super().applies() and bool(self._stage.parents)

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self._stage

    def refresh(self) -> None:
        self.show_texts([self.document.named.nodes[key].label for key in self._stage.parents])

    def _remove(self, position: int) -> None:
        commands.remove(self.document, {(self._stage.parents[position], self.node.id)}, "Remove parent")

    def _reorder(self, order: list[int]) -> None:
        self.apply(
            "Reorder parents", lambda network: structure.reorder_parents(network, self._stage.id, order)
        )
