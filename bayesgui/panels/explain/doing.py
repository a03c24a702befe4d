"""The section that sets observing a finding beside intervening to bring it about."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from bayesgui.analysis.doing.comparison import Comparison, compare, figure_of, shift_between
from bayesgui.analysis.doing.sides import Infer, Side
from bayesgui.analysis.doing.worked import MOST_GROUPS, Worked
from bayesgui.analysis.movement import Statement
from bayesgui.analysis.shift import MeanShift
from bayesgui.document import Document
from bayesgui.document.derived import Derived
from bayesgui.model import FindingKind, Id, Kind
from bayesgui.model.edits import findings
from bayesgui.panels.explain.finding_picker import FindingPicker
from bayesgui.panels.section import Section
from bayesgui.progress import Progress
from bayesgui.widgets.basics import STRETCH, column, holding, label, row, show_text, styled
from bayesgui.widgets.cards import TextCards
from bayesgui.widgets.choice import Choice
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.hints import Hinted, show_hinted
from bayesgui.wording import figure


class _SideCard(QFrame):
    """The belief that one side gives, in large type, and how it stands to the belief with neither."""

    def __init__(self, heading: str) -> None:
        super().__init__()
        styled(self, "card")
        self._heading = heading
        self._title = label(kind="heading")
        self.figure = label(kind="title")
        self._change = label(kind="muted")
        self.setLayout(column(self._title, self.figure, self._change, STRETCH, spacing=0, margins=(10, 6)))

    def show_side(self, side: Side, neither: Side, subject: Statement, is_entered: bool) -> None:
        self._title.setText(f"{self._heading} · ENTERED" if is_entered else self._heading)
        self.figure.setText(figure_of(side, subject))
        self._change.setText(_change_text(side, neither, subject))


class DoingSection(Section):
    """Compares seeing with doing, for the belief that the tab explains."""

    id = "doing"
    title = "Seeing versus doing"
    starts_open = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._switch = self.add_link("", self._enter_other_side)
        self.picker = FindingPicker()
        self.target_states = Choice[int]("State of the target")
        self._target_name = label(kind="muted")
        self._target_line = holding(row(self._target_name, self.target_states))
        self._message = label(kind="muted")
        self.headline = label(kind="strong")
        self.seeing = _SideCard("SEEING")
        self.doing = _SideCard("DOING")
        self._reason = label()
        self.cards = TextCards()
        self._about_adjustment = label()
        self.groups = ResultView("Adjustment", MOST_GROUPS)
        self._sums = label(kind="strong")
        self._notes = label(kind="muted")
        sides = row(self.seeing, self.doing)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        adjustment = self._about_adjustment, self.groups, self._sums
        self._results = holding(
            column(self.headline, sides, self._reason, self.cards, *adjustment, self._notes)
        )
        self.add(self.picker, self._target_line, self._message, self._results)
        self._comparison = Derived[Comparison](document.jobs, "seeing versus doing", self.follow)
        self._awaits_scroll = False  # The section's height is known only once its answer has come.
        self._subject: Statement | None = None
        self._picked_subject: Statement | None = None  # It counts only while the tab explains nothing.
        self.picker.chosen.connect(self.follow)
        self.target_states.activated.connect(self._pick_target_state)
        self.cards.pointed.connect(self._spotlight_path, Qt.ConnectionType.QueuedConnection)

    def set_open(self, is_open: bool) -> None:
        """Fold or unfold the section. It lies low on the tab, so it would unfold out of sight."""
        self._awaits_scroll = is_open and not self.is_open
        super().set_open(is_open)

    def applies(self) -> bool:
        return can_compare(self.document)

    def request(self) -> None:
        document = self.document
        network = document.flattened
        answer = document.answer
        self._subject = subject = self._find_subject()
        if subject is None:
            self._comparison.clear()
            return
        key, finding = self.picker.finding(network, subject.node, answer.priors, document.in_view.step)
        if finding is None:
            self._comparison.clear()
            return
        engine = answer.engine if answer.is_for(document.network) else None

        def work(progress: Progress) -> Comparison:
            assert engine is not None
            infer: Infer = partial(engine.infer, progress=progress)
            if network.nodes.is_hybrid:
                infer = answer.what_if(progress).accepting_rough()
            return compare(engine, infer, {**network.evidence, key: finding}, key, subject, progress)

        inputs = network.nodes, document.network.evidence, engine
        question = document.network.flat.shape, key, finding.weights, finding.value, subject
        self._comparison.ask(question, inputs, work if engine else None)

    def inputs(self) -> tuple[object, ...]:
        comparison = self._comparison
        hidden = self.document.view_state.hidden
        return (
            *super().inputs(),
            comparison.value,
            comparison.error,
            hidden,
            self._subject is None,
            self.picker.problem,
        )

    def stale(self) -> bool:
        return not self._comparison.fresh

    def greyed(self) -> QFrame:
        return self._results

    def leave(self) -> None:
        self._comparison.clear()

    def refresh(self) -> None:
        comparison = self._comparison.value
        message = self._obstacle()
        if self._awaits_scroll and (comparison or message):
            self._awaits_scroll = False
            self.scroll_wanted.emit(self.title)
        self.picker.setVisible(self._subject is not None)
        show_hinted(self._message, Hinted(hint=message) if self._subject is None else Hinted(message))
        is_shown = comparison is not None and not message
        self._results.setVisible(is_shown)
        self._show_switch(comparison if is_shown else None)
        if comparison is None or message:
            return
        sides = comparison.sides
        entered = self._entered_side(comparison)
        self.headline.setText(comparison.headline)
        for card, side in ((self.seeing, sides.seeing), (self.doing, sides.doing)):
            card.show_side(side, sides.neither, comparison.subject, side is entered)
        show_text(self._reason, comparison.reason)
        self.cards.set_texts(
            [
                (door.text, "" if self._is_hidden(door.path[1]) else door.detail)
                for door in comparison.back_doors
            ]
        )
        self._show_adjustment(comparison)
        show_text(self._notes, " ".join(comparison.notes))

    def _find_subject(self) -> Statement | None:
        """Return the belief that the tab explains. Failing that, offer the selected node's states."""
        explanation = self.document.analyses.explanation
        nodes = self.document.flattened.nodes
        subject = explanation.value.subject if explanation.value else None
        if subject is None and not explanation.fresh:
            subject = self._subject
        if subject and (subject.node not in nodes or subject.state >= len(nodes[subject.node].states)):
            subject = None
        selected = self.document.asked_about
        if subject is None and selected is not None and selected.kind is not Kind.UTILITY:
            subject = Statement(selected.id, 0)
            picked = self._picked_subject
            if picked and picked.node == selected.id and picked.state < len(selected.states):
                subject = picked
            name = self.document.names.of(selected)
            self._target_name.setText(f"Effect on {name}" if selected.is_quantity else f"Effect on {name} =")
            self.target_states.offer(dict(enumerate(selected.states)), subject.state)
            self._target_line.show()
            self.target_states.setVisible(not selected.is_quantity)
        elif explanation.fresh:
            self._target_line.hide()
        return subject

    def _pick_target_state(self) -> None:
        assert self._subject is not None
        self._picked_subject = Statement(self._subject.node, self.target_states.key)
        self.follow()

    def _obstacle(self) -> str:
        """Return why there is no comparison to show, or nothing if there is one or will be."""
        if self._subject is None:
            return "Select a node, to compare what seeing and doing would make of it."
        comparison = self._comparison.value
        given_away = [self._subject.node]
        if comparison is not None and comparison.sides.forced.sets_distribution:
            given_away.append(comparison.sides.node.id)
        for key in given_away:
            if self._is_hidden(key):
                return f"Reveal {self.document.flattened.nodes[key].label} first: this would give it away."
        return self.picker.problem or str(self._comparison.error or "")

    def _is_hidden(self, key: Id) -> bool:
        return self.document.in_view.origin(key) in self.document.view_state.hidden

    def _show_adjustment(self, comparison: Comparison) -> None:
        worked = comparison.worked
        if any(map(self._is_hidden, worked.members)):
            worked = Worked("The adjustment is left out, since it would give a hidden belief away.")
        nodes = comparison.nodes
        show_text(self._about_adjustment, worked.text)
        headings = [Cell(nodes[key].label, left=True) for key in worked.members]
        headings.append(Cell("Mean" if nodes[comparison.subject.node].is_quantity else "Rate"))
        if not comparison.sides.forced.sets_distribution:
            headings.append(Cell("Seeing", tip="The weight that seeing gives the group"))
        headings.append(Cell("Doing", tip="The weight that doing gives the group"))
        lines = []
        for group in worked.groups:
            pairs = zip(worked.members, group.states, strict=True)
            line = [Cell(nodes[key].states[state], left=True) for key, state in pairs]
            line.append(Cell(worked.written(group.rate)))
            weights = group.seeing_weight, group.doing_weight
            lines.append(line + [Cell(figure(weight, 3), weight) for weight in weights if weight is not None])
        self.groups.fill(headings, lines)
        show_text(self._sums, "\n".join(worked.sums))

    def _entered_side(self, comparison: Comparison) -> Side | None:
        """Return the side whose finding is in the evidence, or None if the finding is only supposed."""
        sides = comparison.sides
        entered = self.document.flattened.evidence.get(sides.node.id)
        side = sides.doing if entered and entered.kind is FindingKind.INTERVENTION else sides.seeing
        return side if entered and entered == side.finding else None

    def _other_side(self, comparison: Comparison) -> Side:
        """Return the side that the link enters: seeing, unless that is entered or cannot be."""
        sides = comparison.sides
        entered = self._entered_side(comparison)
        if entered is sides.seeing or (entered is None and sides.seeing.beliefs is None):
            return sides.doing
        return sides.seeing

    def _show_switch(self, comparison: Comparison | None) -> None:
        if comparison is None:
            self._switch.setVisible(not self._comparison.fresh and bool(self._switch.text()))
            return
        side = self._other_side(comparison)
        if self._entered_side(comparison) is None:
            text = "Intervene" if side is comparison.sides.doing else "Observe it"
        else:
            text = "Intervene instead" if side is comparison.sides.doing else "Observe instead"
        self._switch.setText(text)
        self._switch.setVisible(side.beliefs is not None)

    def _enter_other_side(self) -> None:
        comparison = self._comparison.value
        if comparison is None or not self._comparison.fresh:
            return
        key = comparison.sides.node.id
        finding = self._other_side(comparison).finding
        self._awaits_scroll = True  # The sections above will change their height.
        self.apply("Change evidence", lambda network: findings.set_finding(network, key, finding))

    def _spotlight_path(self, card: int) -> None:
        """Light up on the canvas the back door whose card is under the pointer, if there is one."""
        comparison = self._comparison.value
        back_doors = comparison.back_doors if comparison else ()
        arcs = back_doors[card].arcs if 0 <= card < len(back_doors) else []
        self.document.view_state.set_spotlight(set(arcs))


def can_compare(document: Document) -> bool:
    """Return True if there are numbers, a finding to take and a target, and at most one node is selected."""
    network = document.network
    copy_counts = (len(network.flat.copies(key)) for key in network.nodes.chances[:2])
    has_two = sum(copy_counts) > 1
    return not network.is_graph and has_two and len(document.selection.nodes) <= 1


def _change_text(side: Side, neither: Side, subject: Statement) -> str:
    if side.beliefs is None:
        return "no answer"
    if neither.beliefs is None:
        return ""
    before = figure_of(neither, subject)
    shift = shift_between(neither, side, subject)
    if shift is None:
        return f"{before} with neither"
    if shift.direction > 0:
        return f"▲ from {before}"
    if shift.direction < 0:
        return f"▼ from {before}"
    if isinstance(shift, MeanShift) and shift.move.widening:
        return f"spread {shift.spread_from_to}"
    return "no change"
