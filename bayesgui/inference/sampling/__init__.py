"""Approximate, for networks past the memory budget."""
