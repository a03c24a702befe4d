"""Why a fault is as likely as it is: every finding of the case is weighed, and not only the last."""

from dataclasses import replace

import numpy as np
import pytest

from bayesgui import Engine
from bayesgui.analysis.explanation.account import state_to_follow
from bayesgui.analysis.movement import Statement
from bayesgui.analysis.questions.grounds import grounds_of
from bayesgui.analysis.what_if import WhatIf
from bayesgui.document.view_state import Page
from bayesgui.model import Finding
from bayesgui.panels.analyse.diagnosis import FaultsSection
from bayesgui.panels.explain.grounds import GroundsSection
from bayesgui.progress import unwatched
from tests.support.enumeration import posterior
from tests.support.networks import build, diagnostic_asia, ids
from tests.support.quantities import written


def test_each_finding_is_weighed_with_the_others_known_and_interventions_in_force():
    parents = {"A": "", "F": "A", "B": "F", "C": "FA", "D": "C", "E": ""}
    network = build(parents, dict(zip("AFBCDE", [2, 3, 4, 2, 3, 2], strict=True)), np.random.default_rng(3))
    a, f, b, d, e = ids(network, *"AFBDE")
    forced = {a: Finding.forcing(network.nodes[a], [0, 1])}
    seen = {key: Finding.of_state(network.nodes[key], state) for key, state in ((b, 2), (e, 0), (d, 1))}
    evidence = forced | seen
    grounds = grounds_of(WhatIf(Engine(network), unwatched), evidence, Statement(f, 1))

    now = posterior(network, evidence, f)[1]
    adds = {
        key: now - posterior(network, {other: evidence[other] for other in evidence.keys() - {key}}, f)[1]
        for key in seen
    }
    assert list(grounds.each) == sorted(adds, key=adds.get, reverse=True)
    assert {key: shift.change for key, shift in grounds.each.items()} == pytest.approx(adds)
    assert grounds.each[e].direction == 0
    assert grounds.together.change == pytest.approx(now - posterior(network, forced, f)[1])


@pytest.mark.parametrize("lines", [[], ["Fever = Normal(37, 1)"]], ids=["tables", "with a quantity"])
def test_why_weighs_the_whole_case_for_the_likeliest_fault(user, lines):
    user.open(written(*lines, network=diagnostic_asia()))
    faults, grounds = user.section(FaultsSection), user.section(GroundsSection)
    user.observe("Short of breath", "yes")
    user.select("Bronchitis")
    assert not grounds.isVisible()
    user.observe("Smoker", "no")
    user.select("X-ray")
    user.press("Alt+3")
    user.push("Why?", faults)
    assert user.window.panel.page is Page.WHY and user.selected == {"Bronchitis"}
    assert grounds.sentence.text() == "Together the 2 findings raise Bronchitis = yes from 45.0% to 75.4%."
    assert [[cell.text for cell in line] for line in grounds.findings.grid.lines] == [
        ["Short of breath = yes", "▲ 45.4 points"],
        ["Smoker = no", "▼ 8.0 points"],
    ]
    user.select("X-ray")
    assert not grounds.isVisible()


def test_of_two_states_the_faulty_one_is_followed():
    network = diagnostic_asia()
    node = replace(network.nodes.named("Bronchitis"), faulty=frozenset([1]))
    beliefs = Engine(network).infer({})
    assert state_to_follow(node, beliefs, beliefs).state == 1
