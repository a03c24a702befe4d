"""What a user can say about a file of cases. The window, the command line and Python all say it this way."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from bayesgui.cases.column import Column
from bayesgui.cases.values import cleaned, name_key
from bayesgui.errors import BayesError, did_you_mean
from bayesgui.model.provenance import (
    ColumnReading,
    ColumnReadings,
    ColumnRole,
    DateOrder,
    FileReading,
    RowKind,
    Start,
)
from bayesgui.wording import listed

_ABOUT_THE_FILE = ("sheet", "header", "encoding", "fill_down", "cross_table", "wide")
# One column at most has each of these roles. Beside each is the field by which a reading denies having it.
_DENIALS = {
    ColumnRole.WEIGHT: "never_weight",
    ColumnRole.TIME: "never_time",
    ColumnRole.SUBJECT: "never_subject",
}
SINGLE_ROLES = frozenset(_DENIALS)


@dataclass(frozen=True)
class Options:
    """The arguments of `read_cases`, which docs/scripts.md describes. None leaves it to the file."""

    sheet: str | None = None
    header: int | None = None
    encoding: str | None = None
    keep_rows: Sequence[str] = ()
    skip_rows: Sequence[str] = ()
    fill_down: bool | None = None
    cross_table: bool | None = None
    wide: bool | None = None
    decimal: str | Mapping[str, str] | None = None
    weight: str | None = None
    blank: Sequence[str] = ()
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    add_states: Sequence[str] = ()
    ignore: Sequence[str] = ()
    time: str | None = None
    subject: str | None = None
    step: str | None = None
    start: str | None = None
    dates: str | None = None

    def given(self) -> dict[str, Any]:
        """Return the arguments that differ from their defaults."""
        usual = Options()
        pairs = ((option.name, getattr(self, option.name)) for option in fields(self))
        return {name: value for name, value in pairs if value != getattr(usual, name)}

    def file_reading(self, earlier: FileReading) -> FileReading:
        """Return the earlier reading of a file's form, with what these options say of it."""
        if both := set(self.keep_rows) & set(self.skip_rows):
            raise BayesError(f"The rows “{min(both)}” cannot be both kept and skipped.")
        said = {name: value for name, value in self.given().items() if name in _ABOUT_THE_FILE}
        kept = {_row_kind(kind): kind in self.keep_rows for kind in (*self.keep_rows, *self.skip_rows)}
        return replace(earlier, rows={**earlier.rows, **kept}, **said)

    def column_readings(self, earlier: ColumnReadings, columns: Sequence[Column]) -> dict[str, ColumnReading]:
        """Return a reading for each column: the earlier one, with what these options say of it.

        Raises BayesError if the options name a column that is not there.
        """
        by_name = {column.name: column for column in columns}
        readings = _carried_over(earlier, by_name)

        def change(name: str, **changes: Any) -> None:
            _check_column(name, by_name)
            readings[name] = replace(readings[name], **changes)

        for name, mark in self._decimal_marks(columns).items():
            if mark not in (".", ","):
                raise BayesError("The decimal mark is a point or a comma.")
            change(name, decimal=mark)
        for name, column in by_name.items():
            blanks = {cell: "" for mark in self.blank for cell in column.spellings_of(mark)}
            readings[name] = readings[name].with_values(blanks)
        for name, meanings in self.values.items():
            _check_column(name, by_name)
            readings[name] = readings[name].with_values(_by_cell(by_name[name], meanings))
        for name in self.add_states:
            change(name, adds_states=True)
        for name in self.ignore:
            change(name, role=ColumnRole.ASIDE, node=None)
        if self.time and self.time == self.subject:
            raise BayesError(f"The column “{self.time}” cannot be both the time and the subject.")
        for role, denial in _DENIALS.items():
            chosen = getattr(self, role.value)
            # An empty name says that no column has the role.
            if chosen is not None:
                for name, reading in list(readings.items()):
                    change(name, role=None if reading.role is role else reading.role, **{denial: True})
            if chosen:
                change(chosen, role=role, node=None, **{denial: False})
        # Which column is the time may be yet to be found, so every column is told how to count steps.
        if said := self._about_the_clock():
            for name, reading in list(readings.items()):
                change(name, clock=replace(reading.clock, **said))
        return readings

    def _about_the_clock(self) -> dict[str, Any]:
        """Return the fields of a Clock that these options set."""
        said: dict[str, Any] = {}
        if self.step is not None:
            said["spacing"] = self.step
        for name, kind in (("start", Start), ("dates", DateOrder)):
            text = getattr(self, name)
            choices = [member.value for member in kind]
            if text in choices:
                said[name] = kind(text)
            elif text is not None:
                raise BayesError(f"The option “{name}” is {' or '.join(choices)}, and not “{text}”.")
        return said

    def _decimal_marks(self, columns: Sequence[Column]) -> Mapping[str, str]:
        if isinstance(self.decimal, str):
            return {column.name: self.decimal for column in columns}
        return self.decimal or {}


def _row_kind(name: str) -> RowKind:
    try:
        return RowKind(name)
    except ValueError:
        kinds = listed((kind.value for kind in RowKind), most=len(RowKind))
        raise BayesError(f"There is no kind of row “{name}”. There are {kinds}.") from None


def _carried_over(earlier: ColumnReadings, names: Iterable[str]) -> dict[str, ColumnReading]:
    """Return the earlier reading of each name, or of a name that is spelled much like it, or an empty one."""
    by_key = {name_key(name): reading for name, reading in earlier.items()}
    return {name: earlier.get(name) or by_key.get(name_key(name), ColumnReading()) for name in names}


def _check_column(name: str, names: Collection[str]) -> None:
    if name not in names:
        hint = did_you_mean(name, names) or f" The columns are {listed(names, 8)}."
        raise BayesError(f"There is no column “{name}”.{hint}")


def _by_cell(column: Column, meanings: Mapping[str, str]) -> dict[str, str]:
    """Return the meanings by each spelling in the column. A value that it lacks waits for later files."""
    said = {cleaned(cell): cleaned(meaning) for cell, meaning in meanings.items()}
    return {spelling: said[cell] for cell in said for spelling in column.spellings_of(cell)} | said
