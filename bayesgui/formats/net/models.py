"""Reads the expressions and the Gaussians in the potentials of a NET file."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.equations.attaching import (
    Equation,
    as_we_wrote_it,
    at_results,
    attach,
    has_varying_parent,
)
from bayesgui.formats.equations.building import call, is_call, number, number_in, quoted, rewritten
from bayesgui.formats.equations.defining import define
from bayesgui.formats.equations.reading import read_equation
from bayesgui.formats.net.language import HUGIN
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.blocks import Block, items
from bayesgui.formulas.scope import yes_state
from bayesgui.formulas.syntax import Syntax
from bayesgui.inference.engine import Engine
from bayesgui.model import Kind, Network, Nodes

_PUNCTUATION = re.compile(r'"(?:[^"\\]|\\.)*"|[(),]')
_NORMAL = re.compile(r"\bnormal\s*(?=\()", re.IGNORECASE)
_READS_BELIEFS = re.compile(r"\b(probability|aggregate)\s*\(", re.IGNORECASE)
_NO_GAUSSIAN = "Each entry of its data must be of the form normal (mean, variance)."


@dataclass(frozen=True)
class Model:
    """A potential with expressions. `names` has the node's parents, by their names inside its class."""

    sketch: Sketch
    block: Block
    names: Mapping[str, Sketch]
    mark: str = ""
    unit: str = ""

    @property
    def text(self) -> str:
        """The expressions, without the brackets around them."""
        return " ".join(self.block.fields.get("model_data", "").strip()[1:-1].split())

    @property
    def expressions(self) -> list[str]:
        """Each expression as it is in the file, where the spaces in a label count."""
        return _listed(self.block.fields["model_data"].strip())

    @property
    def reads_beliefs(self) -> bool:
        """Whether it uses what is believed of its parents, and not their states."""
        return bool(_READS_BELIEFS.search(self.text))


class ModelReader:
    """Gives nodes their formulas, once all tables are read. `booleans` are the nodes of that subtype."""

    def __init__(self, into: Assembly, booleans: set[Sketch]) -> None:
        self._into = into
        self._booleans = booleans

    def read(self, models: Sequence[Model]) -> None:
        # Constants come first, so that the tables of their children can be checked.
        waiting = []
        for model in sorted(models, key=lambda model: (not model.sketch.is_quantity, len(model.names))):
            self._into.at(model.block.lines.get("model_data", model.block.line), model.sketch.name)
            if model.reads_beliefs and model.sketch.table is None:
                waiting.append(model)
            elif model.reads_beliefs:
                self._keep_table(model)
            else:
                self._attach(model)
        if waiting:
            self._work_out_probabilities(waiting)

    def _attach(self, model: Model) -> None:
        sketch = model.sketch
        is_gaussian = not model.text

        def translate() -> tuple[list[Syntax], list[Sketch]]:
            if is_gaussian:
                return _gaussians(model)
            formulas = [self._formula(text, model) for text in model.expressions]
            return formulas, [self._named(name, model) for name in model.block.items("model_nodes")]

        is_source = bool(model.mark) or sketch.is_quantity or has_varying_parent(sketch)
        attach(self._into, sketch, Equation(model.text, translate, model.names, is_source, model.unit))

    def _named(self, name: str, model: Model) -> Sketch:
        if name not in model.names:
            raise BayesError(f"“{name[:40]}” is among its model nodes, but is no parent.")
        return model.names[name]

    def _formula(self, text: str, model: Model) -> Syntax:
        def spell(piece: Syntax) -> Syntax:
            if piece.kind == "quoted" and "\\" in piece.text:
                return quoted(items(f'"{piece.text}"')[0] if '"' not in piece.text else piece.text)
            if piece.kind == "name" and piece.text not in model.names and piece.text in ("inf", "infinity"):
                return number(math.inf)
            if piece.kind == "name" and self._has_odd_labels(model.names.get(piece.text)):
                return call("=", call("position", piece), number(1))
            if is_call(piece, "position") and is_call(piece.arguments[0], "="):
                return piece.arguments[0].arguments[0]
            if is_call(piece, "probability"):
                return self._probability(piece, model)
            return piece

        syntax = rewritten(read_equation(text, HUGIN), spell)
        if self._into.is_ours:
            syntax = as_we_wrote_it(syntax)
        if model.sketch.is_quantity or model.sketch.kind is Kind.UTILITY:
            return syntax
        return at_results(syntax, lambda result: self._as_state(result, model.sketch))

    def _has_odd_labels(self, sketch: Sketch | None) -> bool:
        """Return True for a Boolean node whose labels do not show that the second one means true."""
        return sketch in self._booleans and len(sketch.states) == 2 and yes_state(sketch.states) != 1

    def _as_state(self, result: Syntax, sketch: Sketch) -> Syntax:
        """Return a result that stands for states by their places as one that names them."""
        states = [quoted(state) for state in sketch.states]
        if is_call(result, "Categorical"):
            if len(result.arguments) != len(states):
                raise BayesError(f"“Distribution” needs a weight for each of the {len(states)} states.")
            return call("choose", result, *states) if len(states) > 1 else states[0]
        if self._has_odd_labels(sketch):
            return call("if", result, states[1], states[0])
        return result

    def _keep_table(self, model: Model) -> None:
        self._into.remarks.add(
            "bayesgui lacks Hugin's “aggregate” and “probability”. The file's table is used, "
            "which does not follow findings",
            model.sketch.name,
        )

    def _work_out_probabilities(self, models: Sequence[Model]) -> None:
        """Put the prior chance in the place of each probability(…), those of ancestors first."""
        for model in models:
            if model.sketch.is_quantity:
                define(self._into, model.sketch, [number(0)])
        order = {key: place for place, key in enumerate(self._into.network().nodes.dag.order)}
        for model in sorted(models, key=lambda model: order[model.sketch.id]):
            sketch = model.sketch
            self._into.at(model.block.lines["model_data"], sketch.name)
            # The arcs go, since what is seen of those parents no longer reaches the node.
            unlinked = replace(sketch, parents=[], formula=None)
            self._attach(replace(model, sketch=unlinked))
            sketch.parents = unlinked.parents
            sketch.formula = unlinked.formula
            self._into.remarks.add(
                "Hugin's “probability” is worked out once, without findings, and does not follow them",
                sketch.name,
            )

    def _probability(self, syntax: Syntax, model: Model) -> Syntax:
        """Return the chance, without findings, of the condition in a call of “probability”."""
        into = self._into
        if len(syntax.arguments) != 1:
            raise BayesError("“probability” takes one condition.")
        event = into.declare("(event)", ["yes", "no"])
        try:
            define(
                into, event, [call("if", *syntax.arguments, quoted("yes"), quoted("no"))], names=model.names
            )
            nodes = into.network().nodes
        finally:
            del into.sketches[event.name]
            into.at(model.block.lines["model_data"], model.sketch.name)
        relevant = [nodes[key] for key in nodes.dag.ancestors([event.id])]
        if any(node.kind is Kind.DECISION for node in relevant):
            raise BayesError("bayesgui lacks Hugin's function “probability” where it depends on a decision.")
        return number(float(f"{Engine(Network(Nodes(relevant))).settled({}).of(event.id)[0]:.12g}"))


def _gaussians(model: Model) -> tuple[list[Syntax], list[Sketch]]:
    """Return the normal(mean, variance) for each combination of the discrete parents, and those parents."""
    data = model.block.fields["data"]
    formulas = []
    end = 0
    for found in _NORMAL.finditer(data):
        arguments = _listed(data, found.end())
        if len(arguments) != 2 or items(data[end : found.start()]):
            raise BayesError(_NO_GAUSSIAN)
        end = found.end() + len(f"({','.join(arguments)})")
        variance = number_in(read_equation(arguments[1], HUGIN))
        if variance is not None and variance < 0:
            raise BayesError("A variance is below 0.")
        normal = read_equation(f"Normal({', '.join(arguments)})", HUGIN)
        formulas.append(normal.arguments[0] if variance == 0 else normal)
    if items(data[end:]):
        raise BayesError(_NO_GAUSSIAN)
    selectors = [parent for parent in model.sketch.parents if not parent.is_quantity]
    needed = math.prod(len(parent.states) for parent in selectors)
    if len(formulas) != needed:
        raise BayesError(
            f"It needs a normal distribution for each combination of its discrete parents' states: "
            f"{needed:,}, not {len(formulas):,}."
        )
    return formulas, selectors


def _listed(text: str, start: int = 0) -> list[str]:
    """Return what stands between the commas, within the bracket that opens at `start`."""
    entries = []
    depth = 0
    begun = start + 1
    for found in _PUNCTUATION.finditer(text, start):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if depth == 0 or (depth == 1 and found[0] == ","):
            entries.append(text[begun : found.start()])
            begun = found.end()
        if depth == 0:
            return entries
    raise BayesError("A closing bracket is missing.")
