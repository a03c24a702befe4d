"""Compares two files of nested blocks, such as NET or DNE, with no help from the readers and their words."""

import re
from collections import Counter

_STRING = r'"(?:[^"\\]|\\.)*"'
_NUMBER = r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.])"
PERCENT = r"%[^\n]*"
SLASHES = r"//[^\n]*|/\*.*?\*/"


def entries(text, comment):
    """Return all that a file holds, in order: (the headers around it, what it is, its words or numbers).

    Spaces, the spelling of numbers, and the brackets in a list of numbers do not count.
    """
    tokens = re.compile(rf"({comment})|({_NUMBER})|({_STRING}|\w+|\S)", re.DOTALL)
    found = []
    path = ()
    words = []
    depth = 0
    for remark, number, word in tokens.findall(text.replace("\r\n", "\n").replace("\r", "\n")):
        depth = max(depth + (word == "(") - (word == ")"), 0)
        if remark:
            found.append((path, "comment", tuple(remark.split())))
        elif word == "{":
            path = (*path, " ".join(map(str, words)))
            found.append((path, "block", ()))
            words = []
        elif word == "}" or (word == ";" and not depth):
            if words:
                found.append((path, str(words[0]), _without_grouping(words[1:])))
            path = path[:-1] if word == "}" else path
            words = []
        else:
            words.append(float(number) if number else word)
    return found


def _without_grouping(words):
    kept = [word for word in words if word not in ("(", ")", ",")]
    return tuple(kept if all(isinstance(word, float) for word in kept[1:]) else words)


def missing(source, copy, comment):
    """Return the entries of the source that the copy lacks. Swap the two for what the copy has gained."""
    return list((Counter(entries(source, comment)) - Counter(entries(copy, comment))).elements())
