"""Models with time, and the same models unrolled by plain loops, to compare with."""

from dataclasses import replace

import numpy as np

from bayesgui.formulas.tree import Draw, Input, Number
from bayesgui.model import Look, Network, Node, Nodes, Stage, Table, Timeline, Timing, Utility
from bayesgui.model.definitions.quantity import UNCUT, UNCUT_STATES, Quantity
from bayesgui.model.edits.quantities import blank_quantity
from bayesgui.model.node import UTILITY_STATES, new_id
from bayesgui.model.timeline import drawn_id, earlier, lag_of

EACH = Timing.EACH_STEP


def placed(nodes, timeline):
    looks = {node.id: Look((260.0 * (place // 2), 200.0 * (place % 2))) for place, node in enumerate(nodes)}
    return Network(Nodes(nodes, timeline=timeline), looks=looks)


def umbrella(steps=6):
    key = new_id()
    later = Stage(1, (earlier(key, 1),), Table([[0.7, 0.3], [0.3, 0.7]]))
    rain = Node("Rain", definition=Table([0.5, 0.5]), id=key, timing=EACH, later=(later,))
    seen = Node("Umbrella", parents=(key,), definition=Table([[0.9, 0.1], [0.2, 0.8]]), timing=EACH)
    return placed([rain, seen], Timeline(steps, "day"))


UMBRELLAS = {
    "Umbrella": "yes",
    "Umbrella_1": "yes",
    "Umbrella_2": "no",
    "Umbrella_3": "yes",
    "Umbrella_4": "yes",
}


def cohort(steps=10):
    key = new_id()
    later = Stage(1, (earlier(key, 1),), Table([[0.85, 0.1, 0.05], [0, 0.7, 0.3], [0, 0, 1]]))
    health = Node(
        "Health", ("well", "ill", "dead"), (), Table([1, 0, 0]), id=key, timing=EACH, later=(later,)
    )
    worth = Node("Worth", UTILITY_STATES, (key,), Utility([[1], [0.6], [0]]), timing=EACH)
    return placed([health, worth], Timeline(steps, "year", 0.03))


def tracking(steps=3):
    """A position starts as Normal(0, 1), moves by noise of sd 2, and is read with noise of sd 1."""
    key = new_id()

    def about_parent(sd):
        return Quantity((UNCUT, UNCUT), (Draw("Normal", (Input(0), Number(sd))),))

    start = Quantity((UNCUT,), blank_quantity("Position").formula.expressions)
    later = (Stage(1, (earlier(key, 1),), about_parent(2.0)),)
    position = Node("Position", UNCUT_STATES, (), start, spans=UNCUT.spans, id=key, timing=EACH, later=later)
    reading = Node("Reading", UNCUT_STATES, (key,), about_parent(1.0), spans=UNCUT.spans, timing=EACH)
    return placed([position, reading], Timeline(steps))


def _random_table(rng, sizes, zeros=0.0):
    values = rng.random(sizes) ** 2 * (rng.random(sizes) >= zeros)
    values[..., 0] += ~values.any(axis=-1)
    return Table(values / values.sum(axis=-1, keepdims=True))


def coupled_chains(steps, chains=4, seed=0):
    """Three-state chains X0, X1, …, each of which also follows the one before it, with sensors S0, S1, …"""
    rng = np.random.default_rng(seed)
    keys = [new_id() for _ in range(chains)]
    states = ("a", "b", "c")
    nodes = []
    for place, key in enumerate(keys):
        parents = tuple(earlier(other, 1) for other in keys[max(place - 1, 0) : place + 1])
        later = (Stage(1, parents, _random_table(rng, [3] * (len(parents) + 1))),)
        nodes.append(Node(f"X{place}", states, (), _random_table(rng, [3]), id=key, timing=EACH, later=later))
        nodes.append(Node(f"S{place}", states, (key,), _random_table(rng, [3, 3]), timing=EACH))
    return placed(nodes, Timeline(steps))


def random_time_model(rng, steps, zeros=0.0):
    """Two nodes outside time, two or three in it with lags up to 2, and one at the end."""
    timings = [Timing.OUTSIDE] * 2 + [EACH] * rng.integers(2, 4) + [Timing.END]
    keys = [new_id() for _ in timings]
    sizes = dict(zip(keys, rng.choice([2, 2, 3], len(keys)).tolist(), strict=True))
    in_time = [key for key, timing in zip(keys, timings, strict=True) if timing is EACH]

    def drawn(key, candidates):
        parents = tuple(parent for parent in candidates if rng.random() < 0.4)[-3:]
        return parents, _random_table(rng, [sizes[drawn_id(member)] for member in (*parents, key)], zeros)

    nodes = []
    for place, (key, timing) in enumerate(zip(keys, timings, strict=True)):
        later = []
        for start in (1, 2):
            if timing is EACH and rng.random() < 0.8 / start:
                delayed = [earlier(other, lag) for other in in_time for lag in range(1, start + 1)]
                later.append(Stage(start, *drawn(key, [*keys[:place], *delayed])))
        states = tuple("abc"[: sizes[key]])
        nodes.append(
            Node(
                "ABCDEF"[place], states, *drawn(key, keys[:place]), id=key, timing=timing, later=tuple(later)
            )
        )
    return placed(nodes, Timeline(steps))


def unrolled_by_hand(network):
    """Return a plain network with a node for each step, made without the code that unrolls."""
    nodes, steps = network.nodes, network.nodes.timeline.steps
    copies = {}
    for node in nodes.values():
        for step in range(steps if node.timing is EACH else 1):
            copies[node.id, step] = new_id()
    plain = []
    for (key, step), copy in copies.items():
        node = nodes[key]
        stage = [node, *(stage for stage in node.later if stage.start <= step)][-1]
        now = steps - 1 if node.timing is Timing.END else step
        parents = tuple(
            copies[drawn_id(parent), now - lag_of(parent) if nodes[drawn_id(parent)].timing is EACH else 0]
            for parent in stage.parents
        )
        name = f"{node.name}_{step}" if step else node.name
        plain.append(Node(name, node.states, parents, stage.definition, spans=node.spans, id=copy))
    return Network(Nodes(plain))


def repeated(network, outside=(), steps=2):
    """Return a plain network with its nodes at every step, but for those named as `outside` time.

    No arc joins the steps. Step 0 has its probabilities in reverse order, so that a mix-up of steps shows.
    """
    nodes = []
    for node in network.nodes.values():
        if node.name not in outside:
            node = replace(node, timing=EACH)
            if type(node.definition) is Table:
                later = (Stage(1, node.parents, node.definition),)
                node = replace(node, definition=Table(node.table.values[..., ::-1]), later=later)
        nodes.append(node)
    return replace(network, nodes=Nodes(nodes, timeline=Timeline(steps)))
