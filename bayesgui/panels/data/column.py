"""In the preview: what one column is for, and what its values stand for."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from bayesgui.cases import uses
from bayesgui.cases.intervals import even_cuts, measurements
from bayesgui.cases.matching import new_use
from bayesgui.cases.uses import MISSING, UNMATCHED, Role, Use
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_reals
from bayesgui.model import Floats, Id, Kind, Nodes
from bayesgui.widgets.basics import (
    STRETCH,
    Segmented,
    column,
    holding,
    label,
    link,
    literal,
    row,
    show_text,
    transient_menu,
)
from bayesgui.widgets.choice import Choice
from bayesgui.widgets.grid import ResultView
from bayesgui.widgets.grid_model import Cell
from bayesgui.widgets.histogram import Histogram

_MOST_VALUES = 300


class ColumnEditor(QWidget):
    mended = Signal(Use)

    _use: Use

    def __init__(self) -> None:
        super().__init__()
        self._nodes, self._listed = Nodes(), list[int]()
        self.role = Choice[Role | Id]("Use the column as")
        self.kind = Segmented(["Intervals", "A state for each value"])
        self.histogram, self.cuts, self.values = Histogram(), QLineEdit(), ResultView("Values", most_rows=7)
        self.cuts.setAccessibleName("Cuts")
        self._name = label(kind="title")
        self._reason = label(kind="muted")
        self.refusal = label(kind="refusal")
        self._blank_all = link(
            "Take all that match no state as blank",
            lambda: self._try(lambda: self._use.assigned(self._use.unmatched, MISSING)),
        )
        self._cutting = holding(
            column(
                self.histogram,
                row(
                    label("Drag the cuts, double-click to add or remove one, or type them:", "muted", False),
                    self.cuts,
                ),
            )
        )
        choices = row(label("Use it as", "muted", wrap=False), self.role, self.kind)
        choices.setStretch(1, 1)
        self.setLayout(
            column(
                self._name,
                choices,
                self._reason,
                self.refusal,
                self._cutting,
                self.values,
                row(self._blank_all, STRETCH),
                STRETCH,
            )
        )
        self.role.activated.connect(lambda: self._try(self._as_chosen))
        self.kind.chosen.connect(lambda index: self._try(partial(self._as_kind, index)))
        self.histogram.cut.connect(lambda cuts: self._try(partial(self._cut_at, cuts)))
        self.cuts.editingFinished.connect(self._take_cuts)
        self.values.chosen.connect(self._offer_states)

    def show_use(self, use: Use, nodes: Nodes) -> None:
        self._use, self._nodes, cuts, values = use, nodes, use.cuts, use.column
        self._name.setText(values.name[:80])
        options: dict[Role | Id, str] = {role: role.value for role in (Role.NEW, Role.WEIGHT, Role.ASIDE)}
        options |= {
            node.id: f"the node {node.label}" for node in nodes.values() if node.kind is not Kind.UTILITY
        }
        self.role.offer(options, use.node.id if use.role is Role.NODE and use.node else use.role)
        self.kind.setVisible(use.role is Role.NEW and int(np.isfinite(values.numbers).sum()) > 2)
        self.kind.set_index(cuts is None)
        show_text(self._reason, use.reason and f"{use.reason}.")
        self.refusal.hide()
        self._cutting.setVisible(
            cuts is not None and bool(np.isfinite(values.numbers[use.states != MISSING]).any())
        )
        if cuts is not None and self._cutting.isVisibleTo(self):
            self.histogram.show_values(
                np.where(use.states == MISSING, np.nan, values.numbers), values.counts.astype(float), cuts
            )
            self.cuts.setText("  ".join(f"{each:.12g}" for each in cuts))
        self._blank_all.setVisible(bool(use.unmatched))
        self._list_values()

    def _list_values(self) -> None:
        """Values in intervals are counted by interval, and only the others are listed."""
        use = self._use
        counts = self._use.column.counts
        states = self._use.states if self._use.is_node else None
        by_interval = (
            states is not None
            and bool(use.node and use.node.spans)
            and len(counts) > uses.MOST_NUMERIC_STATES
        )
        order = np.lexsort((-counts, np.zeros(len(counts)) if states is None else states != UNMATCHED))
        if states is not None and by_interval:
            order = order[states[order] < 0]
        self._listed, total = order[:_MOST_VALUES].tolist(), counts.sum()
        lines = [
            [
                Cell(use.column.values[i] or "(blank)", left=True),
                Cell(f"{counts[i]:,}", counts[i] / total),
                *self._meaning(i),
            ]
            for i in self._listed
        ]
        if states is not None and use.node and by_interval:
            sums = np.bincount(states[states >= 0], counts[states >= 0], len(use.node.states)).tolist()
            lines += [
                [
                    Cell(_extent(use.column.numbers[states == state]), left=True),
                    Cell(f"{n:,.0f}", n / total),
                    Cell(name, left=True),
                ]
                for state, (name, n) in enumerate(zip(use.node.states, sums, strict=True))
            ]
        self.values.fill(
            [Cell("Value", left=True), Cell("Rows"), Cell("Stands for", left=True)][: 2 + use.is_node], lines
        )

    def _meaning(self, value: int) -> list[Cell]:
        use = self._use
        if not use.is_node or use.node is None or use.states is None:
            return []
        text, tone = {MISSING: ("nothing: it is blank", "muted"), UNMATCHED: ("no state yet", "danger")}.get(
            state := int(use.states[value]), (use.node.states[max(state, 0)], "accent")
        )
        return [Cell(f"{text} ▾", tone=tone, left=True, tip="Click to choose")]

    def _offer_states(self, index: QModelIndex) -> None:
        use = self._use
        if not use.is_node or use.node is None or index.row() >= len(self._listed):
            return
        value, menu = self._listed[index.row()], transient_menu(self)
        menu.setStyleSheet("menu-scrollable: 1")
        for state, name in [*enumerate(use.node.states), (MISSING, "Nothing: it is blank")]:
            menu.addAction(literal(name), partial(self._try, partial(use.assigned, [value], state)))
        if use.role is Role.NEW and use.cuts is None and use.column.values[value] not in use.node.states:
            menu.addAction("A state of its own", partial(self._try, partial(use.with_own_state, value)))
        menu.popup(self.values.below(index.siblingAtColumn(2)))

    def _as_chosen(self) -> Use:
        key, values = self.role.key, self._use.column
        if isinstance(key, Role):
            return new_use(values, self._nodes) if key is Role.NEW else Use(values, key)
        return uses.for_node(values, self._nodes[key])

    def _as_kind(self, index: int) -> Use:
        values = self._use.column
        assert self._use.node
        return (
            uses.as_categories(values, self._use.node.name)
            if index
            else self._cut_at(even_cuts(measurements(values.numbers), values.counts, 3))
        )

    def _cut_at(self, cuts: list[float]) -> Use:
        return uses.recut(self._use, cuts)

    def _take_cuts(self) -> None:
        if self.cuts.isModified() and self._use.cuts is not None:
            self.cuts.setModified(False)
            typed = self.cuts.text()
            parted = typed if self._use.column.decimal == "," else typed.replace(",", " ")
            self._try(lambda: self._cut_at(list(parse_reals(parted))))
            if self.refusal.isVisible():
                self.cuts.setText(typed)

    def _try(self, make: Callable[[], Use]) -> None:
        try:
            self.mended.emit(make())
        except BayesError as error:
            self.show_use(self._use, self._nodes)
            show_text(self.refusal, str(error))


def _extent(numbers: Floats) -> str:
    found = numbers[~np.isnan(numbers)]
    return f"{found.min():.6g} … {found.max():.6g}" if len(found) else "no numbers"
