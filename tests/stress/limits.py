"""Each stated limit, within 4 GB and two minutes: python -m pytest -s tests/stress/limits.py"""

import json
import os
import resource
import subprocess
import sys
import time

import pytest
import xlsxwriter

from bayesgui.formats import native
from tests.benchmarks.generated import grid

COIN = {"states": ["a", "b"], "table": [[0.4, 0.6]]}


def network(nodes, **more):
    return json.dumps({"format": "bayesgui", "version": 3, "nodes": nodes, **more})


def roots(count, states=2):
    return [
        {"name": f"R{i}", "states": [f"s{j}" for j in range(states)], "table": [[1 / states] * states]}
        for i in range(count)
    ]


def child(name, parents, sizes, states=2):
    return {
        "name": name,
        "states": [f"s{j}" for j in range(states)],
        "parents": parents,
        "results": ["s0"] * sizes,
    }


def noisy(count):
    table = {"strongest_first": ["a", "b"], "rows": [[0.001, 0.999], [0, 1]] * count + [[0.1, 0.9]]}
    return network(
        [
            *roots(count),
            {
                "name": "E",
                "states": ["a", "b"],
                "parents": [f"R{i}" for i in range(count)],
                "noisy_max": table,
            },
        ]
    )


def big_tables(count, states):
    return network(
        [
            *roots(1, 2000),
            *roots(2, 2)[1:],
            *(child(f"C{i}", ["R0", "R1"], 4000, states) for i in range(count)),
        ]
    )


def stages(count):
    """Each decision sees where it is, and moves on."""
    nodes = [{"name": "S0", **COIN}]
    for i in range(count):
        seen = [f"S{i}", f"D{i}"]
        nodes.append({"name": f"D{i}", "states": ["a", "b"], "parents": seen[:1], "decision": True})
        nodes.append(
            {
                "name": f"S{i + 1}",
                "states": ["a", "b"],
                "parents": seen,
                "table": [[0.9, 0.1], [0.2, 0.8], [0.5, 0.5], [0.3, 0.7]],
            }
        )
        nodes.append({"name": f"U{i}", "parents": seen, "utilities": [3, 1, -2, 0]})
    return network(nodes)


def policy(count):
    seen = [f"R{i}" for i in range(count)]
    worths = [{"name": f"U{each}", "parents": [each, "D"], "utilities": [1, 0, 0, 1]} for each in seen]
    return network(
        [*roots(count), {"name": "D", "states": ["a", "b"], "parents": seen, "decision": True}, *worths]
    )


def series(count, steps, lag=1):
    """A chain over time, and readings of it."""
    rows = [[0.7, 0.3], [0.2, 0.8]]
    later = [{"start": lag, "parents": [["X", lag]], "table": rows}]
    nodes = [{"name": "X", **COIN, "timing": "each step", "later": later}]
    nodes += [
        {**nodes[0], "name": f"S{i}", "parents": ["X"], "table": rows, "later": []} for i in range(1, count)
    ]
    return network(nodes, time={"steps": steps})


def formula(text, parents=1):
    names = [f"x{i}" for i in range(parents)]
    nodes = [{"name": name, "quantity": {"formulas": ["Normal(1, 1)"]}} for name in names]
    return network([*nodes, {"name": "y", "parents": names, "quantity": {"formulas": [text]}}])


def long_formula(length):
    return formula(("x0 + " * (length // 5 - 1) + "1").ljust(length))


def formula_rows(count):
    """A formula for each combination of two parents' states."""
    nodes = [*roots(1, count // 5), *roots(2, 5)[1:]]
    quantity = {"formulas": [f"Normal({i}, 1)" for i in range(count)], "by": ["R0", "R1"]}
    return network([*nodes, {"name": "y", "parents": ["R0", "R1"], "quantity": quantity}])


def groups(count, is_nested=False):
    records = [{"number": i + 1, "title": f"G{i}"} for i in range(count)]
    for record in records[1:] if is_nested else ():
        record["group"] = record["number"] - 1
    return network([{**node, "group": i + 1} for i, node in enumerate(roots(count))], groups=records)


def table(rows, columns):
    lines = [",".join("ab"[(i >> (j % 3)) % 2] for j in range(columns)) + "\n" for i in range(8)]
    return ",".join(f"c{j}" for j in range(columns)) + "\n" + "".join(lines) * (rows // 8)


def distinct(count):
    return "x,y\n" + "".join(f"{i * 7919 % count}.5,{'ab'[i % 2]}\n" for i in range(count))


def workbook(path, rows, columns):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for i in range(40):
            sheet.write_row(i, 0, ["ab"[i % 2], "cd"[i // 2 % 2]] if i else ["x", "y"])
        sheet.write(rows - 1, columns - 1, "a stray note")


def nested(depth):
    return (
        "<BIF>"
        + "<a>" * (depth - 1)
        + "</a>" * (depth - 1)
        + "<NETWORK><VARIABLE><NAME>A</NAME><OUTCOME>a</OUTCOME></VARIABLE></NETWORK></BIF>"
    )


# By name: the file's kind, what makes it, a size that must work, and one that must be refused.
LIMITS = {
    "file size": (
        ".bayesgui",
        lambda size: network(roots(1), description="x" * size),
        199 * 10**6,
        201 * 10**6,
    ),
    "nodes": (".bayesgui", lambda count: network(roots(count)), 50_000, 50_001),
    "states": (".bayesgui", lambda count: network(roots(1, count)), 2000, 2001),
    "parents": (
        ".bayesgui",
        lambda count: network([*roots(count, 1), child("C", [f"R{i}" for i in range(count)], 1)]),
        40,
        41,
    ),
    "noisy parents": (".bayesgui", noisy, 1000, 1001),
    "one table": (".bayesgui", lambda states: big_tables(1, states), 1250, 1251),
    "all tables": (".bayesgui", lambda count: big_tables(count, 1249), 6, 7),
    "nesting": (".xml", nested, 100, 101),
    "decisions": (".bayesgui", stages, 40, 41),
    "steps": (".bayesgui", lambda steps: series(1, steps), 20_000, 20_001),
    "nodes in all steps": (".bayesgui", lambda count: series(count, 20_000), 25, 26),
    "lag": (".bayesgui", lambda lag: series(1, 1000, lag), 100, 101),
    "a policy": (".bayesgui", policy, 18, 19),
    "scenarios": (
        ".bayesgui",
        lambda count: network(roots(1), scenarios=[{"name": str(i), "evidence": []} for i in range(count)]),
        1000,
        1001,
    ),
    "a formula's length": (".bayesgui", long_formula, 50_000, 50_001),
    "a formula's depth": (
        ".bayesgui",
        lambda depth: formula("abs(" * (depth - 1) + "x0" + ")" * (depth - 1)),
        100,
        101,
    ),
    "a formula's parents": (
        ".bayesgui",
        lambda count: formula(" + ".join(f"x{i}" for i in range(count)), count),
        1000,
        1001,
    ),
    "a formula's values": (".bayesgui", lambda power: formula(f"x0 * x0 * 1e{power}"), 98, 101),
    "rows of formulas": (".bayesgui", formula_rows, 5000, 5005),
    "groups": (".bayesgui", groups, 5000, 5001),
    "nested groups": (".bayesgui", lambda depth: groups(depth, is_nested=True), 20, 21),
    "an unrolled export": (".bayesgui", lambda steps: series(2, steps), 10_000, 10_001),
    "an explanation": (".bayesgui", lambda side: native.write(grid(side)), 14, 40),
    "cells": (".csv", lambda rows: table(rows, 50), 1_999_992, 2_000_008),
    "columns": (".csv", lambda columns: table(40, columns), 5000, 5001),
    "columns to search": (".csv", lambda columns: table(4000, columns), 500, 501),
    "different values": (".csv", distinct, 4_990_000, 5_100_000),
    "a workbook": (".xlsx", None, (40_000, 1000), (40_001, 1000)),
}


@pytest.mark.parametrize("name", LIMITS)
@pytest.mark.parametrize("past", [False, True])
def test_a_limit(name, past, tmp_path):
    extension, make, *sizes = LIMITS[name]
    path, out = tmp_path / f"a{extension}", tmp_path / "out.bayesgui"
    path.write_text(make(sizes[past])) if make else workbook(path, *sizes[past])
    words = ["query", path, *["--mpe"] * (name == "an explanation")]
    if name == "an unrolled export":
        words = ["convert", path, out.with_suffix(".bif")]
    if extension in (".csv", ".xlsx"):
        (drawn := tmp_path / "n.bayesgui").write_text(network([{"name": "c0", **COIN}]))
        words = ["learn", path, "-o", out, *["--network", drawn] * (name == "columns")]
    with (tmp_path / "errors").open("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "bayesgui", *words], stdout=subprocess.DEVNULL, stderr=errors
        )
        resource.prlimit(process.pid, resource.RLIMIT_AS, (4 * 2**30,) * 2)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (120, 120))
        _, status, _ = os.wait4(process.pid, 0)
        process.returncode, said = os.waitstatus_to_exitcode(status), (tmp_path / "errors").read_text()
    path.unlink()
    print(f"{name}, {'past' if past else 'at'}: {time.perf_counter() - start:.1f} s. {said[-160:].strip()}")
    assert process.returncode == past and "Traceback" not in said and "ran out of memory" not in said
