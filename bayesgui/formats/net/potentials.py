"""Reads the potentials of a NET file: tables at once, and expressions when all tables are known."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.equations.building import call, number
from bayesgui.formats.equations.defining import define
from bayesgui.formats.equations.marks import MARK, RestoredQuantities
from bayesgui.formats.file_numbers import Order, reals
from bayesgui.formats.net.models import Model, ModelReader
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import Block
from bayesgui.model import Floats, Kind, StateFormula, Table

UNIT = f"{MARK}_unit"
# A number of so many characters comes back exactly, after a division and a multiplication.
_EXACT_DIGITS = 16
_ROW_COMMENT = re.compile(r"%\s*(\S+=\S+)\s+\S+=")


@dataclass
class Reading:
    """How a potential was read. `parents` has them by the names that they have in it."""

    block: Block
    parents: Mapping[str, Sketch]
    model: Model | None = None
    sums: str = ""  # These are the sums of its rows, if the model has them rescaled.
    is_reordered: bool = False
    is_rounded: bool = False  # The sums would not give its numbers back to the last digit.
    has_numbers: bool = False

    def note_rescaling(self, rows: Floats, words: list[str]) -> None:
        """Note how to get the file's rows back from the model's, which are rescaled to sum to 1."""
        if rows.any(axis=1).all() and max(map(len, words)) <= _EXACT_DIGITS:
            self.sums = " ".join(map(repr, rows.sum(axis=1).tolist()))
        else:
            self.is_rounded = True

    def is_plain(self, sketch: Sketch) -> bool:
        """Return True if the node's table is to be written in the place of the potential's data."""
        table = sketch.table
        if table is None or self.is_reordered:
            return table is not None
        return not (self.is_rounded or len(table.review_rows) or len(table.unbalanced_rows))


class PotentialReader:
    """Takes each node's potential, and then `finish`. `declarations` has the block of each node."""

    def __init__(self, text: str, into: Assembly, by_agrum: bool) -> None:
        self.declarations: dict[Sketch, Block] = {}
        self.readings: dict[Sketch, Reading] = {}
        self.restored = RestoredQuantities(into)
        self._text = text
        self._into = into
        self._by_agrum = by_agrum
        self._lines: list[str] = []
        self._models: dict[Sketch, Model] = {}

    def mark(self, declaration: Block) -> str:
        """Return what our own export noted about a node. Another program may have changed the node since."""
        return declaration.text(MARK) if self._into.is_ours else ""

    def read(self, block: Block, sketch: Sketch, parents: Mapping[str, Sketch]) -> None:
        """Read a node's potential. `parents` has them by the names that they have in it."""
        into = self._into
        reading = self.readings[sketch] = Reading(block, parents)
        has_expression = bool(block.items("model_data"))
        words = block.items("data")
        reading.has_numbers = has_expression or bool(words)
        if sketch.kind is Kind.DECISION:
            # Hugin writes equal numbers for a policy that has not been set.
            if has_expression or len(set(words)) > 1:
                into.remarks.add(
                    "Stored policies are not used, and the best ones are worked out anew", sketch.name
                )
            return
        if has_expression or (words and sketch.is_quantity):
            declaration = self.declarations[sketch]
            model = Model(sketch, block, parents, self.mark(declaration), declaration.text(UNIT))
            if self._models.setdefault(sketch, model) is not model:
                raise into.unsupported("given two potentials")
            reading.model = model
            # The table of a discrete function is one row, worked out from what is believed of its parents.
            if model.reads_beliefs and len(words) == len(sketch.states):
                sketch.parents = []
        if words and not sketch.is_quantity:
            self._fill(reading, sketch, self.restored.own_rows(sketch, words))

    def finish(self) -> None:
        """Give the nodes their formulas. A quantity that has none gets a placeholder."""
        into = self._into
        for sketch in self.declarations:
            if sketch.is_quantity and sketch not in self._models:
                define(into, sketch, [call("Normal", number(0), number(1))])
                assert sketch.formula
                sketch.formula = replace(sketch.formula, is_placeholder=True)
                into.remarks.add(
                    "Quantities without a formula get Normal(0, 1) as a placeholder", sketch.name
                )
        blocks = self.declarations.items()
        booleans = {sketch for sketch, block in blocks if block.text("subtype").lower() == "boolean"}
        ModelReader(into, booleans).read(list(self._models.values()))
        for sketch, reading in self.readings.items():
            # A table that is kept beside a formula is rescaled too.
            if isinstance(sketch.formula, StateFormula) and sketch.table and not reading.sums:
                reading.note_rescaling(sketch.table.rows, reading.block.items("data"))

    def _fill(self, reading: Reading, sketch: Sketch, words: list[str]) -> None:
        into = self._into
        into.at(reading.block.lines["data"], sketch.name)
        order = self._order(reading.block, sketch)
        reading.is_reordered = order is not Order.USUAL
        into.fill(sketch, reals(words), order)
        assert sketch.table
        rows = sketch.table.rows
        if len(sketch.table.unbalanced_rows) and rows.any(axis=1).all():
            into.remarks.add("Rows of weights are rescaled to sum to 1, as Hugin does", sketch.name)
            sketch.table = Table(sketch.table.probabilities, sketch.table.review)
            reading.note_rescaling(rows, words)

    def _order(self, block: Block, sketch: Sketch) -> Order:
        """Return the order of a table's numbers.

        Old aGrUM lets the first parent change fastest, and only its comments on the rows say so.
        """
        if not self._by_agrum or len(sketch.parents) < 2:
            return Order.USUAL
        if not self._lines:
            self._lines = self._text.split("\n")
        start = block.lines["data"] - 1
        # Each row's comment begins with a parent and its state, such as Rain=yes.
        firsts = _ROW_COMMENT.findall("\n".join(self._lines[start : start + 4]))
        changes_at_once = len(firsts) >= 2 and firsts[0] != firsts[1]
        if not (changes_at_once and firsts[0].startswith(f"{sketch.parents[0].name}=")):
            return Order.USUAL
        self._into.losses.add(
            "By their row comments, tables are read with the first parent changing fastest, "
            "and are written in Hugin's order",
            sketch.name,
        )
        return Order.FIRST_PARENT_FASTEST
