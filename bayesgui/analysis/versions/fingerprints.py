"""What a node's numbers look like whatever the names and the order, to know it by when it is renamed."""

import numpy as np

from bayesgui.formulas.tree import Number, parts
from bayesgui.model import AnyTable, Floats, Formula, Kind, Node, Ranked

Fingerprint = tuple[str, ...]


def numbers_of(node: Node) -> Floats:
    """Return the numbers that the user gave a node. A placeholder and a decision have none."""
    definition = node.definition
    if definition.is_untouched or node.kind is Kind.DECISION:
        return np.empty(0)
    if isinstance(definition, AnyTable):
        return definition.values.ravel()
    if isinstance(definition, Formula):
        everything = (part for expression in definition.expressions for part in parts(expression))
        return np.array([part.value for part in everything if isinstance(part, Number)])
    if isinstance(definition, Ranked):
        return np.array([*definition.weights, definition.doubt])
    return np.empty(0)


def fingerprint(numbers: Floats) -> Fingerprint:
    """Return a value that is equal for the same numbers in any order, also after slight rounding."""
    if not numbers.size:
        return ()
    squashed = np.arctan(numbers)
    return str(numbers.size), *(f"{(squashed**power).sum():.5g}" for power in (1, 2, 5))


def share_in_common(first: Floats, second: Floats) -> float:
    """Return the share of two nodes' distinct numbers that both have. Any table may hold 0 and 1."""
    ours, theirs = (np.setdiff1d(numbers.astype(np.float32), [0, 1]) for numbers in (first, second))
    return len(np.intersect1d(ours, theirs)) / max(len(ours), len(theirs), 1)
