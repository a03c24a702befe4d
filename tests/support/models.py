"""Small models that between them have every kind of node, for the random trials to start from."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from bayesgui import formats
from bayesgui.inference.named import evidence_from
from bayesgui.model import Network, Ranked, Timing
from bayesgui.model.edits import diagnosis, kinds, quantities, scenarios, watching
from bayesgui.model.watching import Watch
from tests.support.groups import grouped
from tests.support.hybrid_diagrams import hiring, with_decision, with_utility
from tests.support.judgements import quality
from tests.support.networks import example, ids, random_diagram, random_network
from tests.support.quantities import with_table, written
from tests.support.time_models import cohort, tracking, umbrella
from tests.support.totals import sketched_cohort

_FORMATS = Path(__file__).parents[1] / "formats"
FINDINGS = {
    "none": ({}, {}),
    "a value and a state": ({"Reading": 14, "Crack": "yes"}, {}),
    "a range, a likelihood and an intervention": ({"Load": ">9", "Storm": [3, 1]}, {"Rate": 3}),
}


def every_kind(with_decisions, findings="none"):
    network = with_table(Network(), "Storm", ["yes", "no"], [0.2, 0.8])
    network = written("Rate = 2", "Load | Storm = Normal(13, 2) ; Normal(9, 1.5)", network=network)
    network = quantities.set_cuts(network, ids(network, "Load"), [11])
    network = with_table(network, "Crack", ["yes", "no"], [[0.1, 0.9], [0.7, 0.3]], ["Load"])
    network = written("Reading = Normal(Load, 1)", "Cost = Rate * Load", "Over = Cost > 25", network=network)
    cost = network.nodes.named("Cost")
    network = network.with_nodes(replace(cost, definition=replace(cost.definition, unit="€")))
    if with_decisions:
        network = with_decision(network, "Repair", ["yes", "no"], ["Reading"])
        network = written("Loss | Repair = 22 ; Cost", network=network)
        network = with_utility(network, "Payoff", "30 - Loss")
    network = diagnosis.set_faulty(network, ids(network, "Over"), [0])
    network = diagnosis.set_cost(network, ids(network, "Reading", "Crack"), 2)
    network = watching.watch(network, [Watch(node.id) for node in network.nodes.values()])
    network = scenarios.add(network, "High", evidence_from(network.nodes, {"Reading": 13}, {}))
    return replace(network, evidence=evidence_from(network.nodes, *FINDINGS[findings]))


def criteria():
    """A decision among tables, with a product of utilities and a named constant, for one who shuns risk."""
    network = with_table(Network(), "Demand", ["low", "fair", "high"], [0.3, 0.5, 0.2])
    network = with_table(network, "Poll", ["bad", "good"], [[0.8, 0.2], [0.5, 0.5], [0.1, 0.9]], ["Demand"])
    network = with_decision(written("Price = 40", network=network), "Build", ["yes", "no"], ["Poll"])
    network = with_utility(network, "Profit", "if(Build = yes, if(Demand = low, 10, 90) - Price, 0)")
    network = with_utility(network, "Goodwill", "if(Build = yes, 2, 3)")
    return with_utility(network, "Worth", "Profit * Goodwill + 5").with_risk_tolerance(150.0)


def ranked_in_groups():
    network = quality()
    network = kinds.convert(network, ids(network, "Quality"), Ranked)
    return grouped(grouped(network, "People", "Skill", "Stress", closed=True), "All", "People", "Tools")


def costs_in_time():
    sketch = sketched_cohort(4).decision("Treat", "yes no").quantity("Fee", "30", timing=Timing.OUTSIDE)
    sketch.quantity("Cost", "if(Health = ill, Normal(100, 10), 0) + if(Treat = yes, Fee, 0)")
    sketch.quantity("Spent", "total(Cost)", timing=Timing.END)
    return sketch.utility("Life", "if(Health = dead, 0, 200) - Cost").network


def _opened(name):
    return formats.read(_FORMATS / name).network


MODELS = {
    "quantities": partial(every_kind, False, "a value and a state"),
    "quantities and a decision": partial(every_kind, True),
    "criteria": criteria,
    "oil": partial(example, "oil-wildcatter"),
    "a policy by threshold": lambda: hiring().with_risk_tolerance(-80.0),
    "a diagram": lambda: random_diagram(np.random.default_rng(5)),
    "kinds of table": lambda: random_network(np.random.default_rng(2), 6, zeros=0.2, mixed=True),
    "ranked in groups": ranked_in_groups,
    "umbrella": partial(umbrella, 4),
    "cohort": partial(cohort, 4),
    "tracking": tracking,
    "costs in time": costs_in_time,
    "Hugin": partial(_opened, "samples/garden.net"),
    **{path.name: partial(_opened, path) for path in sorted(_FORMATS.glob("authored/*"))},
}
