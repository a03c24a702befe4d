"""Other versions of a network, as a colleague or another program might make them."""

from dataclasses import replace

import numpy as np

from bayesgui import formats
from bayesgui.model import Kind, Nodes, Table
from bayesgui.model.edits import numbers, states, structure


def reread(network, extension=".bayesgui"):
    return formats.read_text(formats.written(network, extension)[0]).network


def disguised(network, rng):
    """The same network with new ids, its nodes, parents and states shuffled, and in single precision."""
    for key in list(network.nodes):
        node = network.nodes[key]
        network = structure.reorder_parents(network, key, rng.permutation(len(node.parents)).tolist())
        if node.kind is not Kind.UTILITY and not node.is_quantity:
            network = states.reorder_states(network, key, rng.permutation(len(node.states)).tolist())
    nodes = [
        replace(node, definition=Table(node.table.values.astype(np.float32), node.table.review))
        if type(node.definition) is Table
        else node
        for node in network.nodes.values()
    ]
    shuffled = Nodes([nodes[place] for place in rng.permutation(len(nodes))], **network.nodes.rules)
    return reread(replace(network, nodes=shuffled))


def with_random_row(rng, network, key):
    """Change the first row, which no added state of a parent can be."""
    return numbers.set_rows(network, key, [0], [rng.dirichlet(np.ones(len(network.nodes[key].states)))])
