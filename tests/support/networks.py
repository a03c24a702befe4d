"""Networks for tests. Random ones have unequal state counts and asymmetric tables."""

from dataclasses import replace
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import bayesgui
from bayesgui.cases.cases import Cases
from bayesgui.inference import Engine
from bayesgui.inference.simulation import simulate
from bayesgui.model import (
    Decision,
    Deterministic,
    Finding,
    FindingKind,
    Kind,
    Network,
    Node,
    Nodes,
    NoisyMax,
    Table,
    Utility,
    WeightedSum,
)
from bayesgui.model.edits import diagnosis
from bayesgui.model.node import DiagnosisRole
from bayesgui.progress import unwatched
from bayesgui.resources import resource

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus of other tools' files is not here")


def example(name):
    return bayesgui.load(next(resource("examples").glob(f"*-{name}.bayesgui")))


def diagnostic_asia():
    """Return the chest clinic with its three diseases as faults, and three free checks."""
    network = example("chest-clinic")
    faults = ids(network, "Tuberculosis", "Lung cancer", "Bronchitis")
    network = diagnosis.set_role(network, faults, DiagnosisRole.FAULT)
    return diagnosis.set_role(
        network, ids(network, "Smoker", "X-ray", "Short of breath"), DiagnosisRole.CHECK
    )


def build(parents, sizes, rng, zeros=0.0):
    """`parents` maps each name to its parents' names, parents first."""
    nodes = {}
    for name, above in parents.items():
        shape = [sizes[each] for each in (*above, name)]
        values = rng.random(shape) + 0.02
        values[(rng.random(shape) < zeros) & (values < values.max(axis=-1, keepdims=True))] = 0
        table = Table(values / values.sum(axis=-1, keepdims=True))
        states = tuple(f"s{i}" for i in range(sizes[name]))
        nodes[name] = Node(name, states, tuple(nodes[each].id for each in above), table)
    return Network(Nodes(nodes.values()))


def drawn(arrows, seed=0):
    """A network from a line such as "A>B>C D>B E"."""
    parents = {}
    for chain in (part.split(">") for part in arrows.split()):
        for name in chain:
            parents.setdefault(name, [])
        for parent, child in pairwise(chain):
            parents[child].append(parent)
    order = TopologicalSorter(parents).static_order()
    sizes = {name: 2 + i % 2 for i, name in enumerate(parents)}
    return build({name: parents[name] for name in order}, sizes, np.random.default_rng(seed))


def random_network(rng, count=7, zeros=0.0, fewest_states=2, density=0.4, mixed=False):
    names = [f"N{i}" for i in range(count)]
    parents = {
        name: [str(each) for each in rng.permutation(names[:i]) if rng.random() < density][:3]
        for i, name in enumerate(names)
    }
    network = build(parents, {name: int(rng.integers(fewest_states, 5)) for name in names}, rng, zeros)
    nodes = [of_any_kind(rng, node) if mixed else node for node in network.nodes.values()]
    return replace(network, nodes=Nodes(nodes[i] for i in rng.permutation(count)))


def of_any_kind(rng, node):
    *sizes, states = node.table.shape
    effects = rng.dirichlet(np.ones(states), sum(sizes) + 1)
    noisy = NoisyMax(sizes, effects, rng.permutation(states).tolist())
    certain = Deterministic.of(rng.integers(states, size=sizes), states)
    return replace(
        node, definition=(node.table, noisy, noisy, certain if sizes else node.table)[rng.integers(4)]
    )


def many_causes(count):
    causes = [Node(f"C{i}", definition=Table([0.1, 0.9])) for i in range(count)]
    effects = [row for i in range(count) for row in ([(i + 20) / 64, (44 - i) / 64], [0, 1])]
    table = NoisyMax([2] * count, [*effects, [0.01, 0.99]], [0, 1])
    return Network(
        Nodes([*causes, Node("Effect", parents=tuple(each.id for each in causes), definition=table)])
    )


def random_finding(rng, node, kinds=tuple(FindingKind)):
    kind, state = kinds[rng.integers(len(kinds))], int(rng.integers(len(node.states)))
    if kind is FindingKind.LIKELIHOOD:
        return Finding.likelihood(node, rng.random(len(node.states)))
    if kind is FindingKind.INTERVENTION and node.kind is Kind.CHANCE and rng.random() < 0.5:
        return Finding.forcing(node, rng.dirichlet(np.ones(len(node.states))))
    if kind is FindingKind.RULED_OUT and len(node.states) > 1:
        return Finding.ruling_out(node, [state])
    return Finding.of_state(node, state, kind if kind is FindingKind.INTERVENTION else FindingKind.OBSERVED)


def random_evidence(rng, network, share=0.35, kinds=tuple(FindingKind)):
    return {
        node.id: random_finding(rng, node, kinds) for node in network.nodes.values() if rng.random() < share
    }


def ids(network, *names):
    found = tuple(network.nodes.named(name).id for name in names)
    return found[0] if len(found) == 1 else found


def names(network, keys):
    return {network.nodes[key].name for key in keys}


def arcs(network):
    return {f"{network.nodes[a].name}>{network.nodes[b].name}" for a, b in network.nodes.dag.arcs()}


def rows(network, name):
    return network.nodes.named(name).table.rows.tolist()


def random_diagram(rng, chances=4, decisions=2, zeros=0.0):
    """Small enough to try every policy. Half of them weigh their utilities in a sum."""
    kinds, nodes = rng.permutation(["C"] * chances + ["D"] * decisions), []
    for i, kind in enumerate(kinds):
        parents = [nodes[j] for j in rng.permutation(i) if rng.random() < 0.55][: 2 if kind == "C" else 1]
        shape = [*(len(each.states) for each in parents), int(rng.integers(2, 4 if kind == "C" else 3))]
        values = rng.random(shape) + 0.02
        values[(rng.random(shape) < zeros) & (values < values.max(axis=-1, keepdims=True))] = 0
        table = Decision(shape) if kind == "D" else Table(values / values.sum(axis=-1, keepdims=True))
        node = Node(
            f"{kind}{i}", tuple(f"s{j}" for j in range(shape[-1])), tuple(each.id for each in parents), table
        )
        nodes.append(of_any_kind(rng, node) if kind == "C" and rng.random() < 0.3 else node)
    utilities = []
    for i in range(3):
        parents = [nodes[j] for j in rng.permutation(len(nodes))[: rng.integers(1, 4)]]
        table = Utility(rng.normal(0, 50, [*(len(each.states) for each in parents), 1]))
        utilities.append(Node(f"U{i}", ("utility",), tuple(each.id for each in parents), table))
    if rng.random() < 0.5:
        utilities.append(
            Node("Sum", ("utility",), (utilities[1].id, utilities[0].id), WeightedSum([0.3, -2]))
        )
    return Network(Nodes([*nodes, *utilities]))


def sampled(network, count, blank=0.0, seed=0):
    rng = np.random.default_rng([seed, 1])  # Not the cases' own stream, or blanks would follow the states.
    columns = simulate(Engine(network), {}, count, seed, unwatched)
    return Cases(
        {
            key: np.where(rng.random(count) < blank, -1, each).astype(each.dtype)
            for key, each in columns.items()
        },
        np.ones(count),
    )


def as_evidence(network, cases, row):
    return {
        key: Finding.of_state(network.nodes[key], int(each[row]))
        for key, each in cases.columns.items()
        if each[row] >= 0
    }


def even_priors(network):
    return lambda key: np.full(len(network.nodes[key].states), 1 / len(network.nodes[key].states))


def in_first_states(network, *names):
    return {node.id: Finding.of_state(node, 0) for node in map(network.nodes.named, names)}
