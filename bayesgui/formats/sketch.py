"""A node while another program's file is being read."""

from dataclasses import dataclass, field, replace

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.graph.geometry import Point
from bayesgui.model import (
    AnyTable,
    CausalRole,
    Finding,
    Floats,
    Formula,
    Id,
    Kind,
    Node,
    Timing,
)
from bayesgui.model.carried import StateOf
from bayesgui.model.definitions.changes import Domain
from bayesgui.model.node import new_id
from bayesgui.model.numeric import Spans
from bayesgui.model.ranges import Range
from bayesgui.model.timeline import at_step


@dataclass(eq=False)
class Sketch:
    """A node as far as a reader has found it. `Assembly.network` makes it a Node."""

    name: str
    states: list[str]
    line: int
    kind: Kind = Kind.CHANCE
    parents: list["Sketch"] = field(default_factory=list)
    table: AnyTable | None = None
    title: str = ""
    notes: str = ""
    spans: Spans = ()
    held_below: frozenset[float] = frozenset()
    centre: Point | None = None
    colour: str | None = None
    group: Id | None = None
    observed: int | None = None
    value: float | None = None  # This is the number that was observed, where the file has it.
    between: Range | None = None  # This is the range that a quantity was found in.
    likelihood: Floats | None = None
    roles: set[CausalRole] = field(default_factory=set)
    faulty: frozenset[int] = frozenset()
    cost: float | None = None
    utility_unit: str = ""
    is_given: bool = False
    is_quantity: bool = False
    formula: Formula | None = None  # `equations.defining` sets this, and it is used in place of `table`.
    timing: Timing = Timing.OUTSIDE
    # These are its later stages, by the step at which each starts. Only their parents and numbers count.
    later: dict[int, "Sketch"] = field(default_factory=dict)
    id: int = field(default_factory=new_id)

    @property
    def domain(self) -> Domain:
        is_utility = self.kind is Kind.UTILITY
        return Domain(len(self.states), self.spans, self.held_below, self.is_quantity, is_utility=is_utility)

    @property
    def sizes(self) -> list[int]:
        """The number of states of each parent."""
        return [len(parent.states) for parent in self.parents]

    def at_step(self, step: int) -> "Sketch":
        """Return the node at a step, to be given a finding or else a later stage's parents and numbers."""
        return replace(self, id=at_step(self.id, step), parents=[], table=None, formula=None, later={})

    def earlier(self, lag: int) -> "Sketch":
        """Return the node as it was so many steps before, to be a later stage's parent."""
        return self.at_step(-lag)

    def drop_repeated_stages(self) -> None:
        """Drop each later stage that has the parents and numbers of the one before it."""
        before = self
        for start, stage in sorted(self.later.items()):
            has_same_parents = [parent.id for parent in stage.parents] == [
                parent.id for parent in before.parents
            ]
            if has_same_parents and (stage.table, stage.formula) == (before.table, before.formula):
                del self.later[start]
            before = stage

    def check_count(self, count: int, needed: int) -> None:
        """Raise BayesError unless the file gives as many numbers as are needed."""
        if count != needed:
            raise BayesError(f"“{self.name}” needs {needed:,} numbers here, not {count:,}.")

    def index(self, state: str) -> int:
        """Return the position of a state. Raise BayesError if there is no such state."""
        if state not in self.states:
            raise BayesError(f"“{self.name}” has no state “{state}”.{did_you_mean(state, self.states)}")
        return self.states.index(state)

    def state(self, index: int) -> StateOf:
        """Return one of its states, as the owner of what is carried."""
        return StateOf(self.id, self.states[index])

    def finding(self, node: Node) -> Finding | None:
        """Return the finding that the file gives for the node that was made from this sketch."""
        if self.value is not None:
            return Finding.of_value(node, self.value)
        if self.between is not None:
            return Finding.of_range(node, self.between)
        if self.observed is not None:
            return Finding.of_state(node, self.observed)
        if self.likelihood is not None:
            return Finding.likelihood(node, self.likelihood)
        return None
