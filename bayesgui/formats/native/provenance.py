"""The file's `cases` key: where the cases came from, how they are read, and how the arcs were learned."""

import os
from collections.abc import Iterable
from pathlib import Path

from bayesgui.formats.native.records import CasesRecord, ColumnRecord, SearchRecord, SourceRecord
from bayesgui.model import Arc, Id, Nodes
from bayesgui.model.provenance import (
    Clock,
    ColumnReading,
    ColumnRole,
    FileReading,
    Provenance,
    Search,
    Source,
)


def cases_record(provenance: Provenance, nodes: Nodes, folder: Path | None) -> CasesRecord | None:
    """Return the record, or None if there is nothing to keep. `folder` is where the network is saved."""
    if provenance == Provenance():
        return None
    return CasesRecord(
        source=_source_record(provenance.source, folder) if provenance.source else None,
        columns=[_column_record(name, reading, nodes) for name, reading in provenance.columns.items()],
        search=_search_record(provenance.search, nodes) if provenance.search else None,
    )


def provenance_from(record: CasesRecord | None, nodes: Nodes, folder: Path | None) -> Provenance:
    """Return what the record says. The file of cases is not even looked for until the user asks."""
    if record is None:
        return Provenance()
    return Provenance(
        {column.name: _column_reading(column, nodes) for column in record.columns},
        _source(record.source, folder) if record.source else None,
        _search(record.search, nodes) if record.search else None,
    )


def _source_record(source: Source, folder: Path | None) -> SourceRecord:
    path = source.path
    reading = source.reading
    # A relative path lets the two files move together, and gives away less of the user's disk.
    if folder and path.anchor == folder.resolve().anchor:
        path = Path(os.path.relpath(path, folder.resolve()))
    return SourceRecord(
        file=path.as_posix(),
        sheet=reading.sheet,
        header=reading.header,
        encoding=reading.encoding,
        keep_rows=dict(reading.rows),
        fill_down=reading.fill_down,
        cross_table=reading.cross_table,
        wide=reading.wide,
        gave_arcs=source.gave_arcs,
        prior=source.prior,
    )


def _source(record: SourceRecord, folder: Path | None) -> Source:
    path = Path(os.path.normpath((folder or Path()).resolve() / record.file))
    reading = FileReading(
        record.sheet,
        record.header,
        record.encoding,
        record.keep_rows,
        record.fill_down,
        record.cross_table,
        record.wide,
    )
    return Source(path, reading, record.gave_arcs, record.prior)


def _column_record(name: str, reading: ColumnReading, nodes: Nodes) -> ColumnRecord:
    def has_role(role: ColumnRole, is_denied: bool) -> bool | None:
        if reading.role is role:
            return True
        return False if is_denied else None

    return ColumnRecord(
        name=name,
        node=_name_of(reading.node, nodes),
        aside=reading.role is ColumnRole.ASIDE,
        weight=has_role(ColumnRole.WEIGHT, reading.never_weight),
        time=has_role(ColumnRole.TIME, reading.never_time),
        subject=has_role(ColumnRole.SUBJECT, reading.never_subject),
        step=reading.clock.spacing,
        start=reading.clock.start,
        dates=reading.clock.dates,
        decimal=reading.decimal,
        values=dict(reading.values),
    )


def _column_reading(record: ColumnRecord, nodes: Nodes) -> ColumnReading:
    role = None
    node = None
    if record.aside:
        role = ColumnRole.ASIDE
    elif record.weight:
        role = ColumnRole.WEIGHT
    elif record.time:
        role = ColumnRole.TIME
    elif record.subject:
        role = ColumnRole.SUBJECT
    elif record.node is not None:
        role = ColumnRole.NODE
        node = nodes.named(record.node).id
    return ColumnReading(
        role,
        node,
        record.weight is False,
        record.decimal,
        record.values,
        never_time=record.time is False,
        never_subject=record.subject is False,
        clock=Clock(record.step, record.start, record.dates),
    )


def _search_record(search: Search, nodes: Nodes) -> SearchRecord:
    def named(arcs: Iterable[Arc]) -> list[tuple[str, str]]:
        return sorted(
            (nodes[tail].name, nodes[head].name) for tail, head in arcs if tail in nodes and head in nodes
        )

    present = set(nodes.dag.arcs())
    return SearchRecord(
        method=search.method,
        target=_name_of(search.target, nodes),
        settings=dict(search.settings),
        required=named(search.required),
        forbidden=named(search.forbidden),
        tiers={nodes[key].name: tier for key, tier in search.tiers.items() if key in nodes},
        added_since=named(present - search.found),
        removed_since=named(search.found - present),
    )


def _search(record: SearchRecord, nodes: Nodes) -> Search:
    def arcs(pairs: list[tuple[str, str]]) -> frozenset[Arc]:
        return frozenset((nodes.named(tail).id, nodes.named(head).id) for tail, head in pairs)

    return Search(
        frozenset(nodes.dag.arcs()) - arcs(record.added_since) | arcs(record.removed_since),
        record.method,
        None if record.target is None else nodes.named(record.target).id,
        dict(record.settings.items()),
        arcs(record.required),
        arcs(record.forbidden),
        {nodes.named(name).id: tier for name, tier in record.tiers.items()},
    )


def _name_of(key: Id | None, nodes: Nodes) -> str | None:
    """Return the node's name, or None if there is no node or it has been removed."""
    if key is None or key not in nodes:
        return None
    return nodes[key].name
