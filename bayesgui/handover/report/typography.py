"""Sets a report's numbers alike: with a true minus sign, and on one line with their units."""

import re
from collections.abc import Iterable

from bayesgui.handover.report.blocks import Block, Cell, Paragraph, Table
from bayesgui.model import Nodes

_HYPHEN_AS_MINUS = re.compile(r"(?<![^\s(\[])-(?=\d)")
_UNBROKEN_SPACE = "\N{NO-BREAK SPACE}"


def with_true_minus(text: str) -> str:
    return _HYPHEN_AS_MINUS.sub("−", text)


def with_numbers_set(blocks: Iterable[Block], nodes: Nodes) -> list[Block]:
    """Return the blocks with their sentences and rows set so. This is not for users' notes or formulas."""
    units = {"points", *(node.unit for node in nodes.values() if node.unit)}
    before_unit = re.compile(rf"(?<=\d) (?=(?:{'|'.join(map(re.escape, sorted(units)))})(?!\w))")

    def text_set(text: str) -> str:
        return before_unit.sub(_UNBROKEN_SPACE, with_true_minus(text))

    def cell_set(cell: Cell) -> Cell:
        return cell._replace(text=text_set(cell.text))

    def block_set(block: Block) -> Block:
        if isinstance(block, Paragraph):
            return block._replace(text=text_set(block.text))
        if isinstance(block, Table):
            return Table(list(map(cell_set, block.header)), [list(map(cell_set, row)) for row in block.rows])
        return block

    return list(map(block_set, blocks))
