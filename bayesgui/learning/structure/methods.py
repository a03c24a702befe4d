"""From cases to arcs, and on to tables."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import combinations

import numpy as np

from bayesgui.cases.cases import Cases
from bayesgui.errors import BayesError
from bayesgui.graph.dag import Arc
from bayesgui.graph.patterns import Pattern
from bayesgui.inference import Progress, held_at, part_of
from bayesgui.learning.em import cost_of_em
from bayesgui.learning.structure.filling import Filling
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.learning.structure.pc import pc_stable
from bayesgui.learning.structure.scores import Scores, x_log_x
from bayesgui.learning.structure.search import Matrix, search
from bayesgui.learning.structure.tally import Tally
from bayesgui.learning.tables import Fit, Prior, fit_tables
from bayesgui.model import Id, Kind, Node, Nodes, Table

MAX_COLUMNS = 500
# Blank cells are filled by drawing from the last round's network, and the search is repeated.
_FILLING_ROUNDS = 6
# Past this many cells in a round of EM, the tables are counted from the filled cases.
_MOST_EM_CELLS = 10**8


class Method(Enum):
    BIC = "bic"
    BDEU = "bdeu"
    PC = "pc"
    NAIVE = "naive"
    TAN = "tan"


@dataclass(frozen=True)
class Recipe:
    method: Method = Method.BIC
    knowledge: Knowledge = field(default_factory=Knowledge)
    target: Id | None = None  # the class, for naive Bayes and TAN
    most_parents: int = 6
    restarts: int = 3
    sample_size: float = 1.0  # of BDeu
    alpha: float = 0.01  # of PC's tests

    def __post_init__(self) -> None:
        if not (1 <= self.most_parents <= 20 and 0 <= self.restarts <= 1000):
            raise BayesError("A node may have from 1 to 20 parents, and there may be up to 1,000 restarts.")
        if not (0 < self.alpha < 1 and 0 < self.sample_size <= 1e9):
            raise BayesError("The significance level lies between 0 and 1, and the prior's weight above 0.")


@dataclass(frozen=True)
class Structure:
    fit: Fit
    arc_count: int
    undirected: frozenset[Arc]  # the arcs that would fit the cases as well the other way round
    bic: float


def learn_structure(
    nodes: Nodes, cases: Cases, recipe: Recipe, progress: Progress, prior: Prior = Prior()
) -> Structure:
    """The chance nodes that have a column get new parents and tables. The others keep theirs."""
    arcs, undirected = learn_arcs(nodes, cases, recipe, lambda share: progress(0.6 * share))
    keys, report = _learnable(nodes, cases), lambda share: progress(0.6 + 0.4 * share)
    nodes, cases, remarks = with_arcs(nodes, keys, arcs), cases.of(keys), []
    if not all(map(cases.is_complete, keys)) and cost_of_em(nodes, cases) > _MOST_EM_CELLS:
        filling = Filling(nodes, cases)
        for turn in range(_FILLING_ROUNDS):
            filling.redraw(nodes, part_of(report, turn, _FILLING_ROUNDS))
        cases = filling.cases
        remarks = ["Exact EM would take too long here, so the blanks were filled by drawing."]
    fit = fit_tables(nodes, cases, prior, held_at(progress, 1.0) if remarks else report)
    fit = replace(fit, remarks=remarks + fit.remarks)
    parameters = sum(node.table.parameter_count for node in fit.nodes.values() if node.id in cases.columns)
    return Structure(
        fit, len(arcs), undirected, fit.log_likelihood - parameters * math.log(max(cases.total, 2)) / 2
    )


def learn_arcs(
    nodes: Nodes, cases: Cases, recipe: Recipe, progress: Progress
) -> tuple[list[Arc], frozenset[Arc]]:
    keys = _learnable(nodes, cases)
    if not 0 < len(keys) <= MAX_COLUMNS:
        raise BayesError(
            f"Arcs are learned among 1 to {MAX_COLUMNS} chance nodes that have a column, not {len(keys):,}."
        )
    if recipe.method in (Method.NAIVE, Method.TAN) and recipe.target not in keys:
        raise BayesError(
            "Naive Bayes and TAN need a target: a node with a column, which the others will predict."
        )
    cases, sizes = cases.of(keys), [len(nodes[key].states) for key in keys]
    allowed, required = recipe.knowledge.matrices(nodes, keys)

    def named(arcs: Iterable[Arc]) -> list[Arc]:
        return [(keys[a], keys[b]) for a, b in arcs]

    if recipe.method is Method.PC:
        few = cases.distinct()[0]
        pattern = pc_stable(
            lambda places: few.counts([keys[i] for i in places], [sizes[i] for i in places]),
            sizes,
            allowed,
            required,
            recipe.alpha,
            progress,
        )
        either = set(pattern.open_arcs())
        found = pattern.settled()
    else:
        found, filling = [], Filling(nodes, cases)
        rounds = _FILLING_ROUNDS if filling.is_needed and recipe.method is not Method.NAIVE else 1
        for turn in range(rounds):
            report = part_of(progress, turn, rounds)
            if turn:
                filling.redraw(with_arcs(nodes, keys, named(found)), held_at(report, 0.0))
            tally = Tally([filling.cases.columns[key] for key in keys], sizes, cases.weights)
            found = _arcs_by(recipe, tally, keys, allowed, required, report)
        if recipe.target in keys and recipe.method in (Method.NAIVE, Method.TAN):
            required = required | (np.array(keys) == recipe.target)[:, None]
        either = _undirected(found, allowed, required)
    return named(found), frozenset(named(arc for arc in found if arc in either))


def with_arcs(nodes: Nodes, keys: Sequence[Id], arcs: Sequence[Arc]) -> Nodes:
    def blank(key: Id) -> Node:
        parents = tuple(tail for tail, head in arcs if head == key)
        return replace(
            nodes[key],
            parents=parents,
            table=Table.uniform([len(nodes[each].states) for each in (*parents, key)], review=True),
        )

    return nodes.updated(*map(blank, keys))


def _learnable(nodes: Nodes, cases: Cases) -> list[Id]:
    """By name, so that the order of the columns decides no tie."""
    seen = (
        key
        for key, states in cases.columns.items()
        if nodes[key].kind is Kind.CHANCE and states.max(initial=-1) >= 0
    )
    return sorted(seen, key=lambda key: nodes[key].name)


def _arcs_by(
    recipe: Recipe, tally: Tally, keys: list[Id], allowed: Matrix, required: Matrix, progress: Progress
) -> list[Arc]:
    if recipe.method in (Method.BIC, Method.BDEU):
        scores = Scores(tally, recipe.sample_size if recipe.method is Method.BDEU else None)
        found = search(scores, allowed, required, recipe.most_parents, recipe.restarts, progress)
        return [(a, b) for a, b in np.argwhere(found).tolist()]
    assert recipe.target
    target = keys.index(recipe.target)
    pairs = _tree(tally, target, allowed, required, progress) if recipe.method is Method.TAN else []
    pairs += [(target, other) for other in np.flatnonzero(allowed[target]).tolist()]
    pattern = Pattern(len(keys), [*pairs, *((a, b) for a, b in np.argwhere(required).tolist())])
    pattern.respect(allowed & (np.arange(len(keys)) != target), required)
    return pattern.completed().settled()


def _tree(tally: Tally, target: int, allowed: Matrix, required: Matrix, progress: Progress) -> list[Arc]:
    """The links that carry the most information given the target (Friedman, Geiger and Goldszmidt, 1997)."""
    import networkx

    graph, features = networkx.Graph(), [v for v in range(len(allowed)) if v != target]
    for a in features:
        progress(a / len(allowed))
        counts = tally.beside_every_state([target, a])
        fits = np.add.reduceat(
            x_log_x(counts).sum(axis=(0, 1)) - x_log_x(counts.sum(axis=1)).sum(axis=0), tally.starts
        )
        for b in (b for b in features if b > a and (allowed[a, b] or allowed[b, a])):
            forced = required[a, b] or required[b, a]
            graph.add_edge(a, b, weight=math.inf if forced else round(fits[b] - fits[target], 5))
    return sorted(networkx.maximum_spanning_edges(graph, data=False))


def _undirected(arcs: list[Arc], allowed: Matrix, required: Matrix) -> set[Arc]:
    pattern, linked = Pattern(len(allowed), arcs), {*arcs, *(arc[::-1] for arc in arcs)}
    pattern.respect(allowed, required)
    for child in range(len(allowed)):
        for a, b in combinations([tail for tail, head in arcs if head == child], 2):
            if (a, b) not in linked:
                pattern.direct((a, child))
                pattern.direct((b, child))
    return set(pattern.completed().open_arcs())
