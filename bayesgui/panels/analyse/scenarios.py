"""The section that saves sets of findings under names, and switches between them."""

from functools import partial
from itertools import chain, repeat

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QLineEdit

from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.document.marks import COMPARED_TONES
from bayesgui.model.edits import scenarios
from bayesgui.model.step_words import findings_listed
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import button, label, row, transient_menu
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.wording import counted, unused_name

_COMPARE_COLUMN, _NAME_COLUMN, _COUNT_COLUMN, _MENU_COLUMN = range(4)
_MOST_COMPARED = 12


class ScenariosSection(Section):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.name = QLineEdit()
        self.name.setAccessibleName("Name of the scenario")
        self.view = ResultView("Scenarios", most_rows=6)
        self._hint = label(kind="muted")
        self._last_click = object()  # This is the gesture that last switched to a scenario.
        self.add(row(self.name, button("Save as scenario", self._save, "primary")), self.view, self._hint)
        self.name.returnPressed.connect(self._save)
        self.view.chosen.connect(self._clicked)
        self.view.doubleClicked.connect(self._double_clicked)
        self.view.grid.edited.connect(self._rename)

    def applies(self) -> bool:
        return True

    def inputs(self) -> tuple[object, ...]:
        network = self.document.network
        return network.scenarios, network.evidence, network.nodes, self.document.view_state.uncompared

    def refresh(self) -> None:
        network = self.document.network
        self.name.setPlaceholderText(unused_name("Scenario 1", network.scenarios))
        if network.scenarios:
            self._hint.setText(f"Click a scenario to switch to it. Up to {_MOST_COMPARED} can be compared.")
        else:
            self._hint.setText(
                "A scenario is the present findings, under a name. It is saved with the network."
            )
        # Only the first few have bars on the canvas, and so a colour.
        tones = dict(zip(compared_names(self.document), chain(COMPARED_TONES, repeat("muted")), strict=False))
        self.view.fill([], [self._line(name, tones.get(name)) for name in network.scenarios])

    def _line(self, name: str, tone: str | None) -> list[Cell]:
        """Return a scenario's cells. It has a tone only if it is being compared."""
        network = self.document.named
        evidence = network.scenarios[name]
        findings = findings_listed(network.flat.nodes, evidence, 30)
        tip = findings or "no findings"
        return [
            Cell("■" if tone else "□", tone=tone or "muted", left=True, tip="Compare it, or leave it out"),
            Cell(name, left=True, bold=evidence == network.evidence, editable=name, tip=tip),
            Cell(counted(len(evidence), "finding"), tone="muted", tip=tip),
            Cell("⋯", tone="accent", tip="Rename, update or remove"),
        ]

    def _save(self) -> None:
        name = self.name.text().strip() or self.name.placeholderText()
        if self.apply("Add scenario", lambda network: scenarios.add(network, name, network.evidence)):
            self.name.clear()

    def _rename(self, line: int, _column: int, text: str) -> None:
        old = list(self.document.network.scenarios)[line]
        self.apply_typed("Rename scenario", lambda network: scenarios.rename(network, old, text.strip()))

    def _update(self, name: str) -> None:
        self.apply("Update scenario", lambda network: scenarios.keep(network, name, network.evidence))

    def _remove(self, name: str) -> None:
        self.apply("Remove scenario", lambda network: scenarios.remove(network, name))

    def _clicked(self, index: QModelIndex) -> None:
        name = list(self.document.network.scenarios)[index.row()]
        if index.column() == _COMPARE_COLUMN:
            self._toggle_compared(name)
        elif index.column() == _MENU_COLUMN:
            self._offer_actions(name, index)
        else:
            self._last_click = object()
            commands.enter_scenario(self.document, name, self._last_click)

    def _double_clicked(self, index: QModelIndex) -> None:
        """Bring back the findings that the first click replaced, since a double click on a name renames."""
        if index.column() == _NAME_COLUMN:
            self.document.abandon(self._last_click)

    def _toggle_compared(self, name: str) -> None:
        """Take a scenario into the comparison, or out of it. If that is full, its first one goes."""
        compared = compared_names(self.document)
        if name in compared:
            compared.remove(name)
        else:
            compared = [*compared, name][-_MOST_COMPARED:]
        self.document.view_state.set_uncompared(self.document.network.scenarios.keys() - compared)

    def _offer_actions(self, name: str, index: QModelIndex) -> None:
        menu = transient_menu(self)
        menu.addAction("Rename", partial(self.view.edit, index.siblingAtColumn(_NAME_COLUMN)))
        menu.addAction("Give it the present findings", partial(self._update, name))
        menu.addAction("Remove", partial(self._remove, name))
        menu.popup(self.view.below(index))


def compared_names(document: Document) -> list[str]:
    """Return the names of the scenarios that are shown side by side."""
    wanted = [name for name in document.network.scenarios if name not in document.view_state.uncompared]
    return wanted[:_MOST_COMPARED]
