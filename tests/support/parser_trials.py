"""One seeded try at each parser. What a parser accepts goes on to whatever would use it."""

import json
import re
from functools import cache, partial
from pathlib import Path

from bayesgui import Engine, formats, with_numbers
from bayesgui.cases.pasted.readings import read_series
from bayesgui.errors import BayesError
from bayesgui.formats import native, typed, typed_findings
from bayesgui.formats.agenarisk.language import AGENARISK
from bayesgui.formats.dne.language import NETICA
from bayesgui.formats.equations.reading import read_equation
from bayesgui.formats.net.language import HUGIN
from bayesgui.formats.pasting.readings import read_paste
from bayesgui.formats.xdsl.language import GENIE
from bayesgui.formulas import assistance
from bayesgui.formulas.reading import CALLABLE, resolved
from bayesgui.model import Network, Node
from bayesgui.model.edits.typed_formulas import with_any_formula
from bayesgui.model.formula_text import scope_for
from tests.support.fuzzing import ODD_NUMBERS, ODD_WORDS, damaged, expression, soup
from tests.support.hybrid_diagrams import with_decision, with_utility
from tests.support.networks import CORPUS, example
from tests.support.quantities import with_table, written
from tests.support.time_models import tracking, umbrella

FORMATS = Path(__file__).parents[1] / "formats"
WRITTEN = [".xdsl", ".net", ".dne"]
_NAMES = ["x", "x", "k", "Market", "low", '"high"', "Rain", "Size", "Act", "Gain", "x[t-1]", "New[t-1]"]
_SIGNS = [*"()[]\"',.+-*/^=<>!%?:#&|~;{} ", "if(", "not ", " and ", "/*", "*/", "//", "[t-", "1", "e"]
_NUMERALS = [*"0123456789.,.,-+eE%/ ()'−–…\t\n<>=€\u202f", "..", " to ", " in ", "do ", "kg", "000", "×10^"]


@cache
def _surroundings():
    """A network with a parent of each sort for a formula to name, and three nodes that could take one."""
    network = with_table(Network(), "Market", ["low", "middle", "high"], [0.3, 0.5, 0.2])
    network = with_table(network, "Rain", ["yes", "no"], [0.3, 0.7])
    network = with_table(network, "Size", ["a", "b"], [0.4, 0.6], spans=((0, 5), (5, 20)))
    network = with_decision(written("x = Normal(3, 1)", "k = 2", network=network), "Act", ["go", "stay"])
    network = with_utility(with_utility(network, "Gain", "if(Act = go, 3, Rain)"), "Worth", "1")
    return network.with_nodes(Node("New"), Node("Level", ("low", "high")))


def _text(rng, functions):
    if rng.random() < 0.4:
        return soup(rng, [*_SIGNS, *_NAMES, *ODD_WORDS, *rng.choices(functions, k=4)])
    text = expression(rng, functions, _NAMES)
    return damaged(rng, f"({text})")[0] if rng.random() < 0.15 else text


def solve(network):
    beliefs = Engine(with_numbers(network) if network.is_graph else network).posteriors()
    assert not re.search(r"\bNaN\b", json.dumps(dict(beliefs)))
    return beliefs


def reopen(network, extension):
    """Export a network and read it again. It is a fault if we cannot read what we wrote."""
    text, _ = formats.written(network, extension)
    data = formats.encoded(text, network, extension)
    try:
        return formats.read_text(formats.disk.network_text(data)).network
    except BayesError as error:
        raise AssertionError(f"Our own {extension} file is refused. {error}") from error


def formula(rng, log):
    network = _surroundings()
    key = network.nodes.named(rng.choice(["New", "New", "Level", "Worth"])).id
    text = _text(rng, list(CALLABLE))
    subject = f"{network.nodes[key].name} = {text}"
    scope = scope_for(network.nodes, key)
    cursor = rng.randint(0, len(text))
    log.attempt(subject, assistance.roles, text, scope)
    log.attempt(subject, assistance.open_call, text, cursor)
    log.attempt(subject, assistance.completions, text, cursor, scope)
    if edited := log.attempt(subject, with_any_formula, network, key, text):
        log.attempt(subject, reopen, edited, ".bayesgui")
        log.attempt(subject, solve, edited)
        if rng.random() < 0.3:
            log.attempt(subject, reopen, edited, rng.choice(WRITTEN))


def equation(dialect, rng, log):
    nodes = _surroundings().nodes
    text = _text(rng, [re.sub(r"\(.*", "", name) for name in dialect.reading])
    if syntax := log.attempt(text, read_equation, text, dialect):
        log.attempt(text, resolved, syntax, scope_for(nodes, nodes.named("New").id))


def number(rng, log):
    text = soup(rng, [*_NUMERALS, *_NUMERALS, *ODD_NUMBERS, *ODD_WORDS])
    for parse in (typed.parse_probability, typed.parse_number, typed.parse_signed, typed.parse_reals):
        log.attempt(text, parse, text)
    log.attempt(text, typed_findings.parse_range, text, "kg")
    log.attempt(text, typed_findings.parse_finding, _surroundings().nodes.named(rng.choice("xk")), text)


@cache
def _pasted_into():
    return example("sprinkler").nodes, [umbrella().nodes, tracking().nodes]


def paste(rng, log):
    plain, in_time = _pasted_into()
    series = rng.choice(in_time)
    node = rng.choice(list(plain.values()))
    words = [word for each in (*plain.values(), *series.values()) for word in (each.name, *each.states)]
    words += ["0.5", "0,5", "1", "2", "3", "40%", "step", "2026-01-02", "12:30", '"', "?"] * 3
    words += [*ODD_NUMBERS, *ODD_WORDS]
    separator = rng.choice("\t\t\t,; ")
    width = rng.randint(1, 4)
    lines = [rng.choices(words, k=width + (rng.random() < 0.1)) for _ in range(rng.randint(1, 5))]
    text = "\n".join(map(separator.join, lines))
    log.attempt(text, read_paste, text, plain, node, (0, 0))
    log.attempt(text, read_series, text, series)


@cache
def files():
    """Return small files in every format that we read, by name. Other tools' files join them if present."""
    paths = [*FORMATS.glob("samples/*"), *FORMATS.glob("authored/*"), *FORMATS.glob("*.bayesgui")]
    paths += [path for path in CORPUS.parent.glob("models/*/*") if path.stat().st_size < 25_000]
    texts = {path.name: formats.disk.network_text(path.read_bytes()) for path in sorted(paths)}
    for path in sorted(FORMATS.glob("authored/*")):
        texts[f"{path.name}.bayesgui"] = native.write(formats.read(path).network)
    for name in ("talent-and-practice", "umbrella", "oil-wildcatter"):
        for extension in (".bayesgui", *WRITTEN):
            texts[f"{name}{extension}"] = formats.written(example(name), extension)[0]
    return texts


def file(rng, log):
    name = rng.choice(list(files()))
    text, change = damaged(rng, files()[name])
    subject = f"{name}: {change}"
    if opened := log.attempt(subject, formats.read_text, text):
        saved = log.attempt(subject, reopen, opened.network, ".bayesgui")
        if saved and not saved.nodes.is_hybrid:
            log.attempt(subject, solve, saved)
        for extension in WRITTEN:
            if saved and name.endswith(extension):
                log.attempt(subject, reopen, saved, extension)
            elif saved and extension in name:
                # A forged digest can pass an outdated piece off as current, so this export need not open.
                log.attempt(subject, formats.written, saved, extension)


TRIALS = {
    "formulas": formula,
    **{dialect.program: partial(equation, dialect) for dialect in (GENIE, HUGIN, NETICA, AGENARISK)},
    "numbers": number,
    "pastes": paste,
    "files": file,
}
