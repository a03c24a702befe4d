"""Networks with quantities, written as lines of text."""

from dataclasses import replace

import numpy as np

from bayesgui.model import Network, Node, Table
from bayesgui.model.edits import formulas, structure
from bayesgui.model.formula_text import formula_texts


def with_table(network, name, states, rows, parents=(), spans=()):
    """Add a node with a table. The last parent changes fastest."""
    above = [network.nodes.named(parent) for parent in parents]
    table = Table(np.reshape(rows, [*(len(node.states) for node in above), len(states)]))
    return network.with_nodes(Node(name, tuple(states), tuple(node.id for node in above), table, spans=spans))


def written(*lines, network=None):
    """Add a node for each line, such as "Cost = Price * Volume".

    "Price | Market = Normal(5, 1) ; Normal(7, 2)" has a formula for each state of Market.
    """
    network = network or Network()
    for line in lines:
        head, text = formulas.name_and_formula(line)
        name, _, selectors = (part.strip() for part in head.partition("|"))
        node = Node(name)
        texts = text.split(";")
        network = formulas.define(network.with_nodes(node), node.id, texts[0])
        for selector in selectors.split():
            network = structure.add_arc(network, (network.nodes.named(selector).id, node.id))
        for row, row_text in enumerate(texts[1:], 1):
            network = formulas.set_formula(network, node.id, row_text, [row])
    return network


def project_risk():
    """Forty nodes: thirteen risks and causes, and the costs that follow from them."""
    network = with_table(Network(), "Market", ["low", "middle", "high"], [0.3, 0.5, 0.2])
    chances_of_yes = [
        ("Weather", [], [0.3]),
        ("Design", [], [0.25]),
        ("Supplier", ["Market"], [0.1, 0.2, 0.4]),
        ("Audit", ["Design", "Supplier"], [0.05, 0.4, 0.5, 0.9]),
        ("Late", ["Weather", "Supplier"], [0.1, 0.5, 0.6, 0.9]),
    ]
    risks = [
        ("Market", [0.05, 0.15, 0.4]),
        ("Weather", [0.1, 0.5]),
        ("Supplier", [0.05, 0.45]),
        ("Design", [0.1, 0.35]),
    ]
    chances_of_yes += [(f"R{i}", [cause], chances) for i, (cause, chances) in enumerate(risks * 2, 1)]
    for name, parents, chances in chances_of_yes:
        network = with_table(network, name, ["no", "yes"], [[1 - p, p] for p in chances], parents)
    impacts = [
        (10, 20, 60),
        (5, 15, 40),
        (20, 30, 90),
        (10, 40, 80),
        (5, 10, 30),
        (15, 25, 70),
        (10, 15, 50),
        (30, 50, 150),
    ]
    return written(
        *(f"I{i} = Triangular{guesses}" for i, guesses in enumerate(impacts, 1)),
        *(f"Loss{i} = R{i} * I{i}" for i in range(1, 9)),
        "Rate = Triangular(9, 10, 14)",
        "Price | Market = Triangular(8, 10, 13); Triangular(9, 11, 15); Triangular(10, 13, 20)",
        "Volume | Design = Triangular(18, 20, 24); Triangular(19, 23, 30)",
        "DA | Weather = Triangular(8, 10, 14); Triangular(10, 14, 22)",
        "DB | Supplier = Triangular(7, 11, 13); Triangular(9, 13, 20)",
        "Material = Price * Volume",
        "Duration = max(DA, DB)",
        "Labour = Duration * Rate",
        "Total = Material + Labour + " + " + ".join(f"Loss{i}" for i in range(1, 9)),
        "Over = Total > 700",
        network=network,
    )


def kept_within(network, name, low, high):
    node = network.nodes.named(name)
    return network.with_nodes(replace(node, definition=replace(node.definition, kept_within=(low, high))))


def formulas_of(network, name):
    return formula_texts(network.nodes, network.nodes.named(name))
