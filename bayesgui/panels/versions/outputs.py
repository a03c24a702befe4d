"""The section that sets two versions' answers side by side, and says which nodes account for the gap."""

from PySide6.QtCore import QModelIndex

from bayesgui.analysis.questions.at_step import at_step_in_words
from bayesgui.analysis.versions.effects import Effects
from bayesgui.analysis.versions.outputs import Output
from bayesgui.analysis.versions.shares import Share
from bayesgui.document import Document
from bayesgui.model.step_words import findings_listed
from bayesgui.panels.section import Section
from bayesgui.widgets.basics import label, show_text
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell


class VersionOutputsSection(Section):
    """Shows the effects that `VersionEffectsSection` asks for."""

    id = "version-outputs"
    title = "Answers in both"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._version = document.other_version
        self._followed: Output | None = None  # The user has asked what accounts for this one.
        self._outputs: list[Output] = []
        self._shares: list[Share] = []
        self._caption = label(kind="muted")
        self.outputs = ResultView("Outputs in both versions", most_rows=9)
        self.outputs.chosen.connect(self._follow_output)
        self._share_caption = label(kind="muted")
        self.shares = ResultView("What accounts for the difference", most_rows=6)
        self.shares.chosen.connect(self._visit_share)
        self.shares.hide()
        self._share_caption.hide()
        self.add(self._caption, self.outputs, self._share_caption, self.shares)

    def applies(self) -> bool:
        effects = self._version.effects.value
        return effects is not None and bool(effects.outputs)

    def inputs(self) -> tuple[object, ...]:
        version = self._version
        return version.effects.value, version.shares.value, version.shares.fresh

    def stale(self) -> bool:
        return not self._version.effects.fresh

    def refresh(self) -> None:
        effects = self._version.effects.value
        assert effects is not None
        self._outputs = effects.outputs
        self._caption.setText(self._caption_of(effects))
        followed = self._output_followed(effects)
        headings = [Cell("", left=True), Cell("Yours"), Cell("Theirs")]
        self.outputs.fill(headings, [_line(output, output is followed) for output in self._outputs])
        self._show_shares(followed)

    def _caption_of(self, effects: Effects) -> str:
        flat = effects.yours.nodes
        what = "The watched outputs" if effects.is_watched else "These differ most"
        when = at_step_in_words(flat, effects.step)
        given = (
            f"given {findings_listed(flat, effects.evidence, 3)}" if effects.evidence else "with no findings"
        )
        return f"{what}{when}, {given}:"

    def _output_followed(self, effects: Effects) -> Output | None:
        """Return the output that was clicked, or else the one that differs most."""
        clicked = self._followed
        for output in self._outputs:
            if clicked and output.gap and (output.node, output.part) == (clicked.node, clicked.part):
                return output
        return effects.widest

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
            caption = f"{output.label}: {output.gap_text} in theirs. If you took just one node from theirs:"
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
