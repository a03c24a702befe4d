"""The drawing of the network, and what the mouse and keys do to it.

The canvas paints straight from arrays of boxes and curves, with no object for each node or arc:
culling and hit tests are then single NumPy calls, and there is nothing to keep in step.
"""

from bayesgui.canvas.view import Canvas

__all__ = ["Canvas"]
