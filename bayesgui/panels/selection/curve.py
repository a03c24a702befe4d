"""The section that shows the selected quantity's curve, its quantiles and the chance beyond a threshold."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from bayesgui.document import Document
from bayesgui.document.curves import Curves, curves_of
from bayesgui.document.editing import guessing
from bayesgui.formats.typed_findings import parse_range, typed_range
from bayesgui.inference.quantities import wording
from bayesgui.model import Id, Network
from bayesgui.model.edits import appearance
from bayesgui.model.ranges import Range
from bayesgui.panels.curve_box import CurveBox
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import Field, column, holding, label, row

_SHARES = {"1%": 0.01, "5%": 0.05, "25%": 0.25, "median": 0.5, "75%": 0.75, "95%": 0.95, "99%": 0.99}
# Quantiles with more letters than this, all told, take two lines.
_LETTERS_ON_A_LINE = 36


class CurveSection(Section):
    id = "curve"
    title = "Belief"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._subject: Id = 0  # The field is for this node, even if the selection has just moved on.
        self.sentence = label()
        self.box = CurveBox(document, curve_height=116)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(2)
        self._headings = [label(heading, "muted", wrap=False) for heading in _SHARES]
        self.quantiles = [label(wrap=False) for _ in _SHARES]
        for heading, quantile in zip(self._headings, self.quantiles, strict=True):
            heading.setToolTip("The chance of the value below or less (a quantile)")
            quantile.setAccessibleName(f"{heading.text()} quantile")
        self.field = Field()
        self.field.setAccessibleName("Threshold")
        self.field.editingFinished.connect(self._set_threshold)
        threshold = row(label("Threshold", "muted", wrap=False), self.field)
        self._results = holding(column(self.box, self._grid, threshold))
        self.add(self.sentence, self._results)

    def applies(self) -> bool:
        return super().applies() and self.node.is_quantity and not self.node.is_constant

    def inputs(self) -> tuple[object, ...]:
        document = self.document
        threshold = document.network.look(self.node.id).threshold
        return *super().inputs(), self.copy_in_view, document.answer, threshold, document.view_state.hidden

    def stale(self) -> bool:
        return self.document.stale and not self.field.hasFocus()

    def refresh(self) -> None:
        document = self.document
        node = self.node
        curves = (
            None if document.view_state.hidden else curves_of(document.answer, document.in_view.node(node.id))
        )
        sentence = self._sentence(curves)
        self.sentence.setText(self.at_step_in_view(sentence) if curves else sentence)
        self._results.setVisible(curves is not None and curves.now.spread > 0)
        if curves is None:
            return
        self.box.show_curves(node.id, curves)
        self._show_quantiles([wording.quantile(curves.now, share) for share in _SHARES.values()])
        self.field.setPlaceholderText(f"Drag on the curve, or type >{wording.quantile(curves.now, 0.95)}")
        if node.id != self._subject or not self.field.isModified():
            threshold = document.network.look(node.id).threshold
            self.field.setText(typed_range(threshold) if threshold else "")
        self._subject = node.id

    def _sentence(self, curves: Curves | None) -> str:
        if self.document.view_state.hidden:
            return guessing.reason_to_wait(self.document)
        if curves is None:
            return "Computing…" if self.document.stale else "There are no beliefs just now."
        if curves.now.spread == 0:
            return f"Its value is {wording.summary(curves.now, self.node.unit)}."
        return wording.summary_in_words(curves.now, self.node.unit)

    def _show_quantiles(self, texts: list[str]) -> None:
        letters = sum(map(len, texts))
        columns = len(texts) if letters <= _LETTERS_ON_A_LINE else 4
        if letters > 2 * _LETTERS_ON_A_LINE:
            columns = 2
        for place, (heading, quantile) in enumerate(zip(self._headings, self.quantiles, strict=True)):
            quantile.setText(texts[place])
            line, across = divmod(place, columns)
            for offset, part in enumerate((heading, quantile)):
                self._grid.removeWidget(part)
                self._grid.addWidget(part, 2 * line + offset, across, Qt.AlignmentFlag.AlignHCenter)

    def _set_threshold(self) -> None:
        key = self._subject
        text = self.field.text().strip()

        def edit(network: Network) -> Network:
            threshold = parse_range(text, network.nodes[key].unit) if text else None
            if threshold and threshold.low == threshold.high:
                threshold = Range(low=threshold.low, is_strict=True)
            return appearance.set_threshold(network, key, threshold)

        if self.field.isModified() and key in self.document.network:
            self.field.setModified(False)
            self.apply_typed("Set threshold", edit)
