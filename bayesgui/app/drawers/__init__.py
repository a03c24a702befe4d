"""When the drawers under the canvas open, and how tall they are."""
