"""Cuts the block of a node or a note into the pieces that it carries."""

import json
import math
import re
from collections.abc import Mapping, Sequence

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.dne import lists, outlines, pieces
from bayesgui.formats.dne.carrying import carry_spelling, carry_unused
from bayesgui.formats.dne.drawing import carry_visual
from bayesgui.formats.dne.equations import equation_text, link_names
from bayesgui.formats.dne.outlines import Part
from bayesgui.formats.dne.state_lists import carry_states
from bayesgui.formats.dne.tables import UNSET
from bayesgui.formats.equations.marks import MARK
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import Block
from bayesgui.model import Deterministic, Id, Kind
from bayesgui.model.carried import Aspect
from bayesgui.model.numeric import has_intervals

# These fields stay in the outline, and the writer overrules them where an edit calls for it.
_FORM = {"kind", "discrete", "chance", "measure", "eqndirty", "whenchanged"}
_SLOTTED = set(pieces.FIELDS)
_LISTS_OF_ROWS = (*pieces.TABLES, *pieces.COUNTS)


def is_constant(block: Block) -> bool:
    return block.text("kind").upper() in pieces.CONSTANT_KINDS


def _carry_outline(
    block: Block, owner: Id, parents: Sequence[Id], styles: Mapping[str, str], into: Assembly
) -> None:
    """Carry the outline, and all but the fields that the writer answers for.

    `styles` has the hints for the slots of tables, whose last comments go with them.
    """
    visuals = [inner for inner in block.blocks if inner.kind == pieces.VISUAL]

    def slot_for(part: Part) -> str | None:
        if not isinstance(part, Block):
            name = part.name
            if name in _FORM:
                return None
            if name not in _SLOTTED:
                return carry_unused(part, owner, into)
            rest = f"{styles[name]};" if name in styles else f";{part.trail}"
            return f"{part.lead}{block.spellings[name]}={rest}"
        if part.kind == pieces.VISUAL:
            return carry_visual(part, part is visuals[0], owner, parents, into)
        if part.kind == pieces.USER and MARK in part.fields:
            # A mark is made anew for each export.
            if len(part.parts) > 1:
                text = outlines.cut(
                    part, lambda each: outlines.slot(each) if outlines.is_field(each, MARK) else None
                )
                into.carry(owner, pieces.USER, text)
            return outlines.slot(part, pieces.USER)
        return carry_unused(part, owner, into)

    into.carry(owner, pieces.NODE, block.lead + outlines.cut(block, slot_for))


def carry_note(block: Block, note: Id, net: Mapping[str, Block], into: Assembly) -> None:
    """Carry a constant that has become a note. `net` has the block of each node and note, by name."""
    _carry_outline(block, note, (), {}, into)
    references = [*block.items("parents"), *re.findall(r"\w+", equation_text(block))]
    named: dict[str, list[str]] = {word: [] for word in references if word in net}
    mentions = [name for name in named if name in into.sketches]
    if named:
        into.carry(note, pieces.NAMES, json.dumps(named), mentions=mentions)
    for name in block.fields:
        if name in ("title", "comment"):
            into.carry(note, name, outlines.statement_of(block, name), Aspect.NAME)
        elif name in ("parents", "equation"):
            if block.text(name):
                into.carry(note, f"constant {name}", outlines.statement_of(block, name), mentions=mentions)
        elif name in pieces.FIELDS and name != "belief":
            into.carry(note, f"constant {name}", outlines.statement_of(block, name))


class NodeCarrier:
    """Carries a node. One that `is_marked` has states and numbers that only an export of ours made up."""

    def __init__(
        self, block: Block, sketch: Sketch, is_marked: bool, net: Mapping[str, Block], into: Assembly
    ) -> None:
        self._block = block
        self._sketch = sketch
        self._is_marked = is_marked
        self._net = net
        self._into = into
        self._parents = [into.sketches[name] for name in block.items("parents")]
        self._row_count = math.prod(sketch.sizes)

    def carry(self) -> None:
        block, sketch = self._block, self._sketch
        styles = {name: self._style(name) for name in _LISTS_OF_ROWS if name in block.fields}
        hints = {name: " ".join(style) for name, style in styles.items()}
        _carry_outline(block, sketch.id, [parent.id for parent in self._parents], hints, self._into)
        self._carry_texts()
        self._carry_links()
        self._carry_tables_over_parents(styles)
        if self._is_marked:
            return
        self._carry_states()
        self._carry_definition(styles)
        self._carry_finding()

    def _keep(self, sort: str, names: Sequence[str], *aspects: Aspect, mentions: Sequence[str] = ()) -> None:
        """Carry the statement of each of these fields that the block has."""
        for name in names:
            if name in self._block.fields:
                text = outlines.statement_of(self._block, name, with_trail=name in _LISTS_OF_ROWS)
                self._into.carry(self._sketch.id, f"{sort} {name}".strip(), text, *aspects, mentions=mentions)

    def _carry_texts(self) -> None:
        block, sketch, into = self._block, self._sketch, self._into
        title = " ".join(sketch.title.split())
        aspects = (Aspect.TITLE, Aspect.NAME) if title in ("", sketch.name) else (Aspect.TITLE,)
        carry_spelling(into, sketch.id, block, "title", title, *aspects)
        carry_spelling(into, sketch.id, block, "comment", sketch.notes.strip(), Aspect.NOTES)
        if sketch.is_quantity or sketch.utility_unit:
            carry_spelling(into, sketch.id, block, "units", block.text("units"), Aspect.UNIT)
        else:
            self._keep("unit" if block.text("units") else "", ["units"], Aspect.UNIT)

    def _carry_links(self) -> None:
        block, into = self._block, self._into
        entries = lists.raw_entries(block.fields["inputs"]) if "inputs" in block.fields else []
        for parent, entry in zip(self._parents, entries, strict=False):
            if lists.unquoted(entry) and pieces.is_entry(entry):
                into.carry((parent.id, self._sketch.id), pieces.LINK_NAME, entry, Aspect.ENDS)
        for parent in self._parents:
            if parent.is_quantity:
                into.carry((parent.id, self._sketch.id), pieces.LISTED, "")
        for name in ("parents", "inputs"):
            if name in block.fields and outlines.has_comment(outlines.statement_of(block, name)):
                self._keep("annotated", [name], Aspect.FAMILY, Aspect.FAMILY_NAMES)
            elif name == "inputs" and name in block.fields and not block.text(name):
                self._keep("", [name], Aspect.FAMILY)
        self._keep("", ["delays"], Aspect.FAMILY)

    def _carry_states(self) -> None:
        sketch = self._sketch
        if sketch.kind is Kind.UTILITY:
            self._keep("level", pieces.STATE_FIELDS, Aspect.DEFINITION)
        elif sketch.is_quantity:
            self._keep("", pieces.STATE_FIELDS, Aspect.KIND, Aspect.BOUNDS, Aspect.STATES)
        else:
            self._keep("", ["levels"], Aspect.KIND, Aspect.SPANS)
            carry_states(self._block, sketch, self._into)
        self._keep("cost", ["costs"], Aspect.STATES)

    def _carry_finding(self) -> None:
        if self._block.fields.keys().isdisjoint(pieces.FINDING_FIELDS):
            return
        aspects = [Aspect.FINDING, Aspect.STATES, Aspect.STATE_NAMES, Aspect.SPANS]
        if self._sketch.is_quantity or self._sketch.kind is Kind.UTILITY:
            aspects = [Aspect.FINDING, Aspect.DEFINITION]
        self._keep("", pieces.FINDING_FIELDS, *aspects)

    def _style(self, name: str) -> list[str]:
        """Return how a table is laid out."""
        block, sketch = self._block, self._sketch
        style = [lists.FLAT] if block.fields[name].count("(") < 2 and self._parents else []
        statement = outlines.statement_of(block, name, with_trail=True)
        if "//" in statement:
            family = (sketch, *self._parents)
            names = " ".join([block.fields.get("inputs", ""), *map(self._labels, family)])
            has_numbers = any(member.spans for member in family)
            if lists.has_only_labels(statement, self._row_count, names, has_numbers):
                style.append(lists.LABELLED)
        if name == "probs" and block.fields[name].count(",") + 1 == self._row_count * (
            len(sketch.states) - 1
        ):
            style.append(lists.SHORT)
        return style

    def _labels(self, member: Sketch) -> str:
        fields = self._net[member.name].fields
        return f"{member.name} {fields.get('states', '')} {fields.get('statetitles', '')}"

    def _is_annotated(self, name: str, styles: Mapping[str, list[str]]) -> bool:
        if lists.LABELLED in styles[name]:
            return False
        return outlines.has_comment(outlines.statement_of(self._block, name, with_trail=True))

    def _carry_tables_over_parents(self, styles: Mapping[str, list[str]]) -> None:
        """Carry experience and policies, so that the writer can put their rows in any new order."""
        block, sketch = self._block, self._sketch
        sorts = dict.fromkeys(pieces.COUNTS, "experience")
        if sketch.kind is Kind.DECISION:
            sorts |= dict.fromkeys(pieces.TABLES, "policy")
        needs_axes = False
        for name, sort in sorts.items():
            if name not in styles:
                continue
            count = len(block.items(name))
            is_annotated = self._is_annotated(name, styles)
            if sort == "experience" and count == 1:
                self._keep(sort, [name])
            elif is_annotated or count != self._row_count * (len(sketch.states) if name == "probs" else 1):
                self._keep(sort, [name], Aspect.FAMILY, Aspect.STATE_NAMES, Aspect.KIND)
            else:
                needs_axes = True
                statement = f"{block.spellings[name]} = {' '.join(block.fields[name].split())};"
                self._into.carry(sketch.id, f"{sort} {name}", statement, Aspect.MEMBERS)
        if needs_axes:
            axes = [[parent.name, parent.states] for parent in sketch.parents]
            text = json.dumps([axes, sketch.states, block.items("states")])
            self._into.carry(sketch.id, pieces.AXES, text, Aspect.MEMBERS)

    def _carry_definition(self, styles: Mapping[str, list[str]]) -> None:
        block, sketch = self._block, self._sketch
        if "equation" in block.fields:
            self._carry_equation()
        tables = [name for name in pieces.TABLES if name in styles]
        if not tables or sketch.kind is Kind.DECISION:
            return
        aspects = [Aspect.DEFINITION]
        if "functable" in tables and not set(block.items("states")).isdisjoint(block.items("functable")):
            aspects.append(Aspect.STATE_NAMES)
        if any(self._is_annotated(name, styles) for name in tables):
            self._keep("annotated", tables, *aspects)
        elif self._has_exact_results():
            self._keep("exact", tables, *aspects)
        elif len(tables) > 1 or not self._is_plain(tables[0]):
            self._keep("", tables, *aspects)

    def _has_exact_results(self) -> bool:
        """Return True if a function table has numbers, of which the model keeps only the intervals."""
        is_cut = not self._sketch.is_quantity and has_intervals(self._sketch.spans)
        return is_cut and any(word[:1] in "+-.0123456789" for word in self._block.items("functable"))

    def _is_plain(self, name: str) -> bool:
        """Return True if the writer will give the table's entries just as the file has them."""
        block, sketch = self._block, self._sketch
        table = sketch.table
        if table is None or len(table.review_rows) or "(" not in block.fields[name]:
            return False
        if sketch.kind is Kind.UTILITY:
            return "levels" not in block.fields and UNSET.isdisjoint(block.items(name))
        if sketch.formula is not None:
            return False  # The table that is stored with a formula is rescaled.
        if isinstance(table, Deterministic):
            return set(block.items("states")).issuperset(block.items(name))
        return not len(table.unbalanced_rows)

    def _carry_equation(self) -> None:
        block, sketch, net = self._block, self._sketch, self._net
        words = re.findall(r"\w+", equation_text(block))
        if not words:
            self._keep("", ["equation"], Aspect.DEFINITION)
            return
        links = link_names(block)
        named = {word: net[word] for word in words if word in net and is_constant(net[word])}
        for parent, link in zip(self._parents, [*links, *[""] * len(self._parents)], strict=False):
            if parent.name in words or not link:
                named[parent.name] = net[parent.name]
        named |= {link: net[parent.name] for parent, link in zip(self._parents, links, strict=False) if link}
        named[sketch.name] = block
        family = {member.name for member in (sketch, *sketch.parents)}
        mentions = [word for word in named if word in self._into.sketches and word not in {*family, *links}]
        states = {word: member.items("states") for word, member in named.items()}
        self._into.carry(sketch.id, pieces.NAMES, json.dumps(states), Aspect.DEFINITION, mentions=mentions)
        sort = "annotated" if outlines.has_comment(block.text("equation")) else ""
        if sketch.formula is None or is_constant(block):
            sort = "unused"
        self._keep(sort, ["equation"], Aspect.DEFINITION, mentions=mentions)
