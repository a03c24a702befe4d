from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QScrollArea

from bayesgui.document import Document
from bayesgui.model import Id
from bayesgui.panels.details import DescriptionSection, DetailsSection
from bayesgui.panels.evidence import EvidenceSection
from bayesgui.panels.heading import HeadingSection
from bayesgui.panels.highlight import HighlightSection
from bayesgui.panels.problems import ProblemsSection
from bayesgui.panels.section import Section
from bayesgui.panels.structure import ArcSection, ParentsSection, StatesSection
from bayesgui.panels.table.section import TableSection
from bayesgui.widgets.basics import STRETCH, column, holding

SECTIONS: tuple[type[Section], ...] = (
    HeadingSection,
    DescriptionSection,
    ProblemsSection,
    ArcSection,
    StatesSection,
    TableSection,
    ParentsSection,
    EvidenceSection,
    HighlightSection,
    DetailsSection,
)
AnySection = TypeVar("AnySection", bound=Section)


class SidePanel(QScrollArea):
    """The sections that apply to the selection, one under another."""

    node_wanted = Signal(object)
    room_wanted = Signal(int)

    def __init__(self, document: Document, opened: Mapping[str, bool]) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumWidth(340)
        self.sections = [kind(document) for kind in SECTIONS]
        self.setWidget(holding(column(*self.sections, STRETCH, spacing=12, margins=(16, 10))))
        for section in self.sections:
            section.set_open(opened.get(section.title, section.starts_open))
            section.go_to.connect(self._go_to)
            section.room_wanted.connect(self.room_wanted)
        document.changed.connect(self._follow)

    def sizeHint(self) -> QSize:
        return QSize(410, 600)

    def opened(self) -> dict[str, bool]:
        return {section.title: section.is_open for section in self.sections if section.title}

    def section(self, kind: type[AnySection]) -> AnySection:
        return next(section for section in self.sections if isinstance(section, kind))

    def reveal(self, kind: type[AnySection]) -> AnySection:
        section = self.section(kind)
        section.set_open(True)
        if dock := self.parentWidget():
            dock.show()
        if (contents := self.widget()) and (layout := contents.layout()):
            layout.activate()
            contents.resize(
                contents.width(), max(layout.totalHeightForWidth(contents.width()), contents.height())
            )
        self.ensureWidgetVisible(section, 0, 10)
        return section

    def _go_to(self, key: Id, row: int) -> None:
        self.node_wanted.emit(key)
        if row >= 0:
            self.reveal(TableSection).focus_row(row)

    def _follow(self) -> None:
        for section in self.sections:
            section.follow()
