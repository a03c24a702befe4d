"""Seeded nonsense for the parsers that we wrote, and a log of all that is no result or quick, clear error."""

import json
import re
import time
import traceback
from collections import Counter
from pathlib import Path

from bayesgui import BayesError

LONGEST_ERROR = 1000
ODD_NUMBERS = ["0", "-1", "1e999", "-1e308", "1e-320", "99999999999", "9" * 5000, "nan", "inf", "0.5", "2"]
ODD_WORDS = ["", " ", "a\nb", "a\rb", "\x00", "²", "٣", "ß", "\u2028", "<b>", "'", "x" * 5000, "[", "%s {0}"]
_ODD_VALUES = [None, True, 0, -1, 2, 1.5, 1e308, 10**30, 10**400, [], {}, [[]], [None], *ODD_WORDS, "\ud800"]
_TOKEN = re.compile(r'"[^"\n]*"|-?\d[\d.]*|\w+|\s+|.', re.DOTALL)


class Log:
    """Tries things, and keeps the shortest input for each different fault."""

    def __init__(self, most_seconds=float("inf")):
        self.most_seconds = most_seconds
        self.outcomes = Counter()
        self.slowest = 0.0
        self._faults = {}

    def attempt(self, subject, work, *arguments):
        """Return the result of some work, or None if it raises. `subject` says what it was given."""
        start = time.process_time()
        result = None
        try:
            result = work(*arguments)
            self.outcomes["results"] += 1
        except BayesError as error:
            self.outcomes["errors"] += 1
            if len(str(error).splitlines()) != 1 or len(str(error)) > LONGEST_ERROR:
                self._note(subject, f"Not one short line: {str(error)[:100]!r}", error)
        except Exception as error:
            self._note(subject, repr(error)[:200], error)
        seconds = time.process_time() - start
        self.slowest = max(self.slowest, seconds)
        if seconds > self.most_seconds:
            self._faults[work] = subject, f"{work.__name__} took {seconds:.1f} s"
        return result

    def _note(self, subject, fault, error):
        while error.__context__ is not None and isinstance(error, BayesError):
            error = error.__context__
        frames = [each for each in traceback.extract_tb(error.__traceback__) if "/bayesgui/" in each.filename]
        places = [f"{'/'.join(Path(each.filename).parts[-2:])}:{each.lineno}" for each in frames[:-6:-1]]
        key = fault[:8], *places[:1]
        if key not in self._faults or len(subject) < len(self._faults[key][0]):
            self._faults[key] = subject, f"{fault} at {' in '.join(places)}"

    def check(self):
        print(f"{dict(self.outcomes)}, the slowest in {self.slowest:.2f} s")
        faults = [f"{fault}\n    from {subject[:300]!r}" for subject, fault in self._faults.values()]
        assert not faults, "\n".join(["", *faults])
        assert self.outcomes["results"]


def soup(rng, pieces):
    """Return a few pieces in a row. Now and then a stretch of them is repeated thousands of times."""
    chosen = rng.choices(pieces, k=rng.randint(1, 8))
    if rng.random() < 0.02:
        start = rng.randrange(len(chosen))
        stretch = "".join(chosen[start : start + rng.randint(1, 3)])
        chosen[start] = stretch * (rng.choice([300, 5000, 40_000]) // (len(stretch) + 1))
    return "".join(chosen)


def expression(rng, functions, names, depth=3):
    """Return an expression that is well formed, but whose arguments need not suit their functions."""
    roll = rng.random()
    if depth == 0 or roll < 0.2:
        return rng.choice(rng.choice([names, names, ["1", "2", "3", "0.5", "10"], ODD_NUMBERS]))
    parts = [expression(rng, functions, names, rng.randrange(depth)) for _ in range(6)]
    if roll < 0.5:
        sign = rng.choice([*"+-*/^+*<>", "==", "!=", "&&", "||"])
        return f"({parts[0]} {sign} {parts[1]})"
    return f"{rng.choice(functions)}({', '.join(parts[: rng.choice([0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6])])})"


def damaged(rng, text):
    """Return a file with one thing changed, and a description of the change. Most keep its syntax whole."""
    if text.lstrip().startswith("{") and rng.random() < 0.9:
        return _damaged_json(rng, text)
    parts = text.splitlines(keepends=True) if rng.random() < 0.3 else _TOKEN.findall(text)
    filled = [place for place, part in enumerate(parts) if re.search(r"\w", part) or rng.random() < 0.1]
    place = rng.choice(filled or [0])
    old = parts[place]
    alike = [parts[other] for other in [place, *filled] if _sort_of(parts[other]) == _sort_of(old)]
    odd = rng.choice(ODD_NUMBERS if _sort_of(old) == "number" else [*ODD_WORDS, *ODD_NUMBERS])
    parts[place] = rng.choice(
        ["", old * 2, *rng.choices(alike, k=2), *[f'"{odd}"' if old[0] == '"' else odd] * 2]
    )
    return "".join(parts), f"{old[:60]} -> {parts[place][:60]} after {''.join(parts[:place])[-70:]}"


def _sort_of(token):
    if re.match(r"-?\d", token):
        return "number"
    return "word" if token[0].isalpha() else token[0]


def _damaged_json(rng, text):
    whole = json.loads(text)
    slots = list(_slots(whole))
    holder, key, path = rng.choice(slots)
    roll = rng.random()
    if roll < 0.2:
        del holder[key]
        return json.dumps(whole), f"without {path}"
    alike = [other[at] for other, at, _ in slots if type(other[at]) is type(holder[key])]
    holder[key] = json.loads(json.dumps(rng.choice(alike if roll < 0.55 else _ODD_VALUES)))
    return json.dumps(whole), f"{path} = {holder[key]!r:.100}"


def _slots(value, path=""):
    """Yield each place in a JSON value that holds another. Of a long list, only the first few."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 12)):
            yield value, key, f"{path}/{key}"
            yield from _slots(value[key], f"{path}/{key}")
