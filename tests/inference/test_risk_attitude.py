"""An exponential risk attitude, against trying every strategy and against closed forms."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import norm

from bayesgui import Engine
from bayesgui.errors import BayesError
from bayesgui.model import Decision, Finding, Network, Node, Nodes, Timeline, Timing, Utility
from bayesgui.model.edits import formulas, quantities
from tests.inference.test_limited_memory import Trial, case, diagram
from tests.support.networks import ids


class RiskTrial(Trial):
    def worth(self, rules):
        tolerance = self.nodes.risk_tolerance
        weights = math.prod(rules, start=self.weights)
        payoff = np.broadcast_to(self.payoff, weights.shape)[weights > 0]
        shares = weights[weights > 0] / weights.sum()
        if abs(tolerance) > 1e3:
            return -tolerance * math.log1p(shares @ np.expm1(-payoff / tolerance))
        return -tolerance * logsumexp(-payoff / tolerance, b=shares)


def with_memory_drawn(network):
    """The same diagram with an arc for all that is remembered, so that a trial sees those."""
    nodes = network.nodes
    decisions = []
    for key in nodes.decisions:
        parents = nodes.remembering.parents[key]
        shape = [len(nodes[each].states) for each in (*parents, key)]
        decisions.append(replace(nodes[key], parents=parents, definition=Decision(shape)))
    return network.with_nodes(*decisions)


def check_against_every_strategy(seed):
    network, evidence = case(seed // 2)
    tolerance = [2.0, 1e-3, -1.5, 0.05, 1e14, -1e-3, 400.0][seed % 7]
    network = network.with_risk_tolerance(tolerance).with_limited_memory(bool(seed % 2))
    drawn = with_memory_drawn(network)
    trial = RiskTrial(drawn, evidence)
    strategy = Engine(network).infer(evidence).strategy
    followed = trial.followed(strategy.policies).values()
    assert strategy.expected_utility == pytest.approx(trial.worth(followed), abs=1e-8)
    assert strategy.mean == pytest.approx(Trial(drawn, evidence).worth(followed), abs=1e-8)
    assert strategy.risk_premium * tolerance >= 0 or abs(strategy.risk_premium) < 1e-8
    best = trial.best()
    if best is None:
        return
    assert strategy.expected_utility == pytest.approx(best, abs=1e-8)
    for key in list(strategy.policies)[-1:]:
        for option, worth in enumerate(strategy.options[key]):
            if not math.isnan(worth):
                chosen = {**evidence, key: Finding.of_state(network.nodes[key], option)}
                assert worth == pytest.approx(RiskTrial(drawn, chosen).best(), abs=1e-8)


@pytest.mark.parametrize("seed", range(14))
def test_the_strategy_has_the_greatest_certainty_equivalent(seed):
    check_against_every_strategy(seed)


@pytest.mark.parametrize("limited", [False, True])
def test_insurance_is_worth_buying_for_a_loss_that_the_decision_does_not_affect(limited):
    network = diagram(
        Fire=("", [0.1, 0.9]),
        Insure=("", 2),
        U_house=("Fire", [-100, 0]),
        U_cover=("Insure Fire", [[88, -12], [0, 0]]),
    ).with_limited_memory(limited)
    assert Engine(network).posteriors().expected_utility == pytest.approx(-10)
    strategy = Engine(network.with_risk_tolerance(50)).posteriors().strategy
    uninsured = -50 * math.log(0.1 * math.exp(2) + 0.9)
    assert strategy.options[ids(network, "Insure")] == pytest.approx([-12, uninsured])
    assert strategy.utilities[ids(network, "U_house")] == pytest.approx(-10)


def test_partners_avoid_a_dreadful_outcome_and_still_tell_the_others_apart():
    network = diagram(A=("", 3), B=("", 3), U=("A B", [[1, -1e6, -900], [-50, 2, 0], [-1e4, 0, 3]]))
    assert Engine(network.with_risk_tolerance(0.01)).posteriors().expected_utility == pytest.approx(3)


def venture(gain, payoff="if(Invest = yes, Gain, 5)"):
    utility = Node("Profit", ("utility",), definition=Utility([0]))
    quantity = quantities.blank_quantity("Gain")
    network = Network(Nodes([Node("Invest", definition=Decision([2])), quantity, utility]))
    return formulas.define(formulas.define(network, quantity.id, gain), utility.id, payoff)


@pytest.mark.parametrize(
    "network", [venture("Normal(30, 20)"), venture("30", "if(Invest = yes, Normal(Gain, 20), 5)")]
)
def test_a_normal_gain_loses_half_its_variance_over_the_tolerance(network):
    strategy = Engine(network.with_risk_tolerance(20)).posteriors().strategy
    assert strategy.expected_utility == pytest.approx(20, abs=0.1)
    assert strategy.mean == pytest.approx(30, abs=0.1)
    with pytest.raises(BayesError, match="far tails"):
        Engine(network.with_risk_tolerance(3)).posteriors()


def test_a_threshold_on_a_quantity_moves_by_the_risk_premium():
    network = venture("Normal(30, 20)", "if(Invest = yes, Normal(Gain, 20), 5)")
    invest = replace(
        network.nodes.named("Invest"), parents=(ids(network, "Gain"),), definition=Decision([1, 2])
    )
    strategy = Engine(network.with_nodes(invest).with_risk_tolerance(20)).posteriors().strategy
    policy = strategy.policies[invest.id]
    assert policy.cuts[ids(network, "Gain")].values == pytest.approx([15], abs=0.3)
    # Weighed by exp(-gain / 20), the gain is normal about 10.
    if_invested = 20 - 20 * math.log(norm.sf(15, 10, 20) / norm.sf(15, 30, 20)) - 10
    assert policy.utilities[1] == pytest.approx([if_invested, 5], abs=0.3)


def test_the_steps_of_a_time_model_count_together_or_are_refused():
    coin = Node("Coin", timing=Timing.EACH_STEP)
    prize = Node("Prize", ("utility",), (coin.id,), Utility([[4], [0]]), timing=Timing.EACH_STEP)
    nodes = Nodes([coin, prize], timeline=Timeline(3), risk_tolerance=2)
    each_step = -2 * math.log((math.exp(-2) + 1) / 2)
    assert Engine(Network(nodes)).posteriors().expected_utility == pytest.approx(3 * each_step)
    with pytest.raises(BayesError, match=r"With a risk tolerance.*200 steps at most"):
        Engine(Network(nodes.with_rules(timeline=Timeline(500)))).posteriors()


@pytest.mark.parametrize("tolerance", [0, math.nan, math.inf, "5", True])
def test_a_tolerance_must_be_a_number_other_than_zero(tolerance):
    with pytest.raises(BayesError, match="risk tolerance must be"):
        Network().with_risk_tolerance(tolerance)
