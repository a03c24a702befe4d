"""Real files from other programs."""

import json

import numpy as np
import pytest

from bayesgui import BayesError, Engine, formats
from tests.support.files import network_of
from tests.support.networks import CORPUS, needs_corpus

pytestmark = needs_corpus
FILES = sorted(
    f"{path.parent.name}/{path.name}" for path in CORPUS.glob("*/*") if path.parent.name not in ("csv", "cas")
)
REFUSED = {
    "a decision node": """monash_MedTestDN-CHD monash_exam monash_feverDBN monash_footballBetExtDN
        rnetica_CostOfTesting hugin_OilWildcatter hugin_poker_subnet unb_RegularID unb_car_buyer
        om_DAN-dating om_ID-decide-test-tree-add
        agrum_Pinball bm_Decision esid_Es2 esid_es1 mb_Bunces_Farm mb_Umbrella smile_tutorial4
        agrum_OilWildcatter agrum_decAsia""",
    "a utility node": "hugin_ex-6-2-infl-d das_model esid_Es2_Unrolled",
    "a Gaussian node": "amidst_Example amidst_exampleBN hugin_WasteIncinerator rhugin_test_oobn",
    "an equation node": "cat_81 mb_Continuous_Test ptool_Dunleer smile_tutorial7 smile_tutorial8",
    "a function node": "hugin_aggregate hugin_heart_disease_regression",
    "an expression without a table": "ajolma_Area1_wfd hugin_headache_ici_oobn hugin_kollektiv_oobn",
    "continuous, without intervals": "om_SMM-Extended",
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
    network = formats.read(path).network
    engine = Engine(network)
    priors, order = engine.posteriors(), network.nodes.dag.listed_order()
    for node, prior in references.get(name, {}).get("priors", {}).items():
        np.testing.assert_allclose(list(priors[node].values()), prior, atol=2e-5)
    last, likeliest = network.nodes[order[-1]], int(priors.of(order[-1]).argmax())
    posteriors = engine.posteriors({last.name: last.states[likeliest]})
    for extension in (".xdsl", ".net", ".dne", ".xmlbif", ".bif"):
        back = network_of(formats.written(network, extension)[0])
        again = Engine(back).posteriors({back.names[-1]: back.states(back.names[-1])[likeliest]})
        gaps = (
            abs(again.of(new) - posteriors.of(old)).max() for old, new in zip(order, back.nodes, strict=True)
        )
        assert max(gaps) < 1e-11, extension
