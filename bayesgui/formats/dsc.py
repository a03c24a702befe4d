"""Microsoft's DSC, also as bnlearn and GeNIe write it."""

import math
import re
from itertools import product

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly, Sketch, point, whole
from bayesgui.formats.interchange import counted_reals, noisy_max, whole_table
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block

SIGNATURE = re.compile(r"\bnode\s+\S+\s*\{[^{}]{0,1000}?\btype\s*[:=]\s*discrete", re.IGNORECASE)

_NODE = re.compile(r'(?:.*\bnetwork\s*"([^"]*)")?.*?\bnode\s+(\S+)', re.IGNORECASE | re.DOTALL)


def read(text: str, into: Assembly) -> None:
    found = blocks.parse(text, blocks.SLASH_COMMENTS).blocks
    for block in found:
        into.at(block.line)
        if header := _NODE.fullmatch(block.header[-2000:]):
            into.title = into.title or (header[1] or "").replace("unknown", "")
            lists = (words for each in block.blocks if each.kind == "type" for words, _ in each.others)
            sketch = into.declare(header[2], blocks.items(" ".join(lists)))
            sketch.title, sketch.notes = block.text("name"), block.text("description")
            sketch.centre = point(block.items("position"))
        elif block.kind not in ("probability", "properties", "belief", "diagnostic"):
            raise BayesError(f"“{block.header[:50]}” is not a node or a probability.")
    for block in (each for each in found if each.kind == "probability"):
        into.at(block.line)
        name, *parents = blocks.items(block.header[len(block.kind) :].replace("|", " ")) or [""]
        _define(into.family(name, parents), block, into)


def _define(sketch: Sketch, block: Block, into: Assembly) -> None:
    def numbers(raw: str) -> list[float]:
        return counted_reals(blocks.items(raw), len(sketch.states), sketch)

    keys, rows = [], []
    for words, line in block.others:
        into.at(line, sketch.name)
        key, _, row = words.replace("=", ":").rpartition(":")
        keys.append(tuple(map(whole, blocks.items(key))))
        rows.append(numbers(row))
        if len(keys[-1]) != len(sketch.parents) or any(
            i >= size for i, size in zip(keys[-1], sketch.sizes, strict=True)
        ):
            raise BayesError(f"The row {key.strip()} does not fit the states of the parents.")
    if len(set(keys)) < len(keys):
        if any(map(any, keys)) or len(keys) != math.prod(sketch.sizes):
            raise BayesError(f"The table of “{sketch.name}” gives a row twice.")
        keys = list(product(*map(range, sketch.sizes)))
        into.remarks.add(
            "Rows whose keys are all 0 are taken in order, with the last parent changing fastest", sketch.name
        )
    keyed, default = dict(zip(keys, rows, strict=True)), block.fields.get("default")
    if function := block.text("function"):
        sketch.table = noisy_max(sketch, function, keyed, into)
    else:
        into.fill(sketch, whole_table(sketch, numbers(default) if default else None, None, keyed, into))
