"""How sure the arcs are: they are learned again from resampled cases (Friedman et al., 1999)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bayesgui.cases.cases import Cases
from bayesgui.errors import BayesError
from bayesgui.learning.structure.columns import Columns
from bayesgui.learning.structure.knowledge import Knowledge
from bayesgui.learning.structure.methods import Method, Recipe, pattern_by, rules_for, without_weightless
from bayesgui.learning.structure.reach import Reach
from bayesgui.learning.structure.search import Matrix, Rules, arcs_in
from bayesgui.model import Arc, Id, Nodes
from bayesgui.progress import Progress, part_of, unwatched

RESAMPLES = 100
MOST_RESAMPLES = 10_000
LIKELY = 0.3  # A link that the network lacks is listed if at least this share of the resamples has it.


class Support(NamedTuple):
    """The shares of the resamples that link two nodes, which differ in what they say of the direction."""

    arc: Arc
    is_in_network: bool
    linked: float  # This is the sum of the other three.
    forward: float
    backward: float
    undirected: float  # In these, either direction fits as well.


@dataclass(frozen=True)
class Resampling:
    """All that it takes to learn from resamples. It has no nodes, so that it can go to another process."""

    recipe: Recipe
    columns: Columns
    keys: list[Id]
    rules: Rules
    learnable: Matrix  # These arcs are kept if they are found. The others only serve the search.

    @staticmethod
    def of(nodes: Nodes, cases: Cases, recipe: Recipe) -> "Resampling":
        """Prepare to learn the arcs among these nodes, or raise BayesError if they cannot be learned."""
        if recipe.method is Method.NAIVE:
            raise BayesError(
                "The arcs of naive Bayes do not depend on the cases, so resampling cannot test them."
            )
        cases = without_weightless(cases)
        reach = Reach(nodes, cases)
        rules, learnable = rules_for(reach, recipe)
        columns = Columns.of(nodes, cases, reach.keys)
        return Resampling(replace(recipe, knowledge=Knowledge()), columns, reach.keys, rules, learnable)

    def graphs(self, numbers: Sequence[int], progress: Progress = unwatched) -> Iterator[set[Arc]]:
        """Yield the arcs of each of these resamples, with a link that has no direction both ways round.

        A resample depends only on its number, so the work can stop and go on later.
        """
        columns = self.columns.distinct()
        for turn, number in enumerate(numbers):
            report = part_of(progress, turn, len(numbers))
            pattern = pattern_by(self.recipe, _resample(columns, number), self.keys, self.rules, report)
            directed = [(tail, head) for head, parents in enumerate(pattern.parents) for tail in parents]
            arcs = [arc for arc in (*directed, *pattern.open_arcs()) if self.learnable[arc]]
            yield {(self.keys[tail], self.keys[head]) for tail, head in arcs}

    def judged_arcs(self) -> set[Arc]:
        """Return the arcs that the cases decide, both ways round: those neither imposed nor ruled out."""
        allowed, required, _ = self.rules
        free = self.learnable & allowed & ~required
        arcs = {(self.keys[tail], self.keys[head]) for tail, head in arcs_in(free | free.T)}
        imposed = self.recipe.target if self.recipe.method is Method.TAN else None
        return {arc for arc in arcs if imposed not in arc}


def _resample(columns: Columns, number: int) -> Columns:
    """Draw as many cases as there are, with replacement. A row's weight counts as so many cases."""
    states, sizes, weights = columns
    total = weights.sum()
    draws = max(round(total), 1)
    counts = np.random.default_rng([number, 3]).multinomial(draws, weights / total)
    rows = np.flatnonzero(counts)
    return Columns([column[rows] for column in states], sizes, counts[rows] * (total / draws))


def check_resamples(count: int) -> None:
    if not (isinstance(count, int) and 1 <= count <= MOST_RESAMPLES):
        raise BayesError(f"The number of resamples is a whole number from 1 to {MOST_RESAMPLES:,}.")


def supports(nodes: Nodes, judged: set[Arc], graphs: Sequence[set[Arc]]) -> list[Support]:
    """Return the support of the `judged` arcs: the nodes' own, the weakest first, then other likely ones.

    Those come the strongest first, and point the way that more of the graphs do.
    """
    either_way = Counter(arc for graph in graphs for arc in graph)
    both_ways = Counter(arc for graph in graphs for arc in graph if arc[::-1] in graph)

    def support(arc: Arc, is_in_network: bool) -> Support:
        undirected = both_ways[arc]
        counts = either_way[arc] - undirected, either_way[arc[::-1]] - undirected, undirected
        forward, backward, unsure = (count / len(graphs) for count in counts)
        return Support(arc, is_in_network, sum(counts) / len(graphs), forward, backward, unsure)

    drawn = {*nodes.dag.arcs(), *nodes.delayed_arcs}
    found = (arc for arc in either_way if arc in judged and all(key in nodes for key in arc))
    lacking: dict[frozenset[Id], Support] = {}
    for arc in sorted(found, key=lambda arc: (-either_way[arc], nodes.path_text(arc))):
        if arc not in drawn and arc[::-1] not in drawn:
            lacking.setdefault(frozenset(arc), support(arc, False))
    present = [support(arc, True) for arc in drawn & judged]
    likely = [each for each in lacking.values() if each.linked >= LIKELY]
    return [
        *sorted(
            present, key=lambda each: (each.linked, each.forward + each.undirected, nodes.path_text(each.arc))
        ),
        *sorted(likely, key=lambda each: -each.linked),
    ]
