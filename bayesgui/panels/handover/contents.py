"""The section in which the parts of the report are ticked."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from bayesgui.document import Document
from bayesgui.handover.report.material import is_worksheet
from bayesgui.model.edits import handing
from bayesgui.model.handover import USUAL_PARTS, ReportPart
from bayesgui.panels.handover.parts import obstacle_to
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import column, label, show_text

_AS_SET_UP = "The pages below go in as they are set up now, with their targets and the selected node."
_ON_WORKSHEET = "A worksheet leaves out the pages that could give a hidden belief away."


class ReportPartsSection(Section):
    """Offers the parts that this network can have."""

    id = "report-parts"
    title = "In the report"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.boxes = {part: QCheckBox(part.label) for part in ReportPart}
        for part, box in self.boxes.items():
            box.clicked.connect(partial(self._tick, part))
        self._about_pages = label(kind="muted")
        usual = (box for part, box in self.boxes.items() if part in USUAL_PARTS)
        pages = (box for part, box in self.boxes.items() if part not in USUAL_PARTS)
        self.add(column(column(*usual), self._about_pages, column(*pages), spacing=10))

    def applies(self) -> bool:
        return bool(self.document.network.nodes)

    def inputs(self) -> tuple[object, ...]:
        return self.document.network, self.document.selection

    def refresh(self) -> None:
        network = self.document.network
        for part, box in self.boxes.items():
            # A page that was ticked stays on offer, since saving would remark on it.
            is_ticked_page = part in network.handover.parts - USUAL_PARTS
            box.setVisible(is_ticked_page or not obstacle_to(part, self.document))
            box.setChecked(part in network.handover.parts)
        show_text(self._about_pages, _ON_WORKSHEET if is_worksheet(network) else _AS_SET_UP)

    def _tick(self, part: ReportPart, _checked: bool = False) -> None:
        self.apply(
            "Change the report", lambda network: handing.report_on(network, network.handover.parts ^ {part})
        )
