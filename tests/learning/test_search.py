from itertools import combinations, permutations
from random import Random

import numpy as np
import pytest

from bayesgui.learning.structure.families import Families, members_of, set_of
from bayesgui.learning.structure.ordering import Ordering
from bayesgui.learning.structure.scores import Scores
from bayesgui.learning.structure.search import Rules, parents_in, paths_in, search
from bayesgui.learning.structure.tally import Tally
from bayesgui.progress import unwatched
from tests.support.networks import random_network, sampled


def scores_for(rng, count, sample_size=None):
    network = random_network(rng, count, density=0.7, zeros=0.3)
    cases = sampled(network, 3000)
    sizes = [len(node.states) for node in network.nodes.values()]
    return Scores(Tally([cases.columns[key] for key in network.nodes], sizes, cases.weights), sample_size)


def subsets(columns):
    return [each for size in range(len(columns) + 1) for each in combinations(sorted(columns), size)]


def shortfall(seed):
    """How far the search ends below the best graph that obeys random rules. Breaking them raises."""
    rng = np.random.default_rng(seed)
    scores = scores_for(rng, 6, [None, 2.0][seed % 2])
    places = rng.permutation(6)
    required = (places[:, None] == places - 1) & (rng.random((6, 6)) < 0.4)
    allowed = ((rng.random((6, 6)) < 0.8) | required) & ~required.T & ~np.eye(6, dtype=bool)
    lawful = [
        {
            frozenset(parents): scores.family(child, parents).score
            for parents in subsets(parents_in(allowed, child))
            if len(parents) <= 2 and set(parents) >= set(parents_in(required, child))
        }
        for child in range(6)
    ]

    def best_given(child, earlier):
        return max((score for parents, score in lawful[child].items() if parents <= earlier), default=-np.inf)

    best = max(
        sum(best_given(v, {*order[:i]}) for i, v in enumerate(order)) for order in permutations(range(6))
    )
    found = search(scores, Rules(allowed, required, 2), required, 4, unwatched)
    assert not paths_in(found).diagonal().any()
    return best - sum(lawful[v][frozenset(parents_in(found, v))] for v in range(6))


def test_the_search_obeys_the_rules_and_nearly_always_finds_the_best_graph():
    assert sum(shortfall(seed) < 1e-3 for seed in range(12)) >= 11


@pytest.mark.parametrize("seed", range(3))
def test_the_cost_of_each_place_is_that_of_moving_there(seed):
    scores = scores_for(np.random.default_rng(seed), 5)
    families = [Families(v, scores, set_of({*range(5)} - {v}), 0, 4) for v in range(5)]
    for child, each in enumerate(families):
        for parents in subsets({*range(5)} - {child}):
            each.explore(set_of(parents))
    order = Random(seed).sample(range(5), 5)
    ordering = Ordering(families, order.copy(), scores.tolerance, unwatched)
    for column in range(5):
        costs = ordering._costs_of_places(column)
        for place in range(5):
            moved = [v for v in order if v != column]
            moved.insert(place, column)
            assert costs[place] == pytest.approx(
                Ordering(families, moved, 0, unwatched).cost - ordering.cost, abs=1e-6
            )


def test_progress_never_goes_back_and_large_files_get_less_shaking(monkeypatch):
    scores = scores_for(np.random.default_rng(0), 10)
    rules = Rules(~np.eye(10, dtype=bool), np.zeros((10, 10), bool), 6)
    shares, fewer = [], []
    search(scores, rules, rules.required, 1, shares.append)
    assert shares == sorted(shares) and shares[0] == 0 and 0.9 < shares[-1] <= 1
    monkeypatch.setattr(scores, "size", 1e12)
    search(scores, rules, rules.required, 1, fewer.append)
    assert len(fewer) < len(shares)


def test_sets_of_columns_pass_64_bits():
    assert members_of(set_of([499, 0, 64])) == (0, 64, 499)
