"""Sampled answers about quantities, against closed forms and quadrature, and the order of the methods."""

import math
from itertools import product

import numpy as np
import pytest
from scipy import stats

from bayesgui import BayesError, Engine, Network
from bayesgui.inference.named import evidence_from
from bayesgui.inference.quantities.attempts import Attempts
from bayesgui.inference.quantities.curve import Histogram
from bayesgui.inference.quantities.merging import merged
from bayesgui.inference.quantities.sampling.lattice import ROOTS, lattice_scores
from bayesgui.inference.quantities.sampling.sampler import Sampler
from bayesgui.inference.quantities.solution import Method, Solution
from bayesgui.progress import unwatched
from tests.support.quantities import project_risk, with_table, written

A = stats.norm(1, 1)
B = stats.gamma(3, scale=0.5)
PARENTS = written(
    "A = Normal(1, 1)",
    "B = Gamma(3, 0.5)",
    network=with_table(Network(), "D", "abc", [0.2, 0.5, 0.3], spans=((0, 0), (1, 1), (2, 2))),
)
# Each has a formula, its observed value, and the density or the chance of that value for each value of B.
OBSERVED = [
    ("A * B", 1.5, lambda b: A.pdf(1.5 / b) / b),
    ("B / A", -2, lambda b: A.pdf(-b / 2) * b / 4),
    ("abs(A) * B", 1, lambda b: (A.pdf(1 / b) + A.pdf(-1 / b)) / b),
    ("A ^ 2 / B", 1, lambda b: (A.pdf(b**0.5) + A.pdf(-(b**0.5))) * b**0.5 / 2),
    ("logistic(A - B)", 0.5, lambda b: 4 * A.pdf(b)),
    ("Normal(A + B, 0.01)", 9, lambda b: A.pdf(9 - b)),
    ("Normal(A, B)", 4, lambda b: stats.norm.pdf(4, 1, np.hypot(1, b))),
    ("max(A + B, 3)", 3, lambda b: A.cdf(3 - b)),
    ("max(A + B, 3)", 4, lambda b: A.pdf(4 - b)),
    (
        "if(A < 1, 2 * A, A / 2 + 0.7) + B",
        3,
        lambda b: (b > 1) * A.pdf(1.5 - b / 2) / 2 + (b < 1.8) * A.pdf(4.6 - 2 * b) * 2,
    ),
    ("choose(D, A * B, A + B, 1)", 2, lambda b: 0.2 * A.pdf(2 / b) / b + 0.5 * A.pdf(2 - b)),
    ("Poisson(B)", 7, lambda b: stats.poisson.pmf(7, b)),
    ("A * B", "2..2.001", lambda b: A.cdf(2.001 / b) - A.cdf(2 / b)),
    ("A + B", ">12", lambda b: A.sf(12 - b)),
]


def sampler_for(network, findings=None):
    engine = Engine(network)
    return Sampler(
        engine.nodes, engine.variables, evidence_from(engine.nodes, findings or {}, {}), None, unwatched
    )


def sampled(network, findings=None, size=769):
    solution = sampler_for(network, findings).solution(size, unwatched)
    return solution, {network.nodes[key].name: curve for key, curve in solution.curves.items()}


def test_each_lattice_has_one_point_in_every_slice_of_every_dimension():
    for size in sorted(ROOTS)[:6]:
        assert len({pow(ROOTS[size], power, size) for power in range(size)}) == size - 1
    shares = stats.norm.cdf(lattice_scores(769, np.random.default_rng(0).random(120), 0, 769))
    assert abs(np.sort(shares) - (np.arange(769) + 0.5) / 769).max() < 1 / 769


@pytest.mark.parametrize(("formula", "value", "likelihood"), OBSERVED)
def test_an_observed_formula_is_solved_for_a_parent(formula, value, likelihood):
    solution, curves = sampled(written(f"Y = {formula}", network=PARENTS), {"Y": value})
    places = np.arange(0.0005, 20, 0.001)
    weights = B.pdf(places) * likelihood(places) * 0.001
    mean = np.average(places, weights=weights)
    assert abs(curves["B"].mean - mean) < curves["B"].error < 0.06 * curves["B"].sd
    assert solution.log_evidence == pytest.approx(math.log(weights.sum()), abs=0.02)


def test_a_sum_of_terms_that_may_be_zero_takes_its_density_from_any_of_them():
    lines = "X = Bernoulli(0.3) * Exponential(1)", "Y = Bernoulli(0.6) * Exponential(1)", "Sum = X + Y"
    solution, curves = sampled(written(*lines), {"Sum": 2})
    only_x, only_y, both = 0.3 * 0.4, 0.7 * 0.6, 0.3 * 0.6 * 2
    total = only_x + only_y + both
    assert solution.log_evidence == pytest.approx(math.log(total) - 2, abs=0.01)
    assert np.ravel(curves["X"].spikes) == pytest.approx([0, 2, only_y / total, only_x / total], abs=0.01)


def test_a_long_sum_of_terms_that_may_be_zero_takes_its_density_from_any_of_them():
    chances = [0.1, 0.2, 0.3, 0.15, 0.4, 0.25, 0.05]
    lines = [f"X{i} = Bernoulli({chances[i]}) * Normal({(-1) ** i}, 1)" for i in range(7)]
    # The terms' changes can cancel, which must not pass for a spike.
    solution, curves = sampled(written(*lines, "Sum = X0 - X1 + X2 - X3 + X4 - X5 + X6"), {"Sum": 1.5}, 1601)
    happened = np.array(list(product((False, True), repeat=7)))[1:]
    counts = happened.sum(axis=1)
    weights = np.where(happened, chances, 1 - np.array(chances)).prod(axis=1)
    weights *= stats.norm.pdf(1.5, counts, np.sqrt(counts))
    assert abs(solution.log_evidence - math.log(weights.sum())) < solution.log_margin < 0.1
    for i in range(7):
        values, masses = curves[f"X{i}"].spikes
        assert masses[values == 0] == pytest.approx(weights[~happened[:, i]].sum() / weights.sum(), abs=0.03)


def test_a_formula_that_algebra_cannot_solve_is_searched():
    solution, curves = sampled(written("Y = A + A ^ 2", network=PARENTS), {"Y": 0.75}, 193)
    assert solution.log_evidence == pytest.approx(math.log((A.pdf(0.5) + A.pdf(-1.5)) / 2), abs=0.01)
    assert curves["A"].at_most(0) == pytest.approx(A.pdf(-1.5) / (A.pdf(0.5) + A.pdf(-1.5)), abs=0.005)
    solution, curves = sampled(written("S = A + B", "P = A - B", network=PARENTS), {"S": 3, "P": 1}, 193)
    assert (curves["A"].mean, curves["A"].sd) == pytest.approx((2, 0), abs=1e-6)
    assert solution.log_evidence == pytest.approx(math.log(A.pdf(2) * B.pdf(1) / 2), abs=0.01)


def test_margins_hold_the_truth():
    network = written(
        "A = LogNormal(0, 0.5)", "B = LogNormal(1, 0.3)", "Z = Normal(ln(A * B), 0.4)", "Big = A > 2"
    )
    sampler = sampler_for(network, {"Z": 2})
    log = stats.norm(0.5, math.sqrt(0.125))
    exact = stats.lognorm(log.std(), scale=math.exp(log.mean()))
    held = []
    for seed in range(30):
        solution = sampler.solution(193, unwatched, seed)
        curve = solution.curves[network.nodes.named("A").id]
        held.append(max(abs(curve.mean - exact.mean()), abs(curve.sd - exact.std())) < curve.error < 0.05)
        held.append(abs(solution.beliefs[3][0] - exact.sf(2)) < solution.margins[3][0] < 0.03)
        held.append(
            abs(solution.log_evidence - stats.norm.logpdf(2, 1, 0.5**0.5)) < solution.log_margin < 0.03
        )
    assert np.mean(held) > 0.95


def test_heavy_tails_have_quantiles_but_no_moments():
    _, curves = sampled(
        written("X = Cauchy(0, 1)", "Y = Student(2)", "Z = 1 / Normal(1, 1)", "W = Student(5)")
    )
    assert np.isnan([curves["X"].mean, curves["X"].sd, curves["Y"].sd, curves["Z"].mean]).all()
    assert curves["X"].quantiles(0.9) == pytest.approx(stats.cauchy.ppf(0.9), rel=0.02)
    assert (curves["Y"].mean, curves["W"].sd) == pytest.approx((0, stats.t.std(5)), abs=0.02)


def test_whole_numbers_and_limits_stay_spikes():
    _, curves = sampled(written("N = Poisson(3)", "Big = Poisson(100000)", "X = max(Normal(0, 1), 0.3)"))
    assert curves["N"].spikes[1][:8] == pytest.approx(stats.poisson.pmf(range(8), 3), abs=0.002)
    assert curves["Big"].at_most(100100) == pytest.approx(stats.poisson.cdf(100100, 1e5), abs=0.003)
    assert np.ravel(curves["X"].spikes) == pytest.approx([0.3, stats.norm.cdf(0.3)], abs=0.002)


def test_discrete_findings_are_drawn_exactly_and_the_rest_weighed():
    engine = Engine(project_risk())
    evidence = evidence_from(engine.nodes, {"Audit": "yes", "Late": "yes", "Over": "yes"}, {})
    solution = Attempts(engine.nodes, engine.variables, evidence, unwatched).sampled(0.2, False, unwatched)
    total = solution.curves[engine.nodes.named("Total").id]
    assert max(abs(total.mean - 748.775), abs(total.sd - 44.0588)) < total.error < 8
    assert (abs(solution.beliefs[0] - [0.0181413, 0.176114, 0.805745]) < solution.margins[0]).all()


def test_a_rare_state_is_aimed_at():
    engine = Engine(
        written("Load = LogNormal(ln(100), 0.2)", "Strength = Normal(280, 20)", "Fails = Load > Strength")
    )
    solution = Attempts(engine.nodes, engine.variables, {}, unwatched).sampled(0.2, True, unwatched)
    assert solution.beliefs[2][0] == pytest.approx(8.13149e-7, rel=0.01)


def linked(count):
    """Each pair's product is measured, which is too wide for intervals, and is Gaussian in logarithms."""
    pairs = [(i, j) for i in range(count) for j in range(i)]
    roots = [f"X{i} = LogNormal(0, 1)" for i in range(count)]
    return written(*roots, *(f"Y{i}_{j} = LogNormal(ln(X{i} * X{j}), 0.5)" for i, j in pairs)), pairs


def test_ten_linked_quantities_get_a_quick_answer_and_then_a_better_one():
    network, pairs = linked(10)
    findings = {f"Y{i}_{j}": math.exp((i + j) / 10) for i, j in pairs}
    sums = np.array([np.eye(10)[i] + np.eye(10)[j] for i, j in pairs])
    covariance = np.linalg.inv(np.eye(10) + 4 * sums.T @ sums)
    mean = math.exp((4 * covariance @ sums.T @ np.log([*findings.values()]))[9] + covariance[9, 9] / 2)
    first = Engine(network).infer(evidence_from(network.nodes, findings, {}))
    assert first.hybrid.method is Method.SAMPLING and first.approximation.has_better
    rough, better = (
        beliefs.curve(network.nodes.named("X9").id)
        for beliefs in (first, first.approximation.refine(unwatched))
    )
    assert abs(rough.mean - mean) < rough.error and abs(better.mean - mean) < better.error < rough.error


def test_findings_that_no_case_fits_are_declined_in_words():
    network, pairs = linked(8)
    findings = {f"Y{i}_{j}": 1 for i, j in pairs} | {"Never": "yes"}
    with pytest.raises(BayesError, match="Too few sampled cases fit the findings"):
        Engine(written("Never = X0 < -X1", network=network)).posteriors(findings)


def test_each_node_takes_the_better_belief_and_sampling_overrules_intervals_that_it_contradicts():
    def solution(method, *figures):
        curves = {
            key: Histogram(*np.ones((3, 1)), mean, 1.0, error) for key, (mean, error) in enumerate(figures)
        }
        return Solution(method, [np.ones(1)] * 3, [np.zeros(1)] * 3, curves, 0.0)

    grids = solution(Method.GRIDS, (1, 0.002), (2, 0.3), (3, 0.002))
    sampling = solution(Method.SAMPLING, (1.01, 0.02), (2.1, 0.02), (3.5, 0.02))
    assert [curve.mean for curve in merged(range(3), grids, sampling).curves.values()] == [1, 2.1, 3.5]


def test_intervals_are_checked_where_an_observed_formula_has_a_quantity_twice():
    beliefs = Engine(written("Same = max(A, A)", "Y = A * Same", network=PARENTS)).posteriors({"Y": 1})
    assert beliefs.chance("A", "<0") == pytest.approx(A.pdf(-1) / (A.pdf(-1) + A.pdf(1)), abs=0.005)
