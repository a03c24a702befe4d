"""The other version that an open network is being compared with."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from bayesgui import formats
from bayesgui.analysis.versions.differences import Differences, differences_between
from bayesgui.analysis.versions.effects import Effects, effects_of, settled
from bayesgui.analysis.versions.shares import Shares, shares_of
from bayesgui.document.answers import Answer
from bayesgui.document.derived import Derived
from bayesgui.document.jobs import Jobs
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs, Engine
from bayesgui.model import Evidence, Id, Network
from bayesgui.model.names import with_distinct_names
from bayesgui.progress import Progress

_READING_LANE = "other version"


class Theirs:
    """The other file's network. `remarks` say what reading it converted or left out."""

    def __init__(self, network: Network, file_name: str, remarks: Sequence[str] = ()) -> None:
        self.network = network
        self.file_name = file_name
        self.remarks = remarks
        self._last: tuple[Evidence, Beliefs] | None = None

    @cached_property
    def _engine(self) -> Engine:
        return Engine(with_distinct_names(self.network))

    def beliefs(self, evidence: Evidence, progress: Progress) -> Beliefs:
        """Return its beliefs, on a worker. The last are kept, since most edits leave the findings alone."""
        if self._last is None or self._last[0] != evidence:
            self._last = evidence, settled(self._engine, evidence, progress)
        return self._last[1]


class OtherVersion(QObject):
    """The comparison, while there is one. It is neither saved nor undone, and never changes the network.

    The `differences` follow every edit, since the canvas marks them. The `effects` and their `shares` are
    worked out only while a page asks for them.
    """

    ghost_wanted = Signal(object)  # This node, which only they have, should come into view.

    def __init__(self, parent: QObject, jobs: Jobs, arrived: Callable[[], object]) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._arrived = arrived
        self.theirs: Theirs | None = None
        self.differences = Derived[Differences](jobs, "differences", arrived)
        self.effects = Derived[Effects](jobs, "effects", arrived)
        self.shares = Derived[Shares](jobs, "shares", arrived)
        self._network = Network()
        self._grouping: object = None

    def read(self, path: Path, begun: Callable[[], object], failed: Callable[[BayesError], object]) -> None:
        """Read a file in the background, and then compare with it, in place of any other."""

        def begin(opened: formats.Opened) -> None:
            self.theirs = Theirs(opened.network, path.name, opened.remarks)
            self.clear_effects()
            self.follow(self._network)
            self._arrived()
            begun()

        self._jobs.submit(
            _READING_LANE, lambda _: formats.read(path, by_title=True), begin, failed, f"Reading {path.name}"
        )

    def forget(self) -> None:
        """End the comparison, without telling anyone."""
        self._jobs.forget(_READING_LANE)
        self.theirs = None
        self.differences.clear()
        self.clear_effects()

    def stop(self) -> None:
        self.forget()
        self._arrived()

    def follow(self, network: Network) -> None:
        """Bring the differences up to date. Moving things changes none."""
        self._network = network
        theirs = self.theirs
        if theirs is None:
            return
        grouping = (
            {key: look.group for key, look in network.looks.items() if look.group is not None},
            [(group.id, group.title, group.notes, group.group) for group in network.groups.values()],
            [note.text for note in network.notes.values()],
        )
        if grouping != self._grouping:  # Inputs are compared by identity.
            self._grouping = grouping
        inputs = network.nodes, network.scenarios, network.title, network.description, self._grouping
        self.differences.ask(
            theirs, inputs, lambda progress: differences_between(network, theirs.network, progress)
        )

    def ask_for_effects(self, named: Network, answer: Answer, step: int) -> None:
        """Bring the effects and their shares up to date, once the differences and the answer are."""
        theirs, differences, engine = self.theirs, self.differences.value, answer.engine
        is_ready = self.differences.fresh and answer.is_for(self._network)
        if theirs is None or differences is None or engine is None or not is_ready:
            self.effects.ask(theirs, (), None)
            self.shares.ask(theirs, (), None)
            return

        def your_beliefs(evidence: Evidence, progress: Progress) -> Beliefs:
            if answer.posteriors is not None and evidence == named.evidence:
                return answer.posteriors
            return settled(engine, evidence, progress)

        def work(progress: Progress) -> Effects:
            return effects_of(differences, named, your_beliefs, theirs.beliefs, step, progress)

        thresholds = named.looks if named.nodes.is_hybrid else None
        self.effects.ask(theirs, (differences, answer, named.watched, thresholds, step), work)
        effects = self.effects.value
        if effects is None or not self.effects.fresh:
            self.shares.ask(theirs, (), None)
        else:
            self.shares.ask(
                theirs, (effects,), lambda progress: shares_of(differences, effects, engine, progress)
            )

    def clear_effects(self) -> None:
        self.effects.clear()
        self.shares.clear()

    def show_ghost(self, their_key: Id) -> None:
        self.ghost_wanted.emit(their_key)
