"""The bar that leads the user through a lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from bayesgui.document import Document
from bayesgui.document.editing import guessing
from bayesgui.document.editing.priors import Priors
from bayesgui.lessons.goals import Goal, Situation, remaining
from bayesgui.lessons.lesson import Script, with_figures
from bayesgui.lessons.skipping import carried_out, one_move_on
from bayesgui.lessons.vocabulary import HIGHLIGHTS, in_lesson_words
from bayesgui.model import Id, Kind, Network
from bayesgui.widgets.basics import STRETCH, ElidedLabel, below, button, column, label, link, row, styled
from bayesgui.wording import amount, listed

_LARGE_PIXELS = 20


class LessonBar(QFrame):
    """Asks for one real action at a time, and notices when it is done."""

    part_wanted = Signal(str)  # Scroll the side panel to the part with this name.
    facts_wanted = Signal(object)  # Make the side panel show these facts of a skipped step.
    moved_on = Signal()
    another_wanted = Signal(QPoint)  # Offer the lessons at this point on the screen.

    def __init__(self, document: Document) -> None:
        super().__init__()
        styled(self, "lesson")
        self._document = document
        self.script: Script | None = None
        self.step_index = 0
        self._when_done: Situation | None = None  # This is how things stood when the step was done.
        self._hidden_by_step: frozenset[Id] = frozenset()
        self._beginnings: list[Network] = []  # This has the network as each step so far began.
        # A finished step asks for its part only after the window has turned to a tab for the same click.
        self._show_timer = QTimer(self, singleShot=True, interval=0)
        self._show_timer.timeout.connect(self._show_part)
        self._heading = label(kind="heading", wrap=False)
        self.text = label(kind="large")
        self.to_do = ElidedLabel()
        self._back = link("Back", self._go_back)
        self._next = button("", lambda: self._go_to_step(self.step_index + 1), "primary")
        skip = link("Skip", self._skip, "Have this step done for you, and go on")
        top = row(self._heading, STRETCH, self._back, skip, link("End lesson", self.end))
        self._another = link("Another lesson ▾", lambda: self.another_wanted.emit(below(self._another)))
        bottom = row(self.to_do, self._another, self._next)
        bottom.setStretch(0, 1)
        self.setLayout(column(top, self.text, STRETCH, bottom, spacing=4, margins=(16, 8)))
        self.setMinimumHeight(148)  # This keeps the canvas in place from step to step.
        self.hide()
        self._is_presented = False
        self._clicker_keys = (
            QShortcut(QKeySequence(Qt.Key.Key_PageDown), self, self._go_on),
            QShortcut(QKeySequence(Qt.Key.Key_PageUp), self, self._back.click),
        )
        document.changed.connect(self._follow)
        document.view_state.facts_changed.connect(self._follow)

    @property
    def done(self) -> bool:
        return self._when_done is not None

    def begin(self, script: Script) -> None:
        self.script = script
        self.step_index = 0
        self._go_to_step(0)
        self.show()

    def end(self) -> None:
        self.script = None
        self._hide_beliefs([])
        self.hide()

    def set_presented(self, is_presented: bool) -> None:
        """Use type that a class can read from the back of the room, and heed a clicker's keys, or stop."""
        self._is_presented = is_presented
        self.text.setStyleSheet(f"font-size: {_LARGE_PIXELS}px" if is_presented else "")
        self._follow()

    def _go_on(self) -> None:
        """Go to the next step if this one is done. Otherwise do the next part of it, for the class to see."""
        assert self.script
        view_state = self._document.view_state
        if self.done:
            self._go_to_step(self.step_index + 1)
            return
        before = self._left_to_do()
        self._do_step(one_move_on)
        if view_state.hidden and self._left_to_do() == before:
            guessing.reveal(self._document, view_state.hidden)

    def _left_to_do(self) -> list[str]:
        assert self.script
        return list(remaining(self.script.steps[self.step_index].until, self._situation()))

    def _skip(self) -> None:
        self._do_step(carried_out)
        self._go_to_step(self.step_index + 1)

    def _do_step(self, edit: Callable[[Goal, Situation, Priors], Network]) -> None:
        """Work on the step for the student, as one edit to undo, since the next step builds on it."""
        assert self.script
        document = self._document
        goal = self.script.steps[self.step_index].until
        document.apply("Do the lesson’s step", lambda _: edit(goal, self._situation(), Priors(document)))
        if goal.step is not None:
            document.show_step(goal.step)
        if goal.highlight is not None:
            document.set_mode(HIGHLIGHTS[goal.highlight])
        # What the student draws is selected, so the next step may speak of its table.
        chosen = goal.nodes[-1:] if goal.selected is None else goal.selected
        if chosen or goal.selected is not None:
            document.select(node.id for node in map(self._situation().node, chosen) if node)
        if goal.panel:
            self.facts_wanted.emit(goal.panel)

    def _go_back(self) -> None:
        """Bring back the findings that the step before began with, or its click would retract one."""
        before = self._beginnings[self.step_index - 1]
        if before.nodes is self._document.network.nodes:
            self._document.apply(
                "Go back a step", partial(replace, evidence=before.evidence, given=before.given)
            )
        self._go_to_step(self.step_index - 1)

    def _go_to_step(self, index: int) -> None:
        """Show a step, or end the lesson if `index` is past the last one."""
        assert self.script
        self.moved_on.emit()
        steps = self.script.steps
        if index == len(steps):
            self.end()
            return
        self._hide_beliefs(steps[index].hide)
        self._beginnings[index:] = [self._document.network]
        self.step_index = index
        self._when_done = None
        self._heading.setText(f"{self.script.title[:60].upper()} · {index + 1} OF {len(steps)}")
        self._back.setEnabled(index > 0)
        self.part_wanted.emit(steps[index].show)
        self._follow()

    def _hide_beliefs(self, names: list[str]) -> None:
        """Hide these nodes' beliefs, and show those that only the step before wanted hidden."""
        view_state = self._document.view_state
        found = map(self._situation().node, names)
        nodes = [node for node in found if node is not None and node.kind is Kind.CHANCE]
        keys = frozenset(node.id for node in nodes)
        left_hidden = (self._hidden_by_step - keys) & view_state.hidden
        self._hidden_by_step = keys
        view_state.hide(nodes)
        if left_hidden:
            view_state.drop_guesses(left_hidden)

    def _follow(self) -> None:
        """Check the step's goals, and say what is left to do."""
        if self.script is None:
            return
        for shortcut in self._clicker_keys:
            # In a model with time, the same keys go from one step of time to the next.
            shortcut.setEnabled(self._is_presented and not self._document.network.nodes.has_time)
        step = self.script.steps[self.step_index]
        situation = self._situation()
        left_to_do = list(remaining(step.until, situation))
        if not self.done:
            # What the step then says would give away a belief that the teacher has hidden.
            names = self._document.names
            kept_back = sorted(situation.hidden - self._hidden_by_step)
            left_to_do += [f"reveal {names.of(situation.network.nodes[key])}" for key in kept_back]
        if left_to_do and self._is_presented and (step.until.panel or step.until.tables):
            left_to_do.insert(0, "press Esc to get the side panel back")
        to_do = listed(dict.fromkeys(left_to_do), 4)
        if self._when_done:
            # Once a step is done its figures stay those of that moment, unless they are hidden.
            then = with_figures(step.then, replace(self._when_done, hidden=situation.hidden))
            self.text.setText(then.strip())
            self.to_do.setText(f"✓ Done. To see this again: {to_do}" if left_to_do else "✓ Done")
            return
        if not left_to_do and not self._document.stale:
            self._when_done = situation
        self.text.setText(with_figures(step.then if self.done else step.ask, situation).strip())
        self.to_do.setText("✓ Done" if self.done else f"To do: {to_do or 'wait for the bars'}")
        is_last = self.step_index == len(self.script.steps) - 1
        self._next.setText("Finish" if is_last else "Next")
        self._another.setVisible(is_last and self.done)
        self._next.setEnabled(self.done)
        if self.done:
            self._show_timer.start()

    def _show_part(self) -> None:
        if self.script is not None:
            self.part_wanted.emit(self.script.steps[self.step_index].show)

    def _situation(self) -> Situation:
        """Return all that a lesson's goals can ask about."""
        document = self._document
        posteriors = None if document.stale else document.answer.posteriors
        facts = in_lesson_words(document.view_state.facts)
        if posteriors is not None and posteriors.expected_utility is not None:
            facts["expected_utility"] = amount(posteriors.expected_utility)
        guessed = {key for key, guess in document.view_state.guesses.items() if guess.is_made}
        return Situation(
            document.network,
            posteriors,
            document.selection.nodes,
            document.mode,
            facts,
            document.view_state.hidden,
            guessed,
            document.in_view.step,
        )
