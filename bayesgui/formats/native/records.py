"""What the file holds, key by key."""

from typing import Annotated, Generic, TypeVar

import msgspec
from msgspec import Meta

from bayesgui.model import CausalRole, Timing
from bayesgui.model.definitions.ranked import Rule
from bayesgui.model.handover import ReportPart
from bayesgui.model.limits import MAX_LAG
from bayesgui.model.provenance import DateOrder, RowKind, Start

VERSION = 3

NodeKeys = TypeVar("NodeKeys")


class _Record(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """The base of all records. A mistyped key is refused rather than dropped."""


class NoisyMaxRecord(_Record):
    strongest_first: list[str]
    rows: list[list[float]]


class RankedRecord(_Record, kw_only=True):
    orders: list[list[str]]
    weights: list[float]
    rule: Rule
    doubt: float
    strongest_share: float = 0.5


class TypedRowRecord(_Record):
    given: list[str]
    row: list[float]


class InterpolatedRecord(_Record):
    orders: list[list[str]]
    typed: list[TypedRowRecord]


class FormulaRecord(_Record, kw_only=True):
    """A formula for each combination of the states of the parents that `by` lists."""

    formulas: list[str]
    by: list[str] = []
    review: bool = False
    placeholder: bool = False


class QuantityRecord(FormulaRecord, kw_only=True):
    unit: str = ""
    slider: tuple[float, float] | None = None
    kept_within: tuple[float | None, float | None] | None = None


class StateFormulaRecord(FormulaRecord, kw_only=True):
    stored: list[list[float]] | None = None
    stored_review: list[int] = []


class MemberRecord(_Record, kw_only=True):
    """The keys of whatever can be in a group."""

    group: int | None = None
    pushed: tuple[float, float] | None = None


class GroupRecord(MemberRecord, kw_only=True):
    number: int
    title: str
    notes: str = ""
    position: tuple[float, float] | None = None
    colour: str | None = None
    closed: bool = False


class LookRecord(MemberRecord):
    position: tuple[float, float] | None = None
    colour: str | None = None
    compact: bool = False
    threshold: str = ""


class StageRecord(_Record, kw_only=True):
    """A later stage of a node in time, with the key of its kind. A delayed parent is a name and a lag."""

    start: Annotated[int, Meta(ge=1, le=MAX_LAG)]
    parents: list[str | tuple[str, Annotated[int, Meta(ge=1, le=MAX_LAG)]]] = []
    learned: list[tuple[float, float]] = []
    review: list[int] = []


class TimeRecord(_Record, kw_only=True):
    steps: int
    step_name: str = "step"
    discount: float = 0.0


class NodeRecord(LookRecord, kw_only=True):
    """The keys that any node may have. Each kind adds one of its own, which `definitions.py` lists."""

    name: str
    title: str = ""
    notes: str = ""
    states: list[str] = []
    parents: list[str] = []
    spans: list[tuple[float | None, float | None]] = []
    held_below: list[float] = []
    roles: list[CausalRole] = []
    faulty: list[str] = []
    cost: float | None = None
    unit: str = ""
    timing: Timing = Timing.OUTSIDE
    learned: list[tuple[float, float]] = []
    review: list[int] = []


class NoteRecord(MemberRecord):
    text: str
    position: tuple[float, float]


class FindingRecord(_Record):
    node: str
    observed: str | None = None
    intervention: str | list[float] | None = None
    ruled_out: list[str] | None = None
    likelihood: list[float] | None = None
    value: float | None = None
    forced_value: float | None = None
    range: str | None = None


class ScenarioRecord(_Record):
    name: str
    evidence: list[FindingRecord]


class WatchRecord(_Record):
    node: str
    state: str | None = None


class SourceRecord(_Record, kw_only=True):
    file: Annotated[str, Meta(pattern=r"^[^\x00]+$")]
    sheet: str | None = None
    header: bool | int | None = None
    encoding: str | None = None
    keep_rows: dict[RowKind, bool] = {}
    fill_down: bool | None = None
    cross_table: bool | None = None
    wide: bool | None = None
    gave_arcs: bool = False
    prior: (
        tuple[Annotated[str, Meta(pattern=r"^(even|present|none)\Z")], Annotated[float, Meta(ge=0, le=1e12)]]
        | None
    ) = None


class ColumnRecord(_Record, kw_only=True):
    name: str
    node: str | None = None
    aside: bool = False
    weight: bool | None = None
    time: bool | None = None
    subject: bool | None = None
    step: str | None = None
    start: Start | None = None
    dates: DateOrder | None = None
    decimal: Annotated[str, Meta(pattern=r"^[.,]\Z")] | None = None
    values: dict[str, str] = {}


class SearchRecord(_Record, kw_only=True):
    method: Annotated[str, Meta(pattern=r"^(bic|bdeu|pc|naive|tan)\Z")]
    target: str | None = None
    settings: dict[str, Annotated[float, Meta(ge=0, le=1e9)]] = {}
    required: list[tuple[str, str]] = []
    forbidden: list[tuple[str, str]] = []
    tiers: dict[str, Annotated[int, Meta(ge=0, le=1_000_000)]] = {}
    added_since: list[tuple[str, str]] = []
    removed_since: list[tuple[str, str]] = []


class CasesRecord(_Record, kw_only=True):
    source: SourceRecord | None = None
    columns: list[ColumnRecord] = []
    search: SearchRecord | None = None


class BendRecord(_Record):
    parent: str
    child: str
    along: float
    aside: float
    lag: int = 0


class CarriedRecord(_Record, kw_only=True):
    """What one thing carries. Its first keys say which thing that is, and without them it is the network."""

    node: str | None = None
    state: str | None = None
    parent: str | None = None
    lag: Annotated[int, Meta(ge=0, le=MAX_LAG)] = 0
    note: int | None = None
    group: int | None = None
    scenario: str | None = None
    was: str | None = None
    spot: tuple[float, float, float, float] | None = None
    canvas: str = ""
    pieces: list[Annotated[list[str], Meta(min_length=2)]] = []
    losses: list[str] = []


class PageRecord(_Record, kw_only=True):
    form: bool = False
    settable: list[str] | None = None
    hidden: list[str] = []
    report: list[ReportPart] | None = None


class FileRecord(_Record, Generic[NodeKeys], kw_only=True):
    """The whole file. Its nodes are read as records, and written as dictionaries."""

    format: str
    version: int
    title: str = ""
    description: str = ""
    graph: bool = False
    limited_memory: bool = False
    risk_tolerance: float | None = None
    time: TimeRecord | None = None
    nodes: list[NodeKeys]
    notes: list[NoteRecord] = []
    groups: list[GroupRecord] = []
    evidence: list[FindingRecord] = []
    given: list[str] = []
    undirected: list[tuple[str, str]] = []
    bends: list[BendRecord] = []
    scenarios: list[ScenarioRecord] = []
    watched: list[WatchRecord] = []
    cases: CasesRecord | None = None
    page: PageRecord | None = None
    carried: dict[str, list[CarriedRecord]] = {}
