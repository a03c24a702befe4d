"""An open network, with its file, undo history, selection and beliefs."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from bayesgui.analysis.highlights import Highlight, Mode, highlight
from bayesgui.document.answers import Answer, Answerer
from bayesgui.document.data import OpenCases
from bayesgui.document.history import History
from bayesgui.document.impossible_findings import entered_by, refuse_finding
from bayesgui.document.in_view import InView
from bayesgui.document.jobs import Jobs
from bayesgui.document.last_change import LastChange
from bayesgui.document.live_analyses import LiveAnalyses
from bayesgui.document.memo import Memo
from bayesgui.document.origin import UNTITLED, Origin, SavedVersion
from bayesgui.document.other_version import OtherVersion
from bayesgui.document.selection import Item, Selection
from bayesgui.document.view_state import ViewState
from bayesgui.errors import BayesError
from bayesgui.inference import Engine, ImpossibleEvidence
from bayesgui.model import Id, Network, Node
from bayesgui.model.edits import room
from bayesgui.model.names import Names
from bayesgui.model.timeline import drawn_id, step_of

# An answer that takes less than this many seconds is shown together with the edit that caused it.
_INSTANT = 0.008
# A finding waits this long if the last answer came as quickly, since painting meanwhile would hold it up.
_WORTH_WAITING = 0.035
# A network with more nodes is drawn before its first answer is begun, which would slow the drawing by half.
_MANY_NODES = 100
# Cards turn grey once their answer is this late. Sooner, repainting them would only hold the answer up.
_PATIENCE_MS = 200
NEEDS_NUMBERS = "This is a graph without numbers: choose Network → Add numbers, or Data → Learn tables."


class Reshaping:
    """A gesture for a step that moves so much that the whole network should come into view, also on undo."""


class Document(QObject):
    """One open network. Edits go in through `apply`; views follow `changed`, and compare by identity."""

    changed = Signal()
    findings_answered = Signal()  # Other findings have new beliefs. The analyses and `changed` come after.
    message_posted = Signal(str, bool)  # It carries a message, and whether that is a refusal.
    offer_made = Signal(str, object)  # It carries the text and the action of a link for the last message.
    reply_wanted = Signal()  # The keyboard should go to the last offer.
    formula_wanted = Signal()  # The keyboard should go to the selected node's formula.
    selection_wanted = Signal()  # What is selected should come into view.
    marked = Signal()  # There is something new for the canvas alone.
    reshaped = Signal()  # The whole network should come into view.

    network: Network
    # This is the network with labels that tell namesakes apart. Texts are written from it, and edits never.
    named: Network
    in_view: InView
    answer: Answer
    jobs: Jobs

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.analyses = LiveAnalyses(self.jobs, self.changed.emit)
        self.other_version = OtherVersion(self, self.jobs, self.changed.emit)
        self.view_state = ViewState(self)
        self.view_state.changed.connect(self.announce)
        self.view_state.marks_changed.connect(self.marked)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self.marked)
        self._highlight = Memo[Highlight]()
        self.mode = Mode.OFF
        self.folder = Path.home()  # Its files are suggested here until it has a path.
        self.network = Network()
        self.reset(self.network)

    def reset(self, network: Network, origin: Origin = UNTITLED) -> None:
        """Start afresh on a network, with no history, selection or cases."""
        self.name = origin.name
        self.path = origin.path
        self.remarks = origin.remarks
        self.source = origin.source
        self.losses = origin.losses
        self._saved = SavedVersion(network if origin.saved else None, origin.path)
        self.history = History()
        self.other_version.forget()
        self.view_state.follow(Network())  # No guess outlasts its network.
        self.data = OpenCases(lambda: self.network, self.announce)
        self.selection = Selection()
        self._step = 0
        # These are formulas that were typed and could not be entered, by node and row.
        self.unfinished_formulas: dict[tuple[Id, int], str] = {}
        self.answer = Answer(Network())
        self.last_change = LastChange()
        self.names = Names(network)
        self._answerer = Answerer()
        # This is the last network whose beliefs were asked for.
        self._asked: Network | None = None
        # This is the network after the last edit, if that left the nodes alone, as a finding does.
        self._after_possible_finding: Network | None = None
        self._show(network)

    @property
    def modified(self) -> bool:
        """Whether there are unsaved changes."""
        return self._saved.differs_from(self.network, self.selection)

    @property
    def changed_on_disk(self) -> bool:
        """Whether the file may hold work that this document has not seen."""
        return self._saved.is_overwritten_at(self.path)

    def mark_saved(self, path: Path, network: Network) -> None:
        """Record that this version of the network, which may no longer be the latest, is in the file."""
        self.name = path.stem
        self.path = path
        self._saved = SavedVersion(network, path)
        self.changed.emit()

    @property
    def asked_about(self) -> Node | None:
        """The flat node to explain: the one that is selected, or the watched one that stands in for it."""
        stand_in = self.analyses.stand_in
        return self.selected_copy if stand_in is None else self.network.flat.nodes.get(stand_in)

    @property
    def stale(self) -> bool:
        """Whether the answer is for an earlier version of the nodes or the evidence."""
        return not self.answer.is_for(self.network)

    @property
    def overdue(self) -> bool:
        """Whether the answer has been stale for long enough to be shown so."""
        return self.stale and not self._patience.isActive()

    @property
    def is_refining(self) -> bool:
        """Whether a better answer is being worked out in the background."""
        return any(job.lane == "refine" for job in self.jobs.pending)

    @property
    def exact_engine(self) -> Engine | None:
        """The engine, if the answer is current and exact. Explanations must not take noise for an effect."""
        return self.answer.exact_engine_for(self.network)

    def apply(
        self,
        label: str,
        edit: Callable[[Network], Network],
        gesture: Hashable = None,
        select: Iterable[Item] | None = None,
        report: Callable[[BayesError], object] | None = None,
    ) -> bool:
        """Make an edit as an undo step with this label, and return False if the edit refuses.

        Edits in a row that share a `gesture` become one step. If the network changes, `select` becomes the
        selection. A refusal goes to `report`, or else is shown as a message.
        """
        try:
            network = room.with_room_for_time(edit(self.network), self.network)
        except BayesError as error:
            refusal = self._with_distinct_names(error, edit)
            if report is None:
                self.refuse(refusal)
            else:
                report(refusal)
            return False
        if network != self.network:
            self.history.record(label, self.network, network, gesture)
            if select is not None:
                self.selection = Selection.of(select, network)
            self._after_possible_finding = network if network.nodes is self.network.nodes else None
            self._show(network, gesture)
        return True

    def _with_distinct_names(self, refusal: BayesError, edit: Callable[[Network], Network]) -> BayesError:
        """Return an edit's refusal as it reads when namesakes are told apart."""
        if self.named is not self.network:
            try:
                edit(self.named)
            except BayesError as error:
                return error
        return refusal

    def abandon(self, gesture: Hashable) -> None:
        """Take back the last step if it belongs to this gesture, and leave nothing of it to redo."""
        if self.history.continues(gesture):
            self._show(self.history.discard_last())

    def undo(self) -> None:
        if self.history.done:
            self._after_possible_finding = None
            self._show(self.history.undo(), self.history.undone[-1].gesture)

    def redo(self) -> None:
        if self.history.undone:
            self._after_possible_finding = None
            self._show(self.history.redo(), self.history.done[-1].gesture)

    def announce(self) -> None:
        """Bring the cases and the live analyses up to date, and then emit `changed`."""
        self.data.follow()
        self.other_version.follow(self.network)
        self.analyses.follow(
            self.network, self.answer, self.in_view, self.selection, self.view_state, self.named
        )
        self.changed.emit()

    def tell(self, message: str) -> None:
        """Show the user a message."""
        self.message_posted.emit(message, False)

    def offer(self, text: str, run: Callable[[], object]) -> None:
        """Add a link to the message that was just shown. It goes with the message, at the next edit."""
        self.offer_made.emit(text, run)

    def refuse(self, error: BayesError) -> None:
        """Show the user why something was not done."""
        self.message_posted.emit(str(error), True)

    def select(self, items: Iterable[Item]) -> None:
        wanted = frozenset(items)
        if wanted != self.selection.items:
            self.selection = Selection.of(wanted, self.network)
            self._show(self.network)

    def show_step(self, step: int) -> None:
        """Bring this step of a time model into view, for the cards, the highlights and the explanations."""
        self._step = min(max(step, 0), self.network.nodes.timeline.steps - 1)
        if self.network.nodes.has_time and self._step != self.in_view.step:
            self._show(self.network)

    def show_step_of(self, *flat: Id) -> None:
        """Bring the latest step of these flat nodes into view, unless all of them are outside time."""
        nodes = self.network.nodes
        steps = [step_of(key) for key in flat if nodes[drawn_id(key)].is_in_time]
        if steps:
            self.show_step(max(steps))

    def set_mode(self, mode: Mode) -> None:
        """Choose what is highlighted around the selection."""
        self.mode = mode
        self._show(self.network)

    @property
    def node(self) -> Node | None:
        """The selected node, if there is just one."""
        keys = self.selection.nodes
        return self.network.nodes[min(keys)] if len(keys) == 1 else None

    @property
    def stage(self) -> Node | None:
        """The selected node's stage at the step in view, if just one node is selected."""
        node = self.node
        return self.network.nodes.stage_at(node.id, self.in_view.step) if node else None

    @property
    def flattened(self) -> Network:
        """The `named` network under flat ids, for showing results. To notice a change, compare `network`."""
        return self.named.flattened

    @property
    def selected_copies(self) -> frozenset[Id]:
        """The flat ids that a question about the selected nodes is about."""
        return self.in_view.copies(self.selection.nodes)

    @property
    def selected_copy(self) -> Node | None:
        """The selected node's copy in view, if just one node is selected."""
        node = self.node
        return self.in_view.node(node.id) if node else None

    @property
    def sides(self) -> tuple[frozenset[Id], frozenset[Id]]:
        """The selected nodes, as the two sets whose independence is in question."""
        return self.selection.sides(self.view_state.second_side)

    @property
    def flat_sides(self) -> tuple[frozenset[Id], frozenset[Id]]:
        """The copies whose independence is in question. The second set may be at another step."""
        return self.view_state.flat_sides(self.selection, self.in_view)

    def recompute(self) -> None:
        """Start computing the beliefs, and take them at once if they come quickly."""
        network = self.network
        asked = self._asked
        self._asked = network
        self.jobs.forget("refine")
        if network.is_graph:
            self.jobs.forget("beliefs")
            self._take_answer(Answer(network, error=BayesError(NEEDS_NUMBERS)))
            return
        if asked is None or self.answer.is_for(asked):
            self._patience.start()
        self.jobs.submit(
            "beliefs",
            partial(self._answerer.solve, network, self.answer, names=self.names),
            self._take_answer,
            lambda error: self._take_answer(Answer(network, error=error)),
            label="Computing beliefs",
            # While only numbers change, as under a slider, each answer is still worth showing.
            interrupt=asked is None or asked.nodes.dag is not network.nodes.dag,
            unhurried=asked is None and len(network.nodes) > _MANY_NODES,
        )
        is_soon_answered = self.answer.network.nodes is network.nodes and self.answer.seconds < _WORTH_WAITING
        self.jobs.await_briefly("beliefs", _WORTH_WAITING if is_soon_answered else _INSTANT)

    def _show(self, network: Network, gesture: Hashable = None) -> None:
        """Make this the current network, and bring everything that depends on it up to date."""
        names_before = self.names
        self.network = network
        self.names = self.names.following(network)
        self.named = self.names.applied_to(network)
        self.in_view = InView(network.flat, self._step)
        self.selection = self.selection.within(network)
        self.view_state.follow(network, self.in_view.step)
        self.highlight: Highlight = self._highlight.get(
            (network.nodes, network.evidence, network.given, self.selection, self.mode, self.in_view.step),
            lambda: highlight(network.flattened, self.selected_copies, self.mode, self.in_view.step),
        )
        answer = self.answer
        asked = self._asked
        # The names are new whenever the nodes are, and also when the groups of namesakes change.
        if asked is None or self.names is not names_before or asked.evidence is not network.evidence:
            self.recompute()
        if self.answer is answer:  # Otherwise an instant answer has announced the change already.
            self.announce()
        if isinstance(gesture, Reshaping):
            self.reshaped.emit()

    def _take_answer(self, answer: Answer) -> None:
        """Show an answer. If a finding that was just entered is impossible, take that back instead."""
        if answer.error and not answer.is_for(self.network):
            return
        if isinstance(answer.error, ImpossibleEvidence) and self._last_step_entered(answer.error):
            self._after_possible_finding = None
            self._show(self.history.discard_last())
            refuse_finding(self, answer)
        else:
            earlier = self.answer.network
            self.answer = answer
            if not self.stale:
                self._patience.stop()
                if earlier.nodes is self.network.nodes and earlier.evidence is not self.network.evidence:
                    self.findings_answered.emit()
            self.last_change = self.last_change.following(answer)
            if not self.stale and answer.worth_refining:
                self.jobs.submit("refine", answer.refined, self._take_answer, lambda _: None, "Refining")
            self.announce()

    def _last_step_entered(self, impossible: ImpossibleEvidence) -> bool:
        """Return whether a finding that was just entered, and not an edit, made the evidence impossible."""
        if self._after_possible_finding is not self.network or not self.history.done:
            return False
        step = self.history.done[-1]
        return step.after is self.network and entered_by(step, impossible)
