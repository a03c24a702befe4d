"""Conditional linear Gaussian networks, against a covariance matrix for each combination of states."""

import math
from itertools import product

import numpy as np
import pytest
from scipy import stats

from bayesgui import BayesError, Engine, ImpossibleEvidence, Network
from bayesgui.model.edits import quantities
from tests.support.quantities import kept_within, with_table, written

SCORE = written(
    "Talent = Normal(100, 15)", "Practice = Normal(50, 10)", "Score = Normal(Talent + Practice, 5)"
)
COIN = with_table(Network(), "Coin", ["no", "yes"], [0.3, 0.7])


def curve(beliefs, name):
    return beliefs.curve(beliefs.nodes.named(name).id)


def moments(beliefs, name):
    return curve(beliefs, name).mean, curve(beliefs, name).sd


@pytest.mark.parametrize("seed", range(8))
def test_random_networks_match_their_covariances(seed):
    rng = np.random.default_rng(seed)
    first, second, third = rng.dirichlet([1, 1]), rng.dirichlet([1] * 3, 2), rng.dirichlet([1] * 4, 3)
    network = with_table(Network(), "A", "ab", first)
    network = with_table(with_table(network, "B", "abc", second, "A"), "C", "abcd", third, "B")
    count = 6
    slopes = np.tril(rng.normal(size=(3, count, count)) * (rng.random((count, count)) < 0.5), -1)
    constants, sds = rng.normal(size=(3, count)), rng.uniform(0.3, 2, (3, count))
    sds[:, 3] = 0
    pickers = rng.integers(2, size=count)
    for i in range(count):
        rows = []
        for state in range(2 + pickers[i]):
            terms = [f"{slopes[state, i, j]:.17g} * X{j}" for j in range(i) if slopes[state, i, j]]
            mean = " + ".join([f"{constants[state, i]:.17g}", *terms])
            rows.append(
                f"Normal({mean}, {sds[state, i]})" if i % 2 else f"{mean} - Normal(0, {sds[state, i]})"
            )
        network = written(f"X{i} | {'AB'[pickers[i]]} = {'; '.join(rows)}", network=network)
    network = written("Over = X4 - X0 > 1", network=network)
    seen, values, soft = [2, 5], rng.normal(size=2), rng.random(4)
    weights, means, covariances = np.zeros((2, 3)), np.zeros((2, 3, count)), np.zeros((2, 3, count, count))
    for a, b in product(range(2), range(3)):
        picked = np.where(pickers, b, a), np.arange(count)
        arcs, constant, sd = slopes[picked], constants[picked], sds[picked]
        arcs[1], constant[1], sd[1] = 0, 0.7, 0
        spread = np.linalg.inv(np.eye(count) - arcs)
        mean, covariance = spread @ constant, spread * sd**2 @ spread.T
        among = covariance[np.ix_(seen, seen)]
        gain = covariance[:, seen] @ np.linalg.inv(among)
        density = stats.multivariate_normal(mean[seen], among).pdf(values)
        weights[a, b] = first[a] * second[a, b] * (third[b] @ soft) * density
        means[a, b], covariances[a, b] = (
            mean + gain @ (values - mean[seen]),
            covariance - gain @ covariance[seen],
        )
    beliefs = Engine(network).posteriors({"X2": values[0], "X5": values[1], "C": list(soft)}, {"X1": 0.7})
    assert beliefs.exact and beliefs.log_evidence == pytest.approx(math.log(weights.sum()))
    weights /= weights.sum()
    assert list(beliefs["B"].values()) == pytest.approx(weights.sum(axis=0))
    for i in (0, 3, 4):
        mean = (weights * means[..., i]).sum()
        variance = (weights * (covariances[..., i, i] + (means[..., i] - mean) ** 2)).sum()
        assert moments(beliefs, f"X{i}") == pytest.approx((mean, math.sqrt(variance)), abs=1e-7)
    gap = np.array([-1, 0, 0, 0, 1, 0])
    over = stats.norm.sf(1, means @ gap, np.sqrt(covariances @ gap @ gap))
    assert beliefs["Over"]["yes"] == pytest.approx((weights * over).sum())


def test_a_mixture_has_exact_tails_quantiles_and_spikes():
    found = curve(Engine(written("X | Coin = 2; Normal(5, 2)", network=COIN)).posteriors(), "X")
    assert found.above(25) == pytest.approx(0.7 * stats.norm.sf(10), rel=1e-12, abs=0)
    assert np.ravel(found.spikes) == pytest.approx([2, 0.3])
    expected = [stats.norm.ppf(0.01 / 0.7, 5, 2), 2, stats.norm.isf(0.001 / 0.7, 5, 2)]
    assert found.quantiles([0.01, 0.2, 0.999]) == pytest.approx(expected, rel=1e-12)


def test_observed_sums_may_be_redundant_or_contradict_one_another():
    engine = Engine(
        written("A = Normal(0, 1)", "B = Normal(0, 2)", "S = A + B", "D = A - B", "T = 0.1 * S / 3")
    )
    once, twice = engine.posteriors({"S": 3}), engine.posteriors({"S": 3, "T": 0.1})
    assert moments(once, "A") == pytest.approx((0.6, math.sqrt(0.8)))
    assert moments(twice, "A") == pytest.approx(moments(once, "A"))
    assert moments(engine.posteriors({"S": 3, "D": 1}), "A") == (pytest.approx(2), 0)
    with pytest.raises(ImpossibleEvidence, match=r"S = 3 and T = 0.2 cannot both be true"):
        engine.posteriors({"D": 1, "S": 3, "T": 0.2})


def test_the_chance_of_the_very_value_outweighs_any_density():
    engine = Engine(written("X | Coin = 0; Normal(0, 1e-9)", network=COIN))
    assert engine.posteriors({"X": 0})["Coin"]["no"] == 1
    assert engine.posteriors({"X": 1e-9})["Coin"]["yes"] == 1
    assert engine.posteriors({"X": 0, "Coin": "yes"}).exact


def test_far_findings_and_unlike_scales_keep_their_digits():
    engine = Engine(written("X = Normal(0, 1e6)", "Y = Normal(X, 1e-5)", "Z = Normal(X, 1e-5)"))
    assert moments(engine.posteriors({"Y": 1, "Z": 1.00002}), "X") == pytest.approx((1.00001, 1e-5 / 2**0.5))
    far = Engine(written("X | Coin = Normal(0, 1); Normal(0.001, 1)", network=COIN)).posteriors({"X": 1000})
    assert far["Coin"]["no"] == pytest.approx(0.3 / (0.3 + 0.7 * math.exp(1 - 5e-7)))


def test_constants_and_quantities_that_states_settle_are_coefficients():
    lines = "Limit = 9", "Rate | Coin = 2; 3", "X = Normal(1, 1)", "Y = Rate * X + Normal(0, Limit / 9)"
    beliefs = Engine(written(*lines, "Within = Y > 0 and Y < Limit", network=COIN)).posteriors()
    within = [np.diff(stats.norm.cdf([0, 9], rate, math.hypot(rate, 1)))[0] for rate in (2, 3)]
    assert beliefs.exact and beliefs["Within"]["yes"] == pytest.approx(np.dot([0.3, 0.7], within))


def test_intervals_thresholds_and_the_tables_below_them_are_exact():
    network = quantities.set_cuts(SCORE, SCORE.nodes.named("Talent").id, [120])
    network = with_table(network, "Hired", "ny", [[0.9, 0.1], [0.2, 0.8]], ["Talent"])
    beliefs = Engine(written("Genius = Talent > 200", network=network)).posteriors({"Score": 190})
    talent = stats.norm(100 + 40 * 225 / 350, math.sqrt(225 * 125 / 350))
    assert beliefs.exact and beliefs["Hired"]["y"] == pytest.approx(0.1 + 0.7 * talent.sf(120))
    assert beliefs["Genius"]["yes"] == pytest.approx(talent.sf(200), rel=1e-8, abs=0)


def test_what_hangs_below_is_approximate_and_leaves_the_rest_exact():
    network = written("High = Talent > 100", "Higher = Talent > 130", "Square = Practice ^ 2", network=SCORE)
    network = with_table(network, "Both", "ny", [[0, 1], [1, 0], [1, 0], [1, 0]], ["High", "Higher"])
    beliefs = Engine(network).posteriors({"Score": 190})
    assert not beliefs.exact and curve(beliefs, "Talent").error == 0
    assert beliefs["Both"]["y"] == pytest.approx(beliefs["Higher"]["yes"], abs=0.002)
    assert curve(beliefs, "Square").mean == pytest.approx((50 + 400 / 35) ** 2 + 2500 / 35, rel=1e-3)


def test_many_children_with_their_own_discrete_parents_stay_exact():
    network = written("X = Normal(0, 1)", "Y = Normal(X, 1)")
    for i in range(18):
        network = with_table(network, f"D{i}", "ab", [0.25, 0.75])
        network = written(f"Z{i} | D{i} = X; X + 4", network=network)
    beliefs = Engine(network).posteriors({"Y": 2})
    assert beliefs.exact and moments(beliefs, "Z7") == pytest.approx((4, math.sqrt(3.5)))


def test_a_long_measured_chain_ends_at_the_kalman_filter():
    lines, mean, variance = ["X0 = Normal(0, 1)"], 0, 1
    for i in range(1, 80):
        lines += [f"X{i} = Normal(1.5 * X{i - 1}, 1)" if i < 20 else f"X{i} = Normal(X{i - 1}, 1)"]
        lines += [f"Y{i} = Normal(X{i}, 2)"]
        growth = 1.5 if i < 20 else 1
        mean, variance = growth * mean, growth**2 * variance + 1
        mean, variance = mean + variance / (variance + 4) * (i - mean), variance * 4 / (variance + 4)
    beliefs = Engine(written(*lines)).posteriors({f"Y{i}": i for i in range(1, 80)})
    assert moments(beliefs, "X79") == pytest.approx((mean, math.sqrt(variance)), rel=1e-9)


def test_the_evidence_is_measured_against_the_limits():
    engine = Engine(kept_within(written("X = Normal(0, 1)", "Y = Normal(X, 1)"), "X", 0, math.inf))
    assert engine.posteriors().log_evidence == engine.posteriors(do={"Y": 1}).log_evidence == 0
    assert engine.posteriors({"X": ">1"}).log_evidence == pytest.approx(
        math.log(2 * stats.norm.sf(1)), abs=0.01
    )
    assert engine.posteriors({"X": 1}).log_evidence == pytest.approx(
        math.log(2 * stats.norm.pdf(1)), abs=0.01
    )
    with pytest.raises(BayesError, match="No case keeps every quantity within its limits"):
        Engine(kept_within(written("X = Uniform(0, 1)"), "X", 2, 3)).posteriors()
