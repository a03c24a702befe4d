"""The analyses that follow every edit, because both the canvas and the panel show them."""

import sys
from collections.abc import Callable
from functools import partial

from bayesgui.analysis.causes import Links, cause_links
from bayesgui.analysis.connection import PathReport, path_report
from bayesgui.analysis.explanation.account import Explanation, explain_last_change
from bayesgui.analysis.explanation.history import History, history_of
from bayesgui.analysis.explanation.routes import RouteMeter
from bayesgui.analysis.movement import Statement
from bayesgui.analysis.questions.conflict import misfit
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document.answers import Answer
from bayesgui.document.derived import Derived
from bayesgui.document.in_view import InView
from bayesgui.document.jobs import Jobs
from bayesgui.document.selection import Selection
from bayesgui.document.view_state import ViewState
from bayesgui.inference import Beliefs, Engine
from bayesgui.model import Finding, Id, Network
from bayesgui.model.compile.excerpt import is_long
from bayesgui.progress import Progress

# Waiting this many seconds for an explanation costs less than painting the canvas again when it comes.
_WORTH_A_FRAME = 0.012
# With more nodes than this, most of an explanation's time goes on hops, which can be worked out beforehand.
_QUICKLY_EXPLAINED = 150
# Where an answer takes this many seconds, work that may not be needed would take too much memory as well.
_TOO_SLOW_TO_ANTICIPATE = 0.1
_MOST_SUPPOSED = 60
_MOST_CHECKED_FOR_CONFLICT = 50


class LiveAnalyses:
    """Results, by flat ids, that workers keep up to date. `arrived` is called when one comes late."""

    def __init__(self, jobs: Jobs, arrived: Callable[[], object]) -> None:
        self._arrived = arrived
        # Why one belief changed last. It comes first, and what follows from it waits.
        self.explanation = Derived[Explanation](
            jobs, "explanation", self._take_explanation, instant=_WORTH_A_FRAME
        )
        # What each finding did to that belief.
        self.history = Derived[History](jobs, "history", arrived)
        # The causes that the evidence has linked.
        self.links = Derived[Links](jobs, "links", arrived)
        # The paths between the two sides of the selection.
        self.paths = Derived[PathReport](jobs, "paths", arrived)
        # The posteriors if the state under the pointer were observed.
        self.preview = Derived[Beliefs](jobs, "preview", arrived)
        # The findings that clearly misfit the others.
        self.conflict = Derived[list[Id]](jobs, "conflict", arrived)
        self._next_hops = Derived[None](jobs, "next hops", lambda: None)
        # In a report, this watched flat node is explained, for want of a selected one that is not known.
        self.stand_in: Id | None = None
        self._explained = Answer(Network())
        self._meter: RouteMeter | None = None
        self._supposed: dict[object, Beliefs] = {}  # The jobs share their slow answers about quantities.
        self._supposed_for: Engine | None = None
        self._shape: object = None  # While this stays equal, an old result can stand in for the next.
        self._step = 0
        self._is_wanted = True  # The history and the links are worth working out.
        self._obstacle = ""
        self._is_explaining = False
        self._after_explanation: Callable[[], None] | None = None
        self._checked_for_conflict: Answer | None = None

    @property
    def why_unexplained(self) -> str:
        """The reason why there is no explanation, for when there is none."""
        error = self.explanation.error
        return sys.intern(self._obstacle or (str(error) if error else ""))  # Sections compare with `is`.

    def follow(
        self,
        network: Network,
        answer: Answer,
        in_view: InView,
        selection: Selection,
        view_state: ViewState,
        named: Network,
    ) -> None:
        """Start each analysis whose inputs have changed, and clear those that no longer apply.

        `named` is the network with labels that tell its nodes apart.
        """
        engine = None
        if answer.posteriors is not None:
            engine = answer.exact_engine_for(network)
        # A change of a curve is told only beyond its errors, so even a rough answer can be explained.
        explaining = engine
        if network.nodes.is_hybrid and answer.posteriors is not None and answer.is_for(network):
            explaining = None if answer.worth_refining else answer.engine
        self._limit_supposed(answer.engine)
        self._after_explanation = None
        flattened = named.flattened
        self._shape = network.flat.shape
        self._step = in_view.step
        previewed = None
        if view_state.previewed and view_state.previewed[0] in network.nodes:
            key, state = view_state.previewed
            previewed = in_view.copy(key), state
        selected = in_view.copies(selection.nodes)
        self.stand_in = None
        if (
            view_state.is_reporting
            and len(selected) < 2
            and all(_is_known(flattened, key) for key in selected)
        ):
            watched = (in_view.copy(watch.node) for watch in network.watched)
            self.stand_in = next((key for key in watched if not _is_known(flattened, key)), None)
        self._obstacle = _obstacle_to_explaining(network, answer, view_state)
        self._follow_explanation(flattened, answer, explaining, selected, view_state.followed)
        # In a long model each of these takes a dozen passes over all the steps, so it has to be in sight.
        self._is_wanted = view_state.shows_explanation or not is_long(flattened.nodes)
        self._follow_history()
        self._follow_next_hops(flattened, engine)
        is_slow = flattened.nodes.is_hybrid or is_long(flattened.nodes)

        def follow_slow_ones() -> None:
            # These take many slow answers, which would hold up the explanation.
            waits = is_slow and self._is_explaining and not self.explanation.fresh
            self._follow_links(flattened, answer, None if waits else explaining, selected)
            self._follow_conflict(flattened, answer, engine, waits)

        follow_slow_ones()
        if is_slow:
            self._after_explanation = follow_slow_ones
        self._follow_paths(named, *view_state.flat_sides(selection, in_view))
        self._follow_preview(flattened, answer, engine, previewed)

    def _limit_supposed(self, engine: Engine | None) -> None:
        """Start a new cache of supposed answers, if the old is another engine's or has grown large."""
        if engine is not self._supposed_for or len(self._supposed) > _MOST_SUPPOSED:
            self._supposed = {}
            self._supposed_for = engine

    def _asker(self, answer: Answer) -> Callable[[Progress], WhatIf]:
        """Return what gives a job its `WhatIf`, once it has begun on a worker."""
        if not answer.network.nodes.is_hybrid:
            return answer.what_if
        shared = self._supposed if answer.engine is self._supposed_for else None
        return lambda progress: answer.what_if(progress).accepting_rough(shared)

    def _follow_explanation(
        self,
        flattened: Network,
        answer: Answer,
        engine: Engine | None,
        selected: frozenset[Id],
        followed: Statement | None,
    ) -> None:
        self._is_explaining = False
        if self._obstacle or len(selected) > 1:
            self.explanation.clear()
            return
        # A node that is known has nothing to explain, so the one that moved most stands in for it.
        target = min((key for key in selected if not _is_known(flattened, key)), default=self.stand_in)
        step = self._step
        subject = self._shape, target, followed, step
        if engine is None or answer.before is None:
            self.explanation.ask(subject, (answer, engine), None)
            return
        meter = self._meter_for(engine)
        before = answer.before.evidence
        asker = self._asker(answer)

        def work(progress: Progress) -> Explanation:
            after = flattened.evidence
            return explain_last_change(asker(progress), meter, before, after, target, followed, step)

        is_edited = answer.engine is not self._explained.engine and bool(self._explained.before)
        is_slow = (answer is not self._explained and flattened.nodes.is_hybrid) or is_long(flattened.nodes)
        self._explained = answer
        self._is_explaining = True
        self.explanation.ask(subject, (answer, engine), work, unhurried=is_edited or is_slow)

    def _meter_for(self, engine: Engine) -> RouteMeter:
        if self._meter is None or self._meter.engine is not engine:
            self._meter = RouteMeter(engine)
        return self._meter

    def _follow_next_hops(self, flattened: Network, engine: Engine | None) -> None:
        """While findings are being entered in a large network, get ready to explain the next one."""
        nodes = flattened.nodes
        is_plain = not (nodes.is_hybrid or nodes.is_diagram or is_long(nodes))
        pays = len(nodes) > _QUICKLY_EXPLAINED and self._explained.seconds < _TOO_SLOW_TO_ANTICIPATE
        if engine and self._is_explaining and is_plain and pays:
            work = partial(self._meter_for(engine).anticipate, flattened.evidence)
            self._next_hops.ask(None, (self._explained,), work, unhurried=True)
        else:
            self._next_hops.clear()

    def _take_explanation(self) -> None:
        self._follow_history()
        if self._after_explanation is not None:
            self._after_explanation()
        self._arrived()

    def _follow_history(self) -> None:
        explanation = self.explanation.value
        if explanation is None or explanation.step is None or self._meter is None or not self._is_wanted:
            self.history.clear()
            return
        answer = self._explained
        meter = self._meter
        last = explanation.step
        asker = self._asker(answer)

        def work(progress: Progress) -> History:
            return history_of(asker(progress), meter, answer.network.flattened.evidence, last)

        is_ready = self.explanation.fresh
        subject = self._shape, last.subject.node
        self.history.ask(subject, (explanation, is_ready), work if is_ready else None, unhurried=True)

    def _follow_links(
        self, flattened: Network, answer: Answer, engine: Engine | None, selected: frozenset[Id]
    ) -> None:
        asker = self._asker(answer)
        step = self._step

        def work(progress: Progress) -> Links:
            return cause_links(asker(progress), flattened.evidence, selected, step)

        if self._obstacle or not self._is_wanted:
            self.links.clear()
        else:
            subject = self._shape, selected, step
            self.links.ask(subject, (answer, engine), work if engine else None, unhurried=True)

    def _follow_conflict(
        self, flattened: Network, answer: Answer, engine: Engine | None, waits: bool
    ) -> None:
        def work(progress: Progress) -> list[Id]:
            return misfit(answer.what_if(progress), flattened.evidence)

        # A new selection is explained anew, and must not take away a warning that stands.
        is_due = not waits or answer is self._checked_for_conflict
        # The check takes a propagation for each finding, and in a long series some always misfit.
        is_series = answer.network.nodes.has_time and len(flattened.evidence) > _MOST_CHECKED_FOR_CONFLICT
        if engine and len(flattened.evidence) > 1 and is_due and not is_series:
            self._checked_for_conflict = answer
            self.conflict.ask(id(answer), (answer,), work, unhurried=True)
        else:
            self.conflict.clear()

    def _follow_paths(self, network: Network, first: frozenset[Id], second: frozenset[Id]) -> None:
        if first and second:
            self.paths.ask(
                (self._shape, first, second),
                (network.nodes, network.evidence, network.given),
                lambda _: path_report(network.flattened, first, second),
            )
        else:
            self.paths.clear()

    def _follow_preview(
        self, flattened: Network, answer: Answer, engine: Engine | None, previewed: tuple[Id, int] | None
    ) -> None:
        if engine and previewed and _can_observe(flattened, *previewed):
            key, state = previewed
            finding = Finding.of_state(flattened.nodes[key], state)

            def work(progress: Progress) -> Beliefs:
                return engine.infer({**flattened.evidence, key: finding}, progress)

            is_slow = flattened.nodes.is_hybrid or is_long(flattened.nodes)
            self.preview.ask((previewed, id(answer)), (answer,), work, unhurried=is_slow)
        else:
            self.preview.clear()


def _obstacle_to_explaining(network: Network, answer: Answer, view_state: ViewState) -> str:
    """Return the reason why no change can be explained, or nothing if one can."""
    if network.is_graph:
        return "This graph has no numbers. Select two nodes, with Ctrl held, to see the paths between them."
    if not network.evidence:
        if network.nodes.quantities:
            return "Click a curve or a state on any card to observe it. Then this tab says what moved."
        return "Click a state on any card to observe it. Then this tab says what moved."
    if view_state.hidden:
        return "This would give the answer away. Make your guess, and click Reveal."
    if answer.error:
        return "There are no beliefs to explain just now."
    if network.nodes.is_hybrid:
        if answer.worth_refining:
            return "This is a first answer. The explanation follows once it has been refined."
    elif not answer.exact:
        return "The beliefs are sampled, so a change cannot be told from noise."
    if answer.is_for(network) and answer.before is None:
        return "The other findings are possible only with the newest, so it cannot be explained by itself."
    return ""


def _is_known(flattened: Network, key: Id) -> bool:
    finding = flattened.evidence.get(key)
    return (finding is not None and finding.state is not None) or flattened.nodes[key].is_constant


def _can_observe(flattened: Network, key: Id, state: int) -> bool:
    """Return whether it is a state that exists, since an edit may have removed it from under the pointer."""
    nodes = flattened.nodes
    return key in nodes and nodes[key].has_states and state < len(nodes[key].states)
