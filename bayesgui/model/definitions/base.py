"""What every kind of node provides, so that other code need not ask which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from bayesgui.errors import BayesError
from bayesgui.model.definitions.changes import Change, Domain

if TYPE_CHECKING:
    from bayesgui.model.tables import AnyTable

Floats = NDArray[np.float64]
RowNumbers = NDArray[np.intp]

NO_ROWS: RowNumbers = np.empty(0, dtype=np.intp)


class Kind(Enum):
    """The part that a node plays in a network."""

    CHANCE = "chance"
    DECISION = "decision"
    UTILITY = "utility"


class NodeLike(Protocol):
    """As much of a node as a definition needs to see."""

    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str: ...

    @property
    def states(self) -> tuple[str, ...]: ...

    @property
    def parents(self) -> tuple[int, ...]: ...

    @property
    def domain(self) -> Domain: ...

    def statement(self, state: int) -> str: ...


class Definition(ABC):
    """What the user wrote for a node: a table of numbers, or a rule that a table is computed from.

    It is immutable, and compares by value. Only `table` and `converted_from` may be slow, so the GUI thread
    may ask for anything else. An axis is a parent's place among the node's parents.
    """

    # What sentences call this kind, as in "Noisy-MAX nodes become full tables".
    name: ClassVar[str]
    kind: ClassVar[Kind] = Kind.CHANCE
    # A sentence that a report prints above the table, if its rows need explaining.
    caption: ClassVar[str] = ""
    # The table is derived, so its numbers cannot be typed, and only workers may ask for it.
    is_computed: ClassVar[bool] = False
    # It has no table at all, which only a graph without numbers allows.
    is_blank: ClassVar[bool] = False
    # The node's value is a number, and its states are only intervals that tables and decisions see it by.
    is_quantity: ClassVar[bool] = False
    # Learning and tuning may replace its numbers.
    learnable: ClassVar[bool] = False
    # It is no more than a full table of probabilities, so learning may count its rows and choose its parents.
    is_plain_table: ClassVar[bool] = False
    # Its table knows how many cases stand behind each row.
    has_counts: ClassVar[bool] = False
    # Its table has a row for each combination of parent states.
    has_row_per_combination: ClassVar[bool] = True
    # Utilities may be among its parents.
    takes_utilities: ClassVar[bool] = False

    # The number of states of each parent, and last of the node.
    shape: tuple[int, ...]
    # How many numbers its table holds.
    size: int

    @classmethod
    def converted_from(cls, old: "Definition", domains: tuple[Domain, ...]) -> "Definition":
        """Return the definition of this kind that comes nearest to `old`. By default it raises BayesError.

        It is called when the user picks this kind. `domains` has each parent's, and last the node's own.
        """
        raise BayesError(f"A node cannot be turned into the kind “{cls.name}”.")

    @property
    def has_stored_table(self) -> bool:
        """Whether it is a formula with a table beside it, which is used in its place."""
        return False

    @property
    def has_table(self) -> bool:
        """False for a quantity, and for a formula of one. Asking those for a `table` raises BayesError."""
        return True

    @property
    def sums_utilities(self) -> bool:
        """Whether its parents are utilities, and its table has a weight for each."""
        return False

    @property
    def combines_utilities(self) -> bool:
        """Whether it is a formula that names other utilities, and is no weighted sum of them."""
        return False

    @property
    def has_totals(self) -> bool:
        """Whether it adds something up over the steps, which only a node after the last step can do."""
        return False

    @property
    @abstractmethod
    def table(self) -> "AnyTable":
        """The numbers that inference uses."""

    @abstractmethod
    def edited(self, change: Change) -> "Definition":
        """Return the definition after an edit of parents, states or spans, or raise BayesError to refuse."""

    @abstractmethod
    def given(self, parent_states: Sequence[int]) -> Floats:
        """Return the node's distribution for one combination of parent states, without the whole table."""

    @property
    @abstractmethod
    def parameter_count(self) -> int:
        """How many free numbers the user has to give."""

    def check_limits(self) -> None:  # noqa: B027
        """Raise BayesError if it is too large for a node. Each new node calls it. By default all is well."""

    def fits(self, nodes: Mapping[int, NodeLike], node: NodeLike) -> bool:
        """Return True if it is made for this node's states and parents. By default only sizes count."""
        return self.shape == (*[len(nodes[key].states) for key in node.parents], len(node.states))

    def needs_prior(self, axis: int) -> bool:
        """Return True if removing this parent averages over its prior. By default it does not."""
        return False

    # What is unfinished. By default, nothing is.

    @property
    def idle_axes(self) -> frozenset[int]:
        """The parents whose state is known to make no difference."""
        return frozenset()

    @property
    def unbalanced_rows(self) -> RowNumbers:
        """The typed rows that do not sum to 1."""
        return NO_ROWS

    @property
    def review_rows(self) -> RowNumbers:
        """The rows whose numbers the program had to invent."""
        return NO_ROWS

    @property
    def next_row_to_type(self) -> tuple[int, str] | None:
        """A row that the placeholders wait for, and what to call it, if they need not all be typed."""
        return None

    @property
    def is_untouched(self) -> bool:
        """Whether it is still the placeholder that a new node gets."""
        return False

    @property
    def warnings(self) -> Sequence[str]:
        """Anything else that the user should put right, as clauses such as "its threshold is missing"."""
        return ()

    # Its table in words. By default that is a full table of probabilities.

    def row_headings(self, nodes: Mapping[int, NodeLike], node: NodeLike) -> list[str]:
        """Return the headings of the columns that say which row is which.

        Parents that share a title go by their names, so that they can be told apart.
        """
        labels = [nodes[key].label for key in node.parents]
        return [
            label if labels.count(label) == 1 else nodes[key].name
            for key, label in zip(node.parents, labels, strict=True)
        ]

    def column_headings(self, node: NodeLike) -> tuple[str, ...]:
        """Return the headings of the columns of numbers."""
        return node.states

    def row_labels(self, nodes: Mapping[int, NodeLike], node: NodeLike, row: int) -> list[str]:
        """Return what this row has under each of the row headings."""
        labels = []
        for key in reversed(node.parents):
            row, state = divmod(row, len(nodes[key].states))
            labels.append(nodes[key].states[state])
        return labels[::-1]

    def cell_formula(self, nodes: Mapping[int, NodeLike], node: NodeLike, row: int, state: int) -> str:
        """Return what one number means, such as "P(Wet = yes | Rain = no)"."""
        if not node.parents:
            return f"P({node.statement(state)})"
        return f"P({node.statement(state)} | {self._condition(nodes, node, row)})"

    def _condition(self, nodes: Mapping[int, NodeLike], node: NodeLike, row: int) -> str:
        pairs = zip(self.row_headings(nodes, node), self.row_labels(nodes, node, row), strict=True)
        return ", ".join(f"{parent} = {state}" for parent, state in pairs)
