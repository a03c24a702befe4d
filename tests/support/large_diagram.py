"""Diagrams of the size at which the questions about decisions are timed."""

import numpy as np

from bayesgui.model import Decision, Network, Node, Nodes, Table, Utility


def tangled_fifty(seed):
    """It has 43 chance nodes of two or three states, three decisions and four utilities."""
    rng = np.random.default_rng(seed)
    nodes = []
    for place in range(46):
        is_decision = place in (12, 24, 36)
        recent = nodes[-8:]
        count = 2 if is_decision else rng.integers(1, 4)
        parents = [recent[i] for i in rng.permutation(len(recent))[:count]]
        if place in (13, 25, 37) and nodes[-1] not in parents:
            parents.append(nodes[-1])
        shape = [*(len(parent.states) for parent in parents), int(rng.integers(2, 4))]
        table = Decision(shape) if is_decision else Table(rng.dirichlet(np.ones(shape[-1]), shape[:-1]))
        states = tuple(f"s{state}" for state in range(shape[-1]))
        name = f"D{place}" if is_decision else f"C{place}"
        nodes.append(Node(name, states, tuple(parent.id for parent in parents), table))
    for place, pair in enumerate(((12, 18), (24, 30), (36, 42), (44, 45))):
        parents = [nodes[i] for i in pair]
        table = Utility(rng.normal(0, 50, [*(len(parent.states) for parent in parents), 1]))
        nodes.append(Node(f"U{place}", ("utility",), tuple(parent.id for parent in parents), table))
    return Network(Nodes(nodes))


def team(count):
    """Each member sees only a signal of their own, and must fit their choice to the next one's."""
    rng = np.random.default_rng(0)
    signals = [Node(f"C{i}", ("a", "b"), (), Table(rng.dirichlet([2, 2]))) for i in range(count)]
    choices = [Node(f"D{i}", ("a", "b"), (signals[i].id,), Decision([2, 2])) for i in range(count)]
    utilities = []
    for i in range(count - 1):
        parents = (signals[i].id, choices[i].id, choices[i + 1].id)
        utilities.append(Node(f"U{i}", ("utility",), parents, Utility(rng.normal(size=(2, 2, 2, 1)))))
    return Network(Nodes([*signals, *choices, *utilities], limited_memory=True))
