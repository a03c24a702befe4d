"""Puts a NET file together from its scopes. Instances that are still alike share their class."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from bayesgui.formats.export import Export
from bayesgui.formats.net import pieces, syntax, texts
from bayesgui.formats.net.forms import Form, parts_in
from bayesgui.formats.net.positions import Positions
from bayesgui.formats.net.references import with_names
from bayesgui.formats.net.scopes import Scope, free_name
from bayesgui.formats.syntax.blocks import PERCENT_COMMENTS, Block, without_comments

_POSITION = re.compile(r"\bposition\s*=[^;]*;", re.IGNORECASE)
_TABLE = re.compile(r"\bdata\s*=[-+\d\s().e]*;", re.IGNORECASE)
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*"|{_NUMBER.pattern}|\w+|[^\s;]', re.DOTALL)


class Part(NamedTuple):
    """A block of a class or of the file. Parts are written in the order of their ranks."""

    rank: float
    text: str


# This gives the declarations and the potentials of a scope's own nodes.
NodeParts = Callable[[Scope], tuple[list[Part], list[Part]]]


class ClassWriter:
    def __init__(self, export: Export, node_parts: NodeParts, positions: Positions) -> None:
        self._export = export
        self._node_parts = node_parts
        self._positions = positions

    def plain_file(self, root: Scope, header: Form) -> list[Part]:
        """Return the parts of a file without classes."""
        rank = self._rank(None, pieces.HEADER)
        text = with_names(header.text("net"), root.lookup)
        return [Part(rank, text), *self._body(root, {}), *self._carried(None, pieces.OUTER)]

    def classes(self, root: Scope, header: Form, name: str) -> list[Part]:
        """Return the parts of a file in which the network is the class of this name."""
        others = self._carried(None, pieces.OUTER)
        taken = {
            name,
            *(part.name for other in others for part in parts_in(other.text) if isinstance(part, Block)),
        }
        class_names: dict[Scope, str] = {}
        variants = self._variants(root)
        # The most used variant of a class keeps its name.
        for variant in sorted(variants, key=len, reverse=True):
            wish = variant[0].as_read.class_name
            class_name = free_name(wish, taken)
            taken.add(class_name)
            class_names |= dict.fromkeys(variant, class_name)
            if class_name != wish:
                self._remark("Instances that now differ from the others get a class of their own", *variant)
        ranks = self._ranks(root, variants)
        parts = []
        for variant in variants:
            scope = self._drawn_by(variant)
            parts.append(Part(ranks[variant[0]], self._class_text(scope, class_names[scope], class_names)))
            if self._export.carried(scope.group, pieces.BESIDE) is not None:
                self._export.remarks.add(
                    "Classes from other files are written into this one", class_names[scope]
                )
        return [*parts, *others, Part(ranks[root], self._text(root, header, name, class_names))]

    def _variants(self, root: Scope) -> list[list[Scope]]:
        """Return the instances in lists of those that say the same, each after the lists that it uses."""
        variants: dict[tuple[str, ...], list[Scope]] = {}
        numbered: dict[Scope, str] = {}
        numbers: dict[tuple[str, ...], str] = {}
        for scope in list(root.inside_out())[:-1]:
            meaning = _meaning(self._class_text(scope, scope.as_read.class_name, numbered))
            variants.setdefault(meaning, []).append(scope)
            numbered[scope] = numbers.setdefault(meaning, f"Variant{len(numbers)}")
        return list(variants.values())

    def _ranks(self, root: Scope, variants: list[list[Scope]]) -> dict[Scope, float]:
        """Return the rank for each variant's first instance. A class comes before those that use it."""
        firsts = {scope: variant[0] for variant in variants for scope in variant}
        ranks = {scope: self._rank(scope.group, pieces.HEADER) for scope in (root, *firsts.values())}
        for user in (root, *(variant[0] for variant in reversed(variants))):
            for inner in user.inner:
                ranks[firsts[inner]] = min(ranks[firsts[inner]], ranks[user])
        return ranks

    def _drawn_by(self, variant: list[Scope]) -> Scope:
        """Return the instance whose drawing the class gets: the first in which something has moved."""
        for scope in variant:
            keys = [node.id for node in scope.members] + [inner.group for inner in scope.inner if inner.group]
            if any(map(self._positions.has_moved, keys)):
                if len(variant) > 1:
                    self._remark("The instances of a class share one drawing, which is taken from", scope)
                return scope
        return variant[0]

    def _class_text(self, scope: Scope, name: str, class_names: Mapping[Scope, str]) -> str:
        header = self._header_of(scope)
        if self._own_notes(scope) is None:
            header.set("HR_Desc", '""')
        return self._text(scope, header, name, class_names)

    def _text(self, scope: Scope, header: Form, name: str, class_names: Mapping[Scope, str]) -> str:
        self._fill_interface(scope, header)
        body = [part.text for part in in_order(self._body(scope, class_names))]
        text = with_names(header.text(f"class {name}", body), scope.lookup)
        old_end = f"% class {header.block.name}"
        return text.removesuffix(old_end) + f"% class {name}" if text.endswith(old_end) else text

    def _fill_interface(self, scope: Scope, header: Form) -> None:
        """Set a class's inputs and outputs. A node that has parents or is newly an output is no input."""
        nodes = self._export.network.nodes
        outputs = [key for key in map(scope.node, header.block.items("outputs")) if key is not None]
        as_read = set(map(scope.node, scope.as_read.outputs))
        gained = [key for key in scope.outputs if key not in outputs and key not in as_read]
        inputs = []
        for referred in header.block.items("inputs"):
            key = scope.node(referred)
            if key is None:
                continue
            if key not in scope.inputs.values() and (nodes[key].parents or key in gained):
                self._export.remarks.add(
                    "Nodes that can no longer be inputs become ordinary ones", nodes[key].name
                )
            else:
                inputs.append(scope.name_of(key, [referred]))
        names = {"inputs": inputs, "outputs": [scope.names[key] for key in (*outputs, *gained)]}
        for field, listed in names.items():
            if listed or field in header or header.block.kind != "class":
                header.set(field, f"({' '.join(listed)})")

    def _body(self, scope: Scope, class_names: Mapping[Scope, str]) -> list[Part]:
        declarations, potentials = self._node_parts(scope)
        instances = [self._instance(inner, scope, class_names[inner]) for inner in scope.inner]
        parts = [*declarations, *instances, *self._carried(scope.group, pieces.INNER), *potentials]
        return [Part(part.rank, with_names(part.text, scope.lookup)) for part in parts]

    def _instance(self, scope: Scope, around: Scope, class_name: str) -> Part:
        export = self._export
        assert scope.group is not None
        block = pieces.block_of(export, scope.group, pieces.INSTANCE)
        assert block
        form = Form(block)
        group = export.network.groups[scope.group]
        is_named = group.title == scope.name and not block.text("label")
        texts.set_text(form, export, group.id, "label", "" if is_named else group.title)
        notes = self._own_notes(scope)
        texts.set_notes(form, export, group.id, group.notes if notes is None else notes)
        self._positions.fill(form, group.id)
        if group.colour:
            export.remarks.add("Colours are left out", group.title)
        inputs = {
            name: around.name_of(key, [scope.as_read.inputs[name]]) for name, key in scope.inputs.items()
        }
        outputs = {scope.names[key]: around.names[key] for key in scope.outputs}
        header = syntax.Instance(scope.name, class_name, inputs, outputs).header
        return Part(self._rank(group.id, pieces.INSTANCE), form.text(header))

    def _own_notes(self, scope: Scope) -> str | None:
        """Return a group's notes less its class's description, or None if that has been edited."""
        assert scope.group is not None
        notes = self._export.network.groups[scope.group].notes
        description = self._header_of(scope).block.text("hr_desc")
        return texts.without_passage(notes, description) if description.strip() else notes

    def _header_of(self, scope: Scope) -> Form:
        block = pieces.block_of(self._export, scope.group, pieces.HEADER)
        assert block
        return Form(block)

    def _rank(self, group: int | None, sort: str) -> float:
        return next((rank for rank, _ in pieces.ranked(self._export, group, sort)), -1)

    def _carried(self, group: int | None, sort: str) -> list[Part]:
        return [Part(*each) for each in pieces.ranked(self._export, group, sort)]

    def _remark(self, text: str, *scopes: Scope) -> None:
        groups = self._export.network.groups
        self._export.remarks.add(text, *(groups[scope.group].title for scope in scopes if scope.group))


def in_order(parts: list[Part]) -> list[Part]:
    return sorted(parts, key=lambda part: part.rank)


def _meaning(text: str) -> tuple[str, ...]:
    """Return the words of a class, without its positions, its comments or the spelling of its numbers."""
    plain = _POSITION.sub("", without_comments(text, PERCENT_COMMENTS))
    # A table's brackets may be laid out anew, but those of an expression count.
    words = _TOKEN.findall(_TABLE.sub(lambda table: re.sub("[()]", " ", table[0]), plain))
    return tuple(f"{float(word):.12g}" if _NUMBER.fullmatch(word) else word for word in words)
