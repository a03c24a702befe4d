"""Real files from other programs."""

import json

import numpy as np
import pytest

from bayesgui import BayesError, Engine, formats, with_numbers
from bayesgui.formats.remarks import Remarks
from bayesgui.formats.simplifying import without_groups
from bayesgui.inference.decisions.order import settled_chances
from bayesgui.model import Finding
from tests.support.files import network_of
from tests.support.networks import CORPUS, needs_corpus

pytestmark = needs_corpus
FILES = sorted(
    f"{path.parent.name}/{path.name}" for path in CORPUS.glob("*/*") if path.parent.name not in ("csv", "cas")
)
REFUSED = {
    "a decision analysis network of the type “DAN”": "om_DAN-dating",
    "Markov influence diagram of the type “SMM”": "om_SMM-Extended",
    "“Discretized Cauchy” potential": "om_BN-discretized-cauchy",
    "Netica's binary format": "qfog_WetGrassNetica",
}


@pytest.fixture(scope="module")
def references():
    return json.loads((CORPUS / "priors.json").read_text())


@pytest.mark.parametrize("name", FILES)
def test_it_opens_right_and_survives_every_writer(name, references):
    path = CORPUS / name
    if reason := next((reason for reason, stems in REFUSED.items() if path.stem in stems.split()), None):
        with pytest.raises(BayesError, match=reason):
            formats.read(path)
        return
    network = with_numbers(formats.read(path).network)
    if network.nodes.is_hybrid:  # Those have tests of their own, against recorded results.
        return
    engine = Engine(network)
    nodes = network.flat.nodes
    priors, order = engine.posteriors(), nodes.dag.listed_order()
    for node, prior in references.get(name, {}).get("priors", {}).items():
        np.testing.assert_allclose(list(priors[node].values()), prior, atol=2e-5)
    last = [key for key in order if key in settled_chances(nodes, {})][-1:]
    evidence = {key: Finding.of_state(nodes[key], int(priors.of(key).argmax())) for key in last}
    posteriors, order = engine.infer(evidence), [key for key in order if key not in nodes.utilities]
    # Opening closed groups takes a new layout, which is slow, so it is done once for all the formats.
    ungrouped = without_groups(network, Remarks())
    extensions = [".xdsl", ".net", ".dne", ".xmlbif", ".bif"][: 5 - nodes.is_diagram]
    if len(nodes) > 180 or sum(node.definition.size for node in nodes.values()) > 50_000:
        # The largest networks are slow, so they take turns at the formats.
        extensions = [extensions[FILES.index(name) % len(extensions)]]
    for extension in extensions:
        back = network_of(formats.written(network if extension == ".xdsl" else ungrouped, extension)[0])
        if back.nodes.has_time or (extension == ".net" and name.startswith("net/")):
            ids = {key: back.flat.nodes.named(nodes[key].name).id for key in order}
        else:
            ids = dict(
                zip(order, (key for key in back.nodes if key not in back.nodes.utilities), strict=True)
            )
        again = Engine(back).infer({ids[key]: finding for key, finding in evidence.items()})
        for old, new in ids.items():
            # GeNIe's format adds a second state to a node that has only one.
            belief = posteriors.of(old)
            assert abs(again.of(new)[: len(belief)] - belief).max() < 1e-11, extension
        assert (again.expected_utility or 0) == pytest.approx(posteriors.expected_utility or 0), extension


@pytest.mark.parametrize(
    ("name", "utility"),
    [
        ("xmlbif/agrum_OilWildcatter.xml", 22.5),
        ("net/hugin_OilWildcatter.net", 22.5),
        ("xdsl/mb_Umbrella.xdsl", 75.6),
    ],
)
def test_known_expected_utilities(name, utility):
    assert Engine(formats.read(CORPUS / name).network).posteriors().expected_utility == pytest.approx(utility)


@pytest.mark.parametrize("name", ["upo_AppleTree", "upo_Veicolo", "upo_Veicolo_unrolled"])
def test_dynamic_diagrams_are_what_genie_unrolls(name):
    models = CORPUS.with_name("models")
    expected = json.loads((models / "results.json").read_text("utf-8"))[f"models/xdsl/{name}.xdsl"]
    beliefs = Engine(formats.read(models / f"xdsl/{name}.xdsl").network).posteriors()
    assert beliefs.expected_utility == pytest.approx(expected["expected_utility"], rel=2e-5)
    for node, posterior in expected["posteriors"].items():
        assert list(beliefs[node].values()) == pytest.approx(posterior, abs=2e-5)


def test_two_ships_have_the_recorded_beliefs_also_from_our_xdsl():
    path = "models/xdsl/ship_intention_two_ships.xdsl"
    expected = json.loads((CORPUS.with_name("models") / "results.json").read_text("utf-8"))[path]
    original = formats.read(CORPUS.parent / path).network
    for network in (original, network_of(formats.written(original, ".xdsl")[0])):
        beliefs = Engine(network).posteriors(expected["evidence"])
        assert network.nodes.has_time
        for node, posterior in expected["posteriors"].items():
            assert list(beliefs[node].values()) == pytest.approx(posterior, abs=2e-5)


WITH_EQUATIONS = """
    agena_ARC107_108 agena_Asia agena_BiasedCoinFlip agena_CarCosts agena_parent_and_child
    ibram_EscapeAtSite ibram_Location ibram_PathwayPoint ibram_Preborder ship_intention_continuous
    cat_81 mb_Continuous_Test smile_tutorial7 smile_tutorial8 ptool_Dunleer pgmpy_arth150 pgmpy_magic-niab
"""


@pytest.mark.parametrize("stem", WITH_EQUATIONS.split())
def test_equations_give_the_recorded_results_also_from_our_xdsl(stem):
    results = json.loads((CORPUS.with_name("models") / "results.json").read_text("utf-8"))
    (path,) = (path for path in results if f"/{stem}." in path)
    expected = results[path]
    original = formats.read(CORPUS.parent / path).network
    text = formats.written(original, ".xdsl")[0]
    assert ("<equation" in text) == original.nodes.is_hybrid
    for network in (original, network_of(text)):
        # A name that XDSL forbids comes back as a title.
        nodes = {node.title: node for node in network.nodes.values()}
        nodes |= {node.name: node for node in network.nodes.values()}
        evidence = {nodes[name].name: seen for name, seen in expected.get("evidence", {}).items()}
        engine = Engine(network)
        # The widest model is sampled, and its first answer is close enough.
        beliefs = engine.infer({}) if stem == "ptool_Dunleer" else engine.posteriors(evidence)
        for name, posterior in expected.get("posteriors", {}).items():
            assert beliefs.of(nodes[name].id) == pytest.approx(posterior, abs=expected["tolerance"])
        for name, moments in expected.get("quantities", {}).items():
            curve = beliefs.curve(nodes[name].id)
            margin = expected["tolerance"] * (moments["sd"] or abs(moments["mean"]))
            assert {"mean": curve.mean, "sd": curve.sd} == pytest.approx(moments, abs=margin), name


OF_HUGIN_AND_NETICA = """
    disruptive_ChestClinic rnetica_CostOfTesting rnetica_IRT5P amidst_Example amidst_exampleBN hugin_aggregate
    amidst_huginDBN amidst_huginNetwork hugin_WasteIncinerator amidst_exampleDBN
    ioobn_BurnIntervention ioobn_FragileScarify1 ioobn_KilledFire2 ioobn_NutrientCarbonBoost ioobn_SoilNatural
    rhugin_test_oobn hugin_heart_disease_regression
"""


@pytest.mark.parametrize("stem", OF_HUGIN_AND_NETICA.split())
def test_hugin_and_netica_give_the_recorded_results_also_from_our_net(stem):
    results = json.loads((CORPUS.with_name("models") / "results.json").read_text("utf-8"))
    (path,) = (path for path in results if f"/{stem}." in path)
    expected = results[path]
    tolerance = expected["tolerance"]
    original = formats.read(CORPUS.parent / path).network
    for network in (original, network_of(formats.written(original, ".net")[0])):
        beliefs = Engine(network).posteriors(expected.get("evidence"))
        if "expected_utility" in expected:
            assert beliefs.expected_utility == pytest.approx(expected["expected_utility"], rel=tolerance)
        for name, posterior in expected.get("posteriors", {}).items():
            assert list(beliefs[name].values()) == pytest.approx(posterior, abs=tolerance)
        for name, moments in expected.get("quantities", {}).items():
            curve = beliefs.curve(network.nodes.named(name).id)
            margin = tolerance * (moments["sd"] or abs(moments["mean"]))
            assert {"mean": curve.mean, "sd": curve.sd} == pytest.approx(moments, abs=margin), name


@pytest.mark.parametrize(
    "path",
    ["corpus/xdsl/das_model.xdsl", "models/pgmx/om_ID-decide-test-sv.pgmx"],
)
def test_utilities_that_combine_others_give_the_recorded_result(path):
    expected = json.loads((CORPUS.with_name("models") / "results.json").read_text("utf-8"))[path]
    network = formats.read(CORPUS.parent / path).network
    for copy in (network, network_of(formats.written(network, ".xdsl")[0])):
        found = Engine(copy).posteriors().expected_utility
        assert found == pytest.approx(expected["expected_utility"], rel=expected["tolerance"])
