"""Seeing versus doing: the classics, and every sentence against enumeration."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from bayesgui import Analyst, BayesError, Engine
from bayesgui.analysis.doing.comparison import compare
from bayesgui.analysis.movement import Statement
from bayesgui.model import Finding, FindingKind, Table
from bayesgui.progress import unwatched
from tests.support.enumeration import joint, marginal
from tests.support.networks import (
    drawn,
    example,
    random_diagram,
    random_evidence,
    random_finding,
    random_network,
)


def test_simpsons_paradox():
    found = Analyst(example("simpson")).seeing_versus_doing({"Treatment": "A"}, "Cured", "yes")
    assert found[:3] == pytest.approx((0.802857, 0.78, 0.832546), abs=1e-6)
    assert found.back_doors == [["Treatment", "Size", "Cured"]]
    assert "Doing: 0.51 × 93.1% + 0.49 × 73.0% = 83.3%" in found.text
    assert "Seeing: 0.249 × 93.1% + 0.751 × 73.0% = 78.0%" in found.text


@pytest.mark.parametrize(
    ("arrows", "evidence", "words"),
    [
        ("X>Y", {}, "X has no causes"),
        ("U>X>Y", {}, "No route through a cause of X (back door) is open"),
        ("U>X>Y U>Y", {"U": "s0"}, "Every figure here is given U = s0"),
        ("Y>X", {}, "Forcing X cannot change its cause, Y"),
        ("Y>X", {}, "No set of nodes can be adjusted for"),
        ("U>X U>Y", {}, "X has no effect on Y"),
        ("U>X>Y U>Y>W", {"W": "s0"}, "What is known of W follows from X, and spoils adjusting for U"),
        ("U>X>Y U>Y", {"Y": "s0"}, "The finding on Y itself is left aside"),
        ("A>X>Y B>X C>X D>X A>Y B>Y C>Y D>Y", {}, "too many to list"),
    ],
)
def test_each_case_has_its_words(arrows, evidence, words):
    assert words in Analyst(drawn(arrows)).seeing_versus_doing({"X": "s0"}, "Y", "s0", evidence).text


def test_a_long_back_door_that_carries_the_difference_comes_before_a_short_idle_one():
    network = drawn("Idle>X Idle>Y U>X U>V>Y")
    node = network.nodes.named("X")
    rows = node.table.probabilities
    unheeding = replace(node, definition=Table(np.broadcast_to(rows[0], rows.shape)))
    found = Analyst(network.with_nodes(unheeding)).seeing_versus_doing({"X": "s0"}, "Y", "s0")
    assert found.back_doors == [["X", "U", "V", "Y"], ["X", "Idle", "Y"]]
    assert "also news about U, and so about Y" in found.text


@pytest.mark.parametrize(
    ("arcs", "evidence", "is_confounded"),
    [
        ("U>X U>V>Y", {}, True),
        ("U>X U>Y V>X V>Y X>Y", {}, True),
        ("Y>U>X", {}, False),
        ("U>X U>C V>C V>Y", {"C": "s0"}, False),
    ],
)
def test_only_a_common_cause_is_called_confounding(arcs, evidence, is_confounded):
    found = Analyst(drawn(arcs)).seeing_versus_doing({"X": "s0"}, "Y", "s0", evidence)
    assert "also news about" in found.text and ("That is confounding." in found.text) == is_confounded


def test_what_cannot_be_seen_can_still_be_done():
    analyst = Analyst(example("computer-failure"))
    found = analyst.seeing_versus_doing({"Light": "works"}, "Computer", "fails", {"Electricity": "fails"})
    assert (found.seeing, found.doing) == (None, 1) and "cannot both be true" in found.text
    with pytest.raises(BayesError, match="both the finding and the target"):
        analyst.seeing_versus_doing({"Light": "works"}, "Light", "fails")
    with pytest.raises(BayesError, match="just one finding"):
        analyst.seeing_versus_doing({}, "Light", "fails")


def test_sampled_figures_are_called_so(monkeypatch):
    monkeypatch.setattr("bayesgui.inference.structure.MAX_INTERMEDIATE_CELLS", 0)
    found = Analyst(example("simpson")).seeing_versus_doing({"Treatment": "A"}, "Cured", "yes")
    assert found[1:3] == pytest.approx((0.78, 0.832546), abs=found.error) and found.error > 0
    assert "sampled" in found.text and found.back_doors and not found.adjustment


def compared(network, evidence, key, subject):
    engine = Engine(network)
    return compare(engine, engine.infer, evidence, key, subject, unwatched)


def check_against_enumeration(network, found, told):
    sides, (target, state), key = found.sides, found.subject, found.sides.node.id
    words = f"{found.headline} {found.reason} {found.worked.text}"
    tables = {}
    for name in ("neither", "seeing", "doing"):
        side = getattr(sides, name)
        if side.finding is None and name != "neither":
            continue
        table = joint(network, {**sides.others, key: side.finding} if side.finding else sides.others)
        assert (side.beliefs is None) == (not table.sum())
        if table.sum():
            tables[name] = table
            assert side.beliefs.of(target) == pytest.approx(marginal(network, table, target))
    if len(tables) < 3:
        return
    neither, seeing, doing = (marginal(network, table, target)[state] for table in tables.values())
    assert marginal(network, tables["seeing"], key) == pytest.approx(sides.forced.weights)
    agree = seeing == pytest.approx(doing, rel=1e-7)
    claims = {
        "agree": agree,
        "as good as doing": agree,
        "makes no difference": agree,
        "Doing it gives": not agree,
        "is also news": not agree and bool(found.back_doors),
        "as it was": doing == pytest.approx(neither),
        "is a cause of": target in network.nodes.dag.ancestors([key]),
        "itself is the back door": target in network.nodes[key].parents,
        "spoils": not network.nodes.dag.descendants([key]).isdisjoint(sides.others),
        "off the mix": sides.forced.state is None,
    }
    for claim, is_true in claims.items():
        if claim in words:
            told[claim] += 1
            assert is_true, words
    assert all(door.path[1] in network.nodes[key].parents for door in found.back_doors)
    groups, members = found.worked.groups, found.worked.members
    if groups:
        told["worked"] += 1
        assert sum(group.doing_weight * group.rate for group in groups) == pytest.approx(doing)
        shares = marginal(network, tables["neither"], *members)
        assert [group.doing_weight for group in groups] == pytest.approx(shares[shares > 0])
        if sides.forced.state is not None:
            assert sum(group.seeing_weight * group.rate for group in groups) == pytest.approx(seeing)
    if "never occurs" in words:
        told["never occurs"] += 1
        assert not marginal(network, tables["neither"], key, *members).all()


def test_no_sentence_is_false_on_random_networks():
    told = Counter()
    for seed in range(250):
        rng = np.random.default_rng(seed)
        network = random_network(rng, 6, zeros=0.3 if seed % 3 == 0 else 0, density=0.55, mixed=seed % 4 == 0)
        key, target = rng.permutation(network.nodes.dag.order[1:])[:2].tolist()
        evidence = {**random_evidence(rng, network, 0.2), key: random_finding(rng, network.nodes[key])}
        try:
            found = compared(network, evidence, key, Statement(target, 1))
        except BayesError:
            assert not joint(network, evidence).sum()
            continue
        check_against_enumeration(network, found, told)
    assert len(told) == 12, told


def test_with_decisions_a_reason_is_given_only_where_it_holds():
    told = Counter()
    for seed in range(80):
        rng = np.random.default_rng(seed)
        network = random_diagram(rng)
        nodes = network.nodes
        key, target = rng.permutation(nodes.chances)[:2].tolist()
        evidence = {
            other: Finding.of_state(nodes[other], 0) for other in nodes.decisions if rng.random() < 0.4
        }
        evidence[key] = Finding.of_state(nodes[key], 0, FindingKind.INTERVENTION)
        found = compared(network, evidence, key, Statement(target, 0))
        doing = found.sides.doing.beliefs.of(target)[0]
        assert doing == pytest.approx(Engine(network).infer(evidence).of(target)[0])
        if "as good as doing" in found.reason:
            assert found.sides.seeing.beliefs.of(target)[0] == pytest.approx(doing)
        if found.worked.groups:
            assert sum(group.doing_weight * group.rate for group in found.worked.groups) == pytest.approx(
                doing
            )
        told.update(
            words for words in ("as good as", "is decided", "choose that first") if words in found.reason
        )
    assert len(told) == 3
