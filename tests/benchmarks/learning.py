"""Learning beside pyAgrum and beside the true graphs: python -m tests.benchmarks.learning"""

import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyagrum

import bayesgui
from bayesgui.cases.writing import Rows
from bayesgui.graph.dag import Dag
from bayesgui.graph.equivalence import reversible_arcs
from bayesgui.learning.prediction import predictions
from bayesgui.learning.structure.methods import Recipe, learn_arcs
from bayesgui.learning.tables import Prior, fit_tables
from bayesgui.model import Nodes
from bayesgui.progress import unwatched
from tests.benchmarks.questions import TARGETS
from tests.support.networks import CORPUS, sampled


def timed(work, runs=3):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def bic(nodes, cases, arcs):
    total = 0.0
    for key, node in nodes.items():
        family = [*(a for a, b in arcs if b == key), key]
        counts = cases.counts(family, [len(nodes[each].states) for each in family]).reshape(
            -1, len(node.states)
        )
        total += (
            counts * np.log(np.maximum(counts, 1) / np.maximum(counts.sum(axis=1, keepdims=True), 1))
        ).sum()
        total -= len(counts) * (len(node.states) - 1) * math.log(len(cases)) / 2
    return total


def for_the_peer(network, cases, folder):
    bayesgui.save(replace(network, title="N"), folder / "n.bifxml")
    columns = {node.name: ((*node.states, "?"), cases.columns[key]) for key, node in network.nodes.items()}
    Rows(columns, len(cases)).save(folder / "cases.csv")
    return pyagrum.loadBN(str(folder / "n.bifxml")), str(folder / "cases.csv")


def structure(network, folder):
    cases = sampled(network, 20_000, seed=1)
    theirs, file = for_the_peer(network, cases, folder)
    seconds, (arcs, _) = timed(lambda: learn_arcs(network.nodes, cases, Recipe(), unwatched))
    peers = []
    for method in ("useGreedyHillClimbing", "useLocalSearchWithTabuList"):
        learner = pyagrum.BNLearner(file, theirs)
        getattr(learner, method)(), learner.useScoreBIC(), learner.useNoPrior()
        took, dag = timed(learner.learnDAG)
        found = [tuple(network.nodes.named(learner.nameFromId(v)).id for v in arc) for arc in dag.arcs()]
        peers.append((took, bic(network.nodes, cases, found)))
    gain = bic(network.nodes, cases, arcs) - max(score for _, score in peers)
    return f"Search, 20,000 rows; BIC {gain:+,.0f}", seconds, min(took for took, _ in peers)


def essential_graph(keys, arcs):
    dag = Dag({key: tuple(tail for tail, head in arcs if head == key) for key in keys})
    reversible = reversible_arcs(dag)
    return {frozenset(arc): "either way" if arc in reversible else arc for arc in arcs}


def beside_the_truth(name, rows, seeds):
    network = bayesgui.load(CORPUS / "bnlearn" / f"{name}.bif.gz")
    nodes, true_arcs = network.nodes, list(network.nodes.dag.arcs())
    truth = essential_graph(nodes, true_arcs)
    gains, distances, times = [], [], []
    for seed in range(100, 100 + seeds):
        cases = sampled(network, rows, seed=seed)
        # The search takes the columns by name, so new names shuffle them.
        places = np.random.default_rng(seed).permutation(len(nodes))
        renamed = Nodes(
            replace(node, name=f"N{place}") for node, place in zip(nodes.values(), places, strict=True)
        )
        start = time.process_time()
        arcs, _ = learn_arcs(renamed, cases, Recipe(), unwatched)
        times.append(time.process_time() - start)
        gains.append(bic(nodes, cases, arcs) - bic(nodes, cases, true_arcs))
        found = essential_graph(nodes, arcs)
        distances.append(sum(found.get(link) != truth.get(link) for link in {*found, *truth}))
    scores = f"{round(min(gains)):+,} | {round(np.median(gains)):+,}"
    print(f"| {name} | {rows:,} | {seeds} | {scores} | {np.mean(distances):.1f} | {np.mean(times):.1f} |")


def quality():
    print("| Network | Rows | Samples | BIC, worst | BIC, median | Distance | CPU s |\n" + "|---" * 7 + "|")
    for name in ("alarm", "insurance", "child", "hailfinder", "win95pts"):
        beside_the_truth(name, 20_000, 10)
    for name in ("hepar2", "water", "andes"):
        beside_the_truth(name, 20_000, 3)
    for name in ("alarm", "insurance", "hepar2", "win95pts"):
        beside_the_truth(name, 2000, 3)


def em(network, folder):
    cases = sampled(network, 1000, blank=0.2)
    theirs, file = for_the_peer(network, cases, folder)
    seconds, fit = timed(lambda: fit_tables(network.nodes, cases, Prior(), unwatched, most_rounds=2))
    learner = pyagrum.BNLearner(file, theirs, ["?"])
    learner.useSmoothingPrior(0.5), learner.useEM(1e-12), learner.EMsetMaxIter(2)
    took, _ = timed(lambda: learner.learnParameters(theirs.dag()), runs=1)
    return (
        "A round of EM, 1,000 rows, a fifth blank",
        seconds / len(fit.history),
        took / learner.EMnbrIterations(),
    )


def predicting(network, folder, target, blank):
    cases, node = sampled(network, 5000, blank), network.nodes.named(target)
    seconds, ours = timed(lambda: predictions(network.nodes, cases, node, unwatched))
    engine = pyagrum.LazyPropagation(for_the_peer(network, cases, folder)[0])
    engine.setTargets({target})
    others = {network.nodes[key].name: each.tolist() for key, each in cases.columns.items() if key != node.id}
    rows = [{name: each[row] for name, each in others.items() if each[row] >= 0} for row in range(len(cases))]
    took, theirs = timed(
        lambda: [engine.setEvidence(row) or engine.posterior(target).tolist() for row in rows], runs=1
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-5)
    return f"Predicting 5,000 rows, {blank:.0%} blank", seconds, took


def million(folder):
    alarm, file = CORPUS / "bnlearn" / "alarm.bif.gz", folder / "million.csv"
    for name, words in (
        ("Drawing", ["sample", alarm, "-n", "1000000", "--seed", "1", "-o", file]),
        ("Loading and fitting", ["learn", file, "--network", alarm, "-o", folder / "n.bayesgui"]),
        ("Loading, searching and fitting", ["learn", file, "-o", folder / "n.bayesgui"]),
    ):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "bayesgui", *words], stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        assert process.returncode == 0
        print(f"| {name} | {time.perf_counter() - start:.1f} | {usage.ru_maxrss / 1000:.0f} |")


if __name__ == "__main__":
    quality()
    with tempfile.TemporaryDirectory() as scratch:
        print("\n| A million rows of alarm | Seconds | MB |\n|---|---|---|")
        million(folder := Path(scratch))
        print("\n| Network | Job | bayesgui, ms | pyAgrum, ms | Times as fast |\n|---|---|---|---|---|")
        for name in ("alarm", "hepar2"):
            network = bayesgui.load(CORPUS / "bnlearn" / f"{name}.bif.gz")
            jobs = [
                structure(network, folder),
                em(network, folder),
                *(predicting(network, folder, TARGETS[name], blank) for blank in (0, 0.2)),
            ]
            for job, ours, theirs in jobs:
                print(
                    f"| {name} | {job} | {ours * 1000:,.1f} | {theirs * 1000:,.0f} | {theirs / ours:,.1f} |",
                    flush=True,
                )
