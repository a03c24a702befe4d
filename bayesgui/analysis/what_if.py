"""Beliefs under supposed findings, each computed only once."""

from collections.abc import Iterable
from copy import copy

from bayesgui.analysis.movement import Movement, Statement
from bayesgui.analysis.shift import Shift, shift_of
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs, Engine
from bayesgui.model import Evidence, Id
from bayesgui.model.compile.excerpt import around
from bayesgui.model.names import Names
from bayesgui.progress import Progress

# An approximate answer is refined until its error is this small, or for this many rounds.
FINE_ENOUGH = 0.015
MOST_ROUNDS = 4
_MANY_FINDINGS = 500


class NotExact(BayesError):
    def __init__(self) -> None:
        super().__init__("This needs exact beliefs, and the network is too dense for those.")


class _ManyFindings:
    """A key for evidence that hashes only its nodes, since hashing thousands of findings is slow."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = dict(evidence)
        self._hash = hash(sum(evidence))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ManyFindings) and self._evidence == other._evidence


def key_of(evidence: Evidence) -> object:
    """Return a key for a cache, which is equal for equal findings in any order."""
    return frozenset(evidence.items()) if len(evidence) < _MANY_FINDINGS else _ManyFindings(evidence)


class WhatIf:
    """A caching engine for one explanation, which asks about many sets of findings, some of them twice."""

    def __init__(self, engine: Engine, progress: Progress, names: Names | None = None) -> None:
        """With `names`, the `nodes` that share a label are told apart."""
        self.nodes = names.flat_nodes if names else engine.nodes
        self.engine = engine
        self.progress = progress
        self._cache: dict[object, Beliefs] = {}
        self._movements: dict[object, Movement] = {}
        self._accepts_rough = False

    def near(self, keys: Iterable[Id], step: int = 0) -> "WhatIf":
        """Return one with the same answers, whose `nodes` in a long model are an excerpt around these."""
        nearby = copy(self)
        nearby.nodes = around(self.nodes, keys, step)
        return nearby

    def accepting_rough(self, shared: dict[object, Beliefs] | None = None) -> "WhatIf":
        """Let it return answers with quantities that stay rough, for a caller that minds their errors.

        Those answers are slow, so they can be kept in a cache that is `shared` with others for this engine.
        """
        self._accepts_rough = True
        if shared is not None:
            for key, beliefs in self._cache.items():
                if beliefs.is_precise or key not in shared:
                    shared[key] = beliefs
            self._cache = shared
        return self

    def remember(self, evidence: Evidence, beliefs: Beliefs) -> None:
        """Cache beliefs that were computed elsewhere."""
        self._cache[key_of(evidence)] = beliefs

    def __call__(self, evidence: Evidence) -> Beliefs:
        """Return the beliefs given this evidence. Raises NotExact if they are only approximate."""
        key = key_of(evidence)
        if key not in self._cache:
            self._cache[key] = self.engine.infer(evidence, self.progress)
        beliefs = self._cache[key]
        while beliefs.hybrid and beliefs.is_worth_refining(FINE_ENOUGH, MOST_ROUNDS):
            assert beliefs.approximation is not None
            self._cache[key] = beliefs = beliefs.approximation.refine(self.progress)
        if beliefs.is_precise or (beliefs.hybrid and self._accepts_rough):
            return beliefs
        raise NotExact

    def movement(self, before: Evidence, after: Evidence) -> Movement:
        """Return what moves from one set of findings to another."""
        key = key_of(before), key_of(after)
        if key not in self._movements:
            self._movements[key] = Movement(self(before), self(after))
        return self._movements[key]

    def shift(self, before: Evidence, after: Evidence, subject: Statement) -> Shift:
        """Return what happens to one belief from one set of findings to another."""
        return shift_of(self.nodes, self.movement(before, after), subject)
