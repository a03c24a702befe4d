"""The Network menu."""

from functools import partial

from bayesgui.app.action import (
    Action,
    ActionWindow,
    Menu,
    editing,
    has_nodes,
    is_graph,
    nodes_selected,
    one_node_selected,
    selected_node_is,
    with_numbers,
)
from bayesgui.app.actions.roles import MARK_AS, SHOW_EFFECT
from bayesgui.app.actions.time import TIME
from bayesgui.canvas.editing.adding import add_node, add_note
from bayesgui.canvas.editing.renaming import rename
from bayesgui.document.editing import commands, formula_commands, graph_commands
from bayesgui.model import Formula, Kind
from bayesgui.panels.selection.problems import ProblemsSection
from bayesgui.panels.selection.states import StatesSection


def _set_kind(kind: Kind) -> Action:
    return Action(
        f"{kind.value.title()} node",
        partial(_change_kind, kind),
        enabled=one_node_selected,
        checked=lambda w: selected_node_is(kind)(w) and not _is_quantity(w),
    )


def _change_kind(kind: Kind, window: ActionWindow) -> None:
    if kind is Kind.CHANCE and _is_quantity(window):
        formula_commands.make_table(window.document)
    else:
        commands.set_kind(window.document, kind)


def _is_quantity(window: ActionWindow) -> bool:
    node = window.document.node
    return node is not None and node.is_quantity and not is_graph(window)


def _has_states(window: ActionWindow) -> bool:
    return bool(selected_node_is(Kind.CHANCE, Kind.DECISION)(window)) and not _is_quantity(window)


def has_formula(window: ActionWindow) -> bool:
    node = window.document.stage
    return node is not None and isinstance(node.definition, Formula)


def _show_problems(window: ActionWindow) -> None:
    window.document.select([])
    window.panel.reveal(ProblemsSection).list.setFocus()


RENAME = Action(
    "Rename",
    lambda w: rename(w.canvas, min(w.document.selection.boxes)),
    keys=("F2",),
    enabled=lambda w: len(w.document.selection.boxes) == 1,
    on_canvas=True,
)
ADD_NODE = Action("Add node", lambda w: add_node(w.canvas), keys=("N",), on_canvas=True)
ADD_DECISION = Action(
    "Add decision", lambda w: add_node(w.canvas, kind=Kind.DECISION), keys=("D",), on_canvas=True
)
ADD_UTILITY = Action(
    "Add utility", lambda w: add_node(w.canvas, kind=Kind.UTILITY), keys=("U",), on_canvas=True
)
ADD_QUANTITY = Action(
    "Add quantity",
    lambda w: add_node(w.canvas, is_quantity=True),
    keys=("Q",),
    enabled=with_numbers(editing),
    on_canvas=True,
)
ADD_CHILD = Action(
    "Add child",
    lambda w: add_node(w.canvas, parents=sorted(w.document.selection.nodes)),
    keys=("C",),
    enabled=nodes_selected,
    on_canvas=True,
)
ADD_ARC = Action(
    "Add arc to…", lambda w: w.finder.pick_child(), keys=("A",), enabled=one_node_selected, on_canvas=True
)
ADD_NOTE = Action("Add note", lambda w: add_note(w.canvas), keys=("Shift+N",), on_canvas=True)
EDIT_STATES = Action(
    "Edit states",
    lambda w: w.panel.reveal(StatesSection).list.start_editing(0),
    keys=("S",),
    enabled=with_numbers(_has_states),
    on_canvas=True,
)
EDIT_TABLE = Action(
    "Edit table",
    lambda w: w.table_drawer.edit_table(),
    keys=("T", "="),
    enabled=with_numbers(selected_node_is(Kind.CHANCE, Kind.UTILITY)),
    on_canvas=True,
    reworded=lambda w: "Edit formula" if has_formula(w) else "Edit table",
)
MAKE_QUANTITY = Action(
    "Quantity",
    lambda w: formula_commands.make_quantity(w.document),
    enabled=with_numbers(one_node_selected),
    checked=_is_quantity,
)
REVERSE = Action(
    "Reverse arc",
    lambda w: commands.reverse_arc(w.document),
    enabled=lambda w: w.document.selection.arc,
)
PROBLEMS = Action("List problems", _show_problems, enabled=with_numbers(has_nodes))
KIND = Menu("Change to", (*map(_set_kind, Kind), MAKE_QUANTITY))
NETWORK = Menu(
    "&Network",
    (
        ADD_NODE,
        ADD_QUANTITY,
        ADD_DECISION,
        ADD_UTILITY,
        ADD_CHILD,
        ADD_ARC,
        ADD_NOTE,
        None,
        RENAME,
        EDIT_STATES,
        EDIT_TABLE,
        KIND,
        MARK_AS,
        TIME,
        REVERSE,
        None,
        PROBLEMS,
        SHOW_EFFECT,
        Action(
            "Hide numbers, leaving a graph",
            lambda w: graph_commands.make_graph(w.document),
            keywords="new graph without numbers DAG dagitty causal diagram",
            shown=lambda w: not is_graph(w),
        ),
        Action("Add numbers", lambda w: graph_commands.add_numbers(w.document), shown=is_graph),
    ),
)
