"""The canvas as a tree of text, for screen readers and the keyboard."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from bayesgui.document import Document
from bayesgui.document.changes import changes_in_words
from bayesgui.document.curves import change_of, curve_in, summary_of
from bayesgui.document.editing import commands, group_commands
from bayesgui.document.memo import Memo
from bayesgui.document.selection import Item
from bayesgui.inference.quantities import wording
from bayesgui.model import FindingKind, Id, Kind, Node
from bayesgui.model.node import DiagnosisRole
from bayesgui.model.timeline import drawn_id, lag_of
from bayesgui.model.utility_words import utility_text
from bayesgui.widgets.lists import ENTER_KEYS
from bayesgui.wording import amount, counted, percentages


class _Line(QTreeWidgetItem):
    """A line that stands for a node, a note, a group or an arc, or else for one of a node's states."""

    item: Item = 0
    state: int | None = None


_NAME_COLUMN, _BELIEF_COLUMN, _ROLE_COLUMN, _CHANGE_COLUMN = range(4)


class Outline(QTreeWidget):
    """Lists the nodes and notes under their groups, and shares its selection with the canvas."""

    shown = Signal(object)  # Bring the node, note or group with this id into view.
    value_wanted = Signal()  # Let the user type a finding for the selected quantity.

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Outline")
        self.setUniformRowHeights(True)
        self._document = document
        self._lines: dict[Id, _Line] = {}
        self._owners: list[tuple[Id, Id | None]] = []
        self._followed = Memo[None]()
        self.setHeaderLabels(["Node", "Belief", "Role", "Last change"])
        self.header().moveSection(_CHANGE_COLUMN, _ROLE_COLUMN)  # A change stands beside its belief.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setColumnWidth(_NAME_COLUMN, 150)
        self.header().setStretchLastSection(False)
        for column in (_BELIEF_COLUMN, _CHANGE_COLUMN, _ROLE_COLUMN):
            self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.ResizeToContents)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.itemExpanded.connect(self._fill_children)
        self.itemSelectionChanged.connect(self._select)
        self.itemDoubleClicked.connect(lambda line: self._toggle_state(line, FindingKind.OBSERVED))
        document.changed.connect(self._follow)

    def sizeHint(self) -> QSize:
        return QSize(460, 400)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER_KEYS, Qt.Key.Key_Space):
            shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._toggle_state(self.currentItem(), FindingKind.RULED_OUT if shift else FindingKind.OBSERVED)
            self._toggle_group(self.currentItem())
            self._ask_for_value(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _follow(self) -> None:
        """Refresh the outline if it is in sight, and something that it shows has changed."""
        document = self._document
        network = document.network
        inputs = (
            document.names,
            network.notes,
            network.groups,
            network.evidence,
            network.given,
            network.looks if network.nodes.is_hybrid else None,  # They hold the thresholds.
            document.answer,
            document.selection,
            document.mode,
            document.highlight,  # It is new for each step in view.
            document.view_state.guesses,
        )
        if self.isVisible():
            self._followed.get(inputs, self._refresh)

    def _refresh(self) -> None:
        network = self._document.network
        selection = self._document.selection
        with QSignalBlocker(self):
            keys = [*network.nesting.outermost_first, *network.nodes, *network.notes]
            owners = [(key, network.nesting.owner(key)) for key in keys]
            if owners != self._owners:
                self._owners = owners
                self._make_lines()
            if self._selected_items() != selection.items:
                self.clearSelection()
                for key in selection.boxes:
                    self._lines[key].setSelected(True)
                    for group in network.nesting.around(key):
                        self._lines[group].setExpanded(True)
            for key, line in self._lines.items():
                line.item = key
                if key in network.notes:
                    on_one_line = " ".join(network.notes[key].text.split())
                    line.setText(_NAME_COLUMN, f"Note: {on_one_line}")
                elif key in network.groups:
                    self._describe_group(line, key)
                else:
                    self._describe_node(line, network.nodes[key])

    def _make_lines(self) -> None:
        """Make a line for each item, under that of its group. The lines of open groups begin unfolded."""
        self.clear()
        self._lines = {}
        for key, owner in self._owners:
            self._lines[key] = _Line(self) if owner is None else _Line(self._lines[owner])
        for key, group in self._document.network.groups.items():
            self._lines[key].setExpanded(not group.closed)

    def _describe_group(self, line: _Line, key: Id) -> None:
        network = self._document.network
        group = network.groups[key]
        inside = [member for member in network.nesting.with_contents([key]) if member in network.nodes]
        line.setText(_NAME_COLUMN, group.title)
        size = counted(len(inside), "node")
        line.setText(_BELIEF_COLUMN, f"{size}, closed" if group.closed else size)

    def _describe_node(self, line: _Line, node: Node) -> None:
        copy = self._document.in_view.node(node.id)
        posterior = self._document.answer.posterior(copy)
        is_hidden = node.id in self._document.view_state.hidden
        likeliest = 0 if posterior is None or is_hidden else int(posterior.argmax())
        roles = [role.label for role in self._document.highlight.roles.get(copy.id, ())]
        if node.diagnosis_role is not DiagnosisRole.NEITHER:
            roles.insert(0, node.diagnosis_role.label.lower())
        if finding := self._document.network.evidence.get(copy.id):
            roles.insert(0, finding.kind.value)
        line.setText(_NAME_COLUMN, copy.label)
        if node.is_quantity:
            self._describe_quantity(line, node)
        else:
            line.setText(_BELIEF_COLUMN, f"{node.states[likeliest]} {self._figures(node)[likeliest]}")
            line.setText(_CHANGE_COLUMN, self._changes(node)[likeliest])
        line.setText(_ROLE_COLUMN, ", ".join(roles))
        line.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        if line.isExpanded():
            self._fill_children(line)

    def _describe_quantity(self, line: _Line, node: Node) -> None:
        document = self._document
        copy = document.in_view.node(node.id)
        guess = document.view_state.guesses.get(node.id)
        is_hidden = node.id in document.view_state.hidden
        line.setText(_BELIEF_COLUMN, "hidden" if is_hidden else summary_of(document.answer, copy))
        if guess is None:
            line.setText(_CHANGE_COLUMN, change_of(document.answer, copy))
        else:
            line.setText(_CHANGE_COLUMN, "guess ?" if guess.value is None else f"guess {amount(guess.value)}")

    def _quantity_rows(self, node: Node) -> list[tuple[str, str]]:
        """Return the names and figures that stand in place of a quantity's states."""
        document = self._document
        curve = curve_in(document.answer.posteriors, document.in_view.node(node.id))
        if curve is None or curve.spread == 0 or node.id in document.view_state.hidden:
            return []
        rows = [
            (name, node.with_unit(wording.quantile(curve, share)))
            for name, share in wording.QUANTILES.items()
        ]
        if threshold := document.network.look(node.id).threshold:
            rows.append((wording.range_in_words(threshold), wording.chance_in_words(curve, threshold)))
        return rows

    def _figures(self, node: Node) -> list[str]:
        """Return each state's posterior as text, or a utility's expected value. A dash means unknown."""
        answer = self._document.answer
        copy = self._document.in_view.node(node.id)
        if node.kind is Kind.UTILITY:
            utility = None
            if answer.posteriors is not None and answer.posteriors.strategy:
                utility = answer.posteriors.strategy.utilities.get(copy.id)
            return ["–" if utility is None else utility_text(answer.network.nodes, node.id, utility)]
        if node.id in self._document.view_state.hidden:
            return ["hidden"] * len(node.states)
        posterior = answer.posterior(copy)
        if posterior is None:
            return ["–"] * len(node.states)
        return percentages(posterior.tolist(), answer.margins(answer.posteriors, copy) is not None)

    def _changes(self, node: Node) -> list[str]:
        """Return each state's last change in words, or as on the card its guess, if there is one."""
        view_state = self._document.view_state
        if node.id in view_state.guesses:
            return [f"guess {figure}" for figure in view_state.guesses[node.id].figures]
        return changes_in_words(self._document.answer, self._document.in_view.node(node.id))

    def _fill_children(self, line: _Line) -> None:
        """List a node's states and arcs under its line. This waits until the line is expanded."""
        nodes = self._document.named.nodes
        # The key * expands the lines of states and arcs too, which have nothing under them.
        if not isinstance(line.item, Id) or line.item not in nodes or self._lines[line.item] is not line:
            return
        node = nodes[line.item]
        states = () if node.is_quantity else node.states
        own = self._quantity_rows(node) if node.is_quantity else zip(states, self._figures(node), strict=True)
        rows: list[tuple[str, str, Item]] = [(name, figure, node.id) for name, figure in own]
        rows += [(f"arc from {nodes[key].label}", "", (key, node.id)) for key in node.all_parents]
        rows += [(f"arc to {nodes[key].label}", "", (node.id, key)) for key in nodes.dag.children[node.id]]
        for tail, head in nodes.delayed_arcs:
            if drawn_id(tail) == node.id and head != node.id:
                later = counted(lag_of(tail), "step")
                rows.append((f"arc to {nodes[head].label}, {later} later", "", (tail, head)))
        while line.childCount() > len(rows):
            line.takeChild(len(rows))
        changes = self._changes(node)
        for place, (name, figure, item) in enumerate(rows):
            child = line.child(place) or _Line(line)
            assert isinstance(child, _Line)
            child.item = item
            child.state = place if place < len(states) else None
            child.setText(_NAME_COLUMN, name)
            child.setText(_BELIEF_COLUMN, figure)
            child.setText(_CHANGE_COLUMN, "" if child.state is None else changes[place])

    def _selected_items(self) -> set[Item]:
        return {line.item for line in self.selectedItems() if isinstance(line, _Line)}

    def _select(self) -> None:
        self._document.select(self._selected_items())
        boxes = self._document.selection.boxes
        if len(boxes) == 1:
            (key,) = boxes
            group_commands.open_way_to(self._document, boxes)
            self.shown.emit(key)

    def _toggle_group(self, line: QTreeWidgetItem | None) -> None:
        groups = self._document.network.groups
        if isinstance(line, _Line) and isinstance(line.item, Id) and line.item in groups:
            group = groups[line.item]
            line.setExpanded(group.closed)
            group_commands.set_closed(self._document, [group.id], not group.closed)
            self.shown.emit(group.id)

    def _toggle_state(self, line: QTreeWidgetItem | None, kind: FindingKind) -> None:
        if isinstance(line, _Line) and isinstance(line.item, Id) and line.state is not None:
            commands.toggle_state(self._document, self._document.in_view.copy(line.item), line.state, kind)

    def _ask_for_value(self, line: QTreeWidgetItem | None) -> None:
        network = self._document.network
        if not isinstance(line, _Line) or not isinstance(line.item, Id) or network.is_graph:
            return
        if line.item in network.nodes and network.nodes[line.item].is_quantity:
            self._document.select([line.item])
            self.value_wanted.emit()
