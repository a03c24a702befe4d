"""All that the Edit tab and the drawer show for a node that is a formula."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from bayesgui.document import Document
from bayesgui.document.editing import commands
from bayesgui.document.editing.formula_news import name_to_type
from bayesgui.formulas.tree import parts
from bayesgui.model import Id, Kind, Node, StateFormula
from bayesgui.model.edits import typed_formulas
from bayesgui.model.edits.typed_formulas import selectors_of
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.problems import idle_parents
from bayesgui.model.timeline import drawn_id
from bayesgui.panels.formula.constant import ConstantSlider
from bayesgui.panels.formula.guesses import GuessesForm
from bayesgui.panels.formula.rows import MOST_ROWS_IN_PANEL, states_in_row
from bayesgui.panels.formula.settings import QuantitySettings
from bayesgui.panels.formula.writing import FormulaWriter
from bayesgui.panels.table.controls import Controls
from bayesgui.widgets.basics import STRETCH, below, column, holding, label, link, literal, row, transient_menu
from bayesgui.wording import listed

# From this width on, the preview stands beside the formula.
_WIDE = 660
# A formula with more names, numbers and operators than this is too long for the side panel.
_MOST_PARTS_IN_PANEL = 50
_MOST_OFFERED = 30


def wants_drawer(node: Node) -> bool:
    """Return True if a node's formula is too long for the side panel, or has too many rows."""
    expressions = node.formula.expressions
    if len(expressions) > MOST_ROWS_IN_PANEL:
        return True
    return any(len(list(parts(expression))) > _MOST_PARTS_IN_PANEL for expression in expressions)


class FormulaControls(Controls):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.writer = FormulaWriter(document)
        self.slider = ConstantSlider(document)
        self.settings = QuantitySettings(document)
        self._choose = link("", self._offer_selectors, "Tick a node to have a row for each of its states")
        self._guess = link("From three guesses…", self._ask_for_guesses, "A low, a middle and a high one")
        self.guesses = GuessesForm()
        self.guesses.written.connect(self._use_guesses)
        self.guesses.closed.connect(self._close_guesses)
        self._guessed_for: Id | None = None
        self.remark = label(kind="warning")
        self._remedy = link("", self._accept_formula)
        written = column(
            self.settings,
            self.writer,
            self.slider,
            row(self._choose, self._guess, STRETCH),
            self.guesses,
            self.remark,
            spacing=4,
        )
        written.addLayout(row(self._remedy, STRETCH))
        written.addStretch(1)
        self._halves = column(holding(written), holding(column(self.writer.preview)))
        self.setLayout(self._halves)

    def show_node(self, node: Node) -> None:
        self.writer.show_node(node)
        self.slider.show_node(node)
        self.settings.show_node(self.document.network.nodes[drawn_id(node.id)])
        self._choose.setVisible(bool(self._candidates(node)))
        self._guess.setVisible(node.is_quantity)
        if node.id != self._guessed_for or not node.is_quantity:
            self.guesses.hide()
        self._choose.setText(
            "Rows for the states of ▾" if node.formula.selectors else "One formula for each state of ▾"
        )
        remark, remedy = self._remark_on(node)
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))
        self._remedy.setText(remedy)
        self._remedy.setVisible(bool(remedy))

    def take_focus(self, table_row: int | None = None) -> None:
        self.writer.take_focus(table_row)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _WIDE
        direction = QBoxLayout.Direction
        self._halves.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        self._halves.setSpacing(20 if is_wide else 6)
        self._halves.setStretch(0, 2 if is_wide else 0)
        self._halves.setStretch(1, 1 if is_wide else 0)

    def _ask_for_guesses(self) -> None:
        assert self.document.stage
        self._guessed_for = self.document.stage.id
        self.guesses.begin()

    def _use_guesses(self, formula: str) -> None:
        """Enter the formula. If that moves on to another row, the form stays for that row's guesses."""
        table_row = self.writer.row
        self.writer.enter_text(formula)
        if self.writer.row == table_row:
            self.guesses.hide()
        else:
            self.guesses.begin()

    def _close_guesses(self) -> None:
        self.take_focus()
        self.guesses.hide()

    def _remark_on(self, node: Node) -> tuple[str, str]:
        """Return what is unfinished in a node's formula, and the text of the link that settles it, if any."""
        formula = node.formula
        if isinstance(formula, StateFormula) and formula.stored is not None:
            if formula.is_placeholder:
                return "Its table is used until you give a formula.", ""
            return "A table came with this formula, and is used in its place.", "Use the formula"
        if formula.is_placeholder:
            stand_in = formula_texts(self.document.network.nodes, node)[0]
            if node.later:
                return f"Give the value that it starts from. Until then, {stand_in} stands in.", ""
            return f"Until you give a formula, it is {stand_in}.", ""
        if formula.needs_review:
            return "This has a stand-in for something that was changed or removed.", "It is right as it is"
        named = self.document.named.nodes
        idle_everywhere = idle_parents(named, drawn_id(node.id))
        idle = {
            axis: name_to_type(named, parent)
            for axis, parent in enumerate(node.parents)
            if parent in idle_everywhere
        }
        if unnamed := listed(name for axis, name in idle.items() if axis not in formula.selectors):
            return f"The formula does not name {unnamed}, so that arc has no effect.", ""
        if idle:
            return f"The rows are all alike for {listed(idle.values())}, so that arc has no effect yet.", ""
        return "", ""

    def _accept_formula(self) -> None:
        node = self.document.stage
        assert node
        formula = node.formula
        if isinstance(formula, StateFormula) and formula.stored is not None:
            self.set_definition("Use the formula", node, replace(formula, stored=None))
            commands.tell_losses(self.document, ["The table that came with the formula went."])
        else:
            self.set_definition("Mark as reviewed", node, replace(formula, needs_review=False))

    def _candidates(self, node: Node) -> list[Node]:
        """Return the nodes that could choose among this one's formulas, with its parents first."""
        nodes = self.document.named.nodes
        below_it = nodes.dag.descendants([drawn_id(node.id)])
        others = (nodes[key] for key in dict.fromkeys([*node.parents, *nodes]) if key not in below_it)
        return [other for other in others if not other.is_quantity and other.kind is not Kind.UTILITY]

    def _offer_selectors(self) -> None:
        node = self.document.stage
        assert node
        menu = transient_menu(self)
        candidates = self._candidates(node)
        for other in candidates[:_MOST_OFFERED]:
            action = menu.addAction(literal(other.label), partial(self._toggle_selector, node, other.id))
            action.setCheckable(True)
            action.setChecked(other.id in selectors_of(node))
        if len(candidates) > _MOST_OFFERED:
            menu.addAction("For another node, draw an arc from it").setEnabled(False)
        menu.popup(below(self._choose))

    def _toggle_selector(self, node: Node, parent: Id) -> None:
        document = self.document
        selectors = selectors_of(node)
        if parent not in selectors:
            edit = partial(typed_formulas.choose_by, key=node.id, parent=parent)
            if document.apply("Choose among formulas", edit):
                self.take_focus(0)
            return
        state = states_in_row(node, self.writer.row)[selectors.index(parent)]
        edit = partial(typed_formulas.stop_choosing, key=node.id, parent=parent, state=state)
        if document.apply("Stop choosing among formulas", edit):
            kept = document.named.nodes[parent].statement(state)
            is_idle = node.parents.index(parent) in node.formula.idle_axes
            commands.tell_losses(document, [] if is_idle else [f"Only the formula for {kept} was kept."])
