"""Directed acyclic graphs over integers. Nothing here knows of probabilities or names."""
