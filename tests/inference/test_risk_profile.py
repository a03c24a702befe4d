"""Risk profiles, against listing every case."""

import json
import math
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import bayesgui
from bayesgui import Analyst, BayesError, Engine
from bayesgui.analysis.questions.decisions.risk import risk_of
from bayesgui.cli.query import query
from bayesgui.inference.decisions.following import followed
from bayesgui.inference.decisions.profiles import table_profile
from bayesgui.inference.decisions.profiles.merging import MOST_TOTALS
from bayesgui.inference.decisions.strategy import Policy
from bayesgui.model import Finding, Network, Node, Nodes, Table, Utility
from bayesgui.model.edits.time import with_steps
from bayesgui.progress import unwatched
from tests.inference.test_criteria import therapy, with_utility
from tests.inference.test_decisions import best_by_trying_all, payoff, possible_evidence
from tests.inference.test_limited_memory import diagram
from tests.support.enumeration import joint
from tests.support.hybrid_diagrams import hiring
from tests.support.networks import CORPUS, example, random_diagram
from tests.support.totals import OUTSIDE, Sketch, sketched_cohort


def listed_cases(network, evidence):
    """The distribution of the total, from the joint table of the network that follows the best policy."""
    decided = Engine(network).decided(evidence, unwatched).nodes
    followed = Network(Nodes(node for node in decided.values() if node.id not in network.nodes.utilities))
    table = joint(followed, evidence)
    chances = Counter()
    for total, chance in zip(payoff(network, followed).ravel(), table.ravel() / table.sum(), strict=True):
        if chance:
            chances[round(total, 8)] += chance
    return sorted(chances.items())


def coins(values):
    """A coin for each value, which pays that value with a chance of 0.3."""
    nodes = []
    for number, value in enumerate(values):
        coin = Node(f"C{number}", definition=Table([0.3, 0.7]))
        nodes += [coin, Node(f"U{number}", ("utility",), (coin.id,), Utility([[value], [0]]))]
    return Network(Nodes(nodes))


def queried(network, folder, capsys):
    bayesgui.save(network, folder / "model.bayesgui")
    query([str(folder / "model.bayesgui"), "--json"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("seed", range(36))
def test_profiles_are_those_of_listing_every_case(seed, monkeypatch):
    if seed % 4 < 2:
        monkeypatch.setattr(table_profile, "_SMALL_JOINT", 0)
    rng = np.random.default_rng(seed)
    network = random_diagram(rng, decisions=1 + seed % 2 + seed % 5 // 4, zeros=0.25 * (seed % 2))
    network = network.with_limited_memory(seed % 3 == 0)
    evidence = possible_evidence(rng, network)
    engine = Engine(network)
    strategy = engine.strategy(evidence)
    for key in network.nodes.decisions:
        node = network.nodes[key]
        risk = risk_of(engine, evidence, strategy, key, unwatched)
        np.testing.assert_allclose(risk.policy.pairs, listed_cases(network, evidence), atol=1e-8)
        for option, profile in risk.options.items():
            state = node.state_index(option)
            committed = {**evidence, key: Finding.of_state(node, state)}
            np.testing.assert_allclose(profile.pairs, listed_cases(network, committed), atol=1e-8)
            assert profile.mean == pytest.approx(strategy.options[key][state], abs=1e-8)
            assert (profile.worst, profile.best) == (profile.totals[0], profile.totals[-1])
    if not network.nodes.limited_memory and len(network.nodes.decisions) < 3:
        assert risk.policy.mean == pytest.approx(best_by_trying_all(network, evidence), abs=1e-8)


def test_the_oil_wildcatter(tmp_path, capsys):
    answer = queried(example("oil-wildcatter"), tmp_path, capsys)
    assert answer["risk_profile"] == [[-80, 0.2], [-10, 0.41], [40, 0.21], [190, 0.18]]
    assert "risk_profile_note" not in answer


def test_totals_that_differ_by_rounding_are_one_and_others_stay_apart():
    profile = Analyst(coins([0.1, 0.2, 0.3, 1000.1, -1000])).risk_profile().policy
    tenths = {int(np.dot(heads, [1, 2, 3, 10001, -10000])) for heads in product((0, 1), repeat=5)}
    assert profile.totals.tolist() == [total / 10 for total in sorted(tenths)]
    assert Analyst(coins([-1e14, 0.001])).risk_profile().policy.totals[-2:].tolist() == [0, 0.001]


def test_many_utilities_with_few_totals_stay_exact():
    profile = Analyst(coins([0.1] * 80)).risk_profile().policy
    binomial = [(heads / 10, math.comb(80, heads) * 0.3**heads * 0.7 ** (80 - heads)) for heads in range(81)]
    assert profile.is_exact
    np.testing.assert_allclose(profile.pairs, binomial, rtol=1e-11)


def test_too_many_totals_are_binned_with_the_mean_and_the_extremes_kept(tmp_path, capsys):
    values = [*np.random.default_rng(0).normal(0, 10, 14), -1e6]
    with pytest.warns(UserWarning, match="binned"):
        profile = Analyst(coins(values)).risk_profile().policy
    heads = np.array(list(product((0, 1), repeat=len(values))))
    totals = heads @ values
    chances = np.where(heads, 0.3, 0.7).prod(axis=1)
    assert len(profile.totals) <= MOST_TOTALS
    assert (profile.mean, profile.worst, profile.best) == pytest.approx(
        (totals @ chances, totals.min(), totals.max()), rel=1e-12
    )
    lost = chances @ (totals - profile.mean) ** 2 - profile.chances @ (profile.totals - profile.mean) ** 2
    assert profile.error**2 == pytest.approx(lost, abs=0.05)
    for value in (-20, -5, 3):
        assert profile.chance_below(value) == pytest.approx(chances[totals < value].sum(), abs=0.004)
    answer = queried(coins(values), tmp_path, capsys)
    assert answer["risk_profile_binned"] and "binned" in answer["risk_profile_note"]


@pytest.mark.parametrize(
    ("utilities", "found", "words"),
    [
        ([[5, 1], [9, 5]], [("a", "b", "outright")], "“a” dominates “b” outright"),
        ([[9, 1], [1, 9]], [("b", "a", "stochastic")], "“b” dominates “a” stochastically"),
        ([[0, 1], [90, 2]], [], "No option of D dominates"),
        ([[3, 3], [3, 3]], [], "3 for certain"),
    ],
)
def test_dominance(utilities, found, words):
    risk = Analyst(diagram(A=("", [0.4, 0.6]), D=("", 2), U=("A D", utilities))).risk_profile("D")
    assert risk.dominance == found
    assert words in risk.sentence


def test_a_very_rare_loss_spoils_dominance():
    network = diagram(A=("", [1e-20, 0.5, 0.5]), D=("", 2), U=("A D", [[-1, 0], [5, 0], [9, 7]]))
    assert Analyst(network).risk_profile("D").dominance == []


def test_what_has_no_profile_is_refused_by_name():
    with pytest.raises(BayesError, match="no utility node"):
        Analyst(diagram(A=("", [0.4, 0.6]))).risk_profile()
    with pytest.raises(BayesError, match="not a decision"):
        Analyst(coins([1])).risk_profile("C0")


def test_a_utility_of_a_quantity():
    network = hiring(sees=())
    talent = Engine(network).posteriors().curve(network.nodes.named("Talent").id)
    with pytest.warns(UserWarning, match="curve|approximate"):
        risk = Analyst(network).risk_profile("Offer")
    hire = risk.options["hire"]
    assert risk.options["reject"].pairs == [(0, 1)] and risk.options["reject"].is_exact
    assert hire.worst is None and risk.dominance == []
    assert hire.mean == pytest.approx(talent.mean - 110, abs=0.1)
    for value in (-30, 0, 10):
        wanted = talent.at_most(value + 110)
        assert hire.chance_below(value) == pytest.approx(wanted, abs=0.005)
        assert hire.chances[hire.totals < value].sum() == pytest.approx(wanted, abs=0.01)


def test_utilities_over_time_are_discounted():
    network = sketched_cohort(4, 0.25).utility("Q", "if(Health = well, 1, if(Health = ill, 0.6, 0))").network
    rows = np.array([[0.85, 0.1, 0.05], [0, 0.7, 0.3], [0, 0, 1]])
    chances = Counter()
    for later in product(range(3), repeat=3):
        path = (0, *later)
        if chance := rows[path[:-1], path[1:]].prod():
            chances[round(np.take([1, 0.6, 0], path) @ 1.25 ** -np.arange(4.0), 9)] += chance
    np.testing.assert_allclose(Analyst(network).risk_profile().policy.pairs, sorted(chances.items()))


def test_a_quantity_over_time_under_each_option():
    sketch = Sketch(30).decision("Plan", "bold safe", timing=OUTSIDE)
    sketch.quantity("Gain", "if(Plan = bold, Normal(2, 3), Normal(1, 0.5))").utility("U", "Gain")
    with pytest.warns(UserWarning, match="curve|approximate"):
        risk = Analyst(sketch.network).risk_profile("Plan")
    assert risk.options["bold"].chance_below(60 - 3 * math.sqrt(30)) == pytest.approx(0.1587, abs=0.002)
    assert risk.options["safe"].mean == pytest.approx(30)


def test_a_query_goes_on_where_the_profile_is_out_of_reach(tmp_path, capsys):
    network = with_steps(sketched_cohort(4).utility("Q", "if(Health = well, 1, 0)").network, 2001)
    answer = queried(network, tmp_path, capsys)
    assert answer["risk_profile"] is None and "too large" in answer["risk_profile_note"]
    assert answer["expected_utility"] > 0


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["corpus/dne/rnetica_CostOfTesting.dne", "models/xdsl/upo_AppleTree.xdsl"])
def test_the_means_of_other_programs(name):
    results = CORPUS.parent / "models" / "results.json"
    if not results.exists():
        pytest.skip("the corpus is absent")
    profile = Analyst(bayesgui.load(CORPUS.parent / name)).risk_profile().policy
    assert profile.mean == pytest.approx(json.loads(results.read_text())[name]["expected_utility"], rel=1e-5)


@pytest.mark.parametrize(
    ("text", "totals"),
    [("QALY * Cost", [40_000, 45_000]), ("min(QALY, 8.5) * Cost - QALY", [39_992, 42_491])],
)
def test_a_formula_of_utilities(text, totals):
    profile = Analyst(with_utility(therapy(), text)).risk_profile("Treat").policy
    assert profile.is_exact
    np.testing.assert_allclose(profile.pairs, list(zip(totals, [0.3, 0.7], strict=True)))


def test_formulas_of_constants_are_exact_over_time_too():
    def sketch(price):
        rows = [[0.5, 0.5 - 1e-30, 1e-30], [0.2, 0.8, 0], [0, 0, 1]]
        model = Sketch(6, 0.1).table("W", "a b c", ("", [1, 0, 0]), ("W.1", rows))
        if price == "Price":
            model.quantity("Price", "3.5", timing=OUTSIDE)
        return model.utility("U", f"if(W = a, {price}, if(W = b, 1, -{price}))").network

    named, typed = (Analyst(sketch(price)).risk_profile().policy for price in ("Price", "3.5"))
    assert named.is_exact and named.worst < 0
    np.testing.assert_allclose(named.pairs, typed.pairs, rtol=1e-11)


def test_a_followed_policy_loses_the_decision_and_the_node_that_no_longer_matter():
    def policy(given, rule):
        choices = np.eye(2)[np.array(rule)]
        return Policy(given, (), choices, choices, np.empty(0))

    # The first decision copies node 1. After it, the second copies node 2, and after a mistake it does not.
    first = policy((1,), [0, 1])
    second = policy((2, 10, 1), [[[0, 1], [1, 0]], [[1, 0], [0, 1]], [[1, 1], [0, 1]]])
    rule = followed({20: second, 10: first}, [10, 20])[20]
    assert rule.given == (2,) and rule.choices.tolist() == [[1, 0], [0, 1], [0, 1]]
    tied = replace(first, choices=np.array([[0.5, 0.5], [0, 1]]))
    assert followed({20: second, 10: tied}, [10, 20])[20].given == (2, 10, 1)
