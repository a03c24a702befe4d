"""Networks that the engine was not tuned to."""

import numpy as np

from tests.support.networks import build


def _made(parents, most_states=3):
    rng = np.random.default_rng(0)
    named = {f"n{key}": [f"n{each}" for each in above] for key, above in parents.items()}
    return build(named, {name: int(rng.integers(2, most_states + 1)) for name in named}, rng)


def grid(side):
    above = {i: [i - side] * (i >= side) + [i - 1] * (i % side > 0) for i in range(side * side)}
    return _made(above, most_states=2)


def polytree(count):
    """Each node joins up to two trees that were apart."""
    rng, trees, parents = np.random.default_rng(1), [], {}
    for i in range(count):
        joined = [trees.pop(rng.integers(len(trees))) for _ in range(min(rng.integers(3), len(trees)))]
        parents[i] = [int(rng.choice(tree)) for tree in joined]
        trees.append([i, *(key for tree in joined for key in tree)])
    return _made(parents, most_states=5)


def diagnostic(causes, symptoms):
    rng = np.random.default_rng(2)
    below = {causes + i: rng.choice(causes, 3, replace=False).tolist() for i in range(symptoms)}
    return _made({**{i: [] for i in range(causes)}, **below}, most_states=2)


def sparse(count):
    rng = np.random.default_rng(3)
    return _made(
        {
            i: sorted({int(p) for p in rng.integers(max(i - 12, 0), i, rng.integers(1, 3))}) if i else []
            for i in range(count)
        }
    )


GENERATED = {
    "grid 12×12": lambda: grid(12),
    "polytree 1,000": lambda: polytree(1000),
    "diagnostic 22×60": lambda: diagnostic(22, 60),
    "chain 2,000": lambda: _made({i: [i - 1] * (i > 0) for i in range(2000)}),
    "root of 1,000": lambda: _made({i: [0] * (i > 0) for i in range(1001)}),
    "sparse 1,000": lambda: sparse(1000),
}
