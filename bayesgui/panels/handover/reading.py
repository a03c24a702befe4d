"""Has the side panel's pages work out of sight, as they are set up, and reads them for a report."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from bayesgui.document import Document
from bayesgui.document.editing import guessing
from bayesgui.document.jobs import Cancelled
from bayesgui.errors import BayesError
from bayesgui.handover.report.blocks import Block, Heading, Paragraph
from bayesgui.handover.report.material import is_worksheet
from bayesgui.model.handover import USUAL_PARTS, ReportPart
from bayesgui.panels.analyse.scenarios import compared_names
from bayesgui.panels.handover.parts import obstacle_to, sections_for
from bayesgui.panels.handover.transcript import transcript
from bayesgui.panels.question import Question
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, column
from bayesgui.widgets.theme import LIGHT, painting_in, palette_of, style_sheet_of, theme
from bayesgui.wording import counted, whole

Lender = Callable[[type[Section], QLayout], AbstractContextManager[Section]]
Pages = dict[ReportPart, list[Block]]

# Charts are drawn this wide, which a phone shows at nearly their full size.
_SHEET_WIDTH = 420


def settling(document: Document) -> Generator[None]:
    """Yield until the workers have nothing left to do."""
    while document.jobs.pending:
        yield


class PageReader:
    """Reads the ticked parts. `remarks` then says which of them had nothing to show, and why."""

    def __init__(self, document: Document, lend: Lender) -> None:
        self._document = document
        self._lend = lend
        self.remarks: list[str] = []

    def read(self) -> Generator[None, None, Pages]:
        """Return the blocks of each part. This yields whenever it waits, so that the window goes on."""
        document = self._document
        pages: Pages = {}
        for part in ReportPart:
            is_ticked = part in document.network.handover.parts
            if is_ticked and not obstacle_to(part, document) and sections_for(part, document):
                pages[part] = yield from self._read_part(part)
        return pages

    def _read_part(self, part: ReportPart) -> Generator[None, None, list[Block]]:
        document = self._document
        kinds = sections_for(part, document)
        if document.view_state.hidden and not is_worksheet(document.network):
            raise BayesError(f"“{part.label}” cannot go into the report. {guessing.reason_to_wait(document)}")
        blocks: list[Block] = []
        reasons = []
        for kind in kinds:
            own, reason = yield from self._read_section(kind)
            if own and kind.title and len(kinds) > 1:
                blocks.append(Heading(kind.title, 3))
            blocks += own
            reasons.append(reason)
        if blocks and part is ReportPart.SCENARIOS:
            blocks += _about_uncompared(document)
        if not blocks and part not in USUAL_PARTS:
            reason = next(filter(None, reasons), "")
            self.remarks.append(f"“{part.label}” is left out, since it has nothing to show. {reason}".strip())
        return blocks

    def _read_section(self, kind: type[Section]) -> Generator[None, None, tuple[list[Block], str]]:
        """Return what a section shows, or else the reason why it has no answer."""
        desk = _light_desk()
        sheet = QWidget(desk)
        sheet.setFixedWidth(_SHEET_WIDTH)
        holder = column()
        sheet.setLayout(column(holder, STRETCH))
        desk.show()
        try:
            with self._lend(kind, holder) as section:
                yield
                yield from settling(self._document)
                if section.isHidden():
                    return [], ""
                if isinstance(section, Question) and section.answer is None:
                    return self._about_failure(section), section.hindrance.text()
                with painting_in(LIGHT):
                    section.follow()
                    _lay_out(sheet)
                    return transcript(section), ""
        finally:
            desk.close()
            desk.deleteLater()

    def _about_failure(self, question: Question[object]) -> list[Block]:
        """Say in the report, and to its author, why a question failed, if it was asked at all."""
        if isinstance(question.error, Cancelled):
            raise question.error
        if question.error is None:
            return []
        self.remarks.append(f"“{question.caption or question.title}” has no answer. {question.error}")
        return [Paragraph(f"This has no answer. {question.error}", "warning")]


def _about_uncompared(document: Document) -> list[Block]:
    compared, count = len(compared_names(document)), len(document.network.scenarios)
    remark = f"The comparison has {whole(compared)} of the {counted(count, 'scenario')}."
    return [Paragraph(remark, "muted")] if compared < count else []


def _light_desk() -> QWidget:
    """Return a window that never comes on screen, and has light colours in either theme."""
    desk = QWidget()
    desk.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    desk.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    if theme() is not LIGHT:
        desk.setPalette(palette_of(LIGHT))
        desk.setStyleSheet(style_sheet_of(LIGHT))
    return desk


def _lay_out(sheet: QWidget) -> None:
    """Give every part its size now, which Qt would do only later."""
    layout = sheet.layout()
    assert layout is not None
    for _ in range(2):  # A chart's height may follow its width.
        for inner in reversed(sheet.findChildren(QLayout)):
            inner.activate()
        sheet.resize(_SHEET_WIDTH, max(layout.totalHeightForWidth(_SHEET_WIDTH), layout.sizeHint().height()))
        layout.activate()
