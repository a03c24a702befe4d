"""What the author is told of a live page before it is exported."""

import re
from dataclasses import replace

import numpy as np
import pytest

from bayesgui.handover.live import prepare
from bayesgui.inference import Engine
from bayesgui.model import Finding
from tests.support import time_models
from tests.support.networks import build, example, ids
from tests.support.quantities import written


def test_a_network_of_tables_has_no_limits():
    prepared = prepare(example("chest-clinic"))
    assert (prepared.refusal, prepared.limits, len(prepared.model["cards"])) == ("", [], 8)


def test_the_difference_that_intervals_make_is_given_beside_the_editors_own_figure(monkeypatch):
    monkeypatch.setattr("bayesgui.handover.live.fitting._CELL_COUNTS", (6,))
    network = written("X = Normal(10, 2)", "Y = Normal(3 * X, 1)")
    prepared = prepare(network)
    trial = prepared.limits[-1]
    page, own, finding = re.search(
        r"The sd of Y was ([\d.]+), not ([\d.]+), with X = ([\d.]+)\.", trial
    ).groups()
    assert float(own) == pytest.approx(
        Engine(network).posteriors({"X": float(finding)}).quantities["Y"]["sd"]
    )
    assert float(page) > 1.3
    assert prepared.is_rough
    assert "spreads were off by up to" in prepared.caveats[-1] and "Y" not in prepared.caveats[-1]


def test_a_page_that_is_far_off_before_any_finding_is_refused(monkeypatch):
    monkeypatch.setattr("bayesgui.handover.live.fitting._CELL_COUNTS", (6,))
    network = written("X = Normal(0, 100)", "Y = Normal(X, 1)", "Close = abs(Y - X) < 2")
    assert "Fixed intervals are too coarse" in prepare(network).refusal


def test_a_fixed_policy_says_what_it_loses(monkeypatch):
    monkeypatch.setattr("bayesgui.handover.live.strategies._MOST_STRATEGIES", 1)
    kind, trial = prepare(example("oil-wildcatter")).limits
    assert kind.startswith("Open decisions follow a fixed policy")
    assert re.search(r"The expected utility was .+, not .+, with .*Oil = ", trial)


def test_a_scenario_that_comes_after_an_open_decision_is_left_out_by_name():
    network = example("oil-wildcatter")
    result = network.nodes[ids(network, "Result")]
    prepared = prepare(replace(network, scenarios={"Early": {result.id: Finding.of_state(result, 0)}}))
    assert prepared.model["scenarios"] == []
    assert "“Early”" in prepared.limits[-1]


def test_the_steps_of_a_time_model_share_their_tables():
    short, long = (prepare(time_models.umbrella(steps)).model["program"]["tables"] for steps in (3, 60))
    assert short == long


def test_a_long_model_is_refused_with_its_size():
    assert "It has 20,000 nodes, counting every step" in prepare(time_models.umbrella(10_000)).refusal


def test_a_dense_model_is_refused():
    roots = {f"R{i}": [] for i in range(12)}
    pairs = {f"{a}{b}": [a, b] for a in roots for b in roots if a < b}
    network = build(roots | pairs, dict.fromkeys(roots | pairs, 4), np.random.default_rng(0))
    assert "so densely linked" in prepare(network).refusal
