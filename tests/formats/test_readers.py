"""One garden in every format, and each format's traps."""

import os
import random
from pathlib import Path

import numpy as np
import pytest

from bayesgui import BayesError, Engine, Network, formats, with_numbers
from bayesgui.model import Deterministic, NoisyMax
from tests.support.files import network_of, remarks_of
from tests.support.networks import arcs, ids, rows

SAMPLES = {
    path.name.removeprefix("garden").lstrip(".-"): path.read_text()
    for path in sorted(Path(__file__).with_name("samples").iterdir())
}
LAWN = [[0.7, 0.3], [0.05, 0.95], [0.8, 0.2], [0.4, 0.6], [0.99, 0.01], [0.9, 0.1]]
USUAL = "0.7 0.3 0.05 0.95 0.8 0.2 0.4 0.6 0.99 0.01 0.9 0.1"
REVERSED = "0.7 0.3 0.8 0.2 0.99 0.01 0.05 0.95 0.4 0.6 0.9 0.1"


def edited(kind, *changes):
    text = SAMPLES[kind]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_the_garden_is_known_by_its_content(kind, line_end, tmp_path):
    (path := tmp_path / "garden.txt").write_bytes(SAMPLES[kind].replace("\n", line_end).encode())
    network = with_numbers(formats.read(path).network)
    sky, hose, lawn = network.nodes.values()
    assert lawn.parents == (sky.id, hose.id)
    if kind != "dag":
        assert lawn.table.rows.tolist() == LAWN and hose.table.rows.tolist() == [[0.4, 0.6]]
    if kind != "uai":
        (left, top), (right, _), (_, bottom) = (network.look(each.id).position for each in (sky, hose, lawn))
        assert left + 220 < right and top + 100 < bottom


def test_titles_comments_colours_and_notes():
    network = network_of(SAMPLES["xdsl"])
    sky = network.nodes.named("Sky")
    assert (sky.title, sky.notes, network.look(sky.id).colour) == ("The sky", "Look\nup", "#00ff00")
    assert [note.text for note in network.notes.values()] == ["Mow on Sunday"]
    assert network_of(SAMPLES["net"]).nodes.named("Sky").notes == '100% "up"; {yes}'
    assert network_of(SAMPLES["dne"]).nodes.named("Sky").title == "The sky"


@pytest.mark.parametrize(
    "text",
    [
        edited("xdsl", 'app="GeNIe"', 'app="aGrUM 3.3.1"', USUAL, REVERSED),
        "BAYES 3\n3 2 2\n3\n1 0 # Sky\n1 1 # Hose\n3 0 1 2 # Lawn\n3 .5 .3 .2 2 .4 .6 12 " + REVERSED,
        SAMPLES["net"].split("data\n")[0].replace("net {", 'net { software = "aGrUM 0.17";')
        + "data = \n(.7 .3 % Sky=clear Hose=on\n.8 .2 % Sky=grey Hose=on\n.99 .01 .05 .95 .4 .6 .9 .1); }",
    ],
    ids=["xdsl", "uai", "net"],
)
def test_agrum_runs_its_tables_the_other_way(text):
    assert rows(network_of(text), "Lawn") == LAWN and "first parent changing fastest" in remarks_of(text)


def test_dsc_rows_whose_keys_are_all_zero():
    table = "".join(f"(0, 0): {a}, {b};" for a, b in LAWN)
    text = SAMPLES["dsc"].split("Hose) {")[0] + f"Hose) {{ {table} }}"
    assert rows(network_of(text), "Lawn") == LAWN and "keys are all 0" in remarks_of(text)


def lawn_as(element):
    start, end = SAMPLES["xdsl"].index('<cpt id="Lawn">'), SAMPLES["xdsl"].index("</nodes>")
    return SAMPLES["xdsl"][:start] + element + SAMPLES["xdsl"][end:]


STATES = '<state id="wet"/><state id="dry"/><parents>Sky Hose</parents>'
ICI = "".join(
    f'<Potential type="Table"><Variables><Variable name="Lawn"/>{parent}</Variables>'
    f"<Values>{values}</Values></Potential>"
    for parent, values in (
        ('<Variable name="Hose"/>', ".8 .2 0 1"),
        ('<Variable name="Sky"/>', "0 1 .3 .7 .9 .1"),
        ("", ".05 .95"),
    )
)


@pytest.mark.parametrize(
    "text",
    [
        lawn_as(
            f'<noisymax id="Lawn">{STATES}<strengths>2 1 0 0 1</strengths>'
            "<parameters>.9 .1 .3 .7 0 1 .8 .2 0 1 .05 .95</parameters></noisymax>"
        ),
        edited(
            "pgmx",
            *('"Table"><Variables><Variable name="Lawn"/>', '"ICIModel"><Variables><Variable name="Lawn"/>'),
            *(
                f"<Values>{REVERSED}</Values>",
                f"<Model>AND / MIN</Model><Subpotentials>{ICI}</Subpotentials>",
            ),
        ),
    ],
    ids=["xdsl", "pgmx"],
)
def test_noisy_max(text):
    table = network_of(text).nodes.named("Lawn").table
    assert isinstance(table, NoisyMax)
    assert table.probabilities[..., 1] == pytest.approx(np.outer([1, 0.7, 0.1], [0.2, 1]) * 0.95)


def test_function_max():
    given = (
        "property function max; (clear, on) .9 .1; (grey, on) .5 .5; (black, on) .2 .8; (clear, off) .7 .3; }"
    )
    table = network_of(SAMPLES["bif"].split("Hose ) {\n")[0] + "Hose ) { " + given).nodes.named("Lawn").table
    assert table.probabilities[..., 0] == pytest.approx(np.outer([1, 0.5, 0.2], [1, 0.7]) * 0.9)


@pytest.mark.parametrize(
    "text",
    [
        lawn_as(
            f'<deterministic id="Lawn">{STATES}'
            "<resultingstates>wet dry wet dry wet wet</resultingstates></deterministic>"
        ),
        edited(
            "dne", "probs =\n\t\t(0.7", "levels = (5, 0); functable = (wet, #1, 5, 0, wet, #0); other = (0.7"
        ),
    ],
    ids=["xdsl", "dne"],
)
def test_deterministic_nodes(text):
    table = network_of(text).nodes.named("Lawn").table
    assert isinstance(table, Deterministic) and table.results.tolist() == [0, 1, 0, 1, 0, 0]


def test_numeric_states_and_saved_findings():
    hugin = network_of(
        edited(
            "net",
            '("clear" "grey" "black");',
            '("" "" ""); subtype = interval; state_values = (0 1 5 infinity);',
        )
    )
    assert hugin.states("Sky") == ["0 to 1", "1 to 5", "5 or more"]
    netica = network_of(
        edited(
            "dne",
            "discrete = TRUE; states = (clear, grey, black);",
            "discrete = FALSE; levels = (1, 1, 5, 10); value = 7;",
        )
    )
    assert (
        netica.states("Sky") == ["1", "1 to 5", "5 to 10"] and netica.evidence[ids(netica, "Sky")].state == 2
    )


def test_a_dynamic_network_is_a_time_model_with_ordinary_parents_first():
    later = '<cpt id="Hose" order="1"><parents>Lawn</parents><probabilities>.1 .9 .7 .3</probabilities></cpt>'
    plates = (
        '<cpt id="Hose"',
        '<cpt id="Hose" dynamic="plate"',
        '<cpt id="Lawn"',
        '<cpt id="Lawn" dynamic="plate"',
    )
    network = network_of(
        edited("xdsl", *plates, "</nodes>", f'</nodes><dynamic numslices="3">{later}</dynamic>')
    )
    assert network.parents("Hose_2") == ["Lawn_1"] and network.parents("Lawn_2") == ["Sky", "Hose_2"]
    assert len(network.nodes) == 3 and len(network.names) == 7
    assert rows(network, "Hose") == [[0.4, 0.6]]
    assert rows(network.flattened, "Hose_2") == [[0.1, 0.9], [0.7, 0.3]]


COPY = """class Copy { inputs = (in); outputs = (out);
node in { states = ("a" "b"); } node out { states = ("a" "b"); }
potential (in) { data = (0.2 0.8); } potential (out | in) { data = ((0.9 0.1) (0.3 0.7)); } }
"""
CHAIN = "class Chain { instance Two : Copy (in = middle) { } instance One : Copy (; middle = out) { } }"


def test_instances_are_read_also_from_a_file_beside(tmp_path):
    (tmp_path / "Copy.oobn").write_text(COPY)
    for network in (network_of(COPY + CHAIN), network_of(CHAIN, tmp_path)):
        assert arcs(network) == {"One_in>middle", "middle>Two_out"}
        assert Engine(network).posteriors()["Two_out"]["a"] == pytest.approx(0.42 * 0.9 + 0.58 * 0.3)


def test_dagitty_chains_and_two_headed_edges():
    assert arcs(network_of('dag { a -> b <- "c d"; a <-> e }')) == {"a>b", "c d>b", "U(a, e)>a", "U(a, e)>e"}


@pytest.mark.parametrize(
    "text",
    [
        'dag { graph [bb="-1,0,2,2"]; a -> b }',
        'dag Study2 { bb="0,0,1,1" a -> b }',
        'dag "My study" {\ngraph[rankdir=LR]\nscale=2 a -> b }',
    ],
)
def test_a_dagitty_graph_has_its_own_name_and_attributes(text):
    assert network_of(text).names == ["a", "b"] and arcs(network_of(text)) == {"a>b"}


@pytest.mark.parametrize("name", ["dag", "my_dag"])
def test_a_network_called_dag_is_no_dagitty_graph(name):
    text = f"// the dag\nnetwork {name} {{ }}\n" + SAMPLES["bif"][SAMPLES["bif"].index("variable") :]
    assert rows(network_of(text), "Lawn") == LAWN


def test_net_names_may_hold_arguments():
    names = "Sky(mon)", "Hose(front, mon)", "Lawn(of(ann),mon)"
    text = SAMPLES["net"]
    for name in names:
        text = text.replace(name.partition("(")[0], name)
    assert network_of(text).parents(names[2]) == list(names[:2]) and rows(network_of(text), names[2]) == LAWN


@pytest.mark.parametrize(
    ("labels", "states"),
    [
        ('"0 - 1" "1 - 4" "4 - inf"', ["0 to 2.25", "2.25 to 30", "30 or more"]),
        ('"0 - 2.3" "cloudy" ">= 8"', ["0 - 2.3", "cloudy", "30 or more"]),
        ('"< 2.25" "[2.25;29]" "30+"', ["< 2.25", "[2.25;29]", "30+"]),
        ('"1" "2" "3"', ["1", "2.25 to 30", "30 or more"]),
    ],
)
def test_labels_that_contradict_their_numbers_give_way(labels, states):
    numbers = f"({labels}); subtype = interval; state_values = (0 2.25 30 infinity);"
    text = edited("net", '("clear" "grey" "black");', numbers)
    assert network_of(text).states("Sky") == states
    assert ("contradict" in remarks_of(text)) == (labels != " ".join(f'"{each}"' for each in states))


def test_escapes_in_strings():
    def title(kind, old, new):
        return network_of(edited(kind, old, new)).nodes.named("Sky").title

    assert title("net", "The sky", r"\342\211\2449 \260C in D:\data") == "≤9 °C in D:\\data"
    assert title("dne", "\t\tsky", "\t\t\\|blue\\\n  \\| sky") == "The blue sky"


def test_openmarkov_tables_and_the_side_of_a_threshold():
    sides = zip((0, 3, 7, "Infinity"), ("right", "left", "right", "right"), strict=True)
    thresholds = "".join(f'<Threshold value="{value}" belongsTo="{side}"/>' for value, side in sides)
    text = SAMPLES["pgmx"].replace('"Table"', '"ProbTable"')
    opened = network_of(text.replace("</States>", f"</States><Thresholds>{thresholds}</Thresholds>", 1))
    for network in opened, network_of(formats.written(opened, ".bayesgui")[0]):
        assert [network.nodes.named("Sky").state_at(value) for value in (0, 3, 3.5, 7)] == [0, 0, 1, 2]
        assert rows(network, "Lawn") == LAWN
    assert "interval above it, not below: Sky" in " ".join(formats.written(opened, ".net")[1])


def test_a_terminal_sum_reads_the_last_slice():
    text = """<smile><nodes>
    <cpt id="Tank" dynamic="plate"><state id="full"/><state id="dry"/><probabilities>1 0</probabilities></cpt>
    <utility id="Fuel" dynamic="plate"><parents>Tank</parents><utilities>8 0</utilities></utility>
    <mau id="Left" dynamic="terminal"><parents>Fuel</parents><weights>3</weights></mau></nodes>
    <dynamic numslices="4">
    <cpt id="Tank" order="1"><parents>Tank</parents><probabilities>.5 .5 0 1</probabilities></cpt>
    </dynamic></smile>"""
    network = network_of(text)
    assert network.parents("Left") == ["Fuel_3"] and "no sum takes in: Fuel." in remarks_of(text)
    assert Engine(network).strategy({}).utilities[ids(network, "Left")] == pytest.approx(3)


def test_unfinished_and_rounded_tables():
    text = edited("net", "data = (2 3);", "", "5.0E-001 0.3 0.2", "0.3333 0.3333 0.3333")
    assert remarks_of(text) == "Missing numbers are filled with placeholders, and marked for review: Hose."


LAUGHS = '<!DOCTYPE BIF [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><BIF>&b;</BIF>'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lawn_as('<equation id="Lawn"/>'), "Line 6, node “Lawn”: It has no definition"),
        (edited("xdsl", "0.4 0.6<", "0.4<"), "Line 5: “Hose” needs 2 numbers here, not 1"),
        (
            edited("xdsl", "Sky Hose", "Sky House"),
            "Line 6, node “Lawn”: “House” is not a declared node. Did you mean “Hose”",
        ),
        (edited("xdsl", "</nodes>", ""), "The XML is broken"),
        (
            edited(
                "xdsl",
                '<cpt id="Hose"',
                '<cpt id="Hose" dynamic="plate"',
                "</nodes>",
                '</nodes><dynamic numslices="99999999"/>',
            ),
            "20,000 steps",
        ),
        (edited("net", "discrete node", "continuous node"), "Line 9: “Lawn” needs 6 numbers here"),
        (
            edited("net", "data = (2 3);", "model_data = (Binomial(1, 0.6));"),
            "Line 6: The result must be a state of “Hose”",
        ),
        (edited("net", "(10 90); states", "(10 90) states"), "Line 2: A ; is missing after “position”"),
        (edited("net", "0.05 0.95", "0.05 O.95"), "Line 9, node “Lawn”: 'O.95' is not a number"),
        (SAMPLES["net"][:-3], "Line 7: The file ends before"),
        (CHAIN, "Put Copy.oobn in the same folder"),
        (COPY.replace("node in", "instance Me : Copy () { } node in"), "nested over 20"),
        (edited("dne", "discrete = TRUE; states = (on, off);", "discrete = FALSE;"), "“Hose” is continuous"),
        ("bnet A {" + "x {" * 10_000, "nested more than"),
        (edited("dsc", "(2, 1)", "(3, 1)"), "Line 9, node “Lawn”: The row"),
        (edited("uai", "BAYES", "MARKOV"), "Markov network"),
        (SAMPLES["uai"] + "0.5", "more numbers than"),
        ("BAYES 2 999999999 2 0", "limit"),
        ("dag { a -- b }", "arcs need a direction"),
        ("dag { a -> b -> a }", "cycle"),
        ('{"model": {"networks": []}}', "declares no node"),
        ('{"nodes": ["A"], "cpds": {"A": {"variance": [2]}}}', "missing required field `coefficients`"),
        (LAUGHS, "XML entity “a”"),
        ("<BIF>" + "<a>" * 10_000, "nested more than"),
    ],
    ids=lambda text: "".join(filter(str.isalpha, text[-25:])),
)
def test_a_refusal_names_the_line_the_node_and_the_cause(text, message):
    with pytest.raises(BayesError, match=message):
        network_of(text)


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [("a.dne", b"// ~->[NETA=1]->~ \0", r"\.dne"), ("a.hkb", b"HKB\0\1", r"\.net")],
)
def test_binary_files_get_advice(tmp_path, name, data, advice):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(BayesError, match=f"Save as, and the type {advice}"):
        formats.read(tmp_path / name)


@pytest.mark.parametrize("kind", [*SAMPLES, "classes", "native"])
def test_damage_gives_a_network_or_a_clear_error(kind):
    whole = SAMPLES.get(kind) or (
        COPY + CHAIN
        if kind == "classes"
        else Path(__file__).with_name("version-1.bayesgui").read_text("utf-8")
    )
    rng, outcomes = random.Random(kind), set()
    for _ in range(int(os.environ.get("BAYESGUI_FUZZ_CASES", "400"))):
        text = whole
        for _ in range(rng.randint(1, 2)):
            start, other = rng.randrange(len(text)), rng.randrange(len(text))
            insert = rng.choice(
                [
                    "",
                    "",
                    text[other : other + rng.randrange(40)],
                    "1e999",
                    "-1",
                    "99999999",
                    *'{}()<>;,|="\\/*%#0 \n',
                ]
            )
            text = text[:start] + insert + text[start + rng.choice([0, 1, 1, 3, 8, 30]) :]
        try:
            Engine(network := with_numbers(network_of(text))).posteriors()
            outcomes.add(type(network))
        except BayesError:
            outcomes.add(BayesError)
    assert outcomes == {Network, BayesError}
