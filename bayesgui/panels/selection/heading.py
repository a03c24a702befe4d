"""The top of the selection's page, which says what is selected."""

from dataclasses import replace

from bayesgui.document import Document
from bayesgui.document.editing import naming
from bayesgui.model import Formula, Id, Kind, Network, Node, Nodes
from bayesgui.model.edits import grouping
from bayesgui.model.timeline import drawn_id, lag_of
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import Field, label, show_text, styled
from bayesgui.widgets.formula.name_help import NameHelp
from bayesgui.wording import counted, whole

_SUM = "A weighted sum of utilities. Draw an arc to it from each one that it should count."
_MEANINGS = {
    Kind.DECISION: (
        "A decision. Its states are the options, and its parents are what is known when it is made."
    ),
    Kind.UTILITY: (
        "A utility: what each outcome is worth. Utilities add up. "
        "To count some more than others, draw arcs from them to a new utility."
    ),
}


class HeadingSection(Section):
    """Names the selection. What its card shows, or else the network's title, is edited here."""

    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name = styled(Field(placeholderText="Untitled network"), "title")
        self.name.setAccessibleName("Name")
        self._fixed_name = label(kind="title")  # This stands in for the field when there is no name to edit.
        self.summary = label(kind="muted")
        self._subject: Id | None = None  # The field names this node or group, or else the network.
        self.help = styled(NameHelp(document, self.name), "card")
        self.help.entered.connect(self.refresh)
        self.add(self.name, self.help, self._fixed_name, self.summary)
        self.name.editingFinished.connect(self._rename)

    def applies(self) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        network = self.document.network
        return *super().inputs(), network.title, network.groups, self.document.name

    def refresh(self) -> None:
        node = self.document.node
        subject = node.id if node else self.document.selection.group
        # A result that arrives from a worker must not overwrite a name that is being typed.
        if subject != self._subject or not self.name.isModified():
            self.name.setText(self._name_of(subject))
            self.name.setCursorPosition(0)
        self._subject = subject
        self.help.follow(node.id if node else None)
        fixed_name, summary = self._describe_selection()
        show_text(self._fixed_name, fixed_name)
        self.name.setVisible(not fixed_name)
        self.name.setPlaceholderText(self.document.name if subject is None else "Name")
        self.summary.setText(summary)

    def _name_of(self, key: Id | None) -> str:
        network = self.document.network
        if key is None:
            return network.title
        return network.groups[key].title if key in network.groups else network.nodes[key].label

    def _describe_selection(self) -> tuple[str, str]:
        """Return a heading, which is empty where the field shows instead, and the line that goes below."""
        nodes = self.document.named.nodes
        selection = self.document.selection
        if node := self.document.node:
            return "", _describe_place(node, nodes) if nodes.is_graph else _describe_node(node)
        if selection.arc and lag_of(selection.arc[0]):
            return nodes.path_text(selection.arc), "A delayed arc. Drag an end to another node."
        if selection.arc:
            return nodes.path_text(selection.arc), "Drag an end to another node, or the middle to bend it."
        if selection.group is not None:
            return "", _describe_group(self.document.network, selection.group)
        if selection.groups:
            return counted(len(selection.boxes), "item"), "Right-click to group, align or distribute them."
        if selection.nodes:
            return counted(len(selection.nodes), "node"), "Right-click to group, align or distribute them."
        if selection.boxes:
            return counted(len(selection.boxes), "note"), "Double-click a note to edit it."
        if selection:
            return counted(len(selection.items), "arc"), "Press Delete to remove them."
        if nodes and nodes.is_graph:
            return "", "Click a node to give it a role."
        if nodes.is_hybrid:
            return "", "Click a node's name to edit its table or formula."
        if nodes:
            return "", "Click a node's name to edit its states and table."
        return "", "No nodes yet."

    def _rename(self) -> None:
        if not self.name.isModified():
            return
        self.name.setModified(False)
        text = self.name.text().strip()
        key = self._subject
        if key is None:
            self.apply("Change title", lambda network: replace(network, title=text))
        elif key in self.document.network.groups:
            if not self.apply_typed("Rename", lambda network: grouping.describe(network, key, title=text)):
                self.name.setText(self._name_of(key))
        elif key in self.document.network:
            self.refusal.hide()
            naming.take_name(self.document, key, text, report=self.refuse_typed)
            self.refresh()


def _describe_group(network: Network, key: Id) -> str:
    size = counted(len(network.nesting.with_contents([key]) & network.nodes.keys()), "node")
    if network.groups[key].closed:
        return f"A group of {size}. Double-click it to open it."
    return f"A group of {size}. Drag nodes into its frame, or out of it."


def _describe_place(node: Node, nodes: Nodes) -> str:
    child_count = len({drawn_id(reader.id) for reader, _ in nodes.readers(node.id)})
    children = {0: "no children", 1: "1 child"}.get(child_count, f"{whole(child_count)} children")
    return f"{counted(len(node.all_parents), 'parent')} · {children}"


def _describe_node(node: Node) -> str:
    if node.kind is not Kind.CHANCE:
        return _SUM if node.definition.sums_utilities else _MEANINGS[node.kind]
    if node.is_quantity:
        return (
            "A constant" if node.is_constant else f"A quantity · {counted(len(node.all_parents), 'parent')}"
        )
    if isinstance(node.definition, Formula):
        return f"{counted(len(node.states), 'state')} · {counted(len(node.all_parents), 'parent')}"
    later_parameters = sum(stage.definition.parameter_count for stage in node.later)
    counts = (
        counted(len(node.states), "state"),
        counted(len(node.all_parents), "parent"),
        counted(node.definition.parameter_count + later_parameters, "parameter"),
    )
    return " · ".join(counts)
