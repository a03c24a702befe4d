"""The controls of a ranked node: a weight and a direction for each parent, a rule, and the doubt."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QToolButton, QWidget

from bayesgui.document import Document
from bayesgui.errors import BayesError
from bayesgui.formats.typed import parse_real
from bayesgui.model import Id, Network, Node, Ranked
from bayesgui.model.definitions.ranked import MOST_DOUBT, Rule
from bayesgui.model.ordering import Order
from bayesgui.panels.table.computed_rows import ComputedRows
from bayesgui.panels.table.controls import Controls
from bayesgui.panels.table.orders import add_orders, by_names, goes_against_names, order_text, with_order
from bayesgui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    Field,
    Segmented,
    Slider,
    below,
    column,
    empty,
    holding,
    label,
    link,
    literal,
    row,
    show_text,
    styled,
    tooltip,
    transient_menu,
)
from bayesgui.widgets.grids.grid import GridView
from bayesgui.wording import exact, figure

_STEPS = 100
_LONGEST_STATE_NAME = 14
_WEIGHT_WIDTH = 56
_MOST_ROWS = 9
_MOST_ROWS_BESIDE = 6
# The side panel has room for so many columns, and the drawer for the controls of so many parents.
_MOST_COLUMNS = 5
_MOST_PARENTS_IN_DRAWER = 5
# With this much room, as in the drawer, the table stands beside the controls.
_WIDTH_FOR_BESIDE = 680
_CONTROLS_WIDTH = 340
_RULE_MEANINGS = {
    Rule.MEAN: "A strong parent makes up for a weak one.",
    Rule.WEAKEST: "One weak parent drags it down, the more so the heavier it is.",
    Rule.STRONGEST: "One strong parent lifts it, the more so the heavier it is.",
    Rule.MIX: "",  # Its slider says it.
}


def wants_drawer(node: Node) -> bool:
    """Return True if the side panel is too narrow for this ranked node's table, and the drawer would do."""
    is_too_wide = len(node.parents) + len(node.states) > _MOST_COLUMNS
    return is_too_wide and 0 < len(node.parents) <= _MOST_PARENTS_IN_DRAWER


class RankedControls(Controls):
    """The judgements that define the node, and the table that follows from them."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._key: Id = 0
        self._parents: tuple[Id, ...] = ()
        self._gesture = object()
        self.own_order = link("", self._offer_own_order, "Which of the node's states is the high end")
        self._scale = label(kind="muted")
        self._by_names = link("Order all the states by their names", self._order_by_names)
        self._no_parents = label("Draw arcs into it from the nodes that raise or lower it.", "muted")
        self._names: list[ElidedLabel] = []
        self.directions: list[QToolButton] = []
        self.weights: list[Field] = []
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(2)
        self._grid.setHorizontalSpacing(14)
        self._grid.setColumnStretch(0, 1)
        self.rule = Segmented(rule.label for rule in Rule)
        self._meaning = label(kind="muted")
        self.mix = Slider("From the weakest to the strongest", _STEPS)
        self._mix_row = holding(row(label("Weakest", wrap=False), self.mix, label("Strongest", wrap=False)))
        self.doubt = Slider("Doubt", _STEPS)
        self.doubt.setToolTip(tooltip("How far it strays from the rule: an sd, on a scale from 0 to 1"))
        self._doubt_figure = label(kind="muted", wrap=False)
        self._doubt_figure.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.000"))
        self.refusal = label(kind="refusal")
        self.rows = ComputedRows()
        self.table = GridView(self.rows, "The table that follows", most_rows=_MOST_ROWS)
        self._judgements = holding(
            column(
                row(self.own_order, self._scale),
                row(self._by_names, STRETCH),
                self._no_parents,
                self._grid,
                self.refusal,
                self.rule,
                self._meaning,
                self._mix_row,
                row(label("Doubt", wrap=False), self.doubt, self._doubt_figure),
                STRETCH,
                spacing=4,
            )
        )
        self._layout = column(self._judgements, column(self.table, STRETCH), spacing=10)
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        self.rule.chosen.connect(lambda index: self._change("Change rule", rule=list(Rule)[index]))
        self.doubt.valueChanged.connect(self._slide_doubt)
        self.mix.valueChanged.connect(self._slide_mix)
        for slider in (self.doubt, self.mix):
            slider.sliderPressed.connect(self._begin_gesture)

    @property
    def _node(self) -> Node:
        return self.document.named.nodes[self._key]

    @property
    def _ranked(self) -> Ranked:
        definition = self._node.definition
        assert isinstance(definition, Ranked)
        return definition

    @property
    def _family(self) -> list[Node]:
        return [self.document.named.nodes[key] for key in (*self._parents, self._key)]

    def take_focus(self, table_row: int | None = None) -> None:
        first = self.weights[0] if self.weights else self.own_order
        first.setFocus()

    def show_node(self, node: Node) -> None:
        if (node.id, node.parents) != (self._key, self._parents):
            self._make_rows(node)
        ranked = self._ranked
        nodes = self.document.named.nodes
        self.refusal.hide()
        self.own_order.setText(literal(f"High end: {_top(node, ranked.orders[-1])} ▾"))
        self._scale.setText(order_text(node, ranked.orders[-1]))
        self._by_names.setVisible(goes_against_names(self._family, ranked.orders))
        self._no_parents.setVisible(not node.parents)
        for axis, key in enumerate(node.parents):
            self._show_parent(axis, nodes[key])
        self.rule.set_index(list(Rule).index(ranked.rule))
        show_text(self._meaning, _RULE_MEANINGS[ranked.rule])
        self._mix_row.setVisible(ranked.rule is Rule.MIX)
        with QSignalBlocker(self.doubt), QSignalBlocker(self.mix):
            self.doubt.setValue(round(ranked.doubt / MOST_DOUBT * _STEPS))
            self.mix.setValue(round(ranked.strongest_share * _STEPS))
        self._doubt_figure.setText(figure(ranked.doubt, 3))
        self.rows.load(self._node, nodes, self.document.view_state.per_cent)
        if not (self.doubt.isSliderDown() or self.mix.isSliderDown()):
            self.table.fit()

    def minimumSizeHint(self) -> QSize:
        """Ask for no more width than the controls need, so that the table can move back beneath them."""
        return QSize(self._judgements.minimumSizeHint().width(), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.width() >= _WIDTH_FOR_BESIDE:
            self._layout.setDirection(QBoxLayout.Direction.LeftToRight)
            self._judgements.setMaximumWidth(_CONTROLS_WIDTH)
            self._layout.setStretch(0, 1)
            self.table.most_rows = _MOST_ROWS_BESIDE
        else:
            self._layout.setDirection(QBoxLayout.Direction.TopToBottom)
            self._judgements.setMaximumWidth(_WIDTH_FOR_BESIDE)
            self._layout.setStretch(0, 0)
            self.table.most_rows = _MOST_ROWS
        self.table.fit()

    def _make_rows(self, node: Node) -> None:
        for field in self.weights:
            field.blockSignals(True)  # Half-typed text is for a parent that is no longer in this row.
        empty(self._grid)
        self._key = node.id
        self._parents = node.parents
        axes = range(len(node.parents))
        self._names = [styled(ElidedLabel(), "") for _ in axes]
        self.directions = [link("", partial(self._offer_direction, axis)) for axis in axes]
        self.weights = [Field() for _ in axes]
        titles = ("Parent", "Raises it when", "Weight") if node.parents else ()
        headings = [label(title, "muted", wrap=False) for title in titles]
        for place, heading in enumerate(headings):
            self._grid.addWidget(heading, 0, place)
        last: QWidget = self.own_order
        for axis, field in enumerate(self.weights):
            field.setFixedWidth(_WEIGHT_WIDTH)
            field.editingFinished.connect(partial(self._type_weight, axis))
            for place, widget in enumerate((self._names[axis], self.directions[axis], field)):
                self._grid.addWidget(widget, axis + 1, place)
            QWidget.setTabOrder(last, self.directions[axis])
            QWidget.setTabOrder(self.directions[axis], field)
            last = field
        # New widgets wait for the event loop to be shown, and the drawer measures its height before that.
        for widget in (*headings, *self._names, *self.directions, *self.weights):
            widget.show()

    def _show_parent(self, axis: int, parent: Node) -> None:
        order = self._ranked.orders[axis]
        self._names[axis].setText(parent.label)
        self._names[axis].setToolTip(tooltip(parent.label))
        direction = self.directions[axis]
        direction.setText(literal(f"{_top(parent, order)} ▾" if len(order) > 1 else "never"))
        direction.setEnabled(len(order) > 1)
        direction.setToolTip(tooltip(f"From lowering it to raising it: {order_text(parent, order)}"))
        direction.setAccessibleName(f"{parent.label} raises it when {parent.states[order[-1]]}")
        self.weights[axis].setText(exact(self._ranked.weights[axis]))
        self.weights[axis].setAccessibleName(f"Weight of {parent.label}")

    def _change(self, name: str, gesture: Hashable = None, **fields: Any) -> None:
        """Change some fields of the definition, as an undo step with this name."""

        def edit(network: Network) -> Network:
            node = network.nodes.get(self._key)
            if node is None or node.parents != self._parents or not isinstance(node.definition, Ranked):
                return network
            return network.with_nodes(replace(node, definition=replace(node.definition, **fields)))

        self.document.apply(name, edit, gesture, report=self._refuse)

    def _refuse(self, error: BayesError) -> None:
        show_text(self.refusal, str(error))

    def _type_weight(self, axis: int) -> None:
        field = self.weights[axis]
        node = self.document.network.nodes.get(self._key)
        if not field.isModified() or node is None or not isinstance(node.definition, Ranked):
            return
        field.setModified(False)
        weights = list(node.definition.weights)
        try:
            weights[axis] = parse_real(field.text())
        except BayesError as error:
            self._refuse(error)
        else:
            self.refusal.hide()
            self._change("Set weight", weights=tuple(weights))
        field.setText(exact(self._ranked.weights[axis]))

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _slide_doubt(self, position: int) -> None:
        gesture = (self._gesture, self._key, "doubt")
        self._change("Set doubt", gesture, doubt=position * MOST_DOUBT / _STEPS)

    def _slide_mix(self, position: int) -> None:
        self._change("Set mix", (self._gesture, self._key, "mix"), strongest_share=position / _STEPS)

    def _order_by_names(self) -> None:
        self._change("Order by names", orders=by_names(self._family, self._ranked.orders))

    def _offer_own_order(self) -> None:
        self._offer_orders(self._node, len(self._parents), self.own_order)

    def _offer_direction(self, axis: int) -> None:
        self._offer_orders(self.document.named.nodes[self._parents[axis]], axis, self.directions[axis])

    def _offer_orders(self, member: Node, axis: int, anchor: QWidget) -> None:
        orders = self._ranked.orders

        def choose(order: Order) -> None:
            self._change("Change direction", orders=with_order(orders, axis, order))

        menu = transient_menu(self)
        add_orders(menu, member, orders[axis], choose)
        menu.popup(below(anchor))


def _top(node: Node, order: Order) -> str:
    name = node.states[order[-1]]
    return name if len(name) <= _LONGEST_STATE_NAME else f"{name[: _LONGEST_STATE_NAME - 1]}…"
