"""One seeded try at all that can be asked of a network, after some random edits and findings."""

import json
import random
import warnings
from contextlib import suppress
from dataclasses import replace
from functools import cache
from time import process_time

import numpy as np

import bayesgui
from bayesgui import Analyst, BayesError, formats
from bayesgui.formats import native
from bayesgui.formats.typed_findings import parse_finding
from bayesgui.handover.live import prepare
from bayesgui.model import Kind
from bayesgui.model.edits import findings, handing, scenarios, structure, time, typed_formulas
from bayesgui.model.edits.arrangement import fully_placed
from bayesgui.model.handover import ReportPart
from tests.support.models import MODELS
from tests.support.networks import even_priors, random_finding
from tests.support.parser_trials import reopen
from tests.support.random_edits import randomly_edited
from tests.support.reports import plain_report

_FORMULAS = [
    "7",
    "0",
    "{} * {}",
    "{} + 2 * {}",
    "max({}, {})",
    "{} > 3",
    "Normal({}, 1)",
    "1 / {}",
    "{}[t-1] + 1",
]
_FORMULAS += ["if({} > 1, {}, 0)", "total({})", "Poisson(3)", "sqrt({})", "{}", "{} or {}[t-1]"]
_VALUES = ["0", "3", "14", "-1", ">9", "<0", "1..2", "do 5", "1e9"]
_EXTENSIONS = [each.extensions[0] for each in formats.FORMATS if each.write]


@cache
def _model(name):
    return fully_placed(MODELS[name]())


def edited_model(rng):
    """Return a model's name, the model, and what became of it."""
    name = rng.choice(list(MODELS))
    network = _model(name)
    for _ in range(rng.randint(0, 6)):
        with suppress(BayesError):
            network = randomly_edited(network, rng, 1) if rng.random() < 0.5 else _edited(network, rng)
    for _ in range(rng.randint(0, 3)):
        with suppress(BayesError):
            network = _with_finding(network, rng)
    return name, _model(name), network


def _edited(network, rng):
    nodes = list(network.nodes.values())
    node = rng.choice(nodes)
    roll = rng.random()
    if roll < 0.6 and typed_formulas.could_take_formula(network, node):
        text = rng.choice(_FORMULAS).format(*(f"[{each.name}]" for each in rng.choices(nodes, k=2)))
        return typed_formulas.with_any_formula(network, node.id, text)
    if roll < 0.7:
        return network.with_risk_tolerance(rng.choice([None, 50.0, -50.0, 1e-3, 1e12]))
    if roll < 0.8 and node.parents:
        return time.set_lag(network, (node.parents[0], node.id), rng.randint(0, 2), even_priors(network))
    if roll < 0.85:
        return handing.let_set(handing.hide_until_guessed(network, [node.id]), [rng.choice(nodes).id])
    if roll < 0.9 and network.nodes.has_time:
        return time.with_steps(network, rng.randint(1, 5))
    return structure.describe(
        network, node.id, title=rng.choice([rng.choice(nodes).label, "</script> & “x”"])
    )


def _with_finding(network, rng):
    node = rng.choice(
        [node for node in network.flat.nodes.values() if node.kind is not Kind.UTILITY] or [None]
    )
    if node is None:
        return network
    if node.is_quantity:
        return findings.set_finding(network, node.id, parse_finding(node, rng.choice(_VALUES)))
    return findings.set_finding(
        network, node.id, random_finding(np.random.default_rng(rng.randrange(999)), node)
    )


def _questions(network, rng):
    """Return each question that a script can ask, as a method's name and its arguments."""
    flat = network.flat.nodes
    target, other = rng.choices(list(flat.values()), k=2)
    state = None if target.is_quantity else rng.choice(target.states)
    questions = [
        ("explain", target.name, "Case"),
        ("explain", other.name, "Case"),
        ("most_probable", "Case"),
        ("joint", [target.name, other.name], "Case"),
        ("next_checks", target.name, "Case"),
        ("diagnose", "Case"),
        ("sensitivity", target.name, state, "Case"),
        ("drivers", target.name, state, "Case"),
        ("smallest_change", target.name, state, 0.4, "Case"),
        ("arc_strengths", "Case"),
        ("conflict", "Case"),
        ("d_separated", [target.name], [other.name], "Case"),
        (
            "seeing_versus_doing",
            {other.name: 3 if other.is_quantity else other.states[0]},
            target.name,
            state,
        ),
    ]
    if flat.decisions:
        decision = flat[rng.choice(flat.decisions)].name
        questions += [(name, "Case") for name in ("decide", "worth", "policy_tree", "utility_sensitivity")]
        questions += [(name, decision, "Case") for name in ("risk_profile", "policy_table", "information")]
        questions += [("nearest_flips", "Case"), ("thresholds", other.name, "Case")]
    return questions


def _ask(network, name, *arguments):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return getattr(Analyst(network), name)(*arguments)


def live_page(network):
    """Return the live part's numbers. Like a user, this gives up on a model that takes long."""
    until = process_time() + 5

    def progress(_):
        if process_time() > until:
            raise BayesError("It was stopped.")

    return json.dumps(prepare(network, progress).model, allow_nan=False)


def report(network):
    return plain_report(handing.report_on(network, ReportPart))


def comparison(first, second):
    compared = bayesgui.compare(first, second)
    return compared.text, json.dumps(compared.as_json(), allow_nan=False), list(compared.rows())


def same_when_saved(network):
    saved = reopen(network, ".bayesgui")
    assert json.loads(native.write(saved)) == json.loads(native.write(network))


def _with_case(network):
    return scenarios.keep(replace(network, scenarios={}), "Case", network.evidence)


def model(seed, log):
    rng = random.Random(seed)
    made = log.attempt(f"seed {seed}", edited_model, rng)
    if made is None:
        return
    name, original, network = made
    subject = f"seed {seed}, {name}"
    log.attempt(subject, same_when_saved, network)
    tasks = [(live_page, network), (report, network), (comparison, network, original)] * 2
    tasks += [(reopen, network, extension) for extension in _EXTENSIONS]
    tasks += [(bayesgui.sample, network, 20)]
    tasks += [(_ask, _with_case(network), *question) for question in _questions(network, rng)]
    for task in dict.fromkeys(rng.choices(range(len(tasks)), k=7)):
        work, *arguments = tasks[task]
        log.attempt(
            f"{subject}, {work.__name__} {[each for each in arguments if type(each) is str]}",
            work,
            *arguments,
        )
