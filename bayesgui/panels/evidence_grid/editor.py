"""The evidence grid with its heading and messages, kept in step with the document."""

from functools import partial
from operator import is_

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from bayesgui.analysis.questions.history import History, most_probable_history
from bayesgui.document import Document
from bayesgui.document.derived import Derived
from bayesgui.inference import ImpossibleEvidence
from bayesgui.model import Node
from bayesgui.model.edits.time import set_timeline
from bayesgui.model.finding_steps import steps_with_findings
from bayesgui.panels.evidence_grid.pasting import PasteQuestion
from bayesgui.panels.evidence_grid.view import EvidenceView
from bayesgui.progress import Progress
from bayesgui.widgets.basics import ElidedLabel, column, holding, label, link, row, show_text
from bayesgui.wording import counted, exact

_FORECAST_STEPS = 10


class EvidenceGrid(QWidget):
    """The current cell's column is the step in view. The owner calls `follow` while the grid is in sight."""

    forecast_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._inputs: tuple[object, ...] = ()
        self._selected: Node | None = None
        self._is_following = False
        self._history = Derived[History](document.jobs, "history in grid", self.follow, "Finding the history")
        self.view = EvidenceView(document)
        self.question = PasteQuestion(document)
        self.message = label(kind="refusal")
        self.message.hide()
        self.hint = ElidedLabel()
        self.shows_history = QCheckBox("Most probable history")
        self.shows_history.setToolTip(
            "Fill the empty cells, in brackets, with the states that fit best together"
        )
        paste = link("Paste", self._paste, "Paste findings from a spreadsheet")
        forecast = link("Forecast", self._forecast, "Plot the beliefs, and go to the step after the findings")
        title = label("Evidence", "title", wrap=False)
        heading = row(title, self.hint, self.shows_history, paste, forecast, spacing=12)
        heading.setStretch(1, 1)
        self.heading = holding(heading)
        layout = column(self.question, self.message, self.view, spacing=4)
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.view)

        self.view.horizontalHeader().setSectionsClickable(True)
        self.view.paste_wanted.connect(self._paste)
        self.view.grid.refused.connect(self._show_message)
        self.view.selectionModel().currentChanged.connect(self._follow_cell)
        self.view.horizontalHeader().sectionClicked.connect(document.show_step)
        self.question.refused.connect(self._show_message)
        self.question.closed.connect(self.view.setFocus)
        self.shows_history.toggled.connect(lambda _: self.follow())

    def follow(self) -> None:
        """Bring the cells and the current one up to date."""
        document = self._document
        self.question.follow()
        self._ask_for_history()
        history = self._history.value if self._history.fresh else None
        inputs = (
            document.named.nodes,
            document.network.evidence,
            document.answer,
            history,
            self._history.error,
        )
        row_before = self.view.currentIndex().row()
        self._is_following = True
        if len(inputs) != len(self._inputs) or not all(map(is_, inputs, self._inputs)):
            has_other_nodes = not self._inputs or inputs[0] is not self._inputs[0]
            self._inputs = inputs
            self.view.grid.history = history.states if history else {}
            self.view.grid.follow()
            if has_other_nodes:
                self.view.fit()
            self._show_message(self._standing_problem())
        self._move_current(row_before)
        self._is_following = False
        self.view.horizontalHeader().viewport().update()

    def leave(self) -> None:
        """Stop any work, when the grid goes out of sight."""
        self.question.cancel()
        self._history.clear()
        self._inputs = ()
        self._selected = None

    def needed_height(self, width: int) -> int:
        """Return the height that shows every row, and any question or message, at this width."""
        above = [part for part in (self.question, self.message) if not part.isHidden()]
        heights = [part.heightForWidth(width) + 4 for part in above]
        return sum(heights) + self.view.height_for(max(self.view.grid.shape[0], 1))

    def _ask_for_history(self) -> None:
        document = self._document
        answer = document.answer
        if not self.shows_history.isChecked() or document.view_state.hidden or answer.posteriors is None:
            self._history.clear()
            return

        def work(progress: Progress) -> History:
            return most_probable_history(answer.what_if(progress), answer.network.evidence)

        self._history.ask("history", (answer, document.stale), None if document.stale else work)

    def _standing_problem(self) -> str:
        """Return what is wrong with the findings that are there, or why they have no history."""
        error = self._document.answer.error
        if isinstance(error, ImpossibleEvidence) and not self._document.stale:
            return str(error)
        return str(self._history.error or "") if self._history.fresh else ""

    def _move_current(self, row_before: int) -> None:
        """Put the current cell at the step in view, and in the row of a node that has just been selected."""
        nodes = self.view.grid.nodes
        if not nodes:
            return
        current_row = min(max(row_before, 0), len(nodes) - 1)
        selected = self._document.node
        keys = [node.id for node in nodes]
        if selected is not None and selected is not self._selected and selected.id in keys:
            current_row = keys.index(selected.id)
        self._selected = selected
        wanted = self.view.grid.index(current_row, self._document.in_view.step)
        if wanted != self.view.currentIndex():
            self.view.setCurrentIndex(wanted)
        self.hint.setText(_hint(nodes[current_row]))

    def _follow_cell(self, current: QModelIndex) -> None:
        if current.isValid() and not self._is_following:
            self.hint.setText(_hint(self.view.grid.nodes[current.row()]))
            self._document.show_step(current.column())

    def _forecast(self) -> None:
        """Go to the step after the last finding, and add steps if there is none."""
        document = self._document
        found = steps_with_findings(document.network)
        if len(found):
            following = int(found[-1]) + 1
            if following < document.network.nodes.timeline.steps or self._add_steps():
                document.show_step(max(following, document.in_view.step))
        self.forecast_wanted.emit()

    def _add_steps(self) -> bool:
        """Lengthen the model and say so. Return False if it cannot be that long."""
        document = self._document
        timeline = document.network.nodes.timeline
        if not document.apply("Add steps", partial(set_timeline, steps=timeline.steps + _FORECAST_STEPS)):
            return False
        last = timeline.step_in_words(timeline.steps - 1)
        document.tell(f"The model ended at {last}, so {counted(_FORECAST_STEPS, 'step')} were added.")
        return True

    def _paste(self) -> None:
        rows, steps = self.view.selected_block()
        self._show_message(self._standing_problem())
        if self.view.grid.nodes:
            self.question.paste(rows[0], steps[0])

    def _show_message(self, text: str) -> None:
        show_text(self.message, text)


def _hint(node: Node) -> str:
    if node.is_quantity or node.spans:
        return f"Type a value, such as {exact(12.5)} or 10..20, or paste."
    return f"Type a state, such as {node.states[0]}, or paste."
