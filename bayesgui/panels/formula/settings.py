"""A quantity's unit, its intervals, and any range that it is kept within."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.document.editing import commands, cutting
from bayesgui.formats.typed import parse_reals
from bayesgui.inference.quantities.wording import range_in_words
from bayesgui.model import Id, Network, Node
from bayesgui.model.definitions.quantity import EVERYTHING
from bayesgui.model.edits import quantities
from bayesgui.model.edits.typed_formulas import Edit
from bayesgui.model.ranges import Range
from bayesgui.widgets.basics import STRETCH, Field, below, column, holding, label, link, row, transient_menu
from bayesgui.wording import exact, listed

_UNIT_WIDTH = 90


class QuantitySettings(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._key: Id = 0
        self.unit = Field(placeholderText="none", maxLength=40)
        self.unit.setAccessibleName("Unit")
        self.unit.setFixedWidth(_UNIT_WIDTH)
        self.unit.textEdited.connect(self._set_unit)
        self._intervals = link(
            "", self._offer_intervals, "How the tables and decisions that depend on it see it"
        )
        self.cuts = Field(placeholderText=f"Numbers to cut at, such as {exact(2.5)};  10")
        self.cuts.setAccessibleName("Numbers to cut at")
        self.cuts.editingFinished.connect(self._set_typed_cuts)
        self._about_cuts = label(kind="muted")
        self._cutting = holding(column(self.cuts, self._about_cuts, spacing=2))
        self.limits = label(kind="muted")
        limits = row(self.limits, link("Remove the limits", self._remove_limits))
        limits.setStretch(0, 1)
        self._limits = holding(limits)
        first = row(label("Unit", "muted", wrap=False), self.unit, STRETCH, self._intervals)
        self.setLayout(column(first, self._cutting, self._limits, spacing=4))

    def show_node(self, node: Node) -> None:
        """Show a quantity's settings. For any other node, hide them."""
        self.setVisible(node.is_quantity)
        if not node.is_quantity:
            return
        if node.unit != self.unit.text().strip():
            self.unit.setText(node.unit)
        cuts = quantities.cuts_of(node)
        if node.id != self._key or not self.cuts.isModified():
            self.cuts.setText(";  ".join(map(exact, cuts)))
            self._cutting.setVisible(bool(cuts))
        self._key = node.id
        self._intervals.setText(f"Intervals: {len(node.states)} ▾" if cuts else "Intervals: automatic ▾")
        readers = quantities.readers_of_intervals(self._document.named.nodes, node.id)
        seen_by = (
            listed(dict.fromkeys(reader.label for reader in readers))
            or "any table or decision that depends on it"
        )
        self._about_cuts.setText(f"It is cut at these numbers for {seen_by}. The curve loses no precision.")
        self._limits.setVisible(node.kept_within != EVERYTHING)
        if node.kept_within != EVERYTHING:
            kept = node.with_unit(range_in_words(Range(*node.kept_within)))
            self.limits.setText(f"Only the cases in which it is {kept} count, as if that were a finding.")

    def _set_unit(self, text: str) -> None:
        edit = partial(quantities.with_settings, key=self._key, unit=text.strip())
        self._document.apply("Set unit", edit, gesture=("unit", self._key))
        self.unit.setModified(False)  # Nothing is pending, so Undo is the window's.

    def _remove_limits(self) -> None:
        self._document.apply(
            "Remove limits", partial(quantities.with_settings, key=self._key, kept_within=EVERYTHING)
        )

    def _offer_intervals(self) -> None:
        menu = transient_menu(self)
        menu.addAction("Automatic", partial(self._recut, self._cut_automatically))
        menu.addAction("Cut at my own numbers…", self._ask_for_cuts)
        menu.popup(below(self._intervals))

    def _ask_for_cuts(self) -> None:
        self._cutting.show()
        self.cuts.setFocus()
        self.cuts.selectAll()

    def _cut_automatically(self, network: Network) -> Network:
        is_needed = quantities.readers_of_intervals(network.nodes, self._key)
        cuts = cutting.automatic_cuts(network.nodes, self._key) if is_needed else []
        return quantities.set_cuts(network, self._key, cuts)

    def _set_typed_cuts(self) -> None:
        text = self.cuts.text()

        def edit(network: Network) -> Network:
            cuts = sorted(set(parse_reals(text)))
            return quantities.set_cuts(network, self._key, cuts) if cuts else self._cut_automatically(network)

        if self.cuts.isModified() and self._key in self._document.network:
            self.cuts.setModified(False)
            if not self._recut(edit):
                self.cuts.setModified(True)

    def _recut(self, edit: Edit) -> bool:
        document = self._document
        before = document.network
        if not document.apply("Set intervals", edit):
            return False
        if document.network is not before:
            commands.tell_losses(document, self._about_rows(before))
        return True

    def _about_rows(self, before: Network) -> Iterator[str]:
        readers = quantities.readers_of_intervals(before.nodes, self._key)
        typed = listed(dict.fromkeys(node.label for node in readers if cutting.has_typed_rows(node)))
        if not typed:
            return
        if len(before.nodes[self._key].states) == len(self._document.network.nodes[self._key].states):
            yield f"The rows of {typed} keep their numbers, and now stand for the new intervals."
        else:
            yield f"The rows of {typed} were for the old intervals, so check them."
