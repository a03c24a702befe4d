"""The section that adds, renames, removes and reorders the selected node's states."""

from bayesgui.document import Document
from bayesgui.document.editing import commands, losses
from bayesgui.model.edits import states
from bayesgui.panels.selection.order import OrderSection
from bayesgui.widgets.lists import OrderList


class StatesSection(OrderSection):
    id = "states"
    title = "States"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.add_link("Add", self._add, "Add a state")
        self.add_list(OrderList("States", editable=True))
        self.list.renamed.connect(self._rename)
        self.list.removed.connect(self._remove)
        self.list.reordered.connect(self._reorder)

    def applies(self) -> bool:
        return super().applies() and self.node.has_states

    def refresh(self) -> None:
        self.show_texts(list(self.node.states))

    def _add(self) -> None:
        """Add a state, and let the user name it. `_rename` has the same gesture, so both undo as one."""
        node = self.node
        name = states.name_for_new_state(node)
        if self.apply(
            "Add state", lambda network: states.add_state(network, node.id, name), gesture=(node.id, name)
        ):
            commands.tell_losses(self.document)
            self.list.start_editing(len(node.states))

    def _rename(self, state: int, name: str) -> None:
        node = self.document.node
        if node is None or node.id != self.list.subject or state >= len(node.states):
            return  # The field has outlived its state.
        self.apply_typed(
            "Rename state",
            lambda network: states.rename_state(network, node.id, state, name),
            gesture=(node.id, node.states[state]),
        )
        self.refresh()

    def _remove(self, state: int) -> None:
        node = self.node
        if self.apply("Remove state", lambda network: states.remove_state(network, node.id, state)):
            commands.tell_losses(self.document, losses.of_state(self.document.history.done[-1], node, state))

    def _reorder(self, order: list[int]) -> None:
        self.apply("Reorder states", lambda network: states.reorder_states(network, self.node.id, order))
