"""Quantities in the side panel, the lists and the exports."""

import csv
import io
from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from bayesgui import formats
from bayesgui.document.answers import Answer, Answerer
from bayesgui.errors import BayesError
from bayesgui.formats import results
from bayesgui.formats.typed_findings import parse_range
from bayesgui.inference import Engine
from bayesgui.inference.beliefs import Approximation
from bayesgui.model import Finding, Watch
from bayesgui.model.edits import appearance, scenarios, watching
from bayesgui.model.edits.findings import set_finding
from bayesgui.model.ranges import Range
from bayesgui.panels.analyse.comparison import ComparisonSection
from bayesgui.panels.curve_box import CurveBox
from bayesgui.panels.results.moved import MovedSection
from bayesgui.panels.results.watching import WatchingSection
from bayesgui.panels.selection.curve import CurveSection
from bayesgui.panels.selection.value import ValueSection
from bayesgui.progress import unwatched
from bayesgui.widgets.charts.curve_painting import x_of
from bayesgui.wording import Notation
from tests.support.curves import exam, face, findings, on_curve
from tests.support.networks import ids
from tests.support.quantities import written
from tests.support.reports import plain_report
from tests.support.user import texts


def scored(network, score=190):
    node = network.nodes.named("Score")
    return set_finding(network, node.id, Finding.of_value(node, score))


def on_view(user, view, value):
    user.window.panel.ensureWidgetVisible(view)
    return user.within(view, QPoint(round(x_of(view.plot_box(), view.plot, value)), 40))


@pytest.mark.parametrize(
    ("text", "between"),
    [
        ("1,900.5 m2", Range(1900.5, 1900.5)),
        ("= −3", Range(-3, -3)),
        ("1e-3", Range(0.001, 0.001)),
        (">190m2", Range(low=190, is_strict=True)),
        ("at most 5", Range(high=5)),
        ("≥ 5", Range(low=5)),
        ("5..", Range(low=5)),
        ("-5..-2", Range(-5, -2)),
        ("-5--2", Range(-5, -2)),
        ("180 m2 to 200 m2", Range(180, 200)),
        ("between 1.5 and 2", Range(1.5, 2)),
    ],
)
def test_a_range_is_read_as_people_write_it(text, between):
    assert parse_range(text, "m2") == between


@pytest.mark.parametrize(
    "text", ["", "..", ">", "5 km", "1..2..3", "0...5", "9..1", ">1..2", "nan", "5%", "5-"]
)
def test_what_is_no_range_is_refused(text):
    with pytest.raises(BayesError):
        parse_range(text, "m2")


def test_a_range_follows_the_locale(monkeypatch):
    monkeypatch.setattr("bayesgui.wording._notation_source", lambda: Notation(",", "."))
    assert parse_range("1.000..2.000,5") == Range(1000, 2000.5)


def test_the_panel_takes_values_ranges_and_interventions(user):
    user.open(exam())
    user.select("Score")
    user.press("V")
    user.type("180..200 pt\n")
    assert findings(user) == ["Score between 180 and 200 pt"]
    section = user.section(ValueSection)
    user.retype(section.field, "190\n")
    user.push("Intervene", section)
    assert findings(user) == ["do(Score = 190 pt)"]
    user.retype(section.field, ">3\n")
    assert section.refusal.text() == "“Score” can be forced to one value, but not to a range."
    user.push("Retract the value", section)
    user.select("Noise")
    user.retype(section.field, "20\n")
    assert findings(user) == ["do(Noise = 20)"]
    assert face(user, "Score").summary == "150 ± 27 pt"


def test_the_list_of_findings_takes_typed_values(user):
    user.open(exam())
    user.press("Ctrl+I")
    user.type("tries>=2\n")
    user.type("scor\n")
    user.type("190\n")
    assert findings(user) == ["Tries ≥ 2", "Score = 190 pt"]


def test_a_threshold_is_dragged_typed_undone_and_saved(user, tmp_path):
    user.open(exam())
    user.select("Talent")
    section = user.section(CurveSection)
    assert [label.text() for label in section.quantiles] == ["65", "75", "90", "100", "110", "125", "135"]
    view = section.box.view
    user.drag(on_view(user, view, 90), on_view(user, view, 130))
    assert section.box.tail.text() == face(user, "Talent").tail == "above 130: 2.3%"
    user.press("Left")
    assert section.field.text() == ">128"
    user.press("Ctrl+Z", "Ctrl+Z")
    assert face(user, "Talent").tail == ""
    user.retype(section.field, "<85 pt\n")
    assert section.box.tail.text() == "below 85: 15.9%"
    formats.save(user.network, tmp_path / "exam.bayesgui")
    saved = formats.read(tmp_path / "exam.bayesgui").network
    assert saved.look(ids(saved, "Talent")).threshold == Range(high=85, is_strict=True)
    user.document.view_state.hide([user.network.nodes.named("Talent")])
    assert not any(letter.isdigit() for letter in user.text_in(section))


def test_results_speak_in_the_unit(user):
    network = exam()
    user.open(watching.watch(network, [Watch(ids(network, "Talent"))]))
    user.click(on_curve(user, "Score", 190))
    moved = user.section(MovedSection).list.lines
    assert [(line.name, line.before, line.figure) for line in moved] == [
        ("Talent", "100.0", "125.7 pt"),
        ("Practice", "50.0", "61.4"),
    ]
    section = user.section(WatchingSection)
    assert (section.list.lines[0].figure, section.list.lines[0].change) == ("125.7 ± 9.0 pt", "▲ 25.7")
    box = section.findChild(CurveBox)
    user.click(on_view(user, box.view, 140))
    assert box.tail.text() == "above 140: 5.6%"
    user.window.outline_dock.show()
    user.settle()
    line = user.window.outline.topLevelItem(0)
    assert (line.text(1), line.text(3)) == ("125.7 ± 9.0 pt", "100.0 → 125.7 pt")


def test_scenarios_are_compared_by_their_curves(user):
    network = exam()
    network = scenarios.add(network, "High", scored(network).evidence)
    user.open(watching.watch(scored(network, 120), [Watch(ids(network, "Talent"))]))
    section = user.section(ComparisonSection)
    assert texts(section.view)[:2] == [
        ["Talent, mean (pt)", "125.7", "80.7"],
        ["Talent, sd (pt)", "9.0", "9.0"],
    ]
    assert "125.7 ± 9.0 pt in “High” against 80.7 ± 9.0 pt" in section.sentence.text()
    assert len(face(user, "Talent").plot.compared) == 2


def test_exports_give_figures_curves_and_formulas():
    network = scored(exam())
    network = appearance.set_threshold(network, ids(network, "Talent"), Range(low=140, is_strict=True))
    engine = Engine(network)
    posteriors = engine.infer(network.evidence)
    rows = list(csv.DictReader(io.StringIO(results.posteriors_csv(posteriors)[1:])))
    assert (rows[0]["node"], rows[0]["state"], rows[0]["unit"]) == ("Talent", "mean", "pt")
    assert float(rows[0]["value"]) == pytest.approx(125.714, abs=0.05)
    page = plain_report(network).replace("\xa0", " ")
    for text in (
        "125.7 ± 9.0 pt",
        "Normal(Talent + Practice, Noise)",
        "Unit: pt",
        "The curve of Talent",
        "5.6%",
        "Density",
    ):
        assert text in page
    assert "any value" not in page


def test_rough_priors_are_refined_and_kept():
    network = exam()
    answerer = Answerer()
    first = answerer.solve(network, Answer(network), unwatched)
    better, rough = copy(first.priors), copy(first.priors)
    rough.approximation = Approximation(np.zeros(5), 0.0, 0, lambda progress: better, has_better=True)
    assert replace(first, priors=rough, posteriors=rough).refined(unwatched).priors is better
    waiting = replace(first, priors=rough)
    assert waiting.worth_refining
    refined = waiting.refined(unwatched)
    assert refined.exact and not refined.worth_refining
    assert answerer.solve(scored(network), refined, unwatched).priors is better


def test_the_status_bar_says_plainly_how_exact_the_quantities_are(user):
    user.open(written("Cost = PERT(1, 2, 6) * Uniform(1, 2)"))
    summary = user.window.status.summary
    assert summary.text() == "1 node · no arcs · nearly exact"
    assert "may be off by up to 1% of that spread" in summary.toolTip()
