"""Influence diagrams: the best policy for each decision, found from the last to the first."""
