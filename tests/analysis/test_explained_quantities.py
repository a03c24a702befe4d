"""What explanations claim about quantities, against exact algebra."""

import json
import re
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
import pytest

from bayesgui import Analyst, BayesError, Engine, save
from bayesgui.analysis.causes import Relation, cause_links
from bayesgui.analysis.explanation import routes
from bayesgui.analysis.explanation.account import arrivals, explain_last_change
from bayesgui.analysis.explanation.routes import RouteMeter
from bayesgui.analysis.what_if import WhatIf
from bayesgui.cli import main
from bayesgui.inference.named import evidence_from
from bayesgui.inference.quantities.gaussian.linear import NotLinear
from bayesgui.model import Finding, FindingKind, Network
from bayesgui.model.edits import quantities, structure
from bayesgui.progress import unwatched
from tests.analysis.test_explanation import open_paths_by_hand
from tests.support.hybrid_diagrams import hiring
from tests.support.networks import ids
from tests.support.quantities import project_risk, with_table, written


def talent():
    network = written(
        "Talent = Normal(100, 15)", "Practice = Normal(50, 10)", "Score = Normal(Talent + Practice, 5)"
    )
    for name, unit in (("Talent", "points"), ("Practice", "hours"), ("Score", "points")):
        node = network.nodes.named(name)
        network = network.with_nodes(replace(node, definition=replace(node.definition, unit=unit)))
    return network


def tools(network):
    engine = Engine(network)
    return WhatIf(engine, unwatched).accepting_rough(), RouteMeter(engine)


def found(network, do=None, **findings):
    return evidence_from(network.nodes, findings, do or {})


@dataclass
class Model:
    """Quantities Q0, Q1... that are normal about linear means. Each state of D gives them other offsets."""

    network: Network
    weights: np.ndarray
    offsets: np.ndarray
    sds: np.ndarray
    chances: np.ndarray

    def exact(self, evidence):
        """Return each quantity's mean and sd by name, and for D its chance of “yes”."""
        findings = {self.network.nodes[key].name: finding for key, finding in evidence.items()}
        own = findings.pop("D", None)
        chances = self.chances
        if own is not None:
            chances = np.array(own.weights) * (1 if own.kind is FindingKind.INTERVENTION else chances)
        means, variances, densities = zip(*(self._given(row, findings) for row in self.offsets), strict=True)
        shares = chances * densities / (chances @ densities)
        mean = shares @ means
        sd = np.sqrt(abs(shares @ (np.array(variances) + (means - mean) ** 2)))
        return {"D": (shares[0], 0.5)} | {f"Q{i}": pair for i, pair in enumerate(zip(mean, sd, strict=True))}

    def _given(self, offsets, findings):
        weights, offsets, sds = self.weights.copy(), offsets.copy(), self.sds.copy()
        seen = {}
        for name, finding in findings.items():
            i = int(name[1:])
            if finding.kind is FindingKind.INTERVENTION:
                weights[i], offsets[i], sds[i] = 0, finding.value, 0
            else:
                seen[i] = finding.value
        effects = np.linalg.inv(np.eye(len(sds)) - weights)
        mean, covariance = effects @ offsets, effects * sds**2 @ effects.T
        rows = list(seen)
        inverse = np.linalg.inv(covariance[np.ix_(rows, rows)])
        surprise = np.array(list(seen.values())) - mean[rows]
        gain = covariance[:, rows] @ inverse
        density = np.sqrt(np.linalg.det(inverse)) * np.exp(-surprise @ inverse @ surprise / 2)
        return mean + gain @ surprise, np.diag(covariance - gain @ covariance[rows]), density

    def sign_along(self, path):
        """The sign of the product of a path's weights, which each collider on it turns."""
        places = [int(self.network.nodes[key].name[1:]) for key in path]
        arcs = np.prod([self.weights[a, b] + self.weights[b, a] for a, b in pairwise(places)])
        triples = zip(places, places[1:], places[2:], strict=False)
        colliders = sum(bool(self.weights[b, a] and self.weights[b, c]) for a, b, c in triples)
        return np.sign(arcs) * (-1) ** colliders


def random_model(rng, is_mixed, arcs=None, count=4):
    weights = np.zeros((count, count))
    for child, parent in product(range(count), repeat=2):
        if (parent, child) in arcs if arcs else parent < child and rng.random() < 0.6:
            weights[child, parent] = round(rng.choice([-1, 1]) * rng.uniform(0.4, 1.3), 2)
    offsets = np.tile(rng.uniform(-3, 9, count).round(1), (2, 1))
    sds = rng.uniform(0.6, 2, count).round(1)
    network = Network()
    if is_mixed:
        offsets[1, rng.choice(count, 2, replace=False)] += rng.choice([-2.5, 2], 2)
        network = with_table(network, "D", ["yes", "no"], [0.3, 0.7])
    for i in range(count):
        terms = "".join(f" + {weight} * Q{j}" for j, weight in enumerate(weights[i]) if weight)
        texts = list(dict.fromkeys(f"Normal({offset}{terms}, {sds[i]})" for offset in offsets[:, i]))
        head = f"Q{i} | D" if len(texts) > 1 else f"Q{i}"
        network = written(f"{head} = {'; '.join(texts)}", network=network)
    return Model(network, weights, offsets, sds, np.array([0.3, 0.7]))


def random_changes(rng, model):
    """Values that are seen or forced in turn, and then the last one switched and taken back."""

    def finding(node, others):
        kind = FindingKind.INTERVENTION if rng.random() < 0.25 else FindingKind.OBSERVED
        if not node.is_quantity:
            return Finding.of_state(node, int(rng.integers(2)), kind)
        mean, sd = model.exact(others)[node.name]
        return Finding.of_value(node, round(mean + sd * rng.normal(0, 1.3), 2), kind)

    nodes = model.network.nodes
    evidence = {}
    for key in rng.choice(list(nodes), 2, replace=False).tolist():
        evidence[key] = finding(nodes[key], evidence)
    changes = arrivals(nodes, evidence)
    last = changes[-1]
    changes += [replace(last, old=last.new, new=new) for new in (finding(last.node, last.others), None)]
    return [change for change in changes if change.old != change.new]


def check_step(model, change, step):
    before, after = model.exact(change.before), model.exact(change.after)

    def way(name):
        return np.sign(round(after[name][0] - before[name][0], 9))

    name = step.shift.node.name
    scale = max(before[name][1], after[name][1], 1e-6)
    assert (step.before, step.after) == pytest.approx((before[name][0], after[name][0]), abs=0.02 * scale)
    if step.direction:
        assert step.direction == way(name)
    else:
        assert abs(after[name][0] - before[name][0]) < 0.03 * scale
    text = f"{step.headline()} {step.reason}"
    for words, expected in {
        r"a higher (Q\d)": 1,
        r"a lower (Q\d)": -1,
        r"(Q\d) is higher than": 1,
        r"(Q\d) is lower than": -1,
        r"(?:points to|favours|when) (D) = yes(?:,| as)": 1,
        r"(D) = yes (?:more likely|is more needed)": 1,
        r"(D) = yes (?:less likely|is less needed)": -1,
    }.items():
        for named in re.findall(words, re.sub(r"It stops pointing to.*", "", text)):
            assert way(named) == expected, text
    for named, end in re.findall(r"a \w+ (Q\d), which goes from \S+ to (\S+?)[,.]?(?: |$)", text):
        assert float(end.replace("−", "-").strip("≈")) == pytest.approx(after[named][0], abs=0.11), text
    if "narrowed" in text or "widened" in text:
        assert ("narrowed" in text) == (after[name][1] < before[name][1]), text
    if left := re.search(r"(less|more) is left for (Q\d)", text):
        spoken_for = model.exact(change.others)[left[2]][0] - model.exact({})[left[2]][0]
        assert way(left[2]) * np.sign(spoken_for) == {"less": -1, "more": 1}[left[1]], text

    assert {route.path for route in step.routes} == open_paths_by_hand(
        model.network, change, step.subject.node
    )
    if len(step.routes) == 1:
        assert step.routes[0].change == pytest.approx(after[name][0] - before[name][0], abs=0.03 * scale)
    if "D" in model.network.names:
        return  # A mixture can turn the sign of a route.
    is_forced = change.forces(change.old) or change.forces(change.new)
    for route in step.routes:
        is_cut = is_forced and route.path[1] in change.node.parents
        if route.change and not is_cut:
            assert np.sign(route.change) == way(change.node.name) * model.sign_along(route.path), text


@pytest.mark.parametrize(("seed", "is_mixed"), [*product(range(6), [False]), *product(range(3), [True])])
def test_no_sentence_claims_what_algebra_contradicts(seed, is_mixed):
    rng = np.random.default_rng(seed)
    model = random_model(rng, is_mixed, count=4 - is_mixed)
    ask, meter = tools(model.network)
    for change in random_changes(rng, model):
        for target in model.network.nodes.keys() - {change.node.id}:
            check_step(
                model, change, explain_last_change(ask, meter, change.before, change.after, target).step
            )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("on_grids", [False, True])
def test_with_no_loop_the_measure_gives_the_whole_change(seed, on_grids, monkeypatch):
    def not_linear(*_):
        raise NotLinear

    if on_grids:
        monkeypatch.setattr(routes, "linear_forms", not_linear)
    monkeypatch.setattr(routes, "_the_only_path", lambda *_: None)
    rng = np.random.default_rng(seed)
    model = random_model(rng, False, [(0, 2), (1, 2), (2, 3), (1, 4)], count=5)
    ask, meter = tools(model.network)
    for change in random_changes(rng, model):
        before, after = model.exact(change.before), model.exact(change.after)
        for node in model.network.nodes.values():
            if node is not change.node:
                carried = sum(route.change for route in meter.routes(ask, change, node.id, 0).found)
                whole = after[node.name][0] - before[node.name][0]
                assert carried == pytest.approx(whole, abs=0.04 * model.exact({})[node.name][1])


@pytest.mark.parametrize("finding", [2, "1.99..2.01"])
def test_routes_carry_the_products_of_their_weights(finding):
    network = written("Z = Normal(0, 1)", "X = Normal(Z, 1)", "M = Normal(3 * X, 1)", "Y = M - X - 4 * Z")
    (step,) = Analyst(network).explain("Y", {"X": finding}).steps
    assert [route.path for route in step.routes] == [["X", "M", "Y"], ["X", "Z", "Y"], ["X", "Y"]]
    assert [route.change for route in step.routes] == pytest.approx([6, -4, -2], rel=0.05)


def test_explaining_away_is_told_in_the_unit():
    _, step = Analyst(talent()).explain("Talent", {"Score": 190, "Practice": 75}).steps
    assert step.sentence == (
        "Practice = 75 hours lowered the expected Talent from 125.7 to 113.5 points. "
        "Practice is higher than the 61.4 hours that was expected. "
        "That accounts for more of Score = 190 points, so less is left for Talent to explain. "
        "The spread narrowed from ± 9.0 to ± 4.7 points."
    )
    _, step = Analyst(talent()).explain("Talent", {"Score": 190, "Practice": "<45"}).steps
    assert "accounts for less of Score = 190 points, so more is left for Talent" in step.sentence


def test_a_change_of_spread_alone_is_told():
    (step,) = Analyst(talent()).explain("Talent", {"Score": 150}).steps
    assert "left the expected Talent at 100.0 points, but narrowed the spread from ± 15.0" in step.sentence
    assert step.routes == [(["Score", "Talent"], 0)]


def test_a_switch_of_value_is_not_taken_for_the_same_state():
    network = talent()
    first, second = found(network, Practice=40), found(network, do={"Practice": 60})
    told = explain_last_change(*tools(network), first, second)
    assert told.headline.startswith("Forcing Practice = 60 hours, in place of Practice = 40 hours, raised")
    assert told.reason.startswith("Practice is higher than before.")


def test_a_constant_blocks_routes_and_can_be_forced():
    network = written("k = 2", "A = Gamma(k, 1)", "B = Gamma(k, 3)")
    (step,) = Analyst(network).explain("B", {"A": 6}).steps
    assert not step.routes and "because k is known" in step.sentence
    (step,) = Analyst(network).explain("B", do={"k": 4}).steps
    assert step.routes == [(["k", "B"], pytest.approx(step.after - step.before))]
    assert step.after == pytest.approx(2 * step.before, rel=0.01)


def test_limits_open_a_common_effect():
    network = written("A = Normal(0, 1)", "B = Normal(0, 1)", "Sum = A + B")
    node = network.nodes.named("Sum")
    limited = replace(node, definition=replace(node.definition, kept_within=(1.0, np.inf)))
    (step,) = Analyst(network.with_nodes(limited)).explain("B", {"A": 2}).steps
    assert step.after < step.before and "Given the limits on Sum" in step.sentence


def test_a_table_below_a_cut_quantity_is_reached():
    network = written("Age = Gamma(9, 5)", "Dose = Normal(Age / 10, 1)")
    network = quantities.set_cuts(network, network.nodes.named("Age").id, [50])
    network = quantities.set_cuts(network, network.nodes.named("Dose").id, [5])
    rows = [[0.1, 0.9], [0.05, 0.95], [0.6, 0.4], [0.4, 0.6]]
    network = with_table(network, "Ill", ["yes", "no"], rows, ["Age", "Dose"])
    (step,) = Analyst(network).explain("Ill", {"Dose": 7}).steps
    signs = [(route.path, np.sign(route.change)) for route in step.routes]
    assert signs == [(["Dose", "Age", "Ill"], 1), (["Dose", "Ill"], -1)]


def test_routes_pass_only_drawn_nodes():
    network = project_risk()
    (step,) = Analyst(network).explain("Total", {"Supplier": "yes"}).steps
    assert ["Supplier", "Market", "Price", "Material", "Total"] in [route.path for route in step.routes[:2]]
    assert sum(route.change for route in step.routes) == pytest.approx(step.after - step.before, rel=0.1)
    # Loss3 is R3 × I3, so its route carries the change in the risk times the mean impact.
    changes = {tuple(route.path): route.change for route in step.routes}
    assert changes["Supplier", "R3", "Loss3", "Total"] == pytest.approx(0.4 * 0.79 * 140 / 3, rel=0.04)


def test_linked_causes_compete_or_go_together():
    network = talent()
    ask, _ = tools(network)
    (link,) = cause_links(ask, found(network, Score=190, Practice=75), set()).found
    assert link.text == (
        "They compete to explain Score = 190 points: "
        "Practice = 75 hours lowers the expected Talent from 125.7 to 113.5 points."
    )
    network = written("A = Normal(0, 1)", "B = Normal(0, 1)", "Gap = Normal(A - B, 0.5)")
    ask, _ = tools(network)
    # A wide gap speaks for a high A and a low B, and either makes the other less needed.
    assert cause_links(ask, found(network, Gap=2), set()).found[0].relation is Relation.EXPLAINS_AWAY
    assert cause_links(ask, found(network, Gap=0), set()).found[0].relation is Relation.REINFORCES


def test_seeing_and_doing_are_adjusted_in_the_unit():
    network = with_table(Network(), "Old", ["yes", "no"], [0.4, 0.6])
    lines = (
        "Dose | Old = Normal(6, 1); Normal(4, 1)",
        "Days | Old = Normal(20 - Dose, 2); Normal(10 - Dose, 2)",
    )
    result = Analyst(written(*lines, network=network)).seeing_versus_doing({"Dose": 6}, "Days")
    old = 0.4 / (0.4 + 0.6 * np.exp(-2))
    assert (result.seeing, result.doing) == pytest.approx((4 + 10 * old, 8), abs=0.02)
    assert result.back_doors == [["Dose", "Old", "Days"]]
    terms = [term for group in result.adjustment for term in group[1:]]
    assert terms == pytest.approx([14, 0.4, old, 4, 0.6, 1 - old], abs=0.01)
    assert "Doing: 0.4 × 14.0 + 0.6 × 4.0 = 8.0" in result.text


def test_the_command_gives_means_and_no_state(tmp_path, capsys):
    path = tmp_path / "talent.bayesgui"
    save(talent(), path)
    main(["explain", str(path), "Talent", "-e", "Score=190", "-e", "Practice=75", "--json"])
    account = json.loads(capsys.readouterr().out)
    assert account["state"] is None
    assert [step["after"] for step in account["steps"]] == pytest.approx([125.714, 113.5], abs=0.02)
    assert account["steps"][1]["routes"][0]["path"] == ["Practice", "Score", "Talent"]
    with pytest.raises(BayesError, match="is a quantity"):
        Analyst(talent()).explain("Talent", state="any value")


def test_a_route_through_a_threshold_policy_has_only_drawn_nodes():
    (step,) = Analyst(hiring()).explain("Offer", {"Talent": 120}).steps
    assert [route.path for route in step.routes] == [["Talent", "Score", "Offer"]]
    assert step.routes[0].change > 0.3


def test_a_heavy_tail_beside_one_likely_value_is_not_taken_for_a_known_value():
    network = written("Floor = Normal(5, 2)", "Tail = StudentT(2, 0, 1)", "Most = max(Floor, Tail)")
    (step,) = Analyst(network).explain("Most", {"Floor": 2.5}).steps
    assert "exactly" not in step.sentence and "a lower Most more likely" in step.sentence


def test_a_constant_can_be_either_end_of_seeing_versus_doing():
    analyst = Analyst(written("k = 3", "X = Normal(k, 1)", "Y = Normal(X + k, 1)"))
    assert analyst.seeing_versus_doing({"X": 5}, "k")[:3] == (3, 3, 3)
    assert analyst.seeing_versus_doing({"k": 4}, "Y")[:3] == (pytest.approx(6), None, pytest.approx(8))


def test_a_constant_opens_no_route_through_a_parent_that_it_ignores():
    network = written("A = Gamma(2, 1)", "B = A * Uniform(1, 2)", "C = A * B", "k = 2", "D = A + B")
    network = structure.add_arc(network, ids(network, "C", "k"))
    (step,) = Analyst(network).explain("B", {"D": 9}).steps
    assert sorted(path for path, _ in step.routes) == [["D", "A", "B"], ["D", "B"]]


def test_routes_through_a_risk_that_multiplies_a_draw_carry_its_whole_cost():
    network = with_table(Network(), "Ground", ["good", "poor"], [0.8, 0.2])
    network = with_table(network, "Slip", ["yes", "no"], [[0.1, 0.9], [0.7, 0.3]], ["Ground"])
    network = with_table(network, "Flood", ["yes", "no"], [0.3, 0.7])
    network = with_table(network, "Deep", ["yes", "no"], [0.1, 0.9])
    network = written(
        "Piles = PERT(600, 700, 950) + if(Deep, 180, Slip * PERT(150, 400, 1100)) + Flood * PERT(2, 6, 20)",
        "Delay = Slip * Uniform(10, 30)",
        "Total = Piles + Delay",
        network=network,
    )
    total = ids(network, "Total")
    step = explain_last_change(*tools(network), {}, found(network, Ground="poor"), total).step
    # The chance of a slip rises from 0.22 to 0.7, and it costs 20 on average, and 475 more with short piles.
    assert [route.change for route in step.routes] == pytest.approx([0.48 * 0.9 * 475, 0.48 * 20], rel=0.03)


@pytest.mark.parametrize("cost", ["Uniform(1, 3) * Slip", "Uniform(1, 3) * Slip + Uniform(0, 1) * Slip"])
@pytest.mark.parametrize("idle", ["if(Ground = poor, Fee, Fee)", "Fee * 0 * (Ground = poor)"])
def test_an_arc_that_makes_no_difference_to_a_formula_carries_nothing(cost, idle):
    network = with_table(Network(), "Ground", ["good", "poor"], [0.8, 0.2])
    network = with_table(network, "Slip", ["yes", "no"], [[0.1, 0.9], [0.7, 0.3]], ["Ground"])
    network = written("Fee = Gamma(2, 1)", f"Cost = {cost} + {idle}", network=network)
    step = explain_last_change(*tools(network), {}, found(network, Ground="poor"), ids(network, "Cost")).step
    mean_cost = 2.5 if "+" in cost else 2
    assert [route.change for route in step.routes] == pytest.approx([0.48 * mean_cost, 0], rel=0.03)
