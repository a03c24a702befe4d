"""Sensitivity in a time model, against the model unrolled by hand with the entry changed."""

from dataclasses import replace

import numpy as np
import pytest

from bayesgui import Analyst, Engine
from bayesgui.analysis.questions.sensitivity.influences import influences
from bayesgui.analysis.what_if import WhatIf
from bayesgui.inference.named import evidence_from
from bayesgui.model import NoisyMax
from bayesgui.progress import unwatched
from tests.support.time_models import EACH, UMBRELLAS, cohort, random_time_model, umbrella, unrolled_by_hand
from tests.support.totals import with_formulas


def entries_of(network, target, evidence, do):
    nodes = network.flat.nodes
    ask = WhatIf(Engine(network), unwatched)
    return influences(ask, evidence_from(nodes, evidence, do), nodes.named(target).id, 0, None).entries


def by_hand(network, target, evidence=None, do=None):
    plain = unrolled_by_hand(network)
    return Engine(plain).posteriors(evidence, do)[target][plain.states(target)[0]]


@pytest.mark.parametrize("seed", range(4))
def test_curves_and_derivatives_are_those_of_all_the_copies_moving_together(seed):
    rng = np.random.default_rng(seed)
    network = random_time_model(rng, 11)
    target = ["D_9", "A", network.names[-1], "C_2"][seed]
    evidence = {"D_1": "a", "D_10": "b", "C_8": [0.3, 1, 0.5][: len(network.states("C"))]}
    do = {"C_4": "b"}
    entries = entries_of(network, target, evidence, do).entries
    for place in rng.permutation(len(entries))[:4]:
        entry = entries[place]
        step = 1e-5 * min(entry.value, entry.value.rest)
        values = [0.05, 0.9, entry.value - step, entry.value + step]
        truths = [by_hand(entry.set_to(network, value), target, evidence, do) for value in values]
        assert entry.targets_at(values) == pytest.approx(truths)
        assert entry.derivative == pytest.approx((truths[3] - truths[2]) / (2 * step), rel=1e-3, abs=1e-6)


def test_the_tornado_names_the_stage_and_gives_true_ends():
    bars = Analyst(cohort()).sensitivity("Health_9", "well")
    assert bars[0].entry == "P(Health = well | Health (previous year) = well)"
    assert bars[0].derivative == pytest.approx(9 * 0.85**8)
    assert bars[0].targets == pytest.approx((0.8125**9, 0.8875**9))
    assert all("| Health (previous year) = well" in bar.entry for bar in bars)


def test_the_smallest_change_edits_the_stage_and_reaches_the_wanted_value():
    change = Analyst(cohort()).smallest_change("Health_9", "well", 0.01)
    assert by_hand(change.network, "Health_9") == pytest.approx(0.01, rel=1e-8)
    assert change.network.nodes.named("Health").definition == cohort().nodes.named("Health").definition
    assert Analyst(cohort()).smallest_change("Health", "well", 0.4).entry.endswith("at the start")


def test_the_nearest_crossing_is_found_where_the_target_turns_back():
    # One stays ill at year 9 most often when falling ill is neither rare nor certain.
    network = cohort()
    nodes = network.flat.nodes
    found = influences(WhatIf(Engine(network), unwatched), {}, nodes.named("Health_9").id, 1, None).entries
    changes = {
        (entry.row, entry.state): (entry, new) for entry, new in found.changes(0.08, 20) if entry.value
    }
    entry, new = changes[0, 1]
    grid = np.linspace(0, 1, 2001)
    crossings = grid[np.flatnonzero(np.diff(np.sign(np.array(entry.targets_at(grid)) - 0.08)))]
    assert len(crossings) == 2
    assert new == pytest.approx(min(crossings, key=lambda value: abs(value - 0.1)), abs=1e-3)


def test_a_noisy_max_and_a_long_run_of_findings():
    network = umbrella(700)
    rain = network.nodes.named("Rain")
    noisy = NoisyMax([2], [[0.6, 0.4], [0, 1], [0.2, 0.8]], (0, 1))
    network = network.with_nodes(replace(rain, later=(replace(rain.later[0], definition=noisy),)))
    evidence = UMBRELLAS | {f"Umbrella_{step}": ["yes", "no"][step % 2] for step in range(5, 700)}
    bar = Analyst(network).sensitivity("Rain_350", "yes", evidence, most=1)[0]
    entries = entries_of(network, "Rain_350", evidence, {}).entries
    (entry,) = (entry for entry in entries if entry.formula(network.flat.nodes) == bar.entry)
    truth = Engine(entry.set_to(network, bar.values[0])).posteriors(evidence)["Rain_350"]["yes"]
    assert bar.targets[0] == pytest.approx(truth)


def test_the_mean_of_a_total_over_the_steps():
    network = with_formulas(cohort(6), "Well = steps(Health = well)")
    bar = Analyst(network).sensitivity("Well")[0]
    assert bar.targets == pytest.approx(
        [sum(stay**year for year in range(6)) for stay in bar.values], rel=1e-3
    )
    assert bar.derivative == pytest.approx(sum(year * 0.85 ** (year - 1) for year in range(6)), rel=1e-3)


def test_a_constant_in_time_moves_in_all_its_steps():
    network = with_formulas(cohort(4), "Fee = 10")
    network = network.with_nodes(replace(network.nodes.named("Fee"), timing=EACH))
    (bar,) = Analyst(with_formulas(network, "Fees = total(Fee)")).sensitivity("Fees")
    assert (bar.entry, bar.values) == ("Fee", (7.5, 12.5))
    assert bar.targets == pytest.approx((30, 50))


def test_a_discounted_total_is_right_far_from_the_present_numbers():
    def worth(stay):
        moves = np.array([[stay, (1 - stay) * 2 / 3, (1 - stay) / 3], [0, 0.7, 0.3], [0, 0, 1]])
        return sum(np.linalg.matrix_power(moves, year)[0] @ [1, 0.6, 0] / 1.03**year for year in range(10))

    analyst = Analyst(
        with_formulas(cohort(), "Q = discounted(if(Health = well, 1, if(Health = ill, 0.6, 0)))")
    )
    bar = analyst.sensitivity("Q", spread=0.9, most=1)[0]
    assert bar.targets == pytest.approx(tuple(map(worth, bar.values)), rel=1e-4)
    assert bar.derivative == pytest.approx((worth(0.8501) - worth(0.8499)) / 2e-4, rel=1e-3)
    change = analyst.smallest_change("Q", None, 8)
    assert Engine(change.network).posteriors().curve(
        change.network.nodes.named("Q").id
    ).mean == pytest.approx(8, abs=0.005)
    assert Analyst(change.network).smallest_change("Q", None, 8) is None
