import math
import threading
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate, pairwise

import numpy as np

from bayesgui.inference.beliefs import Approximation, Beliefs
from bayesgui.inference.clash import impossibility
from bayesgui.inference.contraction.run import Factor, contract
from bayesgui.inference.named import NamedFinding, evidence_from
from bayesgui.inference.sampling.estimate import Estimate
from bayesgui.inference.structure import Structure
from bayesgui.inference.sweep.propagation import Sweep
from bayesgui.inference.triangulation import Progress
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, FindingKind, Floats, Network

# A script's approximate answer is refined until its error is this small, or for this many rounds.
_SCRIPT_ERROR, _SCRIPT_ROUNDS = 0.015, 8


def _unwatched(share: float) -> None:
    """Nobody follows the progress."""


class Engine:
    """Answers about one network. The first queries prepare it; later ones are fast.

    Given the engine of an earlier version of the network, it reuses whatever still holds.
    Several threads may query it at once.
    """

    def __init__(self, network: Network, earlier: "Engine | None" = None) -> None:
        self.nodes = nodes = network.nodes
        self._variables = variables = Variables(nodes)
        self._numbers, families, sizes = variables.numbers, variables.families, variables.sizes
        same = earlier and (earlier._structure.families, earlier._structure.sizes) == (families, sizes)
        self._structure: Structure = earlier._structure if earlier and same else Structure(families, sizes)
        bounds = list(accumulate(sizes, initial=0))
        self._spans = {key: slice(*pair) for key, pair in zip(nodes, pairwise(bounds), strict=False)}
        self._starts, self._counts = np.array(bounds[:-1], dtype=np.intp), np.array(sizes, dtype=np.intp)
        self._preparing = threading.Lock()
        self._sweep: Sweep | None = None
        self._sweep_tried = False

    def posteriors(
        self, evidence: Mapping[str, NamedFinding] | None = None, do: Mapping[str, str] | None = None
    ) -> Beliefs:
        """Beliefs given just these findings and interventions, by node name."""
        return self.settled(evidence_from(self.nodes, evidence or {}, do or {}))

    def settled(self, evidence: Evidence) -> Beliefs:
        """Exact, or else refined for as long as a script would wait."""
        beliefs = self.infer(evidence)
        while (
            (rough := beliefs.approximation)
            and beliefs.error > _SCRIPT_ERROR
            and rough.rounds < _SCRIPT_ROUNDS
        ):
            beliefs = rough.refine(_unwatched)
        return beliefs

    def infer(self, evidence: Evidence, progress: Progress = _unwatched) -> Beliefs:
        """Past the memory budget, this is one round of sampling, which the caller may refine."""
        if (found := self._exactly(evidence, progress)) is None:
            order = self._variables.causal_order()
            return self._sampled(
                Estimate.begin(self._structure.families, self._factors(evidence), order, progress), progress
            )
        values, log_evidence = found
        if log_evidence == -math.inf:
            raise impossibility(
                self.nodes, evidence, lambda part: (self._exactly(part, progress) or (0, 0))[1] == -math.inf
            )
        values /= np.add.reduceat(values, self._starts).repeat(self._counts)
        informative = any(finding.kind is not FindingKind.INTERVENTION for finding in evidence.values())
        return Beliefs(self.nodes, self._spans, values, log_evidence if informative else 0.0)

    def _exactly(self, evidence: Evidence, progress: Progress) -> tuple[Floats, float] | None:
        progress(0.0)
        if all(finding.kind is not FindingKind.INTERVENTION for finding in evidence.values()):
            with suppress(FloatingPointError):
                # The priors alone, which every edit asks for, are not worth a calibration.
                if sweep := self._sweep or (evidence and self._prepare_sweep(progress)):
                    return sweep.propagate(
                        {self._numbers[key]: each.weights for key, each in evidence.items()}
                    )
        return self._contracted(evidence, progress)

    def _prepare_sweep(self, progress: Progress) -> Sweep | None:
        with self._preparing:
            if not self._sweep_tried:
                schedule = self._structure.schedule(self._variables.tables, progress)
                self._sweep_tried = True
                self._sweep = Sweep(schedule, self._variables.tables) if schedule else None
            return self._sweep

    def _factors(self, evidence: Evidence) -> list[Factor]:
        factors: list[Factor] = [(table, None) for table in self._variables.tables]
        for key, finding in evidence.items():
            table = self._variables.tables[self._numbers[key]]
            # A forced node no longer depends on its parents.
            forced = finding.kind is FindingKind.INTERVENTION
            factors[self._numbers[key]] = (
                np.ones(table.shape) if forced else table,
                np.array(finding.weights),
            )
        return factors

    def _contracted(self, evidence: Evidence, progress: Progress) -> tuple[Floats, float] | None:
        known = {
            self._numbers[key]: state for key, each in evidence.items() if (state := each.state) is not None
        }
        plan, sliced = self._structure.plan(frozenset(known), progress)
        if plan is None:
            return None
        factors = self._factors(evidence)
        for variable, family in enumerate(self._structure.families) if sliced else ():
            if not sliced.isdisjoint(family):
                table, weights = factors[variable]
                index = [known[v] if v in sliced else slice(None) for v in family]
                own = None if weights is None else weights[index[-1], ...]
                factors[variable] = table[(*index, ...)], own
        beliefs, log_evidence = contract(plan, factors, progress)
        if log_evidence == -math.inf:
            return np.empty(0), log_evidence
        beliefs |= {v: np.eye(1, self._structure.sizes[v], known[v])[0] for v in sliced}
        return np.concatenate([np.empty(0), *(beliefs[v] for v in range(len(factors)))]), log_evidence

    def _sampled(self, estimate: Estimate, progress: Progress) -> Beliefs:
        estimate = estimate.with_another_round(progress)
        rough = Approximation(
            estimate.margins()[: sum(self._counts[: len(self.nodes)])],
            estimate.rounds,
            lambda report: self._sampled(estimate, report),
        )
        return Beliefs(self.nodes, self._spans, estimate.beliefs(), estimate.log_evidence(), rough)
