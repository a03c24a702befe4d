"""A file of cases for scripts and the command line, where a doubt is an error and a remark a warning."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bayesgui.cases.ambiguity import AmbiguousCases, as_arguments
from bayesgui.cases.matching import Matching, match
from bayesgui.cases.options import Options
from bayesgui.cases.records import Records, read_records
from bayesgui.model import Network, Node
from bayesgui.progress import Progress, unwatched


@dataclass(frozen=True, repr=False)
class CaseFile:
    """A file of cases that has been read, with the options for matching its columns to nodes."""

    records: Records
    options: Options

    def __len__(self) -> int:
        return len(self.records)

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self.records.columns]


Source = CaseFile | str | os.PathLike[str]


def read_cases(
    path: str | os.PathLike[str],
    *,
    sheet: str | None = None,
    header: int | None = None,
    encoding: str | None = None,
    keep_rows: Iterable[str] = (),
    skip_rows: Iterable[str] = (),
    fill_down: bool | None = None,
    cross_table: bool | None = None,
    wide: bool | None = None,
    decimal: str | Mapping[str, str] | None = None,
    weight: str | None = None,
    blank: Iterable[str] = (),
    values: Mapping[str, Mapping[Any, Any]] | None = None,
    add_states: Iterable[str] = (),
    ignore: Iterable[str] = (),
    time: str | None = None,
    subject: str | None = None,
    step: str | float | None = None,
    start: str | None = None,
    dates: str | None = None,
    network: Network | None = None,
    progress: Progress = unwatched,
) -> CaseFile:
    """Read a file of cases, and raise AmbiguousCases if its header or rows are in doubt.

    Doubts about its columns are raised later, when the cases are used.
    """
    meanings = {
        name: {str(cell): "" if meaning is None else str(meaning) for cell, meaning in cells.items()}
        for name, cells in (values or {}).items()
    }
    options = Options(
        sheet=sheet,
        header=header,
        encoding=encoding,
        keep_rows=_texts(keep_rows),
        skip_rows=_texts(skip_rows),
        fill_down=fill_down,
        cross_table=cross_table,
        wide=wide,
        decimal=decimal,
        weight=weight,
        blank=_texts(blank),
        values=meanings,
        add_states=_texts(add_states),
        ignore=_texts(ignore),
        time=time,
        subject=subject,
        step=None if step is None else str(step),
        start=start,
        dates=dates,
    )
    if network is None:
        network = Network()
    path = Path(path)
    records = read_records(
        path, options.file_reading(network.provenance.reading_of(path)), network.nodes, progress
    )
    if records.ambiguities:
        raise AmbiguousCases(path.name, records.ambiguities, as_arguments)
    return CaseFile(records, options)


def as_case_file(data: Source, network: Network | None) -> CaseFile:
    """Return the cases, which are read first if only their path is given."""
    return data if isinstance(data, CaseFile) else read_cases(data, network=network)


def matched(data: Source, network: Network | None, predicted: Node | None = None) -> Matching:
    """Match the file's columns to the network's nodes. Raise AmbiguousCases while a question is open."""
    network = network or Network()
    data = as_case_file(data, network)
    matching = match(data.records, network.nodes, network.provenance.columns, data.options)
    checked = matching.for_predicting(predicted) if predicted else matching
    problem = checked.problem()
    if isinstance(problem, AmbiguousCases):
        raise problem.spelled(as_arguments)
    if data.records.encoded_word and data.records.reading.encoding is None:
        warn_of(
            [
                f"{data.records.path.name} is not Unicode, and is read as windows-1252. If "
                f"“{data.records.encoded_word}” is misspelled, name the right one "
                "with --encoding (in Python, the argument encoding)."
            ]
        )
    warn_of(matching.remarks)
    return matching


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    """Return the texts as a tuple. A single text counts as one item, and not as its letters."""
    return (given,) if isinstance(given, str) else tuple(map(str, given))


def warn_of(remarks: Iterable[str]) -> None:
    """Warn of each remark, at the line of the script that made the call."""
    for remark in remarks:
        warnings.warn(remark, stacklevel=4)
