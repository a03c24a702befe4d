"""The section that names the file of cases."""

from functools import partial

from PySide6.QtCore import Signal

from bayesgui.cases.matching import Matching
from bayesgui.document import Document
from bayesgui.model.provenance import ColumnRole
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import STRETCH, button, label, row, show_text
from bayesgui.wording import counted


class SourceSection(Section):
    """Says which cases a page of the Data menu works with, and offers to read others."""

    id = "source"
    title = "Cases"
    file_wanted = Signal()
    preview_wanted = Signal()
    source_wanted = Signal(bool)  # Read the file that the network remembers, and if True learn from it again.
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._columns = self.add_link(
            "Columns", self.preview_wanted.emit, "See and mend how the file matches the network"
        )
        self._other_file = self.add_link("Other file…", self.file_wanted.emit)
        self.summary = label()
        self.problem = label(kind="warning")
        self._read = button("Read cases…", self.file_wanted.emit, "primary")
        self._learn_again = button("Learn again", partial(self.source_wanted.emit, True))
        self._read_again = button("Only read it", partial(self.source_wanted.emit, False))
        self._answer = button("Answer…", self.preview_wanted.emit)
        buttons = row(self._read, self._learn_again, self._read_again, self._answer, STRETCH)
        self.add(self.summary, self.problem, buttons)

    def applies(self) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        network = self.document.network
        return self.document.data.matching, network.provenance, network.nodes.has_time

    def refresh(self) -> None:
        matching = self.document.data.matching
        source = self.document.network.provenance.source
        problem = matching.problem() if matching else None
        knows_a_file = bool(matching or source)
        only_remembers_it = not matching and source is not None
        self._columns.setVisible(matching is not None)
        self._other_file.setVisible(knows_a_file)
        self._read.setVisible(not knows_a_file)
        self._learn_again.setVisible(only_remembers_it)
        self._read_again.setVisible(only_remembers_it)
        self._answer.setVisible(problem is not None)
        show_text(self.problem, str(problem or ""))
        if matching:
            self.summary.setText(_summary(matching))
        elif source:
            self.summary.setText(f"This network comes from {source.path.name}, and remembers how to read it.")
        elif self.document.network.nodes.has_time:
            self.summary.setText(
                "This needs a file with a row for each step, a column for the time, and perhaps one for the "
                "subject: Excel or CSV. You can also drop one on the window."
            )
        else:
            self.summary.setText(
                "This needs a file with a row for each case: Excel, CSV or Netica's .cas. "
                "You can also drop one on the window."
            )


class SingleCasesSourceSection(SourceSection):
    """The same, for the pages that take no series, and so have no use for a time model's file."""

    def applies(self) -> bool:
        return not self.document.network.nodes.has_time


def _summary(matching: Matching) -> str:
    roles = [use.role for use in matching.uses]
    name = matching.records.path.name
    rows = counted(len(matching.records), "row")
    if ColumnRole.NODE in roles:
        text = f"{name}: {rows}, with columns for {counted(roles.count(ColumnRole.NODE), 'node')}."
    elif ColumnRole.NEW in roles:
        text = f"{name}: {rows}, with columns for {counted(roles.count(ColumnRole.NEW), 'new node')}."
    else:
        text = f"{name}: {rows}, but no column stands for a node."
    if series := matching.series_in_words():
        text += f" They are {series}."
    if ColumnRole.WEIGHT in roles:
        text += " Each row counts for as many cases as its weight."
    return text
