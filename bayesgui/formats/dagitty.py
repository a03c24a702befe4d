"""DAGitty's text, which has the arcs but no states or numbers."""

import re

from bayesgui.errors import BayesError
from bayesgui.formats.assembly import Assembly, Sketch, point
from bayesgui.wording import unused_name

SIGNATURE = re.compile(r"\bdag\s*\{", re.IGNORECASE)

_TOKEN = re.compile(
    r'(\n)|(<->|->|<-|@-[@>]?|<-@|--@?)|\[((?:"[^"]*+"|[^\[\]"])*+)\]|(\w+\s*=\s*"[^"]*")|"([^"\n]*)"|([\w.]+)|([^\s;,])'
)
_ATTRIBUTE = re.compile(r'(\w+)(?:\s*=\s*(?:"([^"]*)"|([^\s,]*)))?')


def read(text: str, into: Assembly) -> None:
    start = SIGNATURE.search(text)
    assert start
    line = text.count("\n", 0, start.end()) + 1
    last: list[Sketch] = []
    group: list[Sketch] | None = None
    arrow, after_arc, hidden = "", False, []
    for token in _TOKEN.finditer(text, start.end()):
        line += token[0].count("\n")
        into.at(line)
        name, operand = token[5] or token[6], None
        if token[2]:
            if token[2] not in ("->", "<-", "<->") or not last or arrow or group is not None:
                raise BayesError(
                    f"bayesgui cannot keep the edge “{token[2]}” here: arcs need a direction and two ends."
                )
            arrow = token[2]
        elif token[3] is not None:
            _read_attributes(token[3], [] if after_arc else last, into)
        elif name:
            sketch = into.sketches.get(name) or into.declare(name, ["yes", "no"])
            if group is None:
                operand = [sketch]
            else:
                group.append(sketch)
        elif token[7] == "{" and group is None:
            group = []
        elif token[7] == "}" and group is not None:
            operand, group = group, None
        elif token[7] == "}" and not arrow:
            break
        elif token[7]:
            raise BayesError(f"“{token[7]}” makes no sense here.")
        if operand is not None:
            for a, b in ((a, b) for a in last for b in operand if arrow):
                if arrow == "<->":
                    hidden.append((a, b))
                elif (ends := (a, b) if arrow == "->" else (b, a))[0] not in ends[1].parents:
                    ends[1].parents.append(ends[0])
            last, after_arc, arrow = operand, bool(arrow), ""
    else:
        raise BayesError("The file ends before its last }.")
    for a, b in dict.fromkeys(hidden):
        cause = into.declare(unused_name(f"U({a.name}, {b.name})", into.sketches), ["yes", "no"])
        a.parents.append(cause)
        b.parents.append(cause)
        if a.centre and b.centre:
            cause.centre = (a.centre[0] + b.centre[0]) / 2, (a.centre[1] + b.centre[1]) / 2
        into.remarks.add("Each two-headed edge becomes a hidden common cause", cause.name)
    into.remarks.add("The file has no states or numbers, so every node gets yes and no")


def _read_attributes(text: str, sketches: list[Sketch], into: Assembly) -> None:
    for name, quoted, bare in _ATTRIBUTE.findall(text):
        if not sketches:
            into.remarks.add("Attributes of edges are left out", name)
        for sketch in sketches:
            if name == "pos":
                sketch.centre = point(quoted.split(","))
            else:
                sketch.notes += f"{name} {quoted or bare}".strip() + "\n"
