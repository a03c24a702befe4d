"""A section whose answer a worker keeps up to date."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from sys import intern
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from bayesgui.analysis.what_if import WhatIf
from bayesgui.document import Document
from bayesgui.document.derived import Derived
from bayesgui.document.editing import guessing
from bayesgui.document.jobs import Cancelled
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.errors import BayesError
from bayesgui.model import Network
from bayesgui.panels.section import Section
from bayesgui.progress import Progress
from bayesgui.widgets.basics import STRETCH, Part, below, column, holding, label, link, row, show_text
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.saving import offer_export

Value = TypeVar("Value")
Rows = Iterable[Sequence[str | float]]
# This is a question's subject, and either the work that answers it or the reason why it cannot be asked.
Posed = tuple[Hashable, Callable[[WhatIf], Value] | str]


class Question(Section, Generic[Value]):
    """A section with background work, cancelling and export. Subclasses give `pose`, `present` and `rows`.

    An answer is shown with the flattened network that it was for, which may be a moment behind.
    All ids in a question and its answer are flat ids.
    """

    caption = ""  # Exports have this name, where the title would not do.
    rests_on_evidence = True  # If so, an export says what the evidence was.
    activity = ""  # This is shown beside the progress bar.
    is_unhurried = False  # If so, its work waits a moment, so that quicker answers on its page come first.

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._found = Derived[tuple[Network, Value]](
            document.jobs, type(self).__name__, self.follow, self.activity
        )
        self._attempt = 0  # Counting this up asks a cancelled question again.
        self._obstacle = ""  # This says why nothing can be asked.
        self._marks = NO_MARKS
        self._widen = self.add_link(
            "Widen", lambda: self.room_wanted.emit(self._shortfall()), "Make room for the whole table"
        )
        self._widen.hide()
        self.export = self.add_link("Export ▾", self._offer_export, "As a picture, or as CSV")
        self.sentence = label()
        self.hindrance = label(kind="muted")
        self._compute = link("Compute", self._retry)
        self._controls = column()
        self._results = column(self.sentence, spacing=8)
        self._sheet = holding(self._results)
        self.add(self._controls, self.hindrance, row(self._compute, STRETCH), self._sheet)

    def pose(self) -> Posed[Value]:
        """Return the subject of the question, and the work for a worker or the reason why there is none.

        `request` calls this whenever the network has nodes. While the subject stays equal, the old answer
        stands in for the new one.
        """
        raise NotImplementedError

    def present(self, network: Network, value: Value, /) -> Marks:
        """Fill the widgets with an answer, and return what the canvas should show. `refresh` calls this."""
        raise NotImplementedError

    def rows(self, network: Network, value: Value, /) -> Rows:
        """Return a header and then the whole answer at full precision, when the user exports it as CSV."""
        raise NotImplementedError

    def add_controls(self, *parts: Part) -> None:
        """Add parts that ask the question, and show even when there is no answer."""
        self._controls.addLayout(column(*parts))

    def add_results(self, *parts: Part) -> None:
        """Add parts that show the answer, and are exported with it."""
        self._results.addLayout(column(*parts, spacing=8))
        for part in parts:
            if isinstance(part, ResultView):
                part.fitted.connect(lambda: self._widen.setVisible(self._shortfall() > 0))

    def applies(self) -> bool:
        return True

    @property
    def answer(self) -> tuple[Network, Value] | None:
        """The network and the answer for it, or None unless they hold for the document as it is."""
        return self._found.value if self._found.fresh else None

    @property
    def error(self) -> BayesError | None:
        """Why the work on the answer failed, if it did."""
        return self._found.error

    def request(self) -> None:
        document = self.document
        network = document.flattened
        answer = document.answer
        subject, work = self.pose() if network.nodes else (None, "Add some nodes first.")
        if isinstance(work, str):
            self._give_up(work)
            return
        if document.view_state.hidden:
            self._give_up(guessing.reason_to_wait(document))
            return
        if answer.error and not document.stale:
            self._give_up(str(answer.error))
            return

        def run(progress: Progress) -> tuple[Network, Value]:
            return network, work(answer.what_if(progress))

        self._obstacle = ""
        engine = None if document.stale else answer.engine
        inputs = answer, engine, document.network.scenarios
        self._found.ask((subject, self._attempt), inputs, run if engine else None, self.is_unhurried)

    def inputs(self) -> tuple[object, ...]:
        # Interning makes equal texts identical, which is how inputs are compared.
        return self._found.value, self._found.error, intern(self._obstacle)

    def stale(self) -> bool:
        return not self._found.fresh

    def greyed(self) -> QWidget:
        return self._sheet

    def refresh(self) -> None:
        found = self._found.value
        show_text(self.hindrance, self._hindrance_text())
        self._compute.setVisible(isinstance(self._found.error, Cancelled))
        self._sheet.setVisible(found is not None)
        self.export.setEnabled(found is not None)
        marks = self.present(*found) if found else NO_MARKS
        self._set_marks(marks)

    def leave(self) -> None:
        self._found.clear()
        self._set_marks(NO_MARKS)

    def _give_up(self, obstacle: str) -> None:
        self._obstacle = obstacle
        self._found.clear()

    def _hindrance_text(self) -> str:
        """Return why there is no answer, or nothing if there is one."""
        if self._obstacle:
            return self._obstacle
        if self._found.error:
            return str(self._found.error)
        return "" if self._found.value else "Working…"

    def _set_marks(self, marks: Marks) -> None:
        """Put marks on the canvas. NO_MARKS clears only this section's own, and leaves those of another."""
        shows_own_marks = self.document.view_state.marks is self._marks
        self._marks = marks
        if marks is not NO_MARKS or shows_own_marks:
            self.document.view_state.set_marks(marks)

    def _shortfall(self) -> int:
        """Return how many more pixels of width the widest table needs."""
        views = self._sheet.findChildren(ResultView)
        return max((view.shortfall for view in views if not view.isHidden()), default=0)

    def _retry(self) -> None:
        self._attempt += 1
        self.follow()

    def _offer_export(self) -> None:
        if found := self._found.value:
            offer_export(
                self._sheet,
                below(self.export),
                self.document,
                self.caption or self.title,
                lambda: self.rows(*found),
                self.rests_on_evidence,
            )
