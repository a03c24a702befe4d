"""Finds which groups can go back as instances of their classes, and what each class calls its nodes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bayesgui.formats.export import Export
from bayesgui.formats.identifiers import identifier, identifiers
from bayesgui.formats.net import pieces, syntax
from bayesgui.formats.net.references import reference
from bayesgui.formats.net.syntax import Instance
from bayesgui.model import Id, Node


@dataclass(eq=False)
class Scope:
    """The network itself, or a group that is written as an instance."""

    group: Id | None = None
    as_read: Instance = field(default_factory=lambda: Instance("", "", {}, {}))
    name: str = ""
    prefix: str = ""  # A reader puts this before the name of each node that is no output.
    members: list[Node] = field(default_factory=list)
    inner: list["Scope"] = field(default_factory=list)
    # These are the nodes outside that are bound to its inputs, and those inside that have a name outside.
    inputs: dict[str, Id] = field(default_factory=dict)
    outputs: list[Id] = field(default_factory=list)
    names: dict[Id, str] = field(default_factory=dict)
    references: dict[str, list[Id]] = field(default_factory=lambda: defaultdict(list))

    def inside_out(self) -> Iterator["Scope"]:
        """Yield this scope and all within it, each after those that it holds."""
        for scope in self.inner:
            yield from scope.inside_out()
        yield self

    def node(self, referred: str) -> Id | None:
        """Return the node for a reference, if it has a name here."""
        return next((key for key in self.references.get(referred, ()) if key in self.names), None)

    def lookup(self, referred: str) -> str | None:
        key = self.node(referred)
        return None if key is None else self.names[key]

    def name_of(self, key: Id, preferred: Collection[str] = ()) -> str:
        """Return a node's name here. Of two inputs that it is bound to, that with a `preferred` reference."""
        fitting = (
            name for name, bound in self.inputs.items() if bound == key and reference(name) in preferred
        )
        return next(fitting, self.names[key])


class Planner:
    """Makes the scopes. `needs` has, for each node, those that its blocks name.

    Nodes that are `changed` have other states in the file than in the network.
    """

    def __init__(self, export: Export, needs: Mapping[Id, Sequence[Id]], changed: Collection[Id]) -> None:
        self._export = export
        self._needs = needs
        self._changed = changed
        self._nesting = export.network.nesting
        self._wishes = {node.id: self._names_as_read(node) for node in export.nodes}
        self._scopes: dict[Id | None, Scope] = {None: Scope()}

    def plan(self, has_classes: bool) -> Scope:
        """Return the network's own scope, which holds the others."""
        for key in self._nesting.outermost_first if has_classes else ():
            block = pieces.block_of(self._export, key, pieces.INSTANCE)
            instance = syntax.instance_in(block) if block else None
            if instance and pieces.ranked(self._export, key, pieces.HEADER):
                self._scopes[key] = Scope(key, instance)
        contents: dict[Scope, list[Id]] = defaultdict(list)
        for node in self._export.nodes:
            for scope in self._around(node.id):
                contents[scope].append(node.id)
                if name := self._wishes[node.id].get(scope.as_read.class_name):
                    scope.references[reference(name)].append(node.id)
        root, *instances = self._scopes.values()
        for scope in [scope for scope in instances if not self._bind(scope, contents[scope])]:
            del self._scopes[scope.group]
        self._fill()
        self._name_instances(root)
        exposed = self._exposed()
        for scope in root.inside_out():
            self._name_nodes(scope, exposed[scope])
        return root

    def _names_as_read(self, node: Node) -> dict[str, str]:
        """Return what each class called a node. The network itself is the class without a name."""
        texts = [piece.text for piece in self._export.pieces(node.id) if piece.place == pieces.LOCAL_NAME]
        names = {class_name: name for class_name, _, name in (text.partition(" ") for text in texts)}
        carried = self._export.network.carried.get(node.id)
        return names | {"": carried.name} if carried else names

    def _around(self, key: Id) -> list[Scope]:
        """Return the scopes that a node or a group is in, the network's first."""
        return [self._scopes[group] for group in (None, *self._nesting.around(key)) if group in self._scopes]

    def _bind(self, scope: Scope, contents: list[Id]) -> bool:
        """Bind an instance's inputs as its file did. Return False if they no longer serve."""
        assert scope.group is not None
        inside = set(contents)
        needed = {key for member in contents for key in self._needs[member]} - inside
        around = self._around(scope.group)[-1]
        for name, referred in scope.as_read.inputs.items():
            # A copy of the group may have come with a copy of the node.
            candidates = sorted(around.references.get(referred, ()), key=lambda key: key not in needed)
            if candidates:
                scope.inputs[name] = candidates[0]
                scope.references[reference(name)].insert(0, candidates[0])
        bound = set(scope.inputs.values())
        is_unchanged = all(self._export.carried(key, pieces.BOUND) is not None for key in bound)
        is_whole = bool(inside) and len(scope.inputs) == len(scope.as_read.inputs) and needed <= bound
        return is_whole and is_unchanged and bound.isdisjoint(inside) and bound.isdisjoint(self._changed)

    def _fill(self) -> None:
        for node in self._export.nodes:
            self._around(node.id)[-1].members.append(node)
        for key, scope in self._scopes.items():
            if key is not None:
                self._around(key)[-1].inner.append(scope)

    def _name_instances(self, scope: Scope) -> None:
        taken = {self._export.names[node.id] for node in scope.members if scope.group is None}
        for inner in scope.inner:
            inner.name = free_name(inner.as_read.name, taken)
            inner.prefix = f"{scope.prefix}{inner.name}_"
            taken.add(inner.name)
            self._name_instances(inner)

    def _exposed(self) -> dict[Scope, dict[Id, None]]:
        """Return for each instance the nodes that its file, or something outside it, calls by name."""
        exposed: dict[Scope, dict[Id, None]] = defaultdict(dict)
        for scope in self._scopes.values():
            outputs = [
                key for referred in scope.as_read.outputs for key in scope.references.get(referred, ())[:1]
            ]
            exposed[scope].update(dict.fromkeys(key for key in outputs if scope in self._around(key)))
        for scope in self._scopes.values():
            used = [key for node in scope.members for key in self._needs[node.id]]
            used += [key for inner in scope.inner for key in inner.inputs.values()]
            for key in [*used, *exposed[scope]]:
                around = self._around(key)
                for deeper in around[around.index(scope) + 1 :] if scope in around else ():
                    exposed[deeper][key] = None
        return exposed

    def _name_nodes(self, scope: Scope, exposed: dict[Id, None]) -> None:
        """Name a scope's nodes so that a reader gives each its own name. The others become outputs."""
        keys = [node.id for node in scope.members] + [key for inner in scope.inner for key in inner.outputs]
        full_names = self._export.names
        if scope.group is None:
            scope.names = {key: full_names[key] for key in keys}
            return
        scope.names = {key: name for name, key in scope.inputs.items()}
        taken = set(scope.inputs)
        wishes = {key: self._wishes[key].get(scope.as_read.class_name) for key in keys}
        for key in keys:
            name = full_names[key].removeprefix(scope.prefix)
            is_legal = name == wishes[key] or identifiers([name], "N", reserved=syntax.KEYWORDS) == [name]
            if key not in exposed and name != full_names[key] and is_legal and name not in taken:
                scope.names[key] = name
                taken.add(name)
            else:
                exposed[key] = None
        for key in exposed:
            scope.names[key] = free_name(wishes[key] or identifier(full_names[key], "N"), taken)
            taken.add(scope.names[key])
        scope.outputs = list(exposed)


def free_name(wish: str, taken: Collection[str]) -> str:
    """Return the wish, with a number after it if it is taken."""
    return identifiers([wish], "N", reserved=taken)[0] if wish in taken else wish
