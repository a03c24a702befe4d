from dataclasses import replace

import numpy as np
import pytest

from bayesgui import Analyst, Engine
from bayesgui.analysis.questions.history import most_probable_history, runs_in_words
from bayesgui.analysis.what_if import WhatIf
from bayesgui.errors import BayesError
from bayesgui.formats import results
from bayesgui.inference.named import evidence_from
from bayesgui.model import Network
from bayesgui.progress import unwatched
from tests.support.reports import plain_report, text_of
from tests.support.time_models import (
    UMBRELLAS,
    cohort,
    random_time_model,
    tracking,
    umbrella,
    unrolled_by_hand,
)


@pytest.mark.parametrize("seed", range(4))
def test_the_questions_agree_with_the_network_unrolled_by_hand(seed):
    network = random_time_model(np.random.default_rng(seed), 4)
    ours, theirs = Analyst(network), Analyst(unrolled_by_hand(network))
    evidence = {"A": "b", "C": "a", "D_1": "b", "C_3": "b"}
    do = {"C_1": "a"}
    for question, arguments in [
        ("next_checks", ["C_2"]),
        ("joint", [["B", "D", "C_2"]]),
        ("arc_strengths", []),
    ]:
        found, wanted = (
            getattr(analyst, question)(*arguments, evidence, do=do) for analyst in (ours, theirs)
        )
        assert found == pytest.approx(wanted, abs=1e-12)
    found, wanted = (analyst.conflict(evidence, do=do) for analyst in (ours, theirs))
    assert found.ratios == pytest.approx(wanted.ratios, rel=1e-9)
    assert found.measure == pytest.approx(wanted.measure, abs=1e-9)
    assert ours.most_probable(evidence).probability == pytest.approx(
        theirs.most_probable(evidence).probability
    )
    at_step = ours.next_checks("C_2", evidence, step=2)
    assert "D_2" in at_step and "D" not in at_step
    assert at_step["D_2"] == pytest.approx(theirs.next_checks("C_2", evidence)["D_2"], abs=1e-12)


def test_a_diagnosis_at_one_step_weighs_the_faults_and_checks_of_that_step():
    network = umbrella()
    rain, seen = network.nodes.values()
    network = network.with_nodes(replace(rain, faulty=frozenset([0])), replace(seen, cost=2.0))
    found = Analyst(network).diagnose(UMBRELLAS, step=5)
    bits = Analyst(unrolled_by_hand(network)).next_checks("Rain_5", UMBRELLAS)["Umbrella_5"]
    assert found.faults == [("Rain_5", "yes", pytest.approx(0.646936, abs=1e-6))]
    assert found.checks == [("Umbrella_5", pytest.approx(bits / 2), 2.0)]


def test_conflict_finds_the_odd_finding_in_a_long_series_and_minds_very_unlikely_ones():
    evidence = {f"Umbrella_{step}": "yes" for step in range(1, 1000)} | {"Umbrella_400": "no"}
    found = Analyst(umbrella(1000)).conflict(evidence)
    assert (found.worst, len(found.ratios)) == (["Umbrella_400"], 999)

    # To be well so late is so unlikely that a softened finding would sooner be ignored.
    nodes = cohort(1000).nodes
    network = Network(nodes.rebuilt([nodes.named("Health")]))
    found = Analyst(network).conflict({"Health_998": "well", "Health_999": "ill"})
    ill = Engine(network).posteriors()["Health_999"]["ill"]
    assert found.ratios["Health_999"] == pytest.approx(0.1 / ill)


def test_a_check_narrows_a_tracked_position_as_the_kalman_filter_says():
    shrinkage = Analyst(tracking()).next_checks("Position_1", {"Reading": 0.5}, step=1)
    assert shrinkage == {"Reading_1": pytest.approx(4.5**0.5 - 0.904534, abs=1e-6)}
    with pytest.raises(BayesError, match="up to 1,500 steps"):
        Analyst(tracking(1600)).joint(["Position", "Reading"])


def test_a_history_is_told_in_runs():
    network = cohort(8)
    evidence = evidence_from(
        network.flat.nodes, {"Health_3": "well", "Health_4": "ill", "Health_5": "ill"}, {}
    )
    history = most_probable_history(WhatIf(Engine(network), unwatched), evidence)
    health = network.nodes.named("Health")
    words = runs_in_words(health, history.runs(health.id), network.nodes.timeline)
    assert words == "well from year 0 to 3, then ill"
    assert np.exp(history.log_probability) == pytest.approx(0.49)


def test_the_report_has_the_step_in_view_every_step_and_each_stage():
    network = umbrella()
    network = replace(network, evidence=evidence_from(network.flat.nodes, UMBRELLAS, {}))
    engine = Engine(network)
    posteriors = engine.infer(network.evidence)
    page = text_of(plain_report(network, step=2))
    assert "Rain (day 2) | yes | 50.0% | 30.7%" in page
    assert "\n5 | 64.7% | 35.3%\n" in page
    assert "Rain, from day 1 on" in page and "Rain (previous day) | yes" in page
    assert "Rain_2,yes,0.30748" in results.posteriors_csv(posteriors)
