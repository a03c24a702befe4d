"""What the window tells someone who builds a model with time without the manual."""

from PySide6.QtCore import QPoint

from bayesgui.model import Look, Network, Node, Nodes, Table, Timing
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.problems import problems
from bayesgui.panels.evidence_grid.editor import EvidenceGrid
from bayesgui.panels.explain.history import HistorySection
from bayesgui.panels.formula.writing import FormulaWriter
from bayesgui.panels.selection.time import TimelineSection
from bayesgui.panels.table.section import TableSection
from tests.support.time_models import cohort, umbrella


def formula_of(user, name):
    nodes = user.network.nodes
    assert nodes.named(name).timing is Timing.END
    return formula_texts(nodes, nodes.named(name))[0]


def test_rows_copied_from_the_start_are_to_review_so_the_dead_do_not_get_well_unseen(user):
    health = Node("Health", ("well", "ill", "dead"), (), Table([1, 0, 0]))
    user.open(Network(Nodes([health]), looks={health.id: Look((0, 0))}))
    user.select("Health")
    user.command("dynamic model")
    user.click(user.cell(user.section(TableSection).view, 0, 2))
    user.type("0.1\n")
    (problem,) = problems(user.network.nodes)
    assert problem.text.endswith("2 placeholder rows to review") and problem.row == 1
    assert user.canvas.frame().card(health.id).flagged


def test_the_steps_in_a_state_are_counted_without_a_formula(user):
    user.open(cohort(3))
    user.select("Health")
    user.push("Total ▾")
    user.choose("Count of the steps with Health = ill")
    assert formula_of(user, "Time Health is ill") == "steps(Health = ill)"
    assert user.notice == "Added Time Health is ill, which comes after the last step."
    assert user.canvas.visible_area().contains(user.canvas.scene.bounds(user.document.selection.nodes))
    user.click(user.arc("Health", "Time Health is ill"))
    assert "The formula of Time Health is ill depends on Health." in user.text_in(user.window.panel)
    user.press("Ctrl+Z")
    assert len(user.network.nodes) == 2


def test_the_finder_adds_a_discounted_total_whose_quantiles_are_rounded(user):
    user.open(cohort(3))
    user.double_click(user.at(30, 30))
    user.type("Cost = 900 * (Health = well)\n")
    user.command("total discounted")
    assert formula_of(user, "Discounted Cost") == "discounted(Cost)"
    # Those who stay well cost 900 + 900 / 1.03 + 900 / 1.03², which is 2,622.1227.
    assert "between 900 and 2,622 " in user.text_in(user.window.panel)


def test_first_guesses_at_a_total_are_told_what_to_write(user):
    user.open(cohort(3))
    user.double_click(user.at(30, 30))
    user.type("Bill = 1\n")
    writer = user.section(TableSection).findChild(FormulaWriter)
    for text, advice in [("sum(2)", "write total("), ("Worth", "is a utility"), ("2^t", "discounted(")]:
        user.retype(writer.field, f"{text} \n")
        assert advice in writer.fault.text()
    user.press("Escape")


def test_a_new_discount_is_not_called_an_edit_of_the_utility(user):
    user.open(cohort(3))
    user.press("PgDown")
    user.retype(user.section(TimelineSection).discount, "25\n")
    assert "year 2 counts 64.0% as much as year 0" in user.section(TimelineSection).meaning.text()
    user.command("results")
    assert "Changing the discount moved" in user.text_in(user.window.panel)


def test_a_heading_of_the_grid_goes_to_its_step_and_findings_are_not_called_steps(user):
    user.open(umbrella())
    user.press("Ctrl+E")
    grid = user.window.findChild(EvidenceGrid)
    header = grid.view.horizontalHeader()
    user.click(user.within(header.viewport(), QPoint(header.sectionViewportPosition(3) + 20, 8)))
    assert user.document.in_view.step == 3
    assert grid.hint.text() == "Type a state, such as yes, or paste."
    user.observe("Umbrella", "yes")
    assert user.button("▾ FINDING BY FINDING", user.section(HistorySection))
