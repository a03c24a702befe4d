"""Which columns change within a series, and so which nodes can or must be at every step."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from bayesgui.cases.phrases import quoted
from bayesgui.cases.records import Records
from bayesgui.cases.series_columns import Layout
from bayesgui.cases.steps import Indices, Steps
from bayesgui.cases.uses import Use
from bayesgui.errors import BayesError
from bayesgui.model import Id, Network, Timeline, Timing
from bayesgui.model.limits import MAX_DECISIONS, MAX_UNROLLED_NODES
from bayesgui.model.provenance import ColumnRole
from bayesgui.wording import listed

# With as many steps as a long log has, the plots would be too crowded to show a forecast.
_MOST_STEPS_AT_FIRST = 60


def put_in_time(network: Network, uses: Sequence[Use], added: Collection[Id], steps: Steps) -> Network:
    """Put the `added` nodes at every step, unless they are constant for each of several subjects.

    A network without time gets it in the same way, when it is first told which column is the time.
    """
    nodes = network.nodes
    remembered = network.provenance.columns.values()
    gains_time = not nodes.has_time and all(reading.role is not ColumnRole.TIME for reading in remembered)
    moved = []
    for use in uses:
        if use.node and (gains_time or use.node.id in added) and not is_constant(use, steps):
            moved.append(replace(nodes[use.node.id], timing=Timing.EACH_STEP))
    if not moved:
        return network
    if not nodes.has_time:
        most = MAX_DECISIONS // len(nodes.decisions) if nodes.decisions else _MOST_STEPS_AT_FIRST
        count = min(int(steps.lengths.max()), most, MAX_UNROLLED_NODES // len(nodes))
        timeline = Timeline(count, steps.unit or nodes.timeline.step_name)
        network = replace(network, nodes=nodes.with_rules(timeline=timeline))
    return network.with_nodes(*moved)


def is_constant(use: Use, steps: Steps) -> bool:
    """Return whether there are several subjects, and the column never changes within one."""
    return bool(steps.subjects.any()) and not _change(use, steps.subjects)


def clash_in(
    records: Records, uses: Sequence[Use], layout: Layout, timeless: Collection[Id]
) -> BayesError | None:
    """Return an error that names two rows, if a weight or a `timeless` node changes within a series."""
    assert layout.steps
    for use in uses:
        if use.role is ColumnRole.WEIGHT:
            reason = "A weight counts whole series"
        elif use.node and use.node.id in timeless:
            reason = f"“{use.node.label}” is not at every step"
        else:
            continue
        if rows := _change(use, layout.steps.subjects):
            cells = [f"{quoted(use.column.cell(row))} on line {records.lines[row]}" for row in rows]
            subject = layout.subject
            whose = f"{subject.name} {quoted(subject.cell(rows[0]))}" if subject else "the one series"
            return BayesError(
                f"{reason}, so it cannot change within a series. But for {whose}, "
                f"{use.column.name} is {listed(cells)}."
            )
    return None


def _change(use: Use, subjects: Indices) -> tuple[int, int] | None:
    """Return two rows of one subject whose cells mean different things, if there are any."""
    meanings = use.numbers
    if use.node and use.node.is_quantity:
        meanings = use.quantities
    elif use.node:
        meanings = np.where(use.states >= 0, use.states, np.nan)
    cells = meanings[use.column.codes]
    filled = np.flatnonzero(~np.isnan(cells))
    filled = filled[np.argsort(subjects[filled], kind="stable")]
    changes = np.flatnonzero((np.diff(subjects[filled]) == 0) & (np.diff(cells[filled]) != 0))
    return (int(filled[changes[0]]), int(filled[changes[0] + 1])) if len(changes) else None
