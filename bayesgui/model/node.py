"""One node of a network."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count

from bayesgui.errors import BayesError, did_you_mean
from bayesgui.formulas.bands import Bands
from bayesgui.labelled import Labelled
from bayesgui.model.causal_roles import CausalRole
from bayesgui.model.definitions.base import Definition, Kind
from bayesgui.model.definitions.changes import Domain
from bayesgui.model.definitions.formula import Formula
from bayesgui.model.definitions.quantity import EVERYTHING, Quantity
from bayesgui.model.limits import MAX_LAG, MAX_UNIT_LENGTH
from bayesgui.model.numeric import Span, Spans, bands_of, bounded, positions_of, span_name, state_holding
from bayesgui.model.tables import AnyTable, Table
from bayesgui.model.timeline import Stage, Timing, lag_of
from bayesgui.wording import figure, listed, localised

# Nodes and notes keep their id through every edit, and no id is used twice. Files go by name.
Id = int
new_id = count(1).__next__

DEFAULT_STATES = ("yes", "no")
UTILITY_STATES = ("utility",)


class DiagnosisRole(Labelled):
    """What a node is in a diagnosis: something that may be wrong, something to observe, or neither."""

    NEITHER = "neither", "Neither"
    FAULT = "fault", "Fault"
    CHECK = "check", "Check"


@dataclass(frozen=True)
class Node:
    """A variable with its states, its parents, and the definition of how it depends on them.

    If the states are numeric, `spans` has the number or interval that each stands for. An edge between two
    intervals belongs to the upper one, unless it is in `held_below`. An invalid node raises BayesError.

    A chance node is a fault if some of its states are `faulty`, or else a check if it has a `cost`, even 0.

    For a node in time, `parents` and `definition` are those of the start, and `later` has the other stages.
    """

    name: str
    states: tuple[str, ...] = DEFAULT_STATES
    parents: tuple[Id, ...] = ()
    definition: Definition = field(default_factory=lambda: Table.uniform([2]))
    title: str = ""
    notes: str = ""
    spans: Spans = ()
    id: Id = field(default_factory=new_id)
    held_below: frozenset[float] = frozenset()
    roles: frozenset[CausalRole] = frozenset()
    faulty: frozenset[int] = frozenset()
    cost: float | None = None
    timing: Timing = Timing.OUTSIDE
    later: tuple[Stage, ...] = ()
    utility_unit: str = ""  # A quantity's unit is in its definition, and `unit` gives either.

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise BayesError("A node needs a name.")
        if not self.states or not all(state.strip() for state in self.states):
            raise BayesError(f"“{self.name}” needs states, each with a name.")
        for text in (self.name, *self.states):
            if text.splitlines() != [text]:
                raise BayesError(f"The name {text!r} must fit on one line.")
        if len(set(self.states)) < len(self.states):
            raise BayesError(f"“{self.name}” cannot have two states named “{commonest(self.states)}”.")
        if len(set(self.parents)) < len(self.parents):
            raise BayesError(f"“{self.name}” cannot have the same parent twice.")
        if self.spans and (
            len(self.spans) != len(self.states) or not all(low <= high for low, high in self.spans)
        ):
            raise BayesError(f"“{self.name}” needs a number or an interval for each state.")
        if self.is_quantity and not self.spans:
            raise BayesError(f"“{self.name}” is a quantity, so its states must be intervals.")
        self.definition.check_limits()
        if self.kind is Kind.UTILITY and self.states != UTILITY_STATES:
            raise BayesError(f"“{self.name}” is a utility, and has no states.")
        if self.utility_unit and not (self.utility_unit.isprintable() and len(self.unit) <= MAX_UNIT_LENGTH):
            raise BayesError(
                f"The unit of “{self.name}” must be one line of {MAX_UNIT_LENGTH} letters at most."
            )
        if self.faulty or self.cost is not None:
            self._check_diagnosis_role()
        if self.later:
            self._check_stages()

    def _check_stages(self) -> None:
        if not self.is_in_time:
            raise BayesError(f"“{self.label}” is not at every step, so it cannot depend on earlier ones.")
        starts = [stage.start for stage in self.later]
        if starts != sorted(set(starts)) or starts[0] < 1:
            raise BayesError(f"The later tables of “{self.name}” must start at step 1 or after, in order.")
        if starts[-1] > MAX_LAG:
            raise BayesError(f"An arc can be delayed by {MAX_LAG} steps at most.")
        for stage in self.later:
            if not all(0 <= lag_of(parent) <= stage.start for parent in stage.parents):
                raise BayesError(f"From step {stage.start}, “{self.name}” looks back to before the start.")

    @property
    def is_in_time(self) -> bool:
        """Whether it has a copy at every step."""
        return self.timing is Timing.EACH_STEP

    @property
    def all_parents(self) -> tuple[Id, ...]:
        """The parents that any of its stages has, the delayed ones included."""
        if not self.later:
            return self.parents
        return tuple(dict.fromkeys(chain(self.parents, *(stage.parents for stage in self.later))))

    def _check_diagnosis_role(self) -> None:
        if self.kind is not Kind.CHANCE:
            raise BayesError(f"“{self.name}” is a {self.kind.value}, so it cannot be a fault or a check.")
        if self.faulty and self.cost is not None:
            raise BayesError(f"“{self.name}” cannot be both a fault and a check with a cost.")
        if not self.faulty.issubset(range(len(self.states))):
            raise BayesError(f"A faulty state of “{self.name}” is not among its states.")
        if self.cost is not None and not math.isfinite(self.cost):
            raise BayesError(f"The cost of “{self.name}” must be a finite number.")

    @property
    def diagnosis_role(self) -> DiagnosisRole:
        if self.faulty:
            return DiagnosisRole.FAULT
        return DiagnosisRole.NEITHER if self.cost is None else DiagnosisRole.CHECK

    @property
    def table(self) -> AnyTable:
        """The numbers that follow from the definition. If that `is_computed`, only a worker may ask."""
        try:
            return self.definition.table
        except BayesError as error:
            raise BayesError(f"“{self.label}”: {error}") from None

    @property
    def is_quantity(self) -> bool:
        return self.definition.is_quantity

    @property
    def has_states(self) -> bool:
        """Whether it has states that the user names. A utility has none, and a quantity only intervals."""
        return self.kind is not Kind.UTILITY and not self.is_quantity

    @property
    def is_constant(self) -> bool:
        """Whether it is a quantity whose formula is just a number."""
        return (
            isinstance(self.definition, Quantity) and self.definition.constant is not None and not self.later
        )

    @property
    def formula(self) -> Formula:
        """The definition. It raises BayesError if that is not a formula."""
        if not isinstance(self.definition, Formula):
            raise BayesError(f"“{self.label}” has no formula.")
        return self.definition

    @property
    def unit(self) -> str:
        if isinstance(self.definition, Quantity):
            return self.definition.unit
        return self.utility_unit if self.kind is Kind.UTILITY else ""

    def with_unit(self, number: str) -> str:
        """Return a number, as it is written, followed by the node's unit if it has one."""
        return f"{number} {self.unit}" if self.unit else number

    @cached_property
    def kind(self) -> Kind:
        return self.definition.kind

    @property
    def domain(self) -> Domain:
        is_utility = self.kind is Kind.UTILITY
        return Domain(
            len(self.states), self.spans, self.held_below, self.is_quantity, self.states, is_utility
        )

    @property
    def label(self) -> str:
        """What the window calls the node."""
        return self.title or self.name

    def statement(self, state: int) -> str:
        """Return the words for the node being in this state, such as "Rain = yes"."""
        return f"{self.label} = {self.states[state]}"

    @property
    def span_names(self) -> tuple[str, ...]:
        """The number or interval of each state, in words."""
        return tuple(span_name(span, self.held_below) for span in self.spans)

    @property
    def bands(self) -> Bands:
        """Which state each number belongs to. Where the states are not numbers, theirs is their position."""
        return bands_of(self.spans or positions_of(len(self.states)), self.held_below)

    def number_in(self, state: int) -> float:
        """Return a number that belongs to this state."""
        return sum(bounded(self.spans)[state]) / 2 if self.spans else float(state)

    @property
    def kept_within(self) -> Span:
        """The range outside which a quantity's cases are discarded. For most it is endless."""
        return self.definition.kept_within if isinstance(self.definition, Quantity) else EVERYTHING

    def state_at(self, value: float) -> int:
        """Return the state whose number or interval holds this value.

        If none does, it is the nearest for a quantity. For any other node, that raises BayesError.
        """
        if self.is_quantity:
            return int(self.bands.state_of(value))
        state = state_holding(self.spans, value, self.held_below)
        if state is None:
            covered = listed(map(localised, self.span_names), 8)
            raise BayesError(
                f"No state of “{self.name}” holds {figure(value, 12)}. They stand for {covered}."
            )
        return state

    def with_stages(self, stages: Iterable[Stage]) -> "Node":
        """Return the node with these stages, of which the first becomes its own parents and definition."""
        first, *later = stages
        return replace(self, parents=first.parents, definition=first.definition, later=tuple(later))

    def check_is_chance(self) -> None:
        if self.kind is not Kind.CHANCE:
            raise BayesError(f"“{self.label}” is a {self.kind.value}, and this needs a chance node.")

    def state_index(self, state: str) -> int:
        """Return the place of the state with this name. Raise BayesError if there is none."""
        if state not in self.states:
            hint = did_you_mean(state, self.states) or f" Its states are {listed(self.states, 12)}."
            raise BayesError(f"“{self.name}” has no state “{state}”.{hint}")
        return self.states.index(state)


def commonest(names: Iterable[str]) -> str:
    return Counter(names).most_common(1)[0][0]
