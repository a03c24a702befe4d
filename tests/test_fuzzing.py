"""A sample of the seeded trials in tests/stress, and the faults that they have found."""

import random
from dataclasses import replace

import pytest

from bayesgui import BayesError, Engine, formats
from bayesgui.formats.typed import parse_probability
from bayesgui.inference.named import evidence_from
from bayesgui.model import Network, Timing
from bayesgui.model.edits import time
from tests.support.fuzzing import Log
from tests.support.hybrid_diagrams import hiring
from tests.support.model_trials import model
from tests.support.networks import even_priors, ids
from tests.support.parser_trials import TRIALS, WRITTEN, reopen
from tests.support.quantities import with_table, written
from tests.support.totals import Sketch


@pytest.mark.parametrize("name", TRIALS)
def test_any_input_gives_a_result_or_a_one_line_error(name):
    log = Log()
    for seed in range(40 if name == "files" else 100):
        TRIALS[name](random.Random(seed), log)
    log.check()
    assert log.outcomes["errors"]


def test_a_model_edited_at_random_answers_or_says_why_not():
    log = Log()
    for seed in range(6):
        model(seed, log)
    log.check()


def test_an_error_cites_any_text_in_one_short_line():
    with pytest.raises(BayesError, match="“a b” is not a probability"):
        parse_probability("a\r\nb")
    assert str(BayesError(f"No “{'a ' * 500}z” here.")) == f"No “{'a ' * 30}…{' a' * 9} z” here."
    assert len(str(BayesError(f"The number {'9' * 5000} is too large."))) < 120


def test_an_escape_that_is_no_character_is_refused():
    text = r'{"format": "bayesgui", "version": 2, "nodes": [{"name": "A", "parents": "\ud800"}]}'
    with pytest.raises(BayesError, match="stands for no character"):
        formats.read_text(text)


@pytest.mark.parametrize("formula", ["exp(100 * x)", "1e200 * x", "1e308 / 9 * x"])
def test_values_that_would_overflow_are_refused(formula):
    with pytest.raises(BayesError, match="“y” go beyond ±1e100"):
        Engine(written("x = Normal(3, 1)", f"y = {formula}")).posteriors()


@pytest.mark.parametrize("formula", ["-1e308", "1e-120 * x", "1e-320 ^ x"])
def test_values_at_the_ends_of_the_floats_are_not_cut_into_intervals(formula):
    with pytest.raises(BayesError, match="“y” are too large or too small"):
        formats.written(written("x = Normal(3, 1)", f"y = {formula}"), ".bif")


@pytest.mark.parametrize("condition", ["Fee > 3", "if(Level, yes, no)"])
def test_a_condition_in_time_need_not_compare_a_quantity_that_varies(condition):
    sketch = Sketch(3).quantity("Fee", "30", timing=Timing.OUTSIDE)
    sketch.quantity("Level", "Normal(0, 1)", "Normal(Level.1, 1)").condition("Dear", condition)
    assert Engine(sketch.network).posteriors()["Dear_2"]["yes"] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("extension", WRITTEN)
def test_a_value_that_is_tried_for_a_constant_changes_no_export(extension):
    network = hiring(sees=())
    tried = replace(network, evidence=evidence_from(network.nodes, {}, {"Wage": 0}))
    assert formats.written(tried, extension)[0] == formats.written(network, extension)[0]


@pytest.mark.parametrize("extension", WRITTEN)
@pytest.mark.parametrize("condition", ["Normal(3, 1) > x", "x > -1e308 and x < 3"])
def test_an_odd_condition_is_exported(condition, extension):
    network = reopen(written("x = Normal(3, 1)", f"y = {condition}"), extension)
    chances = Engine(network).posteriors()["y"]
    assert list(chances.values()) == pytest.approx([0.5, 0.5], abs=0.02)


def test_time_can_be_added_to_a_genie_file_that_spells_out_its_lack():
    nodes = "".join(
        f'<cpt id="{name}" dynamic="contemporal"><state id="a"/><state id="b"/>'
        "<probabilities>0.2 0.8</probabilities></cpt>"
        for name in "AB"
    )
    network = formats.read_text(f'<smile version="1.0" id="N"><nodes>{nodes}</nodes></smile>').network
    network = time.set_timing(network, [ids(network, "B")], Timing.EACH_STEP, even_priors(network))
    assert [node.is_in_time for node in reopen(network, ".xdsl").nodes.values()] == [False, True]


def test_a_draw_without_spread_has_the_chance_of_its_one_value():
    network = with_table(Network(), "Rain", ["yes", "no"], [0.3, 0.7])
    lines = "Loss = Gamma(2, 5 * Rain)", "Even = Laplace(2, Rain) = 2", "Count = Poisson(Gamma(1, 0))"
    engine = Engine(written(*lines, network=network))
    priors = engine.posteriors()
    assert priors["Even"]["yes"] == pytest.approx(0.7) and priors.quantities["Count"]["mean"] == 0
    assert engine.posteriors({"Loss": 0})["Rain"]["no"] == pytest.approx(1)


@pytest.mark.parametrize("formula", ["WholeUniform(0.5, 3.9)", "WholeUniform(k, k + 3.4)"])
def test_genie_gets_the_whole_numbers_between_any_limits(formula):
    network = reopen(written("k = 0.5", f"y = {formula}"), ".xdsl")
    figures = Engine(network).posteriors().quantities["y"]
    assert (figures["mean"], figures["sd"] ** 2) == pytest.approx((2, 2 / 3), rel=1e-3)
