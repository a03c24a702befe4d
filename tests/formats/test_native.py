import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import bayesgui
from bayesgui import BayesError, Engine
from bayesgui.formats import native
from bayesgui.model import Network, Table
from tests.support.networks import example, ids, random_evidence, random_network, rows
from tests.support.quantities import with_table, written

VERSION_1 = Path(__file__).with_name("version-1.bayesgui")


@pytest.mark.parametrize("seed", range(5))
def test_every_number_is_kept_exactly(tmp_path, seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng)
    network = replace(network, evidence=random_evidence(rng, network, 0.8))
    bayesgui.save(network, tmp_path / "a.bayesgui")
    loaded = bayesgui.load(tmp_path / "a.bayesgui")
    assert [rows(loaded, name) for name in loaded.names] == [rows(network, name) for name in network.names]
    assert list(loaded.evidence.values()) == list(network.evidence.values())


def test_a_version_1_file_opens_whole():
    text = VERSION_1.read_text("utf-8")
    network = native.read(text)
    assert json.loads(native.write(network)) == json.loads(text) | {"version": native.VERSION}
    assert network.look(ids(network, "Sky")).colour == "#56b4e9"
    assert Engine(network).posteriors({"Sky": "black", "Hose": "off"})["Lawn"]["wet"] == pytest.approx(0.9)


def test_a_version_2_file_opens_whole():
    text = VERSION_1.with_name("version-2.bayesgui").read_text("utf-8")
    network = native.read(text)
    assert json.loads(native.write(network)) == json.loads(text) | {"version": native.VERSION}
    assert network.nodes.named("Forecast").table.cases.tolist() == [40, 9.5] and len(network.undirected) == 1
    assert Engine(network).infer(network.scenario("Gloomy")).expected_utility == pytest.approx(7)


def test_a_version_3_file_opens_whole():
    text = VERSION_1.with_name("version-3.bayesgui").read_text("utf-8")
    network = native.read(text)
    assert json.loads(native.write(network)) == json.loads(text)
    assert network.nodes.limited_memory and network.d_separated("Wind", "Reef", given="Sail")
    assert not network.with_limited_memory(False).d_separated("Wind", "Reef", given="Sail")
    wind = network.nodes.named("Wind")
    assert [wind.state_at(speed) for speed in (0, 8, 8.1, 20)] == [0, 0, 1, 2]
    assert wind.span_names == ("0 to 8", "above 8 to 20", "20 or more")
    with pytest.raises(BayesError, match="9 is in “held_below”, but is no edge"):
        native.read(text.replace("[8.0]", "[9.0]"))


def test_a_table_row_is_one_line():
    assert "\n        [0.2, 0.8]\n" in native.write(example("computer-failure"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 99', "newer bayesgui"),
        ('"format": "bayesgui",', "", "not a network"),
        ('"parents"', '"parent"', "unknown field `parent`"),
        ('"name": "Hose"', '"name": "Sky"', "Two nodes are named “Sky”"),
        ('"name": "Hose"', '"name": "Hose", "name": "Tap"', '"name" stands twice'),
        ('["Sky", "Hose"]', '["Sky", "House"]', "Did you mean “Hose”"),
        ("[0.7, 0.3],", "", "must have 6 × 2"),
        ("[0.7, 0.3]", "[0.7, NaN]", "“Lawn”: A table holds only"),
        ("[0.7, 0.3]", "[0.7 0.3]", r"Line \d+ is not valid JSON"),
        ("[0.7, 0.3]", "[" * 100_000, "nested"),
        ('"review": [3]', '"review": [6]', "marks a row"),
        ('"observed": "wet"', '"observed": "damp"', "no state “damp”"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_file_names_its_fault(old, new, message):
    with pytest.raises(BayesError, match=message):
        native.read(VERSION_1.read_text("utf-8").replace(old, new))


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.bayesgui"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(BayesError, match=r"Cannot save a\.bayesgui\. No space left"):
        bayesgui.save(example("headache"), path)
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.skipif(os.name == "nt", reason="POSIX links and modes")
def test_saving_keeps_a_link_and_private_permissions(tmp_path):
    path, link = tmp_path / "a.bayesgui", tmp_path / "link.bayesgui"
    path.touch(0o600)
    link.symlink_to(path)
    bayesgui.save(example("headache"), link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, bayesgui.load(path).title) == (
        True,
        0o600,
        "Headache",
    )


def test_the_placeholder_rows_of_a_table_that_is_kept_with_a_formula_stay_marked():
    network = written("High = Sign = yes", network=with_table(Network(), "Sign", ["yes", "no"], [0.4, 0.6]))
    high = network.nodes.named("High")
    stored = Table([[0.9, 0.1], [0.5, 0.5]], np.array([False, True]))
    network = network.with_nodes(replace(high, definition=replace(high.definition, stored=stored)))
    reopened = native.read(native.write(network, None), None)
    assert reopened.nodes.named("High").table.review_rows.tolist() == [1]


def test_half_a_character_in_a_table_is_refused():
    node = '{"name": "Coin", "states": ["heads", "tails"], "table": [[0.4, "\\ud800"]]}'
    with pytest.raises(BayesError, match="must have 1 × 2 numbers"):
        native.read(f'{{"format": "bayesgui", "version": 3, "nodes": [{node}]}}')
