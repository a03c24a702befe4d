"""The strategies that a page chooses among. It cannot solve a diagram, so they are worked out beforehand."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference import Engine
from bayesgui.inference.decisions.as_chance import views_of
from bayesgui.inference.decisions.strategy import Policy
from bayesgui.model import Evidence, Floats, Id, Node, Nodes
from bayesgui.progress import Progress

_MOST_STRATEGIES = 24
_MOST_COMMITMENTS = 12
# A further strategy is passed over if a decision's table would have to grow past this for it.
_MOST_CELLS = 5_000


@dataclass(frozen=True)
class Strategies:
    """Each strategy has a table for every decision, on the same `parents`. The first is for no findings.

    Where a policy has thresholds, it sees one of the `views`, which says what interval a quantity is in.
    """

    parents: Mapping[Id, tuple[Id, ...]]
    views: list[Node]
    tables: list[Mapping[Id, Floats]]


def strategies_for(engine: Engine, cases: Iterable[Evidence], progress: Progress) -> Strategies:
    """Return the different strategies that are best in these cases, of which the first has no findings."""
    nodes = engine.nodes
    if not nodes.decisions:
        return Strategies({}, [], [{}])
    gathered = _Gathered(nodes)
    first, *others = map(nodes.__getitem__, nodes.decisions)
    is_one_plain_choice = not (others or first.parents) and len(first.states) <= _MOST_COMMITMENTS
    for evidence in cases:
        try:
            policies = engine.policies(evidence, progress)
        except BayesError:
            if not evidence:
                raise
            continue  # A case without an answer has no best strategy.
        if any(policy.chances.any() for policy in policies.values()):
            gathered.add(policies)
        if is_one_plain_choice:
            break  # Each option is among the commitments, and there is no other strategy.
    return gathered.strategies()


def _commitments(strategy: Mapping[Id, Floats]) -> list[Mapping[Id, Floats]]:
    """Return the strategy with each decision in turn always taking one option, if the options are few.

    No case that was tried may favour an option, and yet the reader's findings can.
    """
    if sum(table.shape[-1] for table in strategy.values()) > _MOST_COMMITMENTS:
        return []
    return [
        {**strategy, key: np.broadcast_to(option, table.shape)}
        for key, table in strategy.items()
        for option in np.eye(table.shape[-1])
    ]


class _Gathered:
    """The policies found so far, and all the nodes that each decision has to see for them."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._sizes: dict[Id, int] = {}
        self._seen: dict[Id, tuple[Id, ...]] = dict.fromkeys(nodes.decisions, ())
        self._views: list[Node] = []
        self._found: list[dict[Id, tuple[tuple[Id, ...], Policy]]] = []

    def add(self, policies: Mapping[Id, Policy]) -> None:
        views: list[Node] = []
        found = {}
        seen = dict(self._seen)
        for key, policy in policies.items():
            own, given = views_of(self._nodes, policy)
            views += own.values()
            self._sizes.update(zip((*given, key), policy.choices.shape, strict=True))
            seen[key] = tuple(dict.fromkeys((*seen[key], *given)))
            found[key] = given, policy
        has_outgrown = any(
            seen[key] != self._seen[key] and math.prod(self._shape((*seen[key], key))) > _MOST_CELLS
            for key in policies
        )
        if not (self._found and has_outgrown):
            self._seen = seen
            self._views += views
            self._found.append(found)

    def strategies(self) -> Strategies:
        first = {
            key: self._widened(key, given, policy.choices) for key, (given, policy) in self._found[0].items()
        }
        candidates = [first, *_commitments(first)]
        for found in self._found:
            tables = dict(first)
            for key, (given, policy) in found.items():
                # What a case rules out may still happen on the page, and is then met as with no findings.
                is_impossible = np.asarray(np.isnan(policy.utilities).all(axis=-1, keepdims=True), float)
                tables[key] = np.where(
                    self._widened(key, given, is_impossible),
                    first[key],
                    self._widened(key, given, policy.choices),
                )
            candidates.append(tables)
        different = {b"".join(table.tobytes() for table in each.values()): each for each in candidates}
        return Strategies(self._seen, self._views, list(different.values())[:_MOST_STRATEGIES])

    def _shape(self, keys: Iterable[Id]) -> list[int]:
        return [self._sizes[key] for key in keys]

    def _widened(self, key: Id, given: tuple[Id, ...], values: Floats) -> Floats:
        """Return an array over some of the nodes that a decision sees as one over all of them."""
        seen = self._seen[key]
        ordered = values.transpose([*(given.index(other) for other in seen if other in given), len(given)])
        narrow = [self._sizes[other] if other in given else 1 for other in seen]
        return np.broadcast_to(ordered.reshape([*narrow, -1]), self._shape((*seen, key)))
