"""The table in a sheet: its header, its columns, and what was left out to find it."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.layout import Layout, find_layout
from bayesgui.cases.sheet import Sheet, read_sheet
from bayesgui.cases.values import cleaned, is_number, is_unknown, number_in
from bayesgui.errors import BayesError
from bayesgui.inference import Progress, part_of
from bayesgui.model import Floats, Nodes
from bayesgui.wording import listed, unused_name

_TELLING_VALUES = 500


@dataclass(frozen=True)
class Options:
    """None leaves it to the file."""

    sheet: str | None = None
    header: int | None = None  # False for none, True for the first that fits, or its line
    decimal: str | None = None
    encoding: str | None = None
    blank: tuple[str, ...] = ()  # more marks for a blank cell


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: list[str]  # each spelling once
    codes: NDArray[np.unsignedinteger]  # each row's place in those
    decimal: str

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def numbers(self) -> Floats:
        """NaN for each value that is not one."""
        return np.array([number_in(each, self.decimal) for each in self.values])


@dataclass(frozen=True, eq=False)
class Records:
    path: Path
    options: Options
    columns: list[Column]
    lines: NDArray[np.intp]  # of each row in the file, from 1
    header_line: int | None
    sheet: str
    sheets: tuple[str, ...]
    remarks: list[str]

    def __len__(self) -> int:
        return len(self.lines)


def read_records(path: Path, options: Options, nodes: Nodes, progress: Progress) -> Records:
    """The names of the nodes help to find the header."""
    try:
        if options.decimal not in (None, ".", ","):
            raise BayesError("The decimal mark is a point or a comma.")
        sheet = read_sheet(path, lambda share: progress(0.9 * share), options.sheet, options.encoding)
        texts = list(map(cleaned, sheet.texts))
        marks = {cleaned(each).casefold() for each in options.blank}
        texts = ["?" if text and text.casefold() in marks else text for text in texts] if marks else texts
        layout = find_layout(sheet, texts, options.header, nodes)
        columns = _columns(sheet, texts, layout, options.decimal, part_of(progress, 9, 10))
    except BayesError as error:
        raise BayesError(f"Cannot read {path.name}. {error}") from None
    others = [name for name in sheet.names if name != sheet.name]
    remarks = [f"The sheet “{sheet.name}” is read, and not {listed(others, 4)}."] * bool(
        others and options.sheet is None
    )
    return Records(
        path,
        options,
        columns,
        layout.rows + 1,
        layout.header_line,
        sheet.name,
        tuple(sheet.names),
        remarks + layout.remarks,
    )


def _columns(
    sheet: Sheet, texts: list[str], layout: Layout, decimal: str | None, progress: Progress
) -> list[Column]:
    found: dict[str, tuple[list[str], NDArray[np.unsignedinteger]]] = {}
    places = np.zeros(len(texts), np.uint32)
    for place, name in layout.names.items():
        progress(len(found) / len(layout.names))
        cells, spellings = sheet.cells[:, place][layout.rows], dict[str, int]()
        present = np.flatnonzero(np.bincount(cells)) if len(texts) < 4 * len(cells) else np.unique(cells)
        places[present] = [spellings.setdefault(texts[i], len(spellings)) for i in present.tolist()]
        found[unused_name(name, found)] = (
            list(spellings),
            places[cells].astype(np.min_scalar_type(len(spellings))),
        )
    fitting = {name: _fitting_marks(values) for name, (values, _) in found.items()}
    told = {marks for marks in fitting.values() if marks in (".", ",")}
    usual = decimal or ("." if not sheet.separator else min(told) if len(told) == 1 else None)
    columns = []
    for name, (values, codes) in found.items():
        mark = (
            fitting[name]
            if fitting[name] in (".", ",")
            else usual or _by_custom(name, values, sheet.separator)
        )
        columns.append(Column(name, values, codes, mark))
    return columns


def _fitting_marks(values: list[str]) -> str:
    """The decimal marks by which most of a column's values are numbers."""
    marked = [each for each in values if "," in each or "." in each][:_TELLING_VALUES]
    fits = {mark: sum(not math.isnan(number_in(each, mark)) for each in marked) for mark in ".,"}
    return "".join(mark for mark, count in fits.items() if count == max(fits.values()) > 0)


def _by_custom(name: str, values: list[str], separator: str) -> str:
    """Where nothing in the file tells, as with 1,234 alone."""
    custom = "," if separator == ";" else "."
    known = [each for each in values[:_TELLING_VALUES] if not is_unknown(each)]
    other = "." if custom == "," else ","
    if (doubtful := next((each for each in known if other in each), None)) and all(map(is_number, known)):
        meanings = " or ".join(f"{number_in(doubtful, mark):.15g}" for mark in ".,")
        raise BayesError(
            f"In the column “{name}”, {doubtful} could mean {meanings}. Choose its decimal mark."
        )
    return custom
