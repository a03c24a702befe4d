"""GeNIe's equation nodes, read and written."""

import math
from dataclasses import replace
from xml.sax.saxutils import escape

import numpy as np
import pytest
from scipy import stats

from bayesgui import BayesError, Engine, formats
from bayesgui.formulas.evaluation import evaluate
from bayesgui.model import Network
from bayesgui.model.edits import formulas, quantities, structure
from tests.support.files import network_of, remarks_of
from tests.support.quantities import formulas_of, project_risk, with_table, written

ZONE = """<cpt id="zone"><state id="Cold"/><state id="Very_hot" label="Very hot"/><state id="Mild"/>
<probabilities>0.2 0.3 0.5</probabilities></cpt>"""


def equation(definition, parents="", bounds="", uppers=()):
    intervals = "".join(f'<interval label="State{i}" upper="{upper}"/>' for i, upper in enumerate(uppers))
    return f"""<equation id="{definition.partition("=")[0]}"><parents>{parents}</parents>
    <definition {bounds}>{escape(definition)}</definition>
    <discretization>{intervals}</discretization></equation>"""


def xdsl(*nodes, settings=""):
    return f'<smile id="N" {settings}><nodes>{"".join(nodes)}</nodes></smile>'


def moments(network, name, evidence=None):
    curve = Engine(network).posteriors(evidence).curve(network.nodes.named(name).id)
    return curve.mean, curve.sd


def draws(network, name):
    """Return values of a quantity without parents."""
    random = np.random.default_rng(1)
    return evaluate(network.nodes.named(name).formula.as_one, None, lambda: random.standard_normal(40_000))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", 4),
        ("2^3^2", 64),
        ("1=2 ? 5 : 1<>2 ? 6 : 7", 6),
        ("Choose(1,5,6,7)+Choose(3,5,6,7)+Choose(0.5,5,6)+Choose(0,1)", 7),
        ("Switch(4,3,30,4,40)+Switch(5,3,30,4,40)+Switch(5,3,30,2)", 42),
        ("Switch(150," + ",".join(f"{key},{2 * key}" for key in range(200)) + ")", 300),
        ("Trim(9,0,3)+Truncate(-1.7)+Pow10(2)+Log(Exp(2))+Log(8,2)", 107),
        ("Xor(2,0)+Xor(2,3)+AND(1,2,3)+or(0)+Sum(1,2)+SumSq(1,2)+Combin(5,2)", 20),
        ("NormDist(3,1,2,1)+NormDist(3,1,2,0)+Pi()", stats.norm.cdf(1) + stats.norm.pdf(1) / 2 + math.pi),
    ],
    ids=lambda text: str(text)[:20],
)
def test_functions_mean_what_they_do_in_genie(text, value):
    assert draws(network_of(xdsl(equation(f"x={text}"))), "x") == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "cdf"),
    [
        ("Normal(3,2)", stats.norm(3, 2).cdf),
        ("Weibull(5,2)", stats.weibull_min(2, scale=5).cdf),
        ("TruncNormal(1,2,0)", stats.truncnorm(-0.5, np.inf, 1, 2).cdf),
        ("Steps(0,1,3,2,1)", lambda x: np.interp(x, [0, 1, 3], [0, 0.5, 1])),
        ("CustomPDF(0,1,2,4,0,3,2,0)", stats.triang(0.25, 0, 4).cdf),
    ],
)
def test_distributions_mean_what_they_do_in_genie(text, cdf):
    assert stats.kstest(draws(network_of(xdsl(equation(f"x={text}"))), "x"), cdf).statistic < 0.01


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Choose(zone,Normal(1,2),5)", ["Normal(1, 2)", "5", "0"]),
        ('If(zone="Very_hot",1,2)', ["2", "1", "2"]),
        ("zone<0.5 ? 7 : zone=1 ? 8 : 9", ["7", "8", "9"]),
        ('Switch(zone,"Mild",3,"Cold",4)', ["4", "0", "3"]),
        ("10*zone+(zone<>1)", ["10 * position(zone) + (zone != [Very hot])"]),
    ],
)
def test_a_discrete_parent_counts_by_its_index_or_its_state(text, rows):
    assert formulas_of(network_of(xdsl(ZONE, equation(f"x={text}", "zone"))), "x") == rows


def test_a_parent_with_intervals_gives_a_value_within_one():
    depth = (
        '<cpt id="d"><state/><state/><intervals>0 2 8</intervals><probabilities>.5 .5</probabilities></cpt>'
    )
    assert moments(network_of(xdsl(depth, equation("x=2*d", "d"))), "x")[0] == pytest.approx(6, abs=0.01)


def test_the_ends_of_a_uniform_may_cross():
    network = network_of(xdsl(equation("x=Normal(0,2)"), equation("y=Uniform(0,1-x)", "x")))
    assert moments(network, "y") == pytest.approx((0.5, math.sqrt(5 / 3 - 0.25)), abs=0.01)


def test_bounds_discard_cases_only_if_outliers_are_rejected():
    load = equation("x=Normal(0,1)", bounds='lower="0" upper="9"', uppers=[1, 9])
    alarm = """<cpt id="a"><state id="on"/><state id="off"/><parents>x</parents>
    <probabilities>0.1 0.9 0.8 0.2</probabilities></cpt>"""
    for settings, mean, high in (("", 0, 0.158655), ('rejectoutliers="true"', 0.797885, 0.317311)):
        text = xdsl(load, alarm, settings=settings)
        assert moments(network_of(text), "x")[0] == pytest.approx(mean, abs=0.005)
        assert Engine(network_of(text)).posteriors()["a"]["on"] == pytest.approx(0.1 + 0.7 * high, abs=1e-3)
        assert ("bounds do not limit" in remarks_of(text)) == (not settings)


def test_the_bounds_of_a_constant_are_its_slider():
    rate = network_of(xdsl(equation("r=-0.5", bounds='lower="-1" upper="2"'))).nodes.named("r").definition
    assert (rate.constant, rate.slider) == (-0.5, (-1, 2))


def test_each_time_slice_has_its_own_equation():
    nodes = (ZONE + equation("x=1+zone", "zone")).replace(' id="zone"', ' id="zone" dynamic="plate"')
    text = xdsl(nodes.replace('id="x"', 'id="x" dynamic="plate"'))
    network = network_of(text.replace("</smile>", '<dynamic numslices="2"/></smile>'))
    assert formulas_of(network.flattened, "x_1") == ["1 + position(zone_1)"]


@pytest.mark.parametrize(
    ("node", "message"),
    [
        (equation("x=MetaLog(1,2)"), "node “x”: bayesgui lacks GeNIe's function “MetaLog”"),
        (equation("x=zone+1"), "no node “zone”"),
        (equation('x=zone="Wet"', "zone"), "no state “Wet”"),
        (equation("x=Normal(1,-1)"), "sd of 0 or more"),
        (equation("x=1", uppers=[3, 2, 1]), "must rise"),
        (equation("x=1").replace(">x=", ">y="), "must begin with “x=”"),
    ],
)
def test_a_faulty_equation_is_refused_by_name(node, message):
    with pytest.raises(BayesError, match=message):
        network_of(xdsl(ZONE, node))


def again(network):
    text, remarks = formats.written(network, ".xdsl")
    return network_of(text), " ".join(remarks)


@pytest.mark.parametrize(
    "text",
    [
        *("LogNormal(1, 0.5)", "Weibull(2, 5)", "PERT(1, 2, 6)", "PERT(1, 2, 6, 9)", "Beta(2, 3, -1, 4)"),
        *(
            "Student(3)",
            "Student(3, 1, 2)",
            "Cauchy(1, 2)",
            "HalfCauchy(2)",
            "HalfNormal(2)",
            "Laplace(1, 2)",
        ),
        *("LogisticCurve(1, 2)", "Gumbel(1, 2)", "Pareto(3, 2)", "ChiSquared(3)", "Geometric(0.3)"),
        *("NegativeBinomial(3, 0.4)", "WholeUniform(-1, 4)", "Categorical(1, 0, 2, 3)", "Gamma(2, 3)"),
        *("TruncNormal(1, 2, 0, infinity)", "TruncNormal(1, 2, -infinity, 0)", "logit(Beta(2, 3))"),
        "floor(-1.5) + ceil(-1.5) + floor(-2) + mod(-7, 3) + mean(1, 2) + logistic(1) - 2^2 + (not 3)",
    ],
)
def test_every_distribution_reads_back_as_the_same(text):
    network = written(f"X = {text}")
    before, after = (np.resize(draws(each, "X"), 40_000) for each in (network, again(network)[0]))
    assert stats.ks_2samp(before.round(9), after.round(9), method="asymp").statistic < 0.015


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("PERT(2, 2, 2)", 2),
        ("PERT(2, 2, 2, 3)", 2),
        ("PERT(Hit, 2 * Hit, 9 * Hit)", 0.25 * (1 + 4 * 2 + 9) / 6),
        ("PERT(1, 1 + Hit, 1 + 7 * Hit, 1)", 1 + 0.25 * 8 / 3),
    ],
)
def test_a_pert_whose_ends_meet_reads_back(text, mean):
    back, _ = again(written("Hit = Bernoulli(0.25)", f"X = {text}"))
    assert moments(back, "X")[0] == pytest.approx(mean, rel=0.01)


@pytest.mark.parametrize("draw", ["Beta(0, 2, Hit, 3)", "Student(-1, Hit, 1)", "Pareto(-1, Hit)"])
def test_an_impossible_draw_in_a_branch_never_taken_does_not_spoil_the_file(draw):
    back, remarks = again(written("Hit = Bernoulli(0.25)", f"X = if(Hit > 1, {draw}, 4 * Hit)"))
    assert "needs" in remarks and "written with tables" in remarks
    assert sorted(Engine(back).posteriors()["X"].values())[-2:] == pytest.approx([0.25, 0.75])


def test_quantities_read_back_with_their_formulas_units_intervals_and_limits():
    network = with_table(Network(), "Market mood", ["not good", "good"], [0.3, 0.7])
    network = with_table(network, "Packs", ["10", "25"], [0.4, 0.6], spans=((10, 10), (25, 25)))
    lines = "Rate = 3", "Unit price | Packs = Normal(5, Rate) ; Normal(4, 1)"
    network = written(*lines, "Cost = [Unit price] * Packs + ([Market mood] = good)", network=network)
    cost = network.nodes.named("Cost")
    limited = replace(cost.definition, unit="k€", kept_within=(0, math.inf))
    network = quantities.set_cuts(network.with_nodes(replace(cost, definition=limited)), cost.id, [60])
    network = with_table(network, "Buy", ["yes", "no"], [0.9, 0.1, 0.2, 0.8], ["Cost"])
    back, _ = again(network)
    assert formulas_of(back, "Unit_price") == ["Normal(5, Rate)", "Normal(4, 1)"]
    assert (back.nodes.named("Cost").unit, back.nodes.named("Cost").kept_within) == ("k€", (0, math.inf))
    assert moments(back, "Cost", {"Buy": "no"}) == pytest.approx(
        moments(network, "Cost", {"Buy": "no"}), 1e-3
    )


def test_a_formula_with_states_gets_them_from_an_added_equation():
    network = written("Load = Normal(0, 2)", "Over = Load > 1", "Fine = if(Over, 100, Load)")
    network = with_table(network, "Band", ["low", "0", "high"], [1, 0, 0], spans=((-9, 0), (0, 0), (0, 9)))
    network = formulas.set_formula(network, network.nodes.named("Band").id, "round(Load)")
    back, remarks = again(network)
    assert "gets its state from an added node: Over and Band." in remarks
    for evidence in ({}, {"Over": "no"}):
        old, new = (Engine(each).posteriors(evidence) for each in (network, back))
        for name in ("Over", "Band"):
            assert list(new[name].values()) == pytest.approx(list(old[name].values()), abs=1e-3)
    assert moments(back, "Fine") == pytest.approx(moments(network, "Fine"), 0.01)


def test_arcs_without_effect_are_left_out_and_single_states_doubled():
    network = with_table(Network(), "Only", ["one"], [1])
    network = written("A = Normal(0, 1)", "B = 2 + (Only = one)", network=network)
    network = structure.add_arc(network, (network.nodes.named("A").id, network.nodes.named("B").id))
    back, remarks = again(with_table(network, "C", ["yes", "no"], [0.1, 0.9], ["A"]))
    assert "Arcs that have no effect are left out: A → B and A → C." in remarks
    assert moments(back, "B") == (3, 0)


def test_what_genie_cannot_say_is_named_and_written_as_tables():
    back, remarks = again(written("X = truncate(Gamma(2, 3), 1, 9)"))
    assert "GeNIe can truncate only a Normal. So the whole network is written with tables" in remarks
    assert not back.nodes.is_hybrid


def test_the_project_risk_model_keeps_its_formulas():
    network = project_risk()
    back, _ = again(network)
    for node in network.nodes.values():
        if node.is_quantity:
            assert formulas_of(back, node.name) == formulas_of(network, node.name)
