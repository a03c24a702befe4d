"""How well and how quickly Arrange draws: python -m tests.benchmarks.drawing"""

import time
import warnings

import numpy as np
from PySide6.QtWidgets import QApplication

import bayesgui
from bayesgui.canvas.geometry import curves
from bayesgui.canvas.geometry.scene import Scene
from bayesgui.graph.routing import meetings
from bayesgui.model.edits.appearance import place
from bayesgui.model.edits.arrangement import USUAL_FRAME, arranged_positions
from tests.support.networks import CORPUS

NAMES = ("alarm", "hailfinder", "hepar2", "win95pts", "pathfinder", "andes", "link", "munin")


def segments(shapes):
    """Return the start and stop of each segment that has a length, and the row of its shape."""
    owners = np.arange(len(shapes)).repeat(shapes.shape[1] - 1)
    starts = shapes[:, :-1].reshape(-1, 2)
    stops = shapes[:, 1:].reshape(-1, 2)
    has_length = abs(stops - starts).sum(axis=1) > 1e-6
    return starts[has_length], stops[has_length], owners[has_length]


def arcs_under_cards(scene):
    starts, stops, owners = segments(curves.outlines(scene.curves))
    segment, _, _ = meetings(starts, stops, scene.boxes, 0)
    return len(set(owners[segment].tolist()))


def crossings(scene):
    """Return how many pairs of arcs cross, of those that share no node."""
    starts, stops, owners = segments(scene.curves)
    normals = (stops - starts)[:, ::-1] * (1, -1)
    offsets = (normals * starts).sum(axis=1)[:, None]
    straddles = (normals @ starts.T - offsets) * (normals @ stops.T - offsets) < -1e-3
    pairs = {(a, b) for a, b in owners[np.argwhere(straddles & straddles.T)].tolist() if a < b}
    return sum(set(scene.arcs[a]).isdisjoint(scene.arcs[b]) for a, b in pairs)


def row(name):
    network = bayesgui.load(CORPUS / "bnlearn" / f"{name}.bif.gz")
    start = time.process_time()
    scene = Scene(place(network, arranged_positions(network)))
    seconds = time.process_time() - start
    bounds = scene.bounds()
    scale = min(USUAL_FRAME[0] / bounds.width(), USUAL_FRAME[1] / bounds.height())
    counts = (
        f"{len(network.nodes):,} | {len(scene.arcs):,} | {arcs_under_cards(scene)} | {crossings(scene):,}"
    )
    return f"| {name} | {counts} | {scale:.0%} | {seconds:.1f} |"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    application = QApplication(["bayesgui", "-platform", "offscreen"])
    print(
        "| Network | Nodes | Arcs | Under a card | Crossings | Fitted zoom | Seconds |\n" + "|---" * 7 + "|"
    )
    for name in NAMES:
        print(row(name))
