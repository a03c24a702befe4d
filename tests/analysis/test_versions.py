"""What differs between two versions: exactly what was edited, and nothing that only spells it otherwise."""

from dataclasses import replace

import numpy as np
import pytest

from bayesgui import as_graph, formats
from bayesgui.analysis.versions.differences import differences_between
from bayesgui.formats.export import SIGNED
from bayesgui.model import Finding, Kind, Network, Node, Nodes, NoisyMax, Note, Ranked, Table
from bayesgui.model.edits import diagnosis, formulas, kinds, numbers, scenarios, states, structure, time
from bayesgui.model.timeline import at_step
from tests.support import time_models
from tests.support.groups import grouped
from tests.support.judgements import quality
from tests.support.networks import drawn, even_priors, example, ids, random_diagram, random_network
from tests.support.quantities import with_table, written
from tests.support.versions import disguised, reread, with_random_row


def found(yours, theirs):
    return {
        (each.subject, each.aspect, each.change.value) for each in differences_between(yours, theirs).found
    }


def details(yours, theirs):
    return [detail[:4] for each in differences_between(yours, theirs).found for detail in each.details()]


@pytest.mark.parametrize("seed", range(12))
def test_order_and_single_precision_are_no_differences(seed):
    rng = np.random.default_rng(seed)
    network = random_diagram(rng) if seed % 3 == 0 else random_network(rng, mixed=True, zeros=0.2)
    assert found(network, disguised(network, rng)) == set()


def edited_at_random(rng, network, node):
    """Return the network with one edit of a node, and the differences that must be found."""
    key, name = node.id, node.name
    match rng.integers(7):
        case 0:
            return structure.describe(network, key, name=f"Called {name}"), {(name, "name", "changed")}
        case 1:
            return structure.describe(network, key, notes="Checked"), {(name, "notes", "changed")}
        case 2:
            state = int(rng.integers(len(node.states)))
            return states.rename_state(network, key, state, "other"), {(name, "state names", "changed")}
        case 3:
            return states.add_state(network, key, "extra"), {(name, "states", "only theirs")}
        case 4:
            table = Table(rng.dirichlet([1, 1], len(network.nodes[key].states)))
            leaf = Node(f"Below {name}", parents=(key,), definition=table)
            lone = {(leaf.name, "node", "only theirs"), (f"{name} → {leaf.name}", "arc", "only theirs")}
            return network.with_nodes(leaf), lone
    return with_random_row(rng, network, key), {(name, "numbers", "changed")}


@pytest.mark.parametrize("seed", range(40))
def test_exactly_the_edited_things_are_reported(seed):
    rng = np.random.default_rng(seed)
    yours = theirs = random_network(rng, count=8)
    expected = set()
    for key in rng.choice(list(yours.nodes), 3, replace=False).tolist():
        theirs, differences = edited_at_random(rng, theirs, yours.nodes[key])
        expected |= differences
    theirs = disguised(theirs, rng)
    assert found(yours, theirs) == expected
    turned = {"only theirs": "only yours", "changed": "changed"}
    backwards = sorted((aspect, change) for _, aspect, change in found(theirs, yours))
    assert backwards == sorted((aspect, turned[change]) for _, aspect, change in expected)


def test_a_changed_number_comes_with_its_row_in_words():
    yours = drawn("A>C B>C")
    theirs = numbers.set_rows(yours, ids(yours, "C"), [1], [[0.25, 0.5, 0.25]])
    old = yours.nodes.named("C").table.rows[1]
    listed = details(yours, disguised(theirs, np.random.default_rng(0)))
    assert [(what, row) for what, _, _, row in listed] == [(f"s{i}", "A = s0, B = s1") for i in range(3)]
    assert np.allclose([values for _, *values, _ in listed], np.transpose([old, [0.25, 0.5, 0.25]]))


def test_a_small_chance_that_doubles_is_a_difference():
    yours, theirs = (Network(Nodes([Node("A", definition=Table([p, 1 - p]))])) for p in (1e-9, 2e-9))
    assert details(yours, theirs) == [("yes", pytest.approx(1e-9), pytest.approx(2e-9), "")]


def test_arcs_that_are_new_gone_or_reversed():
    yours = drawn("A>B>C D")
    idle = structure.add_arc(yours, ids(yours, "D", "C"))
    assert found(yours, idle) == {("D → C", "arc", "only theirs")}
    gone = structure.remove(yours, [ids(yours, "B", "C")], even_priors(yours))
    assert found(yours, gone) == {("B → C", "arc", "only yours"), ("C", "numbers", "changed")}
    assert ("A → B", "arc", "changed") in found(yours, drawn("B>A B>C D"))


def test_a_node_in_the_place_of_another_is_no_rename():
    yours = drawn("A>B")
    table = Table(np.random.default_rng(5).dirichlet([1, 1, 1], 2))
    other = replace(yours.nodes.named("B"), name="Z", definition=table)
    assert {
        (subject, change)
        for subject, aspect, change in found(yours, yours.with_nodes(other))
        if aspect == "node"
    } == {
        ("B", "only yours"),
        ("Z", "only theirs"),
    }


def test_twins_that_are_both_renamed_are_not_guessed():
    cause = Node("Cause")
    table = Table([[0.9, 0.1], [0.3, 0.7]])
    yours, theirs = (
        Network(Nodes([cause, *(Node(name, parents=(cause.id,), definition=table) for name in names)]))
        for names in ("AB", "XY")
    )
    assert {aspect for _, aspect, _ in found(yours, theirs)} == {"node", "arc"}


def test_a_translated_network_is_all_renames():
    yours = random_network(np.random.default_rng(3))
    translated = (
        replace(node, name=f"Knoten {node.name[1:]}", states=tuple(f"z{state}" for state in node.states))
        for node in yours.nodes.values()
    )
    theirs = disguised(Network(Nodes(translated)), np.random.default_rng(4))
    assert {aspect for _, aspect, _ in found(yours, theirs)} == {"name", "state names"}
    assert all(
        theirs in (f"z{yours}", f"Knoten {yours[1:]}") for _, yours, theirs, _ in details(yours, theirs)
    )


def test_noisy_max_is_compared_by_its_own_rows_and_against_its_full_table():
    cause = Node("Cause")
    noisy = NoisyMax([2], [[0.8, 0.2], [0, 1], [0.1, 0.9]], [0, 1])
    yours = Network(Nodes([cause, Node("Effect", parents=(cause.id,), definition=noisy)]))
    key = ids(yours, "Effect")
    leakier = numbers.set_rows(yours, key, [2], [[0.25, 0.75]])
    assert details(yours, leakier) == [("yes", 0.1, 0.25, "The leak"), ("no", 0.9, 0.75, "The leak")]
    assert found(yours, kinds.convert(yours, key, Table)) == {("Effect", "kind", "changed")}


def test_ranked_nodes_are_compared_by_their_judgements():
    plain = quality()
    yours = kinds.convert(plain, ids(plain, "Quality"), Ranked)
    node = yours.nodes.named("Quality")
    theirs = yours.with_nodes(replace(node, definition=replace(node.definition, weights=(1, 3, 1, 1))))
    assert details(yours, disguised(theirs, np.random.default_rng(1))) == [("Weight of Tools", 1, 3, "")]


def test_utilities_weights_and_kinds():
    yours = next(
        each for seed in range(9) if "Sum" in (each := random_diagram(np.random.default_rng(seed))).names
    )
    reweighted = numbers.set_rows(yours, ids(yours, "Sum"), [0], [[0.5]])
    assert details(yours, reweighted) == [("Weight of U1", 0.3, 0.5, "")]
    repriced = numbers.set_rows(yours, ids(yours, "U2"), [0], [[1_000_001]])
    assert found(numbers.set_rows(yours, ids(yours, "U2"), [0], [[1e6]]), repriced) == {
        ("U2", "numbers", "changed")
    }
    decision = yours.nodes[yours.nodes.decisions[0]]
    assert found(yours, kinds.set_kind(yours, decision.id, Kind.CHANCE)) == {
        (decision.name, "kind", "changed")
    }
    assert found(yours, yours.with_risk_tolerance(50)) == {("Risk tolerance", "setting", "changed")}


def with_formula(text):
    market = with_table(Network(), "Market", ("up", "flat", "down"), [0.5, 0.3, 0.2])
    return written("X = Normal(0, 1)", "Y = Uniform(1, 2)", f"Z = {text}", network=market)


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("X + 2 * Y", "Y * 2 + X", True),
        ("clip(X, 0, Y)", "min(max(X, 0), Y)", True),
        ("X + PERT(1, 2, 5)", "X + 1 + 4 * Beta(2, 4)", True),
        ("if(Market = up, X, Y)", "if(Market = flat or Market = down, Y, X)", True),
        ("X + 2 * Y", "X + 2.001 * Y", False),
        ("X - Y", "Y - X", False),
        ("X", "max(X, -5000)", False),
        ("if(X > 700, 1, Y)", "if(X >= 700, 1, Y)", False),
        ("X + Y", "if(X * Y = 123.456, 0, X + Y)", False),
        ("sqrt(X)", "sqrt(abs(X))", False),
        ("Normal(X, 1) + Normal(0, 1)", "Normal(X, 2)", False),
        ("if(Market = up, X, Y)", "if(Market = down, X, Y)", False),
    ],
)
def test_formulas_are_compared_by_what_they_say(first, second, is_same):
    theirs = disguised(with_formula(second), np.random.default_rng(2))
    assert found(with_formula(first), theirs) == (set() if is_same else {("Z", "formula", "changed")})


def test_a_table_of_formulas_and_a_unit():
    yours = written("Price | Market = 1 ; 2 ; 3", network=with_formula("X"))
    key = ids(yours, "Price")
    theirs = disguised(formulas.set_formula(yours, key, "2.5", [1]), np.random.default_rng(0))
    assert details(yours, theirs) == [("Formula", "2", "2.5", "Market = flat")]
    node = yours.nodes[key]
    in_euros = yours.with_nodes(replace(node, definition=replace(node.definition, unit="€")))
    assert details(yours, in_euros) == [("Unit", "", "€", "")]


def test_a_later_stage_and_the_steps():
    yours = time_models.umbrella()
    theirs = numbers.set_rows(yours, at_step(ids(yours, "Rain"), 1), [0], [[0.9, 0.1]])
    stage, steps = differences_between(yours, reread(time.with_steps(theirs, 9))).found
    assert (stage.subject, stage.summary) == ("Rain", "2 numbers differ, in 1 of 2 rows, from day 1 on")
    assert next(stage.details()).row == "Rain (previous day) = yes"
    assert (steps.subject, steps.summary) == ("Number of steps", "6 in yours, 9 in theirs")


def test_scenarios_notes_groups_and_titles():
    plain = drawn("A>B")
    a = plain.nodes.named("A")
    yours = plain
    for name, state in (("Kept", 0), ("Edited", 0), ("Old name", 1)):
        yours = scenarios.add(yours, name, {a.id: Finding.of_state(a, state)})
    theirs = scenarios.rename(scenarios.keep(yours, "Edited", {}), "Old name", "New name")
    note = Note("Ask Anna", (0, 0))
    theirs = replace(grouped(theirs, "Causes", "A"), notes={note.id: note}, title="Second draft")
    theirs = structure.describe(theirs, ids(plain, "B"), title="Effect")
    assert set(details(yours, reread(disguised(theirs, np.random.default_rng(3))))) == {
        ("Finding", "A = s0", None, ""),
        ("Name", "Old name", "New name", ""),
        ("Group", "", "Causes", ""),
        ("Text", None, "Ask Anna", ""),
        ("The network’s title", "", "Second draft", ""),
        ("Title", "", "Effect", ""),
    }


def test_graphs_are_compared_without_their_hidden_numbers():
    yours, theirs = as_graph(drawn("A>B>C", seed=1)), as_graph(drawn("A>Middle>C", seed=2))
    assert found(yours, theirs) == {("B", "name", "changed")}


def awkward_names():
    network = drawn("A>B>C D>C")
    names = ["Größe > 5%", "node", "Größe_gt_5_pct", "2 of a very long name, which Netica has to cut short"]
    renamed = (
        replace(node, name=name, states=("< 5", "5 or more", "n/a")[: len(node.states)])
        for node, name in zip(network.nodes.values(), names, strict=True)
    )
    return Network(Nodes(renamed))


@pytest.mark.parametrize("extension", [".xdsl", ".net", ".dne", ".bif", ".xmlbif"])
def test_names_that_a_format_forbids_are_the_same_names(extension):
    assert found(awkward_names(), reread(awkward_names(), extension)) == set()


@pytest.mark.parametrize("extension", [".xdsl", ".net", ".dne"])
@pytest.mark.parametrize("name", ["chest-clinic", "outdoor-concert", "oil-wildcatter", "talent-and-practice"])
def test_an_export_differs_only_in_what_it_listed(name, extension):
    yours = example(name)
    text, remarks = formats.written(yours, extension)
    words = {"scenario": "cenarios", "kind": "Deterministic nodes", "note": "Notes on the", "unit": "nits"}
    for _, aspect, _ in found(yours, formats.read_text(text).network):
        assert words[aspect] in " ".join(remarks)


@pytest.mark.parametrize("law", ["PERT(1, 2, 5)", "Student(Y + 2)", "Laplace(X, Y)", "Gumbel(X, 1)"])
def test_a_distribution_that_genie_lacks_comes_back_the_same(law):
    yours = with_formula(law)
    assert found(yours, reread(yours, ".xdsl")) == set()
    assert found(with_formula(f"{law} * 1.01"), reread(yours, ".xdsl")) == {("Z", "formula", "changed")}


def test_a_summary_names_just_what_differs_and_leaves_long_names_to_the_details():
    network = drawn("A>B")
    key = ids(network, "A")
    theirs = diagnosis.set_cost(network, [key], 2)
    yours = states.rename_state(diagnosis.set_cost(network, [key], 5), key, 0, "never smoked at all")
    summaries = [each.summary for each in differences_between(yours, theirs).found]
    assert summaries == ["1 state renamed", "Its cost as a check differs"]
    assert "never smoked at all" in details(yours, theirs)[0]


def lone_nodes(yours, theirs):
    return {subject for subject, aspect, _ in found(yours, theirs) if aspect == "node"}


def test_a_renamed_node_is_known_after_it_gains_a_state_and_a_child():
    theirs = with_table(Network(), "A", "xy", [0.3, 0.7])
    theirs = with_table(theirs, "B", "xy", [0.81, 0.19, 0.33, 0.67], ["A"])
    key = ids(theirs, "B")
    yours = states.add_state(structure.describe(theirs, key, name="Better"), key, "z")
    yours = with_table(yours, "New", "xy", [0.5] * 6, ["Better"])
    assert lone_nodes(yours, theirs) == lone_nodes(theirs, yours) == {"New"}


def test_a_node_from_their_file_is_known_however_much_it_has_changed(tmp_path):
    path = tmp_path / "theirs.xdsl"
    path.write_text(
        formats.written(with_table(Network(), "A", "xy", [0.3, 0.7]), ".xdsl")[0].replace(SIGNED, "")
    )
    opened, theirs = (formats.read(path).network for _ in range(2))
    key = ids(opened, "A")
    yours = numbers.set_rows(structure.describe(opened, key, name="Age"), key, [0], [[0.6, 0.4]])
    assert lone_nodes(yours, theirs) == set()


def test_long_names_and_titles_are_left_to_the_details():
    long = "stuck half open after a cold start"
    theirs = with_table(Network(), "A", "xy", [0.3, 0.7])
    key = ids(theirs, "A")
    yours = states.add_state(theirs, key, long)
    theirs = structure.describe(theirs, key, title=long)
    summaries = [each.summary for each in differences_between(yours, theirs).found]
    assert summaries == ["The title differs", "1 state only in yours"]
    assert str(details(yours, theirs)).count(long) == 2
