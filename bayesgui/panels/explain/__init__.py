"""The sections and pages that say why: changes, paths, structure, Bayes' rule and estimates."""
