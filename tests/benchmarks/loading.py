"""Reading files of over 1 MB, beside pyAgrum: python -m tests.benchmarks.loading"""

import gzip
import tempfile
import time
import warnings
from pathlib import Path

import pyagrum

import bayesgui
from tests.support.networks import CORPUS


def best_time(load, path):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        load(str(path))
        times.append(time.perf_counter() - start)
    return min(times)


def files(folder):
    yield CORPUS / "net" / "hugin_mainuk.net"
    for name in ("barley", "mildew", "pathfinder", "munin", "diabetes"):
        (path := folder / f"{name}.bif").write_bytes(
            gzip.decompress((CORPUS / "bnlearn" / f"{name}.bif.gz").read_bytes())
        )
        yield path
    for extension in (".net", ".xdsl", ".bifxml"):
        bayesgui.save(bayesgui.load(path), copy := path.with_suffix(extension))
        yield copy


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("| File | MB | bayesgui, s | pyAgrum, s |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for each in files(Path(scratch)):
            ours, theirs = best_time(bayesgui.load, each), best_time(pyagrum.loadBN, each)
            print(f"| {each.name} | {each.stat().st_size / 1e6:.1f} | {ours:.2f} | {theirs:.2f} |")
