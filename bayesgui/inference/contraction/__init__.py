"""Exact, for any question: the junction tree's messages as matrix products, with no clique ever built."""
