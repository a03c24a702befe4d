"""The policy's tree, its table and the choices before a finding, against the whole joint table."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from bayesgui import Analyst, BayesError, Engine, ImpossibleEvidence
from bayesgui.analysis.questions.decisions.first_choices import first_choices
from bayesgui.analysis.questions.decisions.policy_totals import with_total_utilities
from bayesgui.analysis.questions.decisions.policy_tree import policy_tree
from bayesgui.inference.decisions.order import open_decisions, steered
from bayesgui.model import Finding, Kind
from bayesgui.model.edits.diagnosis import set_cost
from bayesgui.progress import unwatched
from tests.inference.test_limited_memory import Trial, case, diagram
from tests.support.hybrid_diagrams import hiring, with_utility
from tests.support.networks import example, ids


def solved(seed):
    """Half of the diagrams remember, and some mind risk."""
    network, evidence = case(seed // 2)
    network = network.with_limited_memory(bool(seed % 2))
    if seed % 5 == 0:
        network = replace(network, nodes=network.nodes.with_rules(risk_tolerance=4.0))
    engine = Engine(network)
    return network, evidence, engine, engine.strategy(evidence)


def worth(trial, weights):
    shares, tolerance = weights / weights.sum(), trial.nodes.risk_tolerance
    if tolerance is None:
        return (shares * trial.payoff).sum()
    return -tolerance * np.log((shares * np.exp(-trial.payoff / tolerance)).sum())


def being(trial, name, states):
    node = trial.nodes.named(name)
    return trial.spread(np.isin(node.states, states), [node.id])


def followed(trial, branch, above, ends):
    """Return the cases that the tree's own words lead to below a branch, and note them for each branch."""
    here = above * being(trial, branch.node, branch.states) if branch.node else above
    for choice in branch.choices:
        here = here * being(trial, choice.decision, [choice.option])
    if branch.branches:
        here = sum(followed(trial, below, here, ends) for below in branch.branches)
    ends.append((branch, here))
    return here


@pytest.mark.parametrize("seed", range(50))
def test_following_the_tree_gives_its_figures_and_the_best_expected_utility(seed):
    network, evidence, engine, strategy = solved(seed)
    if not strategy.policies:
        with pytest.raises(BayesError, match="No decision is open"):
            policy_tree(engine, evidence, strategy, unwatched)
        return
    trial, reached = Trial(network, evidence), []
    tree = policy_tree(engine, evidence, strategy, unwatched, most=1000)
    everything = followed(trial, tree.root, trial.weights, reached)
    assert worth(trial, everything) == pytest.approx(strategy.expected_utility, abs=1e-9)
    for branch, cases in reached:
        assert branch.overall == pytest.approx(cases.sum() / everything.sum()) and branch.chance > 0
        assert branch.expected_utility == pytest.approx(worth(trial, cases), abs=1e-9)
        if branch.branches:
            assert len(branch.branches) > 1
            assert sum(below.chance for below in branch.branches) == pytest.approx(1)
            firsts = [below.choices[0].option for below in branch.branches if below.choices]
            assert len(set(firsts)) == len(firsts)


@pytest.mark.parametrize("seed", range(30))
def test_the_table_counts_every_utility(seed):
    network, evidence, engine, strategy = solved(seed)
    trial = Trial(network, evidence)
    for key, policy in strategy.policies.items():
        totals = with_total_utilities(engine, evidence, strategy, key, unwatched).utilities
        if not policy.given:
            assert np.array_equal(totals, strategy.options[key], equal_nan=True)
            continue
        assert np.array_equal(np.isnan(totals), np.isnan(policy.utilities))
        weights = trial.weights
        for other, choices in trial.followed(strategy.policies).items():
            weights = weights if other == key else weights * choices
        for cell in np.ndindex(totals.shape):
            chosen = np.zeros(totals.shape)
            chosen[cell] = 1
            cases = weights * trial.spread(chosen, [*policy.given, key])
            if cases.any():
                assert totals[cell] == pytest.approx(worth(trial, cases), abs=1e-9)


def test_the_choices_before_a_finding_are_the_best_that_allow_it():
    kinds = set()
    oil = example("oil-wildcatter").with_limited_memory()
    for network, evidence in [(oil, {}), *map(case, range(1, 30, 2))]:
        nodes, engine = network.nodes, Engine(network)
        waiting = [key for key in steered(nodes, evidence) if nodes[key].kind is Kind.CHANCE]
        for key, state in ((first, i) for first in waiting[:1] for i in range(len(nodes[first].states))):
            seen = {key: Finding.of_state(nodes[key], state)}
            if not Trial(network, evidence | seen).weights.any():
                with pytest.raises(ImpossibleEvidence):
                    first_choices(engine, evidence | seen, unwatched)
                continue
            found, made = first_choices(engine, evidence | seen, unwatched), dict(evidence)
            for choice in found.choices:
                node = nodes[choice.decision]
                tried = [made | {node.id: Finding.of_state(node, i)} for i in range(len(node.states))]
                allowed = [
                    Trial(network, each).best()
                    for i, each in enumerate(tried)
                    if Trial(network, each | seen).weights.any()
                    and (node.id not in evidence or evidence[node.id].weights[i])
                ]
                made = tried[choice.option]
                assert Trial(network, made).best() == pytest.approx(max(allowed))
                kinds.add(choice.is_forced)
            assert found.evidence == made | seen and engine.infer(found.evidence).of(key)[state] == 1
    assert kinds == {True, False}


def test_the_wildcatter_in_words():
    analyst = Analyst(example("oil-wildcatter"))
    assert str(analyst.policy_tree()).splitlines() == [
        "Choose Test = test. The expected utility is 22.5 k$.",
        "    If Result is no structure (chance 41.0%), choose Drill = walk away. "
        "The expected utility is −10 k$.",
        "    If Result is open or closed (chance 59.0%), choose Drill = drill. "
        "The expected utility is 45.08 k$.",
    ]
    assert analyst.policy_table("Test") == [({}, {"test": 22.5, "no test": 20})]
    assert analyst.policy_table("Drill")[2][1] == {"drill": 77.5, "walk away": -10}


def test_a_large_tree_is_folded_where_it_is_least_likely():
    signs = {f"S{i}": ("", [0.9, 0.1]) for i in range(7)}
    parity = np.indices([2] * 8).sum(axis=0) % 2
    analyst = Analyst(diagram(**signs, D=(" ".join(signs), 2), U=(" ".join([*signs, "D"]), parity)))
    tree = analyst.policy_tree()
    ends = [branch for _, branch in tree.root.walk() if not branch.branches]
    assert len(list(tree.root.walk())) == 41 and "folded" in tree.sentence
    assert sum(branch.overall for branch in ends) == pytest.approx(1)
    assert not max(ends, key=lambda branch: branch.overall).folded
    assert "128 ways" in analyst.policy_tree(most=300).sentence
    (joined,) = analyst.policy_tree(most=1).root.branches
    assert joined.states == ["a", "b"] and joined.folded


def test_a_tree_forks_at_a_threshold_and_counts_every_utility():
    analyst = Analyst(with_utility(hiring(), "Side", "Practice"))
    low, high = analyst.policy_tree().root.branches
    assert (low.condition, high.condition) == ("Score is below 165.6", "Score is 165.6 or more")
    # The score has the mean 150 and the variance 350, of which 100 comes from the practice, whose mean is 50.
    z = 15.6 / 350**0.5
    above = norm.pdf(z) / norm.sf(z) / 350**0.5
    assert high.chance == pytest.approx(norm.sf(z), rel=0.01)
    assert high.expected_utility == pytest.approx(40 + 325 * above, rel=0.01)
    assert analyst.policy_table("Offer")[1][1]["reject"] == pytest.approx(50 + 100 * above, rel=0.01)


@pytest.mark.parametrize("seed", range(1, 12))
def test_information_is_ranked_net_of_its_cost(seed):
    network, _ = case(seed)
    nodes = network.nodes
    for cost, key in enumerate(nodes.chances, -1):
        network = set_cost(network, [key], cost / 20)
    trial = Trial(network, {})
    decision = open_decisions(nodes, {})[-1]
    found = Analyst(network).information(nodes[decision].name).observations
    unseen = set(nodes.chances) - nodes.dag.descendants([decision]) - set(nodes[decision].parents)
    assert {each.key for each in found} == unseen
    assert [each.net for each in found] == sorted((each.net for each in found), reverse=True)
    for each in found:
        if (seeing := trial.best((each.key, decision))) is not None:
            cost = max(network.nodes[each.key].cost, 0)
            assert each.net == pytest.approx(seeing - trial.best() - cost, abs=1e-9)


def test_a_node_after_an_open_decision_is_a_target_under_the_best_policy():
    # Hint reaches Result only through what Act remembers.
    network = diagram(
        Cause=("", [0.4, 0.6]),
        Hint=("Cause", [[0.8, 0.15, 0.05], [0.1, 0.3, 0.6]]),
        Wait=("Hint", 2),
        Act=("Wait", 2),
        Result=("Act Cause", [[[0.9, 0.1], [0.2, 0.8]], [[0.35, 0.65], [0.7, 0.3]]]),
        U=("Result", [10, 0]),
        Ufee=("Wait", [0, -1]),
    ).with_limited_memory(False)
    analyst, trial = Analyst(network), Trial(network, {})
    cases = trial.weights
    for choices in trial.followed(Engine(network).strategy({}).policies).values():
        cases = cases * choices
    pair = np.einsum(
        cases / cases.sum(), range(5), [trial.axes.index(key) for key in ids(network, "Hint", "Result")]
    )
    assert list(analyst.joint(["Hint", "Result"]).values()) == pytest.approx(pair.ravel())
    bits = (pair * np.log2(pair / np.outer(pair.sum(1), pair.sum(0)))).sum()
    assert analyst.next_checks("Result")["Hint"] == pytest.approx(bits)
    assert any(bar.entry.startswith("P(Hint") for bar in analyst.sensitivity("Result", "a", most=30))
    wanted = pair[:, 0].sum() + 0.01
    changed = analyst.smallest_change("Result", "a", wanted).network
    assert Engine(changed).posteriors()["Result"]["a"] == pytest.approx(wanted)
    with pytest.warns(UserWarning, match="another policy"):
        analyst.smallest_change("Result", "a", 0.45)
