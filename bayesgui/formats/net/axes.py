"""Lets a carried table, such as of experience, follow when a node's parents or their states are reordered."""

import json
import math

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.formats.carrying.digests import name_as_read
from bayesgui.formats.export import Export
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import items
from bayesgui.formats.table_text import bracketed
from bayesgui.model import Node


def axes_of(sketch: Sketch) -> str:
    """Return the parents in the file's order and then the node, each as its name followed by its states."""
    return json.dumps([[member.name, *member.states] for member in (*sketch.parents, sketch)])


def fits(table: str, sketch: Sketch, is_by_state: bool) -> bool:
    """Return True if a table is only numbers: one for each row, or if it `is_by_state` one for each cell."""
    size = math.prod(sketch.sizes) * (len(sketch.states) if is_by_state else 1)
    return '"' not in table and len(items(table)) == size


def in_present_order(table: str, axes: str, export: Export, node: Node, is_by_state: bool) -> str:
    """Return such a table for the node as it is now. Raise BayesError if it does not fit its `axes`."""
    members = [export.network.nodes[key] for key in node.parents]
    try:
        *parents, own = json.loads(axes)
        order = [
            [name for name, *_ in parents].index(name_as_read(export.network, key)) for key in node.parents
        ]
        if is_by_state:
            members, parents, order = [*members, node], [*parents, own], [*order, len(order)]
        as_read = np.array(items(table), dtype=object).reshape([len(states) for _, *states in parents])
        places = np.arange(as_read.size).reshape(as_read.shape).transpose(order)
        for axis, member in enumerate(members):
            _, *states = parents[order[axis]]
            places = places.take([states.index(state) for state in export.states_as_read(member)], axis)
    except (ValueError, TypeError, RecursionError):
        raise BayesError(f"What “{node.name}” carries from Hugin is damaged. A table does not fit.") from None
    if places.ravel().tolist() == list(range(as_read.size)):
        return table
    *sizes, width = map(int, places.shape)
    rows = as_read.ravel()[places].reshape(-1, width)
    return bracketed([f"({' '.join(row)})" for row in rows], sizes, "")
