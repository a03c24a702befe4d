"""The names inside one instance of a class, while a NET file is read."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from bayesgui.formats.net.syntax import Instance
from bayesgui.model import Id


class Names(NamedTuple):
    """What the names in an instance become. For the network itself, only `declared` is given."""

    declared: Set[str]  # These are the names that the class gives to nodes.
    instance: Instance = Instance("", "", {}, {})
    around: "Names | None" = None
    prefix: str = ""
    group: Id | None = None

    def full(self, name: str) -> str:
        """Return the name in the whole network of a node that has this name inside the instance."""
        outer = self.instance.inputs.get(name) or self.instance.outputs.get(name)
        return self.around.full(outer) if self.around and outer else self.prefix + name

    def in_classes(self, name: str) -> Iterator[tuple[str, str]]:
        """Yield each class that knows a node, from its own outwards, with its name there."""
        if self.around:
            yield self.instance.class_name, name
            if name in self.instance.outputs:
                yield from self.around.in_classes(self.instance.outputs[name])


def title_from(label: str, prefix: str) -> str:
    """Return the title of a node with this label, in an instance whose nodes' names have this prefix."""
    return " ".join((prefix.replace("_", " ") + label).split()) if label else ""
