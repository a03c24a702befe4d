"""Reads a NET file. An instance of a class becomes a group, and temporal clones a time model."""

import re
from dataclasses import replace
from typing import NamedTuple

from bayesgui.errors import BayesError
from bayesgui.formats import disk
from bayesgui.formats.assembly import Assembly
from bayesgui.formats.equations.marks import MARK, marks_quantity
from bayesgui.formats.export import SIGNED
from bayesgui.formats.file_numbers import point, reals
from bayesgui.formats.net import clone_reader, labels, syntax
from bayesgui.formats.net.carrier import Carrier
from bayesgui.formats.net.names import Names, title_from
from bayesgui.formats.net.potentials import PotentialReader
from bayesgui.formats.net.syntax import NAME, TEMPORAL, Instance
from bayesgui.formats.sketch import Sketch
from bayesgui.formats.syntax import blocks
from bayesgui.formats.syntax.blocks import Block
from bayesgui.model import Group, Kind, Timing
from bayesgui.model.numeric import spans_from

SIGNATURE = re.compile(
    r"\b(?:instance\s+\w+\s*:\s*\w+\s*\(|potential\s*\((?:[^(){}]|\([^(){}]*+\))*+\)\s*\{"
    rf'|node\s+{NAME}\s*\{{[^{{}}]{{0,3000}}?\bstates\s*=\s*\(\s*")',
    re.IGNORECASE,
)

_MAX_NESTING = 20
_MAX_INSTANCES = 50_000
_KINDS = {"node": Kind.CHANCE, "function": Kind.CHANCE, "decision": Kind.DECISION, "utility": Kind.UTILITY}
_QUANTITIES = (["continuous", "node"], ["function"])


def read(text: str, into: Assembly) -> None:
    into.is_ours = text.startswith(f"% {SIGNED}")
    if into.is_ours:
        text = "\n" + text.partition("\n")[2]
    root = syntax.parse(text)
    classes = _classes_in(root)
    # `body` holds the nodes, and `header` the network's own fields.
    if classes:
        body = header = _main_class(classes)
    else:
        body = root
        header = _net_block(root)
    into.title = header.text("name") or header.text("label") or body.name
    into.description = header.text("hr_desc")
    by_agrum = "agrum" in header.text("software").lower()
    _NetReader(text, into, root, by_agrum).read(body, header)
    decisions = [sketch for sketch in into.sketches.values() if sketch.kind is Kind.DECISION]
    copies = [into.timeline.steps if sketch.timing is Timing.EACH_STEP else 1 for sketch in decisions]
    into.limited_memory = sum(copies) > 1


def _classes_in(root: Block) -> list[Block]:
    return [block for block in root.blocks if block.kind == "class"]


def _main_class(classes: list[Block]) -> Block:
    """Return the class that a file is about: the last that no other uses, or else the last of all."""
    instances = (syntax.instance_in(block) for holder in classes for block in holder.blocks)
    used = {instance.class_name for instance in instances if instance}
    unused = [block for block in classes if block.name not in used]
    return unused[-1] if unused else classes[-1]


def _net_block(root: Block) -> Block:
    """Return the `net` block of a file without classes, or the root if it has none."""
    for block in root.blocks:
        if block.kind == "net":
            return block
    return root


def _declared_in(body: Block) -> set[str]:
    """Return the names that a class gives to its own nodes and to its instances' outputs."""
    names: set[str] = set()
    for block in body.blocks:
        if block.kind != "potential":
            instance = syntax.instance_in(block)
            names.update(instance.outputs.values() if instance else [syntax.name_declared_by(block)])
    return names


class _Found(NamedTuple):
    """A block, its rank among the parts of its class, and the names around it."""

    block: Block
    rank: int
    names: Names


class _NetReader:
    """Declares every node, within instances too, and only then reads the potentials."""

    def __init__(self, text: str, into: Assembly, root: Block, by_agrum: bool) -> None:
        self._into = into
        self._root = root
        self._classes = {block.name: block for block in _classes_in(root)}
        self._ranks = {id(part): rank for rank, part in enumerate(root.parts)}
        self._potential_reader = PotentialReader(text, into, by_agrum)
        self._carrier = Carrier(into)
        # In a file without classes, y runs upwards.
        self._flip = not self._classes
        self._nodes: dict[Sketch, _Found] = {}
        self._potentials: list[_Found] = []
        self._instances: list[Names] = []
        self._masters: dict[Sketch, Sketch] = {}  # This has the master of each temporal clone.

    def read(self, body: Block, header: Block) -> None:
        into = self._into
        names = Names(_declared_in(body))
        self._instantiate(body, names, depth=0)
        potentials = {sketch: found for found in self._potentials if (sketch := self._define(found))}
        self._potential_reader.finish()
        if self._masters:
            clone_reader.read(header, self._masters, self._potential_reader.declarations, into)
        if self._instances:
            into.remarks.add("Each instance becomes a group, with its own copy of its class's nodes")
        used = {body.name, *(inside.instance.class_name for inside in self._instances)}
        self._carrier.file(self._root, header, names, used)
        self._carry_nodes(potentials)

    def _carry_nodes(self, potentials: dict[Sketch, _Found]) -> None:
        reader, carrier, sketches = self._potential_reader, self._carrier, self._into.sketches
        # Where clones have become step 0, each node has the potentials of two.
        is_merged = any(clone.name not in sketches for clone in self._masters)
        marked = {sketch for sketch, block in reader.declarations.items() if reader.mark(block)}
        for sketch, found in self._nodes.items():
            if sketch.name not in sketches:
                carrier.merged_clone(sketch, found.block)
                continue
            carrier.node(sketch, *found, is_cut=sketch in marked and sketch.is_quantity)
            is_derived = is_merged or not marked.isdisjoint([sketch, *sketch.parents])
            reading = reader.readings.get(sketch)
            if reading:
                carrier.potential(sketch, reading, potentials[sketch].rank, found.names, is_derived)
            if not is_derived and not (reading and reading.has_numbers):
                carrier.without_numbers(sketch)
        bound = {inside.full(name) for inside in self._instances for name in inside.instance.inputs}
        for name in bound & sketches.keys():
            carrier.bound(sketches[name])

    def _instantiate(self, body: Block, names: Names, depth: int) -> None:
        """Declare the nodes of a class or a plain file, and keep its potentials for later."""
        parts = [_Found(part, rank, names) for rank, part in enumerate(body.parts) if isinstance(part, Block)]
        # A temporal clone comes after the node that it copies.
        for found in sorted(parts, key=lambda found: found.block.kind == "temporal"):
            block = found.block
            if block.kind == "potential":
                self._potentials.append(found)
                continue
            keywords, name = syntax.declaration_in(block)
            self._into.at(block.line, name)
            if instance := syntax.instance_in(block):
                self._add_instance(found, instance, depth)
            elif clone := TEMPORAL.fullmatch(block.header):
                self._add_temporal_clone(found, *clone.groups())
            else:
                self._add_node(found, keywords, name)

    def _add_instance(self, found: _Found, instance: Instance, depth: int) -> None:
        block, rank, names = found
        if depth == _MAX_NESTING or len(self._instances) == _MAX_INSTANCES:
            raise BayesError(
                f"Instances are nested over {_MAX_NESTING} deep, or number over {_MAX_INSTANCES:,}."
            )
        body = self._class(instance.class_name)
        title = " ".join(block.text("label").split()) or instance.name
        descriptions = [block.text("hr_desc").strip(), body.text("hr_desc").strip()]
        group = Group(title, closed=True, notes="\n".join(filter(None, descriptions)), group=names.group)
        self._into.add_group(group, point(block.items("position"), self._flip))
        inside = Names(_declared_in(body), instance, names, f"{names.prefix}{instance.name}_", group.id)
        self._instances.append(inside)
        self._carrier.instance(group, block, rank, inside)
        self._carrier.class_of(group, body, self._ranks.get(id(body)), inside)
        self._instantiate(body, inside, depth + 1)

    def _add_temporal_clone(self, found: _Found, name: str, master_name: str) -> None:
        block, _, names = found
        master = self._into.find(names.full(master_name))
        if master in self._masters:
            raise self._into.unsupported("a temporal clone of a clone")
        clone = self._into.declare(names.full(name), master.states, master.spans, master.kind)
        clone.is_quantity = master.is_quantity
        self._masters[clone] = master
        declaration = self._potential_reader.declarations[master]
        # The mark tells of a potential, and a clone has its own.
        fields = declaration.fields | {MARK: block.fields.get(MARK, "")}
        self._potential_reader.declarations[clone] = replace(declaration, fields=fields)
        self._read_looks(clone, found)

    def _add_node(self, found: _Found, keywords: list[str], name: str) -> None:
        """Declare a node, unless it is a bound input. Raise BayesError for any other block but `net`."""
        block, _, names = found
        kind = _KINDS.get(" ".join(keywords).removeprefix("discrete "))
        if not kind and keywords not in _QUANTITIES:
            if block.kind == "net":
                blocks.check_complete(block)
                return
            self._into.at(block.line)
            raise BayesError(f"“{block.header[:50]}” is not a node or a potential.")
        if name in names.instance.inputs:
            return
        blocks.check_complete(block)
        if kind and keywords not in _QUANTITIES:
            sketch = self._declare(names.full(name), block, kind)
        else:
            sketch = self._potential_reader.restored.declare(
                names.full(name), self._potential_reader.mark(block)
            )
        self._potential_reader.declarations[sketch] = block
        self._read_looks(sketch, found)

    def _class(self, name: str) -> Block:
        """Return a class. One that is not in this file is sought in the files beside it."""
        folder = self._into.folder
        if name not in self._classes and folder:
            paths = [*folder.glob(f"*{name}.oobn"), *folder.glob(f"*{name}.net")]
            for path in sorted(paths, key=lambda path: len(path.name)):
                root = syntax.parse(disk.network_text(disk.read_bytes(path)))
                self._classes |= {block.name: block for block in _classes_in(root)}
                self._into.remarks.add("Classes are read from files beside this one", path.name)
                if name in self._classes:
                    break
        if name not in self._classes:
            raise BayesError(f"The class “{name}” is not in this file. Put {name}.oobn in the same folder.")
        return self._classes[name]

    def _declare(self, name: str, block: Block, kind: Kind) -> Sketch:
        states = block.items("states")
        numbers = reals(values, endless=True).tolist() if (values := block.items("state_values")) else []
        subtype = block.text("subtype").lower()
        if subtype == "boolean" and not any(states):
            states = list(labels.BOOLEAN)
        if not states:
            count = len(numbers) - 1 if subtype == "interval" else len(numbers)
            states = [""] * count
        numeric = subtype in ("number", "interval") and bool(numbers)
        spans = spans_from(numbers, len(states)) if numeric else ()
        mark = self._potential_reader.mark(block)
        if marks_quantity(mark):
            return self._potential_reader.restored.declare(name, mark, spans)
        if spans and not self._into.is_ours:
            fresh = labels.without_stale(states, spans)
            if fresh != states:
                self._into.remarks.add(
                    "Labels that contradict their states' numbers are made anew from those", name
                )
                states = fresh
        return self._into.declare(name, states, spans, kind)

    def _read_looks(self, sketch: Sketch, found: _Found) -> None:
        """Read a node's title, notes, position and group. The descriptions of its states end its notes."""
        block, _, names = found
        self._nodes[sketch] = found
        sketch.title = title_from(block.text("label"), names.prefix)
        descriptions = ((state, block.text(f"hr_state_{i}")) for i, state in enumerate(sketch.states))
        about_states = [f"{state}: {description}" for state, description in descriptions if description]
        sketch.notes = "\n".join([block.text("hr_desc"), *about_states])
        sketch.centre = point(block.items("position"), self._flip)
        sketch.group = names.group

    def _define(self, found: _Found) -> Sketch | None:
        """Read a potential and return its node, or None if that is a bound input."""
        block, _, names = found
        into = self._into
        into.at(block.line)
        family = syntax.family_in(block)
        if not family:
            raise BayesError(f"“{block.header[:50]}” is not of the form potential (node | parents).")
        name, *inner_names = family
        if name in names.instance.inputs:
            return None
        blocks.check_complete(block)
        sketch = into.family(names.full(name), [names.full(parent) for parent in inner_names])
        self._potential_reader.read(block, sketch, dict(zip(inner_names, sketch.parents, strict=True)))
        return sketch
