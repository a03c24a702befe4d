"""The marks that a comparison with another version puts on the canvas."""
