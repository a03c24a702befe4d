"""All that the author of a DNE file entered comes back, and an edit always wins over what is carried."""

import json
import re
from dataclasses import replace
from itertools import count
from pathlib import Path
from random import Random

import numpy as np
import pytest

from bayesgui import BayesError, formats
from bayesgui.formats import disk
from bayesgui.formats.identifiers import identifier
from bayesgui.model import Finding, Kind, Look, Node
from bayesgui.model.edits import (
    appearance,
    findings,
    formulas,
    fragments,
    kinds,
    numbers,
    reversal,
    states,
    structure,
)
from bayesgui.model.formula_text import formula_texts
from tests.support.block_files import SLASHES, entries, missing
from tests.support.files import network_of
from tests.support.networks import CORPUS, even_priors, example, ids, needs_corpus
from tests.support.random_edits import randomly_edited

ORCHARD, POND = (
    Path(__file__).with_name("authored").joinpath(f"{name}.dne").read_text() for name in ("orchard", "pond")
)
FILES = sorted(CORPUS.parent.glob("*/dne/*"))


def saved(network):
    return formats.written(network, ".bayesgui")[0]


def exported(network):
    """Return the export and its remarks, which must be the same after a detour through our own file."""
    text, remarks = formats.written(network, ".dne")
    again, remarks_again = formats.written(network_of(saved(network)), ".dne")
    assert (again, len(remarks_again)) == (text, len(remarks))
    return text, remarks


def without_labels(text):
    """Take out the comments in which Netica names a table's columns and rows, and its own header."""
    text = re.sub(r"// (~->|File created by .* Netica|on \w+ \d|Written by).*", "", text)
    return re.sub(
        r"(=\s*)(//.*\n)([^;\n]*//.*\n)*(.*;)( *//.*)?", lambda table: re.sub("//.*", "", table[0]), text
    )


def check_round_trip(source):
    text, remarks = exported(network_of(source))
    assert remarks == []
    lost = missing(without_labels(source), without_labels(text), SLASHES)
    assert [entry for entry in lost if entry[1] != "belief"] == []
    authored = [entry for entry in entries(without_labels(source), SLASHES) if entry[1] != "belief"]
    assert entries(without_labels(text), SLASHES) == authored
    assert "using Netica" not in text
    assert formats.written(network_of(text), ".dne") == (text, [])


def field(text, *path):
    """Return the words of a field, given the headers of the blocks around it and its name."""
    for headers, name, words in entries(text, SLASHES):
        if (*headers[1:], name) == path:
            return " ".join(f"{word:g}" if isinstance(word, float) else word for word in words[1:])
    return None


@pytest.fixture(scope="module")
def orchard():
    return network_of(ORCHARD)


@pytest.fixture(scope="module")
def pond():
    return network_of(POND)


@pytest.mark.parametrize("source", [ORCHARD, POND], ids=["orchard", "pond"])
def test_everything_comes_back_in_its_place(source):
    check_round_trip(source)
    assert not any("left out" in remark for remark in formats.read_text(source).remarks)


@needs_corpus
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_real_files_come_back(path):
    check_round_trip(disk.network_text(path.read_bytes()))


def with_strangers(source):
    """Return a file with a comment, a field and a block that no one has seen in every block."""
    numbers = count()
    added = '{{ /* Seen {0} */ Odd_{0} = (x, 1.50, "y; }}"); Deep D {{ Deeper E {{ Z = {0}; }}; }};'
    strings_or_braces = r'"(?:[^"\\]|\\.)*"|\{'
    return re.sub(
        strings_or_braces,
        lambda found: added.format(next(numbers)) if found[0] == "{" else found[0],
        source,
        flags=re.S,
    )


@pytest.mark.parametrize("source", [ORCHARD, POND], ids=["orchard", "pond"])
def test_what_no_one_has_seen_comes_back_from_any_depth(source):
    check_round_trip(with_strangers(source))


@pytest.mark.parametrize(
    "body",
    [
        'node A { states = ("a b", 0, é); statetitles = ("x"); probs = (1, 1, 2); Foo = 1; Foo = 2; };',
        "node A { states = (a, b); }; node a { states = (x, x); parents = (A); functable = (#0, #1); };",
        'node A { states = (a, b); Title = ""; Comment = " x\\ty "; probs = (); user = 4; visual = 2; };',
        "node A { states = (a, // first\n b); visual V1 { center = (x, y); link 7 { }; }; visual V2 { }; };",
        "node D { kind = DECISION; states = (a, b); probs = (1, 0); };",
        "node U { kind = UTILITY; functable = 5; };",
        "node K { kind = CONSTANT; value = 2; }; node A { numstates = 2; parents = (K); probs = (1, 0); };"
        ' node L { kind = CONSTANT; parents = (K); equation = "L (K) = 2 * K"; };',
        "node A { numstates = 1; }; node T { kind = CONSTANT; visual V1 { center = (5, 5); }; };",
        "node A { numstates = 2; visual V1 { center = (-50, 5); }; }; node T { kind = CONSTANT; };",
    ],
)
def test_unusual_files_come_back(body):
    check_round_trip(f"before; bnet N {{ stray words; {body} }}; // after")


def test_our_own_export_is_written_again_as_it_was():
    text = formats.written(example("outdoor-concert"), ".dne")[0]
    assert formats.written(network_of(text), ".dne")[0] == text


def test_rows_are_labelled_with_the_present_names(orchard):
    text, _ = exported(states.rename_state(orchard, ids(orchard, "Spots"), 1, "lots"))
    assert re.search(r"// Spots\n\s*\(never, +// few\n\s*now\); +// lots\n", text)


def test_a_western_file_goes_back_in_its_own_bytes(tmp_path):
    (tmp_path / "in.dne").write_bytes(ORCHARD.replace("Ann", "Zoë").replace("\n", "\r\n").encode("cp1252"))
    formats.save(formats.read(tmp_path / "in.dne").network, tmp_path / "out.dne")
    assert b'Owner = "Zo\xeb";\r\n' in (tmp_path / "out.dne").read_bytes()


def test_blank_titles_keep_their_places(orchard):
    assert orchard.states("Weather") == ["dry", "damp", "very wet"]
    assert orchard.states("Grade") == ["First class", "state 1", "For juice"]


def test_new_names_reach_sets_equations_and_policies(orchard):
    network = orchard
    for old, new in (("Spots", "Marks"), ("Share", "Part"), ("Spray", "Treat"), ("Scab", "Blight")):
        network = structure.describe(network, ids(network, old), name=new)
    network = states.rename_state(network, ids(network, "Treat"), 2, "no")
    text, remarks = exported(states.rename_state(network, ids(network, "Blight"), 0, "there"))
    assert remarks == []
    assert field(text, "NodeSet Seen", "Nodes") == "( Marks , Weather )"
    assert field(text, "ElimOrder") == "( Rot , Grade , Weather , Age , Blight , Treat , Marks )"
    assert field(text, "node Treat", "functable") == "( no , now )"
    assert '"Cost (Treat) = Treat == no ? 0 : -Price"' in text
    assert r'"p (Marks | sick) = // As the book has it.\nMarks == many ? (sick == there ? Part : 0.1)' in text


def test_an_equation_is_written_anew_where_a_new_name_would_change_its_meaning(pond):
    network = states.rename_state(pond, ids(pond, "Rain"), 0, "none")
    text, _ = exported(states.rename_state(network, ids(pond, "Rain"), 1, "yes"))
    assert "Rain == none" in field(text, "node Mud", "equation")


def test_a_state_is_not_taken_for_a_constant_of_its_new_name(orchard):
    text, remarks = exported(states.rename_state(orchard, ids(orchard, "Spots"), 1, "Price"))
    assert "Price" not in field(text, "node Spots", "equation")
    assert remarks == ["Equations are written anew, without their comments: Spots."]


def test_entries_and_rows_follow_a_new_order(orchard):
    network = states.reorder_states(orchard, ids(orchard, "Weather"), [2, 0, 1])
    network = structure.reorder_parents(network, ids(orchard, "Scab"), [2, 0, 1])
    network = states.reorder_states(network, ids(orchard, "Spots"), [1, 0])
    text, remarks = exported(network)
    assert field(text, "node Weather", "states") == "( very_wet , dry , damp )"
    assert field(text, "node Weather", "statetitles") == '( "very wet" , , "Dew, or drizzle" )'
    assert field(text, "node Weather", "statecomments") == r'( "Say \"soaked\"" , "Under 1 mm" , )'
    assert field(text, "node Scab", "inputs") == "( source , wet , )"
    assert field(text, "node Scab", "numcases") == "13 15 17 1 3 5 7 9 11 14 16 18 2 4 6 8 10 12"
    assert field(text, "node Scab", "visual V3", "link 2.0", "linewidth") == "3"
    assert field(text, "node Spray", "functable") == "( now , never )"
    assert "Costs of states no longer fit, and are left out: Weather." in remarks


def test_what_a_new_parent_makes_false_is_left_out_and_listed(orchard):
    network = structure.add_node(orchard, Node("Frost"), Look((0.0, 0.0)))
    for child in ("Scab", "Spray", "Cost", "Crop"):
        network = structure.add_arc(network, ids(network, "Frost", child))
    text, remarks = exported(network)
    for sort, name in (
        ("Experience counts", "Scab"),
        ("Stored policies", "Spray"),
        ("Equations", "Cost"),
        ("Levels of utilities", "Crop"),
    ):
        assert f"{sort} no longer fit, and are left out: {name}." in remarks
    assert field(text, "node Crop", "discrete") == "FALSE"
    assert field(text, "node Scab", "fading") == "0.9"
    assert field(text, "ElimOrder") is None
    assert text.index("node Frost") < text.index("node Scab")
    assert field(text, "node Frost", "visual V3", "center")


def test_a_deleted_node_leaves_no_trace(orchard):
    network = structure.remove(orchard, {ids(orchard, "Weather")}, even_priors(orchard))
    for text in (saved(network), exported(network)[0]):
        assert not re.search("Weather|Ann|gauge|drizzle|linewidth", text)


def test_a_copy_in_another_network_brings_all_that_it_carries(orchard):
    part = fragments.extract(orchard, set(ids(orchard, "Weather", "Spray", "Cost")), even_priors(orchard))
    text, remarks = exported(fragments.insert(example("outdoor-concert"), part))
    name = re.search(r"node (\w+) \{[^}]*gauge", text)[1]
    assert field(text, f"node {name}", "user U1", "Owner") == '"Ann"'
    assert field(text, f"node {name}", "visual V1", "size") == "90 30"
    assert field(text, "NodeSet Seen", "Nodes") == f"( {name} )"
    assert "Equations no longer fit, and are left out: Cost." in remarks


def test_a_moved_node_takes_its_bends_along(orchard):
    text, remarks = exported(appearance.shift(orchard, [ids(orchard, "Scab")], 0, 40))
    x, y = map(float, field(text, "node Scab", "visual V3", "center").split())
    assert x == 240 and 190 < y < 220 and remarks == []
    path = field(text, "node Scab", "visual V3", "link 1.0", "path")
    assert path == f"130 80 130 {round(150 + (y - 180) / 2)} 200 {170 + y - 180:g}"
    assert "link 2" not in text
    assert field(text, "node Age", "visual V3", "center") == "360.5 60"


def test_nothing_is_put_beyond_the_corner(orchard):
    text, remarks = exported(appearance.shift(orchard, [ids(orchard, "Grade")], -900, 0))
    assert field(text, "node Grade", "visual V3", "center").startswith("60 ")
    assert "shifted" in remarks[0]


def test_a_new_colour_wins_over_that_of_a_set(orchard):
    network = appearance.set_colour(orchard, [ids(orchard, "Spots")], "#102030")
    text, remarks = exported(appearance.set_colour(network, [ids(orchard, "Weather")], None))
    back = network_of(text)
    assert back.look(ids(back, "Spots")).colour == "#102030"
    assert field(text, "NodeSet Seen", "Nodes") == "( Spots , Weather )"
    assert remarks == ["Nodes without a colour get that of their node set: Weather."]
    assert formats.written(back, ".dne")[0] == text


def test_a_constant_takes_the_number_typed_in_its_note(orchard):
    note = next(note for note in orchard.notes.values() if "= 12" in note.text)
    text, _ = exported(appearance.put_note(orchard, replace(note, text="Price = 15\nThis year's.")))
    values = [field(text, "node Price", name) for name in ("title", "value", "comment", "units", "evidence")]
    assert values == ['"Price"', "15", '"This year\'s."', '"pounds"', None]


def test_an_equation_goes_with_a_constant_that_it_needs(orchard, pond):
    for network, word in ((orchard, "Price"), (pond, "Mode")):
        key = next(key for key, note in network.notes.items() if word in note.text)
        text, _ = exported(structure.remove(network, {key}, even_priors(network)))
        assert word not in text


def test_a_disconnected_link_becomes_a_node_once_it_has_numbers(orchard):
    text, _ = exported(numbers.set_rows(orchard, ids(orchard, "Upstream"), [0], [[0.25, 0.75]]))
    assert [field(text, "node Upstream", name) for name in ("kind", "probs")] == ["NATURE", "0.25 0.75"]


def test_findings_units_and_kinds_are_the_users(orchard):
    age = orchard.nodes.named("Age")
    network = findings.set_finding(orchard, age.id, Finding.of_value(age, 30))
    network = findings.retract(network, [ids(orchard, "Spots")])
    network = kinds.set_utility_unit(network, ids(orchard, "Cost"), "euros")
    text, _ = exported(kinds.set_kind(network, ids(orchard, "Spray"), Kind.CHANCE))
    assert [field(text, "node Age", name) for name in ("evidence", "value")] == ["# 2", "30"]
    assert field(text, "node Spots", "likelihood") is None
    assert field(text, "node Cost", "units") == '"euros"'
    assert [field(text, "node Spray", name) for name in ("kind", "functable")] == ["NATURE", None]


def test_a_reversed_link_loses_its_name():
    text = (
        "bnet N { node A { states = (a, b); }; node B { states = (a, b); inputs = (x); parents = (A); }; };"
    )
    network = network_of(text)
    text, remarks = exported(reversal.reverse_arc(network, ids(network, "A", "B")))
    assert "inputs" not in text
    assert "Names of links no longer fit, and are left out: A." in remarks


def test_an_edited_quantity_still_needs_no_intervals(pond):
    network = formulas.set_formula(pond, ids(pond, "Depth"), "Normal(2 * Inflow, Spread)")
    text, remarks = exported(network)
    assert field(text, "node Depth", "levels") is None and "bayesgui =" not in text and remarks == []
    back = network_of(text)
    assert formula_texts(back.nodes, back.nodes.named("Depth")) == ["Normal(2 * Inflow, Spread)"]


def test_a_node_without_a_table_gets_one_once_its_equation_cannot_be_written():
    network = network_of(
        "bnet N { node A { states = (a, b); probs = (0.5, 0.5); }; node X { discrete = FALSE;"
        ' levels = (0, 2, 4); parents = (A); equation = "p (X | A) = A == a ? X ^ 2 : 1"; }; };'
    )
    text, remarks = exported(states.reorder_states(network, ids(network, "A"), [1, 0]))
    assert "Only the table is written: X." in remarks[0]
    rows = network_of(text).nodes.named("X").table.rows
    assert rows == pytest.approx(np.array([[0.5, 0.5], [1 / 8, 7 / 8]]), abs=1e-3)


def test_other_formats_list_what_stays_behind(orchard):
    (remark,) = (each for each in formats.written(orchard, ".xmlbif")[1] if "only a Netica file" in each)
    assert "user fields" in remark and "node sets" in remark


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("node", "node A { }; node B { };"),
        ("node", 'node A { title = "open; };'),
        ("file", "nothing;"),
        ("visual", "visual V1 { /* };"),
        ("other", "node Extra { states = (a, b); };"),
        ("user", "user U1 { }; };"),
        ("statetitle", '"a", "b"'),
        ("input", "x); //"),
        ("member", "Seen"),
        ("turn", "first"),
        ("axes", "[1]"),
        ("axes", '[[["Nobody", ["a"]]], [], []]'),
        ("names", "{"),
        ("experience numcases", "probs = (1, 0);"),
        ("link", "path = 1;"),
    ],
)
def test_a_piece_that_was_edited_by_hand_gets_a_clear_error(orchard, place, text):
    file = json.loads(saved(orchard))
    pieces = [piece for record in file["carried"]["Netica"] for piece in record["pieces"]]
    next(piece for piece in pieces if piece[0] == place)[1] = text
    with pytest.raises(BayesError, match="carries from Netica is damaged"):
        formats.written(network_of(json.dumps(file)), ".dne")


def essence(network, node):
    """Return all that the user can see of a node, but for its numbers."""
    finding = network.evidence.get(node.id)
    states = () if node.is_quantity else node.states
    found = finding and (finding.value, finding.weights if states else ())
    return node.kind, node.label, node.notes, node.unit, states, found


def check_edits_win(source, seed, edit_count):
    """Compare with the export of a network that carries nothing, and so can have nothing stale."""
    network = randomly_edited(network_of(source), Random(seed), edit_count)
    try:
        plain = network_of(formats.written(replace(network, carried={}), ".dne")[0])
    except BayesError:
        return
    text, remarks = exported(network)
    back = network_of(text)
    assert sorted(note.text for note in back.notes.values()) == sorted(
        note.text for note in network.notes.values()
    )
    assert len(back.nodes) == len(plain.nodes) or network.nodes.is_hybrid
    if network.nodes.has_time:
        return
    names = {
        node.id: node.name if node.name in back.nodes.by_name else identifier(node.name, "N", 30)
        for node in network.nodes.values()
    }
    for node in network.nodes.values():
        if names[node.id] not in plain.nodes.by_name:
            continue
        again, expected = back.nodes.named(names[node.id]), plain.nodes.named(names[node.id])
        assert essence(back, again) in (essence(network, node), essence(plain, expected)), node.name
        colour = network.look(node.id).colour
        assert back.look(again.id).colour == colour or (
            not colour and "of their node set" in " ".join(remarks)
        )
        assert any(has_same_numbers(back, again, *other) for other in ((network, node), (plain, expected))), (
            node.name
        )


def has_same_numbers(network, node, other_network, other):
    def numbers_of(network, node):
        parents = [
            identifier(network.nodes[key].name, "N", 30)
            for key in node.parents
            if len(network.nodes[key].states) > 1
        ]
        if node.kind is Kind.DECISION:
            return parents, np.zeros(1)
        if not node.definition.has_table:
            return formula_texts(network.nodes, node), np.zeros(1)
        return parents, node.table.rows if node.kind is Kind.UTILITY else node.table.probabilities

    (words, values), (other_words, other_values) = numbers_of(network, node), numbers_of(other_network, other)
    return (
        words == other_words
        and values.size == other_values.size
        and np.allclose(values.ravel(), other_values.ravel())
    )


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_always_win(seed):
    check_edits_win(POND if seed % 4 == 0 else ORCHARD, seed, 8)
