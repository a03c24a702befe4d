"""bayesgui beside pyAgrum: python -m tests.benchmarks.engine [NETWORK]...

Each engine runs each network in a process of its own, so that its peak memory can be read (Linux only).
"""

import gzip
import math
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

STANDARD = "asia alarm insurance hepar2 win95pts hailfinder pathfinder andes pigs water".split()  # noqa: SIM905
STANDARD += ["munin2", "munin3", "munin", "mildew", "barley", "diabetes"]
BEYOND_THE_PEER = ["link", "munin1"]
KINDS = ("observe", "retract", "change", "soft")
PEERS = ("ShaferShenoyInference", "LazyPropagation")
CASES, SECONDS = 3, 60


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
    from bayesgui import Engine, load

    start = time.perf_counter()
    network = load(path)
    engine = Engine(network)
    engine.posteriors()

    names = network.names

    def click(evidence):
        beliefs = engine.posteriors(evidence)
        return [beliefs[name] for name in names]

    def read(posteriors):
        return {name: list(belief.values()) for name, belief in zip(names, posteriors, strict=True)}

    return time.perf_counter() - start, click, read


def peer(path, method):
    import pyagrum

    start = time.perf_counter()
    network = pyagrum.loadBN(str(path))
    keys, present = list(network.nodes()), {}
    engine = getattr(pyagrum, method)(network)
    engine.makeInference()
    [engine.posterior(key) for key in keys]
    first = time.perf_counter() - start
    # Its reader keeps single precision, so it is handed the exact numbers to compare answers.
    del engine
    for name, (family, values) in pickle.loads(path.with_name("tables").read_bytes()).items():
        table = network.cpt(name)
        table.fillWith(
            values.transpose([family.index(each) for each in reversed(table.names)]).ravel().tolist()
        )
    engine = getattr(pyagrum, method)(network)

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

    return first, click, read


def measure(folder, method):
    path = folder / "network.bif"
    first, click, read = ours(path) if method == "bayesgui" else peer(path, method)
    for kind in KINDS:
        times, answers = [], []
        for case in pickle.loads((folder / "cases").read_bytes()):
            answer = click(case[kind][0])
            for evidence in case[kind][1:]:
                start = time.process_time()
                answer = click(evidence)
                times.append(time.process_time() - start)
            answers.append(read(answer))
        peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3
        result = {"first": first, "memory": peak, "click": statistics.median(times), "answers": answers}
        (folder / f"{method} {kind}").write_bytes(pickle.dumps(result))


def run(folder, method):
    """The results by kind of click, of those that it finished: pyAgrum crashes on some."""
    with suppress(subprocess.TimeoutExpired):
        command = [sys.executable, "-m", __spec__.name, "--measure", folder, method]
        subprocess.run(command, timeout=SECONDS, stderr=None if method == "bayesgui" else subprocess.DEVNULL)
    return {
        kind: pickle.loads(file.read_bytes())
        for kind in KINDS
        if (file := folder / f"{method} {kind}").exists()
    }


def write_bif(network, path):
    lines = ["network n {", "}"]
    for node in network.nodes.values():
        lines.append(
            f"variable {node.name} {{ type discrete[{len(node.states)}] {{{', '.join(node.states)}}}; }}"
        )
    for node in network.nodes.values():
        given = " | " * bool(node.parents) + ", ".join(network.parents(node.name))
        numbers = " ".join(map(repr, node.table.rows.T.ravel().tolist()))
        lines.append(f"probability ({node.name}{given}) {{ table {numbers}; }}")
    path.write_text("\n".join(lines))


def compare(name, folder):
    """Prints one row, and returns the ratio for each kind of click."""
    import bayesgui
    from tests.benchmarks.generated import GENERATED
    from tests.support.networks import CORPUS

    if name in GENERATED:
        write_bif(GENERATED[name](), folder / "network.bif")
    else:
        (folder / "network.bif").write_bytes(
            gzip.decompress((CORPUS / "bnlearn" / f"{name}.bif.gz").read_bytes())
        )
    network = bayesgui.load(folder / "network.bif")
    tables = {
        n.name: ([*network.parents(n.name), n.name], n.table.probabilities) for n in network.nodes.values()
    }
    (folder / "tables").write_bytes(pickle.dumps(tables))
    cases = [scripts(network, seed) for seed in range(CASES if len(network.nodes) < 150 else 1)]
    (folder / "cases").write_bytes(pickle.dumps(cases))
    mine = run(folder, "bayesgui")
    peers = [] if name in BEYOND_THE_PEER else [run(folder, method) for method in PEERS]
    ratios, gap = {}, 0.0
    for kind in KINDS:
        if finished := [each[kind] for each in peers if kind in each]:
            best = min(finished, key=lambda each: each["click"])
            ratios[kind] = best["click"] / mine[kind]["click"]
            for a, b in zip(mine[kind]["answers"], best["answers"], strict=True):
                gap = max(gap, *(abs(p - q) for node in a for p, q in zip(a[node], b[node], strict=True)))
    firsts = [each["observe"] for each in peers if "observe" in each]
    first, memory = (min((each[what] for each in firsts), default=math.nan) for what in ("first", "memory"))
    clicks = " | ".join(f"{ratios[kind]:.1f}" if kind in ratios else "–" for kind in KINDS)
    own = mine["observe"]
    print(
        f"| {name} | {own['click'] * 1000:.3g} | {clicks} | {own['first']:.2f} / {first:.2f} "
        f"| {own['memory']:.0f} / {memory:.0f} | {f'{gap:.0e}' if ratios else '–'} |".replace("nan", "–"),
        flush=True,
    )
    return ratios


def main(names):
    from tests.benchmarks.generated import GENERATED

    print("| Network | Click, ms | Observe | Retract | Change | Soft | First, s | Memory, MB | Gap |")
    print("|---" * 9 + "|")
    ratios = {}
    for name in names or [*STANDARD, *BEYOND_THE_PEER, *GENERATED]:
        with tempfile.TemporaryDirectory() as folder:
            ratios[name] = compare(name, Path(folder))
    if standard := [ratios[name] for name in STANDARD if name in ratios]:
        means = (statistics.geometric_mean(each[kind] for each in standard if kind in each) for kind in KINDS)
        print(f"| Geometric mean | | {' | '.join(f'{mean:.1f}' for mean in means)} | | | |")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(Path(sys.argv[2]), sys.argv[3])
    else:
        main(sys.argv[1:])
