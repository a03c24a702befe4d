"""What an export calls nodes, notes, states and links, and the carried equations under those names."""

import re
from contextlib import suppress

from bayesgui.formats.carrying.digests import name_as_read
from bayesgui.formats.dne import outlines, pieces
from bayesgui.formats.dne.heritage import Heritage
from bayesgui.formats.dne.lists import unquoted
from bayesgui.formats.dne.pieces import LONGEST_NAME
from bayesgui.formats.dne.renaming import Named, Unclear, renamed
from bayesgui.formats.dne.state_lists import StateLists
from bayesgui.formats.export import Export
from bayesgui.formats.identifiers import identifiers
from bayesgui.formats.syntax.blocks import quoted
from bayesgui.formulas.scope import yes_state
from bayesgui.model import Id, Kind, Node

# A name that a file had is written back, even if Netica would not allow it, unless it breaks the syntax.
_HARMLESS = re.compile(r'[^\s;{}(),="/]+')


class Naming:
    """Gives the export its names. `names` has those of the notes too."""

    def __init__(self, export: Export) -> None:
        self.export = export
        network = export.network
        self.heritages = {key: Heritage(export, key) for key in (*network.nodes, *network.notes)}
        unchanged = {
            node.id
            for node in export.nodes
            if self._name_in_file(node.id) == node.name and _HARMLESS.fullmatch(node.name)
        }
        export.use_identifiers(states_too=False, longest=LONGEST_NAME, kept=unchanged)
        self.names = {node.id: export.names[node.id] for node in export.nodes}
        self._name_notes()
        self._constants = {self.names[key]: key for key in (*export.constants, *network.notes)}
        self.states = {
            node.id: StateLists(node, self.heritages[node.id].outline, export)
            for node in export.nodes
            if node.kind is not Kind.UTILITY and not export.sources[node.id].is_quantity
        }
        export.states.update({key: states.words for key, states in self.states.items()})

    def _name_in_file(self, key: Id) -> str:
        outline = self.heritages[key].outline
        return outline.name if outline else ""

    def _name_notes(self) -> None:
        taken = set(self.names.values())
        self._notes_as_read: dict[str, Id] = {}
        for key in self.export.network.notes:
            name = self._name_in_file(key)
            self._notes_as_read.setdefault(name, key)
            if name not in taken and _HARMLESS.fullmatch(name):
                self.names[key] = name
                taken.add(name)
        unnamed = [key for key in self.export.network.notes if key not in self.names]
        wishes = (f"NOTE{number}" for number in range(1, len(unnamed) + 1))
        self.names |= zip(unnamed, identifiers(wishes, "N", reserved=taken), strict=True)

    def link_names(self, node: Node) -> dict[Id, str]:
        """Return the carried names of a node's links, by parent, but for any that a node now has."""
        carried = {key: self.export.carried((key, node.id), pieces.LINK_NAME) for key in node.parents}
        links = {key: name for key, name in carried.items() if name}
        if not links:
            return links
        others = {self.names[key] for key in (node.id, *node.parents) if key not in links}
        clashing = [key for key, name in links.items() if unquoted(name) in others]
        if clashing:
            self.export.remarks.add("Names of links that a node now has are left out", node.name)
        return {key: name for key, name in links.items() if key not in clashing}

    def carried_equation(self, key: Id, field: str = "equation") -> str | None:
        """Return a node's or a note's statement with the present names, or None if it has none that fits."""
        piece = self.heritages[key].fields.get(field)
        if piece is None:
            return None
        block = outlines.as_block(piece.text)
        text = ", ".join(block.items(field)) if field == "parents" else block.text(field)
        with suppress(Unclear):
            known = self.heritages[key].data(pieces.NAMES) or {}
            new = renamed(text, {word: self._named(key, word, states) for word, states in known.items()})
            if new == text:
                return piece.text
            return f"parents = ({new});" if field == "parents" else f"equation = {quoted(new)};"
        return None

    def _named(self, user: Id, word: str, old_states: list[str]) -> Named:
        """Return what a word in an equation stands for now. Raise Unclear if that has gone."""
        export = self.export
        family: dict[str, tuple[str, Id]] = {}
        if user in export.sources:
            own = export.sources[user]
            links = self.link_names(own)
            for key in (*own.parents, user):
                family[name_as_read(export.network, key)] = unquoted(links.get(key, self.names[key])), key
            family |= {unquoted(name): (unquoted(name), key) for key, name in links.items()}
        if word in family:
            name, key = family[word]
        elif word in self._notes_as_read:
            return Named(
                self.names[self._notes_as_read[word]], old_states, old_states, is_numeric=not old_states
            )
        elif word in export.nodes_as_read and export.nodes_as_read[word].id in self.names:
            key = export.nodes_as_read[word].id
            name = self.names[key]
        else:
            raise Unclear
        if key not in self.states:
            return Named(name, is_numeric=True)
        node = export.sources[key]
        as_read = export.states_as_read(node)
        if key == user and not node.spans and yes_state(as_read) != yes_state(node.states):
            raise Unclear
        states = self.states[key].words if old_states else []
        for state in self._constants.keys() & set(states):
            # Any equation can name any constant, so an edit must not give a state and a constant one name.
            if state not in old_states or self._name_in_file(self._constants[state]) != state:
                raise Unclear
        return Named(name, old_states, states, as_read != list(node.states), bool(node.spans))
