"""The section that gives a utility its unit."""

from functools import partial

from bayesgui.document import Document
from bayesgui.model import Kind
from bayesgui.model.edits.kinds import set_utility_unit
from bayesgui.model.limits import MAX_UNIT_LENGTH
from bayesgui.model.utility_words import unit_of, units_left_behind, why_no_unit
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, Field, label, link, literal, row, show_text


class UtilityUnitSection(Section):
    """Sets the unit of the selected utility, as it is typed."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.unit = Field(maxLength=MAX_UNIT_LENGTH)
        self.unit.setAccessibleName("Unit of the utility")
        self.unit.textEdited.connect(self._set_unit)
        self.reason = label(kind="warning")
        self._keep = link("", self._keep_unit)
        self.add(row(label("Unit", "muted", wrap=False), self.unit), self.reason, row(self._keep, STRETCH))

    def applies(self) -> bool:
        node = self.document.node
        return node is not None and node.kind is Kind.UTILITY

    def refresh(self) -> None:
        node = self.node
        nodes = self.document.named.nodes
        self.unit.setPlaceholderText(unit_of(nodes, node.id) or "Such as € or QALY")
        show_text(self.reason, why_no_unit(nodes, node.id))
        units = units_left_behind(nodes, node.id)
        self._keep.setVisible(len(units) == 1)
        if units:
            self._keep.setText(literal(f"Keep {units[0]} as its unit"))
        if node.unit != " ".join(self.unit.text().split()):
            self.unit.setText(node.unit)

    def _keep_unit(self) -> None:
        self._set_unit(units_left_behind(self.document.network.nodes, self.node.id)[0])

    def _set_unit(self, text: str) -> None:
        key = self.node.id
        self.apply("Set unit", partial(set_utility_unit, key=key, unit=text), gesture=("unit", key))
        self.unit.setModified(False)  # Nothing is pending, so Undo is the window's.
