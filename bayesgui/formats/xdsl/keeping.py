"""Claims the parts of an XDSL file's root and nodes that the writer will make anew."""

from collections.abc import Sequence

from bayesgui.formats.identifiers import identifier
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax.markup import Element
from bayesgui.formats.xdsl.patching.keeper import Keeper, Keepers
from bayesgui.model import Floats, NoisyMax, Timing, UtilityFormula
from bayesgui.model.carried import Aspect

# The writer leaves these out of the root if they are empty.
LISTS = ("properties", "dynamic", "observationcost", "cases")
ROOT_ATTRIBUTES = {"version": "1.0", "numsamples": "10000"}

_NUMBERS = {
    "cpt": "probabilities",
    "deterministic": "resultingstates",
    "noisymax": "parameters",
    "utility": "utilities",
    "mau": "weights",
    "maux": "expression",
}


def keep_root(root: Element, keepers: Keepers, has_time: bool) -> None:
    keeper = keepers.claim(root, None, "root")
    keeper.expect("id", None)
    for name, value in ROOT_ATTRIBUTES.items():
        keeper.expect(name, value)
    keeper.offer("rejectoutliers")
    for name, text in zip(("prolog", "epilog"), root.surroundings, strict=True):
        if text:
            keeper.says(name, text)
    if has_time:
        keeper.says("time", "", Aspect.TIMING)
    for child in root.all("*"):
        if child.tag not in (*LISTS, "nodes", "extensions"):
            continue
        inner = keeper.inner(child)
        if child.tag in LISTS and not len(child):
            inner.says("stays", "")
        if child.tag == "dynamic" and has_time:
            inner.take("numslices")
        inner.offer("numslices")


def keep_node(keeper: Keeper, sketch: Sketch) -> None:
    """Claim what a node's element declares. Its table and its role are claimed apart."""
    element = keeper.element
    keeper.take("id", "dynamic")
    if sketch.timing is Timing.OUTSIDE and "dynamic" in element.attrib:
        keeper.says("temporal_type", element.attrib["dynamic"], Aspect.TIMING)
    if sketch.spans and not sketch.is_quantity:
        keeper.says("numbers", "")
        if numbers := keeper.unless_blank("intervals") or keeper.unless_blank("pointvalues"):
            keeper.says("spans", numbers.element.source, Aspect.STATES, Aspect.SPANS)
            keeper.keepers.claim_whole(numbers.element)


def keep_states(keepers: Keepers, sketch: Sketch, elements: Sequence[Element]) -> None:
    """Claim the `state` elements, of which numeric states need none."""
    ids = [element.get("id", "") for element in elements] or [""] * len(sketch.states)
    keep_state_ids(keepers, sketch, ids)
    for index, element in enumerate(elements):
        keeper = keepers.claim(element, sketch.state(index), "state")
        keeper.take("id")
        name = sketch.states[index]
        if element.get("label") == name:
            keeper.expect("label", None if ids[index] == name else name, Aspect.NAME)
        keeper.offer("label")


def keep_state_ids(keepers: Keepers, sketch: Sketch, ids: Sequence[str]) -> None:
    """Carry each id that the writer would not arrive at."""
    into = keepers.into
    namesakes = len({state_id.lower() for state_id in ids}) < len(ids)
    for index, (state_id, name) in enumerate(zip(ids, sketch.states, strict=True)):
        place = "state says id"
        if not state_id:  # Such a state is named after its place or its numbers.
            into.carry(sketch.state(index), place, "", Aspect.NAME, Aspect.STATES, Aspect.SPANS)
        elif namesakes and state_id in ids[:index]:
            into.losses.add("States with the same id stay numbered", sketch.name)
        elif namesakes or not state_id == name == identifier(name, "s", any_letters=True):
            into.carry(sketch.state(index), place, state_id, Aspect.NAME)


def keep_table(keeper: Keeper, stage: Sketch, is_in_usual_order: bool) -> None:
    """Claim the parents and numbers of a node, or of one of its temporal tables."""
    element = keeper.element
    keeper.unless_blank("parents")
    tag = _NUMBERS.get(element.tag)
    if tag is None:
        return
    table = stage.table
    if not keeper.unless_blank(tag):
        keeper.carry("drop", tag, "", Aspect.DEFINITION)
        if element.tag == "mau":
            keeper.says("weightless", "", Aspect.DEFINITION)
    elif isinstance(stage.formula, UtilityFormula):
        _keep_expression(keeper, stage.formula)
    elif table is not None and len(table.review_rows) and is_in_usual_order:
        keeper.says("table", element.plain(tag), Aspect.DEFINITION)
    elif table is not None and element.tag in ("cpt", "noisymax") and _is_inexact(table.rows):
        keeper.says("rows", "", Aspect.DEFINITION)
    if isinstance(table, NoisyMax) and stage.parents:
        _keep_strengths(keeper, stage.sizes)


def _is_inexact(rows: Floats) -> bool:
    return bool((abs(rows.sum(axis=1) - 1) >= 1e-12).any())


def _keep_expression(keeper: Keeper, formula: UtilityFormula) -> None:
    """Carry a utility's expression. One that only weighs others reaches the writer as its weights."""
    text = keeper.element.findtext("expression", "")
    if formula.weights is None:
        keeper.says("equation", text, Aspect.DEFINITION)
    else:
        keeper.says("equation", text, Aspect.FAMILY)
        keeper.says("weights", repr(list(map(float, formula.weights))), Aspect.FAMILY)


def _keep_strengths(keeper: Keeper, sizes: Sequence[int]) -> None:
    as_declared = [str(state) for size in sizes for state in range(size)]
    words = keeper.element.words("strengths")
    keeper.says("strengths", " ".join(words[: len(as_declared)] or as_declared), Aspect.FAMILY)
    keeper.unless_blank("strengths")
