"""The beliefs that belong to one version of a network."""

import math
import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from bayesgui.analysis.explanation.change import changed_nodes
from bayesgui.analysis.movement import Movement
from bayesgui.analysis.what_if import NotExact, WhatIf
from bayesgui.errors import BayesError
from bayesgui.inference import Beliefs, Engine, ImpossibleEvidence, SamplingFailed
from bayesgui.inference.decisions.order import choices_first
from bayesgui.inference.quantities.solution import OutOfReach
from bayesgui.model import Evidence, Floats, Id, Network, Node
from bayesgui.model.names import Names
from bayesgui.progress import Progress

# Sampled beliefs are refined until their margin is this small, or for this many rounds.
_FINE_ENOUGH = 0.005
_MOST_ROUNDS = 60


class Before(NamedTuple):
    """The flat evidence before the last change, and the beliefs that it gives."""

    evidence: Evidence
    beliefs: Beliefs


@dataclass(frozen=True)
class Answer:
    """The beliefs for a drawn network. They go by flat ids, so its methods take flat nodes."""

    network: Network
    engine: Engine | None = None
    priors: Beliefs | None = None
    posteriors: Beliefs | None = None
    error: BayesError | None = None
    before: Before | None = None  # It is None while there is no evidence.
    seconds: float = math.inf  # how long the engine took, which says how long the next findings may take

    def is_for(self, network: Network) -> bool:
        """Return whether the network has the very nodes and evidence that were answered."""
        return self.network.nodes is network.nodes and self.network.evidence is network.evidence

    @property
    def exact(self) -> bool:
        return all(beliefs is None or beliefs.is_precise for beliefs in (self.priors, self.posteriors))

    @cached_property
    def movement(self) -> Movement | None:
        """What the last change moved, or None if there is no change to tell."""
        if self.before is None or self.posteriors is None:
            return None
        return Movement(self.before.beliefs, self.posteriors)

    @cached_property
    def changed(self) -> list[Id]:
        """The flat nodes whose findings the last change entered, switched or took back."""
        return changed_nodes(self.before.evidence, self.network.evidence) if self.before else []

    def exact_engine_for(self, network: Network) -> Engine | None:
        """Return the engine if this answer is exact and holds for the network."""
        return self.engine if self.is_for(network) and self.exact else None

    @property
    def worth_refining(self) -> bool:
        """Whether more work would improve the posteriors, or rough priors of quantities."""
        return self.posteriors is not None and (
            _is_worth_refining(self.posteriors) or _has_better(self.priors)
        )

    def refined(self, progress: Progress) -> "Answer":
        """Return the answer after another round of work. The priors wait until the posteriors are done."""
        assert self.posteriors is not None
        if not _is_worth_refining(self.posteriors):
            assert self.priors is not None and self.priors.approximation
            return replace(self, priors=self.priors.approximation.refine(progress))
        assert self.posteriors.approximation
        try:
            better = self.posteriors.approximation.refine(progress)
            are_priors = self.priors is self.posteriors and better.hybrid is not None
            return replace(self, priors=better if are_priors else self.priors, posteriors=better)
        except SamplingFailed as error:
            # More sampling has shown that the figures so far cannot be trusted, so they are taken back.
            return replace(self, posteriors=None, error=error.with_traceback(None))

    def what_if(self, progress: Progress) -> WhatIf:
        """Return a `WhatIf` that knows these beliefs already, as nearly every explanation needs them."""
        assert self.engine
        what_if = WhatIf(self.engine, progress)
        for evidence, beliefs in (({}, self.priors), (self.network.flattened.evidence, self.posteriors)):
            if beliefs is not None:
                what_if.remember(evidence, beliefs)
        if self.before is not None:
            what_if.remember(*self.before)
        return what_if

    def margins(self, beliefs: Beliefs | None, node: Node) -> Floats | None:
        """Return the sampling margins of a node's states in the priors or posteriors, if it has any."""
        if beliefs is None or _belief(beliefs, node) is None:
            return None
        return beliefs.margins(node.id)

    def prior(self, node: Node) -> Floats | None:
        return _belief(self.priors, node)

    def posterior(self, node: Node) -> Floats | None:
        return _belief(self.posteriors, node)

    def belief_before(self, node: Node) -> Floats | None:
        """Return a node's belief before the last change of the evidence."""
        return _belief(self.before.beliefs, node) if self.before else None


def _is_worth_refining(beliefs: Beliefs) -> bool:
    return beliefs.is_worth_refining(_FINE_ENOUGH, _MOST_ROUNDS)


def _has_better(beliefs: Beliefs | None) -> bool:
    return (
        beliefs is not None and beliefs.approximation is not None and bool(beliefs.approximation.has_better)
    )


def _belief(beliefs: Beliefs | None, node: Node) -> Floats | None:
    """Return a node's distribution, or None if the beliefs lack the node or have other states for it.

    An earlier answer may stand in while the next is computed, but never under other state names.
    """
    if beliefs is None or node.id not in beliefs.nodes or beliefs.nodes[node.id].states != node.states:
        return None
    return beliefs.of(node.id)


class Answerer:
    """Computes answers on a worker, and keeps the engine and the priors from one answer to the next."""

    def __init__(self) -> None:
        self._engine: Engine | None = None
        self._priors: Beliefs | None = None

    def solve(
        self, network: Network, shown: Answer, progress: Progress, names: Names | None = None
    ) -> Answer:
        """Return the beliefs, to follow those `shown`.

        If only the posteriors fail, the answer has the priors and the error. The engine has the `names`
        as its labels, so its errors and all that is derived from it tell namesakes apart.
        """
        start = time.thread_time()
        named = names.applied_to(network) if names else network
        if self._engine is None or self._engine.flat is not named.flat:
            self._engine = Engine(named, self._engine)
            self._priors = None
        elif shown.engine is self._engine and shown.priors is not None:
            self._priors = shown.priors  # They may have been refined since.
        if self._priors is None:
            self._priors = self._engine.infer({}, progress)
        evidence = network.flattened.evidence
        try:
            posteriors = self._engine.infer(evidence, progress) if evidence else self._priors
        except (ImpossibleEvidence, SamplingFailed) as error:
            return Answer(network, self._engine, self._priors, error=error.with_traceback(None))
        answer = Answer(network, self._engine, self._priors, posteriors, seconds=time.thread_time() - start)
        return replace(answer, before=_before(answer, shown, progress)) if evidence else answer


def _came_with_more_steps(network: Network, before: Network) -> bool:
    """Return True if findings were entered by an edit that otherwise only added steps, as a paste may."""
    has_more_steps = network.nodes.timeline.steps > before.nodes.timeline.steps
    has_same_nodes = list(network.nodes.values()) == list(before.nodes.values())
    return has_more_steps and has_same_nodes and network.evidence != before.evidence


def _before(answer: Answer, shown: Answer, progress: Progress) -> Before | None:
    """Return what the bars change from: what they showed, or after an edit, all but the newest finding."""
    evidence = answer.network.flattened.evidence
    if shown.network.nodes is answer.network.nodes and shown.posteriors is not None:
        earlier = shown.network.flattened.evidence
        return shown.before if earlier == evidence else Before(earlier, shown.posteriors)
    is_hybrid = answer.network.nodes.is_hybrid
    if not answer.exact and not is_hybrid:
        return None
    earlier = dict(choices_first(answer.network.flat.nodes, evidence))
    earlier.popitem()
    if _came_with_more_steps(answer.network, shown.network):
        earlier = dict(shown.network.evidence)
    try:
        if is_hybrid:
            # A first answer will do, since refining it would hold up the curves.
            assert answer.engine is not None and answer.priors is not None
            return Before(earlier, answer.engine.infer(earlier, progress) if earlier else answer.priors)
        return Before(earlier, answer.what_if(progress)(earlier))
    except (ImpossibleEvidence, NotExact, OutOfReach, SamplingFailed):
        return None
