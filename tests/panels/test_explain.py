import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog

import bayesgui
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.painting.links import link_shapes
from bayesgui.document.view_state import Page
from bayesgui.model.edits import structure
from bayesgui.panels.explain.bayes_rule import BayesRuleSection
from bayesgui.panels.explain.case import CaseSection
from bayesgui.panels.explain.equivalence import EquivalenceSection
from bayesgui.panels.explain.estimate import EstimateSection
from bayesgui.panels.explain.factorisation import FactorisationSection
from bayesgui.panels.explain.history import HistorySection
from bayesgui.panels.explain.independences import IndependencesSection
from bayesgui.panels.explain.paths import PathsSection
from bayesgui.panels.table.section import TableSection
from tests.support.networks import drawn, example, ids, names, rows


def lit_arcs(user):
    nodes = user.network.nodes
    return {f"{nodes[a].name}>{nodes[b].name}" for a, b in user.canvas.frame().emphasis.arc_colours}


def test_explaining_away_is_linked_told_and_plotted(computer):
    assert not computer.canvas.frame().emphasis.links
    computer.observe("Computer", "fails")
    computer.observe("Light", "fails")
    links = computer.canvas.frame().emphasis.links
    [shape] = link_shapes(computer.canvas.scene, links, computer.canvas.visible_area())
    [top] = curves.midpoints(shape.line)
    assert [link.relation.label for link in links] == ["explains away"] and top[1] < computer.box(
        "Malfunction"
    ).top()
    computer.select("Malfunction")
    section = computer.section(HistorySection)
    assert section.plot.series["Malfunction = yes"] == pytest.approx([0.2, 0.578947, 0.322034], abs=1e-6)
    assert "Light = fails lowered it from 57.9% to 32.2%" in computer.text_in(computer.window.panel)
    computer.observe("Electricity", "fails")
    assert "Now it cannot matter." in computer.text_in(section)
    computer.push("Clear evidence")
    assert not section.isVisible()


def test_a_ripple_follows_a_click_unless_it_is_turned_off(computer):
    computer.observe("Light", "fails")
    expected = [
        (ids(computer.network, "Electricity", "Light"), True),
        (ids(computer.network, "Electricity", "Computer"), False),
    ]
    assert [(hop.arc, hop.backwards) for hop in computer.canvas.ripple.hops] == expected
    computer.command("ripple")
    computer.observe("Computer", "fails")
    assert computer.canvas.ripple.hops == [] and computer.workspace.settings.get().turned_off == ["RIPPLE"]


def test_hovering_a_state_previews_it_and_changes_nothing(computer, qtbot):
    def previewed():
        return computer.canvas.frame().card(ids(computer.network, "Malfunction")).previewed

    computer.hover(computer.at(30, 700))
    computer.hover(computer.state("Computer", "fails"))
    qtbot.waitUntil(lambda: bool(previewed()))
    assert previewed()[0] == pytest.approx(0.578947, abs=1e-6) and computer.reads("Malfunction")[0] == "20.0%"
    computer.hover(computer.at(30, 700))
    assert not previewed() and not computer.document.history.done
    computer.observe("Electricity", "fails")
    computer.hover(computer.state("Light", "works"))
    qtbot.waitUntil(lambda: "cannot both be true" in computer.window.status.hint.text())


def test_paths_light_up_and_blockers_are_marked(user):
    user.open(drawn("Z>X>Y Z>Y X>C>D Y>C"))
    user.push("Paths")
    user.select("X", "Y")
    section = user.section(PathsSection)
    assert lit_arcs(user) == {"X>Y", "Z>X", "Z>Y"} and user.tags() == {"C": "blocks (collider)"}
    assert "No further knowledge would separate them" in user.text_in(section)
    user.click(user.cell(section.adjustments, 0))
    assert names(user.network, user.network.given) == {"Z"} and user.tags()["Z"] == "blocks (diverging)"
    user.observe("D", "s0")
    assert "C is a common effect (collider), and knowing D, which follows" in user.text_in(section)


def test_two_sets_and_a_separator(user):
    user.open(drawn("A>M B>M>Y>Z"))
    user.select("A", "B", "Z")
    section = user.section(PathsSection)
    user.click(user.cell(section.first, section.first.texts().index("Z")))
    assert "{A, B} and Z are linked (d-connected)" in section.verdict.text()
    user.click(user.cell(section.separators, 0))
    assert (
        "are independent" in section.verdict.text()
        and len(user.network.given) == 1
        and not user.network.evidence
    )


def test_a_given_mark_steers_d_separation_and_is_undone(computer):
    computer.select("Computer")
    computer.press("G")
    computer.push("d-separation")
    computer.select("Malfunction")
    assert computer.tags()["Light"] == "d-connected" and not computer.document.modified
    computer.push("given Computer  ×")
    assert computer.tags()["Light"] == "d-separated"
    computer.press("Ctrl+Z")
    assert computer.tags()["Light"] == "d-connected"


def test_the_factorisation_a_case_and_an_independence(user):
    user.open(example("factorisation"))
    user.push("Explain ▾")
    user.choose("Structure")
    assert "1 + 2 + 2 + 4 + 2 = 11 in this network, against 31" in user.text_in(
        user.section(FactorisationSection)
    )
    case = user.section(CaseSection)
    user.click(user.cell(case.view, 4))
    user.choose("yes")
    assert case.product.text() == "0.7 × 0.75 × 0.9 × 0.95 × 0.2 = 0.089775"
    independences = user.section(IndependencesSection).list
    user.click(user.cell(independences, independences.texts().index("D ⊥ A and E")))
    assert "D and {A, E} are independent, given B and C." in user.section(PathsSection).verdict.text()


def test_names_in_formulas_stay_text(computer):
    computer.document.apply("Rename", lambda n: structure.describe(n, ids(n, "Light"), name="<img src=x>"))
    assert "<img" not in computer.section(FactorisationSection).formula.text()


def test_the_essential_graph_and_another_file(computer, tmp_path, monkeypatch):
    section = computer.section(EquivalenceSection)
    computer.push("Essential graph")
    assert computer.canvas.frame().emphasis.headless == {ids(computer.network, "Electricity", "Light")}
    bayesgui.save(drawn("Light>Electricity>Computer>Malfunction"), other := tmp_path / "other.bayesgui")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(other)], ""))
    computer.push("a file…")
    assert section.verdict.text() == "Not equivalent to other.bayesgui."
    assert (
        section.differences.text()
        == "Only this network has the v-structure Electricity → Computer ← Malfunction."
    )
    computer.push("Close")
    assert not computer.canvas.frame().emphasis.headless


def test_bayes_rule_follows_the_canvas_and_the_lists(computer):
    computer.command("bayes")
    computer.select("Malfunction")
    computer.observe("Computer", "fails")
    computer.observe("Light", "fails")
    section = computer.section(BayesRuleSection)
    assert all(figure in section.formula.text() for figure in ("0.345455 × 0.578947", "0.621053", "0.322034"))
    assert [count for count, _ in section.tree.levels[2]] == [2000, 3789, 4211, 0]
    section.picker.result.setFocus()
    computer.press("Down")
    assert "about 3,789 show Light = works" in section.frequencies.text()


def test_ten_positives_then_ninety_negatives(user):
    user.open(example("tumour-test"))
    repeats = user.section(BayesRuleSection).repeats
    user.retype(repeats.results, "10+")
    assert "1 − 1.1e-17" in repeats.outcome.text()
    user.type(" 90-")
    assert "2.2e-163" in repeats.outcome.text() and len(repeats.plot.series["Tumour = yes"]) == 101


def test_a_mistyped_first_result_is_explained(user):
    user.open(example("tumour-test"))
    repeats = user.section(BayesRuleSection).repeats
    user.retype(repeats.results, "p")
    assert repeats.outcome.isVisible() and "“p” is not a result" in repeats.outcome.text()


def figures(section):
    return {name.text: value.text for name, value in section.figures.lines}


def test_the_bundled_estimates(computer):
    section = computer.section(EstimateSection)
    for title, name, value in [
        ("Cilantro", "Likelihood at the MLE", "0.0799875"),
        ("Readers who clap", "95% credible interval", "0.234248 to 0.260991"),
        ("A dog’s weight", "Population sd", "1.651935"),
        ("A dog’s weight, with a vague prior", "Posterior mean", "14.925"),
        ("A dog’s weight, with a firm prior", "Posterior mean", "14.34969"),
    ]:
        computer.push("Examples ▾")
        computer.choose(title)
        assert figures(section)[name] == value
    computer.push("Use the posterior as the prior")
    assert figures(section)["Posterior mean"] == "14.34969" and section.mean.data.text() == ""


def test_sliders_move_the_curves_and_bad_counts_are_named(computer):
    section = computer.section(EstimateSection)
    slider = section.proportion.trials.slider
    start = computer.within(slider, QPoint(8, slider.height() // 2))
    computer.drag(start, start + QPoint(slider.width() // 2, 0))
    assert (
        80 < section.proportion.estimate().trials < 130
        and figures(section)["Maximum likelihood (MLE)"] == "0"
    )
    computer.retype(section.proportion.successes.field, "500")
    assert "Successes must be from 0 to the number of trials" in computer.text_in(section)


def test_an_estimate_goes_back_into_its_cell_as_one_step(computer):
    computer.select("Light")
    computer.click(computer.cell(computer.section(TableSection).view, 1, 1))
    computer.push("More")
    computer.choose("Estimate this cell from counts…")
    computer.type("18")
    computer.retype(computer.window.panel.section(EstimateSection).proportion.successes.field, "4")
    computer.push("Write the mean, 0.25, into the table")
    assert (
        rows(computer.network, "Light") == [[1, 0], [0.25, 0.75]] and len(computer.document.history.done) == 1
    )
    assert computer.window.panel.page == Page.ESTIMATE
