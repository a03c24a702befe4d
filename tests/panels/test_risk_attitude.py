"""Setting an attitude to risk, units and criteria in the window."""

import json

import pytest
from PySide6.QtWidgets import QToolButton

import bayesgui
from bayesgui.analysis.questions.decisions.first_tolerance import first_tolerance
from bayesgui.cli import main
from bayesgui.inference import Engine
from bayesgui.model.utility_words import total_unit
from bayesgui.panels.analyse.policy import PolicySection
from bayesgui.panels.analyse.risk_attitude import RiskAttitudeSection
from bayesgui.panels.selection.utility_unit import UtilityUnitSection
from tests.inference.test_criteria import therapy, with_utility
from tests.inference.test_limited_memory import diagram
from tests.support.networks import example


def test_a_tolerance_is_chosen_typed_and_undone(user):
    user.open(with_utility(therapy(), "20000 * QALY - Cost"))
    section = user.section(RiskAttitudeSection)
    user.push("Averse")
    assert user.network.nodes.risk_tolerance == 20000
    user.section(RiskAttitudeSection)
    user.retype(section.tolerance, "50000\n")
    assert section.premium.text().startswith("The certainty equivalent is 168,119 €")
    assert "The plain mean is 169,000 €" in section.premium.text()
    assert "Certainty equivalent 168,119 €" in [link.text() for link in user.window.findChildren(QToolButton)]
    user.retype(section.tolerance, "0\n")
    assert section.refusal.text() == "The risk tolerance must be more than 0."
    user.push("Seeking")
    assert user.network.nodes.risk_tolerance == -50000
    user.press("Ctrl+Z")
    assert "the certainty equivalent is 168,119 €" in user.section(PolicySection).sentence.text()


def test_an_attitude_starts_strong_enough_to_show(user):
    user.open(example("oil-wildcatter"))
    section = user.section(RiskAttitudeSection)
    user.push("Averse")
    assert section.tolerance.text() == "200" and "equivalent is 5.9 k$" in section.premium.text()
    user.press("Ctrl+Z")
    assert user.network.nodes.risk_tolerance is None


@pytest.mark.parametrize(
    ("chance", "utilities", "sign", "size"),
    [
        (0.5, [[1e6 - 100, 1e6 + 100], [0, 0]], 1, 200),  # The spread counts, and the size does not.
        (1e-4, [[-1e6, 0], [-500, -500]], 1, 2e5),  # A rare disaster shows at a mild attitude.
        (0.5, [[-0.3, 0.1], [0, 0]], -1, 0.5),  # The best option is certain, so the other's spread counts.
        (0.5, [[3, 3], [0, 0]], 1, 10),
    ],
)
def test_the_first_tolerance_goes_by_the_spread(chance, utilities, sign, size):
    engine = Engine(diagram(D=("", 2), Luck=("", [chance, 1 - chance]), U=("D Luck", utilities)))
    assert first_tolerance(engine, {}, engine.posteriors().strategy, sign, lambda _: None) == size


def test_a_weight_that_takes_the_unit_away_is_named(user):
    user.open(with_utility(example("oil-wildcatter"), "0.5 * Profit + 2 * [Test fee]"))
    reason = "Value has no unit, since a weight may turn k$ into something else."
    assert reason in user.text_in(user.section(PolicySection))
    user.select("Value")
    section = user.section(UtilityUnitSection)
    assert section.reason.text() == reason
    user.push("Keep k$ as its unit")
    assert total_unit(user.network.nodes) == "k$" and not section.reason.isVisible()


def test_a_unit_is_typed_beside_the_utility(user):
    user.open(therapy())
    user.select("Cost")
    user.retype(user.section(UtilityUnitSection).unit, "US $")
    assert user.network.nodes.named("Cost").unit == "US $"


def test_the_command_line_gives_the_premium_and_the_criteria(tmp_path, capsys):
    path = tmp_path / "therapy.bayesgui"
    bayesgui.save(with_utility(therapy(), "20000 * QALY - Cost").with_risk_tolerance(50000), path)
    main(["query", str(path), "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["certainty_equivalent"] == answer["expected_utility"] == pytest.approx(168119, abs=0.5)
    assert answer["risk_premium"] == pytest.approx(169000 - answer["certainty_equivalent"])
    assert answer["utilities"]["QALY"] == {"value": 8.7, "unit": "years"}
    main(["query", str(path)])
    assert "Certainty equivalent = 168,119 €\nMean = 169,000 €" in capsys.readouterr().out
