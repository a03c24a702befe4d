"""Every kind of node, with findings of every kind, on every page and in every export.

No worker or slot may raise anything but BayesError, and nothing may show a stand-in state or a hidden step.
"""

import json
import re
from functools import partial
from random import Random

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLabel

from bayesgui import BayesError, Engine, compare, formats, save
from bayesgui.app import exports
from bayesgui.app.handover.handing import Making
from bayesgui.app.headless import finished
from bayesgui.document.view_state import Page
from bayesgui.formats import native, results
from bayesgui.handover.live import prepare
from bayesgui.inference.named import evidence_from
from bayesgui.model.edits import formulas, handing, scenarios, watching
from bayesgui.model.handover import ReportPart
from bayesgui.model.watching import Watch
from bayesgui.panels.pages import PAGES, TABS
from bayesgui.panels.question import Question
from tests.support.models import FINDINGS, MODELS, every_kind
from tests.support.networks import ids
from tests.support.parser_trials import reopen
from tests.support.random_edits import randomly_edited
from tests.support.reports import article, report_of, text_of
from tests.support.time_models import cohort, random_time_model, tracking

LEAKS = re.compile(r"any value|\((?:step|payoff|as seen|gauge) \d|\bnan\b|Traceback|np\.float")
LEAKS_IN_TIME = re.compile(r"any value|\((?:payoff|as seen|gauge) \d|\bnan\b|Traceback|np\.(float|int)")


def texts_in(widget):
    for kind in (QLabel, QAbstractButton):
        yield from (child.text() for child in widget.findChildren(kind) if child.isVisible())
    yield from (child.currentText() for child in widget.findChildren(QComboBox) if child.isVisible())
    for view in widget.findChildren(QAbstractItemView):
        model = view.model()
        if view.isVisible() and model is not None:
            root = view.rootIndex()
            columns = view.horizontalHeader().count() if hasattr(view, "horizontalHeader") else 1
            for row in range(model.rowCount(root)):
                yield from (str(model.index(row, column, root).data() or "") for column in range(columns))


def shown_on(user, page):
    """Turn to a page, and return all that it shows and exports."""
    panel = user.window.panel
    panel.show_page(page)
    sections = [panel.section(kind) for kind in PAGES[page]]
    for section in sections:
        section.set_open(True)
    user.settle()
    texts = list(texts_in(user.window))
    for section in sections:
        if isinstance(section, Question) and section.isVisible() and section.answer:
            texts.append(results.as_csv(section.rows(*section.answer)))
    return texts


def leaks(place, texts):
    return [f"{place}: {line[:200]}" for text in texts for line in text.splitlines() if LEAKS.search(line)]


@pytest.mark.parametrize(
    ("with_decisions", "findings"), [(True, "none"), *zip((False, True), [*FINDINGS][1:], strict=True)]
)
def test_every_page(user, with_decisions, findings):
    user.open(every_kind(with_decisions, findings))
    assert user.document.answer.posteriors is not None
    found = []
    for page in PAGES:
        found += leaks(page.label, shown_on(user, page))
    for node in user.network.nodes.values():
        user.document.select([node.id])
        pages = [Page.SELECTION, Page.WHY]
        if node.name in ("Cost", "Load", "Over"):
            pages += [Page.BAYES_RULE, Page.CHECKS, Page.SENSITIVITY]
        for page in pages:
            found += leaks(f"{page.label}, with {node.name}", shown_on(user, page))
    user.document.select(ids(user.network, "Load", "Over"))
    for page in (Page.SELECTION, Page.WHY, Page.LIKELIEST):
        found += leaks(f"{page.label}, with two nodes", shown_on(user, page))
    for name, view in exports.VIEWS.items():
        data = view.contents(user.document)
        if name not in ("png", "pdf"):
            found += leaks(view.label, [re.sub(r"base64,[^\"]*", "", data.decode())])
    user.document.apply("Tick", lambda network: handing.report_on(network, ReportPart))
    found += leaks("The report", text_of(report_of(user)).splitlines())
    assert found == []


@pytest.mark.parametrize("name", ["criteria", "ranked in groups"])
def test_every_page_and_file_beside_another_version(user, name):
    network = MODELS[name]()
    save(randomly_edited(network, Random(1), 5), theirs := user.folder / "theirs.bayesgui")
    user.open(handing.report_on(network, ReportPart))
    user.document.other_version.read(theirs, lambda: None, pytest.fail)
    user.settle()
    assert "theirs" in " ".join(shown_on(user, Page.VERSIONS))
    found = [leak for page in PAGES for leak in leaks(page.label, shown_on(user, page))]
    making = partial(Making, user.document, user.window.panel.lending)
    live_page = finished(making().page(), user.document).decode()
    assert found + leaks("The page", text_of(article(live_page)).splitlines()) == []
    assert finished(making().pdf(), user.document).startswith(b"%PDF")
    for view in exports.VIEWS.values():
        assert view.contents(user.document)


@pytest.mark.parametrize("with_decisions", [False, True])
def test_a_live_page_and_a_comparison_take_every_kind(with_decisions):
    network = every_kind(with_decisions, "a value and a state")
    changed = formulas.define(network, ids(network, "Rate"), "3")
    assert leaks("A comparison", [compare(network, changed).text]) == []
    live = prepare(network)
    assert live.model and leaks("The page", [json.dumps(live.model), *live.limits]) == []


TIME_MODELS = {
    "tables": lambda: (random_time_model(np.random.default_rng(3), 3), "C_2", "a"),
    "utilities": lambda: (cohort(4), "Health_2", "ill"),
    "quantities": lambda: (tracking(3), "Reading_2", 1.5),
}


@pytest.mark.parametrize("kind", TIME_MODELS)
def test_every_page_in_time(user, kind):
    network, name, finding = TIME_MODELS[kind]()
    network = watching.watch(network, [Watch(key) for key in network.nodes])
    network = scenarios.add(network, "Seen", evidence_from(network.flat.nodes, {name: finding}, {}))
    user.open(scenarios.enter(network, "Seen"))
    user.press("PgDown")
    first, *_, last = network.nodes
    found = []
    for selection, pages in (([first], PAGES), ([last], TABS), ([first, last], [Page.WHY])):
        user.document.select(selection)
        for page in pages:
            found += [text for text in shown_on(user, page) if LEAKS_IN_TIME.search(text)]
    for view in exports.VIEWS.values():
        assert view.contents(user.document)
    user.document.apply("Tick", lambda network: handing.report_on(network, ReportPart))
    found += [line for line in text_of(report_of(user)).splitlines() if LEAKS_IN_TIME.search(line)]
    assert found == []


@pytest.mark.parametrize("with_decisions", [False, True])
@pytest.mark.parametrize("extension", [each.extensions[0] for each in formats.FORMATS if each.write])
def test_every_format_writes_it_or_says_why_not(extension, with_decisions, tmp_path):
    network = every_kind(with_decisions, "a value and a state")
    try:
        text, _ = formats.written(network, extension)
    except BayesError as error:
        assert re.search("decision|utilit|quantit", str(error)) and "needs a table" not in str(error)
    else:
        assert "any value" not in text and "any_value" not in text


@pytest.mark.parametrize("name", ["criteria", "ranked in groups", "kinds of table", "cohort"])
@pytest.mark.parametrize("extension", [each.extensions[0] for each in formats.FORMATS if each.write])
def test_every_format_reads_back_what_it_writes(extension, name):
    try:
        assert reopen(MODELS[name](), extension).nodes
    except BayesError as error:
        assert re.search("decision|utilit", str(error))


def test_our_own_file_gives_the_same_answers():
    network = every_kind(True, "a range, a likelihood and an intervention")
    again = native.read(native.write(network))
    before, after = (Engine(each).infer(each.evidence) for each in (network, again))
    assert after.expected_utility == before.expected_utility and dict(after) == dict(before)
