"""The theme, and the small widgets that canvas, panels and window share."""
