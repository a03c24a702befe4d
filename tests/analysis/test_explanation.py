"""Every claim that an explanation makes, against enumeration."""

import json
import re
from dataclasses import replace
from itertools import pairwise

import networkx
import numpy as np
import pytest

from bayesgui import Analyst, BayesError, Engine, load
from bayesgui.analysis.explanation import search
from bayesgui.analysis.explanation.account import arrivals, explain_last_change, standing_of
from bayesgui.analysis.explanation.history import history_of
from bayesgui.analysis.explanation.routes import MOST_ROUTES, RouteMeter
from bayesgui.analysis.what_if import WhatIf
from bayesgui.cli import main
from bayesgui.model import Finding, FindingKind, Network, Node, Nodes, Table
from bayesgui.progress import unwatched
from bayesgui.resources import resource
from bayesgui.wording import percent_of, share
from tests.support.enumeration import joint, marginal, posterior
from tests.support.networks import (
    build,
    drawn,
    example,
    ids,
    in_first_states,
    many_causes,
    of_any_kind,
    random_diagram,
    random_evidence,
    random_finding,
    random_network,
)

STATEMENT = r"(N\d) = s(\d)"
FIGURE = r"([\d.]+(?:%| in \w+ ?\w*))"


def tools(network):
    engine = Engine(network)
    return WhatIf(engine, unwatched), RouteMeter(engine)


def random_changes(seed):
    """Findings of every kind that are entered in turn, then one switched and one taken back."""
    rng = np.random.default_rng(seed)
    network = random_network(rng, zeros=seed % 2 * 0.35, density=0.5, mixed=seed % 3 == 0)
    while joint(network, evidence := random_evidence(rng, network, 0.45)).sum() == 0 or not evidence:
        pass
    changes = arrivals(network.nodes, evidence)
    last = changes[-1]
    changes += [
        replace(last, old=last.new, new=random_finding(rng, last.node)),
        replace(last, old=last.new, new=None),
    ]
    possible = [
        c
        for c in changes
        if c.old != c.new and joint(network, c.before).any() and joint(network, c.after).any()
    ]
    return network, evidence, possible


def open_paths_by_hand(network, change, target):
    """With an extra parent for an intervention, or an extra child for any other finding."""
    forced = {key for key, finding in change.others.items() if finding.kind is FindingKind.INTERVENTION}
    source = change.node.id
    kinds = [finding.kind is FindingKind.INTERVENTION for finding in (change.old, change.new) if finding]
    if kinds == [True, True]:
        forced.add(source)
    graph = networkx.DiGraph([arc for arc in network.nodes.dag.arcs() if arc[1] not in forced])
    graph.add_nodes_from(network.nodes)
    known = {key for key, finding in change.others.items() if finding.state is not None}
    seen = known | (change.others.keys() - forced)
    if target in known:
        return set()

    def is_open(before, key, after):
        if graph.has_edge(before, key) and graph.has_edge(after, key):
            return bool(seen & {key, *networkx.descendants(graph, key)})
        return key not in known

    graph.add_edge(*((0, source) if all(kinds) else (source, 0)))
    paths = networkx.all_simple_paths(graph.to_undirected(), 0, target)
    return {tuple(path[1:]) for path in paths if all(map(is_open, path, path[1:], path[2:]))}


def way(before, after):
    return 0 if after == pytest.approx(before, rel=1e-7, abs=1e-14) else np.sign(after - before)


def check_reason(network, change, step):
    def beliefs(name):
        return [posterior(network, each, ids(network, name)) for each in (change.before, change.after)]

    def moves(name, state):
        before, after = beliefs(name)
        return way(before[int(state)], after[int(state)])

    reason = step.reason
    for name, state, start, end in re.findall(
        rf"{STATEMENT}(?:, which goes| went) from {FIGURE} to {FIGURE}", reason
    ):
        assert [percent_of(belief, int(state)) for belief in beliefs(name)] == [start, end]
    for words, expected in {
        rf"(?:points to|favours) {STATEMENT}": 1,
        rf"{STATEMENT} accounts for": 1,
        rf"(?:counts against|rules out|stops pointing to) {STATEMENT}": -1,
        rf"{STATEMENT} (?:is less needed|less likely|impossible)": -1,
        rf"{STATEMENT} (?:is more needed|more likely|certain)": 1,
        rf"more likely when {STATEMENT}": 1,
        rf"less likely when {STATEMENT}": -1,
    }.items():
        assert all(moves(*found) == expected for found in re.findall(words, reason)), reason
    if found := re.search(rf"likely when {STATEMENT} \((.*?)\) than otherwise \((.*?)\)", reason):
        pair = marginal(network, joint(network, change.before), step.subject.node, change.node.id)
        is_so = np.arange(len(pair)) == step.subject.state
        chances = [pair[rows].sum(axis=0) @ change.new.weights / pair[rows].sum() for rows in (is_so, ~is_so)]
        assert [share(round(chance, 12)) for chance in chances] == [found[3], found[4]]
    if found := re.search(r"(?:accounts? for|Given) (.*?), (?:so|news)", reason):
        real = [finding.describe(network.nodes[key]) for key, finding in change.others.items()]
        assert any(text in found[1] for text in real), reason
        assert set(re.findall(r"N\d", found[1])) <= {network.nodes[key].name for key in change.others}
    pulls = {np.sign(route.change) for route in step.routes}
    if "the other way" in reason:
        assert {-1, 1} <= pulls
    if "carries nothing" in reason:
        assert 0 in pulls
    if step.direction and step.routes and step.direction not in pulls:
        assert "act together" in reason


@pytest.mark.parametrize("seed", range(24))
def test_no_sentence_claims_what_enumeration_contradicts(seed):
    network, evidence, changes = random_changes(seed)
    ask, meter = tools(network)
    for change in changes:
        for target in network.nodes:
            step = explain_last_change(ask, meter, change.before, change.after, target).step
            state = step.subject.state
            before, after = (posterior(network, each, target) for each in (change.before, change.after))
            assert (step.before, step.after) == pytest.approx((before[state], after[state]))
            verb = {-1: " lowered it ", 0: " left it ", 1: " raised it "}[way(before[state], after[state])]
            assert verb in step.headline()
            assert percent_of(after, state) in step.headline()
            assert abs(after - before)[state] == pytest.approx(abs(after - before).max(), abs=1e-12)
            if target == change.node.id:
                continue
            expected = open_paths_by_hand(network, change, target)
            paths = [route.path for route in step.routes]
            assert len(set(paths)) == min(len(expected), MOST_ROUTES) and set(paths) <= expected
            sizes = [abs(route.change) for route in step.routes]
            assert sizes == sorted(sizes, reverse=True)
            if len(paths) < 2:
                assert sum(route.change for route in step.routes) == pytest.approx(
                    step.after - step.before, abs=1e-9
                )
            check_reason(network, change, step)
            others = {key: finding for key, finding in evidence.items() if key != change.node.id}
            if joint(network, others).any() and not standing_of(network.nodes, evidence, step).matters:
                assert posterior(network, others, target) == pytest.approx(
                    posterior(network, evidence, target)
                )


@pytest.mark.parametrize("seed", range(15))
def test_with_no_loop_the_measure_gives_the_whole_change(seed):
    rng = np.random.default_rng(seed)
    shape = drawn("A>C>E>G B>C>F D>E H>E G>I")
    parents = {name: shape.parents(name) for name in shape.names}
    network = build(parents, {name: int(rng.integers(2, 4)) for name in parents}, rng)
    network = Network(Nodes(of_any_kind(rng, node) for node in network.nodes.values()))
    while joint(network, evidence := random_evidence(rng, network, 0.45)).sum() == 0:
        pass
    ask, meter = tools(network)
    for change in arrivals(network.nodes, evidence):
        if joint(network, change.before).any() and joint(network, change.after).any():
            for target in network.nodes.keys() - {change.node.id}:
                whole = (
                    posterior(network, change.after, target)[1] - posterior(network, change.before, target)[1]
                )
                found = meter.routes(ask, change, target, 1).found
                assert sum(route.change for route in found) == pytest.approx(whole, abs=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_a_route_alone_is_the_change_in_the_network_with_the_other_arcs_averaged_out(seed):
    network = drawn("Z>X>M>Y Z>Y X>Y", seed)
    prior = {name: posterior(network, {}, ids(network, name)) for name in network.names}

    def alone(path):
        kept = {frozenset(pair) for pair in pairwise(path)}
        cut = network
        for node in network.nodes.values():
            table, parents = node.table.probabilities, list(node.parents)
            for parent in network.parents(node.name):
                if frozenset((parent, node.name)) not in kept:
                    table = np.tensordot(prior[parent], table, (0, parents.index(ids(network, parent))))
                    parents.remove(ids(network, parent))
            cut = cut.with_nodes(replace(node, parents=tuple(parents), definition=Table(table)))
        target = ids(network, "Y")
        return posterior(cut, in_first_states(network, "X"), target)[0] - posterior(cut, {}, target)[0]

    (step,) = Analyst(network).explain("Y", {"X": "s0"}, "s0").steps
    assert len(step.routes) == 3
    assert [route.change for route in step.routes] == pytest.approx(
        [alone(route.path) for route in step.routes]
    )


def dense(seed):
    return random_network(np.random.default_rng(seed), count=14, density=0.6)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_the_strongest_of_many_routes_or_says_that_it_may_not_have(seed, monkeypatch):
    network = dense(seed)
    evidence = {"N13": "s0", "N11": "s1", "N9": "s0"}
    best = Analyst(network).explain("N5", evidence, "s0").steps[-1]
    monkeypatch.setattr("bayesgui.analysis.explanation.routes.MOST_ROUTES", 10**6)
    monkeypatch.setattr(search, "MOST_HOPS", 10**6)
    every = Analyst(network).explain("N5", evidence, "s0").steps[-1]
    assert len(every.routes) > MOST_ROUTES and "missed" not in best.sentence
    assert [route.change for route in best.routes] == [route.change for route in every.routes[:MOST_ROUTES]]
    monkeypatch.setattr(search, "MOST_HOPS", 0)
    hasty = Analyst(network).explain("N5", evidence, "s0").steps[-1]
    assert hasty.routes and all(route in every.routes for route in hasty.routes)
    assert "a stronger one may have been missed" in hasty.sentence or hasty.routes[0] == every.routes[0]


def test_simpson_is_put_down_to_size():
    (step,) = Analyst(example("simpson")).explain("Cured", {"Treatment": "A"}).steps
    assert (step.before, step.after) == pytest.approx((0.802857, 0.78), abs=1e-6)
    assert step.routes == [
        (["Treatment", "Size", "Cured"], pytest.approx(-0.049693, abs=1e-6)),
        (["Treatment", "Cured"], pytest.approx(0.026836, abs=1e-6)),
    ]
    assert step.sentence == (
        "Treatment = A lowered Cured = yes from 80.3% to 78.0%. It points to Size = large, which goes from "
        "49.0% to 75.1%, and that change makes Cured = yes less likely. "
        "The direct arc pulls the other way, but less."
    )


def test_the_earthquake_explains_the_alarm_away():
    alarm, quake = (
        Analyst(example("burglary")).explain("Burglary", {"Alarm": "rings", "Earthquake": "yes"}).steps
    )
    assert (alarm.after, quake.after) == pytest.approx((0.373551, 0.003268), abs=1e-6)
    assert quake.sentence == (
        "Earthquake = yes lowered Burglary = yes from 37.4% to 0.33%. "
        "Earthquake = yes accounts for Alarm = rings, so Burglary = yes is less needed to explain it."
    )


def test_monty_hall_follows_the_door_that_rose():
    analyst, doors = Analyst(example("monty-hall")), {"Guest picks": "door 1", "Host opens": "door 3"}
    account = analyst.explain("Prize", doors)
    pick, opening = account.steps
    assert account.state == "door 2" and pick.routes == [] and "left Prize = door 2 at 33.3%" in pick.sentence
    assert opening.after == pytest.approx(2 / 3)
    assert "more likely when Prize = door 2 (100%) than otherwise (25.0%)" in opening.sentence
    kept = analyst.explain("Prize", doors, "door 1").steps[1]
    assert kept.routes[0].change == 0 and "left Prize = door 1 at 33.3%." in kept.sentence
    assert "It moved other states: Prize = door 2" in kept.sentence


def test_berkson():
    steps = Analyst(example("berkson")).explain("Talent", {"Famous": "yes", "Looks": "yes"}).steps
    assert [step.after for step in steps] == pytest.approx([0.555556, 0.259259], abs=1e-6)


def test_the_finding_below_a_common_effect_is_the_one_named():
    step = (
        Analyst(example("burglary")).explain("Burglary", {"John calls": "yes", "Earthquake": "yes"}).steps[1]
    )
    assert "accounts for John calls = yes" in step.sentence and "Alarm =" not in step.sentence


def test_nodes_that_share_a_title_are_told_apart():
    network = drawn("A>B>C")
    network = network.with_nodes(*(replace(node, title="Dry") for node in network.nodes.values()))
    assert "Dry (A) → Dry (B) → Dry (C): " in str(Analyst(network).explain("C", {"A": "s0"}))


def copies_meeting_in(rows):
    """A is copied to B and to C, and these decide D."""
    a = Node("A", definition=Table([0.75, 0.25]))
    b, c = (Node(name, parents=(a.id,), definition=Table([[1, 0], [0, 1]])) for name in "BC")
    table = Table(np.array([[p, 1 - p] for p in rows]).reshape(2, 2, 2))
    return Network(Nodes([a, b, c, Node("D", parents=(b.id, c.id), definition=table)]))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([0.9, 0.9, 0.2, 0.2], "The route through C is open, but carries nothing."),
        (
            [0.4, 0.4, 0.4, 0.4],
            "Routes are open, but with these numbers the finding makes no difference along them.",
        ),
        ([0.5, 0.8, 0.2, 0.5], "together they cancel out"),
        ([0.2, 0.1, 0.1, 0.4], "the routes act together"),
    ],
)
def test_idle_routes_and_routes_that_act_together(rows, words):
    assert words in Analyst(copies_meeting_in(rows)).explain("D", {"A": "yes"}).steps[0].sentence


def test_a_rare_belief_that_triples_has_moved():
    cause = Node("Cause", definition=Table([0.25, 0.75]))
    rare = Node("Rare", parents=(cause.id,), definition=Table([[3e-14, 1], [1e-14, 1]]))
    for state, verb in (("yes", "raised"), ("no", "lowered")):
        assert (
            verb
            in Analyst(Network(Nodes([cause, rare])))
            .explain("Rare", {"Cause": "yes"}, state)
            .steps[0]
            .sentence
        )


def test_an_intervention_reaches_a_cause_only_by_cutting_it_off():
    network = drawn("A>B>C")
    forced = {ids(network, "B"): Finding.of_state(network.nodes.named("B"), 0, FindingKind.INTERVENTION)}
    alone = explain_last_change(*tools(network), {}, forced, ids(network, "A")).step
    assert alone.reason == "Forcing B tells nothing about its causes, and no other route is open."
    seen = in_first_states(network, "C")
    later = explain_last_change(*tools(network), seen, seen | forced, ids(network, "A")).step
    assert later.reason == "Forcing B cuts the arcs into it, so news no longer flows back to A."


def test_a_noisy_or_of_many_causes_is_never_spelt_out():
    step = Analyst(many_causes(40)).explain("C0", {"Effect": "yes", "C39": "yes"}).steps[1]
    assert "C39 = yes accounts for Effect = yes" in step.sentence


@pytest.mark.parametrize("seed", range(25))
def test_every_step_in_a_diagram_has_its_figures_and_a_reason(seed):
    rng = np.random.default_rng(seed)
    network = random_diagram(rng, zeros=seed % 2 * 0.3)
    ask, meter = tools(network)
    evidence = {}
    for key in (key for key in network.nodes.dag.order if key not in network.nodes.utilities):
        before = evidence
        state = int(ask(before).of(key).argmax()) if key in network.nodes.chances else int(rng.integers(2))
        evidence = {**before, key: Finding.of_state(network.nodes[key], state)}
        for target in network.nodes:
            for old, new in ((before, evidence), (evidence, before)):
                step = explain_last_change(ask, meter, old, new, target).step
                if step and step.direction and target != key:
                    assert step.routes or "changed the best choice" in step.reason
                    assert np.isfinite([route.change for route in step.routes]).all()


def test_the_earliest_of_many_findings_are_one_stage():
    network = drawn(" ".join(f"A>C{i}" for i in range(10)))
    evidence = in_first_states(network, *(f"C{i}" for i in range(10)))
    ask, meter = tools(network)
    last = explain_last_change(ask, meter, {}, evidence).step
    history = history_of(ask, meter, evidence, last)
    assert last.reason == "Several findings changed at once."
    assert (len(history.steps), history.stages[1]) == (6, "4 earlier")
    assert history.series[0].values[-1] == pytest.approx(posterior(network, evidence, ids(network, "A"))[0])


def test_the_command_prints_the_account_of_the_python_call(capsys):
    path = str(resource("examples", "14-simpson.bayesgui"))
    account = Analyst(example("simpson")).explain("Cured", {"Treatment": "A", "Size": "small"}, "no")
    words = ["explain", path, "Cured", "--state", "no", "-e", "Treatment=A", "-e", "Size=small"]
    assert main(words) == 0 and capsys.readouterr().out == f"{account}\n"
    assert main([*words, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == account.as_json() and printed["state"] == "no"
    assert list(printed["steps"][0]) == ["finding", "before", "after", "sentence", "routes"]
    assert printed["steps"][1]["routes"] == [
        {"path": ["Size", "Cured"], "change": pytest.approx(6 / 87 - 0.22)}
    ]
    assert main(["explain", path, "Cure"]) == 1 and "Did you mean “Cured”" in capsys.readouterr().err
    with pytest.raises(BayesError, match="is a utility"):
        Analyst(concert := example("outdoor-concert")).explain(concert.nodes[concert.nodes.utilities[0]].name)


def test_a_finding_that_was_certain_anyway_is_said_to_be_no_news():
    oil = Analyst(load(resource("examples", "22-oil-wildcatter.bayesgui")))
    assert (
        "The best policy chooses Test = test anyway."
        in oil.explain("Drill", {"Test": "test"}).steps[0].sentence
    )
    assert "anyway" not in oil.explain("Drill", {"Test": "no test"}).steps[0].sentence
    copies = Analyst(copies_meeting_in([0.2, 0.1, 0.1, 0.4]))
    sentence = copies.explain("D", {"B": "yes", "C": "yes"}).steps[1].sentence
    assert "C = yes is certain even without this finding." in sentence
