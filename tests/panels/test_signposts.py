"""What a newcomer types in the wrong place, or calls by another name, still leads to the right one."""

import pytest

import bayesgui
from bayesgui.panels.analyse.checks import ChecksSection
from bayesgui.panels.analyse.diagnosis import FaultsSection
from bayesgui.panels.handover.picker import SetPicker
from bayesgui.panels.table.section import TableSection
from bayesgui.resources import resource
from tests.inference.test_limited_memory import diagram
from tests.support.networks import drawn


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("=50000 - Cost", "Formula under “Utility ▾”"),
        ("2 * Cost", "choose Formula"),
        ("lots", "is not a number"),
    ],
)
def test_a_formula_in_a_utility_cell_is_pointed_to_its_place(user, typed, said):
    user.open(diagram(A=("", [0.4, 0.6]), U=("A", [1, 2])))
    user.select("U")
    section = user.section(TableSection)
    user.click(user.cell(section.view, *section.model.position(0, 0)))
    user.type(f"{typed}\n")
    assert said in user.text_in(section) and user.button("Utility ▾", section)


def test_the_finder_knows_the_word_diagnose(user):
    user.open(drawn("A>B"))
    user.command("diagnose")
    assert user.window.panel.section(ChecksSection).isVisible()
    assert "Diagnose" not in user.text_in(user.window.panel)


def test_with_faults_diagnose_leads_to_their_ranking(user):
    user.open(bayesgui.load(resource("examples", "17-car-trouble.bayesgui")))
    user.menu("Analyse", "What to check next")
    assert "choose Analyse → Diagnose" in user.text_in(user.window.panel)
    user.command("diagnos")
    assert user.window.panel.section(FaultsSection).list.isVisible()


def test_the_command_for_a_worksheet_asks_what_to_guess_only_once(user):
    user.open(drawn("Rain>Lawn"))
    user.command("worksheet")
    user.type("lawn\n")
    user.press("Esc")
    assert "It asks for Lawn." in user.text_in(user.window.panel)
    user.menu("File", "Export", "Worksheet…")
    assert not any(picker.isVisible() for picker in user.window.findChildren(SetPicker))
