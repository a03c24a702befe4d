"""Diagrams whose decisions know only their parents, against trying every deterministic strategy."""

import json
import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import bayesgui
from bayesgui import Analyst, Engine, save
from bayesgui.analysis.questions.decisions.information import observable_before, values_of_observing
from bayesgui.cli import main
from bayesgui.inference.decisions import enumeration
from bayesgui.inference.decisions.order import open_decisions
from bayesgui.inference.simulation import simulate
from bayesgui.model import Decision, Finding, Kind, Network, Node, Nodes, Table, Utility
from bayesgui.model.edits import fragments, structure
from bayesgui.model.problems import problems
from bayesgui.progress import unwatched
from tests.inference.test_decisions import payoff, possible_evidence
from tests.support.enumeration import joint
from tests.support.networks import ids, random_diagram


def diagram(**families):
    """Each node is its parents' names, then a table's numbers or a decision's count of options."""
    made = {}
    for name, (parents, numbers) in families.items():
        above = [made[each] for each in parents.split()]
        if name.startswith("U"):
            table, states = Utility(np.array(numbers, float)[..., None]), ("utility",)
        else:
            sizes = [len(each.states) for each in above]
            table = Decision([*sizes, numbers]) if isinstance(numbers, int) else Table(numbers)
            states = tuple("abcd"[: table.shape[-1]])
        made[name] = Node(name, states, tuple(each.id for each in above), table)
    return Network(Nodes(made.values(), limited_memory=True))


def tangled(rng):
    """Decisions that see different things and share utilities, so that most are not soluble."""
    families, sizes = {}, {}
    for i, kind in enumerate(["C", *rng.permutation(list("CCDDD"))]):
        parents = list(rng.permutation(list(sizes))[: rng.integers(0, 3)])
        shape = [sizes[each] for each in parents]
        if kind == "D":
            parents = parents if math.prod(shape) <= 4 else parents[:1]
            sizes[f"D{i}"] = numbers = 3 if math.prod(sizes[each] for each in parents) < 3 else 2
        else:
            sizes[f"C{i}"] = int(rng.integers(2, 4))
            numbers = rng.random([*shape, sizes[f"C{i}"]]) ** 3
            numbers[(rng.random(numbers.shape) < 0.2) & (numbers < numbers.max(-1, keepdims=True))] = 0
        families[f"{kind}{i}"] = " ".join(parents), numbers
    for i in range(2):
        parents = rng.permutation(list(sizes))[: rng.integers(2, 6)]
        # Small whole numbers make ties.
        families[f"U{i}"] = " ".join(parents), rng.integers(-3, 3, [sizes[each] for each in parents])
    return diagram(**families)


class Trial:
    """The whole joint table, on which any strategy can be valued."""

    def __init__(self, network, evidence):
        self.nodes, self.evidence = nodes, _ = network.nodes, evidence
        blind = [
            replace(nodes[k], parents=(), definition=Table(np.ones(len(nodes[k].states))))
            for k in nodes.decisions
        ]
        plain = Network(Nodes([*(each for each in nodes.values() if each.kind is Kind.CHANCE), *blind]))
        self.axes, self.weights = list(plain.nodes), joint(plain, evidence)
        self.payoff = payoff(network, plain)

    def spread(self, choices, keys):
        """With an axis for every node."""
        places = [self.axes.index(key) for key in keys]
        shape = [size if axis in places else 1 for axis, size in enumerate(self.weights.shape)]
        return choices.transpose(np.argsort(places)).reshape(shape)

    def rules(self, key, sees):
        shape, size = [len(self.nodes[each].states) for each in sees], len(self.nodes[key].states)
        allowed = [i for i in range(size) if key not in self.evidence or self.evidence[key].weights[i]]
        return [
            self.spread(np.eye(size)[list(rule)].reshape(*shape, size), [*sees, key])
            for rule in product(allowed, repeat=math.prod(shape))
        ]

    def worth(self, rules):
        weights = math.prod(rules, start=self.weights)
        return (weights * self.payoff).sum() / weights.sum()

    def followed(self, policies):
        return {key: self.spread(each.choices, [*each.given, key]) for key, each in policies.items()}

    def best(self, peek=(None, None)):
        """Returns None where the strategies are too many."""
        sees = {
            key: [*self.nodes[key].parents, *([peek[0]] if key == peek[1] else [])]
            for key in open_decisions(self.nodes, self.evidence)
        }
        rows = {key: math.prod(len(self.nodes[each].states) for each in sees[key]) for key in sees}
        if math.prod(len(self.nodes[key].states) ** rows[key] for key in sees) > 4096:
            return None
        return max(map(self.worth, product(*(self.rules(key, sees[key]) for key in sees))))


def case(seed):
    rng = np.random.default_rng(seed)
    network = tangled(rng) if seed % 4 else random_diagram(rng, decisions=3, zeros=0.2).with_limited_memory()
    return network, possible_evidence(rng, network) if seed % 3 == 0 else {}


@pytest.mark.parametrize("seed", range(60))
def test_the_strategy_is_the_best_of_all_and_sees_only_parents(seed):
    network, evidence = case(seed)
    nodes, trial = network.nodes, Trial(network, evidence)
    strategy = Engine(network).infer(evidence).strategy
    assert not strategy.locally_best
    assert strategy.expected_utility == pytest.approx(trial.best(), abs=1e-9)
    assert trial.worth(trial.followed(strategy.policies).values()) == pytest.approx(trial.best(), abs=1e-9)
    for key, policy in strategy.policies.items():
        assert set(policy.given) <= set(nodes[key].parents)
        for option, worth in enumerate(strategy.options[key]):
            if key not in evidence or evidence[key].weights[option]:
                committed = {**evidence, key: Finding.of_state(nodes[key], option)}
                assert worth == pytest.approx(Trial(network, committed).best(), abs=1e-9)


def test_only_the_decision_that_observes_gains_by_it():
    gainful = 0
    for network, evidence in map(case, range(100, 115)):
        trial = Trial(network, evidence)
        for key in open_decisions(network.nodes, evidence):
            keys = observable_before(network.nodes, evidence, key)
            for seen, gain in values_of_observing(Engine(network), evidence, key, keys, unwatched).items():
                if (best := trial.best((seen, key))) is not None:
                    assert gain == pytest.approx(best - trial.best(), abs=1e-8)
                    gainful += gain > 0
    assert gainful > 5


@pytest.mark.parametrize("seed", range(200, 230))
def test_past_the_budget_no_one_policy_can_be_bettered(seed, monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_TRIAL_CELLS", 0)
    network, evidence = case(seed)
    trial, strategy = Trial(network, evidence), Engine(network).strategy(evidence)
    rules = trial.followed(strategy.policies)
    assert trial.worth(rules.values()) == pytest.approx(strategy.expected_utility, abs=1e-9)
    assert strategy.locally_best or strategy.expected_utility == pytest.approx(trial.best(), abs=1e-9)
    for key in () if strategy.rough_options else rules:
        for option in np.flatnonzero(~np.isnan(strategy.options[key])):
            committed = {**evidence, key: Finding.of_state(network.nodes[key], int(option))}
            assert strategy.options[key][option] == pytest.approx(Trial(network, committed).best(), abs=1e-9)
    for key in rules:
        for rule in trial.rules(key, network.nodes[key].parents):
            assert trial.worth((rules | {key: rule}).values()) <= strategy.expected_utility + 1e-9


def forgetful():
    """The nurse sees the rash, and the doctor only whether she was called."""
    return diagram(
        Rash=("", [0.5, 0.3, 0.2]),
        Call=("Rash", 2),
        Cure=("Call", 3),
        U=("Rash Cure", 10 * np.eye(3)),
    )


def test_a_decision_signals_what_the_next_would_otherwise_remember():
    network = forgetful()
    assert Engine(network).posteriors().expected_utility == pytest.approx(8)
    assert Engine(network.with_limited_memory(False)).posteriors().expected_utility == pytest.approx(10)
    cases = simulate(Engine(network), {}, 300, 1, unwatched)
    assert len(set(zip(*(cases[key] for key in ids(network, "Call", "Cure")), strict=True))) == 2


def test_decisions_that_must_agree_do_not_share_their_ties():
    network = diagram(Mine=("", 2), Yours=("", 2), U=("Mine Yours", [[0, 6], [6, 0]]))
    beliefs = Engine(network).posteriors()
    assert beliefs.expected_utility == 6 and beliefs["Mine"]["a"] + beliefs["Yours"]["a"] == 1
    assert not list(problems(network.nodes))


def test_a_soluble_diagram_is_exact_at_any_length():
    """Each decision sees a state that sums up the past, and the later ones are solved first."""
    families, step = {"S0": ("", [0.6, 0.4])}, np.array([[[0.9, 0.1], [0.5, 0.5]], [[0.2, 0.8], [0.7, 0.3]]])
    pay, ahead = np.array([[5.0, 4], [0, -1]]), np.zeros(2)
    for t in range(14):
        both = f"S{t} D{t}"
        families |= {f"D{t}": (f"S{t}", 2), f"U{t}": (both, pay), f"S{t + 1}": (both, step)}
        ahead = (pay + step @ ahead).max(axis=1)
    strategy = Engine(diagram(**families)).strategy({})
    assert strategy.expected_utility == pytest.approx(ahead @ [0.6, 0.4]) and not strategy.locally_best


def crowded():
    """Two decisions that must agree, each with 2 ** 32 rules."""
    families = {f"C{i}": ("", [0.2 + i / 20, 0.8 - i / 20]) for i in range(10)}
    families["Left"], families["Right"] = ("C0 C1 C2 C3 C4", 2), ("C5 C6 C7 C8 C9", 2)
    utilities = np.random.default_rng(0).normal(size=[2] * 12)
    return diagram(**families, U=(" ".join(families), utilities))


def test_a_local_best_is_called_one(tmp_path, capsys):
    network = crowded()
    with pytest.warns(UserWarning, match="only locally best"):
        assert Engine(network).posteriors().locally_best
    with pytest.warns(UserWarning, match="only locally best"):
        assert Analyst(network).decide().locally_best
    with pytest.warns(UserWarning, match="only locally best"):
        Analyst(network).value_of_observing("C0", before="Right")
    save(network, path := tmp_path / "a.bayesgui")
    main(["query", str(path), "--json"])
    said = capsys.readouterr()
    assert json.loads(said.out)["locally_best"] and "only locally best" in said.err


def test_a_local_best_that_full_memory_could_not_beat_is_the_best(monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_TRIAL_CELLS", 0)
    agreeing = diagram(Mine=("", 2), Yours=("", 2), U=("Mine Yours", [[0, 6], [5, 0]]))
    assert not Engine(agreeing).strategy({}).locally_best and Engine(forgetful()).strategy({}).locally_best


def test_edits_keep_the_rule():
    network = forgetful()
    assert structure.remove(network, {ids(network, "Rash", "Call")}, None).nodes.limited_memory
    assert structure.describe(network, ids(network, "Rash"), title="Spots").nodes.limited_memory
    copied = fragments.extract(network, set(network.nodes), None)
    assert Engine(fragments.insert(Network(), copied)).posteriors().expected_utility == pytest.approx(8)
    assert not fragments.insert(network.with_limited_memory(False), copied).nodes.limited_memory


def test_a_choice_turns_only_on_what_changes_it():
    def dependence(numbers):
        network = diagram(A=("", [0.4, 0.6]), B=("", [0.1, 0.2, 0.7]), D=("A B", 2), U=("A B D", numbers))
        turns_on, always_best = Engine(network).strategy({}).policies[ids(network, "D")].dependence()
        return [network.nodes[key].name for key in turns_on], always_best

    assert dependence(np.zeros((2, 3, 2))) == ([], [0, 1])
    assert dependence([[[1, 1], [0, 2], [3, 4]], [[0, 5], [1, 1], [2, 2]]]) == ([], [1])
    assert dependence([[[1, 0], [0, 2], [3, 4]], [[9, 5], [1, 7], [2, 8]]]) == (["B"], [])


def test_cases_drawn_under_a_local_best_say_so():
    assert len(bayesgui.sample(forgetful(), 5, seed=1)) == 5
    with pytest.warns(UserWarning, match="locally best"):
        bayesgui.sample(crowded(), 5, seed=1)
