"""What BIF shares with its relatives XMLBIF and DSC: properties, and tables given by keyed rows."""

import re
from itertools import chain

import numpy as np

from bayesgui.formats.assembly import Assembly
from bayesgui.formats.file_numbers import Order, ordered, point, reals, sums_to_one
from bayesgui.formats.sketch import Sketch
from bayesgui.model import Floats, NoisyMax
from bayesgui.model.limits import check_table_shape

# These are rows of a table, each under the indices of its parents' states.
KeyedRows = dict[tuple[int, ...], list[float]]


def apply_properties(sketch: Sketch, properties: dict[str, str], into: Assembly) -> None:
    """Keep a node's position, label, description and finding, and report its other properties as lost."""
    for name, value in properties.items():
        if name == "position":
            sketch.centre = point(re.findall(r"[-+.\deE]+", value))
        elif name == "label":
            sketch.title = value
        elif name == "description":
            sketch.notes = "" if value == sketch.name else value
        elif name == "observed":
            sketch.observed = sketch.index(value)
        elif name:
            into.losses.add("Properties of nodes are left out", name)


def counted_reals(words: list[str], count: int, sketch: Sketch) -> list[float]:
    """Parse numbers for a node's table. Raise BayesError unless there are exactly `count`."""
    sketch.check_count(len(words), count)
    return list(reals(words))


def whole_table(
    sketch: Sketch,
    default: list[float] | None,
    table: list[float] | None,
    keyed: KeyedRows,
    into: Assembly,
) -> Floats:
    """Return a node's numbers from the three ways in which a file can give them.

    Keyed rows override the whole table, which overrides the default row. What none of them gives is NaN.
    """
    shape = (*sketch.sizes, len(sketch.states))
    check_table_shape(shape)
    values = np.full(shape, np.nan if default is None else default)
    if table is not None:
        # BIF lists the node's own state slowest. Some authors list it fastest, which only the sums betray.
        numbers = np.array(table)
        standard = ordered(numbers, shape, Order.CHILD_SLOWEST)
        row_by_row = ordered(numbers, shape, Order.USUAL)
        values[...] = standard
        if sums_to_one(row_by_row) and not sums_to_one(standard):
            values[...] = row_by_row
            into.remarks.add("Tables that sum to 1 only row by row are read that way", sketch.name)
    if keyed and sketch.parents:
        keys = np.fromiter(chain.from_iterable(keyed), np.intp).reshape(len(keyed), -1)
        rows = np.fromiter(chain.from_iterable(keyed.values()), float).reshape(len(keyed), -1)
        values[tuple(keys.T)] = rows
    elif keyed:
        values[...] = keyed[()]
    return values


def noisy_max(sketch: Sketch, function: str, keyed: KeyedRows, into: Assembly) -> NoisyMax:
    """Return a noisy-MAX from Microsoft's form of it.

    That has a row for the leak, in which every parent is in its first state, and a row for each other state
    of each parent, in which the rest stay in their first.
    """
    leak_key = (0,) * len(sketch.parents)
    cause_keys = [
        (*leak_key[:axis], state, *leak_key[axis + 1 :])
        for axis, size in enumerate(sketch.sizes)
        for state in range(size)
    ]
    if function.lower() != "max" or keyed.keys() != {leak_key, *cause_keys}:
        raise into.unsupported(f"given as the function “{function}”")
    rows = np.array([keyed[key] for key in (*cause_keys, leak_key)])
    # A parent in its first state has no effect.
    rows[[i for i, key in enumerate(cause_keys) if key == leak_key]] = np.eye(1, len(sketch.states))
    into.remarks.add(
        "Each row of “function max” is taken as its cause's own effect, without the leak", sketch.name
    )
    return NoisyMax(sketch.sizes, rows, range(len(sketch.states))[::-1])
