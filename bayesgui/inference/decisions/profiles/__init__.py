"""The distribution of the total utility, for a diagram of tables."""
