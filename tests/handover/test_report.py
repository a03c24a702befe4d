"""The parts of a report that need no window."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bayesgui
from bayesgui.handover.report import nodes, results
from bayesgui.handover.report.blocks import Cell, Table, words
from bayesgui.handover.report.svg import svg_figure
from bayesgui.inference.named import evidence_from
from bayesgui.model import Finding, FindingKind, Kind, Look, Network, Node, Nodes
from bayesgui.model import Table as Probabilities
from bayesgui.model.edits import handing, kinds, structure
from bayesgui.model.handover import ReportPart
from bayesgui.resources import resource
from tests.support.hybrid_diagrams import with_decision
from tests.support.networks import ids
from tests.support.quantities import written
from tests.support.reports import pictures, plain_report, text_of


def computer():
    return bayesgui.load(resource("examples", "01-computer-failure.bayesgui"))


def test_only_the_chosen_parts_are_written_and_the_findings_always_are():
    text = text_of(plain_report(handing.report_on(computer(), [ReportPart.NODES])))
    assert (
        "before anything is observed" in text and "Nodes and their numbers" in text and "Results" not in text
    )


def test_each_node_says_where_its_numbers_came_from_and_never_the_folder(tmp_path):
    cases = tmp_path / "survey.csv"
    cases.write_text("Rain,Lawn\n" + "yes,wet\n" * 4 + "no,dry\n" * 5 + "no,wet\n" * 2)
    rain = Node("Rain")
    lawn = Node("Lawn", ("wet", "dry"), (rain.id,), Probabilities.uniform([2, 2]), notes="Seen at <dawn>")
    network = bayesgui.learn(cases, Network(Nodes([rain, lawn])))
    network = network.with_nodes(
        kinds.blank_node("Wind", Kind.CHANCE), Node("Sun", definition=Probabilities([0.3, 0.7]))
    )
    html = plain_report(network, imported_from="old.net")
    sources = dict(re.findall(r"<h3>(\w+)</h3>.*?(Source: [^<]*)", html, re.S))
    assert sources["Lawn"] == "Source: learned from 11 cases. The model last learned from “survey.csv”."
    assert "placeholders" in sources["Wind"] and "typed" in sources["Sun"] and "“old.net”" in sources["Sun"]
    assert "Seen at &lt;dawn&gt;" in html and Path(tmp_path).name not in html


def test_a_large_model_is_cut_at_its_longest_tables_and_says_so(monkeypatch):
    monkeypatch.setattr(nodes, "_MOST_CELLS", 200)
    monkeypatch.setattr(nodes, "_MOST_NODES", 7)
    monkeypatch.setattr(results, "_MOST_ROWS", 9)
    causes = [Node(f"C{i}", definition=Probabilities([0.2, 0.8])) for i in range(6)]
    effect = Node("E", parents=tuple(c.id for c in causes), definition=Probabilities(np.full([2] * 7, 0.5)))
    text = text_of(plain_report(Network(Nodes([*causes, effect, Node("Last")]))))
    assert "the first 4 of 8 nodes" in text and "the first 7 of 8 nodes" in text and "Last" not in text
    assert "Only the first 23 of 64 rows" in text and text.count("0.2 | 0.8") == 6
    assert text.count("0.5 | 0.5") == 23


def test_a_wide_table_goes_in_bands_that_each_have_the_labels():
    row = [words("label"), *(Cell(str(number)) for number in range(19))]
    bands = list(Table(row, [row]).bands())
    assert [len(band.header) for band in bands] == [8, 8, 6]
    assert [cell for band in bands for cell in band.rows[0][1:]] == row[1:]
    assert {band.rows[0][0] for band in bands} == {row[0]}


def test_users_text_stays_text():
    network = computer()
    network = structure.describe(
        network, ids(network, "Light"), name="<img src=a>", notes="</article><script>"
    )
    html = plain_report(replace(network, description="<b>&amp;"))
    assert not re.search("<img|<script|</article|<b>", html) and "<b>&amp;" in text_of(html)


def test_a_drawing_is_rounded_only_where_it_is_in_pixels():
    shapes = "".join(
        f'<g transform="matrix({scale},0,0,{scale},3,4)"><path d="M0.123,0 L1,{scale}.987"/></g>'
        for scale in (1, 200)
    )
    source = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 20">{shapes}<text>a\x07</text></svg>'
    figure = svg_figure(source.encode(), "")
    assert b'"M0.1,0L1,2"' in figure.data and b"M0.123,0 L1,200.987" in figure.data and figure.width == 30


def test_a_rounded_rectangle_is_written_as_one():
    path = (
        "M80,63.5 C80,61.8 81.3,60.5 83,60.5 L127,60.5 C128.6,60.5 130,61.8 130,63.5 L130,69.5 "
        "C130,71.1 128.6,72.5 127,72.5 L83,72.5 C81.3,72.5 80,71.1 80,69.5 L80,63.5 Z "
    )
    for drawn, expected in (
        (path, b'<rect x="80" y="60.5" width="50" height="12" rx="3" ry="3" />'),
        (path.replace("L127,60.5", "L127,55"), b"<path"),
    ):
        assert expected in svg_figure(f'<svg viewBox="0 0 9 9"><path d="{drawn}"/></svg>'.encode(), "").data


def with_findings(network, findings):
    return replace(network, evidence=evidence_from(network.flat.nodes, findings, {}))


@pytest.mark.parametrize(
    ("findings", "given", "has_table"),
    [
        ({}, "With no findings", False),
        ({"Light": "fails"}, "With this finding", False),
        ({"Light": "fails", "Computer": "fails"}, "With these findings", True),
    ],
)
def test_a_worksheet_asks_its_question_and_keeps_a_table_unless_that_is_the_answer(
    findings, given, has_table
):
    network = with_findings(computer(), findings)
    text = text_of(plain_report(handing.hide_until_guessed(network, {ids(network, "Malfunction")})))
    assert f"{given}, what is the chance that Malfunction = yes?\nAnswer:  %" in text
    own = text.partition("\nMalfunction\n")[2].partition("\nLight\n")[0]
    assert ("0.2 | 0.8" in own) == has_table != ("they are the answer" in own)


@pytest.mark.parametrize(("findings", "count"), [({"Light": "fails"}, 2), ({}, 3)])
def test_a_worksheet_asks_again_in_each_scenario(findings, count):
    network = with_findings(computer(), findings)
    light = network.nodes.named("Light")
    seen, forced = (
        {light.id: Finding.of_state(light, light.state_index("fails"), kind)}
        for kind in (FindingKind.OBSERVED, FindingKind.INTERVENTION)
    )
    network = replace(network, scenarios={"Seeing": seen, "Doing": forced})
    text = text_of(plain_report(handing.hide_until_guessed(network, {ids(network, "Electricity")})))
    assert text.count("what is the chance that Electricity = fails?") == count
    assert f"{count - 1}. In the scenario “Seeing”, with Light = fails, what" in text
    assert f"{count}. In the scenario “Doing”, with do(Light = fails), what" in text
    assert "0.1 | 0.9" in text and "they are the answer" not in text


def test_a_worksheet_names_no_source_but_owns_up_to_placeholders():
    network = computer()
    network = handing.hide_until_guessed(network, {ids(network, "Malfunction")})
    assert "Source" not in text_of(plain_report(network))
    network = structure.add_node(
        network, Node("Fuse", definition=Probabilities.uniform([2], review=True)), Look()
    )
    assert re.findall(r"Source: \w+", text_of(plain_report(network))) == ["Source: none"]


def test_a_curve_is_dashed_only_where_the_findings_have_moved_it_and_never_for_a_hidden_node():
    network = with_findings(
        bayesgui.load(resource("examples", "18-project-risk.bayesgui")), {"Bore hole": "soft"}
    )
    html = plain_report(handing.hide_until_guessed(network, {ids(network, "Total cost")}))
    parts = {part.partition("</h3>")[0]: part for part in html.split("<h3>")}
    for name, is_moved in (("Foundations", True), ("Steel cost", False)):
        assert ("dasharray" in pictures(parts[name])[0]) == ("dashed curve" in parts[name]) == is_moved
    assert "Formula" in parts["Total cost"] and not pictures(parts["Total cost"])
    assert "what is the mean of Total cost?" in html


def test_numbers_have_a_true_minus_and_stay_with_their_units_but_notes_stay_as_typed():
    network = bayesgui.load(resource("examples", "22-oil-wildcatter.bayesgui"))
    html = plain_report(structure.describe(network, ids(network, "Oil"), notes="About -3 k$"))
    assert re.findall(r"[ >]-\d.{4}", html) == [" -3 k$<"]
    assert html.count(">−10<") == 2 and "22.5\xa0k$" in html


def test_a_decision_and_the_accuracy_are_told_in_whole_sentences():
    text = text_of(
        plain_report(
            with_decision(written("X = LogNormal(3, 1)", "Y = X * X + Uniform(0, 1)"), "D", ["go", "stay"])
        )
    )
    assert (
        "A decision. Its options are go and stay." in text
        and "(the figure after ±) may be off by up to" in text
    )


def test_the_results_open_with_the_advice_unless_the_decision_is_made():
    network = bayesgui.load(resource("examples", "22-oil-wildcatter.bayesgui"))
    assert "Results\nChoose Test = test. The best choice for Drill turns on" in text_of(plain_report(network))
    text = text_of(plain_report(with_findings(network, {"Test": "no test"})))
    assert "Results\nChoose Drill = drill. The best policy has an expected utility of 20 k$." in text


def test_a_quantity_takes_a_row_for_each_answer():
    network = written("X = Normal(100, 20)", "Y = X + Normal(0, 20)")
    header = "Mean ± sd | 5% quantile | Median | 95% quantile"
    text = text_of(plain_report(network))
    assert f"Quantity | {header}\nX | 100 ± 20 | 67 | 100 | 133\n" in text and "Source" not in text
    text = text_of(plain_report(with_findings(network, {"Y": 140})))
    assert "X | Prior | 100 ± 20 | 67 | 100 | 133\n | With the findings | 120 ± 14 | 97 | 120 | 143\n" in text


def test_a_single_value_beside_a_curve_is_given_its_chance():
    text = text_of(plain_report(written("Delay = if(Uniform(0, 1) < 0.3, Uniform(2, 8), 0)")))
    assert "The chance of exactly 0 is 70" in text
