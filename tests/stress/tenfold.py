"""Time and memory at the usual size, and at ten times that: python -m pytest -s tests/stress/tenfold.py"""

import resource
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import bayesgui
from bayesgui import Analyst, Engine
from bayesgui.model import Network, Node, Utility
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.model.node import UTILITY_STATES
from tests.benchmarks.generated import sparse
from tests.support.groups import grouped
from tests.support.hybrid_diagrams import with_decision
from tests.support.models import costs_in_time
from tests.support.networks import ids
from tests.support.quantities import with_table, written
from tests.support.versions import disguised, with_random_row


def risks(count):
    """A third of the nodes are risks, a third their impacts and a third the losses, which are added up."""
    network = Network()
    numbers = range(count // 3)
    for i in numbers:
        network = with_table(network, f"R{i}", ["no", "yes"], [0.8, 0.2])
        impact = f"I{i} = Triangular(5, {10 + i % 7}, {30 + i % 11})"
        network = written(impact, f"L{i} = R{i} * I{i}", network=network)
    return written("Total = " + " + ".join(f"L{i}" for i in numbers), network=network)


def diagram(count):
    """Two decisions, with a utility for every fifth chance node, for one who shuns risk."""
    network = with_decision(sparse(count), "First", ["a", "b"], ["n1"])
    network = with_decision(network, "Second", ["a", "b", "c"], ["First", "n4"])
    rng = np.random.default_rng(0)
    for i in range(0, count, 5):
        parents = ids(network, f"n{i}", ["First", "Second"][i % 2])
        values = rng.integers(100, size=[*(len(network.nodes[key].states) for key in parents), 1])
        network = network.with_nodes(Node(f"U{i}", UTILITY_STATES, tuple(parents), Utility(values)))
    return network.with_risk_tolerance(500.0)


def in_groups(count):
    network = fully_placed(sparse(count))
    for first in range(0, count, 10):
        network = grouped(network, f"G{first}", *(f"n{i}" for i in range(first, first + 10)), closed=True)
    return network


def in_time(steps):
    return bayesgui.with_steps(costs_in_time(), steps)


def solve(network):
    return lambda: Engine(network).posteriors()


def hand_over(name):
    return lambda network: lambda: bayesgui.hand_over(network, name)


def send_back(name):
    """Open another program's file, save it as our own, open that and export it."""

    def prepared(network):
        bayesgui.save(network, name)

        def work():
            bayesgui.save(bayesgui.load(name), "kept.bayesgui")
            bayesgui.save(bayesgui.load("kept.bayesgui"), name)

        return work

    return prepared


def compare(network):
    rng = np.random.default_rng(0)
    other = with_random_row(rng, network, ids(network, "n3"))
    theirs = disguised(other, rng)
    return lambda: bayesgui.compare(network, theirs).text


def advise(network):
    analyst = Analyst(network)
    return lambda: (analyst.policy_tree(), analyst.risk_profile(), analyst.nearest_flips())


# By name: what makes the model, its usual size in nodes or steps, and what prepares the work.
JOBS = {
    "risks, solved": (risks, 30, solve),
    "risks, as a page": (risks, 30, hand_over("a.html")),
    "risks, through Netica": (risks, 30, send_back("a.dne")),
    "diagram, advised on": (diagram, 20, advise),
    "diagram, as a page": (diagram, 20, hand_over("a.html")),
    "groups, as a page": (in_groups, 100, hand_over("a.html")),
    "groups, as a PDF": (in_groups, 100, hand_over("a.pdf")),
    "groups, through GeNIe": (in_groups, 100, send_back("a.xdsl")),
    "tables, through Hugin": (sparse, 100, send_back("a.net")),
    "tables, through Netica": (sparse, 100, send_back("a.dne")),
    "tables, compared": (sparse, 100, compare),
    "time, solved": (in_time, 100, solve),
    "time, as a page": (in_time, 100, hand_over("a.html")),
}


def measured(name, factor):
    """Return the job's seconds of processor time, and the most megabytes that its process ever held."""
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
    warnings.simplefilter("ignore", UserWarning)
    make, size, prepare = JOBS[name]
    work = prepare(make(size * factor))
    start = time.process_time()
    work()
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


@pytest.mark.parametrize("name", JOBS)
def test_ten_times_the_size_takes_under_a_minute_and_2_gb(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for factor in (1, 10):
        with ProcessPoolExecutor(1, get_context("fork")) as process:
            seconds, megabytes = process.submit(measured, name, factor).result()
        print(f"{name}, {JOBS[name][1] * factor}: {seconds:.2f} s, {megabytes:.0f} MB")
    assert seconds < 60 and megabytes < 2000
