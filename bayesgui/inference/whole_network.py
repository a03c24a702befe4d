"""Exact beliefs from all the flat nodes at once, by a sweep where that is faster, and else by contraction."""

import math
import threading
from contextlib import suppress
from itertools import accumulate, count, pairwise

import numpy as np

from bayesgui.inference.contraction.contractor import Contractor
from bayesgui.inference.contraction.factors import Findings
from bayesgui.inference.structure import Structure
from bayesgui.inference.sweep.propagation import Sweep
from bayesgui.inference.variables import Variables
from bayesgui.model import Evidence, FindingKind, Floats, Nodes
from bayesgui.model.evidence import known_states
from bayesgui.progress import Progress


class WholeNetwork:
    """Some nodes' variables, and what is prepared for them. An `earlier` structure is reused if it fits."""

    def __init__(self, nodes: Nodes, earlier: Structure | None) -> None:
        self.variables = variables = Variables(nodes)
        families = variables.families
        sizes = variables.sizes
        if earlier and earlier.families == families and earlier.sizes == sizes:
            self.structure = earlier
        else:
            self.structure = Structure(families, sizes)
        # The methods give all the posteriors end to end, and these say where each one lies.
        bounds = list(accumulate(sizes, initial=0))
        self.spans = {key: slice(*pair) for key, pair in zip(nodes, pairwise(bounds), strict=False)}
        self._starts = np.array(bounds[:-1], dtype=np.intp)
        self._counts = np.array(sizes, dtype=np.intp)
        self._contractor = Contractor(variables)
        # Joint tables have their own contractor, so that they do not displace the last click's work.
        self.joints = Contractor(variables)
        self._preparing = threading.Lock()
        self._sweep: Sweep | None = None
        self._sweep_tried = False
        self._queries = count()

    def posteriors(self, evidence: Evidence, progress: Progress) -> tuple[Floats, float] | None:
        """Return all the posteriors end to end and ln P(evidence), or None past the memory budget."""
        found = self._weights(evidence, progress)
        if found is not None and found[1] > -math.inf:
            values = found[0]
            values /= np.add.reduceat(values, self._starts).repeat(self._counts)
        return found

    def _weights(self, evidence: Evidence, progress: Progress) -> tuple[Floats, float] | None:
        progress(0.0)
        if all(finding.kind is not FindingKind.INTERVENTION for finding in evidence.values()):
            with suppress(FloatingPointError):
                sweep = self._sweep
                # An edit asks for the priors and one set of findings, which are not worth a calibration.
                if sweep is None and evidence and next(self._queries):
                    sweep = self._prepare_sweep(progress)
                if sweep:
                    numbers = self.variables.numbers
                    return sweep.propagate(
                        {numbers[key]: finding.weights for key, finding in evidence.items()}
                    )
        return self._contracted(self.variables.numbered(evidence), progress)

    def _prepare_sweep(self, progress: Progress) -> Sweep | None:
        """Calibrate the junction tree on the first call. Return None if sweeping would not pay."""
        with self._preparing:
            if not self._sweep_tried:
                schedule = self.structure.schedule(self.variables.tables, progress)
                self._sweep_tried = True
                self._sweep = Sweep(schedule, self.variables.tables) if schedule else None
            return self._sweep

    def _contracted(self, findings: Findings, progress: Progress) -> tuple[Floats, float] | None:
        known = known_states(findings)
        plan, sliced = self.structure.plan(frozenset(known), progress)
        if plan is None:
            return None
        return self._contractor.solve(plan, findings, known if sliced else {}, progress)
