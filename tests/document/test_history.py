"""Random edits, made as the window makes them."""

import math

import numpy as np
import pytest

from bayesgui import Engine
from bayesgui.document import Document
from bayesgui.document.editing import clipboard, commands
from bayesgui.formats import native
from bayesgui.model import Deterministic, NoisyMax, Note, Table
from bayesgui.model.edits import appearance, findings, kinds, numbers, states, structure
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.model.numeric import spans_from
from tests.support.networks import random_finding, random_network


def random_edit(rng, document):
    nodes = list(document.network.nodes.values())
    node, other = (nodes[i] for i in rng.integers(len(nodes), size=2))
    key, word, state = node.id, f"w“{rng.integers(99)}", int(rng.integers(len(node.states)))
    arc = (node.parents[0], key) if node.parents else key
    document.select([arc if rng.random() < 0.5 else key])
    edits = [
        lambda n: structure.describe(n, key, name=word, notes=f"{word}\n<b>"),
        lambda n: structure.reorder_parents(n, key, rng.permutation(len(node.parents)).tolist()),
        lambda n: states.add_state(n, key, word),
        lambda n: states.remove_state(n, key, state),
        lambda n: states.rename_state(n, key, state, word),
        lambda n: states.reorder_states(n, key, rng.permutation(len(node.states)).tolist()),
        lambda n: numbers.set_rows(n, key, 0, rng.random(len(node.states)).round(1)),
        lambda n: numbers.normalise(n, key),
        lambda n: kinds.convert(n, key, (Table, NoisyMax, Deterministic)[rng.integers(3)]),
        lambda n: states.set_spans(
            n, key, spans_from([*range(len(node.states)), math.inf], len(node.states))
        ),
        lambda n: findings.set_finding(n, key, random_finding(rng, node)),
        lambda n: appearance.shift(n, [key, *n.notes], *rng.normal(size=2).tolist()),
        lambda n: appearance.put_note(n, Note(word, (1.0, 2.0))),
    ]
    actions = [
        lambda: commands.add_node(document, (5.0, 6.0), [key]),
        lambda: len(other.parents) < 3 and commands.add_arc(document, (key, other.id)),
        lambda: len(nodes) > 3 and commands.remove(document, document.selection.items),
        lambda: document.selection.arc and commands.reverse_arc(document),
        lambda: document.node and clipboard.duplicate(document),
        lambda: commands.set_colour(document, "#123456"),
        lambda: commands.toggle_compact(document),
    ]
    choice = rng.integers(len(edits) + len(actions))
    document.apply("Edit", edits[choice]) if choice < len(edits) else actions[choice - len(edits)]()


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_undo_exactly_and_survive_a_file(application, qtbot, seed):
    rng = np.random.default_rng(seed)
    document, start = Document(), fully_placed(random_network(rng, 5))
    document.reset(start)
    for _ in range(60):
        random_edit(rng, document)
        qtbot.waitUntil(lambda: not document.stale)
        text = native.write(document.network)
        loaded = native.read(text)
        assert native.write(loaded) == text
        if (shown := document.answer.posteriors) is not None:
            for name, belief in Engine(loaded).infer(loaded.evidence).items():
                assert shown[name] == pytest.approx(belief)
    end, steps = document.network, len(document.history.done)
    assert steps > 20 and document.modified
    for _ in range(steps):
        document.undo()
    assert document.network is start and not document.modified
    for _ in range(steps):
        document.redo()
    assert document.network is end
    document.jobs.close()
