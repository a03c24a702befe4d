"""Learning a time model's arcs: those within a step, and those from the step before."""

import math
from dataclasses import replace

import numpy as np

from bayesgui.cases.cases import Cases
from bayesgui.cases.series import Series
from bayesgui.errors import BayesError
from bayesgui.learning.structure.methods import LearnedStructure, Method, Recipe, learn_arcs
from bayesgui.learning.tables import Prior
from bayesgui.learning.time.fitting import fit_series
from bayesgui.model import Arc, Id, Kind, Node, Nodes, Stage, Table, Timing
from bayesgui.model.timeline import drawn_id, earlier, lag_of
from bayesgui.progress import Progress, part_of
from bayesgui.wording import listed


def learn_series_structure(
    nodes: Nodes, series: Series, recipe: Recipe, progress: Progress, prior: Prior
) -> LearnedStructure:
    """Learn new parents for the nodes at every step, from each pair of neighbouring steps, and all tables.

    The start has the same arcs within its step. The nodes that are not at every step keep their parents.
    """
    series = series.telling()
    in_time = [node.id for node in nodes.values() if node.is_in_time]
    arcs, undirected = learn_arcs(*as_pairs(nodes, series, recipe), part_of(progress, 0, 2))

    redrawn = nodes.updated(*(_with_arcs(nodes, key, arcs) for key in in_time))
    fit = fit_series(redrawn, series, prior, part_of(progress, 1, 2))
    parameters = sum(stage.definition.parameter_count for stage in fit.nodes.all_stages())
    bic = fit.log_likelihood - math.log(series.cases.total) / 2 * parameters
    remarks = ["Only arcs within a step, and from the step before, were looked for.", *fit.remarks]
    drawn = ((tail, key) for key in in_time for tail in nodes[key].all_parents)
    if gone := listed(nodes.path_text(arc) for arc in drawn if arc not in arcs):
        remarks.append(f"These arcs were removed or reversed: {gone}.")
    return LearnedStructure(replace(fit, remarks=remarks), len(arcs), undirected, bic)


def as_pairs(nodes: Nodes, series: Series, recipe: Recipe) -> tuple[Nodes, Cases, Recipe]:
    """Return the nodes, cases and recipe of a plain search, in which two neighbouring steps are a case."""
    _check_learnable(nodes, series, recipe)
    in_time = [node.id for node in nodes.values() if node.is_in_time]
    given = [node.id for node in nodes.values() if node.timing is Timing.OUTSIDE]
    given = [*filter(series.cases.tells_of, given), *(earlier(key, 1) for key in in_time)]
    pair = Nodes(_as_root(nodes[key]) for key in (*given, *in_time))
    cases = series.window(pair, np.flatnonzero(series.steps))

    knowledge = recipe.knowledge.among(nodes)
    for tail, head in knowledge.required:
        if (head not in in_time and tail not in nodes[head].parents) or (
            head in in_time and tail not in pair
        ):
            raise BayesError(
                f"The arc {nodes.path_text((tail, head))} is required, but in a time model "
                "only the arcs into the nodes at every step are learned."
            )
    required = {(tail, head) for tail, head in knowledge.required if head in in_time}
    into_given = {(tail, head) for tail in pair for head in given}
    knowledge = replace(knowledge, required=required, forbidden={*knowledge.forbidden, *into_given})
    return pair, cases, replace(recipe, knowledge=knowledge)


def _check_learnable(nodes: Nodes, series: Series, recipe: Recipe) -> None:
    if recipe.method not in (Method.BIC, Method.BDEU):
        raise BayesError("In a time model, arcs are learned only by a search, scored by BIC or BDeu.")
    if not series.steps.any():
        raise BayesError("No subject has two steps, so the cases cannot tell what depends on the past.")
    for stage in nodes.all_stages():
        if reason := _obstacle(stage, series):
            raise BayesError(
                f"The arcs of this time model cannot be learned, since “{stage.label}” {reason}. "
                "Draw the arcs, and learn the tables."
            )


def _obstacle(stage: Node, series: Series) -> str:
    """Return what keeps a search from speaking for a stage, or "" if nothing does."""
    if stage.kind is Kind.DECISION:
        return "is a decision"
    if not stage.is_in_time:
        return ""
    if stage.kind is not Kind.CHANCE or not stage.definition.is_plain_table:
        return "has no full table of probabilities"
    if any(lag_of(parent) > 1 for parent in stage.parents):
        return "looks back more than one step"
    if not all(drawn_id(key) in series.cases.columns for key in (stage.id, *stage.parents)):
        return "or one of its parents has no column"
    return ""


def _as_root(node: Node) -> Node:
    definition = Table.uniform([len(node.states)])
    return Node(node.name, node.states, definition=definition, title=node.title, id=node.id)


def _with_arcs(nodes: Nodes, key: Id, arcs: list[Arc]) -> Node:
    """Return a node with placeholders for just these parents, and a later stage if one is delayed."""

    def placeholders(parents: tuple[Id, ...]) -> Table:
        return Table.uniform([len(nodes[member].states) for member in (*parents, key)], review=True)

    parents = tuple(tail for tail, head in arcs if head == key)
    ordinary = tuple(parent for parent in parents if not lag_of(parent))
    later = () if parents == ordinary else (Stage(1, parents, placeholders(parents)),)
    return replace(nodes[key], parents=ordinary, definition=placeholders(ordinary), later=later)
