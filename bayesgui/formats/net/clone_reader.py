"""Makes a time model of the nodes of a NET file that has temporal clones.

A clone is its master one time slice earlier, and its own potential is the start, before the first slice. So
it becomes a node outside time that feeds only the first step. In a file that we wrote, it may be step 0.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.equations.marks import MARK
from bayesgui.formats.file_numbers import reals, whole
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import Block
from bayesgui.formulas.tree import Input
from bayesgui.model import Kind, Timeline, Timing

SLICES = "HR_DBN_Num_Slices"
STEP_NAME = f"{MARK}_step_name"
DISCOUNT = f"{MARK}_discount"
# A class has this field if its clones are the model's step 0.
STARTS_WITH_CLONES = f"{MARK}_starts_with_clones"
# In such a class, a node has this field if it is not at every step.
TIMING = f"{MARK}_timing"
_TIMINGS = {timing.value: timing for timing in Timing}


def read(
    header: Block, masters: Mapping[Sketch, Sketch], blocks: Mapping[Sketch, Block], into: Assembly
) -> None:
    """Put the defined nodes in time. `masters` has each clone's master, and `blocks` each declaration."""
    for clone in masters:
        into.at(clone.line, clone.name)
        if not all(parent in masters for parent in clone.parents):
            raise BayesError(f"“{clone.name}” is a temporal clone, so only clones can be its parents.")
    regular = [sketch for sketch in into.sketches.values() if sketch not in masters]
    into.at(header.lines.get(SLICES.lower(), header.line))
    steps = _slices(header, regular, into)
    timings = {sketch: _TIMINGS.get(blocks[sketch].text(TIMING), Timing.EACH_STEP) for sketch in regular}
    if header.text(STARTS_WITH_CLONES) and _timings_hold(timings, masters):
        into.timeline = _timeline(header, steps + 1)
        _start_with_clones(timings, masters, into)
    else:
        into.timeline = _timeline(header, steps)
        _start_after_clones(regular, masters, into)


def _slices(header: Block, regular: list[Sketch], into: Assembly) -> int:
    """Return the number of time slices."""
    if text := header.text(SLICES.lower()).strip():
        return max(whole(text), 1)
    count = usual_count(sketch.kind for sketch in regular)
    into.remarks.add(f"The file does not give the number of time slices, so it is set to {count}")
    return count


def usual_count(kinds: Iterable[Kind]) -> int:
    """Return the slices for a file that gives none. A diagram gets one, since each adds to its worth."""
    return Timeline().steps if all(kind is Kind.CHANCE for kind in kinds) else 1


def _timeline(header: Block, steps: int) -> Timeline:
    (discount,) = reals([header.text(DISCOUNT) or "0"]).tolist()
    return Timeline(steps, header.text(STEP_NAME) or Timeline().step_name, discount)


def _start_after_clones(regular: list[Sketch], masters: Mapping[Sketch, Sketch], into: Assembly) -> None:
    for sketch in regular:
        sketch.timing = Timing.EACH_STEP
        if any(parent in masters for parent in sketch.parents):
            parents = [
                masters[parent].earlier(1) if parent in masters else parent for parent in sketch.parents
            ]
            sketch.later = {1: replace(sketch, parents=parents)}
    if not into.is_ours:
        into.remarks.add(
            "Temporal clones become nodes outside time, which hold the start and feed only the first step",
            *(clone.name for clone in masters),
        )


def _timings_hold(timings: Mapping[Sketch, Timing], masters: Mapping[Sketch, Sketch]) -> bool:
    """Return True if the clones can be step 0, with these timings. Someone may have edited our file."""
    clones = {master: clone for clone, master in masters.items()}
    order = list(Timing)
    for sketch, timing in timings.items():
        clone = clones.get(sketch)
        if sketch.kind is not Kind.CHANCE or (clone is None) != (timing is Timing.END):
            return False
        if clone is None and any(parent in masters for parent in sketch.parents):
            return False
        if clone and timing is Timing.OUTSIDE and not _copies(sketch, clone):
            return False
        parents = [*sketch.parents, *clone.parents] if clone else sketch.parents
        if any(order.index(timings[masters.get(parent, parent)]) > order.index(timing) for parent in parents):
            return False
    return len(clones) == len(masters) and Timing.EACH_STEP in timings.values()


def _copies(sketch: Sketch, clone: Sketch) -> bool:
    """Return True if a node always has the value of its clone."""
    if sketch.parents != [clone]:
        return False
    if sketch.formula:
        return sketch.is_quantity and sketch.formula.expressions == (Input(0),)
    return sketch.table is not None and np.array_equal(sketch.table.rows, np.eye(len(sketch.states)))


def _start_with_clones(
    timings: Mapping[Sketch, Timing], masters: Mapping[Sketch, Sketch], into: Assembly
) -> None:
    """Give each node its clone's potential for the start, and its own for the later steps."""
    for sketch, timing in timings.items():
        sketch.timing = timing
    for clone, sketch in masters.items():
        parents = [masters[parent].earlier(1) if parent in masters else parent for parent in sketch.parents]
        later = replace(sketch, parents=parents)
        sketch.parents = [masters[parent] for parent in clone.parents]
        sketch.table = clone.table
        sketch.formula = clone.formula
        if sketch.timing is Timing.EACH_STEP:
            sketch.later = {1: later}
            sketch.drop_repeated_stages()
        del into.sketches[clone.name]
