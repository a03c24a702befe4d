"""Quantities on intervals, against closed forms and quadrature.

The mean must be within 0.01 sd, the sd within 1%, a tail within 5%, and a rare event within 1%.
"""

import json
import math
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

import bayesgui
from bayesgui import BayesError, Engine, ImpossibleEvidence, Network
from bayesgui.cli import main
from bayesgui.inference.named import evidence_from
from bayesgui.inference.quantities.compiler import compiled
from bayesgui.inference.quantities.discretised import discretised
from bayesgui.inference.quantities.extrapolation import extrapolated
from bayesgui.inference.quantities.rounds import Rounds
from bayesgui.model.edits import quantities
from bayesgui.progress import unwatched
from tests.support.quantities import project_risk, with_table, written

SCORE = "Talent = Normal(100, 15)", "Practice = Normal(50, 10)"
PRODUCT = "A = LogNormal(0, 0.5)", "B = LogNormal(1, 0.3)", "C = LogNormal(2, 0.8)", "Z = A * B * C"
TWENTY = *(f"U{i} = Uniform(0, 1)" for i in range(20)), "Sum = " + "+".join(f"U{i}" for i in range(20))
LOAD = "Load = LogNormal(ln(100), 0.2)", "Strength = Normal(280, 20)", "Fails = Load > Strength"
SALES = "Price = Normal(10, 0.1)", "Unit = Normal(9.5, 0.1)", "Volume = LogNormal(ln(1000), 0.5)"
# The margin is Normal(0.5, √0.02), and the volume has these first two moments.
PROFIT = 500 * math.exp(0.125), math.sqrt(0.27e6 * math.exp(0.5) - 0.25e6 * math.exp(0.25))

# Each has its formulas, the findings, a node, and that node's mean, sd, a value and the chance above it.
CASES = {
    "score": (
        (*SCORE, "Score = Normal(Talent + Practice, 5)"),
        {"Score": 190},
        "Talent",
        125.714,
        8.96421,
        145,
        0.0157219,
    ),
    "explained away": (
        (*SCORE, "Score = Talent + Practice + Normal(0, 5)"),
        {"Score": 190, "Practice": 75},
        "Talent",
        113.5,
        4.74342,
        125,
        0.00766658,
    ),
    "narrow noise": (
        (*SCORE, "Score = Normal(Talent + Practice, 0.01)"),
        {"Score": 190},
        "Talent",
        127.6923,
        8.3205,
        145,
        0.018757,
    ),
    "hits": (
        ("Rate = Beta(2, 2)", "Hits = Binomial(20, Rate)"),
        {"Hits": 17},
        "Rate",
        0.791667,
        0.0812233,
        0.95,
        0.00493034,
    ),
    "twelve sd out": (
        ("X = Normal(0, 1)", "Y = Normal(X, 0.1)"),
        {"Y": 12},
        "X",
        11.88119,
        0.0995037,
        12.14059,
        0.004567,
    ),
    "heavy prior": (
        ("X = Student(3)", "Y = Normal(X, 0.1)"),
        {"Y": 6},
        "X",
        5.99384,
        0.100044,
        6.2,
        0.019665,
    ),
    "skewed prior": (
        ("X = LogNormal(0, 0.3)", "Y = Normal(X, 0.1)"),
        {"Y": 6},
        "X",
        5.96506,
        0.100137,
        6.2,
        0.00948141,
    ),
    "product": (PRODUCT, {}, "Z", 32.7859, 42.2984, 200, 0.0101259),
    "observed product": (PRODUCT, {"Z": 100}, "A", 1.653, 0.747868, 4, 0.0118005),
    "long sum": (TWENTY, {}, "Sum", 10, 1.29099, 13, 0.00968076),
    "observed sum": (TWENTY, {"Sum": 13}, "U0", 0.65, 0.261528, 0.95, 0.103276),
    "rare event seen": (LOAD, {"Fails": "yes"}, "Load", 252.399, 22.5043, 300, 0.0222875),
    "shared volume": ((*SALES, "Profit = Price * Volume - Unit * Volume"), {}, "Profit", *PROFIT, 0, 0.9998),
    "revenue less cost": (
        (*SALES, "Revenue = Price * Volume", "Cost = Volume * Normal(9.5, 0.1)", "Profit = Revenue - Cost"),
        {},
        "Profit",
        *PROFIT,
        0,
        1 - 2.0348e-4,
    ),
    "large count": (
        ("N = Poisson(1000)", "M = Binomial(N, 0.3)"),
        {},
        "M",
        300,
        300**0.5,
        340,
        stats.poisson(300).sf(340),
    ),
    "known by inverting": (
        ("X = Normal(3, 1)", "Y = 2 * X + 1", "Z = Normal(X, 1)"),
        {"Y": 4},
        "Z",
        1.5,
        1,
        3.5,
        0.02275,
    ),
    "point mass": (("X = Normal(0, 1)", "Y = max(X, 0)"), {}, "Y", 0.398942, 0.583819, 0, 0.5),
    "seen at the point mass": (
        ("X = Normal(0, 1)", "Y = max(X, 0)"),
        {"Y": 0},
        "X",
        -0.797885,
        0.60281,
        -1,
        0.682689,
    ),
    "range": (("X = Normal(0, 1)",), {"X": ">5"}, "X", 5.186504, 0.180822, 6, 0.00344177),
    "remainder": (("N = WholeUniform(0, 6)", "M = mod(N, 3)"), {"M": "<1"}, "N", 3, 6**0.5, 3, 1 / 3),
    "exponential of a normal": (
        ("X = Normal(0, 1)", "Y = exp(X)"),
        {},
        "Y",
        1.648721,
        2.161197,
        10,
        0.010651,
    ),
    "narrow even noise": (
        ("X = Exponential(2)", "Y = Uniform(X, X + 0.001)"),
        {"Y": 4},
        "X",
        3.9995,
        0.00028868,
        3.9999,
        0.1,
    ),
    "large offset": (
        ("X = Normal(1e6, 1)", "Y = X - 1e6 + Uniform(0, 1)"),
        {},
        "Y",
        0.5,
        (13 / 12) ** 0.5,
        0.5,
        0.5,
    ),
}


def on_grids(network, findings):
    """The intervals' own answer, whichever method the engine would prefer."""
    evidence = evidence_from(network.nodes, findings, {})
    rounds = Rounds(compiled(network.nodes, Engine(network).variables, evidence))
    fine = rounds.finer(rounds.settled(32, unwatched), 64, unwatched)
    return extrapolated(network.nodes, rounds, fine, rounds.coarser(fine, unwatched))


def check(curve, mean, sd, value, tail):
    assert curve.mean == pytest.approx(mean, abs=0.01 * sd)
    assert curve.sd == pytest.approx(sd, rel=0.01)
    assert curve.above(value) == pytest.approx(tail, rel=0.05)
    assert curve.at_most(value) == pytest.approx(1 - tail, rel=0.05, abs=2e-5)


@pytest.mark.parametrize("case", CASES)
def test_the_reference_cases(case):
    lines, findings, name, *expected = CASES[case]
    network = written(*lines)
    key = network.nodes.named(name).id
    check(on_grids(network, findings).curves[key], *expected)
    beliefs = Engine(network).posteriors(findings)
    assert beliefs.is_precise
    check(beliefs.curve(key), *expected)


def test_quantiles_of_a_skewed_product():
    quantiles = Engine(written(*PRODUCT)).posteriors().quantities["Z"]["quantiles"]
    found = [quantiles[share] for share in ("0.05", "0.5", "0.95", "0.99")]
    assert found == pytest.approx([3.94196, 20.0855, 102.342, 200.932], rel=0.02)


def test_rare_events():
    assert Engine(written(*LOAD)).posteriors()["Fails"]["yes"] == pytest.approx(8.13149e-7, rel=0.01)
    beliefs = Engine(written("X = Gamma(1, 1)", "Far = X > 40", "Never = X < -1")).posteriors()
    assert beliefs["Far"]["yes"] == pytest.approx(math.exp(-40), rel=0.01, abs=0)
    assert beliefs["Never"]["yes"] == 0


def test_a_density_weighs_a_discrete_cause():
    causes = with_table(Network(), "Cause", "abc", [0.7, 0.25, 0.05])
    network = written("G | Cause = Gamma(4, 0.5); Gamma(4, 1.25); Gamma(4, 3)", network=causes)
    beliefs = Engine(network).posteriors({"G": 9})
    assert list(beliefs["Cause"].values()) == pytest.approx([0.00158891, 0.712135, 0.286276], rel=1e-5)
    density = np.dot([0.7, 0.25, 0.05], stats.gamma(4, scale=[0.5, 1.25, 3]).pdf(9))
    assert beliefs.log_evidence == pytest.approx(math.log(density))
    assert Engine(network).posteriors(do={"G": 9})["Cause"]["a"] == pytest.approx(0.7)


def test_a_hierarchy_with_a_heavy_tail():
    seen, errors = [28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18]
    schools = [f"T{i} = Normal(Mu, Tau)" for i in range(8)] + [
        f"Y{i} = Normal(T{i}, {errors[i]})" for i in range(8)
    ]
    network = written("Mu = Normal(0, 5)", "Tau = HalfCauchy(5)", *schools)
    beliefs = Engine(network).posteriors({f"Y{i}": value for i, value in enumerate(seen)})
    check(beliefs.curve(network.nodes.named("Tau").id), 3.59771, 3.21996, 15, 0.00928492)
    check(beliefs.curve(network.nodes.named("T0").id), 6.21188, 5.59313, 25, 0.00871989)


def test_forty_nodes():
    network = project_risk()
    engine, total = Engine(network), network.nodes.named("Total").id
    priors = engine.posteriors()
    check(priors.curve(total), 445.164, 87.0461, 800, 0.000860129)
    assert priors["Over"]["yes"] == pytest.approx(0.00841394, rel=0.01)
    beliefs = engine.posteriors({"Audit": "yes", "Late": "yes", "Over": "yes"})
    check(beliefs.curve(total), 748.775, 44.0588, 950, 0.00166257)
    assert list(beliefs["Market"].values()) == pytest.approx([0.0181413, 0.176114, 0.805745], rel=0.01)
    assert beliefs["R8"]["yes"] == pytest.approx(0.681921, rel=0.01)


@pytest.mark.parametrize(
    ("formula", "has_mean"),
    [("Cauchy(3, 1)", False), ("3 + Student(2)", True), ("3 + 1 / Normal(0, 1)", False)],
)
def test_moments_that_do_not_exist_are_declined(formula, has_mean):
    found = Engine(written(f"X = {formula}")).posteriors().quantities["X"]
    assert found["sd"] is None and (found["mean"] is not None) == has_mean
    assert found["quantiles"]["0.25"] + found["quantiles"]["0.75"] == pytest.approx(6, abs=0.03)


def test_a_table_sees_a_quantity_through_its_intervals():
    network = written("X = Gamma(2, 3)")
    network = quantities.set_cuts(network, network.nodes.named("X").id, [2, 9])
    network = with_table(network, "Y", "ab", [[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]], ["X"])
    joint = np.diff(stats.gamma(2, scale=3).cdf([0, 2, 9, np.inf])) * [0.1, 0.5, 0.8]
    assert list(Engine(network).posteriors({"Y": "b"})["X"].values()) == pytest.approx(
        joint / joint.sum(), rel=1e-4
    )
    assert Engine(network).posteriors({"X": 2})["Y"]["a"] == pytest.approx(0.5)


def test_a_formula_of_numeric_states_is_a_plain_table():
    network = with_table(Network(), "A", "xy", [0.25, 0.75], spans=((0, 2), (2, 6)))
    network = written("Big = A + 1 > 4", network=network)
    beliefs = Engine(network).posteriors()
    assert beliefs.exact and beliefs["Big"]["yes"] == pytest.approx(0.75 * 0.75)
    assert beliefs.quantities["A"]["mean"] == 3.25 and beliefs.quantities["A"]["quantiles"][
        "0.5"
    ] == pytest.approx(10 / 3)


def test_a_constant_takes_another_value_and_agreeing_findings_are_possible():
    assert Engine(written("A = 2", "B = 3 * A")).posteriors({"A": 5}).quantities["B"]["mean"] == 15
    engine = Engine(written("X = Gamma(2, 1)", "Y = 2 * X", "Z = 3 * X", "Two = X = 2"))
    assert engine.posteriors({"Y": 2, "Z": 3}).quantities["X"]["mean"] == pytest.approx(1)
    assert engine.posteriors()["Two"]["yes"] == 0


def test_many_risks_in_one_formula():
    network = Network()
    for i in range(12):
        network = with_table(network, f"R{i}", ["yes", "no"], [0.2, 0.8])
    network = written("S = " + "+".join(f"R{i} * Uniform(0, {i + 1})" for i in range(12)), network=network)
    curve = on_grids(network, {}).curves[network.nodes.named("S").id]
    assert (curve.mean, curve.sd**2) == pytest.approx((7.8, 650 * (0.2 / 3 - 0.01)), rel=0.003)
    assert curve.at_most(0) == pytest.approx(0.8**12, rel=1e-3)


def test_impossible_values_name_the_findings():
    engine = Engine(written("A = Uniform(0, 1)", "B = Uniform(0, 1)", "Sum = A + B", "N = Poisson(Sum)"))
    for findings in ({"Sum": 2.5}, {"Sum": 1.5, "A": 0.25}, {"N": 1.5}, {"A": ">1"}):
        with pytest.raises(ImpossibleEvidence, match=next(iter(findings))):
            engine.posteriors(findings)


@pytest.mark.parametrize(
    ("formula", "words"),
    [("sqrt(X)", "in about 1.% of cases: it takes the root"), ("Normal(0, X)", "an sd of 0 or more")],
)
def test_a_formula_without_a_value_is_named(formula, words):
    with pytest.raises(BayesError, match=f"“Y”.*{words}"):
        Engine(written("X = Normal(1, 1)", f"Y = {formula}")).posteriors()


def test_a_branch_that_is_not_taken_needs_no_value():
    found = Engine(written("X = Uniform(-1, 1)", "Y = if(X > 0, sqrt(X), 0)")).posteriors().quantities["Y"]
    assert found["mean"] == pytest.approx(1 / 3, abs=0.002)


def test_frozen_grids_serve_each_set_of_findings():
    network = written("K = 3", "X = Gamma(4, 1)", "Y = Normal(K * X, 0.5)")
    questions = [({"Y": 40}, {}), ({"Y": "<5"}, {}), ({}, {"K": 5})]
    evidences = [evidence_from(network.nodes, *question) for question in questions]
    frozen = discretised(network.nodes, evidences, unwatched)
    for evidence, name in zip(evidences, "XXY", strict=True):
        key = network.nodes.named(name).id
        curve = Engine(network).infer(evidence).curve(key)
        found = frozen.grids[key].moments(
            Engine(Network(frozen.nodes)).infer(frozen.evidence(evidence)).of(key)
        )
        assert found == pytest.approx((curve.mean, curve.sd), abs=0.03 * curve.sd)


@pytest.mark.parametrize("finding", ["Score=>190", "Score>=190", "Score > 190", "Score=190.."])
def test_the_command_line_takes_ranges_and_gives_quantities(tmp_path, capsys, finding):
    bayesgui.save(written("Score = Normal(150, 20)", "Pass = Score > 200"), path := tmp_path / "a.bayesgui")
    assert main(["query", str(path), "-e", finding, "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert list(answer["posteriors"]) == ["Pass"] and not answer["exact"]
    assert answer["quantities"]["Score"]["mean"] == pytest.approx(
        stats.truncnorm(2, np.inf, 150, 20).mean(), abs=0.05
    )
    assert set(answer["quantities"]["Score"]) == {"mean", "sd", "quantiles", "error"}


def test_a_plain_network_imports_neither_scipy_nor_lark(tmp_path):
    bayesgui.save(
        with_table(Network(), "A", "xy", [0.2, 0.8], spans=((0, 1), (1, 2))), path := tmp_path / "a.bayesgui"
    )
    program = "import sys, bayesgui.cli as cli; cli.main(sys.argv[1:]);"
    program += "sys.exit(bool({'scipy', 'lark'} & set(sys.modules)))"
    subprocess.run(
        [sys.executable, "-c", program, "query", str(path), "--json"], check=True, capture_output=True
    )
