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
from bayesgui.learning.structure.blanks import refill, search_with_blanks
from bayesgui.learning.structure.columns import Columns
from bayesgui.learning.structure.filling import Filling
from bayesgui.learning.structure.fitting import fit_learned
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.learning.structure.pc import pc_stable
from bayesgui.learning.structure.reach import Reach
from bayesgui.learning.structure.scores import Scores
from bayesgui.learning.structure.search import Matrix, Rules, arcs_in, search
from bayesgui.learning.structure.tally import Tally
from bayesgui.learning.structure.trees import link_weights, tree
from bayesgui.learning.tables import Fit, Prior
from bayesgui.model import Id, Node, Nodes, Table
from bayesgui.model.limits import check_network_size, check_table_shape
from bayesgui.progress import Progress, held_at, part_of

MAX_COLUMNS = 500
# With blanks, TAN fills them and finds its tree again this many times, with this many Gibbs sweeps each.
_TAN_ROUNDS = 3
_TAN_SWEEPS = 5


class Method(Enum):
    """A way to learn arcs: a search by BIC or BDeu, the PC algorithm, naive Bayes or its tree form, TAN."""

    BIC = "bic"
    BDEU = "bdeu"
    PC = "pc"
    NAIVE = "naive"
    TAN = "tan"


CLASSIFIERS = (Method.NAIVE, Method.TAN)


@dataclass(frozen=True)
class Recipe:
    """A method of learning arcs, with its settings."""

    method: Method = Method.BIC
    knowledge: Knowledge = field(default_factory=Knowledge)
    target: Id | None = None  # The class, for naive Bayes and TAN.
    most_parents: int = 6
    restarts: int = 3
    sample_size: float = 1.0  # BDeu's equivalent sample size.
    alpha: float = 0.01  # The significance level of PC's tests.

    def __post_init__(self) -> None:
        if not (1 <= self.most_parents <= 20 and 0 <= self.restarts <= 1000):
            raise BayesError("A node may have from 1 to 20 parents, and there may be up to 1,000 restarts.")
        if not (0 < self.alpha < 1 and 0 < self.sample_size <= 1e9):
            raise BayesError("The significance level lies between 0 and 1, and the prior's weight above 0.")


@dataclass(frozen=True)
class LearnedStructure:
    """The result of learning arcs: the nodes with their new tables, and the network's BIC."""

    fit: Fit
    arc_count: int
    undirected: frozenset[Arc]  # The arcs that would fit the cases as well the other way round.
    bic: float


def learn_structure(
    nodes: Nodes, cases: Cases, recipe: Recipe, progress: Progress, prior: Prior = Prior()
) -> LearnedStructure:
    """Learn new parents and tables for the nodes that the cases can speak for, as `Reach` decides."""
    cases = without_weightless(cases)
    reach = Reach(nodes, cases)
    arcs, undirected, lent = _learn(reach, cases, recipe, lambda share: progress(0.6 * share))
    redrawn = with_arcs(nodes, reach.learned, arcs)
    fit, bic = fit_learned(redrawn, reach, lent, cases, prior, lambda share: progress(0.6 + 0.4 * share))
    fit = replace(fit, remarks=reach.remarks(fit.nodes, lent) + fit.remarks)
    arc_count = sum(tail not in nodes.decisions for tail, _ in arcs)
    return LearnedStructure(fit, arc_count, undirected, bic)


def learn_arcs(
    nodes: Nodes, cases: Cases, recipe: Recipe, progress: Progress
) -> tuple[list[Arc], frozenset[Arc]]:
    """Return all the arcs into the nodes that are learned, and those that could as well be reversed."""
    cases = without_weightless(cases)
    arcs, undirected, _ = _learn(Reach(nodes, cases), cases, recipe, progress)
    return arcs, undirected


def with_arcs(nodes: Nodes, keys: Sequence[Id], arcs: Sequence[Arc]) -> Nodes:
    """Return the nodes, where those in `keys` have just the parents that the arcs give, and blank tables."""

    def blank(key: Id) -> Node:
        parents = tuple(tail for tail, head in arcs if head == key)
        return replace(
            nodes[key],
            parents=parents,
            definition=Table.uniform([len(nodes[member].states) for member in (*parents, key)], review=True),
        )

    return nodes.updated(*map(blank, keys))


def _learn(
    reach: Reach, cases: Cases, recipe: Recipe, progress: Progress
) -> tuple[list[Arc], frozenset[Arc], list[Arc]]:
    """Return the learned arcs, those of them that could as well be reversed, and the lent arcs.

    Lent arcs are arcs at decisions that served the search but are not kept.
    """
    nodes = reach.nodes
    keys = reach.keys
    rules, learnable = rules_for(reach, recipe)

    def kept_by_id(arcs: Iterable[Arc]) -> list[Arc]:
        """Convert arcs between columns to arcs between nodes, and leave out those that are not learned."""
        return [(keys[a], keys[b]) for a, b in arcs if learnable[a, b]]

    columns = Columns.of(nodes, cases, keys)
    while True:
        pattern = pattern_by(recipe, columns, keys, rules, progress)
        undirected = set(pattern.open_arcs())
        _keep_drawn_directions(pattern, nodes, keys)
        found = pattern.settled()
        # The arcs found may give a decision new effects, from which more arcs are barred.
        newly_barred = _barred(reach, recipe, kept_by_id(found)) & rules.allowed & ~rules.required
        if not any(newly_barred[arc] for arc in found):
            break
        rules = rules._replace(allowed=rules.allowed & ~newly_barred)
    _check_tables(nodes, kept_by_id(found), "would have")
    lendable = _lendable(reach, recipe, rules.required)
    lent = [(keys[a], keys[b]) for a, b in found if lendable[a, b]]
    return kept_by_id(found), frozenset(kept_by_id(undirected.intersection(found))), lent


def rules_for(reach: Reach, recipe: Recipe) -> tuple[Rules, Matrix]:
    """Return the rules among the columns, and the arcs that are kept if they are found.

    Raise BayesError if the recipe cannot be followed.
    """
    _check_learnable(reach, recipe)
    keys = reach.keys
    allowed, required = recipe.knowledge.matrices(reach)
    lendable = _lendable(reach, recipe, required)
    learnable = ~lendable & np.isin(keys, reach.learned)
    _check_tables(
        reach.nodes, [(keys[a], keys[b]) for a, b in arcs_in(required & learnable)], "is required to have"
    )
    barred = _barred(reach, recipe, reach.nodes.dag.arcs()) & ~required
    return Rules((allowed | lendable) & ~barred, required, recipe.most_parents), learnable


def _lendable(reach: Reach, recipe: Recipe, required: Matrix) -> Matrix:
    """Return the arcs at decisions that the method may use, though none is kept."""
    return reach.lendable() & ~required & ~required.T & (recipe.method not in CLASSIFIERS)


def _barred(reach: Reach, recipe: Recipe, arcs: Iterable[Arc]) -> Matrix:
    """Return the arcs that, beside these, the method may not use because of a decision."""
    return reach.overreaching(arcs) & (recipe.method not in CLASSIFIERS)


def _keep_drawn_directions(pattern: Pattern, nodes: Nodes, keys: Sequence[Id]) -> None:
    """Where the cases cannot tell a link's direction, give it the one that was drawn."""
    for tail, head in pattern.open_arcs():
        if keys[tail] in nodes[keys[head]].parents and pattern.may_direct((tail, head)):
            pattern.direct((tail, head))
            pattern.completed()


def without_weightless(cases: Cases) -> Cases:
    """Return the cases without the rows that weigh nothing. If there are none, nothing is copied."""
    return cases if cases.weights.all() else cases.weighted(cases.weights)


def _check_learnable(reach: Reach, recipe: Recipe) -> None:
    """Raise BayesError for quantities, too many or useless columns, or a missing target."""
    if reach.nodes.is_hybrid:
        raise BayesError(
            "Arcs cannot be learned in a network that has quantities. Draw the arcs and learn the tables, "
            "or open the cases in a new window, where their numbers are cut into intervals."
        )
    count = sum(key not in reach.nodes.decisions for key in reach.keys)
    if not 0 < count <= MAX_COLUMNS:
        raise BayesError(
            f"Arcs are learned among 1 to {MAX_COLUMNS} chance nodes that have a column, not {count:,}."
        )
    if not reach.learned:
        raise BayesError(" ".join(["These cases cannot change any arc.", *reach.remarks(reach.nodes, [])]))
    has_target = recipe.target in reach.keys and recipe.target not in reach.nodes.decisions
    if recipe.method in CLASSIFIERS and not has_target:
        raise BayesError(
            "Naive Bayes and TAN need a target: a chance node with a column, which the others will predict."
        )


def _check_tables(nodes: Nodes, arcs: Sequence[Arc], verb: str) -> None:
    """Raise BayesError if these arcs would make tables that pass the limits, before any is built."""
    shapes: dict[Id, list[int]] = {head: [len(nodes[head].states)] for _, head in arcs}
    for tail, head in arcs:
        shapes[head].insert(0, len(nodes[tail].states))
    for key, shape in shapes.items():
        try:
            check_table_shape(shape)
        except BayesError as error:
            raise BayesError(f"“{nodes[key].label}” {verb} {len(shape) - 1} parents. {error}") from None
    check_network_size(len(nodes), sum(map(math.prod, shapes.values())))


def pattern_by(recipe: Recipe, columns: Columns, keys: list[Id], rules: Rules, progress: Progress) -> Pattern:
    """Run the recipe's method, and return its graph with no direction on the links it cannot orient."""
    allowed, required, _ = rules
    if recipe.method is Method.PC:
        return pc_stable(columns.distinct(), allowed, required, recipe.alpha, progress)
    if recipe.method in (Method.BIC, Method.BDEU):
        return _equivalence_class(arcs_in(_score_search(recipe, columns, rules, progress)), allowed, required)
    assert recipe.target
    target = keys.index(recipe.target)
    if recipe.method is Method.TAN:
        found = _tan(columns, rules, target, progress)
    else:
        found = tree(np.full(allowed.shape, np.nan), rules, target)
    # The arcs out of the target are not in doubt.
    required = required.copy()
    required[target] = found[target]
    return _equivalence_class(arcs_in(found), allowed, required)


def _score_search(recipe: Recipe, columns: Columns, rules: Rules, progress: Progress) -> Matrix:
    """Return the arcs with the best BIC or BDeu score that the search finds."""
    sample_size = recipe.sample_size if recipe.method is Method.BDEU else None
    if columns.is_complete:
        scores = Scores(Tally(*columns), sample_size)
        return search(scores, rules, rules.required, 1 + recipe.restarts, progress)
    columns = columns.distinct()
    # Blanks first drawn with no arcs would blur every link, and suggest arcs that make up for that.
    start = tree(link_weights(columns, None, held_at(progress, 0.0)), rules, None)
    start = np.where(rules.required.any(axis=0) | (start.sum(axis=0) > 1), rules.required, start)
    return search_with_blanks(Filling(*columns), rules, start, sample_size, recipe.restarts, progress)


def _tan(columns: Columns, rules: Rules, target: int, progress: Progress) -> Matrix:
    """Return the arcs of tree-augmented naive Bayes.

    Blanks are filled by the tree, which is then found again.
    """
    if columns.is_complete:
        return tree(link_weights(columns, target, progress), rules, target)
    columns = columns.distinct()
    weights = link_weights(columns, target, held_at(progress, 0.0))
    filling = Filling(*columns)
    found = tree(weights, rules, target)
    for turn in range(_TAN_ROUNDS):
        report = part_of(progress, turn, _TAN_ROUNDS)
        refill(filling, found, _TAN_SWEEPS, report)
        states, shares = filling.filled()
        renewed = link_weights(Columns(states, columns.sizes, shares), target, held_at(report, 1.0))
        found = tree(np.where(np.isnan(weights), np.nan, renewed), rules, target)
    return found


def _equivalence_class(arcs: list[Arc], allowed: Matrix, required: Matrix) -> Pattern:
    """Return the arcs as a pattern, with no direction on those that would fit as well the other way round."""
    pattern = Pattern(len(allowed), arcs)
    linked = {*arcs, *((head, tail) for tail, head in arcs)}
    pattern.respect(allowed, required)
    for child in range(len(allowed)):
        for a, b in combinations([tail for tail, head in arcs if head == child], 2):
            if (a, b) not in linked:
                pattern.direct((a, child))
                pattern.direct((b, child))
    return pattern.completed()
