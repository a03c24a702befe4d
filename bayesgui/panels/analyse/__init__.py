"""The pages of the Analyse menu."""
