"""Reads a DNE file: its nodes and constants, then their tables and equations, and last what is carried."""

import re
from collections.abc import Mapping

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.dne import node_sets, tables
from bayesgui.formats.dne.carrying import carry_file
from bayesgui.formats.dne.equations import EquationReader, constant_operand, define_constant, equation_text
from bayesgui.formats.dne.node_carrying import NodeCarrier, carry_note, is_constant
from bayesgui.formats.dne.operands import Operand
from bayesgui.formats.dne.pieces import networks_in
from bayesgui.formats.dne.state_lists import declare_with_states
from bayesgui.formats.equations.marks import MARK, RestoredQuantities, marks_quantity
from bayesgui.formats.export import SIGNED
from bayesgui.formats.file_numbers import point
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block
from bayesgui.formats.unkept import REPEATED
from bayesgui.graph.geometry import Point
from bayesgui.model import Id, Kind
from bayesgui.model.limits import MAX_UNIT_LENGTH

# An export has just one value for each of these fields. Any others go back as often as they were given.
_HELD_ONCE = {"title", "comment", "statecomments", "units", "numcases", "elimorder", "nodes"}


def read(text: str, into: Assembly) -> None:
    root = blocks.parse(text, blocks.SLASH_COMMENTS)
    nets = networks_in(root)
    if len(nets) != 1:
        raise BayesError(f"It holds {len(nets)} networks, not one.")
    net = nets[0]
    into.title = net.text("title") or net.name
    into.description = net.text("comment")
    into.is_ours = f"// {SIGNED}" in text[:100]
    restored = RestoredQuantities(into)
    notes: dict[Id, Block] = {}
    declared, constants = _declare_all(net, notes, into, restored)
    for block, sketch in declared:
        into.at(block.lines.get("parents", block.line), sketch.name)
        into.family(sketch.name, block.items("parents"))
        tables.read_table(block, sketch, into, restored)
        tables.read_finding(block, sketch)
    operands = {sketch.name: Operand(sketch, _state_names(block, sketch)) for block, sketch in declared}
    equations = EquationReader(into, constants | operands, list(constants))
    # Quantities come first, so that it is known which of them are constant.
    for block, sketch in sorted(declared, key=lambda pair: not pair[1].is_quantity):
        if equation_text(block) and sketch.kind is not Kind.DECISION:
            equations.read(block, sketch, _mark(block, into))
    _carry(root, net, notes, into)
    for block in (net, *net.blocks):
        has_two_centres = any("center" in inner.repeated for inner in block.blocks)
        if has_two_centres or _HELD_ONCE.intersection(block.repeated):
            into.losses.add(REPEATED, block.name)


def _carry(root: Block, net: Block, notes: Mapping[Id, Block], into: Assembly) -> None:
    """Carry all that the model has not taken. `notes` has the constants that have become notes."""
    by_name = {block.name: block for block in notes.values()}
    owners = {block.name: key for key, block in notes.items()}
    of_notes = set(map(id, notes.values()))
    nodes = [
        (block, into.sketches[block.name])
        for block in net.blocks
        if block.kind in ("node", "param") and id(block) not in of_notes
    ]
    by_name |= {block.name: block for block, _ in nodes}
    owners |= {sketch.name: sketch.id for _, sketch in nodes}
    for key, block in notes.items():
        carry_note(block, key, by_name, into)
    for block, sketch in nodes:
        NodeCarrier(block, sketch, bool(_mark(block, into)), by_name, into).carry()
    carry_file(root, net, owners, into)


def _mark(block: Block, into: Assembly) -> str:
    """Return what our own export noted about a node. Another program may have changed the node since."""
    marks = [inner.text(MARK) for inner in block.blocks if inner.kind == "user" and into.is_ours]
    return "".join(marks)


def _state_names(block: Block, sketch: Sketch) -> tuple[str, ...]:
    return () if sketch.is_quantity or sketch.kind is Kind.UTILITY else tuple(block.items("states"))


def _declare_all(
    net: Block, notes: dict[Id, Block], into: Assembly, restored: RestoredQuantities
) -> tuple[list[tuple[Block, Sketch]], dict[str, Operand]]:
    """Declare the network's nodes. Return each with its block, and the constants that have a value.

    `notes` gains the constants that become notes.
    """
    colours = node_sets.colours(net)
    used = _names_in_formulas(net)
    declared = []
    constants = {}
    for block in net.blocks:
        if block.kind == "define":
            into.at(block.line, block.name)
            raise into.unsupported("a definition for nodes to inherit")
        # Stray words before a node must not hide it.
        if not {block.kind, *block.header.lower().split()[:-1]} & {"node", "param"}:
            continue
        into.at(block.line, block.name)
        if len(block.header.split()) != 2:
            raise BayesError(f"“{block.header[:50]}” is not of the form node Name.")
        blocks.check_complete(block)
        if not is_constant(block):
            declared.append((block, _declare(block, into, restored)))
        elif constant := _declare_constant(block, notes, into, restored, block.name in used):
            constants[block.name] = constant
        if sketch := into.sketches.get(block.name):
            sketch.title = block.text("title")
            sketch.notes = block.text("comment")
            sketch.centre = _centre(block)
            sketch.colour = colours.get(sketch.name)
    return declared, constants


def _names_in_formulas(net: Block) -> set[str]:
    """Return the words in the equations that become formulas. A utility keeps its table instead."""
    words: set[str] = set()
    for block in net.blocks if any(map(is_constant, net.blocks)) else ():
        kind = block.text("kind").upper()
        if kind != "DECISION" and not (kind == "UTILITY" and block.items("functable")):
            words.update(re.findall(r"\w+", equation_text(block)), block.items("parents"))
    return words


def _centre(block: Block) -> Point | None:
    for inner in block.blocks:
        if inner.kind == "visual":
            return point(inner.items("center"))
    return None


def _declare_constant(
    block: Block, notes: dict[Id, Block], into: Assembly, restored: RestoredQuantities, is_used: bool
) -> Operand | None:
    """Declare a number that formulas use as a quantity, and make any other constant a note on the canvas."""
    constant = constant_operand(block)
    mark = _mark(block, into)
    if constant and constant.state is None and constant.value is not None and (is_used or mark):
        sketch = restored.declare(block.name, mark)
        define_constant(into, sketch, block, constant.value)
        return Operand(sketch)
    heading = block.text("title").strip() or block.name
    if "value" in block.fields:
        heading = f"{heading} = {block.text('value')}"
    note = into.add_note(f"{heading}\n{block.text('comment')}", _centre(block))
    assert note is not None
    notes[note] = block
    if block.text("value") or block.text("evidence"):
        into.remarks.add("Constants become notes on the canvas", block.name)
    return constant


def _declare(block: Block, into: Assembly, restored: RestoredQuantities) -> Sketch:
    name = block.name
    kind = block.text("kind").upper()
    if not all(re.fullmatch(r"0+\.?0*", delay) for delay in block.items("delays")):
        raise BayesError(
            f"“{name}” has a link with a time delay, and bayesgui cannot read Netica's delays. "
            "Expand the network over time in Netica, and save the result."
        )
    if block.kind == "param":
        into.remarks.add("Disconnected links become nodes of their own", name)
    if kind == "UTILITY":
        sketch = into.declare(name, (), kind=Kind.UTILITY)
        unit = block.text("units")
        sketch.utility_unit = unit if unit.isprintable() and len(unit) <= MAX_UNIT_LENGTH else ""
        return sketch
    if marks_quantity(_mark(block, into)):
        return restored.declare(name, _mark(block, into), tables.levels_as_spans(block))
    if block.text("discrete").upper() == "FALSE" and not block.items("levels"):
        if kind == "DECISION":
            raise into.unsupported("a continuous decision without intervals")
        return into.declare_quantity(name)
    sketch = declare_with_states(block, into)
    if kind == "DECISION":
        sketch.kind = Kind.DECISION
    return sketch
