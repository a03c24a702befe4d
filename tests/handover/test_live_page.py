"""The live page, in real Chromium."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from bayesgui.inference import Engine
from bayesgui.model import Finding, FindingKind, Network, Node, Nodes, Note, Table
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.model.edits.graphs import as_graph
from bayesgui.model.handover import Handover
from bayesgui.model.watching import Watch
from bayesgui.resources import resource
from bayesgui.wording import percent, points
from tests.analysis.test_simulated_advice import BASE, SLIP, building
from tests.support import enumeration, groups, time_models
from tests.support.browser import PHONE, Reader, chromium
from tests.support.hybrid_diagrams import hiring, with_decision, with_utility
from tests.support.networks import drawn, example, ids, random_diagram, random_evidence, random_network
from tests.support.quantities import kept_within, written


@pytest.fixture(scope="module")
def someone(application, tmp_path_factory):
    with chromium() as browser:
        yield Reader(browser.new_page(), tmp_path_factory.mktemp("pages"))


@pytest.fixture
def reader(someone):
    someone.mishaps.clear()
    yield someone
    assert not someone.mishaps


def assert_beliefs(reader, expected, tolerance=1e-12):
    shown = reader.beliefs()
    assert shown.keys() == expected.keys()
    for name, belief in expected.items():
        assert shown[name] == approx(belief, abs=tolerance), name


def enumerated(network, evidence):
    return {
        node.name: dict(zip(node.states, enumeration.posterior(network, evidence, key), strict=True))
        for key, node in network.nodes.items()
    }


def choosing(network, **choices):
    return replace(network, handover=Handover(**choices))


@pytest.mark.parametrize("seed", range(6))
def test_random_networks_answer_as_enumeration_does_under_every_kind_of_finding(reader, seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 8, zeros=0.25, fewest_states=1, mixed=True)
    cases = {f"case {i}": random_evidence(rng, network) for i in range(6)}
    reader.open(replace(network, scenarios=cases))
    standing = {}
    for name, evidence in cases.items():
        reader.choose(name)
        is_possible = enumeration.joint(network, evidence).sum() > 0
        assert ("nothing was changed" in reader.text("#notice")) != is_possible
        standing = evidence if is_possible else standing
        assert_beliefs(reader, enumerated(network, standing))


def test_clicks_observe_rule_out_and_take_back(reader):
    network = drawn("A>B>C D>B D>E")
    engine = Engine(network)
    reader.open(network)
    reader.click("C", "s1")
    reader.click("D", "s2", "Shift")
    assert reader.text("#findings") == "C = s1 × D ≠ s2 × Clear"
    assert_beliefs(reader, engine.posteriors({"C": "s1", "D": [1, 1, 0]}))
    reader.click("C", "s1")
    assert_beliefs(reader, engine.posteriors({"D": [1, 1, 0]}))
    reader.tab.get_by_label("Take back D ≠ s2").click()
    assert_beliefs(reader, engine.posteriors())


def test_the_last_change_and_what_moved_most_are_shown_with_the_watched_outputs(reader):
    network = example("chest-clinic")
    reader.open(replace(network, watched=(Watch(ids(network, "Lung cancer"), 0),)))
    reader.click("Visit to Asia", "yes")
    reader.click("Short of breath", "yes")
    assert reader.text("#results").startswith(
        "Watching Lung cancer = yes 10.0% ▲4.5 Moved most by Short of breath = yes "
        "Bronchitis = yes 45.0% → 81.1% Smoker = yes 50.0% → 62.6%"
    )
    bronchitis = reader.state("Bronchitis", "yes")
    assert bronchitis.get_attribute("aria-label") == "Bronchitis = yes, 81.1%, up 36.1 points"


def test_an_impossible_finding_is_refused_by_naming_only_those_that_clash(reader):
    reader.open(example("chest-clinic"))
    reader.click("Smoker", "yes")
    reader.click("Tuberculosis", "yes")
    before = reader.beliefs()
    reader.click("TB or cancer", "no")
    assert reader.text("#notice") == (
        "Tuberculosis = yes and TB or cancer = no cannot both be true, so nothing was changed."
    )
    assert reader.beliefs() == before


def test_findings_too_unlikely_for_a_float_still_balance(reader):
    cause = Node("Cause", definition=Table([0.3, 0.7]))
    tables = [Table([[1e-90, 1], [0.5, 0.5]]), Table([[0.5, 0.5], [1e-90, 1]])]
    signs = [Node(f"S{i}", parents=(cause.id,), definition=tables[i // 8]) for i in range(16)]
    evidence = {sign.id: Finding.of_state(sign, 0) for sign in signs}
    reader.open(Network(Nodes([cause, *signs]), evidence=evidence))
    assert reader.beliefs()["Cause"]["yes"] == approx(0.3)


def test_numbers_are_worded_as_in_the_editor(reader):
    rng = np.random.default_rng(0)
    small = [*(10 ** rng.uniform(-18, -0.31, 300)).tolist(), 0.0, 0.5, 0.0125, 0.00999, 1e-6, 9.96e-6, 0.1875]
    pairs = [pair for p in small for pair in ((p, 1 - p), (1 - p, p))]
    script = resource("page", "wording.js").read_text("utf-8")
    words = reader.tab.evaluate(
        f"pairs => {{ {script}; return pairs.map(([p, rest]) => [percent(p, rest), p ? points(p) : '0']) }}",
        pairs,
    )
    assert words == [[percent(p, rest), points(p)] for p, rest in pairs]


def test_every_state_is_a_button_that_the_keyboard_reaches(reader):
    network = drawn("A>B")
    reader.open(network)
    reached = []
    for _ in range(12):
        reader.tab.keyboard.press("Tab")
        reached.append(reader.tab.evaluate("document.activeElement.getAttribute('aria-label')") or "")
        if reached[-1].startswith("B = s2"):
            break
    assert [label[:6] for label in reached[-5:]] == ["A = s0", "A = s1", "B = s0", "B = s1", "B = s2"]
    reader.tab.keyboard.press("Space")
    assert reader.tab.get_by_role("button", name="B = s2, 100%", pressed=True).count() == 1
    assert_beliefs(reader, Engine(network).posteriors({"B": "s2"}))


def test_cards_stand_where_they_were_drawn(reader):
    network = fully_placed(example("chest-clinic"))
    reader.open(network)
    drawn_at = np.array([network.look(key).position for key in network.nodes])
    cards = (reader.tab.get_by_role("group", name=name, exact=True) for name in network.names)
    shown_at = np.array([(box["x"], box["y"]) for box in (card.bounding_box() for card in cards)])
    scale = np.ptp(shown_at) and np.ptp(shown_at[:, 0]) / np.ptp(drawn_at[:, 0])
    assert shown_at - shown_at[0] == approx(scale * (drawn_at - drawn_at[0]), abs=1)
    assert reader.tab.locator(".arcs .head").count() == 8


def test_a_phone_gets_a_list_with_large_buttons_and_the_results_in_sight(reader):
    reader.open(example("chest-clinic"), PHONE)
    reader.click("Short of breath", "yes")
    assert reader.tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    box = reader.state("Short of breath", "yes").bounding_box()
    assert box["height"] >= 40 and box["x"] + box["width"] <= PHONE["width"]
    line = reader.tab.locator("#results .line").first.bounding_box()
    assert line["y"] + line["height"] <= PHONE["height"]


def test_users_text_stays_text(reader):
    text = "</script><img src=x onerror=alert(1)><!-- $script & '"
    node = Node(text, (text, "<b>no</b>"), notes="private")
    note = Note(text, (400.0, 0.0))
    found = {node.id: Finding.of_state(node, 0)}
    reader.open(Network(Nodes([node]), notes={note.id: note}, title=text, scenarios={text: found}))
    reader.choose(text)
    assert reader.beliefs() == {text: {text: 1, "<b>no</b>": 0}}
    assert reader.tab.title() == reader.text("#live h1") == reader.text(".note") == text
    assert reader.tab.locator("#live img, #live b").count() == 0
    assert "private" not in reader.tab.content()


def test_a_form_has_only_what_may_be_set_and_what_is_watched(reader):
    network = example("chest-clinic")
    smoker, cancer, asia = ids(network, "Smoker", "Lung cancer", "Visit to Asia")
    found = {asia: Finding.of_state(network.nodes[asia], 0)}
    network = replace(network, watched=(Watch(cancer),), evidence=found)
    reader.open(choosing(network, settable=frozenset({smoker}), shows_diagram=False))
    reader.click("Smoker", "yes")
    reader.state("Lung cancer", "no").click(force=True)
    assert_beliefs(reader, {"Smoker": {"yes": 1, "no": 0}, "Lung cancer": {"yes": 0.1, "no": 0.9}})
    assert reader.tab.locator(".arcs path").count() == 0
    reader.tab.get_by_role("button", name="Clear").click()
    assert reader.text("#findings") == "Visit to Asia = yes"


def test_a_worksheet_hides_a_belief_everywhere_until_it_is_guessed(reader):
    network = example("chest-clinic")
    bronchitis = ids(network, "Bronchitis")
    network = replace(network, watched=(Watch(bronchitis),))
    reader.open(choosing(network, guessed=frozenset({bronchitis})))
    reader.click("Short of breath", "yes")
    reader.tab.get_by_role("button", name="Reveal").click()
    assert reader.text("#notice") == "Enter a guess first, in per cent."
    assert "Bronchitis" not in reader.beliefs()
    assert "83.4" not in reader.tab.locator("#live").inner_html()
    reader.tab.get_by_label("Your guess for Bronchitis, yes").fill("60")
    reader.tab.keyboard.press("Enter")
    assert reader.state("Bronchitis", "no").get_attribute("aria-label").endswith("16.6%, you guessed 40%")
    assert reader.text(".task") == "You guessed 60% for Bronchitis = yes. It is 83.4%."
    reader.tab.get_by_role("button", name="Guess again").click()
    assert "Bronchitis" not in reader.beliefs()


def test_a_closed_group_opens_to_its_members_and_shows_their_findings(reader):
    network = groups.grouped(fully_placed(drawn("A>B>C")), "Inner", "A", "B", closed=True)
    reader.open(network)
    assert not reader.state("A", "s0").is_visible()
    reader.tab.get_by_text("Inner").click()
    reader.click("A", "s0")
    assert reader.text(".rows") == "A = s0 B"
    assert_beliefs(reader, Engine(network).posteriors({"A": "s0"}))


def test_findings_enter_at_the_step_in_view(reader):
    network = time_models.umbrella(5)
    reader.open(network)
    reader.tab.get_by_role("slider").fill("3")
    reader.click("Umbrella_3", "yes")
    reader.tab.get_by_role("slider").fill("2")
    expected = Engine(network).posteriors({"Umbrella_3": "yes"})
    assert_beliefs(reader, {name: expected[name] for name in ("Rain_2", "Umbrella_2")})


def test_a_finding_after_a_decision_makes_it_first_and_goes_with_it(reader):
    reader.open(example("oil-wildcatter"))
    assert reader.worth() == approx(22.5)
    reader.click("Result", "closed")
    assert reader.text("#findings") == "Test = test × Result = closed × Clear"
    assert reader.worth() == approx(77.5)
    assert reader.beliefs()["Drill"]["drill"] == 1
    reader.click("Test", "test")
    reader.click("Oil", "dry")
    assert reader.worth() == 0
    assert reader.beliefs()["Test"]["no test"] == 1


@pytest.mark.parametrize(("seed", "tolerance"), [(0, None), (1, None), (2, 40.0), (3, -90.0)])
def test_random_diagrams_are_worth_what_the_editor_says_with_each_choice(reader, seed, tolerance):
    network = random_diagram(np.random.default_rng(seed)).with_risk_tolerance(tolerance)
    engine = Engine(network)
    reader.open(network)
    strategy = engine.posteriors().strategy
    assert reader.worth() == approx(strategy.expected_utility)
    assert reader.utilities() == approx({network.nodes[key].name: u for key, u in strategy.utilities.items()})
    decision = network.nodes[network.nodes.decision_order[-1]]
    for option, worth in zip(decision.states, strategy.options[decision.id], strict=True):
        reader.click(decision.name, option)
        assert reader.worth() == approx(worth)


def test_quantities_follow_a_typed_value_closely_and_the_page_says_that_they_are_on_intervals(reader):
    network = kept_within(written("X = Normal(10, 2)", "Y = Normal(3 * X, 4)"), "X", 8, 100)
    reader.open(network)
    field = reader.tab.get_by_label("The value of Y")
    field.fill("38")
    field.press("Enter")
    exact = Engine(network).posteriors({"Y": 38}).quantities["X"]
    assert reader.quantities() == {"X": approx((exact["mean"], exact["sd"]), abs=0.06), "Y": (38, 0)}
    reader.tab.get_by_label("The value of X").fill("7")
    reader.tab.keyboard.press("Enter")
    assert reader.text("#notice") == "X = 7 is not among the values that this page can answer for."
    assert "fixed intervals" in reader.tab.locator("aside").text_content()


def test_typed_numbers_and_ranges_are_read_strictly(reader):
    reader.open(written("X = Normal(1000, 200)"))

    def typed(text):
        reader.tab.get_by_label("The value of X").fill(text)
        reader.tab.keyboard.press("Enter")
        return reader.text("#findings").removesuffix(" × Clear"), reader.text("#notice")

    assert typed(">1000") == ("X > 1,000", "")
    assert reader.quantities()["X"][0] == approx(1000 + 200 * np.sqrt(2 / np.pi), abs=1)
    assert typed("900..1,100.5") == ("X between 900 and 1,100.5", "")
    assert typed(" 1,200 ") == ("X = 1,200", "")
    for text in ("950,5", "1.2.3", "9..1", "about 900", "1e999"):
        findings, notice = typed(text)
        assert findings == "X = 1,200" and notice.startswith(f"“{text}” was not entered.")
    assert typed("1.7e3")[1] == "X = 1,700 is an unusual value, for which this page's figures are rougher."


def test_a_diagram_marks_what_may_be_set_and_says_why_a_click_elsewhere_does_nothing(reader):
    network = drawn("A>B")
    reader.open(choosing(network, settable=frozenset({ids(network, "A")})))
    assert reader.tab.locator(".card .badge").all_text_contents() == ["you can set this", ""]
    reader.state("B", "s0").click(force=True)
    assert reader.text("#notice") == "On this page, B cannot be set."
    assert_beliefs(reader, Engine(network).posteriors())


def test_an_option_that_no_tried_case_favoured_is_still_advised_when_it_is_best(reader, monkeypatch):
    monkeypatch.setattr("bayesgui.handover.live.reader_cases", lambda *_, **__: [])
    network = with_decision(written("Demand = Normal(10, 2)"), "Build", ["yes", "no"])
    reader.open(with_utility(network, "Profit", "if(Build = yes, Demand - 7, 0)"))
    assert reader.text(".decision .footer") == "best: yes"
    reader.tab.get_by_label("The value of Demand").fill("6")
    reader.tab.keyboard.press("Enter")
    assert (reader.text(".decision .footer"), reader.worth()) == ("best: no", approx(0, abs=1e-3))


def test_a_forced_node_has_its_arcs_cut_until_that_is_taken_back(reader):
    network = drawn("A>B>C")
    forced = network.nodes.named("B")
    reader.open(replace(network, evidence={forced.id: Finding.of_state(forced, 0, FindingKind.INTERVENTION)}))
    assert reader.tab.locator(".arcs .cut").count() == 1
    reader.click("B", "s0")
    assert reader.tab.locator(".arcs .cut").count() == 0


def test_a_policy_with_a_threshold_is_followed(reader):
    network = hiring()
    reader.open(network)
    assert reader.worth() == approx(Engine(network).posteriors().expected_utility, rel=0.02)


def test_a_graph_gets_the_report_alone_with_the_reason(reader):
    reader.open(as_graph(drawn("A>B")))
    assert reader.text("body") == (
        "A graph without numbers has nothing to answer, so the page has the report alone. Report"
    )


def test_the_advice_follows_the_findings_even_if_that_takes_coarser_intervals(reader, monkeypatch):
    monkeypatch.setattr("bayesgui.handover.live.program._PATIENT_WORK", 1)
    monkeypatch.setattr("bayesgui.handover.live.program._MOST_CLICK_WORK", 12_000_000)
    reader.open(building())
    assert reader.text(".decision .footer") == "best: short"
    assert reader.worth() == approx(2000 - BASE - 0.22 * SLIP, abs=3)
    reader.click("Ground", "poor")
    assert reader.text(".decision .footer") == "best: deep"
    assert reader.worth() == approx(2000 - BASE - 180, abs=3)
