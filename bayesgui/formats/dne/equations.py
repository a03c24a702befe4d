"""Reads the equations of a DNE file, and the constants that they use."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.dne.densities import POINTS_PER_INTERVAL, POINTS_TO_TRY, Density
from bayesgui.formats.dne.language import NETICA
from bayesgui.formats.dne.lists import raw_entries, unquoted
from bayesgui.formats.dne.operands import Operand, Operands, normalised
from bayesgui.formats.equations.attaching import Equation, attach, has_varying_parent
from bayesgui.formats.equations.building import is_call, number
from bayesgui.formats.equations.constants import with_constants
from bayesgui.formats.equations.defining import define
from bayesgui.formats.equations.dialect import Untranslatable
from bayesgui.formats.equations.parsing import parse
from bayesgui.formats.file_numbers import reals
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block
from bayesgui.formulas.syntax import FormulaError, Syntax
from bayesgui.model import Floats, Kind, Quantity

LEFT_SIDE = re.compile(r"\s*(\w+)\s*(?:\(\s*(\w*)([^()]*)\))?\s*=(?!=)")
_WHOSE_STATE = re.compile(r"\b(\w+)--(\w+)")
# A density is too sharp to be tried at points, if other points move a probability by more than this.
_STEADY = 0.01


def equation_text(block: Block) -> str:
    """Return a node's equation without its comments. It is blank if there is none."""
    return (
        blocks.SLASH_COMMENTS.sub(" ", block.text("equation")).strip() if "equation" in block.fields else ""
    )


def link_names(block: Block) -> list[str]:
    """Return the names of a node's links. That of an unnamed one is blank."""
    return list(map(unquoted, raw_entries(block.fields.get("inputs", ""))))


def constant_operand(block: Block) -> Operand | None:
    """Return a constant with its value or its state, or None if it has neither."""
    states = block.items("states")
    levels = reals(block.items("levels"), endless=True).tolist()
    is_discrete = block.text("discrete").upper() != "FALSE" and bool(states or levels)
    for word in (block.text("value"), block.text("evidence"), block.text("functable")):
        if is_discrete and (word in states or re.fullmatch(r"#[0-9]{1,4}", word)):
            state = states.index(word) if word in states else int(word[1:])
            if state >= len(states or levels):
                return None
            spans = tuple((level, level) for level in levels) if len(levels) == len(states or levels) else ()
            sketch = Sketch(block.name, states or list(map(str, levels)), block.line, spans=spans)
            return Operand(sketch, tuple(states), state, levels[state] if spans else None)
        if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word):
            return Operand(
                Sketch(block.name, [], block.line, is_quantity=True), value=float(reals([word])[0])
            )
    return None


def define_constant(into: Assembly, sketch: Sketch, block: Block, value: float) -> None:
    """Make a quantity a constant. Its outermost levels become the range of its slider."""
    define(into, sketch, [number(value)], unit=block.text("units"))
    levels = reals(block.items("levels"), endless=True).tolist()
    if levels and -math.inf < min(levels) < max(levels) < math.inf:
        assert isinstance(sketch.formula, Quantity)
        sketch.formula = replace(sketch.formula, slider=(min(levels), max(levels)))


class EquationReader:
    """Gives nodes their equations. `operands` has every node and constant, by its name."""

    def __init__(self, into: Assembly, operands: Mapping[str, Operand], constants: Sequence[str]) -> None:
        self._into = into
        self._operands = operands
        self._constants = {name: operands[name] for name in constants}

    def read(self, block: Block, sketch: Sketch, mark: str) -> None:
        """Read a node's equation, after its table. `mark` is what our own export noted about the node."""
        self._into.at(block.lines["equation"], sketch.name)
        operands = self._known_to(block, sketch)
        nodes = {name: operand.sketch for name, operand in operands.items()}
        is_source = bool(mark) or sketch.is_quantity or has_varying_parent(sketch)
        if is_source:
            sketch.table = None

        def translate() -> tuple[Sequence[Syntax], Sequence[Sketch]]:
            return _in_rows(self._formula(block, sketch, operands, is_bounded=not mark), nodes)

        unit = block.text("units") if sketch.is_quantity else ""
        attach(self._into, sketch, Equation(block.text("equation"), translate, nodes, is_source, unit))
        if sketch.formula is None and block.text("eqndirty").upper() == "TRUE":
            self._into.remarks.add("Netica marks tables as out of date with their equations", sketch.name)

    def _known_to(self, block: Block, sketch: Sketch) -> dict[str, Operand]:
        """Return what a node's equation can name: the constants, and the parents by their links' names."""
        operands = dict(self._constants)
        if sketch.kind is Kind.UTILITY and sketch.table is not None:
            # The table stays, so the constants get no arcs.
            operands = {name: _with_value(operand) for name, operand in operands.items()}
        operands |= {parent.name: self._operands[parent.name] for parent in sketch.parents}
        for link, parent in zip(link_names(block), sketch.parents, strict=False):
            if link:
                operands[link] = self._operands[parent.name]
        return operands

    def _formula(self, block: Block, sketch: Sketch, known: dict[str, Operand], is_bounded: bool) -> Syntax:
        text = equation_text(block)
        left = LEFT_SIDE.match(text)
        if left is None:
            raise BayesError(
                f"Its equation does not begin with “{sketch.name} (…) =” or “p ({sketch.name} | …) =”."
            )
        is_density = left[1] in ("p", "P") and (left[1] != sketch.name or left[2] == sketch.name)
        own_name = left[2] if is_density else left[1]
        own = self._operands[sketch.name]
        if sketch.kind is Kind.UTILITY:
            own = Operand(replace(sketch, is_quantity=True))

        def without_owner(found: re.Match[str]) -> str:
            owner = own if found[2] == own_name else known.get(found[2])
            return found[1] if owner and found[1] in owner.states else found[0]

        syntax = normalised(parse(_WHOSE_STATE.sub(without_owner, text[left.end() :]).rstrip("; "), NETICA))
        operands = Operands(known, own)
        if not is_density:
            return operands.result(syntax)
        density = Density(operands, own_name, is_bounded)
        draw = density.draw(syntax)
        if not density.is_approximate:
            return draw
        if sketch.table is not None:
            raise Untranslatable("bayesgui has no distribution for this density.")
        return self._at_enough_points(density, syntax, sketch, known)

    def _at_enough_points(
        self, density: Density, syntax: Syntax, sketch: Sketch, known: Mapping[str, Operand]
    ) -> Syntax:
        """Return the draw that tries a density at enough points, or raise Untranslatable if none does."""
        nodes = {name: operand.sketch for name, operand in known.items()}
        for points, other_points in POINTS_TO_TRY:
            try:
                draw = density.draw(syntax, points)
                table = self._table_of(sketch, draw, nodes)
                other = self._table_of(sketch, density.draw(syntax, other_points), nodes)
            except FormulaError:
                if points == POINTS_PER_INTERVAL:
                    raise
                break  # More points make the formula too long.
            if table is None or other is None or abs(table - other).max() <= _STEADY:
                self._into.remarks.add(
                    f"Densities are tried at {points} points in each interval", sketch.name
                )
                return draw
        raise Untranslatable(
            "Its density changes too sharply within its intervals for bayesgui to work it out. "
            "Let Netica turn the equation into a table, and save the file again."
        )

    def _table_of(self, sketch: Sketch, draw: Syntax, nodes: Mapping[str, Sketch]) -> Floats | None:
        """Return the rows that a draw would give a node, or None if a quantity leaves them open."""
        trial = replace(sketch)
        define(self._into, trial, [draw], names=nodes)
        assert trial.formula
        formula = with_constants(trial.formula, trial.parents)
        return formula.table.rows if formula.has_table else None


def _with_value(operand: Operand) -> Operand:
    formula = operand.sketch.formula
    return replace(operand, value=formula.constant) if isinstance(formula, Quantity) else operand


def _in_rows(formula: Syntax, nodes: Mapping[str, Sketch]) -> tuple[list[Syntax], list[Sketch]]:
    """Return a formula that starts by selecting on parents as a table of formulas, with those parents."""
    rows = [formula]
    selectors: list[Sketch] = []
    while all(is_call(row, "choose") and row.arguments[:1] == rows[0].arguments[:1] for row in rows):
        picker = rows[0].arguments[0] if rows[0].arguments else rows[0]
        parent = nodes.get(picker.arguments[0].text) if is_call(picker, "position") else None
        if parent is None or parent in selectors:
            break
        if any(len(row.arguments) != 1 + len(parent.states) for row in rows):
            break
        rows = [option for row in rows for option in row.arguments[1:]]
        selectors.append(parent)
    return rows, selectors
