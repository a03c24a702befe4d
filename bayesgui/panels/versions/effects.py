"""The section that says what the differences between two versions do to the answers."""

from sys import intern

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from bayesgui.analysis.questions.at_step import at_step_in_words
from bayesgui.analysis.versions.effects import Effects, headline
from bayesgui.analysis.versions.outputs import Output
from bayesgui.analysis.versions.report import NO_NUMBERS, Comparison
from bayesgui.analysis.versions.shares import Share
from bayesgui.document import Document
from bayesgui.document.editing import guessing
from bayesgui.formats.results import as_csv
from bayesgui.model.step_words import findings_listed
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import column, holding, label, link, row, show_text
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.saving import save_as


class VersionEffectsSection(Section):
    suits_graphs = True

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._version = document.other_version
        self._obstacle = ""
        self._followed: Output | None = None  # The user has asked what accounts for this one.
        self._outputs: list[Output] = []
        self._shares: list[Share] = []
        self._sides = label(kind="muted")
        self._export = link("CSV…", self._save, "Export the outputs, and every value that differs")
        self.headline = label(kind="headline")
        self._hindrance = label(kind="muted")
        self._caption = label(kind="muted")
        self.remarks = label(kind="warning")
        self.outputs = ResultView("Outputs in both versions", most_rows=9)
        self.outputs.chosen.connect(self._follow_output)
        self._share_caption = label(kind="muted")
        self.shares = ResultView("What accounts for the difference", most_rows=6)
        self.shares.chosen.connect(self._visit_share)
        parts = self.headline, self.remarks, self._caption, self.outputs, self._share_caption, self.shares
        self._sheet = holding(column(*parts, spacing=8))
        sides = row(self._sides, self._export)
        sides.setStretch(0, 1)
        self.shares.hide()
        self._share_caption.hide()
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
        results = version.differences, version.effects, version.shares
        found = (part for result in results for part in (result.value, result.error))
        # Interning makes equal texts identical, which is how inputs are compared.
        return version.theirs, *found, version.shares.fresh, intern(self._obstacle), self.document.name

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
        self._outputs = effects.outputs if effects else []
        show_text(self._caption, self._caption_of(effects) if effects and self._outputs else "")
        followed = self._output_followed(effects)
        headings = [Cell("", left=True), Cell("Yours"), Cell("Theirs")]
        self.outputs.fill(headings, [_line(output, output is followed) for output in self._outputs])
        self._show_shares(followed)

    def _caption_of(self, effects: Effects) -> str:
        flat = effects.yours.nodes
        what = "The watched outputs" if effects.is_watched else "Nothing is watched. These differ most"
        when = at_step_in_words(flat, effects.step)
        given = (
            f"given {findings_listed(flat, effects.evidence, 3)}" if effects.evidence else "with no findings"
        )
        return f"{what}{when}, {given}:"

    def _output_followed(self, effects: Effects | None) -> Output | None:
        """Return the output that was clicked, or else the one that differs most."""
        clicked = self._followed
        for output in self._outputs:
            if clicked and output.gap and (output.node, output.part) == (clicked.node, clicked.part):
                return output
        return effects.widest if effects else None

    def _show_shares(self, output: Output | None) -> None:
        is_current = self._version.shares.fresh or output is None
        for part in (self._share_caption, self.shares):
            part.setEnabled(is_current)
        if not is_current:
            return  # The old ones keep their place, so that the page does not jump.
        shares = self._version.shares.value
        self._shares = shares.of(output) if shares and output else []
        caption = ""
        lines = []
        if output and self._shares:
            caption = f"{output.label}: {output.gap_text} in theirs. From each node alone:"
            lines = [_share_line(output, share) for share in self._shares]
        show_text(self._share_caption, caption)
        self.shares.fill([], lines)

    def _follow_output(self, index: QModelIndex) -> None:
        self._followed = output = self._outputs[index.row()]
        self.refresh()
        self.outputs.setCurrentIndex(self.outputs.grid.index(index.row(), index.column()))
        if output.node is not None:
            self.visit(output.node)

    def _visit_share(self, index: QModelIndex) -> None:
        key = self._shares[index.row()].node
        if key is not None and key in self.document.network.nodes:
            self.go_to.emit(key, -1)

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


def _line(output: Output, is_followed: bool) -> list[Cell]:
    """Return an output's cells. One that is the same in both versions is muted."""
    is_same = not output.gap and None not in (output.yours, output.theirs)
    tone = "muted" if is_same else "text"
    yours, theirs = (output.yours, output.theirs) if output.is_chance else (None, None)
    tip = f"From yours to theirs: {output.gap_text}" if output.gap else "The same in both" * is_same
    return [
        Cell(output.label, tone=tone, left=True, bold=is_followed, tip=tip),
        Cell(output.your_text, yours, tone, tip=tip),
        Cell(output.their_text, theirs, tone, tip=tip),
    ]


def _share_line(output: Output, share: Share) -> list[Cell]:
    tip = f"How far it would move if yours took only their version of {share.label}"
    if share.node is None:
        tip = "Nodes and states that only one version has, and changes that act together"
    return [Cell(share.label, left=True, tip=tip), Cell(output.signed(share.change), tip=tip)]
