"""The line at the foot of the window."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QStatusBar

from bayesgui.analysis.factorisation import joint_parameter_count, parameter_count
from bayesgui.canvas import Canvas
from bayesgui.canvas.camera import Detail
from bayesgui.document.jobs import Job
from bayesgui.document.memo import Memo
from bayesgui.inference.quantities.wording import accuracy_in_a_sentence
from bayesgui.model import Nodes
from bayesgui.model.problems import problems
from bayesgui.widgets.basics import ElidedLabel, holding, label, link, row
from bayesgui.wording import counted, large_number, margin_in_words

_HINT_ZOOMED_IN = (
    "Click a state to observe it · Shift+click rules it out · Drag from + to add an arc · "
    "Double-click the canvas to add a node"
)
_HINT_CURVES = (
    "Click a curve to enter a value · Drag along it for a range · Double-click it to type one · "
    "Alt+click forces it"
)
_HINT_GUESSING_VALUE = "Click the dotted box and type a guess · Click Reveal, or press R"
_HINT_GRAPH = (
    "Ctrl+click two nodes for their paths · G marks a node as given · Drag from + to add an arc · "
    "Double-click the canvas to add a node"
)
_HINT_NAMING_IN_GRAPH = "Type a name, and Enter."
_HINT_ZOOMED_OUT = (
    "Point at a node to read it · Double-click it to zoom in · Select it and press F for its neighbours"
)
_HINT_TINTS = (
    "The deeper the blue, the more a node moved · Double-click one to zoom in · F shows its neighbours"
)
_HINT_CLOSED_GROUPS = "Double-click a group to open it · − on its frame closes it · Ctrl+F finds any node"
_HINT_UNROLLED = "Click a name and choose a highlight · Ctrl+click a second node for their paths"
_HINT_NAMING = (
    "Type a name, and Enter. With its states:  Weather: sunny, cloudy, rainy   ·   "
    "With a formula:  Cost = Price * Volume"
)
_HINT_GUESSING = (
    "Drag a dotted bar to guess, or select its node and use the arrow keys · Click Reveal, or press R"
)
# Progress that flashes by is only a distraction.
_SECONDS_BEFORE_PROGRESS = 0.3


class StatusBar(QStatusBar):
    """Shows a hint, the progress of any long job, the number of problems and the network's size."""

    def __init__(self, canvas: Canvas, show_problems: Callable[[], object]) -> None:
        super().__init__(sizeGripEnabled=False)
        self._canvas = canvas
        self._document = canvas.document
        self._counts = Memo[tuple[int, str]]()

        self.hint = ElidedLabel()
        self.summary = label(kind="muted", wrap=False)
        self.problems = link("", show_problems)
        self._job_name = label(kind="muted", wrap=False)
        self._bar = QProgressBar(textVisible=False)
        stop = link("Stop", self._stop)
        self.progress = holding(row(self._job_name, self._bar, stop))
        for button in (self.problems, stop):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        line = row(self.hint, self.progress, self.problems, self.summary, spacing=12, margins=(10, 0))
        line.setStretch(0, 1)
        self.addPermanentWidget(holding(line), 1)
        self.problems.hide()
        self.progress.hide()

        self._document.changed.connect(self._follow)
        self._document.jobs.progressed.connect(self._show_progress)
        canvas.camera_moved.connect(self._show_hint)
        canvas.editor.toggled.connect(self._show_hint)

    def _follow(self) -> None:
        nodes = self._document.network.nodes
        problem_count, size = self._counts.get((nodes,), lambda: (_problem_count(nodes), _size_text(nodes)))
        self.problems.setText(counted(problem_count, "problem"))
        self.problems.setVisible(problem_count > 0)
        self.summary.setText(f"{size} · {self._accuracy_text()}" if nodes else "")
        self.summary.setToolTip(self._accuracy_tip())
        self._show_hint()

    def _accuracy_text(self) -> str:
        beliefs = self._document.answer.posteriors
        if self._document.network.is_graph:
            return "no numbers"
        if self._document.stale:
            return "computing"
        if beliefs is None:
            return "no beliefs"
        if beliefs.exact:
            return "exact"
        if beliefs.hybrid is None:
            return f"approximate, within {margin_in_words(beliefs.error)}"
        if beliefs.is_precise:
            return "nearly exact"
        return "approximate, refining" if self._document.is_refining else "approximate"

    def _accuracy_tip(self) -> str:
        beliefs = self._document.answer.posteriors
        if self._document.stale or beliefs is None or beliefs.exact or beliefs.hybrid is None:
            return ""
        return accuracy_in_a_sentence(beliefs.hybrid.least_exact())

    def _show_hint(self) -> None:
        self.hint.setText(self._hint_text())

    def _hint_text(self) -> str:
        nodes = self._document.network.nodes
        previewed = self._document.view_state.previewed
        preview = self._document.analyses.preview
        if previewed and preview.error:
            return str(preview.error)
        if previewed and preview.value:
            key, state = previewed
            statement = self._document.in_view.node(key).statement(state)
            return f"Preview: the outlines show what observing {statement} would do"
        if self._canvas.editor.takes_states:
            return _HINT_NAMING_IN_GRAPH if nodes.is_graph else _HINT_NAMING
        if not nodes:
            return ""
        if hidden := self._document.view_state.hidden:
            has_bars = not all(nodes[key].is_quantity for key in hidden)
            return _HINT_GUESSING if has_bars else _HINT_GUESSING_VALUE
        if self._document.view_state.is_unrolled:
            return _HINT_UNROLLED
        if self._canvas.scene.cards_in(self._canvas.visible_area()):
            return _HINT_CLOSED_GROUPS
        if self._canvas.camera.detail >= Detail.LARGE_PRINT:
            if nodes.is_graph:
                return _HINT_GRAPH
            return _HINT_CURVES if nodes.is_hybrid else _HINT_ZOOMED_IN
        if self._document.answer.before:
            return _HINT_TINTS
        return _HINT_ZOOMED_OUT

    def _long_job(self) -> Job | None:
        """Return the oldest job that has a label and has run long enough to be shown."""
        latest_start = time.monotonic() - _SECONDS_BEFORE_PROGRESS
        for job in self._document.jobs.pending:
            if job.label and job.started < latest_start:
                return job
        return None

    def _show_progress(self) -> None:
        job = self._long_job()
        self.progress.setVisible(job is not None)
        if job:
            self._job_name.setText(f"{job.label}…")
            # With a maximum of 0, the bar only shows that something is going on.
            self._bar.setMaximum(100 if 0 < job.share < 1 else 0)
            self._bar.setValue(round(job.share * 100))

    def _stop(self) -> None:
        if job := self._long_job():
            self._document.jobs.cancel(job)


def _problem_count(nodes: Nodes) -> int:
    return sum(1 for _ in problems(nodes))


def _size_text(nodes: Nodes) -> str:
    if nodes.has_time:
        arc_count = sum(len(node.all_parents) for node in nodes.values())
        steps = counted(nodes.timeline.steps, "step")
        return f"{counted(len(nodes), 'node')} · {counted(arc_count, 'arc')} · {steps}"
    arc_count = sum(len(node.parents) for node in nodes.values())
    size = f"{counted(len(nodes), 'node')} · {counted(arc_count, 'arc')}"
    if nodes.is_graph or nodes.is_hybrid:  # Neither has a joint table to compare with.
        return size
    parameters = counted(parameter_count(nodes), "parameter")
    return f"{size} · {parameters} (full joint: {large_number(joint_parameter_count(nodes))})"
