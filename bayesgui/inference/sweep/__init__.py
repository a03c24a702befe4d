"""Exact, and faster for a tree of few non-zero cells: it is calibrated once, then swept level by level."""
