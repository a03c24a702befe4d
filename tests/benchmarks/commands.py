"""The command line and short scripts, from start to exit: python -m tests.benchmarks.commands"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import bayesgui
from tests.support.networks import CORPUS

RUNS = 3
SCRIPT = "import bayesgui, sys; bayesgui.Engine(bayesgui.load(sys.argv[1])).infer({})"


def seconds_of(*words, env=None):
    """Return the processor time that Python takes with these arguments."""

    def used():
        times = os.times()
        return times.children_user + times.children_system

    start = used()
    subprocess.run([sys.executable, *map(str, words)], env=env, check=True, capture_output=True, timeout=120)
    return used() - start


def seconds(*words):
    return min(seconds_of(*words) for _ in range(RUNS))


def command(*words):
    return seconds("-m", "bayesgui", *words)


def times_on(name, folder):
    """Return the seconds of each call on one network, by the call's name."""
    network = bayesgui.load(CORPUS / "bnlearn" / f"{name}.bif.gz")
    bayesgui.save(network, file := folder / f"{name}.bayesgui")
    bayesgui.sample(network, 5000, seed=1).save(cases := folder / f"{name}.csv")
    child = network.nodes[network.nodes.dag.order[-1]]
    parent = network.nodes[child.parents[0]]
    state = child.states[bayesgui.Engine(network).infer({}).of(child.id).argmax()]
    finding = "-e", f"{child.name}={state}"
    return {
        "Python: load and infer": seconds("-c", SCRIPT, file),
        "`query`": command("query", file, *finding),
        "`explain`": command("explain", file, parent.name, *finding),
        "`convert` to XDSL": command("convert", file, exported := folder / f"{name}.xdsl"),
        "`compare` with that": command("compare", file, exported),
        "`learn` the tables, 5,000 rows": command(
            "learn", cases, "--network", file, "-o", folder / f"{name} learned.bayesgui"
        ),
    }


if __name__ == "__main__":
    print(
        f"import bayesgui: {seconds('-c', 'import bayesgui'):.2f} s; --version: {command('--version'):.2f} s"
    )
    names = sys.argv[1:] or ["asia", "alarm", "munin"]
    with tempfile.TemporaryDirectory() as scratch:
        columns = [times_on(name, Path(scratch)) for name in names]
    print(f"\n| Call | {' | '.join(names)} |\n|---|{'---|' * len(names)}")
    for call in columns[0]:
        print(f"| {call} | {' | '.join(f'{column[call]:.2f}' for column in columns)} |")
