"""Posteriors for every row of a file, and rows drawn from a network."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from bayesgui.cases.cases import Cases
from bayesgui.cases.grid import MAX_CELLS
from bayesgui.cases.matching import Matching
from bayesgui.cases.phrases import lines_named
from bayesgui.cases.steps import MAX_SERIES_STEPS
from bayesgui.cases.writing import Rows, Texts
from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.batch import Batch, States
from bayesgui.inference.contraction.pieces import TooLarge
from bayesgui.inference.simulation import simulate
from bayesgui.inference.variables import Variables
from bayesgui.learning.quantities.prediction import hybrid_predictions
from bayesgui.learning.time.simulation import series_rows
from bayesgui.model import Evidence, Floats, Kind, Node, Nodes
from bayesgui.model.compile.unrolled import Unrolled
from bayesgui.progress import Progress, part_of
from bayesgui.wording import unused_name

# Planning a batch takes about as long as going through this many cells.
_PLANNING_CELLS = 200_000

NOT_FOR_SERIES = (
    "Testing and predicting take each row as a separate case, so they do not suit a time model. "
    "To forecast one series, paste its rows into the evidence grid, and click Forecast."
)


def predictions(nodes: Nodes, cases: Cases, target: Node, progress: Progress) -> Floats:
    """Return the target's posterior in each case, given all the columns but its own.

    For a quantity, a row has its mean, its sd, and how far those may be off if they are rough. The row of an
    impossible case is NaN.
    """
    if target.kind is not Kind.CHANCE:
        raise BayesError(
            f"“{target.label}” is a {target.kind.value}, and only a chance node can be predicted."
        )
    for key in nodes.dag.ancestors([target.id, *cases.columns]).intersection(nodes.decisions):
        if not cases.is_complete(key):
            raise BayesError(f"Every case must say how “{nodes[key].label}” was decided.")
    if nodes.is_hybrid:
        return hybrid_predictions(nodes, cases.of(cases.columns.keys() - {target.id}), target, progress)
    variables = Variables(nodes)
    distinct, places = cases.of(cases.columns.keys() - {target.id}).distinct()
    columns = {variables.numbers[key]: column for key, column in distinct.columns.items()}
    asked = variables.numbers[target.id]
    beliefs = np.empty((len(distinct), len(target.states)))
    groups = _groups(variables, columns, len(distinct), asked)
    for turn, rows in enumerate(groups):
        group = distinct.rows(rows)
        states = {variables.numbers[key]: column for key, column in group.columns.items()}
        batch = Batch(variables, states, len(rows), asked, likelihoods=group.likelihoods(variables.numbers))
        beliefs[rows] = batch.posteriors(part_of(progress, turn, len(groups)))
    return beliefs[places]


def _groups(
    variables: Variables, columns: Mapping[int, States], count: int, asked: int
) -> list[NDArray[np.intp]]:
    """Split the cases into batches, and return the rows of each.

    One batch is usual. In a dense network, rows with the same blanks go together, since what they know cuts
    its loops.
    """
    with suppress(TooLarge):
        if Batch(variables, columns, count, asked).cost < count * _PLANNING_CELLS:
            return [np.arange(count)]
    blanks = np.stack([np.zeros(count, bool), *(states < 0 for states in columns.values())], axis=1)
    _, patterns, sizes = np.unique(
        np.packbits(blanks, axis=1), axis=0, return_inverse=True, return_counts=True
    )
    return np.split(np.argsort(patterns, kind="stable"), sizes.cumsum()[:-1])


def predicted_rows(
    nodes: Nodes, matching: Matching, target: Node, progress: Progress
) -> tuple[Rows, list[str]]:
    """Return the file's columns with the target's posterior and likeliest state, and why any lack them."""
    matching = matching.for_predicting(target)
    beliefs = predictions(nodes, matching.cases().of(nodes), target, progress)
    is_unread, remarks = matching.unmatched_rows()
    impossible = matching.records.lines[np.isnan(beliefs).all(axis=1) & ~is_unread].tolist()
    if impossible:
        remarks.append(
            f"There is no prediction for {lines_named(impossible)}, which the network says cannot happen."
        )
    beliefs[is_unread] = np.nan
    columns: dict[str, Texts | Floats] = {
        column.name: (column.values, column.codes) for column in matching.records.columns
    }
    if target.is_quantity:
        remarks += _add_means(columns, target, beliefs)
        return Rows(columns, len(beliefs)), remarks
    for state, name in enumerate(target.states):
        columns[unused_name(f"P({target.name} = {name})", columns)] = beliefs[:, state]
    # A row without a prediction gets the empty text that follows the states.
    likeliest = np.where(np.isnan(beliefs[:, 0]), len(target.states), beliefs.argmax(axis=1))
    columns[unused_name(f"Predicted {target.name}", columns)] = (*target.states, ""), likeliest
    return Rows(columns, len(beliefs)), remarks


def _add_means(columns: dict[str, Texts | Floats], target: Node, figures: Floats) -> list[str]:
    """Add the columns for a quantity's predictions, and return what there is to say of them."""
    means, sds, errors = figures.T
    columns[unused_name(f"Predicted {target.name}", columns)] = means
    columns[unused_name(f"SD of {target.name}", columns)] = sds
    remarks = []
    if (errors > 0).any():
        name = unused_name(f"Error of {target.name}", columns)
        columns[name] = errors
        remarks.append(f"Some predictions are rough. “{name}” says how far their mean and sd may be off.")
    if (np.isnan(sds) & ~np.isnan(errors)).any():
        remarks.append("Where the tails are too heavy for a mean or an sd, its cell is left blank.")
    return remarks


def simulated_rows(
    engine: Engine, evidence: Evidence, count: int, seed: int | None, progress: Progress
) -> Rows:
    """Return `count` cases drawn given the evidence, with a column for each node but the utilities.

    In a time model each case is a subject, which has a row for every step.
    """
    unrolled = engine.nodes if isinstance(engine.nodes, Unrolled) else None
    shown = unrolled.drawn if unrolled else engine.nodes
    nodes = [node for node in shown.values() if node.kind is not Kind.UTILITY]
    if not nodes:
        raise BayesError("The network has no nodes to draw.")
    most = MAX_CELLS // len(nodes) - 1
    if unrolled:
        most = min(MAX_CELLS // (len(nodes) + 3), MAX_SERIES_STEPS) // unrolled.steps
    if not 0 < count <= most:
        what = "subjects" if unrolled else "cases"
        raise BayesError(f"The number of {what} must be from 1 to {most:,} for this network.")
    if seed is not None and seed < 0:
        raise BayesError("The seed is a whole number, 0 or more.")
    drawn = simulate(engine, evidence, count, seed, progress)
    if unrolled:
        return series_rows(shown, drawn, count)
    columns: dict[str, Texts | Floats] = {
        node.name: drawn[node.id] if node.is_quantity else (node.states, drawn[node.id]) for node in nodes
    }
    return Rows(columns, count)
