"""How a network is being looked at. The canvas and the panels share this, and never import each other."""

from collections.abc import Iterable, Mapping, Set

from PySide6.QtCore import QObject, Signal

from bayesgui.analysis.movement import Statement
from bayesgui.document.guess import Guess
from bayesgui.document.in_view import InView
from bayesgui.document.marks import NO_MARKS, Marks
from bayesgui.document.selection import Selection
from bayesgui.labelled import Labelled
from bayesgui.model import Arc, Evidence, Id, Kind, Network, Node


class Page(Labelled):
    """A page of the side panel. `panels/pages.py` lists the sections on each."""

    SELECTION = "selection", "Edit"
    WHY = "explain", "Explain"
    RESULTS = "results", "Results"
    STRUCTURE = "structure", "Structure"
    BAYES_RULE = "bayes-rule", "Bayes’ rule"
    ESTIMATE = "estimate", "Estimate a number"
    SCENARIOS = "scenarios", "Scenarios"
    LIKELIEST = "likeliest", "Most probable states"
    CHECKS = "checks", "What to check next"
    SENSITIVITY = "sensitivity", "Sensitivity"
    STRENGTH = "strength", "Arc strength"
    CONFLICT = "conflict", "Conflict"
    DECISIONS = "decisions", "Decisions"
    ADVICE = "advice", "What would change the advice"
    VERSIONS = "versions", "Compare versions"
    LEARN_STRUCTURE = "learn-structure", "Learn structure"
    LEARN_TABLES = "learn-tables", "Learn tables"
    TEST = "test", "Test"
    PREDICT = "predict", "Predict"
    SIMULATE = "simulate", "Simulate cases"
    HANDOVER = "handover", "Live page and report"


class ArcView(Labelled):
    """How the canvas shows the arcs that could be reversed without changing any independence."""

    DRAWN = "drawn", "As drawn"
    MARKED = "marked", "Marked"
    ESSENTIAL = "essential", "Essential graph"


class Aid(Labelled):
    """A visual aid that the user can turn off. The settings file holds the ids."""

    LINKS = "LINKS", "Links between causes"
    PREVIEW = "PREVIEW", "Preview on hover"
    RIPPLE = "RIPPLE", "Ripple after a click"


class ViewState(QObject):
    """Choices that change what is shown, but are neither saved with the network nor undone."""

    changed = Signal()
    marks_changed = Signal()
    facts_changed = Signal()
    revealed = Signal()  # The user has revealed a hidden belief, and wants its reason.
    per_cent_set = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.marks = NO_MARKS
        self.aids = set(Aid)
        self.per_cent = False  # Tables of probabilities are shown and typed in per cent.
        self.arc_view = ArcView.DRAWN
        self.is_unrolled = False  # The canvas shows a few steps side by side, for reading only.
        self.followed: Statement | None = None  # The flat node's state that the user wants explained.
        self.shows_explanation = False  # While the explanation is in view, the canvas lights its route.
        self.is_reporting = False  # A report explains the first watched node, unless another is selected.
        self.uncompared: Set[str] = frozenset()  # The scenarios that are left out of the comparison.
        self.spotlight: Set[Arc] = frozenset()  # The flat arcs of the path under the pointer in the panel.
        self.previewed: tuple[Id, int] | None = None  # The node and state under the pointer on the canvas.
        self.second_side: frozenset[Id] = frozenset()  # See `Selection.sides`.
        self.second_offset = 0  # The second side lies so many steps after the step in view.
        self.hidden: frozenset[Id] = frozenset()  # The drawn nodes whose beliefs wait to be guessed.
        # Each hidden node has a guess. A revealed one keeps it until the evidence changes.
        self.guesses: Mapping[Id, Guess] = {}
        self._evidence: Evidence = {}
        self._step = 0  # The guesses are about this step.
        self.facts: dict[str, str | float] = {}  # What the panel has shown, for lessons to notice.

    def set_second_side(self, keys: Set[Id]) -> None:
        self.second_side = frozenset(keys)
        self.changed.emit()

    def set_second_offset(self, steps: int) -> None:
        self.second_offset = steps
        self.changed.emit()

    def flat_sides(self, selection: Selection, in_view: InView) -> tuple[frozenset[Id], frozenset[Id]]:
        """Return the copies of the selected nodes, as the two sets whose independence is in question."""
        first, second = selection.sides(self.second_side)
        return in_view.copies(first), in_view.shifted(self.second_offset).copies(second)

    def set_per_cent(self, per_cent: bool) -> None:
        if per_cent != self.per_cent:
            self.per_cent = per_cent
            self.changed.emit()
            self.per_cent_set.emit(per_cent)

    def set_followed(self, statement: Statement | None) -> None:
        self.followed = statement
        self.changed.emit()

    def set_shows_explanation(self, shows: bool) -> None:
        if shows != self.shows_explanation:
            self.shows_explanation = shows
            self.marks_changed.emit()

    def set_reporting(self, is_reporting: bool) -> None:
        if is_reporting != self.is_reporting:
            self.is_reporting = is_reporting
            self.changed.emit()

    def set_arc_view(self, view: ArcView) -> None:
        self.arc_view = view
        self.publish(arcs=view.value)
        self.changed.emit()

    def set_unrolled(self, is_unrolled: bool) -> None:
        if is_unrolled != self.is_unrolled:
            self.is_unrolled = is_unrolled
            self.changed.emit()

    def set_spotlight(self, arcs: Set[Arc]) -> None:
        if arcs != self.spotlight:
            self.spotlight = arcs
            self.changed.emit()

    def set_marks(self, marks: Marks) -> None:
        if marks is not self.marks:
            self.marks = marks
            self.marks_changed.emit()

    def set_uncompared(self, names: Set[str]) -> None:
        self.uncompared = names
        self.changed.emit()

    def set_previewed(self, state: tuple[Id, int] | None) -> None:
        if state != self.previewed:
            self.previewed = state
            self.changed.emit()

    def hide(self, nodes: Iterable[Node]) -> None:
        """Hide the beliefs of these drawn nodes, and give each a blank guess unless it is hidden already."""
        blanks = {node.id: Guess(node.states) for node in nodes if node.id not in self.hidden}
        if blanks:
            self.hidden = self.hidden.union(blanks)
            self.guesses = {**self.guesses, **blanks}
            self.changed.emit()

    def set_guess(self, key: Id, guess: Guess) -> None:
        """Change a hidden node's guess. Once the answer is shown, it is too late."""
        if key in self.hidden and guess != self.guesses[key] and guess.states == self.guesses[key].states:
            self.guesses = {**self.guesses, key: guess}
            self.changed.emit()

    def unhide(self, keys: Set[Id]) -> None:
        """Show these nodes' beliefs again, beside any guesses that were made."""
        self.hidden = self.hidden.difference(keys)
        self.drop_guesses({key for key, guess in self.guesses.items() if key in keys and not guess.is_made})

    def drop_guesses(self, keys: Set[Id]) -> None:
        """Forget these nodes' guesses, and show their beliefs."""
        self.hidden = self.hidden.difference(keys)
        self.guesses = {key: guess for key, guess in self.guesses.items() if key not in keys}
        self.changed.emit()

    def follow(self, network: Network, step: int = 0) -> None:
        """Drop or blank the guesses that an edit or another step has outdated. The document announces it."""
        if not network.nodes.has_time:
            self.is_unrolled = False
            self.second_offset = 0
        else:
            self.arc_view = ArcView.DRAWN  # Markov equivalence does not apply to time.
        evidence_before = self._evidence
        step_before = self._step
        self._evidence = network.evidence
        self._step = step
        if not self.guesses:
            return
        has_same_evidence = network.evidence is evidence_before or network.evidence == evidence_before
        guesses = {}
        for key, guess in self.guesses.items():
            node = network.nodes.get(key)
            if node is None or node.kind is not Kind.CHANCE or network.is_graph:
                continue
            still_fits = guess.states == node.states and (step == step_before or not node.is_in_time)
            if key in self.hidden:
                guesses[key] = guess if still_fits else Guess(node.states)
            elif has_same_evidence and still_fits:
                guesses[key] = guess
        if guesses != self.guesses:
            self.guesses = guesses
            self.hidden = self.hidden.intersection(guesses)

    def publish(self, **facts: str | float) -> None:
        """Record what the panel shows, under the names in `lessons.goals.FACTS`."""
        if not facts.items() <= self.facts.items():
            self.facts.update(facts)
            self.facts_changed.emit()
