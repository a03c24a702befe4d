import gzip

import pytest

import bayesgui
from bayesgui import BayesError
from tests.support.files import network_of
from tests.support.networks import rows

HEAD = """network Garden { }
variable Sky { type discrete [ 3 ] { clear, grey, black }; }
variable Hose { type discrete [ 2 ] { on, off }; }
variable Lawn { type discrete [ 2 ] { wet, dry }; }
probability ( Sky ) { table 0.5, 0.3, 0.2; }
probability ( Hose ) { table 0.4, 0.6; }
"""
KEYED = """probability ( Lawn | Sky, Hose ) {
  (clear, on) 0.7, 0.3;  (grey, on) 0.8, 0.2;  (black, on) 0.99, 0.01;
  (clear, off) 0.05, 0.95;  (grey, off) 0.4, 0.6;  (black, off) 0.9, 0.1;
}
"""
GARDEN = HEAD + KEYED
LAWN = [[0.7, 0.3], [0.05, 0.95], [0.8, 0.2], [0.4, 0.6], [0.99, 0.01], [0.9, 0.1]]


@pytest.mark.parametrize(
    "text",
    [
        GARDEN,
        KEYED + HEAD,
        HEAD + 'probability ("Lawn" "Sky" "Hose") { table .7 .05 .8 .4 .99 .9 .3 .95 .2 .6 .01 .1; }',
        HEAD + "probability (Lawn | Sky, Hose) { table .7 .3 .05 .95 .8 .2 .4 .6 .99 .01 .9 .1; }",
        GARDEN.replace("(grey, off) 0.4, 0.6;", "default 4e-1 6E-1;"),
        GARDEN.replace("grey", ">=7.5").replace("black", "(5-12]").replace("clear", "very clear"),
        GARDEN.replace("0.7,", "/* so\n says; me */ 0.7,").replace("black }", "black// last\n}"),
        GARDEN.replace("variable", "VARIABLE")
        .replace("table", "Table")
        .replace("probability", "Probability"),
        "My garden, second try\n" + GARDEN.replace("Garden { }", "Garden {") + "}",
        GARDEN.replace("[ 3 ]", "[2]"),
        HEAD.replace("grey", "gr\u00e5") + KEYED.replace("grey", "gra\u030a"),
    ],
)
def test_dialects_give_the_same_table(text):
    network = network_of(text)
    assert network.parents("Lawn") == ["Sky", "Hose"]
    assert rows(network, "Lawn") == LAWN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings_line_ends_and_gzip(tmp_path, encoding, line_end, pack):
    text = (
        ("// a comment\n" + GARDEN).replace("grey", "grå").replace("Hose", "Brücke").replace("\n", line_end)
    )
    (tmp_path / "garden.txt").write_bytes(pack(text.encode(encoding)))
    network = bayesgui.load(tmp_path / "garden.txt")
    assert (network.names, network.states("Sky")[1], rows(network, "Lawn")) == (
        ["Sky", "Brücke", "Lawn"],
        "grå",
        LAWN,
    )


def test_properties():
    text = GARDEN.replace(
        "black };", 'black }; property "position = (10, 20)" ; property label = "The sky; today";'
    )
    network = network_of(
        text.replace("off };", 'off }; property position = (90, 20); property "observed off" ;')
    )
    sky, hose = network.nodes.named("Sky"), network.nodes.named("Hose")
    assert (network.title, sky.title, network.evidence[hose.id].state) == ("Garden", "The sky; today", 1)
    assert network.look(hose.id).position[0] > network.look(sky.id).position[0] + 220


@pytest.mark.parametrize("gap", ["", "(grey, off) -1, -1;"])
def test_missing_rows_are_marked_and_scripts_are_warned(tmp_path, gap):
    (tmp_path / "a.bif").write_text(GARDEN.replace("(grey, off) 0.4, 0.6;", gap))
    with pytest.warns(UserWarning, match="marked for review: Lawn"):
        assert bayesgui.load(tmp_path / "a.bif").nodes.named("Lawn").table.review_rows.tolist() == [3]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(grey, off)", "(gray, off)", "Line 9, node “Lawn”: “Sky” has no state “gray”. Did you mean “grey”"),
        ("(grey, off)", "(grey, on)", "Line 9: .* twice"),
        ("(grey, off)", "(grey)", "one state for each of the 2 parents"),
        (
            "0.4, 0.6; }",
            "0,4 0,6; }",
            "Line 6: “Hose” needs 2 numbers here, not 4. Write decimals with a point",
        ),
        ("0.4, 0.6; }", "0.4, six; }", "'six'"),
        ("0.4, 0.6; }", "0.4, nan; }", "not finite"),
        ("0.4, 0.6; }", "-0.4, 0.6; }", "negative"),
        (
            "Sky, Hose )",
            "Sky, House )",
            "Line 7, node “Lawn”: “House” is not a declared node. Did you mean “Hose”",
        ),
        ("( Hose ) { table 0.4, 0.6;", "( Hose | Lawn ) { default 0.4, 0.6;", "cycle"),
        ("( Hose )", "( Sky )", "two tables"),
        ("variable Hose", "variable Sky", "declared twice"),
        ("probability ( Hose )", "probabilty ( Hose )", "Line 6: This block is not"),
        ("0.9, 0.1;\n}", "0.9, 0.1;", "the file ends"),
        ("discrete [ 2 ] { on, off }", "continuous", "Line 3: Expected “type discrete"),
        ("Hose ) {\n", "Hose ) { property function max;\n", "“Lawn” is given as the function “max”"),
    ],
)
def test_a_broken_file_gets_its_line_and_cause(old, new, message):
    with pytest.raises(BayesError, match=message):
        network_of(GARDEN.replace(old, new))


def test_a_huge_declared_table_and_a_gzip_bomb_are_refused(tmp_path):
    names = [f"V{i}" for i in range(36)]
    text = "".join(f"variable {name} {{ type discrete[2] {{a, b}}; }}" for name in names)
    with pytest.raises(BayesError, match="limit"):
        network_of(text + f"probability ({' '.join(names)}) {{ default 0.5 0.5; }}")
    (tmp_path / "bomb.bif.gz").write_bytes(gzip.compress(b" " * 10**6) * 201)
    with pytest.raises(BayesError, match="more than 200 MB"):
        bayesgui.load(tmp_path / "bomb.bif.gz")
