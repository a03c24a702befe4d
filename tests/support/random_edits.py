"""Seeded edits of every sort, straight on a network."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayesgui.errors import BayesError
from bayesgui.model import Finding, Group, Kind, Look, Node, NoisyMax, Table, Timing
from bayesgui.model.edits import (
    appearance,
    diagnosis,
    formulas,
    fragments,
    grouping,
    kinds,
    numbers,
    quantities,
    reversal,
    scenarios,
    states,
    structure,
    time,
)
from bayesgui.model.node import DiagnosisRole
from tests.support.networks import even_priors


def randomly_edited(network, random, count):
    """Try so many edits. One that the model refuses is passed over."""
    for _ in range(count):
        with suppress(BayesError):
            network = random.choice(_edits(network, random))()
    return network


def _edits(network, random):
    """Return the edits that the window would offer for a random node."""
    nodes = list(network.nodes.values())
    node, other = random.choice(nodes), random.choice(nodes)
    key = node.id
    word = f"w{random.randrange(10_000)}"
    prior = even_priors(network)
    edits = [
        lambda: structure.describe(network, key, **{random.choice(["name", "title", "notes"]): word}),
        lambda: structure.describe(network, key, **{random.choice(["title", "notes"]): ""}),
        lambda: replace(network, **{random.choice(["title", "description"]): word}),
        lambda: appearance.set_colour(network, [key, *network.groups], random.choice([None, "#123456"])),
        lambda: appearance.shift(network, [key], 70, -30),
        lambda: structure.add_node(network, Node(word), Look((5.0, 5.0))),
        lambda: structure.add_arc(network, (other.id, key)),
        lambda: kinds.set_kind(network, key, random.choice(list(Kind))),
        lambda: fragments.insert(network, fragments.extract(network, {key}, prior)),
        lambda: grouping.group(network, [key], Group(word)),
        lambda: time.set_timing(network, [key], random.choice(list(Timing)[:2]), prior),
    ]
    if len(nodes) > 1:
        edits.append(lambda: structure.remove(network, {key}, prior))
    if node.parents:
        arc = random.choice(node.parents), key
        order = random.sample(range(len(node.parents)), len(node.parents))
        edits.append(lambda: structure.remove(network, {arc}, prior))
        edits.append(lambda: reversal.reverse_arc(network, arc))
        edits.append(lambda: structure.reorder_parents(network, key, order))
    if network.groups:
        group = random.choice(list(network.groups))
        edits.append(lambda: grouping.describe(network, group, title=word, notes=word))
    if network.notes:
        note = random.choice(list(network.notes.values()))
        edits.append(lambda: grouping.put_note(network, replace(note, text=word)))
    if network.scenarios:
        edits.append(lambda: scenarios.rename(network, random.choice(list(network.scenarios)), word))
    if node.is_quantity:
        return edits + _quantity_edits(network, key, word, random)
    if node.kind is not Kind.UTILITY:
        edits += _state_edits(network, node, word, random)
    if node.kind is not Kind.DECISION and not node.definition.is_computed:
        row = np.eye(len(node.states))[random.randrange(len(node.states))]
        edits += 2 * [lambda: numbers.set_rows(network, key, [0], [row])]
    return edits


def _quantity_edits(network, key, word, random):
    return [
        lambda: formulas.define(network, key, f"Normal({random.randrange(9)}, 1)"),
        lambda: quantities.set_cuts(network, key, sorted(random.sample(range(1, 30), 2))),
        lambda: quantities.with_settings(network, key, unit=random.choice(["", word])),
        lambda: quantities.with_settings(network, key, kept_within=(-np.inf, random.choice([1e9, np.inf]))),
        lambda: quantities.as_yes_or_no(network, key),
    ]


def _state_edits(network, node, word, random):
    key = node.id
    count = len(node.states)
    state = random.randrange(count)
    scenario = random.choice([*network.scenarios, word])
    findings = network.scenarios.get(scenario, {})
    edits = [
        lambda: states.rename_state(network, key, state, random.choice([word, f"{word} or more"])),
        lambda: states.add_state(network, key, word),
        lambda: states.remove_state(network, key, state),
        lambda: states.reorder_states(network, key, random.sample(range(count), count)),
        lambda: scenarios.keep(network, scenario, {**findings, key: Finding.of_state(node, state)}),
    ]
    if node.kind is Kind.CHANCE:
        edits += [
            lambda: diagnosis.set_role(network, [key], random.choice(list(DiagnosisRole))),
            lambda: diagnosis.set_cost(network, [key], random.choice([0.0, 7.0])),
            lambda: kinds.convert(network, key, random.choice([Table, NoisyMax])),
        ]
    return edits
