"""Fitting quantities from cases, and predicting with numbers."""

import csv
import warnings

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError, Engine, cli
from bayesgui.learning.quantities.linear import linear_normal
from bayesgui.model import Network
from bayesgui.model.edits import quantities, structure
from bayesgui.model.formula_text import formula_texts
from tests.support.networks import ids
from tests.support.quantities import with_table, written

COUNT = 4000


def drawn(seed=0, count=COUNT):
    """Group picks the line of Y on X, Z follows Y, and Alarm follows Y's side of 12."""
    rng = np.random.default_rng(seed)
    is_b = rng.random(count) < 0.3
    x = rng.normal(5, 2, count)
    y = np.where(is_b, 8 - 0.5 * x, 1 + 2 * x) + rng.normal(0, np.where(is_b, 2, 1))
    is_on = rng.random(count) < np.where(y < 12, 0.1, 0.8)
    columns = {"Group": np.where(is_b, "b", "a"), "X": x, "Y": y, "Z": 3 + y + rng.normal(0, 1.5, count)}
    return columns | {"Alarm": np.where(is_on, "on", "off")}


def saved(path, columns, **blanks):
    cells = [np.where(blanks.get(name, False), "", column.astype(str)) for name, column in columns.items()]
    with (path / "cases.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*cells, strict=True)])
    return path / "cases.csv"


def with_alarm(network, rows):
    network = quantities.set_cuts(network, ids(network, "Y"), [12])
    return with_table(network, "Alarm", ["on", "off"], rows, ["Y"])


def placeholders():
    network = with_table(Network(), "Group", "ab", [0.5, 0.5])
    network = network.with_nodes(*map(quantities.blank_quantity, "XYZ"))
    for arc in (("X", "Y"), ("Group", "Y"), ("Y", "Z")):
        network = structure.add_arc(network, tuple(ids(network, *arc)))
    return with_alarm(network, [0.5] * 4)


def truth():
    lines = (
        "X = Normal(5, 2)",
        "Y | Group = Normal(1 + 2 * X, 1) ; Normal(8 - X / 2, 2)",
        "Z = 3 + Y + Normal(0, 1.5)",
    )
    network = written(*lines, network=with_table(Network(), "Group", "ab", [0.7, 0.3]))
    return with_alarm(network, [0.1, 0.9, 0.8, 0.2])


def numbers_of(network, name):
    normal = linear_normal(network.nodes.named(name).definition)
    return np.column_stack([normal.coefficients, normal.sds])


def learned(path, network, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return bayesgui.learn(path, network, **options), " ".join(str(each.message) for each in caught)


def test_whole_cases_give_least_squares_and_counts(tmp_path):
    columns = drawn(count=300)
    network, remarks = learned(saved(tmp_path, columns), placeholders(), prior="none")
    assert not remarks
    for row, group in enumerate("ab"):
        x, y = (columns[name][columns["Group"] == group] for name in "XY")
        slope, intercept = np.polyfit(x, y, 1)
        expected = [intercept, slope, np.std(y - intercept - slope * x)]
        assert numbers_of(network, "Y")[row] == pytest.approx(expected, rel=1e-5)
    on_when_high = np.mean(columns["Alarm"][columns["Y"] >= 12] == "on")
    assert network.nodes.named("Alarm").table.rows[1, 0] == pytest.approx(on_when_high)
    assert " - 0." in formula_texts(network.nodes, network.nodes.named("Y"))[1]
    assert not network.nodes.named("Y").definition.is_untouched


def test_blanks_that_depend_on_a_child_bias_nothing(tmp_path):
    columns = drawn()
    coin = np.random.default_rng(1).random((2, COUNT))
    blanks = {
        "Y": (coin[0] < 0.8) & ((columns["Z"] > 15) | (columns["Alarm"] == "on")),
        "Group": (coin[1] < 0.8) & (columns["Z"] < 10),
    }
    network, remarks = learned(saved(tmp_path, columns, **blanks), placeholders())
    assert not remarks
    for name in "XYZ":
        np.testing.assert_allclose(numbers_of(network, name), numbers_of(truth(), name), rtol=0.03, atol=0.08)
    assert network.nodes.named("Group").table.rows[0, 1] == pytest.approx(0.3, abs=0.02)
    assert network.nodes.named("Alarm").table.rows[:, 0] == pytest.approx([0.1, 0.8], abs=0.03)


def test_a_hidden_class_is_found_from_a_quantity_alone(tmp_path):
    rng = np.random.default_rng(0)
    sizes = np.append(rng.normal(1e9 + 10, 1, 700), rng.normal(1e9 + 20, 2, 300))
    network = with_table(Network(), "Kind", "ab", [0.5, 0.5]).with_nodes(quantities.blank_quantity("Size"))
    network = structure.add_arc(network, tuple(ids(network, "Kind", "Size")))
    network, remarks = learned(saved(tmp_path, {"Size": sizes}), network)
    expected = [[part.mean(), part.std()] for part in np.split(sizes, [700])]
    np.testing.assert_allclose(numbers_of(network, "Size"), expected, rtol=0, atol=0.05)
    assert network.nodes.named("Kind").table.rows[0] == pytest.approx([0.7, 0.3], abs=0.01)
    assert "which state is which is arbitrary: Kind" in remarks


def test_other_formulas_stay_and_each_limit_is_said(tmp_path):
    columns = drawn(count=200) | {"Same": np.full(200, 2.5), "V": np.linspace(0, 9, 200)}
    network = written(
        "X = Gamma(6, 1)",
        "Y = Normal(X, 1)",
        "Z = Normal(Y ^ 2, 1)",
        "Same = Uniform(0, 5)",
        "V = Normal(Same, 1)",
    )
    after, remarks = learned(saved(tmp_path, columns, X=np.arange(200) < 50), network)
    assert [
        name for name in network.nodes.by_name if after.nodes.named(name) != network.nodes.named(name)
    ] == ["Y"]
    assert "so these formulas stay: X, Z and Same." in remarks and "never varies by itself: V." in remarks
    assert "their cells could not be used: Y. That biases" in remarks
    slope, intercept = np.polyfit(columns["X"][50:], columns["Y"][50:], 1)
    assert numbers_of(after, "Y")[0, :2] == pytest.approx([intercept, slope], rel=1e-5)


@pytest.mark.parametrize("target", ["Group", "X", "Y", "Alarm"])
def test_predictions_agree_with_the_engine_whatever_is_blank(tmp_path, target):
    columns = drawn(count=8)
    blanks = dict(zip(columns, np.random.default_rng(3).random((5, 8)) < 0.4, strict=True))
    network = truth()
    bayesgui.predict(network, saved(tmp_path, columns, **blanks), target).save(tmp_path / "out.csv")
    for row in csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()):
        given = {name: row[name] for name in columns if row[name] and name != target}
        beliefs = Engine(network).posteriors(
            {name: float(cell) if name in "XYZ" else cell for name, cell in given.items()}
        )
        if target in "XY":
            curve = beliefs.curve(ids(network, target))
            found = float(row[f"Predicted {target}"]), float(row[f"SD of {target}"])
            assert found == pytest.approx((curve.mean, curve.sd), abs=0.02 * curve.sd)
        else:
            state = network.nodes.named(target).states[0]
            assert float(row[f"P({target} = {state})"]) == pytest.approx(beliefs[target][state], abs=0.005)


def test_another_distribution_and_arithmetic_are_predicted_from(tmp_path):
    network = with_table(Network(), "Cause", "abc", [0.7, 0.25, 0.05])
    lines = "Seen | Cause = Gamma(4, 0.5) ; Gamma(4, 1.25) ; Gamma(4, 3)", "Third = Seen / 3"
    network = written(*lines, network=network)
    path = saved(tmp_path, {"Seen": np.array([9.0, 1.0]), "Third": np.array([3.0, 0.33])})
    assert bayesgui.predict(network, path, "Cause").columns["P(Cause = b)"][0] == pytest.approx(0.712135)
    assert bayesgui.predict(network, path, "Third").columns["Predicted Third"] == pytest.approx([3, 1 / 3])


def test_a_quantity_is_cross_validated(tmp_path):
    verdict = bayesgui.evaluate(placeholders(), saved(tmp_path, drawn(count=1000)), "Z", folds=5)
    assert (verdict.cases, verdict.rmse) == pytest.approx((1000, 1.5), abs=0.08)
    assert verdict.within(2) == pytest.approx(0.954, abs=0.02) and verdict.baseline > 4


def test_the_command_line_fits_a_network_and_a_word_among_numbers_is_asked_about(tmp_path):
    bayesgui.save(placeholders(), tmp_path / "blank.bayesgui")
    path = saved(tmp_path, drawn(count=500))
    cli.main(
        [
            "learn",
            str(path),
            "--network",
            str(tmp_path / "blank.bayesgui"),
            "-o",
            str(tmp_path / "fit.bayesgui"),
        ]
    )
    np.testing.assert_allclose(numbers_of(bayesgui.load(tmp_path / "fit.bayesgui"), "X"), [[5, 2]], atol=0.2)
    path.write_text(path.read_text() + "a,lots,1,1,on\n")
    with pytest.raises(BayesError, match="X holds numbers, but has “lots”"):
        bayesgui.learn(path, placeholders())


def test_the_many_zeros_of_a_loss_are_values(tmp_path):
    network = with_table(Network(), "Risk", ["yes", "no"], [0.3, 0.7])
    network = written("Impact = Triangular(10, 20, 60)", "Loss = Risk * Impact", network=network)
    bayesgui.sample(network, 200, seed=1).save(tmp_path / "cases.csv")
    assert bayesgui.evaluate(network, tmp_path / "cases.csv", "Loss").rmse < 1e-3
