import math
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.inference.beliefs import Beliefs
from bayesgui.inference.junction_tree import JunctionTree
from bayesgui.inference.propagation import Propagator
from bayesgui.inference.schedule import Schedule
from bayesgui.inference.triangulation import Progress
from bayesgui.model import Evidence, Finding, FindingKind, Floats, Id, Network, Node, Table
from bayesgui.model.evidence import intervened
from bayesgui.wording import listed

# A state's name, or a likelihood: a number for each state, in order or by name.
NamedFinding = str | Mapping[str, float] | Iterable[float]
# Each set of forced nodes needs the tree calibrated anew.
_KEPT_PROPAGATORS = 3


class ImpossibleEvidence(BayesError):
    """`clash` holds the nodes of a set of findings that cannot all be true, none of them needless."""

    def __init__(self, message: str, clash: Sequence[Id]) -> None:
        super().__init__(message)
        self.clash = clash


def _unwatched(share: float) -> None:
    """Nobody follows the progress."""


class Engine:
    """Exact answers about one network. The first query prepares it; later ones are fast.

    Given the engine of an earlier version of the network, it reuses whatever still holds.
    """

    def __init__(self, network: Network, earlier: "Engine | None" = None) -> None:
        self.nodes = nodes = network.nodes
        self._variables = {key: number for number, key in enumerate(nodes)}
        self._sizes = [len(node.states) for node in nodes.values()]
        # A parent with a single state tells nothing, and would only widen the cliques.
        self._families = [
            tuple(
                self._variables[key]
                for key in (*n.parents, n.id)
                if key == n.id or len(nodes[key].states) > 1
            )
            for n in nodes.values()
        ]
        bounds = list(accumulate(self._sizes, initial=0))
        self._spans = {key: slice(*pair) for key, pair in zip(nodes, pairwise(bounds), strict=True)}
        self._starts, self._counts = (
            np.array(bounds[:-1], dtype=np.intp),
            np.array(self._sizes, dtype=np.intp),
        )
        self._preparing = threading.Lock()  # several workers may ask at once
        self._tree: JunctionTree | None = None
        self._schedule: Schedule | None = None
        self._propagators: dict[frozenset[Id], Propagator] = {}
        if earlier and (earlier._families, earlier._sizes) == (self._families, self._sizes):
            self._tree, self._schedule = earlier._tree, earlier._schedule

    def posteriors(
        self, evidence: Mapping[str, NamedFinding] | None = None, do: Mapping[str, str] | None = None
    ) -> Beliefs:
        """Beliefs given just these findings and interventions, by node name."""
        findings = {}
        for name, value in (evidence or {}).items():
            node = self.nodes.named(name)
            findings[node.id] = _finding(node, value)
        for name, state in (do or {}).items():
            node = self.nodes.named(name)
            if node.id in findings:
                raise BayesError(f"“{name}” cannot have both a finding and an intervention.")
            findings[node.id] = Finding.of_state(node, node.state_index(state), FindingKind.INTERVENTION)
        return self.infer(findings)

    def infer(self, evidence: Evidence, progress: Progress = _unwatched) -> Beliefs:
        forced = intervened(evidence)
        propagator = self._propagator(forced, progress)

        def propagate(keys: Iterable[Id]) -> tuple[Floats, float]:
            progress(1.0)
            return propagator.propagate({self._variables[key]: evidence[key].weights for key in keys})

        values, log_evidence = propagate(evidence)
        if log_evidence == -math.inf:
            clash = _smallest_clash([], list(evidence), lambda keys: propagate(keys)[1] == -math.inf)
            findings = listed(evidence[key].describe(self.nodes[key]) for key in clash)
            verdict = {1: "is impossible in this network", 2: "cannot both be true"}
            raise ImpossibleEvidence(f"{findings} {verdict.get(len(clash), 'cannot all be true')}.", clash)
        values /= np.add.reduceat(values, self._starts).repeat(self._counts)
        # A forced node is an observed one with a uniform table, whose 1/k is no part of P(evidence).
        log_evidence += sum(math.log(len(self.nodes[key].states)) for key in forced)
        return Beliefs(self.nodes, self._spans, values, log_evidence if len(forced) < len(evidence) else 0.0)

    def _propagator(self, forced: frozenset[Id], progress: Progress) -> Propagator:
        with self._preparing:
            if (propagator := self._propagators.pop(forced, None)) is None:
                tables = [
                    (Table.uniform(node.table.shape) if node.id in forced else node.table).probabilities
                    for node in self.nodes.values()
                ]
                propagator = Propagator(self._schedule_for([table > 0 for table in tables], progress), tables)
            self._propagators = dict([*self._propagators.items(), (forced, propagator)][-_KEPT_PROPAGATORS:])
            return propagator

    def _schedule_for(self, supports: list[np.ndarray], progress: Progress) -> Schedule:
        if self._tree is None:
            self._tree = JunctionTree(self._families, self._sizes, lambda share: progress(share * 0.3))
        if self._schedule:
            pairs = list(zip(supports, self._schedule.supports, strict=True))
            if not any((needed.ravel() > served.ravel()).any() for needed, served in pairs):
                return self._schedule
            # Serve both from now on, so that going back and forth prepares nothing again.
            supports = [needed.ravel() | served.ravel() for needed, served in pairs]
            self._schedule, self._propagators = None, {}
        self._schedule = Schedule(self._tree, supports, lambda share: progress(0.3 + share * 0.6))
        return self._schedule


def _finding(node: Node, value: NamedFinding) -> Finding:
    if isinstance(value, str):
        return Finding.of_state(node, node.state_index(value))
    if isinstance(value, Mapping):
        weights = {node.state_index(state): weight for state, weight in value.items()}
        return Finding.likelihood(node, [weights[i] for i in sorted(weights)])
    if not isinstance(value, Iterable):
        raise BayesError(
            f"Give the state of “{node.name}” as text, such as {node.states[0]!r}, not {value!r}."
        )
    return Finding.likelihood(node, value)


def _smallest_clash(needed: list[Id], suspects: list[Id], impossible: Callable[[list[Id]], bool]) -> list[Id]:
    """The suspects without which `needed` would be possible, found by halving (Junker's QuickXplain)."""
    if needed and impossible(needed):
        return []
    if len(suspects) == 1:
        return suspects
    early, late = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    from_early = _smallest_clash(needed + late, early, impossible)
    return from_early + _smallest_clash(needed + from_early, late, impossible)
