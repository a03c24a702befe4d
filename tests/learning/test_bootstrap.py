import multiprocessing

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError
from bayesgui.cli import main
from bayesgui.document.bootstrap_run import BootstrapRun
from bayesgui.learning.structure.bootstrap import _resample, supports
from bayesgui.learning.structure.columns import Columns
from bayesgui.other_process import results_of
from bayesgui.panels.data.support import SupportSection
from tests.learning.test_structure import strong
from tests.support.networks import drawn, ids
from tests.support.user import texts


@pytest.fixture
def path(tmp_path):
    bayesgui.sample(strong("A>C B>C D>E"), 3000, seed=1).save(path := tmp_path / "cases.csv")
    return path


def by_pair(found):
    return {"".join(sorted(each.parent + each.child)): each for each in found}


def test_shares_are_counted_by_direction():
    network = drawn("A>B>C D")
    a, b, c, d = ids(network, *"ABCD")
    graphs = [{(a, b), (b, a), (d, c)}, {(a, b), (d, c)}, {(b, a), (c, d), (a, d)}, {(a, b), (b, c)}]
    judged = {(tail, head) for tail in (a, b, c, d) for head in (a, b, c, d)}
    assert supports(network.nodes, judged, graphs) == [
        ((b, c), True, 0.25, 0.25, 0, 0),
        ((a, b), True, 1, 0.5, 0.25, 0.25),
        ((d, c), False, 0.75, 0.5, 0.25, 0),
    ]


def test_a_resample_draws_cases_and_not_rows():
    columns = Columns([np.array([0, 1], np.int8)], [2], np.array([300.0, 100.0]))
    weights = np.array([_resample(columns, number).weights for number in range(300)])
    assert (weights.sum(axis=1) == 400).all()
    assert weights[:, 1].mean() == pytest.approx(100, abs=2)
    assert weights[:, 1].std() == pytest.approx(np.sqrt(400 * 0.25 * 0.75), rel=0.15)


@pytest.mark.parametrize("method", ["bic", "pc"])
def test_a_collider_has_its_direction_and_a_lone_link_has_none(path, method):
    network = bayesgui.learn(path, method=method)
    found = bayesgui.bootstrap(network, path, resamples=10)
    assert found == bayesgui.bootstrap(network, path, resamples=10)
    pairs = by_pair(found)
    assert min(pairs["AC"].forward, pairs["BC"].forward, pairs["DE"].undirected) >= 0.6
    assert pairs["AC"].linked == pairs["DE"].linked == 1


def test_a_drawn_network_is_told_its_false_and_missing_arcs(path):
    first, *rest = bayesgui.bootstrap(strong("A>C B>C A>D E"), path, resamples=10)
    assert first[:4] == ("A", "D", True, 0)
    assert (rest[-1].in_network, rest[-1].linked, {*rest[-1][:2]}) == (False, 1, {"D", "E"})


def test_arcs_that_the_cases_did_not_decide_get_no_share(path):
    told = bayesgui.learn(path, required=[("A", "D")], forbidden=[("D", "E"), ("E", "D")])
    assert {"AD", "DE"}.isdisjoint(by_pair(bayesgui.bootstrap(told, path, resamples=3)))
    tan = bayesgui.bootstrap(bayesgui.learn(path, method="tan", target="C"), path, resamples=3)
    assert "DE" in by_pair(tan) and "C" not in "".join(by_pair(tan))
    with pytest.raises(BayesError, match="do not depend on the cases"):
        bayesgui.bootstrap(bayesgui.learn(path, method="naive", target="C"), path)
    for count in (0, 2.5, 10**6):
        with pytest.raises(BayesError, match="whole number from 1 to 10,000"):
            bayesgui.bootstrap(told, path, resamples=count)


def test_a_resample_may_leave_a_column_all_blank(tmp_path):
    (path := tmp_path / "few.csv").write_text("A,B,C\n" + "a,c,\nb,d,\n" * 10 + "a,c,u\nb,d,v\n")
    assert by_pair(bayesgui.bootstrap(bayesgui.learn(path), path, resamples=5))["AB"].linked == 1


def test_delayed_arcs_are_judged_too(tmp_path):
    rain = np.cumsum(np.random.default_rng(0).random(400) < 0.1) % 2
    lines = (f"{day},{('dry', 'wet')[state]}\n" for day, state in enumerate(rain))
    (path := tmp_path / "days.csv").write_text("Day,Rain\n" + "".join(lines))
    with pytest.warns(UserWarning, match="from the step before"):
        network = bayesgui.learn(path, time="Day")
    (only,) = bayesgui.bootstrap(network, path, resamples=3)
    assert only == ("Rain[t-1]", "Rain", True, 1, 1, 0, 0)


def test_the_command_line_prints_the_shares(path, capsys):
    main(["learn", str(path), "-o", str(path.with_suffix(".bayesgui")), "--bootstrap", "2"])
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["100%", "100%", "0%", "0%", "A", "->", "C"] in lines


def captions(user):
    return sorted(text for text, _ in user.canvas.frame().styles.captions.values())


def test_the_window_shows_the_shares_and_follows_edits(user, path):
    user.drop(path)
    user.push("Learn a network")
    section = user.window.panel.section(SupportSection)
    assert captions(user) == ["100%", "100%", "100% ⇄"]
    assert ["A → C", "100%", "→ 100%"] in texts(section.present)
    user.click(user.cell(section.present, 1))
    assert section.sentence.text() == "A and C are linked in 1 of 1 resample: 1 as A → C."
    user.canvas.setFocus()
    user.press("Del")
    assert ["A → C", "100%", "→ 100%"] in texts(section.lacking) and len(texts(section.present)) == 2
    user.select("B")
    user.push("Markov blanket")
    assert "C" in user.tags() and captions(user) == ["⇄"]
    user.push("Off")
    assert len(captions(user)) == 2
    user.push("Close")
    assert captions(user) == ["⇄"]


def test_the_resampling_stops_and_goes_on_in_another_process(user, path, monkeypatch, qtbot):
    monkeypatch.setattr("bayesgui.document.bootstrap_run.RESAMPLES", 10_000)
    monkeypatch.setattr("bayesgui.document.bootstrap_run.results_of", results_of)
    user.drop(path)
    user.patient = False
    user.push("Learn a network")
    section = user.window.panel.section(SupportSection)
    qtbot.waitUntil(lambda: section.isVisible() and bool(multiprocessing.active_children()), timeout=20_000)
    qtbot.waitUntil(lambda: not user.window.panel._scroll_timer.isActive())
    user.settle()
    user.push("Stop", section)
    assert section.status.text().startswith("Stopped after")
    qtbot.waitUntil(lambda: not multiprocessing.active_children())
    user.patient = True
    section._run.wanted = count = len(section._run.graphs) + 10
    user.push("Go on")
    expected = bayesgui.bootstrap(user.network, path, resamples=count)
    assert [line[:2] for line in texts(section.present)] == [
        [f"{each.parent} → {each.child}", f"{each.linked:.0%}"] for each in expected if each.in_network
    ]
    assert f"of {count} resamples" in section.sentence.text() and not section.status.isVisible()


def test_a_delayed_arc_has_its_share_at_the_start_in_a_model_from_a_wide_sheet(user, tmp_path):
    path = tmp_path / "visits.csv"
    path.write_text("Pain visit 1,Pain visit 2,Pain visit 3\n" + "mild,bad,mild\nbad,mild,bad\n" * 20)
    user.drop(path)
    user.push("Make a time model, from the columns for each visit")
    user.push("Learn a network")
    assert user.network.nodes.timeline.step_name == "visit"
    assert user.document.in_view.step == 0 and captions(user) == ["100%"]


def test_the_handle_of_a_selected_arc_leaves_its_share_in_sight(user, path, monkeypatch):
    user.drop(path)
    user.push("Learn a network")
    user.click(user.cell(user.window.panel.section(SupportSection).present, 1))
    spots = []
    monkeypatch.setattr("bayesgui.canvas.painting.captions.pill_at", lambda _, spot, *__: spots.append(spot))
    user.canvas.grab()
    handle = user.canvas.frame().scene.arc_middle(user.document.selection.arc)
    assert len(spots) >= 3 and min((spot - handle).manhattanLength() for spot in spots) > 14


def test_a_huge_file_gets_fewer_resamples(user, path, monkeypatch):
    user.drop(path)
    user.push("Learn a network")
    monkeypatch.setattr("bayesgui.document.bootstrap_run.RESAMPLES", 100)
    assert BootstrapRun(user.document, print).wanted == 100
    monkeypatch.setattr("bayesgui.document.bootstrap_run._MOST_CELLS", 30 * 3000 * 5)
    assert BootstrapRun(user.document, print).wanted == 30
