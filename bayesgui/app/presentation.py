"""Presentation mode: the canvas and the headline alone, on the full screen and in large type."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QMainWindow, QWidget

from bayesgui.canvas import Canvas
from bayesgui.document.editing import guessing
from bayesgui.model.step_words import findings_listed
from bayesgui.widgets.basics import STRETCH, column, label, link, row, styled
from bayesgui.wording import listed

# Cards may be enlarged this much to fill the screen.
_LARGEST_SCALE = 3.0
# Type is sized for a screen of this height, and grows with a taller one.
_HEIGHT = 720
_HEADLINE_PIXELS, _REASON_PIXELS = 32, 22
_HOW_TO_GUESS = "Drag on the card to make a guess. Then click Reveal, or press R."


class Presentation(QFrame):
    """The bar with the headline. While it is on, the rest of the window's furniture is put away."""

    toggled = Signal(bool)  # It says whether the presentation is now on.

    def __init__(self, window: QMainWindow, canvas: Canvas) -> None:
        super().__init__()
        styled(self, "strip")
        self._window = window
        self._canvas = canvas
        self._document = canvas.document
        self.furniture: Sequence[QWidget] = ()
        self._put_away: list[QWidget] | None = None
        self._state = window.windowState()
        self._camera = canvas.camera
        self._was_fitted = False
        self._shows_reason = False
        self.headline = label()
        self.reason = label()
        self._why = link("Why?", self._toggle_reason)
        self._hide = link(
            "Guess (H)", lambda: guessing.hide_selected(self._document), "Hide the selected node’s bars"
        )
        leave = link("Leave (Esc)", self.end)
        for control in (self._why, self._hide, leave):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        line = row(
            column(self.headline, self.reason),
            column(leave, self._why, self._hide, STRETCH, spacing=0),
            margins=(28, 10),
        )
        line.setStretch(0, 1)
        self.setLayout(line)
        self.hide()
        # A shortcut works only while its widget is visible.
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self, self._escape)
        self._document.changed.connect(self._follow)
        self._document.view_state.revealed.connect(self._show_reason)

    @property
    def is_on(self) -> bool:
        return self._put_away is not None

    def toggle(self) -> None:
        if self.is_on:
            self.end()
        else:
            self._begin()

    def end(self) -> None:
        """Bring back the window as it was, if it is presenting."""
        if self._put_away is None:
            return
        for part in self._put_away:
            part.show()
        self._put_away = None
        self.hide()
        self._window.setWindowState(self._state)
        self._canvas.largest_fit = 1.0
        if self._was_fitted:
            self._canvas.fit()
        else:
            self._canvas.look_through(self._camera)
        self.toggled.emit(False)

    def _begin(self) -> None:
        self._state = self._window.windowState()
        self._camera = self._canvas.camera
        self._was_fitted = self._canvas.is_fitted
        self._put_away = [part for part in self.furniture if not part.isHidden()]
        for part in self._put_away:
            part.hide()
        self._size_type()
        self._follow()
        self.show()
        self._window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)
        self._canvas.largest_fit = _LARGEST_SCALE
        self._canvas.fit()
        self._canvas.setFocus()
        self.toggled.emit(True)

    def _size_type(self) -> None:
        """Size the type for the screen, with room for two lines, so that no click moves the cards."""
        scale = max(self._window.screen().size().height() / _HEIGHT, 1)
        for text, pixels, weight in (
            (self.headline, _HEADLINE_PIXELS, 600),
            (self.reason, _REASON_PIXELS, 400),
        ):
            text.setStyleSheet(f"font-size: {round(pixels * scale)}px; font-weight: {weight}")
            text.ensurePolished()
            text.setMinimumHeight(2 * text.fontMetrics().lineSpacing())

    def _escape(self) -> None:
        """Leave, unless there is a drag or some typing for Escape to end."""
        if self._canvas.editor.field is not None:
            self._canvas.editor.handle_key(Qt.Key.Key_Escape)
        elif self._canvas.gesture is not None:
            self._canvas.cancel_gesture()
        else:
            self.end()

    def _toggle_reason(self) -> None:
        self._shows_reason = not self._shows_reason
        self._follow()

    def _show_reason(self) -> None:
        self._shows_reason = self.is_on
        self._follow()

    def _follow(self) -> None:
        if not self.is_on:
            return
        self._hide.setEnabled(bool(guessing.hideable(self._document)))
        headline, reason = self._words()
        if headline is not None:
            # While the class guesses, the line for the reason says how, since the status bar is away.
            is_guessing = bool(self._document.view_state.hidden) and not reason
            self.headline.setText(_unbroken(headline))
            self.reason.setText(_HOW_TO_GUESS if is_guessing else _unbroken(reason))
            self.reason.setVisible(self._shows_reason or is_guessing)
            self._why.setEnabled(bool(reason) or (self._shows_reason and not is_guessing))
            self._why.setText("Hide why" if self._shows_reason else "Why?")

    def _words(self) -> tuple[str | None, str]:
        """Return the headline and the reason. The headline is None while the next one is being worked out."""
        document = self._document
        analyses = document.analyses
        if analyses.paths.value:
            verdict, _, reason = analyses.paths.value.verdict.partition(". ")
            return f"{verdict}.", reason
        if explanation := analyses.explanation.value:
            return explanation.headline, explanation.reason
        if hidden := document.view_state.hidden:
            nodes = document.flattened.nodes
            given = findings_listed(nodes, document.network.evidence, 3)
            asked = listed((nodes[document.in_view.copy(key)].label for key in sorted(hidden)), 3)
            return (
                f"Given {given}, what do you expect of {asked}?"
                if given
                else f"What do you expect of {asked}?",
                "",
            )
        if not document.network.evidence:
            return document.network.title or document.name, document.network.description.split("\n")[0]
        if analyses.explanation.fresh or not document.answer.exact or document.answer.error:
            return analyses.why_unexplained, ""
        return None, ""


def _unbroken(text: str) -> str:
    """Keep a line from ending between a node and its state."""
    return text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
