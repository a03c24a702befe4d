"""Which fields of a pasted sheet stand for which nodes, and which one has the time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bayesgui.cases.pasted.cells import is_finding, plain
from bayesgui.cases.pasted.sheets import Sheet
from bayesgui.cases.pasted.times import are_dates, is_time_heading, looks_like_time, names_steps
from bayesgui.errors import did_you_mean
from bayesgui.model import Kind, Node, Nodes
from bayesgui.wording import listed

# A header is looked for among so many lines.
_MOST_TITLE_LINES = 30
_BRACKETED = re.compile(r"(.*?)\s*[(\[](.*)[)\]]")


@dataclass(frozen=True)
class Layout:
    """One way to take a sheet: the `nodes` by field, in the lines from `first_line` on.

    A `doubt` is a sentence that the user must see before this is used. A `fault` says why it cannot be.
    """

    sheet: Sheet
    first_line: int
    nodes: dict[int, Node]
    time_field: int | None = None
    has_header: bool = False
    doubt: str = ""
    fault: str = ""

    @property
    def time_heading(self) -> str:
        if self.time_field is None or not self.has_header:
            return ""
        return self.sheet.lines[self.first_line - 1][self.time_field]


def grid_nodes(nodes: Nodes) -> list[Node]:
    """Return the nodes that can take a finding at every step."""
    return [node for node in nodes.values() if node.is_in_time and node.kind is not Kind.UTILITY]


class Headings:
    """Finds the nodes that a heading names, by name or label, in any letter case, perhaps with a unit."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self._by_plain: dict[str, list[Node]] = {}
        for node in nodes.values():
            for text in {plain(node.name), plain(node.label)}:
                self._by_plain.setdefault(text, []).append(node)

    def named(self, heading: str) -> list[Node]:
        heading = heading.removeprefix("'")
        found = self._by_plain.get(plain(heading), [])
        if len(found) > 1:
            by_label = [node for node in found if node.label == heading]
            return by_label or [node for node in found if node.name == heading] or found
        if found:
            return found
        return self._by_plain.get(plain(split_heading(heading)[0]), [])


def split_heading(heading: str) -> tuple[str, str]:
    """Return a heading such as "Depth (m)" as its name and what is in the brackets."""
    match = _BRACKETED.fullmatch(heading)
    return (match[1], match[2].strip()) if match else (heading, "")


def with_header(sheet: Sheet, headings: Headings) -> Iterator[Layout]:
    """Yield a layout for each of the first lines that names a node, and has only a title before it."""
    for line, cells in enumerate(sheet.lines[:_MOST_TITLE_LINES]):
        if not any(map(headings.named, cells)):
            continue
        if len(sheet.lines) == 1 and len({cell for cell in cells if headings.named(cell)}) > 1:
            nodes = {
                field: headings.named(cell)[0] for field, cell in enumerate(cells) if headings.named(cell)
            }
            yield Layout(sheet, 1, nodes, has_header=True, fault="The table has headings, but no findings.")
        body = sheet.lines[line + 1 :]
        filled = [field for field in range(len(cells)) if any(below[field] for below in body)]
        named = {field: headings.named(cells[field]) for field in filled if headings.named(cells[field])}
        title = sheet.lines[:line]
        has_findings_above = any(is_finding(named[field], above[field]) for above in title for field in named)
        if not named or has_findings_above:
            continue
        nodes = {field: found[0] for field, found in named.items()}
        layout = Layout(sheet, line + 1, nodes, has_header=True, fault=_fault_of_names(cells, named))
        layout = _with_other_fields(layout, [field for field in filled if field not in named], headings.nodes)
        yield replace(layout, doubt=f"{_doubt_of_units(cells, nodes)} {layout.doubt}".strip())


def without_header(sheet: Sheet, nodes: Sequence[Node], current: int) -> Iterator[Layout]:
    """Yield the layouts in which the fields are the grid's nodes from the `current` one on.

    The first field may be the time. Fields for all the nodes start from the first, whichever is current.
    """
    width = len(sheet.lines[0])
    time_fields: list[int | None] = [None]
    if width > 1 and looks_like_time([cells[0] for cells in sheet.lines]):
        time_fields.append(0)
    for time_field in time_fields:
        fields = [field for field in range(width) if field != time_field]
        targets = nodes if len(fields) == len(nodes) else nodes[current:]
        if len(fields) <= len(targets):
            yield Layout(sheet, 0, dict(zip(fields, targets, strict=False)), time_field)


def below_title(sheet: Sheet, nodes: Sequence[Node]) -> tuple[Sheet, str] | None:
    """Return the sheet without its first rows and a sentence that says so, if they are words of no node."""
    for row, cells in enumerate(sheet.lines[:_MOST_TITLE_LINES]):
        if any(is_finding(nodes, cell) for cell in cells):
            words = [f"“{cell[:40]}”" for above in sheet.lines[:row] for cell in above if cell]
            if not words:
                return None
            doubt = f"No node or state is named {listed(words, 3)}, so that would be left out as a heading."
            return Sheet(sheet.lines[row:], sheet.separator, rows_left_out=row), doubt
    return None


def _fault_of_names(cells: list[str], named: dict[int, list[Node]]) -> str:
    seen = set()
    for field, found in named.items():
        if len(found) > 1:
            return f"“{cells[field]}” could be {listed(node.name for node in found)}. Use one of those names."
        if found[0].id in seen:
            return f"{found[0].label} is in the table twice."
        seen.add(found[0].id)
    return ""


def _doubt_of_units(cells: list[str], nodes: dict[int, Node]) -> str:
    """Return a sentence if a heading has something in brackets that is not its node's unit."""
    for field, node in nodes.items():
        name, unit = split_heading(cells[field])
        is_added = plain(name) in (plain(node.name), plain(node.label))
        if unit and is_added and unit != node.unit:
            if node.unit:
                return f"“{cells[field]}” would be taken as it is, though {node.label} is in {node.unit}."
            return f"“{cells[field]}” would be taken for {node.label}."
    return ""


def _with_other_fields(layout: Layout, others: list[int], nodes: Nodes) -> Layout:
    """Find the time among the fields that name no node, and have the user agree to leave out the rest."""
    lines = layout.sheet.lines
    header = lines[layout.first_line - 1]
    step_name = nodes.timeline.step_name
    timed = [field for field in others if is_time_heading(split_heading(header[field])[0], step_name)]
    timed.sort(key=lambda field: not names_steps(header[field], step_name))
    body = lines[layout.first_line :]
    timed = timed or [field for field in others if are_dates([cells[field] for cells in body])][:1]
    doubts = []
    if others and not timed and looks_like_time([cells[others[0]] for cells in body]):
        timed = others[:1]
        if header[others[0]]:
            doubts.append(f"“{header[others[0]]}” is no node, and would be taken for the time.")
    unknown = [field for field in others if field not in timed]
    if unknown:
        names = [f"“{header[field][:40]}”" if header[field] else "cells with no heading" for field in unknown]
        taken = {node.id for node in layout.nodes.values()}
        hint = did_you_mean(
            header[unknown[0]], [node.label for node in nodes.values() if node.id not in taken]
        )
        doubts.append(
            f"There is no node for {listed(dict.fromkeys(names), 4)}, which would be left out.{hint}"
        )
    return replace(layout, time_field=timed[0] if timed else None, doubt=" ".join(doubts))
