"""The section that ranks nodes by how much observing them would tell about a target."""

from functools import partial
from itertools import islice

from PySide6.QtCore import QModelIndex

from bayesgui.analysis.questions.at_step import at_step_in_words, only_at
from bayesgui.analysis.questions.checks import Checks, about_held_policy, rank_checks
from bayesgui.analysis.questions.on_grids import possible_targets
from bayesgui.analysis.questions.spread import Narrowing
from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.document.marks import Marks
from bayesgui.inference.decisions.order import decisions_before, decisions_named, steered
from bayesgui.inference.quantities.wording import error_in_words, rounded_value
from bayesgui.model import Id, Kind, Network, Node
from bayesgui.model.evidence import kind_when_seen
from bayesgui.panels.analyse.value_entry import ValueEntry
from bayesgui.panels.picker import NodePicker
from bayesgui.panels.question import Posed, Question, Rows
from bayesgui.widgets.basics import label, literal, transient_menu
from bayesgui.widgets.grids.grid import ResultView
from bayesgui.widgets.grids.grid_model import Cell
from bayesgui.widgets.hints import Hinted, hinted_label
from bayesgui.wording import figure, listed, localised, share

_MOST_TAGGED = 3
_OBSERVE_COLUMN = 3
_ABOUT_BITS = (
    "Bits are mutual information with the target, given the present evidence. "
    "The share is of all that is still uncertain about it."
)
_ABOUT_DIAGNOSIS = "This is about one target. For all the faults at once, choose Analyse → Diagnose."
_ABOUT_SPREAD = (
    "The spread is the target's sd once the node is known, on average over what it could turn out to be. "
    "The share is how much smaller that is than now."
)


class ChecksSection(Question[Checks | Narrowing]):
    id = "checks"
    title = "Most telling first"
    caption = "What to check next"
    activity = "Ranking what to check next"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.picker = NodePicker(document, "Target", follows_watch_list=True)
        self.view = ResultView("Checks", most_rows=12)
        self._to_diagnosis = hinted_label(Hinted(hint=_ABOUT_DIAGNOSIS))
        self.add_controls(self.picker, self._to_diagnosis)
        self._note = label(kind="muted")
        self.add_results(self.view, self._note)
        self.picker.chosen.connect(self.follow)
        self.view.chosen.connect(self._clicked)

    def pose(self) -> Posed[Checks | Narrowing]:
        network = self.document.flattened
        self._to_diagnosis.setVisible(len(self.document.network.nodes.faults) > 1)
        targets = possible_targets(network.nodes)
        if not targets:
            return None, "This needs a chance node."
        target = self.picker.pick_among(targets, network.evidence).id
        step = self.document.in_view.step
        return (target, step), partial(rank_checks, evidence=network.evidence, target=target, step=step)

    def subject(self) -> str:
        network = self.document.flattened
        targets = possible_targets(network.nodes)
        return self.picker.foreseen(targets, network.evidence) if targets else ""

    def present(self, network: Network, checks: Checks | Narrowing) -> Marks:
        nodes = network.nodes
        shares = _shares(checks)
        best_shares = {key: shares[key] for key in islice(shares, _MOST_TAGGED) if shares[key]}
        is_of_spread = isinstance(checks, Narrowing)
        self.sentence.setText(_advice(network, checks, best_shares, self.document.in_view.step))
        note = _ABOUT_SPREAD if is_of_spread else _ABOUT_BITS
        when = at_step_in_words(nodes, self.document.in_view.step)
        if when:
            note = f"This ranks what can be observed{when}, which is the step in view. {note}"
        self._note.setText(note)
        measures = ("Spread", "Down by") if is_of_spread else ("Bits", "Share")
        self.view.fill(
            [Cell("Node", left=True), *map(Cell, measures), Cell("")],
            [
                [
                    Cell(nodes[key].label, left=True),
                    _measure_cell(nodes[checks.target], checks, key),
                    Cell(share(shares[key]), shares[key]),
                    Cell("Observe ▾", tone="accent"),
                ]
                for key in shares
            ],
        )
        tags = {key: (f"{rank}. {share(shares[key])}", "green") for rank, key in enumerate(best_shares, 1)}
        tags[checks.target] = ("target", "accent")
        return Marks(nodes, tags=tags)

    def rows(self, network: Network, checks: Checks | Narrowing) -> Rows:
        target = network.nodes[checks.target]
        if isinstance(checks, Narrowing):
            in_unit = f", in {target.unit}" if target.unit else ""
            yield "node", f"sd of {target.label} that is left{in_unit}", "share by which it shrinks"
        else:
            yield "node", f"bits about {target.label}", "share of its uncertainty"
        measures = checks.left if isinstance(checks, Narrowing) else checks.bits
        for key, part in _shares(checks).items():
            yield network.nodes[key].label, measures[key], part

    def _clicked(self, index: QModelIndex) -> None:
        if not self.answer:
            return
        network, checks = self.answer
        key = list(_shares(checks))[index.row()]
        if index.column() == _OBSERVE_COLUMN:
            self._offer_states(network.nodes[key], index)
        else:
            self.picker.ignore(key)
            self.visit(key)

    def _offer_states(self, node: Node, index: QModelIndex) -> None:
        if node.is_quantity:
            ValueEntry(self, self.document, node.id).open_at(self.view.below(index))
            return
        menu = transient_menu(self)
        kind = kind_when_seen(self.document.network.evidence, node.id)
        for state, name in enumerate(node.states):
            menu.addAction(literal(name), partial(commands.toggle_state, self.document, node.id, state, kind))
        menu.popup(self.view.below(index))


def _shares(checks: Checks | Narrowing) -> dict[Id, float]:
    """Return the share of the target's entropy, or of its sd, that observing each node would remove."""
    if isinstance(checks, Narrowing):
        return {key: checks.shrinkage(key) / checks.curve.sd for key in checks.left}
    return {key: checks.share(key) for key in checks.bits}


def _measure_cell(target: Node, checks: Checks | Narrowing, key: Id) -> Cell:
    if isinstance(checks, Narrowing):
        return Cell(target.with_unit(rounded_value(checks.curve, checks.left[key])))
    return Cell(_bits_text(checks.bits[key]), tip=f"{figure(checks.bits[key])} bits")


def _advice(network: Network, checks: Checks | Narrowing, best_shares: dict[Id, float], step: int) -> str:
    """Say what to check next, and which nodes cannot be ranked until a decision is made."""
    nodes = network.nodes
    target = nodes[checks.target]
    decision_before = steered(nodes, network.evidence)
    waiting = only_at(nodes, decision_before, step)
    unranked = [key for key in waiting if nodes[key].kind is Kind.CHANCE and not nodes[key].faulty]
    if target.id in unranked:
        unranked.remove(target.id)
    when = at_step_in_words(nodes, step)
    moment = when or " now"
    if best_shares and isinstance(checks, Narrowing):
        best = next(iter(best_shares))
        now, left = (rounded_value(checks.curve, sd) for sd in (checks.curve.sd, checks.left[best]))
        text = (
            f"Check {nodes[best].label} next. On average, it would shrink the spread of {target.label} "
            f"from ±{now} to ±{target.with_unit(left)}."
        )
        if not checks.left[best]:
            text = f"Check {nodes[best].label} next. It would settle {target.label}."
        elif checks.curve.is_rough:
            text += f" The spread {error_in_words(checks.curve, target.unit)}."
    elif best_shares:
        best = next(iter(best_shares))
        text = (
            f"Check {nodes[best].label} next. On average, it would remove {share(best_shares[best])} "
            f"of the uncertainty about {target.label}."
        )
    elif set(nodes.faults) - {target.id}:
        text = f"Faults aside, nothing that can be observed{moment} would tell about {target.label}."
    elif unranked or target.id in decision_before:
        text = f"Nothing that can be observed{moment} would tell about {target.label}."
    else:
        text = f"No further observation{when} would tell anything about {target.label}."
    if held := about_held_policy(nodes, network.evidence, target.id):
        text += f" {held}"
    if unranked:
        names = listed((nodes[key].label for key in unranked), 3)
        decisions = decisions_named(nodes, decisions_before(nodes, network.evidence, unranked))
        text += f" To rank {names} too, first decide {decisions}."
    return text


def _bits_text(bits: float) -> str:
    if bits >= 0.0005:
        return localised(f"{bits:.3f}")
    return localised("<0.001" if bits else "0")
