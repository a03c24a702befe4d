"""The section that lists the differences between two versions."""

from collections import Counter
from collections.abc import Hashable

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView

from bayesgui.analysis.versions.difference import Difference
from bayesgui.document import Document
from bayesgui.document.version_signs import SIGNS, TONES
from bayesgui.model import Id
from bayesgui.panels.section import Section
from bayesgui.panels.versions.details import DetailsCard
from bayesgui.widgets.basics import label, show_text
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import counted

_MOST_REMARKS = 5


class DifferencesSection(Section):
    id = "differences"
    title = "Differences"
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._version = document.other_version
        self._found: list[Difference] = []
        self._marks: list[Hashable] = []  # These tell the same difference again after an edit.
        self._chosen: Hashable = None
        self._shown: Hashable = None
        self._selected: Id | None = None
        self.summary = label()
        self.list = ResultView("Differences", most_rows=6)
        self.list.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.list.chosen.connect(self._choose)
        self.details = DetailsCard()
        self._remarks = label(kind="muted")
        self.add(self.summary, self.list, self.details, self._remarks)

    def applies(self) -> bool:
        differences, theirs = self._version.differences.value, self._version.theirs
        return differences is not None and theirs is not None and bool(differences.found or theirs.remarks)

    def inputs(self) -> tuple[object, ...]:
        return self._version.differences.value, self.document.selection, self.document.view_state.per_cent

    def stale(self) -> bool:
        return not self._version.differences.fresh

    def refresh(self) -> None:
        differences, theirs = self._version.differences.value, self._version.theirs
        assert differences is not None and theirs is not None
        show_text(self.summary, differences.summary if differences.found else "")
        if differences.found is not self._found:
            self._found = differences.found
            self._marks = _marks_of(self._found)
            self.list.fill([], list(map(_line, self._found)))
        self._follow_selection()
        self._show_chosen()
        remarks = list(theirs.remarks[:_MOST_REMARKS])
        if len(theirs.remarks) > _MOST_REMARKS:
            remarks.append(f"Open it to see {counted(len(theirs.remarks) - _MOST_REMARKS, 'more remark')}.")
        show_text(
            self._remarks, "\n• ".join([f"On reading {theirs.file_name}:", *remarks]) if remarks else ""
        )

    def _follow_selection(self) -> None:
        """Turn to a difference of the node that has just been selected, if it has any."""
        node = self.document.node
        selected = node.id if node else None
        if selected == self._selected:
            return
        self._selected = selected
        pairs = zip(self._marks, self._found, strict=True)
        own = [mark for mark, each in pairs if selected is not None and self._your_node(each) == selected]
        if own and self._chosen not in own:
            self._chosen = own[0]

    def _show_chosen(self) -> None:
        place = self._marks.index(self._chosen) if self._chosen in self._marks else None
        if place is not None:
            self.list.setCurrentIndex(self.list.grid.index(place, 0))
        difference = None if place is None else self._found[place]
        self.details.show_difference(
            difference, self.document.view_state.per_cent, self._chosen != self._shown
        )
        self._shown = self._chosen

    def _your_node(self, difference: Difference) -> Id | None:
        """Return your node that a difference is about. For one of their arcs, it is the one at the head."""
        differences = self._version.differences.value
        if difference.node is None and difference.their_node is not None and differences is not None:
            return differences.pairing.your_id(difference.their_node)
        return difference.node

    def _choose(self, index: QModelIndex) -> None:
        difference = self._found[index.row()]
        self._chosen = self._marks[index.row()]
        key = self._your_node(difference)
        if key is not None and key in self.document.network.nodes:
            self.go_to.emit(key, -1)
        elif difference.their_node is not None:
            self.document.select([])
            self._version.show_ghost(difference.their_node)
        self._show_chosen()
        if difference.detail_count:
            self.part_wanted.emit(self.details)


def _line(difference: Difference) -> list[Cell]:
    change = difference.change
    tip = f"{difference.subject}: {difference.summary}"
    return [
        Cell(f"{SIGNS[change]} {difference.subject}", left=True, tip=tip),
        Cell(difference.summary, left=True, tone=TONES[change], tip=tip),
    ]


def _marks_of(found: list[Difference]) -> list[Hashable]:
    """Return what each difference is about. Several that are about the same thing are numbered."""
    seen: Counter[Hashable] = Counter()
    marks: list[Hashable] = []
    for each in found:
        about = each.aspect, each.node, each.their_node, each.arc, each.their_arc
        seen[about] += 1
        marks.append((about, seen[about]))
    return marks
