"""Targets next to 0 or 1, against enumeration in exact fractions."""

import math
from dataclasses import replace
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from bayesgui import Analyst, Engine
from bayesgui.analysis.questions.chance import Chance, told_apart
from bayesgui.analysis.questions.checks import rank_checks
from bayesgui.analysis.questions.conflict import conflict
from bayesgui.analysis.questions.sensitivity.table_entries import sensitivity
from bayesgui.analysis.what_if import WhatIf
from bayesgui.model import Finding, Network, Node, Nodes, NoisyMax, Table
from bayesgui.progress import unwatched
from tests.support.networks import drawn, ids

PRECISE = Context(prec=150)


def near(value):
    return pytest.approx(float(value), rel=1e-6, abs=0)


def exact_rows(node):
    rows = [list(map(Fraction, row)) for row in node.table.rows.tolist()]
    return [[each / sum(row) for each in row] for row in rows]


def cases(network, evidence, changed=None):
    """Each case that fits the findings, with its weight. `changed` has a node's id and its new rows."""
    nodes = network.nodes
    rows = {key: exact_rows(node) for key, node in nodes.items()} | (changed or {})
    for states in product(*(range(len(node.states)) for node in nodes.values())):
        case, weight = dict(zip(nodes, states, strict=True)), Fraction(1)
        if all(case[key] == finding.state for key, finding in evidence.items()):
            for key, node in nodes.items():
                row = 0
                for parent in node.parents:
                    row = row * len(nodes[parent].states) + case[parent]
                weight *= rows[key][row][case[key]]
            yield case, weight


def sides(network, evidence, target, changed=None):
    """The weight of the target's first state, and that of the others."""
    found = [Fraction(0), Fraction(0)]
    for case, weight in cases(network, evidence, changed):
        found[case[target] != 0] += weight
    return found


def with_entry(node, row, state, value):
    rows = exact_rows(node)
    rest = 1 - rows[row][state]
    rows[row] = [value if i == state else each / rest * (1 - value) for i, each in enumerate(rows[row])]
    return {node.id: rows}


@pytest.fixture(params=range(12))
def rare(request):
    """A network with entries from 1 down to 1e-30, a finding, and a target next to 0 or next to 1."""
    rng, network = np.random.default_rng(request.param), drawn("A>T>E A>E B>T", request.param)
    target, effect = ids(network, "T", "E")

    def sharpened(node):
        values = node.table.values * 10.0 ** -rng.choice([0, 0, 4, 9], node.table.shape)
        if node.id == target:
            values[..., 0] *= 1e-21 if request.param % 2 else 1e21
        return replace(node, definition=Table(values / values.sum(axis=-1, keepdims=True)))

    network = Network(Nodes(map(sharpened, network.nodes.values())))
    evidence = {effect: Finding.of_state(network.nodes[effect], 0)} if request.param % 3 else {}
    return WhatIf(Engine(network), unwatched), network, evidence, target


def entries(network):
    for node in network.nodes.values():
        for row, state in product(range(len(node.table.rows)), range(len(node.states))):
            yield node, row, state


@pytest.mark.parametrize("odds", [Fraction(1, 7), Fraction(10**5)])
def test_the_smallest_change_is_the_smallest_and_reaches_its_aim(rare, odds):
    ask, network, evidence, target = rare
    a, b = sides(network, evidence, target)
    wanted = odds * a / (odds * a + b)
    steps = []
    for node, row, state in entries(network):
        ends = (sides(network, evidence, target, with_entry(node, row, state, Fraction(x))) for x in (0, 1))
        at_0, at_1 = (ours * (1 - wanted) - theirs * wanted for ours, theirs in ends)
        if at_0 * at_1 < 0:
            steps.append(abs(at_0 / (at_0 - at_1) - exact_rows(node)[row][state]))
    changes = sensitivity(ask, evidence, target, 0).changes(Chance(wanted, 1 - wanted), 99)
    assert bool(changes) == bool(steps)
    for entry, new in changes:
        ours, theirs = sides(entry.set_to(network, new), evidence, target)
        assert float(ours / theirs) == near(odds * a / b)
    for entry, new in changes[:1]:
        assert abs(new - entry.value if entry.value < 0.5 else new.rest - entry.value.rest) == near(
            min(steps)
        )


def test_the_tornado_ranks_by_the_true_swings(rare):
    ask, network, evidence, target = rare

    def width(node, row, state):
        value = exact_rows(node)[row][state]
        ends = (value + side * min(value, 1 - value) / 4 for side in (-1, 1))
        low, high = (sides(network, evidence, target, with_entry(node, row, state, x)) for x in ends)
        return abs(high[0] / sum(high) - low[0] / sum(low))

    true = sorted(
        (width(*each) for each in entries(network) if len(each[0].states) > 2 or each[2] == 0), reverse=True
    )
    for swing, expected in zip(sensitivity(ask, evidence, target, 0).tornado(0.25, 4), true[:4], strict=True):
        assert abs(swing.entry.shift_at(swing.high) - swing.entry.shift_at(swing.low)) == near(expected)


def test_what_to_check_next(rare):
    ask, network, evidence, target = rare
    weights = list(cases(network, evidence))
    total = sum(weight for _, weight in weights)

    def entropy(*keys):
        shares = {}
        for case, weight in weights:
            states = tuple(case[key] for key in keys)
            shares[states] = shares.get(states, 0) + weight / total
        logs = (
            PRECISE.divide(Decimal(p.numerator), Decimal(p.denominator)).ln(PRECISE) for p in shares.values()
        )
        return -sum(p * Fraction(log) for p, log in zip(shares.values(), logs, strict=True))

    found = rank_checks(ask, evidence, target)
    assert found.entropy == near(entropy(target) / Fraction(math.log(2)))
    for key, bits in found.bits.items():
        true = float(entropy(target) + entropy(key) - entropy(target, key)) / math.log(2)
        assert bits == pytest.approx(true, rel=1e-6, abs=1e-20 * found.entropy)


def test_conflict_between_rare_findings(rare):
    ask, network, _, _ = rare
    evidence = {key: Finding.of_state(network.nodes[key], 1) for key in ids(network, *"ATE")}

    def chance(keys):
        return sum(weight for _, weight in cases(network, {key: evidence[key] for key in keys}))

    for key, fit in conflict(ask, evidence).fits.items():
        assert fit.ratio == near(chance(evidence) / chance(evidence.keys() - {key}) / chance([key]))


def test_an_impossible_target_can_be_made_barely_possible():
    spark = Node("Spark", definition=Table([1e-25, 1]))
    fire = Node("Fire", parents=(spark.id,), definition=Table([[0, 1], [0, 1]]))
    found = sensitivity(WhatIf(Engine(Network(Nodes([spark, fire]))), unwatched), {}, fire.id, 0)
    assert [(entry.row, new) for entry, new in found.changes(3e-26, 9)] == [(1, near(3e-26)), (0, near(0.3))]


def test_an_aim_just_out_of_reach_gets_no_change():
    wind = Node("Wind", definition=Table([0.25, 0.75]))
    fall = Node("Fall", parents=(wind.id,), definition=Table([[8e-15, 1 - 8e-15], [4e-15, 1 - 4e-15]]))
    analyst = Analyst(Network(Nodes([wind, fall])))
    assert analyst.smallest_change("Fall", "yes", 1.9e-15) is None
    assert analyst.smallest_change("Fall", "yes", 2e-15)[:3] == ("P(Fall = yes | Wind = no)", near(4e-15), 0)
    assert analyst.smallest_change("Fall", "no", 0.999999999999997).new == near(1e-15 / 0.75)


@pytest.mark.parametrize("noisy", [False, True])
def test_a_faint_arc_has_its_strength(noisy):
    cause = Node("Cause")
    table = Table([[1, 7e-20], [1, 2e-20]])
    if noisy:
        table = NoisyMax([2], [[1, 5e-20], [1, 0], [1, 2e-20]], [1, 0])
    effect = Node("Effect", parents=(cause.id,), definition=table)
    assert Analyst(Network(Nodes([cause, effect]))).arc_strengths() == {("Cause", "Effect"): near(5e-20)}


def test_chances_in_words():
    chances = [Chance(p) for p in (0, 3.21e-12, 4.1e-5, 0.25, 0.99996, 0.999999999997, 1)]
    shares = ["0%", "3.2 in a trillion", "0.0041%", "25.0%", "99.9960%", "all but 3.0 in a trillion", "100%"]
    assert [each.as_share() for each in chances] == shares
    assert Chance(0.99996).as_number() == "0.99996"
    assert told_apart(Chance(1.0001e-9), Chance(1.0002e-9)) == ("1.0001 in a billion", "1.0002 in a billion")
