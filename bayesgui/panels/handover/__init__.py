"""The page on which a model is handed over, and the reading of other pages for its report."""
