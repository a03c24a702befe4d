"""Free text and colours. Free text goes into the document as it is typed, so none is ever pending."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from bayesgui.document import Document
from bayesgui.document.editing import commands, diagnosis_commands, naming
from bayesgui.model import Id
from bayesgui.model.edits import grouping, states, structure
from bayesgui.model.node import DiagnosisRole
from bayesgui.panels.section import Section
from bayesgui.panels.selection.carried import CarriedList
from bayesgui.panels.selection.diagnosis import DiagnosisSection
from bayesgui.panels.selection.numbers import NumbersSection, first_numbers, has_use_for_numbers
from bayesgui.widgets.basics import STRETCH, Field, below, label, link, row, swatch, transient_menu
from bayesgui.widgets.theme import NODE_COLOURS


class _TextBox(QPlainTextEdit):
    """A box for several lines, which calls `typed` with the whole text after each of the user's edits."""

    def __init__(self, name: str, hint: str, height: int, typed: Callable[[str], object]) -> None:
        super().__init__(placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFixedHeight(height)
        self.textChanged.connect(lambda: typed(self.toPlainText()))

    def show_text(self, text: str) -> None:
        """Show a text without calling `typed`. If it is there already, the cursor stays where it is."""
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)


class DescriptionSection(Section):
    id = "description"
    title = "About this network"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.text = _TextBox(
            "Description", "What it models, and where its numbers come from", 130, self._set_description
        )
        self.add(self.text)

    def applies(self) -> bool:
        return not self.document.selection

    def inputs(self) -> tuple[object, ...]:
        return (self.document.network.description,)

    def refresh(self) -> None:
        self.text.show_text(self.document.network.description)
        self._fit_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()

    def _fit_text(self) -> None:
        """Make the box tall enough for a short story."""
        room = QRect(0, 0, self.width() - 24, 0)
        needed = self.fontMetrics().boundingRect(
            room, Qt.TextFlag.TextWordWrap, self.text.toPlainText()[:2000]
        )
        self.text.setFixedHeight(min(max(needed.height() + 40, 130), 300))

    def _set_description(self, text: str) -> None:
        self.apply(
            "Edit description", lambda network: replace(network, description=text), gesture="description"
        )


class DetailsSection(Section):
    """Edits a node's title and notes or a group's notes, and the colour of all that are selected."""

    id = "details"
    title = "Details"
    starts_open = False
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.title_field = QLineEdit(placeholderText="A title to show in place of the name")
        self.title_field.setAccessibleName("Title")
        self.title_field.textEdited.connect(partial(self._set_text, "title"))
        # The heading edits a node's title if it has one, so the name behind that is edited here.
        self.name_field = Field()
        self.name_field.setToolTip("What formulas, cases and other programs call this node")
        self.name_field.setAccessibleName("Name in files")
        self.name_field.editingFinished.connect(self._rename)
        self._named: Id | None = None
        self._name_row = QWidget()
        self._name_row.setLayout(row(label("Name in files", kind="muted", wrap=False), self.name_field))
        self.notes = _TextBox("Notes", "Notes", 90, partial(self._set_text, "notes"))
        self.swatches = {}
        for name, colour in {"No colour": None, **NODE_COLOURS}.items():
            button = link("", partial(self._set_colour, colour), tip=name, kind="swatch")
            button.setAccessibleName(name)
            button.setIcon(swatch(colour))
            button.setCheckable(True)
            self.swatches[colour] = button
        self.add(
            self.title_field, self.notes, self._name_row, row(*self.swatches.values(), STRETCH, spacing=2)
        )
        # This leads to a network's first role. From then on, the section for diagnosis shows.
        self._diagnosis = link("Use in diagnosis ▾", self._offer_roles, "Mark it as a fault or a check")
        self.carried = CarriedList()
        self._numbers = link("Number the states", self._number_states, "Give each a number or an interval")
        self.add(row(self._numbers, self._diagnosis, STRETCH), self.carried)

    def applies(self) -> bool:
        return bool(self.document.selection.nodes or self.document.selection.groups)

    def inputs(self) -> tuple[object, ...]:
        network = self.document.network
        return *super().inputs(), network.looks, network.groups, network.carried

    def refresh(self) -> None:
        node = self.document.node
        self.title_field.setVisible(node is not None)
        selection = self.document.selection
        groups = self.document.network.groups
        self.notes.setVisible(node is not None or selection.group is not None)
        if selection.group is not None:
            self.notes.show_text(groups[selection.group].notes)
        if node:
            self.notes.show_text(node.notes)
            if node.title != self.title_field.text():
                self.title_field.setText(node.title)
            if node.id != self._named or not self.name_field.isModified():
                self.name_field.setText(node.name)
            self._named = node.id
        self._name_row.setVisible(bool(node and node.title))
        self.carried.show_item(self.document.network, node.id if node else selection.group)
        nodes = self.document.network.nodes
        awaits_roles = not (nodes.is_graph or nodes.faults or nodes.checks)
        self._diagnosis.setVisible(awaits_roles and bool(diagnosis_commands.selected_chances(self.document)))
        awaits_numbers = not (nodes.is_graph or has_use_for_numbers(self.document))
        self._numbers.setVisible(awaits_numbers and node is not None and node.has_states)
        colours = {self.document.network.look(key).colour for key in selection.nodes}
        colours |= {groups[key].colour for key in selection.groups}
        for colour, button in self.swatches.items():
            button.setChecked(colours == {colour})

    def _set_text(self, field: str, text: str) -> None:
        """Set the selection's "title" or "notes". A run of typing in one field is one step to undo."""
        group = self.document.selection.group
        key = self.node.id if group is None else group
        describe = structure.describe if group is None else grouping.describe
        self.apply(
            f"Edit {field}",
            lambda network: describe(network, key, **{field: text}),
            gesture=(field, key),
        )

    def _rename(self) -> None:
        key = self._named
        if key is None or key not in self.document.network or not self.name_field.isModified():
            return
        self.name_field.setModified(False)
        self.refusal.hide()
        text = self.name_field.text().strip()
        naming.take_plain_name(self.document, key, text, report=self.refuse_typed)
        self.refresh()

    def _number_states(self) -> None:
        """Number the states from 1, and go to where other numbers can be typed."""
        node = self.node
        spans = first_numbers(node)
        if self.apply("Number the states", partial(states.set_spans, key=node.id, spans=spans)):
            self.scroll_wanted.emit(NumbersSection.title)

    def _offer_roles(self) -> None:
        menu = transient_menu(self)
        for role in (DiagnosisRole.FAULT, DiagnosisRole.CHECK):
            menu.addAction(role.label, partial(self._set_role, role))
        menu.popup(below(self._diagnosis))

    def _set_role(self, role: DiagnosisRole) -> None:
        diagnosis_commands.set_role(self.document, role)
        self.scroll_wanted.emit(DiagnosisSection.title)

    def _set_colour(self, colour: str | None) -> None:
        commands.set_colour(self.document, colour)
        self.refresh()
