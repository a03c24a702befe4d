"""The row under the canvas that picks the step in view."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QToolButton

from bayesgui.document import Document
from bayesgui.document.editing import step_commands, time_commands
from bayesgui.document.memo import Memo
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.model.finding_steps import steps_with_findings
from bayesgui.widgets.basics import Field, label, link, row, styled
from bayesgui.widgets.icons import icon
from bayesgui.widgets.lists import ENTER_KEYS
from bayesgui.widgets.step_slider import Steps, StepSlider
from bayesgui.wording import capitalised

# The frame of a field needs this many pixels beside its digits.
_AROUND_DIGITS = 22


class _NumberField(Field):
    """A small field for a whole number. `take` gets the text when the typing ends, unless by Escape."""

    left = Signal()  # Enter or Escape has ended the typing.

    def __init__(self, name: str, take: Callable[[str], object]) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        styled(self, "slim")
        self.setAccessibleName(name)
        self._take = take
        self._number = 0
        self.editingFinished.connect(self._finish)

    def show_number(self, number: int, largest: int) -> None:
        """Show a number, unless another is being typed, with room for the largest and one digit more."""
        self._number = number
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{largest}0") + _AROUND_DIGITS)
        if not self.isModified():
            self.setText(str(number))

    def begin_typing(self) -> None:
        self.setFocus()
        self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(str(self._number))
            self.left.emit()
        elif event.key() in ENTER_KEYS:
            self._finish()
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _finish(self) -> None:
        if self.isModified():
            typed = self.text()
            self.setText(str(self._number))
            self._take(typed)


class Scrubber(QFrame):
    """The step in view, a slider over the steps, and their number. It shows only in a model with time."""

    typing_ended = Signal()  # The keyboard should go back to the canvas.

    def __init__(self, document: Document) -> None:
        super().__init__()
        styled(self, "scrubber")
        self._document = document
        self._marked = Memo[Steps]()
        self._name = label(kind="strong", wrap=False)
        self.step = _NumberField("Go to step", self._go_to_typed)
        self.count = _NumberField("Number of steps", self._set_typed_count)
        self.count.setToolTip("The number of steps. They count from 0.")
        self._unit = label(kind="muted", wrap=False)
        self.slider = StepSlider()
        self.slider.setToolTip("Drag to see another step. A dot marks a step with findings.")
        self.slider.valueChanged.connect(document.show_step)
        self._previous = self._arrow("Previous step", -1, "PgUp")
        self._next = self._arrow("Next step", 1, "PgDown")
        self._toggles = row(spacing=2)
        line = row(
            self._name,
            self.step,
            self._previous,
            self.slider,
            self._next,
            self.count,
            self._unit,
            self._toggles,
            margins=(12, 3),
        )
        line.setStretchFactor(self.slider, 1)
        self.setLayout(line)
        self.setMinimumWidth(1)  # It never holds the window open.
        self.hide()
        self._colour_icons()
        self.step.left.connect(self.typing_ended)
        self.count.left.connect(self.typing_ended)
        document.changed.connect(self._follow)

    def add_toggles(self, actions: Iterable[QAction]) -> None:
        """Add a button for each action at the right end. It shows the action's `iconText`."""
        for action in actions:
            button = styled(QToolButton(), "toggle")
            button.setDefaultAction(action)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._toggles.addWidget(button)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # A new theme brings a new style sheet.
        if event.type() == QEvent.Type.StyleChange and self.parent():
            self._colour_icons()

    def _arrow(self, name: str, steps: int, key: str) -> QToolButton:
        """Return a button that moves by a step. With Ctrl, its key works wherever the keyboard is."""
        move = partial(step_commands.move_by, self._document, steps)
        button = link("", move, f"{name}  {key}", "icon")
        button.setAccessibleName(name)
        button.setAutoRepeat(True)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        QShortcut(QKeySequence(f"Ctrl+{key}"), self, button.click)
        return button

    def _colour_icons(self) -> None:
        self._previous.setIcon(icon("chevron-left"))
        self._next.setIcon(icon("chevron-right"))

    def _follow(self) -> None:
        network = self._document.network
        self.setVisible(network.nodes.has_time)
        if not network.nodes.has_time:
            return
        timeline = network.nodes.timeline
        step = self._document.in_view.step
        last = timeline.steps - 1
        self._name.setText(capitalised(timeline.step_name))
        self._unit.setText("steps" if last else "step")
        self.step.show_number(step, last)
        self.count.show_number(timeline.steps, timeline.steps)
        self._previous.setEnabled(step > 0)
        self._next.setEnabled(step < last)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(last)
            self.slider.setPageStep(max(last // 10, 1))
            self.slider.setValue(step)
        find_marked = partial(steps_with_findings, network)
        self.slider.set_marked(self._marked.get((network.evidence, network.nodes), find_marked))

    def _go_to_typed(self, text: str) -> None:
        step = _whole_number(text)
        last = step_commands.last_step(self._document)
        if step is None or not 0 <= step <= last:
            self._document.refuse(BayesError(f"Type a step from 0 to {last}."))
        else:
            self._document.show_step(step)

    def _set_typed_count(self, text: str) -> None:
        count = _whole_number(text)
        if count is None:
            self._document.refuse(BayesError("The number of steps is a whole number, such as 12."))
        else:
            time_commands.set_timeline(self._document, {"steps": count})


def _whole_number(text: str) -> int | None:
    """Return the whole number that was typed, or None if the text is anything else."""
    try:
        number = parse_real(text)
    except BayesError:
        return None
    return int(number) if number.is_integer() else None
