"""bayesgui beside pyAgrum: python -m tests.benchmarks.engine [NETWORK]...

Each engine runs each network in a process of its own, so that its peak memory can be read.
"""

import pickle
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

STANDARD = "asia alarm insurance hepar2 win95pts hailfinder pathfinder andes pigs water".split()  # noqa: SIM905
STANDARD += ["munin2", "munin3", "munin", "mildew", "barley", "diabetes"]
BEYOND_THE_PEER = ["link", "munin1"]
KINDS = ("observe", "change", "retract", "soft")
CASES, PEER_SECONDS = 3, 60


def scripts(network, seed):
    """For each kind of click: the evidence to start from, then the evidence after each of ten clicks."""
    import numpy as np

    import bayesgui

    rng, case = np.random.default_rng(seed), {}
    for node in map(network.nodes.get, network.nodes.dag.order):
        case[node.id] = rng.choice(
            len(node.states), p=node.table.probabilities[tuple(case[p] for p in node.parents)]
        )
    nodes = [network.nodes[key] for key in rng.permutation(list(case))[:10].tolist()]
    seen = [(node.name, node.states[case[node.id]]) for node in nodes]
    soft = [(node.name, rng.uniform(0.1, 1, len(node.states)).tolist()) for node in nodes]
    engine, changes = bayesgui.Engine(network), [dict(seen)]
    for name, state in seen:
        belief = engine.posteriors({key: each for key, each in changes[-1].items() if key != name})[name]
        if others := [each for each, p in belief.items() if p > 0 and each != state]:
            changes.append({**changes[-1], name: others[rng.integers(len(others))]})
    counts = range(len(seen) + 1)
    return {
        "observe": [dict(seen[:i]) for i in counts],
        "change": changes,
        "retract": [dict(seen[i:]) for i in counts],
        "soft": [dict(soft[:i]) for i in counts],
    }


def ours(path):
    import bayesgui

    start = time.perf_counter()
    network = bayesgui.load(path)
    engine = bayesgui.Engine(network)
    engine.posteriors()

    def read(beliefs):
        assert beliefs.exact
        return {name: list(belief.values()) for name, belief in beliefs.items()}

    return time.perf_counter() - start, engine.posteriors, read


def peer(path, method):
    import pyagrum

    start = time.perf_counter()
    network = pyagrum.loadBN(str(path))
    engine, present = getattr(pyagrum, method)(network), {}
    keys = list(network.nodes())

    def click(evidence):
        for name in present.keys() - evidence.keys():
            engine.eraseEvidence(name)
        for name, value in evidence.items():
            if present.get(name) != value:
                (engine.chgEvidence if name in present else engine.addEvidence)(name, value)
        present.clear()
        present.update(evidence)
        engine.makeInference()
        return [engine.posterior(key) for key in keys]

    def read(posteriors):
        return {
            network.variable(key).name(): each.tolist() for key, each in zip(keys, posteriors, strict=True)
        }

    click({})
    return time.perf_counter() - start, click, read


def measure(folder, method):
    cases = pickle.loads((folder / "cases").read_bytes())
    path = folder / "network.bif"
    first, click, read = ours(path) if method == "bayesgui" else peer(path, method)
    times, answers = {kind: [] for kind in KINDS}, []
    for case in cases:
        for kind, (opening, *clicks) in case.items():
            answer = click(opening)
            for evidence in clicks:
                start = time.perf_counter()
                answer = click(evidence)
                times[kind].append(time.perf_counter() - start)
            answers.append(read(answer))
    status = Path("/proc/self/status")
    peak = (
        int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e3
        if status.exists()
        else resource.getrusage(0).ru_maxrss / 1e6
    )
    result = {"first": first, "memory": peak, "answers": answers}
    (folder / method).write_bytes(
        pickle.dumps(result | {kind: statistics.median(times[kind]) for kind in KINDS})
    )


def run(folder, method, seconds=None):
    try:
        subprocess.run(
            [sys.executable, "-m", __spec__.name, "--measure", folder, method], timeout=seconds, check=True
        )
    except subprocess.SubprocessError:  # pyAgrum runs out of time on some, and crashes on others
        return None
    return pickle.loads((folder / method).read_bytes())


if __name__ == "__main__":
    measure(Path(sys.argv[2]), sys.argv[3])
