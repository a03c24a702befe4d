"""Where the boxes and arcs are."""
