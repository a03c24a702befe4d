"""What a newcomer types in the wrong place, or calls by another name, still leads to the right one."""

import pytest

from bayesgui.panels.analyse.checks import ChecksSection
from bayesgui.panels.table.section import TableSection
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
