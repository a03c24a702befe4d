"""Every edit of a model with time gives a refusal, or a model that saves, reads back and answers."""

import numpy as np
import pytest

from bayesgui import BayesError, Engine
from bayesgui.document.editing import cutting
from bayesgui.formats import native
from bayesgui.inference import ImpossibleEvidence
from bayesgui.model import Finding, Group, Interpolated, Kind, Network, Node, NoisyMax, Ranked, Table, Timing
from bayesgui.model.bends import Bend
from bayesgui.model.edits import (
    bending,
    findings,
    formulas,
    fragments,
    graphs,
    grouping,
    kinds,
    numbers,
    quantities,
    recutting,
    reversal,
    states,
    structure,
    time,
    typed_formulas,
    watching,
)
from bayesgui.model.formula_text import formula_texts
from bayesgui.model.problems import problems
from bayesgui.model.timeline import at_step, earlier
from bayesgui.progress import unwatched
from tests.support.networks import even_priors, ids
from tests.support.time_models import UMBRELLAS, cohort, random_time_model, tracking, umbrella


def random_edits(network, rng):
    """Return every kind of edit by name, each aimed at random parts of the network."""

    def any_of(options):
        options = list(options)
        return options[rng.integers(len(options))]

    nodes = network.nodes
    node = any_of(nodes.values())
    key = node.id
    other = any_of(nodes.values())
    stage = any_of(nodes.stages(key))
    copy = network.flat.nodes[any_of(network.flat.copies(key))]
    arc = any_of([*nodes.dag.arcs(), *nodes.delayed_arcs] or [None])
    lag = any_of([0, 0, 1, 1, 2, 3])
    some = {member for member in nodes if rng.random() < 0.4} | {key}
    prior = even_priors(network)
    name = f"[{other.name}][t-{lag}]"
    term = name if other.is_quantity else f"({name} = [{other.states[0]}])"
    text = any_of([f"{term} / 2 + Normal(0, 1)", f"{term} > 0.5", "1", f"total({term})"])

    def paste(into):
        fragment = fragments.extract(network, some, prior)
        read_back = fragments.Fragment(native.read(native.write(fragment.network)), fragment.stand_ins)
        return fragments.insert(into, read_back)

    edits = {
        "add arc": lambda: structure.add_arc(network, (earlier(other.id, lag), key)),
        "delete": lambda: structure.remove(network, {key}, prior),
        "duplicate": lambda: paste(network) if len(nodes) < 7 else network,
        "paste elsewhere": lambda: paste(any_of([Network(), umbrella(2), graphs.as_graph(Network())])),
        "kind": lambda: kinds.set_kind(network, key, any_of(Kind)),
        "timing": lambda: time.set_timing(network, [key], any_of(Timing), prior),
        "feeding": lambda: time.set_outside(network, [key], bool(lag), prior),
        "steps": lambda: time.set_timeline(network, steps=lag + 1, discount=lag / 10),
        "remove time": lambda: time.without_time(network, prior) if rng.random() < 0.3 else network,
        "graph": lambda: graphs.with_numbers(network) if network.is_graph else graphs.as_graph(network),
        "watch": lambda: watching.toggle_nodes(network, [key]),
        "group": lambda: grouping.group(network, some, Group("Part")),
        "parents": lambda: structure.reorder_parents(network, stage.id, rng.permutation(len(stage.parents))),
    }
    if arc:
        reverse = graphs.reverse_arc if network.is_graph else lambda *a: reversal.reverse_arc(*a[:2])
        edits |= {
            "delete arc": lambda: structure.remove(network, {arc}, prior),
            "bend": lambda: bending.bend(network, arc, Bend(0.5, 20.0)),
            "lag": lambda: time.set_lag(network, arc, lag, prior),
            "move tail": lambda: structure.move_arc(network, arc, (earlier(key, lag), arc[1]), prior),
            "move head": lambda: structure.move_arc(network, arc, (arc[0], key), prior),
            "reverse": lambda: reverse(network, arc, prior),
        }
    if network.is_graph:
        return edits
    if node.kind is not Kind.DECISION:
        edits["formula"] = lambda: typed_formulas.with_any_formula(network, stage.id, text)
    if node.is_quantity:
        edits["cuts"] = lambda: quantities.set_cuts(network, key, range(lag))
        edits["unit"] = lambda: quantities.with_settings(network, stage.id, unit="kg")
    if node.kind is Kind.CHANCE and stage.definition.is_computed and not stage.definition.has_table:
        edits["count a table"] = lambda: cutting.as_table(network, stage.id, unwatched)
    if node.kind is Kind.CHANCE and not node.is_quantity:
        spans = tuple((float(low), low + 1.0) for low in range(len(node.states)))
        cut = Node("Cut", ("low", "high"), spans=((0.0, 1.0), (1.0, 5.0)), id=key)
        edits |= {
            "finding": lambda: findings.set_finding(network, copy.id, Finding.of_state(copy, 0)),
            "given": lambda: findings.set_given(network, [copy.id]),
            "add state": lambda: states.add_state(network, key, states.name_for_new_state(node)),
            "remove state": lambda: states.remove_state(network, key, 0),
            "reorder": lambda: states.reorder_states(
                network, key, rng.permutation(len(node.states)).tolist()
            ),
            "spans": lambda: states.set_spans(network, key, spans),
            "recut": lambda: recutting.recut(network, cut, rng.random((len(node.states), 2))),
            "quantity": lambda: quantities.as_quantity(network, key),
            "placeholder": lambda: cutting.with_formula_for_table(network, stage.id),
        }
        if stage.definition.has_table:
            kind = any_of([Table, NoisyMax, Ranked, Interpolated])
            edits["convert"] = lambda: kinds.convert(network, stage.id, kind)
    return edits


def check_is_sound(network):
    text = native.write(network)
    read_back = native.read(text)
    assert native.write(read_back) == text
    assert [len(node.later) for node in read_back.nodes.values()] == [
        len(node.later) for node in network.nodes.values()
    ]
    flat = network.flat.nodes
    assert all(key in flat for key in (*network.evidence, *network.given))
    assert all(len(finding.weights) == len(flat[key].states) for key, finding in network.evidence.items())
    assert all(arc in network for arc in network.bends)
    assert all(problem.node in network.nodes for problem in problems(network.nodes))


def check_answers(network):
    network = cutting.with_needed_cuts(graphs.with_numbers(network))
    try:
        beliefs = Engine(network).infer(network.evidence)
    except ImpossibleEvidence:
        return
    for key in network.flat.nodes.chances:
        assert beliefs.of(key).sum() == pytest.approx(1, abs=1e-3)


def edited_at_random(seed, count):
    rng = np.random.default_rng(seed)
    models = [umbrella(3), cohort(3), tracking(3)]
    network = models[seed // 2 % 3] if seed % 2 else random_time_model(rng, 3)
    for _ in range(count):
        edits = random_edits(network, rng)
        name = list(edits)[rng.integers(len(edits))]
        try:
            edited = cutting.with_needed_cuts(edits[name]())
        except BayesError as error:
            assert "does not fit" not in str(error), name
            continue
        check_is_sound(edited)
        if edited.nodes:
            network = edited
    return network


@pytest.mark.parametrize("seed", range(14))
def test_random_edits_leave_a_sound_model(seed, monkeypatch):
    monkeypatch.setattr(cutting, "CASES_FOR_A_TABLE", 500)
    network = edited_at_random(seed, 14)
    # Inference on quantities is too slow to try on more than a few.
    if len(network.flat.nodes.quantities) <= 3:
        check_answers(network)


def chances(network, evidence=None):
    beliefs = Engine(network).posteriors(evidence or {})
    return np.concatenate([list(beliefs[name].values()) for name in sorted(network.names)])


def test_reversing_an_arc_keeps_the_joint_distribution_of_all_steps():
    network = umbrella()
    rain, seen = ids(network, "Rain", "Umbrella")
    network = numbers.set_rows(network, at_step(rain, 1), [0], [[0.95, 0.05]])
    turned = reversal.reverse_arc(network, (rain, seen))
    assert (turned.parents("Umbrella"), turned.parents("Umbrella_2")) == ([], ["Rain_1"])
    assert chances(turned, UMBRELLAS) == pytest.approx(chances(network, UMBRELLAS))
    with pytest.raises(BayesError, match="delayed arc cannot be reversed"):
        reversal.reverse_arc(network, (earlier(rain, 1), rain))


def test_an_arc_takes_its_numbers_to_another_lag_and_back():
    network = umbrella()
    rain, seen = ids(network, "Rain", "Umbrella")
    prior = even_priors(network)
    late = time.set_lag(network, (rain, seen), 2, prior)
    assert (late.parents("Umbrella_1"), late.parents("Umbrella_3")) == ([], ["Rain_1"])
    assert late.flat.nodes.named("Umbrella_3").table == network.nodes[seen].table
    assert late.nodes[seen].table.rows[0] == pytest.approx([0.55, 0.45])
    sooner = time.set_lag(late, (earlier(rain, 2), seen), 1, prior)
    assert [stage.start for stage in sooner.nodes[seen].later] == [1]
    assert time.set_lag(sooner, (earlier(rain, 1), seen), 0, prior).nodes == network.nodes


@pytest.mark.parametrize("seed", range(12))
def test_an_arc_with_a_new_lag_reaches_every_step_that_it_can(seed):
    rng = np.random.default_rng(seed)
    network = umbrella(6).with_nodes(Node("Wind", timing=Timing.EACH_STEP))
    rain, wind = ids(network, "Rain", "Wind")
    old, new = rng.choice(5, 2, replace=False).tolist()
    network = structure.add_arc(network, (earlier(rain, 3), rain))
    network = structure.add_arc(network, (earlier(wind, old), rain))
    moved = time.set_lag(network, (earlier(wind, old), rain), new, even_priors(network))
    for step in range(6):
        expected = {at_step(rain, step - lag) for lag in (1, 3) if lag <= step}
        if new <= step:
            expected.add(at_step(wind, step - new))
        assert set(moved.flat.nodes[at_step(rain, step)].parents) == expected


def test_a_pasted_model_brings_its_stages_and_its_timeline():
    network = cohort()
    pasted = fragments.insert(Network(), fragments.extract(network, set(network.nodes), even_priors(network)))
    assert Engine(pasted).posteriors().expected_utility == pytest.approx(5.615296, abs=1e-6)
    worth = fragments.extract(network, {ids(network, "Worth")}, even_priors(network))
    assert not fragments.insert(Network(), worth).nodes.has_time


def test_a_duplicate_depends_on_its_own_past_and_on_the_same_other_nodes():
    network = tracking()
    position, _ = ids(network, "Position", "Reading")
    network = formulas.set_formula(network, at_step(position, 1), "Position[t-1] + Reading[t-1]")
    doubled = fragments.insert(network, fragments.extract(network, {position}, even_priors(network)))
    stage = doubled.nodes.stage_at(doubled.nodes.named("Position 2").id, 1)
    assert formula_texts(doubled.nodes, stage) == ["[Position 2][t-1] + Reading[t-1]"]


def test_a_test_of_an_interval_outlives_its_node_becoming_a_quantity():
    network = umbrella().with_nodes(Node("Heavy"))
    rain, heavy = ids(network, "Rain", "Heavy")
    network = states.set_spans(network, rain, ((5.0, 20.0), (0.0, 5.0)))
    network = states.rename_state(network, rain, 0, "much")
    network = quantities.as_quantity(formulas.set_formula(network, heavy, "Rain[t-1] = much"), rain)
    assert formula_texts(network.nodes, network.nodes.stage_at(heavy, 1)) == [
        "Rain[t-1] >= 5 and Rain[t-1] < 20"
    ]


def test_a_growing_quantity_is_cut_where_its_steps_lie():
    network = tracking(20)
    position, _ = ids(network, "Position", "Reading")
    network = formulas.set_formula(network, at_step(position, 1), "Position[t-1] + 10")
    assert cutting.automatic_cuts(network.nodes, position)[-1] > 100
