from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal

from bayesgui.errors import BayesError
from bayesgui.formats.spreadsheet import cause_labels
from bayesgui.formats.typed import parse_probability
from bayesgui.model import Deterministic, Id, Node, Nodes, NoisyMax
from bayesgui.model.tables import SUM_TOLERANCE
from bayesgui.widgets.grid import Cell, GridModel


@dataclass(frozen=True)
class TableCell:
    node: Id
    row: int
    state: int
    formula: str


class TableModel(GridModel):
    """Each table row is a line of fields: its parents' states or its cause, its numbers, and their sum."""

    typed = Signal(int, int, float)  # table row, state, number

    def __init__(self, refuse: Callable[[BayesError], None]) -> None:
        super().__init__()
        self._refuse = refuse
        self.node = Node("None")
        self._parents: list[Node] = []
        self._keys: list[str] = []
        self._causes: list[tuple[str, ...]] = []
        self.transposed = False

    def load(self, node: Node, nodes: Nodes) -> None:
        self.node, parents = node, [nodes[key] for key in node.parents]
        self._parents = parents
        self._causes = cause_labels(nodes, node) if isinstance(node.table, NoisyMax) else []
        self._keys = ["Cause", "State"] if self._causes else [parent.label for parent in parents]
        self.announce(self.oriented(len(node.table.rows), len(self._keys) + len(node.states) + 1))

    def oriented(self, first: int, second: int) -> tuple[int, int]:
        """Between (table row, field) and the view's (row, column), either way."""
        return (second, first) if self.transposed else (first, second)

    def position(self, table_row: int, state: int) -> tuple[int, int]:
        return self.oriented(table_row, len(self._keys) + state)

    def locate(self, row: int, column: int) -> tuple[int, int]:
        """The table row and the nearest state."""
        table_row, field = self.oriented(row, column)
        return max(table_row, 0), min(max(field - len(self._keys), 0), len(self.node.states) - 1)

    def _key(self, table_row: int, position: int) -> str:
        if self._causes:
            return self._causes[table_row][position]
        for later in reversed(self._parents[position + 1 :]):
            table_row //= len(later.states)
        states = self._parents[position].states
        return states[table_row % len(states)]

    def formula(self, table_row: int, state: int) -> str:
        if self._causes:
            cause = " = ".join(self._causes[table_row]) if table_row < len(self._causes) - 1 else "the leak"
            return f"P({cause} alone brings about {self.node.states[state]})"
        given = ", ".join(f"{p.label} = {self._key(table_row, i)}" for i, p in enumerate(self._parents))
        return f"P({self.node.statement(state)}{' | ' if given else ''}{given})"

    def heading(self, section: int, horizontal: bool) -> Cell:
        state = section - len(self._keys)
        if horizontal == self.transposed:
            return Cell("")
        if state < 0:
            return Cell(self._keys[section], tone="muted", left=True)
        if state < len(self.node.states):
            return Cell(self.node.states[state], bold=True, left=self.transposed)
        return Cell("sum", tone="muted", left=self.transposed)

    def cell(self, row: int, column: int) -> Cell:
        table_row, field = self.oriented(row, column)
        state, table = field - len(self._keys), self.node.table
        if state < 0:
            return Cell(self._key(table_row, field), left=not self.transposed)
        if state < len(self.node.states):
            value = float(table.rows[table_row, state])
            if isinstance(table, Deterministic):
                return Cell(
                    "●" if value else "○",
                    bar=value,
                    tone="accent" if value else "rim",
                    tip=self.node.states[state],
                )
            return Cell(_short(value), bar=value, editable=repr(value).removesuffix(".0"))
        total = float(table.rows[table_row].sum())
        if abs(total - 1) > SUM_TOLERANCE:
            use = "rescaled" if total else "as uniform"
            return Cell(
                f"{total:.4g} !",
                tone="orange",
                bold=True,
                tip=f"This row does not sum to 1. It is used {use}.",
            )
        if table.review.flat[table_row]:
            return Cell("review", tone="orange", bold=True, tip="These numbers are placeholders.")
        return Cell("1 ✓", tone="green", tip="This row sums to 1.")

    def accepts(self, text: str) -> bool:
        try:
            parse_probability(text)
        except BayesError as error:
            self._refuse(error)
            return False
        return True

    def enter(self, row: int, column: int, text: str) -> None:
        self.typed.emit(*self.locate(row, column), parse_probability(text))

    def following(self, row: int, column: int) -> tuple[int, int]:
        table_row, state = self.locate(row, column)
        return self.position(*divmod(table_row * len(self.node.states) + state + 1, len(self.node.states)))


def _short(value: float) -> str:
    """Four figures, or more where they would pass for 1."""
    text = f"{value:.4g}"
    return repr(value) if text == "1" and value != 1 else text
