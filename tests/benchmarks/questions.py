"""The analyst's questions beside pyAgrum: python -m tests.benchmarks.questions

Both keep their engine. Each time is the median over cases with five new findings.
"""

import statistics
import tempfile
import time
from dataclasses import replace
from operator import methodcaller
from pathlib import Path

import numpy as np
import pyagrum
import pyagrum.influence_diagram as diagrams

import bayesgui
from bayesgui.analysis.questions.decisions.risk import risk_of
from bayesgui.inference.contraction import pieces
from bayesgui.inference.named import evidence_from
from bayesgui.model import Decision, Network, Node, Nodes, Table, Utility
from bayesgui.progress import unwatched
from tests.benchmarks.engine import scripts
from tests.support.large_diagram import tangled_fifty
from tests.support.networks import CORPUS

SEEDS = range(100, 110)
TARGETS = {"alarm": "HYPOVOLEMIA", "hepar2": "Cirrhosis", "munin": "DIFFN_TYPE"}


def timed(ask, cases, clock=time.perf_counter):
    times, answers = [], []
    for case in cases:
        start = clock()
        answers.append(ask(case))
        times.append(clock() - start)
    return statistics.median(times) * 1000, answers


def with_a_decision(network, target, sign):
    """Treat or not, having seen a sign."""
    cause, seen = network.nodes.named(target), network.nodes.named(sign)
    act = Node("Treat", parents=(seen.id,), definition=Decision([len(seen.states), 2]))
    worth = np.random.default_rng(0).normal(0, 50, (len(cause.states), 2, 1))
    return network.with_nodes(act, Node("Worth", ("utility",), (cause.id, act.id), Utility(worth)))


def compare(name, target, folder):
    network = bayesgui.load(CORPUS / "bnlearn" / f"{name}.bif.gz")
    sign = network.nodes[network.nodes.dag.below([network.nodes.named(target).id])[-1]].name
    trio = [target, *np.random.default_rng(0).permutation(network.names)[:2].tolist()]
    drawn = (scripts(network, seed)["observe"][5] for seed in range(4 if name == "munin" else 12))
    cases = [{key: state for key, state in case.items() if key not in (*trio, sign)} for case in drawn]
    diagram = with_a_decision(network, target, sign)
    for each, file in ((network, "n.bifxml"), (diagram, "d.bifxml")):
        bayesgui.save(replace(each, title="N"), folder / file)
    ours, deciding = bayesgui.Analyst(network), bayesgui.Analyst(diagram)
    theirs = pyagrum.loadBN(str(folder / "n.bifxml"))
    their_diagram = diagrams.loadID(str(folder / "d.bifxml"))
    joint = pyagrum.LazyPropagation(theirs)
    joint.addJointTarget(set(trio))
    state, some = network.states(target)[0], name == "munin"

    def their_joint(case):
        joint.setEvidence(case)
        return joint.jointPosterior(set(trio)).max()

    def their_information(case, other):
        fresh = pyagrum.LazyPropagation(theirs)  # InformationTheory narrows an engine's targets for good
        fresh.setEvidence(case)
        return pyagrum.InformationTheory(fresh, target, other).mutualInformationXY()

    def their_checks(case):
        return max(their_information(case, each) for each in network.names if each not in (target, *case))

    def their_decision(case):
        solver = diagrams.ShaferShenoyLIMIDInference(their_diagram)
        solver.setEvidence(case)
        solver.makeInference()
        return solver.MEU()["mean"]

    questions = {
        "Most probable explanation": (ours.most_probable, None),
        "Joint table of 3": (lambda case: max(ours.joint(trio, case).values()), their_joint),
        "MAP of 3": (lambda case: ours.most_probable(case, trio).probability, their_joint),
        "What to check next": (
            lambda case: max(ours.next_checks(target, case).values()),
            None if some else their_checks,
        ),
        "Sensitivity": (lambda case: ours.sensitivity(target, state, case), None),
        "Smallest change": (lambda case: ours.smallest_change(target, state, 0.5, case), None),
        "Arc strength": (ours.arc_strengths, None),
        "Conflict": (ours.conflict, None),
        "Best policy": (
            lambda case: deciding.decide(case).expected_utility,
            None if some else their_decision,
        ),
        "Value of observing": (lambda case: deciding.value_of_observing(target, "Treat", case), None),
    }
    for question, (ask, peer) in questions.items():
        pieces._plans.clear()  # no question may profit from the one before
        mine, answers = timed(ask, cases)
        cell = f"{mine:.3g}"
        if peer:
            other, references = timed(peer, cases)
            np.testing.assert_allclose(answers, references, rtol=1e-4)
            cell += f" ({other / mine:.1f}×)"
        yield question, cell


def fifty_nodes(utilities, is_whole, seed):
    """Three decisions, these many utilities, and chance nodes with two or three states to make 50."""
    rng = np.random.default_rng(seed)
    nodes = []
    for number in range(50 - utilities):
        near = nodes[-8:]
        parents = [near[place] for place in rng.permutation(len(near))[:2]]
        shape = [*(len(parent.states) for parent in parents), int(rng.integers(2, 4))]
        is_decision = number in (12, 22, 32)
        table = Decision(shape) if is_decision else Table(rng.dirichlet(np.ones(shape[-1]), shape[:-1]))
        name = f"D{number}" if is_decision else f"C{number}"
        nodes.append(Node(name, tuple("abc"[: shape[-1]]), tuple(parent.id for parent in parents), table))
    payoffs = []
    for number, last in enumerate(np.linspace(13, len(nodes) - 1, utilities).astype(int)):
        parents = nodes[last - 1 : last + 1]
        worth = rng.normal(0, 50, [*(len(parent.states) for parent in parents), 1])
        table = Utility(worth.round(-1) if is_whole else worth)
        payoffs.append(Node(f"U{number}", ("utility",), tuple(parent.id for parent in parents), table))
    return Network(Nodes([*nodes, *payoffs]))


def diagrams_of_fifty():
    """Return ten diagrams of each kind."""
    tangled = [tangled_fifty(seed) for seed in SEEDS]
    return {
        "3 utilities": [fifty_nodes(3, False, seed) for seed in SEEDS],
        "6 utilities": [fifty_nodes(6, False, seed) for seed in SEEDS],
        "10 utilities, in tens": [fifty_nodes(10, True, seed) for seed in SEEDS],
        "10 utilities, all different": [fifty_nodes(10, False, seed) for seed in SEEDS],
        "4 utilities, up to four parents": tangled,
        "The same, with a risk tolerance": [network.with_risk_tolerance(300) for network in tangled],
    }


def risk_profile_times(network):
    """Yield the processor's time from a finding to the beliefs and the profiles, for each decision."""
    engine = bayesgui.Engine(network)
    engine.infer({})
    for number, key in enumerate(network.nodes.decisions):
        node = network.nodes.named(f"C{number}")

        def click(case, key=key):
            return risk_of(engine, case, engine.infer(case).strategy, key, unwatched)

        case = evidence_from(network.nodes, {node.name: node.states[0]}, {})
        yield timed(click, [case], time.process_time)[0]


def time_the_advice(network, question):
    return timed(methodcaller(question), [bayesgui.Analyst(network)], time.process_time)[0]


def print_decision_times():
    print("| Diagrams | Beliefs and risk profiles | Nearest flips | Tornado |\n|---|---|---|---|")
    for kind, networks in diagrams_of_fifty().items():
        columns = [[each for network in networks for each in risk_profile_times(network)]]
        for question in ("nearest_flips", "utility_sensitivity"):
            columns.append([time_the_advice(network, question) for network in networks])
        cells = (f"{statistics.median(times):,.0f} ({max(times):,.0f})" for times in columns)
        print(f"| {kind} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        columns = [dict(compare(name, target, Path(folder))) for name, target in TARGETS.items()]
    print(f"| Question | {' | '.join(TARGETS)} |\n|---|---|---|---|")
    for question in columns[0]:
        print(f"| {question} | {' | '.join(each[question] for each in columns)} |")
    print()
    print_decision_times()
