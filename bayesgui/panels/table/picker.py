"""The top of the Table section: the node's kind of definition, its own controls, and the notation."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from bayesgui.document import Document
from bayesgui.document.editing import commands, formula_commands
from bayesgui.document.editing.cutting import with_needed_cuts
from bayesgui.errors import BayesError
from bayesgui.model import (
    Definition,
    Formula,
    Id,
    Kind,
    Network,
    Node,
    Quantity,
    Table,
    Utility,
    WeightedSum,
)
from bayesgui.model.edits import kinds
from bayesgui.panels.table.controls import Controls
from bayesgui.panels.table.editors import EDITORS, editor_of
from bayesgui.widgets.basics import (
    STRETCH,
    Segmented,
    below,
    column,
    holding,
    label,
    link,
    row,
    show_text,
    transient_menu,
)
from bayesgui.wording import exact, figure

# A conversion that moves no probability by more than this has changed nothing but rounding.
_ROUNDING = 1e-9


class _Conversion(NamedTuple):
    node: Node
    largest_move: float


class KindPicker(QWidget):
    """Shows which kind of definition the selected node has, and turns it into another.

    Its owner places `details`, which has the kind's explanation and a computed kind's controls.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._kind = link("", self._offer_kinds, "The kind of table")
        self._explanation = label(kind="muted")
        self._controls: dict[Callable[[Document], Controls], Controls] = {}
        self.controls: Controls | None = None  # These are the selected node's.
        self._notation = Segmented([exact(0.25), "25%"])
        self._notation.setToolTip("Show and type probabilities as fractions, or in per cent")
        self._notation.chosen.connect(lambda index: document.view_state.set_per_cent(index == 1))
        self._beside = row()
        self._beneath = column(self._explanation, spacing=2)
        self.setLayout(row(self._kind, self._beside, STRETCH, self._notation))
        self.details = holding(self._beneath)

    def take_focus(self, table_row: int | None = None) -> None:
        """Put the keyboard on the kind's controls if they take it, and otherwise on the menu of kinds."""
        self._kind.setFocus()
        if self.controls is not None:
            self.controls.take_focus(table_row)

    def _controls_for(self, node: Node) -> Controls | None:
        make = editor_of(node).controls
        if make is None:
            return None
        if make not in self._controls:
            self._controls[make] = make(self._document)
            place = self._beneath if node.definition.is_computed else self._beside
            place.addWidget(self._controls[make])
        return self._controls[make]

    def show_node(self, node: Node) -> None:
        editor = editor_of(node)
        self._kind.setText(f"{editor.label(node)} ▾")
        is_typed = not (node.definition.is_computed or editor.picks_one_state)
        self._notation.setVisible(is_typed and node.kind is Kind.CHANCE)
        self._notation.set_index(int(self._document.view_state.per_cent))
        own = self.controls = self._controls_for(node)
        for controls in self._controls.values():
            controls.setVisible(controls is own)
        if own is not None:
            own.show_node(node)
        explanation = editor.explanation(node)
        show_text(self._explanation, explanation)
        self.details.setVisible(bool(explanation) or node.definition.is_computed)

    def _offer_kinds(self) -> None:
        node = self._document.stage
        assert node
        menu = transient_menu(self)
        present = editor_of(node).label(node)
        for kind, editor in EDITORS.items():
            if editor.is_offered and _can_become(node, kind):
                action = menu.addAction(editor.label(node), partial(self.convert, node, kind))
                action.setCheckable(True)
                action.setChecked(editor.label(node) == present)
        menu.popup(below(self._kind))

    def convert(self, node: Node, kind: type[Definition]) -> None:
        """Give the node this kind of definition, and say how far its probabilities moved."""
        if EDITORS[kind].label(node) == editor_of(node).label(node):
            return
        document = self._document
        if kind is Quantity:
            formula_commands.make_quantity(document)
        elif issubclass(kind, Formula):
            formula_commands.make_formula(document)
        elif _needs_new_table(node):
            formula_commands.make_table(document)
        else:
            self._convert_table(node, kind)

    def _convert_table(self, node: Node, kind: type[Definition]) -> None:
        document = self._document
        network = document.network
        finish = partial(self._finish, network)
        if node.definition.is_computed or kind.is_computed:
            document.jobs.submit(
                "conversion",
                lambda progress: _converted(network, node.id, kind),
                finish,
                document.refuse,
                "Computing the table",
            )
            return
        try:
            conversion = _converted(network, node.id, kind)
        except BayesError as error:
            document.refuse(error)
        else:
            finish(conversion)

    def _finish(self, before: Network, conversion: _Conversion) -> None:
        document = self._document
        if document.network.nodes is not before.nodes:
            document.tell("The network changed meanwhile, so the kind of table stays as it was.")
            return
        if not document.apply(
            "Change the kind of table", lambda now: with_needed_cuts(now.with_nodes(conversion.node))
        ):
            return
        if before.nodes[conversion.node.id].definition.is_untouched:
            return
        if conversion.largest_move > _ROUNDING:
            moved = f"Some probabilities moved by {figure(conversion.largest_move, 2)}."
            commands.tell_losses(document, [moved])
        else:
            commands.tell_losses(document, opening="The probabilities are unchanged.")


def _can_become(node: Node, kind: type[Definition]) -> bool:
    """Return True if the menu offers this kind. A formula without a table must become a full one first."""
    if kind.kind is not node.kind:
        return False
    if kind is WeightedSum:
        return node.definition.sums_utilities
    if kind is Utility and (node.definition.sums_utilities or node.definition.combines_utilities):
        return False
    return kind in (Table, Utility) or issubclass(kind, Formula) or not _needs_new_table(node)


def _needs_new_table(node: Node) -> bool:
    """Return True if the node is a formula whose table of chances cannot simply be taken over."""
    definition = node.definition
    if node.definition.has_stored_table:
        return False
    if not isinstance(definition, Formula):
        return False
    return definition.is_placeholder or not definition.has_table or node.kind is Kind.UTILITY


def _converted(network: Network, key: Id, kind: type[Definition]) -> _Conversion:
    """Convert a node, and measure how far its probabilities move. This computes both tables."""
    old = network.nodes[key]
    new = kinds.convert(network, key, kind).nodes[key]
    return _Conversion(new, float(abs(new.table.probabilities - old.table.probabilities).max()))
