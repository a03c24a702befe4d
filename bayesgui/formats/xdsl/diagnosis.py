"""GeNIe's roles for diagnosis: its targets are our faults, and its observations our checks."""

import re
from xml.etree import ElementTree

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.file_numbers import reals
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import markup
from bayesgui.formats.syntax.markup import Element, Verbatim, add, escape
from bayesgui.formats.xdsl.patching.keeper import Keepers
from bayesgui.formats.xdsl.patching.patches import Patches
from bayesgui.formats.xdsl.texts import is_true, numerals
from bayesgui.model import Kind, Node
from bayesgui.model.carried import Aspect, Owner, Piece

_FAULT_TYPES = ("target", "fault")
_PARENTS = re.compile(r"(<parents\b[^>]*>)[^<]*", re.IGNORECASE)


def read(root: Element, keepers: Keepers) -> None:
    """Read the roles and costs."""
    into = keepers.into
    elements = {element.need("id"): element for element in root.all("nodes/*")}
    for name, element in elements.items():
        _read_role(element, into.sketches[name], into)
    costs = root.all("observationcost/node")
    for element in costs:
        name = element.need("id")
        into.at(element.line, name)
        _read_cost(element, into.find(name), keepers)
    turns = {name: turn for turn, name in enumerate(elements)}
    hosts: list[tuple[Owner, str]] = [(into.sketches[cost.need("id")].id, "cost") for cost in costs]
    keepers.keep_turns(hosts, [turns[cost.need("id")] for cost in costs])
    for name, element in elements.items():
        _keep_role(element, into.sketches[name], keepers)


def _role(element: Element) -> str:
    return element.get("diagtype", "").strip().lower() or "auxiliary"


def _read_role(element: Element, sketch: Sketch, into: Assembly) -> None:
    name = element.need("id")
    role = _role(element)
    faulty = frozenset(i for i, state in enumerate(element.all("state")) if is_true(state.get("fault")))
    if faulty and role not in _FAULT_TYPES:
        into.remarks.add("Marks of states as faulty do not count where the node is no fault", name)
    if role == "auxiliary":
        return
    if sketch.kind is not Kind.CHANCE:
        into.remarks.add(
            "Only chance nodes can be faults or checks, so other nodes' roles do not count", name
        )
        return
    if role == "observation":
        sketch.cost = 0.0
        if not is_true(element.get("ranked")):
            into.remarks.add("Checks that GeNIe does not rank are ranked like the others", name)
    elif role not in _FAULT_TYPES:
        into.remarks.add(f"The role “{role[:40]}” does not count", name)
    elif faulty:
        sketch.faulty = faulty
    else:
        into.remarks.add("Faults without a faulty state count as ordinary nodes", name)


def _keep_role(element: Element, sketch: Sketch, keepers: Keepers) -> None:
    """Carry the marks for diagnosis that `write_role` would not give back, for as long as the role stays."""
    keeper = keepers.of(element)
    role = "target" if sketch.faulty else None if sketch.cost is None else "observation"
    aspects = [Aspect.ROLE]
    if sketch.kind is not Kind.CHANCE:
        aspects.append(Aspect.KIND)
    elif role == "observation" and _role(element) != role:
        aspects = [Aspect.DIAGNOSIS]  # Only its cost makes it a check.
    keeper.expect("diagtype", role, *aspects)
    keeper.expect("ranked", role and "true", *aspects)
    for index, state in enumerate(element.all("state") if sketch.kind is not Kind.UTILITY else []):
        if index in sketch.faulty:
            keepers.of(state).expect("fault", "true", Aspect.DIAGNOSIS)
        elif is_true(state.get("fault")):
            keepers.of(state).expect("fault", None, Aspect.ROLE)
        elif "fault" in state.attrib:
            keepers.of(state).offer("fault")


def _read_cost(element: Element, sketch: Sketch, keepers: Keepers) -> None:
    into = keepers.into
    name = sketch.name
    costs = reals(element.words("cost"))
    parents = element.words("parents")
    if costs.size > 1 and not parents:
        raise BayesError(f"“{name}” needs one cost, not {costs.size}.")
    counts = sketch.kind is Kind.CHANCE and not sketch.faulty
    if costs.any() and counts:
        if sketch.cost is None:
            into.remarks.add("Nodes that have a cost and no role become checks", name)
        if parents:
            into.remarks.add("Costs that depend on other nodes count as the mean of their table", name)
        sketch.cost = float((costs / costs.size).sum())
    elif costs.any():
        into.remarks.add("The costs of observing faults, decisions and utilities do not count", name)
    if costs.any() and counts and not parents:
        keeper = keepers.claim(element, sketch.id, "cost")
        keeper.take("id")
        keeper.expect_child("cost")
        return
    keepers.claim_whole(element)
    place = "cost says cost" if costs.any() or parents else "cost says free"
    aspects = (Aspect.DIAGNOSIS,) if counts else (Aspect.ROLE,) if sketch.faulty else (Aspect.KIND,)
    mentions = [parent for parent in parents if parent in into.sketches]
    into.carry(sketch.id, place, element.source, *aspects, Aspect.MENTIONED_STATES, mentions=mentions)


def write_role(element: ElementTree.Element, node: Node) -> None:
    """Mark a node's element, which must have its states already, as a fault or a check."""
    if node.faulty:
        element.attrib.update(diagtype="target", ranked="true")
        states = element.findall("state")
        for state in node.faulty:
            states[state].set("fault", "true")
    elif node.cost is not None:
        element.attrib.update(diagtype="observation", ranked="true")


def write_costs(holder: ElementTree.Element, patches: Patches) -> None:
    """Add the costs of the checks that are not free, and those that are carried."""
    export = patches.export
    for node in export.nodes:
        name = export.names[node.id]
        carried = patches.all_said(node.id, "cost", "cost") + patches.all_said(node.id, "cost", "free")
        if carried:
            source = markup.with_attributes(_with_present_parents(carried[-1], patches), {"id": name})
            holder.append(Verbatim("node", source))
            patches.note_turn(node.id, "cost", holder[-1])
        elif node.cost:
            add(add(holder, "node", id=name), "cost", numerals([node.cost]))
            patches.apply(node.id, "cost", holder[-1])
    patches.put_in_turn(holder)


def _with_present_parents(cost: Piece, patches: Patches) -> str:
    """Return a carried table of costs, with the present ids of the nodes that it depends on."""
    export = patches.export
    ids = {
        name: export.names[node.id] for name, node in export.nodes_as_read.items() if name in cost.mentions
    }
    if all(name == present for name, present in ids.items()):
        return cost.text
    parents = " ".join(ids.get(name, name) for name in markup.parse(cost.text).words("parents"))
    return _PARENTS.sub(lambda match: match[1] + escape(parents), cost.text, count=1)
