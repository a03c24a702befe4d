"""Each lesson is played to its end with real events, by doing what its goals name."""

from pathlib import Path
from typing import get_args

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint

from bayesgui import BayesError
from bayesgui.analysis.highlights import Mode
from bayesgui.document.view_state import ArcView, Page
from bayesgui.inference import Engine
from bayesgui.lessons import vocabulary
from bayesgui.lessons.goals import Situation, arc_ends, wanted_values
from bayesgui.lessons.lesson import bundled, read_lesson, with_figures
from bayesgui.panels.explain.bayes_rule import BayesRuleSection
from bayesgui.panels.explain.case import CaseSection
from bayesgui.panels.explain.estimate import EstimateSection
from bayesgui.panels.explain.factorisation import FactorisationSection
from bayesgui.panels.pages import PAGES
from bayesgui.panels.table.section import TableSection
from bayesgui.resources import resource
from tests.support.curves import findings, on_curve
from tests.support.networks import arcs, example, ids, names
from tests.support.time_models import repeated
from tests.support.user import ALT, RIGHT

LAST_WORDS = [
    "69.2%",
    "opens the path",
    "back at 20.0%",
    "Still ",
    "v-structure",
    "13 numbers",
    "Back to 0.001,",
    "16.8%",
    "between 37% and 83%",
    "Only 77.9%",
    "back at 20.0%",
    "stays at 100 points",
    "has risen to 28.",
]


def draw(user, goal):
    for name in goal.nodes:
        user.double_click(user.at(300, 120 + 200 * len(user.network.nodes)))
        user.type(f"{name}\n")
    for tail, head in map(arc_ends, goal.arcs):
        if f"{head}>{tail}" in arcs(user.network):
            user.click(user.arc(head, tail), button=RIGHT)
            user.choose("Reverse arc" if goal.panel.get("equivalent") == "yes" else "Delete")
        if f"{tail}>{head}" not in arcs(user.network):
            user.drag(user.handle(tail), user.title(head))
    for name, rows in goal.tables.items():
        if user.window.panel.page is not Page.SELECTION:
            user.push(f"Write the mean, {rows[0][0]}, into the table")
            continue
        view = user.section(TableSection).view
        user.click(user.cell(view, 0, len(user.network.parents(name))))
        user.type("".join(f"{number:.0%}\n" for row in rows for number in row))


def middle_of(goal):
    values = wanted_values(goal)
    return (values.low + values.high) / 2


def go_to_step(user, step):
    while user.document.in_view.step != step:
        user.push("Next step" if user.document.in_view.step < step else "Previous step")


def observe_at_steps(user, evidence):
    flat = user.network.flat
    for name, state in evidence.items():
        key = flat.nodes.named(name).id
        if key not in user.network.evidence:
            go_to_step(user, flat.origin(key).time)
            user.observe(user.network.nodes[flat.origin(key).node].name, state)


def explore(user, goal):
    if goal.step is not None:
        go_to_step(user, goal.step)
    if goal.highlight:
        user.push(goal.highlight)
    if goal.selected and user.window.panel.page == Page.STRUCTURE:
        formula = user.section(FactorisationSection).formula
        user.click(user.within(formula, QPoint(formula.width() * 2 // 3, formula.height() - 12)))
    elif goal.selected:
        user.select(*goal.selected)
    if goal.evidence is not None and user.network.nodes.has_time:
        observe_at_steps(user, goal.evidence)
    elif goal.evidence is not None:
        if names(user.network, user.network.evidence) - goal.evidence.keys() - set(goal.do or ()):
            user.push("Clear evidence")
        for name, state in goal.evidence.items():
            if user.network.nodes.named(name).is_quantity:
                if not any(text.startswith(f"{name} = {middle_of(state):g} ") for text in findings(user)):
                    user.click(on_curve(user, name, middle_of(state)))
            elif (
                ids(user.network, name) not in user.network.evidence
                or user.reads(name)[user.network.states(name).index(state)] != "100%"
            ):
                user.observe(name, state)
    for name, state in (goal.do or {}).items():
        if user.network.nodes.named(name).is_quantity:
            user.click(on_curve(user, name, middle_of(state)), ALT)
            continue
        user.click(user.title(name), button=RIGHT)
        user.choose("Intervene", state)
    for name in goal.revealed:
        assert user.reads(name) == [] and not user.window.lesson.done
        user.click(user.title(name), button=RIGHT)
        user.choose("Reveal")


def use_panel(user, facts):
    panel = user.window.panel
    if facts.get("page") == "Estimate a number":
        user.push("More")
        user.choose("Estimate this cell from counts…")
    elif "page" in facts:
        is_analysis = facts["page"] in ("Decisions", "What would change the advice")
        user.push("Analyse ▾" if is_analysis else "Explain ▾")
        user.choose(facts["page"].replace("'", "’"))
    if "arcs" in facts:
        user.push(facts["arcs"])
        user.push("the network as it is now")
    if "case" in facts:
        user.click(user.cell(panel.section(CaseSection).view, 0))
        user.choose("yes")
    if "positives" in facts:
        user.retype(
            panel.section(BayesRuleSection).repeats.results,
            f"{facts['positives']:g}+ {facts['negatives']:g}-",
        )
    if "successes" in facts:
        for name in ("trials", "successes"):
            user.retype(getattr(panel.section(EstimateSection).proportion, name).field, f"{facts[name]:g}")
    elif "alpha" in facts:
        user.push("Use the posterior as the prior")


@pytest.mark.parametrize(("number", "last_words"), list(enumerate(LAST_WORDS)))
def test_a_lesson_is_played_to_its_end(user, number, last_words):
    assert len(bundled()) == len(LAST_WORDS)
    user.click(user.cell(user.window.start_page.lessons, number))
    play(user, last_words)


def play(user, last_words):
    bar, said = user.window.lesson, []
    for step in bar.script.steps:
        assert not bar.done and bar.text.text() == step.ask
        draw(user, step.until)
        explore(user, step.until)
        use_panel(user, step.until.panel)
        assert bar.done, bar.to_do.text()
        said.append(bar.text.text())
        user.push("Finish" if len(said) == len(bar.script.steps) else "Next")
    assert not bar.isVisible() and last_words in said[-1]
    assert not any("{" in text or " ?" in text for text in said)


def test_a_lesson_that_waits_for_a_figure_ends_in_german_too(user, set_locale):
    set_locale("de_DE")
    test_a_lesson_is_played_to_its_end(user, 8, LAST_WORDS[8])


def test_the_first_lesson_ends_with_tables_in_per_cent_too(user):
    user.document.view_state.set_per_cent(True)
    test_a_lesson_is_played_to_its_end(user, 0, "69.2%")


def test_a_stray_finding_is_pointed_out(user):
    user.click(user.cell(user.window.start_page.lessons, 2))
    user.observe("Light", "works")
    assert user.window.lesson.to_do.text() == "To do: select Malfunction and retract Light"


def test_a_step_that_no_longer_holds_says_so(user):
    user.click(user.cell(user.window.start_page.lessons, 6))
    for _ in range(2):
        user.observe("Test 1", "positive")
        user.hover(user.at(5, 5))
    assert user.window.lesson.to_do.text() == "✓ Done. To see this again: observe Test 1 = positive"


def test_a_reversal_is_not_taken_for_a_v_structure(user):
    user.click(user.cell(user.window.start_page.lessons, 4))
    user.push("Skip")
    user.click(user.arc("B", "C"), button=RIGHT)
    user.choose("Reverse arc")
    user.window.lesson.begin(replace(user.window.lesson.script, steps=user.window.lesson.script.steps[3:]))
    assert user.window.lesson.to_do.text().startswith("To do: delete the arc A → C")


def test_an_estimate_needs_its_cell_and_a_click_replaces_a_count(user):
    user.click(user.cell(user.window.start_page.lessons, 7))
    user.select("Malfunction")
    user.command("estimate a number")
    assert user.window.lesson.to_do.text() == "To do: estimate P(Malfunction = yes) from counts"
    user.push("Skip")
    field = user.window.panel.section(EstimateSection).proportion.trials.field
    user.click(user.within(field, field.rect().center()))
    user.type("8")
    assert user.window.lesson.to_do.text() == "To do: have 2 successes"


def test_seeing_does_not_pass_for_doing_and_a_skipped_step_leaves_nothing_hidden(user):
    user.click(user.cell(user.window.start_page.lessons, 9))
    for _ in range(4):
        user.push("Skip")
    user.observe("Size", "large")
    assert user.window.lesson.to_do.text() == "To do: intervene to make Treatment = A and reveal Cured"
    user.push("Skip")
    assert user.reads("Cured") == ["83.3%", "16.7%"]
    assert "78.0%" in user.text_in(user.window.panel)  # The step has opened “Seeing versus doing”.
    assert "kidney stone" in user.network.description
    user.push("Back")
    assert user.reads("Cured") == []
    user.push("End lesson")
    assert user.reads("Cured") == ["73.0%", "27.0%"]  # Back brought the large stone back.


def test_a_step_keeps_its_tab_when_a_first_finding_would_open_another(user):
    user.click(user.cell(user.window.start_page.lessons, 10))
    user.push("Skip")
    explore(user, user.window.lesson.script.steps[1].until)
    assert user.window.lesson.done and user.window.panel.page is Page.SELECTION


def test_a_lesson_waits_for_a_guess_and_keeps_a_hidden_figure_to_itself(user, tmp_path):
    (tmp_path / "mine.toml").write_text(
        f'title = "t"\nnetwork = "{resource("examples", "15-berkson.bayesgui").as_posix()}"\n'
        '[[steps]]\nask = "Is it {Talent = yes}"\nhide = ["Talent"]\nuntil = { guessed = ["Talent"] }\n'
        'then = "It is {Talent = yes}"\n'
    )
    user.drop(tmp_path / "mine.toml")
    bar = user.window.lesson
    assert (bar.text.text(), bar.to_do.text()) == ("Is it ?", "To do: drag a guess on Talent")
    user.select("Talent")
    user.press("Right")
    assert bar.done and bar.text.text() == "It is ?"
    user.press("R")
    assert bar.text.text() == "It is 20.0%"


def test_the_start_page_shows_every_lesson_and_example_on_a_small_screen(user, tmp_path):
    for name in "abcde":
        (tmp_path / name).touch()
        user.window.settings.add_recent_file(tmp_path / name)
    user.turn_to(user.workspace.start())
    user.window.resize(1280, 720)
    user.settle()
    page = user.window.start_page
    assert page.recent.count() == 5 and page.lessons.item(9).text() == "Confounding"
    for scrolling in (page, page.lessons, page.examples):
        assert scrolling.verticalScrollBar().maximum() == 0


def test_one_lesson_leads_to_another(user):
    user.click(user.cell(user.window.start_page.lessons, 2))
    for _ in range(3):
        user.push("Skip")
    explore(user, user.window.lesson.script.steps[-1].until)
    user.push("Another lesson ▾")
    user.choose("Deciding")
    assert user.window.lesson.script.title == "Deciding"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('until = { selected = ["Rian"] }', "Step 2: There is no node “Rian”. Did you mean “Rain”"),
        ('until = { arcs = ["Rain"] }', "Write the arc"),
        ("until = { panel = { postives = 3 } }", "Did you mean “positives”"),
        ("until = { observed = {} }", "unknown field `observed`"),
        ('hide = ["Rian"]\nuntil = { evidence = {} }', "There is no node “Rian”"),
        ('until = { do = { Rian = "yes" } }', "There is no node “Rian”"),
        ('until = { do = { Rain = "yes" }, evidence = { Rain = "no" } }', "both observed and forced"),
        ("until = {}", "nothing to do"),
        ("until = {", "line"),
    ],
)
def test_a_teachers_slip_is_named(tmp_path, step, message):
    text = f'title = "t"\n[[steps]]\nask=""\nuntil = {{ nodes = ["Rain"] }}\n[[steps]]\nask = "b"\n{step}\n'
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(BayesError, match=message):
        read_lesson(tmp_path / "mine.toml")


@pytest.mark.parametrize(("number", "last_words"), list(enumerate([*LAST_WORDS[:8], "add 15.35"])))
def test_a_lesson_of_version_0_2_0_is_played_to_its_end(user, number, last_words):
    user.drop(sorted((Path(__file__).parent / "version-0.2.0" / "lessons").glob("*.toml"))[number])
    play(user, last_words)


def test_lessons_have_a_name_for_every_page_view_highlight_and_section():
    assert sorted(vocabulary.PAGES.values()) == sorted(page.value for page in PAGES)
    assert sorted(vocabulary.ARC_VIEWS.values()) == sorted(view.value for view in ArcView)
    assert [vocabulary.HIGHLIGHTS[name] for name in get_args(vocabulary.HighlightName)] == list(Mode)
    titled = {(kind.id, kind.title) for kinds in PAGES.values() for kind in kinds if kind.id}
    assert sorted(vocabulary.SECTIONS.values()) == sorted(section_id for section_id, _ in titled)


def test_a_lesson_works_when_the_labels_are_reworded(user, tmp_path, monkeypatch):
    monkeypatch.setattr(Page.STRUCTURE, "label", "Aufbau")
    monkeypatch.setattr(CaseSection, "title", "Ein Fall")
    (tmp_path / "mine.toml").write_text(
        f'title = "t"\nnetwork = "{resource("examples", "05-factorisation.bayesgui").as_posix()}"\n'
        '[[steps]]\nask = "a"\nuntil = { panel = { page = "Structure" } }\nshow = "Probability of a case"\n'
    )
    user.drop(tmp_path / "mine.toml")
    user.window.resize(1280, 500)
    panel = user.window.panel
    panel.show_page(Page.STRUCTURE)
    assert user.window.lesson.done and "Aufbau" in user.text_in(panel)
    user.qtbot.waitUntil(lambda: 0 <= panel.section(CaseSection).mapTo(panel, QPoint()).y() < 20)


def test_a_figure_is_that_of_the_step_that_its_name_gives():
    network = repeated(example("computer-failure"))
    situation = Situation(network, Engine(network).infer({}), set(), Mode.OFF, {}, step=1)
    text = "{Electricity = fails}, {electricity_1 = fails}, {Electricity_2 = fails}"
    assert with_figures(text, situation) == "90.0%, 10.0%, ?"
