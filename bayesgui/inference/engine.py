import math
import threading
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate, pairwise

import numpy as np

from bayesgui.inference.beliefs import Approximation, Beliefs
from bayesgui.inference.clash import impossibility
from bayesgui.inference.contraction.contractor import Contractor, Findings, factor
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
        self._contractor = Contractor(variables)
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
            findings, order = self._numbered(evidence), self._variables.causal_order()
            factors = [factor(self._variables, variable, findings) for variable in range(len(order))]
            return self._sampled(Estimate.begin(self._structure.families, factors, order, progress), progress)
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
        return self._contracted(self._numbered(evidence), progress)

    def _prepare_sweep(self, progress: Progress) -> Sweep | None:
        with self._preparing:
            if not self._sweep_tried:
                schedule = self._structure.schedule(self._variables.tables, progress)
                self._sweep_tried = True
                self._sweep = Sweep(schedule, self._variables.tables) if schedule else None
            return self._sweep

    def _numbered(self, evidence: Evidence) -> Findings:
        return {self._numbers[key]: finding for key, finding in evidence.items()}

    def _contracted(self, findings: Findings, progress: Progress) -> tuple[Floats, float] | None:
        known = {variable: state for variable, each in findings.items() if (state := each.state) is not None}
        plan, sliced = self._structure.plan(frozenset(known), progress)
        return self._contractor.solve(plan, findings, known if sliced else {}, progress) if plan else None

    def _sampled(self, estimate: Estimate, progress: Progress) -> Beliefs:
        estimate = estimate.with_another_round(progress)
        rough = Approximation(
            estimate.margins()[: sum(self._counts[: len(self.nodes)])],
            estimate.rounds,
            lambda report: self._sampled(estimate, report),
        )
        return Beliefs(self.nodes, self._spans, estimate.beliefs(), estimate.log_evidence(), rough)
