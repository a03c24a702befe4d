from PySide6.QtCore import Signal

from bayesgui.cases.matching import Matching
from bayesgui.cases.uses import Role
from bayesgui.document import Document
from bayesgui.model import Id, Kind
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, button, label, row, show_text
from bayesgui.wording import counted


class SourceSection(Section):
    """Which cases a page of the Data menu works with."""

    title = "Cases"
    file_wanted = Signal()
    preview_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._links_to_file = [
            self.add_link(
                "Columns", self.preview_wanted.emit, "See and mend how the file matches the network"
            ),
            self.add_link("Other file…", self.file_wanted.emit),
        ]
        self.summary, self.problem = label(), label(kind="refusal")
        self._read = button("Read cases…", self.file_wanted.emit, "primary")
        self.add(self.summary, self.problem, row(self._read, STRETCH))

    def applies(self) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        return (self.document.data.matching,)

    def refresh(self) -> None:
        matching = self.document.data.matching
        for each in self._links_to_file:
            each.setVisible(matching is not None)
        self._read.setVisible(matching is None)
        show_text(self.problem, str(matching.problem() or "") if matching else "")
        if matching is None:
            self.summary.setText(
                "This needs a file with a row for each case: Excel, CSV or Netica's .cas. "
                "You can also drop one on the window."
            )
        else:
            used = sum(use.role is Role.NODE for use in matching.uses)
            about = (
                f"with columns for {counted(used, 'node')}."
                if used
                else "but no column is a node yet: learn the structure first."
            )
            weighted = " Each row counts for as many cases as its weight." * any(
                use.role is Role.WEIGHT for use in matching.uses
            )
            self.summary.setText(
                f"{matching.records.path.name}: {counted(len(matching.records), 'row')}, {about}{weighted}"
            )


class DataSection(Section):
    """Shows only once there are cases."""

    def applies(self) -> bool:
        return self.document.data.matching is not None

    def inputs(self) -> tuple[object, ...]:
        return self.document.data.matching, self.document.network.nodes, self.document.selection

    @property
    def matching(self) -> Matching:
        assert self.document.data.matching
        return self.document.data.matching

    def with_columns(self) -> list[Id]:
        """The chance nodes that have one."""
        nodes = self.document.network.nodes
        keys = (use.node.id for use in self.matching.uses if use.is_node and use.node)
        return [key for key in keys if key in nodes and nodes[key].kind is Kind.CHANCE]
