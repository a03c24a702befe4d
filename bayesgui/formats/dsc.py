"""Microsoft's DSC, also as bnlearn and GeNIe write it."""

import math
import re
from itertools import product

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.file_numbers import point, whole
from bayesgui.formats.interchange import KeyedRows, counted_reals, noisy_max, whole_table
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block
from bayesgui.formats.unkept import REPEATED

SIGNATURE = re.compile(r"\bnode\s+\S+\s*\{[^{}]{0,1000}?\btype\s*[:=]\s*discrete", re.IGNORECASE)

_NODE = re.compile(r'(?:.*\bnetwork\s*"([^"]*)")?.*?\bnode\s+(\S+)', re.IGNORECASE | re.DOTALL)


def read(text: str, into: Assembly) -> None:
    all_blocks = blocks.parse(text, blocks.SLASH_COMMENTS).blocks
    for block in all_blocks:
        into.at(block.line)
        if header := _NODE.fullmatch(block.header[-2000:]):
            title, name = header.groups("")
            into.title = into.title or title.replace("unknown", "")
            _declare(name, block, into)
        elif block.kind not in ("probability", "properties", "belief", "diagnostic"):
            raise BayesError(f"“{block.header[:50]}” is not a node or a probability.")
    for block in all_blocks:
        if block.kind == "probability":
            into.at(block.line)
            family = block.header[len(block.kind) :].replace("|", " ")
            name, *parents = blocks.items(family) or [""]
            _define(into.family(name, parents), block, into)


def _declare(name: str, block: Block, into: Assembly) -> None:
    state_lists = [words for inner in block.blocks if inner.kind == "type" for words, _ in inner.others]
    sketch = into.declare(name, blocks.items(" ".join(state_lists)))
    sketch.title = block.text("name")
    sketch.notes = block.text("description")
    sketch.centre = point(block.items("position"))
    if block.repeated:
        into.losses.add(REPEATED, name)


def _define(sketch: Sketch, block: Block, into: Assembly) -> None:
    if block.repeated:
        raise BayesError(f"The table of “{sketch.name}” gives “{block.repeated[0]}” twice.")
    keyed = _keyed_rows(sketch, block, into)
    if function := block.text("function"):
        sketch.table = noisy_max(sketch, function, keyed, into)
        return
    default_text = block.fields.get("default")
    default = _row(default_text, sketch) if default_text else None
    into.fill(sketch, whole_table(sketch, default, None, keyed, into))


def _keyed_rows(sketch: Sketch, block: Block, into: Assembly) -> KeyedRows:
    """Read the rows such as `(0, 1): 0.2, 0.8`."""
    sizes = sketch.sizes
    keys = []
    rows = []
    for words, line in block.others:
        into.at(line, sketch.name)
        key_text, _, row_text = words.replace("=", ":").rpartition(":")
        key = tuple(map(whole, blocks.items(key_text)))
        keys.append(key)
        rows.append(_row(row_text, sketch))
        if len(key) != len(sizes) or any(state >= size for state, size in zip(key, sizes, strict=True)):
            raise BayesError(f"The row {key_text.strip()} does not fit the states of the parents.")
    if len(set(keys)) < len(keys):
        all_zero = not any(any(key) for key in keys)
        if not all_zero or len(keys) != math.prod(sizes):
            raise BayesError(f"The table of “{sketch.name}” gives a row twice.")
        keys = list(product(*map(range, sizes)))
        into.remarks.add(
            "Rows whose keys are all 0 are taken in order, with the last parent changing fastest", sketch.name
        )
    return dict(zip(keys, rows, strict=True))


def _row(text: str, sketch: Sketch) -> list[float]:
    return counted_reals(blocks.items(text), len(sketch.states), sketch)
