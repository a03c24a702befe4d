"""The section in which the parts of the report are ticked."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox

from bayesgui.document import Document
from bayesgui.handover.report.material import is_worksheet
from bayesgui.model.edits import handing
from bayesgui.model.handover import USUAL_PARTS, ReportPart
from bayesgui.panels.handover.parts import NAMERS, obstacle_to
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import column, holding, label, literal, row, show_text
from bayesgui.widgets.names import fitted
from bayesgui.wording import capitalised

_AS_SET_UP = "The pages below go in as they are set up now. Select a node to make it their subject."
_ON_WORKSHEET = "A worksheet leaves out the pages that could give a hidden belief away."
_WIDEST_TEXT = 310


class ReportPartsSection(Section):
    """Offers the parts that this network can have, each with its subject or with what it still needs."""

    id = "report-parts"
    title = "In the report"
    suits_graphs = True

    find_section: Callable[[type[Section]], Section]  # The side panel sets this.

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.boxes = {part: QCheckBox(part.label) for part in ReportPart}
        self.reasons = {part: label(kind="muted") for part in ReportPart}
        self._lines = {}
        for part, box in self.boxes.items():
            box.clicked.connect(partial(self._tick, part))
            line = row(box, self.reasons[part])
            line.setStretch(1, 1)
            self._lines[part] = holding(line)
        self._about_pages = label(kind="muted")
        usual = (line for part, line in self._lines.items() if part in USUAL_PARTS)
        pages = (line for part, line in self._lines.items() if part not in USUAL_PARTS)
        self.add(column(column(*usual), self._about_pages, column(*pages), spacing=10))

    def applies(self) -> bool:
        return bool(self.document.network.nodes)

    def inputs(self) -> tuple[object, ...]:
        document = self.document
        return document.network, document.selection, document.analyses.explanation.value, document.in_view

    def refresh(self) -> None:
        network = self.document.network
        for part in ReportPart:
            self._show_part(part)
        show_text(self._about_pages, _ON_WORKSHEET if is_worksheet(network) else _AS_SET_UP)

    def _show_part(self, part: ReportPart) -> None:
        """A part that cannot be had shows no tick, but gets it back once it can."""
        box = self.boxes[part]
        is_chosen = part in self.document.network.handover.parts
        obstacle = obstacle_to(part, self.document)
        is_missed = is_chosen and part not in USUAL_PARTS
        self._lines[part].setVisible(obstacle is None or obstacle.is_passing or is_missed)
        box.setEnabled(obstacle is None)
        box.setChecked(is_chosen and obstacle is None)
        subject = self.find_section(NAMERS[part]).subject() if part in NAMERS and not obstacle else ""
        box.setText(literal(self._with_subject(part, subject)))
        reason = f"{capitalised(obstacle.clause)}." if obstacle else ""
        box.setAccessibleDescription(reason)
        show_text(self.reasons[part], reason)

    def _with_subject(self, part: ReportPart, subject: str) -> str:
        if not subject:
            return part.label
        width = self.fontMetrics().horizontalAdvance
        opening = f"{part.label}: "
        return opening + fitted(" ".join(subject.split()), (), _WIDEST_TEXT - width(opening), width)

    def _tick(self, part: ReportPart, _checked: bool = False) -> None:
        self.apply(
            "Change the report", lambda network: handing.report_on(network, network.handover.parts ^ {part})
        )
