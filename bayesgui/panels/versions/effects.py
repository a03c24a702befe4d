"""The head of the comparison: which two versions, and in one sentence what their differences do."""

from sys import intern

from PySide6.QtWidgets import QWidget

from bayesgui.analysis.versions.effects import headline
from bayesgui.analysis.versions.report import NO_NUMBERS, Comparison
from bayesgui.document import Document
from bayesgui.document.editing import guessing
from bayesgui.formats.results import as_csv
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import column, holding, label, link, row, show_text
from bayesgui.widgets.saving import save_as


class VersionEffectsSection(Section):
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._version = document.other_version
        self._obstacle = ""
        self._sides = label(kind="muted")
        self._export = link("CSV…", self._save, "Export the outputs, and every value that differs")
        self.headline = label(kind="headline")
        self._hindrance = label(kind="muted")
        self.remarks = label(kind="warning")
        self._sheet = holding(column(self.headline, self.remarks, spacing=8))
        sides = row(self._sides, self._export)
        sides.setStretch(0, 1)
        self.add(sides, self._sheet, self._hindrance)

    def applies(self) -> bool:
        return True

    def request(self) -> None:
        document = self.document
        self._obstacle = self._obstacle_now()
        if self._obstacle:
            self._version.clear_effects()
        else:
            self._version.ask_for_effects(document.named, document.answer, document.in_view.step)

    def _obstacle_now(self) -> str:
        document, theirs = self.document, self._version.theirs
        if theirs is None:
            return "Choose File → Compare with another version… to see how a file differs from this network."
        if document.network.is_graph or theirs.network.is_graph:
            return NO_NUMBERS
        if document.view_state.hidden:
            return guessing.reason_to_wait(document)
        if document.answer.error and not document.stale:
            return f"Yours gives no answer just now. {document.answer.error}"
        return ""

    def inputs(self) -> tuple[object, ...]:
        version = self._version
        results = version.differences, version.effects
        found = (part for result in results for part in (result.value, result.error))
        # Interning makes equal texts identical, which is how inputs are compared.
        return version.theirs, *found, intern(self._obstacle), self.document.name

    def stale(self) -> bool:
        version = self._version
        has_effects_to_come = not self._obstacle and not version.effects.fresh
        return version.theirs is not None and (not version.differences.fresh or has_effects_to_come)

    def greyed(self) -> QWidget:
        return self._sheet

    def leave(self) -> None:
        self._version.clear_effects()

    def refresh(self) -> None:
        version = self._version
        theirs, differences, effects = version.theirs, version.differences.value, version.effects.value
        sides = f"Yours: {self.document.name}, as it is now\nTheirs: {theirs.file_name}" if theirs else ""
        show_text(self._sides, sides and f"{sides}\nPositions and colours are not compared.")
        error = version.differences.error or version.effects.error
        waiting = "Working…" if effects is None else ""
        show_text(self._hindrance, self._obstacle or (str(error) if error else waiting))
        self._sheet.setVisible(differences is not None)
        self._export.setVisible(differences is not None)
        if differences is None:
            return
        show_text(self.headline, headline(differences, effects))
        show_text(self.remarks, " ".join(effects.remarks) if effects else "")

    def _save(self) -> None:
        version = self._version
        if version.differences.value is None or self.stale():
            return
        obstacle = self._obstacle or str(version.effects.error or "")
        comparison = Comparison(version.differences.value, version.effects.value, obstacle=obstacle)
        save_as(
            self,
            self.document,
            " compared.csv",
            "CSV files",
            lambda _: as_csv(comparison.rows()).encode(errors="replace"),
        )
