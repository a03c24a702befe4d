"""The cells of the evidence grid, which are made only for the steps in view."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal

from bayesgui.cases.pasted.cells import cell_text, completed, read_cell
from bayesgui.cases.pasted.layouts import grid_nodes
from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.inference import ImpossibleEvidence
from bayesgui.model import Finding, Id, Node
from bayesgui.model.edits.findings import set_finding
from bayesgui.model.timeline import at_step
from bayesgui.widgets.grids.grid_model import Cell, GridModel

_BLANK = Cell("", editable="")


class EvidenceModel(GridModel):
    """Has a row for each node in time that can take a finding, and a column for each step."""

    refused = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.nodes: list[Node] = []
        self.typed_row = 0  # The view sets this to the row whose field is open.
        self.history: Mapping[Id, Sequence[int]] = {}  # These states are shown faintly, by drawn id and step.
        self._clash: Collection[Id] = ()

    def follow(self) -> None:
        """Take the document's nodes, steps and findings."""
        document = self._document
        self.nodes = grid_nodes(document.named.nodes)
        error = document.answer.error
        self._clash = set(error.clash) if isinstance(error, ImpossibleEvidence) and not document.stale else ()
        self.announce((len(self.nodes), document.network.nodes.timeline.steps))

    def key(self, row: int, step: int) -> Id:
        """Return the flat id of a cell."""
        return at_step(self.nodes[row].id, step)

    def text(self, row: int, step: int) -> str:
        """Return a cell's finding as it would be typed, or an empty text."""
        finding = self._document.network.evidence.get(self.key(row, step))
        return "" if finding is None else cell_text(self.nodes[row], finding)

    def cell(self, row: int, column: int) -> Cell:
        node = self.nodes[row]
        text = self.text(row, column)
        if text and self.key(row, column) in self._clash:
            return Cell(f"! {text}", tone="danger", left=True, bold=True, editable=text)
        if text:
            return Cell(text, left=True, bold=bool(self.history), editable=text)
        if node.id in self.history:
            state = node.states[self.history[node.id][column]]
            tip = f"Not a finding. In the most probable history, it is {state}."
            return Cell(f"({state})", tone="muted", left=True, editable="", tip=tip)
        return _BLANK

    def heading(self, section: int, horizontal: bool) -> Cell:
        if not horizontal:
            node = self.nodes[section]
            return Cell(self.row_name(section), left=True, tip=node.label)
        words = self._document.network.nodes.timeline.step_in_words(section)
        is_in_view = section == self._document.in_view.step
        return Cell(words, tone="accent" if is_in_view else "muted", left=True, bold=is_in_view)

    def row_name(self, row: int) -> str:
        node = self.nodes[row]
        return f"{node.label} ({node.unit})" if node.unit else node.label

    def accepts(self, text: str) -> bool:
        try:
            self._typed_finding(self.typed_row, text)
        except BayesError as error:
            self.refused.emit(str(error))
            return False
        return True

    def enter(self, row: int, column: int, text: str) -> None:
        if text != self.text(row, column):
            self.set_cell(row, column, self._typed_finding(row, text))

    def set_cell(self, row: int, step: int, finding: Finding | None) -> None:
        self._document.apply(
            "Change evidence", partial(set_finding, key=self.key(row, step), finding=finding)
        )

    def following(self, row: int, column: int, by_tab: bool) -> tuple[int, int]:
        """Return the next step's cell, so that a series is typed in one go."""
        return row, column + 1

    def _typed_finding(self, row: int, text: str) -> Finding | None:
        node = self.nodes[row]
        return read_cell(node, completed(node, text))
