"""Every field reads and shows numbers as the system's locale writes them."""

import pytest
from PySide6.QtWidgets import QApplication

from bayesgui.panels.explain.estimate import EstimateSection
from bayesgui.panels.table.section import TableSection
from tests.support.networks import ids, rows
from tests.support.reports import report_of, text_of
from tests.support.user import texts

# The marks for thousands and for decimals, and how the first is typed.
LOCALES = [
    ("C", ",", ".", ","),
    ("en_US", ",", ".", ","),
    ("de_DE", ".", ",", "."),
    ("fr_FR", "\u202f", ",", " "),
]
pytestmark = pytest.mark.parametrize(("locale", "group", "point", "typed"), LOCALES)


@pytest.fixture
def local(set_locale, locale, computer):
    set_locale(locale)
    return computer


def test_utilities(local, group, point, typed):
    local.press("U")
    local.type("Worth\n")
    local.drag(local.handle("Light"), local.title("Worth"))
    view = local.section(TableSection).view
    local.click(local.cell(view, 0, 1))
    local.type(f"-85{typed}000\n2{typed}650{typed}000{point}5\n")
    assert rows(local.network, "Worth") == [[-85_000], [2_650_000.5]]
    assert [line[1] for line in texts(view)] == [f"-85{group}000", f"2{group}650{group}000{point}5"]
    before = local.network
    local.press("F2", "Return", "Ctrl+A", "Ctrl+C", "Ctrl+V")
    assert QApplication.clipboard().text() == f"-85000\n2650000{point}5\n" and local.network is before
    report = report_of(local)
    assert f"an expected utility of 1{group}884{group}200." in report and "e+" not in text_of(report)


def test_probabilities(local, group, point, typed):
    local.select("Light")
    view = local.section(TableSection).view
    local.click(local.cell(view, 0, 1))
    local.type("0,125\n0.125\n")
    assert rows(local.network, "Light") == [[0.125, 0.875]] * 2
    assert texts(view)[0][1] == f"0{point}125" and local.reads("Light")[0] == f"12{point}5%"


def test_edges_and_values(local, group, point, typed):
    local.select("Light")
    field = local.number_the_states().field
    local.retype(field, f"1{point}125; 65{typed}000; 2{typed}000{typed}000\n")
    assert local.network.nodes.named("Light").spans == ((1.125, 65_000), (65_000, 2_000_000))
    assert field.text() == f"1{point}125;  65{group}000;  2{group}000{group}000"
    assert local.canvas.frame().card(ids(local.network, "Light")).footer.startswith(f"mean 752{group}500 ")
    local.press("F6", "V")
    local.type(f"70{typed}000\n")
    assert local.reads("Light") == ["0%", "100%"]


def test_counts(local, group, point, typed):
    local.command("estimate a number")
    section = local.section(EstimateSection)
    local.retype(section.proportion.trials.field, f"2{typed}000")
    local.retype(section.proportion.successes.field, "590")
    assert section.proportion.estimate().mle == 0.295
    local.push("Use the posterior as the prior")
    assert section.proportion.beta.field.text() == f"1{group}411"
