"""Do the stated margins hold? Sampling against exact answers: python -m tests.benchmarks.sampling"""

import time

import numpy as np

import bayesgui
from bayesgui.inference import structure
from tests.benchmarks.generated import grid
from tests.support.networks import CORPUS


def unlikely_evidence(engine, count):
    """Each finding is the least likely state that those before it leave possible."""
    rng, evidence = np.random.default_rng(0), {}
    for name in rng.permutation(list(engine.nodes.by_name))[:count].tolist():
        belief = {state: p for state, p in engine.posteriors(evidence)[name].items() if p > 0}
        evidence[name] = min(belief, key=belief.get)
    return evidence


if __name__ == "__main__":
    print("| Network | Findings | P(e) | Seconds | Widest margin | Largest error | Within their margin |")
    print("|---" * 7 + "|")
    budget = structure.MAX_INTERMEDIATE_CELLS
    for name, count in (
        ("alarm", 10),
        ("hepar2", 20),
        ("andes", 20),
        ("pigs", 40),
        ("munin1", 8),
        ("grid 16×16", 60),
    ):
        network = (
            grid(16) if name.startswith("grid") else bayesgui.load(CORPUS / "bnlearn" / f"{name}.bif.gz")
        )
        structure.MAX_INTERMEDIATE_CELLS = budget
        evidence = unlikely_evidence(engine := bayesgui.Engine(network), count)
        exact = engine.posteriors(evidence)
        structure.MAX_INTERMEDIATE_CELLS, start = 0, time.perf_counter()
        rough = bayesgui.Engine(network).posteriors(evidence)
        seconds = time.perf_counter() - start
        errors = np.concatenate([abs(rough.of(key) - exact.of(key)) for key in network.nodes])
        within = errors <= np.concatenate([rough.margins(key) for key in network.nodes]) + 1e-12
        print(
            f"| {name} | {count} | {np.exp(exact.log_evidence):.0e} | {seconds:.1f} "
            f"| {rough.error:.3f} | {errors.max():.3f} | {within.mean():.1%} |"
        )
