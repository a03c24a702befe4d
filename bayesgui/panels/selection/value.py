"""The field in which the user types what is known of a quantity or a numeric node."""

from functools import partial

from bayesgui.document import Document
from bayesgui.document.editing import commands, value_commands
from bayesgui.formats.typed_findings import typed_finding
from bayesgui.model import FindingKind, Id
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import Field, Segmented, label, link, row

_KINDS = (FindingKind.OBSERVED, FindingKind.INTERVENTION)
_PROMPTS = {
    FindingKind.OBSERVED: "A value, >10 or 10..20",
    FindingKind.INTERVENTION: "A value to force",
}


class ValueSection(Section):
    """Takes a finding as a typed value or range. A quantity's may also be an intervention."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.field = Field()
        self.field.setAccessibleName("Observed value")
        self.field.editingFinished.connect(self._enter)
        self._subject: Id = 0  # The field is for this copy, even if the selection has just moved on.
        self._caption = label(kind="muted", wrap=False)
        self._ways = Segmented(["Observe", "Intervene"])
        self._ways.setToolTip("An intervention cuts the arcs into this node, so only its effects change.")
        self._ways.chosen.connect(self._change_kind)
        self._retract = link("×", lambda: commands.retract(document, [self._subject]), "Retract")
        self._retract.setAccessibleName("Retract the value")
        line = row(self._caption, self._ways, self.field, self._retract)
        line.setStretch(2, 1)
        self.add(line)

    def applies(self) -> bool:
        return super().applies() and bool(self.node.spans)

    def inputs(self) -> tuple[object, ...]:
        node = self.node
        return (
            self.document.selection,
            self.document.network.evidence.get(self.copy_in_view.id),
            self.copy_in_view if node.is_in_time else None,
            node.is_quantity,
            node.is_constant,
        )

    def refresh(self) -> None:
        node = self.node
        key = self.copy_in_view.id
        finding = self.document.network.evidence.get(key)
        has_ways = node.is_quantity and not node.is_constant
        if finding is not None or key != self._subject or not has_ways:
            is_forced = has_ways and finding is not None and finding.kind is FindingKind.INTERVENTION
            self._ways.set_index(int(is_forced))
        self._subject = key
        self._ways.setVisible(has_ways)
        self._caption.setText("Try another value" if node.is_constant else "Observe a value")
        self._caption.setVisible(not has_ways)
        self._retract.setVisible(node.is_quantity and finding is not None)
        self.field.setText(typed_finding(finding))
        self._show_prompt()

    def choose(self, kind: FindingKind) -> None:
        """Put the keyboard in the field, for a finding of this kind."""
        if not self._ways.isHidden():
            self._ways.set_index(_KINDS.index(kind))
        self._show_prompt()
        self.field.setFocus()
        self.field.selectAll()

    def _show_prompt(self) -> None:
        prompt = _PROMPTS[_KINDS[self._ways.index]]
        if self._ways.isHidden():
            prompt = "Type a number, and press Enter"
        document = self.document
        if document.node and document.node.is_in_time:
            prompt = f"A value at {document.network.nodes.timeline.step_in_words(document.in_view.step)}"
        self.field.setPlaceholderText(prompt)

    def _change_kind(self, index: int) -> None:
        """Enter the value that is there anew, as the kind of finding that was just chosen."""
        self.choose(_KINDS[index])
        finding = self.document.network.evidence.get(self._subject)
        if finding is not None and finding.value is not None:
            self.field.setModified(True)
            self._enter()

    def _enter(self) -> None:
        """Enter the typed value as the finding, or retract the finding if the field is blank."""
        key = self._subject
        if self.field.isModified() and key in self.document.network.flat.nodes:
            self.field.setModified(False)
            kind = _KINDS[self._ways.index]
            edit = partial(value_commands.with_typed_finding, key=key, text=self.field.text(), kind=kind)
            self.apply_typed("Change evidence", edit)
