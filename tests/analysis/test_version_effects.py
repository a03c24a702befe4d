"""What the differences between two versions do to the answers, against enumeration."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError, Engine, compare
from bayesgui.cli import main
from bayesgui.model import Network, Node, Nodes, Table
from bayesgui.model.edits import formulas, numbers, states, structure, time
from bayesgui.model.timeline import at_step
from tests.support import time_models
from tests.support.enumeration import posterior
from tests.support.networks import drawn, even_priors, example, ids, random_evidence, random_network
from tests.support.quantities import written
from tests.support.versions import disguised, reread, with_random_row


@pytest.mark.parametrize("seed", range(15))
def test_outputs_and_shares_equal_enumeration(seed):
    rng = np.random.default_rng(seed)
    yours = random_network(rng, count=6, density=0.6)
    evidence = random_evidence(rng, yours, share=0.3)
    changed = rng.choice(list(yours.nodes), 3, replace=False).tolist()
    theirs = yours
    for key in changed:
        theirs = with_random_row(rng, theirs, key)
    comparison = compare(
        replace(yours, scenarios={"Now": evidence}), disguised(theirs, rng), "Now", watch=yours.names
    )
    assert len(comparison.outputs) == sum(len(node.states) for node in yours.nodes.values())
    assert comparison.remarks == []
    for output in comparison.outputs:
        state = yours.nodes[output.node].state_index(output.part)
        own, other = (posterior(each, evidence, output.node)[state] for each in (yours, theirs))
        assert (output.yours, output.theirs) == pytest.approx((own, other), abs=1e-6)
        assert output.gap == pytest.approx(other - own, abs=1e-5)
        shares = {share.node: share.change for share in comparison.shares_of(output)}
        for key in changed if output.gap else ():
            alone = posterior(yours.with_nodes(theirs.nodes[key]), evidence, output.node)[state]
            assert shares.get(key, 0) == pytest.approx(alone - own, abs=1e-5)
        if shares:
            assert sum(shares.values()) == pytest.approx(output.gap, rel=0.006)


def test_with_nothing_watched_what_differs_most_comes_first():
    rng = np.random.default_rng(1)
    yours = drawn("A>B>C>D E")
    theirs = with_random_row(rng, yours, ids(yours, "B"))
    gaps = {key: abs(posterior(theirs, {}, key) - posterior(yours, {}, key)).max() for key in yours.nodes}
    outputs = compare(yours, theirs).outputs
    assert [output.node for output in outputs] == sorted(
        ids(yours, "B", "C", "D"), key=gaps.get, reverse=True
    )
    assert [abs(output.gap) for output in outputs] == pytest.approx([gaps[each.node] for each in outputs])


def test_findings_that_theirs_cannot_take_are_named_and_left_out_of_both():
    yours = drawn("A>B A>C A>D A>E")
    theirs = structure.remove(yours, [ids(yours, "C")], even_priors(yours))
    theirs = states.remove_state(theirs, ids(yours, "B"), 2)
    theirs = numbers.set_rows(theirs, ids(yours, "D"), [0, 1], [[0, 0.5, 0.5]] * 2)
    comparison = compare(yours, theirs, {"C": "s0", "B": "s2", "D": "s0", "E": "s1"}, watch="A")
    assert comparison.as_json()["left_out"] == [
        {"finding": "C = s0", "reason": "it has no such node"},
        {"finding": "B = s2", "reason": "it has no such state"},
        {"finding": "D = s0", "reason": "it is impossible there"},
    ]
    assert comparison.outputs[0].yours == pytest.approx(Engine(yours).posteriors({"E": "s1"})["A"]["s0"])
    assert comparison.headline.endswith("but the watched outputs come out the same under these findings.")


def test_an_output_that_only_one_version_has():
    yours = drawn("A>B")
    theirs = structure.remove(yours, [ids(yours, "B")], even_priors(yours))
    theirs = states.add_state(theirs, ids(yours, "A"), "new")
    outputs = compare(yours, theirs, watch=["A", "B"]).outputs
    assert [(each.label, each.yours is None, each.theirs is None) for each in outputs[2:4]] == [
        ("A = new", True, False),
        ("B = s0", False, True),
    ]


def test_quantities_have_means_and_a_value_is_a_finding_in_both():
    yours = written("A = Normal(10, 3)", "B = Normal(5, 4)", "Sum = A + B")
    theirs = formulas.set_formula(yours, ids(yours, "A"), "Normal(12, 3)", [0])
    theirs = formulas.set_formula(theirs, ids(yours, "B"), "Normal(4.5, 4)", [0])
    comparison = compare(yours, reread(theirs), watch="Sum")
    mean, sd = comparison.outputs
    assert (mean.yours, mean.theirs, sd.yours, sd.gap) == pytest.approx((15, 16.5, 5, 0))
    assert [share[1:] for share in comparison.shares_of(mean)] == [
        ("A", pytest.approx(2)),
        ("B", pytest.approx(-0.5)),
    ]
    assert compare(yours, reread(theirs), {"A": 20}, watch="Sum").outputs[0].theirs == pytest.approx(24.5)


def test_each_version_makes_its_own_best_decisions():
    yours = example("oil-wildcatter")
    key = yours.nodes.utilities[-1]
    theirs = numbers.set_rows(yours, key, [0], [[-900]])
    comparison = compare(yours, reread(theirs))
    total = comparison.outputs[0]
    assert [total.yours, total.theirs] == [
        Engine(each).posteriors().expected_utility for each in (yours, theirs)
    ]
    assert comparison.headline.startswith("The total expected utility is")
    assert comparison.shares_of(total) == [(key, yours.nodes[key].label, pytest.approx(total.gap))]


def test_time_models_are_compared_at_a_step():
    yours = time_models.umbrella()
    theirs = numbers.set_rows(yours, at_step(ids(yours, "Rain"), 1), [0], [[0.9, 0.1]])
    shorter = reread(time.with_steps(theirs, 4))
    comparison = compare(yours, shorter, {"Umbrella_1": "yes", "Umbrella_5": "no"}, watch="Rain", step=2)
    expected = [Engine(each).posteriors({"Umbrella_1": "yes"})["Rain_2"]["yes"] for each in (yours, theirs)]
    output = comparison.outputs[0]
    assert [output.yours, output.theirs] == pytest.approx(expected)
    assert comparison.shares_of(output)[0].change == pytest.approx(output.gap)
    assert "it has no such step" in comparison.remarks[0]
    with pytest.raises(BayesError, match="from 0 to 5"):
        compare(yours, theirs, step=6)


def test_a_graph_has_differences_and_no_outputs():
    comparison = compare(drawn("A>B"), bayesgui.as_graph(drawn("A B")))
    assert comparison.outputs == [] and "without numbers" in comparison.remarks[0]
    assert comparison.headline == "1 arc is only in yours; 1 other thing differs."


def test_unrelated_networks_are_not_said_to_agree():
    assert compare(drawn("A>B"), drawn("X>Y", seed=1)).headline == "The two networks have no node in common."


def test_the_command(tmp_path, capsys):
    paths = [str(tmp_path / name) for name in ("yours.bayesgui", "theirs.xdsl", "out.csv")]
    for path, p in zip(paths, (0.25, 0.5), strict=False):
        bayesgui.save(Network(Nodes([Node("Rain", definition=Table([p, 1 - p]))])), path)
    assert main(["compare", *paths[:2], "--csv", paths[2]]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == [
        "Rain = yes is 25.0% in yours and 50.0% in theirs.",
        "  Rain = yes: 25.0% in yours, 50.0% in theirs, ▲ 25.0 points",
        "    Rain: ▲ 25.0 points",
        "",
        "1 node differs.",
        "  Rain: 2 numbers differ",
        "    yes: 0.25 | 0.5",
        "    no: 0.75 | 0.5",
    ]
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert rows[-1] == ["Rain", "numbers", "2 numbers differ", "", "no", "0.75", "0.5"]
    assert main(["compare", *paths[:2], "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert not answer["same"] and answer["outputs"][0]["gap"] == 0.25
    assert answer["differences"][0]["details"][0] == {"row": "", "what": "yes", "yours": 0.25, "theirs": 0.5}
    assert main(["compare", paths[0], paths[2]]) == 1
    assert "Cannot open out.csv" in capsys.readouterr().err
