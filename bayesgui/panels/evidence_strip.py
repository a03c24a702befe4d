"""The row above the canvas that lists the findings."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.document.view_state import Page
from bayesgui.inference import ImpossibleEvidence
from bayesgui.inference.decisions.order import TooEarly
from bayesgui.inference.decisions.strategy import LOCALLY_BEST
from bayesgui.inference.quantities.density import is_density
from bayesgui.model import FindingKind, Id, Kind, Network
from bayesgui.model.evidence import newest_first
from bayesgui.model.timeline import drawn_id
from bayesgui.model.utility_words import worth_name, worth_text
from bayesgui.panels.picking.finding_list import FindingList
from bayesgui.widgets.basics import (
    STRETCH,
    label,
    link,
    literal,
    row,
    show_text,
    styled,
    tooltip,
)
from bayesgui.widgets.names import fitted, shortened
from bayesgui.wording import listed, share, whole

# These are in pixels. The caption, Add and Clear need the reserved width.
_HEIGHT = 37
_RESERVED_WIDTH = 185
_FOLD_WIDTH = 85
_LONGEST_MISFIT = 24
_WIDEST_CHIP = 260
_CHIP_SPACING = 4
_CHIP_PADDING = 46
# No screen has room for more chips than this, so the other findings are only counted.
_MOST_CHIPS = 60
# Findings with a lower logarithm of their probability are too rare for a percentage.
_RAREST = math.log(1e-5)
_ABOUT_DENSITY = (
    "An exact value has no chance of its own, so this is a chance per unit (a density). "
    "It depends on the units, and may be above 1."
)


class _Chip(NamedTuple):
    key: Id
    text: str
    is_mark: bool = False  # whether the node is only marked as given, with no finding


class EvidenceStrip(QFrame):
    """A chip for each finding, and how probable they are. The oldest fold into one if room runs out."""

    page_wanted = Signal(Page)

    def __init__(self, document: Document) -> None:
        super().__init__()
        styled(self, "strip")
        self.setFixedHeight(_HEIGHT)
        self.setMinimumWidth(1)  # The chips fold away, and never hold the window open.
        self._document = document
        self._shown: tuple[list[_Chip], int] = ([], 0)
        self._buttons: dict[_Chip, QWidget] = {}
        self._chips = row(spacing=_CHIP_SPACING)
        self._more = link("", self.list_findings, "List all the findings", "chip")
        self._clear = link(
            "Clear", lambda: commands.clear_evidence(document), "Take back every finding  Ctrl+R"
        )
        self._clear.setAccessibleName("Clear evidence")
        self._add = link("", self.list_findings, "Enter findings from a list of all the nodes  Ctrl+I")
        self._add.setAccessibleName("Add findings")
        self.finding_list: FindingList | None = None
        self._none = label("none yet", "muted", wrap=False)
        self.probability = label(kind="muted", wrap=False)
        self.utility = link("", lambda: self.page_wanted.emit(Page.DECISIONS))
        self.conflict = link(
            "",
            lambda: self.page_wanted.emit(Page.CONFLICT),
            "These findings are unlikely together",
            "caution",
        )
        for control in (self._more, self._add, self._clear, self.utility, self.conflict):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(
            row(
                label("Evidence", "heading", wrap=False),
                self._none,
                self._more,
                self._chips,
                self._add,
                self._clear,
                STRETCH,
                self.conflict,
                self.utility,
                self.probability,
                margins=(12, 4),
            )
        )
        document.changed.connect(self._refresh)

    def list_findings(self) -> None:
        """Open the list of the findings and of all that could be observed, below the strip."""
        if self.finding_list is None:
            self.finding_list = FindingList(self._document, self)
        self.finding_list.open_at(self.mapTo(self.window(), QPoint(8, self.height() + 4)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        network = self._document.network
        chips = self._latest_chips()
        count = len(network.given) + len(network.evidence)
        room = self.width() - _RESERVED_WIDTH
        utility = self._utility_text()
        posteriors = self._document.answer.posteriors
        if posteriors is not None and posteriors.locally_best:
            self.utility.setToolTip(LOCALLY_BEST)
        else:
            self.utility.setToolTip("With every open decision made as well as it can be")
        for remark, text in ((self.utility, utility), (self.conflict, self._conflict_text())):
            remark.setText(literal(text))
            remark.setVisible(bool(text))
            if text:
                room -= remark.sizeHint().width() + 6
        needed = sum(map(self._width_of, chips))
        sentence = self._probability_text()
        has_density = sentence.startswith("Density")
        self.probability.setToolTip(tooltip(_ABOUT_DENSITY if has_density else sentence))
        if needed + self.probability.fontMetrics().horizontalAdvance(sentence) > room:
            sentence = sentence.rpartition(" in ")[2] if sentence.endswith(" of cases") else sentence
            sentence = sentence.replace("Density of the evidence", "Density")
        show_text(self.probability, sentence)
        room -= self.probability.sizeHint().width()
        if needed > room:
            room -= _FOLD_WIDTH
            chips = self._with_step_in_view_last(chips)
        if (chips, room) != self._shown:
            self._shown = chips, room
            self._fill(chips, room)
        folded = count - len(self._buttons)
        self._more.setText(f"{whole(folded)} more" if network.nodes.has_time else f"{whole(folded)} earlier")
        self._more.setVisible(folded > 0)
        self._add.setText("+ Add" if chips else "+ Add findings")
        self._add.setVisible(bool(self._document.network.nodes))
        self._clear.setVisible(bool(chips))
        self._none.setVisible(not chips)

    def _latest_chips(self) -> list[_Chip]:
        """Return the chips of the marks and then of the latest findings, in the order of their arrival."""
        network = self._document.flattened
        marked = sorted(network.given)[-_MOST_CHIPS:]
        marks = [_Chip(key, f"given {network.nodes[key].label}", is_mark=True) for key in marked]
        latest = list(islice(newest_first(network.evidence), _MOST_CHIPS))
        return marks + [self._finding_chip(key) for key in reversed(latest)]

    def _finding_chip(self, key: Id) -> _Chip:
        network = self._document.flattened
        return _Chip(key, network.evidence[key].describe(network.nodes[key]))

    def _with_step_in_view_last(self, chips: list[_Chip]) -> list[_Chip]:
        """Return the chips with the findings of the step in view at the end, which is the last to fold."""
        network = self._document.network
        if not network.nodes.has_time:
            return chips
        copies = map(self._document.in_view.copy, network.nodes)
        in_view = [self._finding_chip(key) for key in copies if key in network.evidence]
        return [chip for chip in chips if chip not in in_view] + in_view

    def _utility_text(self) -> str:
        posteriors = self._document.answer.posteriors
        if posteriors is None or posteriors.expected_utility is None:
            return ""
        nodes = posteriors.nodes
        text = f"{worth_name(nodes).capitalize()} {worth_text(nodes, posteriors.expected_utility)}"
        return f"{text}, locally best" if posteriors.locally_best else text

    def _conflict_text(self) -> str:
        keys = self._document.analyses.conflict.value or ()
        labels = [self._document.flattened.nodes[key].label for key in keys]
        labels = list(shortened(tuple(labels), _LONGEST_MISFIT).values())
        if len(labels) == 1:
            return f"Conflict: {labels[0]} fits least"
        return f"Conflict: {listed(labels, 2)}" if labels else ""

    def _probability_text(self) -> str:
        answer = self._document.answer
        network = self._document.network
        if network.is_graph or not any(_kinds_seen(network)):
            return ""
        if self._document.stale:
            return "…"
        if isinstance(answer.error, TooEarly):
            first, *later = answer.error.decisions
            awaited = f"{1 + len(later)} decisions" if later else f"{first[:20]} to be decided"
            return f"Its probability waits for {awaited}"
        if isinstance(answer.error, ImpossibleEvidence):
            return "This cannot happen"
        if answer.posteriors is None:
            return "P(evidence) is unknown"
        beliefs = answer.posteriors
        if is_density(answer.network.flattened.evidence, answer.priors):
            return f"Density of the evidence {beliefs.evidence_in_words}"
        if beliefs.log_evidence_error or not beliefs.log_evidence > _RAREST:
            return f"P(evidence) {beliefs.evidence_in_words}"
        seen = list(_kinds_seen(network))
        # A likelihood has no scale of its own, so with one the number is no share of cases.
        if FindingKind.LIKELIHOOD in seen:
            return f"P(evidence) {beliefs.evidence_in_words}"
        cases = f"in {share(round(math.exp(beliefs.log_evidence), 14))} of cases"
        if len(seen) < len(network.evidence):
            return f"Given what was done, this happens {cases}"
        return f"This happens {cases}" if len(seen) == 1 else f"Together these happen {cases}"

    def _fill(self, chips: list[_Chip], room: int) -> None:
        """Show as many of the latest chips as fit, reusing the buttons that they have, and fold the rest."""
        spare = self._buttons
        self._buttons = {}
        for chip in reversed(chips):
            room -= self._width_of(chip)
            if room < 0:
                break
            button = self._buttons[chip] = spare.pop(chip) if chip in spare else self._button(chip)
            self._chips.removeWidget(button)
            self._chips.insertWidget(0, button)
            button.show()
        for button in spare.values():
            button.hide()
            button.deleteLater()

    def _width_of(self, chip: _Chip) -> int:
        """Return the room that a chip takes, without making its button."""
        self._more.ensurePolished()
        return min(self._more.fontMetrics().horizontalAdvance(chip.text), _WIDEST_CHIP) + _CHIP_PADDING

    def _button(self, chip: _Chip) -> QWidget:
        others = [other.text for other in self._shown[0]]
        short = fitted(chip.text, others, _WIDEST_CHIP, self.fontMetrics().horizontalAdvance)
        button = link(f"{short}  ×", partial(self._retract, chip), f"Retract {chip.text}", "chip")
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return button

    def _retract(self, chip: _Chip) -> None:
        if chip.is_mark:
            commands.set_given(self._document, self._document.network.given - {chip.key})
        else:
            commands.retract(self._document, [chip.key])


def _kinds_seen(network: Network) -> Iterator[FindingKind]:
    """Yield the kind of each finding that tells of a chance node, and does not force it."""
    for key, finding in network.evidence.items():
        if finding.kind is not FindingKind.INTERVENTION and network.nodes[drawn_id(key)].kind is Kind.CHANCE:
            yield finding.kind
