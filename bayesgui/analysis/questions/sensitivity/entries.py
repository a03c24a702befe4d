"""One number in a table as sensitivity sees it, whether it serves one node or many steps."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayesgui.analysis.questions.chance import Chance
from bayesgui.errors import BayesError
from bayesgui.model import Floats, Id, Network, Nodes
from bayesgui.model.cells import cell_formula
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.model.edits.numbers import set_rows
from bayesgui.model.tables import rescaled
from bayesgui.model.timeline import drawn_id, lag_of, step_of

# A difference smaller than this share of its two terms is rounding.
NOISE = 1e-12


@dataclass(frozen=True, eq=False)
class Entry(ABC):
    """One number in a table, and how the target's probability depends on it. In time, `node` is a stage."""

    node: Id
    row: int
    state: int
    value: Chance
    target: Chance

    @property
    @abstractmethod
    def derivative(self) -> float:
        """The target's derivative in the entry, at its present value."""

    @abstractmethod
    def targets_at(self, values: Sequence[float]) -> list[Chance]:
        """Return the target's probability at each of these values; NaN where the evidence is impossible."""

    @abstractmethod
    def limit_at(self, end: int) -> Chance:
        """Return what the target tends to as the entry goes to 0 or 1."""

    @abstractmethod
    def shift_at(self, value: float) -> float:
        """Return how far the target moves when the entry is set to this value."""

    @property
    def is_costly(self) -> bool:
        """Whether each new value takes long, so that a curve should have few points. By default, not."""
        return False

    def target_at(self, value: float) -> Chance:
        return self.targets_at([value])[0]

    def formula(self, nodes: Nodes) -> str:
        """Return the entry in words, such as "P(Rain = yes | Cloudy = no)", given the flat nodes."""
        return entry_name(nodes, self.node, self.row, self.state)

    def set_to(self, network: Network, value: float) -> Network:
        """Return the drawn network with this entry changed, and the rest of its row in proportion."""
        row = row_with(network.nodes[self.node].table.rows[self.row], self.state, Chance(value))
        return set_rows(network, self.node, self.row, row)


@dataclass(frozen=True)
class Swing:
    """One bar of a tornado diagram: an entry, and the two values between which it is moved."""

    entry: Entry
    low: Chance
    high: Chance

    @property
    def width(self) -> float:
        """The distance between the least and the greatest of the target now and at the two values."""
        return float(np.ptp([0.0, self.entry.shift_at(self.low), self.entry.shift_at(self.high)]))


def entry_name(nodes: Nodes, key: Id, row: int, state: int) -> str:
    """Return the words for one number in the table of a node or a stage, given the flat nodes."""
    drawn = nodes.drawn if isinstance(nodes, Unrolled) else nodes
    stage = drawn[key]
    text = cell_formula(drawn, stage, row, state)
    # The row of a full table names its delayed parents, which tells the only later stage from the start.
    names_delay = stage.definition.has_row_per_combination and any(map(lag_of, stage.parents))
    if names_delay and len(drawn[drawn_id(key)].later) == 1:
        return text
    return with_steps(text, drawn, key)


def with_steps(text: str, drawn: Nodes, stage: Id) -> str:
    """Return words about a stage followed by the steps that it serves, unless it is its node's only one."""
    if step_of(stage):
        return f"{text} (from {drawn.timeline.step_in_words(step_of(stage))})"
    return f"{text} at the start" if drawn[stage].later else text


def row_with(row: Floats, state: int, value: Chance) -> Floats:
    """Return a row with one entry set, and the others in proportion."""
    return np.insert(rescaled(np.delete(row, state)) * value.rest, state, value)


def is_at(now: Chance, wanted: float) -> bool:
    """Return True if a probability is the wanted one already, but for rounding."""
    aim = Chance(wanted)
    return math.isclose(aim, now, rel_tol=NOISE) and math.isclose(aim.rest, now.rest, rel_tol=NOISE)


def check_spread(spread: float) -> None:
    if not 0 < spread < 1:
        raise BayesError("The spread must lie between 0 and 1.")


def check_wanted(wanted: float) -> None:
    if not 0 <= wanted <= 1:
        raise BayesError("The wanted probability must lie between 0 and 1.")
