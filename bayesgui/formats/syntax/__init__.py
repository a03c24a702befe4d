"""The notations that several formats share, below the level of nodes and tables."""
