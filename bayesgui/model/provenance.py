"""Where a network's cases came from, how the user said to read them, and what was learned from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from bayesgui.graph.dag import Arc
from bayesgui.model.node import Id


class ColumnRole(Enum):
    """What a column is used as: a node that is there, a new node, nothing, or a fact about each row."""

    NODE = "node"
    NEW = "new"
    WEIGHT = "weight"
    TIME = "time"
    SUBJECT = "subject"
    ASIDE = "aside"


class DateOrder(Enum):
    """What comes first in a date such as 01/02/2024."""

    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    # A spreadsheet has taken the day for the month wherever it could.
    SWAPPED = "swapped"


class Start(Enum):
    """Where a subject's step 0 lies: at its own first row, or at the earliest time of any subject."""

    OWN = "own"
    COMMON = "common"


@dataclass(frozen=True)
class Clock:
    """What the user said of how a column's times become steps. None leaves it to the file."""

    # The length of a step, such as "5" or "1 week"; or "rows" if each row is the next step.
    spacing: str | None = None
    start: Start | None = None
    dates: DateOrder | None = None


class RowKind(Enum):
    """Rows that may not be cases."""

    UNITS = "units"
    HEADERS = "headers"
    TOTALS = "totals"
    NOTES = "notes"
    DOUBTFUL = "doubtful"
    SHORT = "short"
    EMPTY = "empty"
    HIDDEN = "hidden"


@dataclass(frozen=True)
class FileReading:
    """What the user said about the form of one file. None leaves it to the file."""

    sheet: str | None = None
    # The header's line. False means that there is none, and True that it is the first line that fits.
    header: int | None = None
    encoding: str | None = None
    # Whether each kind of row is kept.
    rows: Mapping[RowKind, bool] = field(default_factory=dict)
    # Whether an empty label means the one above.
    fill_down: bool | None = None
    # Whether the columns of numbers count the states of one node.
    cross_table: bool | None = None
    # Whether each row is a series, with a column for each step.
    wide: bool | None = None


@dataclass(frozen=True)
class ColumnReading:
    """What the user said about a column. It holds in any file that has a column of that name."""

    role: ColumnRole | None = None
    node: Id | None = None
    never_weight: bool = False
    decimal: str | None = None
    # The state, number or "" that each cell's text means.
    values: Mapping[str, str] = field(default_factory=dict)
    # The edges for a node that is yet to be made or cut anew. An empty tuple means no intervals.
    cuts: tuple[float, ...] | None = None
    # Whether the node is yet to gain the values that it lacks.
    adds_states: bool = False
    never_time: bool = False
    never_subject: bool = False
    clock: Clock = Clock()

    @property
    def has_answers(self) -> bool:
        """Whether it says more than which node the column is."""
        return replace(self, node=None) not in (ColumnReading(), ColumnReading(ColumnRole.NODE))

    def as_drawn(self) -> "ColumnReading":
        """Return it without what would change the node."""
        return replace(self, cuts=None, adds_states=False)

    def with_values(self, meanings: Mapping[str, str]) -> "ColumnReading":
        return replace(self, values={**self.values, **meanings})


ColumnReadings = Mapping[str, ColumnReading]


@dataclass(frozen=True)
class Source:
    """The file that the network's nodes or numbers last came from."""

    path: Path
    reading: FileReading = field(default_factory=FileReading)
    gave_arcs: bool = False
    # The prior's basis and weight, or None if no table was learned.
    prior: tuple[str, float] | None = None


@dataclass(frozen=True)
class Search:
    """How arcs were learned, so that a fair test can learn them again without the rows that it tests."""

    # All the network's arcs when the search ended.
    found: frozenset[Arc]
    method: str = "bic"
    target: Id | None = None
    settings: Mapping[str, float] = field(default_factory=dict)
    required: frozenset[Arc] = frozenset()
    forbidden: frozenset[Arc] = frozenset()
    tiers: Mapping[Id, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Provenance:
    """All that a network remembers of its cases. It may name deleted nodes, which readers must pass over."""

    columns: ColumnReadings = field(default_factory=dict)
    source: Source | None = None
    search: Search | None = None

    def reading_of(self, path: Path) -> FileReading:
        """Return what the user said of this file's form. What they said of another file does not hold."""
        if self.source and self.source.path == path.resolve():
            return self.source.reading
        return FileReading()

    def with_states_renamed(self, node: Id, names: Mapping[str, str]) -> "Provenance":
        """Return a copy in which the cells that meant a state's old name mean its new one."""
        renamed = {
            name: replace(reading, values=_renamed(reading.values, names))
            for name, reading in self.columns.items()
            if reading.node == node
        }
        if not renamed or not names:
            return self
        return replace(self, columns={**self.columns, **renamed})


def _renamed(meanings: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    return {**names, **{cell: names.get(meaning, meaning) for cell, meaning in meanings.items()}}
